"""Coarse codings, in which each unit responds to many triples of letters or phonemes."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordsim import phonology
from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Singles
from wordsim._core.randomness import stream
from wordsim._core.storage import State, stored_array
from wordsim._kernels import decode, encode
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.phonology import Coded, Place, Pronunciation
from wordsim.reading.codings.units import SoundUnits, SymbolStrings, Units, checked_symbols, numbered

LETTERS = "abcdefghijklmnopqrstuvwxyz"
SPELLING_UNITS, SOUND_UNITS = 400, 460
BEAM_WIDTH = 20
# So many of the best strings are edited, however few are asked for.
EDITED = 3


class Triples(Units):
    """A unit is on when some triple of a sequence, with a boundary at each end, matches its three tables.

    `tables[place, symbol, unit]` says whether the unit's table for that place holds the symbol.
    The boundary follows the last symbol.
    """

    def __init__(self, alphabet: Sequence[str], tables: Flags) -> None:
        self.alphabet = checked_symbols("symbols", alphabet)
        self.tables = stored_array({"tables": tables}, "tables", bool, (3, len(self.alphabet) + 1, None))
        if not self.alphabet or self.tables[1, -1].any():
            raise InputError("triples need at least one symbol, and no middle table may hold the boundary")
        self.units = checks.whole("units", self.tables.shape[2], 1, limits.LAYER_UNITS)
        self.tables.flags.writeable = False
        self._masks = encode.packed(self.tables)
        letters = {ord(symbol): code for code, symbol in enumerate(self.alphabet) if len(symbol) == 1}
        self._letter_codes = np.full(max(letters, default=0) + 2, -1, np.int32)
        self._letter_codes[list(letters)] = list(letters.values())

    @classmethod
    def random(
        cls, alphabet: Sequence[str] = LETTERS, units: int = 400, seed: int = 1, purpose: str = "spelling"
    ) -> Self:
        """Draw tables of 10 symbols for 26 letters, or of that share for any other alphabet.

        With the share fixed, a triple turns on about one unit in twenty in every language.
        """
        count = len(checked_symbols("symbols", alphabet)) + 1
        checks.whole("units", units, 1, limits.LAYER_UNITS)
        checks.within_limit("the size of the triple tables", 3 * count * units, limits.TRACE_VALUES)
        draws = stream(seed, f"{purpose} tables").random_sample((3, count, units))
        draws[1, -1] = 1
        tables = np.zeros(draws.shape, bool)
        np.put_along_axis(tables, draws.argsort(axis=1)[:, : max(1, 10 * count // 27)], True, axis=1)
        return cls(alphabet, tables)

    @classmethod
    def of(cls, lexicon: Lexicon, seed: int = 1) -> Self:
        return cls.random(sorted({*LETTERS, *lexicon.alphabet}), SPELLING_UNITS, seed, "spelling")

    def coded(self, sequences: SymbolStrings, place: Place = numbered) -> Coded:
        listed = sequences if type(sequences) is list else list(sequences)
        if found := encode.letter_codes(listed, self._letter_codes, limits.WORD_LENGTH):
            return Coded(self.alphabet, *found)
        if wrong := [item for item in listed if not isinstance(item, str | tuple | list)]:
            raise InputError(f"only strings and tuples of symbols can be coded, not {wrong[0]!r:.60}")
        return phonology.encode(listed, self.alphabet, place)

    def patterns(self, coded: Coded) -> Flags:
        return encode.triples(self._masks, coded.codes, coded.offsets, self.units)

    def to_state(self) -> State:
        return {"alphabet": list(self.alphabet), "tables": self.tables}

    @classmethod
    def from_state(cls, state: State, lexicon: Lexicon) -> Self:
        return cls(state["alphabet"], state["tables"])


class SoundTriples(Triples, SoundUnits):
    """Triples of phonemes, which are read back by a search over strings."""

    # Whether a single phoneme is coded as that phoneme twice.
    doubles = False

    def __init__(self, alphabet: Sequence[str], tables: Flags) -> None:
        super().__init__(alphabet, tables)
        self.inventory = self.alphabet
        padded = np.pad(self.tables, [(0, 0), (0, 0), (0, -self.units % 64)])
        self._unit_bits = np.packbits(padded, axis=2, bitorder="little").view(np.uint64)

    @classmethod
    def of(cls, lexicon: Lexicon, seed: int = 1) -> Self:
        return cls.random(lexicon.inventory, SOUND_UNITS, seed, "sound")

    def pooled(self, members: Sequence[Self]) -> SoundUnits:
        if all(np.array_equal(member.tables, self.tables) for member in members[1:]):
            return self
        return SoundTriples(self.alphabet, np.concatenate([member.tables for member in members], axis=2))

    def correct(self, outputs: Singles, targets: Coded) -> Flags:
        """Whether the target fits better than every string that is one substitution away."""
        unbeaten = np.empty(len(targets), bool)
        fit = decode.TripleFit(self._unit_bits, self.doubles)
        fit.beats_substitutes(outputs, targets.codes, targets.offsets, unbeaten.view(np.uint8))
        return unbeaten

    def read(self, outputs: Singles, words: Sequence[str], n: int) -> list[list[Pronunciation]]:
        strings = np.full((len(outputs), n, decode.LONGEST_FOUND), -1, np.int32)
        search = decode.TripleSearch(self._unit_bits, self.doubles, max(BEAM_WIDTH, n), max(EDITED, n))
        search.search(outputs, strings)
        found = self._named(strings.reshape(-1, decode.LONGEST_FOUND), np.repeat(np.array(words, object), n))
        return [list(filter(None, found[start : start + n])) for start in range(0, len(found), n)]

    def _named(self, strings: NDArray[np.int32], words: NDArray[np.object_]) -> list[Pronunciation]:
        return named_rows(strings, self.alphabet)


def named_rows(strings: NDArray[np.int32], names: Sequence[str]) -> list[Pronunciation]:
    """Each row's symbols, leaving out the places that hold -1."""
    present = strings >= 0
    flat = np.array(names, object)[strings[present]].tolist()
    ends = present.sum(axis=1).cumsum().tolist()
    return [tuple(flat[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
