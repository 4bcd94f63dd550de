"""The rows of .xlsx, .xls and .ods workbooks."""

import datetime
import io
import re
import zipfile
from typing import Any

from wordsim._core import checks
from wordsim.errors import InputError, listing
from wordsim.tables.rows import MOST_BYTES, TOP, Clues, Rows, non_empty

ZIP = b"PK\x03\x04"
SHEET_PART = re.compile(r"xl/worksheets/[^/]+\.xml|content\.xml")
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
# The parser takes 32 bytes for each cell of the rectangle around a sheet's values, empty or not.
LARGEST_RECTANGLE = 10_000_000


def workbook_rows(data: bytes, source: str, sheet: str | int | None, skipped: int, vocabulary: Clues) -> Rows:
    """The rows of the sheet that was asked for, or of the one visible sheet that holds a table."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(ZIP):
            _check_extent(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [page.name for page in book.sheets_metadata if page.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            titles = [title for title in book.sheet_names if title == str(sheet)] or [
                title for number, title in enumerate(book.sheet_names, 1) if str(number) == str(sheet)
            ]
        sheets = {
            title: _rows(book.get_sheet_by_name(title, load_merged_cells=False), source, skipped)
            for title in titles
        }
    except InputError:
        raise
    # Damage surfaces as almost any error of zipfile or the workbook's parser.
    except Exception as error:
        raise InputError(f"{source} is no readable workbook ({error}). Save it as .xlsx or .csv") from error
    filled = [title for title, rows in sheets.items() if rows.cells]
    tables = [title for title in filled if _is_table(sheets[title], vocabulary)] or filled
    if len(tables) != 1:
        absent = "no data" if sheet is None else f"no data in a sheet {sheet!r}"
        raise InputError(
            f"{source} has {'several sheets of data' if tables else absent}. "
            f"Choose one of {listing(map(repr, book.sheet_names))} with sheet=",
            options=["sheet"],
        )
    rows = sheets[tables[0]]
    if len(filled) > 1:
        rows.notes.append(f"Read the sheet {tables[0]!r}.")
    return rows


def _is_table(rows: Rows, vocabulary: Clues) -> bool:
    """A sheet of remarks has no known names, and no more than a few lines."""
    return len(rows.cells) > TOP or any(map(vocabulary.places, rows.cells))


def _check_extent(data: bytes, source: str) -> None:
    """Refuse a workbook that is too large before the parser, which cannot be stopped, takes memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        checks.within_limit(
            f"the unpacked size of {source} (a .csv file may hold more)", size, 3 * MOST_BYTES
        )
        for name in filter(SHEET_PART.fullmatch, archive.namelist()):
            extent = _ods_extent if name == "content.xml" else _xlsx_extent
            _check_rectangle(source, *extent(archive.read(name)))


def _check_rectangle(source: str, columns: int, rows: int) -> None:
    if columns * rows > LARGEST_RECTANGLE:
        raise InputError(
            f"{source} has cells as far as column {columns:,} and row {rows:,}, which is past the limit of "
            f"{LARGEST_RECTANGLE:,} cells. Delete what lies outside the table, or save it as .csv"
        )


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """The last column and the last row that hold a value. An empty cell's tag closes itself."""
    names = set(re.findall(rb' r="([A-Z]{1,3})\d+"[^>/]*>', xml))
    column = 0
    for letter in max(names, key=lambda name: (len(name), name), default=b"A"):
        column = 26 * column + letter - ord("A") + 1
    last_value = max(xml.rfind(b"v>"), xml.rfind(b"is>"), 0)
    last_cell = xml.rfind(b' r="', 0, last_value)
    row = re.match(rb' r="[A-Z]*(\d+)', xml[last_cell : last_cell + 20])
    return column, int(row[1]) if row else 1


def _ods_extent(xml: bytes) -> tuple[int, int]:
    """The longest run of empty cells before a value, and the number of rows."""
    gaps = re.findall(rb'columns-repeated="(\d+)"[^>]*/><table:table-cell[^>]*value', xml)
    return max(map(int, gaps), default=1), xml.count(b"</table:table-row>")


def _rows(page: Any, source: str, skipped: int) -> Rows:
    last_row, last_column = page.end or (0, 0)
    _check_rectangle(source, last_column + 1, last_row + 1)
    cells = [
        [cell if type(cell) is str else _text(cell) for cell in row]
        for row in page.to_python(skip_empty_area=False, preserve_errors=True)[skipped:]
    ]
    return non_empty(cells, range(skipped + 1, skipped + len(cells) + 1))


def _text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)
    if isinstance(value, int | datetime.date | datetime.time | datetime.timedelta):
        # Excel turns the words true and false into flags.
        return str(value).upper() if isinstance(value, bool) else str(value)
    # What is left is an error, such as #NAME?.
    return str(value.value)
