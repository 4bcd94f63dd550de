"""Cutting one transcription into symbols and marks."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from wordsim.phonology.detection import is_spaced
from wordsim.phonology.notation import ARPABET, ARPABET_VOWELS, JOINER, NOTATIONS, TIES, WIDER_ARPABET
from wordsim.phonology.readings import STRESS_MARKS, UnreadableError, symbols_in
from wordsim.phonology.symbols import shown

# Gives the marked reading of one transcription.
Cutter = Callable[[str], str]

# Greek, Cyrillic and other signs that are typed for the IPA's.
LOOKALIKES = str.maketrans("g:εαγιφϕǝәзӕ∫⁀’", "ɡːɛɑɣɪɸɸəəɜæʃ\u0361'")
# An apostrophe that follows no voiceless consonant.
_NO_EJECTIVE = re.compile("['’](?<![ptkqcsʃfθxɬχʈʂɕ]['’])")
# A length mark or a diacritic that was cut off by itself.
_LOOSE = re.compile(f"\t([ːˑ'{JOINER}\u0300-\u036f])\t")
_ARPABET_SPELLINGS = {
    **{symbol: symbol for symbol in ARPABET},
    **{vowel + digit: f"{mark}\t{vowel}" for vowel in ARPABET_VOWELS for digit, mark in STRESS_MARKS.items()},
}


def cutter(column: Sequence[str], notation: str, separated: bool, digraphs: Iterable[str]) -> Cutter:
    """What cuts a column's transcriptions. `separated` is whether their spaces are known to part phonemes."""
    if notation != "arpabet":
        return _Alphabet(column, notation, separated, digraphs).marked
    whole, split = (cache(partial(_arpabet, may_split=may_split)) for may_split in (False, True))
    return lambda text: " ".join(map(whole if " " in text else split, text.split()))


def only_split(atoms: Sequence[str], symbol_for: Callable[[str], str | None], longest: int) -> str | None:
    """The one way to group `atoms` into symbols, if there is any, with tabs between them."""
    splits: dict[int, list[tuple[str, ...]]] = {0: [()]}
    for end in range(1, len(atoms) + 1):
        ways = [
            (*way, symbol)
            for start in range(max(0, end - longest), end)
            if start in splits and (symbol := symbol_for("".join(atoms[start:end])))
            for way in splits[start]
        ]
        if ways:
            splits[end] = ways[:2]
    ways = splits.get(len(atoms), [])
    if len(ways) > 1:
        first, second = (shown(symbols_in(" ".join(way))) for way in ways)
        raise UnreadableError(f"may hold {first} or {second}. Put spaces between its phonemes")
    return "\t".join(ways[0]) if ways else None


def _arpabet(token: str, may_split: bool) -> str:
    marks, found = NOTATIONS["arpabet"].marks, []
    for part in re.findall(r"[.-]|[^.-]+", token.upper()):
        marked = part if part in WIDER_ARPABET else marks.get(part) or _ARPABET_SPELLINGS.get(part)
        marked = marked or (only_split(part, _ARPABET_SPELLINGS.get, len("AXR0")) if may_split else None)
        if marked is None:
            raise UnreadableError(
                f"has the unknown phoneme {shown(part)}. Correct it, or give notation= if this is not "
                "ARPAbet",
                options=["notation"],
            )
        found.append(marked)
    return "\t".join(found)


class _Alphabet:
    """Cuts by a notation's signs, and by the habits that the whole column shows."""

    def __init__(self, column: Sequence[str], name: str, separated: bool, digraphs: Iterable[str]) -> None:
        self.notation, self.is_ipa, self.separated = NOTATIONS[name], name == "ipa", separated
        # In the other notations, spaces mean nothing or everything.
        self.may_be_spaced = name in ("ipa", "sampa")
        self.spaced_symbols = set[str]()
        if self.may_be_spaced and is_spaced(column):
            self.spaced_symbols.update(" ".join(text for text in column if " " in text).split())
        whole = "\n".join(column)
        # An apostrophe marks stress, unless it only ever stands where an ejective's does.
        self.apostrophe_is_stress = name == "sampa" or (self.is_ipa and bool(_NO_EJECTIVE.search(whole)))
        affricates = ["tʃ", "dʒ"] if self.is_ipa and not re.search(f"[{TIES}⁀]", whole) else []
        declared = sorted(map(self._normal, [*digraphs, *affricates]), key=len, reverse=True)

        marks = re.escape("".join(self.notation.marks)) + r"\s"
        letter = "|".join([*map(re.escape, declared), self.notation.letter])
        self.phoneme_or_mark = re.compile(rf"[{marks}]|(?:{letter}){self.notation.following}|\S")
        self.between_marks = re.compile(f"[{marks}]|[^{marks}]+")
        signs = set(self._normal(" ".join(set(whole)))).difference(self.notation.marks, *declared)
        self.strays = {sign for sign in signs if re.match(self.notation.stray, sign) and not sign.isspace()}
        self.kept, self.cut = (cache(partial(self._token, keep=keep)) for keep in (True, False))

    def marked(self, text: str) -> str:
        tokens = text.split()
        if len(tokens) == 1 and not (self.separated or self.spaced_symbols):
            return self._token(tokens[0], keep=False)
        keep = self.separated or (self.may_be_spaced and bool(tokens) and self._were_spaced(tokens))
        return " ".join(map(self.kept if keep else self.cut, tokens))

    def _were_spaced(self, tokens: list[str]) -> bool:
        """Whether each token is one phoneme, and not a word."""
        if len(tokens) > 1 and not self.spaced_symbols:
            sizes = [len(symbols_in(self.cut(token))) for token in tokens]
            return max(sizes) <= 2 and 2 * sizes.count(1) > len(sizes)
        if len(tokens) > 1 or tokens[0] in self.spaced_symbols:
            return True
        # Among spaced cells, a lone diphthong or affricate is one symbol, and a syllable lacks its spaces.
        return bool(self.spaced_symbols) and self._shape(tokens[0]) in ("vv", "cc")

    def _shape(self, token: str) -> str:
        """A token's consonants and vowels, as in "cvc"."""
        sounds = (part for part in self.phoneme_or_mark.findall(self._normal(token)) if part[0].isalpha())
        return "".join(
            "v" if self.notation.is_vowel(sound) else "c"
            for sound in sounds
            if sound not in self.notation.marks
        )

    def _normal(self, token: str) -> str:
        return unicodedata.normalize("NFD", token).translate(LOOKALIKES) if self.is_ipa else token

    def _token(self, token: str, keep: bool) -> str:
        text = self._normal(token)
        if self.apostrophe_is_stress:
            # At the end of a spaced symbol, as in t', it is still an ejective's.
            text = re.sub("'(?!$)|^'" if keep else "'", "ˈ", text)
        # Whatever letters the user has spaced are their own affair.
        if self.strays and (
            strays := [sign for sign in text if sign in self.strays and not (keep and sign.isalpha())]
        ):
            raise UnreadableError(
                f"has {strays[0]!r}, which is no sign of {self.notation.description}. "
                "Correct it, or name another notation with notation=",
                options=["notation"],
            )
        if keep and not self.separated and re.search("cv+c", self._shape(token)):
            raise UnreadableError(
                f"has {shown(token)}, which is a syllable or a remark. Space it out, or remove it"
            )
        parts = (self.between_marks if keep else self.phoneme_or_mark).findall(text)
        marked = "\t".join(map(self.notation.marks.get, parts, parts))
        if not self.is_ipa:
            return marked
        if loose := _LOOSE.search(f"\t{marked}\t"):
            raise UnreadableError(f"has {loose[1]!r} with no letter to belong to. Correct it")
        return unicodedata.normalize("NFC", marked.replace(JOINER, ""))
