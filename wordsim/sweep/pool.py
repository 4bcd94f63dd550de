"""One model under many seeds."""

import copy
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from numbers import Integral
from operator import methodcaller
from typing import Any, Self

import numpy as np
import pandas as pd

from wordsim import checks, limits, parallel
from wordsim.catalog import model_class
from wordsim.errors import InputError
from wordsim.learner import Learner
from wordsim.lexicons import Items, Lexicon
from wordsim.model import Model, Storable, joint_summary
from wordsim.progress import progress_bar
from wordsim.storage import State, fingerprint
from wordsim.sweep.stacking import item_columns, stacked


def seed_list(seeds: int | Iterable[int]) -> list[int]:
    """A count stands for the seeds from 1 to that count."""
    if isinstance(seeds, Integral | str) or not isinstance(seeds, Iterable):
        return list(range(1, checks.whole("seeds", seeds, 1, limits.SEEDS) + 1))
    listed = [checks.whole("each of seeds", seed) for seed in seeds]
    if not listed or len(set(listed)) < len(listed):
        raise InputError("seeds must be a count, or a list of different whole numbers")
    return listed


class Pool(Storable):
    """Copies of `model` that differ only in their seed. Each is the model that its seed gives alone."""

    kind = "pool"

    def __init__(self, model: Model, seeds: int | Iterable[int] = 10) -> None:
        if not isinstance(model, Model) or "seed" not in model.parameters:
            raise InputError(f"model must be a model with a seed, such as ReadingModel(), not {model!r:.80}")
        self.members: tuple[Any, ...] = tuple(model.with_parameters(seed=seed) for seed in seed_list(seeds))

    @property
    def seeds(self) -> list[int]:
        return [member.seed for member in self.members]

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members)

    def __repr__(self) -> str:
        return f"<Pool of {len(self)} seeds, the first being {self.members[0]!r}>"

    def summary(self) -> dict[str, object]:
        return joint_summary(self.members)

    def fit(
        self,
        lexicon: Items,
        epochs: int | None = None,
        *,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> Self:
        """Train every member afresh: on `jobs` threads, all cores by default, or on `executor`."""
        first = self._learners()[0]
        epochs = first.default_epochs() if epochs is None else checks.whole("epochs", epochs)
        words, before = first._as_lexicon(lexicon), self.members
        self.members = tuple(member.with_parameters() for member in before)
        try:
            return self._train("fit", (words, epochs), {}, epochs * len(self), jobs, executor, progress)
        except KeyboardInterrupt:
            # Members whose turn had not come are set up too, so that the pool can be saved and resumed.
            for member in self.members:
                if not member.is_fitted:
                    member._begin(words, epochs)
            raise
        except Exception:
            self.members = before
            raise

    def partial_fit(
        self,
        lexicon: Items | None = None,
        epochs: int = 1,
        *,
        rate: float | None = None,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> Self:
        """Go on training every member."""
        first = self._learners()[0]
        words, total = (
            None if lexicon is None else first._as_lexicon(lexicon),
            checks.whole("epochs", epochs) * len(self),
        )
        return self._train("partial_fit", (words, epochs), {"rate": rate}, total, jobs, executor, progress)

    def resume(
        self,
        epochs: int | None = None,
        *,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> Self:
        """Finish a `fit` that was interrupted or, given `epochs`, go on until each has done that many."""
        total = sum(member.epochs_left(epochs) for member in self._learners())
        return self._train("resume", (epochs,), {}, total, jobs, executor, progress)

    def score(
        self, items: Items, *, average: bool = False, jobs: int | None = None, **options: Any
    ) -> pd.DataFrame:
        """One row for each item and seed or, with `average`, one for each item with its means over seeds."""
        tables = self._each("score", items, jobs, options)
        if not checks.flag("average", average):
            return self._by_seed(tables, items, options)
        means: pd.DataFrame = tables[0].copy()
        for column in means.columns[item_columns(items) :]:
            if pd.api.types.is_numeric_dtype(means[column]):
                means[column] = np.mean(
                    [table[column].to_numpy(float, na_value=np.nan) for table in tables], 0
                )
        return means

    def pronounce(self, items: Items, *, jobs: int | None = None, **options: Any) -> pd.DataFrame:
        """Every reader's pronunciations."""
        return self._by_seed(self._each("pronounce", items, jobs, options | {"jobs": 1}), items, options)

    def recognize(self, items: Items, *, jobs: int | None = None, **options: Any) -> pd.DataFrame:
        """Every lexical network's responses."""
        return self._by_seed(self._each("recognize", items, jobs, options | {"jobs": 1}), items, options)

    def best(self, validation: Items, keep: int = 1, *, jobs: int | None = None) -> Self:
        """A pool of the `keep` members with the lowest loss on these items, the best first."""
        checks.whole("keep", keep, 1, len(self))
        ranks = np.argsort(self._each("loss", validation, jobs, {}), kind="stable")
        return self._of([copy.deepcopy(self.members[rank]) for rank in ranks[:keep]])

    def averaged(self) -> Any:
        """The members as one model, which averages their predictions."""
        return self._method("average")(self.members)

    def _learners(self) -> tuple[Learner[Any], ...]:
        if not isinstance(self.members[0], Learner):
            raise InputError(f"a pool of {type(self.members[0]).__name__} does not learn from a lexicon")
        return self.members

    def _method(self, name: str) -> Callable[..., Any]:
        method: Callable[..., Any] | None = getattr(self.members[0], name, None)
        if not callable(method):
            raise InputError(f"this is a pool of {type(self.members[0]).__name__}, which has no {name}()")
        return method

    def _each(self, name: str, items: Items, jobs: int | None, options: dict[str, Any]) -> list[Any]:
        self._method(name)
        return parallel.run(methodcaller(name, items, **options), self.members, jobs)

    def _by_seed(self, tables: list[pd.DataFrame], items: Items, options: dict[str, Any]) -> pd.DataFrame:
        labels = [{"seed": seed} for seed in self.seeds]
        return stacked(tables, labels, item_columns(items), options.get("prefix", ""))

    def _train(
        self,
        method: str,
        arguments: tuple[Lexicon | int | None, ...],
        options: dict[str, Any],
        epochs: int,
        jobs: int | None,
        executor: Executor | None,
        progress: bool,
    ) -> Self:
        members = list(self._learners())
        # Members in other processes cannot report each epoch, so there the bar counts members.
        nearby = executor is None or isinstance(executor, ThreadPoolExecutor)
        with progress_bar(
            f"Training {len(self)} networks", epochs if nearby else len(self), progress
        ) as tick:
            train = methodcaller(method, *arguments, **options, progress=tick if nearby else False)
            with closing(parallel.as_finished(train, self.members, jobs, executor)) as finishing:
                for position, future in finishing:
                    members[position] = future.result()
                    self.members = tuple(members)
                    if not nearby:
                        tick()
        return self

    @classmethod
    def _of(cls, members: Iterable[Any]) -> Self:
        pool = cls.__new__(cls)
        pool.members = tuple(members)
        seed_list(pool.seeds)
        return pool

    def to_state(self) -> State:
        states = [member.to_state() for member in self.members]
        # The lexicon, above all, need be stored only once.
        shared = {
            key: value
            for key, value in states[0].items()
            if key.startswith("lexicon") and len({fingerprint(state[key]) for state in states}) == 1
        }
        own = [{key: value for key, value in state.items() if key not in shared} for state in states]
        return {"member_kind": self.members[0].kind, "shared": shared, "members": own}

    @classmethod
    def from_state(cls, state: State) -> Self:
        stored = model_class(state["member_kind"])
        return cls._of(stored.from_state(state["shared"] | own) for own in state["members"])
