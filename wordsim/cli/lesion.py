"""wordsim lesion"""

from pathlib import Path
from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim lesion reader.npz hidden 0.2 --out patient.npz"
STEPS = 4


@arguments.with_reading(arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    model: arguments.ModelFile,
    layer: Annotated[
        str, typer.Argument(help="input, hidden, sound, input-hidden, hidden-sound or semantics.")
    ],
    share: Annotated[float, typer.Argument(help="How much of it is lost, from 0 to 1.")],
    out: Annotated[Path | None, typer.Option(metavar="MODEL", help="The damaged model to write.")] = None,
    seed: Annotated[int, typer.Option(help="Chooses what the model in --out loses.")] = 1,
    items: Annotated[
        str | None, typer.Option(metavar="FILE", help="The words to test.  [default: those that it learned]")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A column of word types in --items; repeatable."),
    ] = None,
    plot: arguments.Plot = None,
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Damage a copy of a stored reader, or of each reader in a pool.

    With --plot or --items, or without --out, it prints accuracy by word type as the lesion grows to SHARE.
    """
    targets.check_file(context, out, force)
    targets.check_plot(context, plot, force)
    reader = inputs.model_from(model, "lesion")
    damaged = reader.lesion(layer, share, seed)
    if items is None:
        inputs.refuse_unused(reading, "--items")
    if items or by or plot or not out:
        tested = None if items is None else inputs.items_from(items, reading)
        shares = sorted({share * step / STEPS for step in range(STEPS + 1)})
        table = reader.severity(tested, layer, shares, by=by)
        output.emit(table)
        if plot is not None:
            from wordsim.report import reading as plots
            from wordsim.report import save_plot

            save_plot(plots.plot_severity, table, plot)
    if out is not None:
        damaged.save(out)
        output.say(f"Saved {out}.")
