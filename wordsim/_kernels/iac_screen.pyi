import numpy as np
from numpy.typing import NDArray

BLOCK_UNITS: int

def member_sets(
    starts: NDArray[np.int32],
    senders: NDArray[np.int32],
    weights: NDArray[np.float64],
    order: NDArray[np.int32],
    member_rows: NDArray[np.int32],
    sender_peaks: NDArray[np.float64],
    unit_peaks: NDArray[np.float64],
) -> NDArray[np.uint64]: ...
