"""The items that a model scores: their spellings and pronunciations going in, their results coming out."""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits
from wordsim.errors import InputError, WordsimWarning, listing
from wordsim.lexicons.entries import listed
from wordsim.lexicons.lexicon import Lexicon
from wordsim.phonology.splitting import split_phonemes
from wordsim.phonology.symbols import Coded, checked_lengths, encode, shown
from wordsim.phonology.transcriptions import COLUMN_NOTATIONS, Pronunciation
from wordsim.tables import columns
from wordsim.tables.numerals import numbers

__all__ = ["Items", "as_frame", "numbers", "pronunciations", "spellings", "split_phonemes", "with_results"]


class ResolvedItems:
    """Items once they are through the door: their table, and what its columns mean.

    Make them with `resolve_items`. Each form is worked out on first use and kept, so the members of a pool
    and the evaluations of a fit share that work.
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    def __len__(self) -> int:
        return len(self.frame)

    def has(self, role: str) -> bool:
        """Whether a column holds the "word" or the "phonemes"."""
        return columns.role(self.frame, role) is not None

    def column(self, role: str) -> Hashable | None:
        """The label of the column that holds the "word" or the "phonemes", if there is one."""
        return columns.role(self.frame, role)

    def describe(self, *roles: str) -> str:
        """A sentence that says which columns are in use."""
        used = [f"{role}: {self.column(role)!r}" for role in roles or ("word", "phonemes") if self.has(role)]
        return f"Columns used: {', '.join(used)}."

    def stress(self, inventory: Iterable[str], *lexicons: Lexicon) -> list[str | None]:
        """The stress of what `pronunciations` gives: a digit a vowel, or None where it is not known."""
        if (column := columns.find(self.frame, ["stress"])) is not None:
            return [text or None for text in columns.texts(self.frame, column)]
        known = {
            (word, phonemes): stress
            for lexicon in reversed(lexicons)
            for word, phonemes, stress in zip(
                lexicon.words or (), lexicon.phonemes or (), lexicon.stress or ()
            )
        }
        return list(map(known.get, zip(self.spellings, self.pronunciations(inventory, *lexicons))))

    def pronunciations_in(self, column: str, inventory: Iterable[str]) -> list[list[Pronunciation]]:
        """Another column, such as the accepted answers, as each cell's readings. A blank cell has none."""
        cells = columns.texts(self.frame, columns.named(self.frame, column))
        return [split_phonemes(cell.split("|"), inventory) if cell else [] for cell in cells]

    @cached_property
    def spellings(self) -> list[str]:
        """The spellings, folded as a lexicon's are."""
        return spellings(self.frame)

    def pronunciations(self, inventory: Iterable[str], *lexicons: Lexicon) -> list[Pronunciation | None]:
        """Each item's phonemes in the notation of `inventory`: its own, or those in the first lexicon."""
        return pronunciations(self.frame, inventory, *lexicons)

    def free_pronunciations(self, lexicon: Lexicon | None) -> list[Pronunciation | None]:
        return self.pronunciations(lexicon.inventory, lexicon)

    def coded(self, form: str, symbols: Sequence[str], *lexicons: Lexicon) -> Coded:
        """The "letters" or "phonemes" as positions in `symbols`. An item without that form has length 0."""
        forms = self.spellings if form == "letters" else self.pronunciations(symbols, *lexicons)
        return encode([found or () for found in forms], symbols, self.frame)

    def spellings_in(self, column: str) -> list[str]:
        """Another column, such as the primes, as folded spellings. A blank cell gives an empty string."""
        return columns.lower_case(columns.texts(self.frame, columns.named(self.frame, column)))

    def numbers(self, column: str) -> NDArray[np.float64]:
        """A column as numbers, with NaN where it is blank."""
        return numbers(self.frame, column)

    def place(self, *rows: int) -> str:
        """These rows as a message names them: by file and line, where they came from a file."""
        return columns.place(self.frame, *rows)

    def take(self, rows: ArrayLike) -> "ResolvedItems":
        """The items at these positions, which may repeat."""
        return ResolvedItems(self.frame.iloc[np.asarray(rows)])

    def with_results(self, results: Mapping[str, ArrayLike], prefix: str = "") -> pd.DataFrame:
        """The items as they came, followed by one column for each result."""
        return with_results(self.frame, results, prefix)


Items = Lexicon | pd.DataFrame | Sequence[str] | ResolvedItems


def resolve_items(items: Items, listed_as: str = "word") -> ResolvedItems:
    """The one door through which items reach a model. A list of strings becomes the column `listed_as`."""
    return items if isinstance(items, ResolvedItems) else ResolvedItems(as_frame(items, listed_as))


def as_frame(items: Items, column: str) -> pd.DataFrame:
    """Items as a table. A list of strings becomes `column`, and a table comes back as it is."""
    if isinstance(items, ResolvedItems):
        return items.frame
    if isinstance(items, Lexicon):
        table = items.to_frame()
        table.attrs["notation"] = items.notation
        return table
    frame = items if isinstance(items, pd.DataFrame) else listed(items, column)
    checks.within_limit("the number of items", len(frame), limits.ROWS)
    return frame


def spellings(frame: pd.DataFrame) -> list[str]:
    """The items' spellings, in lower case and NFC as a lexicon has them."""
    column = columns.role(frame, "word")
    if column is None:
        raise _no_column(frame, "spellings", "word")
    words = columns.lower_case(columns.texts(frame, column))
    if not all(words):
        rows = [row for row, word in enumerate(words) if not word]
        raise InputError(
            f"{columns.place(frame, *rows)}: the column {column!r} is empty. Give every item a spelling"
        )
    checked_lengths(words, frame)
    return words


def pronunciations(
    frame: pd.DataFrame, inventory: Iterable[str], *lexicons: Lexicon
) -> list[Pronunciation | None]:
    """Each item's phonemes in the notation of `inventory`: its own, or the first lexicon's that has its word.

    Homographs and unknown words get None, and are named in one warning.
    """
    known = frozenset(inventory)
    column, word_column = columns.role(frame, "phonemes"), columns.role(frame, "word")
    if column is None and word_column is None:
        raise _no_column(frame, "pronunciations", "phonemes")
    found: list[Pronunciation | None] = [None] * len(frame)
    if column is not None:
        missing = columns.MISSING - known
        texts = ["" if text in missing else text for text in columns.texts(frame, column)]
        notation = frame.attrs.get("notation") or COLUMN_NOTATIONS.get(columns.key(column))
        found = [phonemes or None for phonemes in split_phonemes(texts, known, frame, notation)]
    if all(found):
        return found
    waiting = [row for row, phonemes in enumerate(found) if phonemes is None]
    if word_column is None:
        raise InputError(
            f"{columns.place(frame, *waiting)}: the column {column!r} is empty. Give every item its phonemes"
        )
    words = columns.lower_case(columns.texts(frame, word_column))
    homographs = []
    for lexicon in lexicons:
        lookup = lexicon.lookup
        rows = [row for row in waiting if words[row] in lookup]
        waiting = [row for row in waiting if words[row] not in lookup]
        entries = [lookup[words[row]] or () for row in rows]
        if rows and not known.issuperset(lexicon.inventory):
            texts = [""] * len(frame)
            for row, phonemes in zip(rows, entries, strict=True):
                texts[row] = " ".join(phonemes)
            entries = list(map(split_phonemes(texts, known, frame, lexicon.notation).__getitem__, rows))
        for row, phonemes in zip(rows, entries, strict=True):
            found[row] = phonemes or None
        homographs += [row for row in rows if found[row] is None]
    if homographs or waiting:
        reasons = [
            f"{reason}: {listing(map(shown, dict.fromkeys(words[row] for row in rows)), 20)}"
            for reason, rows in (("several pronunciations", homographs), ("no known pronunciation", waiting))
            if rows
        ]
        warnings.warn(
            f"{len(homographs) + len(waiting):,} of {len(frame):,} items get missing scores "
            f"({'; '.join(reasons)}). Give their phonemes in a column 'phonemes'",
            WordsimWarning,
            stacklevel=3,
        )
    return found


def with_results(frame: pd.DataFrame, results: Mapping[str, ArrayLike], prefix: str = "") -> pd.DataFrame:
    """The items as they came, followed by one column for each result."""
    if not isinstance(prefix, str):
        raise InputError(f"prefix must be a string, not {prefix!r}")
    labels = frame.columns.tolist()
    if clashes := [repr(prefix + name) for name in results if prefix + name in labels]:
        raise InputError(
            f"the items already have a column {listing(clashes)}, which is also a result. "
            f"Rename it, or name the results with prefix='{prefix}model_'"
        )
    # A Series would be aligned by its index, and not by position.
    values = {
        prefix + name: column.array if isinstance(column, pd.Series) else column
        for name, column in results.items()
    }
    table = pd.concat([frame, pd.DataFrame(values, index=frame.index)], axis=1)
    table.attrs = frame.attrs
    return table


def _no_column(frame: pd.DataFrame, what: str, name: str) -> InputError:
    return InputError(
        f"{columns.source(frame)} has no column of {what} among {listing(map(repr, frame.columns), 20)}. "
        f"Call that column {name!r}, or name it with the option {name}= when reading the file"
    )
