"""One model under many seeds."""

import copy
import inspect
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from functools import partial, update_wrapper
from numbers import Integral
from operator import methodcaller
from typing import Any, Self

import numpy as np
import pandas as pd

from wordsim._core import checks, limits, parallel
from wordsim._core.catalog import model_class
from wordsim._core.model import Model, joint_summary
from wordsim._core.progress import progress_bar
from wordsim._core.storage import State, array_bytes, fingerprint
from wordsim.errors import InputError, MissingVerbError, listing
from wordsim.lexicons import Items, Lexicon
from wordsim.models import Gives, Prediction, WordModel
from wordsim.sweep.stacking import over_seeds, stacked

# A note may need a pass over the lexicon, so only the first few members give theirs.
MEMBERS_NOTED = 4


def seed_list(seeds: int | Iterable[int]) -> list[int]:
    """A count stands for the seeds from 1 to that count."""
    if isinstance(seeds, Integral | str) or not isinstance(seeds, Iterable):
        return list(range(1, checks.whole("seeds", seeds, 1, limits.SEEDS) + 1))
    listed = [checks.whole("each of seeds", seed) for seed in seeds]
    if not listed or len(set(listed)) < len(listed):
        raise InputError("seeds must be a count, or a list of different whole numbers")
    return listed


class Pool(WordModel):
    """Copies of a model that differ only in their seed. Each is the model that its seed gives alone.

    A pool has every verb of its members, with the same arguments, and `jobs` for the number of cores.

    - Tables, as from `score`, `pronounce` and `recognize`, are stacked, with a column `seed`. With
      ``average=True`` an item has one row: the mean of each number, and the commonest of each text.
    - `fit`, `partial_fit`, `resume` and `present` train every member, and also take an `executor`.
    - `lesion` and `add_noise` give another pool.
    - Numbers and arrays, as from `loss`, come in a dict by seed.
    - `generate` and `successors` answer once, from the `averaged` model.

    Parameters
    ----------
    model : model
        Any model of words that has a `seed`. What it has learned is not copied.
    seeds : int or list of int
        A count stands for the seeds from 1 to that count.

    Attributes
    ----------
    members : tuple of models

    Examples
    --------
    >>> import wordsim as ws
    >>> pool = Pool(ws.ReadingModel(hidden=20), seeds=2).fit(ws.lexicons.english(), epochs=2)
    >>> pool.score(["mint", "pint"])["seed"].tolist()
    [1, 1, 2, 2]
    """

    kind = "pool"

    def __init__(self, model: WordModel, seeds: int | Iterable[int] = 10) -> None:
        if not isinstance(model, WordModel) or not isinstance(model, Model) or "seed" not in model.parameters:
            raise InputError(f"model must be a model with a seed, such as ReadingModel(), not {model!r:.80}")
        self.members: tuple[Any, ...] = tuple(model.with_parameters(seed=seed) for seed in seed_list(seeds))

    @property
    def seeds(self) -> list[int]:
        """The members' seeds, in order."""
        return [member.seed for member in self.members]

    @property
    def _first(self) -> WordModel:
        first: WordModel = self.members[0]
        return first

    @property
    def verbs(self) -> dict[str, Gives]:
        return self._first.verbs

    @property
    def runs(self) -> tuple[Any, ...]:
        return self.members

    @property
    def prediction(self) -> Prediction:
        return self._first.prediction

    @property
    def input_form(self) -> str:
        return self._first.input_form

    @property
    def listed_as(self) -> str:
        return self._first.listed_as

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        return self._first.lexicons_

    @property
    def phonemes_(self) -> tuple[str, ...]:
        return self._first.phonemes_

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self._first.settings.items() if name != "seed"}

    def __len__(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members)

    def __repr__(self) -> str:
        return f"<Pool of {len(self)} seeds, the first being {self._first!r}>"

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.verbs]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        # Copying and unpickling ask for attributes before there are members.
        if name.startswith("_") or name == "members":
            raise AttributeError(name)
        runners: dict[Gives, Callable[..., Any]] = {
            Gives.ITEM_ROWS: self._item_rows,
            Gives.TABLE: self._tables,
            Gives.VALUE: self._values,
            Gives.COPY: self._copies,
            Gives.TRAINING: self._train,
            Gives.JOINT: self._joint,
        }
        pooled = partial(runners[self._gives(name)], name)
        update_wrapper(pooled, getattr(self._first, name), updated=())
        pooled.__doc__ = inspect.getdoc(getattr(self._first, name))
        return pooled

    def summary(self) -> dict[str, object]:
        return joint_summary(self.members)

    def fit(
        self,
        lexicon: Items,
        *arguments: Any,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: bool = False,
        **options: Any,
    ) -> Self:
        """Train every member afresh.

        Parameters
        ----------
        lexicon : Lexicon, DataFrame or list of str
            If it cannot be used, the pool stays as it was.
        *arguments, **options
            The rest of the members' own `fit`, such as `epochs`.
        jobs : int, optional
            The number of threads. The default is one for each core.
        executor : concurrent.futures.Executor, optional
            Where to train, in place of threads.
        progress : bool
            Whether to show a bar on standard error.

        Returns
        -------
        self
        """
        self._gives("fit")
        before = self.members
        words = before[0].as_lexicon(lexicon)
        self._check_size(words)
        self.members = tuple(member.with_parameters() for member in before)
        try:
            return self._train(
                "fit", words, *arguments, jobs=jobs, executor=executor, progress=progress, **options
            )
        except KeyboardInterrupt:
            # Members whose turn had not come are set up too, so that the pool can be saved and resumed.
            options.pop("callback", None)
            for member in self.members:
                if not member.is_fitted:
                    member.prepare(words, *arguments, **options)
            raise
        except Exception:
            self.members = before
            raise

    def best(self, validation: Items, keep: int = 1, *, jobs: int | None = None) -> Self:
        """Choose the members with the lowest loss.

        Parameters
        ----------
        validation : list of str, DataFrame or Lexicon
            The items to choose by. They can no longer test the result.
        keep : int
            How many members to keep.
        jobs : int, optional
            The number of threads. The default is one for each core.

        Returns
        -------
        Pool
            Copies of those members, the best first.
        """
        checks.whole("keep", keep, 1, len(self))
        ranks = np.argsort(list(self.loss(self._resolve(validation), jobs=jobs).values()), kind="stable")
        return self._of([copy.deepcopy(self.members[rank]) for rank in ranks[:keep]])

    def averaged(self) -> Any:
        """Join the members into one model, which averages their predictions.

        Returns
        -------
        model
            It has the members' verbs for answering, and does not learn.
        """
        return self._first.average(self.members)

    def rivals(self) -> dict[str, WordModel]:
        return self._first.rivals()

    def training_notes(self) -> list[str]:
        notes = self._of(self.members[:MEMBERS_NOTED])._values("training_notes")
        every = dict.fromkeys(note for own in notes.values() for note in own)
        common = [note for note in every if all(note in own for own in notes.values())]
        return common + [
            f"Seed {seed}: {note}" for seed, own in notes.items() for note in own if note not in common
        ]

    def rebuilt(self, **changes: Any) -> Self:
        return self._copies("rebuilt", **changes)

    def _check_size(self, words: Lexicon) -> None:
        each = array_bytes(self.members[0].with_parameters().prepare(words).to_state())
        if each * len(self) > max(each, limits.POOL_BYTES):
            raise InputError(
                f"{len(self):,} seeds would take {each * len(self) / 1e9:.1f} GB, past a pool's limit of "
                f"{limits.POOL_BYTES / 1e9:g} GB. Use at most {limits.POOL_BYTES // each or 1:,}, "
                "or a sweep, which keeps the scores and not the models"
            )

    def _gives(self, name: str) -> Gives:
        if name not in self.verbs:
            raise MissingVerbError(
                f"this is a pool of {type(self._first).__name__}, which has no {name}(). "
                f"It has {listing(self.verbs, 20)}"
            )
        return self.verbs[name]

    def _values(
        self, name: str, /, *arguments: Any, jobs: int | None = None, **options: Any
    ) -> dict[int, Any]:
        def answer(member: WordModel) -> Any:
            value = getattr(member, name)(*arguments, **options)
            member._drop_caches()
            return value

        found = parallel.run(answer, self.members, jobs)
        return dict(zip(self.seeds, found, strict=True))

    def _item_rows(
        self, name: str, /, items: Items, *arguments: Any, average: bool = False, **options: Any
    ) -> pd.DataFrame:
        resolved = self._resolve(items)
        tables = list(self._values(name, resolved, *arguments, **options).values())
        if checks.flag("average", average):
            return over_seeds(tables, range(resolved.frame.shape[1]))
        return self._by_seed(tables, resolved.frame.shape[1], options.get("prefix", ""))

    def _tables(self, name: str, /, *arguments: Any, average: bool = False, **options: Any) -> pd.DataFrame:
        tables = list(self._values(name, *arguments, **options).values())
        if checks.flag("average", average):
            return over_seeds(
                tables, [place for place, kind in enumerate(tables[0].dtypes) if kind.kind != "f"]
            )
        return self._by_seed(tables, 0, "")

    def _by_seed(self, tables: list[pd.DataFrame], item_columns: int, prefix: str) -> pd.DataFrame:
        return stacked(tables, [{"seed": seed} for seed in self.seeds], item_columns, prefix)

    def _copies(self, name: str, /, *arguments: Any, **options: Any) -> Self:
        return self._of(self._values(name, *arguments, **options).values())

    def _joint(self, name: str, /, *arguments: Any, **options: Any) -> Any:
        return getattr(self.averaged(), name)(*arguments, **options)

    def _train(
        self,
        name: str,
        /,
        *arguments: Any,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: bool = False,
        **options: Any,
    ) -> Self:
        members = list(self.members)
        # Members in other processes cannot report each epoch, so there the bar moves as they finish.
        nearby = executor is None or isinstance(executor, ThreadPoolExecutor)
        with progress_bar(f"Training {len(self)} networks", len(self), progress) as tick:
            train = methodcaller(name, *arguments, **options, progress=tick if nearby else False)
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
            if key in ("lexicon", "lexicons") and len({fingerprint(state[key]) for state in states}) == 1
        }
        own = [_without(state, shared) for state in states]
        return {"member_kind": self._first.kind, "shared": shared, "members": own}

    @classmethod
    def upgraded(cls, state: State, stored_format: int) -> State:
        stored = model_class(state["member_kind"])
        members = [stored.upgraded(state["shared"] | own, stored_format) for own in state["members"]]
        return state | {"members": [_without(member, state["shared"]) for member in members]}

    @classmethod
    def from_state(cls, state: State) -> Self:
        stored, shared = model_class(state["member_kind"]), dict(state["shared"])
        members: list[Any] = []
        for own in state["members"]:
            members.append(stored.from_state(shared | own))
            # The others can then hold the first one's lexicons, and need not read them again.
            known = {"lexicon": members[0].lexicon_, "lexicons": members[0].lexicons_}
            shared = {key: known[key] for key in shared}
        return cls._of(members)


def _without(state: State, shared: State) -> State:
    return {key: value for key, value in state.items() if key not in shared}
