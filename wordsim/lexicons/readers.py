"""Reading lexicons and stimulus sheets."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from wordsim._core.files import FilePath
from wordsim.errors import InputError, listing
from wordsim.lexicons import entries, frequencies, headerless, roles
from wordsim.lexicons.lexicon import Lexicon
from wordsim.lexicons.sheets import COLUMN_CHOICES, Choices, with_choices
from wordsim.tables import columns
from wordsim.tables.readers import FileOptions, read_table

ITEM_OPTIONS = (*Choices.__annotations__, *FileOptions.__annotations__)
LEXICON_OPTIONS = (*entries.Options.__annotations__, "frequencies", *FileOptions.__annotations__)
_ON_FREQUENCIES = ("frequency", "scale", "corpus_size")


def read_lexicon(
    path: FilePath,
    *,
    frequencies: FilePath | Lexicon | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    skip_lines: int = 0,
    **options: Unpack[entries.Options],
) -> Lexicon:
    """Read a lexicon from a file. What can be read in two ways is refused, with the option that settles it.

    Parameters
    ----------
    path : path
        A text file or a workbook, gzipped or not, or "-" for standard input.
    frequencies : path or Lexicon, optional
        A list to join on by spelling. The options `frequency`, `scale` and `corpus_size` then concern it.
    encoding, delimiter, header, sheet, skip_lines
        As for `read_items`.
    **options
        `word`, `phonemes`, `stress`, `notation`, `separator`, `digraphs` and `decimal` as for `read_items`,
        where False leaves a column unused, and:

        frequency : str, int or False
            The column of frequencies, by name or by number from 1.
        scale : str
            "per-million", "proportion", "counts", "zipf", "log10", "ln", "log10-counts" or "ln-counts".
        corpus_size : float
            The number of words that counts are out of.
        language : str
            A code such as "en". Where the file has no frequencies, they are wordfreq's.
        skip_incomplete : bool
            Leave out rows whose spelling or pronunciation is blank or unreadable, with a warning.
        name : str
            By default, the file's stem.

    Returns
    -------
    Lexicon
        Its `notes` say which columns were used, and how.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "words.csv")
    ...     _ = path.write_text("Word;Pron;Freq\\nMINT;M IH1 N T;7,75\\n")
    ...     read_lexicon(path).to_frame()
       word  phonemes  frequency stress
    0  mint  M IH N T       7.75      1
    """
    layout = FileOptions(
        encoding=encoding, delimiter=delimiter, header=header, sheet=sheet, skip_lines=skip_lines
    )
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if frequencies is None:
        return _lexicon(path, layout, given)
    language = given.pop("language", None)
    theirs = {name: given.pop(name) for name in _ON_FREQUENCIES if name in given}
    if not isinstance(frequencies, Lexicon):
        theirs |= {"phonemes": False, "skip_incomplete": True, "decimal": given.get("decimal")}
        frequencies = _lexicon(frequencies, FileOptions(encoding=encoding), theirs, language)
    return _joined(_lexicon(path, layout, given | {"frequency": False}, language), frequencies)


def read_items(
    path: FilePath,
    *,
    word: str | int | None = None,
    phonemes: str | int | None = None,
    stress: str | int | None = None,
    notation: str | None = None,
    separator: str | None = None,
    digraphs: str | Sequence[str] | None = None,
    unknown: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    skip_lines: int = 0,
) -> pd.DataFrame:
    """Read a stimulus sheet, with every cell as it was typed.

    Parameters
    ----------
    path : path
        A text file or a workbook, gzipped or not, or "-" for standard input.
    word, phonemes, stress : str or int, optional
        A column, by name or by number from 1. By default they are found by their usual names.
    notation : str, optional
        "arpabet", "ipa", "disc", "sampa", "lexique", "characters" or "spaced". By default, the signs tell.
    separator : str, optional
        What stands between phonemes, if it is not a space.
    digraphs : list of str, optional
        Runs of letters that are one phoneme in unspaced transcriptions, such as "ts".
    unknown : {"error", "missing"}, optional
        Whether items with symbols that a model lacks are refused, as by default, or get missing scores.
    decimal : {".", ","}, optional
    encoding : str, optional
        By default, UTF-8.
    delimiter : str, optional
        The character between columns.
    header : bool, optional
        Whether the first row names the columns.
    sheet : str or int, optional
        A workbook's sheet, by name or by number from 1.
    skip_lines : int
        How many lines at the top to pass over.

    Returns
    -------
    DataFrame
        Text, indexed by the file's line numbers. Each option from `word` to `decimal` that was given is
        recorded in a further column, such as `wordsim_word`, so that it survives merging and filtering.
    """
    layout = FileOptions(
        encoding=encoding, delimiter=delimiter, header=header, sheet=sheet, skip_lines=skip_lines
    )
    given = Choices(word=word, phonemes=phonemes, stress=stress, separator=separator, digraphs=digraphs)
    table, implied, _ = _table(path, layout, given)
    notation = notation or implied.get("notation")
    return with_choices(table, given | {"notation": notation, "unknown": unknown, "decimal": decimal})


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pause the garbage collector, which would search a file's many rows again and again for cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def _table(
    path: FilePath, layout: FileOptions, given: Mapping[str, object]
) -> tuple[pd.DataFrame, dict[str, Any], bool]:
    """The file's table, the options that its kind implies, and whether semicolons part its cells."""
    named = {role: given.get(role) for role in (*COLUMN_CHOICES, "frequency")}
    table, rows = read_table(path, roles.vocabulary(named.values()), **layout)
    if rows.labels is None:
        table.columns = pd.Index(headerless.column_names(table, named))
        rows.notes.append(f"There is no header, so the columns were taken for {listing(table.columns)}.")
    table.attrs["notes"] = tuple(rows.notes)
    return table, rows.implied, rows.delimiter == ";"


@_without_collection()
def _lexicon(
    path: FilePath, layout: FileOptions, given: dict[str, Any], language: str | None = None
) -> Lexicon:
    table, implied, semicolons = _table(path, layout, given)
    options: Any = implied | given
    return Lexicon(**entries.interpret(table, options, semicolons, language))


def _joined(lexicon: Lexicon, listed: Lexicon) -> Lexicon:
    table = listed.to_frame()
    if listed.words is None or listed.frequencies is None:
        raise InputError(
            f"the frequency list {listed.name!r} needs spellings and frequencies, and has "
            f"{listing(map(repr, table.columns), 20)}. Name its frequency column with frequency=",
            options=["frequency"],
        )
    lexicon.sequences("letters")
    # A word's several pronunciations each repeat its one frequency.
    sounds = [label for label in table if columns.key(label) in roles.SOUND_NAMES]
    repeats = table.duplicated(["word", "frequency"]) & ~table.duplicated(["word", "frequency", *sounds])
    values = np.where(repeats, 0, listed.frequencies)
    found = frequencies.joined(lexicon.words or (), listed.words, values, repr(listed.name))
    notes = [note for note in lexicon.notes if note != entries.NO_FREQUENCIES]
    notes += [f"In {listed.name!r}: {note}" for note in listed.notes]
    return replace(lexicon, frequencies=found.per_million, notes=(*notes, *found.notes))
