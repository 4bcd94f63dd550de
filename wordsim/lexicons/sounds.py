"""Items' pronunciations in a model's inventory: read from a column, or looked up in lexicons."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

from wordsim.errors import listing
from wordsim.lexicons import forms
from wordsim.lexicons.lexicon import Lexicon
from wordsim.lexicons.roles import COLUMN_NOTATIONS
from wordsim.lexicons.sheets import Sheet
from wordsim.phonology import Place, Pronunciation, is_arpabet, vowels
from wordsim.phonology.matching import matched, notation_chooser
from wordsim.phonology.symbols import checked_lengths
from wordsim.phonology.transcriptions import Readings
from wordsim.tables import columns

# An item's readings, each its phonemes and its stress. None if they are unreadable and that is allowed.
Found = tuple[tuple[Pronunciation, str | None], ...] | None


class Sounds(NamedTuple):
    """Each item's phonemes and stress, where it has just one."""

    phonemes: list[Pronunciation | None]
    stress: list[str | None]


def in_column(
    sheet: Sheet, column: Hashable | None, known: frozenset[str], lexicons: Sequence[Lexicon]
) -> list[Found]:
    """The readings of each cell of a column."""
    if column is None:
        return [()] * len(sheet.rows)
    texts, place = columns.texts(sheet.frame, column), partial(columns.place, sheet.frame)
    named = sheet.chosen.get("notation") or COLUMN_NOTATIONS.get(columns.key(column))
    spaced = [tuple(text.split()) for text in texts]
    # T IH N is spaced ARPAbet, but T V D may be DISC.
    converted = named not in (None, "arpabet", "spaced") and is_arpabet(known)
    ready = [not converted and known.issuperset(symbols) for symbols in spaced]
    if all(ready):
        checked_lengths(spaced, place)
        return [((symbols, None),) if symbols else () for symbols in spaced]
    notation = _notation(known, lexicons)
    readings = matched(
        forms.readings(texts, column, sheet.chosen, notation_chooser(known, notation), known), known, notation
    )
    if not is_arpabet(known):
        readings.problems = {row: problem for row, problem in readings.problems.items() if not ready[row]}
    found = _by_row(readings, texts, known, place, sheet.allows_unknown)
    if not is_arpabet(known):
        found = [
            ((own, None),) if own and fits else read
            for own, fits, read in zip(spaced, ready, found, strict=True)
        ]
    return found


def in_lexicon(
    lexicon: Lexicon, rows: Sequence[int], known: frozenset[str], place: Place, lenient: bool
) -> list[Found]:
    """The reading of each of these rows of a lexicon. `place` names positions in `rows`."""
    phonemes = list(map((lexicon.phonemes or ()).__getitem__, rows))
    if known.issuperset(lexicon.inventory):
        stress = [lexicon.stress[row] for row in rows] if lexicon.stress else [None] * len(rows)
        return list(zip(zip(phonemes, stress, strict=True)))
    readings = matched(lexicon._readings(rows, is_arpabet(known)), known)
    return _by_row(readings, list(map(" ".join, phonemes)), known, place, lenient)


def look_up(
    readings: list[Found],
    waiting: list[int],
    words: Sequence[str],
    lexicons: Sequence[Lexicon],
    known: frozenset[str],
    place: Place,
    lenient: bool,
) -> None:
    """Fill in the readings of the `waiting` items from the first lexicon that has each one's word."""
    for lexicon in (lexicon for lexicon in lexicons if lexicon.phonemes):
        pairs = [(item, row) for item in waiting for row in lexicon._rows.get(words[item], ())]
        waiting = [item for item in waiting if words[item] not in lexicon._rows]

        def placed(*entries: int, pairs: list[tuple[int, int]] = pairs) -> str:
            return place(*(pairs[entry][0] for entry in entries))

        found = in_lexicon(lexicon, [row for _, row in pairs], known, placed, lenient) if pairs else []
        for (item, _), reading in zip(pairs, found, strict=True):
            earlier = readings[item]
            readings[item] = None if reading is None or earlier is None else earlier + reading


def single(readings: Sequence[Found]) -> Sounds:
    """The phonemes of items whose readings agree in them, and the stress of those that agree in that too."""
    agreed = [found[0] if found and len(found) == 1 else _agreed(found) for found in readings]
    return Sounds([phonemes for phonemes, _ in agreed], [stress for _, stress in agreed])


def with_stress(
    stress: list[str | None],
    words: Sequence[str],
    phonemes: Sequence[Pronunciation | None],
    lexicons: Sequence[Lexicon],
) -> list[str | None]:
    """An item that marks no stress has that of a lexicon's entry with its spelling and its phonemes."""
    stress = list(stress)
    for lexicon in lexicons:
        if lexicon.stress and lexicon.phonemes:
            for item in (item for item, pattern in enumerate(stress) if pattern is None):
                rows = lexicon._rows.get(words[item], ())
                patterns = {lexicon.stress[row] for row in rows if lexicon.phonemes[row] == phonemes[item]}
                stress[item] = patterns.pop() if len(patterns) == 1 else None
    return stress


def vowels_of(known: frozenset[str], lexicons: Sequence[Lexicon]) -> frozenset[str]:
    """The vowels of a model's inventory."""
    return frozenset(vowels(sorted(known), _notation(known, lexicons)))


def _notation(known: frozenset[str], lexicons: Sequence[Lexicon]) -> str | None:
    """The notation of an inventory, if it is that of one of the lexicons."""
    return next(
        (own.notation for own in reversed(lexicons) if own.inventory and known.issuperset(own.inventory)),
        None,
    )


def _agreed(found: Found) -> tuple[Pronunciation | None, str | None]:
    if not found or len({phonemes for phonemes, _ in found}) > 1:
        return None, None
    return found[0] if len(set(found)) == 1 else (found[0][0], None)


def _by_row(
    readings: Readings, texts: Sequence[str], known: frozenset[str], place: Place, lenient: bool
) -> list[Found]:
    if readings.problems and not lenient:
        remedy = (
            f"The model has the phonemes {listing(sorted(known), 60)}. For missing scores instead, give "
            "unknown='missing' to read_items or resolve_items"
        )
        raise readings.refusal(texts, place, remedy, "unknown")
    phonemes, stress = readings.unmarked()
    checked_lengths(phonemes, lambda entry: place(readings.rows[entry]))
    found: list[tuple[tuple[Pronunciation, str | None], ...]] = [()] * len(texts)
    for row, reading in zip(readings.rows, zip(phonemes, stress, strict=True), strict=True):
        found[row] += (reading,)
    return [None if row in readings.problems else own for row, own in enumerate(found)]
