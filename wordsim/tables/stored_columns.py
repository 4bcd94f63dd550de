"""Columns of tables as stored state, with their types."""

from typing import Any

import numpy as np
import pandas as pd

from wordsim._core.storage import State


def column_state(name: object, column: "pd.Series[Any]") -> State:
    state: State = {"name": name if isinstance(name, str | int) else str(name), "dtype": str(column.dtype)}
    if isinstance(column.dtype, pd.CategoricalDtype):
        categories = column_state(name, column.cat.categories.to_series())
        return state | {
            "values": column.cat.codes.to_numpy(),
            "categories": categories,
            "ordered": column.cat.ordered,
        }
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return state | {"values": column.to_numpy()}
    values = column.astype(object).where(column.notna(), None).tolist()
    if set(map(type, values)) - {str}:
        values = [value.item() if isinstance(value, np.number | np.bool_) else value for value in values]
        values = [value if isinstance(value, str | int | float | None) else str(value) for value in values]
    return state | {"values": values}


def stored_column(state: State) -> "pd.Series[Any]":
    if "categories" in state:
        categories = pd.Index(stored_column(state["categories"])).rename(None)
        return pd.Series(
            pd.Categorical.from_codes(state["values"], categories, state["ordered"]), name=state["name"]
        )
    column: pd.Series[Any] = pd.Series(state["values"], name=state["name"], dtype=state["dtype"])
    return column
