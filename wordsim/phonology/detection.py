"""Telling which notation a column of transcriptions is in. Single cells can often be read in several."""

import re
from collections.abc import Sequence

from wordsim.phonology.notation import ARPABET, ARPABET_VOWELS, WITHOUT_ALPHABET, is_arpabet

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
# Marks of stress, length and syllables: anywhere, or where they would stand among spaced symbols.
_MARK = re.compile("""['`=:%."-]""")
_SPACED_MARK = re.compile(r"""(?<!\S)(?:['"%]|[.-](?!\S))""")
# DISC has " and = too, but only beside its apostrophe for the main stress.
_SAMPA_MARK = re.compile("""[`:%.]|^[^']*["=][^']*$""")
_LONG_SYMBOL = re.compile(r"[^\s']{2}")
# Small letters and marks, with none of the capitals and digits that the codes need.
_PLAIN_IPA = re.compile(r"[a-zà-ÿ\s'.:/\[\],-]*")
_SAMPA_SIGN = re.compile(r"[@{:`\\]|\b[2369]")
_DISC_SIGNS = frozenset("#$_|!()*<^14567")
# One phoneme each in SAMPA, and two in DISC.
_SAMPA_PAIRS = ("tS", "dZ", "@U", "I@", "E@", "U@")
_CONSONANT_LETTERS = frozenset("BCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz")


def detect(texts: Sequence[str]) -> str:
    """The notation of a column."""
    filled = list(filter(None, texts))
    sample = filled[:: len(filled) // 2000 + 1]
    signs = "".join(filled)

    def is_common(pattern: re.Pattern[str]) -> bool:
        return 10 * sum(map(bool, map(pattern.search, sample))) > len(sample)

    if _mostly_arpabet(sample):
        return "arpabet"
    if found := _by_own_signs(signs):
        return found
    # The marks of stress and syllables tell the rest apart.
    spaced = is_spaced(sample)
    if not is_common(_SPACED_MARK if spaced else _MARK):
        return "spaced" if spaced else "characters"
    if _PLAIN_IPA.fullmatch(signs):
        return "ipa"
    return "sampa" if is_common(_LONG_SYMBOL if spaced else _SAMPA_MARK) else "disc"


def inventory_notation(symbols: Sequence[str]) -> str:
    """The notation whose vowels suit an inventory that came without one."""
    signs = "".join(symbols)
    if is_arpabet(symbols):
        return "arpabet"
    if found := _by_own_signs(signs):
        return found
    if len(signs) > len(symbols):
        return "sampa" if _SAMPA_SIGN.search(" ".join(symbols)) else "spaced"
    if not signs.isascii():
        return "characters"
    return "sampa" if _DISC_SIGNS.isdisjoint(signs) else "disc"


def english_notation(texts: Sequence[str]) -> str:
    """The notation of a column that is known to be English. It stays open where the signs leave it so."""
    if (found := detect(texts)) not in WITHOUT_ALPHABET:
        return found
    joined = "\n".join(texts)
    signs, symbols = set(joined), set(joined.split())
    if " " in signs and any(symbol.rstrip("012") in ARPABET_VOWELS for symbol in symbols):
        return "arpabet"
    if re.fullmatch(r"[a-z\s/\[\]]*", joined):
        # Without spaces or brackets, these may be spellings.
        return found if signs.isdisjoint(" /[") else "ipa"
    # English DISC lacks these vowels, and SAMPA lacks the signs that follow.
    if signs & set("aeoAO"):
        return "sampa"
    if signs & set("#$_J12456789"):
        return "disc"
    if signs & set("`=:") or symbols & set(_SAMPA_PAIRS):
        return "sampa"
    return found if any(pair in joined for pair in _SAMPA_PAIRS) else "disc"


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


def _by_own_signs(signs: str) -> str | None:
    """The IPA or Lexique's code, if there is a sign that only one of them has."""
    if re.search("[æðøŋœθβχεçᵐⁿᵑ\u200d\u0250-\u036f]", signs):
        return "ipa"
    return "lexique" if "§" in signs or "°" in signs else None


def _mostly_arpabet(sample: Sequence[str]) -> bool:
    """It goes by the vowels, since most codes share ARPAbet's consonants. One slip does not change it."""
    pieces = re.findall(r"[^\s/\[\].,;|~-]+", " ".join(sample).replace(" or ", " "))
    voiced = [piece for piece in pieces if not _CONSONANT_LETTERS.issuperset(piece)]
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
