from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordsim._kernels.training import StoredWeights, Trainer

class BackpropTrainer(Trainer):
    def __init__(self, network: Any, examples: Any, counts: NDArray[np.int64], noise_key: int) -> None: ...

def forward(
    layers: Sequence[StoredWeights],
    inputs: NDArray[Any],
    extra_input: NDArray[np.float32] | None,
    out: NDArray[np.float32],
) -> None: ...
