"""The paper's search for a hidden size: double, halve, and narrow the bounds."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim.errors import InputError
from wordsim.lexicons import Items
from wordsim.phonotactics import PhonotacticModel
from wordsim.sweep import Pool

# A bound is close enough when it is within this factor of the best size.
RESOLUTION = 1.5


@dataclass(frozen=True, eq=False)
class HiddenSizeSearch:
    """The best size, the bounds around it, and a `trail` with one row for each size tried, in order."""

    hidden: int
    low: int
    high: int
    trail: pd.DataFrame

    def __repr__(self) -> str:
        trail = self.trail.to_string(index=False)
        return f"{self.hidden} hidden units, within {self.low} to {self.high}\n{trail}"


def search_hidden_size(
    model: PhonotacticModel,
    lexicon: Items,
    validation: Items,
    *,
    seeds: int | Iterable[int] = 3,
    epochs: int | None = None,
    smallest: int = 2,
    largest: int = 320,
    tolerance: float = 0.01,
    jobs: int | None = None,
    progress: bool = False,
) -> HiddenSizeSearch:
    """Find a good number of hidden units by doubling and halving, as Stoianov and Nerbonne did.

    Parameters
    ----------
    model : PhonotacticModel
        The search starts from its size, and keeps its other parameters.
    lexicon, validation : list of str, DataFrame or Lexicon
        The words to train on, and those on which a pool's mean loss judges each size.
    seeds : int or list of int
        The members of each pool.
    epochs : int, optional
    smallest, largest : int
        The limits of the search.
    tolerance : float
        The bits a symbol that twice the units must gain to count as better.
    jobs : int, optional
        The number of threads. By default, one for each core.
    progress : bool
        Whether to show bars on standard error.

    Returns
    -------
    HiddenSizeSearch
        The best size as `hidden`, the bounds `low` and `high`, and the `trail` of sizes tried.
    """
    if not isinstance(model, PhonotacticModel):
        raise InputError(f"model must be a PhonotacticModel, not {model!r:.60}")
    checks.whole("largest", largest, checks.whole("smallest", smallest, 1), limits.LAYER_UNITS)
    checks.number("tolerance", tolerance, 0)
    words, members = model.as_lexicon(lexicon), Pool(model, seeds).seeds

    def loss(hidden: int) -> float:
        pool = Pool(model.with_parameters(hidden=hidden), members)
        pool.fit(words, epochs, jobs=jobs, progress=progress)
        return float(np.mean([member.loss(validation) for member in pool]))

    return narrow(loss, min(max(model.settings["hidden"], smallest), largest), smallest, largest, tolerance)


def narrow(
    loss: Callable[[int], float], start: int, smallest: int, largest: int, tolerance: float
) -> HiddenSizeSearch:
    """The bounds are the nearest sizes tried on each side of the best, or else the limits."""
    costs: dict[int, float] = {}
    trail, waiting, step = [], [start], 0
    while waiting:
        losses = {size: loss(size) for size in waiting}
        costs |= {size: value + tolerance * math.log2(size) for size, value in losses.items()}
        best = min(costs, key=costs.__getitem__)
        low = max((size for size in costs if size < best), default=smallest)
        high = min((size for size in costs if size > best), default=largest)
        trail += [(step, size, value, best, low, high) for size, value in losses.items()]
        below = _between(low, best) if low in costs else max(best // 2, smallest)
        above = _between(best, high) if high in costs else min(best * 2, largest)
        waiting, step = [size for size in (below, above) if size not in costs], step + 1
    columns = ["step", "hidden", "bits", "best", "low", "high"]
    return HiddenSizeSearch(best, low, high, pd.DataFrame(trail, columns=columns))


def _between(low: int, high: int) -> int:
    """The size halfway on a log scale, or one already tried if they are close enough."""
    return low if high <= RESOLUTION * low else round(math.sqrt(low * high))
