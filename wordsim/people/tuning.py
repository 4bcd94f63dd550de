"""Fitting a model's parameters to some human data, and judging them on the rest."""

import math
import os
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Ints
from wordsim._core.files import FilePath
from wordsim._core.randomness import stream
from wordsim.errors import InputError, collected_warnings, warn
from wordsim.lexicons import Items, ResolvedItems, resolve_items
from wordsim.models import WordModel
from wordsim.people.answers import answers_of, chosen_prediction
from wordsim.people.comparison import FEWEST_ITEMS, compare
from wordsim.people.observations import item_numbers
from wordsim.people.search import FEWEST_CANDIDATES, Objective, Search, Space

# By default, a fit may cost this much of the accuracy that the model started with.
ACCURACY_SLACK = 0.02


@dataclass(frozen=True)
class Fit:
    """What `tune` found.

    Attributes
    ----------
    model : model or Pool
        The model with the best parameters, ready to answer.
    parameters : dict
        Those parameters.
    trail : DataFrame
        A row for each evaluation: its number, the parameters, `r` and `accuracy` on the items that were
        fitted, whether it was `allowed` by the floor on accuracy, and any `failure`.
    held_out : DataFrame
        `compare` on the items that were held out, for the "tuned" model, the "untuned" one and the baseline.
    held_out_rows : array of bool
        Which rows of the items those were.
    min_accuracy : float
        The floor in force.
    interrupted : bool
        Whether Ctrl-C ended the search early.
    """

    model: Any
    parameters: dict[str, float]
    trail: pd.DataFrame = field(repr=False)
    held_out: pd.DataFrame
    held_out_rows: Flags = field(repr=False)
    min_accuracy: float
    interrupted: bool


def tune(
    model: WordModel,
    items: Items,
    measure: str,
    bounds: Mapping[str, tuple[float, float]],
    *,
    evaluations: int = 300,
    held_out: float = 0.3,
    min_accuracy: float | None = None,
    inverse: bool = False,
    score: str | None = None,
    log: bool | None = None,
    seed: int = 1,
    jobs: int | None = None,
    executor: Executor | None = None,
    out: FilePath | None = None,
    progress: bool = False,
    **options: Any,
) -> Fit:
    """Fit parameters to people's times or ratings, and judge the result on items that were held out.

    SciPy's differential evolution makes the correlation of the model's score with the measure as high as it
    can. Ctrl-C ends the search, and gives the best so far with its trail.

    Parameters
    ----------
    model : model or Pool
        One that learns must be trained: each evaluation trains another in the same way.
    items : DataFrame or Lexicon
    measure : str
        The column of people's values.
    bounds : dict
        The lowest and highest value of each parameter to fit. One that is a whole number stays whole.
    evaluations : int
        The most settings to try.
    held_out : float
        The share of the items that the search never sees.
    min_accuracy : float, optional
        The lowest share of right answers to allow. The default is two points below the model's own.
    inverse : bool
        Whether the measure should fall as the score rises, as accuracy does with cycles.
    score, log : optional
        As in `compare`.
    seed : int
        Settles the items that are held out and the search, whatever the number of cores.
    jobs : int, optional
        The number of threads. The default is one for each core.
    executor : concurrent.futures.Executor, optional
        Where to evaluate, in place of threads.
    out : str or path, optional
        A new table that gets the trail after each generation, so that it outlives a job that is killed.
    progress : bool
        Whether to show a bar on standard error.
    **options
        For the model's own verb, such as ``prime="prime"``.

    Returns
    -------
    Fit

    Examples
    --------
    >>> import wordsim as ws
    >>> english = ws.lexicons.english()
    >>> items = ws.NGramModel(3).fit(english).score(english, prefix="true_")
    >>> start = ws.NGramModel(1).fit(english)
    >>> tune(start, items, "true_log_probability", {"order": (1, 5)}, evaluations=20).parameters
    {'order': 3}
    """
    prediction = chosen_prediction(model, score, log)
    space = Space(model, bounds)
    checks.whole("evaluations", evaluations, FEWEST_CANDIDATES, limits.JOBS)
    if out is not None and os.path.exists(out):
        raise InputError(f"{out} exists. Give the trail another name")
    resolved = resolve_items(items, language=model.lexicon_.language)
    fitted, held, numbers = _split(model, resolved, measure, held_out, seed, options)
    objective = Objective(
        model,
        resolved.take(np.flatnonzero(fitted)),
        resolved.numbers(measure)[fitted],
        numbers[fitted],
        prediction,
        options,
    )
    # Whatever is wrong with the items shows here, once.
    own_accuracy = answers_of(model, objective.items, prediction, options).accuracy_among(slice(None))
    if min_accuracy is None:
        min_accuracy = max(0.0, own_accuracy - ACCURACY_SLACK) if math.isfinite(own_accuracy) else 0.0
    checks.number("min_accuracy", min_accuracy, 0, 1)

    search = Search(space, objective, min_accuracy, checks.flag("inverse", inverse), jobs, executor, out)
    interrupted = False
    try:
        search.run(evaluations, seed, progress)
    except KeyboardInterrupt:
        if not search.costs:
            raise
        interrupted = True
        warn(f"interrupted after {len(search.costs):,} evaluations: this is the best of those")
    search.keep_trail()
    parameters = search.best()
    tuned = model.rebuilt(**parameters)
    # The table itself says what was left out.
    with collected_warnings():
        judged = compare(
            {"tuned": tuned, "untuned": model},
            resolved.take(np.flatnonzero(held)),
            measure,
            score=score,
            log=log,
            seed=seed,
            **options,
        )
    return Fit(tuned, parameters, search.trail(), judged, held, min_accuracy, interrupted)


def _split(
    model: WordModel, items: ResolvedItems, measure: str, share: float, seed: int, options: Mapping[str, Any]
) -> tuple[Flags, Flags, Ints]:
    """The rows to fit, the rows to hold out, and their items' numbers. No item is on both sides."""
    heard = [] if items.has("word") else [items.pronunciations(model.phonemes_)]
    numbers, measured = item_numbers(items, options, *heard), ~np.isnan(items.numbers(measure))
    order = stream(seed, "held out").permutation(np.unique(numbers[measured]))
    count = round(checks.number("held_out", share, 0, 1) * len(order))
    if min(count, len(order) - count) < FEWEST_ITEMS:
        raise InputError(
            f"held_out={share} of {len(order):,} items with {measure!r} leaves fewer than {FEWEST_ITEMS} "
            "to fit or to judge on"
        )
    held = np.isin(numbers, order[:count])
    return measured & ~held, measured & held, numbers
