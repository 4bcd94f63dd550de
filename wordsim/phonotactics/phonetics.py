"""The built-in phonetic features of IPA and ARPAbet: a model-written table of the IPA chart's categories."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

import pandas as pd

from wordsim.errors import InputError, listing
from wordsim.phonology import IPA_VOWELS, NON_SYLLABIC, TIES, is_arpabet, to_ipa

_VOWELS = "".join(sorted(IPA_VOWELS))
_IMPLOSIVES, _CLICKS = "ɓɗʄɠʛ", "ʘǀǃǂǁ"
_STOPS, _FRICATIVES = "pbtdʈɖcɟkɡqɢʔʡȶȡ" + _IMPLOSIVES + _CLICKS, "ɸβfvθðszʃʒʂʐɕʑçʝxɣχʁħʕhɦɬɮʍɧʜʢ"
_NASALS, _LIQUIDS, _GLIDES = "mɱnɳɲŋɴȵ", "lɫɭʎʟrɾɽɹɻʀɺʙⱱ", "ʋjwɥɰ"
# The letters and diacritics that have each feature.
HOLDERS = {
    "syllabic": _VOWELS + "\u0329\u030d",
    "sonorant": _VOWELS + _NASALS + _LIQUIDS + _GLIDES,
    "voiced": _VOWELS + _NASALS + _LIQUIDS + _GLIDES + _IMPLOSIVES + "bdɖɟɡɢβvðzʒʐʑʝɣʁʕɦɮ\u032cȡʢ",
    "stop": _STOPS,
    "fricative": _FRICATIVES,
    "nasal": _NASALS + "\u0303ⁿᵐᵑᶮᶬ",
    "liquid": _LIQUIDS,
    "glide": _GLIDES,
    "lateral": "lɫɭʎʟɬɮɺǁˡ",
    "rhotic": "rɾɽɹɻʀɚɝ˞ɺ",
    "tap": "ɾɽɺⱱ",
    "trill": "rʀʙ",
    "sibilant": "szʃʒʂʐɕʑ",
    "labial": "pbɸβfvmɱʋwɥʍɓʘʙⱱᵐᶬᵝ",
    "coronal": "tdʈɖθðszʃʒʂʐɕʑɬɮnɳlɫɭrɾɽɹɻɗǀǃǁɺȶȡȵ",
    "dorsal": "cɟkɡqɢçʝxɣχʁɲŋɴʎʟɫʀjwɥɰʍˠʄɠʛǂɧᵑᶮ",
    "guttural": "ʔħʕhɦqɢχʁɴʀˤʛʡʜʢ",
    "dental": "fvɱʋθð\u032aǀⱱᶬ",
    "postalveolar": "ʃʒǃɧ",
    "retroflex": "ʈɖʂʐɳɭɽɻ",
    "palatal": "cɟɕʑçʝɲʎjɥʲʄǂȶȡȵᶮᶣ",
    "pharyngeal": "ħʕˤʡʜʢ",
    "high": "iyɨʉɯuɪʏʊᵻᵿ",
    "low": "æɐaɶɑɒ",
    "front": "iyɪʏeøɛœæɶ",
    "back": "ɯuʊɤoʌɔɑɒ",
    "round": "yʉuʏʊøɵoœɞɔɶɒᵿwɥʍʷᶣ",
    "tense": "iyɨʉɯueøɘɵɤoa",
    "reduced": "əɚɐᵻᵿ",
    "long": "ːˑ",
    "aspirated": "ʰʱ",
    "ejective": "ʼ",
    "devoiced": "\u0325\u030a",
    "implosive": _IMPLOSIVES,
    "click": _CLICKS,
    "glottalized": "ˀ",
    "creaky": "\u0330",
    "breathy": "\u0324",
    "unreleased": "\u031a",
    "fortis": "\u0348",
    "apical": "\u033a",
    "laminal": "\u033b",
    "raised": "\u031d",
    "lowered": "\u031e",
    "advanced": "\u031f\u0318",
    "retracted": "\u0320\u0319",
    "centralized": "\u0308\u033d",
    "less_round": "\u031c",
    "more_round": "\u0339",
    "short": "\u0306",
    "downstep": "ꜜ↓",
    "upstep": "ꜛ↑",
}
# A diphthong has the features of its nucleus, and these for the vowels that come after it and before it.
_MOVES = {"diphthong": _VOWELS} | {f"to_{name}": HOLDERS[name] for name in ("high", "front", "round")}
_ONGLIDES = {"onglide": _VOWELS} | {f"from_{name}": HOLDERS[name] for name in ("high", "front", "round")}
_SPELLINGS = str.maketrans(
    {"g": "ɡ", ":": "ː", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ"}
    | {"ɿ": "z\u0329", "ʅ": "ʐ\u0329", "\u0311": NON_SYLLABIC}
    | dict.fromkeys(TIES, "")
)
_KNOWN = frozenset("".join(HOLDERS.values()))
# Tones as levels of pitch from 1 (low) to 5, whether they are written as accents, tone letters or digits.
_LEVELS = (
    {"\u030f": "1", "\u0300": "2", "\u0304": "3", "\u0301": "4", "\u030b": "5"}
    | {"\u030c": "24", "\u0302": "42", "\u1dc4": "34", "\u1dc5": "23", "\u1dc6": "32", "\u1dc7": "43"}
    | {"\u1dc8": "242", "\u1dc9": "424"}
    | dict(zip("˩˨˧˦˥", "12345", strict=True))
    | dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹0123456789", "0123456789" * 2, strict=True))
    # Joins a tone to the one that it becomes in context.
    | {"⁻": ""}
)


def phonetic_features(inventory: Iterable[str]) -> pd.DataFrame:
    """Give the built-in features of IPA or ARPAbet phonemes.

    A tone may be an accent, tone letters or digits, on its vowel or as a symbol of its own.

    Parameters
    ----------
    inventory : iterable of str

    Returns
    -------
    DataFrame
        A row for each phoneme, and a column of 0 and 1 for each feature that any of them has.

    Examples
    --------
    >>> phonetic_features(["á", "à", "i\u032f"])[["syllabic", "tone_starts_4"]].to_numpy().tolist()
    [[1, 1], [1, 0], [0, 0]]
    """
    symbols = list(inventory)
    sounds = to_ipa(symbols) if is_arpabet(symbols) else symbols
    rows = [_described(sound) for sound in sounds]
    if unknown := [repr(symbol) for symbol, row in zip(symbols, rows, strict=True) if not row]:
        raise InputError(
            f"there are no built-in features for {listing(unknown)}: they cover ARPAbet and IPA. "
            "Give features= a file or table with one row a phoneme"
        )
    table = pd.DataFrame(rows, pd.Index(symbols, name="symbol"), dtype=float).fillna(0).astype(int)
    return table.loc[:, table.any()]


def _described(sound: str) -> dict[str, bool]:
    """A segment has the features of all its signs, so an affricate is both stop and fricative."""
    signs = "".join(sign if sign in _KNOWN else unicodedata.normalize("NFD", sign) for sign in sound)
    levels = "".join(_LEVELS.get(sign, "") for sign in signs)
    signs = "".join(sign for sign in signs.translate(_SPELLINGS) if sign not in _LEVELS)
    if not _KNOWN.issuperset(signs.replace(NON_SYLLABIC, "")):
        return {}
    marked = re.findall(f"([{_VOWELS}])([\u0300-\u036f]*)", signs)
    vowels = [vowel for vowel, _ in marked]
    sounded = [place for place, (_, marks) in enumerate(marked) if NON_SYLLABIC not in marks]
    nucleus = sounded[0] if sounded else 0
    own = {*vowels[nucleus : nucleus + 1], *set(signs) - IPA_VOWELS}
    features = _held(own, HOLDERS) | _held(vowels[nucleus + 1 :], _MOVES) | _held(vowels[:nucleus], _ONGLIDES)
    if vowels and not sounded:
        features |= {"syllabic": False, "glide": True}
    return features | _tone(levels)


def _held(signs: Iterable[str], holders: dict[str, str]) -> dict[str, bool]:
    present = set(signs)
    return {name: not present.isdisjoint(holding) for name, holding in holders.items()}


def _tone(levels: str) -> dict[str, bool]:
    if not levels:
        return {}
    moves = list(map(int, levels))
    return {
        "tone": True,
        "rising": any(earlier < later for earlier, later in pairwise(moves)),
        "falling": any(earlier > later for earlier, later in pairwise(moves)),
        "brief_tone": len(levels) == 1,
        f"tone_starts_{levels[0]}": True,
        **{f"tone_passes_{level}": True for level in levels[1:-1]},
        f"tone_ends_{levels[-1]}": True,
    }
