"""What the networks and all their baselines share: items go in, and a score for each comes out."""

from collections.abc import Sequence
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Floats, Ints
from wordsim.errors import InputError
from wordsim.lexicons import FORMS, Items, Lexicon, ResolvedItems
from wordsim.models import Gives, WordModel, verb
from wordsim.networks import Sequences
from wordsim.phonotactics import steps
from wordsim.phonotactics.forms import FORM_COLUMNS, given_symbols, lexicon_of


class Scorer(WordModel):
    """A model of how much a string sounds, or looks, like the words of a lexicon."""

    default_lexicon = "dutch"

    form: str
    extra_symbols: Sequence[str]
    seed: int

    def _scores(self, sequences: Sequences) -> dict[str, Floats]:
        """The columns of `score` that follow the length."""
        raise NotImplementedError

    @property
    def weighting_(self) -> str:
        """How the words' frequencies counted in training: "none", "log" or "linear"."""
        raise NotImplementedError

    @property
    def input_form(self) -> str:
        return self.form

    @property
    def listed_as(self) -> str:
        return FORM_COLUMNS[self.form]

    @property
    def inventory_(self) -> tuple[str, ...]:
        """The phonemes or letters that the model knows."""
        return self._inventory(self.lexicon_)

    @property
    def phonemes_(self) -> tuple[str, ...]:
        return self.inventory_ if self.form == "phonemes" else super().phonemes_

    def as_lexicon(self, words: Items) -> Lexicon:
        """Take words as this model learns them.

        Parameters
        ----------
        words : Lexicon, DataFrame or list of str
            A list holds the model's form: spaced phonemes, or spellings.

        Returns
        -------
        Lexicon
        """
        return lexicon_of(words, self.form)

    @verb(Gives.ITEM_ROWS)
    def score(self, items: Items, *, pronunciations: Items | None = None, prefix: str = "") -> pd.DataFrame:
        """Score how much each item is like the words that the model learned.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
            A list holds the model's form. A table's spellings are looked up if it has no phonemes.
        pronunciations : Lexicon or DataFrame, optional
            Where to look spellings up, before the model's own lexicons.
        prefix : str
            Goes before the name of each result.

        Returns
        -------
        DataFrame
            The items, with their `length` and then

            - from a network or an n-gram, the natural `log_probability`, and the weakest successor's
              activation as `min_activation`, both with the end of the word included;
            - from a `PositionalModel`, `probability_sum` and `probability_mean`;
            - from a `DensityModel`, `density`.

            These are missing for a word whose pronunciation is not known.

        Examples
        --------
        >>> import wordsim as ws
        >>> scores = ws.NGramModel().fit(ws.lexicons.english()).score(["B L IH K", "B N IH K"])
        >>> scores["log_probability"].idxmax()
        0
        """
        resolved = self._resolve(items)
        rows, sequences = self._read(items if self._knows(items) else resolved, pronunciations)
        results: dict[str, Any] = {"length": steps.lengths(sequences), **self._scores(sequences)}
        if len(rows) < len(resolved):
            found = pd.DataFrame(results, index=rows).astype({"length": "Int64"})
            results = {name: found[name].reindex(range(len(resolved))) for name in results}
        return resolved.with_results(results, prefix)

    def _check_form(self) -> None:
        checks.choice("form", self.form, FORMS)
        self.__dict__["extra_symbols"] = given_symbols("extra_symbols", self.extra_symbols, self.form)

    def _own_symbols(self, lexicon: Lexicon) -> tuple[str, ...]:
        return lexicon.alphabet if self.form == "letters" else lexicon.inventory

    def _inventory(self, lexicon: Lexicon) -> tuple[str, ...]:
        symbols = self._own_symbols(lexicon)
        return tuple(sorted({*symbols, *self.extra_symbols})) if self.extra_symbols else symbols

    def _knows(self, items: Items) -> TypeGuard[Lexicon]:
        """Whether `items` are a lexicon with the model's form and no other symbols."""
        symbols = self._own_symbols(items) if isinstance(items, Lexicon) else ()
        return bool(symbols) and set(symbols) <= set(self.inventory_)

    def _dictionaries(self, pronunciations: Items | None) -> tuple[Lexicon, ...]:
        given = () if pronunciations is None else (lexicon_of(pronunciations, "phonemes"),)
        return (*given, *self.lexicons_)

    def _read(self, items: Items, pronunciations: Items | None = None) -> tuple[Ints, Sequences]:
        """The rows that can be scored, and their sequences."""
        if self._knows(items):
            return np.arange(len(items)), steps.recoded(items.coded(self.form), self.inventory_)
        coded = self._resolve(items).coded(self.form, self.inventory_, *self._dictionaries(pronunciations))
        rows = np.flatnonzero(coded.lengths)
        return rows, Sequences(coded.codes + 1, np.append(0, coded.offsets[rows + 1]))

    def _coded(self, items: Items) -> Sequences:
        """The sequences of items that must all have one."""
        given: Lexicon | ResolvedItems = items if self._knows(items) else self._resolve(items)
        rows, sequences = self._read(given)
        if len(rows) < len(given):
            raise InputError(
                f"{len(given) - len(rows):,} of the {len(given):,} items have no known pronunciation. "
                "Give their phonemes in a column 'phonemes'"
            )
        return sequences
