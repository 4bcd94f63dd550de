"""The errors and warnings that wordsim raises on purpose."""

import inspect
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Python's own record of warnings is shared by all threads, so it cannot tell which job gave one.
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class InputError(ValueError):
    """A wrong argument, item or file. The message names it and says what to do.

    Parameters
    ----------
    message : str
    options : iterable of str
        The keyword arguments that would settle it, such as "encoding". The command line names their flags.
    """

    def __init__(self, message: str, *, options: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.options = tuple(options)


class NotFittedError(InputError):
    """A model was used before it was trained."""


class MissingVerbError(InputError, AttributeError):
    """A pool was asked for something that its members cannot do."""


class DivergenceError(ArithmeticError):
    """A simulation left the finite numbers."""


class WordsimWarning(UserWarning):
    """The call went through, but something in its result needs attention."""


def warn(message: str) -> None:
    """Give a `WordsimWarning` that points at the user's own line, unless warnings are being collected."""
    if (collected := _collected.get()) is not None:
        collected.append(message)
        return
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, WordsimWarning, stacklevel=level)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gather, and do not give, what `warn` is told in this thread and in the jobs that it starts."""
    messages: list[str] = []
    before = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(before)


def listing(values: Iterable[object], most: int = 8) -> str:
    """Join values for a message, and count those that do not fit."""
    names = [str(value) for value in values]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
