"""What a model is tested on: held-out words, and strings that are not words."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks, limits
from wordsim._core.randomness import stream
from wordsim.errors import InputError, listing
from wordsim.lexicons import Items, Lexicon, nearest_distance
from wordsim.lexicons.bodies import VOWEL_LETTERS
from wordsim.networks import Sequences
from wordsim.phonology import notation
from wordsim.phonology.symbols import encode
from wordsim.phonotactics import steps
from wordsim.phonotactics.predictor import lexicon_of, of_forms, symbol_list, written
from wordsim.phonotactics.steps import Integers

RECIPES = ("uniform", "template", "recombined")


def split_lexicon(
    lexicon: Items, held_out: float = 0.15, *, seed: int = 1, form: str = "phonemes"
) -> tuple[Lexicon, Lexicon]:
    """The rows to train on, and one row for each of a random share of the different forms.

    No form is on both sides, and every symbol occurs in the first.
    """
    words = lexicon_of(lexicon, form)
    checks.number("held_out", held_out, 0, 1)
    sequences = words.sequences(form)
    numbers, _ = pd.factorize(np.fromiter(sequences, object, len(sequences)))
    _, first_rows = np.unique(numbers, return_index=True)
    # Seeded by size too, so that splitting the first part again makes an unrelated draw.
    order = stream(seed, "split", len(first_rows)).permutation(len(first_rows))
    forms = steps.take(steps.from_coded(words.coded(form)), first_rows[order])
    _, first_uses = np.unique(forms.codes, return_index=True)
    spare = np.delete(order, np.searchsorted(forms.offsets, first_uses, "right") - 1)
    count = round(held_out * len(order))
    if not 0 < count <= len(spare):
        raise InputError(
            f"cannot hold out {held_out:.0%} of the {len(order):,} different forms of {words.name!r} "
            "and still train on every symbol. Use more words, or another share"
        )
    held = np.sort(spare[-count:])
    return words.take(~np.isin(numbers, held)), words.take(first_rows[held])


def nonwords(
    lexicon: Items,
    recipe: str = "template",
    count: int = 5000,
    *,
    like: Items | None = None,
    seed: int = 1,
    form: str = "phonemes",
    vowels: Iterable[str] | None = None,
) -> pd.DataFrame:
    """Draw `count` strings, and return those that are not words, with their edit distance to the lexicon.

    "uniform": a word's length, filled with random symbols. "template": a word's pattern of consonants and
    vowels, filled likewise. "recombined": one word's onset, another's middle and a third's coda.
    The words come from `like`, or else from the lexicon.
    """
    words = lexicon_of(lexicon, form)
    patterns = words if like is None else lexicon_of(like, form)
    forms = draw_nonwords(words, patterns, recipe, count, seed, form, vowels)
    return pd.DataFrame(written(forms, form) | {"distance": nearest_distance(forms, words.sequences(form))})


def onsets(lexicon: Items, *, form: str = "phonemes", vowels: Iterable[str] | None = None) -> Lexicon:
    """The consonants before the first vowel, one row for each word that has both."""
    words = lexicon_of(lexicon, form)
    coded = words.coded(form)
    sequences = steps.from_coded(coded)
    start, first_vowel, _, _ = syllable_bounds(sequences, vowel_mask(coded.symbols, form, vowels))
    lengths = (first_vowel - start)[first_vowel > start]
    if not lengths.size:
        raise InputError(f"no word of {words.name!r} has consonants before its first vowel")
    codes = sequences.codes[steps.ranges(start[first_vowel > start], lengths)]
    forms = steps.decode(steps.from_lengths(codes, lengths), coded.symbols, form)
    return of_forms(forms, form, f"onsets of {words.name}")


def vowel_mask(inventory: Sequence[str], form: str, vowels: Iterable[str] | None = None) -> NDArray[np.bool_]:
    """Whether each code, with 0 for the boundary, is a vowel: one of `vowels`, or one by its notation."""
    if vowels is not None:
        chosen = set(symbol_list("vowels", vowels, form))
        if unknown := sorted(map(repr, chosen - set(inventory))):
            raise InputError(f"vowels has {listing(unknown)}, which the lexicon lacks")
    elif form == "letters":
        chosen = set(VOWEL_LETTERS)
    else:
        chosen = set(notation.vowels(inventory))
    return np.array([False, *(symbol in chosen for symbol in inventory)])


def syllable_bounds(sequences: Sequences, is_vowel: NDArray[np.bool_]) -> Integers:
    """Four rows, for the words with a vowel: the start, first vowel, coda and end, as places in the codes."""
    places = np.flatnonzero(is_vowel[sequences.codes])
    before = np.searchsorted(places, sequences.offsets)
    rows = np.flatnonzero(np.diff(before))
    start, end = sequences.offsets[rows], sequences.offsets[rows + 1]
    return np.array([start, places[before[rows]], places[before[rows + 1] - 1] + 1, end])


def draw_nonwords(
    lexicon: Lexicon,
    patterns: Lexicon,
    recipe: str,
    count: int,
    seed: int,
    form: str,
    vowels: Iterable[str] | None,
) -> list[Sequence[str]]:
    """The strings of `nonwords`. A string that is a word is dropped, and not drawn again."""
    random = stream(seed, f"{checks.choice('recipe', recipe, RECIPES)} nonwords")
    checks.whole("count", count, 1, limits.ROWS)
    inventory = lexicon.coded(form).symbols
    words = steps.from_coded(encode(patterns.sequences(form), inventory))
    is_vowel = vowel_mask(inventory, form, () if recipe == "uniform" else vowels)
    if recipe != "uniform" and not is_vowel[words.codes].any():
        raise InputError(f"the {recipe} recipe needs vowels, and none is recognised. List them in vowels=")
    if recipe == "recombined":
        bounds = syllable_bounds(words, is_vowel)
        donors, parts = random.randint(bounds.shape[1], size=(count, 3), dtype=np.int64), np.arange(3)
        starts = bounds[parts, donors]
        lengths = bounds[parts + 1, donors] - starts
        codes = words.codes[steps.ranges(starts.ravel(), lengths.ravel())]
        strings = steps.from_lengths(codes, lengths.sum(axis=1))
    else:
        strings = steps.take(words, random.randint(len(words), size=count, dtype=np.int64))
        for kind in (False, True):
            slots = np.flatnonzero(is_vowel[strings.codes] == kind)
            strings.codes[slots] = random.choice(1 + np.flatnonzero(is_vowel[1:] == kind), len(slots))
    known = {*lexicon.sequences(form), *patterns.sequences(form)}
    return [string for string in steps.decode(strings, inventory, form) if string not in known]
