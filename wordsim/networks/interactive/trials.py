"""Lays a network out for the kernel that runs many trials, and runs them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits, parallel, randomness
from wordsim._kernels.iac import ROW_WIDTH, Simulator
from wordsim.errors import InputError
from wordsim.networks.interactive import parts
from wordsim.networks.interactive.parts import Floats, Input, Layer, Layers, Projection, Record
from wordsim.networks.interactive.results import Buffers, Run, share_out
from wordsim.networks.interactive.rules import Rule, readout

# Screening pays from about this many units, and its bit sets may take this many bytes.
FEWEST_SCREENED = 64
MOST_SCREEN_BYTES = 200_000_000

Ints = NDArray[np.int32]
_FIXED = ("first", "size", "slot", "sigmoid", "from_zero", "sleeps", "feeds_screened")
_STATE = [
    ("awake", "i4"),
    ("sending", "i4"),
    *((name, "f8") for name in ("silent", "total", "activity", "common")),
]
LAYER = np.dtype([*((name, "i4") for name in _FIXED), ("noise", "f8"), *_STATE])
UNIFORM = np.dtype([("source", "i4"), ("target", "i4"), ("weight", "f8")])


class Links(NamedTuple):
    """Compressed sparse rows."""

    starts: Ints
    units: Ints
    weights: Floats


class Screen(NamedTuple):
    """What finds the units of one large layer that could wake: each sender's largest weight and receivers."""

    layer: int
    peaks: Floats
    member_rows: Ints
    members: NDArray[np.uint64]


class Wiring:
    """A network's layers and projections as flat arrays, with units numbered over all layers."""

    def __init__(self, layers: Layers, projections: Sequence[Projection]) -> None:
        ordered = list(layers.values())
        sizes = np.array([layer.size for layer in ordered])
        self.rests = np.concatenate([np.broadcast_to(layer.rest, layer.size) for layer in ordered])
        self.layer_of = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        values = np.array([list(layer.parameters.values()) for layer in ordered])
        self.parameters = np.repeat(values[..., None], ROW_WIDTH, axis=2)
        self.uniforms = np.array(
            [(ordered.index(p.source), ordered.index(p.target), p.uniform) for p in projections if p.uniform],
            UNIFORM,
        )
        screened = _screened_layer(ordered, projections)
        incoming = [projection for projection in projections if projection.target is screened]
        self.pushed = _compressed([p for p in projections if p not in incoming], len(self.rests), None)
        self.pulled = _compressed(incoming, screened.size if screened else 0, screened)
        self.screen = _screen(ordered.index(screened) if screened else -1, self.pulled, len(self.rests))
        edges = np.cumsum([ROW_WIDTH, *(-(-sizes // ROW_WIDTH) * ROW_WIDTH)])
        self.slots = int(edges[-1])
        self.layers = np.zeros(len(sizes), LAYER)
        for index, layer in enumerate(ordered):
            from_zero = bool(layer.sigmoid and layer.sigmoid.from_zero)
            feeds = any(projection.source is layer for projection in incoming)
            fixed = (
                layer.first,
                layer.size,
                edges[index],
                bool(layer.sigmoid),
                from_zero,
                _sleeps(layer),
                feeds,
            )
            self.layers[index] = (*fixed, layer.noise, *[0] * len(_STATE))


def _sleeps(layer: Layer) -> bool:
    return bool((layer.rest == layer.minimum).all())


def _screened_layer(layers: Sequence[Layer], projections: Sequence[Projection]) -> Layer | None:
    """The largest layer whose units sleep, if screening it is worth while."""
    largest = max(filter(_sleeps, layers), key=lambda layer: layer.size, default=None)
    if largest is None or largest.size < FEWEST_SCREENED:
        return None
    senders = sum(source.size for source in {p.source for p in projections if p.target is largest})
    return largest if senders * largest.size // 8 <= MOST_SCREEN_BYTES else None


def _compressed(projections: Sequence[Projection], rows: int, receiving: Layer | None) -> Links:
    """One row for each sender or, given the `receiving` layer, for each of its units."""
    from scipy.sparse import csr_array

    columns: list[tuple[NDArray[Any], ...]] = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))]
    for projection in projections:
        senders, receivers, weights = projection.links()
        ends = (receivers - np.int32(receiving.first), senders) if receiving else (senders, receivers)
        columns.append((*ends, projection.strength * weights))
    row, column, weights = map(np.concatenate, zip(*columns, strict=True))
    matrix = csr_array((weights, (row, column)), shape=(rows, column.max(initial=0) + 1))
    return Links(matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32, copy=False), matrix.data)


def _screen(layer: int, pulled: Links, units: int) -> Screen:
    size, exciting = len(pulled.starts) - 1, pulled.weights > 0
    senders = pulled.units[exciting]
    receivers = np.repeat(np.arange(size, dtype=np.uint64), np.diff(pulled.starts))[exciting]
    peaks = np.zeros(units)
    np.maximum.at(peaks, senders, pulled.weights[exciting])
    rows = np.cumsum(peaks > 0, dtype=np.int32)
    blocks = -(-size // (64 * ROW_WIDTH)) * ROW_WIDTH
    members = np.zeros((rows[-1] + 1, blocks), np.uint64)
    # No link occurs twice, so adding its bit sets it.
    places = rows[senders].astype(np.int64) * blocks + (receivers >> np.uint64(6)).astype(np.int64)
    np.add.at(members.reshape(-1), places, np.uint64(1) << (receivers & np.uint64(63)))
    return Screen(layer, peaks, rows, members)


def run_trials(
    layers: Layers,
    wiring: Wiring,
    inputs: Input | Sequence[Input],
    cycles: ArrayLike,
    until: Rule | None,
    record: Record,
    trials: int | None,
    seed: int,
    jobs: int | None,
) -> Run:
    most = limits.ROWS if trials is None else checks.whole("trials", trials, 0, limits.ROWS)
    records, trial_of = parts.input_records(layers, inputs, most)
    count = int(trial_of.max(initial=0)) + 1 if trials is None else most
    starts = np.searchsorted(trial_of, np.arange(count + 1)).astype(np.int64, copy=False)
    given = parts.counting("cycles", cycles, 1, parts.MOST_CYCLES)
    if given.shape not in ((), (count,)):
        raise InputError(f"cycles must be one number, or one for each of the {count} trials")
    ends = np.full(count, given, np.int32)
    reading, recorded = readout(layers, until), parts.recorded_units(layers, record, count)
    buffers = Buffers.blank(count, int(given.max(initial=0)), recorded.shape[1])
    by_trial = np.ascontiguousarray(np.broadcast_to(recorded, (count, recorded.shape[1])))
    totals, keys = np.zeros((count, len(layers))), np.zeros(count, np.uint64)
    checks.whole("seed", seed)
    if wiring.layers["noise"].any():
        keys = randomness.stream(seed, "noise").randint(0, 2**64, count, np.uint64)

    def work(rows: slice) -> None:
        results = buffers.responses, buffers.times, totals, buffers.traces
        Simulator(wiring, reading).run(
            records, starts, ends, keys, by_trial, *results, rows.start, rows.stop, parallel.checkpoint
        )

    share_out(work, count, 32, jobs)
    run = buffers.as_run("trial", layers, reading, recorded)
    run.activity.update(zip(layers, totals.T, strict=True))
    return run
