"""A simple recurrent network that predicts each next symbol of a sequence."""

from dataclasses import dataclass

from wordsim._core import checks
from wordsim._kernels import srn
from wordsim.networks.sequences import SequenceNetwork, Sequences


@dataclass(eq=False, kw_only=True)
class Recurrent(SequenceNetwork):
    """Elman's network of logistic units. It learns by back-propagation through time, one update a sequence.

    Symbol 0 is the boundary, which the network itself puts at both ends of a sequence. So n symbols take
    n + 1 steps. Results have one row a step, one sequence after another.

    Parameters
    ----------
    symbols : int
        How many there are, the boundary included.
    hidden : int
        The number of hidden units.
    output : {"logistic", "softmax"}
        Logistic outputs learn by squared error, and softmax outputs by cross-entropy.
    features : array, optional
        A row of input values for each symbol. Without it, each symbol has an input unit of its own.
    rate, momentum : float
        Of gradient descent.
    init_range : float
        Weights start uniform within plus and minus this.
    seed : int
        Decides the initial weights and the order of the sequences.

    Attributes
    ----------
    input_weights, hidden_bias, context_weights, output_weights, output_bias : arrays
        With a row for each sender. They can be written to.

    Examples
    --------
    >>> chain = Recurrent(symbols=4, hidden=8, output="softmax").fit([[1, 2, 3]], epochs=100)
    >>> chain.predict([[1, 2]]).argmax(axis=1).tolist()
    [1, 2, 3]
    """

    kind = "recurrent"

    output: str = "logistic"
    rate: float = 0.3
    momentum: float = 0.7
    init_range: float = 0.1

    def __post_init__(self) -> None:
        checks.choice("output", self.output, ("logistic", "softmax"))
        super().__post_init__()

    def _shapes(self) -> dict[str, tuple[int, int]]:
        return {
            "input": (self._input_units + 1, self.hidden),
            "context": (self.hidden, self.hidden),
            "output": (self.hidden + 1, self.symbols),
        }

    def _trainer(self, examples: Sequences) -> srn.RecurrentTrainer:
        codes, offsets, longest = self._for_trainer(examples)
        layers, softmax = list(self.layers.values()), self.output == "softmax"
        return srn.RecurrentTrainer(
            layers, self._coding, softmax, codes, offsets, longest, self.momentum, self._counts
        )

    def _forward_kernel(self, longest: int, sequences: int) -> srn.Unrolled:
        return srn.Unrolled(list(self.layers.values()), self._coding, self.output == "softmax", longest)
