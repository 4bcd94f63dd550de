"""The items that a model scores: their spellings and pronunciations going in, their results coming out."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles
from wordsim.errors import InputError, listing, warn
from wordsim.lexicons import forms, roles, sounds
from wordsim.lexicons.lexicon import FORMS, Lexicon
from wordsim.lexicons.sheets import Choices, Sheet, listed, with_choices
from wordsim.phonology import Coded, Pronunciation, encode, fold_spellings, shown, vowels
from wordsim.tables import columns, numerals


class ResolvedItems:
    """Items once they are through the door: their table, and what its columns mean.

    Make them with `resolve_items`. Each form is worked out on first use and kept, so the members of a pool
    and the evaluations of a fit share that work. Do not change the table, or the lists that come back.

    Parameters
    ----------
    frame : DataFrame
    language : str, optional
        That of the lexicon whose way of folding capitals is to be followed.
    """

    def __init__(self, frame: pd.DataFrame, language: str | None = None) -> None:
        self.frame, self.language = frame, language
        self._sheet = Sheet(frame)
        # The lexicon that the items are the rows of, if they came as one.
        self._lexicon: Lexicon | None = None
        # Lists with one entry an item.
        self._kept: dict[Hashable, list[Any]] = {}

    def __len__(self) -> int:
        return len(self.frame)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_kept": {}}

    def has(self, role: str) -> bool:
        """Tell whether a column plays a role.

        Parameters
        ----------
        role : {"word", "phonemes"}

        Returns
        -------
        bool
        """
        return self.column(role) is not None

    def column(self, role: str) -> Hashable | None:
        """Find the column that plays a role: the one that was chosen, or else the one with a usual name.

        Parameters
        ----------
        role : {"word", "phonemes"}

        Returns
        -------
        label or None
        """
        return self._sheet.column(role)

    def describe(self, *used: str) -> str:
        """Say which columns are in use.

        Parameters
        ----------
        *used : {"word", "phonemes"}
            The roles to speak of. By default, both.

        Returns
        -------
        str
            A sentence, or nothing if no column plays those roles.
        """
        found = {roles.WHAT[role]: self.column(role) for role in used or roles.NAMES}
        parts = [f"{what} from the column {label!r}" for what, label in found.items() if label is not None]
        return f"Took {' and '.join(parts)}." if parts else ""

    @property
    def spellings(self) -> list[str]:
        """The spellings, folded as a lexicon's are."""
        if "spellings" not in self._kept:
            if not self.has("word"):
                raise roles.no_column(self.frame, "word")
            words = self._words()
            if not all(words):
                raise InputError(
                    f"{self.place(*(row for row, word in enumerate(words) if not word))}: the column "
                    f"{self.column('word')!r} is empty. Give every item a spelling"
                )
            self._kept["spellings"] = words
        return self._kept["spellings"]

    def pronunciations(self, inventory: Iterable[str], *lexicons: Lexicon) -> list[Pronunciation | None]:
        """Give each item's phonemes: its own, or else its word's in the first lexicon that has it.

        Parameters
        ----------
        inventory : iterable of str
            The model's phonemes, in which all are written. English is converted for ARPAbet.
        *lexicons : Lexicon

        Returns
        -------
        list of tuples of str
            None for an item with several pronunciations or none. One warning names those.
        """
        known = frozenset(inventory)
        if ("phonemes", known, lexicons) not in self._kept:
            found = self._sounds(known, lexicons)
            self._kept["marked", known, lexicons] = found.stress
            self._kept["phonemes", known, lexicons] = found.phonemes
        return self._kept["phonemes", known, lexicons]

    def stress(self, inventory: Iterable[str], *lexicons: Lexicon) -> list[str | None]:
        """Give the stress of what `pronunciations` gives: from a `stress` column, its marks, or a lexicon.

        Parameters
        ----------
        inventory : iterable of str
        *lexicons : Lexicon

        Returns
        -------
        list of str
            A digit a vowel, or None where it is not known.
        """
        known = frozenset(inventory)
        if ("stress", known, lexicons) not in self._kept:
            phonemes = self.pronunciations(known, *lexicons)
            found = self._kept["marked", known, lexicons]
            if self._lexicon is None and not self._sheet.leaves_out("stress"):
                vowel_sounds = vowels(sorted(known), sounds.notation_of(known, lexicons))
                _, given = forms.stress_column(
                    self.frame, self._sheet.named("stress"), phonemes, vowel_sounds
                )
                found = [pattern or marked for pattern, marked in zip(given, found, strict=True)]
            for lexicon in lexicons:
                if lexicon.stress and None in found:
                    entries = zip(found, self._words(), phonemes, strict=True)
                    found = [own or lexicon._stress_of(word, said) for own, word, said in entries]
            self._kept["stress", known, lexicons] = found
        return self._kept["stress", known, lexicons]

    def coded(self, form: str, symbols: Sequence[str], *lexicons: Lexicon) -> Coded:
        """Code the items' letters or phonemes as positions in `symbols`.

        Parameters
        ----------
        form : {"letters", "phonemes"}
        symbols : sequence of str
        *lexicons : Lexicon
            Where phonemes are looked up.

        Returns
        -------
        Coded
            An item that is to get missing scores has length 0.
        """
        if checks.choice("form", form, FORMS) == "phonemes":
            return encode(
                [found or () for found in self.pronunciations(symbols, *lexicons)], symbols, self.place
            )
        words, known = self.spellings, frozenset(symbols)
        if self._sheet.allows_unknown:
            rows = {row for row, word in enumerate(words) if not known.issuperset(word)}
            self._warn_of_missing({"an unknown letter": sorted(rows)}, words, "")
            words = ["" if row in rows else word for row, word in enumerate(words)]
        return encode(words, symbols, self.place)

    def spellings_in(self, column: str) -> list[str]:
        """Read another column, such as the primes, as spellings.

        Parameters
        ----------
        column : str

        Returns
        -------
        list of str
            Folded, with the empty string for a blank cell.
        """
        label = columns.named(self.frame, column)
        if ("spellings", label) not in self._kept:
            self._kept["spellings", label] = forms.spellings(self.frame, label, self.language)
        return self._kept["spellings", label]

    def pronunciations_in(self, column: str, inventory: Iterable[str]) -> list[list[Pronunciation]]:
        """Read another column, such as the accepted answers, as transcriptions.

        Parameters
        ----------
        column : str
        inventory : iterable of str

        Returns
        -------
        list of lists of tuples of str
            Each cell's readings. A blank cell has none.
        """
        label, known = columns.named(self.frame, column), frozenset(inventory)
        found: list[list[Pronunciation]] = [[] for _ in range(len(self))]
        for row, phonemes, _ in sounds.Sounds(self._sheet, known).readings_in(label, None):
            found[row].append(phonemes)
        return found

    def numbers(self, column: str) -> Doubles:
        """Read a column as numbers.

        Parameters
        ----------
        column : str

        Returns
        -------
        array of float
            NaN where a cell is blank.
        """
        return numerals.numbers(self.frame, column)

    def place(self, *rows: int) -> str:
        """Name rows for a message.

        Parameters
        ----------
        *rows : int
            Their positions.

        Returns
        -------
        str
            Their file and lines, where they came from a file.
        """
        return columns.place(self.frame, *rows)

    def take(self, rows: ArrayLike) -> "ResolvedItems":
        """Pick items, with all that has been worked out about them.

        Parameters
        ----------
        rows : array of int or bool
            Positions, which may repeat, or a mask.

        Returns
        -------
        ResolvedItems
        """
        chosen = np.arange(len(self))[np.asarray(rows) if np.size(rows) else slice(0)]
        part, positions = ResolvedItems(self.frame.iloc[chosen], self.language), chosen.tolist()
        part._sheet.found.update(self._sheet.found)
        part._lexicon = self._lexicon.take(chosen) if self._lexicon and positions else None
        part._kept = {
            key: list(map(values.__getitem__, positions)) for key, values in list(self._kept.items())
        }
        return part

    def with_results(self, results: Mapping[str, ArrayLike], prefix: str = "") -> pd.DataFrame:
        """Put results beside the items.

        Parameters
        ----------
        results : dict of arrays
            One value an item, in order.
        prefix : str
            It goes before each result's name.

        Returns
        -------
        DataFrame
            The items as they came, followed by one column for each result.
        """
        if not isinstance(prefix, str):
            raise InputError(f"prefix must be a string, not {prefix!r}")
        labels = self.frame.columns.tolist()
        if clashes := [repr(prefix + name) for name in results if prefix + name in labels]:
            raise InputError(
                f"the items already have a column {listing(clashes)}, which is also a result. "
                f"Rename it, or name the results with prefix='{prefix}model_'",
                options=["prefix"],
            )
        # A Series would be aligned by its index, and not by position.
        values = {
            prefix + name: column.array if isinstance(column, pd.Series) else column
            for name, column in results.items()
        }
        table = pd.concat([self.frame, pd.DataFrame(values, index=self.frame.index)], axis=1)
        table.attrs = self.frame.attrs
        return table

    def _words(self) -> list[str]:
        """The folded spellings, with the empty string where there is none."""
        if "words" not in self._kept:
            if self._lexicon and self._lexicon.words:
                self._kept["words"] = list(self._lexicon.words)
            elif self.has("word"):
                self._kept["words"] = forms.spellings(self.frame, self.column("word"), self.language)
            else:
                self._kept["words"] = [""] * len(self)
        return self._kept["words"]

    def _sounds(self, known: frozenset[str], lexicons: tuple[Lexicon, ...]) -> sounds.Sounds:
        if not (self.has("phonemes") or self.has("word")):
            raise roles.no_column(self.frame, "phonemes")
        found, column = sounds.Sounds(self._sheet, known), self.column("phonemes")
        if self._lexicon is not None and self._lexicon.phonemes is not None:
            found.take(self._lexicon, range(len(self)), range(len(self)))
        elif column is not None:
            found.read(column, sounds.notation_of(known, lexicons))
        if all(found.phonemes):
            return found
        if not self.has("word") and (blank := found.waiting()):
            raise InputError(
                f"{self.place(*blank)}: the column {column!r} is empty. Give every item its phonemes"
            )
        for lexicon in lexicons:
            found.look_up(self._words(), lexicon)
        reasons: dict[str, list[int]] = {}
        for row, reason in (found.reasons | dict.fromkeys(found.waiting(), sounds.UNKNOWN)).items():
            reasons.setdefault(reason, []).append(row)
        names = self._words() if self.has("word") else columns.texts(self.frame, column)
        self._warn_of_missing(
            reasons, names, f". Give each one pronunciation in a column {column or 'phonemes'!r}"
        )
        return found

    def _warn_of_missing(self, reasons: Mapping[str, list[int]], names: Sequence[str], remedy: str) -> None:
        parts = [
            f"{reason}: {listing(map(shown, dict.fromkeys(names[row] for row in rows)), 20)}"
            for reason, rows in reasons.items()
        ]
        if count := sum(map(len, reasons.values())):
            warn(f"{count:,} of {len(self):,} items get missing scores ({'; '.join(parts)}){remedy}")


Items = Lexicon | pd.DataFrame | Sequence[str] | ResolvedItems


def resolve_items(
    items: Items, listed_as: str = "word", language: str | None = None, **choices: Unpack[Choices]
) -> ResolvedItems:
    """Pass items through the one door by which they reach a model.

    Parameters
    ----------
    items : list of str, DataFrame, Lexicon or ResolvedItems
    listed_as : {"word", "phonemes"}
        The column that a list of strings becomes.
    language : str, optional
        That of the model's lexicon, whose way of folding capitals is followed.
    **choices
        The options of `read_items` from `word` to `decimal`, for items that are not read from a file.

    Returns
    -------
    ResolvedItems
        Every model takes them as items.

    Examples
    --------
    >>> sheet = pd.DataFrame({"item": ["MINT"], "prime": ["Tint"]})
    >>> resolve_items(sheet).spellings, resolve_items(sheet, word="prime").spellings
    (['mint'], ['tint'])
    """
    if isinstance(items, ResolvedItems):
        folds_alike = fold_spellings("I", language or items.language) == fold_spellings("I", items.language)
        if folds_alike and not choices:
            return items
        language = language or items.language
        items = items.frame if items._lexicon is None else items._lexicon
    if isinstance(items, Lexicon) and not choices:
        resolved = ResolvedItems(items.to_frame(), language)
        resolved._lexicon = items
        resolved._sheet.found.update(
            word="word" if items.words else None, phonemes="phonemes" if items.phonemes else None
        )
        return resolved
    frame = items.to_frame() if isinstance(items, Lexicon) else items
    frame = frame if isinstance(frame, pd.DataFrame) else listed(frame, listed_as)
    checks.within_limit("the number of items", len(frame), limits.ROWS)
    return ResolvedItems(with_choices(frame, choices), language)


def as_lexicon(source: Items | Iterable[str], column: str = "word") -> Lexicon:
    """Make a lexicon of whatever a model may be trained on.

    Parameters
    ----------
    source : Lexicon, DataFrame, ResolvedItems or list of str
    column : {"word", "phonemes"}
        The column that a list of strings becomes.

    Returns
    -------
    Lexicon
    """
    if isinstance(source, ResolvedItems):
        source = source._lexicon or source.frame
    if isinstance(source, Lexicon):
        return source
    return Lexicon.from_frame(source if isinstance(source, pd.DataFrame) else listed(source, column))
