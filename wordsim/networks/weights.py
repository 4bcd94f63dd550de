"""Weights as the kernels want them, and the writable views that users get."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core.storage import State, stored_array
from wordsim._kernels.training import ROW_MULTIPLE
from wordsim.errors import DivergenceError, InputError

if TYPE_CHECKING:
    from wordsim.networks.network import Network

Floats = NDArray[np.float32]


class Weights:
    """One row for each sender. `planes` holds the weights, their last changes and, once connections
    have been removed, a 1 for each that is left."""

    def __init__(self, rows: int, columns: int) -> None:
        self.columns = columns
        self.planes = np.zeros((2, rows, -(-columns // ROW_MULTIPLE) * ROW_MULTIPLE), np.float32)

    @property
    def values(self) -> Floats:
        return self.planes[0, :, : self.columns]

    def remove(self, removed: NDArray[np.bool_]) -> None:
        """Set these connections to zero, and keep them from learning."""
        if len(self.planes) == 2:
            self.planes = np.concatenate([self.planes, np.ones_like(self.planes[:1])])
        self.planes[:, :, : self.columns][:, removed] = 0

    def to_state(self) -> State:
        values, changes, *present = self.planes[:, :, : self.columns].copy()
        return {"weights": values, "changes": changes, "removed": present[0] == 0 if present else None}

    def restore(self, state: State) -> None:
        shape = self.values.shape
        if state["removed"] is not None:
            self.remove(stored_array(state, "removed", np.bool_, shape))
        for plane, name in enumerate(("weights", "changes")):
            self.planes[plane, :, : self.columns] = stored_array(state, name, np.float32, shape)


class WeightView:
    """An attribute that shows some rows of a layer. Assigning to it copies the values in."""

    def __init__(self, layer: str, rows: int | slice) -> None:
        self.layer, self.rows = layer, rows

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, network: "Network[Any]", owner: type | None = None) -> Floats:
        return self if network is None else network.layers[self.layer].values[self.rows]

    def __set__(self, network: "Network[Any]", values: ArrayLike) -> None:
        view, given = self.__get__(network), finite_array(self.name, values)
        if given.shape not in ((), view.shape):
            raise InputError(f"{self.name} must have shape {view.shape}, not {given.shape}")
        view[...] = given


def finite_array(name: str, values: ArrayLike) -> NDArray[Any]:
    """Return `values` in C order, as bool if they are that, or else as finite float32."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be an array with rows of one length") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be an array of numbers, not of {array.dtype}")
    with np.errstate(over="ignore"):
        array = np.asarray(array, bool if array.dtype == bool else np.float32, order="C")
    if array.dtype != bool and not np.isfinite(array).all():
        raise InputError(f"{name} must hold finite numbers only")
    return array


def without_nan(activations: Floats) -> Floats:
    """Return `activations`, unless weights that were written by the user made some of them NaN."""
    if np.isnan(activations.max(initial=0)):
        raise DivergenceError("the weights are not finite, or so large that net inputs overflow")
    return activations
