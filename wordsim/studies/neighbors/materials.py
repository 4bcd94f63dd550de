"""The items of the real-size tasks: each word with its neighbourhood, and the user's sheets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wordsim._core.randomness import stream
from wordsim.lexicons import Lexicon, count_neighbors, list_neighbors

# Model-written displays of a target, its cohort, its rhyme and an unrelated word.
DISPLAYS = pd.DataFrame(
    [
        ("beaker", "beetle", "speaker", "carriage"),
        ("candle", "candy", "handle", "dolphin"),
        ("dollar", "dolphin", "collar", "sandwich"),
        ("paddle", "padlock", "saddle", "nickel"),
        ("pickle", "picture", "nickel", "dollar"),
        ("sandal", "sandwich", "candle", "beetle"),
    ],
    columns=["target", "cohort", "rhyme", "unrelated"],
)


@dataclass(frozen=True)
class Vocabulary:
    """A lexicon's different spellings, or its different pronunciations."""

    lexicon: Lexicon
    form: str

    @property
    def column(self) -> str:
        """The column that holds this form in a table of items."""
        return "word" if self.form == "letters" else "phonemes"

    @cached_property
    def words(self) -> pd.DataFrame:
        """One row a form, with its commonest spelling, its summed frequency and its neighbourhood.

        Neighbours differ by one substitution, and distant ones by two. `clustering` is the share of pairs of
        neighbours that are neighbours of each other.
        """
        from scipy.sparse import csr_array

        lexicon = self.lexicon
        rows = (
            lexicon.to_frame()
            .filter(["word", "phonemes"])
            .assign(
                length=lexicon.coded(self.form).lengths,
                frequency=0.0 if lexicon.frequencies is None else lexicon.frequencies,
            )
        )
        summed = rows.groupby(self.column, sort=False).frequency.sum()
        commonest = rows.sort_values("frequency", ascending=False, kind="stable").drop_duplicates(self.column)
        table = summed.reset_index().merge(commonest.drop(columns="frequency"))
        forms, frequency = table[self.column].tolist(), table.frequency.to_numpy()
        pairs = list_neighbors(forms, forms, kinds=["substitution"], form=self.form)
        word, neighbor = pairs.index.to_numpy(), summed.index.get_indexer(pd.Index(pairs.neighbor))
        linked = csr_array((np.ones(len(word)), (word, neighbor)), shape=(len(forms), len(forms)))
        count = np.bincount(word, minlength=len(forms))
        triangles = np.asarray(((linked @ linked) * linked).sum(axis=1))
        return table.assign(
            neighbors=count,
            distant_neighbors=count_neighbors(forms, forms, kinds=["double substitution"], form=self.form),
            frequent_neighbor=table.index.isin(word[frequency[neighbor] > frequency[word]]),
            transposed_neighbor=count_neighbors(forms, forms, kinds=["transposition"], form=self.form) > 0,
            clustering=triangles / np.where(count > 1, count * (count - 1), np.nan),
        )


def sample(table: pd.DataFrame, most: int, purpose: str) -> pd.DataFrame:
    """At most this many of the rows, the same in every run."""
    return table.iloc[np.sort(stream(1, f"neighbors {purpose}").permutation(len(table))[:most])]
