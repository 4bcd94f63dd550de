"""The results of trials or settings, and how their work is shared among cores."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks, limits, parallel
from wordsim.errors import InputError
from wordsim.networks.interactive.parts import Floats, Layer, Layers
from wordsim.networks.interactive.rules import Readout


@dataclass(frozen=True, repr=False)
class Run:
    """One row for each trial of `Interactive.run`, or for each setting of `Interactive.sweep`."""

    #: The position of the response in its layer, or -1 if there was none.
    winners: NDArray[np.int32]
    #: The interpolated cycle of the response, or NaN.
    cycles: Floats
    #: Recorded activations as [row, cycle, unit], from cycle 0; NaN past a trial's last cycle.
    traces: Floats
    #: The rule's read-out as [row, cycle], if anything was recorded.
    readouts: Floats
    _row: str
    _layers: Layers
    _named: Layer
    _recorded: NDArray[np.int32]
    #: Each layer's summed output, averaged over the cycles that a trial ran. A sweep leaves it empty.
    activity: dict[str, Floats] = field(default_factory=dict)

    @property
    def responses(self) -> pd.DataFrame:
        """Columns trial (or setting), response and cycles. Both are missing without a response."""
        response: Any = pd.Series(self._named.labels[self.winners]).convert_dtypes().where(self.winners >= 0)
        return pd.DataFrame(
            {self._row: np.arange(len(response)), "response": response, "cycles": self.cycles}
        )

    @property
    def time_courses(self) -> pd.DataFrame:
        """Columns trial (or setting), cycle, layer, unit and activation."""
        if not self._recorded.shape[1]:
            raise InputError('nothing was recorded: name the layers, as in record="words"')
        layers = list(self._layers.values())
        row, cycle, column = np.nonzero(~np.isnan(self.traces))
        unit = self._recorded[row % len(self._recorded), column]
        layer = np.repeat(np.arange(len(layers)), [each.size for each in layers])[unit]
        return pd.DataFrame(
            {
                self._row: row,
                "cycle": cycle,
                "layer": pd.Categorical.from_codes(layer, pd.Index(list(self._layers))),
                "unit": np.concatenate([each.labels for each in layers])[unit],
                "activation": self.traces[row, cycle, column],
            }
        )

    def __repr__(self) -> str:
        return repr(self.responses)


@dataclass(frozen=True)
class Buffers:
    """What a kernel fills in. The last column of the traces is the evidence."""

    responses: NDArray[np.int32]
    times: Floats
    traces: Floats

    @classmethod
    def blank(cls, rows: int, cycles: int, units: int) -> Self:
        shape = rows, cycles + 1, units + bool(units)
        checks.within_limit("the number of recorded values", rows * shape[1] * shape[2], limits.TRACE_VALUES)
        return cls(np.full(rows, -1, np.int32), np.full(rows, np.nan), np.full(shape, np.nan))

    def as_run(self, row: str, layers: Layers, readout: Readout, recorded: NDArray[np.int32]) -> Run:
        named = list(layers.values())[readout.rule["naming"]]
        winners = np.maximum(self.responses - np.int32(named.first), -1)
        readouts = readout.sign * self.traces[..., -1] if recorded.shape[1] else self.traces[:, 0]
        return Run(winners, self.times, self.traces[..., :-1], readouts, row, layers, named, recorded)


def share_out(work: Callable[[slice], object], rows: int, grain: int, jobs: int | None) -> None:
    """Do `work` on slices of the rows, on several threads if each gets at least `grain` rows."""
    threads = parallel.workers(jobs)
    pieces = 1 if threads == 1 else max(1, min(4 * threads, rows // grain))
    parallel.in_chunks(work, rows, max(1, -(-rows // pieces)), threads)
