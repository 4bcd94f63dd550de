"""What a model is tested on: held-out words, and strings that are not words."""

from collections.abc import Iterable, Sequence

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
    lexicon: Items,
    held_out: float = 0.15,
    *,
    seed: int = 1,
    form: str = "phonemes",
    beginning: int | None = None,
) -> tuple[Lexicon, Lexicon]:
    """Hold out some words. No form is on both sides, and every symbol occurs in the words to train on.

    Parameters
    ----------
    lexicon : Lexicon, DataFrame or list of str
    held_out : float
        The share of the different forms to hold out.
    seed : int
    form : {"phonemes", "letters"}
    beginning : int, optional
        Hold out whole families: the words that share this many first letters, or first phonemes where there
        are no spellings. Otherwise "walked" may test a model that learned "walking", which rewards rote
        memory. `held_out` is then a share of the families.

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
    forms = families = _numbered(words.sequences(form))
    if beginning is not None:
        checks.whole("beginning", beginning, 1)
        families = _numbered([word[:beginning] for word in words.words or words.sequences(form)])
    # Seeded by size too, so that splitting the first part again makes an unrelated draw.
    size = int(families.max()) + 1
    order = stream(seed, "split", size).permutation(size)
    # A family has to stay if it is the first, in that order, to have some symbol.
    coded, ranks = words.coded(form), np.argsort(order)
    first_uses = pd.Series(np.repeat(ranks[families], coded.lengths)).groupby(coded.codes).min()
    spare, count = np.delete(order, np.asarray(first_uses, np.int64)), round(held_out * size)
    held = np.isin(families, spare[-count:])
    _, first_rows = np.unique(forms, return_index=True)
    # A homophone of a word in another family was learned, and so tests nothing.
    tests = first_rows[~np.isin(forms[first_rows], forms[~held])]
    if not 0 < count <= len(spare) or not tests.size:
        raise InputError(
            f"cannot hold out {held_out:.0%} of the {size:,} different "
            f"{'forms' if beginning is None else 'beginnings'} of {words.name!r} "
            "and still train on every symbol. Use more words, or another share"
        )
    return words.take(~held), words.take(tests)


def _numbered(forms: Sequence[Form]) -> Ints:
    return pd.factorize(np.fromiter(forms, object, len(forms)))[0].astype(np.int64)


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
