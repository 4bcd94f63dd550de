"""Numbers as people save them: with decimal points or commas, and with thousands marked."""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Flags
from wordsim.errors import InputError, listing
from wordsim.tables import choices, columns

MISSING = frozenset(text.lower() for text in columns.MISSING)


# Besides the mark that is not the decimal one, these may stand between thousands.
GROUPING = " '’\u202f\u2009"


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}{GROUPING}]\d{{3}})+)"
    unsigned = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return re.compile(rf"[-+−]?{unsigned}(?:[eE][-+]?\d+)?", re.ASCII)


# By decimal mark: what a number looks like, and what turns it into one that Python reads.
PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
PLAIN = {".": str.maketrans("−", "-", "," + GROUPING), ",": str.maketrans("−,", "-.", "." + GROUPING)}


def is_number(text: str) -> bool:
    """Whether a cell is a number, with either decimal mark."""
    return bool(PATTERNS["."].fullmatch(text.strip()) or PATTERNS[","].fullmatch(text.strip()))


def rough_values(texts: Sequence[str]) -> Doubles:
    """Cells as numbers or NaN, with any comma taken for a decimal mark: enough to tell what a column is."""
    return np.asarray(pd.to_numeric([text.replace(",", ".") for text in texts], errors="coerce"), np.float64)


def numbers(frame: pd.DataFrame, column: Hashable) -> Doubles:
    """A numeric column, such as ratings or latencies, from numbers or text. Blanks are NaN."""
    label = columns.named(frame, column)
    values = parse(frame, label, choices.recorded_in(frame).get("decimal"))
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
    fitting = {mark: list(filter(pattern.fullmatch, texts)) for mark, pattern in PATTERNS.items()}
    if decimal is None and fitting["."] == fitting[","]:
        decimal = _likely_mark(fitting["."], whole, semicolons)
        if decimal is None:
            doubtful = next(text for text in fitting["."] if "," in text or "." in text)
            low, high = sorted(float(doubtful.translate(table)) for table in PLAIN.values())
            where = columns.place(frame, int(np.argmax(codes == texts.index(doubtful))))
            raise InputError(
                f"{where}: {doubtful!r} in the column {column!r} may be {low:g} or {high:g}. "
                "Give the decimal mark as decimal='.' or decimal=','",
                options=["decimal"],
            )
    mark = decimal or max(fitting, key=lambda mark: len(fitting[mark]))
    read = {text: float(text.translate(PLAIN[mark])) for text in fitting[mark]}
    values = [read.get(text, np.nan if text.lower() in MISSING else np.inf) for text in texts]
    # An empty cell has the code -1.
    return np.array([*values, np.nan])[codes]


def _likely_mark(texts: list[str], whole: bool, semicolons: bool) -> str | None:
    """The decimal mark of numbers that can all be read with either, such as 1,250, if anything tells."""
    commas, points = (sum(mark in text for text in texts) for mark in ",.")
    if not points:
        return "." if whole or not commas else None
    # Beside 59, 1.250 may have a point between its thousands.
    some_lack_points = points < len(texts)
    if whole:
        return "," if some_lack_points and not commas else None
    has_hundreds = any(len(text) == 3 and text.isdigit() for text in texts)
    return None if commas or (some_lack_points and (semicolons or has_hundreds)) else "."


def refuse(frame: pd.DataFrame, column: Hashable, wrong: Flags, wanted: str) -> None:
    """Raise an error that names the wrong cells, if there are any."""
    if wrong.any():
        rows = np.flatnonzero(wrong).tolist()
        raise InputError(
            f"{columns.place(frame, *rows)}: the column {column!r} has "
            f"{listing(map(repr, frame[column].iloc[rows].tolist()))} where {wanted} is needed. "
            "Correct or empty each cell, and keep to one decimal mark"
        )
