"""wordsim evaluate"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim evaluate srn.npz trigram.npz --data held_out.csv"


@arguments.with_reading(arguments.LEXICON_OPTIONS)
def command(
    context: typer.Context,
    models: arguments.ModelFiles,
    data: Annotated[str, typer.Option(metavar="FILE", help="Words that the models have not learned.")],
    out: arguments.Out = None,
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Judge phonotactic models on held-out words: bits a symbol, and errors against other strings."""
    from wordsim.phonotactics import evaluate

    targets.check_table(context, out, force)
    output.emit(evaluate(inputs.models_from(models), inputs.lexicon_from(data, reading)), out)
