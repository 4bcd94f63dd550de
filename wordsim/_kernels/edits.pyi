import numpy as np
from numpy.typing import NDArray

LONGEST_ITEM: int

class Index:
    def __init__(self, codes: NDArray[np.int32], offsets: NDArray[np.int64], symbols: int) -> None: ...
    def nearest(
        self, codes: NDArray[np.int32], offsets: NDArray[np.int64], distances: NDArray[np.int16]
    ) -> None: ...
