"""A column's cells as spellings, or as phonemes and stress, in the same way for lexicons and items."""

import re
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import partial
from itertools import filterfalse

import pandas as pd

from wordsim.errors import InputError, listing
from wordsim.lexicons.roles import COLUMN_NOTATIONS
from wordsim.phonology import Pronunciation, fold_spellings, shown
from wordsim.phonology.detection import detect
from wordsim.phonology.readings import Readings
from wordsim.phonology.symbols import checked_lengths
from wordsim.phonology.transcriptions import parse
from wordsim.tables import columns

# In English, French, German and Dutch.
_MONTH = "(?:jan|f[eé][bv]|m[aä]r|a[pv]r|ma[yi]|ju[nli]|aug|aoû|sep|o[ck]t|nov|d[eé][cz])[a-z.]?"
# The errors and the dates that a spreadsheet makes of cells such as -ing and march1.
_RETYPED = re.compile(
    rf"""
    \#[a-z/0]{{3,}}[?!] | \#n/a | err:\d+                # as in NAME? after a hash
    | \d{{4}}-\d\d-\d\d(?:\ [\d:]+)?                     # 2024-03-01
    | \d\d?[./]\d\d?[./]\d\d(?:\d\d)?                    # 1.3.2024
    | \d\d?[-./\ ]+{_MONTH} | {_MONTH}-\d\d             # 1-Mar, Mar-01
    """,
    re.VERBOSE | re.IGNORECASE,
)


def spellings(
    frame: pd.DataFrame, column: Hashable, language: str | None, *, skip_retyped: bool = False
) -> list[str]:
    """A column's folded spellings, with the empty string for a blank."""
    place, texts = partial(columns.place, frame), columns.texts(frame, column)
    words = fold_spellings(texts, language)
    checked_lengths(words, place)
    if not (retyped := _retyped(words)):
        return words
    if skip_retyped:
        return ["" if word in retyped else word for word in words]
    rows = [row for row, word in enumerate(words) if word in retyped]
    raise InputError(
        f"{place(*rows)}: the column {column!r} has {listing((shown(texts[row]) for row in rows), 20)}, as "
        "a spreadsheet leaves it when it takes a word for a date or a formula. Type those cells again as "
        "text, or leave them out of a lexicon with skip_incomplete=True",
        options=["skip_incomplete"],
    )


def _retyped(texts: Sequence[str]) -> set[str]:
    return set(filter(_RETYPED.fullmatch, filterfalse(str.isalpha, texts)))


def named_notation(column: Hashable, chosen: Mapping[str, str]) -> str | None:
    """The notation that was chosen, or that the column is named after."""
    return chosen.get("notation") or COLUMN_NOTATIONS.get(columns.key(column))


def readings(
    texts: Sequence[str],
    column: Hashable,
    chosen: Mapping[str, str],
    choose: Callable[[Sequence[str]], str] = detect,
    known: Collection[str] = (),
) -> Readings:
    """A column's readings. A mark for a missing value gives none, unless it is a `known` symbol."""
    notation = named_notation(column, chosen)
    # What a spreadsheet has retyped is as lost as what is marked so. Lexique itself has some.
    missing = _retyped(texts) | columns.MISSING.difference(known)
    if notation == "disc":
        # There it is a vowel.
        missing.discard("#")
    digraphs = chosen.get("digraphs", "").replace(",", " ").split()
    texts = ["" if text in missing else text for text in texts]
    return parse(texts, notation, chosen.get("separator"), digraphs, choose)


def stress_column(
    frame: pd.DataFrame,
    named: Hashable | None,
    phonemes: Sequence[Pronunciation | None],
    vowels: Collection[str],
) -> tuple[Hashable | None, list[str | None]]:
    """The column of stress patterns, if there is one, and its cells. `phonemes` has one entry a row.

    A column that is merely called "stress" may hold something else, such as "trochee" or the stressed
    syllable's number, and is then left alone.
    """
    column = columns.find(frame, ["stress"]) if named is None else named
    if column is None:
        return None, [None] * len(frame)
    cells = [str(cell).strip().removesuffix(".0") for cell in frame[column].to_numpy(object, na_value="")]
    patterns = [None if cell in columns.MISSING else cell for cell in cells]
    is_vowel = set(vowels).__contains__

    def fits(pattern: str, sounds: Pronunciation) -> bool:
        return not pattern.strip("012") and len(pattern) == sum(map(is_vowel, sounds))

    entries = enumerate(zip(patterns, phonemes, strict=True))
    wrong = [row for row, (pattern, sounds) in entries if pattern and sounds and not fits(pattern, sounds)]
    is_meant = named is not None or any(re.fullmatch("[012]{2,}", cell) for cell in set(cells))
    if wrong and not is_meant:
        return None, [None] * len(frame)
    if wrong:
        raise InputError(
            f"{columns.place(frame, *wrong)}: the column {column!r} has "
            f"{listing(repr(cells[row]) for row in wrong)}, where each vowel needs a digit: 1 for the main "
            "stress, 2 for a lesser one and 0 for none. Keep it as text, since numbers lose their first "
            "zeros, or leave it unused with stress=False",
            options=["stress"],
        )
    return column, patterns
