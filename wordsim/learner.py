"""What the models that learn from a lexicon share: fitting, going on, and keeping their lexicons."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

from numpy.typing import ArrayLike

from wordsim import checks
from wordsim.errors import NotFittedError
from wordsim.lexicons import Lexicon, as_lexicon
from wordsim.lexicons.items import Items
from wordsim.model import Model
from wordsim.networks.network import Network
from wordsim.progress import Tick, progress_bar
from wordsim.storage import State

NetworkT = TypeVar("NetworkT", bound=Network[Any])

# Gives the rows to present, in order, in the epoch with this number (from 0).
Schedule = Callable[[int], ArrayLike]


class Learner(Model, Generic[NetworkT]):
    """A network with a coding of words. Subclasses supply the methods that raise NotImplementedError."""

    _network: NetworkT
    _lexicons: tuple[Lexicon, ...]
    _planned_epochs: int

    def default_epochs(self) -> int:
        raise NotImplementedError

    def _start(self, lexicon: Lexicon) -> NetworkT:
        """Work out the coding and the frequency scale from `lexicon`, and return an untrained network."""
        raise NotImplementedError

    def _lessons(self, lexicon: Lexicon) -> tuple[Any, Schedule]:
        """The network's examples for `lexicon`, and their schedule."""
        raise NotImplementedError

    def _presentations(self, items: Items) -> Any:
        """The network's examples for exactly these items."""
        raise NotImplementedError

    def _as_lexicon(self, words: Items) -> Lexicon:
        return as_lexicon(words)

    def _rate(self, epoch: int) -> float:
        return self.network_.rate

    def _settings(self) -> dict[str, object]:
        """The values in force for parameters that may be left at None."""
        return {}

    def _coding_state(self) -> State:
        """What `_start` worked out, for the model file."""
        raise NotImplementedError

    def _restore(self, coding: State, network: State) -> NetworkT:
        """Take back `_coding_state`, and return the stored network once it is known to fit that coding."""
        raise NotImplementedError

    @property
    def is_fitted(self) -> bool:
        return "_network" in vars(self)

    @property
    def network_(self) -> NetworkT:
        self._require_fitted()
        return self._network

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        """The lexicon of `fit`, then each other one that `partial_fit` was given."""
        self._require_fitted()
        return self._lexicons

    @property
    def lexicon_(self) -> Lexicon:
        return self.lexicons_[0]

    @property
    def epochs_(self) -> int:
        return self.network_.epochs_

    @property
    def trials_(self) -> int:
        return self.network_.trials_

    def summary(self) -> dict[str, object]:
        facts = super().summary() | self._settings()
        if not self.is_fitted:
            return facts | {"epochs": "not trained"}
        return facts | {"epochs": self.epochs_, "trials": self.trials_, "lexicon": self.lexicon_}

    def fit(
        self,
        lexicon: Items,
        epochs: int | None = None,
        *,
        callback: Callable[[Self], object] | None = None,
        progress: bool | Tick = False,
    ) -> Self:
        """Start afresh and train. `callback` is given the model after each epoch."""
        epochs = self.default_epochs() if epochs is None else epochs
        return self._train(self._begin(self._as_lexicon(lexicon), epochs), epochs, None, callback, progress)

    def _begin(self, words: Lexicon, epochs: int) -> tuple[Any, Schedule]:
        # Built aside, so that a lexicon that cannot be coded leaves a trained model as it was.
        fresh = self.with_parameters()
        fresh._lexicons, fresh._planned_epochs = (words,), checks.whole("epochs", epochs)
        fresh._network = fresh._start(words)
        lessons = fresh._lessons(words)
        self.__dict__ = dict(vars(fresh))
        return lessons

    def partial_fit(
        self,
        lexicon: Items | None = None,
        epochs: int = 1,
        *,
        rate: float | None = None,
        callback: Callable[[Self], object] | None = None,
        progress: bool | Tick = False,
    ) -> Self:
        """Go on with the schedule and frequency scale of `fit`, on its lexicon unless given another."""
        checks.whole("epochs", epochs)
        if rate is not None:
            checks.number("rate", rate, 0)
        if not self.is_fitted and lexicon is not None:
            self.fit(lexicon, 0)
        words = self.lexicon_ if lexicon is None else self._as_lexicon(lexicon)
        lessons = self._lessons(words)
        if all((words.words, words.phonemes) != (known.words, known.phonemes) for known in self.lexicons_):
            self._lexicons += (words,)
        return self._train(lessons, epochs, rate, callback, progress)

    def resume(self, epochs: int | None = None, *, progress: bool | Tick = False) -> Self:
        """Finish a `fit` that was interrupted or, given `epochs`, go on until that many are done in all."""
        left = self.epochs_left(epochs)
        self._planned_epochs = self.epochs_ + left
        return self.partial_fit(epochs=left, progress=progress)

    def epochs_left(self, epochs: int | None = None) -> int:
        """How many epochs `resume` would run."""
        done = self.epochs_
        return (
            max(0, self._planned_epochs - done)
            if epochs is None
            else checks.whole("epochs", epochs, done) - done
        )

    def present(self, items: Items, rate: float | None = None) -> Self:
        """Train on exactly these items, in order, from zero momentum."""
        self._require_fitted()
        self.network_.present(self._presentations(items), self._rate(self.epochs_) if rate is None else rate)
        return self

    def _train(
        self,
        lessons: tuple[Any, Schedule],
        epochs: int,
        rate: float | None,
        callback: Callable[[Self], object] | None,
        progress: bool | Tick,
    ) -> Self:
        examples, schedule = lessons
        numbers = range(self.epochs_, self.epochs_ + epochs)
        # A callback may read or write the weights, so the kernel hands them back after each epoch.
        runs = [numbers] if callback is None else (range(number, number + 1) for number in numbers)
        with progress_bar(f"Training ({self.kind})", epochs, progress) as tick:
            for run in runs:
                if run:
                    planned = ((schedule(n), self._rate(n) if rate is None else rate) for n in run)
                    self.network_.train(examples, planned, tick)
                if callback:
                    callback(self)
        return self

    def _require_fitted(self) -> None:
        if not self.is_fitted:
            raise NotFittedError(f"this {type(self).__name__} is not trained yet: call fit(lexicon) first")

    def to_state(self) -> State:
        return {
            "parameters": self.parameters,
            "network": self.network_.to_state(),
            "planned_epochs": self._planned_epochs,
            "coding": self._coding_state(),
            "lexicons": [lexicon.to_state() for lexicon in self.lexicons_],
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        model = cls(**state["parameters"])
        first, *later = map(Lexicon.from_state, state["lexicons"])
        model._lexicons = (first, *later)
        model._planned_epochs = checks.whole("planned_epochs", state["planned_epochs"])
        model._network = model._restore(state["coding"], state["network"])
        return model
