"""wordsim score"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim score reader.npz stimuli.csv --out scores.csv"


@arguments.with_reading(arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    model: arguments.ModelFile,
    items: Annotated[str, typer.Argument(help="A stimulus sheet, or - for standard input.")],
    out: arguments.Out = None,
    average: arguments.Average = False,
    pronunciations: arguments.Pronunciations = None,
    pronunciations_option: arguments.PronunciationsOption = None,
    prefix: arguments.Prefix = "",
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Score items with a stored model or pool. A lexical network recognises them."""
    targets.check_table(context, out, force)
    stored = inputs.model_from(model)
    options = inputs.averaging(stored, average) | inputs.pronunciations_from(
        pronunciations, pronunciations_option
    )
    score = getattr(stored, stored.runs[0].main_verb)
    output.emit(score(inputs.items_from(items, reading), prefix=prefix, **options), out)
