"""A predictor's effect over words, once length and other predictors are controlled."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wordsim._core.arrays import Doubles
from wordsim.studies.findings import Estimate

# These enter as log2 of the value plus this, so that a slope is about the effect of a doubling.
LOGGED = {"frequency": 0.05, "neighbors": 1, "distant_neighbors": 1}


def residuals(table: pd.DataFrame, column: str, controls: Sequence[str]) -> Doubles:
    """What is left of a column after a mean for each length and a slope for each control."""
    lengths = pd.get_dummies(table["length"]).to_numpy(float)
    terms = [_regressor(table, name) for name in controls]
    # Frequency's effect levels off, and a straight line would leave the rest to whatever goes with it.
    curved = [_regressor(table, "frequency") ** 2] if "frequency" in controls else []
    design = np.column_stack([lengths, *terms, *curved])
    values = _regressor(table, column)
    left: Doubles = values - design @ np.linalg.lstsq(design, values, rcond=None)[0]
    return left


def slope(table: pd.DataFrame, outcome: str, predictor: str, controls: Sequence[str]) -> Estimate:
    """The least-squares slope, and its heteroscedasticity-consistent 95% interval over words."""
    if table.empty:
        return Estimate()
    table = table.dropna(subset=[outcome, predictor, *controls])
    if len(table) < 30 + table["length"].nunique():
        return Estimate()
    x, y = (residuals(table, name, controls) for name in (predictor, outcome))
    if x @ x < 1e-9:
        return Estimate()
    estimate = float(x @ y / (x @ x))
    margin = 1.96 * float(np.linalg.norm(x * (y - estimate * x)) / (x @ x))
    return Estimate(estimate, estimate - margin, estimate + margin)


def _regressor(table: pd.DataFrame, name: str) -> Doubles:
    values = table[name].to_numpy(float)
    return np.log2(values + LOGGED[name]) if name in LOGGED else values
