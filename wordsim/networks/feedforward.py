"""A network with one hidden layer, trained by back-propagation one pattern at a time."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits
from wordsim._core.arrays import Singles
from wordsim._core.parallel import checkpoint
from wordsim._kernels import backprop
from wordsim.errors import InputError
from wordsim.networks.network import Network, row_numbers
from wordsim.networks.weights import Weights, WeightView, finite_array, without_nan

# A removed unit gets this bias, which holds its activation at zero to within float32.
SILENCING_BIAS = -100.0


@dataclass(frozen=True)
class Examples:
    """Inputs and their targets. Targets that are bool stand for the two `levels`."""

    inputs: NDArray[Any]
    targets: NDArray[Any]
    levels: tuple[float, float]

    def __len__(self) -> int:
        return len(self.inputs)


@dataclass(eq=False)
class FeedForward(Network[Examples]):
    """Logistic hidden and output units with biases. Patterns are rows of real or bool values."""

    kind = "feedforward"

    inputs: int
    hidden: int
    outputs: int
    _: KW_ONLY
    rate: float = 0.05
    momentum: float = 0.9
    init_range: float = 0.5
    loss: str = "squared"

    hidden_weights = WeightView("hidden", slice(1, None))
    hidden_bias = WeightView("hidden", 0)
    output_weights = WeightView("output", slice(1, None))
    output_bias = WeightView("output", 0)

    def __post_init__(self) -> None:
        for name in ("inputs", "hidden", "outputs"):
            checks.whole(name, getattr(self, name), 1, limits.LAYER_UNITS)
        checks.choice("loss", self.loss, ("squared", "cross-entropy"))
        super().__post_init__()

    def examples(
        self, inputs: ArrayLike, targets: ArrayLike, levels: tuple[float, float] = (0, 1)
    ) -> Examples:
        """Check patterns for `train` and `present`."""
        given, wanted = _patterns("inputs", inputs, self.inputs), _patterns("targets", targets, self.outputs)
        if len(given) != len(wanted):
            raise InputError(f"there are {len(given)} inputs but {len(wanted)} targets")
        if wanted.size and (wanted.min() < 0 or wanted.max() > 1):
            raise InputError("targets must lie from 0 to 1, as logistic outputs do")
        off, on = (checks.number("levels", level, 0, 1) for level in levels)
        return Examples(given, wanted, (off, on))

    def fit(self, inputs: ArrayLike, targets: ArrayLike, epochs: int = 100) -> Self:
        """Start afresh, and learn every pattern once an epoch, in random order."""
        examples = self.examples(inputs, targets)
        checks.whole("epochs", epochs)
        self.reset()
        return self.train(examples, self._shuffled(examples, epochs))

    def partial_fit(self, inputs: ArrayLike, targets: ArrayLike, epochs: int = 1) -> Self:
        """Go on from the present weights and momentum."""
        examples = self.examples(inputs, targets)
        return self.train(examples, self._shuffled(examples, epochs))

    def predict(self, inputs: ArrayLike) -> Singles:
        """The output activations, one row a pattern."""
        return self._forward(inputs, list(self.layers.values()))

    def hidden_activations(self, inputs: ArrayLike) -> Singles:
        return self._forward(inputs, [self.layers["hidden"]])

    def remove_connections(self, layer: str, removed: ArrayLike) -> None:
        """Cut the connections into `layer` ("hidden" or "output") where `removed` is True, for good."""
        weights, mask = self.layers[checks.choice("layer", layer, self.layers)], np.asarray(removed)
        if mask.dtype != bool or mask.shape != weights.values[1:].shape:
            raise InputError(f"removed must be a bool array of shape {weights.values[1:].shape}")
        weights.remove(np.vstack([np.zeros_like(mask[0]), mask]))

    def remove_units(self, layer: str, units: ArrayLike) -> None:
        """Silence these units of `layer` ("input", "hidden" or "output"), for good."""
        sizes = {"input": self.inputs, "hidden": self.hidden, "output": self.outputs}
        size = sizes[checks.choice("layer", layer, sizes)]
        removed = np.isin(np.arange(size), row_numbers("units", units, size))
        if incoming := self.layers.get(layer):
            incoming.remove(np.broadcast_to(removed, incoming.values.shape))
            incoming.values[0, removed] = SILENCING_BIAS
        if receiver := {"input": "hidden", "hidden": "output"}.get(layer):
            self.remove_connections(receiver, np.broadcast_to(removed[:, None], (size, sizes[receiver])))

    def _shapes(self) -> dict[str, tuple[int, int]]:
        return {"hidden": (self.inputs + 1, self.hidden), "output": (self.hidden + 1, self.outputs)}

    def _trainer(self, examples: Examples) -> backprop.BackpropTrainer:
        if not isinstance(examples, Examples):
            raise InputError("examples must come from the network's examples(inputs, targets)")
        checked = self.examples(examples.inputs, examples.targets, examples.levels)
        return backprop.BackpropTrainer(
            self.layers["hidden"],
            self.layers["output"],
            checked.inputs,
            checked.targets,
            checked.levels,
            self.loss == "cross-entropy",
            self.momentum,
            self._counts,
        )

    def _forward(self, inputs: ArrayLike, layers: list[Weights]) -> Singles:
        patterns = _patterns("inputs", inputs, self.inputs)
        out = np.empty((len(patterns), layers[-1].columns), np.float32)
        for chunk in self._chunks(len(patterns)):
            checkpoint()
            backprop.forward(layers, patterns[chunk], out[chunk])
            without_nan(out[chunk])
        return out


def _patterns(name: str, values: ArrayLike, width: int) -> NDArray[Any]:
    array = finite_array(name, values)
    if array.ndim != 2 or array.shape[1] != width:
        raise InputError(f"{name} must have one row a pattern and {width} columns, not shape {array.shape}")
    return array
