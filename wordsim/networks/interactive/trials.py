"""Lays a network out for the kernel that runs many trials, and runs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from wordsim._core import arrays, checks, limits, parallel, randomness
from wordsim._core.arrays import Doubles
from wordsim._kernels.iac import Simulator
from wordsim._kernels.iac_screen import BLOCK_UNITS
from wordsim.errors import InputError
from wordsim.networks.interactive.connections import Projection, SparseRows
from wordsim.networks.interactive.inputs import MOST_CYCLES, Input, Record, input_records, recorded_units
from wordsim.networks.interactive.layers import Layers
from wordsim.networks.interactive.results import Buffers, Run, named_layers, share_out
from wordsim.networks.interactive.rules import Rule, readout

# Screening pays from about this many units, and its bit sets may take this many bytes.
FEWEST_SCREENED = 64
MOST_SCREEN_BYTES = 400_000_000
# Fewer trials than this are not worth a thread.
THREAD_TRIALS = 64

UNIFORM = np.dtype([("source", "i4"), ("target", "i4"), ("weight", "f8")])


@dataclass(frozen=True, eq=False)
class Pathway:
    """A projection as the kernel takes it: the positions of its layers, and its rows with their scales."""

    source: int
    target: int
    rows: SparseRows
    scales: Doubles
    mismatch: float  # the inhibition that each sender also gives every unit

    @cached_property
    def block_peaks(self) -> Doubles:
        """The largest weight into each block of the screen, for a sender whose peak is 1."""
        screen = self.rows.screen
        peaks = (self.scales * screen.receiver_peaks).take(screen.order)
        return np.maximum.reduceat(peaks, np.arange(0, len(peaks), BLOCK_UNITS))


class Wiring:
    """A network's layers and projections as flat arrays, with units numbered over all layers."""

    def __init__(self, layers: Layers, projections: Sequence[Projection]) -> None:
        self.layers = list(layers.values())
        self.rests = np.empty(self.layers[-1].span.stop)
        self.layer_of = np.empty(len(self.rests), np.int32)
        for index, layer in enumerate(self.layers):
            self.rests[layer.span], self.layer_of[layer.span] = layer.rest, index
        self.uniforms = np.array([(*self._ends(p), p.uniform) for p in projections if p.uniform], UNIFORM)
        linked = [projection for projection in projections if projection.strength and projection.size]
        self.screened: Pathway | None = None
        # Whether the screened projection's senders are alike but for their external input.
        self.senders_follow_input = False
        if worthy := list(filter(_is_worth_screening, linked)):
            largest = max(worthy, key=lambda projection: (projection.target.size, projection.size))
            pathway, source = self._pathway(largest, by_target=True), largest.source
            if 0 < np.count_nonzero(pathway.rows.is_linked) * largest.target.size <= 8 * MOST_SCREEN_BYTES:
                linked.remove(largest)
                self.screened = pathway
                fed = any(projection.target is source for projection in linked)
                self.senders_follow_input = not (fed or source.noise or np.ptp(source.rest))
        pathways = [self._pathway(projection, by_target=False) for projection in linked]
        self.pushed = [pathway for pathway in pathways if len(pathway.rows.units)]

    def _ends(self, projection: Projection) -> tuple[int, int]:
        return self.layers.index(projection.source), self.layers.index(projection.target)

    def _pathway(self, projection: Projection, *, by_target: bool) -> Pathway:
        return Pathway(
            *self._ends(projection), *projection.scaled_rows(by_target=by_target), -projection.uniform
        )


def _is_worth_screening(projection: Projection) -> bool:
    source, target = projection.source, projection.target
    large = target.size >= FEWEST_SCREENED
    return large and target.sleeps and target is not source and projection.strength > 0


def run_trials(
    layers: Layers,
    wiring: Wiring,
    inputs: Input | Sequence[Input],
    cycles: ArrayLike,
    *,
    until: Rule | Sequence[Rule] | None,
    record: Record,
    trials: int | None,
    seed: int,
    jobs: int | None,
) -> Run:
    """Check the arguments of `Interactive.run`, and run its trials."""
    most = limits.ROWS if trials is None else checks.whole("trials", trials, 0, limits.ROWS)
    records, trial_of = input_records(layers, inputs, most)
    count = int(trial_of.max(initial=0)) + 1 if trials is None else most
    starts = np.searchsorted(trial_of, np.arange(count + 1)).astype(np.int64, copy=False)
    given = arrays.whole_numbers("cycles", cycles, 1, MOST_CYCLES)
    if given.shape not in ((), (count,)):
        raise InputError(f"cycles must be one number, or one for each of the {count} trials")
    ends = np.full(count, given, np.int32)
    rules = until if isinstance(until, Sequence) else [until]
    readouts = [readout(layers, rule) for rule in rules if rule is not None]
    recorded = recorded_units(layers, record, count)
    buffers = Buffers.blank(count, int(given.max(initial=0)), recorded.shape[1], len(layers))
    by_trial = np.ascontiguousarray(np.broadcast_to(recorded, (count, recorded.shape[1])))
    keys = np.zeros(count, np.uint64)
    checks.whole("seed", seed)
    if any(layer.noise for layer in layers.values()):
        keys = randomness.stream(seed, "noise").randint(0, 2**64, count, np.uint64)

    def work(rows: slice) -> None:
        simulator = Simulator(wiring, readouts, named_layers(readouts))
        simulator.run(
            records, starts, ends, keys, by_trial, buffers, rows.start, rows.stop, parallel.checkpoint
        )

    share_out(work, count, THREAD_TRIALS, jobs)
    return buffers.as_run("trial", layers, readouts, recorded)
