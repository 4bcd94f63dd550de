"""Models, lexicons and items as a sweep file or a command line names them."""

import dataclasses
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from wordsim import lexicons
from wordsim._core import checks
from wordsim._core.catalog import MAKEABLE, model_class
from wordsim.errors import InputError, listing
from wordsim.lexicons import Lexicon

BUILT_IN = {"english": lexicons.english, "dutch": lexicons.dutch, "english_large": lexicons.english_large}


def named_class(name: object) -> Any:
    """The class of the model of words with this name."""
    return model_class(MAKEABLE[checks.choice("model", name, MAKEABLE)])


def check_parameters(model: Any, names: Iterable[str]) -> None:
    """Refuse a name that is no parameter of this class of model."""
    known = [field.name for field in dataclasses.fields(model) if field.name != "lexicon"]
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"{model.__name__} has no parameter {listing(unknown)}; it has {listing(known, 60)}")


def check_arguments(method: Callable[..., object], *arguments: object, **options: object) -> None:
    """Refuse arguments that this verb does not take, or the lack of one that it needs."""
    signature = inspect.signature(method)
    try:
        signature.bind(*arguments, **options)
    except TypeError as error:
        taken = [name for name in signature.parameters if name != "self"]
        raise InputError(f"{method.__name__}: {error}. It takes {listing(taken, 30)}") from None


class Sources:
    """Opens the files that are named relative to one folder, and remembers which they were."""

    def __init__(self, folder: Path = Path()) -> None:
        self.folder = folder
        self.opened: list[Path] = []

    def is_built_in(self, name: str) -> bool:
        """Whether this is the name of a built-in lexicon, and of no file."""
        return name in BUILT_IN and not (self.folder / name).is_file()

    def lexicon(self, name: str, options: Mapping[str, Any]) -> Lexicon:
        """A built-in lexicon, or one from a file."""
        if self.is_built_in(name):
            if options:
                raise InputError(
                    f"{name} is a built-in lexicon, so it takes no options for reading: {listing(options)}"
                )
            return BUILT_IN[name]()
        given = _reading_options(options, lexicons.LEXICON_OPTIONS)
        if "frequencies" in given:
            given["frequencies"] = self.path(str(given["frequencies"]))
        return lexicons.read_lexicon(self.path(name), **given)

    def items(self, name: str, options: Mapping[str, Any]) -> pd.DataFrame | Lexicon:
        """A stimulus sheet, or the words of a built-in lexicon."""
        if self.is_built_in(name):
            return self.lexicon(name, options)
        return lexicons.read_items(self.path(name), **_reading_options(options, lexicons.ITEM_OPTIONS))

    def path(self, name: str) -> str:
        """Where a file is, with "-" for standard input."""
        if name == "-":
            return name
        self.opened.append(self.folder / Path(name).expanduser())
        return str(self.opened[-1])


def _reading_options(options: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    return {checks.choice("an option for reading", name, known): value for name, value in options.items()}
