"""What the learning networks share: their weights, and the loop over epochs."""

from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from wordsim._core import checks, limits
from wordsim._core.arrays import Ints, whole_numbers
from wordsim._core.model import Model
from wordsim._core.parallel import checkpoint
from wordsim._core.progress import Tick
from wordsim._core.randomness import stream
from wordsim._core.storage import State
from wordsim._kernels.training import Trainer
from wordsim.errors import DivergenceError, InputError
from wordsim.networks.weights import Weights

ExamplesT = TypeVar("ExamplesT", bound=Sized)

# The rows to present, in order, and the learning rate.
Epoch = tuple[ArrayLike, float]

# Connections visited in one call of a kernel. Between calls Python can hear Ctrl-C.
CHUNK_WORK = 200_000_000
# Initial weights drawn at once, since they are drawn in double precision.
CHUNK_DRAWS = 1_000_000


def check_learning(rate: float, momentum: float, init_range: float, seed: int) -> None:
    """Check the parameters that every learning model has."""
    checks.number("rate", rate, 0, 1e30)
    if checks.number("momentum", momentum, 0) >= 1:
        raise InputError(f"momentum must be below 1, not {momentum!r}")
    checks.number("init_range", init_range, 0, 1e6)
    checks.whole("seed", seed)


@dataclass(eq=False, kw_only=True)
class Network(Model, Generic[ExamplesT]):
    """Layers of weights that learn one example at a time. A subclass gives their shapes and its kernel."""

    rate: float
    momentum: float
    init_range: float
    seed: int = 1

    def __post_init__(self) -> None:
        check_learning(self.rate, self.momentum, self.init_range, self.seed)
        self._connections = sum(rows * columns for rows, columns in self._shapes().values())
        checks.within_limit("the number of connections", self._connections, limits.CONNECTIONS)
        self.reset()

    def _shapes(self) -> dict[str, tuple[int, int]]:
        raise NotImplementedError

    def _trainer(self, examples: ExamplesT) -> Trainer:
        raise NotImplementedError

    def _steps(self, examples: ExamplesT) -> float:
        """Passes through the network for one example."""
        return 1

    def _initial_weights(self, name: str, rows: int, columns: int) -> Weights:
        return self._draw(name, Weights(rows, columns), self.init_range)

    def _draw(self, name: str, layer: Weights, bound: float) -> Weights:
        """Fill a layer with the seed's uniform draws from -`bound` to `bound`."""
        draws = stream(self.seed, f"{name} weights")
        for part in np.array_split(layer.values, layer.values.size // CHUNK_DRAWS + 1):
            part[...] = (2 * draws.random_sample(part.shape) - 1) * bound
        return layer

    @cached_property
    def layers(self) -> dict[str, Weights]:
        """The weights into each layer. They take memory only once they are used."""
        return {name: self._initial_weights(name, *shape) for name, shape in self._shapes().items()}

    @property
    def epochs_(self) -> int:
        """The number of epochs done."""
        return int(self._counts[0])

    @property
    def trials_(self) -> int:
        """The number of examples presented."""
        return int(self._counts[1])

    def summary(self) -> dict[str, object]:
        return super().summary() | {"epochs": self.epochs_, "trials": self.trials_}

    def reset(self) -> None:
        """Go back to the seed's initial weights, with every connection in place."""
        vars(self).pop("layers", None)
        self._counts = np.zeros(2, np.int64)

    def train(self, examples: ExamplesT, epochs: Iterable[Epoch], tick: Tick | None = None) -> Self:
        """Run epochs in orders of your own. An interrupt leaves the last finished epoch.

        Parameters
        ----------
        examples
            From this network's `examples`.
        epochs : iterable of (list of int, float)
            For each epoch, the rows to present in order, and the learning rate.
        tick : callable, optional
            Is called after each epoch.

        Returns
        -------
        self
        """
        self._run(examples, epochs, tick, count_epochs=True)
        return self

    def present(self, examples: ExamplesT, rate: float | None = None) -> Self:
        """Learn each example once, in order, from zero momentum. This does not count as an epoch.

        Parameters
        ----------
        examples
            From this network's `examples`.
        rate : float, optional
            A learning rate to use in place of the network's.

        Returns
        -------
        self
        """
        epoch = np.arange(len(examples)), checks.number("rate", self.rate if rate is None else rate, 0, 1e30)
        for layer in self.layers.values():
            layer.planes[1 : len(layer.learned)] = 0
        self._run(examples, [epoch], None, count_epochs=False)
        return self

    def _shuffled(self, examples: ExamplesT, epochs: int) -> Iterator[Epoch]:
        numbers = range(self.epochs_, self.epochs_ + checks.whole("epochs", epochs))
        return (
            (stream(self.seed, "order", number).permutation(len(examples)), self.rate) for number in numbers
        )

    def _chunks(self, count: int, steps: float = 1) -> list[slice]:
        size = max(1, int(CHUNK_WORK / ((self._connections + 2000) * steps)))
        return [slice(start, start + size) for start in range(0, max(count, 1), size)]

    def _run(
        self, examples: ExamplesT, epochs: Iterable[Epoch], tick: Tick | None, count_epochs: bool
    ) -> None:
        trainer, steps = self._trainer(examples), self._steps(examples)

        def publish() -> None:
            if not trainer.publish(count_epochs):
                raise DivergenceError(
                    f"training diverged after epoch {self.epochs_}: the weights are no longer finite. "
                    "Lower rate or momentum"
                ) from None

        try:
            for given_order, rate in epochs:
                order = row_numbers("order", given_order, len(examples))
                checks.number("rate", rate, 0, 1e30)
                chunks = self._chunks(len(order), steps)
                # Only an epoch of several calls can be cut short, and needs the weights before it kept.
                if len(chunks) > 1:
                    publish()
                for chunk in chunks:
                    checkpoint()
                    trainer.run(order[chunk], rate, chunk is chunks[-1])
                if tick:
                    tick()
        finally:
            publish()

    def to_state(self) -> State:
        return {
            "parameters": self.parameters,
            "layers": {name: layer.to_state() for name, layer in self.layers.items()},
            "epochs": self.epochs_,
            "trials": self.trials_,
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        network = cls(**state["parameters"])
        for name, shape in network._shapes().items():
            if (stored := np.shape(state["layers"][name]["weights"])) != shape:
                raise InputError(f"the {name} weights have shape {stored}, but the parameters need {shape}")
        for name, layer in network.layers.items():
            layer.restore(state["layers"][name])
        network._counts[:] = [checks.whole(name, state[name]) for name in ("epochs", "trials")]
        return network


def row_numbers(name: str, values: ArrayLike, count: int, first: int = 0) -> Ints:
    """Positions among `count` rows, from `first` on."""
    return whole_numbers(name, values, first, count - 1, dimensions=1)
