"""From a file's rows, which may differ in length, to a table of text."""

from collections import Counter
from itertools import chain
from typing import NoReturn

import numpy as np
import pandas as pd

from wordsim.errors import InputError, warn
from wordsim.tables import columns
from wordsim.tables.headers import take_header
from wordsim.tables.numerals import is_number, rough_values
from wordsim.tables.rows import TOP, Clues, Rows, check_size

TOTALS = frozenset({"total", "totals", "sum", "summe", "gesamt", "totaal"})


def framed(rows: Rows, source: str, vocabulary: Clues, header: bool | None) -> pd.DataFrame:
    """The table in a file's rows. What is left out goes into their notes, and the header to their labels."""
    if not rows.cells:
        raise InputError(f"{source} is empty. It needs a row for each word")
    check_size(source, columns=max(sum(map(bool, row)) for row in rows.cells[:TOP]))
    if rows.labels is None:
        take_header(rows, source, vocabulary, header)
    if rows.labels is None:
        _fit_to_each_other(rows, source)
    elif rows.delimiter:
        _fit_to_header(rows, rows.labels, source, vocabulary)
    frame = _rectangle(rows, source)
    if _ends_in_totals(frame):
        rows.notes.append(f"Took line {frame.index[-1]} for a row of totals.")
        return frame.iloc[:-1]
    return frame


def _rectangle(rows: Rows, source: str) -> pd.DataFrame:
    """Short rows are filled up, and columns with no name and no cells are left out."""
    labels = list(rows.labels or ())
    while labels and not labels[-1]:
        labels.pop()
    width = max(len(labels), max(map(len, rows.cells), default=0))
    check_size(source, cells=len(rows.cells) * width)
    labels += [""] * (width - len(labels))
    whole_rows = (row if len(row) == width else row + [""] * (width - len(row)) for row in rows.cells)
    cells = np.fromiter(chain.from_iterable(whole_rows), object, len(rows.cells) * width).reshape(-1, width)
    used = [place for place in range(width) if labels[place] or "".join(cells[:, place]).strip()]
    check_size(source, columns=len(used))
    names = [labels[place] or f"column_{number}" for number, place in enumerate(used, 1)]
    lines = pd.Index(np.array(rows.lines, np.int64), name="line")
    return pd.DataFrame(cells if len(used) == width else cells[:, used], lines, names, dtype=str)


def _fit_to_header(rows: Rows, labels: list[str], source: str, vocabulary: Clues) -> None:
    """Cells past the header's end stay in its last column, if they cannot have pushed a known one aside."""
    long = _longer_than(rows, len(labels))
    if not long:
        return
    row_numbers = {row[0] for row in long.values() if len(row) == len(labels) + 1 and row[0].isdigit()}
    if len(row_numbers) == len(rows.cells) > 1:
        # R writes them under no name.
        labels.insert(0, "")
        return
    last, known = len(labels) - 1, vocabulary.places(labels)

    def is_harmless(row: list[str]) -> bool:
        return last not in known and (known == [0] or all(map(is_number, filter(None, row[last:]))))

    if shifted := [line for line, row in long.items() if not is_harmless(row)]:
        _refuse_long(rows, source, shifted, f"the {len(labels)} of the header")
    for row in long.values():
        row[last:] = [str(rows.delimiter).join(row[last:])]
    warn(f"{columns.on_lines(source, list(long))}: cells past the header's end were kept in its last column")


def _fit_to_each_other(rows: Rows, source: str) -> None:
    """Without a header, no row is longer than most, unless it is by an aligner's probabilities."""
    widths = Counter(map(len, rows.cells))
    if len(widths) == 1:
        return
    if all(map(_is_aligner_entry, rows.cells)):
        rows.cells = [row[:1] + row[1:][-1:] for row in rows.cells]
        rows.notes.append("Left out the probabilities that some entries have.")
        return
    usual = max(widths, key=lambda width: (widths[width], width))
    if rows.delimiter and (long := _longer_than(rows, usual)):
        _refuse_long(rows, source, list(long), f"the {usual} of most rows")


def _is_aligner_entry(row: list[str]) -> bool:
    """Whether a row is a word and its phonemes, with at most a probability and further numbers between."""
    between = row[1:-1]
    if not all(map(is_number, between)) or (len(row) > 1 and is_number(row[-1])):
        return False
    return not between or between[0].startswith(("0", "1.0")) or between[0] == "1"


def _longer_than(rows: Rows, width: int) -> dict[int, list[str]]:
    """The rows that hold anything past a width, by their lines."""
    pairs = zip(rows.lines, rows.cells, strict=True)
    return {line: row for line, row in pairs if len(row) > width and "".join(row[width:]).strip()}


def _refuse_long(rows: Rows, source: str, lines: list[int], than: str) -> NoReturn:
    raise InputError(
        f"{columns.on_lines(source, lines)}: more cells than {than}. Put quotes around a cell that holds "
        f"{rows.delimiter!r}, give every column a name, or give the right delimiter=",
        options=["delimiter"],
    )


def _ends_in_totals(frame: pd.DataFrame) -> bool:
    """Whether the last row is called a total and is one, since TOTAL is also a word."""
    if len(frame) < 4 or columns.key(frame.iat[-1, 0]) not in TOTALS:
        return False
    for _, column in frame.iloc[:, 1:].items():
        values = rough_values(column.tolist())
        parts, total = values[:-1], values[-1]
        if total > np.nanmax(parts, initial=0) and np.isclose(np.nansum(parts), total):
            return True
    return False
