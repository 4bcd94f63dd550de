"""Damaging one reader: lesions, noise on its weights, and accuracy by severity."""

import copy
from collections.abc import Iterable, Sequence
from typing import Self

import pandas as pd

from wordsim._core import checks
from wordsim.errors import InputError
from wordsim.lexicons import Items
from wordsim.models import Gives, verb
from wordsim.reading.codings import damage
from wordsim.reading.codings.coding import Coding
from wordsim.reading.reader import Reader
from wordsim.reading.severity import SHARES, accuracy_by_type, word_types


class LesionVerbs(Reader):
    """The methods of `ReadingModel` that damage a copy of it."""

    seed: int
    _semantics_left: float

    @property
    def coding_(self) -> Coding:
        raise NotImplementedError

    @verb(Gives.COPY)
    def lesion(self, layer: str, share: float, seed: int = 1) -> Self:
        """Make a copy that is damaged for good.

        Parameters
        ----------
        layer : str
            Units ("input", "hidden", "sound"), connections ("input-hidden", "hidden-sound"), or "semantics",
            which weakens every word's semantic support.
        share : float
            How much of what is left is lost, from 0 to 1.
        seed : int
            Chooses the units or connections.

        Returns
        -------
        ReadingModel
        """
        checks.choice("layer", layer, (*damage.LAYERS, "semantics"))
        checks.number("share", share, 0, 1)
        damaged = copy.deepcopy(self)
        if layer != "semantics":
            damaged.coding_.lesion(layer, share, seed)
        elif self.coding_.settings.semantic_support:
            damaged._semantics_left *= 1 - share
        else:
            raise InputError("this reader has no semantics to lose. Train it with semantic_support=1.0")
        return damaged

    @verb(Gives.COPY)
    def add_noise(self, layer: str, sd: float, seed: int = 1) -> Self:
        """Make a copy with Gaussian noise on some of its weights.

        Parameters
        ----------
        layer : {"input-hidden", "hidden-sound"}
        sd : float
            The noise's standard deviation.
        seed : int

        Returns
        -------
        ReadingModel
        """
        checks.choice("layer", layer, damage.CONNECTIONS)
        damaged = copy.deepcopy(self)
        damaged.coding_.add_noise(layer, checks.number("sd", sd, 0, 1e6), seed)
        return damaged

    @verb(Gives.TABLE)
    def severity(
        self,
        items: Items | None,
        layer: str,
        shares: Iterable[float] = SHARES,
        *,
        by: str | Sequence[str] | None = None,
        pronunciations: Items | None = None,
        accepted: str | None = None,
    ) -> pd.DataFrame:
        """Measure how well each type of word is read as a lesion grows.

        Parameters
        ----------
        items : list of str, DataFrame, Lexicon or None
            None stands for the training lexicon.
        layer : str
            As for `lesion`. The reader's own seed chooses what is lost.
        shares : list of float
            The severities, from 0 to 1.
        by : str or list of str, optional
            The columns that give each item's type. By default a column `word_type` is worked out from the
            lexicon: regular, common exception, exception, rare exception, other word, or untrained.
        pronunciations, accepted
            As for `errors`.

        Returns
        -------
        DataFrame
            A row for each `share` and type, with the number of `items`, their `accuracy`, and the share of
            the errors that are `regularisations`.
        """
        words = self._with_targets(self.lexicon_ if items is None else items, pronunciations)
        types = word_types(words, self._trained(words), self.lexicons_, by)
        if not isinstance(shares, Iterable) or not (listed := list(shares)):
            raise InputError(f"shares must list the severities, such as [0, 0.5, 1], not {shares!r}")
        tables = []
        for share in listed:
            damaged = self.lesion(layer, share, self.seed)
            weakened = damaged._words(words.items, list(words.phonemes), list(words.stress))
            kinds = damaged._sorted_responses(weakened, accepted, None)["error"]
            tables.append(accuracy_by_type(float(share), types, kinds))
        return pd.concat(tables, ignore_index=True)
