"""The experiments on phonotactics. Each takes a language and a seed, or a rated sheet, and gives tables."""

import math
from typing import Any

import numpy as np
import pandas as pd

from wordsim.errors import InputError, collected_warnings
from wordsim.lexicons import Items, Lexicon, dutch, english_large, resolve_items
from wordsim.phonotactics import (
    ErrorCurve,
    NGramModel,
    PhonotacticModel,
    Predictor,
    baselines,
    onsets,
    split_lexicon,
    successor_error,
)
from wordsim.phonotactics.ratings import RATING_NAMES
from wordsim.phonotactics.scorer import Scorer
from wordsim.studies.phonotactics.materials import Language, Split
from wordsim.studies.phonotactics.search import search_hidden_size
from wordsim.studies.runner import Outcome, joined, labelled
from wordsim.sweep import Pool
from wordsim.tables import columns

PAPER, DEFAULT, POOL = "the paper's network", "default network", "pool"
# The paper's rate has fallen to a tenth by then, and little more is learned.
SHORT_EPOCHS = 8
POOL_SIZE = 4
AT_RANDOM, BY_FAMILY = "held out at random", "held out by family"
LONG_SPLITS: dict[str, dict[str, Any]] = {AT_RANDOM: {}, BY_FAMILY: {"beginning": 4}}
EXAMPLE = ("n ɛ t", "n ɛ t s", "n ɛ t ʋ ɛ r k")
EXAMPLE_SUCCESSORS = ("#", "s", "ʋ")
EXAMPLE_REPEATS = 200
FEATURE_SIZES = (4, 8, 16)
INIT_RANGES = (0.1, 1.0, 5.0)
SIZES, RATES = (20, 80), (0.1, 0.3, 0.9)
THRESHOLDS = np.geomspace(1e-4, 0.5, 38)
DISTANCES = ("1", "2", "3+")
# Places from the first vowel, as far as the table of surprisal goes.
REACH = 3


def papers_network(form: str, seed: int, hidden: int = 40, **changes: Any) -> PhonotacticModel:
    """Stoianov and Nerbonne's network, untrained."""
    return PhonotacticModel(hidden, output="logistic", form=form, seed=seed, **changes)


def fitted_baselines(words: Lexicon, form: str) -> dict[str, Predictor]:
    """The baselines that predict successors, and so have bits."""
    return {name: model.fit(words) for name, model in baselines(form).items() if isinstance(model, Predictor)}


def opening_example(seed: int) -> Outcome:
    """What may follow /nɛt/ for a network that knows net, nets and netwerk."""
    words = Lexicon(phonemes=tuple(tuple(word.split()) for word in EXAMPLE) * EXAMPLE_REPEATS)
    return {"example": papers_network("phonemes", seed).fit(words).successors(EXAMPLE[0]).reset_index()}


def main_comparison(language: Language, seed: int) -> Outcome:
    """The paper's network against the default one and the baselines, and what it has learned."""
    split = Split(language, seed)
    network = papers_network(split.form, seed).fit(split.train)
    default = PhonotacticModel(form=split.form, seed=seed).fit(split.train)
    unigram = NGramModel(1, form=split.form).fit(split.train)
    return _compare(split, {PAPER: network, DEFAULT: default} | fitted_baselines(split.train, split.form)) | {
        "learned": pd.DataFrame(
            {
                "bits_saved": [unigram.loss(split.test) - network.loss(split.test)],
                "built_in": language.lexicon is dutch(),
            }
        ),
        "positions": _positions(network, split),
        "effects": _effects(network, split),
        "symbol_states": network.symbol_states().reset_index()
        if seed == 1 and len(network.inventory_) > 1
        else pd.DataFrame(),
    }


def averaged_pool(language: Language, seed: int) -> Outcome:
    """The average of several default networks."""
    split = Split(language, seed)
    pool = Pool(PhonotacticModel(form=split.form), _member_seeds(seed))
    return _compare(split, {POOL: pool.fit(split.train).averaged()})


def pool_selection(language: Language, seed: int) -> Outcome:
    """A pool of the paper's networks, and the member that validation words choose."""
    split = Split(language, seed)
    train, validation = split.with_validation()
    pool = Pool(papers_network(split.form, seed), _member_seeds(seed)).fit(train, SHORT_EPOCHS)
    table = pd.DataFrame(
        [(member.seed, member.loss(validation), member.loss(split.test)) for member in pool],
        columns=["member", "validation_bits", "bits"],
    )
    return {"pool": table.assign(chosen=table.index == table.validation_bits.idxmin())}


def training_advice(language: Language, seed: int) -> Outcome:
    """Test bits of the paper's network with one or two parameters changed."""
    split = Split(language, seed)
    usual: dict[str, Any] = {
        "hidden": 40,
        "features": None,
        "init_range": 0.1,
        "rate": 0.3,
        "rate_decay": 0.7,
    }
    # Each trial has its experiment, the name of its line in a figure, and its changes.
    trials: list[tuple[str, str, dict[str, Any]]] = [
        *(("init_range", PAPER, {"init_range": size}) for size in INIT_RANGES),
        ("decay", "decaying rate", {}),
        *(("decay", "constant rate", {"rate": rate, "rate_decay": 1.0}) for rate in RATES[:2]),
        *(
            ("size", f"{size} hidden units", {"hidden": size, "rate": rate})
            for size in SIZES
            for rate in RATES
        ),
    ]
    for size in FEATURE_SIZES if language.has_features else ():
        trials.append(("features", "a unit a phoneme", {"hidden": size}))
        trials.append(("features", "phonetic features", {"hidden": size, "features": "phonetic"}))
    rows = []
    # Some of these settings are there to diverge.
    with collected_warnings():
        for experiment, variant, changes in trials:
            bits = (
                papers_network(split.form, seed, **usual | changes)
                .fit(split.train, SHORT_EPOCHS)
                .loss(split.test)
            )
            rows.append({"experiment": experiment, "variant": variant, **usual | changes, "bits": bits})
    best = min(model.loss(split.test) for model in fitted_baselines(split.train, split.form).values())
    return {"settings": pd.DataFrame(rows).drop(columns="features").assign(baseline_bits=best)}


def hidden_size(language: Language, seed: int) -> Outcome:
    """The paper's search by doubling and halving, beside the best baseline."""
    train, validation = Split(language, seed).with_validation()
    with collected_warnings():
        found = search_hidden_size(
            papers_network(language.form, seed), train, validation, seeds=1, epochs=SHORT_EPOCHS
        )
    best = min(model.loss(validation) for model in fitted_baselines(train, language.form).values())
    return {"search": found.trail.assign(baseline_bits=best)}


def long_words(split_name: str) -> Outcome:
    """Each model's bits a symbol for each held-out word of the large English lexicon."""
    train, test = split_lexicon(english_large(), **LONG_SPLITS[split_name])
    models = fitted_baselines(train, "phonemes") | {
        PAPER: papers_network("phonemes", 1).fit(train, SHORT_EPOCHS),
        DEFAULT: PhonotacticModel().fit(train),
    }
    words = test.to_frame()[["word"]].assign(split=split_name, length=test.coded("phonemes").lengths)
    return joined(
        {"long_words": words.assign(model=name, bits=_bits_a_symbol(model, test))}
        for name, model in models.items()
    )


def against_ratings(language: Language, name: str, sheet: pd.DataFrame, members: int) -> Outcome:
    """Each model's score for each rated form. A sheet with no vowels is of onsets, and models learn those."""
    rated = _rated_forms(language, sheet)
    symbols = set(" ".join(rated.form).split() if language.form == "phonemes" else "".join(rated.form))
    are_onsets = language.vowels and language.vowels.isdisjoint(symbols)
    words = onsets(language.lexicon, form=language.form) if are_onsets else language.lexicon
    models: dict[str, Scorer] = {label: model.fit(words) for label, model in baselines(language.form).items()}
    models[POOL] = Pool(PhonotacticModel(form=language.form), members).fit(words).averaged()
    scores = {
        label: _scores(model, rated.form.tolist(), model.prediction.column) for label, model in models.items()
    }
    return labelled(
        {"ratings": rated.assign(**scores).melt(["form", "rating"], None, "model", "score")}, sheet=name
    )


def _rated_forms(language: Language, sheet: pd.DataFrame) -> pd.DataFrame:
    """Each different form with its mean rating, since a sheet may have a row for each participant."""
    items, column = resolve_items(sheet), columns.find(sheet, RATING_NAMES)
    if column is None:
        raise InputError("it has no column 'rating'")
    if language.form == "letters":
        forms: list[str | None] = [*items.spellings]
    else:
        found = items.pronunciations(language.lexicon.inventory, language.lexicon)
        forms = [" ".join(phonemes) if phonemes else None for phonemes in found]
    rated = pd.DataFrame({"form": forms, "rating": items.numbers(str(column))}).dropna()
    rated = rated.groupby("form", sort=False, as_index=False).mean()
    if len(rated) < 4 or rated.rating.nunique() < 2:
        raise InputError("a correlation needs at least 4 different rated items, not all with one rating")
    return rated


def _compare(split: Split, models: dict[str, Predictor]) -> Outcome:
    """Held-out bits, and the errors of each model on successors and on each kind of nonword."""
    outcomes = []
    for name, model in models.items():
        curve = successor_error(model, split.language.lexicon)
        words = _scores(model, split.test, "min_activation")
        foils = {
            recipe: _scores(model, strings, "min_activation") for recipe, strings in split.nonwords.items()
        }
        by_recipe = [(recipe, 100 * ErrorCurve(words, scores).error) for recipe, scores in foils.items()]
        by_distance = []
        if "template" in foils:
            distances = np.minimum(split.nonwords["template"].frame.distance.to_numpy(), len(DISTANCES))
            by_distance = [
                (DISTANCES[far - 1], 100 * ErrorCurve(words, foils["template"][distances == far]).error)
                for far in np.unique(distances)
            ]
        scores = {
            "bits": model.loss(split.test),
            "successor_error": 100 * curve.error,
            "threshold": curve.threshold,
        }
        tables = {
            "scores": pd.DataFrame([scores]),
            "thresholds": curve.at(THRESHOLDS),
            "word_errors": pd.DataFrame(by_recipe, columns=["recipe", "percent_error"]),
            "distances": pd.DataFrame(by_distance, columns=["distance", "percent_error"]),
        }
        outcomes.append(labelled(tables, model=name))
    return joined(outcomes)


def _positions(model: Predictor, split: Split) -> pd.DataFrame:
    """Mean surprisal of the test words' symbols, by their place from the first vowel."""
    steps = model.surprisal(split.test.to_frame()[[split.language.column]]).reset_index(drop=True)
    word = steps.position.eq(1).cumsum()
    first_vowel = (
        steps.position.where(steps.symbol.isin(split.language.vowels)).groupby(word).transform("min")
    )
    place = (steps.position - first_vowel).rename("place")
    kept = (place.abs() <= REACH) & word.duplicated(keep="last")
    return steps.surprisal[kept].groupby(place[kept].astype(int)).mean().reset_index()


def _effects(model: Predictor, split: Split) -> pd.DataFrame:
    """One regression of the trained forms' bits a symbol on all predictors, standardised."""
    forms = split.train.to_frame()[split.language.column]
    distinct = ~forms.duplicated().to_numpy()
    predictors = split.language.properties.loc[forms[distinct]]
    predictors = predictors.loc[:, predictors.nunique() > 1]
    design = ((predictors - predictors.mean()) / predictors.std()).to_numpy(float)
    bits = _bits_a_symbol(model, split.train)[distinct]
    slopes = np.linalg.lstsq(design, bits - bits.mean(), rcond=None)[0]
    return pd.DataFrame({"predictor": predictors.columns, "slope": slopes})


def _scores(model: Scorer, items: Items, column: str) -> np.ndarray:
    # The user's lexicon may have columns of its own with the names of results.
    return model.score(items, prefix="scored ")[f"scored {column}"].to_numpy(float)


def _bits_a_symbol(model: Predictor, words: Lexicon) -> np.ndarray:
    symbols = words.coded(model.form).lengths + 1
    return np.asarray(-_scores(model, words, "log_probability") / math.log(2) / symbols)


def _member_seeds(seed: int) -> range:
    return range(POOL_SIZE * seed, POOL_SIZE * (seed + 1))
