"""Reading lexicons and stimulus sheets."""

from dataclasses import replace
from typing import Unpack

import pandas as pd

from wordsim._core import checks
from wordsim._core.files import FilePath
from wordsim.errors import InputError, listing
from wordsim.lexicons import entries, frequencies
from wordsim.lexicons.lexicon import Lexicon
from wordsim.lexicons.tables import read_table
from wordsim.phonology.transcriptions import NOTATIONS
from wordsim.tables import columns


def read_lexicon(
    path: FilePath,
    *,
    frequencies: FilePath | Lexicon | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    **options: Unpack[entries.Options],
) -> Lexicon:
    """Read a lexicon from a text file, a workbook, either of them gzipped, or "-" for standard input.

    `word`, `phonemes` and `frequency` name columns, or number them from 1. `scale`, `corpus_size`,
    `notation` and `decimal` say how to read them. Without a frequency column, `language` takes wordfreq's
    values. `frequencies` joins a second file on by spelling, and the options on frequency then concern it.
    The result's `notes` say what was chosen.
    """
    wanted = [options.get("word"), options.get("phonemes"), options.get("frequency")]
    table = read_table(
        path, encoding=encoding, delimiter=delimiter, header=header, sheet=sheet, wanted=wanted
    )
    if frequencies is None:
        return Lexicon.from_frame(table, **options)
    if not isinstance(frequencies, Lexicon):
        frequencies = Lexicon.from_frame(
            read_table(frequencies, encoding=encoding, wanted=wanted[2:]),
            phonemes=False,
            frequency=options.pop("frequency", None),
            scale=options.pop("scale", None),
            corpus_size=options.pop("corpus_size", None),
            decimal=options.get("decimal"),
            skip_incomplete=True,
        )
    options.update({"frequency": False, "language": None})
    return _joined(Lexicon.from_frame(table, **options), frequencies)


def read_items(
    path: FilePath,
    *,
    word: str | int | None = None,
    phonemes: str | int | None = None,
    notation: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Read a stimulus sheet. Every cell is text, as typed, and the index holds the file's line numbers.

    The options are those of `read_lexicon`. They travel in the table's `attrs`, with the file's `name`
    and the `notes` on how it was read.
    """
    table = read_table(
        path, encoding=encoding, delimiter=delimiter, header=header, sheet=sheet, wanted=[word, phonemes]
    )
    for role, column in (("word", word), ("phonemes", phonemes)):
        if column is not None:
            table.attrs[role] = columns.named(table, column)
    if notation is not None:
        table.attrs["notation"] = checks.choice("notation", notation, NOTATIONS)
    if decimal is not None:
        table.attrs["decimal"] = checks.choice("decimal", decimal, (".", ","))
    return table


def _joined(lexicon: Lexicon, listed: Lexicon) -> Lexicon:
    if listed.words is None or listed.frequencies is None:
        raise InputError(
            f"the frequency list {listed.name!r} needs spellings and frequencies, and has "
            f"{listing(map(repr, listed.to_frame().columns), 20)}. Name its frequency column with frequency="
        )
    lexicon.sequences("letters")
    found = frequencies.joined(lexicon.words or (), listed.words, listed.frequencies, repr(listed.name))
    notes = [note for note in lexicon.notes if note != entries.NO_FREQUENCIES]
    notes += [f"In {listed.name!r}: {note}" for note in listed.notes]
    return replace(lexicon, frequencies=found.per_million, notes=(*notes, *found.notes))
