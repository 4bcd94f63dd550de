"""The claims about phonotactics, each decided from the study's tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from wordsim._core.randomness import stream
from wordsim.studies.findings import PERCENT, Claim, Claims, Estimate, exactly, mean_of
from wordsim.studies.phonotactics.experiments import (
    AT_RANDOM,
    BY_FAMILY,
    DEFAULT,
    DISTANCES,
    EXAMPLE_SUCCESSORS,
    FEATURE_SIZES,
    INIT_RANGES,
    PAPER,
    POOL,
    RATES,
    SIZES,
)
from wordsim.studies.phonotactics.materials import RECIPES
from wordsim.studies.results import Tables

PUBLISHED_ERROR, PUBLISHED_THRESHOLD = 6.0, 0.0175
NETWORKS = {PAPER: "The paper's network", DEFAULT: "The default network", POOL: "An averaged pool"}
RESAMPLES = 2000

OurClaim = partial(Claim, source="ours")


def claims(tables: Tables) -> Iterator[tuple[str, Claim]]:
    """Every claim under its topic. What a network has learned is only asked of one that has learned."""
    saved = tables.by_seed("learned", "bits_saved")
    learned = "the network predicts better than the symbols' frequencies do", bool(saved.mean() > 0)
    for topic, claims_of in TOPICS.items():
        for claim in claims_of(tables):
            yield topic, replace(claim, provided=learned) if topic in ("knowledge", "training") else claim


def best_baseline(rows: pd.DataFrame, column: str) -> str:
    """The baseline with the lowest mean of this column, or "" if there is none."""
    baselines = rows[~rows.model.isin(list(NETWORKS))] if len(rows) else rows
    return str(baselines.groupby("model")[column].mean().idxmin()) if len(baselines) else ""


def _successors(tables: Tables) -> Claims:
    yield Claim(
        "The network learns which symbols may follow each beginning of a word",
        "successor error where misses equal false alarms, % (the paper's is for its own Dutch words)",
        mean_of(tables.by_seed("scores", "successor_error", model=PAPER), PERCENT),
        below=PUBLISHED_ERROR,
        published=PUBLISHED_ERROR,
    )
    activations, allowed = (
        tables["example"].pivot_table("activation", "seed", "symbol"),
        list(EXAMPLE_SUCCESSORS),
    )
    yield Claim(
        "After net, nets and netwerk, /nɛt/ activates #, /s/ and /ʋ/ and little else",
        "strongest other activation over the weakest of the three",
        mean_of(
            activations.drop(columns=allowed).max(axis=1) / activations[allowed].min(axis=1), (0, np.inf)
        ),
        below=0.25,
    )


def _baselines(tables: Tables) -> Claims:
    bits, best = partial(tables.by_seed, "scores", "bits"), best_baseline(tables.rows("scores"), "bits")
    # The default was chosen for its bits on the built-in words, so there those are drawn but not counted.
    for model in [PAPER] if tables.by_seed("learned", "built_in").any() else NETWORKS:
        yield OurClaim(
            f"{NETWORKS[model]} predicts new words better than the best baseline",
            f"bits a symbol saved against {best}",
            mean_of(bits(model=best) - bits(model=model)),
            above=0,
        )
    for recipe in RECIPES:
        error = partial(tables.by_seed, "word_errors", "percent_error", recipe=recipe)
        best = best_baseline(tables.rows("word_errors", recipe=recipe), "percent_error")
        for model in (PAPER, DEFAULT):
            yield OurClaim(
                f"{NETWORKS[model]} rejects {recipe} nonwords better than the best baseline",
                f"points of equal-error rate saved against {best}",
                mean_of(error(model=best) - error(model=model)),
                above=0,
            )
    # The default was chosen on words held out by family, so that comparison is drawn but not counted.
    for model, split in ((PAPER, BY_FAMILY), (DEFAULT, AT_RANDOM)) if "long_words" in tables else ():
        words = partial(tables.rows, "long_words", split=split)
        best = best_baseline(words(), "bits")
        yield OurClaim(
            f"{NETWORKS[model]} predicts English words of any length, {split}, better than the best baseline",
            f"bits a symbol saved against {best}, mean over held-out words",
            mean_of(words(model=best).bits.to_numpy() - words(model=model).bits.to_numpy()),
            above=0,
        )


def _knowledge(tables: Tables) -> Claims:
    for recipe in RECIPES:
        yield OurClaim(
            f"The network tells new words from {recipe} nonwords better than chance",
            "equal-error rate, %",
            mean_of(tables.by_seed("word_errors", "percent_error", model=PAPER, recipe=recipe), PERCENT),
            below=50,
        )
    error = partial(tables.by_seed, "distances", "percent_error", model=PAPER)
    yield OurClaim(
        "Nonwords that are close to a word are harder to reject",
        "template error at edit distance 1 minus that at 3 or more, points",
        mean_of(error(distance=DISTANCES[0]) - error(distance=DISTANCES[-1])),
        above=0,
    )
    others = tables.rows("positions", place=[-3, -2, -1, 1, 2, 3])
    most = others.groupby("seed").surprisal.max() if len(others) else np.nan
    yield OurClaim(
        "Surprisal peaks at the vowel",
        "bits at the first vowel minus the most at any other place",
        mean_of(tables.by_seed("positions", "surprisal", place=0) - most),
        above=0,
    )

    def slope(text: str, predictor: str) -> partial[Claim]:
        measure = "bits a symbol for one standard deviation, the other predictors controlled"
        return partial(
            OurClaim, text, measure, mean_of(tables.by_seed("effects", "slope", predictor=predictor))
        )

    yield slope("Longer words are harder to predict, symbol for symbol", "length")(above=0)
    yield slope("Frequent words are easier to predict", "log frequency")(below=0)
    yield slope("Words with many neighbours are easier to predict", "neighbours")(below=0)


def _training(tables: Tables) -> Claims:
    trail = tables.rows("search")
    settled = exactly(trail.best.iloc[-1]) if len(trail) else Estimate()
    yield Claim("Doubling and halving settles on 20 to 80 hidden units", "units", settled, above=19, below=81)
    member = partial(tables.by_seed, "pool", "bits")
    yield Claim(
        "The member that validation words choose beats its pool's typical member",
        "members' mean test bits minus the chosen one's",
        mean_of(member() - member(chosen=True)),
        above=0,
    )
    bits, middle = partial(tables.by_seed, "settings", "bits"), FEATURE_SIZES[1]
    featured = bits(variant="phonetic features", hidden=middle)
    constant = pd.concat([bits(variant="constant rate", rate=rate) for rate in RATES[:2]], axis=1).min(axis=1)
    small_cost, large_cost = (
        bits(experiment="size", hidden=size, rate=RATES[-1])
        - bits(experiment="size", hidden=size, rate=RATES[0])
        for size in SIZES
    )
    for text, measure, values in (
        (
            "Phonetic features help a small hidden layer",
            f"bits saved by features at {middle} hidden units",
            bits(variant="a unit a phoneme", hidden=middle) - featured,
        ),
        (
            "With phonetic features, half the hidden units do as well",
            f"bits with a unit a phoneme and {2 * middle} hidden units, minus with features and {middle}",
            bits(variant="a unit a phoneme", hidden=2 * middle) - featured,
        ),
        (
            "Large initial weights impede learning",
            f"bits with a range of {INIT_RANGES[-1]:g} minus with {INIT_RANGES[0]:g}",
            bits(init_range=INIT_RANGES[-1]) - bits(experiment="init_range", init_range=INIT_RANGES[0]),
        ),
        (
            "A decaying rate helps",
            "bits with the better constant rate, 0.1 or 0.3, minus with 0.3 decaying",
            constant - bits(variant="decaying rate"),
        ),
        (
            "Larger hidden layers want smaller rates",
            f"cost in bits of rate {RATES[-1]} over {RATES[0]}, at {SIZES[1]} hidden units minus at "
            f"{SIZES[0]}",
            large_cost - small_cost,
        ),
    ):
        yield Claim(text, measure, mean_of(values), above=0, source="prediction")


def _ratings(tables: Tables) -> Claims:
    for sheet, rows in tables["ratings"].groupby("sheet", sort=False) if "ratings" in tables else ():
        items = rows.pivot(index=["form", "rating"], columns="model", values="score").reset_index("rating")
        r = items.corr().rating.drop("rating")
        best, random = str(r.drop(POOL).idxmax()), stream(1, "rated items")
        values = items[["rating", POOL, best]].to_numpy()
        samples = (values[random.randint(len(values), size=len(values))] for _ in range(RESAMPLES))
        # A resample of a few items may hold a single rating, and then has no correlation.
        with np.errstate(invalid="ignore", divide="ignore"):
            pool, baseline = np.transpose([np.corrcoef(sample.T)[0, 1:] for sample in samples])
        yield OurClaim(
            f"The pool's scores rise with the ratings in {sheet}",
            "Pearson's r, items resampled",
            Estimate(r[POOL], *np.nanpercentile(pool, [2.5, 97.5])),
            above=0,
        )
        yield OurClaim(
            f"The pool predicts the ratings in {sheet} better than the best baseline",
            f"the pool's r minus that of {best}, items resampled",
            Estimate(r[POOL] - r[best], *np.nanpercentile(pool - baseline, [2.5, 97.5])),
            above=0,
        )


TOPICS = {
    "successors": _successors,
    "knowledge": _knowledge,
    "training": _training,
    "baselines": _baselines,
    "ratings": _ratings,
}
