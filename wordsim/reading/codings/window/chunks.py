"""A window reader's sound units, and the alignment of words' letters with them.

A chunk is what one letter says: no phoneme, one or a few, with the stress of any vowels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Ints, Ints32
from wordsim._core.parallel import in_chunks
from wordsim._core.storage import State, stored_array
from wordsim._kernels.align import Words
from wordsim.errors import InputError
from wordsim.networks.window import Menu
from wordsim.phonology import Coded
from wordsim.reading.codings.window.letters import positions_in

# A prior weight for chunks of 0, 1, 2 ... phonemes. Without it, long chunks would win for being few.
SIZE_WEIGHTS = np.array([1, 1, 0.1, 0.01, 0.001])
LONGEST = len(SIZE_WEIGHTS) - 1
ROUNDS = 6
# Costs are negative logarithms, in whole numbers of this fraction.
COST_STEP = 2.0**-10
# More than any pair costs that the lexicon has.
UNKNOWN_COST = int(100 / COST_STEP)
# A phoneme's mark is 0 for none, or its stress digit plus 1.
MARKS, MAIN_STRESS = 11, 2
MOST_PAIRS = limits.CONNECTIONS // 8
CELLS_AT_ONCE = 5_000_000


@dataclass(frozen=True, eq=False)
class Alignment:
    """What each letter of some words says.

    Attributes
    ----------
    sizes : array
        Each letter's number of phonemes, or -1 throughout a word that has no alignment.
    allowed : array
        For each letter, the range of the chunks that have those phonemes, and its stress if that is known.
        It is empty if the letter can say none of them.
    chunks : array
        The one chunk that has its very phonemes and marks, or -1 if the letter cannot say that.
    """

    sizes: Ints32
    allowed: Ints32
    chunks: Ints32


@dataclass(frozen=True, eq=False)
class Chunks:
    """The chunks, sorted so that those which differ only in stress lie together.

    Attributes
    ----------
    phonemes, marks : array
        A row for each chunk, its last phoneme first: positions in the inventory plus 1, and then zeros.
    costs : array
        For each letter and chunk, the cost of aligning them, or -1 if that letter has never had that chunk.
    unstressed_share : float
        Of the words whose stress is known, the share that have no main stress, with one such word added.
    """

    inventory: tuple[str, ...]
    vowels: tuple[str, ...]
    phonemes: Ints
    marks: Ints
    costs: Ints32
    unstressed_share: float

    @classmethod
    def of(cls, letters: Coded, sounds: Coded, stress: Sequence[str | None], vowels: tuple[str, ...]) -> Self:
        """Align a lexicon by expectation-maximisation, and keep the chunks that its letters then have."""
        # The longest chunks are tried only in a script that needs them, since they are so many.
        longest = LONGEST if (sounds.lengths > (LONGEST - 1) * letters.lengths).mean() > 0.01 else LONGEST - 1
        base = len(sounds.symbols) + 1
        keys = _keys(sounds.codes + 1, sounds, base, longest)
        # In order of their keys, so that silence is the first.
        found, distinct = pd.factorize(keys.ravel(), sort=True)
        checks.within_limit(
            "the number of letters times chunks", len(letters.symbols) * len(distinct), MOST_PAIRS
        )
        numbers = found.astype(np.int32).reshape(keys.shape)
        words = Words(letters.codes, letters.offsets, numbers, sounds.offsets)
        size_weights = SIZE_WEIGHTS[np.count_nonzero(_digits(distinct, base), axis=1)]
        costs = _learned_costs(words, letters, sounds, size_weights)
        sizes = _sizes(words, letters, sounds, costs)
        if (sizes < 0).all():
            raise InputError(f"no word can be aligned: each has more than {longest} phonemes for a letter")

        marks = _keys(_marks(sounds, stress, vowels)[0], sounds, MARKS, longest)
        said = _said(sizes, letters, sounds)
        with_stress = numbers[said].astype(np.int64) * MARKS**LONGEST + marks[said]
        kept, chunks = np.unique(np.append(0, with_stress), return_inverse=True)
        kept_plain = kept // MARKS**LONGEST
        has = np.zeros((len(letters.symbols), len(kept)), bool)
        # Silence is open to every letter, so that no word is ever certain, with an error of zero.
        has[letters.codes, chunks[1:]] = has[:, 0] = True
        return cls(
            sounds.symbols,
            vowels,
            _digits(distinct[kept_plain], base),
            _digits(kept % MARKS**LONGEST, MARKS),
            np.where(has, costs[:, kept_plain], -1).astype(np.int32),
            (1 + sum("1" not in text for text in stress if text)) / (1 + sum(map(bool, stress))),
        )

    def __len__(self) -> int:
        return len(self.phonemes)

    @cached_property
    def menu(self) -> Menu:
        has = self.costs >= 0
        hashes = np.array([[1, 0]] * len(self), np.uint64)
        for sounds in (self.phonemes * MARKS + self.marks).astype(np.uint64).T:
            hashes[sounds > 0] *= np.uint64(0x9E3779B97F4A7C15)
            hashes[:, 1] += sounds
        return Menu(
            np.nonzero(has)[1].astype(np.int32),
            np.append(0, has.sum(axis=1).cumsum()).astype(np.int32),
            self._is_vowel.sum(axis=1, dtype=np.int32),
            (self.marks == MAIN_STRESS).any(axis=1),
            hashes,
            self.unstressed_share,
        )

    @cached_property
    def phoneme_texts(self) -> NDArray[np.object_]:
        """Each chunk's phonemes, each with a space after it. Chunk -1 says nothing."""
        texts = [
            "".join(f"{self.inventory[code - 1]} " for code in row[::-1] if code) for row in self.phonemes
        ]
        return np.array([*texts, ""], object)

    @cached_property
    def stress_texts(self) -> NDArray[np.object_]:
        """Each chunk's stress digits, with ? for a vowel that has none."""
        rows = (marks[vowels][::-1] for marks, vowels in zip(self.marks, self._is_vowel, strict=True))
        return np.array([*("".join("?0123456789"[mark] for mark in row) for row in rows), ""], object)

    def align(self, letters: Coded, sounds: Coded, stress: Sequence[str | None]) -> Alignment:
        """Align words as the lexicon's were. A letter gets a chunk that it has never had only if it must."""
        plain, firsts, ends, costs = self._without_stress
        keys = _keys(sounds.codes + 1, sounds, len(self.inventory) + 1, self._longest)
        places = positions_in(plain, keys)
        numbers = np.where(places < 0, len(plain) + np.arange(keys.shape[1]), places).astype(np.int32)
        sizes = _sizes(Words(letters.codes, letters.offsets, numbers, sounds.offsets), letters, sounds, costs)

        marks, has_stress = _marks(sounds, stress, self.vowels)
        said = _said(sizes, letters, sounds)
        found, marked = numbers[said].astype(np.int64), _keys(marks, sounds, MARKS, self._longest)[said]
        chunks = positions_in(self._numbered, found * MARKS**LONGEST + marked)
        chunks[(self.costs[letters.codes, chunks] < 0) | (sizes < 0)] = -1
        allowed = np.stack([firsts[found], ends[found]], axis=1)
        allowed[(costs[letters.codes, found] >= UNKNOWN_COST) | (sizes < 0)] = 0
        exact = has_stress.repeat(letters.lengths)
        allowed[exact] = np.where(chunks[exact, None] < 0, 0, chunks[exact, None] + [0, 1])
        return Alignment(sizes, allowed.astype(np.int32), chunks.astype(np.int32))

    @cached_property
    def _is_vowel(self) -> Flags:
        return np.array([False, *(phoneme in self.vowels for phoneme in self.inventory)])[self.phonemes]

    @cached_property
    def _longest(self) -> int:
        return max(LONGEST - 1, int(np.count_nonzero(self.phonemes, axis=1).max()))

    @cached_property
    def _plain_keys(self) -> Ints:
        return np.asarray(self.phonemes @ (len(self.inventory) + 1) ** np.arange(LONGEST, dtype=np.int64))

    @cached_property
    def _numbered(self) -> Ints:
        """A rising number for each chunk: the rank of its phonemes, and then its marks."""
        ranks = np.unique(self._plain_keys, return_inverse=True)[1].astype(np.int64)
        return np.asarray(ranks * MARKS**LONGEST + self.marks @ MARKS ** np.arange(LONGEST))

    @cached_property
    def _without_stress(self) -> tuple[Ints, Ints, Ints, Ints32]:
        """The keys of the different phonemes, and the range of chunks and the costs of each.

        After them come stand-ins for unknown chunks, one for each size.
        """
        plain, firsts = np.unique(self._plain_keys, return_index=True)
        costs = np.maximum.reduceat(self.costs, firsts, axis=1)
        costs = np.pad(costs, [(0, 0), (0, LONGEST + 1)], constant_values=-1)
        sizes = np.append(np.count_nonzero(self.phonemes[firsts], axis=1), np.arange(LONGEST + 1))
        costs = np.where(costs < 0, UNKNOWN_COST + sizes * UNKNOWN_COST // 10, costs).astype(np.int32)
        bounds = np.append(firsts, [len(self)] * (LONGEST + 2))
        return plain, bounds[:-1], bounds[1:], costs

    def to_state(self) -> State:
        return {
            "vowels": list(self.vowels),
            "phonemes": self.phonemes,
            "marks": self.marks,
            "costs": self.costs,
            "unstressed_share": self.unstressed_share,
        }

    @classmethod
    def from_state(cls, state: State, inventory: tuple[str, ...], letters: int) -> Self:
        phonemes = stored_array(state, "phonemes", np.int64, [None, LONGEST])
        marks = stored_array(state, "marks", np.int64, phonemes.shape)
        costs = stored_array(state, "costs", np.int32, [letters, len(phonemes)])
        share = checks.number("unstressed_share", state["unstressed_share"], 1e-9, 1)
        chunks = cls(inventory, tuple(state["vowels"]), phonemes, marks, costs, share)
        if not (
            np.isin(phonemes, range(len(inventory) + 1)).all()
            and np.isin(marks, range(MARKS)).all()
            and chunks._plain_keys[:1].tolist() == [0]
            and (np.diff(chunks._numbered) > 0).all()
            and (costs[:, 0] >= 0).all()
        ):
            raise InputError("the chunks are out of order, or do not fit the lexicon's phonemes")
        return chunks


def _keys(digits: NDArray[np.integer], sounds: Coded, base: int, longest: int) -> Ints:
    """For each phoneme and size, the digits of the chunk of that size that ends there, as one number.

    A chunk that would start before its word gets 0, as silence does. So does a last row, for no phoneme.
    """
    keys = np.zeros((len(digits) + 1, longest + 1), np.int64)
    before = np.arange(len(digits)) - sounds.offsets[:-1].repeat(sounds.lengths)
    for size in range(1, longest + 1):
        keys[:-1, size] = (keys[:-1, size - 1] + np.roll(digits, size - 1) * np.int64(base ** (size - 1))) * (
            before >= size - 1
        )
    return keys


def _digits(keys: Ints, base: int) -> Ints:
    return keys[:, None] // base ** np.arange(LONGEST, dtype=np.int64) % base


def _marks(sounds: Coded, stress: Sequence[str | None], vowels: tuple[str, ...]) -> tuple[Ints, Flags]:
    """Each phoneme's mark, and whether each word has a stress digit for each of its vowels."""
    is_vowel = np.array([symbol in vowels for symbol in sounds.symbols], bool)[sounds.codes]
    counts = sounds.sums(is_vowel).tolist()
    texts = [text if text and len(text) == count else "" for text, count in zip(stress, counts, strict=True)]
    has_stress = np.fromiter(map(bool, texts), bool, len(texts))
    marks = np.zeros(len(sounds.codes), np.int64)
    marks[is_vowel & has_stress.repeat(sounds.lengths)] = (
        np.frombuffer("".join(texts).encode(), "u1") - ord("0") + 1
    )
    return marks, has_stress


def _words_at_once(letters: Coded, sounds: Coded) -> int:
    return max(1, CELLS_AT_ONCE // int((letters.lengths * sounds.lengths).max(initial=1) + 1))


def _learned_costs(words: Words, letters: Coded, sounds: Coded, size_weights: NDArray[np.float64]) -> Ints32:
    """For each letter and chunk, -log(the chunk's share of that letter, times its size's weight)."""
    weights = np.tile(size_weights**2, (len(letters.symbols), 1))
    counts = np.empty_like(weights)
    for _ in range(ROUNDS):
        counts[...] = 1e-9
        in_chunks(
            lambda rows: words.count(rows.start, rows.stop, weights, counts),
            len(letters),
            _words_at_once(letters, sounds),
            jobs=1,
        )
        # A running sum adds in one order on every processor.
        weights[...] = counts / counts.cumsum(axis=1)[:, -1:] * size_weights
    return np.asarray(np.round(-np.log(weights) / COST_STEP), np.int32)


def _sizes(words: Words, letters: Coded, sounds: Coded, costs: Ints32) -> Ints32:
    sizes = np.full(len(letters.codes), -1, np.int32)
    at_once = _words_at_once(letters, sounds)
    in_chunks(lambda rows: words.align(rows.start, rows.stop, costs, sizes), len(letters), at_once, jobs=1)
    return sizes


def _said(sizes: Ints32, letters: Coded, sounds: Coded) -> tuple[Ints, Ints32]:
    """Each letter's cell in a table of `_keys`."""
    known = np.maximum(sizes, 0)
    totals = np.append(0, known.cumsum(dtype=np.int64))
    return totals[1:] - 1 + (sounds.offsets[:-1] - totals[letters.offsets[:-1]]).repeat(
        letters.lengths
    ), known
