"""Puts the results of many models into one tidy table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wordsim.errors import InputError
from wordsim.lexicons import resolve_items


def stacked(
    tables: Sequence[pd.DataFrame], labels: Sequence[Mapping[str, object]], item_columns: int, prefix: str
) -> pd.DataFrame:
    """One table after another. Its labels go between the columns of its items and its results."""
    whole = pd.concat(tables, ignore_index=True)
    rows = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    values = pd.DataFrame(labels).iloc[rows]
    items = resolve_items(whole.iloc[:, :item_columns])
    labelled = items.with_results({name: values[name] for name in labels[0]}, prefix)
    return pd.concat([labelled, whole.iloc[:, item_columns:]], axis=1)


def over_seeds(tables: Sequence[pd.DataFrame], keys: Sequence[int]) -> pd.DataFrame:
    """One table for all: the mean of each number, and the commonest of each text.

    `keys` are the positions of the columns that say what a row is, which must be the same in all.
    """
    joined, positions = tables[0].copy(), list(keys)
    if any(not table.iloc[:, positions].equals(joined.iloc[:, positions]) for table in tables):
        raise InputError("these results have other rows for each seed, so they cannot be averaged")
    for name in joined.columns.delete(positions):
        columns = [table[name] for table in tables]
        if pd.api.types.is_numeric_dtype(joined[name]):
            joined[name] = np.mean([column.to_numpy(float, na_value=np.nan) for column in columns], 0)
        else:
            joined[name] = _commonest(columns)
    return joined


def _commonest(columns: Sequence["pd.Series[Any]"]) -> Any:
    """Each row's commonest value. A tie goes to the first seed's."""
    values = pd.concat(columns)
    codes = pd.factorize(values)[0].reshape(len(columns), -1)
    votes = np.array([(codes == own).sum(axis=0) for own in codes])
    return values.array[votes.argmax(axis=0) * codes.shape[1] + np.arange(codes.shape[1])]
