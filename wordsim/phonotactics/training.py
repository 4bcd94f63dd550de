"""The settings of a network's training, and defaults that suit the size of the task."""

import math
from dataclasses import dataclass, replace

from wordsim._core import checks, limits
from wordsim.networks.gated import check_regularization
from wordsim.phonotactics.weighting import MOST


@dataclass(frozen=True, kw_only=True)
class Training:
    """The settings whose defaults depend on the kind of network and on the lexicon."""

    hidden: int
    rate: float
    rate_decay: float
    weighting: str
    min_rate: float = 0.001
    epochs: int = 30
    batch: int = 1
    dropout: float = 0.0
    weight_decay: float = 0.0

    def __post_init__(self) -> None:
        checks.whole("hidden", self.hidden, 1, limits.LAYER_UNITS)
        checks.number("rate", self.rate, 0, 1e30)
        checks.number("rate_decay", self.rate_decay, 0, 1)
        checks.number("min_rate", self.min_rate, 0)
        checks.choice("weighting", self.weighting, MOST)
        checks.whole("epochs", self.epochs)
        check_regularization(self.dropout, self.weight_decay)


@dataclass(frozen=True, kw_only=True)
class Workload:
    """What there is to learn. A word takes one step more than it has symbols."""

    symbols: int
    mean_steps: float
    # The words shown in an epoch, and how many of those are separate evidence of the language.
    trials: int
    words: int


# The paper's values for "logistic", and for the others those that did best on held-out words.
DEFAULTS = {
    "gated": Training(hidden=128, rate=0.02, rate_decay=0.9, weighting="none", min_rate=0.0006, batch=32),
    "logistic": Training(hidden=40, rate=0.3, rate_decay=0.7, weighting="log"),
    "softmax": Training(hidden=40, rate=0.05, rate_decay=0.9, weighting="none"),
}
# The largest task that the simple networks' values learn: steps a word, symbols, hidden units, their product.
USUAL_STEPS, USUAL_SYMBOLS, USUAL_HIDDEN, USUAL_LOAD = 10, 64, 100, 16_000
# An epoch of fewer words than this is too short for their rate to fall by a whole step.
FEWEST_TRIALS = 500


def suited(output: str, hidden: int, workload: Workload) -> Training:
    """The defaults for this task."""
    usual = replace(DEFAULTS[output], hidden=hidden)
    return _suited_gated(usual, workload) if output == "gated" else _suited_simple(usual, output, workload)


def output_bias_shift(output: str, hidden: int, workload: Workload) -> float:
    """From one half, a large task's summed error would drive logistic outputs into the flat tail."""
    heavy = (
        _outsize(workload)
        or workload.trials < FEWEST_TRIALS
        or workload.mean_steps * workload.symbols * hidden > USUAL_LOAD
    )
    return -round(math.log(workload.symbols), 2) if output == "logistic" and heavy else 0.0


def _suited_gated(usual: Training, workload: Workload) -> Training:
    """The more words there are, the less the network needs holding back, and the fewer epochs it needs.

    The laws were fitted to held-out words of nine languages, in lexicons of 500 to 100,000 words.
    Rounding keeps a seed's network the same whichever C library works them out.
    """
    epochs = min(max(round(3200 / math.sqrt(workload.trials * workload.mean_steps)), 3), 40)
    rate = usual.rate * min(max(math.sqrt(15_000 / workload.trials), 0.4), 1)
    rate *= min(1, math.sqrt(DEFAULTS["gated"].hidden / usual.hidden))
    # A handful of words is there to be learned, and cannot teach a language.
    words, restraint = max(workload.words, 500), min(1, workload.words / 200)
    return replace(
        usual,
        epochs=epochs,
        # Long words and short lists would otherwise give too few updates.
        batch=max(1, min(usual.batch, round(400 / workload.mean_steps), workload.trials // 15)),
        rate=round(rate, 4),
        rate_decay=round(min(1, usual.min_rate / rate) ** (1 / (epochs - 1)), 3),
        dropout=round(restraint * max(0.1, 0.5 - 0.07 * math.log(words / 500)), 2),
        weight_decay=round(restraint * 14 / math.sqrt(words), 3),
    )


def _suited_simple(usual: Training, output: str, workload: Workload) -> Training:
    # One update sums the gradients of a whole word.
    rate = usual.rate * math.sqrt(min(1, USUAL_STEPS / workload.mean_steps))
    if output == "logistic":
        excess = max(1, usual.hidden / USUAL_HIDDEN)
        rate /= excess * math.sqrt(excess)
    decay = 0.9 if _outsize(workload) or rate < usual.rate else usual.rate_decay
    return replace(usual, rate=rate, rate_decay=round(decay ** min(1, workload.trials / FEWEST_TRIALS), 4))


def _outsize(workload: Workload) -> bool:
    return workload.mean_steps > USUAL_STEPS or workload.symbols > USUAL_SYMBOLS
