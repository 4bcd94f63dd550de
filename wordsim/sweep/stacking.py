"""Puts the results of many models into one tidy table."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from wordsim.lexicons import Items
from wordsim.lexicons.items import as_frame, with_results


def item_columns(items: Items) -> int:
    """How many of a result's columns are the items' own."""
    return as_frame(items, "item").shape[1]


def stacked(
    tables: Sequence[pd.DataFrame], labels: Sequence[Mapping[str, object]], own: int, prefix: str
) -> pd.DataFrame:
    """One table after another. Its labels go between the `own` columns of its items and its results."""
    whole = pd.concat(tables, ignore_index=True)
    rows = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    values = pd.DataFrame(labels).iloc[rows]
    labelled = with_results(whole.iloc[:, :own], {name: values[name] for name in labels[0]}, prefix)
    return pd.concat([labelled, whole.iloc[:, own:]], axis=1)
