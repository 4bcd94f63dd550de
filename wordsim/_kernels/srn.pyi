from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from wordsim._kernels.training import StoredWeights, Trainer

_Coding: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]

class Unrolled:
    def __init__(
        self, layers: Sequence[StoredWeights], coding: _Coding, softmax: bool, longest: int
    ) -> None: ...
    def run(
        self,
        codes: NDArray[np.int32],
        offsets: NDArray[np.int64],
        out: NDArray[np.float32],
        what: Literal["hidden", "output", "target"],
    ) -> None: ...
    def step(
        self, symbols: NDArray[np.int32], context: NDArray[np.float32], out: NDArray[np.float32]
    ) -> None: ...

class RecurrentTrainer(Trainer):
    def __init__(
        self,
        layers: Sequence[StoredWeights],
        coding: _Coding,
        softmax: bool,
        codes: NDArray[np.int32],
        offsets: NDArray[np.int64],
        longest: int,
        momentum: float,
        counts: NDArray[np.int64],
    ) -> None: ...
