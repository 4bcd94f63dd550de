"""Our own claims about the readers that came after the paper's."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from wordsim.studies.findings import Claim, Claims, Estimate, mean_of
from wordsim.studies.reading.development import FEW_UNITS, INTACT, LATE_ENTRY, NOISY_SOUNDS
from wordsim.studies.regression import slope
from wordsim.studies.results import Tables

POINTS = (-100, 100)
MILD, LOST_UNITS = 0.5, 0.2


def claims(tables: Tables) -> Iterator[tuple[str, Claim]]:
    """Every claim under its topic, provided that the intact reader of that topic has learned."""
    regular = tables.by_seed("impairments", "percent_correct", reader=INTACT, word_type="regular").mean()
    new_words = tables.rows("new_words")
    slots_learned = "the intact reader gets most regular words right", bool(regular > 50)
    window_learned = (
        "it gets most new words' sounds right",
        bool(len(new_words) and new_words.error.isin(["correct", "wrong stress"]).mean() > 0.5),
    )
    for topic, claims_of, learned in (
        ("long words", _long_words, window_learned),
        ("naming times", _naming_times, None),
        ("acquired dyslexia", _acquired, slots_learned),
        ("developmental dyslexia", _developmental, slots_learned),
        ("age of acquisition", _acquisition, slots_learned),
    ):
        for claim in claims_of(tables):
            yield topic, replace(claim, source="ours", provided=learned)


def _long_words(tables: Tables) -> Claims:
    known, letters = tables.rows("known_words"), tables.rows("new_letters")
    second_syllable, neighbors = Estimate(), slope(known, "log_error", "neighbors", ["frequency"])
    if "stress" in known:
        two = known[known.syllables == 2].dropna(subset="stress")
        second_syllable = slope(
            two.assign(second=two.stress.str[0] != "1"), "log_error", "second", ["frequency", "neighbors"]
        )
    controlled = "length and frequency controlled, over trained words"
    yield Claim(
        "Two-syllable words are harder when stressed on the second syllable",
        f"log₁₀ error, second − first, {controlled}",
        second_syllable,
        above=0,
    )
    yield Claim(
        "Words with many neighbours are easier to read",
        f"log₁₀ error for each doubling, {controlled}",
        neighbors,
        below=0,
    )
    yield Claim(
        "In new words, the vowels are harder to read than the other letters",
        "a letter's surprisal in nats, vowels − others, over held-out words",
        mean_of(letters["vowels"] - letters["other letters"] if "vowels" in letters else []),
        above=0,
    )


def _naming_times(tables: Tables) -> Claims:
    for row in tables.rows("naming", predictor="window reader").to_dict("records"):
        yield Claim(
            f"The window reader's error rises with the times in {row['sheet']}",
            f"Pearson's r over {row['items']:,} words, adding {100 * row['added_r2']:.1f} points of R² to "
            "the regression",
            Estimate(row["r"], row["low"], row["high"]),
            above=0,
        )


def _acquired(tables: Tables) -> Claims:
    def lost(word_type: str, layer: str, before: float, after: float) -> "pd.Series[float]":
        correct = partial(tables.by_seed, "severity", "percent_correct", layer=layer, word_type=word_type)
        return correct(share=before) - correct(share=after)

    mild = partial(lost, layer="semantics", before=0, after=MILD)
    for text, measure, values in (
        (
            "A mild loss of meaning harms rare exceptions more than regular words",
            "points lost with half the support, rare exceptions − regular words",
            mild("rare exception") - mild("regular"),
        ),
        (
            "A mild loss harms rare exceptions more than common ones",
            "points lost with half the support, rare − common exceptions",
            mild("rare exception") - mild("common exception"),
        ),
        (
            "Common exceptions fail mainly once the loss is severe",
            "points lost with the second half of the support − with the first",
            lost("common exception", "semantics", MILD, 1) - mild("common exception"),
        ),
        (
            "Losing hidden units harms nonwords more than exceptions, the reverse of surface dyslexia",
            f"points lost with {LOST_UNITS:.0%} of the hidden units, nonwords − rare exceptions",
            lost("nonword", "hidden", 0, LOST_UNITS) - lost("rare exception", "hidden", 0, LOST_UNITS),
        ),
    ):
        yield Claim(text, measure, mean_of(values, POINTS), above=0)


def _developmental(tables: Tables) -> Claims:
    def lost(reader: str, word_type: str) -> "pd.Series[float]":
        correct = partial(tables.by_seed, "impairments", "percent_correct", word_type=word_type)
        return correct(reader=INTACT) - correct(reader=reader)

    for text, reader, worse, better in (
        ("Too few hidden units give the surface pattern", FEW_UNITS, "rare exception", "nonword"),
        (
            "Noise in the sound units gives the phonological pattern",
            NOISY_SOUNDS,
            "nonword",
            "rare exception",
        ),
    ):
        measure = f"points below the intact reader, {worse}s − {better}s"
        yield Claim(text, measure, mean_of(lost(reader, worse) - lost(reader, better), POINTS), above=0)


def _acquisition(tables: Tables) -> Claims:
    error = partial(tables.by_seed, "acquisition", "log_error")
    regular, exception = (
        error(word_class=name, learned="late") - error(word_class=name, learned="early")
        for name in ("regular", "exception")
    )
    measure = f"log₁₀ error, entering after epoch {LATE_ENTRY} − from the start"
    for text, effect in (("regular words", regular), ("exceptions", exception)):
        yield Claim(
            f"At equal exposure, {text} that were learned late are harder", measure, mean_of(effect), above=0
        )
    text = "Age of acquisition matters more for exceptions"
    yield Claim(text, "that effect, exceptions − regular words", mean_of(exception - regular), above=0)
