"""The options and arguments that several commands share, and the files that they name."""

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wordsim.cli.output import say
from wordsim.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from wordsim.lexicons import Lexicon

Options = dict[str, Any]
Command = Callable[..., None]

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A file written by `wordsim train`.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter of the model; repeatable."),
]
Words = Annotated[list[str] | None, typer.Argument(metavar="WORD", help="Spellings.")]
ItemsFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="A sheet of items, or - for standard input.")
]
LEXICON_HELP = "A file, - for standard input, or a built-in lexicon: english, dutch or english_large."

# Each option of the file readers: its flag, type and help.
ITEM_OPTIONS = {
    "word": ("--word", str, "The column of spellings, by name or number."),
    "phonemes": ("--phonemes", str, "The column of pronunciations, by name or number."),
    "notation": ("--notation", str, "How phonemes are written, such as arpabet, ipa or disc."),
    "encoding": ("--encoding", str, "The text encoding, such as latin-1.  [default: utf-8]"),
    "delimiter": ("--delimiter", str, "The character between columns."),
    "decimal": ("--decimal", str, "The decimal mark."),
    "header": ("--header/--no-header", bool, "Whether the first row names the columns."),
    "sheet": ("--sheet", str, "The sheet of a workbook."),
}
LEXICON_OPTIONS = ITEM_OPTIONS | {
    "frequency": ("--frequency", str, "The column of frequencies, by name or number."),
    "scale": ("--scale", str, "The scale of the frequencies, such as counts, per-million or zipf."),
    "corpus_size": ("--corpus-size", float, "The number of words that counts are out of."),
    "frequencies": ("--frequencies", str, "A file of frequencies to join on by spelling."),
    "language": ("--language", str, "Take frequencies from wordfreq for this language, such as nl."),
    "skip_incomplete": ("--skip-incomplete", bool, "Leave out rows that lack a spelling or pronunciation."),
}


def with_flags(message: str) -> str:
    """The library's messages offer keywords, such as encoding=. This adds the flags that stand for them."""
    named = [name for name in (*LEXICON_OPTIONS, "prefix") if re.search(rf"\b{name}=", message)]
    flags = [LEXICON_OPTIONS[name][0] if name in LEXICON_OPTIONS else f"--{name}" for name in named]
    return f"{message} (on the command line: {', '.join(flags)})" if flags else message


def second_file(flag: str) -> Any:
    return typer.Option(metavar="NAME=VALUE", help=f"An option for reading {flag}, such as encoding=latin-1.")


def with_reading(options: dict[str, tuple[str, type[Any], str]]) -> Callable[[Command], Command]:
    """Give a command these options, which it receives together as its argument `reading`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathered(**arguments: Any) -> None:
            given = {name: value for name in options if (value := arguments.pop(name)) is not None}
            command(**arguments, reading=_numbered(given))

        signature = inspect.signature(command)
        own = [parameter for name, parameter in signature.parameters.items() if name != "reading"]
        added = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=typer.Option(None, flag, help=text, show_default=False),
                annotation=kind | None,
            )
            for name, (flag, kind, text) in options.items()
        ]
        vars(gathered)["__signature__"] = signature.replace(parameters=own + added)
        return gathered

    return decorate


def _numbered(given: Options) -> Options:
    columns = ("word", "phonemes", "frequency")
    numbers = {name: int(given[name]) for name in columns if given.get(name, "").isdecimal()}
    return given | numbers | ({"delimiter": "\t"} if given.get("delimiter") in (r"\t", "tab") else {})


def assignments(pairs: Sequence[str] | None) -> Options:
    """NAME=VALUE pairs. Numbers, true, false and none become such, and the rest stays text."""
    found = {}
    for pair in pairs or ():
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"{pair!r} is not of the form NAME=VALUE")
        words = {"true": True, "false": False, "none": None}
        value: object = words.get(text.lower(), text)
        for number in (float, int):
            with suppress(ValueError):
                value = number(text)
        found[name.replace("-", "_")] = value
    return found


def lexicon_from(name: str, reading: Options) -> "Lexicon":
    from wordsim.sweep.sources import open_lexicon

    lexicon = open_lexicon(name, reading)
    say(*lexicon.notes)
    return lexicon


def items_from(name: str, reading: Options) -> "pd.DataFrame":
    from wordsim.sweep.sources import open_items

    items = open_items(name, reading)
    say(*items.attrs.get("notes", ()))
    return items


def words_from(
    words: Sequence[str] | None, items: str | None, reading: Options
) -> "pd.DataFrame | list[str]":
    """The words on the command line, or those of the file that --items names."""
    if bool(words) == (items is not None):
        raise InputError("give either words, or a file of them with --items FILE (- for standard input)")
    return list(words or ()) if items is None else items_from(items, reading)


def method_of(path: Path, name: str) -> Any:
    """The stored model's method that a command calls."""
    from wordsim._core.loading import load
    from wordsim.models import WordModel

    model = load(path)
    if not isinstance(model, WordModel) or name not in model.verbs:
        raise InputError(f"{path} holds a model of kind {model.kind!r}, which cannot {name}")
    return getattr(model, name)
