"""Each word's neighbourhood, and its effect once length and frequency are controlled."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.util import hash_array

from wordsim.neighbors.forms import Forms


def neighborhoods(forms: Forms) -> pd.DataFrame:
    """One row for each form. Neighbours have the same length and differ in one position, distant ones in two.

    `clustering` is the share of pairs of neighbours that are neighbours of each other.
    """
    table = pd.DataFrame({"word": forms.names, "length": forms.lengths, "frequency": forms.frequencies})
    counts = np.zeros((5, len(forms)))
    for length in np.unique(forms.lengths):
        rows = np.flatnonzero(forms.lengths == length)
        symbols = forms.spelled.symbols[forms.lengths[forms.spelled.rows] == length].reshape(len(rows), -1)[
            :, :-1
        ]
        counts[:, rows] = _within_length(symbols.astype(np.int64), forms.frequencies[rows])
    neighbors, linked, distant, outranked, transposed = counts
    pairs = neighbors * (neighbors - 1) / 2
    return table.assign(
        neighbors=neighbors.astype(int),
        distant_neighbors=distant.astype(int),
        frequent_neighbor=outranked > 0,
        transposed_neighbor=transposed > 0,
        clustering=linked / np.where(pairs > 0, pairs, np.nan),
    )


def _within_length(symbols: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """A word's hash is a sum over positions, so neighbours agree once a position is taken out."""
    length = symbols.shape[1]

    def hashed(codes: np.ndarray) -> np.ndarray:
        return hash_array((codes * length + np.arange(length) + 1).ravel()).reshape(codes.shape)

    parts = hashed(symbols)
    whole, counts = parts.sum(axis=1), np.zeros((5, len(symbols)))
    neighbors, linked, distant, outranked, transposed = counts
    for position in range(length):
        rest = whole - parts[:, position]
        group = pd.factorize(rest)[0]
        others, highest = np.bincount(group)[group] - 1, np.zeros(len(group))
        np.maximum.at(highest, group, frequencies)
        neighbors += others
        linked += others * (others - 1) / 2
        outranked += highest[group] > frequencies
        for earlier in range(position):
            group = pd.factorize(rest - parts[:, earlier])[0]
            distant += np.bincount(group)[group] - 1
    # A near neighbour was counted with each other position.
    distant -= (length - 1) * neighbors
    left, right = hashed(np.roll(symbols, -1, axis=1))[:, :-1], hashed(np.roll(symbols, 1, axis=1))[:, 1:]
    swapped = whole[:, None] - parts[:, :-1] - parts[:, 1:] + left + right
    transposed += (np.isin(swapped, whole) & (symbols[:, :-1] != symbols[:, 1:])).any(axis=1)
    return counts


def _regressor(table: pd.DataFrame, name: str) -> np.ndarray:
    """Counts and frequencies enter as log2(1 + x), so that a slope is about the effect of a doubling."""
    values = table[name].to_numpy(float)
    return np.log2(1 + values) if name in ("frequency", "neighbors", "distant_neighbors") else values


def residuals(table: pd.DataFrame, values: np.ndarray, controls: Sequence[str]) -> np.ndarray:
    """What is left of `values` after a mean for each length and a slope for each control."""
    design = np.column_stack(
        [pd.get_dummies(table["length"]).to_numpy(float), *(_regressor(table, name) for name in controls)]
    )
    left: np.ndarray = values - design @ np.linalg.lstsq(design, values, rcond=None)[0]
    return left


def slope(
    table: pd.DataFrame, outcome: str, predictor: str, controls: Sequence[str]
) -> tuple[float, float, float]:
    """The least-squares slope, and its heteroscedasticity-consistent 95% interval over words."""
    table = table.dropna(subset=[outcome, predictor])
    if len(table) < 30 + table["length"].nunique():
        return math.nan, math.nan, math.nan
    x, y = (residuals(table, _regressor(table, name), controls) for name in (predictor, outcome))
    if x @ x < 1e-9:
        return math.nan, math.nan, math.nan
    estimate = float(x @ y / (x @ x))
    margin = 1.96 * float(np.linalg.norm(x * (y - estimate * x)) / (x @ x))
    return estimate, estimate - margin, estimate + margin
