"""The general interactive-activation network."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wordsim._core import arrays, checks, limits
from wordsim._core.model import Storable
from wordsim._core.storage import State, stored_array
from wordsim.errors import InputError, listing
from wordsim.networks.interactive.connections import Projection, checked_weights
from wordsim.networks.interactive.inputs import Input, Record
from wordsim.networks.interactive.layers import LARGEST, Layer, Sigmoid, layer_named
from wordsim.networks.interactive.results import Run
from wordsim.networks.interactive.rules import Rule
from wordsim.networks.interactive.sweeps import SettingsTable, Sweep
from wordsim.networks.interactive.trials import Wiring, run_trials

_LAYER_OPTIONS = ("minimum", "maximum", "floor_at_rest", "decay", "bias", "inhibition", "noise")


class Interactive(Storable):
    """Layers of units that excite and inhibit each other, all updated at once on each cycle.

    A unit sends max(a, 0). Its activation a changes by (maximum - a) * net when its net input is positive,
    by (a - minimum) * net otherwise, and by -decay * (a - rest); then it is clipped to its range.

    Examples
    --------
    >>> from wordsim.networks import Input, Threshold
    >>> network = Interactive().add_layer("letters", list("acot"))
    >>> network = network.add_layer("words", ["cat", "cot"], inhibition=0.2)
    >>> network = network.connect("letters", "words", {"a": "cat", "o": "cot"}, strength=0.1)
    >>> run = network.run(Input("letters", list("cot"), 0.1), until=Threshold("words", 0.6))
    >>> run.responses["response"][0]
    'cot'
    """

    kind = "interactive"

    def __init__(self) -> None:
        self._layers: dict[str, Layer] = {}
        self._projections: dict[str, Projection] = {}
        self._wiring: Wiring | None = None

    @property
    def layers(self) -> Mapping[str, Layer]:
        """The layers by name, each with its `size`, `names` and parameters."""
        return MappingProxyType(self._layers)

    @property
    def weights(self) -> Mapping[str, Any]:
        """Each projection's [source, target] matrix, dense or sparse. It is writable until `freeze`."""
        return MappingProxyType({name: projection.weights for name, projection in self._projections.items()})

    def add_layer(
        self,
        name: str,
        units: int | Iterable[str],
        *,
        rest: ArrayLike = 0.0,
        minimum: float = 0.0,
        maximum: float = 1.0,
        floor_at_rest: bool = False,
        decay: float = 0.0,
        bias: float = 0.0,
        inhibition: float = 0.0,
        sigmoid: Sigmoid | None = None,
        noise: float = 0.0,
    ) -> Self:
        """Add a layer of units.

        Parameters
        ----------
        name : str
        units : int or list of str
            Their number, or their names.
        rest : float or array
            Where activation starts and decays to: one value, or one for each unit.
        minimum, maximum : float
            The range of activation.
        floor_at_rest : bool
            Whether a unit stops at its rest when it is pushed down. A large layer that rests above its
            minimum then runs far faster, since its idle units need not be simulated.
        decay : float
            The share of the way back to rest that a unit goes on each cycle.
        bias : float
            Added to every unit's net input.
        inhibition : float
            A unit's net input loses this, times what the layer's other units send.
        sigmoid : Sigmoid, optional
            What they send for that purpose, in place of their output.
        noise : float
            The standard deviation of the noise in a unit's net input, as a share of its own output.

        Returns
        -------
        Interactive
            This network, so that calls can be chained.
        """
        self._check_new("layer", name, self._layers)
        names = _unit_names(name, units) if isinstance(units, Iterable) else None
        size = checks.whole(f"the size of layer {name!r}", units if names is None else len(names), 1)
        first = sum(layer.size for layer in self._layers.values())
        checks.within_limit("the number of units", first + size, limits.INTERACTIVE_UNITS)
        minimum = checks.number("minimum", minimum, -LARGEST, 0)
        maximum = checks.number("maximum", maximum, 1 / LARGEST, LARGEST)
        rests = np.array(arrays.numbers("rest", rest, minimum, maximum), np.float64)
        if rests.shape not in ((), (size,)):
            raise InputError(f"rest must be one number, or one for each of the {size} units")
        if not isinstance(sigmoid, Sigmoid | None):
            raise InputError(f"sigmoid must be a Sigmoid or None, not {sigmoid!r}")
        rests.flags.writeable = False
        self._layers[name] = Layer(
            name=name,
            first=first,
            size=size,
            names=names,
            rest=rests,
            minimum=minimum,
            maximum=maximum,
            floor_at_rest=checks.flag("floor_at_rest", floor_at_rest),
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
        """Connect two layers, or a layer to itself, with weights `strength * weights + uniform`.

        Parameters
        ----------
        source, target : str
        weights : matrix, DataFrame, dict or None
            A dense or sparse [source, target] matrix goes by position, and a DataFrame by its labels.
            A dict gives each source unit's target units, which get weight 1, or a dict of their weights.
            Its keys may also be (source unit, target unit) pairs. Units that are left out get 0.
            None leaves only `uniform`.
        strength : float
            Multiplies the weights.
        uniform : float
            Added to the weight of every pair of units, at no cost in time or memory.
        both_ways : bool
            Whether to add the transpose too, as "target->source".
        name : str, optional
            The projection's name, by default "source->target".

        Returns
        -------
        Interactive
            This network, so that calls can be chained.
        """
        sending, receiving = layer_named(self._layers, source), layer_named(self._layers, target)
        name = f"{source}->{target}" if name is None else name
        self._check_new("projection", name, self._projections)
        if checks.flag("both_ways", both_ways):
            self._check_new("projection", f"{target}->{source}", {name, *self._projections})
        projection = Projection(
            name=name,
            source=sending,
            target=receiving,
            held=checked_weights(name, weights, sending, receiving),
            strength=checks.number("strength", strength, -LARGEST, LARGEST),
            uniform=checks.number("uniform", uniform, -LARGEST, LARGEST),
        )
        total = sum(each.size for each in self._projections.values()) + projection.size * (1 + both_ways)
        checks.within_limit("the number of connections", total, limits.CONNECTIONS)
        self._projections[name] = projection
        if both_ways:
            self.connect(target, source, projection.weights.T, strength=strength, uniform=uniform)
        return self

    def freeze(self) -> Self:
        """Fix the layers and weights, so that runs need not lay them out again.

        Returns
        -------
        Interactive
            This network. Its copies are not frozen.
        """
        self._wiring = self._wired()
        for projection in self._projections.values():
            projection.lock()
        return self

    def run(
        self,
        inputs: Input | Sequence[Input],
        cycles: ArrayLike = 150,
        *,
        until: Rule | Sequence[Rule] | None = None,
        record: Record = None,
        trials: int | None = None,
        seed: int = 1,
        jobs: int | None = None,
    ) -> Run:
        """Run trials, each from rest.

        Parameters
        ----------
        inputs : Input or list of Input
        cycles : int or array
            How long a trial may run: one number, or one for each trial.
        until : Rule or list of Rule, optional
            When to respond. Of several rules, the first to be met counts. A trial ends with its response,
            unless something is recorded.
        record : str, list or dict, optional
            Layers to record, or a dict from layers to some of their units, with one row of them for each
            trial if they differ.
        trials : int, optional
            Their number, by default up to the last that has an input.
        seed : int
            Settles the noise.
        jobs : int, optional
            The number of threads. The default is one for each core.

        Returns
        -------
        Run
        """
        layers, wiring = dict(self._layers), self._wired()
        return run_trials(
            layers, wiring, inputs, cycles, until=until, record=record, trials=trials, seed=seed, jobs=jobs
        )

    def sweep(
        self,
        settings: SettingsTable,
        inputs: Input | Sequence[Input],
        cycles: int = 150,
        *,
        until: Rule | None = None,
        record: Record = None,
        jobs: int | None = None,
    ) -> Run:
        """Run one trial under many settings of the parameters.

        Parameters
        ----------
        settings : DataFrame or dict of columns
            A row for each setting. The columns name the parameters that differ: "<layer>.decay", ".bias",
            ".inhibition", ".steepness" or ".crossover", and "<projection>.strength" or ".uniform".
        inputs, cycles, record, jobs
            As for `run`.
        until : Rule, optional
            One rule, on one layer.

        Returns
        -------
        Run
        """
        if not isinstance(settings, pd.DataFrame | Mapping):
            raise InputError(f"settings must be a DataFrame or a dict of columns, not {settings!r}")
        return self.plan_sweep(map(str, settings), inputs, until).run(settings, cycles, record, jobs)

    def plan_sweep(self, names: Iterable[str], inputs: Input | Sequence[Input], until: Rule | None) -> Sweep:
        """Do the part of `sweep` that does not depend on the values, for those who sweep again and again.

        Parameters
        ----------
        names : list of str
            The parameters that will differ.
        inputs, until
            As for `sweep`.

        Returns
        -------
        Sweep
            Its `run(settings, cycles, record, jobs)` does the rest.
        """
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
                **{key: getattr(layer, key) for key in _LAYER_OPTIONS},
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
    def upgraded(cls, state: State, stored_format: int) -> State:
        if stored_format == 1:
            return state | {"layers": [entry | {"floor_at_rest": False} for entry in state["layers"]]}
        return state

    @classmethod
    def from_state(cls, state: State) -> Self:
        from scipy.sparse import csr_array

        network = cls()
        for entry in state["layers"]:
            sigmoid = None if entry["sigmoid"] is None else Sigmoid(**entry["sigmoid"])
            options = {key: entry[key] for key in _LAYER_OPTIONS}
            network.add_layer(entry["name"], entry["units"], rest=entry["rest"], sigmoid=sigmoid, **options)
        for entry in state["projections"]:
            rows, columns = (layer_named(network._layers, entry[end]).size for end in ("source", "target"))
            weights = entry["weights"]
            if "senders" in entry:
                values = stored_array(entry, "weights", np.float64, [None])
                senders, receivers = (
                    arrays.whole_numbers(key, stored_array(entry, key, np.int32, values.shape), 0, size - 1)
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
