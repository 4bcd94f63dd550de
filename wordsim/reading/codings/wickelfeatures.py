"""Rumelhart and McClelland's coding of English sounds, as triples of phonetic features."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise, product
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordsim import phonology
from wordsim._core.arrays import Flags
from wordsim._core.storage import State
from wordsim.errors import InputError, listing
from wordsim.lexicons import Lexicon
from wordsim.phonology import ARPABET, Coded, Place, Pronunciation, shown
from wordsim.reading.codings.triples import SoundTriples, named_rows
from wordsim.reading.codings.units import SymbolStrings, numbered

# Values of type, subtype, place, and voicing or length.
DIMENSIONS = (3, 2, 3, 2)
# A row is a type and subtype; a pair of columns is a place. Phonemes in one cell share a code.
TABLE = """
    B     P     D   T   G      K
    M     -     N   -   NG     -
    V/DH  F/TH  Z   S   ZH/JH  SH/CH
    W/L   -     R   -   Y      HH
    IY    IH    OW  AH  UW     UH
    EY    EH    AY  AE  AW     AO/AA
"""
CELLS = {
    cell: values
    for cell, values in zip(TABLE.split(), product(*map(range, DIMENSIONS)), strict=True)
    if cell != "-"
}
CELL_OF = {phoneme: number for number, cell in enumerate(CELLS) for phoneme in cell.split("/")}
TWO_CELLS = {"ER": ("UH", "R"), "OY": ("AO", "IY")}
# Each ARPAbet phoneme's cell, and its second cell or -1.
EXPANSIONS = np.array(
    [[CELL_OF.get(part, -1) for part in TWO_CELLS.get(phoneme, (phoneme, ""))] for phoneme in ARPABET],
    np.int32,
)
# Contexts are counted in so many bins, which keeps the counts small for any alphabet.
CONTEXT_BINS = 8191


def _tables() -> Flags:
    """260 units for inner triples, then 100 for a word's first triple and 100 for its last."""
    features = [(dimension, value) for dimension, size in enumerate(DIMENSIONS) for value in range(size)]
    has = {(d, value): [cell[d] == value for cell in CELLS.values()] + [False] for d, value in features}
    boundary = [False] * len(CELLS) + [True]
    pairs = list(product(has.values(), repeat=2))
    units = [
        *((has[a], has[b], has[c]) for b, a, c in product(features, repeat=3) if a[0] == c[0]),
        *((boundary, centre, right) for centre, right in pairs),
        *((left, centre, boundary) for centre, left in pairs),
    ]
    return np.array(units).transpose(1, 2, 0)


class Wickelfeatures(SoundTriples):
    """460 units for ARPAbet. In reading back, the spelling decides between phonemes that share a code,
    by how they are spelled in `lexicon`."""

    doubles = True

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        super().__init__(tuple(CELLS), _tables())
        self.inventory, self._lexicon = ARPABET, lexicon

    @classmethod
    def of(cls, lexicon: Lexicon, seed: int = 1) -> Self:
        return cls(lexicon)

    def coded(self, sequences: SymbolStrings, place: Place = numbered) -> Coded:
        if unknown := set(chain.from_iterable(sequences)).difference(ARPABET):
            row = next(row for row, phonemes in enumerate(sequences) if unknown.intersection(phonemes))
            raise InputError(
                f"{place(row)}: {shown(sequences[row])} has a phoneme with no Wickelfeatures, which "
                f"are for English in ARPAbet. Unknown are {listing(map(repr, sorted(unknown)), 50)}. Use "
                'sound="triples" for another language, or Lexicon.to_arpabet() for English in IPA'
            )
        phonemes = phonology.encode(sequences, ARPABET, place)
        cells = EXPANSIONS[phonemes.codes]
        ends = np.append(0, np.cumsum(1 + (cells[:, 1] >= 0)))
        return Coded(self.alphabet, cells[cells >= 0], ends[phonemes.offsets])

    def patterns(self, coded: Coded) -> Flags:
        # A lone phoneme has no neighbour, and would turn on nothing.
        single = coded.lengths == 1
        if single.any():
            starts = coded.offsets[:-1][single]
            codes = np.insert(coded.codes, starts, coded.codes[starts])
            coded = Coded(coded.symbols, codes, coded.offsets + np.append(0, single.cumsum()))
        return super().patterns(coded)

    def _named(self, strings: NDArray[np.int32], words: NDArray[np.object_]) -> list[Pronunciation]:
        strings[(strings[:, 0] == strings[:, 1]) & (strings[:, 2] < 0), 1] = -1
        present = strings >= 0
        cells = Coded(self.alphabet, strings[present], np.append(0, present.sum(axis=1).cumsum()))
        following = _neighbors(cells)[1]
        possible = (EXPANSIONS[:, 0] == cells.codes[:, None]) & (
            (EXPANSIONS[:, 1] < 0) | (EXPANSIONS[:, 1] == following[:, None])
        )
        prior, evidence = self._spelling_evidence
        support = sum((evidence[bins] for bins in _contexts(cells, words.tolist())), start=prior)
        chosen = np.where(possible, support, -np.inf).argmax(axis=1)
        chosen[np.flatnonzero(EXPANSIONS[chosen, 1] >= 0) + 1] = -1
        strings[present] = chosen
        return named_rows(strings, ARPABET)

    @cached_property
    def _spelling_evidence(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Naive Bayes: each phoneme's log count, and its log probability of each context."""
        counts = np.zeros((CONTEXT_BINS, len(ARPABET)), np.float32)
        totals = np.zeros(len(ARPABET), np.float32)
        if self._lexicon is not None and self._lexicon.words and self._lexicon.phonemes:
            phonemes = phonology.encode(self._lexicon.phonemes, ARPABET).codes
            first = np.nonzero(EXPANSIONS[phonemes] >= 0)[1] == 0
            for bins in _contexts(self.coded(self._lexicon.phonemes), self._lexicon.words):
                np.add.at(counts, (bins[first], phonemes), 1)
            np.add.at(totals, phonemes, 1)
        # Smoothing in proportion to the totals leaves a context that was never seen without a say.
        shares = counts / np.maximum(totals, 1) + np.float32(0.002)
        return np.log(totals + np.float32(1e-6)), np.log(shares)

    def to_state(self) -> State:
        return {}

    @classmethod
    def from_state(cls, state: State, lexicon: Lexicon) -> Self:
        return cls(lexicon)


def _neighbors(cells: Coded) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The cell before each one, and the cell after it. At an edge it is -1."""
    before, after, filled = np.roll(cells.codes, 1), np.roll(cells.codes, -1), cells.lengths > 0
    before[cells.offsets[:-1][filled]] = after[cells.offsets[1:][filled] - 1] = -1
    return before, after


def _contexts(cells: Coded, words: Sequence[str]) -> list[NDArray[np.int64]]:
    """For each cell, the bins of its neighbours and of the letters about as far through the spelling."""
    letters = np.frombuffer(("  " + "  ".join(words) + "  ").encode("utf-32-le"), "<u4").astype(np.int64)
    sizes = np.fromiter(map(len, words), np.int64, len(words))
    rows = np.repeat(np.arange(len(cells)), cells.lengths)
    through = (
        (2 * (np.arange(len(rows)) - cells.offsets[rows]) + 1) * sizes[rows] // (2 * cells.lengths[rows])
    )
    at = ((sizes + 2).cumsum() - sizes)[rows] + through
    near = [letters[at + step] for step in range(-2, 3)]
    before, after = _neighbors(cells)
    kinds = [
        [before.astype(np.int64)],
        [after.astype(np.int64)],
        [near[2]],
        near[1:4],
        [131 * first + second for first, second in pairwise(near)],
    ]
    return [
        (len(kinds) * value + kind) % CONTEXT_BINS for kind, values in enumerate(kinds) for value in values
    ]
