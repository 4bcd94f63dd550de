"""The general interactive-activation network."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wordsim._core import checks, limits
from wordsim._core.model import Storable
from wordsim._core.storage import State, stored_array
from wordsim.errors import InputError, listing
from wordsim.networks.interactive.parts import (
    LARGEST,
    Input,
    Layer,
    Projection,
    Record,
    Sigmoid,
    bounded,
    counting,
    layer_named,
)
from wordsim.networks.interactive.results import Run
from wordsim.networks.interactive.rules import Rule
from wordsim.networks.interactive.sweeps import Settings, Sweep
from wordsim.networks.interactive.trials import Wiring, run_trials

_LAYER_NUMBERS = ("minimum", "maximum", "decay", "bias", "inhibition", "noise")


class Interactive(Storable):
    """Layers of units that excite and inhibit each other, all updated at once on each cycle.

    A unit sends max(a, 0). Its activation a changes by (maximum - a) * net when its net input is positive,
    by (a - minimum) * net otherwise, and by -decay * (a - rest); then it is clipped to its range.
    """

    kind = "interactive"

    def __init__(self) -> None:
        self._layers: dict[str, Layer] = {}
        self._projections: dict[str, Projection] = {}
        self._wiring: Wiring | None = None

    @property
    def layers(self) -> Mapping[str, Layer]:
        return MappingProxyType(self._layers)

    @property
    def weights(self) -> Mapping[str, Any]:
        """Each projection's [source, target] matrix, dense or sparse. Its entries are writable."""
        return MappingProxyType({name: projection.weights for name, projection in self._projections.items()})

    def add_layer(
        self,
        name: str,
        units: int | Iterable[str],
        *,
        rest: ArrayLike = 0.0,
        minimum: float = 0.0,
        maximum: float = 1.0,
        decay: float = 0.0,
        bias: float = 0.0,
        inhibition: float = 0.0,
        sigmoid: Sigmoid | None = None,
        noise: float = 0.0,
    ) -> Self:
        """Add a number of units, or named ones. `rest` is one value, or one for each unit.

        Each unit's net input gains `bias`, and loses `inhibition` times what the layer's other units send,
        through `sigmoid` if there is one. Its noise has a standard deviation of `noise` times its own output.
        """
        self._check_new("layer", name, self._layers)
        names = _unit_names(name, units) if isinstance(units, Iterable) else None
        size = checks.whole(f"the size of layer {name!r}", units if names is None else len(names), 1)
        first = sum(layer.size for layer in self._layers.values())
        checks.within_limit("the number of units", first + size, limits.INTERACTIVE_UNITS)
        minimum = checks.number("minimum", minimum, -LARGEST, 0)
        maximum = checks.number("maximum", maximum, 1 / LARGEST, LARGEST)
        rests = np.array(bounded("rest", rest, minimum, maximum))
        if rests.shape not in ((), (size,)):
            raise InputError(f"rest must be one number, or one for each of the {size} units")
        if not isinstance(sigmoid, Sigmoid | None):
            raise InputError(f"sigmoid must be a Sigmoid or None, not {sigmoid!r}")
        rests.flags.writeable = False
        self._layers[name] = Layer(
            *(name, first, size, names, rests, minimum, maximum),
            decay=checks.number("decay", decay, 0, 1),
            bias=checks.number("bias", bias, -LARGEST, LARGEST),
            inhibition=checks.number("inhibition", inhibition, 0, LARGEST),
            sigmoid=sigmoid,
            noise=checks.number("noise", noise, 0, LARGEST),
        )
        return self

    def connect(
        self,
        source: str,
        target: str,
        weights: Any,
        *,
        strength: float = 1.0,
        uniform: float = 0.0,
        both_ways: bool = False,
        name: str | None = None,
    ) -> Self:
        """Add a projection, named "source->target" by default, with weights `strength * weights + uniform`.

        `weights` is a dense or sparse [source, target] matrix, or a dict from source units to the target
        units that they reach with weight 1. `both_ways` adds the transpose too, as "target->source".
        """
        sending, receiving = layer_named(self._layers, source), layer_named(self._layers, target)
        name = f"{source}->{target}" if name is None else name
        self._check_new("projection", name, self._projections)
        if checks.flag("both_ways", both_ways):
            self._check_new("projection", f"{target}->{source}", {name, *self._projections})
        matrix = _matrix(name, weights, sending, receiving)
        held = sum(projection.weights.size for projection in self._projections.values())
        checks.within_limit(
            "the number of connections", held + matrix.size * (1 + both_ways), limits.CONNECTIONS
        )
        strength = checks.number("strength", strength, -LARGEST, LARGEST)
        uniform = checks.number("uniform", uniform, -LARGEST, LARGEST)
        self._projections[name] = Projection(name, sending, receiving, matrix, strength, uniform)
        return (
            self.connect(target, source, matrix.T, strength=strength, uniform=uniform) if both_ways else self
        )

    def freeze(self) -> Self:
        """Fix the layers and weights, so that runs need not lay them out again. Copies are not frozen."""
        self._wiring = self._wired()
        for weights in self.weights.values():
            (weights if isinstance(weights, np.ndarray) else weights.data).flags.writeable = False
        return self

    def run(
        self,
        inputs: Input | Sequence[Input],
        cycles: ArrayLike = 150,
        *,
        until: Rule | None = None,
        record: Record = None,
        trials: int | None = None,
        seed: int = 1,
        jobs: int | None = None,
    ) -> Run:
        """Run each trial from rest, for `cycles` or, unless something is recorded, until it responds.

        `record` names layers, or maps layers to some of their units (with one row of them for each trial,
        if they differ). `trials` is their number, by default up to the last that has an input.
        """
        return run_trials(
            dict(self._layers), self._wired(), inputs, cycles, until, record, trials, seed, jobs
        )

    def sweep(
        self,
        settings: Settings,
        inputs: Input | Sequence[Input],
        cycles: int = 150,
        *,
        until: Rule | None = None,
        record: Record = None,
        jobs: int | None = None,
    ) -> Run:
        """Run one trial under each row of `settings`, whose columns name the parameters that differ.

        They are "<layer>.decay", ".bias", ".inhibition", ".steepness" and ".crossover",
        and "<projection>.strength" and ".uniform".
        """
        if not isinstance(settings, pd.DataFrame | Mapping):
            raise InputError(f"settings must be a DataFrame or a dict of columns, not {settings!r}")
        return self.plan_sweep(map(str, settings), inputs, until).run(settings, cycles, record, jobs)

    def plan_sweep(self, names: Iterable[str], inputs: Input | Sequence[Input], until: Rule | None) -> Sweep:
        """The part of `sweep` that does not depend on the values, for those who sweep again and again."""
        return Sweep(self._built(), list(self._projections.values()), names, inputs, until)

    def _built(self) -> dict[str, Layer]:
        if not self._layers:
            raise InputError("the network has no layers: call add_layer first")
        return dict(self._layers)

    def _wired(self) -> Wiring:
        return self._wiring or Wiring(self._built(), list(self._projections.values()))

    def _check_new(self, what: str, name: object, taken: Iterable[str]) -> None:
        if self._wiring:
            raise InputError("the network is frozen: change a copy.deepcopy() of it")
        if not isinstance(name, str) or not name:
            raise InputError(f"the name of a {what} must be text, not {name!r}")
        if name in taken:
            raise InputError(f"there is already a {what} named {name!r}: give the new one another name")

    def __repr__(self) -> str:
        layers = listing(f"{name} ({layer.size})" for name, layer in self._layers.items())
        return f"<Interactive: layers {layers}; projections {listing(self._projections)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_state, (self.to_state(),)

    def to_state(self) -> State:
        layers = [
            {
                "name": name,
                "units": layer.size if layer.names is None else list(layer.names),
                "rest": layer.rest,
                "sigmoid": layer.sigmoid and dataclasses.asdict(layer.sigmoid),
                **{key: getattr(layer, key) for key in _LAYER_NUMBERS},
            }
            for name, layer in self._layers.items()
        ]
        projections = []
        for name, projection in self._projections.items():
            source, target = projection.source, projection.target
            entry: State = {"name": name, "source": source.name, "target": target.name}
            entry.update(strength=projection.strength, uniform=projection.uniform, weights=projection.weights)
            if not isinstance(projection.weights, np.ndarray):
                senders, receivers, entry["weights"] = projection.links()
                entry.update(senders=senders - source.first, receivers=receivers - target.first)
            projections.append(entry)
        return {"layers": layers, "projections": projections}

    @classmethod
    def from_state(cls, state: State) -> Self:
        from scipy.sparse import csr_array

        network = cls()
        for entry in state["layers"]:
            sigmoid = None if entry["sigmoid"] is None else Sigmoid(**entry["sigmoid"])
            numbers = {key: entry[key] for key in _LAYER_NUMBERS}
            network.add_layer(entry["name"], entry["units"], rest=entry["rest"], sigmoid=sigmoid, **numbers)
        for entry in state["projections"]:
            rows, columns = (layer_named(network._layers, entry[end]).size for end in ("source", "target"))
            weights = entry["weights"]
            if "senders" in entry:
                values = stored_array(entry, "weights", np.float64, [None])
                senders, receivers = (
                    counting(key, stored_array(entry, key, np.int32, values.shape), 0, size - 1)
                    for key, size in (("senders", rows), ("receivers", columns))
                )
                weights = csr_array((values, (senders, receivers)), shape=(rows, columns))
            options = {key: entry[key] for key in ("strength", "uniform", "name")}
            network.connect(entry["source"], entry["target"], weights, **options)
        return network


def _unit_names(layer: str, units: Iterable[str]) -> tuple[str, ...]:
    names = tuple(units)
    if isinstance(units, str | set | frozenset) or not all(
        issubclass(kind, str) for kind in set(map(type, names))
    ):
        raise InputError(f"the units of layer {layer!r} must be a number or a list of names")
    if len(set(names)) < len(names):
        repeated = [name for name, count in Counter(names).items() if count > 1]
        raise InputError(f"layer {layer!r} has more than one unit named {listing(map(repr, repeated))}")
    return names


def _matrix(name: str, weights: Any, source: Layer, target: Layer) -> Any:
    """A checked copy of the weights."""
    from scipy.sparse import csr_array, issparse

    shape = source.size, target.size
    if isinstance(weights, Mapping):
        reached = [[units] if np.ndim(units) == 0 else list(units) for units in weights.values()]
        rows = np.repeat(source.positions(list(weights)), [len(units) for units in reached])
        columns = target.positions([unit for units in reached for unit in units])
        return csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape).astype(np.float64)
    matrix: Any = weights
    if issparse(weights):
        matrix = csr_array(matrix, copy=True)
        matrix.data = bounded(f"the weights of {name!r}", matrix.data)
    else:
        matrix = np.array(bounded(f"the weights of {name!r}", weights), order="C")
    if matrix.shape != shape:
        raise InputError(
            f"the weights of {name!r} must have shape {shape} (source, target), not {matrix.shape}"
        )
    return matrix
