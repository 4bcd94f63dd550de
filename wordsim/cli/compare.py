"""wordsim compare"""

from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim compare network.npz reader.npz --data times.csv --measure rt_ms --plot fit.png"


@arguments.with_reading(arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    models: arguments.ModelFiles,
    data: Annotated[str, typer.Option(metavar="FILE", help="The items, with people's times or ratings.")],
    measure: Annotated[str, typer.Option(metavar="COLUMN", help="The column of people's values.")],
    score: Annotated[
        str | None,
        typer.Option(help="The models' result to use, as COLUMN or VERB.COLUMN.  [default: their own]"),
    ] = None,
    log: Annotated[
        bool | None, typer.Option(help="Whether to use its logarithm.", show_default=False)
    ] = None,
    covariate: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Add this to the regression; repeatable.")
    ] = None,
    naming: Annotated[
        bool | None,
        typer.Option(help="Whether the regression has the first phoneme.  [default: for readers]"),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Compare within each of its values.")
    ] = None,
    prime: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of masked primes.")] = None,
    lexicon: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="The regression's frequencies and neighbours.  [default: the models']"
        ),
    ] = None,
    lexicon_option: Annotated[list[str] | None, arguments.options_for("--lexicon")] = None,
    pronunciations: arguments.Pronunciations = None,
    pronunciations_option: arguments.PronunciationsOption = None,
    out: arguments.Out = None,
    plot: arguments.Plot = None,
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Set models against people's times or ratings, beside a plain regression."""
    from wordsim.people import compare

    targets.check_table(context, out, force)
    targets.check_plot(context, plot, force)
    options = arguments.given(prime=prime) | inputs.pronunciations_from(pronunciations, pronunciations_option)
    if lexicon is not None:
        options["lexicon"] = inputs.lexicon_from(
            lexicon, arguments.assignments(lexicon_option), "--lexicon-option"
        )
    table = compare(
        inputs.models_from(models),
        inputs.items_from(data, reading),
        measure,
        score=score,
        log=log,
        covariates=covariate or (),
        naming=naming,
        by=by,
        **options,
    )
    output.emit(table, out)
    if plot is not None:
        from wordsim.report import plot_comparison, save_plot

        save_plot(plot_comparison, table, plot)
