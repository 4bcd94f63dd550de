"""The readers of the study: the paper's for every seed, and its variants for the first few."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from wordsim.errors import listing
from wordsim.lexicons import english, english_large
from wordsim.reading import ReadingModel
from wordsim.studies.reading import development, experiments, long_words, published
from wordsim.studies.reading.materials import Materials, gather
from wordsim.studies.runner import (
    SIDE_SEEDS,
    Design,
    Experiment,
    Outcome,
    Request,
    for_each_seed,
    joined,
    labelled,
)
from wordsim.studies.times import timed_words

EPOCHS = (5, 10, 20, 30, 40, 60, 80, 100, 150, 200, 250)
# Lesions vary more from reader to reader than the other side experiments do.
LESION_SEEDS = 5
STANDARD = "standard"
SMALL = "100 hidden units"
SLOW = "half the learning rate"
BROAD = "square-root frequencies"
MISCODING = "miscoded words"


def design(request: Request) -> Design:
    """Plan the study. Unless the user gave a lexicon it is on English: monosyllables, but for the window."""
    long = request.lexicon or english_large()
    named = [
        sheet for sheet in timed_words(request.sheets, long) if not (sheet.were_heard or sheet.were_decided)
    ]
    materials = gather(request.lexicon or english(), request.sheets, [sheet.name for sheet in named])
    planned: list[Experiment] = [("the window reader", partial(long_words.new_and_known_words, long))]
    if named:
        planned.append(("the naming times", partial(long_words.against_naming_times, long, named)))
    planned += for_each_seed("the paper's reader", partial(_standard, materials), request.seeds)
    side: dict[str, Callable[[Materials, int], Outcome]] = {
        SLOW: partial(_variant, SLOW, {"rate": 0.025}),
        "developmental dyslexia": development.developmental_dyslexia,
        MISCODING: _taught_miscoded_words,
        "age of acquisition": development.age_of_acquisition,
        SMALL: partial(_variant, SMALL, {"hidden": 100}),
    }
    acquired = partial(development.acquired_dyslexia, materials)
    planned += for_each_seed("the experiment on acquired dyslexia", acquired, request.seeds[:LESION_SEEDS])
    for name, experiment in side.items():
        planned += for_each_seed(
            f"the experiment on {name}", partial(experiment, materials), request.seeds[:SIDE_SEEDS]
        )
    notes = [*materials.notes, "The window reader has one seed, and its intervals are over words."]
    if named:
        notes.append(
            f"Taken as naming times, for the window reader: {listing(sheet.name for sheet in named)}."
        )
    if len(request.seeds) > SIDE_SEEDS:
        notes.append(f"These have seeds 1 to {SIDE_SEEDS} only: {listing([BROAD, *side], 20)}.")
    if len(request.seeds) > LESION_SEEDS:
        notes.append(f"Acquired dyslexia has seeds 1 to {LESION_SEEDS}.")
    return Design(planned, [materials.lexicon, long], notes)


def _papers_reader(materials: Materials, seed: int) -> ReadingModel:
    return ReadingModel(coding="triples", sound=None if materials.in_arpabet else "triples", seed=seed)


def _standard(materials: Materials, seed: int) -> Outcome:
    reader = _papers_reader(materials, seed)
    tables = _learn(reader, materials)
    tables |= experiments.misreadings(reader, materials) | experiments.nonwords(reader, materials)
    tables |= {
        "regularizations": experiments.rivalry(reader, materials.regularizable, "regularized"),
        "silent_letters": experiments.rivalry(reader, materials.silent, "rival"),
        "effect_sizes": experiments.effect_sizes(reader, materials),
        "priming": experiments.priming(reader),
        "hidden_units": experiments.hidden_units(reader),
        "lesions": experiments.lesions(reader, materials),
        "free_reading": experiments.free_reading(reader, materials.nonwords),
    }
    tables["effects"] = experiments.beside_others(tables["effects"], materials)
    tables |= experiments.decisions(tables["words"], tables["nonwords"])
    outcomes = [labelled(tables, reader=STANDARD)]
    if seed <= SIDE_SEEDS and materials.lexicon.frequencies is not None:
        outcomes.append(_with_broad_frequencies(materials, seed, reader.trials_))
    return joined(outcomes)


def _variant(name: str, changes: dict[str, float], materials: Materials, seed: int) -> Outcome:
    return labelled(
        _learn(_papers_reader(materials, seed).with_parameters(**changes), materials), reader=name
    )


def _with_broad_frequencies(materials: Materials, seed: int, trials: int) -> Outcome:
    """Its epochs are shorter, so it trains until it has had the standard reader's trials."""
    reader = (
        _papers_reader(materials, seed).with_parameters(weighting="sqrt").fit(materials.lexicon, EPOCHS[-1])
    )
    if reader.trials_:
        reader.resume(max(reader.epochs_, round(reader.epochs_ * trials / reader.trials_)))
    return labelled(experiments.skill(reader, materials), reader=BROAD)


def _taught_miscoded_words(materials: Materials, seed: int) -> Outcome:
    miscoded = materials.miscoded
    if miscoded.empty:
        return {}
    taught = miscoded.rival.reindex(materials.entries.index).fillna(materials.entries.phonemes)
    lexicon = replace(materials.lexicon, phonemes=tuple(tuple(text.split()) for text in taught))
    reader = _papers_reader(materials, seed).fit(lexicon, EPOCHS[-1])
    corrected = reader.score(miscoded, target="phonemes").correct.astype(float)
    table = miscoded.assign(percent_corrected=100 * corrected, published=published.SELF_CORRECTIONS)
    return labelled({"miscoded": table}, reader=MISCODING)


def _learn(reader: ReadingModel, materials: Materials) -> Outcome:
    reader.fit(materials.lexicon, 0)
    curves = pd.concat([experiments.learning(reader.resume(epoch), materials) for epoch in EPOCHS])
    return {
        "learning": curves,
        "learning_effects": experiments.effects(curves, "epoch"),
        **experiments.skill(reader, materials),
    }
