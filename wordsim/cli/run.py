"""wordsim run"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wordsim.cli import arguments, inputs, output, targets
from wordsim.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

EXAMPLE = "wordsim run reader.npz errors --items stimuli.csv"


@arguments.with_reading(arguments.ITEM_OPTIONS)
def command(
    context: typer.Context,
    model: arguments.ModelFile,
    verb: Annotated[str, typer.Argument(help="A method of the model. `wordsim info MODEL` lists them.")],
    words: arguments.TypedWords = None,
    items: arguments.ItemsFile = None,
    argument: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="NAME=VALUE", help="An argument of the verb; repeatable."),
    ] = None,
    average: arguments.Average = False,
    pronunciations: arguments.Pronunciations = None,
    pronunciations_option: arguments.PronunciationsOption = None,
    jobs: arguments.Jobs = None,
    out: Annotated[Path | None, typer.Option(help="The table to write, or the changed model.")] = None,
    prefix: arguments.Prefix = "",
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Run any verb of a stored model or pool, as from Python."""
    from wordsim._core.parallel import default_threads
    from wordsim.models import Gives
    from wordsim.sweep.sources import check_arguments

    stored = inputs.model_from(model, verb)
    gives_model = stored.verbs[verb] in (Gives.COPY, Gives.TRAINING)
    if gives_model and out is None:
        raise InputError(f"{verb} gives a changed model. Name a file for it with --out")
    (targets.check_file if gives_model else targets.check_table)(context, out, force)
    given = [inputs.words_from(words, items, reading)] if words or items else []
    options = arguments.assignments(argument) | arguments.given(prefix=prefix or None)
    options |= inputs.pronunciations_from(pronunciations, pronunciations_option)
    check_arguments(getattr(stored.runs[0], verb), *given, **options)
    if average and stored.verbs[verb] not in (Gives.ITEM_ROWS, Gives.TABLE):
        raise InputError(f"--average is for verbs that give a table for each seed, and {verb} does not")
    with default_threads(jobs):
        result = getattr(stored, verb)(*given, **options, **inputs.averaging(stored, average))
    if gives_model:
        result.save(out)
    else:
        output.emit(_as_table(verb, result), out)


def _as_table(verb: str, value: Any) -> "pd.DataFrame":
    import numpy as np
    import pandas as pd

    if isinstance(value, dict):
        by_seed = {seed: _as_table(verb, own) for seed, own in value.items()}
        stacked: pd.DataFrame = pd.concat(by_seed, names=["seed"]).reset_index("seed")
        return stacked
    if isinstance(value, pd.Series | pd.DataFrame):
        # An index without a name, or of the items' lines, says nothing that the rows do not.
        return pd.DataFrame(value).reset_index(drop=pd.api.types.is_integer_dtype(value.index))
    if np.isscalar(value):
        return pd.DataFrame({verb: [value]})
    return pd.DataFrame(np.hstack(value) if isinstance(value, tuple) else value).add_prefix("unit_")
