"""Pronouncing dictionaries with a layout of their own: CMUdict and CELEX."""

import re
from typing import Any

from wordsim.errors import InputError
from wordsim.phonology import transcriptions
from wordsim.tables import columns, numerals

# Cells, their lines, and what else is known of the table.
Entries = tuple[list[list[str]], list[int], dict[str, Any]]

CELEX_ENTRY = re.compile(r"\d+\\[^\\]*\\\d+\\")


def read(lines: list[str], source: str) -> Entries | None:
    """The entries of a dictionary, or None if the lines are not one."""
    sample = [line.strip() for line in lines[:1000] if line.strip() and not line.lstrip().startswith(";;;")]
    if 2 * sum(bool(CELEX_ENTRY.match(line)) for line in sample) > len(sample):
        return _celex(lines, source)
    return (
        _cmudict(lines) if 2 * sum(map(_is_entry, sample)) > len(sample) and not _has_header(sample) else None
    )


def _is_entry(line: str) -> bool:
    """Whether a line is a spelling, a space and spaced phonemes, and not phonemes alone or a row of cells."""
    word, *phonemes = line.partition(" #")[0].split()
    if not phonemes or re.search("[,;|]", " ".join(phonemes) + word[1:]):
        return False
    if "\t" in line and not re.fullmatch(r"\S+\t[^\t]*[A-Z][012]\b[^\t]*", line):
        return False
    if transcriptions.looks_like_arpabet(phonemes):
        set_apart = line[len(word) :].startswith(("  ", "\t")) or (word.islower() and phonemes[0].isupper())
        return set_apart or not transcriptions.looks_like_arpabet([word, *phonemes])
    short = len(phonemes) > 1 and sum(map(len, phonemes)) < 2 * len(phonemes)
    return (
        short
        and len(word) > 2
        and word.isalpha()
        and "\t" not in line
        and not any(map(numerals.is_number, phonemes))
    )


def _has_header(lines: list[str]) -> bool:
    return any(
        not _is_entry(line) and columns.key(cell) in columns.PHONEME_NAMES
        for line in lines[:5]
        for cell in line.split()[-2:]
        if len(line.split()) <= 4
    )


def _cmudict(lines: list[str]) -> Entries:
    cells: list[list[str]] = []
    numbers, titles = [], []
    for number, line in enumerate(lines, 1):
        parts = line.split(None, 1)
        if not parts or parts[0].startswith(";;;") or parts[0] in ("#", "##"):
            continue
        if (
            not cells
            and not _is_entry(line.strip())
            and not transcriptions.looks_like_arpabet(parts[1:] or ["?"])
        ):
            titles.append(number)
            continue
        word = re.sub(r"(?<=.)\(\d+\)$", "", parts[0]) if parts[0][-1] == ")" else parts[0]
        cells.append([word, parts[1].partition("#")[0].rstrip() if len(parts) > 1 else ""])
        numbers.append(number)
    notes = ["Read as a pronouncing dictionary: a spelling and its phonemes on each line."]
    notes += [f"Took line {number} for a title." for number in titles]
    return cells, numbers, {"columns": ["word", "phonemes"], "notes": tuple(notes)}


def _celex(lines: list[str], source: str) -> Entries:
    cells, numbers, total = [], [], 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        fields = line.strip().split("\\")
        if not CELEX_ENTRY.match(line.strip()) or len(fields) < 5:
            raise InputError(
                f"{source}, line {number}: this is no entry of a CELEX phonology file, such as epw.cd. "
                "Correct the line, or give delimiter='\\' and the columns' numbers with word= and phonemes="
            )
        # English entries list pronunciations: a status, then DISC, a CV pattern and CELEX's own code.
        status = next(
            (
                index
                for index in (4, 5)
                if fields[index : index + 1] in (["P"], ["S"]) and fields[index - 1].isdigit()
            ),
            None,
        )
        # The others have one, after the lemma's number if they are word forms.
        sounds = fields[status + 1 :: 4] if status else [fields[4 if fields[3].isdigit() else 3]]
        total += int(fields[2])
        for sound in dict.fromkeys(sounds):
            cells.append([fields[1], sound or "NA", fields[2]])
            numbers.append(number)
    if not any("[" in line for line in lines[:1000]):
        raise InputError(
            f"{source} is a CELEX file without pronunciations. Use a phonology file, such as epw.cd, "
            "or give delimiter='\\' and the columns' numbers with word= and frequency="
        )
    notes = ("Read as a CELEX phonology file, with a row for each pronunciation.",)
    facts = {"columns": ["word", "phonemes", "frequency"], "notation": "disc", "counts_total": total}
    return cells, numbers, facts | {"notes": notes}
