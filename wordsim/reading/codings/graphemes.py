"""The spelling side of the onset-vowel-coda coding, with its graphemes worked out from the lexicon."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Self, cast

import numpy as np
import pandas as pd

from wordsim import phonology
from wordsim._core.storage import State
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.lexicons.bodies import split_spellings
from wordsim.phonology import Coded, Place
from wordsim.reading.codings.triples import LETTERS
from wordsim.reading.codings.units import SymbolString, SymbolStrings, Units, checked_symbols, numbered
from wordsim.reading.part_readings import PartReadings

SLOTS = ("onset", "vowel", "coda")
# An onset or a coda that fewer training words have may be too rare for the reader to have learned its order.
FAMILIAR = 10


class SlotGraphemes(Units):
    """A unit for each letter and pair of letters in an onset or a coda, for each vowel spelling, and for each
    vowel spelling in its context: before R, before a consonant and final E, or with no coda."""

    def __init__(self, alphabet: Sequence[str], slots: Sequence[Sequence[str]], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.alphabet = checked_symbols("letters", alphabet)
        self.labels = slot_labels("graphemes", slots)
        self.units = len(self.labels)
        self._unit_of = {label: unit for unit, label in enumerate(self.labels)}

    @classmethod
    def of(cls, lexicon: Lexicon, seed: int = 1) -> Self:
        parts = zip(*_parts(cast(Sequence[str], lexicon.sequences("letters"))), strict=True)
        slots = [
            sorted({grapheme for text in set(texts) for grapheme in _graphemes(slot, text)})
            for slot, texts in zip(SLOTS, parts, strict=True)
        ]
        return cls(sorted({*LETTERS, *lexicon.alphabet}), slots, lexicon)

    def coded(self, sequences: SymbolStrings, place: Place = numbered) -> Coded:
        phonology.encode(sequences, self.alphabet, place)
        words = list(map("".join, sequences))
        rows, units = [np.empty(0, int)], [np.empty(0, np.int32)]
        for slot, texts in zip(SLOTS, zip(*_parts(words), strict=True), strict=False):
            which, distinct = pd.factorize(np.array(texts, object))
            known = [self._units(slot, text) for text in distinct.tolist()]
            sizes = np.array(list(map(len, known)))
            flat = np.array([unit for found in known for unit in found], np.int32)
            counts = sizes[which]
            starts = (sizes.cumsum() - sizes)[which] - (counts.cumsum() - counts)
            units.append(flat[starts.repeat(counts) + np.arange(counts.sum())])
            rows.append(np.arange(len(words)).repeat(counts))
        row_of = np.concatenate(rows)
        offsets = np.append(0, np.bincount(row_of, minlength=len(words)).cumsum())
        return Coded((), np.concatenate(units)[row_of.argsort(kind="stable")], offsets)

    def uncodable(self, forms: Iterable[SymbolString]) -> dict[SymbolString, str]:
        """Without a unit for one of its letters, or for its vowel, the reader would miss a sound."""

        @cache
        def lacking(slot: str, text: str) -> str:
            vowel = text.partition("_")[0]
            # An E after two vowel letters adds no sound.
            if slot == "vowel" and len(vowel) > 2 and (slot, vowel.removesuffix("e")) in self._unit_of:
                return ""
            needed = [vowel] if slot == "vowel" and vowel else text
            absent = [grapheme for grapheme in needed if (slot, grapheme) not in self._unit_of]
            return f"{absent[0]!r} in its {slot}" if absent else ""

        words = list(dict.fromkeys(map("".join, forms)))
        reasons = (next(filter(None, map(lacking, SLOTS, parts)), "") for parts in _parts(words))
        return {
            word: f"{reason}, unlike any training word"
            for word, reason in zip(words, reasons, strict=True)
            if reason
        }

    def garbled(self, answers: Mapping[str, str]) -> list[str]:
        """A rare cluster, such as the TS of CATS, may be read out of order or without some sound."""
        return [
            word
            for (word, answer), (onset, vowel, coda) in zip(
                answers.items(), _parts(list(answers)), strict=True
            )
            if vowel
            and min(self._clusters["onset", onset], self._clusters["coda", coda]) < FAMILIAR
            and not self._part_readings.allow_consonants(word, tuple(answer.split()))
        ]

    @cached_property
    def _clusters(self) -> Counter[tuple[str, str]]:
        return Counter(
            pair for parts in _parts(self._lexicon.words or ()) for pair in zip(SLOTS, parts, strict=True)
        )

    @cached_property
    def _part_readings(self) -> PartReadings:
        entries = zip(self._lexicon.words or (), self._lexicon.phonemes or (), strict=True)
        return PartReadings(entries, frozenset(self._lexicon.vowels))

    def _units(self, slot: str, text: str) -> list[int]:
        """The units for one slot's letters. A vowel with no unit counts as its first letters."""
        if slot == "vowel":
            vowel, _, context = text.partition("_")
            while vowel and (slot, vowel) not in self._unit_of:
                vowel = vowel[:-1]
            text = vowel and f"{vowel}_{context}"
        labels = [(slot, grapheme) for grapheme in _graphemes(slot, text)]
        return [self._unit_of[label] for label in labels if label in self._unit_of]

    def to_state(self) -> State:
        slots = [[grapheme for place, grapheme in self.labels if place == slot] for slot in SLOTS]
        return {"alphabet": list(self.alphabet), "slots": slots}

    @classmethod
    def from_state(cls, state: State, lexicon: Lexicon) -> Self:
        return cls(state["alphabet"], state["slots"], lexicon)


def slot_labels(name: str, slots: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    """Each unit's slot, and its grapheme or phoneme."""
    if not isinstance(slots, list | tuple) or len(slots) != len(SLOTS):
        raise InputError(f"the {name} must come in {len(SLOTS)} slots")
    return [
        (slot, symbol)
        for slot, members in zip(SLOTS, slots, strict=True)
        for symbol in checked_symbols(name, members, repeats=True)
    ]


def _parts(words: Sequence[str]) -> list[tuple[str, str, str]]:
    """Each word's onset, its vowel and context joined by "_", and its coda."""
    parts = []
    for spelling in split_spellings(words):
        vowel, context = spelling.vowel_context
        parts.append((spelling.onset, vowel and f"{vowel}_{context}", spelling.body[len(vowel) :]))
    return parts


def _graphemes(slot: str, text: str) -> list[str]:
    if slot == "vowel":
        return [text.partition("_")[0], text] if text else []
    return [*text, *map(str.__add__, text, text[1:])]
