"""Weights as the kernels want them, and the writable views that users get."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core.arrays import Flags, Singles, numbers
from wordsim._core.storage import State, stored_array
from wordsim._kernels.training import ROW_MULTIPLE
from wordsim.errors import DivergenceError, InputError


class Weights:
    """One row for each sender. `planes` holds the weights, their last changes if they have momentum and,
    once connections have been removed, a 1 for each that is left."""

    def __init__(self, rows: int, columns: int, momentum: bool = True) -> None:
        self.columns = columns
        self.learned = ("weights", "changes") if momentum else ("weights",)
        self.planes = np.zeros(
            (len(self.learned), rows, -(-columns // ROW_MULTIPLE) * ROW_MULTIPLE), np.float32
        )

    @property
    def values(self) -> Singles:
        return self.planes[0, :, : self.columns]

    @property
    def has_removals(self) -> bool:
        return len(self.planes) > len(self.learned)

    @property
    def intact(self) -> Flags:
        """Which connections have not been removed."""
        if not self.has_removals:
            return np.ones(self.values.shape, bool)
        return np.asarray(self.planes[-1, :, : self.columns] != 0)

    def remove(self, removed: Flags) -> None:
        """Set these connections to zero, and keep them from learning."""
        if not self.has_removals:
            self.planes = np.concatenate([self.planes, np.ones_like(self.planes[:1])])
        self.planes[:, :, : self.columns][:, removed] = 0

    def to_state(self) -> State:
        learned = dict(zip(self.learned, self.planes[:, :, : self.columns].copy(), strict=False))
        return learned | {"removed": ~self.intact if self.has_removals else None}

    def restore(self, state: State) -> None:
        shape = self.values.shape
        if state["removed"] is not None:
            self.remove(stored_array(state, "removed", np.bool_, shape))
        for plane, name in enumerate(self.learned):
            self.planes[plane, :, : self.columns] = stored_array(state, name, np.float32, shape)


class HasLayers(Protocol):
    @property
    def layers(self) -> dict[str, Weights]: ...


class WeightView:
    """An attribute that shows some rows of a layer. Assigning to it copies the values in."""

    def __init__(self, layer: str, rows: int | slice) -> None:
        self.layer, self.rows = layer, rows

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, network: HasLayers, owner: type | None = None) -> Singles:
        return self if network is None else network.layers[self.layer].values[self.rows]

    def __set__(self, network: HasLayers, values: ArrayLike) -> None:
        view, given = self.__get__(network), finite_array(self.name, values)
        if given.shape not in ((), view.shape):
            raise InputError(f"{self.name} must have shape {view.shape}, not {given.shape}")
        view[...] = given


def finite_array(name: str, values: ArrayLike) -> NDArray[Any]:
    """`numbers` as the kernels take them: in C order, and as float32 unless they are flags."""
    largest = float(np.finfo(np.float32).max)
    array = numbers(name, values, -largest, largest)
    return np.asarray(array, bool if array.dtype == bool else np.float32, order="C")


def without_nan(activations: Singles) -> Singles:
    """Return `activations`, unless weights that were written by the user made some of them NaN."""
    if np.isnan(activations.max(initial=0)):
        raise DivergenceError("the weights are not finite, or so large that net inputs overflow")
    return activations
