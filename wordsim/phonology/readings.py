"""Transcriptions once they are parsed.

A *marked* reading is a string of symbols and marks (of stress, or of a syllable's edge), with a space between
those that the user parted and a tab between those that the parser cut. A conversion changes such strings, and
`Readings.unmarked` ends in the phonemes and the stress.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from sys import intern

from wordsim.errors import InputError, listing
from wordsim.phonology.notation import MARKS, PRIMARY, SECONDARY, UNSTRESSED
from wordsim.phonology.syllables import vowels
from wordsim.phonology.symbols import Place, Pronunciation, shown

STRESS_DIGITS = {PRIMARY: "1", SECONDARY: "2", UNSTRESSED: "0"}
STRESS_MARKS = {digit: mark for mark, digit in STRESS_DIGITS.items()}


class UnreadableError(InputError):
    """Says what is wrong with one transcription, in words that follow it."""


@dataclass
class Readings:
    """A column's marked readings, the row that each came from, and the rows that could not be read."""

    notation: str
    rows: list[int] = field(default_factory=list)
    marked: list[str] = field(default_factory=list)
    problems: dict[int, UnreadableError] = field(default_factory=dict)

    def changed(self, change: Callable[[str], str], notation: str) -> "Readings":
        """These readings after a change, which may find further rows unreadable."""
        result = Readings(notation, problems=dict(self.problems))
        for row, marked in zip(self.rows, self.marked, strict=True):
            try:
                result.marked.append(change(marked))
                result.rows.append(row)
            except UnreadableError as problem:
                result.problems[row] = problem.with_traceback(None)
        return result

    def unmarked(self) -> tuple[list[Pronunciation], list[str | None]]:
        """Each reading's phonemes, and its stress: a digit a vowel, or None where nothing is marked."""
        text = "\n".join(self.marked)
        if not any(mark in text for mark in MARKS):
            return [tuple(map(intern, marked.split())) for marked in self.marked], [None] * len(self.marked)
        plain = text.translate(dict.fromkeys(map(ord, MARKS))).split("\n")
        phonemes = [tuple(map(intern, marked.split())) for marked in plain]
        inventory = set(chain.from_iterable(phonemes))
        events = dict.fromkeys([*inventory, *MARKS], "") | STRESS_DIGITS
        events |= dict.fromkeys(vowels(sorted(inventory), self.notation), "v")
        digits = cache(_stress)
        return phonemes, [digits("".join(map(events.__getitem__, marked.split()))) for marked in self.marked]

    def refusal(self, texts: Sequence[str], place: Place, remedy: str, *settling: str) -> InputError:
        """One error that names every unreadable row."""
        rows = sorted(self.problems)
        causes: dict[str, list[int]] = {}
        for row in rows:
            causes.setdefault(str(self.problems[row]), []).append(row)
        parts = [
            f"{place(*found)}: {listing((shown(texts[row]) for row in found), 20)} {cause}"
            for cause, found in list(causes.items())[:20]
        ]
        parts += [f"In all, {len(rows):,} rows cannot be read"] * (len(rows) > 1)
        options = dict.fromkeys(chain.from_iterable(self.problems[row].options for row in rows))
        return InputError(".\n".join([*parts, remedy]), options=[*options, *settling])


def symbols_in(marked: str) -> list[str]:
    """A marked reading's phonemes."""
    return [part for part in marked.split() if part not in MARKS]


def with_marks(phonemes: Pronunciation, stress: str | None, vowel_sounds: Collection[str]) -> str:
    """The reverse of `Readings.unmarked`."""
    digits = iter(stress or "")
    parts = []
    for phoneme in phonemes:
        digit = next(digits, None) if phoneme in vowel_sounds else None
        parts.append(phoneme if digit is None else f"{STRESS_MARKS[digit]}\t{phoneme}")
    return " ".join(parts)


def _stress(events: str) -> str | None:
    """A mark's digit goes to the next vowel, "v"."""
    found = re.findall(r"(\d?)v", events)
    return "".join(digit or "0" for digit in found) if any(found) else None
