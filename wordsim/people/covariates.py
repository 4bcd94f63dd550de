"""The plain properties of items that any model of people has to beat."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wordsim._core.arrays import Doubles
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, ResolvedItems, old20
from wordsim.people.observations import labels_in

ItemForms = Sequence[Sequence[str] | None]
# Each term of a regression has one column, or a column for each of its categories.
Terms = dict[str, Doubles]

LENGTH = {"letters": "length", "phonemes": "phoneme count"}
DISTANCE = {"letters": "OLD20", "phonemes": "PLD20"}


def frequencies_of(forms: ItemForms, form: str, lexicons: Sequence[Lexicon]) -> Doubles | None:
    """Each form's frequency per million in the first lexicon that has it, and NaN where none has.

    The result is None if no lexicon has frequencies. Of a form's several rows the commonest counts, since
    many lexicons give each homograph the frequency of its spelling.
    """
    known: dict[Sequence[str] | None, float] = {}
    for lexicon in reversed(lexicons):
        own = lexicon.words if form == "letters" else lexicon.phonemes
        if lexicon.frequencies is not None and own is not None:
            rising = np.argsort(lexicon.frequencies, kind="stable")
            known.update(zip(map(own.__getitem__, rising), lexicon.frequencies[rising], strict=True))
    return np.array([known.get(item, np.nan) for item in forms]) if known else None


def frequency_terms(forms: ItemForms, form: str, lexicons: Sequence[Lexicon]) -> Terms:
    """Log frequency. An unlisted item has a term of its own, so that it cannot bend the slope."""
    frequencies = frequencies_of(forms, form, lexicons)
    if frequencies is None or not (frequencies > 0).any():
        return {}
    unlisted = np.isnan(frequencies)
    # The smallest frequency stands for one occurrence, which is added to all so that 0 has a logarithm.
    listed = np.concatenate([known.frequencies for known in lexicons if known.frequencies is not None])
    terms = {"log frequency": np.log(np.nan_to_num(frequencies) + listed[listed > 0].min())}
    return terms | ({"unlisted": 1.0 * unlisted} if unlisted.any() else {})


def form_terms(forms: ItemForms, form: str, lexicons: Sequence[Lexicon]) -> Terms:
    """Length, and the mean edit distance to the 20 nearest words. Both are NaN for an unknown form."""
    known = [item for item in forms if item]
    among = [word for lexicon in lexicons for word in lexicon.sequences(form)]
    terms = {}
    for name, values in ((LENGTH[form], list(map(len, known))), (DISTANCE[form], old20(known, among))):
        # A lexicon of 20 words or fewer gives no distances.
        if np.isfinite(values).all():
            terms[name] = np.full(len(forms), np.nan)
            terms[name][[bool(item) for item in forms]] = values
    return terms


def categories(labels: Sequence[str | None]) -> Doubles:
    """A column of 0 and 1 for each label. A row without a label is NaN."""
    codes, names = pd.factorize(np.array(labels, object))
    if len(names) > 1_000:
        raise InputError(f"a covariate of {len(names):,} categories is too many for a regression")
    return np.where(codes[:, None] < 0, np.nan, codes[:, None] == np.arange(max(len(names), 1)))


def own_terms(items: ResolvedItems, columns: Sequence[str]) -> Terms:
    """The user's columns: as numbers if any cell starts like one, and otherwise as categories."""
    terms = {}
    for column in columns:
        labels = labels_in(items, column)
        numeric = any(label.lstrip("+-−.,")[:1].isdigit() for label in labels)
        terms[str(column)] = (
            items.numbers(column) if numeric else categories([label or None for label in labels])
        )
    return terms
