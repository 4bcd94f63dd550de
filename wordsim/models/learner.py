"""Models that learn a lexicon over epochs: fitting, going on, and storing how far they have come."""

from collections.abc import Callable
from typing import Any, Generic, Self, TypeVar

from numpy.typing import ArrayLike

from wordsim._core import checks
from wordsim._core.progress import Tick, progress_bar
from wordsim._core.storage import State
from wordsim.lexicons import Items, Lexicon
from wordsim.models.contract import Gives, verb
from wordsim.models.trainable import Trainable
from wordsim.networks.network import Network

NetworkT = TypeVar("NetworkT", bound=Network[Any])

# Gives the rows to present, in order, in the epoch with this number (from 0).
Schedule = Callable[[int], ArrayLike]


class Learner(Trainable, Generic[NetworkT]):
    """A network with a coding of words. Subclasses supply the methods that raise NotImplementedError."""

    _network: NetworkT
    _planned_epochs: int

    def _default_epochs(self) -> int:
        """How long `fit` trains. It is asked after `_new_network`, so it may depend on the lexicon."""
        raise NotImplementedError

    def _new_network(self, lexicon: Lexicon) -> NetworkT:
        """Work out the coding and the frequency scale from `lexicon`, and return an untrained network."""
        raise NotImplementedError

    def _lessons(self, lexicon: Lexicon) -> tuple[Any, Schedule]:
        """The network's examples for `lexicon`, and their schedule."""
        raise NotImplementedError

    def _presentations(self, items: Items) -> Any:
        """The network's examples for exactly these items."""
        raise NotImplementedError

    def _coding_state(self) -> State:
        """What `_new_network` worked out, for the model file."""
        raise NotImplementedError

    def _restore(self, coding: State, network: State) -> NetworkT:
        """Take back `_coding_state`, and return the stored network once it is known to fit that coding."""
        raise NotImplementedError

    def _rate(self, epoch: int) -> float:
        return self.network_.rate

    def _run_epochs(
        self, lessons: tuple[Any, Schedule], numbers: range, rate: float | None, tick: Tick
    ) -> None:
        """Run the epochs with these numbers, from 0. They must not depend on how a run is cut into calls."""
        examples, schedule = lessons
        epochs = ((schedule(number), self._rate(number) if rate is None else rate) for number in numbers)
        self.network_.train(examples, epochs, tick)

    @property
    def network_(self) -> NetworkT:
        """The network underneath, which works on arrays."""
        self._require_fitted()
        return self._network

    @property
    def epochs_(self) -> int:
        """The number of epochs done."""
        return self.network_.epochs_

    @property
    def trials_(self) -> int:
        """The number of patterns presented."""
        return self.network_.trials_

    def summary(self) -> dict[str, object]:
        done = {"epochs": self.epochs_, "trials": self.trials_} if self.is_fitted else {}
        return super().summary() | done

    def _start(self, lexicon: Lexicon) -> None:
        self._network = self._new_network(lexicon)
        self._planned_epochs = self._default_epochs()

    def prepare(self, lexicon: Items, epochs: int | None = None) -> Self:
        """Start afresh on a lexicon, and leave the training to `resume`.

        Parameters
        ----------
        lexicon : Lexicon, DataFrame or list of str
            If it cannot be used, the model stays as it was.
        epochs : int, optional
            Where `resume` is to stop. The default depends on the model and the lexicon.

        Returns
        -------
        self
        """
        planned = None if epochs is None else checks.whole("epochs", epochs)
        super().prepare(lexicon)
        if planned is not None:
            self._planned_epochs = planned
        return self

    def fit(
        self,
        lexicon: Items,
        epochs: int | None = None,
        *,
        callback: Callable[[Self], object] | None = None,
        progress: bool | Tick = False,
    ) -> Self:
        """Start afresh, and learn a lexicon.

        Parameters
        ----------
        lexicon : Lexicon, DataFrame or list of str
            If it cannot be used, the model stays as it was.
        epochs : int, optional
            The default depends on the model and the lexicon.
        callback : callable, optional
            Is given the model after each epoch.
        progress : bool
            Whether to show a bar on standard error.

        Returns
        -------
        self
        """
        fresh = self.with_parameters().prepare(lexicon, epochs)
        lessons = fresh._lessons(fresh.lexicon_)
        self.__dict__ = dict(vars(fresh))
        return self._train(lessons, self._planned_epochs, None, callback, progress)

    @verb(Gives.TRAINING)
    def partial_fit(
        self,
        lexicon: Items | None = None,
        epochs: int = 1,
        *,
        rate: float | None = None,
        callback: Callable[[Self], object] | None = None,
        progress: bool | Tick = False,
    ) -> Self:
        """Go on training, with the schedule and the frequency scale of `fit`.

        Parameters
        ----------
        lexicon : Lexicon, DataFrame or list of str, optional
            The default is the lexicon of `fit`.
        epochs : int
            How many more epochs to run.
        rate : float, optional
            A learning rate to use in place of the schedule's.
        callback : callable, optional
            Is given the model after each epoch.
        progress : bool
            Whether to show a bar on standard error.

        Returns
        -------
        self
        """
        checks.whole("epochs", epochs)
        if rate is not None:
            checks.number("rate", rate, 0)
        if not self.is_fitted and lexicon is not None:
            self.fit(lexicon, 0)
        words = self.lexicon_ if lexicon is None else self.as_lexicon(lexicon)
        lessons = self._lessons(words)
        if all((words.words, words.phonemes) != (known.words, known.phonemes) for known in self.lexicons_):
            self._lexicons += (words,)
        return self._train(lessons, epochs, rate, callback, progress)

    @verb(Gives.TRAINING)
    def resume(self, epochs: int | None = None, *, progress: bool | Tick = False) -> Self:
        """Finish a `fit` that was interrupted, or go on to a given epoch.

        Parameters
        ----------
        epochs : int, optional
            How many epochs are to be done in all. The default is the number that `fit` was to run.
        progress : bool
            Whether to show a bar on standard error.

        Returns
        -------
        self
        """
        done = self.epochs_
        last = max(done, self._planned_epochs) if epochs is None else checks.whole("epochs", epochs, done)
        self._planned_epochs = last
        return self.partial_fit(epochs=last - done, progress=progress)

    @verb(Gives.TRAINING)
    def present(self, items: Items, rate: float | None = None, *, progress: bool | Tick = False) -> Self:
        """Learn exactly these items, in order, from zero momentum. This does not count as an epoch.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
        rate : float, optional
            A learning rate to use in place of the schedule's.
        progress : bool
            Whether to show a bar on standard error.

        Returns
        -------
        self
        """
        self._require_fitted()
        with progress_bar("Presenting", 1, progress) as tick:
            self.network_.present(
                self._presentations(items), self._rate(self.epochs_) if rate is None else rate
            )
            tick()
        return self

    def _train(
        self,
        lessons: tuple[Any, Schedule],
        epochs: int,
        rate: float | None,
        callback: Callable[[Self], object] | None,
        progress: bool | Tick,
    ) -> Self:
        numbers = range(self.epochs_, self.epochs_ + epochs)
        # A callback may read or write the weights, so the kernel hands them back after each epoch.
        runs = [numbers] if callback is None else (range(number, number + 1) for number in numbers)
        with progress_bar(f"Training ({self.kind})", epochs, progress) as tick:
            for run in runs:
                if run:
                    self._run_epochs(lessons, run, rate, tick)
                if callback:
                    callback(self)
        return self

    @classmethod
    def build(cls, lexicon: Lexicon, **settings: Any) -> Self:
        epochs = settings.pop("epochs", None)
        return cls.unfitted(lexicon, **settings).fit(lexicon, epochs)

    def rebuilt(self, **changes: Any) -> Self:
        epochs = changes.pop("epochs", self.epochs_)
        return self.with_parameters(**changes).fit(self.lexicon_, epochs)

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
