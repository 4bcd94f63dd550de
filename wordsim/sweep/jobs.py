"""A sweep's jobs: what each one does, and the files that keep their results."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from wordsim._core import storage
from wordsim._core.files import FilePath
from wordsim._core.storage import State
from wordsim._core.version import VERSION
from wordsim.errors import InputError, collected_warnings
from wordsim.lexicons import Lexicon, ResolvedItems
from wordsim.neighbors import neighbor_effects
from wordsim.tables import column_state


@dataclass(frozen=True, eq=False)
class Job:
    """One cell of the grid.

    `labels` are its columns in the table. `settings` make its model, with each file's contents in place of
    its name. `damage` has the arguments of each verb, such as lesion, that then gives a changed copy.
    """

    labels: dict[str, Any]
    settings: dict[str, Any]
    damage: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    """What all jobs share. This one runs the eight neighbour effects, which need nothing but settings."""

    prefix: str = ""
    version: str = VERSION

    @property
    def item_table(self) -> pd.DataFrame:
        """The columns that go before each job's own."""
        return pd.DataFrame()

    def contents(self) -> list[object]:
        """All that bears on a result, beside a job's own settings."""
        return [self.version, self.prefix]

    def run(self, jobs: Sequence[Job]) -> list[State | Exception]:
        """Run jobs that differ only in their damage. Give each one's columns and warnings, or its error."""
        if self.version != VERSION:
            raise InputError(f"a worker has wordsim {VERSION}, not {self.version}. Install the same on all")
        with collected_warnings() as of_model:
            model = self._model(jobs[0].settings)
        outcomes: list[State | Exception] = []
        for job in jobs:
            try:
                with collected_warnings() as of_job:
                    state = self._results(model, job)
                outcomes.append(state | {"warnings": of_model + of_job})
            except Exception as error:
                outcomes.append(error)
        return outcomes

    def _model(self, settings: Mapping[str, Any]) -> Any:
        return None

    def _results(self, model: Any, job: Job) -> State:
        table = neighbor_effects(pd.DataFrame([job.settings])).drop(columns="setting")
        return {"columns": _columns(table), "has_items": True}


@dataclass(frozen=True, kw_only=True)
class ItemTask(Task):
    """Makes a model on a lexicon, and has it answer for items."""

    model_class: Any
    lexicon: Lexicon
    items: ResolvedItems
    verb: str
    options: dict[str, Any]

    @property
    def item_table(self) -> pd.DataFrame:
        return self.items.frame.reset_index(drop=True)

    def contents(self) -> list[object]:
        options = {name: _contents(value) for name, value in self.options.items()}
        inputs = _contents(self.lexicon), _contents(self.items.frame)
        return [*super().contents(), self.model_class.kind, self.verb, options, inputs]

    def _model(self, settings: Mapping[str, Any]) -> Any:
        return self.model_class.build(self.lexicon, **settings)

    def _results(self, model: Any, job: Job) -> State:
        for verb, arguments in job.damage.items():
            model = getattr(model, verb)(**arguments)
        # A copy forgets what was looked up, so that each job gives its own warnings about the items.
        table: pd.DataFrame = getattr(model, self.verb)(
            copy.copy(self.items), prefix=self.prefix, **self.options
        )
        # The items are the same for every job, and need not be stored, unless the verb repeats them.
        has_items = not table.index.equals(self.items.frame.index)
        own = table if has_items else table.iloc[:, self.items.frame.shape[1] :]
        return {"columns": _columns(own), "has_items": has_items}


def _columns(table: pd.DataFrame) -> list[State]:
    return [column_state(name, column) for name, column in table.items()]


def _contents(value: object) -> object:
    if isinstance(value, Lexicon):
        return {key: part for key, part in value.to_state().items() if key not in ("name", "notes")}
    return _columns(value) if isinstance(value, pd.DataFrame) else value


class JobStore:
    """Finished jobs, in files named for everything that went into them, so that none can be stale."""

    def __init__(self, task: Task, out: FilePath) -> None:
        self.folder = Path(out) / "jobs"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.shared = storage.fingerprint(task.contents())

    def find(self, job: Job) -> State | None:
        """The job's result, unless it is missing or damaged."""
        try:
            state: State = storage.read(self._path(job))["state"]
        except (FileNotFoundError, InputError):
            return None
        return state

    def keep(self, job: Job, state: State) -> None:
        """Store a job's result."""
        storage.write(self._path(job), "job", state)

    def _path(self, job: Job) -> Path:
        digest = storage.fingerprint([self.shared, sorted(job.settings.items()), job.damage])
        return self.folder / f"{digest[:32]}.npz"
