"""Runs a sweep's jobs, here or on a cluster, and gathers their table."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from typing import Any

import pandas as pd

from wordsim._core import parallel
from wordsim._core.files import FilePath
from wordsim._core.progress import progress_bar
from wordsim._core.storage import State
from wordsim._core.version import VERSION
from wordsim.errors import InputError, listing, warn
from wordsim.sweep.jobs import Job, JobStore, Task
from wordsim.sweep.plan import Plan, read_plan
from wordsim.sweep.stacking import stacked
from wordsim.tables import stored_column


def run_sweep(
    sweep: FilePath | Mapping[str, Any] | Plan,
    out: FilePath | None = None,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Run every combination of parameters and seeds.

    Parameters
    ----------
    sweep : str, path or dict
        A TOML file, or a dict with the same keys, in which `lexicon` and `items` may be objects.
    out : str or path, optional
        A folder that keeps each finished job, so that it is not run again.
    jobs : int, optional
        The number of threads. The default is one for each core.
    executor : concurrent.futures.Executor, optional
        Where to run, in place of threads.
    scheduler : str, optional
        The address of a Dask scheduler to run on.
    progress : bool
        Whether to show a bar on standard error.

    Returns
    -------
    DataFrame
        A row for each job and item: the items' columns, the parameters, `seed`, and the results. Jobs that
        fail have no rows. They are named in a warning, and listed in ``attrs["failures"]``.

    Examples
    --------
    >>> sweep = {"model": "ngram", "items": ["s t r ɑ n t"], "parameters": {"order": [2, 3]}}
    >>> run_sweep(sweep)["order"].tolist()
    [2, 3]
    """
    if scheduler is not None and executor is not None:
        raise InputError("give executor or scheduler, not both")
    plan = sweep if isinstance(sweep, Plan) else read_plan(sweep)
    store = None if out is None else JobStore(plan.task, out)
    every_job = list(chain.from_iterable(plan.batches))
    outcomes: dict[Job, State | Exception] = {
        job: state for job in every_job if store and (state := store.find(job)) is not None
    }
    waiting = [left for batch in plan.batches if (left := [job for job in batch if job not in outcomes])]
    with ExitStack() as stack:
        if scheduler is not None and waiting:
            executor = stack.enter_context(_cluster(scheduler))
        tick = stack.enter_context(
            progress_bar(f"Jobs ({len(outcomes)} already done)", len(waiting), progress)
        )
        finishing = parallel.as_finished(plan.task.run, waiting, jobs, executor)
        for position, future in stack.enter_context(closing(finishing)):
            batch = waiting[position]
            try:
                found = future.result()
            except Exception as error:
                found = [error] * len(batch)
            for job, outcome in zip(batch, found, strict=True):
                outcomes[job] = outcome
                if store and not isinstance(outcome, Exception):
                    store.keep(job, outcome)
            tick()
    return _gathered(plan.task, {job: outcomes[job] for job in every_job})


def _gathered(task: Task, outcomes: Mapping[Job, State | Exception]) -> pd.DataFrame:
    errors = {job: outcome for job, outcome in outcomes.items() if isinstance(outcome, Exception)}
    done = {job: outcome for job, outcome in outcomes.items() if not isinstance(outcome, Exception)}
    if not done:
        raise next(iter(errors.values()))
    items = task.item_table
    tables = [_with_items(items, state) for state in done.values()]
    table = stacked(tables, [job.labels for job in done], items.shape[1], task.prefix)

    warned: dict[str, list[Job]] = {}
    for job, state in done.items():
        for message in dict.fromkeys(state["warnings"]):
            warned.setdefault(message, []).append(job)
    for message, some in warned.items():
        warn(
            message
            if len(some) == len(outcomes) > 1
            else f"in {listing((job.labels for job in some), 3)}: {message}"
        )
    failures = [f"{job.labels}: {type(error).__name__}: {error}" for job, error in errors.items()]
    table.attrs["failures"] = failures
    if failures:
        warn(f"{len(failures)} of {len(outcomes)} jobs failed, and have no rows: {listing(failures, 3)}")
    return table


def _with_items(items: pd.DataFrame, state: State) -> pd.DataFrame:
    columns = list(map(stored_column, state["columns"]))
    return pd.concat(columns if state["has_items"] else [items, *columns], axis=1)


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
        # Each job checks this too, for the workers that join later.
        versions = set(client.run(_version).values())
        if others := versions - {VERSION}:
            raise InputError(
                f"workers have wordsim {listing(others)}, not {VERSION}. Install the same on all"
            )
        if not versions:
            warn(f"the scheduler at {address} has no workers: waiting for one to join")
        yield client.get_executor(pure=False)


def _version() -> str:
    return VERSION
