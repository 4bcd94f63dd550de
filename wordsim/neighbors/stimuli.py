"""Items and primes as the lexical network takes them, and the names that its answers go by."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core.arrays import Flags, Ints
from wordsim.errors import InputError, listing
from wordsim.lexicons import Lexicon, ResolvedItems, as_lexicon, resolve_items
from wordsim.neighbors.forms import Forms, forms_of
from wordsim.neighbors.trials import Answers
from wordsim.networks.interactive import Run
from wordsim.phonology import Coded, encode
from wordsim.tables import columns

Strings = Sequence[Sequence[str] | None]


@dataclass(frozen=True, kw_only=True)
class Stimuli:
    """Items, with the letters or phonemes of each, or None where those are not known."""

    items: ResolvedItems
    lexicon: Lexicon
    form: str
    strings: Strings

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

    def code(self, strings: Strings) -> Coded:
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
        names = self.forms.names[units]
        if self.form == "phonemes" and self.items.has("word"):
            own = self._spelled_units == units
            names[own] = self._spellings[own]
        names[units < 0] = None
        return names

    @cached_property
    def _spellings(self) -> NDArray[np.object_]:
        return np.array(self.items.spellings_in(self.items.column("word")), object)

    @cached_property
    def _spelled_units(self) -> Ints:
        return units_of_spellings(list(self._spellings), self.lexicon, self.form)


def read_stimuli(
    items: ResolvedItems, lexicon: Lexicon, form: str, pronunciations: Lexicon | None
) -> Stimuli:
    """The items' letters, or their phonemes: their own, or those in `pronunciations` or the lexicon."""
    strings: Strings
    if form == "letters":
        strings = items.spellings
    else:
        first = [] if pronunciations is None else [as_lexicon(pronunciations)]
        strings = items.pronunciations(lexicon.inventory, *first, lexicon)
    return Stimuli(items=items, lexicon=lexicon, form=form, strings=strings)


def read_primes(stimuli: Stimuli, column: str, pronunciations: Lexicon | None) -> tuple[Stimuli, Coded]:
    """The targets and their primes. A target is not presented if its prime's phonemes are not known."""
    items = stimuli.items
    spellings = items.spellings_in(column)
    if stimuli.form == "letters":
        return stimuli, stimuli.code(spellings)
    cells = np.array(columns.texts(items.frame, columns.named(items.frame, column)), object)
    rows = np.flatnonzero(cells != "")
    transcribed = np.array([" " in cell or not stimuli.lexicon.words for cell in cells[rows]], bool)
    sheet = pd.DataFrame({"word": cells[rows], "phonemes": np.where(transcribed, cells[rows], "")})
    heard = read_stimuli(resolve_items(sheet), stimuli.lexicon, stimuli.form, pronunciations)
    primes, targets = dict(zip(rows.tolist(), heard.strings, strict=True)), list(stimuli.strings)
    for row in rows[~heard.presented]:
        targets[row] = None
    return replace(stimuli, strings=targets), stimuli.code(list(map(primes.get, range(len(items)))))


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
