"""The eight neighbour effects under any table of settings."""

import numpy as np
import pandas as pd

from wordsim._core import checks, limits, parallel
from wordsim.errors import InputError
from wordsim.neighbors.toy_networks import PARAMETERS, effects
from wordsim.networks.interactive.parts import Floats, bounded

# Far above any value that makes sense, and low enough that products of two stay in the engine's range.
LARGEST = 1000.0


def complete(settings: pd.DataFrame | None) -> dict[str, Floats]:
    """Every parameter's values: the paper's, where the table has no column or a blank."""
    table = pd.DataFrame(index=range(1)) if settings is None else settings
    if not isinstance(table, pd.DataFrame) or not table.columns.is_unique:
        raise InputError(
            "settings must be a DataFrame with one row a setting, and each parameter at most once"
        )
    checks.within_limit("the number of settings", len(table), limits.ROWS // 8)
    columns = {name: np.full(len(table), value) for name, value in PARAMETERS.items()}
    for name, column in table.items():
        name = checks.choice("a column of settings", name, PARAMETERS)
        given = column.notna().to_numpy()
        values = np.array(column[given].tolist()) if column.dtype == object else column[given].to_numpy()
        columns[name][given] = bounded(name, values, 0, 1 if name.endswith("decay") else LARGEST)
    return columns


def neighbor_effects(
    settings: pd.DataFrame | None = None, *, sigmoid: bool = True, jobs: int | None = None
) -> pd.DataFrame:
    """One row for each setting and effect: setting, effect, test_cycles, control_cycles and holds.

    `settings` has one row a setting and one column for each of `wordsim.neighbors.PARAMETERS` that differs;
    `setting` is its row label. `holds` is missing where either trial gave no response. Without `sigmoid`,
    words inhibit each other in proportion to their activation.
    """
    columns, chosen = complete(settings), effects(sigmoid=checks.flag("sigmoid", sigmoid))
    trials = list(
        dict.fromkeys(trial for effect in chosen.values() for trial in (effect.test, effect.control))
    )
    runs = parallel.run(lambda trial: trial.sweep(columns).cycles, trials, jobs)
    cycles = dict(zip(trials, runs, strict=True))
    test = np.column_stack([cycles[effect.test] for effect in chosen.values()])
    control = np.column_stack([cycles[effect.control] for effect in chosen.values()])
    # Trials with the same dynamics may differ by rounding, which is no effect.
    margin = ((test - control) * [effect.sign for effect in chosen.values()]).ravel() - 1e-9
    labels = pd.RangeIndex(1) if settings is None else settings.index.to_flat_index()
    return pd.DataFrame(
        {
            "setting": labels.repeat(len(chosen)),
            "effect": pd.Index(list(chosen)).take(np.tile(np.arange(len(chosen)), len(test))),
            "test_cycles": test.ravel(),
            "control_cycles": control.ravel(),
            "holds": pd.arrays.BooleanArray(margin > 0, np.isnan(margin)),
        }
    )
