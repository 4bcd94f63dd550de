"""Text with nothing but spaces between its cells: aligned tables, pronouncing dictionaries and counts."""

import re
from collections.abc import Callable
from statistics import median_low

from wordsim.tables import columns
from wordsim.tables.numerals import is_number
from wordsim.tables.rows import COMMENT, TOP, Clues, Rows, non_empty, unquoted

CELL = re.compile(r'"[^"]*"(?!\S)|\S+')
# As in CMUdict's "nan N AE1 N # name".
REMARK = re.compile(r"(?<=\S)\s+# ?[A-Za-z]{3}.*")
FIRST_GREEK_LETTER = "\u0370"


def has_header(sample: list[str], vocabulary: Clues) -> bool:
    """Whether spaces part the names of a header. A title such as "word list" has one name too."""
    rows = [CELL.findall(line) for line in sample]
    for number, row in enumerate(rows[:TOP]):
        names, widths = len(vocabulary.places(row)), list(map(len, rows[number:]))
        is_mostly_names = names > 1 and 2 * names > len(row)
        if is_mostly_names and len(row) <= median_low(widths):
            return True
        is_even = len(widths) > 1 and len(row) == min(widths) > 1
        if is_even and (names > 1 or (names and number == 0 and len(row) == max(widths))):
            return True
    return False


def aligned_rows(lines: list[str], vocabulary: Clues) -> Rows:
    """Columns as R writes them or as people align them. Cells that are too many are a word's phonemes."""
    rows = non_empty(list(map(CELL.findall, lines)))
    header = max(rows.cells[:TOP], key=lambda row: (len(vocabulary.places(row)), -len(row)), default=[])
    spaced = [place for place, name in enumerate(header) if columns.key(name) in vocabulary.spaced_names]
    for row in rows.cells:
        if spaced and len(row) > len(header) and not row[0].startswith('"'):
            parts = slice(spaced[0], spaced[0] + 1 + len(row) - len(header))
            row[parts] = [" ".join(row[parts])]
    return non_empty([list(map(unquoted, row)) for row in rows.cells], rows.lines)


def listed_rows(lines: list[str], sample: list[str], vocabulary: Clues) -> Rows | None:
    """Lines of a spelling, phonemes or both, with numbers on either side. None if a line is one cell."""
    sample = [REMARK.sub("", line) for line in sample if not line.startswith("# ")]
    # The first line may be a header.
    rows = [line.split() for line in (sample[1:] if len(sample) > 2 else sample)]

    def share(test: Callable[[list[str]], bool]) -> float:
        return sum(len(row) > 1 and test(row) for row in rows) / max(len(rows), 1)

    before = after = 0
    while share(lambda row: is_number(row[-1])) > 0.9:
        after, rows = after + 1, [row[:-1] for row in rows]
    if share(lambda row: is_number(row[0])) > 0.9:
        before, rows = 1, [row[1:] for row in rows]
    two_spaces = 2 * sum(bool(re.search(r"\S  +\S", line)) for line in sample) > len(sample)
    is_dictionary = share(lambda row: vocabulary.is_transcription(" ".join(row[1:]))) > 0.25 and (
        two_spaces or share(lambda row: _starts_with_spelling(row, vocabulary)) > 0.25
    )
    if not (is_dictionary or before or after):
        return None

    def cells(line: str) -> list[str]:
        if "#" in line:
            if COMMENT.fullmatch(line):
                return [line]
            line = REMARK.sub("", line)
        if not (before or after):
            return _entry(line, two_spaces)
        first, rest = _first_numbers(line, before)
        rest, last = _last_numbers(rest, after, is_header=line == sample[0])
        return first + (_entry(rest, two_spaces) if is_dictionary else [" ".join(rest.split())]) + last

    return non_empty(list(map(cells, lines)))


def _starts_with_spelling(row: list[str], vocabulary: Clues) -> bool:
    """Whether a line starts with more than one phoneme's letters, or with letters of another kind."""
    first, second = row[:2]
    if vocabulary.is_transcription(first):
        return False
    other_case = first.islower() and bool(re.search("[A-Z]{2}", " ".join(row[1:])))
    other_script = second < FIRST_GREEK_LETTER <= first
    return other_case or other_script or not vocabulary.is_phoneme(first)


def _entry(text: str, two_spaces: bool) -> list[str]:
    """A spelling, an aligner's probabilities if there are any, and the phonemes."""
    parts = text.strip().split("  ", 1) if two_spaces and "  " in text else text.split(None, 1)
    while len(parts) > 1 and "." in parts[-1] and re.match(r"\s*\d+\.\d+\s+\S", parts[-1]):
        parts[-1:] = parts[-1].split(None, 1)
    return parts


def _first_numbers(line: str, count: int) -> tuple[list[str], str]:
    parts = line.split(None, count) if count else []
    return (parts[:-1], parts[-1]) if len(parts) > count else ([], line)


def _last_numbers(line: str, count: int, is_header: bool) -> tuple[str, list[str]]:
    parts = line.rsplit(None, count) if count else []
    has_them = len(parts) > count and (is_header or is_number(parts[-1]))
    return (parts[0], parts[1:]) if has_them else (line, [])
