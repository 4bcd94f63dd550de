from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from wordsim._core.arrays import Ints, Ints32

class Index:
    def __init__(self, codes: Ints32, offsets: Ints, symbols: int) -> None: ...
    def lower(
        self, codes: Ints32, offsets: Ints, rows: Ints, least: NDArray[np.int16], poll: Callable[[], object]
    ) -> None: ...
