"""Layers of units, and the inhibition that they send."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordsim._core import arrays, checks
from wordsim._core.arrays import Doubles, Ints
from wordsim.errors import InputError, listing

# No weight, input or parameter is larger, so a net input can never overflow.
LARGEST = 1e6

ChosenUnits = str | int | Sequence[str] | Sequence[int] | NDArray[Any]


@dataclass(frozen=True)
class Sigmoid:
    """Chen and Mirman's inhibition: a unit sends g(a) = 15 / (1.5 + exp(-steepness (a - crossover))).

    Parameters
    ----------
    steepness : float
        How sharply weak units differ from strong ones.
    crossover : float
        The activation around which inhibition sets in.
    from_zero : bool
        Whether to send g(a) - g(0), so that thousands of silent units add up to nothing.

    Examples
    --------
    >>> Sigmoid()([0.1, 0.3, 0.5]).round(2).tolist()
    [0.01, 6.0, 9.99]
    """

    steepness: float = 35.0
    crossover: float = 0.3
    from_zero: bool = False

    def __post_init__(self) -> None:
        checks.number("steepness", self.steepness, 0, LARGEST)
        checks.number("crossover", self.crossover, -LARGEST, LARGEST)
        checks.flag("from_zero", self.from_zero)

    def __call__(self, activation: ArrayLike) -> Doubles:
        """Give the inhibition that is sent at each activation."""
        from scipy.special import expit

        sent: Doubles = 10 * expit(
            self.steepness * (np.maximum(activation, 0) - self.crossover) + np.log(1.5)
        )
        return sent - Sigmoid(self.steepness, self.crossover)(0) if self.from_zero else sent


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    """Units that share parameters and inhibit each other. `first` counts the units of earlier layers."""

    name: str
    first: int
    size: int
    names: tuple[str, ...] | None
    rest: Doubles
    minimum: float
    maximum: float
    floor_at_rest: bool
    decay: float
    bias: float
    inhibition: float
    sigmoid: Sigmoid | None
    noise: float

    @cached_property
    def labels(self) -> NDArray[Any]:
        """The units' names or, if they have none, their positions."""
        return np.arange(self.size) if self.names is None else np.array(self.names, object)

    @cached_property
    def sleeps(self) -> bool:
        """Whether a unit at rest sends nothing, and stays put until its net input is positive."""
        return bool(self.rest.max() <= (0 if self.floor_at_rest else self.minimum))

    @property
    def span(self) -> slice:
        """Its units, among those of all layers."""
        return slice(self.first, self.first + self.size)

    @cached_property
    def _index(self) -> "pd.Index[Any]":
        return pd.Index(self.names or (), dtype=object)

    def positions(self, units: ChosenUnits | None) -> Ints:
        """The positions of units given by name or by position; of all units for None."""
        if units is None:
            return np.arange(self.size)
        given = np.asarray(units)
        if given.dtype.kind not in "OU":
            what = f"the positions of units in layer {self.name!r}"
            return arrays.whole_numbers(what, given, 0, self.size - 1)
        found = self._index.get_indexer(pd.Index(given.ravel(), dtype=object)).reshape(given.shape)
        if (found < 0).any():
            raise InputError(
                f"layer {self.name!r} has no unit {listing(map(repr, given[found < 0].tolist()))}"
            )
        return found


Layers = Mapping[str, Layer]


def layer_named(layers: Layers, name: str) -> Layer:
    return layers[checks.choice("layer", name, layers)]
