"""wordsim lexicon"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim lexicon words.csv --out measures.csv"


@arguments.with_reading(arguments.LEXICON_OPTIONS)
def command(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help=arguments.LEXICON_HELP)],
    out: arguments.Out = None,
    prefix: arguments.Prefix = "",
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Print a lexicon as it was read, with each word's body, consistency, class and neighbours."""
    from wordsim.lexicons import measures

    targets.check_table(context, out, force)
    output.emit(measures(inputs.lexicon_from(file, reading), prefix=prefix), out)
