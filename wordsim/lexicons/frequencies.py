"""Word frequencies per million: from a column on any usual scale, or from wordfreq."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim.errors import InputError, listing
from wordsim.tables import columns, numerals

SCALES = {
    "per-million": "occurrences per million",
    "counts": "counts",
    "zipf": "Zipf values",
    "log10": "log10 of occurrences per million",
    "ln": "ln of occurrences per million",
    "log10-counts": "log10 of (count + 1)",
    "ln-counts": "ln of counts",
}
# The best name comes first. None leaves the scale to the column's sum.
NAMES: dict[str, str | None] = {
    "frequencypermillion": "per-million",
    **dict.fromkeys(("frequency", "freq", "frequencies", "wordfrequency", "wordfreq", "wf")),
    **dict.fromkeys(("frequenz", "häufigkeit", "frequentie", "fréquence", "frecuencia")),
    **dict.fromkeys(
        (
            *("permillion", "freqpermillion", "fpm", "fpmw", "freqpm", "subtlwf", "subtlexwf", "freqfilms2"),
            *("freqfilms", "freqlivres", "freqmot", "cobmln", "inlmln", "mannmln", "freqkf", "kffreq"),
        ),
        "per-million",
    ),
    **dict.fromkeys(("zipf", "zipfvalue", "logfreqzipf", "zipffrequency", "zipffreq", "freqzipf"), "zipf"),
    **dict.fromkeys(
        ("freqcount", "count", "counts", "wordcount", "wfreqcount", "freqhal", "cob", "inl", "mann"), "counts"
    ),
    **dict.fromkeys(("lgsubtlwf", "lg10wf"), "log10-counts"),
    "logfreqhal": "ln-counts",
    **dict.fromkeys(("logfrequency", "logfreq", "log10frequency", "log10freq", "lnfrequency", "lnfreq")),
}
# Excerpts of these columns are common, and their own sum says nothing of the corpus.
CORPUS_SIZES = {"lgsubtlwf": 51e6, "cob": 17.9e6}
MOST_PER_MILLION = 1.1e6


@dataclass(frozen=True)
class Frequencies:
    per_million: NDArray[np.float64] | None
    counts: NDArray[np.float64] | None = None
    notes: tuple[str, ...] = ()


def from_column(
    frame: pd.DataFrame, column: Hashable, scale: str | None, corpus_size: float | None
) -> Frequencies:
    """Read a column on the given scale, or on the one that its name or its sum implies."""
    name = columns.key(column)
    # CELEX repeats a word's count for each of its pronunciations.
    own_total = frame.attrs.get("counts_total")
    scale = scale or NAMES.get(name) or ("counts" if corpus_size or own_total else None)
    if scale is None and name.startswith(("log", "lg", "ln")):
        raise InputError(
            f"{columns.source(frame)}: the column {column!r} may hold logarithms of counts or of occurrences "
            "per million. Give scale='log10', 'ln', 'log10-counts', 'ln-counts' or 'zipf'"
        )
    given = numerals.parse(frame, column, whole=scale == "counts")
    with np.errstate(over="ignore"):
        match scale:
            case "zipf":
                values = 10 ** (given - 3)
            case "log10":
                values = 10**given
            case "log10-counts":
                values = 10**given - 1
            case "ln" | "ln-counts":
                values = np.exp(given)
            case _:
                values = given
    wrong = np.isinf(given) | (values < 0) | (values > 1e15)
    numerals.refuse(frame, column, wrong, f"a frequency ({SCALES[scale] if scale else 'zero or more'})")
    missing = np.flatnonzero(np.isnan(values)).tolist()
    if len(missing) == len(values):
        return Frequencies(None, notes=(f"The column {column!r} is empty, so all words weigh the same.",))
    values = np.nan_to_num(values)
    if scale is None:
        scale = "counts" if values.sum() > MOST_PER_MILLION else "per-million"
    note = f"Frequencies are the column {column!r}, read as {SCALES[scale]}"
    counts = values if scale == "counts" else None
    if scale.endswith("counts"):
        known = corpus_size or CORPUS_SIZES.get(name)
        total = known or own_total or values.sum() or 1
        note += f" in {total:,.0f} words" + ("" if known else " (their own sum; corpus_size= gives another)")
        values = values * (1e6 / total)
    notes = [note + "."]
    if missing:
        notes.append(f"Missing frequencies count as 0 ({columns.place(frame, *missing)}).")
    return Frequencies(values, counts, tuple(notes))


def joined(
    words: Sequence[str], listed: Sequence[str], values: NDArray[np.float64], name: str
) -> Frequencies:
    """Look words up in a frequency list, whose rows of one spelling are added together."""
    totals = pd.Series(values, pd.Index(list(listed), dtype=object)).groupby(level=0, sort=False).sum()
    found = totals.reindex(pd.Index(list(words), dtype=object)).to_numpy(np.float64)
    if np.isnan(found).all():
        raise InputError(f"no word of the lexicon is in {name}. Check that it is the right frequency list")
    return Frequencies(np.nan_to_num(found), notes=(_unmatched(words, np.isnan(found), name),))


def from_wordfreq(words: Sequence[str], language: str) -> Frequencies:
    """Look words up in wordfreq."""
    import wordfreq

    paths = wordfreq.available_languages()
    checks.choice("language", language, sorted(paths))
    # Asking word by word is slow, and would keep a dictionary of the whole language in memory.
    wanted = set(words)
    known: dict[str, float] = {}
    for centibels, band in enumerate(wordfreq.read_cBpack(paths[language])):
        known.update(dict.fromkeys(wanted.intersection(band), float(f"{10 ** (6 - centibels / 100):.3g}")))
    for word in wanted.difference(known):
        # Phrases, and spellings that wordfreq folds, need its tokenizer.
        if not (word.isascii() and word.isalpha()):
            try:
                known[word] = wordfreq.word_frequency(word, language) * 1e6
            except ImportError:
                continue
    values = np.array([known.get(word, 0.0) for word in words])
    note = f"Frequencies are wordfreq's for the language {language!r}."
    return Frequencies(values, notes=(note, _unmatched(words, values == 0, "wordfreq")))


def _unmatched(words: Sequence[str], absent: NDArray[np.bool_], name: str) -> str:
    rows = np.flatnonzero(absent).tolist()
    examples = f" and have frequency 0: {listing(words[row] for row in rows)}" if rows else ""
    return f"{len(rows):,} of {len(words):,} words found no match in {name}{examples}."
