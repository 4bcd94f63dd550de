"""A network with one hidden layer, trained by back-propagation one pattern at a time."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits
from wordsim._core.arrays import Singles
from wordsim._core.parallel import checkpoint
from wordsim._core.randomness import stream
from wordsim._kernels import backprop
from wordsim.errors import InputError
from wordsim.networks.network import Network, row_numbers
from wordsim.networks.weights import Weights, WeightView, finite_array, without_nan

# A removed unit gets this bias, which holds its activation at zero to within float32.
SILENCING_BIAS = -100.0


@dataclass(frozen=True)
class Examples:
    """Checked patterns for a `FeedForward` network. Make them with `FeedForward.examples`.

    Attributes
    ----------
    inputs, targets, levels, support, support_epochs
        As they were given there.
    """

    inputs: NDArray[Any]
    targets: NDArray[Any]
    levels: tuple[float, float]
    support: Singles | None = None
    support_epochs: int = 1

    def __len__(self) -> int:
        return len(self.inputs)


@dataclass(eq=False)
class FeedForward(Network[Examples]):
    """Logistic hidden and output units with biases, which learn by back-propagation after every pattern.

    Parameters
    ----------
    inputs, hidden, outputs : int
        The number of units in each layer.
    rate : float
        The learning rate.
    momentum : float
        The share of a weight's last change that is added to its next.
    init_range : float
        Weights start uniform within ± this.
    loss : {"squared", "cross-entropy"}
    weight_decay : float
        The share of each weight, biases aside, that is lost for each trial. The loss is taken every 1,024
        trials and at the end of an epoch.
    output_noise : float
        The standard deviation of nearly Gaussian noise on the outputs, as they are compared with the targets.
    noisy_outputs : int, optional
        How many outputs, from the first, get that noise. The default is all.
    seed : int

    Attributes
    ----------
    hidden_weights, hidden_bias, output_weights, output_bias : array
        Writable. A row of weights is a sending unit.

    Examples
    --------
    >>> patterns, either = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]]
    >>> FeedForward(2, 8, 1, rate=0.5).fit(patterns, either, 1000).predict(patterns).round().ravel().tolist()
    [0.0, 1.0, 1.0, 0.0]
    """

    kind = "feedforward"

    inputs: int
    hidden: int
    outputs: int
    _: KW_ONLY
    rate: float = 0.05
    momentum: float = 0.9
    init_range: float = 0.5
    loss: str = "squared"
    weight_decay: float = 0.0
    output_noise: float = 0.0
    noisy_outputs: int | None = None

    hidden_weights = WeightView("hidden", slice(1, None))
    hidden_bias = WeightView("hidden", 0)
    output_weights = WeightView("output", slice(1, None))
    output_bias = WeightView("output", 0)

    def __post_init__(self) -> None:
        for name in ("inputs", "hidden", "outputs"):
            checks.whole(name, getattr(self, name), 1, limits.LAYER_UNITS)
        checks.choice("loss", self.loss, ("squared", "cross-entropy"))
        checks.number("weight_decay", self.weight_decay, 0, 1)
        checks.number("output_noise", self.output_noise, 0, 1e6)
        if self.noisy_outputs is not None:
            checks.whole("noisy_outputs", self.noisy_outputs, 0, self.outputs)
        super().__post_init__()

    def examples(
        self,
        inputs: ArrayLike,
        targets: ArrayLike,
        levels: tuple[float, float] = (0, 1),
        support: ArrayLike | None = None,
        support_epochs: int = 1,
    ) -> Examples:
        """Check patterns for `train` and `present`.

        Parameters
        ----------
        inputs, targets : array
            One row a pattern, of numbers or of flags.
        levels : (float, float)
            The targets for which False and True stand.
        support : array, optional
            For each pattern, a net input that pushes every output toward its target.
        support_epochs : int
            The support grows in a line, and is whole in this epoch.

        Returns
        -------
        Examples
        """
        given, wanted = _patterns("inputs", inputs, self.inputs), _patterns("targets", targets, self.outputs)
        if len(given) != len(wanted):
            raise InputError(f"there are {len(given)} inputs but {len(wanted)} targets")
        if wanted.size and (wanted.min() < 0 or wanted.max() > 1):
            raise InputError("targets must lie from 0 to 1, as logistic outputs do")
        off, on = (checks.number("levels", level, 0, 1) for level in levels)
        if support is not None:
            support = finite_array("support", support).astype(np.float32)
            if support.shape != (len(given),):
                raise InputError(f"support must have one number for each of the {len(given)} patterns")
        return Examples(given, wanted, (off, on), support, checks.whole("support_epochs", support_epochs, 1))

    def fit(self, inputs: ArrayLike, targets: ArrayLike, epochs: int = 100) -> Self:
        """Start afresh, and learn every pattern once an epoch, in random order.

        Parameters
        ----------
        inputs, targets : array
            One row a pattern. Targets lie from 0 to 1.
        epochs : int

        Returns
        -------
        self
        """
        examples = self.examples(inputs, targets)
        checks.whole("epochs", epochs)
        self.reset()
        return self.train(examples, self._shuffled(examples, epochs))

    def partial_fit(self, inputs: ArrayLike, targets: ArrayLike, epochs: int = 1) -> Self:
        """Go on from the present weights and momentum.

        Parameters
        ----------
        inputs, targets : array
            One row a pattern. Targets lie from 0 to 1.
        epochs : int

        Returns
        -------
        self
        """
        examples = self.examples(inputs, targets)
        return self.train(examples, self._shuffled(examples, epochs))

    def predict(self, inputs: ArrayLike, extra_input: ArrayLike | None = None) -> Singles:
        """Compute the output activations.

        Parameters
        ----------
        inputs : array
            One row a pattern.
        extra_input : array, optional
            Is added to the outputs' net inputs: one row a pattern.

        Returns
        -------
        array
            One row a pattern.
        """
        return self._forward(inputs, list(self.layers.values()), extra_input)

    def hidden_activations(self, inputs: ArrayLike) -> Singles:
        """Compute the hidden activations.

        Parameters
        ----------
        inputs : array
            One row a pattern.

        Returns
        -------
        array
            One row a pattern.
        """
        return self._forward(inputs, [self.layers["hidden"]])

    def remove_connections(self, layer: str, removed: ArrayLike) -> None:
        """Cut connections, for good.

        Parameters
        ----------
        layer : {"hidden", "output"}
            The layer that they lead into.
        removed : array of bool
            True for each one to cut, in the shape of that layer's weights.
        """
        weights, mask = self.layers[checks.choice("layer", layer, self.layers)], np.asarray(removed)
        if mask.dtype != bool or mask.shape != weights.values[1:].shape:
            raise InputError(f"removed must be a bool array of shape {weights.values[1:].shape}")
        weights.remove(np.vstack([np.zeros_like(mask[0]), mask]))

    def remove_units(self, layer: str, units: ArrayLike) -> None:
        """Silence units, for good.

        Parameters
        ----------
        layer : {"input", "hidden", "output"}
        units : list of int
            Their positions in the layer.
        """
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
        noise_key = int(stream(self.seed, "output noise").randint(2**63, dtype=np.int64))
        return backprop.BackpropTrainer(self, self.examples(**vars(examples)), self._counts, noise_key)

    def _forward(
        self, inputs: ArrayLike, layers: list[Weights], extra_input: ArrayLike | None = None
    ) -> Singles:
        patterns = _patterns("inputs", inputs, self.inputs)
        out = np.empty((len(patterns), layers[-1].columns), np.float32)
        extra = None if extra_input is None else finite_array("extra_input", extra_input).astype(np.float32)
        if extra is not None and extra.shape != out.shape:
            raise InputError(f"extra_input must have shape {out.shape}, not {extra.shape}")
        for chunk in self._chunks(len(patterns)):
            checkpoint()
            backprop.forward(layers, patterns[chunk], None if extra is None else extra[chunk], out[chunk])
            without_nan(out[chunk])
        return out


def _patterns(name: str, values: ArrayLike, width: int) -> NDArray[Any]:
    array = finite_array(name, values)
    if array.ndim != 2 or array.shape[1] != width:
        raise InputError(f"{name} must have one row a pattern and {width} columns, not shape {array.shape}")
    return array
