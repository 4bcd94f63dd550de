"""The command line. Commands import the library inside their functions, which keeps `--help` quick."""

import os
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from wordsim._core.version import VERSION
from wordsim.cli import generate, info, lexicon, pronounce, recognize, reproduce, score, sweep, train
from wordsim.cli.inputs import with_flags
from wordsim.cli.output import say
from wordsim.errors import DivergenceError, InputError, WordsimWarning

app = typer.Typer(
    rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False, no_args_is_help=True
)
for module in (reproduce, train, score, pronounce, generate, recognize, lexicon, sweep, info):
    app.command(module.__name__.rpartition(".")[2], epilog=f"\b\nExample:\n  {module.EXAMPLE}")(
        module.command
    )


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

    with warnings.catch_warnings():
        warnings.simplefilter("always", WordsimWarning)
        warnings.showwarning = show_once
        try:
            app(arguments, prog_name="wordsim", obj=list(sys.argv[1:] if arguments is None else arguments))
        except (InputError, DivergenceError) as error:
            say(f"Error: {with_flags(str(error))}")
            sys.exit(2)
        except OSError as error:
            say(
                f"Error: {os.fspath(error.filename)}: {error.strerror}"
                if error.filename
                else f"Error: {error}"
            )
            sys.exit(2)
