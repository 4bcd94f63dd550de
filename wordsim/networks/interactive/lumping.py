"""Finds the units that need no simulation of their own: those equal to others, and those that never move."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.util import hash_array

from wordsim._core.arrays import Doubles, Flags, Ints, Ints32

Hashes = NDArray[np.uint64]


class Connections(NamedTuple):
    """The nonzero weights of one projection, with units numbered over all layers."""

    senders: Ints32
    receivers: Ints32
    weights: Doubles

    def take(self, kept: Flags) -> "Connections":
        """The connections that are `kept`."""
        return Connections(self.senders[kept], self.receivers[kept], self.weights[kept])


def row_hashes(*columns: ArrayLike) -> Hashes:
    """A 64-bit hash of each row of the columns."""
    hashes: Hashes = np.zeros(np.shape(columns[0]), np.uint64)
    for column in columns:
        hashes = hash_array(hashes + np.asarray(column, np.float64).view(np.uint64) + np.uint64(1))
    return hashes


def equivalent_units(traits: Hashes, projections: Sequence[Connections]) -> Ints:
    """Each unit's group, within which activations are equal on every cycle.

    Groups start from equal `traits`, and split until all members get the same weights from each group.
    """
    weight_hashes = [row_hashes(each.weights, index) for index, each in enumerate(projections)]
    groups, distinct = pd.factorize(traits)
    while True:
        hashes = hash_array(groups + 1)
        refined = hashes.copy()
        for projection, weights in zip(projections, weight_hashes, strict=True):
            np.add.at(refined, projection.receivers, hash_array(weights + hashes[projection.senders]))
        before = len(distinct)
        groups, distinct = pd.factorize(refined)
        if len(distinct) in (before, len(groups)):
            return groups


def reached_units(starts: Flags, projections: Sequence[Connections]) -> Flags:
    """The units in `starts`, and all to which a chain of the connections leads from them."""
    reached = starts.copy()
    while True:
        before = np.count_nonzero(reached)
        for senders, receivers, _ in projections:
            reached[receivers[reached[senders]]] = True
        if np.count_nonzero(reached) == before:
            return reached
