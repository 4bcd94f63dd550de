"""wordsim generate"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets
from wordsim.errors import InputError, listing

EXAMPLE = "wordsim generate dutch.npz --count 50 --min-length 4 --max-length 5"


@arguments.with_reading(arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    model: arguments.ModelFile,
    count: Annotated[
        int | None, typer.Option("--count", "-n", help="How many.  [default: 20, or 1 for each of --like]")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of the draws.  [default: the model's]")] = None,
    min_length: Annotated[int | None, typer.Option(help="The fewest symbols.  [default: 1]")] = None,
    max_length: Annotated[int | None, typer.Option(help="The most.  [default: the longest word's]")] = None,
    min_log_probability: Annotated[
        float | None, typer.Option(help="The lowest natural log probability.")
    ] = None,
    max_log_probability: Annotated[float | None, typer.Option(help="The highest.")] = None,
    temperature: Annotated[
        float | None, typer.Option(help="Above 1, improbable forms are drawn more often.  [default: 1]")
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="FILE", help="Words to match in length, syllables and probability.")
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(help="With --like: how far log probability may differ.  [default: 2]")
    ] = None,
    neighbor_tolerance: Annotated[
        int | None, typer.Option(help="With --like: how far the number of neighbours may differ.")
    ] = None,
    distance: Annotated[
        int | None, typer.Option(help="With --like: the edit distance from each word.")
    ] = None,
    vowels: Annotated[
        str | None, typer.Option(help="With --like: the vowels, if they are not known.")
    ] = None,
    pronunciations: arguments.Pronunciations = None,
    pronunciations_option: arguments.PronunciationsOption = None,
    exclude: Annotated[str | None, typer.Option(metavar="FILE", help="More forms to leave out.")] = None,
    exclude_option: Annotated[list[str] | None, arguments.options_for("--exclude")] = None,
    out: arguments.Out = None,
    prefix: arguments.Prefix = "",
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Draw pseudowords from a phonotactic model or pool, freely or to match given words. None is a word."""
    targets.check_table(context, out, force)
    stored = inputs.model_from(model, "generate")
    free = arguments.given(
        min_length=min_length,
        max_length=max_length,
        min_log_probability=min_log_probability,
        max_log_probability=max_log_probability,
        temperature=temperature,
    )
    matched = arguments.given(
        tolerance=tolerance,
        neighbor_tolerance=neighbor_tolerance,
        distance=distance,
        vowels=vowels,
        prefix=prefix or None,
    ) | inputs.pronunciations_from(pronunciations, pronunciations_option)
    if unused := free if like else matched:
        raise InputError(
            f"{listing(map(arguments.flag_of, unused))} cannot be used {'with' if like else 'without'} --like"
        )

    shared = arguments.given(seed=seed)
    # The flags for reading are for --like, if there is one.
    excluding = arguments.assignments(exclude_option) | ({} if like else reading)
    if exclude is None:
        inputs.refuse_unused(excluding, "--exclude")
    else:
        shared["exclude"] = inputs.items_from(exclude, excluding, like and "--exclude-option")
    if like:
        table = stored.generate_like(
            inputs.items_from(like, reading), **arguments.given(n=count), **matched, **shared
        )
    else:
        table = stored.generate(**arguments.given(count=count), **free, **shared)
    output.emit(table, out)
