"""How a string of letters or phonemes becomes form units: ordered pairs, or position slots."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles, Ints
from wordsim.networks.interactive.connections import SparseRows
from wordsim.phonology import Coded
from wordsim.phonology.symbols import spans

# Weights and inputs are as given for a string of this many symbols, its end included.
USUAL_SYMBOLS = 4


@dataclass(frozen=True)
class FormUnits:
    """One entry for each form unit of each string, in the order of the strings."""

    rows: Ints
    units: Ints
    positions: Ints  # of the symbol that completes it; the end of a string comes after its last symbol


class FormCoding(ABC):
    """The form units for a lexicon's distinct `words`."""

    #: How many form units a string has for each of its symbols, its end included.
    units_per_symbol: ClassVar[int]
    #: Words outside this range are driven like those at its ends, so that none is too slow to be recognised.
    length_range: ClassVar[tuple[int, int]]
    size: int

    def __init__(self, words: Coded) -> None:
        self.words, self.end = words, len(words.symbols)
        self._lengths = words.lengths

    @abstractmethod
    def units_of(self, strings: Coded) -> FormUnits:
        """The form units of strings. An empty string has none."""

    @abstractmethod
    def _displaced(self) -> tuple[Ints, Ints]:
        """Words, and form units that each would have if a symbol were one position away."""

    def by_length(self, lengths: Ints, exponent: float) -> Doubles:
        """A factor for each length, which is 1 for three symbols and falls for more."""
        counted = np.arange(lengths.max(initial=0) + 1).clip(*self.length_range)
        factors: Doubles = (USUAL_SYMBOLS / (counted + 1)) ** exponent
        return factors.take(lengths)

    def weights_by_length(self, exponent: float) -> Doubles:
        """What the weight from each of a word's own form units is multiplied by."""
        lengths = np.arange(self._lengths.max() + 1)
        shares = (lengths.clip(*self.length_range) + 1) / (lengths + 1) / self.units_per_symbol
        factors: Doubles = shares * self.by_length(lengths, exponent)
        return factors.take(self._lengths)

    @cached_property
    def own(self) -> SparseRows:
        """For each word, its own form units, with weight 1."""
        found = self.units_of(self.words)
        return self._rows(np.sort(found.rows * self.size + found.units))

    @cached_property
    def _with_displaced(self) -> SparseRows:
        """`own`, and the displaced units with weight 0."""
        found, (words, units) = self.units_of(self.words), self._displaced()
        marked = np.sort(
            np.append(2 * (found.rows * self.size + found.units), 2 * (words * self.size + units) + 1)
        )
        marked = marked[np.diff(marked >> 1, prepend=-1) > 0]
        return self._rows(marked >> 1, 1.0 - (marked & 1))

    def matches(self, spread: float) -> SparseRows:
        """For each word: 1 for its own form units, and `spread` for those that are one position away."""
        if not spread:
            return self.own
        rows = self._with_displaced
        return rows.with_weights(np.maximum(rows.weights, spread))

    def _rows(self, cells: Ints, weights: Doubles | None = None) -> SparseRows:
        starts = np.searchsorted(cells, np.arange(len(self.words) + 1) * self.size).astype(np.int32)
        units = (cells % self.size).astype(np.int32)
        return SparseRows(starts, units, np.ones(len(cells)) if weights is None else weights, self.size)

    def _ended(self, strings: Coded) -> tuple[Ints, Ints, Ints]:
        """The row, position and code of each symbol, with an end mark after each string that has any."""
        lengths = strings.lengths
        rows, positions = spans(np.zeros_like(lengths), lengths + (lengths > 0))
        codes = np.full(len(rows), self.end)
        codes[positions < lengths[rows]] = strings.codes
        return rows, positions, codes


class Slots(FormCoding):
    """A unit for each position and symbol. An end mark tells CAT from the start of CATS."""

    units_per_symbol = 1
    length_range = (0, limits.WORD_LENGTH)

    def __init__(self, words: Coded) -> None:
        super().__init__(words)
        # One position more than the longest word and its end need, for `spread` to reach.
        self.positions = int(words.lengths.max()) + 2
        # Later positions have one unit each, as no word has any symbol there.
        self.size = self.positions * (self.end + 1) + limits.WORD_LENGTH

    def units_of(self, strings: Coded) -> FormUnits:
        rows, positions, codes = self._ended(strings)
        within, beyond = positions * (self.end + 1) + codes, positions + self.positions * self.end
        return FormUnits(rows, np.where(positions < self.positions, within, beyond), positions)

    def symbol_units(self) -> Ints:
        """The form units that stand for letters or phonemes, and not for the end."""
        return np.flatnonzero(np.arange(self.positions * (self.end + 1)) % (self.end + 1) != self.end)

    def _displaced(self) -> tuple[Ints, Ints]:
        found = self.units_of(self.words)
        later = found.positions > 0
        units = np.append(found.units + self.end + 1, found.units[later] - self.end - 1)
        return np.append(found.rows, found.rows[later]), units


class Pairs(FormCoding):
    """Units for ordered pairs of symbols, wherever they are. The marks around a string count as symbols.

    One set of units takes pairs up to three apart, so ###CAT# has #C #C #C, #A #A CA, #T CT AT and C# A# T#.
    Another takes only those that are side by side: #C CA AT T#. A pair that comes again has another unit.
    """

    units_per_symbol = 4
    length_range = (6, 15)
    # The four pairs that end at each symbol: how far back each starts, and which set it is in.
    GAPS = (1, 1, 2, 3)
    SETS = (1, 0, 0, 0)
    # A power of two, above the number of pairs in the longest string.
    MOST_PAIRS = 1 << (4 * (limits.WORD_LENGTH + 1)).bit_length()

    def __init__(self, words: Coded) -> None:
        super().__init__(words)
        self.known = pd.Index(np.sort(pd.unique(self._keys(words)[1])))
        # Pairs that no word has only count against the words, so any spare unit will do for them.
        self.size = len(self.known) + self.MOST_PAIRS

    def units_of(self, strings: Coded) -> FormUnits:
        rows, keys, positions = self._keys(strings)
        units = self._units(keys)
        unknown = np.flatnonzero(units < 0)
        units[unknown] = len(self.known) + _repeats(rows[unknown])
        return FormUnits(rows, units, positions)

    def _units(self, keys: Ints) -> Ints:
        return self.known.get_indexer(pd.Index(keys, copy=False))

    def _key(self, kind: int, first: Ints, second: Ints) -> Ints:
        return ((kind * (self.end + 1) + first) * (self.end + 1) + second) * self.MOST_PAIRS

    def _keys(self, strings: Coded) -> tuple[Ints, Ints, Ints]:
        """The row, key and position of each pair. A key also counts those like it earlier in its string."""
        rows, positions, codes = self._ended(strings)
        # One number holds the row, the pair and the position, as sorting it is far quicker than argsort.
        row_step = 2 * (self.end + 1) ** 2 * self.MOST_PAIRS
        checks.within_limit("the number of items", len(strings), np.iinfo(np.int64).max // row_step)
        places = rows * row_step + positions
        firsts = {gap: np.where(positions < gap, self.end, np.roll(codes, gap)) for gap in set(self.GAPS)}
        packed = np.concatenate(
            [
                places + self._key(kind, firsts[gap], codes)
                for gap, kind in zip(self.GAPS, self.SETS, strict=True)
            ]
        )
        packed.sort()
        positions = packed & (self.MOST_PAIRS - 1)
        packed -= positions
        rows = packed // row_step
        return rows, packed - rows * row_step + _repeats(packed), positions

    def _displaced(self) -> tuple[Ints, Ints]:
        rows, positions, codes = self._ended(self.words)
        second = np.flatnonzero((positions > 0) & (codes != self.end))
        swapped = [self._key(kind, codes[second], codes[second - 1]) for kind in (0, 1)]
        units = self._units(np.concatenate(swapped))
        return np.tile(rows[second], 2)[units >= 0], units[units >= 0]


def _repeats(ordered: Ints) -> Ints:
    """For each of some sorted numbers, how many equal ones come before it."""
    places = np.arange(len(ordered))
    return places - np.maximum.accumulate(places * (np.diff(ordered, prepend=-1) != 0))
