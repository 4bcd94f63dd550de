from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK_UNITS: int

def letter_codes(
    words: list[Any], table: NDArray[np.int32], longest: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]] | None: ...
def triples(
    masks: NDArray[np.uint64], codes: NDArray[np.int32], offsets: NDArray[np.int64], out: NDArray[np.uint8]
) -> None: ...
