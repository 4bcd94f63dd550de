"""The claims about reading, each decided over seeds from the study's tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from wordsim.studies.findings import CORRELATION, PERCENT, Claim, Claims, mean_of
from wordsim.studies.reading import our_claims, published
from wordsim.studies.reading.design import BROAD, SLOW, SMALL, STANDARD
from wordsim.studies.reading.development import INTACT
from wordsim.studies.reading.experiments import COMPARED, ERROR, PRIMING_TRIALS
from wordsim.studies.results import Tables

EARLY, LESS_PRACTISED, LESION = 20, 100, 0.2


def claims(tables: Tables) -> Iterator[tuple[str, Claim]]:
    """Every claim under its topic. A small or absent effect says nothing unless the reader has learned."""
    learned = "the reader gets most of its words right", bool(_wrong(tables).mean() < 50)
    for topic, claims_of in TOPICS.items():
        for claim in claims_of(tables):
            yield topic, replace(claim, provided=learned)
    yield from our_claims.claims(tables)


def _wrong(tables: Tables, reader: str = STANDARD) -> "pd.Series[float]":
    return tables.by_seed("readers", "percent_wrong", reader=reader)


def _effect(tables: Tables, contrast: str, band: str, reader: str = STANDARD) -> "pd.Series[float]":
    return tables.by_seed("effects", "effect", reader=reader, contrast=contrast, band=band)


def _interaction(tables: Tables, contrast: str, reader: str = STANDARD) -> "pd.Series[float]":
    return _effect(tables, contrast, "low", reader) - _effect(tables, contrast, "high", reader)


def _effect_claim(tables: Tables, text: str, contrast: str, band: str) -> partial[Claim]:
    """A claim, still without its bounds, on a contrast's effect: beside the paper's and people's."""
    rows = tables.rows("effects", reader=STANDARD, contrast=contrast, band=band)
    known = {name: rows[name].iloc[0] for name in ("published", "people_ms") if len(rows)}
    measure, estimate = (
        f"error, {contrast} − control, {band} frequency",
        mean_of(_effect(tables, contrast, band)),
    )
    return partial(Claim, text, measure, estimate, least_tolerance=0.25, **known)


def _regularity(tables: Tables) -> Claims:
    text = "Rare exception words are harder to name than regular ones"
    yield _effect_claim(tables, text, "exception", "low")(above=0)
    yield _effect_claim(tables, "Common exception words are hardly harder", "exception", "high")(
        above=-1, below=1
    )
    yield Claim(
        "Frequency and regularity interact",
        "exception effect, low − high frequency",
        mean_of(_interaction(tables, "exception")),
        above=0,
    )
    regular = partial(
        tables.by_seed, "words", ERROR, reader=STANDARD, contrast="exception", condition="control"
    )
    yield Claim(
        "Rare words are harder than common ones",
        "error of regular words, low − high frequency",
        mean_of(regular(band="low") - regular(band="high")),
        above=0,
    )
    effect_at = partial(tables.by_seed, "learning_effects", "effect", reader=STANDARD, contrast="exception")
    yield Claim(
        "Early in training even common exceptions are harder",
        f"exception effect, high frequency, epoch {EARLY}",
        mean_of(effect_at(band="high", epoch=EARLY)),
        above=1,
    )
    yield Claim(
        "Less practised readers have a larger exception effect",
        f"exception effect, low frequency, epoch {LESS_PRACTISED} − epoch 250",
        mean_of(effect_at(band="low", epoch=LESS_PRACTISED) - _effect(tables, "exception", "low")),
        above=0,
        source="prediction",
    )
    sizes = tables.rows("effect_sizes")
    fits = [
        rows.people_ms.corr(rows.effect)
        for _, rows in (sizes.groupby("seed") if len(sizes) else ())
        if len(rows) >= 4 and rows.people_ms.nunique() > 1 and rows.effect.nunique() > 1
    ]
    yield Claim(
        "The model's effects are large where people's are",
        "correlation over the timed contrasts (the paper had 14 others)",
        mean_of(fits, CORRELATION),
        above=0,
        published=0.915,
    )


def _errors(tables: Tables) -> Claims:
    wrong = mean_of(_wrong(tables), PERCENT)
    yield Claim(
        "Nearly all training words are read correctly", "% of words wrong", wrong, below=5, published=2.7
    )
    share = {
        kind: mean_of(tables.by_seed("error_kinds", "percent_of_errors", kind=kind), PERCENT)
        for kind in published.ERROR_KINDS
    }
    for kind, text in (
        ("regularisation", "A fair share of errors are regularisations"),
        ("other vowel", "A fair share of errors put in another wrong vowel"),
    ):
        yield Claim(text, "% of errors", share[kind], above=10, published=published.ERROR_KINDS[kind])
    yield Claim(
        "Fewer errors fall on consonants than on vowels",
        "% of errors on a consonant",
        share["consonant"],
        below=50,
        published=published.ERROR_KINDS["consonant"],
    )
    silent = tables.rows("silent_letters")
    yield Claim(
        "Silent letters stay silent",
        "% of such words that fit better with the letter sounded",
        mean_of(100 * silent.preference.lt(0).groupby(silent.seed).mean() if len(silent) else [], PERCENT),
        below=5,
        published=0,
        least_tolerance=1,
    )
    yield Claim(
        "Some miscoded words correct themselves",
        "% whose best fit is the true pronunciation, and not the one taught",
        mean_of(tables.by_seed("miscoded", "percent_corrected"), PERCENT),
        above=10,
        published=published.SELF_CORRECTIONS,
    )


def _word_classes(tables: Tables) -> Claims:
    for band, name in (("low", "Rare"), ("high", "Common")):
        text = f"{name} regular words suffer little from an exception neighbour"
        yield _effect_claim(tables, text, "regular inconsistent", band)(above=-1, below=1)
    rare = partial(_effect, tables, band="low")
    odd = partial(tables.by_seed, "words", "orthographic_error", reader=STANDARD, band="low")
    for text, measure, values in (
        (
            "Rare strange words are harder still than exceptions",
            "effect, strange − exception, low frequency",
            rare("strange") - rare("exception"),
        ),
        (
            "Strangeness matters less in common words",
            "strange effect, low − high frequency",
            _interaction(tables, "strange"),
        ),
        (
            "Unique words are harder than regular ones",
            "error, unique − control, low frequency",
            rare("unique"),
        ),
        (
            "Strange words look odder than unique ones",
            "orthographic error, strange − unique, low frequency",
            odd(condition="strange") - odd(condition="unique"),
        ),
        (
            "Rare ambiguous words are easier than exceptions",
            "effect, exception − ambiguous, low frequency",
            rare("exception") - rare("ambiguous"),
        ),
        (
            "Rare ambiguous words are harder than regular inconsistent ones",
            "effect, ambiguous − regular inconsistent, low frequency",
            rare("ambiguous") - rare("regular inconsistent"),
        ),
        ("Many neighbours help a rare word", "error, small N − large N, low frequency", rare("neighborhood")),
        (
            "Neighbours matter less in common words",
            "neighbourhood effect, low − high frequency",
            _interaction(tables, "neighborhood"),
        ),
    ):
        yield Claim(text, measure, mean_of(values), above=0)
    for band, name in (("low", "Rare"), ("high", "Common")):
        if len(_effect(tables, "inconsistent", band)):
            text = f"{name} words of inconsistent spelling are harder than consistent ones"
            yield _effect_claim(tables, text, "inconsistent", band)(above=0, source="ours")


def _nonwords(tables: Tables) -> Claims:
    error = partial(tables.by_seed, "nonwords", ERROR)
    words, nonwords = (tables.by_seed(name, "preference") for name in ("regularizations", "analogies"))
    for text, measure, values in (
        (
            "Nonwords with an exception's body are harder",
            "error, inconsistent − consistent nonwords",
            error(condition="inconsistent") - error(condition="consistent"),
        ),
        ("Exception words are not regularised", "error, regularised − true pronunciation", words),
        (
            "Nonwords made from exceptions are read regularly",
            "error, exceptional − regular pronunciation",
            nonwords,
        ),
        (
            "That preference is weaker than the words' own",
            "preference of words − of nonwords",
            words - nonwords,
        ),
    ):
        yield Claim(text, measure, mean_of(values), above=0)
    slots = tables.by_seed("impairments", "percent_correct", reader=INTACT, word_type="nonword")
    yield Claim(
        "The onset-vowel-coda coding reads more nonwords",
        "% read acceptably, onset-vowel-coda − triples",
        mean_of(slots - tables.by_seed("free_reading", "percent_correct"), (-100, 100)),
        above=0,
        source="ours",
    )


def _knowledge(tables: Tables) -> Claims:
    trials = PRIMING_TRIALS[-1]

    def primed(text: str, prime: str) -> partial[Claim]:
        change = mean_of(tables.by_seed("priming", "change", prime=prime, trials=trials))
        return partial(Claim, text, f"change in the error for TINT over {trials} trials", change)

    yield primed("Training on TINT helps TINT", "tint")(below=0, published=published.REPETITION)
    yield primed("Training on the rhyme MINT helps TINT", "mint")(below=0)
    yield primed("Training on TENT helps TINT", "tent")(below=0)
    yield primed("Training on the exception PINT harms TINT", "pint")(above=0)
    yield primed("Training on the unrelated RASP does little to TINT", "rasp")(above=-0.5, below=0.5)
    units, on, shared = tables.rows("hidden_units"), [], []
    for _, rows in units.groupby("seed") if len(units) else ():
        lint, mint, said = (set(rows.unit[rows.word == word]) for word in COMPARED)
        on.append(len(lint))
        shared.append(len(lint & mint) - len(lint & said))
    yield Claim(
        "A word turns on few of the 200 hidden units",
        "units on for LINT",
        mean_of(on, (0, 200)),
        above=0,
        below=50,
        published=23,
    )
    yield Claim(
        "Similar words share hidden units",
        "units that LINT shares with MINT − with SAID",
        mean_of(shared),
        above=0,
        published=13,
    )


def _decisions(tables: Tables) -> Claims:
    plain, mixed = (
        tables.by_seed("lexical_decision", "d_prime", list=f"{kind} strange words")
        for kind in ("without", "with")
    )
    # The criterion is the best for the list, which lifts d′ above 0 even by chance.
    text = "Orthographic error tells words from nonwords"
    yield Claim(text, "d′ on the list without strange words", mean_of(plain), above=1)
    text = "Strange words make that decision harder"
    yield Claim(text, "d′, without − with strange words", mean_of(plain - mixed), above=0)


def _variants(tables: Tables) -> Claims:
    yield Claim(
        "The learning rate matters little",
        "% of words wrong, rate 0.025 − rate 0.05",
        mean_of(_wrong(tables, SLOW) - _wrong(tables)),
        above=-2,
        below=2,
    )
    for text, measure, values in (
        (
            "Frequency and regularity interact under a broader range of frequencies",
            "exception effect, low − high frequency, square-root weighting",
            _interaction(tables, "exception", BROAD),
        ),
        (
            "With 100 hidden units more words are misread, as in dyslexia",
            "% of words wrong, 100 − 200 hidden units",
            _wrong(tables, SMALL) - _wrong(tables),
        ),
        (
            "With 100 hidden units common exceptions stay hard",
            "exception effect, high frequency, 100 − 200 hidden units",
            _effect(tables, "exception", "high", SMALL) - _effect(tables, "exception", "high"),
        ),
    ):
        yield Claim(text, measure, mean_of(values), above=0)


def _lesions(tables: Tables) -> Claims:
    correct = partial(tables.by_seed, "lesions", "percent_correct", band="low")
    exceptions, controls = (
        correct(share=0, condition=condition) - correct(share=LESION, condition=condition)
        for condition in ("exception", "control")
    )
    damage = f"{LESION:.0%} of hidden units removed"
    yield Claim(
        "Losing hidden units harms rare exceptions most, as in surface dyslexia",
        f"points of accuracy lost, exception − control, {damage}",
        mean_of(exceptions - controls, (-100, 100)),
        above=0,
        source="ours",
    )
    regularized, wrong = (
        tables.by_seed("lesions", column, share=LESION, condition="exception")
        for column in ("regularized", "wrong")
    )
    yield Claim(
        "After that loss most misread exceptions are regularised, as in surface dyslexia",
        f"% of misread exceptions, {damage}",
        mean_of(100 * regularized / wrong, PERCENT),
        above=50,
        source="ours",
    )


TOPICS = {
    "regularity": _regularity,
    "errors": _errors,
    "word classes": _word_classes,
    "nonwords": _nonwords,
    "knowledge": _knowledge,
    "lexical decision": _decisions,
    "variants": _variants,
    "lesions": _lesions,
}
