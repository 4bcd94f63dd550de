"""wordsim pronounce"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim pronounce reader.npz mave bint --best 3"


@arguments.with_reading(arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    model: arguments.ModelFile,
    words: arguments.TypedWords = None,
    items: arguments.ItemsFile = None,
    best: Annotated[int, typer.Option(help="How many pronunciations to give for each word.")] = 1,
    average: Annotated[bool, typer.Option("--average", help="Let a pool answer as one reader.")] = False,
    out: arguments.Out = None,
    prefix: arguments.Prefix = "",
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Read words or nonwords aloud with a stored reader or pool."""
    targets.check_table(context, out, force)
    spellings, reader = (
        inputs.words_from(words, items, reading, roles=["word"]),
        inputs.model_from(model, "pronounce"),
    )
    if inputs.averaging(reader, average):
        reader = reader.averaged()
    output.emit(reader.pronounce(spellings, best, prefix=prefix), out)
