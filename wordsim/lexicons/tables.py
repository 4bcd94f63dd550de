"""Files as tables of text: bytes to rows, then the header among them."""

import csv
import gzip
import io
import os
import re
import sys
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from wordsim import checks, limits
from wordsim.errors import InputError, listing
from wordsim.files import FilePath
from wordsim.lexicons import columns, dictionaries, frequencies, numerals, transcriptions

DELIMITERS = "\t;,|"
FORM_NAMES = frozenset(columns.WORD_NAMES + columns.PHONEME_NAMES)
KNOWN_NAMES = FORM_NAMES.union(frequencies.NAMES)
# Alone on the first line, any other name could as well be the first word of a list.
LIST_NAMES = frozenset(
    {"word", "words", "spelling", "ortho", "nonword", "nonwords", "pseudoword", "pseudowords", "stimulus"}
    | {"stimuli", "item", "items", "phonemes", "pronunciation", "pron", "phon", "transcription", "ipa"}
    | {"arpabet", "sampa"}
)
# How far down a header is looked for.
TOP = 50
# What `write_table` puts an apostrophe before.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


@dataclass
class Rows:
    """The cells of a file's rows that are not empty, and the lines on which they start."""

    cells: list[list[str]]
    lines: list[int]
    facts: dict[str, Any] = field(default_factory=dict)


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
        rows = _text_rows(_text(data, source, encoding), source, delimiter, names, header)
    frame = _framed(rows, source, names, header)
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
                sheets[page.title] = _filled(
                    [list(map(_cell, row)) for row in page.iter_rows(values_only=True)]
                )
    # Damage surfaces as almost any error of zipfile or the XML parser.
    except Exception as error:
        raise InputError(
            f"{source} is no readable .xlsx workbook ({error}). Save it as .xlsx or .csv"
        ) from error
    filled = [title for title, rows in sheets.items() if rows.cells]
    tables = [
        title for title in filled if _header_row(sheets[title].cells, KNOWN_NAMES) is not None
    ] or filled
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


def _filled(cells: list[list[str]], lines: Sequence[int] | None = None) -> Rows:
    kept = [row for row, text in enumerate(map("".join, cells)) if text and not text.isspace()]
    lines = lines or range(1, len(cells) + 1)
    return Rows(list(map(cells.__getitem__, kept)), list(map(lines.__getitem__, kept)))


def _text_rows(
    text: str, source: str, delimiter: str | None, names: Collection[str], header: bool | None
) -> Rows:
    lines = text.split("\n")
    checks.within_limit(f"the number of lines in {source}", len(lines), limits.ROWS)
    if hint := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE):
        delimiter, lines[0] = delimiter or hint[1], ""
    if delimiter is None and header is not True and (entries := dictionaries.read(lines, source)):
        return Rows(*entries)
    delimiter = delimiter or _delimiter([line for line in lines[: 20 * TOP] if line.strip()], names)
    if delimiter == " ":
        rows = _spaced_rows(lines, names)
    elif '"' in text:
        rows = _quoted_rows(lines, delimiter)
    else:
        rows = _filled([line.split(delimiter) for line in lines])
    if text.startswith("'") or "\n'" in text or f"{delimiter}'" in text or "\"'" in text:
        rows.cells = [
            [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in row]
            for row in rows.cells
        ]
    rows.facts["delimiter"] = delimiter
    return rows


def _delimiter(lines: list[str], names: Collection[str]) -> str:
    """The sign that parts a header's known names, or else the one that most lines have."""
    for delimiter in DELIMITERS:
        cells = [line.split(delimiter) for line in lines[:TOP]]
        row = _header_row(cells, names)
        if row is not None and len(cells[row]) > 1:
            return delimiter
    bare = [re.sub('"[^"]*"', "", line) for line in lines]
    for delimiter in DELIMITERS:
        if 2 * sum(delimiter in line for line in bare) > len(bare):
            return delimiter
    cells = [line.split() for line in lines[:TOP]]
    row = _header_row(cells, names)
    # Two known names, since a title such as "word list" has one.
    if row is not None and sum(columns.key(cell) in names for cell in cells[row]) > 1:
        return " "
    if 2 * sum(len(row) > 1 and numerals.is_number(row[-1]) and len(row[0]) > 2 for row in cells) > len(
        cells
    ):
        return " "
    return "\t" if any("\t" in line for line in lines) else ","


def _spaced_rows(lines: list[str], names: Collection[str]) -> Rows:
    """Columns parted by spaces, as R writes them or as people align them."""
    rows = _filled([re.findall(r'"[^"]*"(?!\S)|\S+', line) for line in lines])
    top = _header_row(rows.cells, names)
    keys = [] if top is None else [columns.key(cell) for cell in rows.cells[top]]
    sound = next((index for index, key in enumerate(keys) if key in columns.PHONEME_NAMES), None)
    for row in rows.cells[(top or 0) + 1 :] if sound is not None else ():
        # The cells that are too many are the phonemes of one transcription.
        if sound is not None and len(row) > len(keys) and not row[0].startswith('"'):
            end = sound + 1 + len(row) - len(keys)
            row[sound:end] = [" ".join(row[sound:end])]
    rows.cells = [list(map(_unquoted, row)) for row in rows.cells]
    return rows


def _quoted_rows(lines: list[str], delimiter: str) -> Rows:
    """Quotes that do not properly enclose a cell are text, such as SAMPA's stress mark."""
    sign = re.escape(delimiter)
    cell = re.compile(f'(?:^|{sign})( *"(?:[^"]|"")*" *(?={sign}|$)|[^{sign}]*)')
    width = Counter(line.count(delimiter) for line in lines[: 20 * TOP] if line).most_common(1) or [(0, 0)]
    cells: list[list[str]] = []
    starts: list[int] = []
    start = 0
    while start < len(lines):
        first = start
        reader = csv.reader(
            (lines[index] + "\n" for index in range(first, len(lines))),
            delimiter=delimiter,
            strict=True,
            skipinitialspace=f'{delimiter} "' in "\n".join(lines[first : first + TOP]),
        )
        try:
            for row in reader:
                end = first + reader.line_num
                # Two stray quotes would swallow the whole rows between them.
                if end > start + 1 and all(line.count(delimiter) == width[0][0] for line in lines[start:end]):
                    break
                cells.append(row)
                starts.append(start + 1)
                start = end
            else:
                break
        except csv.Error:
            pass
        cells.append(list(map(_unquoted, cell.findall(lines[start]))))
        start += 1
        starts.append(start)
    return _filled(cells, starts)


def _unquoted(cell: str) -> str:
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else cell


def _header_row(cells: list[list[str]], names: Collection[str]) -> int | None:
    """The row near the top with most known column names. A row with numbers is data, or a title."""
    top = [[cell for cell in row if cell.strip()] for row in cells[:TOP]]
    widths = Counter(map(len, top[len(top) // 2 :]))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    best, most = None, 0
    for index, row in enumerate(top):
        keys = list(map(columns.key, row))
        known = sum(key in names for key in keys)
        if len(row) == 1:
            # In a list, only titles stand above the header.
            titled = all(" " in above[0].strip() or above[0].strip().endswith(":") for above in top[:index])
            known = int(
                usual == 1 and titled and (keys[0] in LIST_NAMES or (known and keys[0] not in KNOWN_NAMES))
            )
        elif known == 1:
            # The entry for a word such as "item" has a number or a transcription beside it.
            beside = [cell for cell, key in zip(row, keys, strict=True) if key not in names]
            known -= (
                any(map(numerals.is_number, beside))
                or any(map(_is_transcription, beside))
                or (index > 0 and sum(len(above) == len(row) for above in top[:index]) > 3)
            )
        if known > most:
            best, most = index, known
    return best


def _is_transcription(cell: str) -> bool:
    symbols = cell.split()
    return transcriptions.detect([cell]) == "ipa" or (
        len(symbols) > 2 and all(len(symbol.rstrip("012")) <= 2 for symbol in symbols)
    )


def _framed(rows: Rows, source: str, names: Collection[str], header: bool | None) -> pd.DataFrame:
    cells, lines = rows.cells, rows.lines
    if not cells:
        raise InputError(f"{source} is empty. It needs a row for each word")
    notes = list(rows.facts.get("notes", ()))
    labels: list[str] | None = rows.facts.pop("columns", None)
    start = 0
    if labels is None:
        top = None if header is False else _header_row(cells, names)
        first = _first_full_row(cells) if top is None else top
        start = (
            first + 1
            if top is not None or header or (header is None and _heads_numbers(cells[first:]))
            else first
        )
        if first:
            notes.append(f"Took line{'s' * (first > 1)} {listing(lines[:first])} for a title.")
        labels = [cell.strip() for cell in cells[first]] if start > first else None
    head, cells, lines = cells[start - 1], cells[start:], lines[start:]
    if labels is not None and start and len(labels) > 1 and head in cells:
        # Files that were joined end to end repeat their header.
        notes.append(f"Skipped the header where it is repeated, {cells.count(head)} times.")
        lines = [line for line, row in zip(lines, cells, strict=True) if row != head]
        cells = [row for row in cells if row != head]
    widths = set(map(len, cells))
    if (
        labels is not None
        and widths == {len(labels) + 1}
        and [row[0] for row in cells] == list(map(str, range(1, len(cells) + 1)))
    ):
        # R writes row numbers under no name.
        labels.insert(0, "")
    width = len(labels) if labels is not None else Counter(map(len, cells)).most_common(1)[0][0]
    if widths - {width}:
        long = [
            line
            for line, row in zip(lines, cells, strict=True)
            if len(row) > width and "".join(row[width:]).strip()
        ]
        if long and "delimiter" in rows.facts:
            raise InputError(
                f"{source}, line{'s' * (len(long) > 1)} {listing(long)}: more cells than the {width} of "
                f"{'the header' if labels else 'most rows'}. Put quotes around a cell that holds "
                f"{rows.facts['delimiter']!r}, give every column a name, or give the right delimiter="
            )
        width = max(width, *widths) if long else width
        cells = [row if len(row) == width else (row + [""] * width)[:width] for row in cells]
    flat = list(chain.from_iterable(cells))
    table = [flat[index::width] for index in range(width)]
    labels = (labels or []) + [""] * (width - len(labels or []))
    filled = [index for index in range(width) if labels[index] or any(map(str.strip, table[index]))]
    table, labels = [table[index] for index in filled], [labels[index] for index in filled]
    if not any(labels):
        labels = _guessed_labels(table)
        notes.append(f"There is no header, so the columns were taken for {listing(labels)}.")
    labels = [label or f"column_{number}" for number, label in enumerate(labels, 1)]
    rows.facts["notes"] = tuple(notes)
    frame = pd.DataFrame(dict(enumerate(table)), pd.Index(lines, dtype="int64", name="line"), dtype=str)
    frame.columns = pd.Index(labels)
    return frame


def _first_full_row(cells: list[list[str]]) -> int:
    """Where a table without known column names starts: below lone cells that hold a phrase."""
    top = [[cell.strip() for cell in row if cell.strip()] for row in cells[:TOP]]
    for index, row in enumerate(top):
        if len(row) > 1:
            return index if 2 * sum(len(row) > 1 for row in top[index:]) > len(top[index:]) else 0
        if not re.search(r"\w{3} \w|^#|:$", row[0]):
            below = [" " in row[0] for row in top[index:]]
            return index if index <= 3 and 2 * sum(below) < len(below) else 0
    return 0


def _heads_numbers(cells: list[list[str]]) -> bool:
    """Whether the first row has a name above a column of numbers."""
    for name, *below in zip(*cells[:TOP], strict=False):
        values = [cell for cell in below if cell.strip() not in columns.MISSING]
        if (
            name.strip() not in columns.MISSING
            and not numerals.is_number(name)
            and values
            and all(map(numerals.is_number, values))
        ):
            return True
    return False


def _guessed_labels(table: list[list[str]]) -> list[str]:
    """Names for columns without a header: the spellings, the transcriptions, and the numbers after them."""
    labels: list[str] = []
    for column in table:
        sample = [
            cell.strip() for cell in column[:: len(column) // 1000 + 1] if cell.strip() not in columns.MISSING
        ]
        pieces = " ".join(sample).split()
        spaced = 2 * sum(" " in cell for cell in sample) >= len(sample) and 3 * len(pieces) > len(
            "".join(pieces)
        )
        if not sample:
            label = ""
        elif 2 * sum(map(numerals.is_number, sample)) > len(sample):
            label = "frequency" if any(labels) else ""
        elif spaced or 2 * sum(bool(re.search("[\u0250-\u02e4]|^/.*/$", cell)) for cell in sample) > len(
            sample
        ):
            label = "phonemes"
        else:
            label = "word"
        labels.append("" if label in labels else label)
    return [label or f"column_{number}" for number, label in enumerate(labels, 1)]
