"""The results of trials or settings, and how their work is shared among cores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from wordsim._core import checks, limits, parallel
from wordsim._core.arrays import Doubles, Ints32
from wordsim.errors import InputError
from wordsim.networks.interactive.layers import Layer, Layers
from wordsim.networks.interactive.rules import Readout


@dataclass(frozen=True, repr=False, kw_only=True)
class Run:
    """One row for each trial of `Interactive.run`, or for each setting of `Interactive.sweep`.

    Attributes
    ----------
    winners : array of int
        The position of the response in its layer, or -1 if there was none. Where the response can come
        from several layers, positions count on through them, in the network's order.
    cycles : array
        The interpolated cycle of the response, or NaN.
    rules : array of int
        Which of a list of rules was met, or -1.
    strongest : array of int, [row, 2]
        The positions of the two units that had peaked highest by the response, or by the end if there was
        none. A unit that never left its rest does not count, and gives -1. A sweep has no such columns.
    traces : array, [row, cycle, unit]
        Recorded activations from cycle 0, with NaN past a trial's last cycle.
    readouts : array, [row, cycle]
        The first rule's read-out, if anything was recorded.
    activity : dict of arrays
        Each layer's summed output, averaged over the cycles that a trial ran. A sweep leaves it empty.
    """

    winners: Ints32
    cycles: Doubles
    rules: Ints32
    strongest: Ints32
    traces: Doubles
    readouts: Doubles
    activity: dict[str, Doubles]
    _row: str
    _layers: Layers
    _named: Sequence[Layer]
    _recorded: Ints32

    @property
    def responses(self) -> pd.DataFrame:
        """Columns trial (or setting), response and cycles, and layer if there are several to respond from.

        All but the first are missing without a response.
        """
        labels = np.concatenate([layer.labels for layer in self._named])
        table: dict[str, Any] = {self._row: np.arange(len(self.winners))}
        if len(self._named) > 1:
            names = np.repeat([layer.name for layer in self._named], [layer.size for layer in self._named])
            table["layer"] = pd.Series(names[self.winners]).where(self.winners >= 0)
        table["response"] = pd.Series(labels[self.winners]).convert_dtypes().where(self.winners >= 0)
        return pd.DataFrame(table | {"cycles": self.cycles})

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


@dataclass(frozen=True, kw_only=True)
class Buffers:
    """What a kernel fills in, with units numbered over all layers. The traces end with the evidence."""

    responses: Ints32
    times: Doubles
    traces: Doubles
    rules: Ints32
    strongest: Ints32
    activity: Doubles

    @classmethod
    def blank(cls, rows: int, cycles: int, units: int, layers: int = 0) -> Self:
        """Room to record `units`, and for what only trials give if the number of `layers` is given."""
        shape = rows, cycles + 1, units + bool(units)
        checks.within_limit("the number of recorded values", rows * shape[1] * shape[2], limits.TRACE_VALUES)
        return cls(
            responses=np.full(rows, -1, np.int32),
            times=np.full(rows, np.nan),
            traces=np.full(shape, np.nan),
            rules=np.zeros(rows, np.int32),
            strongest=np.full((rows, 2 * bool(layers)), -1, np.int32),
            activity=np.zeros((rows, layers)),
        )

    def as_run(self, row: str, layers: Layers, readouts: Sequence[Readout], recorded: Ints32) -> Run:
        ordered = list(layers.values())
        named = [ordered[index] for index in named_layers(readouts)] or ordered[:1]
        sign = readouts[0].sign if readouts else 1
        return Run(
            winners=_positions(self.responses, named),
            cycles=self.times,
            rules=np.where(self.responses >= 0, self.rules, np.int32(-1)),
            strongest=_positions(self.strongest, named),
            traces=self.traces[..., :-1],
            readouts=sign * self.traces[..., -1] if recorded.shape[1] else self.traces[:, 0],
            activity=dict(zip(layers, self.activity.T, strict=False)),
            _row=row,
            _layers=layers,
            _named=named,
            _recorded=recorded,
        )


def named_layers(readouts: Sequence[Readout]) -> Ints32:
    """The positions of the layers from which a response can come."""
    return np.array(sorted({index for each in readouts for index in each.named}), np.int32)


def _positions(units: Ints32, layers: Sequence[Layer]) -> Ints32:
    positions, before = np.full_like(units, -1), 0
    for layer in layers:
        np.add(units, before - layer.first, out=positions, where=units >= layer.first)
        before += layer.size
    return positions


def share_out(work: Callable[[slice], object], rows: int, grain: int, jobs: int | None) -> None:
    """Do `work` on slices of the rows, on several threads if each gets at least `grain` rows."""
    threads = parallel.workers(jobs)
    pieces = 1 if threads == 1 else max(1, min(4 * threads, rows // grain))
    parallel.in_chunks(work, rows, max(1, -(-rows // pieces)), threads)
