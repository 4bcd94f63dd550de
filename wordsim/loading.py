"""Opens a model file of any kind."""

from typing import Any

from wordsim import storage
from wordsim.catalog import model_class
from wordsim.errors import InputError
from wordsim.files import FilePath
from wordsim.sweep import Pool


def load(path: FilePath) -> Any:
    """Return the model or pool that `save` wrote. Nothing in the file is run as code."""
    return restore(storage.read(path), path)


def restore(contents: storage.State, path: FilePath) -> Any:
    """Build the model from what `storage.read` found at `path`."""
    try:
        stored = Pool if contents["kind"] == Pool.kind else model_class(contents["kind"])
        return stored.from_state(contents["state"])
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path} is not a consistent model file: {cause}. Restore it from a copy, or train it again"
        ) from error
