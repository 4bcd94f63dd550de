"""One seed's work: a split, the four models trained on it, and tidy tables of how they do."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim.lexicons import Lexicon, coltheart_n, nearest_distance
from wordsim.phonotactics import (
    ErrorCurve,
    NGramModel,
    PhonotacticModel,
    split_lexicon,
    steps,
    successor_error,
)
from wordsim.phonotactics.evaluation import weakest
from wordsim.phonotactics.materials import RECIPES, draw_nonwords, syllable_bounds, vowel_mask
from wordsim.phonotactics.predictor import Predictor, of_forms, written

Tables = dict[str, pd.DataFrame]

BASELINES = {"bigram": 2, "trigram": 3}
THRESHOLDS = np.geomspace(1e-4, 0.5, 38)
NONWORDS = 3000
DISTANCES = ("1", "2", "3+")
# Places from the first vowel, as far as the table of surprisal goes.
REACH = 3


@dataclass(frozen=True)
class Language:
    lexicon: Lexicon
    form: str

    @cached_property
    def is_vowel(self) -> NDArray[np.bool_]:
        return vowel_mask(self.lexicon.coded(self.form).symbols, self.form)

    @cached_property
    def properties(self) -> pd.DataFrame:
        """Each row's predictors. Homophones share their summed frequency."""
        forms = self.lexicon.sequences(self.form)
        table = pd.DataFrame(written(forms, self.form)).set_axis(["form"], axis=1)
        table["length"] = self.lexicon.coded(self.form).lengths
        if self.lexicon.frequencies is not None:
            summed = pd.Series(self.lexicon.frequencies).groupby(table["form"]).transform("sum")
            table["log_frequency"] = np.log1p(summed)
        table["neighbors"] = coltheart_n(forms, forms)
        return table.drop_duplicates("form").set_index("form")


class Split:
    """Training and test words for one seed, and the nonwords that every model of that seed faces."""

    def __init__(self, language: Language, seed: int) -> None:
        self.language, self.seed, self.form = language, seed, language.form
        self.train, self.test = split_lexicon(language.lexicon, seed=seed, form=self.form)

    def network(self, **parameters: Any) -> PhonotacticModel:
        return PhonotacticModel(
            form=self.form, seed=self.seed, **{"hidden": 40, "output": "logistic", **parameters}
        )

    def baselines(self) -> dict[str, Predictor]:
        return {name: NGramModel(order, form=self.form).fit(self.train) for name, order in BASELINES.items()}

    def compare(self, models: dict[str, Predictor]) -> Tables:
        """The tables scores, thresholds, distances, positions and effects, each with a column model."""
        lexicon = self.language.lexicon
        recipes = RECIPES if self.language.is_vowel.any() else RECIPES[:1]
        drawn = {
            recipe: draw_nonwords(lexicon, self.test, recipe, NONWORDS, self.seed, self.form, None)
            for recipe in recipes
        }
        foils = {recipe: of_forms(strings, self.form) for recipe, strings in drawn.items() if strings}
        distances = nearest_distance(drawn.get("template", []), lexicon.sequences(self.form))
        trained = pd.Index(*written(self.train.sequences(self.form), self.form).values())
        properties = self.language.properties.loc[trained]
        parts = []
        for name, model in models.items():
            curve = successor_error(model, lexicon)
            words = weakest(model, model._coded(self.test))
            others = {recipe: weakest(model, model._coded(foil)) for recipe, foil in foils.items()}
            scores = {
                "bits": model.loss(self.test),
                "successor_error": curve.error,
                "threshold": curve.threshold,
            }
            scores |= {
                recipe: ErrorCurve(words, others[recipe]).error if recipe in others else np.nan
                for recipe in RECIPES
            }
            near = np.minimum(distances, len(DISTANCES))
            by_distance = [
                (DISTANCES[far - 1], ErrorCurve(words, others["template"][near == far]).error)
                for far in np.unique(near)
            ]
            tables = {
                "scores": pd.DataFrame([scores]),
                "thresholds": curve.at(THRESHOLDS),
                "distances": pd.DataFrame(by_distance, columns=["distance", "error"]),
                "positions": self._positions(model),
                "effects": self._effects(model, properties),
            }
            parts.append(labelled(tables, seed=self.seed, model=name))
        return joined(parts)

    def _positions(self, model: Predictor) -> pd.DataFrame:
        """Mean surprisal of the test words' symbols, by their place from the first vowel."""
        words = model._coded(self.test)
        bits = model._surprisals(words)[steps.targets(words) > 0]
        start, vowel, _, end = syllable_bounds(words, self.language.is_vowel)
        places = steps.ranges(start, end - start)
        table = pd.DataFrame({"place": places - np.repeat(vowel, end - start), "surprisal": bits[places]})
        return table[table["place"].abs() <= REACH].groupby("place", as_index=False).mean()

    def _effects(self, model: Predictor, properties: pd.DataFrame) -> pd.DataFrame:
        """One regression of the trained forms' bits a symbol on all predictors, standardised."""
        bits, distinct = bits_of_each(model, self.train), ~properties.index.duplicated()
        varying = properties.loc[distinct, properties.nunique() > 1]
        design = ((varying - varying.mean()) / varying.std()).to_numpy(float)
        slopes = np.linalg.lstsq(design, bits[distinct] - bits[distinct].mean(), rcond=None)[0]
        return pd.DataFrame({"predictor": varying.columns, "slope": slopes})


def main_comparison(split: Split) -> Tables:
    """The paper's network, its softmax twin and the baselines, all at their defaults."""
    networks = {output: split.network(output=output).fit(split.train) for output in ("logistic", "softmax")}
    tables = split.compare(split.baselines() | networks)
    if split.seed == 1 and len(networks["logistic"].inventory_) > 1:
        tables["symbol_states"] = networks["logistic"].symbol_states().reset_index()
    return tables


def bits_of_each(model: Predictor, words: Lexicon) -> NDArray[np.float64]:
    """Each word's bits a symbol."""
    coded = model._coded(words)
    totals: NDArray[np.float64] = np.add.reduceat(model._surprisals(coded), steps.first_steps(coded))
    return totals / steps.counts(coded)


def labelled(tables: Tables, **labels: Any) -> Tables:
    return {name: table.assign(**labels)[[*labels, *table]] for name, table in tables.items()}


def joined(parts: list[Tables]) -> Tables:
    """Tables of the same name, one under another. Those without rows are left out."""
    groups: dict[str, list[pd.DataFrame]] = {}
    for part in parts:
        for name, table in part.items():
            if len(table):
                groups.setdefault(name, []).append(table)
    return {name: pd.concat(tables, ignore_index=True) for name, tables in groups.items()}
