"""The readers of the study: the paper's for every seed, and its variants for the first few."""

import math
from dataclasses import replace

import pandas as pd

from wordsim.errors import InputError
from wordsim.reading import ReadingModel
from wordsim.reading.regimes import chances
from wordsim.studies.reading import experiments
from wordsim.studies.reading.materials import Materials

Tables = dict[str, pd.DataFrame]

EPOCHS = (5, 10, 20, 30, 40, 60, 80, 100, 150, 200, 250)
STANDARD, SMALL, SLOW, BROAD = (
    "standard",
    "100 hidden units",
    "half the learning rate",
    "square-root frequencies",
)
MISCODING, SLOTS = "miscoded words", "onset-vowel-coda"
VARIANTS = (BROAD, SLOW, MISCODING, SMALL, SLOTS)


def standard(model: ReadingModel, materials: Materials) -> Tables:
    reader, tables = _trained(model, materials)
    analogies = experiments.rivalry(reader, materials.nonwords, "analogy").rival_error
    nonwords = experiments.scored(reader, materials.nonwords).assign(analogy_error=analogies)
    nonwords["has_analogy"] = nonwords.analogy != nonwords.phonemes
    return tables | {
        "errors": experiments.misreadings(
            reader, materials.entries[~reader.score(materials.entries).correct]
        ),
        "nonwords": nonwords.drop(columns="accepted"),
        "regularizations": experiments.rivalry(reader, experiments.regularizable(materials), "regularized"),
        "silent_letters": experiments.rivalry(reader, materials.silent),
        "effect_sizes": experiments.effect_sizes(reader, materials),
        "priming": experiments.priming(reader),
        "hidden_units": experiments.hidden_units(reader),
        "lexical_decision": experiments.decisions(tables["words"], nonwords),
        "lesions": experiments.lesions(reader, materials),
        "free_reading": experiments.free_reading(reader, materials.nonwords),
    }


def variant(name: str, model: ReadingModel, materials: Materials, trials: int) -> Tables:
    """`trials` is how many the standard reader of this seed had."""
    lexicon = materials.lexicon
    if name == SMALL:
        return _trained(model.with_parameters(hidden=100), materials)[1]
    if name == SLOW:
        return _trained(model.with_parameters(rate=model.regime.rate / 2), materials)[1]
    if name == BROAD and lexicon.frequencies is not None:
        reader, each = (
            model.with_parameters(weighting="sqrt").fit(lexicon, 0),
            chances("sqrt", lexicon, lexicon).sum(),
        )
        while reader.trials_ < trials:
            reader.partial_fit(epochs=math.ceil((trials - reader.trials_) / each))
        return _outcome(reader, materials)
    if name == MISCODING and len(materials.miscoded):
        taught = materials.miscoded.rival.reindex(materials.entries.index).fillna(materials.entries.phonemes)
        reader = model.fit(replace(lexicon, phonemes=tuple(tuple(text.split()) for text in taught)))
        return {"miscoded": experiments.rivalry(reader, materials.miscoded)}
    if name == SLOTS and len(materials.nonwords):
        try:
            reader = ReadingModel(coding=SLOTS, seed=model.seed).fit(lexicon)
        # The coding is for monosyllables. With other words the finding is reported as untested.
        except InputError:
            return {}
        return {"free_reading": experiments.free_reading(reader, materials.nonwords)}
    return {}


def _trained(model: ReadingModel, materials: Materials) -> tuple[ReadingModel, Tables]:
    reader, curves = model.fit(materials.lexicon, 0), []
    for epoch in EPOCHS:
        curves.append(experiments.learning(reader.resume(epoch), materials))
    return reader, {"learning": pd.concat(curves), **_outcome(reader, materials)}


def _outcome(reader: ReadingModel, materials: Materials) -> Tables:
    scores = reader.score(materials.entries[["word", "phonemes"]])
    overall = {
        "trials": reader.trials_,
        "percent_wrong": 100 * (1 - scores.correct.mean()),
        "phonological_error": scores.phonological_error.mean(),
    }
    return {"readers": pd.DataFrame([overall]), "words": experiments.scored(reader, materials.words)}
