"""Vitevitch and Luce's phonotactic probabilities: of segments or pairs, by their position in the word."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Floats, Ints
from wordsim.lexicons import Lexicon
from wordsim.models import Prediction
from wordsim.networks import Sequences
from wordsim.phonotactics import steps
from wordsim.phonotactics.counting import CountingModel
from wordsim.phonotactics.weighting import word_weights


@dataclass(eq=False)
class PositionalModel(CountingModel):
    """Scores a string by how common each of its segments, or pairs of segments, is at that position.

    A position counts from the start of the word. The probability there is the weight of the words that have
    that segment or pair, over the weight of all words that have any (Vitevitch & Luce, 2004).
    `score` gives their `probability_sum`, which is the published measure, and their `probability_mean`.

    Parameters
    ----------
    order : {1, 2}
        1 gives the positional segment probability, and 2 the biphone probability.
    form, extra_symbols
        As for `PhonotacticModel`.
    weighting : {"log", "linear", "none"}, optional
        A word weighs 1 + log10 of its frequency per million (but at least 1), its frequency, or 1.
        The default is "log", or "linear" for a table of onset counts.
    seed : int
        Has no effect. It lets the model stand wherever a network can.

    Examples
    --------
    >>> PositionalModel(1, form="letters").fit(["cat", "cot"]).score(["cat"])["probability_sum"].tolist()
    [2.5]
    """

    kind = "positional"

    order: int = 2

    _usual_weighting = "log"

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.whole("order", self.order, 1, 2)

    @property
    def prediction(self) -> Prediction:
        return Prediction(verb="score", column="probability_sum")

    def _count(self, words: Lexicon) -> None:
        owners, positions, keys = self._parts(self._coded(words))
        weights = word_weights(words, self.weighting_)[owners]
        totals = np.bincount(positions, weights)
        shares = weights / np.where(totals > 0, totals, 1)[positions]
        self._probabilities = pd.Series(shares).groupby(keys).sum()

    def _parts(self, sequences: Sequences) -> tuple[Ints, Ints, Ints]:
        """For each segment or pair: its sequence, its position, and a key that stands for it there."""
        size, counts = len(self.inventory_) + 1, steps.lengths(sequences) - (self.order - 1)
        places = steps.ranges(sequences.offsets[:-1], counts)
        keys = positions = steps.ranges(np.zeros_like(counts), counts)
        for later in range(self.order):
            keys = keys * size + sequences.codes[places + later]
        return np.repeat(np.arange(len(sequences)), counts), positions, keys

    def _scores(self, sequences: Sequences) -> dict[str, Floats]:
        owners, _, keys = self._parts(sequences)
        probabilities = self._probabilities.reindex(keys, fill_value=0.0).to_numpy()
        sums = np.bincount(owners, probabilities, len(sequences)).astype(np.float64)
        counts = np.maximum(np.bincount(owners, minlength=len(sequences)), 1)
        return {"probability_sum": sums, "probability_mean": sums / counts}
