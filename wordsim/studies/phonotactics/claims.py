"""The claims, each judged from the study's tables. One whose table is missing is left out."""

import math
from collections.abc import Iterator

import pandas as pd

from wordsim.studies.findings import Finding, judge, mean_interval, over_seeds
from wordsim.studies.phonotactics.experiments import (
    EXAMPLE_SUCCESSORS,
    FEATURE_SIZES,
    INIT_RANGES,
    RATES,
    SIZES,
)
from wordsim.studies.phonotactics.splits import DISTANCES, Tables

PUBLISHED_ERROR = 6.0
EFFECTS = {
    "length": ("Longer words are harder to predict, symbol for symbol", 1),
    "log_frequency": ("Frequent words are easier to predict", -1),
    "neighbors": ("Words with many neighbours are easier to predict", -1),
}


def findings(tables: Tables, dutch: bool) -> Iterator[Finding]:
    if "scores" in tables:
        yield over_seeds(
            "The network learns which symbols may follow each beginning of a word",
            "successor error where misses equal false alarms, %",
            100 * _wide(tables["scores"], "model", "successor_error")["logistic"],
            below=PUBLISHED_ERROR,
            published=PUBLISHED_ERROR if dutch else math.nan,
        )
    judges = {
        "example": _example,
        "scores": _scores,
        "distances": _distances,
        "positions": _positions,
        "effects": _effects,
        "settings": _settings,
        "search": _search,
        "pool": _pool,
        "long_words": _long_words,
    }
    for name, judged in judges.items():
        if name in tables:
            yield from judged(tables[name])


def _wide(table: pd.DataFrame, columns: str | list[str], values: str) -> pd.DataFrame:
    """One row a seed."""
    return table.pivot_table(values, "seed", columns)


def _logistic(table: pd.DataFrame, columns: str, values: str) -> pd.DataFrame:
    return _wide(table[table["model"] == "logistic"], columns, values)


def _example(table: pd.DataFrame) -> Iterator[Finding]:
    activations, allowed = _wide(table, "symbol", "activation"), list(EXAMPLE_SUCCESSORS)
    yield over_seeds(
        "After net, nets and netwerk, /nɛt/ activates #, /s/ and /ʋ/ and little else",
        "strongest other activation over the weakest of the three",
        activations.drop(columns=allowed).max(axis=1) / activations[allowed].min(axis=1),
        below=0.25,
    )


def _scores(table: pd.DataFrame) -> Iterator[Finding]:
    for recipe in ("uniform", "template", "recombined"):
        errors = 100 * table.loc[table["model"] == "logistic", recipe].dropna()
        if len(errors):
            yield over_seeds(
                f"The network tells new words from {recipe} nonwords better than chance",
                "equal-error rate, %",
                errors,
                below=50,
            )
    bits, template = _wide(table, "model", "bits"), 100 * _wide(table, "model", "template")
    for model, name, baseline in (
        ("logistic", "The paper's network", "bigram"),
        ("logistic", "The paper's network", "trigram"),
        ("softmax", "A softmax network", "trigram"),
        ("pool", "An averaged softmax pool", "trigram"),
    ):
        if model in bits:
            yield over_seeds(
                f"{name} predicts new words better than the {baseline}",
                f"bits a symbol saved against the {baseline}",
                (bits[baseline] - bits[model]).dropna(),
                above=0,
            )
    if "pool" in template:
        yield over_seeds(
            "An averaged softmax pool rejects template nonwords better than the trigram",
            "trigram's equal-error rate minus the pool's, points",
            (template["trigram"] - template["pool"]).dropna(),
            above=0,
        )


def _distances(table: pd.DataFrame) -> Iterator[Finding]:
    errors = 100 * _logistic(table, "distance", "error")
    if {DISTANCES[0], DISTANCES[-1]} <= set(errors):
        yield over_seeds(
            "Nonwords that are close to a word are harder to reject",
            "template error at edit distance 1 minus that at 3 or more, points",
            (errors[DISTANCES[0]] - errors[DISTANCES[-1]]).dropna(),
            above=0,
        )


def _positions(table: pd.DataFrame) -> Iterator[Finding]:
    surprisal = _logistic(table, "place", "surprisal")
    if surprisal.shape[1] > 1:
        yield over_seeds(
            "Surprisal peaks at the vowel",
            "bits at the first vowel minus the most at any other place",
            (surprisal[0] - surprisal.drop(columns=0).max(axis=1)).dropna(),
            above=0,
        )


def _effects(table: pd.DataFrame) -> Iterator[Finding]:
    slopes = _logistic(table, "predictor", "slope")
    for predictor, (claim, sign) in EFFECTS.items():
        if predictor in slopes:
            yield over_seeds(
                claim,
                "bits a symbol for one standard deviation, the other predictors controlled",
                slopes[predictor].dropna(),
                **{"above" if sign > 0 else "below": 0},
            )


def _settings(table: pd.DataFrame) -> Iterator[Finding]:
    experiments = dict(iter(table.groupby("experiment")))
    if "features" in experiments:
        bits, middle = _wide(experiments["features"], ["features", "hidden"], "bits"), FEATURE_SIZES[1]
        yield over_seeds(
            "Phonetic features help a small hidden layer",
            f"bits saved by features at {middle} hidden units",
            bits["none", middle] - bits["phonetic", middle],
            above=0,
        )
        yield over_seeds(
            "With phonetic features, half the hidden units do as well",
            f"bits with a unit a phoneme and {2 * middle} hidden units, minus with features and {middle}",
            bits["none", 2 * middle] - bits["phonetic", middle],
            above=0,
        )
    bits = _wide(experiments["init_range"], "init_range", "bits")
    yield over_seeds(
        "Large initial weights impede learning",
        f"bits with a range of {INIT_RANGES[-1]:g} minus with {INIT_RANGES[0]:g}",
        bits[INIT_RANGES[-1]] - bits[INIT_RANGES[0]],
        above=0,
    )
    bits = _wide(experiments["decay"], ["rate_decay", "rate"], "bits")
    yield over_seeds(
        "A decaying rate helps",
        "bits with the better constant rate, 0.1 or 0.3, minus with 0.3 decaying",
        bits[[(1, 0.1), (1, 0.3)]].min(axis=1) - bits[0.7, 0.3],
        above=0,
    )
    bits = _wide(experiments["size_and_rate"], ["hidden", "rate"], "bits")
    small_cost, large_cost = (bits[size, RATES[-1]] - bits[size, RATES[0]] for size in SIZES)
    yield over_seeds(
        "Larger hidden layers want smaller rates",
        f"cost in bits of rate {RATES[-1]} over {RATES[0]}, at {SIZES[1]} hidden units minus at {SIZES[0]}",
        large_cost - small_cost,
        above=0,
    )


def _search(trail: pd.DataFrame) -> Iterator[Finding]:
    best = trail["best"].iloc[-1]
    yield judge("Doubling and halving settles on 20 to 80 hidden units", "units", best, above=19, below=81)


def _pool(table: pd.DataFrame) -> Iterator[Finding]:
    yield over_seeds(
        "The member that validation words choose beats its pool's typical member",
        "members' mean test bits minus the chosen one's",
        table.groupby("seed")["bits"].mean() - table[table["chosen"]].set_index("seed")["bits"],
        above=0,
    )


def _long_words(table: pd.DataFrame) -> Iterator[Finding]:
    for model, name in (("logistic", "The paper's network"), ("softmax", "A softmax network")):
        saved = table["trigram"] - table[model]
        mean, low, high = mean_interval(saved)
        yield judge(
            f"{name} predicts English words of any length better than the trigram",
            "bits a symbol saved, mean over held-out words",
            mean,
            (low, high),
            above=0,
        )
