"""The model file: NumPy's .npz, with JSON metadata and no pickle. It knows arrays, not models."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordsim._core import checks, limits
from wordsim._core.files import FilePath, atomic_write
from wordsim._core.version import VERSION
from wordsim.errors import InputError

FORMAT = 2
METADATA = "wordsim.json"
ARRAY = "$array"

# What building a model from a state that is not consistent may raise.
INCONSISTENT = (
    ArithmeticError,
    AttributeError,
    LookupError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
)

# Nested dicts and lists of JSON values and NumPy arrays.
State = dict[str, Any]


def write(path: FilePath, kind: str, state: State, check: Callable[[State], object] | None = None) -> None:
    """Store `state` atomically. First `check` gets the state as it would be read back, and may refuse it."""
    text, arrays = _flattened({"format": FORMAT, "version": VERSION, "kind": kind, "state": state})
    if check:
        check(_unflattened(text, arrays.__getitem__)["state"])
    arrays[METADATA] = np.frombuffer(text, np.uint8)
    with atomic_write(path) as file:
        np.savez(file, **arrays)


def array_bytes(state: State) -> int:
    """The memory that a state's arrays take."""
    return sum(array.nbytes for array in _flattened(state)[1].values())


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


def _unflattened(text: bytes, array: Callable[[str], Any]) -> State:
    contents: State = json.loads(
        text, object_hook=lambda entry: array(entry[ARRAY]) if entry.keys() == {ARRAY} else entry
    )
    return contents


def read(path: FilePath) -> State:
    """Return the file's `format`, `version`, `kind` and `state`."""
    with open(path, "rb") as file:
        try:
            with np.lib.npyio.NpzFile(file) as archive:
                unpacked = sum(entry.file_size for entry in ZipFile(file).infolist())
                most = limits.MODEL_FILE_PACKING * os.fstat(file.fileno()).st_size
                checks.within_limit("its size unpacked, in bytes,", unpacked, most)
                contents = _unflattened(archive[METADATA].tobytes(), cache(archive.__getitem__))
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
