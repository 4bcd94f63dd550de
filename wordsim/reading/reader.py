"""What every reader can answer, whether it is one network or the average of several."""

from typing import Any

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim.errors import InputError, collected_warnings
from wordsim.lexicons import Items, Lexicon, ResolvedItems, as_lexicon
from wordsim.models import Gives, WordModel, verb
from wordsim.reading.codings.coding import Responder, Words

MOST_PRONUNCIATIONS = 1_000


class Reader(WordModel):
    """Scores and pronounces items with its `_responder`."""

    default_lexicon = "english"

    @property
    def _responder(self) -> Responder:
        raise NotImplementedError

    @property
    def phonemes_(self) -> tuple[str, ...]:
        return self._responder.inventory

    @verb(Gives.ITEM_ROWS)
    def score(
        self, items: Items, *, pronunciations: Items | None = None, prefix: str = "", jobs: int | None = None
    ) -> pd.DataFrame:
        """The items, with target, trained, phonological_error, orthographic_error and correct."""
        words = self._with_targets(items, pronunciations)
        scores = self._responder.judge(words, jobs)
        trained = np.zeros(len(words), bool)
        for lexicon in self.lexicons_:
            trained |= np.fromiter(map(lexicon.lookup.__contains__, words.spellings), bool, len(words))
        missing = np.isnan(np.asarray(scores["phonological_error"]))
        results: dict[str, Any] = {
            "target": [" ".join(phonemes) or None for phonemes in words.phonemes],
            "trained": trained,
            **scores,
            "correct": pd.arrays.BooleanArray(np.asarray(scores["correct"], bool), missing),
        }
        return words.items.with_results(results, prefix)

    @verb(Gives.VALUE)
    def loss(self, items: Items, *, pronunciations: Items | None = None) -> float:
        """The mean phonological error of the items that have a pronunciation."""
        errors = self._responder.phonological_errors(self._with_targets(items, pronunciations))
        if np.isnan(errors).all():
            raise InputError("the loss needs at least one item with a pronunciation")
        return float(np.nanmean(errors))

    @verb(Gives.ITEM_ROWS)
    def pronounce(
        self, items: Items, n: int = 1, *, prefix: str = "", jobs: int | None = None
    ) -> pd.DataFrame:
        """The items, with the phonemes that fit the output best."""
        checks.whole("n", n, 1, MOST_PRONUNCIATIONS)
        words = self._without_targets(items)
        checks.within_limit("the number of pronunciations", n * len(words), limits.ROWS)
        # A clash of columns is refused before the search, and not after it.
        words.items.take(np.arange(0)).with_results({"phonemes": []}, prefix)
        rows, readings = self._responder.read(words, n, jobs)
        if n == 1:
            return words.items.with_results(readings, prefix)
        said = {name: readings[name] for name in ("phonemes", "stress") if name in readings}
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
        table = words.items.take(rows).with_results(said | {"rank": ranks} | readings, prefix)
        return table.reset_index(drop=True)

    def _without_targets(self, items: Items) -> Words:
        resolved = self._resolve(items)
        return Words(resolved, resolved.spellings, [()] * len(resolved), [None] * len(resolved))

    def _with_targets(self, items: Items, pronunciations: Items | None = None) -> Words:
        """Each item's own phonemes, or those in `pronunciations`, or those that it was taught."""
        sources = self.lexicons_ if pronunciations is None else (as_lexicon(pronunciations), *self.lexicons_)
        require_both_forms(sources[0])
        resolved: ResolvedItems = self._resolve(items)
        spellings = resolved.spellings
        targets = [found or () for found in resolved.pronunciations(self.phonemes_, *sources)]
        stress: list[str | None] = [None] * len(resolved)
        if self._responder.says_stress:
            # Items without a pronunciation have just been named.
            with collected_warnings():
                stress = resolved.stress(self.phonemes_, *sources)
        return Words(resolved, spellings, targets, stress)


def require_both_forms(lexicon: Lexicon) -> None:
    for form in ("letters", "phonemes"):
        lexicon.sequences(form)
