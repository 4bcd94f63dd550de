from typing import Annotated

import typer

from wordsim.cli import inputs, output

EXAMPLE = "wordsim pronounce reader.npz mave bint --best 3"


@inputs.with_reading(inputs.ITEM_OPTIONS)
def command(
    model: inputs.ModelFile,
    words: inputs.Words = None,
    items: inputs.ItemsFile = None,
    best: Annotated[int, typer.Option(help="How many pronunciations to give for each word.")] = 1,
    out: output.Out = None,
    prefix: output.Prefix = "",
    force: output.Force = False,
    *,
    reading: inputs.Options,
) -> None:
    """Read words or nonwords aloud with a stored reader or pool."""
    output.check_table_target(out, force)
    spellings = inputs.words_from(words, items, reading)
    output.emit(inputs.method_of(model, "pronounce")(spellings, best, prefix=prefix), out)
