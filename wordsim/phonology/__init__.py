"""Alphabets, transcriptions, syllables and stress. It knows no files."""

from wordsim.phonology.notation import ARPABET, IPA_VOWELS, NON_SYLLABIC, TIES, is_arpabet, is_vowel, to_ipa
from wordsim.phonology.spellings import fold_spellings
from wordsim.phonology.syllables import syllable_counts, vowels
from wordsim.phonology.symbols import Coded, Place, Pronunciation, encode, shown

__all__ = [
    "ARPABET",
    "IPA_VOWELS",
    "NON_SYLLABIC",
    "TIES",
    "Coded",
    "Place",
    "Pronunciation",
    "encode",
    "fold_spellings",
    "is_arpabet",
    "is_vowel",
    "shown",
    "syllable_counts",
    "to_ipa",
    "vowels",
]
