"""Items' pronunciations in a model's inventory: read from a column, or looked up in lexicons."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

from wordsim.errors import listing
from wordsim.lexicons import forms
from wordsim.lexicons.lexicon import Lexicon
from wordsim.lexicons.sheets import Sheet
from wordsim.phonology import Pronunciation, is_arpabet
from wordsim.phonology.matching import matched, notation_chooser
from wordsim.phonology.readings import Readings
from wordsim.phonology.symbols import checked_lengths
from wordsim.tables import columns

SEVERAL, UNREADABLE, UNKNOWN = "several pronunciations", "unreadable phonemes", "no known pronunciation"
# An item's position, its phonemes and their stress.
Found = tuple[int, Pronunciation, str | None]


def notation_of(known: frozenset[str], lexicons: Sequence[Lexicon]) -> str | None:
    """The notation of a model's inventory, if a lexicon shows it. The model's own come last."""
    fitting = [lexicon for lexicon in lexicons if lexicon.phonemes and known.issuperset(lexicon.inventory)]
    return fitting[-1].notation if fitting else None


class Sounds:
    """Each item's phonemes and stress, where it has just one, and why some can have none."""

    def __init__(self, sheet: Sheet, known: frozenset[str]) -> None:
        self.sheet, self.known = sheet, known
        self.phonemes: list[Pronunciation | None] = [None] * len(sheet.frame)
        self.stress: list[str | None] = [None] * len(sheet.frame)
        self.reasons: dict[int, str] = {}

    def waiting(self) -> list[int]:
        """The items of which nothing is known yet."""
        return [item for item, found in enumerate(self.phonemes) if not found and item not in self.reasons]

    def read(self, column: Hashable, notation: str | None) -> None:
        """Take the sounds that a column gives. `notation` is that of the inventory."""
        spaced = list(map(tuple, map(str.split, columns.texts(self.sheet.frame, column))))
        # T V D is ARPAbet, unless it is said to be DISC.
        named = forms.named_notation(column, self.sheet.chosen)
        is_converted = named not in (None, "arpabet") and is_arpabet(self.known)
        if is_converted or not self.known.issuperset(chain.from_iterable(spaced)):
            self._add(self.readings_in(column, notation))
        else:
            checked_lengths(spaced, self.sheet.place)
            self.phonemes = [symbols or None for symbols in spaced]

    def readings_in(self, column: Hashable, notation: str | None) -> Iterable[Found]:
        """All the readings in a column."""
        texts, choose = columns.texts(self.sheet.frame, column), notation_chooser(self.known, notation)
        found = forms.readings(texts, column, self.sheet.chosen, choose, self.known)
        return self._checked(matched(found, self.known, notation), texts, range(len(texts)))

    def look_up(self, words: Sequence[str], lexicon: Lexicon) -> None:
        """Take the sounds of the waiting items whose word a lexicon has."""
        items: list[int] = []
        rows: list[int] = []
        for item in self.waiting():
            if lexicon.lookup.get(word := words[item]):
                for row in lexicon._rows[word]:
                    items.append(item)
                    rows.append(row)
            elif word in lexicon.lookup:
                self.reasons[item] = SEVERAL
        if items:
            self.take(lexicon, items, rows)

    def take(self, lexicon: Lexicon, items: Sequence[int], rows: Sequence[int]) -> None:
        """Give each item the sounds of a row of a lexicon."""
        phonemes = list(map((lexicon.phonemes or ()).__getitem__, rows))
        if self.known.issuperset(lexicon.inventory):
            stress = [lexicon.stress[row] if lexicon.stress else None for row in rows]
            self._add(zip(items, phonemes, stress, strict=True))
        else:
            readings = matched(lexicon._readings(rows, is_arpabet(self.known)), self.known)
            self._add(self._checked(readings, list(map(" ".join, phonemes)), items))

    def _checked(self, readings: Readings, texts: Sequence[str], items: Sequence[int]) -> Iterable[Found]:
        """What could be read of some texts, each of which belongs to an item."""

        def place(*rows: int) -> str:
            return self.sheet.place(*map(items.__getitem__, rows))

        if readings.problems and not self.sheet.allows_unknown:
            remedy = (
                f"The model has the phonemes {listing(sorted(self.known), 60)}. For missing scores instead, "
                "give unknown='missing' to read_items or resolve_items"
            )
            raise readings.refusal(texts, place, remedy, "unknown")
        self.reasons |= {items[row]: UNREADABLE for row in readings.problems}
        phonemes, stress = readings.unmarked()
        checked_lengths(phonemes, lambda entry: place(readings.rows[entry]))
        return zip(map(items.__getitem__, readings.rows), phonemes, stress, strict=True)

    def _add(self, found: Iterable[Found]) -> None:
        """Readings of one item that differ leave its phonemes, or its stress, open."""
        for item, phonemes, stress in found:
            if self.phonemes[item] is None:
                self.phonemes[item], self.stress[item] = phonemes or None, stress
            elif self.phonemes[item] != phonemes:
                self.reasons.setdefault(item, SEVERAL)
            elif self.stress[item] != stress:
                self.stress[item] = None
        for item in self.reasons:
            self.phonemes[item] = self.stress[item] = None
