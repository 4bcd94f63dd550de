"""The spelling side of the onset-vowel-coda coding, with its graphemes worked out from the lexicon."""

from collections.abc import Sequence
from typing import Self, cast

import numpy as np
import pandas as pd

from wordsim import phonology
from wordsim._core.storage import State
from wordsim.errors import InputError, listing, warn
from wordsim.lexicons import Lexicon
from wordsim.lexicons.bodies import split_spellings
from wordsim.phonology import Coded, Place, shown
from wordsim.reading.codings.triples import LETTERS
from wordsim.reading.codings.units import Forms, Units, checked_symbols, numbered

SLOTS = ("onset", "vowel", "coda")


class SlotGraphemes(Units):
    """A unit for each letter and pair of letters in an onset or a coda, for each vowel spelling, and for each
    vowel spelling in its context: before R, before a consonant and final E, or with no coda."""

    def __init__(self, alphabet: Sequence[str], slots: Sequence[Sequence[str]]) -> None:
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
        return cls(sorted({*LETTERS, *lexicon.alphabet}), slots)

    def coded(self, sequences: Forms, place: Place = numbered) -> Coded:
        phonology.encode(sequences, self.alphabet, place)
        words = list(map("".join, sequences))
        rows, units = [np.empty(0, int)], [np.empty(0, np.int32)]
        unheard: dict[str, str] = {}
        for slot, texts in zip(SLOTS, zip(*_parts(words), strict=True), strict=False):
            which, distinct = pd.factorize(np.array(texts, object))
            known = [self._known(slot, text) for text in distinct.tolist()]
            for number, (_, lacking) in enumerate(known):
                if lacking and lacking not in unheard and len(unheard) <= 20:
                    unheard[lacking] = f"{lacking} of {shown(words[int((which == number).argmax())])}"
            sizes = np.array([len(found) for found, _ in known])
            flat = np.array([unit for found, _ in known for unit in found], np.int32)
            counts = sizes[which]
            starts = (sizes.cumsum() - sizes)[which] - (counts.cumsum() - counts)
            units.append(flat[starts.repeat(counts) + np.arange(counts.sum())])
            rows.append(np.arange(len(words)).repeat(counts))
        if unheard:
            warn(
                f"no training word has {listing(unheard.values(), 20)}, so the reader sees only the rest "
                "of such an item. This coding is for monosyllables spelled like the training words",
            )
        row_of = np.concatenate(rows)
        offsets = np.append(0, np.bincount(row_of, minlength=len(words)).cumsum())
        return Coded((), np.concatenate(units)[row_of.argsort(kind="stable")], offsets)

    def _known(self, slot: str, text: str) -> tuple[list[int], str]:
        """The units for one slot's letters, and what in them has no unit."""
        lacking = ""
        if slot == "vowel":
            vowel, _, context = text.partition("_")
            while vowel and (slot, vowel) not in self._unit_of:
                lacking, vowel = lacking or f"the vowel {vowel!r}", vowel[:-1]
            text = vowel and f"{vowel}_{context}"
        elif letters := [letter for letter in text if (slot, letter) not in self._unit_of]:
            lacking = f"the {letters[0]!r} in the {slot}"
        labels = [(slot, grapheme) for grapheme in _graphemes(slot, text)]
        return [self._unit_of[label] for label in labels if label in self._unit_of], lacking

    def to_state(self) -> State:
        slots = [[grapheme for place, grapheme in self.labels if place == slot] for slot in SLOTS]
        return {"alphabet": list(self.alphabet), "slots": slots}

    @classmethod
    def from_state(cls, state: State, lexicon: Lexicon) -> Self:
        return cls(state["alphabet"], state["slots"])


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
