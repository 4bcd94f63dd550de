"""The two sides of a whole-word coding: spelling units, and sound units that can be read back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Singles
from wordsim._core.storage import State
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.phonology import Coded, Place, Pronunciation

# A spelling, or a tuple of phonemes.
SymbolString = Sequence[str]
SymbolStrings = Sequence[SymbolString]


def numbered(row: int) -> str:
    return f"row {row + 1}"


class Units:
    """Turns strings, or tuples of phonemes, into patterns. An empty one turns nothing on."""

    units: int
    labels: Sequence[tuple[str, str]] = ()
    """For units that stand in the slots of a syllable: each one's slot, and its grapheme or phoneme."""

    @classmethod
    def of(cls, lexicon: Lexicon, seed: int = 1) -> Self:
        """The units for this lexicon."""
        raise NotImplementedError

    def encode(self, sequences: SymbolStrings) -> Flags:
        """One row of flags for each sequence."""
        if not isinstance(sequences, list | tuple):
            raise InputError(f"the sequences to encode must be a list, not {sequences!r:.60}")
        return self.patterns(self.coded(sequences))

    def coded(self, sequences: SymbolStrings, place: Place = numbered) -> Coded:
        """Check the sequences, and keep them compactly: as the numbers of their units, unless overridden."""
        raise NotImplementedError

    def uncodable(self, forms: Iterable[SymbolString]) -> dict[SymbolString, str]:
        """The forms that have known symbols and yet no true pattern, each with what is wrong."""
        return {}

    def garbled(self, answers: Mapping[str, str]) -> list[str]:
        """For spelling units: the words whose answers show that the units did not convey them."""
        return []

    def patterns(self, coded: Coded) -> Flags:
        flags = np.zeros((len(coded), self.units), bool)
        flags[np.repeat(np.arange(len(coded)), coded.lengths), coded.codes] = True
        return flags

    def to_state(self) -> State:
        raise NotImplementedError

    @classmethod
    def from_state(cls, state: State, lexicon: Lexicon) -> Self:
        raise NotImplementedError


class SoundUnits(Units):
    """A coding that can also be read back."""

    inventory: tuple[str, ...]

    def pooled(self, members: Sequence[Self]) -> "SoundUnits":
        """The units from which these readers' outputs are read as one."""
        return self

    def correct(self, outputs: Singles, targets: Coded) -> Flags:
        """Whether each output counts as its target. Only pronunciations that share a code may tie."""
        raise NotImplementedError

    def read(self, outputs: Singles, words: Sequence[str], n: int) -> list[list[Pronunciation]]:
        """For each output up to `n` pronunciations, the best first."""
        raise NotImplementedError


def rows_of(coded: Coded, rows: slice) -> Coded:
    offsets = coded.offsets[rows.start : rows.stop + 1]
    return Coded(coded.symbols, coded.codes[offsets[0] : offsets[-1]], offsets - offsets[0])


def unit_lists(lists: Sequence[Sequence[int]]) -> Coded:
    offsets = np.cumsum([0, *map(len, lists)], dtype=np.int64)
    return Coded((), np.array([unit for units in lists for unit in units], np.int32), offsets)


def checked_symbols(name: str, symbols: object, repeats: bool = False) -> tuple[str, ...]:
    """Check letters, phonemes or graphemes that come from a user or a model file."""
    if not isinstance(symbols, str | list | tuple) or not all(
        isinstance(symbol, str) and symbol for symbol in symbols
    ):
        raise InputError(f"{name} must be a list of strings, not {symbols!r:.60}")
    if not repeats and len(set(symbols)) < len(symbols):
        raise InputError(f"{name} must all be different")
    checks.within_limit(f"the number of {name}", len(symbols), limits.SYMBOLS)
    return tuple(symbols)
