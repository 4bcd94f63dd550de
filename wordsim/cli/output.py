"""Tables go to standard output or a file, and messages to standard error."""

import csv
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wordsim.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Out = Annotated[Path | None, typer.Option(help="Write the table to this .csv, .tsv, .xlsx or .csv.gz file.")]
Force = Annotated[bool, typer.Option("--force", help="Replace existing output.")]
Jobs = Annotated[int | None, typer.Option(help="Cores to use.  [default: all]")]
Prefix = Annotated[str, typer.Option(help="Put this before the names of the result columns.")]


def say(*messages: str) -> None:
    for message in messages:
        print(message, file=sys.stderr)


def shows_progress() -> bool:
    return sys.stderr.isatty()


def protect(paths: Iterable[Path], force: bool) -> None:
    """Refuse, before any work is done, to replace a file that the user has not given up."""
    for path in paths:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file")
        if path.exists() and not force:
            raise InputError(f"{path} exists. Choose another name, or replace it with --force")


def check_target(path: Path, force: bool) -> None:
    protect([path], force)
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent} to write {path.name} in. Make it first")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"the folder {path.parent} cannot be written to. Choose another")


def check_table_target(out: Path | None, force: bool) -> None:
    if out is not None:
        from wordsim.tables.writers import table_format

        table_format(out)
        check_target(out, force)


def emit(table: "pd.DataFrame", out: Path | None = None) -> None:
    """Write a table to `out`, or else print it: aligned on a terminal, and as CSV when piped."""
    if out is not None:
        from wordsim.lexicons import write_table

        write_table(table, out)
    elif sys.stdout.isatty() and len(table):
        print(table.to_string(index=False, na_rep="", float_format="{:.4g}".format))
    else:
        sys.stdout.buffer.write(table.to_csv(index=False, lineterminator="\n").encode())
        sys.stdout.buffer.flush()


def emit_findings(findings: "pd.DataFrame") -> None:
    """Claims are too long to align, so on a terminal they wrap."""
    if not sys.stdout.isatty():
        emit(findings)
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from wordsim.studies.findings import scoreboard

    for study, rows in findings.groupby("study", sort=False):
        numbers = (Column(name, justify="right") for name in ("Published", "Ours", "95% interval"))
        table = Table(
            Column(str(study).capitalize(), ratio=1), *numbers, "Holds", box=box.SIMPLE_HEAD, expand=True
        )
        for row in scoreboard(rows):
            claim = Text(row["finding"]).append(f" ({row['measure']})", "dim")
            verdict = Text(row["verdict"], "bold red" if row["verdict"] == "no" else "")
            table.add_row(claim, row["published"], row["simulated"], row["interval"], verdict)
        Console().print(table)


def emit_facts(facts: Mapping[str, object]) -> None:
    """A table of two columns, which needs no pandas."""
    rows = [(name, str(value)) for name, value in facts.items()]
    if sys.stdout.isatty():
        width = max(map(len, facts))
        print("\n".join(f"{name:{width}}  {value}" for name, value in rows))
    else:
        csv.writer(sys.stdout, lineterminator="\n").writerows([("name", "value"), *rows])
