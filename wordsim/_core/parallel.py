"""Independent jobs on all cores, which Ctrl-C can stop."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from wordsim._core import checks
from wordsim.errors import InputError

Argument = TypeVar("Argument")
Result = TypeVar("Result")

# Only the main thread hears Ctrl-C. It tells the workers through these events, one for each enclosing call.
_stops: ContextVar[tuple[threading.Event, ...]] = ContextVar("stops", default=())
# What `jobs=None` means here, where it is not every core. A job already has its share, and so gets 1.
_default_threads: ContextVar[int | None] = ContextVar("default_threads", default=None)
# Windows cannot interrupt a wait that has no time limit.
POLL_SECONDS = 0.1


def checkpoint() -> None:
    """Called between the chunks of a long loop: ends it if its job was cancelled."""
    for stop in _stops.get():
        if stop.is_set():
            raise CancelledError


def cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def workers(jobs: int | None) -> int:
    """The number of threads to use: `jobs`, or by default every core that is not in use by wordsim."""
    if jobs is None:
        return _default_threads.get() or cores()
    return checks.whole("jobs", jobs, 1)


@contextmanager
def default_threads(jobs: int | None) -> Iterator[None]:
    """Within this block, calls that are given no `jobs` use this many threads."""
    before = _default_threads.set(workers(jobs))
    try:
        yield
    finally:
        _default_threads.reset(before)


def as_finished(
    function: Callable[[Argument], Result],
    arguments: Iterable[Argument],
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Generator[tuple[int, Future[Result]], None, None]:
    """Yield each argument's position and finished future. Closing the generator cancels the rest."""
    threads = workers(jobs)
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    stop = threading.Event()
    # Threads are enough, since the kernels release the GIL.
    runner = executor or ThreadPoolExecutor(threads)
    threaded = isinstance(runner, ThreadPoolExecutor)
    task = partial(_as_job, (*_stops.get(), stop) if threaded else (), function)
    waiting: dict[Future[Result], int] = {}
    finished: SimpleQueue[Future[Result]] = SimpleQueue()
    try:
        for position, argument in enumerate(arguments):
            future = runner.submit(partial(copy_context().run, task) if threaded else task, argument)
            waiting[future] = position
            future.add_done_callback(finished.put)
        while waiting:
            try:
                future = finished.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            yield waiting.pop(future), future
    finally:
        stop.set()
        running = [future for future in waiting if not future.cancel()]
        if threaded:
            wait(running)
        if executor is None:
            runner.shutdown()


def run(
    function: Callable[[Argument], Result],
    arguments: Iterable[Argument],
    jobs: int | None = None,
    executor: Executor | None = None,
    tick: Callable[[], object] | None = None,
) -> list[Result]:
    """Return `function` of each argument, in order, and call `tick` as each one finishes."""
    results = {}
    with closing(as_finished(function, arguments, jobs, executor)) as finishing:
        for position, future in finishing:
            results[position] = future.result()
            if tick:
                tick()
    return [results[position] for position in range(len(results))]


def in_chunks(work: Callable[[slice], Result], rows: int, size: int, jobs: int | None = None) -> list[Result]:
    """Return `work` of each slice of `size` rows, in order. A single slice is not worth a thread."""
    chunks = [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
    if workers(jobs) > 1 and len(chunks) > 1:
        return run(work, chunks, jobs)
    results = []
    for chunk in chunks:
        checkpoint()
        results.append(work(chunk))
    return results


def _as_job(
    stops: tuple[threading.Event, ...], function: Callable[[Argument], Result], argument: Argument
) -> Result:
    before = _stops.set(stops)
    try:
        checkpoint()
        with default_threads(1):
            return function(argument)
    finally:
        _stops.reset(before)
