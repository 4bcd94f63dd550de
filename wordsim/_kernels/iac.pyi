from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

class Simulator:
    def __init__(self, wiring: object, readouts: Sequence[object], named: NDArray[np.int32]) -> None: ...
    def run(
        self,
        inputs: NDArray[np.void],
        starts: NDArray[np.int64],
        limits: NDArray[np.int32],
        keys: NDArray[np.uint64],
        recorded: NDArray[np.int32],
        results: object,
        trial: int,
        end: int,
        poll: Callable[[], object],
    ) -> None: ...
