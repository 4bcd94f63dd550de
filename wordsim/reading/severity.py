"""Accuracy by type of word, for tables over the severity of a lesion."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Flags
from wordsim.lexicons import Lexicon
from wordsim.lexicons.bodies import word_classes
from wordsim.reading.codings.coding import Words
from wordsim.reading.stimuli import frequency_bands

SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
RESULTS = ("share", "items", "accuracy", "regularisations")


def word_types(
    words: Words, trained: Flags, lexicons: Sequence[Lexicon], by: str | Sequence[str] | None
) -> pd.DataFrame:
    """The user's columns `by`, or else a column word_type from the lexicons."""
    if by is not None:
        frame = words.items.frame
        free = [name for name in frame.columns if name not in RESULTS]
        names = [checks.choice("by", name, free) for name in (by if isinstance(by, list | tuple) else [by])]
        return frame[names].reset_index(drop=True)
    known: dict[object, str] = {}
    for lexicon in reversed(lexicons):
        classes, bands = word_classes(lexicon)["word_class"], frequency_bands(lexicon)
        exception = (classes == "exception").to_numpy(bool, na_value=False)
        if lexicon.frequencies is None:
            bands[:] = ""
        kinds = {
            "regular": classes.isin(["regular", "regular inconsistent"]).to_numpy(),
            "common exception": exception & (bands == "high"),
            "rare exception": exception & (bands == "low"),
            "exception": exception,
        }
        named = np.select(list(kinds.values()), list(kinds), "other word").tolist()
        known.update(zip(zip(lexicon.words or (), lexicon.phonemes or (), strict=True), named, strict=True))
    found = [known.get(entry, "other word") for entry in zip(words.spellings, words.phonemes, strict=True)]
    return pd.DataFrame({"word_type": np.where(trained, found, "untrained")})


def accuracy_by_type(share: float, types: pd.DataFrame, kinds: Sequence[str | None]) -> pd.DataFrame:
    """A row for each type. Items whose kind of error is missing are left out."""
    kind = pd.Series(np.array(kinds, object))
    wrong = kind.notna() & (kind != "correct")
    outcomes = types.assign(
        accuracy=(1.0 - wrong).where(kind.notna()),
        regularisations=(1.0 * (kind == "regularisation")).where(wrong),
    )
    table = outcomes.groupby(list(types.columns), dropna=False, observed=True, as_index=False).agg(
        items=("accuracy", "count"),
        accuracy=("accuracy", "mean"),
        regularisations=("regularisations", "mean"),
    )
    table.insert(0, "share", share)
    return table
