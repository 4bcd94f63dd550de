"""Options for reading that travel with a table, as columns: pandas keeps nothing else through a merge."""

import re
from collections.abc import Collection, Mapping

import pandas as pd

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


def recorded_in(frame: pd.DataFrame, besides: Collection[str] = ()) -> dict[str, str]:
    """The choices that a table was read with. All its rows must agree on them."""
    found: dict[str, str] = {}
    for place, label in enumerate(frame.columns.tolist()):
        if not is_choice(label) or (option := _option(label)) in besides:
            continue
        values = set(map(str, pd.unique(frame.iloc[:, place].to_numpy(object, na_value=""))))
        if option in found:
            values.add(found[option])
        if len(values) > 1:
            ways = (
                f"{option}={value!r}" if value else f"no {option}=" for value in sorted(values, reverse=True)
            )
            raise InputError(
                f"{columns.source(frame)} joins rows that were read with {' and with '.join(ways)}. Use each "
                f"sheet by itself, or give the column {label!r} one value throughout"
            )
        if any(values):
            found[option] = values.pop()
    return found


def _option(label: object) -> str:
    return _LABEL.sub(r"\1", str(label))
