"""Lists with no delimiter but spaces, such as CMUdict, and CELEX's files."""

import re
from collections.abc import Callable

from wordsim.errors import InputError
from wordsim.tables import numerals
from wordsim.tables.rows import Rows, Vocabulary, non_empty

CELEX_ENTRY = re.compile(r"\s*\d+\\[^\\]*\\\d+\\")
# The corpora behind CELEX's counts, in words.
COBUILD, INL, MANNHEIM = 17.9e6, 42.38e6, 6e6
REMARK = re.compile(r"(?<=\S)\s+# ?[A-Za-z]{3}.*")


def spaced_rows(lines: list[str], sample: list[str], vocabulary: Vocabulary) -> Rows | None:
    """Lines as an entry, what is said of it, and numbers on either side. None if a line is a single cell."""
    tokens = [REMARK.sub("", line).split() for line in sample if not line.startswith("# ")]

    def most(test: Callable[[list[str]], object], share: float) -> bool:
        # The first line may be a header.
        judged = tokens[1:] if len(tokens) > 2 else tokens
        return sum(len(row) > 1 and bool(test(row)) for row in judged) > share * len(judged)

    before = after = 0
    while most(lambda row: numerals.is_number(row[-1]), 0.9):
        after, tokens = after + 1, [row[:-1] for row in tokens]
    if most(lambda row: numerals.is_number(row[0]), 0.9):
        before, tokens = 1, [row[1:] for row in tokens]
    heads = [row[0] for row in tokens if row]
    set_apart = 2 * sum(bool(re.match(r"\S+  ", line)) for line in sample) > len(sample)
    spelled = (
        set_apart
        or most(lambda row: row[0].islower() and re.search("[A-Z]{2}", " ".join(row[1:])), 0.5)
        # A script of its own, from Greek on.
        or most(lambda row: row[1] < "\u0370" <= row[0], 0.5)
        or most(lambda row: not vocabulary.is_data(f"{row[0]} a"), 0.25)
        or len(set(heads)) > 2 * len({token for row in tokens for token in row[1:]}) > 20
    )
    described = spelled and most(lambda row: vocabulary.is_data(" ".join(row[1:])), 0.5 - 0.25 * set_apart)
    described = described and not most(
        lambda row: vocabulary.is_data(row[0]) and vocabulary.is_data(row[1]), 0.5
    )
    if not (described or before or after):
        return None

    def cells(line: str) -> list[str]:
        if not (before or after or "#" in line or "." in line):
            return line.split(None, 1)
        parts = (REMARK.sub("", line) if "#" in line else line).split()
        if len(parts) <= before + after or (parts[0] == "#" and re.search("[a-z]{3}", line)):
            return [line]
        end = len(parts) - after
        if after and line is not sample[0] and not numerals.is_number(parts[-1]):
            return [*parts[:before], " ".join(parts[before:])]
        start = before + described
        # Probabilities, as aligners' dictionaries have them.
        while described and start < end - 1 and "." in parts[start] and numerals.is_number(parts[start]):
            start += 1
        return [*parts[:start], " ".join(parts[start:end]), *parts[end:]]

    return non_empty(list(map(cells, lines)))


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
        # Numbers come first: the lemma's, in a file of word forms, and in English that of the pronunciations.
        first = 3 + fields[3].isdigit()
        first += first == 4 and fields[4].isdigit() and fields[5:6] in (["P"], ["S"])
        # An English pronunciation is four fields, of which a status is the first and DISC the second.
        english = first > 3 and fields[first] in ("P", "S")
        for sound in dict.fromkeys(fields[first + 1 :: 4] if english else [fields[first]]):
            rows.cells.append([fields[1], sound or "NA", fields[2]])
            rows.lines.append(number)
        if not rows.implied and "[" in line:
            # Dutch entries go on with a pattern of consonants and vowels, and German ones with syllables.
            dutch = re.fullmatch(r"[\[\]CV ]+", "".join(fields[first + 1 : first + 2]))
            size = COBUILD if english else INL if dutch else MANNHEIM
            rows.implied = {"notation": "disc", "scale": "counts", "corpus_size": size}
    if not rows.implied:
        raise InputError(
            f"{source} is a CELEX file without pronunciations. Use a phonology file, such as epw.cd, "
            "or give delimiter='\\' and the columns' numbers with word= and frequency=",
            options=["delimiter", "word", "frequency"],
        )
    return rows
