"""A simple recurrent network that predicts each next symbol of a sequence."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits
from wordsim._core.parallel import checkpoint
from wordsim._kernels import srn
from wordsim.errors import InputError
from wordsim.networks.network import Network, row_numbers
from wordsim.networks.weights import Floats, WeightView, finite_array, without_nan


@dataclass(frozen=True)
class Sequences:
    """Sequences end to end: number i is codes[offsets[i]:offsets[i + 1]]."""

    codes: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1


AnySequences = Sequences | Iterable[Iterable[int]]


@dataclass(eq=False)
class Recurrent(Network[Sequences]):
    """Symbol 0 is the boundary, which the network itself puts at both ends of a sequence.

    So n symbols take n + 1 steps. Results have one row a step, one sequence after another.
    `features` has one row of input values for each symbol; without it each symbol has its own unit.
    """

    kind = "recurrent"

    symbols: int
    hidden: int
    _: KW_ONLY
    output: str = "logistic"
    features: ArrayLike | None = field(default=None, repr=False)
    rate: float = 0.3
    momentum: float = 0.7
    init_range: float = 0.1

    input_weights = WeightView("input", slice(1, None))
    hidden_bias = WeightView("input", 0)
    context_weights = WeightView("context", slice(None))
    output_weights = WeightView("output", slice(1, None))
    output_bias = WeightView("output", 0)

    def __post_init__(self) -> None:
        checks.whole("symbols", self.symbols, 2, limits.SYMBOLS + 1)
        checks.whole("hidden", self.hidden, 1, limits.LAYER_UNITS)
        checks.choice("output", self.output, ("logistic", "softmax"))
        table = np.eye(self.symbols, dtype=bool)
        if self.features is not None:
            table = self.__dict__["features"] = finite_array("features", self.features).copy()
            table.flags.writeable = False
            if table.ndim != 2 or len(table) != self.symbols or not table.size:
                raise InputError(
                    f"features must have {self.symbols} rows, one a symbol, not shape {table.shape}"
                )
        self._input_units = table.shape[1]
        with_bias = np.hstack([np.ones_like(table[:, :1]), table])
        symbols, rows = np.nonzero(with_bias)
        starts = np.searchsorted(symbols, np.arange(self.symbols + 1))
        self._coding = (
            starts.astype(np.int32),
            rows.astype(np.int32),
            with_bias[symbols, rows].astype(np.float32),
        )
        super().__post_init__()

    def examples(self, sequences: AnySequences) -> Sequences:
        """Check sequences for `train` and `present`."""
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
        """Start afresh, and learn every sequence once an epoch, in random order, at a constant rate."""
        examples = self.examples(sequences)
        checks.whole("epochs", epochs)
        self.reset()
        return self.train(examples, self._shuffled(examples, epochs))

    def partial_fit(self, sequences: AnySequences, epochs: int = 1) -> Self:
        """Go on from the present weights and momentum."""
        examples = self.examples(sequences)
        return self.train(examples, self._shuffled(examples, epochs))

    def predict(self, sequences: AnySequences) -> Floats:
        """Each step's activation of every possible successor."""
        return self._forward(sequences, "output", self.symbols)

    def hidden_activations(self, sequences: AnySequences) -> Floats:
        return self._forward(sequences, "hidden", self.hidden)

    def target_activations(self, sequences: AnySequences) -> tuple[Floats, NDArray[np.float64]]:
        """Each step's activation of the true successor, and its share of all the outputs."""
        activation, total = self._forward(sequences, "target", 2).T
        return activation, activation / total.astype(np.float64)

    def step(self, context: ArrayLike | None, symbols: ArrayLike) -> tuple[Floats, Floats]:
        """Give one symbol to each of many sequences. Return their new context and output activations.

        A sequence starts with no context and symbol 0.
        """
        codes = row_numbers("symbols", symbols, self.symbols).astype(np.int32)
        state = np.zeros((len(codes), self.hidden), np.float32)
        if context is not None:
            given = finite_array("context", context)
            if given.shape != state.shape:
                raise InputError(f"context must have shape {state.shape}, not {given.shape}")
            state[...] = given
        out, unrolled = np.empty((len(codes), self.symbols), np.float32), self._unrolled(0)
        for chunk in self._chunks(len(codes)):
            checkpoint()
            unrolled.step(codes[chunk], state[chunk], out[chunk])
        return state, without_nan(out)

    def _shapes(self) -> dict[str, tuple[int, int]]:
        return {
            "input": (self._input_units + 1, self.hidden),
            "context": (self.hidden, self.hidden),
            "output": (self.hidden + 1, self.symbols),
        }

    def _steps(self, examples: Sequences) -> float:
        return 1 + len(examples.codes) / max(len(examples), 1)

    def _trainer(self, examples: Sequences) -> srn.RecurrentTrainer:
        if not isinstance(examples, Sequences):
            raise InputError("examples must come from the network's examples(sequences)")
        codes, offsets, longest = self._for_kernel(examples)
        layers, softmax = list(self.layers.values()), self.output == "softmax"
        return srn.RecurrentTrainer(
            layers, self._coding, softmax, codes, offsets, longest, self.momentum, self._counts
        )

    def _for_kernel(self, sequences: AnySequences) -> tuple[NDArray[np.int32], NDArray[np.int64], int]:
        checked = self.examples(sequences)
        return checked.codes, checked.offsets, int(np.diff(checked.offsets).max(initial=0))

    def _unrolled(self, longest: int) -> srn.Unrolled:
        return srn.Unrolled(list(self.layers.values()), self._coding, self.output == "softmax", longest)

    def _forward(
        self, sequences: AnySequences, what: Literal["hidden", "output", "target"], width: int
    ) -> Floats:
        codes, offsets, longest = self._for_kernel(sequences)
        first_rows = offsets - offsets[0] + np.arange(len(offsets))
        out, unrolled = np.empty((first_rows[-1], width), np.float32), self._unrolled(longest)
        for chunk in self._chunks(len(offsets) - 1, longest + 1):
            checkpoint()
            unrolled.run(codes, offsets[chunk.start : chunk.stop + 1], out[first_rows[chunk.start] :], what)
        return without_nan(out)
