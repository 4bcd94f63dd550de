"""Which phonemes are vowels in each notation, and so how many syllables a word has."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from wordsim._core.arrays import Flags, Ints
from wordsim.phonology.notation import (
    ARPABET_VOWELS,
    IPA_VOWELS,
    NON_SYLLABIC,
    has_ipa_letters,
    is_arpabet,
)
from wordsim.phonology.symbols import Coded

# English, Dutch and German share DISC without a clash. C, F, H and P are its syllabic consonants.
DISC_VOWELS = frozenset("IE{VQU@i#$u123456789cq0~aeoyAOY!()*<|}/&^KLMWBXCFHP")
SAMPA_VOWELS = frozenset("aeiouyAEIOUYVQM@{}&1236789")
LEXIQUE_VOWELS = frozenset("aeiouyEO@§°12359")
# Sources that write a diphthong as two IPA symbols, such as a ɪ, mean one syllable.
_DIPHTHONG = re.compile("[aɑæʌeɛoɔœøɐə] [ɪʊʏ]|[ɪʊɛ] ə")


def is_vowel(symbol: str) -> bool:
    """Tell whether an ARPAbet or IPA symbol carries a syllable: a vowel, diphthong or syllabic consonant.

    Parameters
    ----------
    symbol : str

    Returns
    -------
    bool
    """
    if symbol.rstrip("012") in ARPABET_VOWELS:
        return True
    letters = unicodedata.normalize("NFD", symbol)
    sounded = re.sub(f".[\u0300-\u036f]*[{NON_SYLLABIC}\u0311]", "", letters)
    return not IPA_VOWELS.isdisjoint(sounded) or "\u0329" in letters or "\u030d" in letters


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
    if notation not in _IS_VOWEL:
        notation = _likely_notation(symbols)
    return tuple(filter(_IS_VOWEL[notation], symbols))


def is_vowel_at(coded: Coded, vowel_sounds: Iterable[str]) -> Flags:
    """For each of `coded.codes`, whether it is one of `vowel_sounds`."""
    chosen = set(vowel_sounds)
    return np.array([symbol in chosen for symbol in coded.symbols], bool)[coded.codes]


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
    nuclei = is_vowel_at(coded, vowel_sounds)
    # Where diphthongs have symbols of their own, two vowels in a row are two syllables.
    halves = [code for code, symbol in enumerate(coded.symbols) if symbol in ("ɪ", "ʊ", "ʏ", "ə")]
    if halves and not any(_DIPHTHONG.fullmatch(" ".join(symbol)) for symbol in coded.symbols):
        second = nuclei & np.roll(nuclei, 1) & np.isin(coded.codes, halves)
        second[coded.offsets[:-1][coded.lengths > 0]] = False
        for place in np.flatnonzero(second).tolist():
            pair = " ".join(coded.symbols[code] for code in coded.codes[place - 1 : place + 1])
            nuclei[place] = not (nuclei[place - 1] and _DIPHTHONG.fullmatch(pair))
    return coded.sums(nuclei)


def _is_sampa_vowel(symbol: str) -> bool:
    return "=" in symbol or (symbol[0] in SAMPA_VOWELS and symbol[1:3] != "_^" and symbol != "M\\")


def _is_plain_vowel(symbol: str) -> bool:
    return is_vowel(symbol) or is_vowel(symbol.lower()) or symbol[0] in "@{}&^аеиоуыэюя"


_IS_VOWEL = {
    "arpabet": lambda symbol: symbol.rstrip("012") in ARPABET_VOWELS,
    "ipa": is_vowel,
    "disc": DISC_VOWELS.__contains__,
    "sampa": _is_sampa_vowel,
    "lexique": LEXIQUE_VOWELS.__contains__,
    "plain": _is_plain_vowel,
}


def _likely_notation(symbols: tuple[str, ...]) -> str:
    signs = "".join(symbols)
    if is_arpabet(symbols):
        return "arpabet"
    if has_ipa_letters(signs):
        return "ipa"
    if "§" in signs or "°" in signs:
        return "lexique"
    if len(signs) == len(symbols):
        return "disc" if re.search(r"[#$_|!()*<14-7]", signs) else "sampa" if signs.isascii() else "plain"
    return "sampa" if re.search(r"[@{:`\\]|\b[2369]", " ".join(symbols)) else "plain"
