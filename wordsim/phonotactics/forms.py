"""A word's form: its string of letters or its tuple of phonemes."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wordsim import phonology
from wordsim._core import checks
from wordsim._core.arrays import Flags
from wordsim.errors import InputError, listing
from wordsim.lexicons import Items, Lexicon, as_lexicon
from wordsim.lexicons.bodies import VOWEL_LETTERS

Form = Sequence[str]

FORM_COLUMNS = {"phonemes": "phonemes", "letters": "word"}


def as_text(forms: Sequence[Form], form: str) -> Any:
    """Forms as a table shows them."""
    return pd.array(forms if form == "letters" else list(map(" ".join, forms)), str)


def as_column(forms: Sequence[Form], form: str) -> dict[str, Any]:
    return {FORM_COLUMNS[form]: as_text(forms, form)}


def lexicon_of(words: Items, form: str) -> Lexicon:
    """`words` as a lexicon that has this form. A list of strings holds the form itself."""
    lexicon = as_lexicon(words, FORM_COLUMNS[checks.choice("form", form, FORM_COLUMNS)])
    if form == "phonemes" and lexicon.phonemes is None:
        raise InputError(
            f"the lexicon {lexicon.name!r} has no pronunciations. Give it a column 'phonemes', "
            "or work on its spellings with form='letters'"
        )
    return lexicon


def of_forms(forms: Sequence[Any], form: str, like: Lexicon, name: str = "forms") -> Lexicon:
    """A lexicon of these forms, in the notation and language of `like`."""
    if form == "letters":
        return Lexicon(tuple(forms), name=name, language=like.language)
    return Lexicon(None, tuple(forms), name=name, notation=like.notation, language=like.language)


def merged(lexicons: Sequence[Lexicon], form: str) -> Lexicon:
    """The first lexicon as it is if the others add no form, and otherwise all the different forms."""
    first = lexicons[0]
    if all(lexicon is first for lexicon in lexicons):
        return first
    forms = list(dict.fromkeys(word for lexicon in lexicons for word in lexicon.sequences(form)))
    return first if len(forms) == len(set(first.sequences(form))) else of_forms(forms, form, first)


def given_symbols(name: str, symbols: Iterable[str], form: str) -> tuple[str, ...]:
    """An argument's symbols, from a list or from text in which spaces part phonemes."""
    listed = list(symbols) if isinstance(symbols, Iterable) else [symbols]
    if not all(isinstance(symbol, str) for symbol in listed):
        raise InputError(f"{name} must be text or a list of symbols, not {symbols!r:.60}")
    parts = unicodedata.normalize("NFC", symbols if isinstance(symbols, str) else " ".join(listed)).split()
    return tuple("".join(parts).lower() if form == "letters" else parts)


def vowel_mask(
    inventory: Sequence[str], form: str, notation: str | None, vowels: Iterable[str] | None = None
) -> Flags:
    """Whether each code, with 0 for the boundary, is a vowel: one of `vowels`, or one by its notation."""
    if vowels is not None:
        chosen = set(given_symbols("vowels", vowels, form))
        if unknown := sorted(map(repr, chosen - set(inventory))):
            raise InputError(f"vowels has {listing(unknown)}, which the lexicon lacks")
    else:
        chosen = set(VOWEL_LETTERS if form == "letters" else phonology.vowels(inventory, notation))
    return np.array([False, *(symbol in chosen for symbol in inventory)])
