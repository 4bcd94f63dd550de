"""Cutting text into rows of cells, by whichever sign parts them."""

import csv
import re
from contextlib import suppress
from statistics import mode

from wordsim._core import checks
from wordsim.tables import columns, dictionaries, numerals
from wordsim.tables.rows import SAMPLE, TOP, Rows, Vocabulary, check_size, non_empty
from wordsim.tables.writers import FORMULA

LONGEST_LINE = 1_000_000
DELIMITERS = "\t;,|"
# CMUdict's comments, and the fences of text that was copied from a chat or a web page.
NO_ROW = re.compile(r"(?m)^(?:;;;(?: .*|[#;]*)|```\w*)$")
SPACED_CELL = re.compile(r'"[^"]*"(?!\S)|\S+')


def text_rows(text: str, source: str, delimiter: str | None, skipped: int, vocabulary: Vocabulary) -> Rows:
    """The rows of a text, less its first `skipped` lines."""
    check_size(source, text.count("\n"), max(map(text.count, DELIMITERS + (delimiter or ""))))
    lines = (NO_ROW.sub("", text) if ";;;" in text or "```" in text else text).split("\n")
    checks.within_limit(f"the length of a line in {source}", max(map(len, lines)), LONGEST_LINE)
    lines[:skipped] = [""] * min(skipped, len(lines))
    if hint := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE):
        delimiter, lines[0] = delimiter or hint[1], ""
    sample = [line for line in lines[:SAMPLE] if line.strip()]
    if delimiter is None and dictionaries.is_celex(sample):
        return dictionaries.celex_rows(lines, source)
    delimiter = delimiter or _delimiter(sample, vocabulary)
    if delimiter is None:
        check_size(source, 0, text.count(" "))
        rows = dictionaries.spaced_rows(lines, sample, vocabulary)
        rows = rows or (_quoted_rows(lines, "\t") if '"' in text else non_empty([[line] for line in lines]))
    elif delimiter == " ":
        check_size(source, 0, text.count(" "))
        rows = _aligned_rows(lines, vocabulary)
    elif '"' in text:
        rows = _quoted_rows(lines, delimiter)
    else:
        rows = non_empty([line.split(delimiter) for line in lines])
    if re.search(r"'\s*[=+\-@\t]", text):
        rows.cells = [
            [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in row]
            for row in rows.cells
        ]
    rows.delimiter = delimiter or " "
    return rows


def _delimiter(sample: list[str], vocabulary: Vocabulary) -> str | None:
    """The sign that parts a header's known names, or else the one that most lines have."""
    bare = [re.sub('"[^"]*"', "", line) for line in sample]

    def usual(sign: str, start: int = 0) -> bool:
        return 2 * sum(sign in line for line in bare[start:]) > len(bare) - start

    headers = [
        (usual(sign, row), known, -row, -DELIMITERS.index(sign), sign)
        for sign in DELIMITERS
        for row, line in enumerate(sample[:TOP])
        if sign in line
        and (known := len(vocabulary.places(line.split(sign))))
        and (row == 0 or usual(sign, row))
    ]
    if headers:
        return max(headers)[-1]
    spaced = [SPACED_CELL.findall(line) for line in sample]
    for row, cells in enumerate(spaced[:TOP]):
        known, widths = len(vocabulary.places(cells)), set(map(len, spaced[row:]))
        # One known name is not enough, since a title such as "word list" has one.
        titled = known > 1 and (2 * known > len(cells) or len(cells) <= min(widths))
        if len(cells) > 1 and (titled or (known and row == 0 and len(widths) == 1 < len(spaced))):
            return " "
    if all(len(cells) == 2 and cells[0].isalpha() and numerals.is_number(cells[1]) for cells in spaced):
        return " "
    return next(filter(usual, DELIMITERS), "\t" if any("\t" in line.strip() for line in sample) else None)


def _aligned_rows(lines: list[str], vocabulary: Vocabulary) -> Rows:
    """Columns parted by spaces, as R writes them or as people align them."""
    rows = non_empty(list(map(SPACED_CELL.findall, lines)))
    top = max(
        range(min(TOP, len(rows.cells))), key=lambda row: len(vocabulary.places(rows.cells[row])), default=0
    )
    keys = [columns.key(cell) for row in rows.cells[top : top + 1] for cell in row]
    for spaced in [place for place, key in enumerate(keys) if key in vocabulary.spaced_names][:1]:
        for row in rows.cells[top + 1 :]:
            # The cells that are too many are the parts of that one cell.
            if len(row) > len(keys) and not row[0].startswith('"'):
                end = spaced + 1 + len(row) - len(keys)
                row[spaced:end] = [" ".join(row[spaced:end])]
    return non_empty([list(map(_unquoted, row)) for row in rows.cells], rows.lines)


def _quoted_rows(lines: list[str], delimiter: str) -> Rows:
    """Quotes that do not properly enclose a cell are text, such as SAMPA's stress mark."""
    sign = re.escape(delimiter)
    cell = re.compile(f'{sign}( *"(?:[^"]|"")*+" *(?={sign}|$)|[^{sign}]*)')
    padded = any(re.match(f'(?:"[^"]*"|[^"])*?{sign} +"', line) for line in lines[:TOP])
    tabs = mode([line.count("\t") for line in lines[:SAMPLE] if line] or [0])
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
