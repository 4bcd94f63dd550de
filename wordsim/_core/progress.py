"""Progress bars on standard error, shown only when asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Tick(Protocol):
    """Advances a bar, from any thread."""

    def __call__(self, steps: float = 1, /) -> object: ...


@contextmanager
def progress_bar(description: str, total: int, shown: bool | Tick) -> Iterator[Tick]:
    """Yield a function that advances a bar of `total` steps.

    Where `shown` is the tick of an outer bar, no bar is drawn, and all these steps make one step of that.
    """
    if callable(shown):
        yield lambda steps=1: shown(steps / total)
    elif not shown:
        yield lambda steps=1: None
    else:
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), redirect_stdout=False) as bar:
            task = bar.add_task(description, total=total)
            yield lambda steps=1: bar.advance(task, steps)
