"""A column's cells as spellings, or as phonemes and stress, in the same way for lexicons and items."""

import re
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import partial
from itertools import chain

import pandas as pd

from wordsim._core import checks
from wordsim.errors import InputError, listing
from wordsim.lexicons.roles import COLUMN_NOTATIONS
from wordsim.phonology import Pronunciation, fold_spellings, shown
from wordsim.phonology.detection import detect
from wordsim.phonology.notation import NOTATIONS
from wordsim.phonology.readings import Readings
from wordsim.phonology.symbols import checked_lengths
from wordsim.phonology.transcriptions import parse
from wordsim.tables import columns

_MONTH = "(?:jan|f[eé][bv]|m[aä]r|a[pv]r|ma[yi]|ju[nli]|aug|aoû|sep|o[ck]t|nov|d[eé][cz])[a-z.]?"
# The errors and the dates that a spreadsheet makes of cells such as -ing and march1.
_RETYPED = re.compile(
    r"(?mi)^(?=[#\d]|.{3,4}-\d)(?:#(?:[a-z/0]{3,}[?!]|n/a)|\d{4}-\d\d-\d\d(?: [\d:]+)?"
    rf"|\d\d?[./]\d\d?[./]\d{{4}}|\d\d?[-./ ]+{_MONTH}|{_MONTH}-\d\d)$"
)


def checked_choices(options: Mapping[str, object]) -> dict[str, str]:
    """The options on transcriptions and numbers that were given, checked and as text."""
    found = {}
    for name, allowed in (
        ("notation", NOTATIONS),
        ("decimal", (".", ",")),
        ("unknown", ("error", "missing")),
    ):
        if options.get(name) is not None:
            found[name] = checks.choice(name, options[name], allowed)
    for name in ("separator", "digraphs"):
        value = options.get(name)
        if name == "digraphs" and isinstance(value, list | tuple | set | frozenset):
            value = " ".join(sorted(map(str, value))) or None
        if value is not None and not (isinstance(value, str) and value):
            raise InputError(
                f"{name} must be text, such as {'.' if name == 'separator' else 'ts aɪ'!r}, not {value!r}"
            )
        if value is not None:
            found[name] = value
    return found


def spellings(
    frame: pd.DataFrame, column: Hashable, language: str | None, retyped_as_blank: bool
) -> list[str]:
    """A column's folded spellings, with the empty string for a blank."""
    place, texts = partial(columns.place, frame), columns.texts(frame, column)
    words = fold_spellings(texts, language)
    checked_lengths(words, place)
    if _RETYPED.search("\n".join(words)):
        rows = [row for row, word in enumerate(words) if _RETYPED.fullmatch(word)]
        if rows and not retyped_as_blank:
            raise InputError(
                f"{place(*rows)}: the column {column!r} has "
                f"{listing((shown(texts[row]) for row in rows), 20)}, as a spreadsheet leaves it when it "
                "takes a word for a date or a formula. Type those cells again as text, or leave them out "
                "of a lexicon with skip_incomplete=True",
                options=["skip_incomplete"],
            )
        words = ["" if _RETYPED.fullmatch(word) else word for word in words]
    return words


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
    # In DISC, # is a vowel.
    missing = columns.MISSING.difference(known, ["#"] * (notation == "disc"))
    # What a spreadsheet has retyped is as lost as what is marked so. Lexique itself has some.
    missing = missing.union(_RETYPED.findall("\n".join(texts)))
    digraphs = chosen.get("digraphs", "").replace(",", " ").split()
    return parse(
        ["" if text in missing else text for text in texts],
        notation,
        chosen.get("separator"),
        digraphs,
        choose,
    )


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
    cells = [
        str(cell).strip().removesuffix(".0") for cell in frame[column].astype(object).fillna("").tolist()
    ]
    patterns = [None if cell in columns.MISSING else cell for cell in cells]
    counts = {symbol: symbol in vowels for symbol in set(chain.from_iterable(filter(None, phonemes)))}
    wrong = [
        row
        for row, (pattern, sounds) in enumerate(zip(patterns, phonemes, strict=True))
        if pattern
        and sounds
        and (pattern.strip("012") or len(pattern) != sum(map(counts.__getitem__, sounds)))
    ]
    if (
        wrong
        and named is None
        and not any(re.fullmatch("[012]{2,}", pattern or "") for pattern in set(patterns))
    ):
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
