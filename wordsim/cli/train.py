"""wordsim train"""

from pathlib import Path
from typing import Annotated, Any

import typer

from wordsim.cli import arguments, inputs, output, targets
from wordsim.cli.signals import uninterrupted
from wordsim.errors import InputError

EXAMPLE = "wordsim train reading words.csv --out reader.npz --set hidden=100"


@arguments.with_reading(arguments.LEXICON_OPTIONS)
def command(
    context: typer.Context,
    kind: Annotated[
        str,
        typer.Argument(help="reading, phonotactics, neighbors, or a baseline: ngram, positional or density."),
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    lexicon: Annotated[
        str | None, typer.Argument(help=f"{arguments.LEXICON_HELP}  [default: one that suits the model]")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of one network.  [default: 1]")] = None,
    seeds: Annotated[int | None, typer.Option(help="Train a pool, with seeds from 1 to this.")] = None,
    epochs: Annotated[int | None, typer.Option(help="Epochs in all.  [default: the model's]")] = None,
    settings: arguments.Assignments = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the model that is in --out.")] = False,
    jobs: arguments.Jobs = None,
    force: arguments.Force = False,
    *,
    reading: arguments.Keywords,
) -> None:
    """Train a model or a pool, and save it. Ctrl-C or SIGTERM saves the last finished epoch for --resume."""
    from wordsim._core.parallel import default_threads
    from wordsim.sweep import Pool
    from wordsim.sweep.sources import check_parameters, named_class

    made = named_class(kind)
    parameters = arguments.assignments(settings) | arguments.given(seed=seed)
    check_parameters(made, parameters)
    if seeds is not None and "seed" in parameters:
        raise InputError("give --seed for one network or --seeds for a pool, not both")
    learns = "resume" in made.declared_verbs()
    if not learns and (resume or epochs is not None):
        raise InputError(
            f"{made.__name__} does not learn over epochs, so it takes neither --epochs nor --resume"
        )
    targets.check_file(context, out, force or resume)
    if resume and lexicon is None:
        inputs.refuse_unused(reading, "a lexicon")
        words = None
    else:
        words = inputs.lexicon_from(lexicon or made.default_lexicon, reading)

    if resume:
        model = inputs.model_from(out)
        _check_same(model, out, made, parameters, seeds, words)
    else:
        model = made.unfitted(words, **parameters)
        model = model if seeds is None else Pool(model, seeds)
    options = arguments.given(epochs=epochs) | {"progress": output.shows_progress()}
    with default_threads(jobs):
        try:
            if resume:
                model.resume(**options)
            elif "fit" in model.verbs:
                model.fit(words, **options)
        except KeyboardInterrupt:
            if learns and all(member.is_fitted for member in model.runs):
                _save(model, out, learns)
                output.say("Interrupted. Run the same command with --resume to finish.")
            raise typer.Exit(130) from None
        _save(model, out, learns)
        output.say(*model.training_notes())


def _save(model: Any, out: Path, learns: bool) -> None:
    with uninterrupted():
        model.save(out)
    done = sorted({member.epochs_ for member in model.runs}) if learns else []
    epochs = f" after {' to '.join(map(str, done[:1] + done[1:][-1:]))} epochs" if done else ""
    output.say(f"Saved {out}{epochs}.")


def _check_same(
    model: Any, path: Path, made: Any, parameters: arguments.Keywords, seeds: int | None, words: Any
) -> None:
    """Refuse to resume a stored model unless it is the one that the command describes."""
    first, stored_seeds = model.runs[0], [member.seed for member in model.runs]
    if first.kind != made.kind:
        raise InputError(f"{path} holds a model of kind {first.kind!r}, not {made.kind!r}")
    asked = first.with_parameters(**parameters).parameters
    differences = [
        f"{name}={first.settings[name]!s:.60}"
        for name in parameters
        if name != "seed" and asked[name] not in (first.settings[name], first.parameters[name])
    ]
    asked_seeds = [parameters["seed"]] if "seed" in parameters else seeds and [*range(1, seeds + 1)]
    if asked_seeds not in (None, stored_seeds):
        differences.append(f"{len(stored_seeds)} seeds" if stored_seeds[1:] else f"seed={stored_seeds[0]}")
    if words is not None and not words.matches(first.lexicon_):
        differences.append(f"another lexicon ({first.lexicon_.name})")
    if differences:
        raise InputError(f"{path} was trained with {', '.join(differences)}. --resume cannot change that")
