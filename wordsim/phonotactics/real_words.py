"""The forms that a pseudoword may not have."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any

from wordsim.lexicons import Lexicon, dutch, english_large
from wordsim.phonology import ARPABET
from wordsim.phonotactics.forms import Form


class WrittenWords:
    """The spellings that wordfreq knows. There are none for a language that it lacks."""

    def __init__(self, language: str | None) -> None:
        import wordfreq

        known = language in wordfreq.available_languages()
        self._spellings = wordfreq.get_frequency_dict(language) if known else {}

    def __contains__(self, spelling: object) -> bool:
        # wordfreq folds case fully, and so writes ß as ss.
        return str(spelling).casefold() in self._spellings


@dataclass(frozen=True, kw_only=True)
class SpokenWords:
    """A language's pronunciations: a built-in lexicon's, and those that tools/build_real_sounds.py adds.

    Attributes
    ----------
    lexicon : callable
    mergers : mapping
        Sounds that many speakers do not tell apart. Each is replaced by its value, in this order.
    endings : mapping
        Each regular ending, and the last phonemes of the stems that take it. None stands for any.
    """

    lexicon: Callable[[], Lexicon]
    mergers: Mapping[str, str]
    endings: Mapping[str, Container[str] | None]

    def __contains__(self, phonemes: Any) -> bool:
        text = self._merged(" ".join(phonemes))
        if text in self._sounds:
            return True
        for ending, lasts in self.endings.items():
            stem = text.removesuffix(f" {ending}")
            if stem in self._sounds and (lasts is None or stem.rpartition(" ")[2] in lasts):
                return True
        return False

    @cached_property
    def _sounds(self) -> frozenset[str]:
        lexicon = self.lexicon()
        more = (files("wordsim.phonotactics") / "data" / f"{lexicon.name}.txt").read_text("utf-8")
        own = "\n".join(map(" ".join, lexicon.sequences("phonemes")))
        return frozenset(self._merged(more + own).splitlines())

    def _merged(self, text: str) -> str:
        for sound, other in self.mergers.items():
            text = text.replace(sound, other)
        return text


_HISSING = frozenset(["S", "Z", "SH", "ZH", "CH", "JH"])
_VOICELESS = frozenset(["P", "T", "K", "F", "TH", "S", "SH", "CH"])
_VOICED = frozenset(ARPABET) - _VOICELESS
# By language and notation.
SPOKEN_WORDS: dict[tuple[str | None, str | None], SpokenWords] = {
    ("en", "arpabet"): SpokenWords(
        lexicon=english_large,
        mergers={"AO R": "OW R", "IY R": "IH R", "EY R": "EH R", "UW R": "UH R", "AO": "AA"},
        endings={
            "S": _VOICELESS - _HISSING,
            "Z": _VOICED - _HISSING,
            "T": _VOICELESS - {"T"},
            "D": _VOICED - {"D"},
            **dict.fromkeys(["IH Z", "AH Z"], _HISSING),
            **dict.fromkeys(["IH D", "AH D"], ("T", "D")),
            **dict.fromkeys(["IH NG", "ER", "ER Z", "IH S T", "AH S T"]),
        },
    ),
    ("nl", "ipa"): SpokenWords(lexicon=dutch, mergers={"ɣ": "x"}, endings={}),
}


class RealWords:
    """The forms of some lexicons and, where their language is known, of the words that they lack."""

    def __init__(self, lexicons: Sequence[Lexicon], form: str) -> None:
        self._forms: set[Form | None] = set()
        for lexicon in lexicons:
            self.add(lexicon.sequences(form))
        language, notation = lexicons[0].language, lexicons[0].notation
        self._in_language: Container[Form] = (
            WrittenWords(language) if form == "letters" else SPOKEN_WORDS.get((language, notation), ())
        )

    def add(self, forms: Iterable[Form | None]) -> None:
        self._forms.update(forms)

    def __contains__(self, form: Form) -> bool:
        return form in self._forms or form in self._in_language
