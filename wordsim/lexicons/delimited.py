"""Cutting text into rows of cells, by whichever sign parts them."""

import csv
import re
from collections import Counter
from collections.abc import Collection

from wordsim import checks, limits
from wordsim.lexicons import columns, dictionaries, numerals
from wordsim.lexicons.headers import TOP, Rows, header_row, non_empty

DELIMITERS = "\t;,|"
# What `write_table` puts an apostrophe before.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def text_rows(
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
        rows = non_empty([line.split(delimiter) for line in lines])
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
        row = header_row(cells, names)
        if row is not None and len(cells[row]) > 1:
            return delimiter
    bare = [re.sub('"[^"]*"', "", line) for line in lines]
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
    return non_empty(cells, starts)


def _unquoted(cell: str) -> str:
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else cell
