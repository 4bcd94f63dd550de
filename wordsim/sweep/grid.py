"""Runs a sweep's jobs, and stores each as it finishes."""

import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from wordsim._core import parallel, storage
from wordsim._core.files import FilePath
from wordsim._core.progress import progress_bar
from wordsim._core.storage import State
from wordsim._core.version import VERSION
from wordsim.errors import InputError, WordsimWarning, listing
from wordsim.sweep.plan import Plan, read_plan
from wordsim.sweep.stacking import stacked
from wordsim.tables.stored_columns import column_state, stored_column

# Attributes of a stimulus sheet that say where it came from, and cannot change a result.
DESCRIPTIONS = ("name", "notes", "source")


def run_sweep(
    sweep: FilePath | Mapping[str, Any],
    out: FilePath | None = None,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Run every combination of parameters and seeds, and return one row for each of those and each item.

    Each finished job is stored under `out`, and is not run again. Jobs that fail are named in a warning,
    and listed in the table's `attrs["failures"]`.
    """
    if scheduler is not None and executor is not None:
        raise InputError("give executor or scheduler, not both")
    plan, settings = read_plan(sweep)
    store = JobStore(plan, out)
    done = {job: state for job, setting in enumerate(settings) if (state := store.find(setting)) is not None}
    waiting = [job for job in range(len(settings)) if job not in done]
    errors: dict[int, Exception] = {}
    with ExitStack() as stack:
        if scheduler is not None and waiting:
            executor = stack.enter_context(_cluster(scheduler))
        tick = stack.enter_context(progress_bar(f"Jobs ({len(done)} already done)", len(waiting), progress))
        finishing = parallel.as_finished(
            partial(_run, plan), [settings[job] for job in waiting], jobs, executor
        )
        for position, future in stack.enter_context(closing(finishing)):
            job = waiting[position]
            try:
                done[job] = future.result()
            except Exception as error:
                errors[job] = error
            else:
                store.keep(settings[job], done[job])
            tick()
    if not done:
        raise errors[0]
    items = pd.DataFrame() if plan.items is None else plan.items.reset_index(drop=True)
    tables = [pd.concat([items, *map(stored_column, done[job]["columns"])], axis=1) for job in sorted(done)]
    table = stacked(tables, [settings[job] for job in sorted(done)], items.shape[1], plan.prefix)
    failures = [f"{settings[job]}: {type(error).__name__}: {error}" for job, error in sorted(errors.items())]
    table.attrs["failures"] = failures
    if failures:
        message = f"{len(failures)} of {len(settings)} jobs failed, and have no rows: {listing(failures, 3)}"
        warnings.warn(message, WordsimWarning, stacklevel=2)
    return table


def _run(plan: Plan, setting: Mapping[str, Any]) -> State:
    return {"columns": [column_state(name, column) for name, column in plan.results(setting).items()]}


class JobStore:
    """Finished jobs, in files named for everything that went into them, so that none can be stale."""

    def __init__(self, plan: Plan, out: FilePath | None) -> None:
        self.folder = None if out is None else Path(out) / "jobs"
        if self.folder is None:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        lexicon, items = plan.lexicon, plan.items
        words = lexicon and lexicon.fingerprint
        sheet = None
        if items is not None:
            # The options that say which column is which travel in attrs.
            options = {name: repr(value) for name, value in items.attrs.items() if name not in DESCRIPTIONS}
            sheet = [options, *(column_state(name, column) for name, column in items.items())]
        self.shared = storage.fingerprint([VERSION, plan.kind, plan.prefix, words, sheet])

    def find(self, setting: Mapping[str, Any]) -> State | None:
        if self.folder is None:
            return None
        try:
            state: State = storage.read(self._path(self.folder, setting))["state"]
        except (FileNotFoundError, InputError):
            return None
        return state

    def keep(self, setting: Mapping[str, Any], state: State) -> None:
        if self.folder is not None:
            storage.write(self._path(self.folder, setting), "job", state)

    def _path(self, folder: Path, setting: Mapping[str, Any]) -> Path:
        return folder / f"{storage.fingerprint([self.shared, sorted(setting.items())])[:32]}.npz"


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            'a scheduler needs Dask: in the wordsim folder, run pip install ".[cluster]"'
        ) from error
    connect: Any = Client
    try:
        client = connect(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        versions = set(client.run(_version).values()) - {VERSION}
        if versions:
            raise InputError(
                f"workers have wordsim {listing(versions)}, not {VERSION}. Install the same on all"
            )
        yield client.get_executor(pure=False)


def _version() -> str:
    return VERSION
