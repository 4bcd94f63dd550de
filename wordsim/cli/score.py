from typing import Annotated, Any

import typer

from wordsim.cli import inputs, output
from wordsim.errors import InputError

EXAMPLE = "wordsim score reader.npz stimuli.csv --out scores.csv"


@inputs.with_reading(inputs.ITEM_OPTIONS)
def command(
    model: inputs.ModelFile,
    items: Annotated[str, typer.Argument(help="A stimulus sheet, or - for standard input.")],
    out: output.Out = None,
    average: Annotated[
        bool, typer.Option("--average", help="Average a pool's scores over its seeds.")
    ] = False,
    pronunciations: Annotated[
        str | None, typer.Option(metavar="FILE", help="A lexicon in which to look up missing pronunciations.")
    ] = None,
    pronunciations_option: Annotated[list[str] | None, inputs.second_file("--pronunciations")] = None,
    prefix: output.Prefix = "",
    force: output.Force = False,
    *,
    reading: inputs.Options,
) -> None:
    """Score items with a stored model or pool."""
    output.check_table_target(out, force)
    score = inputs.method_of(model, "score")
    options: dict[str, Any] = {"prefix": prefix}
    if average:
        if score.__self__.kind != "pool":
            raise InputError(f"--average needs a pool, and {model} holds one model. Train with --seeds")
        options["average"] = True
    if pronunciations is not None:
        options["pronunciations"] = inputs.lexicon_from(
            pronunciations, inputs.assignments(pronunciations_option)
        )
    output.emit(score(inputs.items_from(items, reading), **options), out)
