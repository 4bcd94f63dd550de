"""wordsim lesion"""

from pathlib import Path
from typing import Annotated

import typer

from wordsim.cli import arguments, inputs, output, targets

EXAMPLE = "wordsim lesion reader.npz hidden 0.2 --out patient.npz"


def command(
    context: typer.Context,
    model: arguments.ModelFile,
    layer: Annotated[
        str, typer.Argument(help="input, hidden, sound, input-hidden, hidden-sound or semantics.")
    ],
    share: Annotated[float, typer.Argument(help="How much of it is lost, from 0 to 1.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The damaged model to write.")],
    seed: Annotated[int, typer.Option(help="Chooses what is lost.")] = 1,
    force: arguments.Force = False,
) -> None:
    """Damage a copy of a stored reader, or of each reader in a pool."""
    targets.check_file(context, out, force)
    inputs.model_from(model, "lesion").lesion(layer, share, seed).save(out)
    output.say(f"Saved {out}.")
