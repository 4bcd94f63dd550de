"""Phoneme alphabets: ARPAbet, IPA, CELEX's DISC and SAMPA, and how English passes between them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence


def _table(text: str) -> dict[str, str]:
    return {entry.split()[0]: " ".join(entry.split()[1:]) for entry in text.split(",")}


ARPABET_IPA = _table(
    "AA ɑ, AE æ, AH ʌ, AO ɔ, AW aʊ, AY aɪ, B b, CH t͡ʃ, D d, DH ð, EH ɛ, ER ɝ, EY eɪ, F f, G ɡ, HH h, IH ɪ,"
    "IY i, JH d͡ʒ, K k, L l, M m, N n, NG ŋ, OW oʊ, OY ɔɪ, P p, R ɹ, S s, SH ʃ, T t, TH θ, UH ʊ, UW u, V v,"
    "W w, Y j, Z z, ZH ʒ"
)
ARPABET = tuple(ARPABET_IPA)
# Symbols of the wider ARPAbet that CMUdict does without.
WIDER_ARPABET = _table("AX AH, AXR ER, IX IH, UX UW, DX T, EL AH L, EM AH M, EN AH N, NX N, WH W, H HH")
ARPABET_VOWELS = frozenset(symbol for symbol in [*ARPABET, "AX", "AXR", "IX", "UX"] if symbol[0] in "AEIOU")
IPA_VOWELS = frozenset("iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿ")
TIES = "\u0361\u035c"
NON_SYLLABIC = "\u032f"

_CONSONANTS = {letter: letter.upper() for letter in "bdfgklmnprstvwz"} | _table("h HH, j Y, x K")
_ASCII = _CONSONANTS | _table(
    "N NG, T TH, D DH, S SH, Z ZH, I IH, E EH, { AE, V AH, Q AA, U UH, @ AH, i IY, u UW"
)
# English in each notation, as CMUdict would write it.
ENGLISH = {
    "ipa": _CONSONANTS
    | {ipa.replace(TIES[0], ""): symbol for symbol, ipa in ARPABET_IPA.items()}
    | _table(
        """ə AH, ɐ AH, ɒ AA, a AE, aː AA, o OW, oː AO, oɹ AO R, eː EY, ɨ IH, ᵻ IH, ʉ UW, ɚ ER, ɜ ER, ɜɹ ER,
        ɝɹ ER, əɹ ER, əʊ OW, ʌɪ AY, ɑɪ AY, ɑʊ AW, oɪ OY, ai AY, au AW, ei EY, ou OW, ɔi OY, ɪə IH R, ɛə EH R,
        eə EH R, ʊə UH R, ɪəɹ IH R, ɛəɹ EH R, eəɹ EH R, ʊəɹ UH R, ɫ L, ɾ T, ʔ T, ʍ W, ʧ CH, ʤ JH, ɦ HH, ɱ M,
        ɻ R, l̩ AH L, ɫ̩ AH L, m̩ AH M, n̩ AH N, ŋ̩ AH NG, ɹ̩ ER"""
    ),
    "disc": _ASCII
    | _table(
        "J CH, _ JH, R R, # AA, $ AO, 3 ER, 1 EY, 2 AY, 4 OY, 5 OW, 6 AW, 7 IH R, 8 EH R, 9 UH R, C AH NG,"
        "F AH M, H AH N, P AH L, c AE N, q AA N, 0 AE N, ~ AO N, 3r ER, 3R ER, @r ER, @R ER,"
        "7r IH R, 7R IH R, 8r EH R, 8R EH R, 9r UH R, 9R UH R"
    ),
    "sampa": _ASCII
    | _table(
        r"""tS CH, dZ JH, a AE, A AA, O AO, o OW, or AO R, 3 ER, 3` ER, @` ER, 3r ER, @r ER, r\ R, r` R,
        eI EY, aI AY, OI OY, aU AW, oU OW, @U OW, I@ IH R, e@ EH R, E@ EH R, U@ UH R, l= AH L, m= AH M,
        n= AH N, 4 T, ? T, 5 L, W W"""
    ),
}
DISC_VOWELS = frozenset("IE{VQU@i#$u3123456789cq0~aeoyAO")


def is_vowel(symbol: str) -> bool:
    """Whether an ARPAbet or IPA symbol is a vowel or a diphthong."""
    if symbol.rstrip("012") in ARPABET_VOWELS:
        return True
    letters = unicodedata.normalize("NFD", symbol)
    return bool(IPA_VOWELS.intersection(letters[:1])) and letters[1:2] != NON_SYLLABIC


def vowels(inventory: Iterable[str]) -> tuple[str, ...]:
    """The vowels of an inventory in ARPAbet, IPA, DISC, SAMPA or Lexique's code."""
    symbols = tuple(inventory)
    if is_arpabet(symbols) or has_ipa_letters("".join(symbols)):
        return tuple(filter(is_vowel, symbols))
    if {"§", "°"}.intersection(symbols):
        return tuple(symbol for symbol in symbols if symbol in set("aeiouyEO@§°12359"))
    # In SAMPA, which has symbols of several characters, 4 and 5 are consonants.
    consonants = {"4", "5"} if any(len(symbol) > 1 for symbol in symbols) else set()
    return tuple(symbol for symbol in symbols if symbol[0] in DISC_VOWELS - consonants or is_vowel(symbol))


def to_ipa(phonemes: str | Sequence[str]) -> tuple[str, ...]:
    """One pronunciation in IPA, from ARPAbet. Any other notation comes back as it is."""
    symbols = phonemes.split() if isinstance(phonemes, str) else phonemes
    plain = [symbol.rstrip("012") for symbol in symbols]
    return (
        tuple(ARPABET_IPA[symbol] for symbol in plain) if ARPABET_IPA.keys() >= set(plain) else tuple(symbols)
    )


def is_arpabet(symbols: Iterable[str]) -> bool:
    """Whether every symbol is ARPAbet, with or without stress."""
    return all(
        symbol in ARPABET_IPA
        or symbol in WIDER_ARPABET
        or (symbol[-1] in "012" and symbol[:-1] in ARPABET_VOWELS)
        for symbol in symbols
    )


def has_ipa_letters(text: str) -> bool:
    """Whether text has a sign that the IPA has and the one-character codes lack."""
    return not text.isascii() and re.search("[æðøŋœθβχç\u0250-\u036f]", text) is not None
