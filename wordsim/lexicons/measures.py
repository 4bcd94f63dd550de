"""The measures by which experimenters choose and match words."""

from typing import Any

import numpy as np
import pandas as pd

from wordsim._core.arrays import Ints
from wordsim.errors import InputError
from wordsim.lexicons.bodies import word_classes
from wordsim.lexicons.items import Items, as_lexicon, resolve_items
from wordsim.lexicons.lexicon import Lexicon
from wordsim.lexicons.neighborhoods import coltheart_n, old20
from wordsim.phonology import encode, syllable_counts


def measures(lexicon: Items, *, against: Items | None = None, prefix: str = "") -> pd.DataFrame:
    """Give every measure that the spellings and pronunciations allow.

    Parameters
    ----------
    lexicon : Lexicon, DataFrame or list of str
        The words to measure. With `against`, they are items, and may be nonwords.
    against : Lexicon, optional
        Where neighbours, friends and enemies are sought, and missing pronunciations looked up.
        By default, among the words themselves.
    prefix : str
        It goes before the name of each measure.

    Returns
    -------
    DataFrame
        The words' own table, and then: from spellings, `letter_count`, `body`, `coltheart_n` and `old20`;
        from pronunciations, `phoneme_count`, `syllable_count` and `phonological_n`; and from both, the other
        columns of `word_classes`. `against` adds `in_lexicon` and `lexicon_frequency`, per million.

    Examples
    --------
    >>> from wordsim.lexicons import english
    >>> items = pd.DataFrame({"word": ["pint", "mave"], "phonemes": ["P AY N T", "M EY V"]})
    >>> measures(items, against=english())[["word", "in_lexicon", "friends", "syllable_count"]]
       word  in_lexicon  friends  syllable_count
    0  pint        True        0               1
    1  mave       False       12               1
    """
    known = as_lexicon(lexicon if against is None else against)
    items = resolve_items(
        known if against is None else lexicon, "word" if known.words else "phonemes", known.language
    )
    spellings = items.spellings if known.words and (items.has("word") or not items.has("phonemes")) else None
    phonemes = items.pronunciations(known.inventory, known) if known.phonemes else []
    if spellings is None and known.phonemes is None:
        raise InputError(f"the items have only pronunciations, and the lexicon {known.name!r} has none")
    rows = np.flatnonzero([sounds is not None for sounds in phonemes])
    said = tuple(sounds for sounds in phonemes if sounds is not None)
    found: dict[str, Any] = {}
    if against is not None:
        found |= _entries(
            said if spellings is None else spellings, known, "phonemes" if spellings is None else "letters"
        )
        found = {
            name: _spread(values, rows, len(items)) if spellings is None else values
            for name, values in found.items()
        }
    if spellings is not None:
        found["letter_count"] = np.array(list(map(len, spellings)), np.int64)
        if spellings:
            found |= dict(word_classes(known if against is None else Lexicon(tuple(spellings))))
        if said and against is not None:
            classes = word_classes(Lexicon(tuple(spellings[row] for row in rows), said), against=known)
            found |= {name: _spread(classes[name], rows, len(items)) for name in classes.columns.drop("body")}
        found["coltheart_n"] = coltheart_n(spellings, known, form="letters")
        found["old20"] = old20(spellings, known, form="letters")
    if known.phonemes:
        coded = encode(said, known.inventory)
        found["phoneme_count"] = _spread(coded.lengths, rows, len(items))
        found["syllable_count"] = _spread(syllable_counts(coded, known.vowels), rows, len(items))
        found["phonological_n"] = _spread(coltheart_n(said, known, form="phonemes"), rows, len(items))
    return items.with_results(found, prefix)


def _entries(forms: Any, known: Lexicon, form: str) -> dict[str, Any]:
    """Whether the lexicon has each form, and the highest frequency of its rows there."""
    rates = np.zeros(len(known)) if known.frequencies is None else known.frequencies
    highest = {key: rate for rate, key in sorted(zip(rates.tolist(), known.sequences(form), strict=True))}
    found: dict[str, Any] = {"in_lexicon": np.array([key in highest for key in forms], bool)}
    if known.frequencies is not None:
        found["lexicon_frequency"] = np.array([highest.get(key, 0.0) for key in forms])
    return found


def _spread(values: Any, rows: Ints, size: int) -> "pd.Series[Any]":
    """The values of some rows, with the other rows missing."""
    column: pd.Series[Any] = pd.Series(values).set_axis(rows)
    if len(rows) < size and column.dtype.kind in "ib":
        column = column.convert_dtypes()
    return column.reindex(range(size))
