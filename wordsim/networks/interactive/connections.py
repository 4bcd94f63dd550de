"""The weights of a projection: as users give them, and as the kernel takes them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import arrays, checks, limits
from wordsim._core.arrays import Doubles, Ints, Ints32
from wordsim._kernels.iac_screen import BLOCK_UNITS, member_sets
from wordsim.errors import InputError, listing
from wordsim.networks.interactive.layers import LARGEST, Layer


@dataclass(frozen=True, kw_only=True)
class Screen:
    """An index from each sender to the units that it excites, for `wordsim._kernels.iac_screen`."""

    order: Ints32  # the receivers, arranged so that those of one block have similar weights
    block_links: Ints32  # the most senders that a receiver has, in each block
    member_rows: Ints32  # each sender's row of `members`
    members: NDArray[np.uint64]
    sender_peaks: Doubles  # no weight is above its sender's peak times its receiver's
    receiver_peaks: Doubles
    all_ones: bool


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Compressed sparse rows: row i has `weights` with `units`, from `starts[i]` up to `starts[i + 1]`."""

    starts: Ints32
    units: Ints32
    weights: Doubles
    width: int

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """The rows of a dense or sparse matrix."""
        from scipy.sparse import csr_array

        rows = csr_array(matrix, copy=True)
        rows.sum_duplicates()
        starts, units = (np.asarray(part, np.int32) for part in (rows.indptr, rows.indices))
        return cls(starts, units, np.asarray(rows.data, np.float64), rows.shape[1])

    @classmethod
    def empty(cls, rows: int, width: int) -> Self:
        """No connections."""
        return cls(np.zeros(rows + 1, np.int32), np.empty(0, np.int32), np.empty(0), width)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def with_weights(self, weights: Doubles) -> "SparseRows":
        """The same connections with other weights."""
        return SparseRows(self.starts, self.units, weights, self.width)

    @cached_property
    def is_linked(self) -> NDArray[np.bool_]:
        """For each column, whether any row has it."""
        return np.bincount(self.units, minlength=self.width) > 0

    @cached_property
    def screen(self) -> Screen:
        """The index, where each row is a receiver."""
        links = np.diff(self.starts)
        order = np.argsort(links, kind="stable").astype(np.int32)
        member_rows = np.cumsum(self.is_linked, dtype=np.int32)
        sender_peaks, receiver_peaks = np.zeros(self.width), np.zeros(len(self))
        members = member_sets(
            self.starts, self.units, self.weights, order, member_rows, sender_peaks, receiver_peaks
        )
        return Screen(
            order=order,
            block_links=np.maximum.reduceat(links[order], np.arange(0, len(self), BLOCK_UNITS)),
            member_rows=member_rows,
            members=members,
            sender_peaks=sender_peaks,
            receiver_peaks=receiver_peaks,
            all_ones=bool((self.weights == 1).all()),
        )


@dataclass(frozen=True, eq=False)
class SharedWeights:
    """Fixed weights: `rows`, each times one of `scales`, which are not negative.

    Networks that differ only in the scales share the rows and their index, and so are made at once.
    """

    rows: SparseRows
    scales: Doubles
    rows_are_targets: bool = False

    @cached_property
    def matrix(self) -> Any:
        """The weights as a read-only sparse [source, target] matrix."""
        from scipy.sparse import csr_array

        rows = self.rows
        values = rows.weights * np.repeat(self.scales, np.diff(rows.starts))
        matrix: Any = csr_array((values, rows.units, rows.starts), shape=(len(rows), rows.width), copy=True)
        matrix = matrix.T.tocsr() if self.rows_are_targets else matrix
        matrix.data.flags.writeable = False
        return matrix


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection:
    """Source unit i reaches target unit j with weight `strength * weights[i, j] + uniform`."""

    name: str
    source: Layer
    target: Layer
    held: Any  # a dense or sparse matrix, or SharedWeights
    strength: float
    uniform: float

    @property
    def weights(self) -> Any:
        """The dense or sparse [source, target] matrix."""
        return self.held.matrix if isinstance(self.held, SharedWeights) else self.held

    @property
    def size(self) -> int:
        """The number of weights that are held."""
        return int((self.held.rows.weights if isinstance(self.held, SharedWeights) else self.held).size)

    def lock(self) -> None:
        """Make the weights read-only."""
        if not isinstance(self.held, SharedWeights):
            (self.held if isinstance(self.held, np.ndarray) else self.held.data).flags.writeable = False

    def links(self) -> tuple[Ints32, Ints32, Doubles]:
        """The senders, receivers and weights of the nonzero entries, with units numbered over all layers."""
        rows = self._checked_rows(self.weights)
        senders = np.repeat(np.arange(len(rows), dtype=np.int32), np.diff(rows.starts))
        return senders + np.int32(self.source.first), rows.units + np.int32(self.target.first), rows.weights

    def scaled_rows(self, *, by_target: bool) -> tuple[SparseRows, Doubles]:
        """A row for each source unit or each target unit, and what each row is multiplied by."""
        if isinstance(self.held, SharedWeights) and self.held.rows_are_targets == by_target:
            return self.held.rows, self.strength * self.held.scales
        rows = self._checked_rows(self.weights.T if by_target else self.weights)
        return rows, np.full(len(rows), self.strength)

    def _checked_rows(self, matrix: Any) -> SparseRows:
        # Users may have written to the weights since they were given.
        rows = SparseRows.of(matrix)
        _checked(self.name, rows.weights)
        return rows


def checked_weights(name: str, weights: Any, source: Layer, target: Layer) -> Any:
    """What a projection holds of the weights that `Interactive.connect` was given: never the user's array."""
    held: Any
    if weights is None:
        weights = SharedWeights(SparseRows.empty(source.size, target.size), np.ones(source.size))
    if isinstance(weights, SharedWeights):
        held, shape = weights, (len(weights.rows), weights.rows.width)
        shape = shape[::-1] if weights.rows_are_targets else shape
    else:
        held = _matrix(name, weights, source, target)
        shape = held.shape
    if shape != (source.size, target.size):
        raise InputError(
            f"the weights of {name!r} must have shape {(source.size, target.size)} (source, target), "
            f"not {shape}"
        )
    return held


def _checked(name: str, weights: object) -> Doubles:
    return np.array(
        arrays.numbers(f"the weights of {name!r}", weights, -LARGEST, LARGEST), np.float64, order="C"
    )


def _matrix(name: str, weights: Any, source: Layer, target: Layer) -> Any:
    from scipy.sparse import csr_array, issparse

    if isinstance(weights, pd.DataFrame):
        return _from_table(name, weights, source, target)
    if isinstance(weights, Mapping | pd.Series):
        return _from_dict(name, weights, source, target)
    matrix: Any = weights
    if not issparse(weights):
        return _checked(name, weights)
    matrix = csr_array(matrix, copy=True)
    matrix.data = _checked(name, matrix.data)
    return matrix


def _from_table(name: str, table: pd.DataFrame, source: Layer, target: Layer) -> Doubles:
    checks.within_limit("the number of connections", source.size * target.size, limits.CONNECTIONS)
    rows, columns = (
        _labelled(name, "rows", table.index, source),
        _labelled(name, "columns", table.columns, target),
    )
    matrix = np.zeros((source.size, target.size))
    matrix[np.ix_(rows, columns)] = _checked(name, table.to_numpy().tolist()).reshape(table.shape)
    return matrix


def _labelled(name: str, axis: str, labels: "pd.Index[Any]", layer: Layer) -> Ints:
    """The units that a table's labels name. Default labels are positions, so they must cover the layer."""
    what = f"the {axis} of the weights of {name!r}"
    if labels.has_duplicates:
        raise InputError(f"{what} repeat {listing(map(repr, labels[labels.duplicated()].unique()))}")
    if labels.equals(pd.RangeIndex(len(labels))) and len(labels) != layer.size:
        raise InputError(f"{what} have no labels, so there must be {layer.size} of them, not {len(labels)}")
    try:
        return layer.positions(labels.tolist())
    except InputError as error:
        raise InputError(
            f"{what} must be labelled with units of layer {layer.name!r}, but {error}. "
            "Rows are the source and columns the target. To connect by position, give table.to_numpy()"
        ) from error


def _from_dict(name: str, weights: Any, source: Layer, target: Layer) -> Any:
    from scipy.sparse import csr_array

    links: list[tuple[Any, Any, Any]] = []
    for key, value in weights.items():
        if isinstance(key, tuple) and len(key) == 2:
            links.append((*key, value))
        elif isinstance(value, Mapping | pd.Series):
            links += [(key, unit, weight) for unit, weight in value.items()]
        elif isinstance(value, float):
            raise InputError(
                f"the weights of {name!r} do not say which unit {key!r} reaches with {value}. "
                "Write {source unit: {target unit: weight}}"
            )
        else:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            links += [(key, unit, 1.0) for unit in (value if several else [value])]
    senders, receivers, values = ([link[part] for link in links] for part in range(3))
    table = pd.DataFrame({"row": source.positions(senders), "column": target.positions(receivers)})
    if (given := _checked(name, values)).shape != (len(links),):
        raise InputError(f"each of the weights of {name!r} must be one number")
    # A unit that is listed twice, as a word's repeated letter may be, is connected once.
    table = table.assign(weight=given).drop_duplicates()
    if table.duplicated(["row", "column"]).any():
        raise InputError(f"the weights of {name!r} give one connection two different values")
    return csr_array((table["weight"], (table["row"], table["column"])), shape=(source.size, target.size))
