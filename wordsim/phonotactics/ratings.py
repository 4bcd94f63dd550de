"""A model's scores against people's ratings."""

import math
from dataclasses import asdict

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Doubles
from wordsim.errors import InputError, collected_warnings
from wordsim.lexicons import Items, Lexicon, ResolvedItems, resolve_items
from wordsim.people.answers import answers_of
from wordsim.people.comparison import FEWEST_ITEMS
from wordsim.people.observations import item_means
from wordsim.people.regression import Z_VARIANCE, Z_VARIANCE_OF_RANKS, Correlation, pearson
from wordsim.phonotactics import steps
from wordsim.phonotactics.evaluation import Models, named
from wordsim.phonotactics.rivals import judged_baselines
from wordsim.phonotactics.scorer import Scorer
from wordsim.tables import columns

RATING_NAMES = (
    *("rating", "ratings", "meanrating", "ratingmean", "acceptability", "wordlikeness", "wellformedness"),
    *("likertrating", "judgment", "judgement"),
)
Z_VARIANCES = {"pearson": Z_VARIANCE, "spearman": Z_VARIANCE_OF_RANKS}


def correlate_ratings(
    models: Models,
    items: Items,
    rating: str | None = None,
    *,
    pronunciations: Items | None = None,
    baseline: bool = True,
) -> pd.DataFrame:
    """Correlate models' scores with people's ratings, beside the best baseline.

    Rows with the same form, such as one for each participant, count as one item with their mean rating.

    Parameters
    ----------
    models : model or dict of models
        Networks, baselines, or pools, which are averaged. A dict gives each its name.
    items : DataFrame or Lexicon
    rating : str, optional
        The column of ratings, if it has no usual name.
    pronunciations : Lexicon or DataFrame, optional
        Where to look up spellings that come without phonemes.
    baseline : bool
        Whether to fit all of `baselines` to each model's words, and show the best.

    Returns
    -------
    DataFrame
        For each `model`, a row for each `method`, "pearson" and "spearman": `r`, its 95% interval from `low`
        to `high`, and the number of `items`. `rival` is the baseline that correlates best with these same
        ratings, and `rival_r` its figure.

    Examples
    --------
    >>> import wordsim as ws
    >>> forms = ["s t ɑ n", "b l ɪ s", "b n ɪ s", "l b ɪ s"]
    >>> sheet = pd.DataFrame({"phonemes": forms, "rating": [6, 5, 2, 1]})
    >>> correlate_ratings(ws.NGramModel().fit(ws.lexicons.dutch()), sheet)["method"].tolist()
    ['pearson', 'spearman']
    """
    if not isinstance(items, pd.DataFrame | Lexicon | ResolvedItems):
        raise InputError(f"ratings must come in a table, such as one from read_items, not {items!r:.60}")
    resolved, by_name = resolve_items(items), named(models)
    column = columns.find(resolved.frame, RATING_NAMES) if rating is None else rating
    if column is None:
        raise InputError(
            f"{columns.source(resolved.frame)} has no column 'rating'. Name its ratings with rating="
        )
    ratings = resolved.numbers(str(column))

    def judge(model: Scorer) -> dict[str, tuple[float, int]]:
        return _correlations(model, resolved, ratings, pronunciations)

    rows = []
    for name, model in by_name.items():
        for method, (r, count) in judge(model).items():
            if count < FEWEST_ITEMS or math.isnan(r):
                raise InputError(
                    f"{columns.source(resolved.frame)}: a correlation needs at least {FEWEST_ITEMS} "
                    f"different rated items, not all with one rating or one score. {name!r} has {count}"
                )
            interval = asdict(Correlation.over(count, r, Z_VARIANCES[method]))
            rows.append({"model": name, "method": method, **interval, "items": count})
    table = pd.DataFrame(rows)
    if checks.flag("baseline", baseline):
        # The models have already warned of any items that cannot be scored.
        with collected_warnings():
            verdicts = judged_baselines(by_name.values(), judge)
        rivals = [
            pd.Series({name: found[method][0] for name, found in each.items()})
            for each in verdicts
            for method in Z_VARIANCES
        ]
        table["rival"] = [str(each.fillna(-math.inf).idxmax()) for each in rivals]
        table["rival_r"] = [each.max() for each in rivals]
    return table


def _correlations(
    model: Scorer, items: ResolvedItems, ratings: Doubles, pronunciations: Items | None
) -> dict[str, tuple[float, int]]:
    """By each method, r and the number of different forms that have a rating and a score."""
    scores = answers_of(model, items, model.prediction, {"pronunciations": pronunciations}).scores
    with collected_warnings():
        rows, sequences = model._read(items, pronunciations)
    forms = np.fromiter(steps.decode(sequences, model.inventory_, model.form), object, len(rows))
    rated = np.isfinite(ratings[rows])
    pairs = item_means(np.column_stack([ratings, scores])[rows[rated]], pd.factorize(forms[rated])[0])
    ranks = pd.DataFrame(pairs).rank().to_numpy()
    return {"pearson": (pearson(*pairs.T), len(pairs)), "spearman": (pearson(*ranks.T), len(pairs))}
