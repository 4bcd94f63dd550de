"""The words of the study: a language, and for each seed its split and its nonwords."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, ResolvedItems, coltheart_n, resolve_items
from wordsim.lexicons.bodies import VOWEL_LETTERS
from wordsim.phonotactics import nonwords, phonetic_features, split_lexicon

RECIPES = ("uniform", "template", "recombined")
NONWORDS = 3000


@dataclass(frozen=True)
class Language:
    """A lexicon, taken as phonemes if it has them and otherwise as letters."""

    lexicon: Lexicon

    @property
    def form(self) -> str:
        return "letters" if self.lexicon.phonemes is None else "phonemes"

    @property
    def column(self) -> str:
        """The column that holds this form in a table of items."""
        return "word" if self.form == "letters" else "phonemes"

    @cached_property
    def vowels(self) -> set[str]:
        if self.form == "letters":
            return set(VOWEL_LETTERS).intersection(self.lexicon.alphabet)
        return set(self.lexicon.vowels)

    @cached_property
    def has_features(self) -> bool:
        try:
            return self.form == "phonemes" and not phonetic_features(self.lexicon.inventory).empty
        except InputError:
            return False

    @cached_property
    def properties(self) -> pd.DataFrame:
        """The predictors of each different form. Homophones share their summed frequency."""
        forms, written = self.lexicon.sequences(self.form), self.lexicon.to_frame()[self.column]
        table = pd.DataFrame({"length": list(map(len, forms))})
        if self.lexicon.frequencies is not None:
            table["log frequency"] = np.log1p(
                pd.Series(self.lexicon.frequencies).groupby(written).transform("sum")
            )
        table["neighbours"] = coltheart_n(self.lexicon, self.lexicon, form=self.form)
        return table.set_index(written)[~written.duplicated().to_numpy()]


class Split:
    """Training and test words for one seed, and the nonwords that every model of that seed faces."""

    def __init__(self, language: Language, seed: int) -> None:
        self.language, self.seed, self.form = language, seed, language.form
        self.train, self.test = split_lexicon(language.lexicon, seed=seed, form=self.form)

    @cached_property
    def nonwords(self) -> dict[str, ResolvedItems]:
        """The strings of each recipe that the language allows, with their distance from its words."""
        drawn = {
            recipe: nonwords(
                self.language.lexicon, recipe, NONWORDS, like=self.test, seed=self.seed, form=self.form
            )
            for recipe in (RECIPES if self.language.vowels else RECIPES[:1])
        }
        return {recipe: resolve_items(strings) for recipe, strings in drawn.items() if len(strings)}

    def with_validation(self) -> tuple[Lexicon, Lexicon]:
        """The training words split once more, so that choices are never made on the test words."""
        return split_lexicon(self.train, seed=self.seed, form=self.form)
