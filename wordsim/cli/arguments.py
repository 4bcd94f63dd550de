"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from wordsim.errors import InputError

Keywords = dict[str, Any]
Command = Callable[..., None]

LEXICON_HELP = "A file, - for standard input, or a built-in lexicon: english, dutch or english_large."


def options_for(flag: str) -> Any:
    """The option that says how to read a command's second file."""
    return typer.Option(metavar="NAME=VALUE", help=f"An option for reading {flag}, such as encoding=latin-1.")


ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A file written by `wordsim train`.")]
ModelFiles = Annotated[
    list[Path], typer.Argument(metavar="MODEL...", help="Files written by `wordsim train`.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter of the model; repeatable."),
]
TypedWords = Annotated[list[str] | None, typer.Argument(metavar="WORD", help="The items, if not in --items.")]
ItemsFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="A sheet of items, or - for standard input.")
]
Pronunciations = Annotated[
    str | None, typer.Option(metavar="FILE", help="A lexicon in which to look up missing pronunciations.")
]
PronunciationsOption = Annotated[list[str] | None, options_for("--pronunciations")]
Average = Annotated[bool, typer.Option("--average", help="Average a pool's results over its seeds.")]
Out = Annotated[Path | None, typer.Option(help="Write the table to this .csv, .tsv, .xlsx or .csv.gz file.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the result in this .png, .svg or .pdf.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace existing output, though never an input.")]
Jobs = Annotated[int | None, typer.Option(help="Cores to use.  [default: all]")]
Prefix = Annotated[str, typer.Option(help="Put this before the names of the result columns.")]


class ReadingOption(NamedTuple):
    """A keyword of the file readers, as a flag."""

    kind: type[Any]
    help: str
    negative: str = ""


FILE_OPTIONS = {
    "word": ReadingOption(str, "The column of spellings, by name or number."),
    "phonemes": ReadingOption(str, "The column of pronunciations, by name or number, or none."),
    "stress": ReadingOption(str, "The column of stress patterns, by name or number, or none."),
    "notation": ReadingOption(str, "How phonemes are written, such as arpabet, ipa or disc."),
    "separator": ReadingOption(str, "The sign between phonemes, such as a full stop."),
    "digraphs": ReadingOption(str, "Runs of signs that are one phoneme each, such as 'ts pf'."),
    "encoding": ReadingOption(str, "The text encoding, such as latin-1.  [default: utf-8]"),
    "delimiter": ReadingOption(str, "The character between columns."),
    "decimal": ReadingOption(str, "The decimal mark."),
    "header": ReadingOption(bool, "Whether the first row names the columns.", negative="/--no-header"),
    "skip_lines": ReadingOption(int, "How many lines at the top are not part of the table."),
    "sheet": ReadingOption(str, "The sheet of a workbook."),
}
ITEM_OPTIONS = FILE_OPTIONS | {
    "unknown": ReadingOption(str, "For an item with an unknown symbol: error, or missing scores."),
}
LEXICON_OPTIONS = FILE_OPTIONS | {
    "frequency": ReadingOption(str, "The column of frequencies, by name or number, or none."),
    "scale": ReadingOption(str, "The scale of the frequencies, such as counts, per-million or zipf."),
    "corpus_size": ReadingOption(float, "The number of words that counts are out of."),
    "frequencies": ReadingOption(str, "A file of frequencies to join on by spelling."),
    "language": ReadingOption(str, "The language, such as nl. Without frequencies, take wordfreq's."),
    "skip_incomplete": ReadingOption(bool, "Leave out rows that lack a spelling or pronunciation."),
}
COLUMN_OPTIONS = ("word", "phonemes", "frequency", "stress")


def flag_of(keyword: str) -> str:
    """The flag that stands for a keyword argument."""
    return "--" + keyword.replace("_", "-")


def with_reading(options: dict[str, ReadingOption]) -> Callable[[Command], Command]:
    """Give a command these options, which it receives together as its argument `reading`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathered(**arguments: Any) -> None:
            given = {name: value for name in options if (value := arguments.pop(name)) is not None}
            command(**arguments, reading={name: _as_keyword(name, value) for name, value in given.items()})

        signature = inspect.signature(command)
        own = [parameter for name, parameter in signature.parameters.items() if name != "reading"]
        added = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=typer.Option(
                    None, flag_of(name) + option.negative, help=option.help, show_default=False
                ),
                annotation=option.kind | None,
            )
            for name, option in options.items()
        ]
        vars(gathered)["__signature__"] = signature.replace(parameters=own + added)
        return gathered

    return decorate


def _as_keyword(name: str, value: Any) -> object:
    if name in COLUMN_OPTIONS:
        return int(value) if value.isdecimal() else False if value.lower() in ("none", "false") else value
    return "\t" if name == "delimiter" and value in (r"\t", "tab") else value


def assignments(pairs: Sequence[str] | None) -> Keywords:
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


def given(**options: Any) -> Keywords:
    """Those of the options that were given, so that the library's own defaults hold for the rest."""
    return {name: value for name, value in options.items() if value is not None}
