"""From a file's rows to a table: its title, its header, or names for columns that have none."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from wordsim.errors import InputError, listing
from wordsim.lexicons import frequencies
from wordsim.phonology import transcriptions
from wordsim.tables import columns, numerals

FORM_NAMES = frozenset(columns.WORD_NAMES + columns.PHONEME_NAMES)
KNOWN_NAMES = FORM_NAMES.union(frequencies.NAMES)
# Alone on the first line, any other name could as well be the first word of a list.
LIST_NAMES = frozenset(
    {"word", "words", "spelling", "ortho", "nonword", "nonwords", "pseudoword", "pseudowords", "stimulus"}
    | {"stimuli", "item", "items", "phonemes", "pronunciation", "pron", "phon", "transcription", "ipa"}
    | {"arpabet", "sampa"}
)
TOTALS = frozenset({"total", "totals", "sum", "summe", "gesamt", "totaal"})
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
    """The first row with known column names, unless a fuller one with more of them follows."""
    top = [[cell.strip() for cell in row if cell.strip()] for row in cells[:TOP]]
    widths = Counter(map(len, top[len(top) // 2 :]))
    is_list = max(widths, key=lambda width: (widths[width], width), default=0) == 1
    keys = [list(map(columns.key, row)) for row in cells[:TOP]]
    best, most = None, 0
    for index, row in enumerate(top):
        if best is not None and (len(row) <= len(top[best]) or any(map(numerals.is_number, row))):
            continue
        known = [place for place, key in enumerate(keys[index]) if key in names]
        # A title such as "Stimuli, Experiment 2" has fewer cells than every row below it.
        if len(known) < most + (best is None or len(top[best]) >= min(map(len, top[index:]))):
            continue
        name = keys[index][known[0]]
        if len(row) == 1:
            titled = all(len(above) == 1 and _is_title(above[0]) for above in top[:index])
            heads = is_list and titled and (name in LIST_NAMES or name not in KNOWN_NAMES)
        else:
            # A column of labels such as "word" and "nonword" has known names all the way down.
            others = keys[:index] + keys[index + 1 :]
            labels = [sum(row[place] in names for row in others if place < len(row)) for place in known]
            heads = 2 * min(labels) <= max(len(others), 2)
            if len(known) == 1:
                # The entry for a word such as "item" has its data beside it, or entries above it.
                heads &= not any(map(numerals.is_number, row)) and not any(map(_is_transcription, row))
                heads &= sum(len(above) == len(row) for above in top[:index]) <= 3
        if heads:
            best, most = index, len(known)
    return best


def framed(rows: Rows, source: str, names: Collection[str], header: bool | None) -> pd.DataFrame:
    """The table in a file's rows. What was left out or assumed goes into their notes."""
    if not rows.cells:
        raise InputError(f"{source} is empty. It needs a row for each word")
    notes = list(rows.facts.get("notes", ()))
    labels = rows.facts.pop("columns", None) or _take_header(rows, names, header, notes)
    table = _columns(rows, labels, source)
    labels += [""] * (len(table) - len(labels))
    used = [index for index, column in enumerate(table) if labels[index] or any(map(str.strip, column))]
    table, labels = [table[index] for index in used], [labels[index] for index in used]
    if _ends_in_totals(table):
        notes.append(f"Took line {rows.lines.pop()} for a row of totals.")
        table = [column[:-1] for column in table]
    guessed = not any(labels)
    labels = _guessed_labels(table) if guessed else labels
    labels = [label or f"column_{number}" for number, label in enumerate(labels, 1)]
    if guessed and header is None and _may_be_header(table, labels):
        raise InputError(
            f"{source}, line {rows.lines[0]}: {listing(repr(column[0]) for column in table)} may be "
            "a header or the first entry. Give header=False, or header=True with word= and phonemes="
        )
    if guessed:
        notes.append(f"There is no header, so the columns were taken for {listing(labels)}.")
    rows.facts["notes"] = tuple(notes)
    index = pd.Index(np.array(rows.lines, np.int64), name="line")
    return pd.DataFrame(dict(enumerate(table)), index, dtype=str).set_axis(labels, axis=1)


def _take_header(rows: Rows, names: Collection[str], header: bool | None, notes: list[str]) -> list[str]:
    """Remove the title and the header from the rows, and return the header's names, if there is one."""
    top = None if header is False else header_row(rows.cells, names)
    first = _first_full_row(rows.cells) if top is None else top
    if first == 0 and header is not False and _has_short_title(rows, names):
        first, top = 1, header_row(rows.cells[1:], names)
        first += top or 0
    if first:
        notes.append(f"Took line{'s' * (first > 1)} {listing(rows.lines[:first])} for a title.")
        del rows.cells[:first], rows.lines[:first]
    if top is None and not (_heads_numbers(rows.cells) if header is None else header):
        return []
    head, line = rows.cells.pop(0), rows.lines.pop(0)
    if len(head) == 1:
        notes.append(f"Took {head[0].strip()!r} on line {line} for a header, not an item.")
    elif head in rows.cells:
        # Files that were joined end to end repeat their header.
        notes.append("Skipped the header where it is repeated.")
        rows.lines = [line for line, row in zip(rows.lines, rows.cells, strict=True) if row != head]
        rows.cells = [row for row in rows.cells if row != head]
    # R writes row numbers under no name.
    numbered = "delimiter" in rows.facts and all(
        len(row) == len(head) + 1 and row[0] == str(number) and row[-1]
        for number, row in enumerate(rows.cells, 1)
    )
    return [""] * (numbered and len(rows.cells) > 1) + [cell.strip() for cell in head]


def _columns(rows: Rows, labels: list[str], source: str) -> list[list[str]]:
    """The cells by column. Short rows are filled up, and long ones in a text file are refused."""
    widths = Counter(map(len, rows.cells))
    width = len(labels) or widths.most_common(1)[0][0]
    cells = rows.cells
    if widths.keys() - {width}:
        long = [line for line, row in zip(rows.lines, cells, strict=True) if "".join(row[width:]).strip()]
        if long and "delimiter" in rows.facts:
            raise InputError(
                f"{source}, line{'s' * (len(long) > 1)} {listing(long)}: more cells than the {width} of "
                f"{'the header' if labels else 'most rows'}. Put quotes around a cell that holds "
                f"{rows.facts['delimiter']!r}, give every column a name, or give the right delimiter="
            )
        width = max(width, *widths) if long else width
        cells = [row if len(row) == width else (row + [""] * width)[:width] for row in cells]
    flat = list(chain.from_iterable(cells))
    return [flat[index::width] for index in range(width)]


def _ends_in_totals(table: list[list[str]]) -> bool:
    """Whether the last row is called a total and is one, since TOTAL is also a word."""
    if not table or len(table[0]) < 4 or columns.key(table[0][-1]) not in TOTALS:
        return False
    for column in table[1:]:
        values = pd.to_numeric(pd.Series(column).str.replace(",", "."), errors="coerce").to_numpy(float)
        if values[-1] > np.nanmax(values[:-1], initial=0) and np.isclose(np.nansum(values[:-1]), values[-1]):
            return True
    return False


def _has_short_title(rows: Rows, names: Collection[str]) -> bool:
    """Whether a lone word on the first line is a title. It takes more to show that than for a phrase."""
    top = [[cell.strip() for cell in row if cell.strip()] for row in rows.cells[:TOP]]
    if len(top) < 3 or len(top[0]) > 1:
        return False
    set_apart = rows.lines[1] - rows.lines[0] > 1 or re.search(r"\d$", top[0][0]) is not None
    if header_row(rows.cells[1:], names) == 0:
        return set_apart
    return set_apart and all(len(row) > 1 for row in top[1:])


def _may_be_header(table: list[list[str]], labels: list[str]) -> bool:
    """Whether the first row has several cells, and nothing that shows it to be data."""
    first = [column[0].strip() for column in table]
    if "phonemes" in labels and not re.fullmatch("[A-Za-z_]{5,}", first[labels.index("phonemes")]):
        return False
    return (
        len(first) > 1
        and "word" in labels
        and not any(numerals.is_number(cell) or cell in columns.MISSING for cell in first)
    )


def _is_title(cell: str) -> bool:
    return re.search(r"\w{3} \w|^# |:$", cell) is not None


def _is_transcription(cell: str) -> bool:
    symbols = cell.split()
    spaced = len(symbols) > 2 and all(len(symbol.rstrip("012")) <= 2 for symbol in symbols)
    return spaced or re.search("[\u0250-\u02e4]|^/.*/$", cell) is not None


def _first_full_row(cells: list[list[str]]) -> int:
    """Where a table without known column names starts: below a few lone cells that are unlike its rows."""
    top = [[cell.strip() for cell in row if cell.strip()] for row in cells[:TOP]]
    first = next((index for index, row in enumerate(top) if len(row) > 1 or not _is_title(row[0])), 0)
    if all(len(row) > 1 for row in top[first:]):
        return first
    # In a list, a phrase may be an entry.
    return first if first <= 3 and not any(len(row) == 1 and _is_title(row[0]) for row in top[first:]) else 0


def _heads_numbers(cells: list[list[str]]) -> bool:
    """Whether the first row has a name above a column of numbers."""
    if any(map(_is_transcription, cells[0])):
        return False
    for name, *below in zip(*cells[:TOP], strict=False):
        values = [cell for cell in below if cell.strip() not in columns.MISSING]
        named = name.strip() not in columns.MISSING and not numerals.is_number(name)
        if named and values and all(map(numerals.is_number, values)):
            return True
    return False


def _guessed_labels(table: list[list[str]]) -> list[str]:
    """Names for columns without a header: the spellings, the transcriptions, and the numbers after them."""
    labels: list[str] = []
    for column in table:
        cells = map(str.strip, column[:: len(column) // 1000 + 1])
        sample = [cell for cell in cells if cell not in columns.MISSING]
        short = [" " in cell and 3 * len(cell.split()) >= len(cell.replace(" ", "")) for cell in sample]
        arpabet = any(short) and transcriptions.looks_like_arpabet(sample)
        if 2 * sum(map(numerals.is_number, sample)) > len(sample):
            label = "frequency" if any(labels) else ""
        elif arpabet or 2 * max(sum(short), sum(map(_is_transcription, sample))) >= len(sample):
            label = "phonemes" if sample else ""
        else:
            label = "word"
        labels.append("" if label in labels else label)
    return labels
