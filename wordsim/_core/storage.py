"""The model file: NumPy's .npz, with JSON metadata and no pickle. It knows arrays, not models."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordsim._core.files import FilePath, atomic_write
from wordsim._core.version import VERSION
from wordsim.errors import InputError

FORMAT = 2
METADATA = "wordsim.json"
ARRAY = "$array"

# Nested dicts and lists of JSON values and NumPy arrays.
State = dict[str, Any]


def write(path: FilePath, kind: str, state: State) -> None:
    """Store `state` atomically."""
    text, arrays = _flattened({"format": FORMAT, "version": VERSION, "kind": kind, "state": state})
    arrays[METADATA] = np.frombuffer(text, np.uint8)
    with atomic_write(path) as file:
        np.savez(file, **arrays)


def fingerprint(state: object) -> str:
    """A digest that differs between any two different states."""
    text, arrays = _flattened(state)
    digest = hashlib.sha256(text)
    for array in arrays.values():
        digest.update(f"{array.dtype.str}{array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def _flattened(state: object) -> tuple[bytes, dict[str, Any]]:
    arrays: dict[str, Any] = {}

    def set_aside(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            raise InputError(f"a model file cannot hold {value!r}: it stores data only, never code")
        name = f"array_{len(arrays)}"
        arrays[name] = value
        return {ARRAY: name}

    return json.dumps(state, default=set_aside, separators=(",", ":")).encode(), arrays


def read(path: FilePath) -> State:
    """Return the file's `format`, `version`, `kind` and `state`."""
    with open(path, "rb") as file:
        try:
            with np.lib.npyio.NpzFile(file) as archive:
                contents: State = json.loads(
                    archive[METADATA].tobytes(),
                    object_hook=lambda entry: archive[entry[ARRAY]] if entry.keys() == {ARRAY} else entry,
                )
            number, version, _, _ = (contents[key] for key in ("format", "version", "kind", "state"))
            newer = number > FORMAT
        # Damage surfaces as almost any error of zipfile, NumPy or json.
        except Exception as error:
            raise InputError(
                f"{path} is not a wordsim model file, or is cut short or damaged ({error}). "
                "Use a file written by save() or `wordsim train`"
            ) from error
    if newer:
        raise InputError(
            f"{path} has format {number}, from wordsim {version}, and this wordsim ({VERSION}) "
            f"reads formats up to {FORMAT}. Upgrade wordsim"
        )
    return contents


def stored_array(state: State, name: str, dtype: DTypeLike, shape: Sequence[int | None]) -> NDArray[Any]:
    """Return a stored array, checked for its type, its shape (None is any length) and finite values."""
    array = state[name]
    if not (
        isinstance(array, np.ndarray)
        and np.can_cast(array.dtype, dtype, "equiv")
        and array.ndim == len(shape)
        and all(wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True))
    ):
        raise InputError(f"{name} is not an array of {np.dtype(dtype)} with shape {tuple(shape)}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds values that are not finite")
    return np.array(array, dtype, order="C")
