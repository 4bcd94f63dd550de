"""The errors and warnings that wordsim raises on purpose."""

from collections.abc import Iterable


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


def listing(values: Iterable[object], most: int = 8) -> str:
    """Join values for a message, and count those that do not fit."""
    names = [str(value) for value in values]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
