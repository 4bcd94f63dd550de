"""The schedule of training, and defaults that suit the size of the task."""

import math
from typing import NamedTuple, Self

from wordsim._core import checks
from wordsim.phonotactics.weighting import MOST


class Training(NamedTuple):
    rate: float
    rate_decay: float
    weighting: str

    def checked(self) -> Self:
        checks.number("rate", self.rate, 0, 1e30)
        checks.number("rate_decay", self.rate_decay, 0, 1)
        checks.choice("weighting", self.weighting, MOST)
        return self


# The paper's values, and for softmax those that did best on held-out words.
DEFAULTS = {"logistic": Training(0.3, 0.7, "log"), "softmax": Training(0.05, 0.9, "none")}
# The largest task that those values learn: mean steps a word, symbols, hidden units, and their product.
USUAL_STEPS, USUAL_SYMBOLS, USUAL_HIDDEN, USUAL_LOAD = 10, 64, 100, 16_000
# An epoch of fewer words than this is too short for the rate to fall by a whole step.
FEWEST_TRIALS = 500


def suited(output: str, hidden: int, steps: float, symbols: int, trials: int) -> tuple[Training, float]:
    """The default training for epochs of `trials` words of `steps`, and the output biases' initial shift."""
    rate, decay, weighting = DEFAULTS[output]
    outsize = steps > USUAL_STEPS or symbols > USUAL_SYMBOLS
    # One update sums the gradients of a whole word.
    rate *= math.sqrt(min(1, USUAL_STEPS / steps))
    bias = 0.0
    if output == "logistic":
        excess = max(1, hidden / USUAL_HIDDEN)
        rate /= excess * math.sqrt(excess)
        if outsize or trials < FEWEST_TRIALS or steps * symbols * hidden > USUAL_LOAD:
            # From one half, the summed error would drive every output into the flat tail for good.
            bias = -round(math.log(symbols), 2)
    slow = outsize or rate < DEFAULTS[output].rate
    decay = round((0.9 if slow else decay) ** min(1, trials / FEWEST_TRIALS), 4)
    return Training(rate, decay, weighting), bias
