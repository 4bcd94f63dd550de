"""The notations in which phonemes are written: each one's signs, its marks and its vowels."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass


def symbol_table(text: str) -> dict[str, str]:
    """Entries parted by commas, each a symbol and then what it stands for."""
    return {entry.split()[0]: " ".join(entry.split()[1:]) for entry in text.split(",")}


ARPABET_IPA = symbol_table(
    "AA ɑ, AE æ, AH ʌ, AO ɔ, AW aʊ, AY aɪ, B b, CH t͡ʃ, D d, DH ð, EH ɛ, ER ɝ, EY eɪ, F f, G ɡ, HH h, IH ɪ,"
    "IY i, JH d͡ʒ, K k, L l, M m, N n, NG ŋ, OW oʊ, OY ɔɪ, P p, R ɹ, S s, SH ʃ, T t, TH θ, UH ʊ, UW u, V v,"
    "W w, Y j, Z z, ZH ʒ"
)
ARPABET = tuple(ARPABET_IPA)
# Symbols of the wider ARPAbet that CMUdict does without.
WIDER_ARPABET = symbol_table("AX AH, AXR ER, IX IH, UX UW, DX T, EL AH L, EM AH M, EN AH N, NX N, WH W, H HH")
ARPABET_VOWELS = frozenset(symbol for symbol in [*ARPABET, *WIDER_ARPABET] if symbol[0] in "AEIOU")
IPA_VOWELS = frozenset("iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿ")
TIES = "\u0361\u035c"
NON_SYLLABIC = "\u032f"
# eSpeak joins the letters of one phoneme with this invisible sign.
JOINER = "\u200d"
# English, Dutch and German share DISC without a clash. C, F, H and P are its syllabic consonants.
DISC_VOWELS = frozenset("IE{VQU@i#$u123456789cq0~aeoyAOY!()*<|}/&^KLMWBXCFHP")
SAMPA_VOWELS = frozenset("aeiouyAEIOUYVQM@{}&1236789")
LEXIQUE_VOWELS = frozenset("aeiouyEO@§°12359")

# What the marks of every notation become. No transcription may hold these control characters.
PRIMARY, SECONDARY, UNSTRESSED, BREAK = MARKS = "\x01", "\x02", "\x03", "\x04"

_NASALS = "ᵐᶬⁿᶯᶮᵑᶰ"
# Raised letters, length marks and diacritics, less the marks of stress and the ties.
_MODIFIERS = (
    "\u02b0-\u02c7\u02c9-\u02cb\u02cd-\u02e4\u02ec-\u02ff\u1d2c-\u1d61\u1d9b-\u1dffⁿ⁽⁾'"
    "\u0300-\u035b\u035d-\u0360\u0362-\u036f"
)
_TONES = "˥-˩⁰¹²³⁴-⁹⁻0-9↗↘ꜛꜜ"
_LETTERS = "a-zæðøħŋœβθχǀ-ǃⱱᵻᵿ\u0250-\u02af"
# A raised nasal before a consonant belongs to that consonant.
_PRENASAL = f"[{_NASALS}](?=[{_LETTERS}])(?![{''.join(sorted(IPA_VOWELS))}])"


@dataclass(frozen=True)
class Notation:
    """How a notation is read. Its strings, but for the description, are regular expressions."""

    description: str
    # A sign that is not in the alphabet.
    stray: str
    # One phoneme of an unspaced transcription is a letter and what follows it.
    letter: str
    following: str
    marks: Mapping[str, str]
    between_readings: str
    is_vowel: Callable[[str], bool]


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


def _is_sampa_vowel(symbol: str) -> bool:
    return "=" in symbol or (symbol[0] in SAMPA_VOWELS and symbol[1:3] != "_^" and symbol != "M\\")


def _is_plain_vowel(symbol: str) -> bool:
    return is_vowel(symbol.lower()) or symbol[0] in "@{}&^αεηιουωаеёиоуыэюя"


_INVISIBLE = "[\x00-\x08\x0e-\x1b\x7f\xad\u200c-\u200f\u2060]"
_SYLLABLES = {".": BREAK, "-": BREAK}
NOTATIONS = {
    "arpabet": Notation(
        "ARPAbet", "[^A-Z012]", r"\S", "", _SYLLABLES, r"[,;|~/\[\]]| or ", ARPABET_VOWELS.__contains__
    ),
    "ipa": Notation(
        "IPA",
        f"[^{_LETTERS}{_MODIFIERS}{_TONES}{TIES}{JOINER}]",
        f"[{_TONES}]+|[{_MODIFIERS}]*[{_LETTERS}]",
        f"(?:[{TIES}{JOINER}][{_LETTERS}]|(?!{_PRENASAL})[{_MODIFIERS}])*",
        {"ˈ": PRIMARY, "ˌ": SECONDARY, "·": BREAK, "‿": BREAK, "‖": BREAK, **_SYLLABLES},
        r"[,;|~/\[\]⟨⟩]|(?<=\S\S) or (?=\S\S)",
        is_vowel,
    ),
    "disc": Notation(
        "DISC",
        f"[^{re.escape(''.join(sorted(DISC_VOWELS)))}pbtdkgNmnlrfvTDszSZjxhwJ_RG+=]",
        r"\S",
        "",
        {"'": PRIMARY, '"': SECONDARY, "-": BREAK},
        "[,;]",
        DISC_VOWELS.__contains__,
    ),
    "sampa": Notation(
        "SAMPA",
        r"[^A-Za-z0-9@{}&?`\\=:~_^<>']",
        r"tS|dZ|[aeO]I|[ao@]U|[A-Za-z0-9@{}&?]",
        r"(?:[`\\=:~']|_\S)*",
        {'"': PRIMARY, "ˈ": PRIMARY, "%": SECONDARY, "$": BREAK, **_SYLLABLES},
        r"[,;|/\[\]]| ~ ",
        _is_sampa_vowel,
    ),
    "lexique": Notation(
        "Lexique's code",
        "[^aeiouyEO@§°12359jw8pbtdkgfvszSZmnNlRxG]",
        r"\S",
        "",
        _SYLLABLES,
        r"[,;|~/\[\]]",
        LEXIQUE_VOWELS.__contains__,
    ),
    "characters": Notation(
        "one character a phoneme", _INVISIBLE, r"\S", "[\u0300-\u036f]*", {}, "[,;]| [|~/] ", _is_plain_vowel
    ),
    "spaced": Notation(
        "symbols between spaces", _INVISIBLE, r"\S+", "", {}, r"[,;|]| [~/] ", _is_plain_vowel
    ),
}
# These say how a transcription is cut, and nothing of what its symbols mean.
WITHOUT_ALPHABET = ("characters", "spaced")


def to_ipa(phonemes: str | Sequence[str]) -> tuple[str, ...]:
    """Write one ARPAbet pronunciation in IPA. Any other notation comes back as it is.

    Parameters
    ----------
    phonemes : str or sequence of str

    Returns
    -------
    tuple of str
    """
    symbols = phonemes.split() if isinstance(phonemes, str) else phonemes
    plain = [symbol.rstrip("012") for symbol in symbols]
    return (
        tuple(ARPABET_IPA[symbol] for symbol in plain) if ARPABET_IPA.keys() >= set(plain) else tuple(symbols)
    )


def is_arpabet(symbols: Iterable[str]) -> bool:
    """Tell whether every symbol is ARPAbet, with or without stress.

    Parameters
    ----------
    symbols : iterable of str

    Returns
    -------
    bool
    """
    return all(
        symbol in ARPABET_IPA
        or symbol in WIDER_ARPABET
        or (symbol[-1] in "012" and symbol[:-1] in ARPABET_VOWELS)
        for symbol in symbols
    )
