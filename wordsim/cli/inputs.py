"""Opens the lexicons, items and models that a command names, and says how they were read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordsim.cli.arguments import Keywords, assignments, flag_of
from wordsim.cli.output import say
from wordsim.errors import InputError, listing

if TYPE_CHECKING:
    from wordsim.lexicons import Lexicon, ResolvedItems


@contextmanager
def _hinting(through: str | None) -> Iterator[None]:
    """A second file's options all go `through` one flag, which an error then has to name."""
    try:
        yield
    except InputError as error:
        if through is None or not error.options:
            raise
        hints = ", ".join(f"{through} {option}=..." for option in error.options)
        raise InputError(f"{error} (on the command line: {hints})") from error


def lexicon_from(name: str, reading: Keywords, through: str | None = None) -> "Lexicon":
    """A built-in lexicon or a file."""
    from wordsim.sweep.sources import Sources

    with _hinting(through):
        lexicon = Sources().lexicon(name, reading)
    say(*lexicon.notes)
    return lexicon


def items_from(
    name: str, reading: Keywords, through: str | None = None, roles: Sequence[str] = ()
) -> "ResolvedItems":
    """A stimulus sheet, or the words of a built-in lexicon. `roles` are the columns in use, if not all."""
    from wordsim.lexicons import resolve_items
    from wordsim.sweep.sources import Sources

    with _hinting(through):
        items = resolve_items(Sources().items(name, reading))
        say(*items.frame.attrs.get("notes", ()), items.describe(*roles))
    return items


def words_from(
    words: Sequence[str] | None,
    items: str | None,
    reading: Keywords,
    through: str | None = None,
    roles: Sequence[str] = (),
) -> "ResolvedItems | list[str]":
    """The words on the command line, or those of the file that --items names."""
    if bool(words) == (items is not None):
        raise InputError("give either words, or a file of them with --items FILE (- for standard input)")
    if items is not None:
        return items_from(items, reading, through, roles)
    refuse_unused(reading, "--items")
    return list(words or ())


def refuse_unused(reading: Keywords, file: str) -> None:
    """Refuse options for reading a file that was not given."""
    if reading:
        raise InputError(f"{listing(map(flag_of, reading))} would say how to read {file}, and none is given")


def pronunciations_from(name: str | None, options: Sequence[str] | None) -> Keywords:
    """The keyword for a verb that looks up missing pronunciations, if there is a lexicon for that."""
    if name is None:
        refuse_unused(assignments(options), "--pronunciations")
        return {}
    return {"pronunciations": lexicon_from(name, assignments(options), "--pronunciations-option")}


def model_from(path: Path, verb: str | None = None) -> Any:
    """The stored model of words, which must have this verb."""
    from wordsim._core.loading import load
    from wordsim.models import WordModel

    model = load(path)
    if not isinstance(model, WordModel):
        raise InputError(
            f"{path} holds a model of kind {model.kind!r}, which works on arrays and not on words"
        )
    if verb is not None and verb not in model.verbs:
        raise InputError(
            f"{path} holds a model of kind {model.runs[0].kind!r}, which cannot {verb}. "
            f"It has {listing(model.verbs, 20)}"
        )
    return model


def models_from(paths: Sequence[Path], verb: str | None = None) -> dict[str, Any]:
    """Stored models by the stems of their files, or by their whole paths where two stems are alike."""
    stems = [path.stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else list(map(str, paths))
    return {name: model_from(path, verb) for name, path in zip(names, paths, strict=True)}


def averaging(model: Any, average: bool) -> Keywords:
    """The keyword that --average stands for."""
    if average and model in model.runs:
        raise InputError("--average needs a pool, and this is one model. Make one with --seeds")
    return {"average": True} if average else {}
