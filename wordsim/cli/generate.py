"""wordsim generate"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim generate dutch.npz --count 50 --min-length 4 --max-length 5"


@arguments.with_reading(arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    model: arguments.ModelFile,
    count: Annotated[int, typer.Option("--count", "-n", help="How many different pseudowords.")] = 20,
    seed: Annotated[int | None, typer.Option(help="The seed of the draws.  [default: the model's]")] = None,
    min_length: Annotated[int, typer.Option(help="The fewest symbols.")] = 1,
    max_length: Annotated[int | None, typer.Option(help="The most.  [default: the longest word's]")] = None,
    min_log_probability: Annotated[
        float | None, typer.Option(help="The lowest natural log probability.")
    ] = None,
    max_log_probability: Annotated[float | None, typer.Option(help="The highest.")] = None,
    temperature: Annotated[float, typer.Option(help="Above 1, improbable forms are drawn more often.")] = 1.0,
    exclude: Annotated[str | None, typer.Option(metavar="FILE", help="More forms to leave out.")] = None,
    out: arguments.Out = None,
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Draw pseudowords from a phonotactic model or pool. None is in its lexicon."""
    targets.check_table(context, out, force)
    table = inputs.model_from(model, "generate").generate(
        count,
        seed=seed,
        min_length=min_length,
        max_length=max_length,
        min_log_probability=min_log_probability,
        max_log_probability=max_log_probability,
        temperature=temperature,
        exclude=None if exclude is None else inputs.items_from(exclude, reading),
    )
    output.emit(table, out)
