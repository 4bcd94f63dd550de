"""A sweep file, checked and turned into jobs."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim._core.catalog import model_class
from wordsim._core.files import FilePath
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, as_lexicon
from wordsim.lexicons.items import as_frame, with_results
from wordsim.neighbors import PARAMETERS, neighbor_effects
from wordsim.sweep.pool import seed_list
from wordsim.sweep.sources import open_items, open_lexicon

KEYS = (
    "model",
    "lexicon",
    "items",
    "seeds",
    "epochs",
    "prefix",
    "parameters",
    "lexicon_options",
    "item_options",
)
DEFAULT_LEXICONS = {"reading": "english", "phonotactics": "dutch", "neighbors": "english_large"}


@dataclass(frozen=True)
class Plan:
    """What all jobs share. Without items, it is a sweep of the eight neighbour effects."""

    kind: str
    lexicon: Lexicon | None
    items: pd.DataFrame | None
    prefix: str

    def results(self, setting: Mapping[str, Any]) -> pd.DataFrame:
        """Run one job, and return the columns that it adds to the items."""
        if self.items is None:
            return neighbor_effects(pd.DataFrame([setting]), jobs=1).drop(columns="setting")
        make: Any = model_class(self.kind)
        parameters = {name: value for name, value in setting.items() if name != "epochs"}
        if self.kind == "lexical":
            table = make(self.lexicon, **parameters).recognize(self.items, prefix=self.prefix, jobs=1)
        else:
            table = (
                make(**parameters)
                .fit(self.lexicon, setting.get("epochs"))
                .score(self.items, prefix=self.prefix)
            )
        added: pd.DataFrame = table.iloc[:, self.items.shape[1] :]
        return added


def read_plan(sweep: FilePath | Mapping[str, Any]) -> tuple[Plan, list[dict[str, Any]]]:
    """The plan, and one setting for each job, from a TOML file or the same as a mapping."""
    if isinstance(sweep, Mapping):
        return _planned(sweep, Path())
    try:
        given = tomllib.loads(Path(sweep).read_text("utf-8-sig"))
        return _planned(given, Path(sweep).parent)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(
            f'{sweep} is not TOML in UTF-8: {error}. Text needs quotes, as in model = "reading"'
        ) from error
    except InputError as error:
        raise InputError(f"{sweep}: {error}") from error


def _planned(given: Mapping[str, Any], folder: Path) -> tuple[Plan, list[dict[str, Any]]]:
    for key, value in given.items():
        checks.choice("a key (the model's own go under [parameters])", key, KEYS)
        if key.endswith(("parameters", "options")) and not isinstance(value, Mapping):
            raise InputError(f"{key} must be a table, under the heading [{key}]")
    model = checks.choice("model", given.get("model"), DEFAULT_LEXICONS)
    axes = dict(given.get("parameters", {}))
    if model == "neighbors" and "items" not in given:
        if unused := sorted(given.keys() - {"model", "parameters"}):
            raise InputError(
                f"{unused[0]} needs items to recognise: the eight effects take only [parameters]"
            )
        return Plan(model, None, None, ""), _grid(axes, list(PARAMETERS))
    if "items" not in given:
        raise InputError('items is missing: name the file to score, as in items = "stimuli.csv"')
    kind = "lexical" if model == "neighbors" else model
    make: Any = model_class(kind)
    known = [field.name for field in fields(make) if field.name not in ("seed", "lexicon")]
    if kind != "lexical":
        known.append("epochs")
    if "epochs" in given:
        axes["epochs"] = given["epochs"]
    settings = _grid(axes, known, seed_list(given.get("seeds", 1)))

    lexicon, items = given.get("lexicon", DEFAULT_LEXICONS[model]), given["items"]
    if isinstance(lexicon, str | Path):
        lexicon = open_lexicon(str(lexicon), given.get("lexicon_options", {}), folder)
    if isinstance(items, str | Path):
        items = open_items(str(items), given.get("item_options", {}), folder)
    frame, prefix = as_frame(items, "phonemes" if kind == "phonotactics" else "word"), given.get("prefix", "")
    # A clash of column names is better found now than after the last job.
    with_results(frame.iloc[:0], dict.fromkeys(settings[0], ()), prefix)
    return Plan(kind, as_lexicon(lexicon), frame, prefix), settings


def _grid(axes: Mapping[str, Any], known: list[str], seeds: list[int] | None = None) -> list[dict[str, Any]]:
    levels = {}
    for name, given in axes.items():
        values = list(given) if isinstance(given, list | tuple | range | np.ndarray) else [given]
        if not values or len(set(map(repr, values))) < len(values):
            raise InputError(f"{name} must have at least one value, and none twice")
        levels[checks.choice("a parameter", name, known)] = values
    if seeds:
        levels["seed"] = seeds
    checks.within_limit("the number of jobs", math.prod(map(len, levels.values())), limits.JOBS)
    return [dict(zip(levels, values, strict=True)) for values in product(*levels.values())]
