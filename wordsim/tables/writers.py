"""Writing tables so that no spreadsheet takes their text for a formula."""

import gzip
import io
import math
import re
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from wordsim._core import checks
from wordsim._core.files import FilePath, atomic_write
from wordsim.errors import InputError, listing, warn
from wordsim.tables.numerals import is_number

# What `write_table` puts an apostrophe before.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")

DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
WORKBOOK_ROWS, WORKBOOK_COLUMNS, WORKBOOK_CELL = 1_048_575, 16_384, 32_767


def table_format(path: FilePath) -> str:
    """Tell how `write_table` would write a path, or refuse it.

    Parameters
    ----------
    path : path

    Returns
    -------
    str
        ".csv", ".tsv", ".txt" or ".xlsx".
    """
    name = Path(path).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix or (".csv" if name.endswith(".gz") else "")
    if suffix not in (*DELIMITERS, ".xlsx"):
        raise InputError(f"cannot tell what to write to {path}. End its name in .csv, .tsv, .xlsx or .csv.gz")
    return suffix


def write_table(frame: pd.DataFrame, path: FilePath) -> None:
    """Write a table without its index, atomically, so that no spreadsheet runs its text as a formula.

    Parameters
    ----------
    frame : DataFrame
    path : path
        It ends in .csv, .tsv or .xlsx, and is gzipped if .gz follows.
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a DataFrame, not {frame!r:.60}. A Lexicon has to_frame()")
    suffix = table_format(path)
    escaped: list[str] = []
    if suffix == ".xlsx":
        data = _workbook(frame)
    else:
        safe, escaped = _escaped(frame)
        # Without the byte-order mark, Excel garbles IPA. With it, other programs may misread a name.
        text = safe.to_csv(sep=DELIMITERS[suffix], index=False, lineterminator="\n")
        data = text.encode("utf-8" if text.isascii() else "utf-8-sig")
    with atomic_write(path) as file:
        file.write(gzip.compress(data, 6, mtime=0) if str(path).lower().endswith(".gz") else data)
    _warn_of(escaped, path)


def print_table(frame: pd.DataFrame) -> None:
    """Write a table to standard output as UTF-8 CSV, with formulas escaped as in a file.

    Parameters
    ----------
    frame : DataFrame
    """
    safe, escaped = _escaped(frame)
    sys.stdout.flush()
    sys.stdout.buffer.write(safe.to_csv(index=False, lineterminator="\n").encode())
    sys.stdout.buffer.flush()
    _warn_of(escaped, "standard output")


def _warn_of(escaped: list[str], target: FilePath) -> None:
    if escaped:
        warn(
            f"{target}: an apostrophe was put before text that a spreadsheet would run as a formula "
            f"({listing(map(repr, escaped), 3)}). wordsim removes it on reading"
        )


def _escaped(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    def risky(values: list[Any]) -> dict[str, str]:
        matches = filter(FORMULA.match, (value for value in values if isinstance(value, str)))
        return {text: f"'{text}" for text in dict.fromkeys(matches) if not is_number(text) and text != "-"}

    changes = risky(frame.columns.tolist())
    safe = frame.rename(columns=changes)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind not in "biufmM" and (found := risky(column.tolist())):
            safe.isetitem(
                position,
                [found.get(cell, cell) if isinstance(cell, str) else cell for cell in column.tolist()],
            )
            changes |= found
    return safe, list(changes)


def _workbook(frame: pd.DataFrame) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    checks.within_limit(
        "the number of rows for a workbook (a .csv file holds more)", len(frame), WORKBOOK_ROWS
    )
    checks.within_limit("the number of columns for a workbook", frame.shape[1], WORKBOOK_COLUMNS)
    rows = [frame.columns.tolist(), *frame.to_numpy(object).tolist()]
    for text in {value for row in rows for value in row if isinstance(value, str)}:
        if ILLEGAL_CHARACTERS_RE.search(text) or len(text) > WORKBOOK_CELL:
            raise InputError(f"a workbook cannot hold the text {text!r:.60}. Write a .csv file instead")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("table")

    def cell(value: object) -> object:
        if (
            value is None
            or value is pd.NA
            or value is pd.NaT
            or (isinstance(value, float) and math.isnan(value))
        ):
            return None
        if isinstance(value, int | float) and math.isfinite(value):
            return value
        text = str(value)
        if not text.startswith(("=", "#")):
            return text
        literal = WriteOnlyCell(sheet, text)
        literal.data_type = "s"
        return literal

    for row in rows:
        sheet.append(list(map(cell, row)))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
