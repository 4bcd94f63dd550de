from wordsim._core.arrays import Ints, Singles
from wordsim._kernels.training import Trainer

STRETCHES: int

class WindowTrainer(Trainer):
    def __init__(
        self, network: object, lessons: object, gains: Singles, noise: Singles | None, key: int, counts: Ints
    ) -> None: ...
