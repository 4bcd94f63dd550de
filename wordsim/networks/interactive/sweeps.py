"""Lays one trial out as a sheet for the kernel that runs many settings, and runs them.

Every quantity is a row of the sheet, with a column for each setting under way. Row 0 holds ones. The
totals of the layers and the net inputs are sums of terms: a coefficient times two other rows.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits, parallel
from wordsim._kernels.iac_sweep import Sheet
from wordsim.errors import InputError
from wordsim.networks.interactive import parts
from wordsim.networks.interactive.lumping import Links, equivalent_units, fingerprint
from wordsim.networks.interactive.parts import LARGEST, Floats, Input, Layers, Projection, Record
from wordsim.networks.interactive.results import Buffers, Run, share_out
from wordsim.networks.interactive.rules import Readout, Rule, readout

Settings = pd.DataFrame | Mapping[str, ArrayLike]
TERM = np.dtype([("coefficient", "f8"), ("factor", "i4"), ("source", "i4")])
ONES = 0
RANGES = {"decay": (0.0, 1.0), "inhibition": (0.0, LARGEST), "steepness": (0.0, LARGEST)}


class Plan:
    """The sheet of one trial. Its units are classes of equivalent units."""

    def __init__(
        self, layers: Layers, projections: Sequence[Projection], inputs: NDArray[np.void], reading: Readout
    ) -> None:
        links = [projection.links() for projection in projections]
        rests = np.concatenate([np.broadcast_to(layer.rest, layer.size) for layer in layers.values()])
        self._classify(layers, links, inputs, rests, reading.roles)
        self.rule = reading.rule
        self.sigmoids = np.array([bool(layer.sigmoid) for layer in layers.values()], np.int32)
        spells = np.column_stack([inputs["first"], inputs["last"]]).astype(np.int64)
        self.windows, window_of = np.unique(spells, axis=0, return_inverse=True)
        values = {
            f"{n}.{key}": value for n, layer in layers.items() for key, value in layer.parameters.items()
        }
        for projection in projections:
            values[f"{projection.name}.strength"] = projection.strength
            values[f"{projection.name}.uniform"] = projection.uniform
        self.parameter_rows = {name: row for row, name in enumerate(values, 1)}
        roles, blank = np.where(self.sizes, reading.roles[self.units], 0), np.zeros(len(self.units))
        self.counts = (roles > 0) * self.sizes
        resting = np.where(self.sizes, rests[self.units], 0)
        sheet: dict[str, Any] = {
            "ones": [1.0],
            "parameters": list(values.values()),
            "gates": np.zeros(len(self.windows)),
            "activations": resting,
            "rests": resting,
            "pattern": roles == 2,
            **dict.fromkeys(["terms", "outputs", "inhibitions"], blank),
            "sums": np.zeros(2 * len(layers)),
            "nets": blank,
        }
        self.column = np.concatenate(list(sheet.values()))
        self.rows = dict(zip(sheet, np.cumsum([0, *map(len, sheet.values())]).tolist(), strict=False))
        # Each term with its row. Those scaled by a parameter that is zero throughout are left out later.
        self._terms: list[Sequence[NDArray[Any]]] = []
        self._add_layers(layers)
        self._add_projections(list(layers), projections, links)
        gates = self.rows["gates"] + window_of.ravel()
        self._add_received(inputs["unit"], inputs["strength"], gates, np.full(len(inputs), ONES))

    def _classify(
        self,
        layers: Layers,
        links: Sequence[Links],
        inputs: NDArray[np.void],
        rests: Floats,
        roles: ArrayLike,
    ) -> None:
        layer_of = np.repeat(np.arange(len(layers)), [layer.size for layer in layers.values()])
        traits = fingerprint(rests, layer_of, roles)
        np.add.at(traits, inputs["unit"], fingerprint(inputs["strength"], inputs["first"], inputs["last"]))
        classes = equivalent_units(traits, links)
        # A layer that sends g(a) - g(0) ends with an empty class that stays at zero, and so sends g(0).
        empty = np.array([bool(layer.sigmoid and layer.sigmoid.from_zero) for layer in layers.values()])
        self.class_of = classes + (np.cumsum(empty) - empty)[layer_of]
        total = self.class_of.max() + 1 + empty[-1]
        self.bounds = np.array([*(self.class_of[layer.first] for layer in layers.values()), total], np.int32)
        self.sizes = np.bincount(self.class_of, minlength=total).astype(np.float64)
        self.units = np.zeros(total, np.int32)
        found, first = np.unique(self.class_of, return_index=True)
        self.units[found] = first

    def _add(self, rows: ArrayLike, coefficients: ArrayLike, factors: ArrayLike, sources: ArrayLike) -> None:
        self._terms.append(np.broadcast_arrays(rows, coefficients, factors, sources))

    def _add_received(
        self, receivers: NDArray[Any], weights: Floats, factors: NDArray[Any], sources: NDArray[Any]
    ) -> None:
        """A class gets what its first unit gets."""
        classes = self.class_of[receivers]
        kept = self.units[classes] == receivers
        self._add(self.rows["nets"] + classes[kept], weights[kept], factors[kept], sources[kept])

    def _classes(self, layer: int) -> NDArray[np.int64]:
        classes = np.arange(self.bounds[layer], self.bounds[layer + 1])
        return classes[self.sizes[classes] > 0]

    def _add_layers(self, layers: Layers) -> None:
        rows = self.rows
        for index, (name, layer) in enumerate(layers.items()):
            classes, total = self._classes(index), rows["sums"] + 2 * index
            nets, sent = rows["nets"] + classes, rows["inhibitions"] + classes
            inhibition = self.parameter_rows[f"{name}.inhibition"]
            self._add(total, self.sizes[classes], ONES, rows["outputs"] + classes)
            self._add(total + 1, self.sizes[classes], ONES, sent)
            self._add(nets, -1, inhibition, total + 1)
            self._add(nets, 1, inhibition, sent)
            self._add(nets, 1, self.parameter_rows[f"{name}.bias"], ONES)
            if layer.sigmoid and layer.sigmoid.from_zero:
                self._add(nets, layer.size - 1, inhibition, sent[-1] + 1)

    def _add_projections(
        self, names: list[str], projections: Sequence[Projection], links: list[Links]
    ) -> None:
        for projection, (senders, receivers, weights) in zip(projections, links, strict=True):
            strength = self.parameter_rows[f"{projection.name}.strength"]
            sources = self.rows["outputs"] + self.class_of[senders]
            self._add_received(receivers, weights, np.full(len(weights), strength), sources)
            nets = self.rows["nets"] + self._classes(names.index(projection.target.name))
            total = self.rows["sums"] + 2 * names.index(projection.source.name)
            self._add(nets, 1, self.parameter_rows[f"{projection.name}.uniform"], total)

    def finish(self, varied: NDArray[np.int32]) -> None:
        """Drop the terms that are always zero or never used, and merge those of the same rows."""
        row, coefficient, factor, source = map(np.concatenate, zip(*self._terms, strict=True))
        live = self.column != 0
        live[varied] = live[self.rows["gates"] : self.rows["activations"]] = True
        used = np.arange(len(live)) >= self.rows["nets"]
        used[source[live[factor]]] = True
        kept = np.flatnonzero(live[factor] & used[row])
        kept = kept[np.lexsort((source[kept], factor[kept], row[kept]))]
        keys = np.stack([row[kept], factor[kept], source[kept]])
        firsts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
        self.terms = np.zeros(len(firsts) + 1, TERM)  # one spare, so that it is never empty
        self.terms["coefficient"][:-1] = np.add.reduceat(coefficient[kept], firsts)
        self.terms["factor"][:-1], self.terms["source"][:-1] = keys[1:, firsts]
        self.starts = np.searchsorted(keys[0, firsts], np.arange(self.rows["sums"], len(live) + 1))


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
        records, trials = parts.input_records(layers, inputs, limits.ROWS)
        if trials.any():
            raise InputError("a sweep runs one trial, so its inputs must all belong to trial 0")
        self._layers, self._reading = layers, readout(layers, until)
        self._plan = Plan(layers, projections, records, self._reading)
        fixed = {f"{name}.{key}" for name in layers for key in ("minimum", "maximum")}
        fixed |= {f"{n}.{key}" for n in layers for key in ("steepness", "crossover") if not layers[n].sigmoid}
        allowed = [name for name in self._plan.parameter_rows if name not in fixed]
        self.names = [checks.choice("a column of settings", name, allowed) for name in names]
        if not self.names or len(set(self.names)) < len(self.names):
            raise InputError('settings must have one column for each parameter, such as "words.decay"')
        self._varied = np.array([self._plan.parameter_rows[name] for name in self.names], np.int32)
        self._plan.finish(self._varied)

    def run(self, settings: Settings, cycles: int, record: Record, jobs: int | None) -> Run:
        columns = [
            parts.bounded(name, settings[name], *RANGES.get(name.rpartition(".")[2], (-LARGEST, LARGEST)))
            for name in self.names
        ]
        if len({column.shape for column in columns}) > 1 or columns[0].ndim != 1:
            raise InputError("each column of settings must have one value for each setting")
        checks.within_limit("the number of settings", len(columns[0]), limits.ROWS)
        plan, values = self._plan, np.column_stack(columns)
        limit = checks.whole("cycles", cycles, 1, parts.MOST_CYCLES)
        recorded = parts.recorded_units(self._layers, record, 1)
        rows = (plan.rows["activations"] + plan.class_of[recorded[0]]).astype(np.int32)
        buffers = Buffers.blank(len(values), limit, len(rows))

        def work(part: slice) -> None:
            results = buffers.responses[part], buffers.times[part], buffers.traces[part]
            Sheet(plan).run(self._varied, values[part], limit, rows, *results, parallel.checkpoint)

        share_out(work, len(values), 32 + 100_000 // len(plan.terms), jobs)
        return buffers.as_run("setting", self._layers, self._reading, recorded)
