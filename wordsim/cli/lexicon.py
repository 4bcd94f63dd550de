"""wordsim lexicon"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim lexicon stimuli.csv --against english_large --out measures.csv"


@arguments.with_reading(arguments.LEXICON_OPTIONS | arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help=arguments.LEXICON_HELP)],
    against: Annotated[
        str | None,
        typer.Option(metavar="LEXICON", help="Take FILE as stimuli, and measure them among these words."),
    ] = None,
    against_option: Annotated[list[str] | None, arguments.options_for("--against")] = None,
    out: arguments.Out = None,
    prefix: arguments.Prefix = "",
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Print a lexicon as it was read, or a stimulus list, with each word's lexical measures."""
    from wordsim.lexicons import measures

    targets.check_table(context, out, force)
    if against is None:
        inputs.refuse_unused(arguments.assignments(against_option), "--against")
        table = measures(inputs.lexicon_from(file, reading), prefix=prefix)
    else:
        among = inputs.lexicon_from(against, arguments.assignments(against_option), "--against-option")
        table = measures(inputs.items_from(file, reading), against=among, prefix=prefix)
    output.emit(table, out)
