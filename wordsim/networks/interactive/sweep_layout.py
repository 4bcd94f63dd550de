"""Lays one trial out as a sheet for the kernel that runs many settings; `iac_sweep.pyx` has the equations.

Every quantity is a row of the sheet, with a column for each setting under way. Each net input, and each
total that a layer sends, is a sum of terms: a coefficient times two rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core.arrays import Doubles, Ints, Ints32
from wordsim._kernels.iac_sweep import FIXED_ROWS, ONES
from wordsim.networks.interactive.lumping import Connections, equivalent_units, row_hashes
from wordsim.networks.interactive.parts import MOST_CYCLES, Layer, Layers, Projection
from wordsim.networks.interactive.rules import Readout

# The structs of csrc/sweep.h.
TERM = np.dtype([("coefficient", "f8"), ("factor", "i4"), ("source", "i4")])
LAYER = np.dtype(
    [("minimum", "f8"), ("maximum", "f8")]
    + [(name, "i4") for name in ("first", "end", "has_sigmoid", "decay", "steepness", "crossover")]
)
SPELL = np.dtype([("first", "f8"), ("last", "f8")])
WATCHED = np.dtype([("count", "f8"), ("group", "i4"), ("in_pattern", "i4")])
IN_PATTERN = 2


def variable_parameters(layers: Layers, projections: Sequence[Projection]) -> dict[str, float]:
    """The parameters that a sweep can vary, with the values that they have in the network."""
    values = {}
    for name, layer in layers.items():
        values |= {f"{name}.{key}": getattr(layer, key) for key in ("decay", "inhibition", "bias")}
        if layer.sigmoid:
            values |= {f"{name}.{key}": getattr(layer.sigmoid, key) for key in ("steepness", "crossover")}
    for projection in projections:
        values |= {f"{projection.name}.{key}": getattr(projection, key) for key in ("strength", "uniform")}
    return values


class Groups:
    """The groups of units that have equal activations throughout one trial, layer by layer.

    A layer that sends g(a) - g(0) ends with an empty group, which stays at zero and so sends g(0).
    """

    def __init__(
        self,
        layers: Layers,
        connections: Sequence[Connections],
        inputs: NDArray[np.void],
        roles: NDArray[Any],
    ) -> None:
        rests = np.concatenate([np.broadcast_to(layer.rest, layer.size) for layer in layers.values()])
        layer_of = np.repeat(np.arange(len(layers)), [layer.size for layer in layers.values()])
        traits = row_hashes(rests, layer_of, roles)
        np.add.at(traits, inputs["unit"], row_hashes(inputs["strength"], inputs["first"], inputs["last"]))
        has_empty = np.array([bool(layer.sigmoid and layer.sigmoid.from_zero) for layer in layers.values()])
        self.of_unit: Ints = (
            equivalent_units(traits, connections) + (has_empty.cumsum() - has_empty)[layer_of]
        )
        count = self.of_unit.max() + 1 + has_empty[-1]
        firsts = [self.of_unit[layer.first] for layer in layers.values()]
        self.spans = dict(zip(layers, map(range, firsts, [*firsts[1:], count]), strict=True))
        self.sizes = np.bincount(self.of_unit, minlength=count)
        self.first_units: Ints32 = np.zeros(count, np.int32)
        filled, first_units = np.unique(self.of_unit, return_index=True)
        self.first_units[filled] = first_units
        self.rests: Doubles = np.where(self.sizes, rests[self.first_units], 0.0)
        self.roles = np.where(self.sizes, roles[self.first_units], 0)

    def __len__(self) -> int:
        return len(self.sizes)

    def of_layer(self, layer: Layer) -> Ints:
        """The layer's groups that have units."""
        span = self.spans[layer.name]
        return span.start + np.flatnonzero(self.sizes[span.start : span.stop])


class SheetLayout:
    """What the kernel needs to run one trial while the named parameters vary."""

    def __init__(
        self,
        layers: Layers,
        projections: Sequence[Projection],
        inputs: NDArray[np.void],
        reading: Readout,
        varied: Sequence[str],
    ) -> None:
        connections = [Connections(*projection.links()) for projection in projections]
        self.groups = Groups(layers, connections, inputs, reading.roles)
        self.rests = self.groups.rests
        is_timed = (inputs["first"] > 1) | (inputs["last"] < MOST_CYCLES)
        self.spells, spell_of = np.unique(
            inputs[is_timed][["first", "last"]].astype(SPELL), return_inverse=True
        )
        self._place_rows(layers, variable_parameters(layers, projections))
        self.varied = np.array([self._parameter_rows[name] for name in varied], np.int32)
        self.layers = np.array([self._described(layer) for layer in layers.values()], LAYER)
        self._set_rule(list(layers.values()), reading)

        # Arrays of: the row that a term adds to, its coefficient, its factor and its source.
        self._terms: list[Sequence[NDArray[Any]]] = []
        for layer in layers.values():
            self._add_layer(layer)
        for projection, links in zip(projections, connections, strict=True):
            self._add_projection(projection, links)
        gates = np.full(len(inputs), ONES)
        gates[is_timed] = self.rows["gates"] + spell_of
        self._add_received(inputs["unit"], inputs["strength"], gates, ONES)
        self._merge_terms()

    def _place_rows(self, layers: Layers, parameters: dict[str, float]) -> None:
        """Make `column`, the sheet at rest, and `rows`, where each of its parts starts."""
        blank = np.zeros(len(self.groups))
        parts: dict[str, Any] = {
            "fixed": np.arange(FIXED_ROWS) == ONES,
            "parameters": list(parameters.values()),
            "gates": np.zeros(len(self.spells)),
            "activations": self.rests,
            "outputs": blank,
            "inhibitions": blank,
            "totals": np.zeros(2 * len(layers)),
        }
        self.column: Doubles = np.concatenate(list(parts.values()))
        # Net inputs are never stored. They are numbered as if their rows came next.
        starts = np.cumsum([0, *map(len, parts.values())]).tolist()
        self.rows: dict[str, int] = dict(zip([*parts, "nets"], starts, strict=True))
        self._parameter_rows = {name: row for row, name in enumerate(parameters, self.rows["parameters"])}
        self._output_totals = {name: self.rows["totals"] + 2 * index for index, name in enumerate(layers)}

    def _described(self, layer: Layer) -> tuple[float, ...]:
        span, keys = self.groups.spans[layer.name], ("decay", "steepness", "crossover")
        rows = [self._parameter_rows.get(f"{layer.name}.{key}", ONES) for key in keys]
        return layer.minimum, layer.maximum, span.start, span.stop, bool(layer.sigmoid), *rows

    def _set_rule(self, layers: Sequence[Layer], reading: Readout) -> None:
        rule, roles = reading.rule, self.groups.roles
        self.rule, self.criterion, self.luce_scale = rule["kind"], rule["criterion"], rule["scale"]
        read, named = (self.groups.of_layer(layers[rule[key]]) for key in ("layer", "naming"))
        read = read[roles[read] > 0]
        self.watched = np.rec.fromarrays([self.groups.sizes[read], read, roles[read] == IN_PATTERN], WATCHED)
        self.candidates = named[roles[named] > 0].astype(np.int32)

    def _add(self, rows: ArrayLike, coefficients: ArrayLike, factors: ArrayLike, sources: ArrayLike) -> None:
        self._terms.append(np.broadcast_arrays(rows, coefficients, factors, sources))

    def _add_received(self, units: Ints32, weights: Doubles, factors: ArrayLike, sources: ArrayLike) -> None:
        """A group gets what its first unit gets."""
        groups = self.groups.of_unit[units]
        is_first = self.groups.first_units[groups] == units
        terms = np.broadcast_arrays(self.rows["nets"] + groups, weights, factors, sources)
        self._terms.append([part[is_first] for part in terms])

    def _add_layer(self, layer: Layer) -> None:
        """The layer's totals, its bias, and the inhibition from all its units but the receiver."""
        groups = self.groups.of_layer(layer)
        sizes, nets, outputs = (
            self.groups.sizes[groups],
            self.rows["nets"] + groups,
            self.rows["outputs"] + groups,
        )
        sent = self.rows["inhibitions"] + groups if layer.sigmoid else outputs
        total_output, inhibition = (
            self._output_totals[layer.name],
            self._parameter_rows[f"{layer.name}.inhibition"],
        )
        total_sent = total_output + bool(layer.sigmoid)
        self._add(total_output, sizes, ONES, outputs)
        if layer.sigmoid:
            self._add(total_sent, sizes, ONES, sent)
        self._add(nets, -1, inhibition, total_sent)
        self._add(nets, 1, inhibition, sent)
        self._add(nets, 1, self._parameter_rows[f"{layer.name}.bias"], ONES)
        if layer.sigmoid and layer.sigmoid.from_zero:
            self._add(nets, layer.size - 1, inhibition, sent[-1] + 1)

    def _add_projection(self, projection: Projection, links: Connections) -> None:
        strength, uniform = (
            self._parameter_rows[f"{projection.name}.{key}"] for key in ("strength", "uniform")
        )
        outputs = self.rows["outputs"] + self.groups.of_unit[links.senders]
        self._add_received(links.receivers, links.weights, strength, outputs)
        nets = self.rows["nets"] + self.groups.of_layer(projection.target)
        self._add(nets, 1, uniform, self._output_totals[projection.source.name])

    def _merge_terms(self) -> None:
        """Drop the terms that are always zero or never used, and merge those of the same rows."""
        row, coefficient, factor, source = map(np.concatenate, zip(*self._terms, strict=True))
        del self._terms
        can_be_nonzero = self.column != 0
        can_be_nonzero[self.varied] = can_be_nonzero[self.rows["gates"] : self.rows["activations"]] = True
        is_used = np.arange(self.rows["nets"] + len(self.groups)) >= self.rows["nets"]
        is_used[source[can_be_nonzero[factor]]] = True
        kept = np.flatnonzero(can_be_nonzero[factor] & is_used[row])
        kept = kept[np.lexsort((source[kept], factor[kept], row[kept]))]
        keys = np.stack([row[kept], factor[kept], source[kept]])
        firsts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
        self.terms = np.rec.fromarrays([np.add.reduceat(coefficient[kept], firsts), *keys[1:, firsts]], TERM)
        sums = np.arange(self.rows["totals"], len(is_used) + 1)
        self.starts = np.searchsorted(keys[0, firsts], sums).astype(np.int64)
