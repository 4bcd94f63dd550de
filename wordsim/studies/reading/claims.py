"""The paper's claims, each decided over seeds from the study's tables."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from wordsim.studies.reading.experiments import COMPARED, ERROR, PRIMING_TRIALS
from wordsim.studies.reading.readers import BROAD, MISCODING, SLOTS, SLOW, SMALL, STANDARD, Tables
from wordsim.studies.reading.sheets import CONTRASTS

EARLY, LESS_PRACTISED, LESION = 20, 100, 0.2


class Claim(NamedTuple):
    """`values` has one value a seed, and is empty where the materials cannot support the claim."""

    finding: str
    measure: str
    values: "pd.Series[float]"
    above: float | None = None
    below: float | None = None
    published: float = math.nan


class _Means:
    """Means by seed over the rows of a table that have the given values."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    def rows(self, table: str, **wanted: object) -> pd.DataFrame:
        rows = self.tables.get(table)
        for column, value in ({"reader": STANDARD} | wanted).items():
            rows = rows if rows is None else rows[rows[column] == value]
        return pd.DataFrame() if rows is None else rows

    def __call__(self, table: str, value: str = ERROR, **wanted: object) -> "pd.Series[float]":
        rows = self.rows(table, **wanted)
        if rows.empty:
            return pd.Series(dtype=float)
        return pd.Series(rows.eval(value, engine="python"), dtype=float).groupby(rows.seed).mean()

    def effect(self, contrast: str, band: str, table: str = "words", **wanted: object) -> "pd.Series[float]":
        test, control = CONTRASTS[contrast]
        wanted |= {"contrast": contrast, "band": band}
        return self(table, ERROR, condition=test, **wanted) - self(table, ERROR, condition=control, **wanted)

    def interaction(self, contrast: str, **wanted: object) -> "pd.Series[float]":
        return self.effect(contrast, "low", "words", **wanted) - self.effect(
            contrast, "high", "words", **wanted
        )


def claims(tables: Tables) -> list[Claim]:
    mean = _Means(tables)
    parts = (_regularity, _accuracy, _word_classes, _nonwords, _knowledge, _variants)
    return [claim for part in parts for claim in part(mean)]


def _regularity(mean: _Means) -> Iterator[Claim]:
    low, high = mean.effect("exception", "low"), mean.effect("exception", "high")
    yield Claim(
        "Rare exception words are harder to name than regular ones",
        "error, exception − control, low frequency",
        low,
        0,
        published=2.48,
    )
    yield Claim(
        "Common exception words are hardly harder", "error, exception − control, high frequency", high, -1, 1
    )
    yield Claim("Frequency and regularity interact", "exception effect, low − high frequency", low - high, 0)
    rare, common = (
        mean("words", contrast="exception", condition="control", band=band) for band in ("low", "high")
    )
    yield Claim(
        "Rare words are harder than common ones",
        "error of regular words, low − high frequency",
        rare - common,
        0,
    )
    early = mean.effect("exception", "high", "learning", epoch=EARLY)
    yield Claim(
        "Early in training even common exceptions are harder",
        f"exception effect, high frequency, epoch {EARLY}",
        early,
        1,
    )
    less = mean.effect("exception", "low", "learning", epoch=LESS_PRACTISED)
    yield Claim(
        "Less practised readers have a larger exception effect",
        f"exception effect, low frequency, epoch {LESS_PRACTISED} − epoch 250",
        less - low,
        0,
    )
    sizes, fits = mean.rows("effect_sizes"), {}
    for seed, rows in sizes.groupby("seed") if len(sizes) else ():
        if len(rows) >= 4 and rows.people_ms.nunique() > 1 and rows.model.nunique() > 1:
            fits[seed] = rows.people_ms.corr(rows.model)
    yield Claim(
        "The model's effects are large where people's are",
        "correlation over the timed contrasts (the paper had 14 others)",
        pd.Series(fits, dtype=float),
        0,
        published=0.915,
    )


def _accuracy(mean: _Means) -> Iterator[Claim]:
    yield Claim(
        "Nearly all training words are read correctly",
        "% of words wrong",
        mean("readers", "percent_wrong"),
        below=5,
        published=2.7,
    )

    def share(kind: str) -> "pd.Series[float]":
        return 100 * mean("errors", f"kind == {kind!r}")

    # Table 1 lists 14, 25 and 24 errors of the three kinds.
    yield Claim("Some errors are regularisations", "% of errors", share("regularisation"), 0, published=22.2)
    yield Claim("Other errors put in a wrong vowel", "% of errors", share("other vowel"), 0, published=39.7)
    yield Claim(
        "Fewer errors fall on consonants than on vowels",
        "% of errors on a consonant",
        share("consonant"),
        below=50,
        published=38.1,
    )
    sounded = 100 * mean("silent_letters", f"rival_error < {ERROR}")
    yield Claim(
        "Silent letters stay silent",
        "% of such words that fit better with the letter sounded",
        sounded,
        below=5,
        published=0,
    )
    mended = 100 * mean("miscoded", f"{ERROR} < rival_error", reader=MISCODING)
    yield Claim(
        "Some miscoded words correct themselves",
        "% that fit the true vowel better than the one taught",
        mended,
        0,
        published=35.7,
    )


def _word_classes(mean: _Means) -> Iterator[Claim]:
    for band, name, published in (("low", "Rare", 0.31), ("high", "Common", 0.01)):
        effect = mean.effect("regular inconsistent", band)
        yield Claim(
            f"{name} regular words suffer little from an exception neighbour",
            f"error, regular inconsistent − control, {band} frequency",
            effect,
            -1,
            1,
            published,
        )
    low = {name: mean.effect(name, "low") for name in CONTRASTS}
    yield Claim(
        "Rare strange words are harder still than exceptions",
        "effect, strange − exception, low frequency",
        low["strange"] - low["exception"],
        0,
    )
    yield Claim(
        "Strangeness matters less in common words",
        "strange effect, low − high frequency",
        mean.interaction("strange"),
        0,
    )
    yield Claim(
        "Unique words are harder than regular ones",
        "error, unique − control, low frequency",
        low["unique"],
        0,
    )
    unique, strange = (
        mean("words", "orthographic_error", condition=name, band="low") for name in ("unique", "strange")
    )
    yield Claim(
        "Strange words look odder than unique ones",
        "orthographic error, strange − unique, low frequency",
        strange - unique,
        0,
    )
    yield Claim(
        "Rare ambiguous words are easier than exceptions",
        "effect, exception − ambiguous, low frequency",
        low["exception"] - low["ambiguous"],
        0,
    )
    yield Claim(
        "Rare ambiguous words are harder than regular inconsistent ones",
        "effect, ambiguous − regular inconsistent, low frequency",
        low["ambiguous"] - low["regular inconsistent"],
        0,
    )
    yield Claim(
        "Many neighbours help a rare word", "error, small N − large N, low frequency", low["neighborhood"], 0
    )
    yield Claim(
        "Neighbours matter less in common words",
        "neighbourhood effect, low − high frequency",
        mean.interaction("neighborhood"),
        0,
    )


def _nonwords(mean: _Means) -> Iterator[Claim]:
    inconsistent, consistent = (mean("nonwords", condition=name) for name in ("inconsistent", "consistent"))
    yield Claim(
        "Nonwords with an exception's body are harder",
        "error, inconsistent − consistent nonwords",
        inconsistent - consistent,
        0,
    )
    words = mean("regularizations", f"rival_error - {ERROR}")
    yield Claim("Exception words are not regularised", "error, regularised − true pronunciation", words, 0)
    nonwords = mean("nonwords", f"analogy_error - {ERROR}", has_analogy=True)
    yield Claim(
        "Nonwords made from exceptions are read regularly",
        "error, exceptional − regular pronunciation",
        nonwords,
        0,
    )
    yield Claim(
        "That preference is weaker than the words' own",
        "preference of words − preference of nonwords",
        words - nonwords,
        0,
    )
    slots, triples = (100 * mean("free_reading", "acceptable", reader=name) for name in (SLOTS, STANDARD))
    yield Claim(
        "Beyond the paper: the onset-vowel-coda coding reads more nonwords",
        "% read acceptably, onset-vowel-coda − triples",
        slots - triples,
        0,
    )


def _knowledge(mean: _Means) -> Iterator[Claim]:
    def change(prime: str) -> "pd.Series[float]":
        return mean("priming", prime=prime, trial=PRIMING_TRIALS) - mean("priming", prime=prime, trial=0)

    measure = f"change in the error for TINT over {PRIMING_TRIALS} trials"
    yield Claim("Training on TINT helps TINT", measure, change("tint"), below=0, published=-6.42)
    yield Claim("Training on the rhyme MINT helps TINT", measure, change("mint"), below=0)
    yield Claim("Training on TENT helps TINT", measure, change("tent"), below=0)
    yield Claim("Training on the exception PINT harms TINT", measure, change("pint"), 0)
    yield Claim("Training on the unrelated RASP does little to TINT", measure, change("rasp"), -0.5, 0.5)
    units, on, shared = mean.rows("hidden_units"), {}, {}
    for seed, rows in units.groupby("seed") if len(units) else ():
        lint, mint, said = (set(rows.unit[rows.word == word]) for word in COMPARED)
        on[seed], shared[seed] = len(lint), len(lint & mint) - len(lint & said)
    yield Claim(
        "A word turns on few of the 200 hidden units",
        "units on for LINT",
        pd.Series(on, dtype=float),
        0,
        50,
        23,
    )
    yield Claim(
        "Similar words share hidden units",
        "units that LINT shares with MINT − with SAID",
        pd.Series(shared, dtype=float),
        0,
        published=13,
    )
    plain, mixed = (
        mean("lexical_decision", "d_prime", list=f"{kind} strange words") for kind in ("without", "with")
    )
    yield Claim(
        "Orthographic error tells words from nonwords", "d′ on the list without strange words", plain, 0
    )
    yield Claim(
        "Strange words make that decision harder", "d′, without − with strange words", plain - mixed, 0
    )


def _variants(mean: _Means) -> Iterator[Claim]:
    def more_wrong(reader: str) -> "pd.Series[float]":
        return mean("readers", "percent_wrong", reader=reader) - mean("readers", "percent_wrong")

    yield Claim(
        "The learning rate matters little",
        "% of words wrong, rate 0.025 − rate 0.05",
        more_wrong(SLOW),
        -2,
        2,
    )
    yield Claim(
        "Frequency and regularity interact under a broader range of frequencies",
        "exception effect, low − high frequency, square-root weighting",
        mean.interaction("exception", reader=BROAD),
        0,
    )
    yield Claim(
        "With 100 hidden units more words are misread, as in dyslexia",
        "% of words wrong, 100 − 200 hidden units",
        more_wrong(SMALL),
        0,
    )
    common = mean.effect("exception", "high", reader=SMALL) - mean.effect("exception", "high")
    yield Claim(
        "With 100 hidden units common exceptions stay hard",
        "exception effect, high frequency, 100 − 200 hidden units",
        common,
        0,
    )

    def lost(condition: str) -> "pd.Series[float]":
        before, after = (
            mean("lesions", "percent_correct", share=share, band="low", condition=condition)
            for share in (0, LESION)
        )
        return before - after

    damage = f"{LESION:.0%} of hidden units removed"
    yield Claim(
        "Beyond the paper: a lesion harms rare exceptions most, as in surface dyslexia",
        f"points of accuracy lost, exception − control, {damage}",
        lost("exception") - lost("control"),
        0,
    )
    regularized, wrong = (
        mean("lesions", column, share=LESION, condition="exception") for column in ("regularized", "wrong")
    )
    yield Claim(
        "Beyond the paper: after a lesion most misread exceptions are regularised, as in surface dyslexia",
        f"% of misread exceptions, {damage}",
        100 * regularized / wrong,
        50,
    )
