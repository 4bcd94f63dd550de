"""Items and the words that they are set against, brought into one form and one code."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks, limits
from wordsim._core.arrays import Ints
from wordsim.errors import InputError, collected_warnings
from wordsim.lexicons.items import ResolvedItems, as_lexicon, resolve_items
from wordsim.lexicons.lexicon import FORMS, Lexicon
from wordsim.phonology import ARPABET, Coded, Pronunciation, encode, fold_spellings, is_arpabet

# Spellings, spaced phonemes or tuples of phonemes, in a list or a table.
Strings = Lexicon | pd.DataFrame | ResolvedItems | Collection[Sequence[str]]


@dataclass(frozen=True)
class Comparison:
    """The different items and words, and which of them each given row is."""

    items: Coded
    words: Coded
    item_rows: Ints
    word_rows: Ints
    given_items: Sequence[Sequence[str]]
    different_words: Sequence[Sequence[str]]

    def item_names(self) -> NDArray[np.object_]:
        return _names(self.given_items)

    def word_names(self) -> NDArray[np.object_]:
        return _names(self.different_words)


def compared(items: Strings, among: Strings, form: str | None) -> Comparison:
    """Code both sides by letters or by phonemes."""
    among = as_lexicon(among) if isinstance(among, pd.DataFrame) else among
    items = resolve_items(items) if isinstance(items, pd.DataFrame) else items
    sides = [_listed("the items", items), _listed("among", among)]
    if form is None:
        held = {_form_held(side) for side in sides} - {None}
        form = "phonemes" if "phonemes" in held else "letters"
    checks.choice("form", form, FORMS)
    words = _as_given(sides[1], form)
    if form == "phonemes" and any(words) and items is not among:
        lexicon = (
            among if isinstance(among, Lexicon) else Lexicon(phonemes=tuple(map(tuple, filter(None, words))))
        )
        sequences = _pronounced(sides[0], lexicon)
    else:
        sequences = words if items is among else _as_given(sides[0], form)
    item_rows, different_items = _numbered(sequences)
    word_rows, different_words = _numbered(words)
    symbols = sorted(set(chain.from_iterable(chain(different_items, different_words))))
    checks.within_limit("the number of different symbols", len(symbols), limits.SYMBOLS)
    return Comparison(
        encode(different_items, symbols),
        encode(different_words, symbols),
        item_rows,
        word_rows,
        sides[0] if isinstance(sides[0], list) else sequences,
        different_words,
    )


_Side = Lexicon | ResolvedItems | list[Any]


def _listed(name: str, given: Strings) -> _Side:
    if isinstance(given, Lexicon | ResolvedItems):
        return given
    listed = isinstance(given, Collection) and not isinstance(given, str)
    kinds = set(map(type, given)) if listed else {object}
    if not any(all(issubclass(kind, wanted) for kind in kinds) for wanted in (str, (tuple, list))):
        raise InputError(f"{name} must be a list of strings or of tuples of phonemes, not {given!r:.60}")
    return list(given)


def _form_held(side: _Side) -> str | None:
    """The one form that a side can be in, if it is only one."""
    if isinstance(side, Lexicon):
        return "phonemes" if side.words is None else None
    if isinstance(side, ResolvedItems):
        return None if side.has("word") else "phonemes"
    if not side or not isinstance(side[0], str):
        return "phonemes" if side else None
    # The words of a phrase are longer than phonemes.
    sample = side[:: len(side) // 500 + 1]
    pieces = " ".join(sample).split()
    spaced = 2 * len(pieces) >= 3 * len(sample) and 2 * sum(len(piece) > 2 for piece in pieces) < len(pieces)
    return "phonemes" if spaced else None


def _as_given(side: _Side, form: str) -> Sequence[Sequence[str]]:
    """One side's folded spellings, or its phonemes as they stand."""
    if isinstance(side, ResolvedItems):
        return side.spellings if form == "letters" else as_lexicon(side).sequences(form)
    if isinstance(side, Lexicon):
        return side.sequences(form)
    if side and not isinstance(side[0], str):
        if form == "letters":
            raise InputError("tuples of phonemes have no letters. Leave out form=", options=["form"])
        return list(map(tuple, side))
    if form == "letters":
        return fold_spellings(side)
    if side and not any(" " in text for text in side) and max(map(len, side)) > 2:
        raise InputError("the items and among must both hold spellings, or both phonemes")
    return [tuple(text.split()) for text in side]


def _pronounced(side: _Side, lexicon: Lexicon) -> Sequence[Sequence[str]]:
    """The items' phonemes, written as the lexicon's are, or looked up in it."""
    if isinstance(side, list):
        known = set(lexicon.inventory)
        if side and not isinstance(side[0], str):
            return _as_given(side, "phonemes")
        if _form_held(side) and not is_arpabet(known) and not re.search("[ˈˌ/.]", "".join(side)):
            return _as_given(side, "phonemes")
        spelled = lexicon.words and not any(" " in text.strip() or text in known for text in side)
        side = resolve_items(side, "word" if spelled else "phonemes")
    items = resolve_items(side, language=lexicon.language)
    # An English phoneme that a short list happens to lack is no error.
    inventory = {*lexicon.inventory, *ARPABET} if is_arpabet(lexicon.inventory) else lexicon.inventory
    with collected_warnings():
        found = items.pronunciations(inventory, lexicon)
    if lacking := [row for row, phonemes in enumerate(found) if phonemes is None]:
        raise InputError(
            f"{items.place(*lacking)}: no single pronunciation is known. Give phonemes, with spaces between "
            "them"
        )
    return [phonemes or () for phonemes in found]


def _numbered(sequences: Sequence[Sequence[str]]) -> tuple[Ints, list[Sequence[str]]]:
    numbers = {sequence: number for number, sequence in enumerate(dict.fromkeys(sequences))}
    return np.fromiter(map(numbers.__getitem__, sequences), np.int64, len(sequences)), list(numbers)


def _names(sequences: Sequence[Sequence[str] | Pronunciation]) -> NDArray[np.object_]:
    return np.array([text if isinstance(text, str) else " ".join(text) for text in sequences], object)
