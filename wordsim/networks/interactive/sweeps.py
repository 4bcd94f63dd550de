"""Runs one trial of an interactive network under many settings of its parameters."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wordsim._core import arrays, checks, limits, parallel
from wordsim._kernels.iac_sweep import MOST_COLUMNS, SheetRunner
from wordsim.errors import InputError
from wordsim.networks.interactive.connections import Projection
from wordsim.networks.interactive.inputs import MOST_CYCLES, Input, Record, input_records, recorded_units
from wordsim.networks.interactive.layers import LARGEST, Layers
from wordsim.networks.interactive.results import Buffers, Run, share_out
from wordsim.networks.interactive.rules import Rule, readout
from wordsim.networks.interactive.sweep_layout import SheetLayout, variable_parameters

SettingsTable = pd.DataFrame | Mapping[str, ArrayLike]
RANGES = {"decay": (0.0, 1.0), "inhibition": (0.0, LARGEST), "steepness": (0.0, LARGEST)}
# Settings times terms: less work than this is not worth a thread.
THREAD_WORK = 100_000


class Sweep:
    """One trial of a network as it stood, ready to run under many values of the named parameters."""

    def __init__(
        self,
        layers: Layers,
        projections: Sequence[Projection],
        names: Iterable[str],
        inputs: Input | Sequence[Input],
        until: Rule | None,
    ) -> None:
        if any(layer.noise for layer in layers.values()):
            raise InputError("a sweep has no noise: use run() for each setting of a noisy network")
        records, trials = input_records(layers, inputs, limits.ROWS)
        if trials.any():
            raise InputError("a sweep runs one trial, so its inputs must all belong to trial 0")
        self._layers, self._reading = layers, readout(layers, until)
        allowed = variable_parameters(layers, projections)
        self.names = [checks.choice("a column of settings", name, allowed) for name in names]
        if not self.names or len(set(self.names)) < len(self.names):
            raise InputError('settings must have one column for each parameter, such as "words.decay"')
        self._layout = SheetLayout(layers, projections, records, self._reading, self.names)
        cells = MOST_COLUMNS * len(self._layout.column)
        checks.within_limit("the number of values that a sweep holds at once", cells, limits.TRACE_VALUES)

    def run(self, settings: SettingsTable, cycles: int, record: Record, jobs: int | None) -> Run:
        """Run the trial under each row of `settings`, as `Interactive.sweep` describes."""
        columns = [
            arrays.numbers(name, settings[name], *RANGES.get(name.rpartition(".")[2], (-LARGEST, LARGEST)))
            for name in self.names
        ]
        if len({column.shape for column in columns}) > 1 or columns[0].ndim != 1:
            raise InputError("each column of settings must have one value for each setting")
        checks.within_limit("the number of settings", len(columns[0]), limits.ROWS)
        layout, values = self._layout, np.stack(columns, dtype=np.float64)
        last_cycle = checks.whole("cycles", cycles, 1, MOST_CYCLES)
        recorded = recorded_units(self._layers, record, 1)
        groups = layout.groups.of_unit[recorded[0]].astype(np.int32)
        buffers = Buffers.blank(len(columns[0]), last_cycle, len(groups))

        def work(part: slice) -> None:
            results = buffers.responses[part], buffers.times[part], buffers.traces[part]
            SheetRunner(layout, values[:, part], last_cycle, groups, *results).run(parallel.checkpoint)

        share_out(work, len(columns[0]), 2 * MOST_COLUMNS + THREAD_WORK // (1 + len(layout.terms)), jobs)
        return buffers.as_run("setting", self._layers, [self._reading], recorded)
