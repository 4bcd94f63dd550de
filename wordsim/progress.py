"""Progress bars on standard error, shown only when asked for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Tick = Callable[[], object]


@contextmanager
def progress_bar(description: str, total: int, shown: bool | Tick) -> Iterator[Tick]:
    """Yield a function that advances the bar by one step, from any thread.

    Where `shown` is itself such a function, the steps go to it, and no bar is drawn.
    """
    if callable(shown) or not shown:
        yield shown if callable(shown) else lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)
