"""A table of items, parted into the sheets that were read with the same choices."""

import os
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Ints
from wordsim.errors import InputError
from wordsim.lexicons import forms, roles
from wordsim.phonology import Pronunciation
from wordsim.tables import choices, columns

COLUMN_CHOICES = ("word", "phonemes", "stress")


class Choices(TypedDict, total=False):
    """How the cells of items are to be read. `read_items` explains each."""

    word: str | int | None
    phonemes: str | int | None
    stress: str | int | None
    notation: str | None
    separator: str | None
    digraphs: str | Sequence[str] | None
    unknown: str | None
    decimal: str | None


@dataclass
class Sheet:
    """Some rows of a table, their positions in it, and the choices that they were read with."""

    frame: pd.DataFrame
    rows: Ints
    chosen: dict[str, str]
    found: dict[str, Hashable | None] = field(default_factory=dict)

    @property
    def allows_unknown(self) -> bool:
        return self.chosen.get("unknown") == "missing"

    def column(self, role: str) -> Hashable | None:
        """The column of "word" or "phonemes". One that was chosen plays no other part."""
        if role not in self.found:
            named = {role: self._named(role) for role in COLUMN_CHOICES if role in self.chosen}
            self.found[role] = (
                named[role] if role in named else roles.column_for(self.frame, role, [*named.values()])
            )
        return self.found[role]

    def spellings(self, language: str | None) -> list[str]:
        """The folded spellings, with the empty string where there is none."""
        column = self.column("word")
        return (
            [""] * len(self.rows) if column is None else forms.spellings(self.frame, column, language, False)
        )

    def stress(self, phonemes: Sequence[Pronunciation | None], vowels: Collection[str]) -> list[str | None]:
        """What a column of stress says of these pronunciations."""
        if self.chosen.get("stress") == "False":
            return [None] * len(self.rows)
        return forms.stress_column(self.frame, self._named("stress"), phonemes, vowels)[1]

    def _named(self, role: str) -> Hashable | None:
        name = self.chosen.get(role, "False")
        return None if name == "False" else columns.named(self.frame, name)


def sheets_of(frame: pd.DataFrame) -> list[Sheet]:
    """The table's sheets. A choice that some rows have lost, or all, is refused and not guessed."""
    groups = choices.groups(frame)
    sheets = [Sheet(frame if len(groups) == 1 else frame.iloc[rows], rows, chosen) for rows, chosen in groups]
    # What pandas has kept of the choices only ever words this refusal.
    made = [
        *frame.attrs.get("choices", {}).items(),
        *(pair for _, chosen in groups for pair in chosen.items()),
    ]
    for option, value in made:
        for sheet in (sheet for sheet in sheets if option not in sheet.chosen and len(sheet.rows)):
            if option in roles.NAMES:
                lost = value in frame.columns and any(columns.texts(sheet.frame, value))
                lost = lost and roles.column_for(sheet.frame, option) not in (value, None)
            else:
                lost = (
                    len(sheets) == 1
                    and option in ("notation", "separator", "digraphs")
                    and sheet.column("phonemes") is not None
                )
            if lost:
                raise InputError(
                    f"{columns.place(frame, *sheet.rows.tolist())}: the sheet was read with "
                    f"{option}={value!r}, but these rows lack the column {choices.PREFIX + option!r}, which "
                    "records that. Keep it, or fill it in"
                )
    return sheets


def with_choices(frame: pd.DataFrame, given: Choices) -> pd.DataFrame:
    """The table with a column that records each choice."""
    options: dict[str, object] = {
        checks.choice("an option", name, Choices.__annotations__): value for name, value in given.items()
    }
    chosen = {
        role: str(name if name is False else columns.named(frame, name))
        for role in COLUMN_CHOICES
        if (name := options.get(role)) is not None
    } | forms.checked_choices(options)
    frame = choices.recorded(frame, chosen)
    if chosen:
        frame.attrs = frame.attrs | {"choices": chosen}
    return frame


def listed(items: object, column: str) -> pd.DataFrame:
    """A list of strings as a table of one column."""
    if isinstance(items, str | bytes | os.PathLike | Mapping | set | frozenset) or not isinstance(
        items, Iterable
    ):
        raise InputError(
            f"expected a Lexicon, a DataFrame or a list of strings, not {items!r:.60}. "
            "Put a single item in a list, and read a file with read_lexicon or read_items"
        )
    return pd.DataFrame({column: list(items) or pd.Series([], dtype=str)})
