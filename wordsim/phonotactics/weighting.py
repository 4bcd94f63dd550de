"""How often each word of a lexicon counts."""

import numpy as np
from numpy.typing import NDArray

from wordsim._core import checks, limits
from wordsim.lexicons import Lexicon

# The most presentations of one word in an epoch, unless `max_presentations` says otherwise.
MOST = {"log": 12, "linear": 1000, "none": 1}


def check_weighting(weighting: str, max_presentations: int | None) -> None:
    checks.choice("weighting", weighting, MOST)
    if max_presentations is not None:
        checks.whole("max_presentations", max_presentations, 1, 1_000_000)


def presentations(lexicon: Lexicon, first: Lexicon, weighting: str, most: int | None) -> NDArray[np.int64]:
    """Times an epoch for each row, on the scale of the `first` lexicon. Without frequencies, once."""
    frequencies = lexicon.frequencies
    if frequencies is None or weighting == "none" or not frequencies.any():
        return np.ones(len(lexicon), np.int64)
    most = most or MOST[weighting]
    if weighting == "log":
        times = np.log(2 * np.maximum(frequencies, 1))
    else:
        scale = (
            first.frequencies if first.frequencies is not None and first.frequencies.any() else frequencies
        )
        times = most * (frequencies / scale.max())
    rounded: NDArray[np.int64] = np.clip(np.rint(times), 1, most).astype(np.int64)
    checks.within_limit("the number of presentations in an epoch", int(rounded.sum()), 12 * limits.ROWS)
    return rounded
