"""Items' pronunciations in a model's inventory: read from a column, or looked up in lexicons."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from wordsim.errors import listing
from wordsim.lexicons import forms
from wordsim.lexicons.lexicon import Lexicon
from wordsim.lexicons.sheets import Sheet
from wordsim.phonology import Place, Pronunciation, is_arpabet
from wordsim.phonology.matching import matched, notation_chooser
from wordsim.phonology.readings import Readings
from wordsim.phonology.symbols import checked_lengths
from wordsim.tables import columns

SEVERAL, UNREADABLE, UNKNOWN = "several pronunciations", "unreadable phonemes", "no known pronunciation"


@dataclass
class Sounds:
    """Each item's phonemes and stress, where it has just one, and why some can have none."""

    phonemes: list[Pronunciation | None]
    stress: list[str | None]
    reasons: dict[int, str] = field(default_factory=dict)

    def fill(self, rows: Sequence[int], part: "Sounds") -> None:
        """Put in the sounds of the items at these positions."""
        for row, phonemes, stress in zip(rows, part.phonemes, part.stress, strict=True):
            self.phonemes[row], self.stress[row] = phonemes, stress
        self.reasons |= {rows[entry]: reason for entry, reason in part.reasons.items()}


def silent(count: int) -> Sounds:
    """The sounds of items of which nothing is known yet."""
    return Sounds([None] * count, [None] * count)


def notation_of(known: frozenset[str], lexicons: Sequence[Lexicon]) -> str | None:
    """The notation of a model's inventory, if a lexicon shows it. The model's own come last."""
    return next(
        (own.notation for own in lexicons[::-1] if own.phonemes and known.issuperset(own.inventory)), None
    )


def readings_in(sheet: Sheet, column: Hashable, known: frozenset[str], notation: str | None) -> Readings:
    """A column's readings, in an inventory that is in `notation`."""
    texts = columns.texts(sheet.frame, column)
    found = forms.readings(texts, column, sheet.chosen, notation_chooser(known, notation), known)
    return _checked(matched(found, known, notation), texts, known, sheet.place, sheet.allows_unknown)


def in_sheet(sheet: Sheet, known: frozenset[str], lexicons: Sequence[Lexicon]) -> Sounds:
    """The sounds that a sheet gives in its own column of phonemes."""
    column, place = sheet.column("phonemes"), sheet.place
    if column is None:
        return silent(len(sheet.frame))
    spaced = list(map(tuple, map(str.split, columns.texts(sheet.frame, column))))
    # T V D is ARPAbet, unless it is said to be DISC.
    converted = forms.named_notation(column, sheet.chosen) not in (None, "arpabet") and is_arpabet(known)
    if not converted and known.issuperset(chain.from_iterable(spaced)):
        checked_lengths(spaced, place)
        return Sounds([symbols or None for symbols in spaced], [None] * len(spaced))
    return _by_row(readings_in(sheet, column, known, notation_of(known, lexicons)), len(spaced), place)


def in_lexicon(
    lexicon: Lexicon, rows: Sequence[int], known: frozenset[str], place: Place, lenient: bool
) -> Sounds:
    """The sounds of these rows of a lexicon. `place` names positions in `rows`."""
    phonemes = list(map((lexicon.phonemes or ()).__getitem__, rows))
    if known.issuperset(lexicon.inventory):
        return Sounds(
            [*phonemes], list(map(lexicon.stress.__getitem__, rows)) if lexicon.stress else [None] * len(rows)
        )
    readings = matched(lexicon._readings(rows, is_arpabet(known)), known)
    return _by_row(_checked(readings, list(map(" ".join, phonemes)), known, place, lenient), len(rows), place)


def look_up(
    sounds: Sounds,
    items: list[int],
    words: Sequence[str],
    lexicon: Lexicon,
    known: frozenset[str],
    place: Place,
    lenient: bool,
) -> list[int]:
    """Fill in the sounds of those items whose word a lexicon has, and return the other items."""
    lookup = lexicon._lookup
    first = lookup.first_rows
    found = [item for item in items if words[item] in first]
    single = [item for item in found if words[item] not in lookup.homographs]
    if single:
        rows = [first[words[item]] for item in single]
        part = in_lexicon(lexicon, rows, known, lambda *at: place(*map(single.__getitem__, at)), lenient)
        sounds.fill(single, part)
    sounds.reasons |= {item: SEVERAL for item in found if words[item] in lookup.homographs}
    for item in (item for item in single if words[item] in lookup.variably_stressed):
        sounds.stress[item] = None
    return [item for item in items if words[item] not in first]


def _checked(
    readings: Readings, texts: Sequence[str], known: frozenset[str], place: Place, lenient: bool
) -> Readings:
    if readings.problems and not lenient:
        remedy = (
            f"The model has the phonemes {listing(sorted(known), 60)}. For missing scores instead, give "
            "unknown='missing' to read_items or resolve_items"
        )
        raise readings.refusal(texts, place, remedy, "unknown")
    return readings


def _by_row(readings: Readings, count: int, place: Place) -> Sounds:
    phonemes, stress = readings.unmarked()
    checked_lengths(phonemes, lambda entry: place(readings.rows[entry]))
    sounds = silent(count)
    for row, own, pattern in zip(readings.rows, phonemes, stress, strict=True):
        if sounds.phonemes[row] is None:
            sounds.phonemes[row], sounds.stress[row] = own or None, pattern
        elif sounds.phonemes[row] != own:
            sounds.reasons[row] = SEVERAL
        elif sounds.stress[row] != pattern:
            sounds.stress[row] = None
    sounds.reasons |= dict.fromkeys(readings.problems, UNREADABLE)
    for row in sounds.reasons:
        sounds.phonemes[row] = sounds.stress[row] = None
    return sounds
