"""Turning a table's columns into a lexicon's spellings, phonemes and frequencies."""

import os
import re
import warnings
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim.errors import InputError, WordsimWarning, listing
from wordsim.lexicons import frequencies
from wordsim.phonology import transcriptions
from wordsim.phonology.notation import ARPABET, is_arpabet
from wordsim.phonology.splitting import split_phonemes
from wordsim.phonology.symbols import checked_lengths, shown
from wordsim.tables import columns

NO_FREQUENCIES = "There are no frequencies, so all words weigh the same."


class Options(TypedDict, total=False):
    """A column is given by its name or its number from 1. False leaves it unused, and None finds it."""

    word: str | int | None
    phonemes: str | int | None
    frequency: str | int | None
    scale: str | None
    corpus_size: float | None
    notation: str | None
    language: str | None
    decimal: str | None
    skip_incomplete: bool
    name: str | None


def listed(items: object, column: str) -> pd.DataFrame:
    """A list of strings as a table of one column."""
    if isinstance(items, str | bytes | os.PathLike | Mapping | set | frozenset) or not isinstance(
        items, Iterable
    ):
        raise InputError(
            f"expected a Lexicon, a DataFrame or a list of strings, not {items!r:.60}. "
            "Put a single item in a list, and read a file with read_lexicon or read_items"
        )
    return pd.DataFrame({column: list(items) or pd.Series([], dtype=str)})


def interpret(frame: pd.DataFrame, **options: Unpack[Options]) -> dict[str, Any]:
    """The fields of the `Lexicon` that a table describes."""
    frame = _prepared(frame, options)
    word, sound, frequency = _chosen(frame, options)
    notes = list(frame.attrs.get("notes", ()))
    cells = {label: columns.texts(frame, label) for label in (word, sound) if label is not None}
    if sound is not None and word is not None and columns.MISSING.issuperset(cells[sound]):
        notes.append(f"The column {sound!r} is empty, so there are no pronunciations.")
        del cells[sound]
        sound = None
    if not cells:
        raise InputError(
            f"{columns.source(frame)} has no column of spellings or pronunciations among "
            f"{listing(map(repr, frame.columns), 20)}. Name them with word= and phonemes="
        )
    if word is not None and (broken := _first(frame, cells[word], "[\x01-\x1f\x7f]")):
        raise InputError(f"{broken} holds a line break, a tab or another control character. Remove it")
    words = None if word is None else columns.lower_case(cells[word])
    if word is not None and columns.key(word) != "word":
        notes.append(f"Spellings are the column {word!r}.")
    phonemes = notation = None
    if sound is not None:
        phonemes, notation = _phonemes(frame, sound, cells[sound], options.get("notation"))
        notes.append(f"Phonemes are the column {sound!r}, read as {transcriptions.NOTATIONS[notation]}.")

    found = frequencies.Frequencies(None, notes=(NO_FREQUENCIES,))
    if frequency is not None:
        found = frequencies.from_column(frame, frequency, options.get("scale"), options.get("corpus_size"))
    elif options.get("scale") or options.get("corpus_size"):
        raise InputError(f"{columns.source(frame)} has no frequency column to scale. Name it with frequency=")
    if found.per_million is None and (language := options.get("language")):
        if words is None:
            raise InputError(f"{columns.source(frame)} has no spellings, which language= needs")
        found = frequencies.from_wordfreq(words, language)
    notes += found.notes

    empty = np.zeros(len(frame), bool)
    for label, sequences in ((word, words), (sound, phonemes)):
        if sequences is not None:
            lacking = checked_lengths(sequences, frame) == 0
            empty |= lacking
            # A source that marks a pronunciation as missing has no slip to correct.
            blank = [row for row in np.flatnonzero(lacking).tolist() if not cells[label][row]]
            if blank and not options.get("skip_incomplete"):
                raise InputError(
                    f"{columns.place(frame, *blank)}: the column {label!r} is empty. "
                    "Fill it in, or leave such rows out with skip_incomplete=True"
                    + (
                        ""
                        if frame.index.name == "line"
                        else ". (pandas reads the words null and nan as empty.)"
                    )
                )
    if empty.all():
        raise InputError(f"{columns.source(frame)} has no complete row")
    if empty.any():
        where = columns.place(frame, *np.flatnonzero(empty).tolist())
        notes.append(
            f"Left out {empty.sum():,} of {len(frame):,} rows for lack of a word or phonemes ({where})."
        )
        warnings.warn(notes[-1], WordsimWarning, stacklevel=3)
    kept = np.flatnonzero(~empty)
    marked = columns.find(frame, ["stress"]) if sound is not None else None
    stress = None if marked is None else [text or None for text in columns.texts(frame, marked)]
    others = frame.loc[~empty, [label not in (word, sound, frequency, marked) for label in frame.columns]]
    others.attrs = {}
    return {
        "words": words and tuple(map(words.__getitem__, kept.tolist())),
        "phonemes": phonemes and tuple(map(phonemes.__getitem__, kept.tolist())),
        "frequencies": None if found.per_million is None else found.per_million[kept],
        "counts": None if found.counts is None else found.counts[kept],
        "name": str(options.get("name") or frame.attrs.get("name", "lexicon")),
        "notes": tuple(notes),
        "notation": notation,
        "stress": stress and tuple(map(stress.__getitem__, kept.tolist())),
        "language": options.get("language"),
        "_others": others.reset_index(drop=True).copy() if others.shape[1] else None,
    }


def _prepared(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a DataFrame, not {frame!r:.60}")
    for option in options:
        checks.choice("an option", option, Options.__annotations__)
    for option, allowed in (("scale", frequencies.SCALES), ("notation", transcriptions.NOTATIONS)):
        if options.get(option) is not None:
            checks.choice(option, options.get(option), allowed)
    if options.get("corpus_size") is not None:
        checks.number("corpus_size", options["corpus_size"], 1)
    checks.flag("skip_incomplete", options.get("skip_incomplete", False))
    checks.within_limit("the number of rows", len(frame), limits.ROWS)
    if len(frame) == 0:
        raise InputError(f"{columns.source(frame)} has no rows, and a lexicon needs at least one")
    if options.get("decimal") is not None:
        frame = frame.copy(deep=False)
        frame.attrs = {**frame.attrs, "decimal": checks.choice("decimal", options["decimal"], (".", ","))}
    return frame


def _chosen(frame: pd.DataFrame, options: Options) -> list[Hashable | None]:
    """The columns of spellings, phonemes and frequencies. One that is named plays no other part."""
    given = {role: options.get(role) for role in ("word", "phonemes", "frequency")}
    named = {
        role: columns.named(frame, name)
        for role, name in given.items()
        if name is not None and name is not False
    }
    rest = frame.drop(columns=list(named.values())) if named else frame
    return [
        named.get(role)
        if name is not None
        else columns.find(rest, frequencies.NAMES)
        if role == "frequency"
        else columns.role(rest, role)
        for role, name in given.items()
    ]


def _first(frame: pd.DataFrame, texts: list[str], pattern: str) -> str | None:
    """The place and the text of the first cell with a match."""
    if not re.search(pattern, "\0".join(texts)):
        return None
    row = next(row for row, text in enumerate(texts) if re.search(pattern, text))
    return f"{columns.place(frame, row)}: {shown(texts[row])}"


def _phonemes(
    frame: pd.DataFrame, column: Hashable, texts: list[str], notation: str | None
) -> tuple[list[transcriptions.Pronunciation], str]:
    notation = (
        notation or frame.attrs.get("notation") or transcriptions.COLUMN_NOTATIONS.get(columns.key(column))
    )
    # In DISC, # is a vowel.
    missing = columns.MISSING - {"#"} if notation == "disc" else columns.MISSING
    texts = ["" if text in missing else text for text in texts]
    notation = notation or transcriptions.detect(texts)
    phonemes = transcriptions.segment(texts, notation)
    if notation == "arpabet" and not is_arpabet(set(chain.from_iterable(phonemes))):
        try:
            phonemes = split_phonemes(texts, ARPABET, frame, notation)
        except InputError as error:
            problem = str(error).partition(". Use only")[0]
            raise InputError(
                f"{problem}. Correct it, or give notation='spaced' if this is not ARPAbet"
            ) from None
    if notation == "ipa" and (alternatives := _first(frame, texts, r"[/\]] *[,;] *[/\[]")):
        raise InputError(f"{alternatives} holds several pronunciations. Give each a row of its own")
    return phonemes, notation
