"""Numbers as people save them: with decimal points or commas, and with thousands marked."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Flags
from wordsim.errors import InputError, listing
from wordsim.tables import choices, columns

MISSING = frozenset(text.lower() for text in columns.MISSING)


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’\u202f\u2009]\d{{3}})+)"
    return re.compile(rf"[-+−]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
PLAIN = {
    ".": str.maketrans("−", "-", ", '’\u202f\u2009"),
    ",": str.maketrans("−,", "-.", ". '’\u202f\u2009"),
}


def is_number(text: str) -> bool:
    """Whether a cell is a number, with either decimal mark."""
    return bool(PATTERNS["."].fullmatch(text.strip()) or PATTERNS[","].fullmatch(text.strip()))


def numbers(frame: pd.DataFrame, column: Hashable) -> Doubles:
    """A numeric column, such as ratings or latencies, from numbers or text. Blanks are NaN."""
    label = columns.named(frame, column)
    values = np.empty(len(frame))
    for rows, chosen in choices.groups(frame):
        values[rows] = parse(
            frame if len(rows) == len(frame) else frame.iloc[rows], label, chosen.get("decimal")
        )
    refuse(frame, label, np.isinf(values), "a number")
    return values


def parse(
    frame: pd.DataFrame,
    column: Hashable,
    decimal: str | None,
    *,
    whole: bool = False,
    semicolons: bool = False,
) -> Doubles:
    """The column's values: NaN where one is missing, and infinite where a cell is no number.

    `whole` says that they are counts, and `semicolons` that their kind of file has decimal commas.
    """
    if decimal is not None:
        checks.choice("decimal", decimal, PATTERNS)
    cells = frame[column]
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(np.float64, na_value=np.nan, copy=True)
    codes, distinct = pd.factorize(cells)
    texts = [str(cell).replace("\xa0", " ").strip() for cell in distinct.tolist()]
    fits = {
        mark: np.fromiter(map(bool, map(pattern.fullmatch, texts)), bool, len(texts))
        for mark, pattern in PATTERNS.items()
    }
    mark = decimal or ("," if fits[","].sum() > fits["."].sum() else ".")
    if not decimal and np.array_equal(fits[","], fits["."]):
        # Nothing in the column tells a decimal mark from a thousands mark.
        fitting = np.flatnonzero(fits["."]).tolist()
        commas = [index for index in fitting if "," in texts[index]]
        points = [index for index in fitting if "." in texts[index]]
        # Some but not all values have a point: 1.250 beside 59.
        grouped = 0 < len(points) < len(fitting)
        hundreds = any(re.fullmatch(r"\d{3}", text) for text in texts)
        if whole and (not points or (grouped and not commas)):
            mark = "," if points else "."
        elif doubtful := commas or (points if whole or (grouped and (semicolons or hundreds)) else []):
            text = texts[doubtful[0]]
            low, high = sorted(float(text.translate(table)) for table in PLAIN.values())
            raise InputError(
                f"{columns.place(frame, int(np.argmax(codes == doubtful[0])))}: {text!r} in the column "
                f"{column!r} may be {low:g} or {high:g}. Give the decimal mark as decimal='.' or decimal=','",
                options=["decimal"],
            )
    values = [
        float(text.translate(PLAIN[mark])) if fit else np.nan if text.lower() in MISSING else np.inf
        for text, fit in zip(texts, fits[mark].tolist(), strict=True)
    ]
    # An empty cell has the code -1.
    return np.array([*values, np.nan])[codes]


def refuse(frame: pd.DataFrame, column: Hashable, wrong: Flags, wanted: str) -> None:
    """Raise an error that names the wrong cells, if there are any."""
    if wrong.any():
        rows = np.flatnonzero(wrong).tolist()
        raise InputError(
            f"{columns.place(frame, *rows)}: the column {column!r} has "
            f"{listing(map(repr, frame[column].iloc[rows].tolist()))} where {wanted} is needed. "
            "Correct or empty each cell, and keep to one decimal mark"
        )
