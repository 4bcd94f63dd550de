"""Items and primes as the lexical network takes them, and the names that its answers go by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core.arrays import Flags, Ints
from wordsim.errors import InputError, collected_warnings, listing, warn
from wordsim.lexicons import Lexicon, ResolvedItems, as_lexicon, resolve_items
from wordsim.neighbors.forms import Forms, forms_of
from wordsim.neighbors.trials import Answers
from wordsim.networks.interactive import Run
from wordsim.phonology import Coded, encode
from wordsim.tables import columns

ItemStrings = Sequence[Sequence[str] | None]


@dataclass(frozen=True, kw_only=True)
class Stimuli:
    """Items, with the letters or phonemes of each, or None where those are not known."""

    items: ResolvedItems
    lexicon: Lexicon
    form: str
    strings: ItemStrings

    @property
    def forms(self) -> Forms:
        return forms_of(self.lexicon, self.form)

    @cached_property
    def units(self) -> Ints:
        """Each item's word unit, or -1 for a nonword."""
        return self.forms.find(self.strings)

    @cached_property
    def presented(self) -> Flags:
        return np.fromiter(map(bool, self.strings), bool, len(self.strings))

    def code(self, strings: ItemStrings) -> Coded:
        """Code one string for each item. None has length 0."""
        return encode([string or "" for string in strings], self.forms.coded.symbols, self.items.place)

    def with_responses(self, answers: Answers | Run, prefix: str) -> pd.DataFrame:
        """The items, with the word that each was taken for."""
        winners, (highest, second) = answers.winners, answers.strongest.T
        results: dict[str, Any] = {
            "response": self._names(winners),
            "cycles": answers.cycles,
            "correct": pd.arrays.BooleanArray(winners == self.units, self.units < 0),
            "runner_up": self._names(np.where(highest == winners, second, highest)),
        }
        return self.items.with_results(results, prefix)

    def with_decisions(self, answers: Answers, prefix: str) -> pd.DataFrame:
        """The items, with whether each was taken for a word."""
        answered, is_word = ~np.isnan(answers.cycles), ~answers.said_nonword
        results: dict[str, Any] = {
            "is_word": pd.arrays.BooleanArray(is_word, ~answered),
            "cycles": answers.cycles,
            "correct": pd.arrays.BooleanArray(answered & (is_word == (self.units >= 0)), ~self.presented),
            "best_match": self._names(answers.strongest[:, 0]),
            "runner_up": self._names(answers.strongest[:, 1]),
        }
        return self.items.with_results(results, prefix)

    def _names(self, units: NDArray[np.integer[Any]]) -> NDArray[np.object_]:
        """One word for each item, or None for -1. Homophones go by the item's spelling if it is one."""
        names: NDArray[np.object_] = self.forms.names[units]
        if self.form == "phonemes" and self.items.has("word"):
            own = self._spelled_units == units
            names[own] = self._spellings[own]
        names[units < 0] = None
        return names

    @cached_property
    def _spellings(self) -> NDArray[np.object_]:
        column: Any = self.items.column("word")
        return np.array(self.items.spellings_in(column), np.object_)

    @cached_property
    def _spelled_units(self) -> Ints:
        return units_of_spellings(list(self._spellings), self.lexicon, self.form)


def read_stimuli(
    items: ResolvedItems, lexicon: Lexicon, form: str, pronunciations: Lexicon | None
) -> Stimuli:
    """The items' letters, or their phonemes: their own, or those in `pronunciations` or the lexicon."""
    strings: ItemStrings
    if form == "letters":
        strings = items.spellings
    else:
        first = [] if pronunciations is None else [as_lexicon(pronunciations)]
        strings = items.pronunciations(lexicon.inventory, *first, lexicon)
    return Stimuli(items=items, lexicon=lexicon, form=form, strings=strings)


def read_primes(stimuli: Stimuli, column: str, pronunciations: Lexicon | None) -> tuple[Stimuli, Coded]:
    """The targets and their primes. A target is not presented if its prime's phonemes are not known."""
    items = stimuli.items
    if stimuli.form == "letters":
        return stimuli, stimuli.code(items.spellings_in(column))
    lexicon, cells = stimuli.lexicon, columns.texts(items.frame, columns.named(items.frame, column))
    # A blank cell is read as some phoneme, so that messages give the right rows.
    transcriptions = [cell if " " in cell or not lexicon.words else "" for cell in cells]
    filled = [
        text if cell else lexicon.inventory[0] for cell, text in zip(cells, transcriptions, strict=True)
    ]
    with collected_warnings():
        sheet = resolve_items(pd.DataFrame({"word": cells, "phonemes": filled}))
        heard = read_stimuli(sheet, lexicon, stimuli.form, pronunciations).strings
    if unknown := [cell for cell, prime in zip(cells, heard, strict=True) if not prime]:
        warn(
            f"{len(unknown):,} of {len(items):,} items get missing scores, as their primes have no one known "
            f"pronunciation: {listing(map(repr, dict.fromkeys(unknown)), 20)}. "
            f"Give their phonemes in {column!r}, with spaces between them"
        )
    targets = [target if prime else None for target, prime in zip(stimuli.strings, heard, strict=True)]
    primes = [prime if cell else None for cell, prime in zip(cells, heard, strict=True)]
    return replace(stimuli, strings=targets), stimuli.code(primes)


def units_of_spellings(words: list[str], lexicon: Lexicon, form: str) -> Ints:
    """The word unit of each spelling: -1 if the lexicon lacks it or says it in several ways."""
    return forms_of(lexicon, form).find(words if form == "letters" else list(map(lexicon.lookup.get, words)))


def known_units(words: list[str], lexicon: Lexicon, form: str) -> Ints:
    """The word unit of each spelling, all of which must have one."""
    units = units_of_spellings(words, lexicon, form)
    if unknown := dict.fromkeys(words[row] for row in np.flatnonzero(units < 0)):
        raise InputError(
            f"the lexicon lacks {listing(map(repr, unknown))}, or has several pronunciations of it. "
            "Only its words have units to follow"
        )
    return units
