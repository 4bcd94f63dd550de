"""English in IPA, DISC or SAMPA, converted broadly to ARPAbet as CMUdict writes it."""

import re
import unicodedata
from functools import cache

from wordsim.phonology.notation import (
    ARPABET_IPA,
    BREAK,
    MARKS,
    NOTATIONS,
    PRIMARY,
    SECONDARY,
    TIES,
    UNSTRESSED,
    WITHOUT_ALPHABET,
    symbol_table,
)
from wordsim.phonology.readings import Readings, UnreadableError

_CONSONANTS = {letter: letter.upper() for letter in "bdfgklmnprstvwz"} | symbol_table("h HH, j Y, x K")
_ASCII = _CONSONANTS | symbol_table(
    "N NG, T TH, D DH, S SH, Z ZH, I IH, E EH, { AE, V AH, Q AA, U UH, @ AH, i IY, u UW"
)
ENGLISH = {
    "ipa": _CONSONANTS
    | {ipa.replace(TIES[0], ""): symbol for symbol, ipa in ARPABET_IPA.items()}
    | symbol_table(
        """ə AH, ɐ AH, ɒ AA, a AE, aː AA, o OW, oː AO, oɹ AO R, eː EY, ɨ IH, ᵻ IH, ʉ UW, ᵿ UH, ɚ ER, ɜ ER,
        ɜɹ ER, ɝɹ ER, əɹ ER, əʊ OW, ʌɪ AY, ɑɪ AY, ɑʊ AW, æʊ AW, oɪ OY, ai AY, au AW, ei EY, ou OW, ɔi OY,
        aj AY, ɑj AY, aw AW, ej EY, ɛj EY, ow OW, ɔj OY, oj OY, ij IY, uw UW,
        ɪə IH R, ɛə EH R, eə EH R, ʊə UH R, ɛː EH R, ɪəɹ IH R, ɛəɹ EH R, eəɹ EH R, ʊəɹ UH R, ɛːɹ EH R,
        ɫ L, ɾ T, ʔ T, ʍ W, ʧ CH, ʤ JH, ɦ HH, ɱ M, ɻ R, l̩ AH L, ɫ̩ AH L, m̩ AH M, n̩ AH N, ŋ̩ AH NG, ɹ̩ ER"""
    ),
    "disc": _ASCII
    | symbol_table(
        "J CH, _ JH, R R, # AA, $ AO, 3 ER, 1 EY, 2 AY, 4 OY, 5 OW, 6 AW, 7 IH R, 8 EH R, 9 UH R, C AH NG,"
        "F AH M, H AH N, P AH L, c AE N, q AA N, 0 AE N, ~ AO N, 3r ER, 3R ER, @r ER, @R ER,"
        "7r IH R, 7R IH R, 8r EH R, 8R EH R, 9r UH R, 9R UH R"
    ),
    "sampa": _ASCII
    | symbol_table(
        r"""tS CH, dZ JH, a AE, A AA, O AO, o OW, or AO R, 3 ER, 3` ER, @` ER, 3r ER, @r ER, r\ R, r` R,
        eI EY, aI AY, OI OY, aU AW, oU OW, @U OW, I@ IH R, e@ EH R, E@ EH R, U@ UH R,
        I@r IH R, e@r EH R, E@r EH R, U@r UH R, l= AH L, m= AH M, n= AH N, 4 T, ? T, 5 L, W W"""
    ),
}
# Aspiration, nasalisation, ties and other detail that ARPAbet does not write.
_DETAIL = "[ʰʷʲˠˑ'ʼ\u0300-\u0328\u032a-\u036f]"
_MARK = f"[{''.join(MARKS)}]"


def to_arpabet(readings: Readings) -> Readings:
    """Convert marked readings. Stress marks keep their places, so they pass to ARPAbet's vowels."""
    name = readings.notation
    if name == "arpabet":
        return readings
    if name not in ENGLISH:
        return readings.changed(lambda marked: _undecided(marked, name), "arpabet")
    readings = readings.changed(lambda marked: _broad(marked, name), name)
    table, whole = dict(ENGLISH[name]), "\n".join(readings.marked)
    # British sources write the vowel of BED as e, and American ones that of BAY.
    bed, bay = ("ɛ", "e\\s?[ɪj]") if name == "ipa" else ("E", "e\\s?I")
    diphthongs = len(re.findall(bay, whole))
    if name != "disc" and (diphthongs or bed in whole):
        table["e"] = "EY" if bed in whole and whole.count("e") > 2 * diphthongs else "EH"
    pattern = _pattern(name, frozenset(table.keys() & set(whole.split())))

    @cache
    def converted(found: str) -> str:
        letters = re.sub(rf"\s|{_MARK}", "", found)
        if letters == "e" and letters not in table and name != "disc":
            raise UnreadableError(
                f"has 'e', which may be the vowel of BED or of BAY. Write {bed!r} or a diphthong"
            )
        if letters and letters not in table:
            raise UnreadableError(
                f"has {letters!r}, which is no English phoneme in {NOTATIONS[name].description}. Correct it"
            )
        return " ".join([table.get(letters, ""), *re.findall(_MARK, found)])

    return readings.changed(lambda marked: " ".join(map(converted, pattern.findall(marked))), "arpabet")


def _undecided(marked: str, name: str) -> str:
    if name not in WITHOUT_ALPHABET:
        problem = (
            f"is in {NOTATIONS[name].description}, which is not converted to ARPAbet. Use ARPAbet or IPA"
        )
    elif re.search(r"[^a-z\s]", marked):
        problem = "may be SAMPA or DISC, in which tS, dZ and @U differ. Give notation='sampa' or 'disc'"
    else:
        problem = "may be a spelling or a transcription. Put spaces between its phonemes, as in 'M IH N T'"
    raise UnreadableError(problem, options=["notation"])


def _broad(marked: str, name: str) -> str:
    if name != "ipa":
        return marked.replace(":", "") if name == "sampa" else marked
    text = re.sub(_DETAIL, "", unicodedata.normalize("NFD", marked)).replace("r", "ɹ")
    if "˞" in text:
        text = re.sub("[əɜ]ː?˞", "ɚ", text).replace("˞", "ɹ")
    # A long vowel starts no diphthong: DRAWING has no OY.
    return re.sub("(?<![aeoɛ])ː", f"\t{BREAK}", text) if "ː" in text else text


def _pattern(name: str, whole_symbols: frozenset[str]) -> re.Pattern[str]:
    """Finds the longest spelling of a phoneme, also where the source writes it as several symbols."""
    is_vowel, table = NOTATIONS[name].is_vowel, ENGLISH[name]
    # A column that has diphthongs, or affricates, as single symbols means two phonemes where it parts them.
    closing = {"AY", "AW", "EY", "OW", "OY", "CH", "JH"}
    joined = {
        is_vowel(symbol) for symbol in whole_symbols if table.get(symbol) in closing and len(symbol) > 1
    }
    options = []
    for symbol in sorted(table, key=len, reverse=True):
        ends_in_schwa = symbol[1:2] in ("ə", "@")
        parted = ends_in_schwa or is_vowel(symbol[0]) not in joined
        gap = rf"\s?(?:{UNSTRESSED}\t)?" if parted else r"\t?"
        # CMUdict's ER even spans the edge of a syllable.
        before_r = rf"(?:\s|[{BREAK}{PRIMARY}{SECONDARY}])*"
        option = re.escape(symbol[0]) + "".join(
            (before_r if sign in "ɹrR" else gap) + re.escape(sign) for sign in symbol[1:]
        )
        if symbol[1:] in ("ə", "@"):
            # In RADIO, the schwa starts the next diphthong.
            option += r"(?!\s?[ʊU])"
        if symbol in ("ij", "uw"):
            # Before a vowel, a glide that is written apart is a consonant.
            option = rf"{symbol}|{option}(?!\s*{_MARK}?\s*[aeiouæɑɒɔəɚɛɜɝɪʊʌ])"
        options.append(option)
    return re.compile("|".join([*options, r"\S"]))
