"""Features as a network's input: the built-in ones, or the user's own table."""

import os
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd

from wordsim._core.arrays import Doubles
from wordsim._core.files import FilePath
from wordsim.errors import InputError, listing
from wordsim.lexicons import read_items
from wordsim.phonology import fold_spellings
from wordsim.phonotactics.phonetics import phonetic_features
from wordsim.tables import columns, numerals
from wordsim.tables.choices import is_choice

FeatureSource = FilePath | pd.DataFrame | Mapping[str, Mapping[str, Any]]

PHONETIC = "phonetic"
SIGNS = {"+": "1", "-": "-1", "−": "-1", "–": "-1", "": "0", "True": "1", "False": "0"}


def read_features(source: FeatureSource) -> pd.DataFrame:
    """Read a table of features as numbers.

    Parameters
    ----------
    source : file, DataFrame or dict
        Symbols are its column "symbol", or else its index or its first column. Cells hold numbers, or
        + (1), - (-1) and nothing (0). A column of names becomes one feature for each name.

    Returns
    -------
    DataFrame
        A row for each symbol, and a column for each feature.

    Examples
    --------
    >>> read_features({"p": {"voice": "-"}, "b": {"voice": "+"}})["voice"].tolist()
    [-1.0, 1.0]
    """
    if isinstance(source, Mapping) and all(isinstance(row, Mapping) for row in source.values()):
        frame = pd.DataFrame(list(source.values()), list(source)).reset_index()
    elif isinstance(source, pd.DataFrame):
        frame = source if pd.api.types.is_numeric_dtype(source.index) else source.reset_index()
    elif isinstance(source, str | os.PathLike):
        frame = read_items(source, header=True)
    else:
        raise InputError(f"features must be {PHONETIC!r}, a file or a table, not {source!r:.60}")
    if frame.shape[1] < 2 or frame.empty or frame.columns.has_duplicates:
        raise InputError(
            f"{columns.source(frame)} needs a column of symbols and then features, each under its own name"
        )
    key = columns.find(frame, ["symbol", "phoneme", "segment"]) or frame.columns[0]
    symbols = pd.Index(columns.texts(frame, key), name="symbol")
    if wrong := np.flatnonzero(symbols.duplicated() | (symbols == "")).tolist():
        raise InputError(
            f"{columns.place(frame, *wrong)}: the symbol {symbols[wrong[0]]!r} is empty or repeated. "
            "Give each symbol one row"
        )
    features: dict[str, Doubles] = {}
    signed = frame.copy()
    for name in filterfalse(is_choice, frame.columns.drop([key])):
        cells = frame[name].astype(object).where(frame[name].notna(), "").astype(str).str.strip()
        names = cells[cells != ""]
        if len(names) and not any(cell in SIGNS or numerals.is_number(cell) for cell in names):
            kinds = np.array(fold_spellings(cells.tolist()))
            features |= {f"{name}={kind}": 1.0 * (kinds == kind) for kind in dict.fromkeys(kinds) if kind}
        else:
            signed[name] = cells.replace(SIGNS)
            features[str(name)] = np.nan_to_num(numerals.numbers(signed, name))
    return pd.DataFrame(features, symbols)


def as_parameter(source: FeatureSource | None, form: str) -> FeatureSource | None:
    """A table as plain values, so that a model never depends on the file that it came from."""
    if source is None:
        return None
    if isinstance(source, str) and source == PHONETIC:
        if form == "letters":
            raise InputError(
                "letters have no phonetic features. Give features= a table with one row a letter"
            )
        return source
    if isinstance(source, str | os.PathLike) and not os.path.isfile(source):
        raise InputError(f"features must be {PHONETIC!r}, a table or a file, and there is no file {source!r}")
    table: dict[Any, Any] = read_features(source).to_dict("index")
    return table


def input_patterns(source: FeatureSource, inventory: Sequence[str]) -> Doubles:
    """The input for the boundary, which has a unit of its own, and then for each symbol."""
    table = phonetic_features(inventory) if isinstance(source, str) else read_features(source)
    if missing := [repr(symbol) for symbol in inventory if symbol not in table.index]:
        raise InputError(f"the feature table has no row for {listing(missing, 20)}. Add one for each")
    patterns = np.pad(table.loc[list(inventory)].to_numpy(float), ((1, 0), (1, 0)))
    patterns[0, 0] = 1
    return patterns
