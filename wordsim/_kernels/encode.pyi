from typing import Any

import numpy as np
from numpy.typing import NDArray

def packed(tables: NDArray[np.bool_]) -> NDArray[np.uint64]: ...
def letter_codes(
    words: list[Any], table: NDArray[np.int32], longest: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]] | None: ...
def triples(
    masks: NDArray[np.uint64], codes: NDArray[np.int32], offsets: NDArray[np.int64], units: int
) -> NDArray[np.bool_]: ...
