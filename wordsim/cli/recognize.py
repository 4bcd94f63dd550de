"""wordsim recognize"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets
from wordsim.errors import InputError

EXAMPLE = "wordsim recognize cat blick --decide"


@arguments.with_reading(arguments.LEXICON_OPTIONS | arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    words: arguments.TypedWords = None,
    lexicon: Annotated[str, typer.Option(metavar="FILE", help=arguments.LEXICON_HELP)] = "english_large",
    items: arguments.ItemsFile = None,
    items_option: Annotated[list[str] | None, arguments.options_for("--items")] = None,
    decide: Annotated[bool, typer.Option("--decide", help="Decide whether each item is a word.")] = False,
    prime: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of masked primes.")] = None,
    prime_cycles: Annotated[int | None, typer.Option(help="How long a prime is shown.")] = None,
    form: Annotated[
        str, typer.Option(help="letters, seen at once, or phonemes, heard one by one.")
    ] = "letters",
    settings: arguments.Assignments = None,
    seeds: Annotated[
        int | None, typer.Option(help="Run a pool, whose members differ by their noise.")
    ] = None,
    average: arguments.Average = False,
    pronunciations: arguments.Pronunciations = None,
    pronunciations_option: arguments.PronunciationsOption = None,
    jobs: arguments.Jobs = None,
    out: arguments.Out = None,
    prefix: arguments.Prefix = "",
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Recognise words by interactive activation. Without words or --items, it tries the whole lexicon."""
    from wordsim.neighbors import LexicalNetwork
    from wordsim.sweep import Pool
    from wordsim.sweep.sources import Sources, check_parameters

    targets.check_table(context, out, force)
    parameters: arguments.Keywords = {"form": form} | arguments.assignments(settings)
    check_parameters(LexicalNetwork, parameters)
    if prime is not None and items is None:
        raise InputError("--prime names a column of --items, and no sheet is given")
    item_reading, through = arguments.assignments(items_option), "--items-option"
    if "unknown" in reading:
        item_reading["unknown"] = reading.pop("unknown")
    # With a built-in lexicon, the options for reading can only be meant for the items.
    if items and Sources().is_built_in(lexicon):
        reading, item_reading, through = {}, reading | item_reading, ""
    known = inputs.lexicon_from(lexicon, reading)
    roles = ["word"] if form == "letters" and known.words else []
    trials = (
        inputs.words_from(words, items, item_reading, through or None, roles) if words or items else known
    )

    network = LexicalNetwork(known, **parameters)
    model = network if seeds is None else Pool(network, seeds)
    options = arguments.given(prime=prime, prime_cycles=prime_cycles) | inputs.averaging(model, average)
    options |= inputs.pronunciations_from(pronunciations, pronunciations_option)
    answer = model.decide if decide else model.recognize
    output.emit(answer(trials, prefix=prefix, jobs=jobs, **options), out)
