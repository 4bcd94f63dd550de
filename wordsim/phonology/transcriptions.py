"""The one parser of transcriptions, for lexicons and items alike."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain

from wordsim._core import limits
from wordsim.phonology.cutting import Cutter, cutter
from wordsim.phonology.detection import detect
from wordsim.phonology.notation import MARKS, NOTATIONS, Notation
from wordsim.phonology.readings import Readings, UnreadableError, symbols_in

_NO_PHONEME = "".join(MARKS) + " \t"
# With its diacritics and its space, a phoneme may take several characters.
_LONGEST_CELL = 5 * limits.WORD_LENGTH
_LONGEST_SYMBOL = 8
_QUOTED = r"""(?:'[^']+'|"[^"]+")"""
# ['a', 'b'], ("a", "b") or c("a", "b"), perhaps nested.
_PRINTED_LIST = re.compile(rf"c?[\[(]+ *{_QUOTED}(?:[\[\](), ]+{_QUOTED})*[\]), ]+")
_NEXT_LIST = r"[\])],? *[\[(]"
_OPTIONAL_SOUND = re.compile(r"\(([^\s()]{1,2})\)")
_BRACKETED = re.compile(r"^/(.+)/$|^\[(.+)\]$")
# As in "ˈiːðə, ˈaɪ-", where a hyphen stands for the rest.
_ABRIDGED = re.compile(r"[,;~] *-|- *[,;~]")
# Bars, slashes and bare commas may part syllables too, but these only ever part readings.
_SURELY_SEVERAL = re.compile(r"[;~]|,[ /\[]| or ")


def parse(
    texts: Sequence[str],
    notation: str | None = None,
    separator: str | None = None,
    digraphs: Iterable[str] = (),
    choose: Callable[[Sequence[str]], str] = detect,
) -> Readings:
    """Read a column. Without a `notation`, `choose` gives one. A blank cell has no reading."""
    texts = [_from_list(text) if text.endswith(("]", ")")) else text for text in texts]
    if separator:
        texts = [text.replace(separator, " ") for text in texts]
    found = Readings(notation or choose(texts))
    rules, cut = NOTATIONS[found.notation], cutter(texts, found.notation, bool(separator), digraphs)
    divider = None if separator or found.notation == "arpabet" else _divider(texts, rules)
    is_plain = not divider and not re.search(rf"{rules.between_readings}|[/\[(]", "\n".join(texts))
    # The first few cells mostly show that it is no use trying them all.
    if is_plain and _stand_as_they_are(texts[:20], cut) and _stand_as_they_are(texts, cut):
        return Readings(
            found.notation, [row for row, text in enumerate(texts) if text], list(filter(None, texts))
        )
    for row, text in enumerate(texts):
        try:
            if len(text) > _LONGEST_CELL:
                raise UnreadableError(f"is past the limit of {limits.WORD_LENGTH:,} phonemes")
            if divider and divider in text:
                raise UnreadableError(
                    f"seems to have {divider!r} between its phonemes. Give separator={divider!r}",
                    options=["separator"],
                )
            for marked in (cut(text),) if is_plain else _alternatives(text, rules, cut):
                if marked.strip(_NO_PHONEME):
                    found.rows.append(row)
                    found.marked.append(marked)
        except UnreadableError as problem:
            found.problems[row] = problem.with_traceback(None)
    return found


def _stand_as_they_are(texts: Sequence[str], cut: Cutter) -> bool:
    """Whether cells are marked readings already, as most spaced ones without stress are."""
    tokens = set(" ".join(filter(None, texts)).split(" "))
    with suppress(UnreadableError):
        return all(0 < len(token) <= _LONGEST_SYMBOL and cut(token) == token for token in tokens)
    return False


def _alternatives(text: str, rules: Notation, cut: Cutter) -> list[str]:
    """The marked readings in a cell that may hold several, or brackets."""
    if re.match(rules.stray, "("):
        # A sound in parentheses may be left out, and is kept.
        text = _OPTIONAL_SOUND.sub(r"\1", text)
    parts = (_BRACKETED.sub(r"\1\2", part.strip()) for part in re.split(rules.between_readings, text))
    found = [marked for marked in map(cut, parts) if marked.strip(_NO_PHONEME)]
    if len(found) < 2:
        return found
    first, *others = readings = list(map(symbols_in, found))
    some_lack_vowels = len({any(map(rules.is_vowel, symbols)) for symbols in readings}) > 1
    are_several = _SURELY_SEVERAL.search(text) or all(_are_alike(first, other) for other in others)
    if some_lack_vowels or _ABRIDGED.search(text) or not are_several:
        raise UnreadableError(
            "may hold several pronunciations, or the parts of one. Write each pronunciation whole, "
            "with commas between them, or name the sign that parts phonemes with separator=",
            options=["separator"],
        )
    return found


def _are_alike(one: list[str], other: list[str]) -> bool:
    """Whether two readings share an end or most phonemes, as those of one word do."""
    return one[0] == other[0] or one[-1] == other[-1] or 2 * len({*one} & {*other}) > len({*one})


def _divider(texts: Sequence[str], rules: Notation) -> str | None:
    """A sign that stands in most cells, between pieces that are too small to be syllables."""
    sample = [text for text in texts[:: len(texts) // 200 + 1] if text]
    for sign in ".-_+·":
        cells = [text.split(sign) for text in sample if sign in text and " " not in text]
        pieces = list(filter(None, chain.from_iterable(cells)))
        vowelless = sum(len(piece) < 4 and not any(map(rules.is_vowel, piece)) for piece in pieces)
        if 2 * len(cells) > len(sample) and 3 * vowelless > len(pieces) > 2 * len(cells):
            return sign
    return None


def _from_list(text: str) -> str:
    """A list as Python, R or JSON prints it becomes spaced phonemes, and a list of lists several readings."""
    if not _PRINTED_LIST.fullmatch(text):
        return text
    parts = re.findall(f"{_QUOTED}|{_NEXT_LIST}", text)
    readings = any(" " in part for part in parts if part[0] in "'\"")
    return (", " if readings else " ").join(part[1:-1] if part[0] in "'\"" else "," for part in parts)
