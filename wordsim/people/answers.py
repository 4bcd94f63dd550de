"""A model's answer for each item, as one number that can be set against people's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pandas.api.types import is_numeric_dtype

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Flags
from wordsim.errors import InputError, listing
from wordsim.lexicons import ResolvedItems
from wordsim.models import Gives, Prediction, WordModel

# Results are named apart from whatever columns the items have.
PREFIX = "\0"


@dataclass(frozen=True)
class ModelScores:
    """One model's scores, with a pool's averaged over its members.

    `scores` is NaN where an item has none, or where it is `wrong` and only right answers count.
    `correct` is the share of members that are right, and NaN where there is no right answer.
    """

    scores: Doubles
    wrong: Flags
    correct: Doubles

    @classmethod
    def given(cls, scores: Doubles) -> "ModelScores":
        """Scores that came with the items."""
        return cls(scores, np.zeros(len(scores), bool), np.full(len(scores), np.nan))

    def accuracy_among(self, rows: Flags | slice) -> float:
        """The share of right answers in these rows, or NaN if they have no right answer."""
        return float(_mean(self.correct[rows]))


def chosen_prediction(model: object, score: str | None, log: bool | None) -> Prediction:
    """The model's own prediction, or the one that `score` names as "column" or "verb.column"."""
    if not isinstance(model, WordModel):
        raise InputError(f"a model of words or a pool is needed, such as a ReadingModel, not {model!r:.60}")
    prediction = model.prediction
    if score is not None:
        verb, _, column = str(score).rpartition(".")
        verbs = [name for name, gives in model.verbs.items() if gives is Gives.ITEM_ROWS]
        verb = checks.choice("the verb in score", verb or prediction.verb, verbs)
        if column != prediction.column:
            prediction = replace(prediction, column=column, log=False, only_correct=False)
        prediction = replace(prediction, verb=verb)
    return prediction if log is None else replace(prediction, log=checks.flag("log", log))


def answers_of(
    model: WordModel, items: ResolvedItems, prediction: Prediction, options: Mapping[str, Any]
) -> ModelScores:
    """Run the model on the items. `options` go to its verb."""
    table = getattr(model, prediction.verb)(items, prefix=PREFIX, **options)
    results = table.iloc[:, items.frame.shape[1] :]
    names = [name.removeprefix(PREFIX) for name, kind in results.dtypes.items() if is_numeric_dtype(kind)]
    if prediction.column not in names:
        raise InputError(
            f"{prediction.verb} gives no numbers called {prediction.column!r}. "
            f"Choose among {listing(names, 20)} with score=",
            options=["score"],
        )

    # A pool's table has all the items for one member, and then for the next.
    def by_member(name: str) -> Doubles:
        values: Doubles = results[PREFIX + name].to_numpy(float, na_value=np.nan)
        return values.reshape(-1, len(items))

    if len(table) != len(items) * len(model.runs):
        raise InputError(
            f"{prediction.verb} gives several rows for an item, so it cannot be set against people"
        )
    scores = by_member(prediction.column)
    if prediction.log:
        if (scores < 0).any():
            raise InputError(f"{prediction.column} has negative values, and so no logarithm")
        scores = np.log(np.maximum(scores, np.finfo(np.float32).tiny))
    correct = by_member("correct") if "correct" in names else np.full(scores.shape, np.nan)
    wrong = (correct == 0) & prediction.only_correct
    return ModelScores(_mean(np.where(wrong, np.nan, scores)), wrong.all(axis=0), _mean(correct))


def _mean(values: Doubles) -> Doubles:
    """The mean of the finite values along the first axis, or NaN where there is none."""
    known = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        means: Doubles = np.where(known, values, 0).sum(axis=0) / known.sum(axis=0)
    return means
