"""Turning a table's columns into a lexicon's spellings, phonemes, stress and frequencies."""

import re
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import chain
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim.errors import InputError, listing, warn
from wordsim.lexicons import forms, frequencies, roles
from wordsim.lexicons.sheets import Sheet
from wordsim.phonology import shown, vowels
from wordsim.phonology.notation import BREAK, NOTATIONS
from wordsim.phonology.readings import Readings
from wordsim.phonology.symbols import checked_lengths
from wordsim.tables import choices, columns

NO_FREQUENCIES = "There are no frequencies, so all words weigh the same."
_CONTROL = re.compile("[\x01-\x1f\x7f]")


class Options(TypedDict, total=False):
    """How a table becomes a lexicon. `read_lexicon` explains each."""

    word: str | int | None
    phonemes: str | int | None
    stress: str | int | None
    frequency: str | int | None
    scale: str | None
    corpus_size: float | None
    notation: str | None
    separator: str | None
    digraphs: str | Sequence[str] | None
    language: str | None
    decimal: str | None
    skip_incomplete: bool
    name: str | None


def interpret(
    frame: pd.DataFrame, given: Options, semicolons: bool = False, language: str | None = None
) -> dict[str, Any]:
    """The fields of the `Lexicon` that a table describes.

    `semicolons` is whether they parted its file's cells. `language` is the option of that name, for a table
    that is not to get wordfreq's frequencies.
    """
    options = _checked(frame, given)
    sheet, language = Sheet(frame, options), language or options.get("language")
    options |= sheet.chosen
    notes = list(frame.attrs.get("notes", ()))
    word, sound, stress = sheet.column("word"), sheet.column("phonemes"), sheet.named("stress")
    if word is None and sound is None:
        raise roles.no_column(frame, "word", "phonemes")
    if word is None:
        notes.append("There is no column of spellings.")
    elif sound is not None and _is_empty(frame, sound):
        notes.append(f"The column {sound!r} is empty, so there are no pronunciations.")
        sound = None
    words = None
    if word is not None:
        words = _spellings(frame, word, options, language)
        if sound is None and "phonemes" not in options:
            _warn_if_merged(frame, word)
        notes.append(f"Spellings are the column {word!r}.")
    # A row of the table gives the lexicon a row for each of its readings, or none.
    rows = [row for row in range(len(frame)) if words is None or words[row]]
    fields: dict[str, Any] = {}
    if sound is not None:
        found = _readings(frame, sound, words, options)
        notes.append(f"Phonemes are the column {sound!r}, read as {NOTATIONS[found.notation].description}.")
        rows = found.rows
        fields, stress = _sounds(frame.iloc[rows], found, stress, sheet.leaves_out("stress"))
        if stress is not None:
            notes.append(f"Stress is the column {stress!r}.")
    if not rows:
        raise InputError(f"{columns.source(frame)} has no complete row")
    if lost := np.flatnonzero(np.bincount(rows, minlength=len(frame)) == 0).tolist():
        where = columns.place(frame, *lost)
        notes.append(
            f"Left out {len(lost):,} of {len(frame):,} rows with no word or readable phonemes ({where})."
        )
        warn(notes[-1])
    checks.within_limit("the number of different letters", len(set("".join(words or ()))), limits.SYMBOLS)

    frequency = _frequency_column(frame, options.get("frequency"), [word, sound, stress])
    rates = _frequencies(frame, frequency, (word, sound, stress), words, options, semicolons)
    unused = [
        label not in (word, sound, stress, frequency) and not choices.is_choice(label) for label in frame
    ]
    others = frame.iloc[rows, unused].reset_index(drop=True)
    others.attrs = {}
    return fields | {
        "words": words and tuple(map(words.__getitem__, rows)),
        "frequencies": None if rates.per_million is None else rates.per_million[rows],
        "counts": None if rates.counts is None else rates.counts[rows],
        "name": str(options.get("name") or frame.attrs.get("name", "lexicon")),
        "notes": (*notes, *rates.notes),
        "language": language,
        "_others": others if others.shape[1] else None,
    }


def _checked(frame: pd.DataFrame, given: Options) -> dict[str, Any]:
    """The options that were given. `Sheet` checks those that lexicons share with items."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a DataFrame, not {frame!r:.60}")
    checks.within_limit("the number of rows", len(frame), limits.ROWS)
    if len(frame) == 0:
        raise InputError(f"{columns.source(frame)} has no rows, and a lexicon needs at least one")
    for name in given:
        checks.choice("an option", name, Options.__annotations__)
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if "scale" in options:
        checks.choice("scale", options["scale"], frequencies.SCALES)
    if "corpus_size" in options:
        checks.number("corpus_size", options["corpus_size"], 1)
    if "language" in options and not re.fullmatch("[a-z]{2,3}", str(options["language"])):
        raise InputError(f"language must be a code such as 'en' or 'nl', not {options['language']!r}")
    checks.flag("skip_incomplete", options.get("skip_incomplete", False))
    return options


def _frequency_column(frame: pd.DataFrame, named: Hashable, taken: list[Hashable]) -> Hashable | None:
    if named is None:
        return columns.find(frame.loc[:, ~frame.columns.isin(taken)], frequencies.NAMES)
    return None if named is False else columns.named(frame, named)


def _is_empty(frame: pd.DataFrame, column: Hashable) -> bool:
    # A small sample is quicker, and mostly settles it.
    return not columns.sample(frame, column) and not columns.sample(frame, column, len(frame))


def _spellings(
    frame: pd.DataFrame, column: Hashable, options: dict[str, Any], language: str | None
) -> list[str]:
    words = forms.spellings(frame, column, language, skip_retyped=options.get("skip_incomplete", False))
    if _CONTROL.search("".join(words)):
        row = next(row for row, word in enumerate(words) if _CONTROL.search(word))
        raise InputError(
            f"{columns.place(frame, row)}: {shown(words[row])} holds a line break, a tab or another control "
            "character. Remove it"
        )
    _refuse_blanks(frame, column, words, options)
    return words


def _warn_if_merged(frame: pd.DataFrame, column: Hashable) -> None:
    """With no pronunciations beside them, spellings may be a code in which case matters."""
    first: dict[str, str] = {}
    texts = dict.fromkeys(columns.texts(frame, column))
    merged = [
        f"{first[text.lower()]!r} and {text!r}"
        for text in texts
        if first.setdefault(text.lower(), text) != text
    ]
    if merged:
        warn(
            f"{columns.source(frame)}: spellings are lower-cased, which merged {listing(merged, 3)}. If the "
            "column holds phonemes, name it with phonemes=; if not, phonemes=False silences this"
        )


def _readings(
    frame: pd.DataFrame, column: Hashable, words: list[str] | None, options: dict[str, Any]
) -> Readings:
    """The readings of the rows that have a word, where there are words."""
    texts = columns.texts(frame, column)
    _refuse_blanks(frame, column, texts, options)
    if words is not None:
        texts = [text if word else "" for text, word in zip(texts, words, strict=True)]
    found = forms.readings(texts, column, options)
    if found.problems and not (options.get("skip_incomplete") and found.rows):
        remedy = "To leave such rows out, give skip_incomplete=True"
        raise found.refusal(texts, partial(columns.place, frame), remedy, "skip_incomplete")
    return found


def _sounds(
    frame: pd.DataFrame, found: Readings, column: Hashable | None, unstressed: bool
) -> tuple[dict[str, Any], Hashable | None]:
    """The fields on pronunciation, and the column of stress. The table has a row for each reading."""
    phonemes, stress = found.unmarked()
    checked_lengths(phonemes, partial(columns.place, frame))
    inventory = sorted(set(chain.from_iterable(phonemes)))
    checks.within_limit("the number of different phonemes", len(inventory), limits.SYMBOLS)
    if unstressed:
        stress = [None] * len(phonemes)
    else:
        vowel_sounds = vowels(inventory, found.notation)
        column, patterns = forms.stress_column(frame, column, phonemes, vowel_sounds)
        stress = [pattern or marked for pattern, marked in zip(patterns, stress, strict=True)]
    fields: dict[str, Any] = {"phonemes": tuple(phonemes), "notation": found.notation}
    if any(stress):
        fields["stress"] = tuple(stress)
    if found.notation in ("ipa", "sampa"):
        entries = zip(zip(phonemes, stress, strict=True), found.marked, strict=True)
        fields["_marked"] = {entry: marked for entry, marked in entries if "\t" in marked or BREAK in marked}
    return fields, column


def _refuse_blanks(frame: pd.DataFrame, column: Hashable, texts: list[str], options: dict[str, Any]) -> None:
    """A blank cell may be a slip. A source that marks a value as missing has none to correct."""
    if not all(texts) and not options.get("skip_incomplete"):
        blanks = [row for row, text in enumerate(texts) if not text]
        hint = "" if frame.index.name == "line" else ". (pandas reads the words null and nan as empty.)"
        raise InputError(
            f"{columns.place(frame, *blanks)}: the column {column!r} is empty. Fill it in, or leave such "
            f"rows out with skip_incomplete=True{hint}",
            options=["skip_incomplete"],
        )


def _frequencies(
    frame: pd.DataFrame,
    column: Hashable | None,
    taken: Sequence[Hashable],
    words: list[str] | None,
    options: dict[str, Any],
    semicolons: bool,
) -> frequencies.Frequencies:
    found = frequencies.Frequencies(None, notes=(NO_FREQUENCIES,))
    if column is not None:
        found = frequencies.from_column(
            frame, column, options, spelled=words is not None, semicolons=semicolons
        )
    elif "frequency" not in options and options.keys() & {"scale", "corpus_size"}:
        raise InputError(
            f"{columns.source(frame)} has no frequency column to scale. Name it with frequency=",
            options=["frequency"],
        )
    elif "frequency" not in options and "language" not in options:
        frequencies.refuse_unused(frame, taken)
    if found.per_million is not None or "language" not in options:
        return found
    if words is None:
        raise InputError(
            f"{columns.source(frame)} has no spellings, which language= needs", options=["language"]
        )
    return frequencies.from_wordfreq(words, options["language"])
