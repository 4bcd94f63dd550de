from typing import Annotated

import typer

from wordsim.cli import inputs, output

EXAMPLE = "wordsim lexicon words.csv --out measures.csv"


@inputs.with_reading(inputs.LEXICON_OPTIONS)
def command(
    file: Annotated[str, typer.Argument(help=inputs.LEXICON_HELP)],
    out: output.Out = None,
    prefix: output.Prefix = "",
    force: output.Force = False,
    *,
    reading: inputs.Options,
) -> None:
    """Print a lexicon as it was read, with each word's body, consistency, class and neighbours."""
    from wordsim.lexicons import measures

    output.check_table_target(out, force)
    output.emit(measures(inputs.lexicon_from(file, reading), prefix=prefix), out)
