"""Finds the units that must have equal activations on every cycle, so that each class is simulated once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.util import hash_array

from wordsim.networks.interactive.parts import Floats

Hashes = NDArray[np.uint64]
Links = tuple[NDArray[np.int32], NDArray[np.int32], Floats]


def fingerprint(*columns: ArrayLike) -> Hashes:
    """A 64-bit hash of each row of the columns."""
    hashes: Hashes = np.zeros(np.shape(columns[0]), np.uint64)
    for column in columns:
        hashes = hash_array(hashes + np.asarray(column, np.float64).view(np.uint64) + np.uint64(1))
    return hashes


def equivalent_units(traits: Hashes, projections: Sequence[Links]) -> NDArray[np.int64]:
    """Number the classes, in order of their first units.

    Classes start from equal `traits`, and split until all members get the same weights from each class.
    """
    links = [
        (senders, receivers, fingerprint(weights, index))
        for index, (senders, receivers, weights) in enumerate(projections)
    ]
    classes, distinct = pd.factorize(traits)
    while True:
        hashes = hash_array(classes + 1)
        refined = hashes.copy()
        for senders, receivers, kinds in links:
            np.add.at(refined, receivers, hash_array(kinds + hashes[senders]))
        before = len(distinct)
        classes, distinct = pd.factorize(refined)
        if len(distinct) in (before, len(classes)):
            return classes
