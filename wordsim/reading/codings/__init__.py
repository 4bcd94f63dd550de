"""The ways in which a reader can code words. Each brings its own network, training and reading."""

from collections.abc import Collection

import numpy as np

from wordsim.lexicons import Lexicon
from wordsim.phonology import ARPABET
from wordsim.reading.codings.coding import Coding
from wordsim.reading.codings.patterns import SlotCoding, TripleCoding
from wordsim.reading.codings.window import WindowCoding

CODINGS: dict[str, type[Coding]] = {
    "triples": TripleCoding,
    "onset-vowel-coda": SlotCoding,
    "window": WindowCoding,
}
# A list of monosyllables may have this share of longer words: CMUdict gives FIRE and HOUR two vowels.
MOST_LONGER = 0.03


def default_coding(lexicon: Lexicon | None, parameters: Collection[str]) -> str:
    """The paper's coding for English monosyllables, or else the window, as far as the parameters allow."""
    if {"spelling", "sound"}.intersection(parameters):
        return "triples"
    suits = lexicon is None or _is_english_monosyllables(lexicon)
    return "triples" if suits and all(map(TripleCoding.takes, parameters)) else "window"


def _is_english_monosyllables(lexicon: Lexicon) -> bool:
    return (
        lexicon.language in ("en", None)
        and set(ARPABET).issuperset(lexicon.inventory)
        and bool(np.mean(lexicon.syllable_counts > 1) <= MOST_LONGER)
    )
