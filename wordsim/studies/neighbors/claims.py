"""The claims about neighbours, each decided from the study's tables."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from wordsim.neighbors.toy_networks import TABLE_A1
from wordsim.studies.findings import Claim, Claims, Estimate, exactly, mean_of
from wordsim.studies.neighbors.experiments import EFFECTS, IDENTICAL, NOISE, OWN_PRIME
from wordsim.studies.neighbors.materials import ONE_REPLACED, SWAPPED, TWO_REPLACED
from wordsim.studies.regression import slope
from wordsim.studies.results import Tables

TABLE_ONE = {
    "visual": "Neighbours speed written word recognition",
    "frequent_neighbor": "More frequent neighbours slow written word recognition",
    "spoken": "Neighbours slow spoken word recognition",
    "production": "Neighbours speed word production",
    "near_recognition": "A near semantic neighbour slows recognition",
    "distant_recognition": "Distant semantic neighbours speed recognition",
    "near_production": "A near semantic neighbour slows production",
    "distant_production": "Distant semantic neighbours speed production",
}
UNITS = {
    "frequent_neighbor": "cycles, with minus without",
    "transposed_neighbor": "cycles, with minus without",
    "clustering": "cycles, fully clustered minus unclustered",
}
# What the paper's "almost" is taken to mean, in per cent.
ALMOST_ALL = 90
# Over thousands of words the faintest slope is clear of zero. To count, one must pass this share of the
# standard deviation of the words' times, which in people is about a millisecond.
LEAST = 0.01


def claims(tables: Tables) -> Iterator[tuple[str, Claim]]:
    """Every claim under its topic."""
    return ((topic, claim) for topic, claims_of in TOPICS.items() for claim in claims_of(tables))


def _signed(text: str, measure: str, estimate: Estimate, sign: float, least: float = 0) -> Claim:
    bound = float(f"{least:.2g}")
    return (
        Claim(text, measure, estimate, above=bound)
        if sign > 0
        else Claim(text, measure, estimate, below=0 - bound)
    )


def _simulations(tables: Tables) -> Claims:
    effects = tables["effects"]
    text = "One network gives all eight effects of neighbours, helpful and harmful"
    yield Claim(text, "effects with the published sign", exactly(effects.holds.sum()), above=7, published=8)
    changes = effects.test_cycles - effects.control_cycles
    for name, change, sign in zip(effects.effect, changes, effects.published_sign, strict=True):
        yield _signed(TABLE_ONE[name], "cycles, test minus control", exactly(change), sign)
    shared, unshared = -tables["phonemes"].effect
    yield Claim(
        "In production, the shared phoneme gains most",
        "cycles gained by the shared phoneme minus those gained by the other",
        exactly(shared - unshared),
        above=0,
    )
    yield Claim("In production, the unshared phoneme gains too", "cycles gained", exactly(unshared), above=0)


def _principle(tables: Tables) -> Claims:
    peaks, harmful = tables["effects"].neighbor_peak, tables["effects"].published_sign > 0
    yield Claim(
        "Across the eight effects, harmful neighbours are more active than helpful ones",
        "lowest peak of a harmful neighbour minus highest peak of a helpful one",
        exactly(peaks[harmful].min() - peaks[~harmful].max()),
        above=0,
    )
    yield Claim(
        "The effects need sigmoid inhibition",
        "most effects that plain inhibition gives, over 1,000 settings",
        exactly(tables["plain_inhibition"].effects.max()),
        below=8,
    )
    curves = tables["principle"]
    yield Claim(
        "Weakly active neighbours help",
        "% of trials that are speeded, of those whose neighbours peak below 0.1",
        exactly(100 * curves.effect[curves.neighbor_peak.between(0, 0.1, "neither")].lt(0).mean()),
        above=99,
        source="prediction",
    )
    for task, curve in curves.groupby("task", sort=False):
        yield Claim(
            f"Strongly active neighbours hinder, in the {task} task",
            "effect in cycles of the most active neighbours that still allow a response",
            exactly(curve.effect.iloc[curve.neighbor_peak.argmax()]),
            above=0,
            source="prediction",
        )


def _robustness(tables: Tables) -> Claims:
    single, survives = tables["one_at_a_time"], tables["joint_sample"][list(TABLE_ONE)] == "survives"
    in_table, retuned = single.parameter.isin(list(TABLE_A1)), single.effects_retuned == 8

    def almost_all(text: str, kept: "pd.Series[bool]") -> Claim:
        return Claim(text, f"% of {len(kept):,} settings", exactly(100 * kept.mean()), above=ALMOST_ALL)

    yield almost_all(
        "All effects survive a change of up to 50% in any one weight or decay", single.effects[in_table] == 8
    )
    yield almost_all(
        "All effects survive any one such change if the frequency factor is retuned", retuned[in_table]
    )
    yield almost_all(
        "The sigmoid's steepness and crossover are not critical, given such retuning", retuned[~in_table]
    )
    yield Claim(
        "The spoken effect does not depend on the overlap between phonemes",
        "smallest effect in cycles, over overlaps of 0 to 15 cycles (the paper's is 6)",
        exactly(tables["overlap"].effect.to_numpy().min()),
        above=0,
    )
    for text, kept in (
        ("All effects survive changes of up to 50% in all weights and decays at once", survives),
        (
            "The seven effects that need no frequency factor survive joint changes",
            survives.drop(columns="frequent_neighbor"),
        ),
    ):
        yield replace(almost_all(text, kept.all(axis=1)), source="ours")
    yield Claim(
        "Distant semantic neighbours help even when each shares different features",
        "cycles, test minus control, in the task where they help more",
        exactly(tables["scattered_features"].effect.to_numpy().min()),
        below=0,
        source="ours",
    )


def _real_size(tables: Tables) -> Claims:
    agreements = []
    for effect in EFFECTS:
        text, measure = (
            f"In a real lexicon, {effect.claim}",
            UNITS.get(effect.predictor, "cycles for each doubling"),
        )
        rows = tables.rows("real_effects", task=effect.task, predictor=effect.predictor)
        if rows.empty:
            yield _signed(text, measure, Estimate(), effect.sign)
            continue
        row = rows.iloc[0]
        claim = _signed(
            text, measure, Estimate(row.cycles, row.low, row.high), effect.sign, LEAST * row.spread
        )
        yield replace(claim, source="prediction", people_ms=row.people_ms)
        if row.people_low * row.people_high > 0:
            agreement = _signed(
                f"The network agrees with people in {row.sheet} on whether {effect.claim}",
                f"that effect in ms, at {row.ms_per_cycle:.1f} ms a cycle (equal spreads)",
                Estimate(*row.ms_per_cycle * row[["cycles", "low", "high"]]),
                row.people_ms,
                LEAST * row.spread * row.ms_per_cycle,
            )
            agreements.append(replace(agreement, source="ours", people_ms=row.people_ms))
    yield from agreements
    yield Claim(
        "In a real lexicon, with noise, neighbours make production less error-prone",
        f"percentage points of errors for each doubling, with noise of {NOISE}",
        mean_of(tables.by_seed("noisy_production", "effect")),
        below=0,
        source="ours",
    )


def _decisions(tables: Tables) -> Claims:
    yield Claim(
        "Nonwords with many neighbours take longer to reject",
        "cycles for each doubling, length controlled, over nonwords with one letter replaced",
        slope(tables.rows("nonwords", kind=ONE_REPLACED), "cycles", "neighbors", []),
        above=0,
        source="ours",
    )
    yield Claim(
        "A word with two letters swapped takes longer to reject than one with those two replaced",
        "cycles, swapped minus replaced, over pairs that are both rejected",
        _paired(tables.rows("nonwords"), "cycles", SWAPPED, TWO_REPLACED),
        above=0,
        source="ours",
    )


def _priming(tables: Tables) -> Claims:
    trials = tables.rows("priming", kind=ONE_REPLACED)
    density = _signed(
        "A nonword neighbour primes a word less when the word has many neighbours",
        "cycles of priming for each doubling, length and frequency controlled, over words",
        slope(trials, "priming", "neighbors", ["frequency"]),
        -1,
        LEAST * trials.cycles.std() if len(trials) > 1 else 0,
    )
    yield replace(density, source="ours")
    yield Claim(
        "A word gains more from being its own prime than a nonword does",
        "cycles of priming, word minus the nonword made from it, over pairs",
        _paired(tables.rows("priming"), "priming", IDENTICAL, OWN_PRIME),
        above=0,
        source="ours",
    )


def _listening(tables: Tables) -> Claims:
    yield Claim(
        "A spoken word is recognised later, the later it parts from all other words",
        "cycles for each phoneme to that point, length, frequency and neighbours controlled, over words",
        slope(tables.rows("words", task="spoken"), "cycles", "uniqueness", ["frequency", "neighbors"]),
        above=0,
        source="ours",
    )


def _paired(items: pd.DataFrame, column: str, kind: str, other: str) -> Estimate:
    """One kind of item less another. Both are in the order of the words that they were made from."""
    if items.empty:
        return Estimate()
    return mean_of(
        items[column][items.kind == kind].to_numpy() - items[column][items.kind == other].to_numpy()
    )


TOPICS = {
    "simulations": _simulations,
    "principle": _principle,
    "robustness": _robustness,
    "real size": _real_size,
    "decisions": _decisions,
    "priming": _priming,
    "listening": _listening,
}
