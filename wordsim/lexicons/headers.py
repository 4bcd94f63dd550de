"""From a file's rows to a table: its title, its header, or names for columns that have none."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import pandas as pd

from wordsim.errors import InputError, listing
from wordsim.lexicons import columns, frequencies, numerals, transcriptions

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


@dataclass
class Rows:
    """The cells of a file's rows that are not empty, and the lines on which they start."""

    cells: list[list[str]]
    lines: list[int]
    facts: dict[str, Any] = field(default_factory=dict)


def non_empty(cells: list[list[str]], lines: Sequence[int] | None = None) -> Rows:
    kept = [row for row, text in enumerate(map("".join, cells)) if text and not text.isspace()]
    lines = lines or range(1, len(cells) + 1)
    return Rows(list(map(cells.__getitem__, kept)), list(map(lines.__getitem__, kept)))


def header_row(cells: list[list[str]], names: Collection[str]) -> int | None:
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


def framed(rows: Rows, source: str, names: Collection[str], header: bool | None) -> pd.DataFrame:
    cells, lines = rows.cells, rows.lines
    if not cells:
        raise InputError(f"{source} is empty. It needs a row for each word")
    notes = list(rows.facts.get("notes", ()))
    labels: list[str] | None = rows.facts.pop("columns", None)
    start = 0
    if labels is None:
        top = None if header is False else header_row(cells, names)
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
