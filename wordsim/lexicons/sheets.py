"""A table of entries or items, with the choices that it was read with."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypedDict

import pandas as pd

from wordsim._core import checks
from wordsim.errors import InputError
from wordsim.lexicons import roles
from wordsim.phonology.notation import NOTATIONS
from wordsim.tables import choices, columns

COLUMN_CHOICES = ("word", "phonemes", "stress")
_ALLOWED = {"notation": tuple(NOTATIONS), "decimal": (".", ","), "unknown": ("error", "missing")}
_EXAMPLES = {"separator": ".", "digraphs": "ts aɪ"}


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


class Sheet:
    """A table, the choices that it records or is `given`, and the columns that have been found in it."""

    def __init__(self, frame: pd.DataFrame, given: Mapping[str, object] | None = None) -> None:
        made = _checked(frame, given or {})
        self.frame, self.chosen = frame, choices.recorded_in(frame, besides=made) | made
        self.allows_unknown = self.chosen.get("unknown") == "missing"
        self.found: dict[str, Hashable | None] = {}
        # What pandas has kept of the choices never settles anything: it only shows that one was lost.
        for option, value in frame.attrs.get("choices", {}).items():
            if option not in self.chosen and len(frame) and self._would_differ(option, value):
                raise InputError(
                    f"{columns.source(frame)} was read with {option}={value!r}, but has lost the column "
                    f"{choices.PREFIX + option!r}, which records that. Keep it when you pick columns"
                )

    def column(self, role: str) -> Hashable | None:
        """The column of "word" or "phonemes". One that was chosen plays no other part."""
        if role in self.chosen:
            return self.named(role)
        if role not in self.found:
            self.found[role] = roles.column_for(self.frame, role, list(map(self.named, COLUMN_CHOICES)))
        return self.found[role]

    def named(self, role: str) -> Hashable | None:
        """The column that was chosen for a role, if one was."""
        if role not in self.chosen or self.leaves_out(role):
            return None
        return columns.named(self.frame, self.chosen[role])

    def leaves_out(self, role: str) -> bool:
        """Whether the choice was to use no column for a role."""
        return self.chosen.get(role) == str(False)

    def place(self, *rows: int) -> str:
        return columns.place(self.frame, *rows)

    def _would_differ(self, option: str, value: str) -> bool:
        """Whether the table would be read in another way without a choice."""
        if option in roles.NAMES:
            return value in self.frame.columns and self.column(option) not in (value, None)
        return option in ("notation", "separator", "digraphs") and self.column("phonemes") is not None


def with_choices(frame: pd.DataFrame, given: Choices) -> pd.DataFrame:
    """The table with a column that records each choice."""
    for name in given:
        checks.choice("an option", name, Choices.__annotations__)
    chosen = _checked(frame, given)
    frame = choices.recorded(frame, chosen)
    if chosen:
        frame.attrs = frame.attrs | {"choices": chosen}
    return frame


def _checked(frame: pd.DataFrame, options: Mapping[str, object]) -> dict[str, str]:
    """The choices among some options, as text."""
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(digraphs := given.get("digraphs"), list | tuple | set | frozenset):
        given["digraphs"] = " ".join(sorted(map(str, digraphs)))
    found = {}
    for name, value in given.items():
        if name in COLUMN_CHOICES:
            found[name] = str(value if value is False else columns.named(frame, value))
        elif name in _ALLOWED:
            found[name] = checks.choice(name, value, _ALLOWED[name])
        elif name in _EXAMPLES and not isinstance(value, str):
            raise InputError(f"{name} must be text, such as {_EXAMPLES[name]!r}, not {value!r}")
        elif name in _EXAMPLES and value:
            found[name] = str(value)
    return found


def listed(items: object, column: str) -> pd.DataFrame:
    """A list of strings as a table of one column."""
    is_no_list = isinstance(items, str | bytes | os.PathLike | Mapping | set | frozenset)
    if is_no_list or not isinstance(items, Iterable):
        raise InputError(
            f"expected a Lexicon, a DataFrame or a list of strings, not {items!r:.60}. "
            "Put a single item in a list, and read a file with read_lexicon or read_items"
        )
    return pd.DataFrame({column: list(items) or pd.Series([], dtype=str)})
