"""Lexicons and items as a sweep file or a command line names them."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from wordsim import lexicons
from wordsim._core import checks
from wordsim.errors import InputError, listing
from wordsim.lexicons import Lexicon
from wordsim.lexicons.entries import Options

BUILT_IN = {"english": lexicons.english, "dutch": lexicons.dutch, "english_large": lexicons.english_large}


def open_lexicon(name: str, options: Mapping[str, Any], folder: Path = Path()) -> Lexicon:
    """A built-in lexicon, or a file relative to `folder`."""
    if name in BUILT_IN and not (folder / name).is_file():
        if options:
            raise InputError(
                f"{name} is a built-in lexicon, so it takes no options for reading: {listing(options)}"
            )
        return BUILT_IN[name]()
    given = _checked(options, lexicons.read_lexicon, *Options.__annotations__)
    if "frequencies" in given:
        given["frequencies"] = _path(str(given["frequencies"]), folder)
    return lexicons.read_lexicon(_path(name, folder), **given)


def open_items(name: str, options: Mapping[str, Any], folder: Path = Path()) -> pd.DataFrame:
    """A stimulus sheet relative to `folder`, or the words of a built-in lexicon."""
    if name in BUILT_IN and not (folder / name).is_file():
        return open_lexicon(name, options, folder).to_frame()
    return lexicons.read_items(_path(name, folder), **_checked(options, lexicons.read_items))


def _path(name: str, folder: Path) -> str:
    return name if name == "-" else str(folder / Path(name).expanduser())


def _checked(options: Mapping[str, Any], reader: Callable[..., object], *more: str) -> dict[str, Any]:
    parameters = inspect.signature(reader).parameters.values()
    known = [parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY] + [*more]
    return {checks.choice("an option for reading", name, known): value for name, value in options.items()}
