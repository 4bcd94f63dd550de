"""What a run is given: timed external input, and the units to record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core import arrays
from wordsim._core.arrays import Ints, Ints32
from wordsim.errors import InputError, listing
from wordsim.networks.interactive.layers import LARGEST, ChosenUnits, Layers, layer_named

MOST_CYCLES = 1_000_000
INPUT = np.dtype([("unit", "i4"), ("first", "i4"), ("last", "i4"), ("strength", "f8")])

Record = str | Sequence[str] | Mapping[str, ChosenUnits | None] | None


@dataclass(frozen=True, eq=False)
class Input:
    """External input to some units of a layer.

    All but `layer` may be arrays, which broadcast together, so one Input can describe many trials.

    Parameters
    ----------
    layer : str
    units : names or positions
    strength : float
        What is added to each unit's net input.
    first, last : int
        The first and last cycle of the input, counting from 1. By default it stays on.
    trial : int
        The trial that it belongs to, counting from 0.
    """

    layer: str
    units: ChosenUnits
    strength: ArrayLike = 1.0
    first: ArrayLike = 1
    last: ArrayLike | None = None
    trial: ArrayLike = 0


def input_records(
    layers: Layers, inputs: Input | Sequence[Input], most_trials: int
) -> tuple[NDArray[np.void], Ints]:
    """One record for each unit and spell of input, and the trial of each, sorted by trial."""
    records, trials = [np.empty(0, INPUT)], [np.empty(0, np.int64)]
    for given in inputs if isinstance(inputs, Sequence) else [inputs]:
        if not isinstance(given, Input):
            raise InputError(f"inputs must be an Input or a list of them, not {given!r}")
        layer = layer_named(layers, given.layer)
        columns = (
            layer.first + layer.positions(given.units),
            arrays.whole_numbers("first", given.first, 1, MOST_CYCLES),
            arrays.whole_numbers("last", MOST_CYCLES if given.last is None else given.last, 1, MOST_CYCLES),
            arrays.numbers("strength", given.strength, -LARGEST, LARGEST),
            arrays.whole_numbers("trial", given.trial, 0, most_trials - 1),
        )
        try:
            part = np.empty(np.broadcast(*columns).shape, INPUT)
        except ValueError as error:
            raise InputError(
                "the units, first, last, strength and trial of an Input must broadcast together, "
                f"but their shapes are {listing(column.shape for column in columns)}"
            ) from error
        part["unit"], part["first"], part["last"], part["strength"] = columns[:4]
        if (columns[2] < columns[1]).any():
            raise InputError("an Input's last cycle comes before its first")
        records.append(part.ravel())
        trials.append(np.broadcast_to(columns[4], part.shape).ravel())
    trial = np.concatenate(trials)
    order = np.argsort(trial, kind="stable")
    # As plain bytes, records are copied whole and not field by field.
    joined = np.concatenate([part.view(f"V{INPUT.itemsize}") for part in records])
    return joined.take(order).view(INPUT), trial[order]


def recorded_units(layers: Layers, record: Record, trials: int) -> Ints32:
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
