"""Lays one trial out as a sheet for the kernel that runs many settings; `iac_sweep.pyx` has the equations.

Every quantity is a row of the sheet, with a column for each setting under way. Each net input, and each
total that a layer sends, is a sum of terms: a coefficient times two rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core.arrays import Doubles, Flags, Ints, Ints32
from wordsim._kernels.iac_sweep import FIXED_ROWS, ONES
from wordsim.networks.interactive.connections import Projection
from wordsim.networks.interactive.inputs import MOST_CYCLES
from wordsim.networks.interactive.layers import Layer, Layers
from wordsim.networks.interactive.lumping import Connections, equivalent_units, reached_units, row_hashes
from wordsim.networks.interactive.rules import IGNORED, IN_PATTERN, Readout

# The structs of csrc/sweep.h.
TERM = np.dtype([("coefficient", "f8"), ("factor", "i4"), ("source", "i4")])
LAYER = np.dtype(
    [("minimum", "f8"), ("maximum", "f8")]
    + [(name, "i4") for name in ("first", "end", "decay", "steepness", "crossover", "silent_inhibition")]
)
SPELL = np.dtype([("first", "f8"), ("last", "f8")])
WATCHED = np.dtype([("count", "f8"), ("group", "i4"), ("in_pattern", "i4")])
NO_SIGMOID = -1


def variable_parameters(layers: Layers, projections: Sequence[Projection]) -> dict[str, float]:
    """The parameters that a sweep can vary, with the values that they have in the network."""
    values: dict[str, float] = {}
    for name, layer in layers.items():
        values |= {f"{name}.{key}": getattr(layer, key) for key in ("decay", "inhibition", "bias")}
        if layer.sigmoid:
            values |= {f"{name}.{key}": getattr(layer.sigmoid, key) for key in ("steepness", "crossover")}
    for projection in projections:
        values |= {f"{projection.name}.{key}": getattr(projection, key) for key in ("strength", "uniform")}
    return values


def moving_units(
    layers: Layers,
    projections: Sequence[Projection],
    connections: Sequence[Connections],
    inputs: NDArray[np.void],
    varied: Sequence[str],
) -> Flags:
    """The units that could leave their rest. The others rest on their floor, silent and never excited."""
    unsteady = {name for name, layer in layers.items() if layer.bias > 0 or f"{name}.bias" in varied}
    exciting = []
    for projection, links in zip(projections, connections, strict=True):
        if projection.uniform > 0 or f"{projection.name}.uniform" in varied:
            unsteady.add(projection.target.name)
        can_excite = (links.weights * projection.strength > 0) | (f"{projection.name}.strength" in varied)
        exciting.append(links.take(can_excite))
    starts = np.concatenate(
        [
            np.full(layer.size, name in unsteady)
            | (layer.rest > (0 if layer.floor_at_rest else layer.minimum))
            for name, layer in layers.items()
        ]
    )
    starts[inputs["unit"][inputs["strength"] > 0]] = True
    return reached_units(starts, exciting)


class Groups:
    """Units that have equal activations throughout a trial. Groups that move come first, layer by layer."""

    def __init__(
        self,
        layers: Layers,
        connections: Sequence[Connections],
        inputs: NDArray[np.void],
        roles: NDArray[Any],
        is_moving: Flags,
    ) -> None:
        rests = np.concatenate([np.broadcast_to(layer.rest, layer.size) for layer in layers.values()])
        layer_of = np.repeat(np.arange(len(layers)), [layer.size for layer in layers.values()])
        traits = row_hashes(rests, layer_of, roles, is_moving)
        np.add.at(traits, inputs["unit"], row_hashes(inputs["strength"], inputs["first"], inputs["last"]))
        groups = equivalent_units(traits, connections)
        first_units = np.unique(groups, return_index=True)[1]
        order = np.lexsort((first_units, ~is_moving[first_units]))
        self.of_unit: Ints = np.argsort(order)[groups]
        self.first_units: Ints32 = first_units[order].astype(np.int32)
        self.sizes = np.bincount(self.of_unit)
        self.rests: Doubles = rests[self.first_units]
        self.layers = layer_of[self.first_units]
        self.roles = roles[self.first_units]
        self.moving = np.count_nonzero(is_moving[first_units])

    def with_roles(self, layers: Ints32) -> Ints:
        """The groups of these layers that the rule does not ignore, in order of their first units."""
        groups = np.flatnonzero(np.isin(self.layers, layers) & (self.roles != IGNORED))
        return groups[np.argsort(self.first_units[groups])]

    def moving_in(self, layer: Layer) -> Ints:
        """The layer's groups that move, which have consecutive numbers."""
        return np.arange(*self.span(layer))

    def span(self, layer: Layer) -> Ints:
        """Where the layer's moving groups start and end."""
        return np.searchsorted(self.first_units[: self.moving], [layer.first, layer.first + layer.size])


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
        is_moving = moving_units(layers, projections, connections, inputs, varied)
        self.groups = Groups(layers, connections, inputs, reading.roles, is_moving)
        self.rests = self.groups.rests[: self.groups.moving]
        floors = [
            np.where(layer.floor_at_rest, layer.rest, np.full(layer.size, layer.minimum))
            for layer in layers.values()
        ]
        self.floors: Doubles = np.concatenate(floors)[self.groups.first_units]
        is_timed = (inputs["first"] > 1) | (inputs["last"] < MOST_CYCLES)
        self.spells, spell_of = np.unique(
            inputs[is_timed][["first", "last"]].astype(SPELL), return_inverse=True
        )
        self._place_rows(layers, variable_parameters(layers, projections))
        self.varied = np.array([self._parameter_rows[name] for name in varied], np.int32)
        self.layers = np.array([self._described(layer) for layer in layers.values()], LAYER)
        self._set_rule(reading)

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
        blank = np.zeros(self.groups.moving)
        parts: dict[str, Any] = {
            "fixed": np.arange(FIXED_ROWS) == ONES,
            "parameters": list(parameters.values()),
            "gates": np.zeros(len(self.spells)),
            "activations": self.groups.rests,
            "silent inhibitions": np.zeros(len(layers)),
            "outputs": blank,
            "inhibitions": blank,
            "totals": np.zeros(2 * len(layers)),
        }
        self.column: Doubles = np.concatenate(list(parts.values()))
        # Net inputs are never stored. They are numbered as if their rows came next.
        starts = np.cumsum([0, *map(len, parts.values())]).tolist()
        self.rows: dict[str, int] = dict(zip([*parts, "nets"], starts, strict=True))
        self._parameter_rows = {name: row for row, name in enumerate(parameters, self.rows["parameters"])}
        self._silent_rows = {name: row for row, name in enumerate(layers, self.rows["silent inhibitions"])}
        self._output_totals = {name: self.rows["totals"] + 2 * index for index, name in enumerate(layers)}

    def _described(self, layer: Layer) -> tuple[float, ...]:
        keys = ("decay", "steepness", "crossover")
        rows = [self._parameter_rows.get(f"{layer.name}.{key}", ONES) for key in keys]
        silent = self._silent_rows[layer.name] if layer.sigmoid else NO_SIGMOID
        return layer.minimum, layer.maximum, *self.groups.span(layer), *rows, silent

    def _set_rule(self, reading: Readout) -> None:
        rule, roles = reading.rule, self.groups.roles
        self.rule, self.criterion, self.luce_scale = rule["kind"], rule["criterion"], rule["scale"]
        read, named = (self.groups.with_roles(indices) for indices in (reading.watched, reading.named))
        self.watched = np.rec.fromarrays([self.groups.sizes[read], read, roles[read] == IN_PATTERN], WATCHED)
        self.candidates = named.astype(np.int32)

    def _add(self, rows: ArrayLike, coefficients: ArrayLike, factors: ArrayLike, sources: ArrayLike) -> None:
        self._terms.append(np.broadcast_arrays(rows, coefficients, factors, sources))

    def _add_received(self, units: Ints32, weights: Doubles, factors: ArrayLike, sources: ArrayLike) -> None:
        """A moving group gets what its first unit gets."""
        groups = self.groups.of_unit[units]
        kept = (self.groups.first_units[groups] == units) & (groups < self.groups.moving)
        terms = np.broadcast_arrays(self.rows["nets"] + groups, weights, factors, sources)
        self._terms.append([part[kept] for part in terms])

    def _add_layer(self, layer: Layer) -> None:
        """The layer's totals, its bias, and the inhibition from all its units but the receiver."""
        groups = self.groups.moving_in(layer)
        sizes = self.groups.sizes[groups]
        nets = self.rows["nets"] + groups
        inhibition = self._parameter_rows[f"{layer.name}.inhibition"]
        total, sent = self._output_totals[layer.name], self.rows["outputs"] + groups
        self._add(total, sizes, ONES, sent)
        if layer.sigmoid:
            total, sent = total + 1, self.rows["inhibitions"] + groups
            self._add(total, sizes, ONES, sent)
            # Each unit that never moves sends g(0). From zero, each of a receiver's rivals sends that less.
            silent = layer.size - sizes.sum() - layer.sigmoid.from_zero * (layer.size - 1)
            self._add(total, [silent], ONES, self._silent_rows[layer.name])
        self._add(nets, -1, inhibition, total)
        self._add(nets, 1, inhibition, sent)
        self._add(nets, 1, self._parameter_rows[f"{layer.name}.bias"], ONES)

    def _add_projection(self, projection: Projection, links: Connections) -> None:
        links = links.take(self.groups.of_unit[links.senders] < self.groups.moving)
        strength = self._parameter_rows[f"{projection.name}.strength"]
        outputs = self.rows["outputs"] + self.groups.of_unit[links.senders]
        self._add_received(links.receivers, links.weights, strength, outputs)
        nets = self.rows["nets"] + self.groups.moving_in(projection.target)
        uniform = self._parameter_rows[f"{projection.name}.uniform"]
        self._add(nets, 1, uniform, self._output_totals[projection.source.name])

    def _merge_terms(self) -> None:
        """Drop the terms that are always zero or never used, and merge those of the same rows."""
        row, coefficient, factor, source = map(np.concatenate, zip(*self._terms, strict=True))
        del self._terms
        can_be_nonzero = self.column != 0
        can_be_nonzero[self.varied] = can_be_nonzero[self.rows["gates"] : self.rows["activations"]] = True
        is_used = np.arange(self.rows["nets"] + self.groups.moving) >= self.rows["nets"]
        is_used[source[can_be_nonzero[factor]]] = True
        kept = np.flatnonzero(can_be_nonzero[factor] & is_used[row] & (coefficient != 0))
        kept = kept[np.lexsort((source[kept], factor[kept], row[kept]))]
        keys = np.stack([row[kept], factor[kept], source[kept]])
        firsts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
        self.terms = np.rec.fromarrays([np.add.reduceat(coefficient[kept], firsts), *keys[1:, firsts]], TERM)
        sums = np.arange(self.rows["totals"], len(is_used) + 1)
        self.starts = np.searchsorted(keys[0, firsts], sums).astype(np.int64)
