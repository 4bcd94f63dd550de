"""Correlations and least-squares regressions over items."""

import math
from dataclasses import dataclass

import numpy as np

from wordsim._core.arrays import Doubles
from wordsim._core.randomness import stream

FOLDS = 10
RIDGE = 1e-6
NORMAL_95 = 1.959964
# The variance of Fisher's z, times n - 3. Ranks vary a little more.
Z_VARIANCE, Z_VARIANCE_OF_RANKS = 1.0, 1.06


@dataclass(frozen=True)
class Correlation:
    """A correlation and its 95% interval."""

    r: float
    low: float
    high: float

    @classmethod
    def over(cls, items: int, r: float, z_variance: float = Z_VARIANCE) -> "Correlation":
        """The interval of `r` over this many items, by Fisher's z."""
        margin = math.tanh(NORMAL_95 * math.sqrt(z_variance / (items - 3)))
        return cls(r, (r - margin) / (1 - r * margin), (r + margin) / (1 + r * margin))


def pearson(one: Doubles, other: Doubles) -> float:
    """Pearson's r, which is NaN unless both vary."""
    if len(one) < 2 or np.ptp(one) == 0 or np.ptp(other) == 0:
        return math.nan
    return float(np.corrcoef(one, other)[0, 1])


def least_squares(predictors: Doubles, values: Doubles) -> tuple[Doubles, float]:
    """The intercept and slopes, and the share of these same values' variance that they explain."""
    design = np.column_stack([np.ones(len(values)), predictors])
    coefficients = np.asarray(np.linalg.lstsq(design, values, rcond=None)[0], np.float64)
    return coefficients, _explained(values, design @ coefficients)


def cross_validated_r2(predictors: Doubles, values: Doubles, seed: int) -> float:
    """The share of variance explained when each tenth of the items is predicted from the others."""
    spread = predictors.std(axis=0)
    standard = (predictors - predictors.mean(axis=0)) / np.where(spread > 0, spread, 1)
    design = np.column_stack([np.ones(len(values)), standard])
    folds = stream(seed, "folds").permutation(len(values)) % FOLDS
    products, moments = design.T @ design, design.T @ values
    # A rare first phoneme may occur in one fold alone. A slight penalty on the slopes then gives it the mean.
    products += np.diag([0, *[RIDGE] * predictors.shape[1]])
    predicted = np.empty(len(values))
    for fold in np.unique(folds):
        held = folds == fold
        own = design[held]
        slopes = np.linalg.solve(products - own.T @ own, moments - own.T @ values[held])
        predicted[held] = own @ slopes
    return _explained(values, predicted)


def _explained(values: Doubles, predicted: Doubles) -> float:
    return float(1 - np.mean((values - predicted) ** 2) / np.var(values))
