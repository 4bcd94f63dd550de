"""Which row of a file is its header, if any is.

The header is a row with known names that has only titles above it. Failing that, the first row is judged by
how it differs from those below. Where a row could as well be an entry, the user is asked.
"""

import re
from enum import Enum, auto
from statistics import mode
from typing import NoReturn

from wordsim.errors import InputError, listing
from wordsim.tables import columns
from wordsim.tables.numerals import is_number
from wordsim.tables.rows import COMMENT, TOP, Clues, Rows

LONGEST_DOUBTFUL_TITLE = 3


class Kind(Enum):
    HEADER = auto()
    ENTRY = auto()
    EITHER = auto()


def take_header(rows: Rows, source: str, vocabulary: Clues, header: bool | None) -> None:
    """Move the header, if there is one, from the rows to their labels, and drop what stands above it."""
    top = _Top(rows, source, vocabulary)
    found = None if header is False else top.header(declared=bool(header))
    if found is None:
        rows.drop_first(top.start, "comments")
        return
    rows.drop_first(found, "a title")
    head, line = rows.cells.pop(0), rows.lines.pop(0)
    rows.labels = top.cells[found]
    if top.sizes[found] == 1:
        rows.notes.append(f"Took {''.join(rows.labels)!r} on line {line} for a header, not an item.")
    elif head in rows.cells:
        # Files that were joined end to end repeat their header.
        rows.notes.append("Skipped the header where it is repeated.")
        rows.lines = [line for line, row in zip(rows.lines, rows.cells, strict=True) if row != head]
        rows.cells = [row for row in rows.cells if row != head]


class _Top:
    """The first rows of a file, which are known here by their positions."""

    def __init__(self, rows: Rows, source: str, vocabulary: Clues) -> None:
        self.rows, self.source, self.vocabulary = rows, source, vocabulary
        self.cells = [[cell.strip() for cell in row] for row in rows.cells[:TOP]]
        self.sizes = [sum(map(bool, row)) for row in self.cells]
        self.names = [vocabulary.places(row) for row in self.cells]
        # The first row that is no comment.
        self.start = 0
        while self.start < len(self.cells) - 1 and COMMENT.fullmatch(self._text(self.start)):
            self.start += 1

    def header(self, declared: bool) -> int | None:
        """The header's position. `declared` is whether the user has said that there is one."""
        named = [row for row, names in enumerate(self.names) if names and self._kind(row) != Kind.ENTRY]
        below_titles = [row for row in named if all(self._is_title(line, row) for line in self._above(row))]
        found = max(below_titles, key=self._claim, default=self._first_of_table())
        if declared:
            return found
        if below_titles and self._has_rival(found):
            self._ask_if_title(found + 1)
        if not below_titles and (doubtful := next(filter(self._may_have_title, named), None)):
            self._ask_if_title(doubtful)
        kind = self._kind(found)
        if kind == Kind.EITHER:
            self._ask(found, "a header", "header=True", ["header"])
        if kind == Kind.ENTRY and found > self.start and self._reads_like_title(self.start):
            self._ask_if_title(found)
        return found if kind == Kind.HEADER else None

    def _kind(self, row: int) -> Kind:
        """What a row is, if the table starts with it."""
        names = self.names[row]
        if len(names) > 1 and self._starts_with_name(row):
            return Kind.HEADER
        if (len(names) < 2 and self._has_transcription(row)) or (not names and self._has_lone_symbol(row)):
            return Kind.ENTRY
        if self._names_numbers(row):
            return Kind.HEADER
        if self._has_label(row) or (len(names) < 2 and self._has_number(row)):
            return Kind.EITHER if names else Kind.ENTRY
        if max(self.sizes[row:]) > 1:
            return Kind.HEADER if names else Kind.EITHER
        if not names:
            return Kind.ENTRY
        return Kind.HEADER if columns.key(self._text(row)) in self.vocabulary.list_names else Kind.EITHER

    def _is_title(self, row: int, header: int) -> bool:
        """Whether a line above a header cannot be a row of its table."""
        if self.sizes[row] > 1 and self._has_transcription(row):
            return False
        if not self.sizes[header] <= self.sizes[row] <= len(self.cells[header]):
            return True
        if self._has_number(row) or not self._follows_gap(header):
            return False
        return self._is_heading(row) or len(self.names[header]) > 1

    def _is_heading(self, row: int) -> bool:
        """Whether a line has several words, only known names, or a capital that the entries lack."""
        first = self.cells[row][0]
        stands_out = first.istitle() and not self.cells[-1][0].istitle()
        return " " in first or len(self.names[row]) == self.sizes[row] or stands_out

    def _claim(self, row: int) -> tuple[int, bool, int]:
        """The header has the most names, then an empty line above it, then the most columns."""
        end = max(place for place, cell in enumerate(self.cells[row]) if cell)
        return len(self.names[row]), self._follows_gap(row), end

    def _has_rival(self, header: int) -> bool:
        """Whether the next row may be the true header, as below "Stimuli" or "Experiment 2, words"."""
        if header + 1 == len(self.cells) or self._kind(header + 1) != Kind.HEADER:
            return False
        own, rival = self.names[header : header + 2]
        has_fewer_names = own[0] in rival and len(own) < len(rival)
        is_numbered = any(re.search(r"[a-z] \d+$", cell) for cell in self.cells[header])
        is_lone_title = self.sizes[header] == 1 and self._reads_like_title(header)
        return has_fewer_names or is_numbered or is_lone_title

    def _may_have_title(self, row: int) -> bool:
        """Whether names may be a header, though the lines above them could be entries."""
        above = self._above(row)
        is_likely = len(self.names[row]) > 1 or all(map(self._reads_like_title, above))
        return is_likely and len(above) <= LONGEST_DOUBTFUL_TITLE and self._kind(row) == Kind.HEADER

    def _first_of_table(self) -> int:
        """The first row, passing over lone cells above a table of several columns."""
        rows = range(self.start, len(self.cells))
        is_list = mode(self.sizes[len(self.sizes) // 2 :]) == 1
        return next((row for row in rows if is_list or self.sizes[row] > 1), self.start)

    def _has_transcription(self, row: int) -> bool:
        """Whether a row has one in a column of them."""
        test = self.vocabulary.is_transcription
        return any(test(cell) and any(map(test, below or [cell])) for cell, below in self._columns(row))

    def _has_lone_symbol(self, row: int) -> bool:
        """Whether a cell above transcriptions is short enough to be one phoneme."""
        test = self.vocabulary.is_transcription
        return any(
            len(cell) <= 3 and 2 * sum(map(test, below)) > len(below) for cell, below in self._columns(row)
        )

    def _names_numbers(self, row: int) -> bool:
        """Whether a row has text above a column of numbers."""
        return any(
            below and all(map(is_number, below)) and not is_number(cell) for cell, below in self._columns(row)
        )

    def _has_label(self, row: int) -> bool:
        """Whether a cell fills a fifth of its column, as a condition does and a name does not."""
        # A column called "word" may well hold that word.
        exempt = self.cells[row][self.names[row][0]] if self._starts_with_name(row) else None
        return any(
            below and cell != exempt and 5 * below.count(cell) >= len(below)
            for cell, below in self._columns(row)
        )

    def _starts_with_name(self, row: int) -> bool:
        return bool(self.names[row]) and not any(self.cells[row][: self.names[row][0]])

    def _has_number(self, row: int) -> bool:
        return any(map(is_number, self.cells[row]))

    def _reads_like_title(self, row: int) -> bool:
        """Whether a line starts with a capital or has several words, and is no transcription."""
        first = self.cells[row][0]
        return (first.istitle() or " " in first) and not self._has_transcription(row)

    def _follows_gap(self, row: int) -> bool:
        """Whether an empty line stands above a row, in a file that is not double-spaced."""
        lines = self.rows.lines
        is_double_spaced = row + 2 < len(lines) and lines[row + 2] - lines[row] > 3
        return row > 0 and lines[row] - lines[row - 1] > 1 and not is_double_spaced

    def _columns(self, row: int) -> list[tuple[str, list[str]]]:
        """Each cell of a row with those below it, less missing values and repeats of the whole row."""
        rest = [cells for cells in self.cells[row + 1 :] if cells != self.cells[row]]
        return [
            (
                cell,
                [
                    cells[place]
                    for cells in rest
                    if place < len(cells) and cells[place] not in columns.MISSING
                ],
            )
            for place, cell in enumerate(self.cells[row])
            if cell not in columns.MISSING
        ]

    def _above(self, row: int) -> range:
        return range(self.start, row)

    def _text(self, row: int) -> str:
        return " ".join(filter(None, self.cells[row]))

    def _ask_if_title(self, first_of_table: int) -> NoReturn:
        skipped = self.rows.lines[first_of_table] - 1
        self._ask(self.start, "a title", f"skip_lines={skipped}", ["header", "skip_lines"])

    def _ask(self, row: int, what: str, remedy: str, options: list[str]) -> NoReturn:
        cells = listing(map(repr, filter(None, self.cells[row])))
        raise InputError(
            f"{self.source}, line {self.rows.lines[row]}: {cells} may be {what} or the first entry. "
            f"Give {remedy} for the one, or header=False for the other",
            options=options,
        )
