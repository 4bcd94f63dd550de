"""Checks, before any work is done, that a command may write where it was told to."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import typer

from wordsim.errors import InputError

OUTPUTS = ("out", "plot")


def protect(context: typer.Context, paths: Iterable[Path], force: bool, read: Iterable[Path] = ()) -> None:
    """Refuse to replace an input, or any other file that the user has not given up.

    The inputs are the files that the command's arguments name, and those in `read`.
    """
    inputs = [*_statuses([*_named(context), *read])]
    for path in paths:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file")
        if not path.exists():
            continue
        if any(os.path.samestat(path.stat(), status) for status in inputs):
            raise InputError(f"{path} exists, and is one of this command's inputs. Choose another name")
        if not force:
            raise InputError(f"{path} exists. Choose another name, or replace it with --force")


def check_file(context: typer.Context, path: Path | None, force: bool) -> None:
    """Refuse a file that may not be replaced, or cannot be written."""
    if path is None:
        return
    protect(context, [path], force)
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent} to write {path.name} in. Make it first")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"the folder {path.parent} cannot be written to. Choose another")


def check_table(context: typer.Context, path: Path | None, force: bool) -> None:
    """As `check_file`, and refuse a name that is not a table's."""
    check_file(context, path, force)
    if path is not None:
        from wordsim.tables import table_format

        table_format(path)


def check_plot(context: typer.Context, path: Path | None, force: bool) -> None:
    """As `check_file`, and refuse a name that is not a picture's."""
    check_file(context, path, force)
    if path is not None:
        from wordsim.report.pictures import picture_format

        picture_format(path)


def _named(context: typer.Context) -> Iterator[str]:
    """Whatever may name a file: each argument that is no output, and the VALUE of each NAME=VALUE."""
    for name, given in context.params.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if name not in OUTPUTS and isinstance(value, str | Path):
                yield from (str(value), str(value).partition("=")[2].strip())


def _statuses(names: Iterable[str | Path]) -> Iterator[os.stat_result]:
    for name in names:
        with suppress(OSError, ValueError):
            yield os.fstat(sys.stdin.fileno()) if name == "-" else os.stat(os.path.expanduser(name))
