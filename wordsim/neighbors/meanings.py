"""A user's table of semantic features."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wordsim.errors import InputError
from wordsim.lexicons import ResolvedItems, resolve_items
from wordsim.tables import columns
from wordsim.tables.choices import is_choice
from wordsim.tables.numerals import numbers

# A word with this many features has the weights and inputs of the paper.
USUAL_FEATURES = 10


class Meanings(NamedTuple):
    """The table's words, and a sparse [word, feature] matrix of ones."""

    words: "pd.Index[Any]"
    has: Any

    def balanced(self) -> Any:
        """`has` scaled like a cosine, so that a word beats those whose features include its own."""
        counts, scaled = np.diff(self.has.indptr), self.has.copy()
        scaled.data *= np.sqrt(USUAL_FEATURES / np.repeat(counts, counts))
        return scaled


def read_meanings(table: pd.DataFrame | ResolvedItems, language: str | None) -> Meanings:
    """Read a row for each word and `feature`, or a row a word with a column of 0 and 1 for each feature."""
    from scipy.sparse import csr_array

    if not isinstance(table, pd.DataFrame | ResolvedItems):
        raise InputError(f"features must be a DataFrame, not {type(table).__name__}")
    resolved = resolve_items(table, "word", language)
    if not resolved.has("word") and (concept := columns.find(resolved.frame, ["concept"])) is not None:
        resolved = resolve_items(resolved.frame.rename(columns={concept: "word"}), "word", language)
    table = resolved.frame
    rows, words = pd.factorize(pd.Index(resolved.spellings, dtype=object))
    if (listed := columns.find(table, ["feature"])) is not None:
        names = np.array(resolved.spellings_in(str(listed)), object)
        rows, features = rows[names != ""], pd.factorize(names[names != ""])[0]
    else:
        word = resolved.column("word")
        labels = [label for label in table if label != word and not is_choice(label)]
        values = np.nan_to_num([numbers(table, label) for label in labels]).reshape(len(labels), len(table))
        if (wrong := ((values != 0) & (values != 1)).any(axis=1)).any():
            raise InputError(
                f"{columns.source(table)}: the column {labels[wrong.argmax()]!r} must hold only 0 and 1. "
                "Or list the features in a column 'feature', one a row"
            )
        features, lines = np.nonzero(values)
        rows = rows[lines]
    if not len(rows):
        raise InputError(f"{columns.source(table)} gives no word a feature")
    has = csr_array((np.ones(len(rows), bool), (rows, features)), shape=(len(words), features.max() + 1))
    return Meanings(words, has.astype(np.float64))
