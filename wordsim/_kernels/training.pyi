from typing import Protocol

import numpy as np
from numpy.typing import NDArray

ROW_MULTIPLE: int

class StoredWeights(Protocol):
    planes: NDArray[np.float32]
    columns: int

class Trainer:
    def run(self, order: NDArray[np.int64], rate: float, ends_epoch: bool) -> None: ...
    def publish(self, count_epochs: bool) -> bool: ...
