"""What each coding brings with it: the codings of the two sides, and how they are trained."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim._core.storage import State
from wordsim.lexicons import Lexicon
from wordsim.reading.coding import Coding
from wordsim.reading.custom import DETACHED, Coder, FunctionCoding, detached
from wordsim.reading.graphemes import SlotGraphemes
from wordsim.reading.slots import SlotPhonemes
from wordsim.reading.triples import LETTERS, SoundTriples, Triples
from wordsim.reading.wickelfeatures import Wickelfeatures


class Regime(NamedTuple):
    spelling: str | Coder
    sound: str | Coder
    hidden: int
    rate: float
    init_range: float
    epochs: int
    loss: str
    levels: tuple[float, float]
    recreates_spelling: bool


SLOTS = "onset-vowel-coda"
REGIMES = {
    "triples": Regime("triples", "wickelfeatures", 200, 0.05, 0.5, 250, "squared", (0.1, 0.9), True),
    SLOTS: Regime(SLOTS, SLOTS, 192, 0.02, 1.0, 300, "cross-entropy", (0, 1), False),
}
SIDES: dict[str, dict[str, type[Coding]]] = {
    "spelling": {"triples": Triples, SLOTS: SlotGraphemes},
    "sound": {"wickelfeatures": Wickelfeatures, "triples": SoundTriples, SLOTS: SlotPhonemes},
}
SPELLING_UNITS, SOUND_UNITS = 400, 460

WEIGHTINGS = {"log": np.log, "sqrt": np.sqrt, "none": None}
# The chance of being presented in an epoch: for the commonest word, and for all words without frequencies.
COMMONEST, UNWEIGHTED = 0.93, 0.25


def chances(weighting: str, lexicon: Lexicon, first: Lexicon) -> NDArray[np.float64]:
    """Each word's chance in an epoch, on the frequency scale of the `first` lexicon."""
    compress = WEIGHTINGS[weighting]
    if compress is None or lexicon.frequencies is None or first.frequencies is None:
        return np.full(len(lexicon), UNWEIGHTED)
    return np.asarray(COMMONEST / compress(first.frequencies.max() + 2) * compress(lexicon.frequencies + 2))


def check_coding(side: str, coding: object) -> None:
    if not callable(coding) and not (isinstance(coding, str) and coding == DETACHED):
        checks.choice(f"{side}, if not a function,", coding, SIDES[side])


def new_coding(side: str, coding: str | Coder, lexicon: Lexicon, seed: int) -> Coding:
    if callable(coding):
        return FunctionCoding.of(side, coding, lexicon)
    if coding == DETACHED:
        raise detached(side)
    if coding == "wickelfeatures":
        return Wickelfeatures(lexicon)
    if coding == SLOTS:
        return (SlotGraphemes if side == "spelling" else SlotPhonemes).of(lexicon)
    if side == "spelling":
        return Triples.random(sorted({*LETTERS, *lexicon.alphabet}), SPELLING_UNITS, seed, side)
    return SoundTriples.random(lexicon.inventory, SOUND_UNITS, seed, side)


def stored_coding(side: str, coding: str | Coder, state: State, lexicon: Lexicon) -> Coding:
    return SIDES[side].get(str(coding), FunctionCoding).from_state(state, lexicon)
