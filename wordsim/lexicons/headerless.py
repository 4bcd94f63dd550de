"""Naming the columns of a table that has no header, by what they hold."""

from collections.abc import Callable, Mapping

import pandas as pd

from wordsim.errors import InputError
from wordsim.phonology.detection import looks_transcribed
from wordsim.tables import columns
from wordsim.tables.numerals import is_number, rough_values

# Some cells of each column, by its position.
Samples = Mapping[int, list[str]]


def column_names(frame: pd.DataFrame, given: Mapping[str, object]) -> list[str]:
    """A role or the old label for each column. `given` has the numbers that the user gave for some roles."""
    labels = frame.columns.tolist()
    places = {
        role: labels.index(str(columns.named(frame, number)))
        for role, number in given.items()
        if str(number).isdecimal()
    }
    samples = {place: columns.sample(frame, label, 1000) for place, label in enumerate(labels)}
    numbers = {place: cells for place, cells in samples.items() if _share(is_number, cells) > 0.5}
    texts = {place: cells for place, cells in samples.items() if cells and place not in numbers}

    def free(candidates: list[int]) -> list[int]:
        return [place for place in candidates if place not in places.values()]

    if "phonemes" not in places and (found := free(_transcribed(texts))):
        places["phonemes"] = found[0]
    # Conditions repeat, and spellings seldom do.
    varied = [place for place, cells in texts.items() if 2 * len(set(cells)) > len(cells)]
    if "word" not in places and (found := free(varied) or free(list(texts))):
        if len(found) > 1 and given.get("word") is None:
            raise InputError(
                f"{columns.source(frame)} has no header, and its spellings may be column "
                f"{' or '.join(str(place + 1) for place in found)}. Give the columns' numbers with word= and "
                "phonemes=",
                options=["word", "phonemes"],
            )
        places["word"] = found[0]
    # Aligners' dictionaries put a probability, and perhaps more numbers, between a word and its phonemes.
    between = range(places.get("word", len(labels)) + 1, places.get("phonemes", 0))
    if between and between[0] in numbers and rough_values(numbers[between[0]]).max() <= 1:
        places |= {f"probability_{place + 1}": place for place in free(list(between))}
    # Of several columns of numbers none is chosen, and a lexicon's reader then asks.
    counts = free([place for place, cells in numbers.items() if not _are_row_numbers(cells, place)])
    if len(counts) == 1:
        places.setdefault("frequency", counts[0])
    roles = {place: role for role, place in places.items()}
    return [roles.get(place, label) for place, label in enumerate(labels)]


def _transcribed(texts: Samples) -> list[int]:
    """The columns that may be phonemes, likeliest first. Not every transcription has a telling sign."""
    shares = {place: _share(looks_transcribed, cells) for place, cells in texts.items()}
    # Spellings come first, and some have such signs too. Lone symbols, as in a table of onsets, are none.
    first = min(texts, default=None)
    if first is not None and shares[first] < 0.5 and any(map(_is_word_length, texts[first])):
        del shares[first]
    return sorted(
        (place for place in shares if shares[place] >= 0.25), key=lambda place: (-shares[place], -place)
    )


def _is_word_length(cell: str) -> bool:
    return len(cell) > 2 and " " not in cell


def _are_row_numbers(cells: list[str], place: int) -> bool:
    """Whether numbers only ever rise, in the first column or for too long to do so by chance."""
    values = pd.Series(rough_values(cells))
    return values.is_monotonic_increasing and values.is_unique and (place == 0 or len(values) >= 10)


def _share(test: Callable[[str], bool], cells: list[str]) -> float:
    return sum(map(test, cells)) / max(len(cells), 1)
