"""Neighbourhood density as a model of wordlikeness."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordsim._core.arrays import Floats
from wordsim.lexicons import Lexicon, count_neighbors
from wordsim.models import Prediction
from wordsim.networks import Sequences
from wordsim.phonotactics import steps
from wordsim.phonotactics.counting import CountingModel
from wordsim.phonotactics.weighting import word_weights


@dataclass(eq=False, kw_only=True)
class DensityModel(CountingModel):
    """Scores a string by the words that are one substitution, addition or deletion away, as its `density`.

    Parameters
    ----------
    kinds : list of str
        The kinds of neighbour that count, as for `wordsim.lexicons.list_neighbors`.
    form, extra_symbols
        As for `PhonotacticModel`.
    weighting : {"none", "log", "linear"}, optional
        By default each different neighbour counts once. Otherwise each row of the lexicon weighs 1 + log10
        of its frequency per million (but at least 1), or its frequency, as in a table of onset counts.
    seed : int
        Has no effect. It lets the model stand wherever a network can.

    Examples
    --------
    >>> DensityModel(form="letters").fit(["cat", "at", "cart", "dog"]).score(["cat"])["density"].tolist()
    [2.0]
    """

    kind = "density"

    kinds: Sequence[str] = ("substitution", "addition", "deletion")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.__dict__["kinds"] = (self.kinds,) if isinstance(self.kinds, str) else self.kinds
        count_neighbors(["a"], ["a"], kinds=self.kinds)
        self.__dict__["kinds"] = tuple(self.kinds)

    @property
    def prediction(self) -> Prediction:
        return Prediction(verb="score", column="density")

    def _count(self, words: Lexicon) -> None:
        self._weights = None if self.weighting_ == "none" else word_weights(words, self.weighting_)

    def _scores(self, sequences: Sequences) -> dict[str, Floats]:
        forms = steps.decode(sequences, self.inventory_, self.form)
        found = count_neighbors(forms, self.lexicon_, kinds=self.kinds, weights=self._weights, form=self.form)
        return {"density": found.astype(np.float64)}
