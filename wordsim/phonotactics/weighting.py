"""How much each word of a lexicon counts."""

import numpy as np

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles, Ints
from wordsim.lexicons import Lexicon

# The most presentations of one word in an epoch, unless `max_presentations` says otherwise.
MOST = {"log": 12, "linear": 1000, "none": 1}
# Forms that are this long on average are words, even if no symbol of theirs is recognised as a vowel.
WORD_LIKE_LENGTH = 3


def check_weighting(weighting: str | None, max_presentations: int | None = None) -> None:
    if weighting is not None:
        checks.choice("weighting", weighting, MOST)
    if max_presentations is not None:
        checks.whole("max_presentations", max_presentations, 1, 1_000_000)


def suited_weighting(lexicon: Lexicon, form: str, usual: str) -> str:
    """Short forms without any vowel are clusters, and their counts say how many words have each."""
    if form != "phonemes" or not _has_frequencies(lexicon) or lexicon.vowels:
        return usual
    return "linear" if lexicon.coded(form).lengths.mean() < WORD_LIKE_LENGTH else usual


def weighting_notes(lexicon: Lexicon, weighting: str) -> list[str]:
    if not _has_frequencies(lexicon):
        return ["The lexicon has no frequencies, so each row counts once."]
    return [
        {
            "none": "Frequencies were not used: each row counts once. "
            "If they say how many words have each form, as in a table of counts, set weighting=linear.",
            "log": "Each row was weighted by the logarithm of its frequency. "
            "For a table of counts, such as of onsets, set weighting=linear.",
            "linear": "Each row was weighted in proportion to its frequency, as suits a table of counts.",
        }[weighting]
    ]


def word_weights(lexicon: Lexicon, weighting: str) -> Doubles:
    """Each row's weight in a sum. Without frequencies, 1."""
    if lexicon.frequencies is None or weighting == "none" or not _has_frequencies(lexicon):
        return np.ones(len(lexicon))
    return lexicon.frequencies if weighting == "linear" else 1 + np.log10(np.maximum(lexicon.frequencies, 1))


def presentations(lexicon: Lexicon, first: Lexicon, weighting: str, most: int | None) -> Ints:
    """Times an epoch for each row, on the scale of the `first` lexicon. Without frequencies, once."""
    frequencies = lexicon.frequencies
    if frequencies is None or weighting == "none" or not frequencies.any():
        return np.ones(len(lexicon), np.int64)
    most = most or MOST[weighting]
    if weighting == "log":
        times = np.log(2 * np.maximum(frequencies, 1))
    else:
        scale = word_weights(first, "linear") if _has_frequencies(first) else frequencies
        times = most * (frequencies / scale.max())
    rounded: Ints = np.clip(np.rint(times), 1, most).astype(np.int64)
    checks.within_limit("the number of presentations in an epoch", int(rounded.sum()), 12 * limits.ROWS)
    return rounded


def _has_frequencies(lexicon: Lexicon) -> bool:
    return lexicon.frequencies is not None and bool(lexicon.frequencies.any())
