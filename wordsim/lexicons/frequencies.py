"""Word frequencies per million: from a column whose scale is known or asked for, or from wordfreq."""

import re
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, cast

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Flags
from wordsim.errors import InputError, listing
from wordsim.tables import columns, numerals
from wordsim.tables.celex import COBUILD, INL, MANNHEIM

# Each scale's description, and what undoes it: to counts if its name ends so, or else to per million.
SCALES: dict[str, tuple[str, Callable[[Doubles], Doubles]]] = {
    "per-million": ("occurrences per million", lambda values: values),
    "proportion": ("proportions", lambda values: values * 1e6),
    "counts": ("counts", lambda values: values),
    "zipf": ("Zipf values", lambda values: 10 ** (values - 3)),
    "log10": ("log10 of occurrences per million", lambda values: 10**values),
    "ln": ("ln of occurrences per million", np.exp),
    "log10-counts": ("log10 of (count + 1)", lambda values: 10**values - 1),
    "ln-counts": ("ln of counts", np.exp),
}
# The usual names of columns on each scale, best first. None leaves the scale open.
_NAMES_BY_SCALE = (
    ("per-million", "frequencypermillion"),
    (None, "frequency freq frequencies wordfrequency wordfreq wf"),
    (None, "frequenz häufigkeit frequentie fréquence frecuencia frequenza"),
    (
        "per-million",
        "permillion freqpermillion freqmillion fpm fpmw freqpm subtlwf subtlexwf subtlex wmillion",
    ),
    ("per-million", "freqfilms2 freqfilms freqlivres freqmot cobmln inlmln mannmln freqkf kffreq"),
    ("zipf", "zipf zipfvalue logfreqzipf zipffrequency zipffreq freqzipf"),
    ("counts", "freqcount count counts wordcount wffreqcount freqhal cob inl mann"),
    ("log10-counts", "lgsubtlwf lg10wf"),
    ("ln-counts", "logfreqhal"),
    (None, "logfrequency logfreq log10frequency log10freq lnfrequency lnfreq"),
)
NAMES = {name: scale for scale, names in _NAMES_BY_SCALE for name in names.split()}
# The words in the corpus behind each column. HAL's are as the English Lexicon Project states them.
CORPUS_SIZES = {
    "lgsubtlwf": 51e6,
    "freqhal": 131e6,
    "logfreqhal": 131e6,
    "cob": COBUILD,
    "inl": INL,
    "mann": MANNHEIM,
}
# Several SUBTLEX corpora share these names.
SUBTLEX_NAMES = ("freqcount", "lg10wf", "wffreqcount")
SUBTLEX_SIZES = "SUBTLEX-US has 51e6 words, -UK 201e6, -NL 43.7e6 and -DE 25.4e6"
# Parts of names that speak of a word's frequency, and of names that speak of another measure.
_OF_FREQUENCY = re.compile(
    "fr[eé][qck]|frq|häufig|zipf|subtl|million|celex|bnc|^kf|count(?!r)|occur|token|^(lg|log)|wf$"
)
_OF_ANOTHER_MEASURE = re.compile(
    "letter|phon|syll|neighb|gram|morph|char|rank|prob|length|band|group|error|rating|subjective|familiar"
    "|latency|time$|duration|^(log|lg|mean)?rt|rt$"
)
# A column of this many values shows its scale.
LONG = 20


@dataclass(frozen=True)
class Frequencies:
    """Frequencies, with the counts that they came from if they did, and notes on how they were read."""

    per_million: Doubles | None
    counts: Doubles | None = None
    notes: tuple[str, ...] = ()


def from_column(
    frame: pd.DataFrame, column: Hashable, options: Mapping[str, Any], *, spelled: bool, semicolons: bool
) -> Frequencies:
    """Read a column on its given or its named scale. `spelled` is whether rows are words."""
    name = columns.key(column)
    size = options.get("corpus_size") or CORPUS_SIZES.get(name)
    scale = options.get("scale") or _named_scale(frame, column)
    whole = scale == "counts" or bool(size and not scale)
    given = numerals.parse(frame, column, options.get("decimal"), whole=whole, semicolons=semicolons)
    if scale is None and (doubt := doubt_of_scale(given[np.isfinite(given)])):
        _ask_scale(frame, column, doubt)
    with np.errstate(over="ignore"):
        values = SCALES[scale or "counts"][1](given)
    largest = 1e6 if scale in ("zipf", "log10", "ln", "proportion") else 1e15
    wrong = np.isinf(given) | (values < 0) | (values > largest)
    numerals.refuse(frame, column, wrong, f"a frequency ({SCALES[scale][0] if scale else 'zero or more'})")
    missing = np.flatnonzero(np.isnan(values)).tolist()
    if len(missing) == len(values):
        return Frequencies(None, notes=(f"The column {column!r} is empty, so all words weigh the same.",))
    values = np.nan_to_num(values)
    scale = scale or ("counts" if size or are_past_a_million(values) else "per-million")
    note = f"Frequencies are the column {column!r}, read as {SCALES[scale][0]}"
    counts = values if scale == "counts" else None
    if scale.endswith("counts"):
        size = size or _corpus_size(frame, column, values, options.get("decimal"), spelled)
        note += f" in {size:,.0f} words"
        values = values * (1e6 / size)
    notes = [note + "."]
    if missing:
        notes.append(f"Missing frequencies count as 0 ({columns.place(frame, *missing)}).")
    return Frequencies(values, counts, tuple(notes))


def _named_scale(frame: pd.DataFrame, column: Hashable) -> str | None:
    """The scale that a column's name gives, if it gives one."""
    name = columns.key(column)
    if NAMES.get(name):
        return NAMES[name]
    if "zipf" in name:
        return "zipf"
    if re.search("log|lg|^ln|ln$", name):
        _ask_scale(frame, column, "is named like logarithms, which may be of counts or of rates per million")
    return "counts" if "count" in name and "million" not in name else None


def doubt_of_scale(values: Doubles) -> str | None:
    """Why a column with no stated scale may not be per million, if it may not."""
    if len(values) == 0 or (values == np.round(values)).all() or values.min() == values.max():
        return None
    if values.min() >= 0 and values.max() < (1 if len(values) >= LONG else 0.1):
        return f"has no value above {values.max():.2g}, as proportions have"
    # The natural logarithm of the commonest word's count is about 17.
    if len(values) >= LONG and values.max() < 18:
        return f"has no value above {values.max():.3g}, as logarithms have"
    return None


def are_past_a_million(values: Doubles) -> bool:
    """Whether values are too large to be per million, with some room for homographs."""
    return bool(values.sum() > 1.1e6 or values.max() > 2e5)


def refuse_unused(frame: pd.DataFrame, taken: Collection[Hashable]) -> None:
    """Ask about columns that look like frequencies, by their names or their long tails."""
    labels = frame.columns[~frame.columns.duplicated(keep=False)].tolist()
    found = [repr(label) for label in labels if label not in taken and _may_be_frequencies(frame, label)]
    if found:
        raise InputError(
            f"{columns.source(frame)}: the column {' or '.join(found[:8])} may hold frequencies, and would "
            "go unused. Name it with frequency=, or give frequency=False if all words are to weigh the same",
            options=["frequency"],
        )


def _may_be_frequencies(frame: pd.DataFrame, column: Hashable) -> bool:
    name = columns.key(column)
    if _OF_ANOTHER_MEASURE.search(name):
        return False
    sample = columns.sample(frame, column, 1000)
    numbers = list(filter(numerals.is_number, sample))
    values = pd.Series(numerals.rough_values(numbers)).dropna()
    if 2 * len(numbers) <= len(sample) or values.max() <= 0:
        return False
    is_unnamed = re.fullmatch(r"column\d+", name) and not values.is_monotonic_increasing
    has_long_tail = len(values) >= LONG and values.min() >= 0 and values.max() > 20 * max(values.median(), 5)
    return bool(_OF_FREQUENCY.search(name) or is_unnamed or has_long_tail)


def _ask_scale(frame: pd.DataFrame, column: Hashable, doubt: str) -> NoReturn:
    raise InputError(
        f"{columns.source(frame)}: the column {column!r} {doubt}. Give its scale= as one of "
        f"{listing(map(repr, SCALES))}",
        options=["scale"],
    )


def _corpus_size(
    frame: pd.DataFrame, column: Hashable, counts: Doubles, decimal: str | None, spelled: bool
) -> float:
    """What counts are out of: what SUBTLEX's column per million shows, or a whole corpus's sum."""
    subtlex, total = columns.key(column) in SUBTLEX_NAMES, float(counts.sum())
    if subtlex and (rates := columns.find(frame, ["subtlwf", "subtlexwf", "subtlex"])) is not None:
        rate = numerals.parse(frame, rates, decimal)[counts.argmax()]
        if 0 < rate < np.inf and total:
            return float(f"{1e6 * counts.max() / rate:.3g}")
    # A whole corpus has thousands of words, of which the commonest makes up a few percent.
    is_whole_corpus = not subtlex and len(counts) >= 5000 and counts.max() > 0.01 * total
    if is_whole_corpus or not spelled or total == 0:
        return total or 1
    raise InputError(
        f"{columns.source(frame)}: the column {column!r} holds counts, and may be an excerpt of its corpus. "
        "Give the corpus's number of words with corpus_size= "
        f"({SUBTLEX_SIZES if subtlex else f'{total:.0f} if these are all'})",
        options=["corpus_size"],
    )


def joined(words: Sequence[str], listed: Sequence[str], values: Doubles, name: str) -> Frequencies:
    """Look words up in a frequency list, whose rows of one spelling are added together."""
    totals = pd.Series(values, pd.Index(list(listed), dtype=object)).groupby(level=0, sort=False).sum()
    found = totals.reindex(pd.Index(list(words), dtype=object)).to_numpy(np.float64)
    if np.isnan(found).all():
        raise InputError(f"no word of the lexicon is in {name}. Check that it is the right frequency list")
    return Frequencies(np.nan_to_num(found), notes=(_unmatched(words, np.isnan(found), name),))


def from_wordfreq(words: Sequence[str], language: str) -> Frequencies:
    """Look words up in wordfreq."""
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    paths = wordfreq.available_languages()
    checks.choice("language", language, sorted(paths))
    # Its own look-up is slow, and gives an unlisted word such as TO-DO the frequency of its parts.
    keys = [word if word.isascii() else preprocess_text(word, cast(Any, language)) for word in words]
    wanted = set(keys)
    known: dict[str, float] = {}
    for centibels, band in enumerate(wordfreq.read_cBpack(paths[language])):
        known.update(dict.fromkeys(wanted.intersection(band), float(f"{10 ** (6 - centibels / 100):.3g}")))
    values = np.array([known.get(key, 0.0) for key in keys])
    note = f"Frequencies are wordfreq's for the language {language!r}."
    return Frequencies(values, notes=(note, _unmatched(words, values == 0, "wordfreq")))


def _unmatched(words: Sequence[str], absent: Flags, name: str) -> str:
    rows = np.flatnonzero(absent).tolist()
    examples = f" and have frequency 0: {listing(words[row] for row in rows)}" if rows else ""
    return f"{len(rows):,} of {len(words):,} words found no match in {name}{examples}."
