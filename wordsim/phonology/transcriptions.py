"""Cutting a lexicon's transcriptions into phonemes, in whatever notation they are written."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import chain
from sys import intern

from wordsim.phonology.notation import TIES, has_ipa_letters, is_arpabet, is_vowel
from wordsim.phonology.symbols import Pronunciation

__all__ = ["Pronunciation"]

NOTATIONS = {
    "arpabet": "ARPAbet, without its stress digits",
    "ipa": "IPA",
    "disc": "DISC, one character a phoneme",
    "sampa": "SAMPA",
    "characters": "one character a phoneme",
    "spaced": "symbols between spaces",
}
# Columns whose name gives their notation.
COLUMN_NOTATIONS = {
    **{name: name for name in ("arpabet", "ipa", "disc", "sampa")},
    "phondisc": "disc",
    "phonstrsdisc": "disc",
    "xsampa": "sampa",
}
# Stress, syllable boundaries and brackets are not phonemes.
MARKS = {
    "ipa": "[/\\[\\]()⟨⟩ˈˌ'’.‿|‖·-]",
    "disc": "['\"-]",
    "sampa": "[/\\[\\]\"%'.$-]",
}
_MODIFIERS = "\u02b0-\u02e4\u0300-\u035b\u035d-\u0360\u1d2c-\u1d61\u1d9b-\u1dffⁿ"
_TONES = "˥-˩⁰¹²³⁴-⁹⁻0-9"
_SEGMENT = f"[{_TONES}]+|(?:{{}}\\S)(?:[{TIES}]\\S|[{_MODIFIERS}])*"
IPA_SEGMENT = re.compile(_SEGMENT.format(""))
UNTIED_IPA_SEGMENT = re.compile(_SEGMENT.format("tʃ|dʒ|"))
SAMPA_SEGMENT = re.compile(r"(?:tS|dZ|[aeO]I|[ao@]U|\S)(?:[`\\=:~]|_\S)*")


def each_line(change: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    """Apply a change to all texts in one call."""
    joined = "\n".join(texts)
    if joined.count("\n") != len(texts) - 1:
        joined = "\n".join(text.replace("\n", " ") for text in texts)
    return change(joined).split("\n") if texts else []


def unmarked(texts: Sequence[str], notation: str) -> list[str]:
    """Transcriptions without their stress marks and brackets. A tab stands for a syllable boundary."""

    def change(text: str) -> str:
        if notation == "arpabet":
            return re.sub(r"[012/\[\]]", "", re.sub("[.-]", " ", text.upper()))
        if notation not in MARKS:
            return re.sub(r"(?m)^(?:/(.+)/|\[(.+)\])$", r"\1\2", text) if "/" in text or "[" in text else text
        # No affricate or diphthong spans a boundary.
        text = re.sub(MARKS[notation], "", text if notation == "disc" else re.sub("[.ˈˌ]", "\t", text))
        if notation == "ipa":
            text = unicodedata.normalize("NFD", text).replace("g", "ɡ").replace(":", "ː")
        return unicodedata.normalize("NFC", text)

    return each_line(change, texts)


def looks_like_arpabet(texts: Sequence[str]) -> bool:
    """Whether all symbols are ARPAbet. In lower case, only a two-letter symbol shows that they are."""
    symbols = set(re.sub(r"[/\[\].-]", " ", " ".join(set(" ".join(texts).split()))).split())
    return is_arpabet(symbols) or (is_arpabet(map(str.upper, symbols)) and max(map(len, symbols)) > 1)


def detect(texts: Sequence[str]) -> str:
    """The notation of a column of transcriptions."""
    filled = list(filter(None, texts))
    sample = filled[:: len(filled) // 2000 + 1]
    if looks_like_arpabet(sample):
        return "arpabet"

    def share(pattern: str) -> float:
        return sum(map(bool, map(re.compile(pattern).search, sample))) / max(len(sample), 1)

    # One slip must not turn ARPAbet into something else. Other codes with digits have tones.
    arpabet = [
        looks_like_arpabet([text]) and re.search("(?i)[AEIOU][A-Z]", text) is not None for text in sample
    ]
    toned = any(
        re.search(r"\b[A-Za-z]+\d\b", text) for text, fits in zip(sample, arpabet, strict=True) if not fits
    )
    if sum(arpabet) > (0.9 if toned else 0.5) * len(sample):
        return "arpabet"
    if has_ipa_letters("".join(texts)):
        return "ipa"
    if _spaced(texts):
        return "spaced"
    if share("'") > 0.1:
        return "disc"
    return "sampa" if share('[`=:%."]') > 0.1 else "disc" if share("-") > 0.1 else "characters"


def segment(texts: Sequence[str], notation: str) -> list[Pronunciation]:
    """Cut each transcription into its phonemes."""
    spaced = _spaced(texts)
    texts = unmarked(texts, notation)
    if notation in ("disc", "characters"):
        return list(map(tuple, each_line(lambda text: re.sub(r"[^\S\n]", "", text), texts)))
    if notation in ("arpabet", "spaced"):
        return [tuple(map(intern, text.split())) for text in texts]
    tied = re.search(f"[{TIES}]", "".join(texts))
    pattern = SAMPA_SEGMENT if notation == "sampa" else IPA_SEGMENT if tied else UNTIED_IPA_SEGMENT
    if not spaced:
        return [tuple(map(intern, pattern.findall(text))) for text in texts]
    pronunciations = [tuple(map(intern, text.split())) for text in texts]
    # A whole syllable that is never one symbol among others was typed without its spaces.
    symbols = set(chain.from_iterable(phonemes for phonemes in pronunciations if len(phonemes) > 1))
    for row, phonemes in enumerate(pronunciations):
        if len(phonemes) == 1 and phonemes[0] not in symbols:
            parts = pattern.findall(phonemes[0])
            if len(parts) > 2 or len({is_vowel(part) for part in parts}) > 1:
                pronunciations[row] = tuple(parts)
    return pronunciations


def _spaced(texts: Sequence[str]) -> bool:
    """Whether spaces part the phonemes, rather than the words of a few phrases."""
    pieces = " ".join(text for text in texts[:: len(texts) // 5000 + 1] if " " in text).split()
    return (
        bool(pieces)
        and 2 * sum(len(piece) <= 2 for piece in pieces) > len(pieces)
        and (len(pieces) > min(len(texts), 5000) / 2)
    )
