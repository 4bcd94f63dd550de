from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordsim._kernels.training import StoredWeights, Trainer

class BackpropTrainer(Trainer):
    def __init__(
        self,
        hidden: StoredWeights,
        output: StoredWeights,
        inputs: NDArray[Any],
        targets: NDArray[Any],
        levels: tuple[float, float],
        cross_entropy: bool,
        momentum: float,
        counts: NDArray[np.int64],
    ) -> None: ...

def forward(layers: Sequence[StoredWeights], inputs: NDArray[Any], out: NDArray[np.float32]) -> None: ...
