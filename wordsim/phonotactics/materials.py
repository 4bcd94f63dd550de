"""What a model is tested on: held-out words, and strings that are not words."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Ints
from wordsim._core.randomness import stream
from wordsim.errors import InputError
from wordsim.lexicons import Items, Lexicon, nearest_distance
from wordsim.networks import Sequences
from wordsim.phonology import encode
from wordsim.phonotactics import steps
from wordsim.phonotactics.forms import Form, as_column, lexicon_of, of_forms, vowel_mask

RECIPES = ("uniform", "template", "recombined")


def split_lexicon(
    lexicon: Items, held_out: float = 0.15, *, seed: int = 1, form: str = "phonemes"
) -> tuple[Lexicon, Lexicon]:
    """Hold out some words. No form is on both sides, and every symbol occurs in the words to train on.

    Parameters
    ----------
    lexicon : Lexicon, DataFrame or list of str
    held_out : float
        The share of the different forms to hold out.
    seed : int
    form : {"phonemes", "letters"}

    Returns
    -------
    train, test : Lexicon
        The rows to train on, and one row for each form that is held out.

    Examples
    --------
    >>> import wordsim as ws
    >>> train, test = split_lexicon(ws.lexicons.dutch())
    >>> set(train.phonemes).isdisjoint(test.phonemes)
    True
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
    """Draw strings by a plain recipe, to test a model with. `generate` makes better stimuli.

    Parameters
    ----------
    lexicon : Lexicon, DataFrame or list of str
    recipe : {"uniform", "template", "recombined"}
        A word's length, filled with random symbols; a word's pattern of consonants and vowels, filled
        likewise; or one word's onset, another's middle and a third's coda.
    count : int
        How many to draw. Those that are words of the lexicon are dropped, and not drawn again.
    like : Lexicon, DataFrame or list of str, optional
        The words that the recipe starts from, if not the lexicon's.
    seed : int
    form : {"phonemes", "letters"}
    vowels : str or list of str, optional
        The vowels, if they are not recognised.

    Returns
    -------
    DataFrame
        The strings, as `phonemes` or as `word`, and their edit `distance` from the lexicon.
    """
    words = lexicon_of(lexicon, form)
    patterns = words if like is None else lexicon_of(like, form)
    forms = draw_nonwords(words, patterns, recipe, count, seed, form, vowels)
    return pd.DataFrame(as_column(forms, form) | {"distance": nearest_distance(forms, words, form=form)})


def onsets(lexicon: Items, *, form: str = "phonemes", vowels: Iterable[str] | None = None) -> Lexicon:
    """Cut each word down to the consonants before its first vowel.

    Parameters
    ----------
    lexicon : Lexicon, DataFrame or list of str
    form : {"phonemes", "letters"}
    vowels : str or list of str, optional
        The vowels, if they are not recognised.

    Returns
    -------
    Lexicon
        One row for each word that has an onset and a vowel, so an onset counts as often as it occurs.

    Examples
    --------
    >>> onsets(["S T R IY T", "IY T", "T IY"]).phonemes
    (('S', 'T', 'R'), ('T',))
    """
    words = lexicon_of(lexicon, form)
    coded = words.coded(form)
    sequences = steps.from_coded(coded)
    start, first_vowel, _, _ = syllable_bounds(
        sequences, vowel_mask(coded.symbols, form, words.notation, vowels)
    )
    lengths = (first_vowel - start)[first_vowel > start]
    if not lengths.size:
        raise InputError(f"no word of {words.name!r} has consonants before its first vowel")
    codes = sequences.codes[steps.ranges(start[first_vowel > start], lengths)]
    forms = steps.decode(steps.from_lengths(codes, lengths), coded.symbols, form)
    return of_forms(forms, form, words, f"onsets of {words.name}")


def syllable_bounds(sequences: Sequences, is_vowel: Flags) -> Ints:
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
) -> list[Form]:
    """The strings of `nonwords`. A string that is a word is dropped, and not drawn again."""
    random = stream(seed, f"{checks.choice('recipe', recipe, RECIPES)} nonwords")
    checks.whole("count", count, 1, limits.ROWS)
    inventory = lexicon.coded(form).symbols
    words = steps.from_coded(encode(patterns.sequences(form), inventory))
    is_vowel = vowel_mask(inventory, form, lexicon.notation, () if recipe == "uniform" else vowels)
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
