"""wordsim info"""

import platform
from pathlib import Path
from typing import Annotated

import typer

from wordsim._core.version import VERSION
from wordsim.cli import output

EXAMPLE = "wordsim info reader.npz"


def command(model: Annotated[Path | None, typer.Argument(help="A model file to describe.")] = None) -> None:
    """Show the version and the instruction set in use, or what a model file holds."""
    facts = _installation() if model is None else _contents(model)
    output.emit_facts(facts)


def _installation() -> dict[str, object]:
    from wordsim._core.parallel import cores
    from wordsim._kernels import isa

    return {
        "wordsim": VERSION,
        "python": platform.python_version(),
        "instruction set": isa.name(),
        "available": " ".join(isa.available()),
        "cores": cores(),
    }


def _contents(path: Path) -> dict[str, object]:
    from wordsim._core import storage
    from wordsim._core.loading import restore
    from wordsim.models import WordModel

    contents = storage.read(path)
    stored = restore(contents, path)
    return {
        "kind": stored.kind,
        "format": contents["format"],
        "written by": f"wordsim {contents['version']}",
        **stored.summary(),
    } | ({"verbs": " ".join(stored.verbs)} if isinstance(stored, WordModel) else {})
