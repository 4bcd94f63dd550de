"""When a network responds."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim.errors import InputError
from wordsim.networks.interactive.parts import LARGEST, Layers, Units, layer_named


@dataclass(frozen=True, eq=False)
class Rule:
    """Respond when a read-out of `layer`, or of its `units`, meets `criterion`.

    The response is the most active of those units then or, given `naming`, the most active of that layer.
    """

    code: ClassVar[int]
    layer: str
    criterion: float
    _: KW_ONLY
    units: Units | None = None
    naming: str | None = None


@dataclass(frozen=True, eq=False)
class Threshold(Rule):
    """The highest activation reaches the criterion."""

    code = 1


@dataclass(frozen=True, eq=False)
class Lead(Rule):
    """The highest activation leads the runner-up by the criterion."""

    code = 2


@dataclass(frozen=True, eq=False)
class Luce(Rule):
    """The largest share of exp(scale * activation) reaches the criterion."""

    code = 3
    scale: float = 10.0


@dataclass(frozen=True, eq=False)
class CrossEntropy(Rule):
    """Cross-entropy against the `pattern` of units that should be on falls to this share of its peak."""

    code = 4
    pattern: Units


@dataclass(frozen=True)
class Readout:
    """A rule as the kernels take it. Roles are 0 (ignored), 1 (read) and 2 (read, and in the pattern)."""

    rule: dict[str, Any]
    roles: NDArray[np.int8]
    # For each layer: its numbers of units in roles 1 and 2, and the first of them.
    census: NDArray[np.int32]
    # The kernels negate a read-out that falls.
    sign: int


def readout(layers: Layers, until: Rule | None) -> Readout:
    roles = np.zeros(sum(layer.size for layer in layers.values()), np.int8)
    census = np.zeros((len(layers), 3), np.int32)
    rule: dict[str, Any] = {"kind": 0, "layer": 0, "naming": 0, "criterion": 0.0, "scale": 0.0}
    if until is None:
        return Readout(rule, roles, census, 1)
    if not isinstance(until, Threshold | Lead | Luce | CrossEntropy):
        raise InputError(f"until must be a Threshold, Lead, Luce or CrossEntropy, not {until!r}")
    read, named = layer_named(layers, until.layer), layer_named(layers, until.naming or until.layer)
    roles[named.first : named.first + named.size] = named is not read
    own = roles[read.first : read.first + read.size]
    own[slice(None) if until.units is None else read.positions(until.units)] = 1
    if np.count_nonzero(own) < (fewest := 2 if isinstance(until, Lead | Luce) else 1):
        raise InputError(f"{type(until).__name__} needs at least {fewest} units to read")
    sign = 1
    if isinstance(until, CrossEntropy):
        own[read.positions(until.pattern)] = 2
        sign = -1
    if isinstance(until, Luce):
        rule["scale"] = checks.number("scale", until.scale, 0, 600 / max(read.maximum, -read.minimum))
    for key, layer in (("layer", read), ("naming", named)):
        rule[key] = list(layers).index(layer.name)
        own = roles[layer.first : layer.first + layer.size]
        census[rule[key]] = (
            np.count_nonzero(own == 1),
            np.count_nonzero(own == 2),
            layer.first + (own > 0).argmax(),
        )
    rule.update(
        kind=until.code, criterion=sign * checks.number("criterion", until.criterion, -LARGEST, LARGEST)
    )
    return Readout(rule, roles, census, sign)
