"""When a network responds."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim._core.arrays import Ints32
from wordsim.errors import InputError
from wordsim.networks.interactive.layers import LARGEST, ChosenUnits, Layer, Layers, layer_named

IGNORED, READ, IN_PATTERN = range(3)


@dataclass(frozen=True, eq=False)
class Rule:
    """Respond when a read-out of some units meets a criterion. Use one of the four kinds of rule.

    Parameters
    ----------
    layer : str or list of str
        The layer to read. The units of several layers are read as one pool.
    criterion : float
    units : names or positions, optional
        The units to read, if not all of them. It needs a single layer.
    naming : str or list of str, optional
        The layers whose most active unit is the response. By default that is the most active unit read.
    """

    code: ClassVar[int]
    layer: str | Sequence[str]
    criterion: float
    _: KW_ONLY
    units: ChosenUnits | None = None
    naming: str | Sequence[str] | None = None


@dataclass(frozen=True, eq=False)
class Threshold(Rule):
    """Respond when the highest activation reaches the criterion.

    Parameters
    ----------
    layer, criterion, units, naming
        As for `Rule`.
    """

    code = 1


@dataclass(frozen=True, eq=False)
class Lead(Rule):
    """Respond when the highest activation leads the next by the criterion.

    Parameters
    ----------
    layer, criterion, units, naming
        As for `Rule`.
    """

    code = 2


@dataclass(frozen=True, eq=False)
class Luce(Rule):
    """Respond when the largest share of exp(scale * activation) reaches the criterion.

    Parameters
    ----------
    layer, criterion, units, naming
        As for `Rule`.
    scale : float
        The higher it is, the more the leader gets.
    """

    code = 3
    scale: float = 10.0


@dataclass(frozen=True, eq=False)
class CrossEntropy(Rule):
    """Respond when cross-entropy against a pattern falls to the criterion, as a share of its peak.

    Parameters
    ----------
    layer, criterion, units, naming
        As for `Rule`. It reads a single layer.
    pattern : names or positions
        The units that should be on.
    """

    code = 4
    pattern: ChosenUnits


@dataclass(frozen=True, kw_only=True)
class Readout:
    """A rule as the kernels take it. Layers go by their positions."""

    rule: dict[str, Any]  # its kind, criterion and scale
    sign: int  # the kernels negate a read-out that falls
    watched: Ints32
    named: Ints32
    roles: NDArray[np.int8]  # for each unit
    census: Ints32  # for each layer, how many units are READ, and how many IN_PATTERN
    highest_resting: Ints32  # for each layer, the unit with a role that leads while all are at rest
    whole_layers: bool  # whether the evidence is the highest activation of whole layers
    kept_awake: tuple[int, ...]  # layers whose sleepers would each count differently


def readout(layers: Layers, until: Rule | None) -> Readout:
    """Check a rule against a network's layers, and lay it out."""
    if not isinstance(until, Threshold | Lead | Luce | CrossEntropy | None):
        raise InputError(f"until must be a Threshold, Lead, Luce or CrossEntropy, not {until!r}")
    ordered = list(layers.values())
    roles = np.zeros(ordered[-1].span.stop, np.int8)
    rule: dict[str, Any] = {"kind": 0, "criterion": 0.0, "scale": 0.0}
    sign = -1 if isinstance(until, CrossEntropy) else 1
    watched: list[Layer] = []
    named: list[Layer] = []
    if until is not None:
        watched, named = _chosen(layers, until.layer), _chosen(layers, until.naming or until.layer)
        _give_roles(roles, until, watched, named)
        criterion = checks.number("criterion", until.criterion, -LARGEST, LARGEST)
        rule.update(kind=until.code, criterion=sign * criterion)
    if isinstance(until, Luce):
        widest = max(max(layer.maximum, -layer.minimum) for layer in watched)
        rule["scale"] = checks.number("scale", until.scale, 0, 600 / widest)
    census, highest_resting = np.zeros((len(ordered), 2), np.int32), np.zeros(len(ordered), np.int32)
    for layer in {*watched, *named}:
        index, own = ordered.index(layer), roles[layer.span]
        census[index] = np.count_nonzero(own == READ), np.count_nonzero(own == IN_PATTERN)
        highest_resting[index] = layer.first + np.where(own, layer.rest, -np.inf).argmax()
    whole_layers = isinstance(until, Threshold) and until.units is None
    return Readout(
        rule=rule,
        sign=sign,
        watched=np.array([ordered.index(layer) for layer in watched], np.int32),
        named=np.array([ordered.index(layer) for layer in named], np.int32),
        roles=roles,
        census=census,
        highest_resting=highest_resting,
        whole_layers=whole_layers,
        kept_awake=tuple(
            ordered.index(layer) for layer in watched if not whole_layers and np.ptp(layer.rest)
        ),
    )


def _chosen(layers: Layers, names: str | Sequence[str]) -> list[Layer]:
    """The named layers, in the network's order."""
    listed: Any = names if isinstance(names, list | tuple) else [names]
    chosen = [layer_named(layers, name) for name in listed]
    if not chosen:
        raise InputError("a rule needs at least one layer")
    return [layer for layer in layers.values() if layer in chosen]


def _give_roles(roles: NDArray[np.int8], until: Rule, watched: list[Layer], named: list[Layer]) -> None:
    if len(watched) > 1 and (until.units is not None or isinstance(until, CrossEntropy)):
        raise InputError("a rule with units or a pattern reads one layer. Give a list of rules for several")
    for layer in named:
        roles[layer.span] = IGNORED if layer in watched else READ
    for layer in watched:
        roles[layer.span][slice(None) if until.units is None else layer.positions(until.units)] = READ
    fewest = 2 if isinstance(until, Lead | Luce) else 1
    if sum(np.count_nonzero(roles[layer.span]) for layer in watched) < fewest:
        raise InputError(f"{type(until).__name__} needs at least {fewest} units to read")
    if isinstance(until, CrossEntropy):
        roles[watched[0].first + watched[0].positions(until.pattern)] = IN_PATTERN
