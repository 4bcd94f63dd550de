from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

class Sheet:
    def __init__(self, plan: object) -> None: ...
    def run(
        self,
        varied: NDArray[np.int32],
        settings: NDArray[np.float64],
        limit: int,
        recorded: NDArray[np.int32],
        responses: NDArray[np.int32],
        times: NDArray[np.float64],
        traces: NDArray[np.float64],
        poll: Callable[[], object],
    ) -> None: ...
