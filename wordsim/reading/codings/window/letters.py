"""The letters that a window reader knows, and the groups of them that have input units."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wordsim._core import checks
from wordsim._core.arrays import Ints, Ints32
from wordsim._core.storage import State, stored_array
from wordsim.errors import InputError, listing, warn
from wordsim.networks.window import GROUP_STARTS
from wordsim.phonology import Coded, Place, encode, shown
from wordsim.reading.codings.units import checked_symbols

# Blanks between words, enough that no group seen from one word reaches into the next.
MARGIN = 8
# The key of a group of five must fit 63 bits.
MOST_LETTERS = 6_000
# Their weights take 100 MB.
MOST_GROUP_UNITS = 1_600_000


def decomposed(spelling: str) -> str:
    """A spelling with its marks apart from their letters, and its Korean syllables as their letters."""
    return unicodedata.normalize("NFD", spelling)


@dataclass(frozen=True, eq=False)
class Letters:
    """An alphabet, and for each size the sorted keys of the groups that have units.

    A key has a digit for each letter of the group: its position in the alphabet plus 1, or 0 beyond the word.
    A group has a unit for each of its `GROUP_STARTS`.
    """

    alphabet: tuple[str, ...]
    keys: tuple[Ints, ...]

    @classmethod
    def of(cls, spellings: Sequence[str]) -> Self:
        """Give units to all the groups in these words or, if those are too many, to the commoner ones."""
        words = list(map(decomposed, spellings))
        alphabet = sorted(set("".join(words)))
        checks.within_limit("the number of different letters", len(alphabet), MOST_LETTERS)
        letters = encode(words, alphabet)
        counted = [np.unique(keys[keys > 0], return_counts=True) for keys in _group_keys(letters)[1]]
        least = 1
        while True:
            known = cls(letters.symbols, tuple(keys[counts >= least] for keys, counts in counted))
            if known.group_units <= MOST_GROUP_UNITS:
                return known
            least += 1

    @property
    def group_units(self) -> int:
        sizes = zip(GROUP_STARTS.values(), self.keys, strict=True)
        return sum(len(starts) * len(keys) for starts, keys in sizes)

    def coded(self, spellings: Sequence[str], place: Place) -> Coded:
        """Code the spellings. One with an unknown letter is named in a warning, and left without letters."""
        words = list(map(decomposed, spellings))
        if unknown := set("".join(words)).difference(self.alphabet):
            rows = [row for row, word in enumerate(words) if not unknown.isdisjoint(word)]
            named = []
            for row in rows:
                letter = next(typed for typed in spellings[row] if not unknown.isdisjoint(decomposed(typed)))
                named.append(f"{shown(spellings[row])} has the unknown letter {letter!r}")
                words[row] = ""
            warn(
                f"{len(rows):,} of {len(words):,} items cannot be read, and are passed over: "
                f"{listing(named, 20)}. Train on a lexicon that has these letters"
            )
        return encode(words, self.alphabet, place)

    def groups(self, letters: Coded) -> Ints32:
        """For each letter, the unit of each group that is seen from it, or -1."""
        places, found = _group_keys(letters)
        columns, first_unit = [], 0
        for starts, known, keys in zip(GROUP_STARTS.values(), self.keys, found, strict=True):
            numbers = positions_in(known, keys).astype(np.int32)
            for k, start in enumerate(starts):
                seen = numbers[places + start]
                columns.append(np.where(seen < 0, -1, first_unit + seen * len(starts) + k))
            first_unit += len(starts) * len(known)
        return np.stack(columns, axis=1)

    def to_state(self) -> State:
        keys = {f"groups of {size}": keys for size, keys in zip(GROUP_STARTS, self.keys, strict=True)}
        return {"alphabet": list(self.alphabet), **keys}

    @classmethod
    def from_state(cls, state: State) -> Self:
        keys = tuple(stored_array(state, f"groups of {size}", np.int64, [None]) for size in GROUP_STARTS)
        if any((np.diff(known) <= 0).any() for known in keys):
            raise InputError("the letter groups are not in order")
        return cls(checked_symbols("letters", state["alphabet"]), keys)


def positions_in(known: Ints, keys: Ints) -> Ints:
    """Where each key is among the sorted `known`, or -1."""
    places = np.searchsorted(known, keys)
    return np.where(np.append(known, -1)[places] == keys, places, -1)


def _group_keys(letters: Coded) -> tuple[Ints, Iterator[Ints]]:
    """With margins between the words: each letter's place, and the keys that start at each place."""
    places = np.arange(len(letters.codes)) + MARGIN * np.arange(1, len(letters) + 1).repeat(letters.lengths)
    starts = len(places) + MARGIN * (len(letters) + 1)
    digits = np.zeros(starts + MARGIN, np.int64)
    digits[places] = letters.codes + 1
    base = len(letters.symbols) + 1
    return places, (
        np.sum([digits[k : k + starts] * base**k for k in range(size)], axis=0) for size in GROUP_STARTS
    )
