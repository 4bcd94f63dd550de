"""Finding a table's columns under the names that people give them, and its rows in messages."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from wordsim.errors import InputError, listing

# The best name comes first.
WORD_NAMES = (
    *("word", "words", "spelling", "orthography", "ortho", "orth", "wordform", "nonword", "nonwords"),
    *("pseudoword", "pseudowords", "letterstring", "string", "wort", "woord", "mot", "palabra"),
    *("stimulus", "stimuli", "stim", "item", "items", "target", "headword", "lemma"),
)
PHONEME_NAMES = (
    *("phonemes", "pronunciation", "pron", "phon", "phono", "phonology", "phones", "transcription"),
    *("arpabet", "ipa", "disc", "phondisc", "phonstrsdisc", "sampa", "xsampa", "phoneme", "phonetic"),
    *("phonemic", "pronunciations", "phonetictranscription", "aussprache", "uitspraak"),
)
# What spreadsheets, R, SQL and the English Lexicon Project write for a missing value.
MISSING = frozenset({"", "#", "NA", "N/A", "n/a", "#N/A", "NULL", "NaN", "None", "-", "–", "—", "."})


@lru_cache(maxsize=1024, typed=True)
def key(name: Hashable) -> str:
    """A column's name without case, punctuation or Lexique's numbering."""
    return re.sub(r"^\d+_|[\W_]", "", unicodedata.normalize("NFC", str(name)).strip().lower())


def find(frame: pd.DataFrame, names: Iterable[str]) -> Hashable | None:
    """The column with the best of these names, if there is one."""
    labels = frame.columns.tolist()
    keys = [key(label) for label in labels]
    for name in names:
        if keys.count(name) > 1:
            twins = [repr(label) for label, found in zip(labels, keys, strict=True) if found == name]
            raise InputError(f"{source(frame)} has the columns {' and '.join(twins)}. Rename or remove one")
        if name in keys:
            label: Hashable = labels[keys.index(name)]
            return label
    return None


def role(frame: pd.DataFrame, name: str) -> Hashable | None:
    """The "word" or "phonemes" column: the one named when the file was read, else one with a usual name."""
    if name in frame.attrs and frame.attrs[name] in frame.columns:
        chosen: Hashable = frame.attrs[name]
        return chosen
    names = list(WORD_NAMES if name == "word" else PHONEME_NAMES)
    # Beside others, a column "item" or "phonemes" may hold the items' numbers or lengths.
    while (label := find(frame, names)) is not None and frame.shape[1] > 1 and _counts(frame, label):
        names.remove(key(label))
    return label


def _counts(frame: pd.DataFrame, label: Hashable) -> bool:
    cells = [str(cell).strip() for cell in frame[label].array[:: len(frame) // 50 + 1].tolist()]
    filled = [cell for cell in cells if cell not in MISSING and cell != "nan"]
    return bool(filled) and all(re.fullmatch(r"\d+(\.0)?", cell) for cell in filled)


def named(frame: pd.DataFrame, column: Hashable) -> Hashable:
    """The column that the user asked for: by its name, in any case, or by its number from 1."""
    labels: list[Hashable] = list(frame.columns)
    if not isinstance(column, bool) and labels.count(column) == 1:
        return column
    found = find(frame, [key(str(column))])
    if found is not None:
        return found
    if str(column).isdecimal() and 1 <= int(str(column)) <= len(labels):
        return labels[int(str(column)) - 1]
    raise InputError(
        f"{source(frame)} has no column {column!r}. Name one of {listing(map(repr, labels), 40)}"
    )


def texts(frame: pd.DataFrame, column: Hashable) -> list[str]:
    """A column's cells as NFC text without stray spaces. An empty cell is the empty string."""
    values = frame[column].tolist()
    if set(map(type, values)) - {str}:
        values = [_text(frame, column, row, value) for row, value in enumerate(values)]
    joined = "".join(values)
    if not joined.isascii():
        if "\u200b" in joined or "\ufeff" in joined:
            values = [value.replace("\u200b", "").replace("\ufeff", "") for value in values]
        values = [unicodedata.normalize("NFC", value.replace("\xa0", " ")) for value in values]
    return list(map(str.strip, values))


def lower_case(words: Sequence[str]) -> list[str]:
    """Spellings as a lexicon keeps them."""
    lowered = list(map(str.lower, words))
    if "".join(lowered).isascii():
        return lowered
    return [unicodedata.normalize("NFC", word.replace("’", "'")) for word in lowered]


def source(frame: pd.DataFrame) -> str:
    """The file that a table came from, for a message."""
    return str(frame.attrs.get("source", "the table"))


def place(frame: pd.DataFrame | None, *rows: int) -> str:
    """Where rows stand: their file and lines if they were read from one, else their numbers from 1."""
    plural = "s" if len(rows) > 1 else ""
    if frame is None or frame.index.name != "line":
        return f"row{plural} {listing(row + 1 for row in rows)}"
    return f"{source(frame)}, line{plural} {listing(frame.index[list(rows)])}"


def _text(frame: pd.DataFrame, column: Hashable, row: int, value: object) -> str:
    if isinstance(value, list | tuple | np.ndarray) and all(isinstance(part, str) for part in value):
        return " ".join(value)
    if isinstance(value, str | bool):
        return str(value)
    if value is None or value is pd.NA or (isinstance(value, float) and np.isnan(value)):
        return ""
    raise InputError(f"{place(frame, row)}: the column {column!r} must hold text, not {value!r}")
