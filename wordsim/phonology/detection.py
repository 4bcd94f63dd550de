"""Telling which notation a column of transcriptions is in. Single cells can often be read in several."""

import re
from collections.abc import Sequence

from wordsim.phonology.notation import ARPABET, ARPABET_VOWELS, has_ipa_letters, is_arpabet

_UNSPACED_ARPABET = re.compile(f"(?=.*[AEIOU])(?:(?:{'|'.join(ARPABET)})[012]?)+")
# Length marks, diacritics and digits of stress or tone do not make a symbol longer.
_NO_LETTER = re.compile("[\\W\\d_\u02b0-\u02ff\u1d2c-\u1dbfⁿ]")
# The IPA's own signs, slashes or brackets, a stressed ARPAbet vowel, or a last symbol with a tone.
_TELLING = re.compile(
    r"""
    [\u0250-\u02b8\u02c8-\u02e4θŋ]     # a sign that only the IPA has
    | ^/.+/$ | ^\[.+\]$                # slashes or brackets
    | ^[AEIOU][A-Z][012]$              # a stressed vowel of ARPAbet
    | ^[a-z]{1,2}\ .*[a-z][1-5]$       # spaced symbols that end in a tone
    """,
    re.VERBOSE,
)


def detect(texts: Sequence[str]) -> str:
    """The notation of a column."""
    filled = list(filter(None, texts))
    sample = filled[:: len(filled) // 2000 + 1]
    signs = "".join(filled)

    def common(pattern: str) -> bool:
        return 10 * sum(map(bool, map(re.compile(pattern).search, sample))) > len(sample)

    if _mostly_arpabet(sample):
        return "arpabet"
    if has_ipa_letters(signs):
        return "ipa"
    if "§" in signs or "°" in signs:
        return "lexique"
    spaced = is_spaced(sample)
    if not common(r"""(?<!\S)['"%]|(?<!\S)[.-](?!\S)""" if spaced else """['`=:%."-]"""):
        return "spaced" if spaced else "characters"
    if not re.search(r"[^a-zà-ÿ\s'.:/\[\],-]", signs):
        return "ipa"
    return "sampa" if common(r"[^\s']{2}" if spaced else "[`:%.]|^[^']*[\"=][^']*$") else "disc"


def inventory_notation(symbols: Sequence[str]) -> str:
    """The notation whose vowels suit an inventory that came without one."""
    signs = "".join(symbols)
    if is_arpabet(symbols):
        return "arpabet"
    if has_ipa_letters(signs):
        return "ipa"
    if "§" in signs or "°" in signs:
        return "lexique"
    if len(signs) > len(symbols):
        return "sampa" if re.search(r"[@{:`\\]|\b[2369]", " ".join(symbols)) else "spaced"
    if not signs.isascii():
        return "characters"
    return "disc" if re.search(r"[#$_|!()*<^14-7]", signs) else "sampa"


def is_spaced(texts: Sequence[str]) -> bool:
    """Whether spaces part the phonemes, rather than the words of a few phrases."""
    sample = texts[:: len(texts) // 2000 + 1]
    pieces = " ".join(text for text in sample if " " in text).split()
    short = sum(map(could_be_phoneme, pieces))
    return 2 * short > len(pieces) > len(sample) / 2


def could_be_phoneme(symbol: str) -> bool:
    """Whether a symbol has two letters at most."""
    return len(symbol) <= 2 or len(_NO_LETTER.sub("", symbol)) <= 2


def looks_transcribed(text: str) -> bool:
    """Whether a cell, taken alone, looks like phonemes and not like a spelling or a column's name."""
    if _TELLING.search(text):
        return True
    pieces = text.split()
    letters = len(_NO_LETTER.sub("", text))
    return len(pieces) > 1 and (0 < letters < 2 * len(pieces) or is_arpabet(pieces))


def _mostly_arpabet(sample: Sequence[str]) -> bool:
    """It goes by the vowels, since most codes share ARPAbet's consonants. One slip does not change it."""
    pieces = re.findall(r"[^\s/\[\].,;|~-]+", " ".join(sample).replace(" or ", " "))
    voiced = [piece for piece in pieces if re.search("[^B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z]", piece)]
    if not voiced:
        return is_arpabet(pieces) or (is_arpabet(map(str.upper, pieces)) and max(map(len, pieces)) > 1)
    others = [
        piece
        for piece in voiced
        if piece.upper().rstrip("012") not in ARPABET_VOWELS and not _UNSPACED_ARPABET.fullmatch(piece)
    ]
    # Other codes with digits have tones, and those in lower case may have ao, ey or ow by chance.
    strict = any(re.fullmatch(r"[A-Za-z]+\d", piece) for piece in others) or not any(map(str.isupper, voiced))
    return len(others) <= (0.1 if strict else 0.5) * len(voiced)
