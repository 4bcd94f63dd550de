"""How good a model is: which successors it allows, and how well it tells words from other strings."""

import math
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits
from wordsim.errors import InputError, WordsimWarning, listing
from wordsim.lexicons import Items
from wordsim.networks import Sequences
from wordsim.phonology.symbols import shown
from wordsim.phonotactics import steps
from wordsim.phonotactics.materials import RECIPES, draw_nonwords, vowel_mask
from wordsim.phonotactics.predictor import Predictor, of_forms, symbol_list

Models = Predictor | Mapping[str, Predictor]


class ErrorCurve:
    """Misses and false alarms when whatever scores above a threshold is accepted.

    `error` is the rate at which the two are equal, and `threshold` the score at which they cross.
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
        """The columns threshold, misses and false_alarms."""
        values = np.ravel(np.asarray(thresholds, float))
        misses, alarms = self._rates(values)
        return pd.DataFrame({"threshold": values, "misses": misses, "false_alarms": alarms})

    def _rates(self, thresholds: Any, side: Any = "right") -> tuple[Any, Any]:
        legal, illegal = (
            part.searchsorted(thresholds, side) / len(part) for part in (self._legal, self._illegal)
        )
        return legal, 1 - illegal


def successor_error(model: Predictor, words: Items) -> ErrorCurve:
    """Judge every symbol after every different beginning of `words`. It is legal if some word goes on so."""
    sequences = _checked(model)._coded(words)
    rows, legal = trie(sequences, len(model.symbols_))
    activations = model._predict(sequences)[rows]
    return ErrorCurve(activations[legal], activations[~legal])


def word_error(model: Predictor, words: Items, nonwords: Items) -> ErrorCurve:
    """Tell words from nonwords by the activation of their weakest successor."""
    return ErrorCurve(*(weakest(model, _checked(model)._coded(items)) for items in (words, nonwords)))


def evaluate(
    models: Models,
    held_out: Items,
    *,
    count: int = 5000,
    seed: int = 1,
    vowels: Iterable[str] | None = None,
) -> pd.DataFrame:
    """One row a model: bits a symbol on held-out words, successor error, and word error for each recipe.

    The language is the held-out words with those that the models learned. All face the same `count` draws.
    A recipe that lacks vowels, or that gives only words, has a missing value.
    """
    by_name = named(models)
    first, *_ = by_name.values()
    if len({model.form for model in by_name.values()}) > 1:
        raise InputError("the models must have one form: letters and phonemes cannot be compared")
    form, vowels = first.form, None if vowels is None else symbol_list("vowels", vowels, first.form)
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
        warnings.warn(
            f"{len(leaked):,} of the {len(test):,} held-out words were learned ({listing(leaked, 5)}), which "
            "flatters the models. Use split_lexicon",
            WordsimWarning,
            stacklevel=2,
        )
    words, language = of_forms(test, form), of_forms([*learned, *test], form)
    has_vowels = vowel_mask(language.coded(form).symbols, form, vowels).any()
    strings = {
        recipe: draw_nonwords(language, words, recipe, count, seed, form, vowels)
        for recipe in (RECIPES if has_vowels else RECIPES[:1])
    }
    foils = {recipe: of_forms(found, form) for recipe, found in strings.items() if found}
    rows = [
        {
            "model": name,
            "bits": model.loss(words),
            "successor_error": successor_error(model, language).error,
            **dict.fromkeys(RECIPES, math.nan),
            **{recipe: word_error(model, words, foil).error for recipe, foil in foils.items()},
        }
        for name, model in by_name.items()
    ]
    return pd.DataFrame(rows)


def named(models: Models) -> Mapping[str, Predictor]:
    given = models if isinstance(models, Mapping) else {getattr(models, "kind", ""): models}
    if not given:
        raise InputError("models must hold at least one model")
    return {name: _checked(model) for name, model in given.items()}


def weakest(model: Predictor, sequences: Sequences) -> NDArray[np.floating[Any]]:
    return model._scores(sequences)["min_activation"]


def trie(sequences: Sequences, symbols: int) -> tuple[steps.Integers, NDArray[np.bool_]]:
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


def _checked(model: Predictor) -> Predictor:
    if not isinstance(model, Predictor):
        raise InputError(
            f"expected a PhonotacticModel, an NGramModel or a pool's averaged(), not {model!r:.60}"
        )
    return model
