"""Tables go to standard output or a file, and messages to standard error."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def say(*messages: str) -> None:
    """Tell the user, apart from any table."""
    for message in filter(None, messages):
        print(message, file=sys.stderr)


def shows_progress() -> bool:
    """Whether anyone would see a bar."""
    return sys.stderr.isatty()


def emit(table: "pd.DataFrame", out: Path | None = None) -> None:
    """Write a table to `out`, or else print it: aligned on a terminal, and as CSV when piped."""
    from wordsim.tables import print_table, write_table

    if out is not None:
        write_table(table, out)
    elif sys.stdout.isatty() and len(table):
        print(table.to_string(index=False, na_rep="", float_format="{:.4g}".format))
    else:
        print_table(table)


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
            Column(str(study).capitalize(), ratio=1),
            "Source",
            *numbers,
            "Holds",
            "Size",
            box=box.SIMPLE_HEAD,
            expand=True,
        )
        for row in scoreboard(rows):
            claim = Text(row["finding"]).append(f" ({row['measure']})", "dim")
            verdict = Text(row["verdict"], "bold red" if row["verdict"] == "no" else "")
            figures = row["published"], row["simulated"], row["interval"]
            table.add_row(claim, row["source"], *figures, verdict, row["size"])
        Console().print(table)


def emit_facts(facts: Mapping[str, object]) -> None:
    """A table of names and values."""
    if sys.stdout.isatty():
        width = max(map(len, facts))
        print("\n".join(f"{name:{width}}  {value}" for name, value in facts.items()))
    else:
        import pandas as pd

        emit(pd.DataFrame({"name": list(facts), "value": list(map(str, facts.values()))}))
