"""Cutting text into rows of cells, by whichever sign parts them."""

import csv
import re
from collections.abc import Collection
from contextlib import suppress
from statistics import mode

from wordsim._core import checks, limits
from wordsim.lexicons import dictionaries
from wordsim.lexicons.headers import TOP, Rows, header_row, non_empty
from wordsim.tables import columns, numerals
from wordsim.tables.writers import FORMULA

DELIMITERS = "\t;,|"


def text_rows(
    text: str, source: str, delimiter: str | None, names: Collection[str], header: bool | None
) -> Rows:
    checks.within_limit(f"the number of lines in {source}", text.count("\n"), limits.ROWS)
    lines = text.split("\n")
    if "```" in text:
        lines = ["" if line.startswith("```") else line for line in lines]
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
        rows = non_empty([line.split(delimiter) for line in lines])
    if re.search(r"'\s*[=+\-@\t]", text):
        rows.cells = [
            [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in row]
            for row in rows.cells
        ]
    rows.facts["delimiter"] = delimiter
    return rows


def _delimiter(lines: list[str], names: Collection[str]) -> str:
    """The sign that parts a header's known names, or else the one that most lines have."""
    bare = [re.sub('"[^"]*"', "", line) for line in lines]
    evidence = {}
    for delimiter in DELIMITERS:
        cells = [line.split(delimiter) for line in lines[:TOP]]
        row = header_row(cells, names)
        if row is not None and len(cells[row]) > 1:
            known = sum(columns.key(cell) in names for cell in cells[row])
            evidence[delimiter] = (
                sum(delimiter in line for line in bare[row:]) > len(bare[row:]) / 2,
                known,
                -row,
            )
    if evidence:
        return max(evidence, key=evidence.__getitem__)
    for delimiter in DELIMITERS:
        if 2 * sum(delimiter in line for line in bare) > len(bare):
            return delimiter
    cells = [line.split() for line in lines[:TOP]]
    row = header_row(cells, names)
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
    rows = non_empty([re.findall(r'"[^"]*"(?!\S)|\S+', line) for line in lines])
    top = header_row(rows.cells, names)
    keys = [] if top is None else [columns.key(cell) for cell in rows.cells[top]]
    for sound in [index for index, key in enumerate(keys) if key in columns.PHONEME_NAMES][:1]:
        for row in rows.cells[(top or 0) + 1 :]:
            # The cells that are too many are the phonemes of one transcription.
            if len(row) > len(keys) and not row[0].startswith('"'):
                end = sound + 1 + len(row) - len(keys)
                row[sound:end] = [" ".join(row[sound:end])]
    rows.cells = [list(map(_unquoted, row)) for row in rows.cells]
    return rows


def _quoted_rows(lines: list[str], delimiter: str) -> Rows:
    """Quotes that do not properly enclose a cell are text, such as SAMPA's stress mark."""
    sign = re.escape(delimiter)
    cell = re.compile(f'{sign}( *"(?:[^"]|"")*+" *(?={sign}|$)|[^{sign}]*)')
    padded = any(re.match(f'(?:"[^"]*"|[^"])*?{sign} +"', line) for line in lines[:TOP])
    tabs = mode([line.count("\t") for line in lines[: 20 * TOP] if line] or [0])
    tabs = tabs if tabs and delimiter == "\t" else -1
    cells: list[list[str]] = []
    starts: list[int] = []
    start = 0
    while start < len(lines):
        first = start
        rest = (lines[index] + "\n" for index in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=padded)
        with suppress(csv.Error):
            for row in reader:
                end = first + reader.line_num
                # Tabbed files seldom quote, and two stray quotes would swallow the rows between them.
                if end > start + 1 and all(line.count(delimiter) == tabs for line in lines[start:end]):
                    break
                cells.append(row)
                starts.append(start + 1)
                start = end
        if start < len(lines):
            cells.append(list(map(_unquoted, cell.findall(delimiter + lines[start]))))
            start += 1
            starts.append(start)
    return non_empty(cells, starts)


def _unquoted(cell: str) -> str:
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else cell
