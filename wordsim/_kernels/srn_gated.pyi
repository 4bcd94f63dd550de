from collections.abc import Sequence
from typing import Literal

from wordsim._core.arrays import Ints, Ints32, Singles
from wordsim._kernels.training import StoredWeights, Trainer

SEQUENCES_IN_BATCH: int
MASK_STARTS: int

class Unrolled:
    def __init__(
        self,
        layers: Sequence[StoredWeights],
        coding: tuple[Ints32, Ints32, Singles],
        longest: int,
        sequences: int,
    ) -> None: ...
    def run(
        self, codes: Ints32, offsets: Ints, out: Singles, what: Literal["hidden", "output", "target"]
    ) -> None: ...
    def step(self, symbols: Ints32, context: Singles, out: Singles) -> None: ...

class GatedTrainer(Trainer):
    def __init__(
        self,
        layers: Sequence[StoredWeights],
        coding: tuple[Ints32, Ints32, Singles],
        codes: Ints32,
        offsets: Ints,
        longest: int,
        masks: Singles,
        batch: int,
        momentum: float,
        weight_decay: float,
        counts: Ints,
    ) -> None: ...
