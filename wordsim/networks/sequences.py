"""What the recurrent networks share: sequences of symbols go in, and each next symbol is predicted."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles, Ints, Ints32, Singles
from wordsim._core.parallel import checkpoint
from wordsim.errors import InputError
from wordsim.networks.network import Network, row_numbers
from wordsim.networks.weights import WeightView, finite_array, without_nan

Activations = Literal["hidden", "output", "target"]

# Training and saving hold several copies of the weights, and of what is kept beside each.
MOST_CONNECTIONS = limits.CONNECTIONS // 4


@dataclass(frozen=True)
class Sequences:
    """Sequences of symbols, laid end to end.

    Parameters
    ----------
    codes : array of int
    offsets : array of int
        Sequence i is ``codes[offsets[i]:offsets[i + 1]]``.
    """

    codes: Ints32
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1


AnySequences = Sequences | Iterable[Iterable[int]]


class ForwardKernel(Protocol):
    def run(self, codes: Ints32, offsets: Ints, out: Singles, what: Activations) -> None: ...
    def step(self, symbols: Ints32, context: Singles, out: Singles) -> None: ...


@dataclass(eq=False)
class SequenceNetwork(Network[Sequences]):
    """Symbol 0 is the boundary, which the network itself puts at both ends of a sequence.

    So n symbols take n + 1 steps. Results have one row a step, one sequence after another.
    """

    symbols: int
    hidden: int
    _: KW_ONLY
    features: ArrayLike | None = field(default=None, repr=False)

    input_weights = WeightView("input", slice(1, None))
    hidden_bias = WeightView("input", 0)
    context_weights = WeightView("context", slice(None))
    output_weights = WeightView("output", slice(1, None))
    output_bias = WeightView("output", 0)

    def __post_init__(self) -> None:
        checks.whole("symbols", self.symbols, 2, limits.SYMBOLS + 1)
        checks.whole("hidden", self.hidden, 1, limits.LAYER_UNITS)
        self._input_units, self._coding = self._input_coding()
        size = sum(rows * columns for rows, columns in self._shapes().values())
        checks.within_limit(f"the number of weights for hidden={self.hidden:,}", size, MOST_CONNECTIONS)
        super().__post_init__()

    def _forward_kernel(self, longest: int, sequences: int) -> ForwardKernel:
        raise NotImplementedError

    def examples(self, sequences: AnySequences) -> Sequences:
        """Check sequences for `train` and `present`.

        Parameters
        ----------
        sequences : list of lists of int, or Sequences
            Symbols count from 1.

        Returns
        -------
        Sequences
        """
        if isinstance(sequences, Sequences):
            codes, offsets = np.asarray(sequences.codes), np.asarray(sequences.offsets)
        else:
            try:
                lists = [list(sequence) for sequence in sequences]
                codes = np.array([code for sequence in lists for code in sequence])
            except (TypeError, ValueError) as error:
                raise InputError("sequences must be a list of lists of whole numbers") from error
            offsets = np.cumsum([0, *map(len, lists)])
        row_numbers("sequences (where 0 is kept for the boundary)", codes, self.symbols, first=1)
        offsets = row_numbers("offsets", offsets, len(codes) + 1)
        lengths = np.diff(offsets)
        if not offsets.size or lengths.min(initial=0) < 0:
            raise InputError("offsets must rise, and have one more entry than there are sequences")
        checks.within_limit("the longest sequence", int(lengths.max(initial=0)), limits.WORD_LENGTH)
        return Sequences(np.array(codes, np.int32), offsets)

    def fit(self, sequences: AnySequences, epochs: int = 30) -> Self:
        """Start afresh, and learn every sequence once an epoch, in random order, at a constant rate.

        Parameters
        ----------
        sequences : list of lists of int, or Sequences
        epochs : int

        Returns
        -------
        self
        """
        examples = self.examples(sequences)
        checks.whole("epochs", epochs)
        self.reset()
        return self.train(examples, self._shuffled(examples, epochs))

    def partial_fit(self, sequences: AnySequences, epochs: int = 1) -> Self:
        """Go on from the present weights and momentum.

        Parameters
        ----------
        sequences : list of lists of int, or Sequences
        epochs : int

        Returns
        -------
        self
        """
        examples = self.examples(sequences)
        return self.train(examples, self._shuffled(examples, epochs))

    def predict(self, sequences: AnySequences) -> Singles:
        """Give each step's activation of every possible successor.

        Parameters
        ----------
        sequences : list of lists of int, or Sequences

        Returns
        -------
        array of shape (steps, symbols)
        """
        return self._forward(sequences, "output", self.symbols)

    def hidden_activations(self, sequences: AnySequences) -> Singles:
        """Give the hidden state after each step.

        Parameters
        ----------
        sequences : list of lists of int, or Sequences

        Returns
        -------
        array of shape (steps, hidden)
        """
        return self._forward(sequences, "hidden", self.hidden)

    def target_activations(self, sequences: AnySequences) -> tuple[Singles, Doubles]:
        """Say how well each step predicts its true successor.

        Parameters
        ----------
        sequences : list of lists of int, or Sequences

        Returns
        -------
        activations, probabilities : arrays of shape (steps,)
            The true successor's activation, and its share of all the outputs.
        """
        activation, total = self._forward(sequences, "target", 2).T
        return activation, activation / total.astype(np.float64)

    def step(self, context: ArrayLike | None, symbols: ArrayLike) -> tuple[Singles, Singles]:
        """Give one symbol to each of many sequences.

        Parameters
        ----------
        context : array of shape (sequences, hidden), or None
            From the last step. A sequence starts with None and symbol 0.
        symbols : list of int

        Returns
        -------
        context, activations : arrays with a row for each sequence
        """
        codes = row_numbers("symbols", symbols, self.symbols).astype(np.int32)
        state = np.zeros((len(codes), self.hidden), np.float32)
        if context is not None:
            given = finite_array("context", context)
            if given.shape != state.shape:
                raise InputError(f"context must have shape {state.shape}, not {given.shape}")
            state[...] = given
        out, kernel = np.empty((len(codes), self.symbols), np.float32), self._forward_kernel(0, len(codes))
        for chunk in self._chunks(len(codes)):
            checkpoint()
            kernel.step(codes[chunk], state[chunk], out[chunk])
        return state, without_nan(out)

    def _input_coding(self) -> tuple[int, tuple[Ints32, Ints32, Singles]]:
        """The number of input units, and the kernels' sparse table of each symbol's input."""
        if self.features is None:
            units, symbols = self.symbols, np.repeat(np.arange(self.symbols), 2)
            rows, values = (symbols + 1) * (np.arange(len(symbols)) % 2), np.ones(len(symbols))
        else:
            table = self.__dict__["features"] = finite_array("features", self.features).copy()
            table.flags.writeable = False
            if table.ndim != 2 or len(table) != self.symbols or not table.size:
                raise InputError(
                    f"features must have {self.symbols} rows, one a symbol, not shape {table.shape}"
                )
            with_bias = np.hstack([np.ones_like(table[:, :1]), table])
            symbols, rows = np.nonzero(with_bias)
            units, values = table.shape[1], with_bias[symbols, rows]
        starts = np.searchsorted(symbols, np.arange(self.symbols + 1))
        return units, (starts.astype(np.int32), rows.astype(np.int32), values.astype(np.float32))

    def _steps(self, examples: Sequences) -> float:
        return 1 + len(examples.codes) / max(len(examples), 1)

    def _for_kernel(self, sequences: AnySequences) -> tuple[Ints32, Ints, int]:
        """The codes, the offsets and the greatest length."""
        checked = self.examples(sequences)
        return checked.codes, checked.offsets, int(np.diff(checked.offsets).max(initial=0))

    def _for_trainer(self, examples: Sequences) -> tuple[Ints32, Ints, int]:
        if not isinstance(examples, Sequences):
            raise InputError("examples must come from the network's examples(sequences)")
        return self._for_kernel(examples)

    def _forward(self, sequences: AnySequences, what: Activations, width: int) -> Singles:
        codes, offsets, longest = self._for_kernel(sequences)
        first_rows, count = offsets - offsets[0] + np.arange(len(offsets)), len(offsets) - 1
        out, kernel = np.empty((first_rows[-1], width), np.float32), self._forward_kernel(longest, count)
        for chunk in self._chunks(count, longest + 1):
            checkpoint()
            kernel.run(codes, offsets[chunk.start : chunk.stop + 1], out[first_rows[chunk.start] :], what)
        return without_nan(out)
