from typing import Annotated

import typer

from wordsim.cli import inputs, output

EXAMPLE = "wordsim recognize cat slat --form phonemes"


@inputs.with_reading(inputs.LEXICON_OPTIONS)
def command(
    words: inputs.Words = None,
    lexicon: Annotated[str, typer.Option(metavar="FILE", help=inputs.LEXICON_HELP)] = "english_large",
    items: inputs.ItemsFile = None,
    items_option: Annotated[list[str] | None, inputs.second_file("--items")] = None,
    form: Annotated[
        str, typer.Option(help="letters, seen at once, or phonemes, heard one by one.")
    ] = "letters",
    settings: inputs.Settings = None,
    jobs: output.Jobs = None,
    out: output.Out = None,
    prefix: output.Prefix = "",
    force: output.Force = False,
    *,
    reading: inputs.Options,
) -> None:
    """Recognise words by interactive activation. Without words or --items, it tries the whole lexicon."""
    from dataclasses import fields

    from wordsim._core import checks
    from wordsim.neighbors import LexicalNetwork
    from wordsim.sweep.sources import BUILT_IN

    output.check_table_target(out, force)
    parameters: inputs.Options = {"form": form} | inputs.assignments(settings)
    for name in parameters:
        checks.choice("a parameter", name, [field.name for field in fields(LexicalNetwork)[1:]])
    # With a built-in lexicon, the options for reading can only be meant for the items.
    for_items = reading if lexicon in BUILT_IN and items else {}
    known = inputs.lexicon_from(lexicon, {} if for_items else reading)
    options = for_items | inputs.assignments(items_option)
    trials = inputs.words_from(words, items, options) if words or items else known
    output.emit(LexicalNetwork(known, **parameters).recognize(trials, prefix=prefix, jobs=jobs), out)
