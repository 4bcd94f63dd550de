"""Scoring and pronouncing with one window network, or with the mean of several."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core.arrays import Doubles, Flags, Ints, Ints32
from wordsim._core.parallel import in_chunks
from wordsim.errors import listing, warn
from wordsim.networks.window import BestReadings, Spellings, WindowNetwork, search
from wordsim.phonology import Coded, encode, shown
from wordsim.reading.codings.coding import Responder, ResultColumns, Words
from wordsim.reading.codings.window.chunks import Alignment, Chunks
from wordsim.reading.codings.window.letters import Letters, decomposed

# Letters times paths times hidden units, in one call of the search. Between calls Python can hear Ctrl-C.
SEARCH_WORK = 20_000_000


@dataclass(frozen=True, eq=False)
class Targets:
    """Words with the pronunciations that they are to be judged by."""

    letters: Coded
    spellings: Spellings
    sounds: Coded
    alignment: Alignment
    aligned: Flags


class WindowResponder(Responder):
    """Answers with `networks`, which share their letters and chunks."""

    log_error = True

    def __init__(self, letters: Letters, chunks: Chunks, networks: Sequence[WindowNetwork] = ()) -> None:
        self.letters, self.chunks, self._networks = letters, chunks, networks
        self.inventory, self.says_stress = chunks.inventory, bool(chunks.marks.any())

    @property
    def networks(self) -> Sequence[WindowNetwork]:
        return self._networks

    def judge(self, words: Words, jobs: int | None) -> ResultColumns:
        targets = self._targets(words)
        errors, surprisals = self._target_errors(targets, jobs)
        offsets = targets.spellings.offsets
        phonemes, stress = self._texts(self._search(targets.spellings, None, 1, jobs).chunks[0], offsets)
        correct = np.array(
            [said == " ".join(own) for said, own in zip(phonemes, words.phonemes, strict=True)], bool
        )
        wanted = np.array(words.stress, object)
        return {
            "phonological_error": errors,
            "orthographic_error": np.full(len(words), np.nan),
            "correct": correct,
            "stress_correct": pd.arrays.BooleanArray(stress == wanted, pd.isna(wanted) | ~targets.aligned),
            "surprisal": surprisals,
        }

    def phonological_errors(self, words: Words) -> Doubles:
        return self._target_errors(self._targets(words), 1)[0]

    def read(self, words: Words, n: int, jobs: int | None) -> tuple[Ints, ResultColumns]:
        spellings = self._spellings(words)[1]
        found, offsets = self._search(spellings, None, n, jobs), spellings.offsets
        # Every word has a first row, even if it cannot be read.
        rows, ranks = np.nonzero(~np.isnan(found.probabilities.T) | (np.arange(n) == 0))
        texts = np.array([self._texts(chunks, offsets) for chunks in found.chunks], object)
        columns: ResultColumns = {"phonemes": texts[ranks, 0, rows], "stress": texts[ranks, 1, rows]}
        if n > 1:
            columns["probability"] = found.probabilities[ranks, rows]
            columns["phonological_error"] = _errors(found.surprisals, offsets)[ranks, rows]
        return rows, columns

    def align(self, words: Words) -> tuple[Ints, ResultColumns]:
        targets = self._targets(words)
        found, offsets = self._follow(targets), targets.spellings.offsets
        phonemes = self.chunks.phoneme_texts[found.chunks[0]]
        stress = self.chunks.stress_texts[found.chunks[0]]
        # Where a letter cannot say its target, the table still shows the target.
        for letter in np.flatnonzero((found.chunks[0] < 0) & (targets.alignment.sizes >= 0)).tolist():
            row = int(np.searchsorted(offsets, letter, "right")) - 1
            first, size = (
                targets.alignment.sizes[offsets[row] : letter].sum(),
                targets.alignment.sizes[letter],
            )
            phonemes[letter] = "".join(f"{phoneme} " for phoneme in words.phonemes[row][first : first + size])
            stress[letter] = "?"

        rows = np.arange(len(words)).repeat(list(map(len, words.spellings)))
        bounds = typed_letters(words, offsets)
        return rows, {
            "position": np.arange(len(rows)) - np.searchsorted(rows, rows) + 1,
            "letter": list("".join(words.spellings)),
            "chunk": _joined(phonemes, bounds),
            "chunk_stress": _stress(stress, bounds),
            "surprisal": _sums(found.surprisals, bounds)[0],
        }

    def _spellings(self, words: Words) -> tuple[Coded, Spellings]:
        letters = self.letters.coded(words.spellings, words.items.place)
        pushed, pushes = np.full(len(letters.codes), -1, np.int32), np.zeros(len(letters.codes), np.float32)
        if support := words.support:
            pushed = self.chunks.align(
                letters, encode(support.phonemes, self.inventory), support.stress
            ).chunks
            pushes = support.strength.astype(np.float32).repeat(letters.lengths)
        groups = self.letters.groups(letters)
        return letters, Spellings(self.chunks.menu, letters.codes, letters.offsets, groups, pushed, pushes)

    def _aligned(self, words: Words) -> Targets:
        letters, spellings = self._spellings(words)
        sounds = encode(words.phonemes, self.inventory, words.items.place)
        alignment = self.chunks.align(letters, sounds, words.stress)
        return Targets(letters, spellings, sounds, alignment, letters.sums(alignment.sizes >= 0) > 0)

    def _targets(self, words: Words) -> Targets:
        targets = self._aligned(words)
        failed = ~targets.aligned & (targets.sounds.lengths > 0) & (np.diff(targets.spellings.offsets) > 0)
        name_unaligned(words, failed, "get missing scores")
        return targets

    def _follow(self, targets: Targets, jobs: int | None = None) -> BestReadings:
        """Say the targets. A word without one is read freely."""
        free = np.array([0, len(self.chunks)], np.int32)
        allowed = np.where(targets.alignment.sizes[:, None] >= 0, targets.alignment.allowed, free)
        return self._search(targets.spellings, allowed, 1, jobs)

    def _target_errors(self, targets: Targets, jobs: int | None) -> tuple[Doubles, Doubles]:
        """Each target's phonological error and surprisal."""
        surprisals, offsets = self._follow(targets, jobs).surprisals, targets.spellings.offsets
        errors, totals = np.where(
            targets.aligned, [_errors(surprisals, offsets)[0], _sums(surprisals, offsets)[0]], np.nan
        )
        return errors, totals

    def _search(self, spellings: Spellings, allowed: Ints32 | None, n: int, jobs: int | None) -> BestReadings:
        networks = self.networks
        if allowed is None:
            allowed = np.tile(np.array([0, len(self.chunks)], np.int32), (len(spellings.letters), 1))
        work = (
            np.diff(spellings.offsets).max(initial=1)
            * (1 if n == 1 else 4 + n)
            * len(networks)
            * networks[0].hidden
        )

        def find(rows: slice) -> BestReadings:
            return search(networks, spellings.part(rows), allowed[spellings.letters_of(rows)], n)

        found = in_chunks(find, len(spellings), max(1, SEARCH_WORK // int(work)), jobs) or [find(slice(0, 0))]
        return BestReadings(*(np.hstack(parts) for parts in zip(*found, strict=True)))

    def _texts(self, chunks: Ints32, offsets: Ints) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
        return _joined(self.chunks.phoneme_texts[chunks], offsets), _stress(
            self.chunks.stress_texts[chunks], offsets
        )


def name_unaligned(words: Words, failed: Flags, outcome: str) -> None:
    if failed.any():
        named = (
            f"{shown(words.spellings[row])} as {shown(words.phonemes[row])}"
            for row in np.flatnonzero(failed).tolist()
        )
        warn(
            f"{failed.sum():,} of {len(words):,} items cannot be aligned, since their letters do not have "
            f"those sounds, and {outcome}: {listing(named, 20)}"
        )


def typed_letters(words: Words, offsets: Ints) -> Ints:
    """The bounds of each letter as it was typed, among the parts that the network reads."""
    parts = np.fromiter(map(len, map(decomposed, "".join(words.spellings))), np.int64)
    readable = (np.diff(offsets) > 0).repeat(list(map(len, words.spellings)))
    return np.append(0, np.cumsum(parts * readable))


def _joined(texts: NDArray[np.object_], offsets: Ints) -> NDArray[np.object_]:
    """The texts of each word's letters as one, or None for a word without letters."""
    lines = "".join(np.insert(texts, offsets[1:], "\n").tolist()).replace(" \n", "\n").split("\n")
    joined = np.array(lines[:-1], object)
    joined[np.diff(offsets) == 0] = None
    return joined


def _stress(texts: NDArray[np.object_], offsets: Ints) -> NDArray[np.object_]:
    return np.array([text if text and "?" not in text else None for text in _joined(texts, offsets)], object)


def _sums(values: Doubles, offsets: Ints) -> Doubles:
    """Each row's total over each word's letters. Differences of running sums would lose the small ones."""
    sums = np.add.reduceat(np.pad(values, [(0, 0), (0, 1)]), offsets, axis=1)[:, :-1]
    return np.where(np.diff(offsets) > 0, sums, np.nan)


def _errors(surprisals: Doubles, offsets: Ints) -> Doubles:
    """Each letter's surprisal counts for 1 / its position, since a response starts with the first sounds."""
    positions = np.arange(offsets[-1]) - offsets[:-1].repeat(np.diff(offsets)) + 1
    return _sums(surprisals / positions, offsets)
