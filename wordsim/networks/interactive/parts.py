"""What a network is made of, and what it is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks
from wordsim.errors import InputError, listing

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# No weight, input or parameter is larger, so a net input can never overflow.
LARGEST = 1e6
MOST_CYCLES = 1_000_000

Floats = NDArray[np.float64]
Units = str | int | Sequence[str] | Sequence[int] | NDArray[Any]


def bounded(name: str, values: object, low: float = -LARGEST, high: float = LARGEST) -> Floats:
    """Return `values` as an array of floats from `low` to `high`."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be a regular array of numbers") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be numbers, not {listing(map(repr, array.ravel()[:3].tolist()))}")
    for extreme in (array.min(), array.max()) if array.size else ():
        checks.number(name, float(extreme), low, high)
    return array.astype(np.float64, copy=False)


def counting(name: str, values: object, low: int, high: int) -> NDArray[np.int64]:
    """Return `values` as an array of whole numbers from `low` to `high`."""
    array = bounded(name, values, low, high)
    if (array != np.floor(array)).any() or np.asarray(values).dtype == bool:
        raise InputError(f"{name} must be whole numbers")
    return array.astype(np.int64)


@dataclass(frozen=True)
class Sigmoid:
    """Chen and Mirman's inhibition: a unit sends g(a) = 15 / (1.5 + exp(-steepness (a - crossover))).

    With `from_zero` it sends g(a) - g(0), so that thousands of silent units add up to nothing.
    """

    steepness: float = 35.0
    crossover: float = 0.3
    from_zero: bool = False

    def __post_init__(self) -> None:
        checks.number("steepness", self.steepness, 0, LARGEST)
        checks.number("crossover", self.crossover, -LARGEST, LARGEST)
        checks.flag("from_zero", self.from_zero)

    def __call__(self, activation: ArrayLike) -> Floats:
        """The inhibition sent at each activation."""
        from scipy.special import expit

        sent: Floats = 10 * expit(self.steepness * (np.maximum(activation, 0) - self.crossover) + np.log(1.5))
        return sent - Sigmoid(self.steepness, self.crossover)(0) if self.from_zero else sent


@dataclass(frozen=True, eq=False)
class Layer:
    """Units that share parameters and inhibit each other. `first` counts the units of earlier layers."""

    name: str
    first: int
    size: int
    names: tuple[str, ...] | None
    rest: Floats
    minimum: float
    maximum: float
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
    def _index(self) -> "pd.Index[Any]":
        return pd.Index(self.names or (), dtype=object)

    def positions(self, units: Units | None) -> NDArray[np.int64]:
        """The positions of units given by name or by position; of all units for None."""
        if units is None:
            return np.arange(self.size)
        given = np.asarray(units)
        if given.dtype.kind not in "OU":
            return counting(f"the positions of units in layer {self.name!r}", given, 0, self.size - 1)
        found = self._index.get_indexer(pd.Index(given.ravel(), dtype=object)).reshape(given.shape)
        if (found < 0).any():
            raise InputError(
                f"layer {self.name!r} has no unit {listing(map(repr, given[found < 0].tolist()))}"
            )
        return found

    @property
    def parameters(self) -> dict[str, float]:
        """In the order of the kernels' rows."""
        sigmoid = self.sigmoid or Sigmoid()
        return {
            "decay": self.decay,
            "minimum": self.minimum,
            "maximum": self.maximum,
            "steepness": sigmoid.steepness,
            "crossover": sigmoid.crossover,
            "inhibition": self.inhibition,
            "bias": self.bias,
        }


@dataclass(frozen=True, eq=False)
class Projection:
    """Source unit i reaches target unit j with weight `strength * weights[i, j] + uniform`."""

    name: str
    source: Layer
    target: Layer
    weights: "Floats | csr_array[np.float64]"
    strength: float
    uniform: float

    def links(self) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats]:
        """The senders, receivers and weights of the nonzero entries, with units numbered over all layers."""
        senders: NDArray[Any]
        receivers: NDArray[Any]
        if isinstance(self.weights, np.ndarray):
            senders, receivers = np.nonzero(self.weights)
            values = self.weights[senders, receivers]
        else:
            entries = self.weights.tocoo()
            senders, receivers, values = entries.row, entries.col, entries.data
        return (
            senders.astype(np.int32) + np.int32(self.source.first),
            receivers.astype(np.int32) + np.int32(self.target.first),
            bounded(f"the weights of {self.name!r}", values),
        )


@dataclass(frozen=True, eq=False)
class Input:
    """External input to `units` of a layer, on cycles `first` to `last` (counting from 1) of one `trial`.

    All but `layer` may be arrays, which broadcast together: one Input can describe many trials.
    """

    layer: str
    units: Units
    strength: ArrayLike = 1.0
    first: ArrayLike = 1
    last: ArrayLike | None = None
    trial: ArrayLike = 0


Layers = Mapping[str, Layer]
INPUT = np.dtype([("unit", "i4"), ("first", "i4"), ("last", "i4"), ("strength", "f8")])


def layer_named(layers: Layers, name: str) -> Layer:
    return layers[checks.choice("layer", name, layers)]


def input_records(
    layers: Layers, inputs: Input | Sequence[Input], most_trials: int
) -> tuple[NDArray[np.void], NDArray[np.int64]]:
    """One record for each unit and spell of input, and the trial of each, sorted by trial."""
    records, trials = [np.empty(0, INPUT)], [np.empty(0, np.int64)]
    for given in inputs if isinstance(inputs, Sequence) else [inputs]:
        if not isinstance(given, Input):
            raise InputError(f"inputs must be an Input or a list of them, not {given!r}")
        layer = layer_named(layers, given.layer)
        columns = (
            layer.first + layer.positions(given.units),
            counting("first", given.first, 1, MOST_CYCLES),
            counting("last", MOST_CYCLES if given.last is None else given.last, 1, MOST_CYCLES),
            bounded("strength", given.strength),
            counting("trial", given.trial, 0, most_trials - 1),
        )
        try:
            part = np.empty(np.broadcast(*columns).shape, INPUT)
        except ValueError as error:
            raise InputError(
                "the units, first, last, strength and trial of an Input must broadcast together, "
                f"but their shapes are {listing(column.shape for column in columns)}"
            ) from error
        part["unit"], part["first"], part["last"], part["strength"] = columns[:4]
        if (part["last"] < part["first"]).any():
            raise InputError("an Input's last cycle comes before its first")
        records.append(part.ravel())
        trials.append(np.broadcast_to(columns[4], part.shape).ravel())
    trial = np.concatenate(trials)
    order = np.argsort(trial, kind="stable")
    return np.concatenate(records).take(order), trial[order]


Record = str | Sequence[str] | Mapping[str, Units | None] | None


def recorded_units(layers: Layers, record: Record, trials: int) -> NDArray[np.int32]:
    """The units to record, as one row for all trials or one row for each."""
    if not isinstance(record, Mapping):
        record = dict.fromkeys([record] if isinstance(record, str) else record or ())
    parts = [np.empty((1, 0), np.int64)]
    for name, units in record.items():
        layer = layer_named(layers, name)
        parts.append(np.atleast_2d(layer.first + layer.positions(units)))
        if parts[-1].ndim > 2 or len(parts[-1]) not in (1, trials):
            raise InputError(f"record[{name!r}] must list units, or hold one row of units for each trial")
    rows = trials if any(len(part) != 1 for part in parts) else 1
    return np.hstack([np.broadcast_to(part, (rows, part.shape[1])) for part in parts]).astype(np.int32, "C")
