"""The one parser of transcriptions, for lexicons and items alike.

A cell becomes one or more *marked* readings: symbols and marks (of stress or a syllable's edge), with a space
between those that the user parted and a tab between those that were cut here. `unmarked` then gives the
phonemes and the stress.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from sys import intern

from wordsim._core import limits
from wordsim.errors import InputError, listing
from wordsim.phonology.detection import detect, is_spaced
from wordsim.phonology.notation import (
    ARPABET,
    ARPABET_VOWELS,
    JOINER,
    MARKS,
    NOTATIONS,
    PRIMARY,
    SECONDARY,
    TIES,
    UNSTRESSED,
    WIDER_ARPABET,
)
from wordsim.phonology.symbols import Place, Pronunciation, shown
from wordsim.phonology.syllables import vowels

# Greek, Cyrillic and other signs that are typed for the IPA's.
LOOKALIKES = str.maketrans("g:εαγιφϕǝәзӕ∫⁀’", "ɡːɛɑɣɪɸɸəəɜæʃ\u0361'")
STRESS_DIGITS = {PRIMARY: "1", SECONDARY: "2", UNSTRESSED: "0"}
STRESS_MARKS = {digit: mark for mark, digit in STRESS_DIGITS.items()}
_ARPABET_SPELLINGS = {
    **{symbol: symbol for symbol in ARPABET},
    **{vowel + digit: f"{mark}\t{vowel}" for vowel in ARPABET_VOWELS for digit, mark in STRESS_MARKS.items()},
}


class UnreadableError(InputError):
    """Says what is wrong with one transcription, in words that follow it."""


@dataclass
class Readings:
    """A column's marked readings, the row that each came from, and the rows that could not be read."""

    notation: str
    rows: list[int] = field(default_factory=list)
    marked: list[str] = field(default_factory=list)
    problems: dict[int, UnreadableError] = field(default_factory=dict)

    def changed(self, change: Callable[[str], str], notation: str) -> "Readings":
        """These readings after a change, which may find further rows unreadable."""
        result = Readings(notation, problems=dict(self.problems))
        for row, marked in zip(self.rows, self.marked, strict=True):
            try:
                result.marked.append(change(marked))
                result.rows.append(row)
            except UnreadableError as problem:
                result.problems[row] = problem.with_traceback(None)
        return result

    def unmarked(self) -> tuple[list[Pronunciation], list[str | None]]:
        """Each reading's phonemes, and its stress: a digit a vowel, or None where nothing is marked."""
        text = "\n".join(self.marked)
        if not any(mark in text for mark in MARKS):
            return [tuple(map(intern, marked.split())) for marked in self.marked], [None] * len(self.marked)
        plain = text.translate(dict.fromkeys(map(ord, MARKS))).split("\n")
        phonemes = [tuple(map(intern, marked.split())) for marked in plain]
        inventory = set(chain.from_iterable(phonemes))
        events = dict.fromkeys([*inventory, *MARKS], "") | STRESS_DIGITS
        events |= dict.fromkeys(vowels(sorted(inventory), self.notation), "v")
        digits = cache(_stress)
        return phonemes, [digits("".join(map(events.__getitem__, marked.split()))) for marked in self.marked]

    def refusal(self, texts: Sequence[str], place: Place, remedy: str, *settling: str) -> InputError:
        """One error that names every unreadable row."""
        rows = sorted(self.problems)
        causes: dict[str, list[int]] = {}
        for row in rows:
            causes.setdefault(str(self.problems[row]), []).append(row)
        parts = [
            f"{place(*found)}: {listing((shown(texts[row]) for row in found), 20)} {cause}"
            for cause, found in list(causes.items())[:20]
        ]
        parts += [f"In all, {len(rows):,} rows cannot be read"] * (len(rows) > 1)
        options = dict.fromkeys(chain.from_iterable(self.problems[row].options for row in rows))
        return InputError(".\n".join([*parts, remedy]), options=[*options, *settling])


def parse(
    texts: Sequence[str],
    notation: str | None = None,
    separator: str | None = None,
    digraphs: Iterable[str] = (),
    choose: Callable[[Sequence[str]], str] = detect,
) -> Readings:
    """Read a column of transcriptions. Without a `notation`, `choose` gives one. Blank cells give no reading."""
    texts = [_from_list(text) if text[-1:] in ("]", ")") else text for text in texts]
    if separator:
        texts = [text.replace(separator, " ") for text in texts]
    notation = notation or choose(texts)
    cutter = _Cutter(texts, notation, bool(separator), digraphs)
    if cutter.changes_nothing:
        return Readings(notation, [row for row, text in enumerate(texts) if text], list(filter(None, texts)))
    found = Readings(notation)
    for row, text in enumerate(texts):
        try:
            for marked in cutter.readings(text):
                found.rows.append(row)
                found.marked.append(marked)
        except UnreadableError as problem:
            found.problems[row] = problem.with_traceback(None)
    return found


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
        first, second = (shown(re.findall(r"[^\x00-\x20]+", " ".join(way))) for way in ways)
        raise UnreadableError(f"may hold {first} or {second}. Put spaces between its phonemes")
    return "\t".join(ways[0]) if ways else None


class _Cutter:
    """Cuts the cells of one column, by what the whole column shows of its habits."""

    def __init__(self, texts: Sequence[str], name: str, separated: bool, digraphs: Iterable[str]) -> None:
        self.name, self.notation, self.separated = name, NOTATIONS[name], separated
        whole = "\n".join(texts)
        self.keeps_spaced = name in ("ipa", "sampa") or (separated and name != "arpabet")
        self.spaced = self.keeps_spaced and (separated or is_spaced(texts))
        self.is_plain = not re.search(rf"{self.notation.between_readings}|[/\[(]", whole)
        # An apostrophe marks stress, unless it only ever stands where an ejective's does.
        self.apostrophe_is_stress = name == "sampa" or (
            name == "ipa" and re.search("(?<![ptkqcsʃfθxɬχʈʂɕ])['’]", whole) is not None
        )
        affricates = ["tʃ", "dʒ"] if name == "ipa" and not re.search(f"[{TIES}⁀]", whole) else []
        declared = sorted(map(self._normal, [*digraphs, *affricates]), key=len, reverse=True)
        letters = "|".join([*map(re.escape, declared), self.notation.letter])
        marks = re.escape("".join(self.notation.marks)) or r"\s"
        self.segment = re.compile(f"[{marks}]|(?:{letters}){self.notation.following}|\\S")
        self.unbroken = re.compile(f"[{marks}]|[^{marks}]+")
        signs = self.notation.signs
        self.stray = re.compile(f"(?![{marks}{re.escape(''.join(declared))}])[^{signs}]".replace("[^^", "["))
        self.divider = None if separated or name == "arpabet" else self._divider(texts)
        self.whole_symbols = (
            set(" ".join(text for text in texts if " " in text).split()) if self.spaced else ()
        )
        self.kept = cache(lambda token: self._token(token, self.unbroken))
        self.cut = cache(
            self._arpabet if name == "arpabet" else lambda token: self._token(token, self.segment)
        )

        self.changes_nothing = (
            self.is_plain and not self.divider and self._are_symbols(texts, set(whole.split()))
        )

    def _are_symbols(self, texts: Sequence[str], tokens: set[str]) -> bool:
        """Whether the cells are marked readings as they stand, as most spaced ones without stress are."""
        with suppress(UnreadableError):
            return (
                len(tokens) < 2000
                and not any("  " in text or not text.isprintable() for text in texts)
                and all(self._reading(token) == token for token in tokens)
            )
        return False

    def readings(self, text: str) -> Sequence[str]:
        """A cell's marked readings."""
        if len(text) > limits.WORD_LENGTH and max(len(text.split()), len(text) // 5) > limits.WORD_LENGTH:
            raise UnreadableError(f"is past the limit of {limits.WORD_LENGTH:,} phonemes")
        if self.divider and self.divider in text:
            raise UnreadableError(
                f"seems to have {self.divider!r} between its phonemes. Give separator={self.divider!r}",
                options=["separator"],
            )
        if self.is_plain:
            return (marked,) if (marked := self._reading(text)) else ()
        if self.name in ("ipa", "sampa", "arpabet"):
            # A sound in parentheses may be left out, and is kept.
            text = re.sub(r"\(([^\s()]{1,2})\)", r"\1", text)
        parts = [part for part in map(str.strip, re.split(self.notation.between_readings, text)) if part]
        found = list(
            filter(None, (self._reading(re.sub(r"^/(.+)/$|^\[(.+)\]$", r"\1\2", part)) for part in parts))
        )
        if len(found) > 1 and not self._are_alternatives(text, found):
            raise UnreadableError(
                "may hold several pronunciations, or the parts of one. Write each pronunciation whole, with commas "
                "between them, or name the sign that parts phonemes with separator=",
                options=["separator"],
            )
        return found

    def _reading(self, text: str) -> str:
        tokens = text.split()
        keep = self.keeps_spaced and bool(tokens) and self._was_spaced(tokens)
        marked = " ".join(map(self.kept if keep else self.cut, tokens))
        return marked if marked.strip("\x01\x02\x03\x04 \t") else ""

    def _was_spaced(self, tokens: list[str]) -> bool:
        if self.separated or (self.spaced and (len(tokens) > 1 or tokens[0] in self.whole_symbols)):
            return True
        if len(tokens) == 1 and not self.spaced:
            return False
        cuts = [[part for part in self.cut(token).split() if part not in MARKS] for token in tokens]
        if len(cuts) == 1:
            # Among spaced cells, a lone diphthong or affricate is one symbol, and a syllable lacks its spaces.
            return len(cuts[0]) == 2 and len(set(map(self.notation.is_vowel, cuts[0]))) == 1
        return max(map(len, cuts)) <= 2 and 2 * sum(len(cut) == 1 for cut in cuts) > len(cuts)

    def _normal(self, token: str) -> str:
        return unicodedata.normalize("NFD", token).translate(LOOKALIKES) if self.name == "ipa" else token

    def _token(self, token: str, pattern: re.Pattern[str]) -> str:
        text, kept = self._normal(token), pattern is self.unbroken
        if self.apostrophe_is_stress:
            text = re.sub("'(?!$)|^'" if kept else "'", "ˈ", text)
        for sign in self.stray.findall(text):
            # Whatever letters the user has spaced are their own affair.
            if not (kept and sign.isalpha()):
                raise UnreadableError(
                    f"has {sign!r}, which is no sign of {self.notation.description}. "
                    "Correct it, or name another notation with notation=",
                    options=["notation"],
                )
        parts = pattern.findall(text)
        if kept and not self.separated and any(map(self._is_syllable, parts)):
            raise UnreadableError(
                f"has {shown(token)}, which is a syllable or a remark. Space it out, or remove it"
            )
        if self.name == "ipa" and (loose := next((part for part in parts if self._is_loose(part)), None)):
            raise UnreadableError(f"has {loose!r} with no letter to belong to. Correct it")
        marked = "\t".join(map(self.notation.marks.get, parts, parts))
        return unicodedata.normalize("NFC", marked.replace(JOINER, "")) if self.name == "ipa" else marked

    def _is_syllable(self, part: str) -> bool:
        shape = "".join(
            "cv"[self.notation.is_vowel(sound)] for sound in self.segment.findall(part) if sound.isalpha()
        )
        return re.search("cv+c", shape) is not None

    @staticmethod
    def _is_loose(part: str) -> bool:
        return len(part) == 1 and (part in f"ːˑ'{JOINER}" or unicodedata.combining(part) > 0)

    def _arpabet(self, token: str) -> str:
        parts = []
        for part in self.unbroken.findall(token.upper()):
            symbol = self.notation.marks.get(part) or _ARPABET_SPELLINGS.get(part)
            symbol = symbol or (
                part if part in WIDER_ARPABET else only_split(part, _ARPABET_SPELLINGS.get, 4)
            )
            if symbol is None:
                raise UnreadableError(
                    f"has the unknown phoneme {shown(part)}. Correct it, or give notation= if this is not ARPAbet",
                    options=["notation"],
                )
            parts.append(symbol)
        return "\t".join(parts)

    def _has_vowel(self, symbols: Iterable[str]) -> bool:
        return any(map(self.notation.is_vowel, symbols))

    def _divider(self, texts: Sequence[str]) -> str | None:
        """A sign that stands in most cells, between pieces that are too small to be syllables."""
        sample = [text for text in texts[:: len(texts) // 200 + 1] if text]
        for sign in ".-_·":
            cells = [text.split(sign) for text in sample if sign in text and " " not in text]
            pieces = list(filter(None, chain.from_iterable(cells)))
            bare = sum(not self._has_vowel(piece) and len(piece) < 4 for piece in pieces)
            if 2 * len(cells) > len(sample) and 3 * bare > len(pieces) >= 2 * len(cells) + 1:
                return sign
        return None

    def _are_alternatives(self, text: str, found: list[str]) -> bool:
        first, *others = symbols = [
            [part for part in marked.split() if part not in MARKS] for marked in found
        ]
        if len(set(map(self._has_vowel, symbols))) > 1 or re.search(r"[,;~] *-|- *[,;~]", text):
            return False
        # Bars and slashes part syllables too, so what they part must be alike.
        return re.search("[,;~]| or ", text) is not None or all(
            other[0] == first[0] or other[-1] == first[-1] or 2 * len({*other} & {*first}) > len({*first})
            for other in others
        )


def _from_list(text: str) -> str:
    """A list as Python, R or JSON prints it becomes spaced phonemes, and a list of lists several readings."""
    quoted = r"""(?:'[^']+'|"[^"]+")"""
    if not re.fullmatch(rf"c?[\[(]+ *{quoted}(?:[\[\](), ]+{quoted})*[\]), ]+", text):
        return text
    parts = re.findall(rf"{quoted}|[\])],? *[\[(]", text)
    readings = any(" " in part for part in parts if part[0] in "'\"")
    return (", " if readings else " ").join(part[1:-1] if part[0] in "'\"" else "," for part in parts)


def _stress(events: str) -> str | None:
    """A mark's digit goes to the next vowel, "v"."""
    found = re.findall(r"(\d?)v", events)
    return "".join(digit or "0" for digit in found) if any(found) else None


def with_marks(phonemes: Pronunciation, stress: str | None, vowel_sounds: Iterable[str]) -> str:
    """The reverse of `Readings.unmarked`."""
    marks, chosen = iter(stress or ""), frozenset(vowel_sounds)
    parts = []
    for phoneme in phonemes:
        digit = next(marks, None) if phoneme in chosen else None
        parts.append(phoneme if digit is None else f"{STRESS_MARKS[digit]}\t{phoneme}")
    return " ".join(parts)
