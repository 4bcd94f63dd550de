import numpy as np
from numpy.typing import NDArray

LONGEST_FOUND: int

def squared_errors(
    outputs: NDArray[np.float32], targets: NDArray[np.uint8], off: float, on: float, out: NDArray[np.float64]
) -> None: ...

class TripleFit:
    def __init__(self, masks: NDArray[np.uint64], doubles: bool) -> None: ...
    def beats_substitutes(
        self,
        outputs: NDArray[np.float32],
        codes: NDArray[np.int32],
        offsets: NDArray[np.int64],
        out: NDArray[np.uint8],
    ) -> None: ...

class TripleSearch(TripleFit):
    def __init__(self, masks: NDArray[np.uint64], doubles: bool, width: int, kept: int) -> None: ...
    def search(self, outputs: NDArray[np.float32], strings: NDArray[np.int32]) -> None: ...

def cheapest_paths(
    costs: NDArray[np.float64],
    steps: NDArray[np.float64],
    paths: NDArray[np.uint8],
    path_costs: NDArray[np.float64],
) -> None: ...
