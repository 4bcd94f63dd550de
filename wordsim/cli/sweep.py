"""wordsim sweep"""

from pathlib import Path
from typing import Annotated

import typer

from wordsim.cli import arguments, output, targets

EXAMPLE = "wordsim sweep sweep.toml --out results"


def command(
    context: typer.Context,
    sweep: Annotated[Path, typer.Argument(metavar="SWEEP.toml", help="The model, the grid and the items.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Holds the finished jobs and results.csv.")],
    jobs: arguments.Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    force: arguments.Force = False,
) -> None:
    """Run a grid of parameters and seeds. Run it again to resume. The status is 1 if any job failed."""
    from hashlib import sha256

    from wordsim._core.files import atomic_write
    from wordsim.sweep import run_sweep
    from wordsim.sweep.plan import read_plan

    # The sweep may replace the table that it last wrote, whose jobs it keeps, unless it was edited.
    results, receipt = out / "results.csv", out / "jobs" / "results.sha256"
    ours = (
        results.is_file()
        and receipt.is_file()
        and sha256(results.read_bytes()).digest() == receipt.read_bytes()
    )
    plan = read_plan(sweep)
    output.say(*plan.notes)
    targets.protect(context, [results], force or ours, plan.inputs)
    table = run_sweep(plan, out, jobs=jobs, scheduler=scheduler, progress=output.shows_progress())
    output.emit(table, results)
    with atomic_write(receipt) as file:
        file.write(sha256(results.read_bytes()).digest())
    output.emit(table)
    if table.attrs["failures"]:
        output.say(*(f"Failed: {failure}" for failure in table.attrs["failures"]))
        raise typer.Exit(1)
