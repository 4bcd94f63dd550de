"""From a file's rows to a table. Only lines above a header are ever a title, and what is unsure is asked."""

import re
from collections import Counter
from itertools import chain, takewhile
from typing import NoReturn

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim.errors import InputError, listing, warn
from wordsim.tables import columns, numerals
from wordsim.tables.rows import MOST_COLUMNS, TOP, Rows, Vocabulary, check_size

TOTALS = frozenset({"total", "totals", "sum", "summe", "gesamt", "totaal"})
COMMENT = re.compile(r"#+( .*[A-Za-z]{3}.*)?")


def framed(rows: Rows, source: str, vocabulary: Vocabulary, header: bool | None) -> pd.DataFrame:
    """The table in a file's rows. What is left out goes into their notes, and the header to their labels."""
    if not rows.cells:
        raise InputError(f"{source} is empty. It needs a row for each word")
    if rows.labels is None:
        _Top(rows, source, vocabulary).take_header(header)
    table, labels = _columns(rows, source, vocabulary)
    if _ends_in_totals(table):
        rows.notes.append(f"Took line {rows.lines.pop()} for a row of totals.")
        table = [column[:-1] for column in table]
    index = pd.Index(np.array(rows.lines, np.int64), name="line")
    return pd.DataFrame(dict(enumerate(table)), index, dtype=str).set_axis(labels, axis=1)


class _Top:
    """The first rows of a file, among which its header is if it has one."""

    def __init__(self, rows: Rows, source: str, vocabulary: Vocabulary) -> None:
        self.rows, self.source, self.vocabulary = rows, source, vocabulary
        self.cells = [[cell.strip() for cell in row] for row in rows.cells[:TOP]]
        self.filled = [sum(map(bool, row)) for row in self.cells]
        self.comments = len(
            list(takewhile(lambda row: COMMENT.fullmatch(" ".join(row).strip()), self.cells[:-1]))
        )
        checks.within_limit(f"the number of columns in {source}", max(self.filled), MOST_COLUMNS)

    def take_header(self, header: bool | None) -> None:
        """Move the header, if there is one, from the rows to their labels, and drop what stands above it."""
        rows = self.rows
        top = None if header is False else self._named_row(bool(header))
        if top is None and header is not False:
            top = self._unnamed_row(bool(header))
        rows.drop_first(self.comments if top is None else top, "comments" if top is None else "a title")
        if top is None:
            return
        head, line = rows.cells.pop(0), rows.lines.pop(0)
        if self.filled[top] == 1:
            rows.notes.append(f"Took {''.join(self.cells[top])!r} on line {line} for a header, not an item.")
        elif head in rows.cells:
            # Files that were joined end to end repeat their header.
            rows.notes.append("Skipped the header where it is repeated.")
            rows.lines = [line for line, row in zip(rows.lines, rows.cells, strict=True) if row != head]
            rows.cells = [row for row in rows.cells if row != head]
        # R writes row numbers under no name.
        numbers = {row[0] for row in rows.cells if len(row) == len(head) + 1 and row[-1] and row[0].isdigit()}
        rows.labels = [""] * (len(numbers) == len(rows.cells) > 1) + self.cells[top]

    def _named_row(self, declared: bool) -> int | None:
        """The header, if it has known names."""
        known = [self.vocabulary.places(row) for row in self.cells]
        found = None
        for row in filter(known.__getitem__, range(len(known))):
            sure = len(known[row]) > 1
            if not (sure or declared) and self._has_data(row):
                continue
            # An earlier header gives way only if it is too short, or stands right above a better one.
            if found is not None and not self._is_narrow(found):
                if row > found + 1:
                    break
                if not (sure or self._set_apart(row)):
                    # "Stimuli, Experiment 2" has the look of a header.
                    if known[row] == known[found] and re.search(r"[a-z] \d+$", self.cells[found][-1]):
                        self._ask(found, "a title", row)
                    break
            entries = [above for above in range(self.comments, row) if not self._is_title(above, row, sure)]
            if entries:
                # Below entries, one known name is a word like any other, unless they read like titles.
                if found is None and (sure or all(map(self._is_prose, entries))) and len(entries) < 4:
                    self._ask(entries[0], f"a title above the header on line {self.rows.lines[row]}", row)
            elif found is None or not (self._has_numbers(row) or len(known[row]) < len(known[found])):
                found = row
        if found is None or declared:
            return found
        name = columns.key(self.cells[found][known[found][0]])
        listed = max(self.filled[found:]) == 1 and name not in self.vocabulary.list_names
        if self._has_labels(found, known[found]) or (
            len(known[found]) == 1 and (listed or self._has_numbers(found))
        ):
            self._ask(found, "a header", found)
        return found

    def _unnamed_row(self, declared: bool) -> int | None:
        """The header, if it shows itself in another way than by its names."""
        row = next(row for row in range(self.comments, len(self.cells)) if not self._is_narrow(row))
        if declared:
            return row
        first = self.cells[row]
        below = [
            [cell for cell in self._column(place, row) if cell not in columns.MISSING]
            for place in range(len(first))
        ]
        pairs = [(cell, cells) for cell, cells in zip(first, below, strict=True) if cells and cell]
        is_data = self.vocabulary.is_data
        if self._has_data(row) or any(
            2 * sum(map(is_data, cells)) > len(cells) and not re.fullmatch(r"[\w ]{5,}", cell)
            for cell, cells in pairs
        ):
            pass
        elif any(
            all(map(numerals.is_number, cells))
            and not numerals.is_number(cell)
            and cell not in columns.MISSING
            for cell, cells in pairs
        ):
            return row
        elif self.filled[row] > 1 and not (self._has_numbers(row) or self._has_labels(row, [])):
            self._ask(row, "a header", row)
        if row > self.comments and self._is_prose(self.comments):
            self._ask(self.comments, "a title", row)
        return None

    def _column(self, place: int, row: int) -> list[str]:
        """A column's cells below a row, without the lines that repeat that row."""
        return [
            cells[place] for cells in self.cells[row + 1 :] if place < len(cells) and cells != self.cells[row]
        ]

    def _has_data(self, row: int) -> bool:
        """Whether a row has a cell that can only be data, in a column of such cells."""
        is_data = self.vocabulary.is_data
        places = (place for place, cell in enumerate(self.cells[row]) if is_data(cell))
        return any(
            any(map(is_data, self._column(place, row) or [self.cells[row][place]])) for place in places
        )

    def _has_numbers(self, row: int) -> bool:
        return any(map(numerals.is_number, self.cells[row]))

    def _has_labels(self, row: int, known: list[int]) -> bool:
        """Whether cells of a row recur below them, as conditions do and names do not."""
        recurring = set()
        for place, cell in enumerate(self.cells[row]):
            below = self._column(place, row) if cell else []
            if below and 5 * below.count(cell) >= len(below):
                recurring.add(place)
        # A table of words may well have the entry "word".
        lone = len(known) == 1 and self._column(known[0], row).count(self.cells[row][known[0]]) < 2
        lone = lone and (known[0] == 0 or self.filled[row] == 1)
        return len(known) < 2 and bool(recurring - set(known if lone else ()))

    def _is_narrow(self, row: int) -> bool:
        """Whether a row ends short of all of the table further down."""
        rest = self.filled[row + 1 :]
        end = max((place for place, cell in enumerate(self.cells[row], 1) if cell), default=0)
        return end < min(rest[len(rest) // 2 :], default=0) and (
            self.filled[row] == 1 or not self._has_numbers(row)
        )

    def _is_prose(self, row: int) -> bool:
        return (
            re.search(r"\w \w.*\d|\w{3} \w{3}|:$|[a-z]\d$", " ".join(filter(None, self.cells[row][:1])))
            is not None
        )

    def _set_apart(self, row: int) -> bool:
        """Whether an empty line stands above a row, in a file that has none between all its rows."""
        gaps = np.diff(self.rows.lines[max(row - 1, 0) : row + 3]).tolist()
        return row > 0 and gaps[0] > 1 and (len(gaps) == 1 or 1 in gaps)

    def _is_title(self, above: int, header: int, sure: bool) -> bool:
        """Whether a line above a header cannot be a row of its table."""
        size, width, below = self.filled[above], self.filled[header], self.filled[header + 1 :]
        if size > 1 and self._has_data(above):
            return False
        if size > len(self.cells[header]):
            return True
        if self._set_apart(header) and header <= 10:
            capital = header == 1 and self.cells[above][0].istitle()
            return sure or size != width or capital or self._is_prose(above)
        return size < width and (
            sure or self._is_prose(above) or (len(below) >= header and size < min(below))
        )

    def _ask(self, row: int, other: str, start: int) -> NoReturn:
        cells = listing(map(repr, filter(None, self.cells[row])))
        settled = "header=True" if row == start else f"skip_lines={self.rows.lines[start] - 1}"
        raise InputError(
            f"{self.source}, line {self.rows.lines[row]}: {cells} may be {other} or the first entry. "
            f"Give {settled} for the one, or header=False for the other",
            options=["header"] + ["skip_lines"] * (row != start),
        )


def _columns(rows: Rows, source: str, vocabulary: Vocabulary) -> tuple[list[list[str]], list[str]]:
    """The cells by column, and each column's label. Columns with no name and no cells are left out."""
    labels, cells = list(rows.labels or ()), rows.cells
    widths = Counter(map(len, cells))
    if labels and rows.delimiter and max(widths, default=0) > len(labels):
        _gather_surplus(rows, source, vocabulary)
    elif not labels and len(widths) > 1:
        _align_ends(rows, source)
    width = max([place + 1 for place, label in enumerate(labels) if label] + list(map(len, cells)))
    width = min(width, len(labels)) if labels and rows.delimiter else width
    check_size(source, len(cells), len(cells) * width)
    flat = list(
        chain.from_iterable(row if len(row) == width else (row + [""] * width)[:width] for row in cells)
    )
    labels += [""] * (width - len(labels))
    used = [place for place in range(width) if labels[place] or "".join(flat[place::width]).strip()]
    checks.within_limit(f"the number of columns in {source}", len(used), MOST_COLUMNS)
    names = [labels[place] or f"column_{number}" for number, place in enumerate(used, 1)]
    return [flat[place::width] for place in used], names


def _gather_surplus(rows: Rows, source: str, vocabulary: Vocabulary) -> None:
    """Cells past the header's end stay in its last column, if they cannot have pushed a known one aside."""
    last = len(rows.labels or ()) - 1
    known = vocabulary.places(rows.labels or ())
    long = {
        line: row
        for line, row in zip(rows.lines, rows.cells, strict=True)
        if "".join(row[last + 1 :]).strip()
    }
    shifted = [
        line
        for line, row in long.items()
        if last in known or not (known == [0] or all(map(numerals.is_number, filter(None, row[last:]))))
    ]
    if shifted:
        _refuse_long(rows, source, shifted, f"the {last + 1} of the header")
    for row in long.values():
        row[last:] = [str(rows.delimiter).join(row[last:])]
    if long:
        warn(
            f"{source}, line{'s' * (len(long) > 1)} {listing(long)}: the cells past the header's end were "
            "kept in its last column"
        )


def _align_ends(rows: Rows, source: str) -> None:
    """Without a header, rows may differ in the numbers between their first cell and a last one of text."""
    width = max(map(len, rows.cells))
    check_size(source, len(rows.cells), len(rows.cells) * width)
    between = {cell for row in rows.cells for cell in row[1:-1] if cell.strip()}
    ends = [row[-1] for row in rows.cells[:TOP] if len(row) > 1]
    if all(map(numerals.is_number, between)) and all(cell and not numerals.is_number(cell) for cell in ends):
        for row in rows.cells:
            row[-1:] = [""] * (width - len(row)) + row[-1:] if len(row) > 1 else row
    elif rows.delimiter:
        usual = max(Counter(map(len, rows.cells)).items(), key=lambda count: count[::-1])[0]
        if long := [
            line for line, row in zip(rows.lines, rows.cells, strict=True) if "".join(row[usual:]).strip()
        ]:
            _refuse_long(rows, source, long, f"the {usual} of most rows")


def _refuse_long(rows: Rows, source: str, lines: list[int], than: str) -> NoReturn:
    raise InputError(
        f"{source}, line{'s' * (len(lines) > 1)} {listing(lines)}: more cells than {than}. Put quotes "
        f"around a cell that holds {rows.delimiter!r}, give every column a name, or give the right "
        "delimiter=",
        options=["delimiter"],
    )


def _ends_in_totals(table: list[list[str]]) -> bool:
    """Whether the last row is called a total and is one, since TOTAL is also a word."""
    if not table or len(table[0]) < 4 or columns.key(table[0][-1]) not in TOTALS:
        return False
    for column in table[1:]:
        values = pd.to_numeric(pd.Series(column).str.replace(",", "."), errors="coerce").to_numpy(float)
        if values[-1] > np.nanmax(values[:-1], initial=0) and np.isclose(np.nansum(values[:-1]), values[-1]):
            return True
    return False
