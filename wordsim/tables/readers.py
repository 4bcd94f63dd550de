"""Text files and workbooks as tables of text."""

import gzip
import io
import os
import sys
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import IO, TypedDict, Unpack

import pandas as pd

from wordsim._core import checks
from wordsim._core.files import FilePath
from wordsim.errors import InputError
from wordsim.tables.delimited import text_rows
from wordsim.tables.frames import framed
from wordsim.tables.rows import MOST_BYTES, Clues, Rows
from wordsim.tables.workbooks import SIGNATURES, workbook_rows


class FileOptions(TypedDict, total=False):
    """How a file is laid out. `read_items` explains each."""

    encoding: str | None
    delimiter: str | None
    header: bool | None
    sheet: str | int | None
    skip_lines: int | None


def read_table(
    path: FilePath, vocabulary: Clues, **options: Unpack[FileOptions]
) -> tuple[pd.DataFrame, Rows]:
    """A file's cells as text, indexed by line, and what was found out on the way.

    Without a header, the columns are labelled by their numbers from 1, and the rows have no `labels`.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, or '-' for standard input, not {path!r:.60}")
    header, delimiter, sheet = options.get("header"), options.get("delimiter"), options.get("sheet")
    header = None if header is None else checks.flag("header", header)
    skipped = checks.whole("skip_lines", options.get("skip_lines") or 0)
    delimiter = "\t" if delimiter in ("tab", "\\t") else delimiter
    if delimiter is not None and (
        not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n'
    ):
        raise InputError(f"delimiter must be one character, such as ';', not {delimiter!r}")
    source = "standard input" if path == "-" else os.fspath(path)
    data = _bytes(path, source)
    if data.startswith(SIGNATURES):
        rows = workbook_rows(data, source, sheet, skipped, vocabulary)
    elif sheet is not None:
        raise InputError(f"{source} is not a workbook, so leave out sheet=", options=["sheet"])
    else:
        rows = text_rows(_text(data, source, options.get("encoding")), source, delimiter, skipped, vocabulary)
    frame = framed(rows, source, vocabulary, header)
    frame.attrs.update(source=source, name="stdin" if path == "-" else Path(source.removesuffix(".gz")).stem)
    return frame, rows


def _bytes(path: FilePath, source: str) -> bytes:
    def bounded(file: IO[bytes] | gzip.GzipFile) -> bytes:
        data = bytearray()
        while block := file.read(1 << 22):
            data += block
            if len(data) > MOST_BYTES:
                raise InputError(
                    f"{source} holds more than {MOST_BYTES // 10**6} MB, which is past the limit"
                )
        return bytes(data)

    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = bounded(file)
        return bounded(gzip.GzipFile(fileobj=io.BytesIO(data))) if data.startswith(b"\x1f\x8b") else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{source} is cut short or damaged ({error}). Compress it again") from None
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}. Check the path") from error


def _text(data: bytes, source: str, encoding: str | None) -> str:
    try:
        text = data.decode(encoding or "utf-8-sig")
        line = text.count("\n", 0, text.index("\0")) + 1 if "\0" in text else None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    except (LookupError, TypeError, ValueError):
        raise InputError(f"encoding must name a text encoding, such as 'latin-1', not {encoding!r}") from None
    if line:
        raise InputError(
            f"{source}, line {line}: the text is not {encoding or 'UTF-8'}. Save it as UTF-8, "
            "or name its encoding, such as encoding='latin-1', 'cp1252' or 'utf-16'",
            options=["encoding"],
        )
    return text.removeprefix("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
