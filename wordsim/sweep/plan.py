"""A sweep file, checked and turned into jobs."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from wordsim._core import checks, limits
from wordsim._core.files import FilePath
from wordsim.errors import InputError
from wordsim.lexicons import as_lexicon, resolve_items
from wordsim.models import Gives
from wordsim.neighbors import PARAMETERS
from wordsim.sweep.jobs import ItemTask, Job, Task
from wordsim.sweep.pool import seed_list
from wordsim.sweep.sources import Sources, check_arguments, check_parameters, named_class

VALUES = ("model", "lexicon", "items", "seeds", "epochs", "prefix", "verb")
TABLES = ("parameters", "options", "lexicon_options", "item_options")


@dataclass(frozen=True)
class Plan:
    """A sweep that is ready to run.

    `batches` holds the jobs in order, with those that share a trained model together. `inputs` are the files
    that were read, and `notes` say how.
    """

    task: Task
    batches: list[list[Job]]
    inputs: list[Path]
    notes: list[str]


def read_plan(sweep: FilePath | Mapping[str, Any]) -> Plan:
    """The plan in a TOML file, or in a mapping of the same form."""
    if isinstance(sweep, Mapping):
        return _planned(sweep, Sources())
    try:
        return _planned(tomllib.loads(Path(sweep).read_text("utf-8-sig")), Sources(Path(sweep).parent))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(
            f'{sweep} is not TOML in UTF-8: {error}. Text needs quotes, as in model = "reading"'
        ) from error
    except InputError as error:
        where = ". Options for reading go under [lexicon_options] or [item_options]" if error.options else ""
        raise InputError(f"{sweep}: {error}{where}") from error


def _planned(given: Mapping[str, Any], sources: Sources) -> Plan:
    model = named_class(given.get("model"))
    verbs = model.declared_verbs()
    damages = [name for name, gives in verbs.items() if gives is Gives.COPY]
    for key, value in given.items():
        checks.choice("a key (the model's own go under [parameters])", key, (*VALUES, *TABLES, *damages))
        if key not in VALUES and not isinstance(value, Mapping):
            raise InputError(f"{key} must be a table, under the heading [{key}]")
    if "items" not in given:
        return _eight_effects(given)

    axes = dict(given.get("parameters", {})) | ({"epochs": given["epochs"]} if "epochs" in given else {})
    if "seed" in axes:
        raise InputError("give the seeds as seeds, above [parameters]")
    check_parameters(model, axes.keys() - ({"epochs"} if "resume" in verbs else set()))
    axes["seed"] = seed_list(given.get("seeds", 1))
    damage_axes = {verb: given[verb] for verb in given if verb in damages}
    for verb, arguments in damage_axes.items():
        check_arguments(getattr(model, verb), None, **arguments)
    contents = {
        name: _file_contents(model, name, axes, sources) for name in model.file_parameters if name in axes
    }
    batches = _batches(axes, damage_axes, contents)

    first = batches[0][0].settings
    fixed = {name: first[name] for name in first.keys() - {"epochs"} if len(_levels(name, axes[name])) == 1}
    task, notes = _item_task(model, fixed, given, sources)
    # A clash of column names is better found now than after the last job.
    task.items.take(np.arange(0)).with_results(dict.fromkeys(batches[0][0].labels, ()), task.prefix)
    return Plan(task, batches, sources.opened, notes)


def _eight_effects(given: Mapping[str, Any]) -> Plan:
    if given["model"] != "neighbors":
        raise InputError('items is missing: name the file to score, as in items = "stimuli.csv"')
    if unused := sorted(given.keys() - {"model", "parameters"}):
        raise InputError(f"{unused[0]} needs items to recognise: the eight effects take only [parameters]")
    axes = given.get("parameters", {})
    for name in axes:
        checks.choice("a parameter", name, PARAMETERS)
    return Plan(Task(), _batches(axes, {}, {}), [], [])


def _item_task(
    model: Any, fixed: Mapping[str, Any], given: Mapping[str, Any], sources: Sources
) -> tuple[ItemTask, list[str]]:
    verbs = [name for name, gives in model.declared_verbs().items() if gives is Gives.ITEM_ROWS]
    verb = checks.choice("verb", given.get("verb", model.main_verb), verbs)
    options = dict(given.get("options", {}))
    check_arguments(getattr(model, verb), None, None, **options)
    if isinstance(options.get("pronunciations"), str | Path):
        options["pronunciations"] = sources.lexicon(str(options["pronunciations"]), {})
    lexicon, items = given.get("lexicon", model.default_lexicon), given["items"]
    if isinstance(lexicon, str | Path):
        lexicon = sources.lexicon(str(lexicon), given.get("lexicon_options", {}))
    if isinstance(items, str | Path):
        items = sources.items(str(items), given.get("item_options", {}))
    words = as_lexicon(lexicon)
    resolved = resolve_items(items, model.unfitted(words, **fixed).listed_as, words.language)
    task = ItemTask(
        given.get("prefix", ""), model_class=model, lexicon=words, items=resolved, verb=verb, options=options
    )
    return task, [*words.notes, resolved.describe()]


def _file_contents(model: Any, name: str, axes: Mapping[str, Any], sources: Sources) -> list[Any]:
    """Each value of a parameter that may name a file, as the model holds it once that has been read."""
    values = [
        sources.path(str(value))
        if isinstance(value, str | Path) and (sources.folder / value).is_file()
        else value
        for value in _levels(name, axes[name])
    ]
    return [model(**{name: value}).parameters[name] for value in values]


def _levels(name: str, given: object) -> list[Any]:
    values = list(given) if isinstance(given, list | tuple | range | np.ndarray) else [given]
    if not values or len(set(map(repr, values))) < len(values):
        raise InputError(f"{name} must have at least one value, and none twice")
    return values


def _batches(
    axes: Mapping[str, Any], damage_axes: Mapping[str, Mapping[str, Any]], contents: Mapping[str, list[Any]]
) -> list[list[Job]]:
    """Every combination. `contents` has the values of the parameters whose levels name files."""
    levels = {name: _levels(name, given) for name, given in axes.items()}
    damage_levels = {
        (verb, name): _levels(name, given)
        for verb, arguments in damage_axes.items()
        for name, given in arguments.items()
    }
    count = math.prod(map(len, [*levels.values(), *damage_levels.values()]))
    checks.within_limit("the number of jobs", count, limits.JOBS)
    damages = [dict(zip(damage_levels, values, strict=True)) for values in product(*damage_levels.values())]
    batches = []
    for places in product(*(range(len(values)) for values in levels.values())):
        chosen = dict(zip(levels, places, strict=True))
        labels = {name: levels[name][place] for name, place in chosen.items()}
        settings = labels | {name: values[chosen[name]] for name, values in contents.items()}
        batches.append([_job(labels, settings, damage) for damage in damages])
    return batches


def _job(labels: dict[str, Any], settings: dict[str, Any], damage: Mapping[tuple[str, str], Any]) -> Job:
    arguments: dict[str, dict[str, Any]] = {}
    for (verb, name), value in damage.items():
        arguments.setdefault(verb, {})[name] = value
    return Job(
        labels | {f"{verb}_{name}": value for (verb, name), value in damage.items()}, settings, arguments
    )
