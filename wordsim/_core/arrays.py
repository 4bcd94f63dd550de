"""The types of arrays, and checks of array arguments whose errors name the argument."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim.errors import InputError, listing

Singles = NDArray[np.float32]
Doubles = NDArray[np.float64]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Ints32 = NDArray[np.int32]
Flags = NDArray[np.bool_]


def numbers(
    name: str,
    values: object,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    dimensions: int | None = None,
) -> NDArray[Any]:
    """Return `values` as an array of finite numbers or flags from `low` to `high`, in the type they have."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be a regular array of numbers") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be numbers, not {listing(map(repr, array.ravel()[:3].tolist()))}")
    if dimensions not in (None, array.ndim):
        wanted = "a flat list" if dimensions == 1 else f"an array of {dimensions} dimensions"
        raise InputError(f"{name} must be {wanted}, not one of shape {array.shape}")
    for extreme in (array.min(), array.max()) if array.size else ():
        checks.number(name, extreme.item() + 0, low, high)
    return array


def whole_numbers(
    name: str, values: object, low: float = 0, high: float = 2**62, *, dimensions: int | None = None
) -> Ints:
    """Return `values` as a contiguous array of whole numbers from `low` to `high`."""
    array = numbers(name, values, low, high, dimensions=dimensions)
    if array.dtype == bool or (array.dtype.kind == "f" and (array != np.floor(array)).any()):
        raise InputError(f"{name} must be whole numbers")
    return np.asarray(array, np.int64, order="C")
