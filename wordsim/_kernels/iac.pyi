from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

ROW_WIDTH: int

class Simulator:
    def __init__(self, wiring: object, readout: object) -> None: ...
    def run(
        self,
        inputs: NDArray[np.void],
        starts: NDArray[np.int64],
        limits: NDArray[np.int32],
        keys: NDArray[np.uint64],
        recorded: NDArray[np.int32],
        responses: NDArray[np.int32],
        times: NDArray[np.float64],
        totals: NDArray[np.float64],
        traces: NDArray[np.float64],
        trial: int,
        end: int,
        poll: Callable[[], object],
    ) -> None: ...
