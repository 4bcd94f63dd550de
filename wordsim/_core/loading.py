"""Opens a model file of any kind."""

from typing import Any

from wordsim._core import storage
from wordsim._core.catalog import model_class
from wordsim._core.files import FilePath
from wordsim.errors import InputError


def load(path: FilePath) -> Any:
    """Open the model or pool that `save` wrote, in this release or any earlier one.

    Parameters
    ----------
    path : str or path
        A model file. Nothing in it is run as code.

    Returns
    -------
    model, network or Pool
        It scores as it did, and can go on training.

    Raises
    ------
    InputError
        If the file is foreign, cut short, inconsistent, or from a newer release.
    """
    return restore(storage.read(path), path)


def restore(contents: storage.State, path: FilePath) -> Any:
    """Build the model from what `storage.read` found at `path`."""
    try:
        stored = model_class(contents["kind"])
        return stored.from_state(stored.upgraded(contents["state"], contents["format"]))
    except storage.INCONSISTENT as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path} is not a consistent model file: {cause}. Restore it from a copy, or train it again"
        ) from error
