"""A model's scores against people's ratings."""

import math

import numpy as np
import pandas as pd

from wordsim.errors import InputError
from wordsim.lexicons import Items, Lexicon
from wordsim.lexicons.items import numbers
from wordsim.phonotactics import steps
from wordsim.phonotactics.evaluation import Models, named
from wordsim.phonotactics.predictor import Predictor, written
from wordsim.tables import columns

RATING_NAMES = (
    *("rating", "ratings", "meanrating", "ratingmean", "acceptability", "wordlikeness", "wellformedness"),
    *("likertrating", "judgment", "judgement"),
)
# The variance of Fisher's z, times n - 3. Ranks vary a little more.
VARIANCES = {"pearson": 1.0, "spearman": 1.06}


def correlate_ratings(
    models: Models, items: pd.DataFrame, rating: str | None = None, *, pronunciations: Items | None = None
) -> pd.DataFrame:
    """Pearson's and Spearman's r of log probability with a rating column, with 95% intervals over items.

    Rows with the same form, such as one for each participant, count as one item with their mean rating.
    """
    rows = []
    for name, model in named(models).items():
        rated = rated_forms(model, items, rating, pronunciations)
        for method, variance in VARIANCES.items():
            pair = rated[["rating", "log_probability"]]
            r = float(np.corrcoef((pair if method == "pearson" else pair.rank()).to_numpy().T)[0, 1])
            low, high = fisher_interval(r, variance / (len(rated) - 3))
            rows.append(
                {"model": name, "method": method, "r": r, "low": low, "high": high, "items": len(rated)}
            )
    return pd.DataFrame(rows)


def rated_forms(
    model: Predictor, items: pd.DataFrame, rating: str | None = None, pronunciations: Items | None = None
) -> pd.DataFrame:
    """One row for each different form that has a rating: the form, its mean rating, its log probability."""
    if not isinstance(items, pd.DataFrame | Lexicon):
        raise InputError(f"ratings must come in a table, such as one from read_items, not {items!r:.60}")
    frame, rows, sequences = model._read(items, pronunciations)
    column = columns.find(frame, RATING_NAMES) if rating is None else rating
    if column is None:
        raise InputError(f"{columns.source(frame)} has no column 'rating'. Name its ratings with rating=")
    forms = written(steps.decode(sequences, model.inventory_, model.form), model.form)
    scores = {
        "rating": numbers(frame, column)[rows],
        "log_probability": model._scores(sequences)["log_probability"],
    }
    table = pd.DataFrame(forms | scores).dropna().groupby(list(forms), sort=False, as_index=False).mean()
    if len(table) < 4 or table.nunique().min() < 2:
        raise InputError(
            f"{columns.source(frame)}: a correlation needs at least 4 different rated items, not all with "
            f"one rating or one score, and there are {len(table)}"
        )
    return table


def fisher_interval(r: float, variance: float) -> tuple[float, float]:
    """The 95% interval of a correlation whose Fisher z has this variance."""
    margin = math.tanh(1.959964 * math.sqrt(variance))
    return (r - margin) / (1 - r * margin), (r + margin) / (1 + r * margin)
