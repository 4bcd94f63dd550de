from collections.abc import Callable

from wordsim._core.arrays import Doubles, Ints32

ONES: int
FIXED_ROWS: int
MOST_COLUMNS: int

class SheetRunner:
    def __init__(
        self,
        layout: object,
        settings: Doubles,
        last_cycle: int,
        recorded: Ints32,
        responses: Ints32,
        times: Doubles,
        traces: Doubles,
    ) -> None: ...
    def run(self, poll: Callable[[], object]) -> None: ...
