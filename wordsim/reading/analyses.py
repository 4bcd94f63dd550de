"""From error scores to what experiments measure: learning curves, latencies and lexical decisions."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wordsim._core import checks
from wordsim._core.arrays import Doubles, numbers
from wordsim.errors import InputError
from wordsim.lexicons import Items, coltheart_n, resolve_items
from wordsim.models import WordModel
from wordsim.people.answers import answers_of, chosen_prediction
from wordsim.people.covariates import frequencies_of
from wordsim.people.regression import least_squares
from wordsim.reading.model import ReadingModel


def learning_curves(
    model: ReadingModel, lexicon: Items, items: Items, epochs: Iterable[int], *, prefix: str = ""
) -> pd.DataFrame:
    """Train a new reader, and score the same items as it learns.

    Parameters
    ----------
    model : ReadingModel
        Gives the parameters. It is left as it is.
    lexicon : Lexicon or DataFrame
        The words to learn.
    items : list of str, DataFrame or Lexicon
        The items to score.
    epochs : list of int
        After which epochs to score them.
    prefix : str
        Goes before the name of each result.

    Returns
    -------
    DataFrame
        What `score` gives at each of those epochs, with a column `epoch`.
    """
    stops = sorted(
        {checks.whole("epochs", epoch) for epoch in (epochs if isinstance(epochs, Iterable) else ())}
    )
    if not stops:
        raise InputError(f"epochs must list the epochs at which to score, such as [10, 250], not {epochs!r}")
    reader, tables = model.with_parameters().fit(lexicon, 0), []
    for stop in stops:
        scores = reader.partial_fit(epochs=stop - reader.epochs_).score(items, prefix=prefix)
        tables.append(resolve_items(scores).with_results({"epoch": np.full(len(scores), stop)}, prefix))
    return pd.concat(tables, ignore_index=True)


@dataclass(frozen=True)
class LatencyFit:
    """Latency = intercept + slope × phonological error, by least squares over items.

    Attributes
    ----------
    intercept, slope : float
    variance : DataFrame
        The r_squared of each set of predictors, all on the same items.
    items : DataFrame
        The given table, with the readers' mean phonological_error and predicted_ms.
    """

    intercept: float
    slope: float
    variance: pd.DataFrame
    items: pd.DataFrame


def fit_latencies(
    readers: WordModel, items: Items, column: str, *, pronunciations: Items | None = None, prefix: str = ""
) -> LatencyFit:
    """Regress naming times on a reader's error, and on frequency, length and Coltheart's N.

    Frequency and N come from all the words that the reader has learned, and any other item has frequency 0.
    `wordsim.compare` makes the stricter, cross-validated comparison.

    Parameters
    ----------
    readers : ReadingModel or Pool
    items : DataFrame or Lexicon
    column : str
        The column of latencies.
    pronunciations, prefix
        As for `ReadingModel.score`.

    Returns
    -------
    LatencyFit
    """
    prediction = chosen_prediction(readers, "score.phonological_error", False)
    resolved = resolve_items(items)
    latencies, words = resolved.numbers(column), resolved.spellings
    errors = answers_of(readers, resolved, prediction, {"pronunciations": pronunciations}).scores
    known = list(dict.fromkeys(word for lexicon in readers.lexicons_ for word in lexicon.words or ()))
    lexical = {"length": list(map(len, words)), "N": coltheart_n(words, known)}
    if (frequencies := frequencies_of(words, "letters", readers.lexicons_)) is not None:
        lexical = {"frequency": np.log(np.nan_to_num(frequencies) + 2), **lexical}
    used = ~np.isnan(latencies + errors)
    predictors = pd.DataFrame({"error": errors, **lexical})[used]
    if len(predictors) < predictors.shape[1] + 2 or np.ptp(latencies[used]) == 0:
        raise InputError(
            f"the column {column!r} needs differing latencies for at least {predictors.shape[1] + 2} items "
            f"that can be scored, and has {len(predictors)}"
        )
    sets = [*([name] for name in ("error", *lexical)), [*lexical], ["error", *lexical]]
    fits = [least_squares(predictors[names].to_numpy(float), latencies[used]) for names in sets]
    variance = pd.DataFrame(
        {
            "predictors": [" + ".join(names) for names in sets],
            "r_squared": [explained for _, explained in fits],
            "n": len(predictors),
        }
    )
    intercept, slope = fits[0][0].tolist()
    results = {"phonological_error": errors, "predicted_ms": intercept + slope * errors}
    return LatencyFit(intercept, slope, variance, resolved.with_results(results, prefix))


class Decisions(NamedTuple):
    """The outcome of `lexical_decision`.

    Attributes
    ----------
    criterion : float
        The greatest error at which an item is called a word.
    hits, false_alarms : float
        The shares of the words, and of the nonwords, that are called words.
    d_prime : float
    """

    criterion: float
    hits: float
    false_alarms: float
    d_prime: float


def lexical_decision(
    word_errors: ArrayLike, nonword_errors: ArrayLike, criterion: float | None = None
) -> Decisions:
    """Call an item a word when its orthographic error is at most `criterion`.

    For d′ each count gains half an item (the log-linear rule), so that a perfect rate stays finite.

    Parameters
    ----------
    word_errors, nonword_errors : array
        Orthographic errors, as `ReadingModel.score` gives them.
    criterion : float, optional
        The default makes hits less false alarms greatest on this list.

    Returns
    -------
    Decisions

    Examples
    --------
    >>> lexical_decision([4, 6, 9], [8, 12, 15, 16])[:3]
    (9.0, 1.0, 0.25)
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


def _sorted(name: str, errors: ArrayLike) -> Doubles:
    values = numbers(name, errors, dimensions=1)
    if not values.size:
        raise InputError(f"{name} must hold at least one orthographic error")
    return np.sort(values.astype(float))
