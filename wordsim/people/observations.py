"""People's data as the items of a regression: which rows are one item, and which have to be left out."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from wordsim._core.arrays import Doubles, Flags, Ints
from wordsim.lexicons import ResolvedItems
from wordsim.tables import columns


def labels_in(items: ResolvedItems, column: str) -> list[str]:
    """A column of any type as text, with an empty string where it is blank."""
    cells = items.frame[columns.named(items.frame, column)]
    return [str(cell).strip() for cell in cells.astype(object).where(cells.notna(), "")]


def item_numbers(items: ResolvedItems, options: Mapping[str, Any], *more: Iterable[object]) -> Ints:
    """Number the different items. Rows that a model cannot tell apart, as for each participant, are one.

    An option that names a column, such as the primes', tells rows apart, and so does each of `more`.
    """
    named = [value for value in options.values() if isinstance(value, str) and _is_column(items, value)]
    keys = [*map(items.spellings_in, named), *more]
    if items.has("word"):
        keys.append(items.spellings)
    rows = np.fromiter(zip(*keys, strict=True), object, len(items)) if keys else np.arange(len(items))
    return pd.factorize(rows)[0].astype(np.int64)


def _is_column(items: ResolvedItems, name: str) -> bool:
    return columns.key(name) in map(columns.key, items.frame.columns)


def item_means(values: Doubles, numbers: Ints) -> Doubles:
    """The mean of the rows of each item, in the order of the items' numbers."""
    means = pd.DataFrame(values).groupby(numbers).mean().to_numpy()
    return means if values.ndim > 1 else means[:, 0]


def sifted(faults: Mapping[str, Flags], rows: Flags) -> tuple[Flags, str]:
    """Those of `rows` that have no fault, and a count of the others by the first fault of each."""
    kept, reasons = rows.copy(), []
    for reason, faulty in faults.items():
        if count := int((kept & faulty).sum()):
            reasons.append(f"{count:,} {reason}")
        kept &= ~faulty
    return kept, "; ".join(reasons)
