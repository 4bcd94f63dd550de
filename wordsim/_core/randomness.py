"""Random streams that depend on a seed and a purpose, and on nothing else."""

from zlib import crc32

import numpy as np

from wordsim._core import checks


def stream(seed: int, purpose: str, index: int = 0) -> np.random.RandomState:
    """Return the stream for one purpose, such as the order of words in epoch `index`."""
    key = np.random.SeedSequence(checks.whole("seed", seed), spawn_key=(crc32(purpose.encode()), index))
    # NumPy freezes the methods of RandomState, whereas those of Generator may change between releases.
    return np.random.RandomState(np.random.PCG64(key))
