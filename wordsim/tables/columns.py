"""Finding a table's columns under the names that people give them, and its rows in messages."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from wordsim.errors import InputError, listing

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


def sample(frame: pd.DataFrame, column: Hashable, size: int = 200) -> list[str]:
    """Up to about `size` of a column's cells that are not missing, from all over it, as text."""
    cells = frame[column].array
    texts = (str(cell).strip() for cell in cells[:: len(cells) // size + 1].tolist() if not _is_missing(cell))
    return [text for text in texts if text not in MISSING]


def named(frame: pd.DataFrame, column: Hashable) -> Hashable:
    """The column that the user asked for: by its name, in any case, or by its number from 1."""
    labels: list[Hashable] = list(frame.columns)
    exact = [label for label in labels if str(label) == str(column)]
    if len(exact) == 1 and (isinstance(column, str) or column in labels):
        return exact[0]
    found = None if isinstance(column, int) else find(frame, [key(str(column))])
    if found is not None:
        return found
    if str(column).isdecimal() and 1 <= int(str(column)) <= len(labels):
        return labels[int(str(column)) - 1]
    raise InputError(
        f"{source(frame)} has no column {column!r}. Name one of {listing(map(repr, labels), 40)}"
    )


def texts(frame: pd.DataFrame, column: Hashable) -> list[str]:
    """A column's cells as NFC text without stray spaces. An empty cell is the empty string."""
    if isinstance(cells := frame[column], pd.DataFrame):
        raise InputError(f"{source(frame)} has several columns {column!r}. Rename or remove all but one")
    values = cells.tolist()
    if set(map(type, values)) - {str}:
        values = [_text(frame, column, row, value) for row, value in enumerate(values)]
    joined = "".join(values)
    if any(sign in joined for sign in "\u200b\ufeff\xa0"):
        values = [value.replace("\u200b", "").replace("\ufeff", "").replace("\xa0", " ") for value in values]
    if not joined.isascii():
        values = [unicodedata.normalize("NFC", value) for value in values]
    return list(map(str.strip, values))


def source(frame: pd.DataFrame) -> str:
    """The file that a table came from, for a message."""
    return str(frame.attrs.get("source", "the table"))


def place(frame: pd.DataFrame, *rows: int) -> str:
    """Where rows stand: their file and lines if they were read from one, else their numbers from 1."""
    if frame.index.name == "line":
        return on_lines(source(frame), frame.index[list(rows)].tolist())
    return f"{'rows' if len(rows) > 1 else 'row'} {listing((row + 1 for row in rows), 20)}"


def on_lines(file: str, lines: list[int]) -> str:
    """Lines of a file, for a message."""
    return f"{file}, {'lines' if len(lines) > 1 else 'line'} {listing(lines, 20)}"


def _text(frame: pd.DataFrame, column: Hashable, row: int, value: object) -> str:
    if isinstance(value, list | tuple | np.ndarray) and all(isinstance(part, str) for part in value):
        return " ".join(value)
    if isinstance(value, str | bool):
        return str(value)
    if _is_missing(value):
        return ""
    raise InputError(f"{place(frame, row)}: the column {column!r} must hold text, not {value!r}")


def _is_missing(value: object) -> bool:
    return value is None or value is pd.NA or (isinstance(value, float) and value != value)
