"""Clusters stop a job with SIGTERM, and a closed terminal with SIGHUP. Both must lose no more than Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Windows has no SIGHUP.
STOPS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def _handled(handler: Callable[[int, object], None]) -> Iterator[None]:
    # Only the main thread may set handlers. A signal that is ignored, as under nohup, stays so.
    heard = STOPS if threading.current_thread() is threading.main_thread() else []
    before = {
        number: signal.signal(number, handler)
        for number in heard
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


@contextmanager
def stopping_like_ctrl_c() -> Iterator[None]:
    """The first such signal raises KeyboardInterrupt, and the status is then 128 plus its number."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        # A scheduler or a shell often sends two, and the second must not cut short the tidying up.
        if len(received) == 1 or number == signal.SIGINT:
            raise KeyboardInterrupt

    with _handled(interrupt):
        try:
            yield
        finally:
            if received:
                sys.exit(128 + received[0])


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold such signals back until the block is done, as while trained weights are saved."""
    held: list[int] = []
    with _handled(lambda number, _: held.append(number)):
        yield
    if held:
        signal.raise_signal(held[0])
