"""The units that `spelling=` and `sound=` can name."""

from wordsim._core import checks
from wordsim._core.storage import State
from wordsim.lexicons import Lexicon
from wordsim.reading.codings.custom import DETACHED, Coder, FunctionUnits, detached
from wordsim.reading.codings.graphemes import SlotGraphemes
from wordsim.reading.codings.slots import SlotPhonemes
from wordsim.reading.codings.triples import SoundTriples, Triples
from wordsim.reading.codings.units import Units
from wordsim.reading.codings.wickelfeatures import Wickelfeatures

SLOT_UNITS = "onset-vowel-coda"
SIDES: dict[str, dict[str, type[Units]]] = {
    "spelling": {"triples": Triples, SLOT_UNITS: SlotGraphemes},
    "sound": {"wickelfeatures": Wickelfeatures, "triples": SoundTriples, SLOT_UNITS: SlotPhonemes},
}


def check(side: str, chosen: object) -> None:
    if not callable(chosen) and not (isinstance(chosen, str) and chosen == DETACHED):
        checks.choice(f"{side}, if not a function,", chosen, SIDES[side])


def new_units(side: str, chosen: str | Coder, lexicon: Lexicon, seed: int) -> Units:
    if callable(chosen):
        return FunctionUnits.around(side, chosen, lexicon)
    if chosen == DETACHED:
        raise detached(side)
    return SIDES[side][chosen].of(lexicon, seed)


def stored_units(side: str, chosen: str | Coder, state: State, lexicon: Lexicon) -> Units:
    return SIDES[side].get(str(chosen), FunctionUnits).from_state(state, lexicon)
