"""What the readers of each kind of file hand on: rows of cells, and what to look for in them."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import compress, count

from wordsim._core import checks
from wordsim.tables import columns

# How far down a header is looked for, and how many lines show a file's layout.
TOP, SAMPLE = 50, 1000
# A file at these limits is read within 4 GB.
MOST_BYTES, MOST_LINES, MOST_CELLS, MOST_COLUMNS = 200_000_000, 5_000_000, 25_000_000, 16_384
# A word may start with #, so a comment needs a space and some text.
COMMENT = re.compile(r"#+( .*[A-Za-z]{3}.*)?")


@dataclass(frozen=True)
class Clues:
    """What the caller knows of a file's subject. Names are as `columns.key` gives them."""

    names: Collection[str]
    # The names that are a header even above a bare list, where any other could be its first entry.
    list_names: Collection[str]
    # The names of columns whose cells have spaces in them.
    spaced_names: Collection[str]
    # Whether a cell can only be phonemes, and no name or spelling.
    is_transcription: Callable[[str], bool]
    # Whether a run of letters could be a single phoneme.
    is_phoneme: Callable[[str], bool]

    def places(self, row: Sequence[str]) -> list[int]:
        """Where a row has known names."""
        return [place for place, cell in enumerate(row) if cell and columns.key(cell) in self.names]


@dataclass
class Rows:
    """The cells of a file's rows that are not empty, and the lines on which they start."""

    cells: list[list[str]]
    lines: list[int]
    delimiter: str | None = None
    notes: list[str] = field(default_factory=list)
    # A layout such as CELEX's names its own columns, and implies some options for reading them.
    labels: list[str] | None = None
    implied: dict[str, object] = field(default_factory=dict)

    def drop_first(self, number: int, what: str) -> None:
        """Leave out rows at the top, with a note that says what they were taken for."""
        if number:
            first, last = self.lines[0], self.lines[number - 1]
            lines = f"line {first}" if number == 1 else f"lines {first} to {last}"
            self.notes.append(f"Took {lines} for {what}.")
            del self.cells[:number], self.lines[:number]


def non_empty(cells: list[list[str]], lines: Sequence[int] | None = None) -> Rows:
    """The rows that hold anything. Without `lines`, they are numbered from 1."""
    filled = list(map(bool, map(str.strip, map("".join, cells))))
    return Rows(list(compress(cells, filled)), list(compress(lines or count(1), filled)))


def unquoted(cell: str) -> str:
    """A cell without the quotes around it, if it has any."""
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else cell


def check_size(source: str, *, lines: int = 0, columns: int = 0, cells: int = 0) -> None:
    """Refuse a table that would not fit in memory."""
    checks.within_limit(f"the number of lines in {source}", lines, MOST_LINES)
    checks.within_limit(f"the number of columns in {source}", columns, MOST_COLUMNS)
    checks.within_limit(f"the number of cells in {source}", cells, MOST_CELLS)
