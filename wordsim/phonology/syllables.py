"""Which phonemes are vowels in each notation, and so how many syllables a word has."""

import re
from collections.abc import Iterable

import numpy as np

from wordsim._core.arrays import Ints
from wordsim.phonology.detection import inventory_notation
from wordsim.phonology.notation import NOTATIONS, WITHOUT_ALPHABET
from wordsim.phonology.symbols import Coded

# Sources that write a diphthong as two IPA symbols, such as a ɪ, mean one syllable.
_DIPHTHONG = re.compile("[aɑæʌeɛoɔœøɐə] [ɪʊʏ]|[ɪʊɛ] ə")


def vowels(inventory: Iterable[str], notation: str | None = None) -> tuple[str, ...]:
    """Pick the phonemes that carry a syllable. A lexicon has them as `Lexicon.vowels`.

    Parameters
    ----------
    inventory : iterable of str
    notation : str, optional
        Without one that has an alphabet, the inventory's own signs decide.

    Returns
    -------
    tuple of str
        In the order of `inventory`.
    """
    symbols = tuple(inventory)
    if notation is None or notation in WITHOUT_ALPHABET:
        notation = inventory_notation(symbols)
    return tuple(filter(NOTATIONS[notation].is_vowel, symbols))


def syllable_counts(coded: Coded, vowel_sounds: Iterable[str]) -> Ints:
    """Count the syllables of each pronunciation: its vowels, with a parted IPA diphthong as one.

    Parameters
    ----------
    coded : Coded
    vowel_sounds : iterable of str
        Such as `Lexicon.vowels`.

    Returns
    -------
    array of int
    """
    nuclei = coded.flags(vowel_sounds)
    # Where diphthongs have symbols of their own, two vowels in a row are two syllables.
    halves = [code for code, symbol in enumerate(coded.symbols) if symbol in ("ɪ", "ʊ", "ʏ", "ə")]
    if halves and not any(_DIPHTHONG.fullmatch(" ".join(symbol)) for symbol in coded.symbols):
        second = nuclei & np.roll(nuclei, 1) & np.isin(coded.codes, halves)
        second[coded.offsets[:-1][coded.lengths > 0]] = False
        for place in np.flatnonzero(second).tolist():
            pair = " ".join(coded.symbols[code] for code in coded.codes[place - 1 : place + 1])
            nuclei[place] = not (nuclei[place - 1] and _DIPHTHONG.fullmatch(pair))
    return coded.sums(nuclei)
