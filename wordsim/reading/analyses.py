"""From error scores to what experiments measure: learning curves, latencies and lexical decisions."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks
from wordsim.errors import InputError
from wordsim.lexicons import Items, coltheart_n
from wordsim.lexicons import items as sheets
from wordsim.reading.model import ReadingModel


def learning_curves(
    model: ReadingModel, lexicon: Items, items: Items, epochs: Iterable[int], *, prefix: str = ""
) -> pd.DataFrame:
    """Train a new reader with the parameters of `model`, and score the items after each of these epochs."""
    stops = sorted(
        {checks.whole("epochs", epoch) for epoch in (epochs if isinstance(epochs, Iterable) else ())}
    )
    if not stops:
        raise InputError(f"epochs must list the epochs at which to score, such as [10, 250], not {epochs!r}")
    reader, tables = model.with_parameters().fit(lexicon, 0), []
    for stop in stops:
        scores = reader.partial_fit(epochs=stop - reader.epochs_).score(items, prefix=prefix)
        tables.append(sheets.with_results(scores, {"epoch": np.full(len(scores), stop)}, prefix))
    return pd.concat(tables, ignore_index=True)


@dataclass(frozen=True)
class LatencyFit:
    """Latency = intercept + slope × phonological error, by least squares over items.

    `variance` has the r_squared of each set of predictors, all on the same items. `items` is the given table
    with the readers' mean phonological_error and predicted_ms.
    """

    intercept: float
    slope: float
    variance: pd.DataFrame
    items: pd.DataFrame


def fit_latencies(
    readers: Any, items: Items, column: Hashable, *, pronunciations: Items | None = None, prefix: str = ""
) -> LatencyFit:
    """Regress the latencies in `column` on the error scores of a reader or a pool, and on frequency, length
    and Coltheart's N in the training lexicon. A word that it lacks has frequency 0."""
    members = list(getattr(readers, "members", [readers]))
    if not members or not all(isinstance(member, ReadingModel) for member in members):
        raise InputError(f"readers must be a trained ReadingModel or a Pool of them, not {readers!r:.60}")
    frame = sheets.as_frame(items, "word")
    latencies, words = sheets.numbers(frame, column), sheets.spellings(frame)
    # Longer than any label of the table, so that no result can clash with one.
    spare = "_" * max(len(str(label)) for label in frame.columns)
    scores = (member.score(frame, pronunciations=pronunciations, prefix=spare) for member in members)
    errors = sum(table[f"{spare}phonological_error"].to_numpy() for table in scores) / np.float64(
        len(members)
    )
    lexicon = members[0].lexicon_
    lexical = {"length": list(map(len, words)), "N": coltheart_n(words, lexicon.words)}
    if lexicon.frequencies is not None:
        frequencies = pd.Series(lexicon.frequencies).groupby(list(lexicon.words)).max()
        lexical = {"frequency": np.log(frequencies.reindex(words).fillna(0).to_numpy() + 2), **lexical}
    used = ~np.isnan(latencies + errors)
    predictors = pd.DataFrame({"error": errors, **lexical})[used]
    if len(predictors) < predictors.shape[1] + 2 or np.ptp(latencies[used]) == 0:
        raise InputError(
            f"the column {column!r} needs differing latencies for at least {predictors.shape[1] + 2} items "
            f"that can be scored, and has {len(predictors)}"
        )
    sets = [*([name] for name in ("error", *lexical)), [*lexical], ["error", *lexical]]
    fits = [_regression(predictors[names].to_numpy(float), latencies[used]) for names in sets]
    variance = pd.DataFrame(
        {
            "predictors": [" + ".join(names) for names in sets],
            "r_squared": [explained for _, explained in fits],
            "n": len(predictors),
        }
    )
    intercept, slope = fits[0][0].tolist()
    results = {"phonological_error": errors, "predicted_ms": intercept + slope * errors}
    return LatencyFit(intercept, slope, variance, sheets.with_results(frame, results, prefix))


def _regression(predictors: NDArray[np.float64], values: NDArray[np.float64]) -> tuple[NDArray[Any], float]:
    design = np.column_stack([np.ones(len(values)), predictors])
    coefficients = np.linalg.lstsq(design, values, rcond=None)[0]
    return coefficients, float(1 - np.var(values - design @ coefficients) / np.var(values))


class Decisions(NamedTuple):
    criterion: float
    hits: float
    false_alarms: float
    d_prime: float


def lexical_decision(
    word_errors: ArrayLike, nonword_errors: ArrayLike, criterion: float | None = None
) -> Decisions:
    """Call an item a word when its orthographic error is at most `criterion`.

    The default criterion makes hits less false alarms greatest on this list. For d′ each count gains half an
    item (the log-linear rule), so that a perfect rate stays finite.
    """
    words, nonwords = _sorted("word_errors", word_errors), _sorted("nonword_errors", nonword_errors)
    tried = (
        np.union1d(words, nonwords)
        if criterion is None
        else np.array([checks.number("criterion", criterion)])
    )
    hits, alarms = words.searchsorted(tried, "right"), nonwords.searchsorted(tried, "right")
    best = (hits * len(nonwords) - alarms * len(words)).argmax()
    z = NormalDist().inv_cdf
    d_prime = z((hits[best] + 0.5) / (len(words) + 1)) - z((alarms[best] + 0.5) / (len(nonwords) + 1))
    return Decisions(
        float(tried[best]), float(hits[best] / len(words)), float(alarms[best] / len(nonwords)), d_prime
    )


def _sorted(name: str, errors: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(errors)
    if values.ndim != 1 or not values.size or values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        raise InputError(f"{name} must be a flat list of orthographic errors, with none missing")
    return np.sort(values.astype(float))
