"""CELEX's phonology files, whose fields are parted by backslashes and have no names."""

import re

from wordsim.errors import InputError
from wordsim.tables.rows import Rows

CELEX_ENTRY = re.compile(r"\s*\d+\\[^\\]*\\\d+\\")
# The corpora behind CELEX's counts, in words.
COBUILD, INL, MANNHEIM = 17.9e6, 42.38e6, 6e6
# An English pronunciation is four fields: primary or secondary, DISC, and two more.
STATUSES = ("P", "S")


def is_celex(sample: list[str]) -> bool:
    """Whether most lines are CELEX's: a number, a word and a count, with backslashes."""
    return 2 * sum(map(bool, map(CELEX_ENTRY.match, sample))) > len(sample)


def celex_rows(lines: list[str], source: str) -> Rows:
    """A row for each different pronunciation in a CELEX phonology file."""
    rows = Rows([], [], labels=["word", "phonemes", "frequency"])
    rows.notes.append("Read as a CELEX phonology file, with a row for each pronunciation.")
    for number, line in enumerate(lines, 1):
        fields = line.strip().split("\\")
        if fields == [""]:
            continue
        if not CELEX_ENTRY.match(line) or len(fields) < 5:
            raise InputError(
                f"{source}, line {number}: this is no entry of a CELEX phonology file, such as epw.cd. "
                "Correct the line, or give delimiter='\\' and the columns' numbers with word= and phonemes=",
                options=["delimiter", "word", "phonemes"],
            )
        described = _after_numbers(fields[3:])
        english = fields[3].isdigit() and described[0] in STATUSES
        for sound in dict.fromkeys(described[1::4] if english else described[:1]):
            rows.cells.append([fields[1], sound or "NA", fields[2]])
            rows.lines.append(number)
        if not rows.implied and "[" in line:
            # Dutch entries go on with a pattern of consonants and vowels, and German ones with syllables.
            dutch = re.fullmatch(r"[\[\]CV ]+", "".join(described[1:2]))
            size = COBUILD if english else INL if dutch else MANNHEIM
            rows.implied = {"notation": "disc", "scale": "counts", "corpus_size": size}
    if not rows.implied:
        raise InputError(
            f"{source} is a CELEX file without pronunciations. Use a phonology file, such as epw.cd, "
            "or give delimiter='\\' and the columns' numbers with word= and frequency=",
            options=["delimiter", "word", "frequency"],
        )
    return rows


def _after_numbers(fields: list[str]) -> list[str]:
    """A file of word forms first numbers the lemma, and an English one counts the pronunciations."""
    if not fields[0].isdigit():
        return fields
    has_both = len(fields) > 2 and fields[1].isdigit() and fields[2] in STATUSES
    return fields[2:] if has_both else fields[1:]
