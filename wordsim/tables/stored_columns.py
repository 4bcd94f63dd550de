"""Columns of tables as stored state. A column comes back as it was, or is refused before it is stored."""

import datetime
import decimal
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_object_dtype

from wordsim._core.storage import State
from wordsim.errors import InputError

# Values that JSON lacks, each with what makes it of its text or its parts.
_FROM_TEXT: dict[type, Callable[[str], object]] = {
    pd.Timestamp: pd.Timestamp,
    pd.Timedelta: pd.Timedelta,
    datetime.datetime: datetime.datetime.fromisoformat,
    datetime.date: datetime.date.fromisoformat,
    datetime.time: datetime.time.fromisoformat,
    decimal.Decimal: decimal.Decimal,
    complex: complex,
    type(pd.NA): lambda _: pd.NA,
    type(pd.NaT): lambda _: pd.NaT,
}
_COLLECTIONS: tuple[type, ...] = (list, tuple, set, frozenset, dict)
_MAKERS: dict[str, Callable[[Any], object]] = {
    **{kind.__name__: maker for kind, maker in _FROM_TEXT.items()},
    **{kind.__name__: kind for kind in _COLLECTIONS},
    "ndarray": np.array,
}


def column_state(name: object, column: "pd.Series[Any]") -> State:
    """Turn a column into JSON values and numeric arrays.

    Parameters
    ----------
    name : hashable
    column : Series
        Its index is not stored.

    Returns
    -------
    dict

    Raises
    ------
    InputError
        If the column would not come back as it is.
    """
    # pandas raises almost any error for a type that it cannot make from text.
    with suppress(Exception):
        state = {"name": _stored(name), **_state(column)}
        back = stored_column(state)
        if back.dtype == column.dtype and (
            is_object_dtype(column) or back.equals(column.reset_index(drop=True))
        ):
            return state
    raise InputError(
        f"the column {name!r} cannot be stored, since values of its kind ({column.dtype}) would not come "
        "back as they are. Turn it into text or numbers, or drop it"
    )


def stored_column(state: State) -> "pd.Series[Any]":
    """Make a column of what `column_state` gave.

    Parameters
    ----------
    state : dict

    Returns
    -------
    Series
    """
    name: Any = _restored(state.get("name"))
    values, dtype = state["values"], state["dtype"]
    if "categories" in state:
        categories = stored_column(state["categories"])
        kinds = pd.Index(categories, dtype=categories.dtype, tupleize_cols=False).rename(None)
        return pd.Series(pd.Categorical.from_codes(values, kinds, state["ordered"]), name=name)
    if dtype == "object":
        return pd.Series(list(map(_restored, values)), name=name, dtype=object)
    # Format 1 wrote the text of any value at all, and such a file must open.
    with suppress(TypeError, ValueError, NotImplementedError):
        return _typed(values, dtype).rename(name)
    return pd.Series(values, name=name, dtype=object)


def _state(column: "pd.Series[Any]") -> State:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        categories = _state(column.cat.categories.to_series())
        codes = column.cat.codes.to_numpy()
        return {"dtype": "category", "values": codes, "categories": categories, "ordered": column.cat.ordered}
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return {"dtype": str(dtype), "values": column.to_numpy()}
    if is_object_dtype(dtype):
        return {"dtype": "object", "values": list(map(_stored, column.tolist()))}
    # Text gives a zone's offset only to the minute.
    column = column.dt.tz_convert("UTC") if isinstance(dtype, pd.DatetimeTZDtype) else column
    values = column.astype(object).where(column.notna(), None).tolist()
    if set(map(type, values)) - {str}:
        values = [value.item() if isinstance(value, np.number | np.bool_) else value for value in values]
        values = [value if isinstance(value, str | int | float | None) else str(value) for value in values]
    return {"dtype": str(dtype), "values": values}


def _typed(values: Any, dtype: str) -> "pd.Series[Any]":
    column: pd.Series[Any]
    if interval := re.fullmatch(r"interval\[(.+), (\w+)\]", dtype):
        subtype: Any = interval[1]
        closed: Any = interval[2]
        ends = [text[1:-1].split(", ") if text else [None, None] for text in values]
        left, right = (
            pd.Series([pair[side] for pair in ends], dtype=object).astype(subtype) for side in (0, 1)
        )
        column = pd.Series(pd.arrays.IntervalArray.from_arrays(left, right, closed))
    else:
        column = pd.Series(values, dtype=dtype)
    return column


def _stored(value: Any) -> object:
    if isinstance(value, np.number | np.bool_ | np.str_) and not isinstance(value, np.timedelta64):
        value = value.item()
    kind = type(value)
    if kind in (str, int, float, bool, type(None)):
        return value
    if kind in _FROM_TEXT:
        return {"kind": kind.__name__, "value": str(value)}
    if kind in _COLLECTIONS or kind is np.ndarray:
        return {"kind": kind.__name__, "value": list(map(_stored, value.items() if kind is dict else value))}
    raise TypeError(kind)


def _restored(value: Any) -> object:
    if not isinstance(value, dict):
        return value
    parts = value["value"]
    return _MAKERS[value["kind"]](list(map(_restored, parts)) if isinstance(parts, list) else parts)
