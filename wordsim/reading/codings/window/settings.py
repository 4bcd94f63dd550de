"""The window coding's settings, and their defaults for a lexicon."""

from dataclasses import dataclass, replace

import numpy as np

from wordsim._core import checks
from wordsim._core.arrays import Doubles
from wordsim.lexicons import Lexicon
from wordsim.reading.codings.coding import WEIGHTINGS, Settings

# The defaults for lexicons of these sizes, and by interpolation for those between. They were chosen on
# held-out training words in six languages. A small lexicon cannot show which distant letters matter, so its
# reader leans on the near ones.
WORDS = (800, 8_000, 30_000, 100_000)
BY_SIZE = {
    "epochs": (40, 40, 30, 18),
    "rate": (0.1, 0.08, 0.025, 0.012),
    "group_rate": (4, 5, 16, 16),
    "acuity": (0.7, 0.75, 0.9, 1),
}
# About the share by which weights shrink in the first epoch.
SHRINKAGE = 0.02
# Standard semantic support, by the same sizes: that share, and the net input that the commonest word gets
# once the support is full grown. They were chosen to leave rare English exceptions to the support.
SUPPORT_BY_SIZE = {"shrinkage": (0.36, 0.36, 0.8, 0.8), "push": (6.5, 6.5, 5.5, 5.5)}


@dataclass(frozen=True, kw_only=True)
class WindowSettings(Settings):
    """`ReadingModel` describes the settings down to `anneal`, and the kernels' equations the rest."""

    hidden: int = 192
    momentum: float = 0.0
    init_range: float = 0.05
    weighting: str = "sqrt"
    dropout: float = 0.3
    anneal: int
    acuity: float
    group_rate: float
    output_rate: float = 0.3
    tolerance: float = 0.15
    decay: float = 0.0
    push: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.whole("anneal", self.anneal)
        checks.number("dropout", self.dropout, 0, 0.99)
        for name in ("tolerance", "decay"):
            checks.number(name, getattr(self, name), 0, 1)


def default_settings(lexicon: Lexicon | None, supported: bool) -> WindowSettings:
    size = np.log(WORDS[-2] if lexicon is None else len(lexicon))
    chosen = {
        name: _rounded(np.interp(size, np.log(WORDS), values))
        for name, values in (BY_SIZE | SUPPORT_BY_SIZE).items()
    }
    epochs = int(chosen["epochs"])
    settings = WindowSettings(
        epochs=epochs,
        anneal=epochs,
        rate=chosen["rate"],
        group_rate=chosen["group_rate"],
        acuity=chosen["acuity"],
        push=chosen["push"] * supported,
    )
    if lexicon is None:
        return settings
    trials = presentations(settings.weighting, lexicon, lexicon).sum()
    shrinkage = chosen["shrinkage"] if supported else SHRINKAGE
    return replace(settings, decay=min(1.0, _rounded(shrinkage / (settings.rate * trials))))


def presentations(weighting: str, lexicon: Lexicon, first: Lexicon) -> Doubles:
    """How often each word is shown in an epoch, if the rarest word of `first` is shown once."""
    compress = WEIGHTINGS[weighting]
    if compress is None or lexicon.frequencies is None or first.frequencies is None:
        return np.ones(len(lexicon))
    return np.asarray(compress(lexicon.frequencies + 2) / compress(first.frequencies.min() + 2))


def _rounded(value: float) -> float:
    """Two digits, so that a machine's last bit of a logarithm cannot change a seed's network."""
    return float(f"{value:.2g}")
