"""A network that slides along a word, and chooses a chunk of sound for each letter.

Its equations open the kernels `window.pyx`, `window_learning.pyx` and `window_search.pyx`.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles, Flags, Ints, Ints32, Singles
from wordsim._core.parallel import checkpoint
from wordsim._core.randomness import stream
from wordsim._kernels import window, window_learning, window_search
from wordsim.errors import InputError
from wordsim.networks.network import Network
from wordsim.networks.weights import Weights

# A letter group reaches this many hidden units, which keeps the table of groups small and quick.
BAND = 16
# The letter groups that are seen, by size: where each starts, counted from the letter being read.
GROUP_STARTS = {2: range(-1, 1), 3: range(-3, 5), 4: range(-3, 1), 5: range(-4, 1)}
# For one reading, the search keeps this many paths, if they are at least this share as likely as the best.
BEAM, LEAST_SHARE = 6, 0.003
# Connections visited for one letter, for each hidden unit.
LETTER_WORK = 20


@dataclass(frozen=True, eq=False)
class Menu:
    """The chunks that each letter can say, and what the network needs to know of each chunk.

    Attributes
    ----------
    options, offsets : array
        Letter i has the chunks `options[offsets[i]:offsets[i + 1]]`, in rising order. Chunk 0 is silence.
    vowels, stressed : array
        A chunk's number of vowels, and whether it has the main stress.
    hashes : array
        Saying a chunk multiplies the hash of what has been said by its first number, and adds its second.
    unstressed_weight : float
        What a reading without a main stress counts for in the search.
    """

    options: Ints32
    offsets: Ints32
    vowels: Ints32
    stressed: Flags
    hashes: NDArray[np.uint64]
    unstressed_weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Spellings:
    """Words end to end. Word i is `letters[offsets[i]:offsets[i + 1]]`. One without letters is skipped.

    Attributes
    ----------
    groups : array
        For each letter, the units of the groups that cover it, or -1.
    pushed, pushes : array
        For each letter, the chunk that semantic support favours, and how strongly.
    """

    menu: Menu
    letters: Ints32
    offsets: Ints
    groups: Ints32
    pushed: Ints32
    pushes: Singles

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def letters_of(self, words: slice) -> slice:
        return slice(self.offsets[words.start], self.offsets[min(words.stop, len(self))])

    def part(self, words: slice) -> "Spellings":
        offsets = self.offsets[words.start : words.stop + 1]
        return self._with_letters(self.letters_of(words), offsets - offsets[0])

    def without(self, words: Flags) -> "Spellings":
        """The same words, with no letters left in the flagged ones."""
        lengths = np.diff(self.offsets)
        return self._with_letters(~words.repeat(lengths), np.append(0, np.cumsum(lengths * ~words)))

    def _with_letters(self, own: slice | Flags, offsets: Ints) -> "Spellings":
        return Spellings(
            self.menu, self.letters[own], offsets, self.groups[own], self.pushed[own], self.pushes[own]
        )


@dataclass(frozen=True, eq=False)
class Lessons:
    """Spellings to learn. Letter i is to say a chunk from `targets[i, 0]` up to `targets[i, 1]`."""

    spellings: Spellings
    targets: Ints32
    tolerance: float
    decay: float

    def __len__(self) -> int:
        return len(self.spellings)


class BestReadings(NamedTuple):
    """A row for each rank: each letter's chunk and surprisal, and each word's probability or NaN."""

    chunks: Ints32
    surprisals: Doubles
    probabilities: Doubles


@dataclass(eq=False)
class WindowNetwork(Network[Lessons]):
    """Sparse inputs, one layer of rectified units, and a softmax over the chunks that a letter can say."""

    kind = "window"

    letters: int
    groups: int
    hidden: int
    chunks: int
    _: KW_ONLY
    momentum: float = 0.0
    acuity: float
    dropout: float
    noise: float
    output_rate: float
    group_rate: float
    push: float
    push_epochs: int

    def __post_init__(self) -> None:
        for name in ("letters", "hidden", "chunks"):
            checks.whole(name, getattr(self, name), 1, limits.LAYER_UNITS)
        checks.whole("groups", self.groups, 1)
        checks.whole("push_epochs", self.push_epochs, 1)
        checks.number("acuity", self.acuity, 0, 1)
        checks.number("dropout", self.dropout, 0, 0.99)
        for name in ("noise", "output_rate", "group_rate", "push"):
            checks.number(name, getattr(self, name), 0, 1e6)
        super().__post_init__()

    @property
    def group_kinds(self) -> list[tuple[int, int]]:
        """For each kind of group, its distance from the letter, and the first hidden unit that it reaches."""
        middles = [start + (size - 1) / 2 for size, starts in GROUP_STARTS.items() for start in starts]
        bands = max(1, self.hidden // BAND)
        return [(int(abs(middle)), kind % bands * BAND) for kind, middle in enumerate(middles)]

    @property
    def units(self) -> dict[str, int]:
        """The size of each layer."""
        inputs = window.input_rows(self.letters, self.chunks) - 1 + self.groups
        return {"input": inputs, "hidden": self.hidden, "sound": self.chunks}

    def support_after(self, epochs: int) -> float:
        """The net input that full semantic support gives, once this many epochs are done."""
        return self.push * min(1, epochs / self.push_epochs)

    def present(self, examples: Lessons, rate: float | None = None) -> Self:
        # An experiment on priming needs every presentation to leave its trace.
        return super().present(replace(self._checked(examples), tolerance=0, decay=0), rate)

    def activations(self, layer: str, spellings: Spellings, chunks: Ints32, bounds: Ints) -> Singles:
        """A layer's mean over each run of letters between `bounds`, while these chunks are said."""
        lengths = np.diff(bounds)
        rows = np.arange(len(lengths), dtype=np.int64).repeat(lengths)
        totals = np.zeros((len(lengths), self.units[layer]), np.float32)
        for words in self._chunks(len(spellings), self._steps_a_word(spellings)):
            checkpoint()
            own = spellings.letters_of(words)
            forward = window.Pass(self, window.Text(spellings.part(words)), self.support_after(self.epochs_))
            forward.add_activations(list(self.units).index(layer), chunks[own], rows[own], totals)
        totals /= np.where(lengths, lengths, np.nan)[:, None]
        return totals

    def _shapes(self) -> dict[str, tuple[int, int]]:
        return {
            "hidden": (window.input_rows(self.letters, self.chunks), self.hidden),
            "groups": (self.groups, min(BAND, self.hidden)),
            # A letter weighs only a few chunks, so here a row belongs to a receiving unit.
            "output": (self.chunks, self.hidden),
            "output bias": (1, self.chunks),
        }

    def _initial_weights(self, name: str, rows: int, columns: int) -> Weights:
        # A group that is seldom trained should add nothing, and so starts at zero.
        bounds = {"hidden": self.init_range, "output": (3 / self.hidden) ** 0.5}
        layer = Weights(rows, columns, momentum=False)
        return self._draw(name, layer, bounds[name]) if name in bounds else layer

    def _steps(self, examples: Lessons) -> float:
        return self._steps_a_word(examples.spellings)

    def _steps_a_word(self, spellings: Spellings) -> float:
        """A word uses only a small part of the connections."""
        longest = int(np.diff(spellings.offsets).max(initial=1))
        return longest * LETTER_WORK * (self.hidden + BAND) / self._connections

    def _checked(self, examples: Lessons) -> Lessons:
        if isinstance(examples, Lessons):
            menu, groups = examples.spellings.menu, examples.spellings.groups
            sizes = len(menu.offsets) - 1, len(menu.vowels)
            if sizes == (self.letters, self.chunks) and groups.max(initial=0) < self.groups:
                return examples
        raise InputError("examples must come from the coding that this network belongs to")

    def _trainer(self, examples: Lessons) -> window_learning.WindowTrainer:
        size = window_learning.STRETCHES + max(self.layers["hidden"].planes.shape[2], self.chunks)
        draws = stream(self.seed, "dropout and noise")
        key = int(draws.randint(2**63, dtype=np.int64))
        gains = ((draws.random_sample(size) >= self.dropout) / (1 - self.dropout)).astype(np.float32)
        noise = draws.normal(0, self.noise, size).astype(np.float32) if self.noise else None
        return window_learning.WindowTrainer(self, self._checked(examples), gains, noise, key, self._counts)


def search(networks: Sequence[WindowNetwork], spellings: Spellings, allowed: Ints32, n: int) -> BestReadings:
    """Find each word's `n` likeliest readings, by the networks' mean chances.

    Letter i may say the chunks from `allowed[i, 0]` up to, but not including, `allowed[i, 1]`.
    """
    letters = len(spellings.letters)
    found = BestReadings(
        np.zeros((n, letters), np.int32), np.zeros((n, letters)), np.full((n, len(spellings)), np.nan)
    )
    width, least_share = (BEAM, LEAST_SHARE) if n == 1 else (BEAM + 2 * n, 0)
    window_search.Search(networks, spellings, allowed, width, least_share).run(*found)
    return found
