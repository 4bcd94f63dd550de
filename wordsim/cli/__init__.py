"""The command line. Commands import the library inside their functions, which keeps `--help` quick."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from wordsim._core.version import VERSION
from wordsim.cli.arguments import flag_of
from wordsim.cli.output import say
from wordsim.cli.signals import stopping_like_ctrl_c
from wordsim.errors import DivergenceError, InputError, WordsimWarning

COMMANDS = "reproduce train score pronounce generate recognize lesion compare evaluate run lexicon sweep info"

app = typer.Typer(
    rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False, no_args_is_help=True
)
for _name in COMMANDS.split():
    _module = import_module(f"wordsim.cli.{_name}")
    app.command(_name, epilog=f"\b\nExample:\n  {_module.EXAMPLE}")(_module.command)


@app.callback(invoke_without_command=True, epilog="\b\nExample:\n  wordsim reproduce --out report")
def overview(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Three classic models of word processing: reading, phonotactics and neighbour effects."""
    if version:
        print(VERSION)
        raise typer.Exit


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. Bad input ends in one message and status 2."""
    said: set[str] = set()

    def show_once(message: object, *details: object, **more: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            say(f"Warning: {message}")

    with warnings.catch_warnings(), stopping_like_ctrl_c():
        warnings.simplefilter("always", WordsimWarning)
        warnings.showwarning = show_once
        try:
            app(arguments, prog_name="wordsim", obj=list(sys.argv[1:] if arguments is None else arguments))
        except (InputError, DivergenceError, OSError) as error:
            say(f"Error: {_explained(error)}")
            sys.exit(2)


def _explained(error: Exception) -> str:
    if isinstance(error, InputError) and error.options:
        return f"{error} (on the command line: {', '.join(map(flag_of, error.options))})"
    if isinstance(error, OSError) and error.filename:
        return f"{os.fspath(error.filename)}: {error.strerror}"
    return str(error)
