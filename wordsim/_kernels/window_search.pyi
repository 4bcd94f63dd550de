from collections.abc import Sequence

from wordsim._core.arrays import Doubles, Ints32

class Search:
    def __init__(
        self, networks: Sequence[object], spellings: object, allowed: Ints32, width: int, least_share: float
    ) -> None: ...
    def run(self, chunks: Ints32, surprisals: Doubles, probabilities: Doubles) -> None: ...
