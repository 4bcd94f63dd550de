"""Text files and workbooks as tables of text."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from wordsim._core import checks
from wordsim._core.files import FilePath
from wordsim.errors import InputError, listing
from wordsim.lexicons.delimited import text_rows
from wordsim.lexicons.headers import KNOWN_NAMES, Rows, framed, header_row, non_empty
from wordsim.tables import columns


def read_table(
    path: FilePath,
    *,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    wanted: Collection[object] = (),
) -> pd.DataFrame:
    """A file's cells as text, indexed by line. `wanted` are column names that the user expects in it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, or '-' for standard input, not {path!r:.60}")
    if header is not None:
        checks.flag("header", header)
    if delimiter is not None:
        delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
        if not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n':
            raise InputError(f"delimiter must be one character, such as ';', not {delimiter!r}")
    source = "standard input" if path == "-" else os.fspath(path)
    names = KNOWN_NAMES.union(columns.key(name) for name in wanted if isinstance(name, str))
    data = _bytes(path, source)
    if data.startswith(b"PK\x03\x04"):
        rows = _workbook(data, source, sheet)
    elif sheet is not None:
        raise InputError(f"{source} is not a workbook, so leave out sheet=")
    else:
        rows = text_rows(_text(data, source, encoding), source, delimiter, names, header)
    frame = framed(rows, source, names, header)
    name = "stdin" if path == "-" else Path(source.removesuffix(".gz")).stem
    frame.attrs.update(rows.facts, source=source, name=name)
    return frame


def _bytes(path: FilePath, source: str) -> bytes:
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{source} is cut short or damaged ({error}). Compress it again") from None
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}. Check the path") from error
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{source} is an old or encrypted Excel file. Save it as .xlsx or .csv")
    return data


def _text(data: bytes, source: str, encoding: str | None) -> str:
    remedy = "Save it as UTF-8, or name its encoding, such as encoding='latin-1', 'cp1252' or 'utf-16'"
    try:
        text = data.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{source}, line {line}: the text is not {encoding or 'UTF-8'}. {remedy}") from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"encoding must name a text encoding, such as 'latin-1', not {encoding!r}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{source}, line {line}: the text is not {encoding or 'UTF-8'}. {remedy}")
    return text.removeprefix("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _workbook(data: bytes, source: str, sheet: str | int | None) -> Rows:
    try:
        from openpyxl import load_workbook

        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {}
        for number, page in enumerate(book.worksheets, 1):
            if page.sheet_state == "visible" if sheet is None else str(sheet) in (page.title, str(number)):
                # Some programs state a wrong size.
                page.reset_dimensions()
                sheets[page.title] = non_empty(
                    [list(map(_cell, row)) for row in page.iter_rows(values_only=True)]
                )
    # Damage surfaces as almost any error of zipfile or the XML parser.
    except Exception as error:
        raise InputError(
            f"{source} is no readable .xlsx workbook ({error}). Save it as .xlsx or .csv"
        ) from error
    filled = [title for title, rows in sheets.items() if rows.cells]
    tables = [title for title in filled if header_row(sheets[title].cells, KNOWN_NAMES) is not None] or filled
    if str(sheet) in sheets:
        tables = [str(sheet)]
    if len(tables) != 1:
        problem = (
            "several sheets of data"
            if tables
            else "no data"
            if sheet is None
            else f"no data in a sheet {sheet!r}"
        )
        raise InputError(
            f"{source} has {problem}. Choose one of {listing(map(repr, book.sheetnames))} with sheet="
        )
    rows = sheets[tables[0]]
    if len(filled) > 1:
        rows.facts["notes"] = (f"Read the sheet {tables[0]!r}.",)
    return rows


def _cell(value: object) -> str:
    if isinstance(value, bool):
        # Excel turns the words true and false into these.
        return str(value).upper()
    return "" if value is None else str(value)
