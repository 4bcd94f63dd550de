"""Writing readings in the symbols of a model's own inventory."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from operator import add

from wordsim.phonology import english
from wordsim.phonology.cutting import only_split
from wordsim.phonology.detection import detect, english_notation, inventory_notation
from wordsim.phonology.notation import MARKS, NON_SYLLABIC, TIES, WIDER_ARPABET, is_arpabet
from wordsim.phonology.readings import Readings, UnreadableError

# Ways to write one symbol that do not differ in meaning.
_SAME = str.maketrans("g:’ʼ", "ɡː''", TIES)
_USUAL_MARKS = frozenset("ˈˌ'\"%.‿-")


def notation_chooser(known: frozenset[str], notation: str | None) -> Callable[[Sequence[str]], str]:
    """What tells the notation of items for a model with this inventory, which is in `notation`."""
    if is_arpabet(known):
        return english_notation
    own = notation or ("ipa" if inventory_notation(sorted(known)) == "ipa" else "spaced")
    return lambda texts: "arpabet" if " " in "".join(texts) and detect(texts) == "arpabet" else own


def matched(readings: Readings, known: frozenset[str], notation: str | None = None) -> Readings:
    """The readings in the symbols `known`. For an ARPAbet inventory, English is converted."""
    if not is_arpabet(known):
        return readings.changed(_Inventory(known, readings.notation).written, notation or readings.notation)
    allowed = known.union(MARKS)

    def narrowed(marked: str) -> str:
        if not allowed.issuperset(symbols := marked.split()):
            marked = " ".join(
                symbol if symbol in known else WIDER_ARPABET.get(symbol, symbol) for symbol in symbols
            )
            if unknown := [symbol for symbol in marked.split() if symbol not in allowed]:
                raise _unknown(unknown[0])
        return marked

    return english.to_arpabet(readings).changed(narrowed, "arpabet")


class _Inventory:
    """Regroups the symbols that the parser cut. Those that the user spaced stay as they are."""

    def __init__(self, known: frozenset[str], notation: str) -> None:
        self.known, self.notation = known.union(MARKS), notation
        self.plain = cache(_plain)
        self.symbols = {self.plain(symbol): symbol for symbol in sorted(self.known, reverse=True)}
        self.beginnings = {name[:end] for name in self.symbols for end in range(2, len(name) + 1)}
        self.longest = max(map(len, self.symbols)) + 1
        self.piece = cache(self._piece)

    def written(self, marked: str) -> str:
        # A glide that the inventory lacks may be the second half of one of its diphthongs.
        if NON_SYLLABIC in marked:
            marked = re.sub(rf" (?=(\S+{NON_SYLLABIC}))", self._gap_before, marked)
        pieces = marked.split(" ")
        return " ".join([self.piece(piece, len(pieces) == 1 or "\t" in piece) for piece in pieces])

    def _gap_before(self, glide: re.Match[str]) -> str:
        return " " if glide[1] in self.known else "\t"

    def _symbol(self, text: str) -> str | None:
        return text if text in self.known else self.symbols.get(self.plain(text))

    def _piece(self, piece: str, was_cut: bool) -> str:
        atoms = piece.split()
        plain = list(map(self.plain, atoms))
        if self.known.issuperset(atoms) and self.beginnings.isdisjoint(map(add, plain, plain[1:])):
            return piece
        unknown = [atom for atom in atoms if self._symbol(atom) is None]
        if was_cut and self.notation != "arpabet":
            atoms = [sign for atom in atoms for sign in (self.plain(atom) if atom in unknown else [atom])]
        signs = "".join(self.symbols)
        atoms = [atom for atom in atoms if atom not in _USUAL_MARKS or atom in signs]
        found = only_split(atoms, self._symbol, self.longest) if atoms else ""
        if found is None:
            strays = [sign for sign in unknown[0] if self.plain(sign) not in signs]
            raise _unknown(strays[0] if strays and len(unknown[0]) > 3 else unknown[0])
        return found


def _plain(symbol: str) -> str:
    text = unicodedata.normalize("NFD", symbol).translate(_SAME)
    return text.replace(NON_SYLLABIC, "") if sum(map(str.islower, text)) > 1 else text


def _unknown(symbol: str) -> UnreadableError:
    return UnreadableError(f"has the unknown phoneme {symbol!r}")
