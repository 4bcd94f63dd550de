from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from wordsim.cli import inputs, output
from wordsim.errors import InputError

EXAMPLE = "wordsim train reading words.csv --out reader.npz --set hidden=100"


class Kind(StrEnum):
    reading = "reading"
    phonotactics = "phonotactics"


@inputs.with_reading(inputs.LEXICON_OPTIONS)
def command(
    kind: Annotated[Kind, typer.Argument(help="The model.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    lexicon: Annotated[
        str | None, typer.Argument(help=f"{inputs.LEXICON_HELP}  [default: english, dutch]")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of one network.  [default: 1]")] = None,
    seeds: Annotated[int | None, typer.Option(help="Train a pool, with seeds from 1 to this.")] = None,
    epochs: Annotated[int | None, typer.Option(help="Epochs in all.  [default: the paper's]")] = None,
    settings: inputs.Settings = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the model that is in --out.")] = False,
    jobs: output.Jobs = None,
    force: output.Force = False,
    *,
    reading: inputs.Options,
) -> None:
    """Train a model or a pool, and save it. Ctrl-C saves the last finished epoch for --resume."""
    from wordsim._core.catalog import model_class
    from wordsim.sweep import Pool
    from wordsim.sweep.plan import DEFAULT_LEXICONS

    parameters = inputs.assignments(settings) | ({} if seed is None else {"seed": seed})
    if seeds is not None and "seed" in parameters:
        raise InputError("give --seed for one network or --seeds for a pool, not both")
    output.check_target(out, force or resume)
    name = lexicon or (None if resume else DEFAULT_LEXICONS[kind])
    words = None if name is None else inputs.lexicon_from(name, reading)
    if resume:
        model = _resumed(out, kind, parameters, seeds, words)
    else:
        default: Any = model_class(kind.value)()
        model = default.with_parameters(**parameters)
        model = model if seeds is None else Pool(model, seeds)
    options = {"progress": output.shows_progress()} | ({"jobs": jobs} if isinstance(model, Pool) else {})
    try:
        model.resume(epochs, **options) if resume else model.fit(words, epochs, **options)
    except KeyboardInterrupt:
        if all(member.is_fitted for member in _members(model)):
            _save(model, out)
            output.say("Interrupted. Run the same command with --resume to finish.")
        raise typer.Exit(130) from None
    _save(model, out)


def _members(model: Any) -> Any:
    return getattr(model, "members", [model])


def _save(model: Any, out: Path) -> None:
    model.save(out)
    done = sorted({member.epochs_ for member in _members(model)})
    output.say(f"Saved {out} after {done[0]}{f' to {done[-1]}' if done[1:] else ''} epochs.")


def _resumed(path: Path, kind: Kind, parameters: inputs.Options, seeds: int | None, words: Any) -> Any:
    """The stored model, if it is the one that the command describes."""
    from wordsim._core.loading import load

    model = load(path)
    first = _members(model)[0]
    if first.kind != kind:
        raise InputError(f"{path} holds a model of kind {first.kind!r}, not {kind.value!r}")
    asked = first.with_parameters(**parameters).parameters
    differences = [f"{name}={value}" for name, value in first.parameters.items() if asked[name] != value]
    if seeds not in (None, len(_members(model))):
        differences.append(f"{len(_members(model))} seeds")
    if words is not None and words.fingerprint != first.lexicon_.fingerprint:
        differences.append(f"another lexicon ({first.lexicon_.name})")
    if differences:
        raise InputError(f"{path} was trained with {', '.join(differences)}. --resume cannot change that")
    return model
