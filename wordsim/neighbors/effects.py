"""The eight neighbour effects under any table of settings."""

import numpy as np
import pandas as pd

from wordsim._core import arrays, checks, limits, parallel
from wordsim._core.arrays import Doubles
from wordsim.errors import InputError
from wordsim.neighbors.toy_networks import PARAMETERS, effects

# Far above any value that makes sense, and low enough that products of two stay in the engine's range.
LARGEST_SETTING = 1000.0
# Trials with the same dynamics may differ by this many cycles through rounding, which is no effect.
ROUNDING = 1e-9


def complete(settings: pd.DataFrame | None) -> dict[str, Doubles]:
    """Every parameter's values: the paper's, where the table has no column or a blank."""
    table = pd.DataFrame(index=range(1)) if settings is None else settings
    if not isinstance(table, pd.DataFrame) or not table.columns.is_unique:
        raise InputError(
            "settings must be a DataFrame with one row a setting, and each parameter at most once"
        )
    checks.within_limit("the number of settings", len(table), limits.ROWS // 8)
    columns = {name: np.full(len(table), value) for name, value in PARAMETERS.items()}
    for name, column in table.items():
        name, cells = checks.choice("a column of settings", name, PARAMETERS), column.to_numpy()
        given = pd.notna(cells)
        values = cells[given].tolist() if cells.dtype == object else cells[given]
        columns[name][given] = arrays.numbers(
            name, values, 0, 1 if name.endswith("decay") else LARGEST_SETTING, dimensions=1
        )
    return columns


def neighbor_effects(
    settings: pd.DataFrame | None = None, *, sigmoid: bool = True, jobs: int | None = None
) -> pd.DataFrame:
    """Run Chen and Mirman's eight neighbour effects under each row of a table of parameters.

    Parameters
    ----------
    settings : DataFrame, optional
        One row a setting, and a column for each of `wordsim.neighbors.PARAMETERS` that differs from the
        paper's. A blank takes the paper's value. By default there is one setting, the paper's.
    sigmoid : bool, default True
        Whether words inhibit each other through the paper's sigmoid, or in proportion to their activation.
    jobs : int, optional
        The number of threads; by default one for each core.

    Returns
    -------
    DataFrame
        One row for each setting and effect: `setting` (its row label), `effect`, `test_cycles` and
        `control_cycles` (the interpolated response times), and `holds`, which says whether their difference
        has the published sign. It is missing where either trial gave no response in 150 cycles.

    Examples
    --------
    >>> table = neighbor_effects(pd.DataFrame({"inhibition": [0.04, 0.0]}))
    >>> table.groupby("setting")["holds"].sum().tolist()
    [8, 6]
    """
    columns, chosen = complete(settings), effects(sigmoid=checks.flag("sigmoid", sigmoid))
    trials = list(
        dict.fromkeys(trial for effect in chosen.values() for trial in (effect.test, effect.control))
    )
    runs = parallel.run(lambda trial: trial.sweep(columns).cycles, trials, jobs)
    cycles = dict(zip(trials, runs, strict=True))
    test = np.column_stack([cycles[effect.test] for effect in chosen.values()])
    control = np.column_stack([cycles[effect.control] for effect in chosen.values()])
    margin = ((test - control) * [effect.sign for effect in chosen.values()]).ravel()
    labels = pd.RangeIndex(1) if settings is None else settings.index.to_flat_index()
    return pd.DataFrame(
        {
            "setting": labels.repeat(len(chosen)),
            "effect": pd.Index(list(chosen)).array.take(np.tile(np.arange(len(chosen)), len(test))),
            "test_cycles": test.ravel(),
            "control_cycles": control.ravel(),
            "holds": pd.arrays.BooleanArray(margin > ROUNDING, np.isnan(margin)),
        },
        copy=False,
    )
