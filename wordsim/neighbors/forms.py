"""A lexicon as units: a word unit for each distinct form, and a form unit for each position and symbol."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import limits
from wordsim.lexicons import Lexicon
from wordsim.phonology.symbols import Coded, encode

Ints = NDArray[np.int64]


class Spelled(NamedTuple):
    """One entry for each symbol of each sequence, and one for its end."""

    rows: NDArray[np.int32]
    positions: NDArray[np.int32]
    symbols: NDArray[np.int32]


class Forms:
    """The distinct forms of a lexicon. Each is named by its most frequent spelling."""

    def __init__(self, lexicon: Lexicon, form: str) -> None:
        sequences, coded = lexicon.sequences(form), lexicon.coded(form)
        self.number = {sequence: unit for unit, sequence in enumerate(dict.fromkeys(sequences))}
        self.of_row = self.find(sequences)
        frequencies = np.zeros(len(lexicon)) if lexicon.frequencies is None else lexicon.frequencies
        self.frequencies = np.bincount(self.of_row, frequencies)
        ranked = np.argsort(-frequencies, kind="stable")
        self.rows = ranked[np.unique(self.of_row[ranked], return_index=True)[1]]
        spellings = lexicon.words or [" ".join(sequence) for sequence in sequences]
        self.names = np.array(spellings, object)[self.rows]
        self.symbols, self.lengths = coded.symbols, coded.lengths[self.rows]
        self.end = len(self.symbols)
        # One position more than the longest word and its end need, for graded weights to reach.
        self.positions = int(self.lengths.max()) + 2
        # Later positions have one unit each, as no word has any symbol there.
        self.form_units = self.positions * (self.end + 1) + limits.WORD_LENGTH
        self.spelled = self._spell(coded, self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, sequences: Sequence[Any]) -> Ints:
        """The word unit of each sequence, or -1."""
        return np.fromiter(map(self.number.get, sequences, repeat(-1)), np.int64, len(sequences))

    def spell(self, sequences: Sequence[Sequence[str] | None], frame: pd.DataFrame) -> Spelled:
        """The symbols of items. A missing sequence has none, not even an end."""
        if None not in sequences:
            return self._spell(encode(sequences, self.symbols, frame), np.arange(len(sequences)))  # type: ignore[arg-type]
        spelled = self.spell([sequence or () for sequence in sequences], frame)
        kept = (spelled.positions > 0) | (spelled.symbols != self.end)
        return Spelled(*(column[kept] for column in spelled))

    def _spell(self, coded: Coded, chosen: Ints) -> Spelled:
        sizes = coded.lengths[chosen] + 1
        rows, ends = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes), np.cumsum(sizes)
        positions = np.arange(len(rows)) - (ends - sizes)[rows]
        symbols = np.append(coded.codes, np.int32(0))[coded.offsets[chosen][rows] + positions]
        symbols[ends - 1] = self.end
        return Spelled(rows, positions.astype(np.int32), symbols)

    def units(self, spelled: Spelled) -> NDArray[np.int32]:
        _, positions, symbols = spelled
        beyond = positions + self.positions * self.end
        return np.where(positions < self.positions, positions * (self.end + 1) + symbols, beyond)

    def symbol_units(self) -> Ints:
        """The form units that stand for letters or phonemes, and not for the end."""
        return np.flatnonzero(np.arange(self.positions * (self.end + 1)) % (self.end + 1) != self.end)

    def matches(self, spread: float = 0.0) -> Any:
        """A sparse [word, form unit] matrix: 1 for a word's own units, and `spread` one position away."""
        from scipy.sparse import csr_array

        rows, positions, _ = self.spelled
        units, shape = self.units(self.spelled), (len(self), self.form_units)
        matrix: Any = csr_array((np.ones(len(rows)), (rows, units)), shape=shape)
        for shift in (-1, 1) if spread else ():
            kept = positions + shift >= 0
            shifted = rows[kept], units[kept] + shift * (self.end + 1)
            matrix = matrix.maximum(csr_array((np.full(kept.sum(), spread), shifted), shape=shape))
        return matrix


_known: WeakKeyDictionary[Lexicon, dict[str, Forms]] = WeakKeyDictionary()


def forms_of(lexicon: Lexicon, form: str) -> Forms:
    """The forms, worked out once for all the seeds and settings that share a lexicon."""
    found = _known.setdefault(lexicon, {})
    if form not in found:
        found[form] = Forms(lexicon, form)
    return found[form]
