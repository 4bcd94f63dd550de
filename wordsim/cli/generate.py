from typing import Annotated

import typer

from wordsim.cli import inputs, output

EXAMPLE = "wordsim generate dutch.npz --count 50 --min-length 4 --max-length 5"


@inputs.with_reading(inputs.ITEM_OPTIONS)
def command(
    model: inputs.ModelFile,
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
    out: output.Out = None,
    force: output.Force = False,
    *,
    reading: inputs.Options,
) -> None:
    """Draw pseudowords from a phonotactic model or pool. None is in its lexicon."""
    output.check_table_target(out, force)
    table = inputs.method_of(model, "generate")(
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
