"""Cutting text into rows of cells, by whichever sign parts them."""

import csv
import re
from contextlib import suppress
from statistics import mode

from wordsim._core import checks
from wordsim.tables import celex, spaced
from wordsim.tables.rows import SAMPLE, TOP, Clues, Rows, check_size, non_empty, unquoted
from wordsim.tables.writers import FORMULA

LONGEST_LINE = 1_000_000
DELIMITERS = "\t;,|"
# CMUdict's comments, and the fences of text that was copied from a chat or a web page.
NO_ROW = re.compile(r"(?m)^(?:;;;(?: .*|[#;]*)|```\w*)$")
# An apostrophe that ends no word, before the first sign of a formula.
ESCAPED_FORMULA = re.compile(r"'(?<!\w')\s*[=+\-@\t]")
EXCEL_HINT = re.compile(r'"?sep=(.)"?', re.IGNORECASE)


def text_rows(text: str, source: str, delimiter: str | None, skipped: int, vocabulary: Clues) -> Rows:
    """The rows of a text, less its first `skipped` lines."""
    check_size(source, lines=text.count("\n"))
    lines = (NO_ROW.sub("", text) if ";;;" in text or "```" in text else text).split("\n")
    checks.within_limit(f"the length of a line in {source}", max(map(len, lines)), LONGEST_LINE)
    lines[:skipped] = [""] * min(skipped, len(lines))
    if hint := EXCEL_HINT.fullmatch(lines[0]):
        delimiter, lines[0] = delimiter or hint[1], ""
    sample = [line for line in lines[:SAMPLE] if line.strip()]
    if delimiter is None and celex.is_celex(sample):
        return celex.celex_rows(lines, source)
    delimiter = delimiter or _delimiter(sample, vocabulary)
    check_size(source, cells=text.count(delimiter or " "))
    if delimiter == " ":
        rows = spaced.aligned_rows(lines, vocabulary)
    elif delimiter is None and (listed := spaced.listed_rows(lines, sample, vocabulary)):
        rows = listed
    elif '"' in text:
        rows = _quoted_rows(lines, delimiter or "\t")
    else:
        rows = non_empty([line.split(delimiter or "\n") for line in lines])
    if ESCAPED_FORMULA.search(text):
        rows.cells = [list(map(_unescaped, row)) for row in rows.cells]
    rows.delimiter = delimiter or " "
    return rows


def _delimiter(sample: list[str], vocabulary: Clues) -> str | None:
    """The sign that parts a header's known names, or else the one that most lines have."""
    unquoted_lines = [re.sub('"[^"]*"', "", line) for line in sample]

    def is_usual(sign: str, start: int = 0) -> bool:
        lines = unquoted_lines[start:]
        return 2 * sum(sign in line for line in lines) > len(lines)

    def names_parted_by(sign: str) -> int:
        names = {
            row: vocabulary.places(line.split(sign)) for row, line in enumerate(sample[:TOP]) if sign in line
        }
        return max((len(found) for row, found in names.items() if found and is_usual(sign, row)), default=0)

    if names_parted_by(best := max(DELIMITERS, key=names_parted_by)):
        return best
    if spaced.has_header(sample, vocabulary):
        return " "
    # Rows may stop short of their header.
    for sign in DELIMITERS:
        if sample and sign in sample[0] and vocabulary.places(sample[0].split(sign)):
            return sign
    # The commas of "the 1,250" are part of its numbers.
    if all(re.fullmatch(r"[^\W\d]+ +\d[\d,.]*", line) for line in sample):
        return None
    has_tabs = any("\t" in line.strip() for line in sample)
    return next(filter(is_usual, DELIMITERS), "\t" if has_tabs else None)


def _quoted_rows(lines: list[str], delimiter: str) -> Rows:
    """Rows as CSV has them. A quote that does not properly enclose a cell is text, as SAMPA's stress is."""
    sign = re.escape(delimiter)
    enclosed = f' *"(?:[^"]|"")*+" *(?={sign}|$)'
    loose_cell = re.compile(f"{sign}({enclosed}|[^{sign}]*)")
    space_before_quote = re.compile(f'(?:"[^"]*"|[^"])*?{sign} +"')
    padded = any(map(space_before_quote.match, lines[:TOP]))
    usual_tabs = mode([line.count("\t") for line in lines[:SAMPLE] if line] or [0])

    def are_whole_rows(span: list[str]) -> bool:
        # Tabbed files seldom quote, and two stray quotes would swallow the rows between them.
        return delimiter == "\t" and usual_tabs > 0 and all(line.count("\t") == usual_tabs for line in span)

    cells: list[list[str]] = []
    starts: list[int] = []
    done = 0
    while done < len(lines):
        first = done
        rest = (lines[index] + "\n" for index in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=padded)
        with suppress(csv.Error):
            for row in reader:
                end = first + reader.line_num
                if end > done + 1 and are_whole_rows(lines[done:end]):
                    break
                cells.append(row)
                starts.append(done + 1)
                done = end
        if done < len(lines):
            cells.append(list(map(unquoted, loose_cell.findall(delimiter + lines[done]))))
            done += 1
            starts.append(done)
    return non_empty(cells, starts)


def _unescaped(cell: str) -> str:
    """A cell without the apostrophe that `write_table` puts before a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
