"""How good a model is: which successors it allows, and how well it tells words from other strings."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Ints
from wordsim.errors import InputError, listing, warn
from wordsim.lexicons import Items
from wordsim.models import WordModel
from wordsim.networks import Sequences
from wordsim.phonology import shown
from wordsim.phonotactics import steps
from wordsim.phonotactics.forms import given_symbols, of_forms, vowel_mask
from wordsim.phonotactics.materials import RECIPES, draw_nonwords
from wordsim.phonotactics.predictor import Predictor
from wordsim.phonotactics.rivals import judged_baselines
from wordsim.phonotactics.scorer import Scorer

Models = WordModel | Mapping[str, WordModel]


class ErrorCurve:
    """Misses and false alarms when whatever scores above a threshold is accepted.

    Parameters
    ----------
    legal, illegal : array
        The scores of what should be accepted, and of what should not.

    Attributes
    ----------
    error : float
        The rate at which misses equal false alarms.
    threshold : float
        The score at which they cross.

    Examples
    --------
    >>> ErrorCurve([2, 4, 5, 6], [0, 1, 1, 3]).error
    0.25
    """

    def __init__(self, legal: ArrayLike, illegal: ArrayLike) -> None:
        self._legal, self._illegal = np.sort(legal, axis=None), np.sort(illegal, axis=None)
        for name, scores in (("legal", self._legal), ("illegal", self._illegal)):
            if not scores.size or scores.dtype.kind not in "iuf" or not np.isfinite(scores[[0, -1]]).all():
                raise InputError(f"an error rate needs at least one {name} item, and finite scores for all")
        crossings = []
        for scores in self._legal, self._illegal:
            place = bisect_left(scores, True, key=lambda score: np.greater_equal(*self._rates(score)))
            crossings += scores[place : place + 1].tolist()
        self.threshold: float = min(crossings)
        # The two rates jump at the threshold. They are equal on the line from before the jump to after it.
        misses, alarms = self._rates(self.threshold, "left")
        later_misses, later_alarms = self._rates(self.threshold)
        way = (alarms - misses) / (alarms - misses + later_misses - later_alarms)
        self.error = float(misses + way * (later_misses - misses))

    def __repr__(self) -> str:
        return f"<ErrorCurve: {self.error:.2%} at threshold {self.threshold:.3g}>"

    def at(self, thresholds: ArrayLike) -> pd.DataFrame:
        """Read the curve at some thresholds.

        Parameters
        ----------
        thresholds : float or array

        Returns
        -------
        DataFrame
            `threshold`, and the shares of `misses` and `false_alarms`.
        """
        values = np.ravel(np.asarray(thresholds, float))
        misses, alarms = self._rates(values)
        return pd.DataFrame({"threshold": values, "misses": misses, "false_alarms": alarms})

    def _rates(self, thresholds: Any, side: Any = "right") -> tuple[Any, Any]:
        legal, illegal = (
            part.searchsorted(thresholds, side) / len(part) for part in (self._legal, self._illegal)
        )
        return legal, 1 - illegal


def successor_error(model: WordModel, words: Items) -> ErrorCurve:
    """Judge every symbol after every different beginning of a word. It is legal if some word goes on so.

    Parameters
    ----------
    model : network, n-gram or Pool
    words : Lexicon, DataFrame or list of str
        The language.

    Returns
    -------
    ErrorCurve
        Over thresholds of activation.
    """
    predictor = _predictor(model)
    sequences = predictor._coded(words)
    rows, legal = trie(sequences, len(predictor.symbols_))
    activations = predictor._predict(sequences)[rows]
    return ErrorCurve(activations[legal], activations[~legal])


def word_error(model: WordModel, words: Items, nonwords: Items) -> ErrorCurve:
    """Tell words from nonwords by the activation of their weakest successor.

    Parameters
    ----------
    model : network, n-gram or Pool
    words, nonwords : Lexicon, DataFrame or list of str

    Returns
    -------
    ErrorCurve
        Over thresholds of `min_activation`.
    """
    predictor = _predictor(model)
    return ErrorCurve(
        *(predictor._scores(predictor._coded(items))["min_activation"] for items in (words, nonwords))
    )


def evaluate(
    models: Models,
    held_out: Items,
    *,
    count: int = 5000,
    seed: int = 1,
    vowels: Iterable[str] | None = None,
    baseline: bool = True,
) -> pd.DataFrame:
    """Judge models on words that they have not learned, beside the best n-gram.

    The language is the held-out words together with those that the models learned.

    Parameters
    ----------
    models : model or dict of models
        Networks, n-grams, or pools, which are averaged. A dict gives each its name.
    held_out : Lexicon, DataFrame or list of str
    count : int
        How many strings to draw for each recipe of `nonwords`. All models face the same.
    seed : int
    vowels : str or list of str, optional
        The vowels, if they are not recognised.
    baseline : bool
        Whether to fit the n-grams of `baselines` to each model's words, and show the best.

    Returns
    -------
    DataFrame
        A row for each `model`: `bits` a symbol, `successor_error`, and the word error against the recipes
        `uniform`, `template` and `recombined`, which is missing if a recipe lacks vowels or gives only words.
        `rival` is the n-gram that needs the fewest bits on these words, and `rival_bits` its figure.

    Examples
    --------
    >>> import wordsim as ws
    >>> train, test = ws.phonotactics.split_lexicon(ws.lexicons.dutch())
    >>> row = evaluate(ws.NGramModel(2).fit(train), test).iloc[0]
    >>> bool(row["rival_bits"] < row["bits"])
    True
    """
    by_name = {name: _predictor(model) for name, model in named(models).items()}
    first, *_ = by_name.values()
    if len({model.form for model in by_name.values()}) > 1:
        raise InputError("the models must have one form: letters and phonemes cannot be compared")
    form, vowels = first.form, None if vowels is None else given_symbols("vowels", vowels, first.form)
    test = steps.decode(first._coded(held_out), first.inventory_, form)
    if not test:
        raise InputError("held_out has no words")
    learned = {
        word
        for model in by_name.values()
        for lexicon in model.lexicons_
        for word in steps.decode(model._coded(lexicon), model.inventory_, form)
    }
    if leaked := [shown(word) for word in test if word in learned]:
        warn(
            f"{len(leaked):,} of the {len(test):,} held-out words were learned ({listing(leaked, 5)}), which "
            "flatters the models. Use split_lexicon"
        )
    words, language = (of_forms(forms, form, first.lexicon_) for forms in (test, [*learned, *test]))
    has_vowels = vowel_mask(language.coded(form).symbols, form, language.notation, vowels).any()
    strings = {
        recipe: draw_nonwords(language, words, recipe, count, seed, form, vowels)
        for recipe in (RECIPES if has_vowels else RECIPES[:1])
    }
    foils = {recipe: of_forms(found, form, words) for recipe, found in strings.items() if found}
    table = pd.DataFrame(
        {
            "model": name,
            "bits": model.loss(words),
            "successor_error": successor_error(model, language).error,
            **dict.fromkeys(RECIPES, math.nan),
            **{recipe: word_error(model, words, foil).error for recipe, foil in foils.items()},
        }
        for name, model in by_name.items()
    )
    if checks.flag("baseline", baseline):
        losses = judged_baselines(by_name.values(), lambda rival: rival.loss(words), Predictor)
        table["rival"] = [min(each, key=each.__getitem__) for each in losses]
        table["rival_bits"] = [min(each.values()) for each in losses]
    return table


def named(models: Models) -> dict[str, Scorer]:
    """The models by name, with each pool as its average."""
    if isinstance(models, Mapping) and not models:
        raise InputError("models must hold at least one model")
    if isinstance(models, Mapping):
        return {name: _scorer(model) for name, model in models.items()}
    scorer = _scorer(models)
    return {scorer.kind: scorer}


def trie(sequences: Sequences, symbols: int) -> tuple[Ints, Flags]:
    """One step for each different beginning, and for each of those the symbols that ever follow it."""
    inputs, targets, counts = steps.inputs(sequences), steps.targets(sequences), steps.counts(sequences)
    checks.within_limit("the number of steps × symbols", len(inputs) * symbols, 5 * limits.TRACE_VALUES)
    rows, nodes = steps.first_steps(sequences), np.zeros(len(sequences), np.int64)
    chosen, legal = [rows[:0]], [np.zeros((0, symbols), bool)]
    for depth in range(1, counts.max(initial=0) + 1):
        _, first, nodes = np.unique(nodes * symbols + inputs[rows], return_index=True, return_inverse=True)
        chosen.append(rows[first])
        legal.append(np.zeros((len(first), symbols), bool))
        legal[-1][nodes, targets[rows]] = True
        going = counts > depth
        rows, nodes, counts = rows[going] + 1, nodes[going], counts[going]
    return np.concatenate(chosen), np.concatenate(legal)


def _scorer(model: WordModel) -> Scorer:
    runs = model.runs if isinstance(model, WordModel) else (model,)
    one = runs[0] if len(runs) == 1 or not isinstance(runs[0], Predictor) else runs[0].average(runs)
    if not isinstance(one, Scorer):
        raise InputError(
            f"expected a PhonotacticModel, one of its baselines or a pool of them, not {model!r:.60}"
        )
    return one


def _predictor(model: WordModel) -> Predictor:
    one = _scorer(model)
    if not isinstance(one, Predictor):
        raise InputError(
            f"a {type(one).__name__} gives no probabilities, so it has no bits or successors. "
            "Set it against ratings, with compare or correlate_ratings"
        )
    return one
