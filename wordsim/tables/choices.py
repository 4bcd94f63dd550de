"""Options for reading that travel with a table, as columns: pandas keeps nothing else through a merge."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from wordsim._core.arrays import Ints
from wordsim.errors import InputError
from wordsim.tables import columns

PREFIX = "wordsim_"
# Merging two tables that both have a column adds a suffix to each.
_LABEL = re.compile(PREFIX + "(word|phonemes|stress|notation|separator|digraphs|decimal|unknown)(?:[_.].*)?")


def is_choice(label: object) -> bool:
    """Whether a column records an option, and so holds none of the user's data."""
    return isinstance(label, str) and _LABEL.fullmatch(label) is not None


def recorded(frame: pd.DataFrame, choices: Mapping[str, str]) -> pd.DataFrame:
    """The table with a constant column for each choice, in place of any that it had for that option."""
    if not choices:
        return frame
    earlier = [label for label in frame if is_choice(label) and _option(label) in choices]
    return frame.drop(columns=earlier).assign(**{PREFIX + option: value for option, value in choices.items()})


def groups(frame: pd.DataFrame) -> list[tuple[Ints, dict[str, str]]]:
    """The rows that were read with the same choices, and those choices. Stacked sheets may differ."""
    labels = [label for label in frame.columns.tolist() if is_choice(label)]
    if not labels or len(frame) == 0:
        return [(np.arange(len(frame)), {})]
    cells = frame[list(dict.fromkeys(labels))].astype(object).fillna("")
    numbers = (
        cells.set_axis(range(cells.shape[1]), axis=1)
        .groupby(list(range(cells.shape[1])), sort=False)
        .ngroup()
    )
    found = []
    for number in range(numbers.max() + 1):
        rows, choices = np.flatnonzero(numbers.to_numpy() == number), dict[str, str]()
        for label, value in cells.iloc[rows[0]].items():
            option, text = _option(label), str(value)
            if text and choices.setdefault(option, text) != text:
                raise InputError(
                    f"{columns.place(frame, rows[0])}: merged sheets were read with "
                    f"{option}={choices[option]!r} and with {option}={text!r}. Drop the column {label!r} or "
                    "its twin"
                )
        found.append((rows, choices))
    return found


def _option(label: object) -> str:
    return _LABEL.sub(r"\1", str(label))
