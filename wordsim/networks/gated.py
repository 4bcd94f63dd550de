"""A recurrent network whose units are gated by the symbol that it reads."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wordsim._core import checks
from wordsim._core.arrays import Singles
from wordsim._core.randomness import stream
from wordsim._kernels import srn_gated
from wordsim._kernels.training import ROW_MULTIPLE
from wordsim.networks.sequences import SequenceNetwork, Sequences
from wordsim.networks.weights import Weights, WeightView

CONTROLS = ("gain", "keep", "readout")
# Beside each layer, one of this name and the same shape holds Adam's mean squared gradients.
SQUARES = " squares"
# One input unit has to tell the symbols apart, where many hidden units add up to a context.
INPUT_RANGE_FACTOR = 5


def check_regularization(dropout: float, weight_decay: float) -> None:
    checks.number("dropout", dropout, 0, 0.95)
    checks.number("weight_decay", weight_decay, 0, 1e6)


@dataclass(eq=False, kw_only=True)
class GatedRecurrent(SequenceNetwork):
    """A recurrent network of rectified units with softmax outputs. It has the methods of `Recurrent`.

    Each symbol drives the hidden units, and also sets how strongly each one hears its context, how much of
    its state it keeps, and how strongly it is read out. It learns by Adam, with dropout and weight decay.

    Parameters
    ----------
    symbols : int
        How many there are, the boundary included.
    hidden : int
        The number of hidden units.
    features : array, optional
        A row of input values for each symbol. Without it, each symbol has an input unit of its own.
    rate, momentum : float
        Adam's step, and how slowly its mean gradient moves.
    dropout : float
        In training, the share of hidden units that a step's outputs do not get.
        The next step lacks half as many.
    weight_decay : float
        Over 32 sequences, weights shrink by this times the rate.
    batch : int
        The sequences in one update, at most 32.
    init_range : float
        Weights start uniform within plus and minus this, or five times this for the input weights.
        Those of the gates start at zero.
    seed : int
        Decides the initial weights, the order of the sequences and the dropout.

    Attributes
    ----------
    input_weights, hidden_bias, context_weights, output_weights, output_bias : arrays
        With a row for each sender. They can be written to.
    gain_weights, keep_weights, readout_weights : arrays
        The gates', with the bias as the first row.

    Examples
    --------
    >>> chain = GatedRecurrent(symbols=4, hidden=8).fit([[1, 2, 3]], epochs=100)
    >>> chain.predict([[1, 2]]).argmax(axis=1).tolist()
    [1, 2, 3]
    """

    kind = "gated-recurrent"

    rate: float = 0.01
    momentum: float = 0.7
    dropout: float = 0.2
    weight_decay: float = 0.1
    batch: int = srn_gated.SEQUENCES_IN_BATCH
    init_range: float = 0.1

    gain_weights = WeightView("gain", slice(None))
    keep_weights = WeightView("keep", slice(None))
    readout_weights = WeightView("readout", slice(None))

    def __post_init__(self) -> None:
        check_regularization(self.dropout, self.weight_decay)
        checks.whole("batch", self.batch, 1, srn_gated.SEQUENCES_IN_BATCH)
        super().__post_init__()

    def present(self, examples: Sequences, rate: float | None = None) -> Self:
        """Learn each example once, in order, with an update for each. This does not count as an epoch.

        Parameters
        ----------
        examples : Sequences
            From this network's `examples`.
        rate : float, optional
            A learning rate to use in place of the network's.

        Returns
        -------
        self
        """
        singly = self.with_parameters(batch=1)
        singly.layers, singly._counts = self.layers, self._counts
        SequenceNetwork.present(singly, examples, rate)
        return self

    def _shapes(self) -> dict[str, tuple[int, int]]:
        weights = {
            **dict.fromkeys(("input", *CONTROLS), (self._input_units + 1, self.hidden)),
            "context": (self.hidden, self.hidden),
            "output": (self.hidden + 1, self.symbols),
        }
        return weights | {name + SQUARES: shape for name, shape in weights.items()}

    def _initial_weights(self, name: str, rows: int, columns: int) -> Weights:
        if name in CONTROLS or name.endswith(SQUARES):
            return Weights(rows, columns)
        layer = super()._initial_weights(name, rows, columns)
        if name == "input":
            layer.values[1:] *= INPUT_RANGE_FACTOR
        return layer

    def _masks(self) -> Singles:
        """Two long rows of dropout, for the context and the output, of which each step takes a stretch."""
        shares = np.array([[self.dropout / 2], [self.dropout]])
        draws = stream(self.seed, "dropout").random_sample(
            (2, srn_gated.MASK_STARTS + self.hidden + ROW_MULTIPLE)
        )
        return np.asarray((draws >= shares) / (1 - shares), np.float32)

    def _trainer(self, examples: Sequences) -> srn_gated.GatedTrainer:
        codes, offsets, longest = self._for_trainer(examples)
        return srn_gated.GatedTrainer(
            list(self.layers.values()),
            self._coding,
            codes,
            offsets,
            longest,
            self._masks(),
            self.batch,
            self.momentum,
            self.weight_decay,
            self._counts,
        )

    def _forward_kernel(self, longest: int, sequences: int) -> srn_gated.Unrolled:
        return srn_gated.Unrolled(list(self.layers.values()), self._coding, longest, sequences)
