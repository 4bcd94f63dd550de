"""The items of the real-size tasks: each word with its neighbourhood, and the user's sheets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from operator import eq

import numpy as np
import pandas as pd

from wordsim._core.arrays import Doubles, Ints
from wordsim._core.randomness import stream
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, count_neighbors, list_neighbors
from wordsim.neighbors import LexicalNetwork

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
SWAPPED, ONE_REPLACED, TWO_REPLACED, UNRELATED = ALTERATIONS = [
    "two letters swapped",
    "one letter replaced",
    "two letters replaced",
    "unrelated",
]


@dataclass(frozen=True)
class RealWords:
    """A lexicon's different spellings, or its different pronunciations."""

    lexicon: Lexicon
    form: str

    @property
    def column(self) -> str:
        """The column that holds this form in a table of items."""
        return "word" if self.form == "letters" else "phonemes"

    @property
    def network(self) -> LexicalNetwork:
        """A new network each time: it is quick to build, and large to keep."""
        return LexicalNetwork(self.lexicon, self.form)

    @cached_property
    def words(self) -> pd.DataFrame:
        """One row a form, with its commonest spelling, its summed frequency and its neighbourhood.

        Neighbours differ by one substitution, and distant ones by two. `clustering` is the share of pairs of
        neighbours that are neighbours of each other. `uniqueness` is the position at which a word parts from
        all others, and one past its end if it begins a longer word.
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
        triangles: Doubles = np.asarray(((linked @ linked) * linked).sum(axis=1))
        return table.assign(
            neighbors=count,
            distant_neighbors=self._count(table, "double substitution"),
            frequent_neighbor=table.index.isin(word[frequency[neighbor] > frequency[word]]),
            transposed_neighbor=self._count(table, "transposition") > 0,
            uniqueness=_uniqueness_points(
                [form if self.form == "letters" else form.split() for form in forms]
            ),
            clustering=triangles / np.where(count > 1, count * (count - 1), np.nan),
        )

    def _count(self, table: pd.DataFrame, kind: str) -> "pd.Series[int]":
        # These neighbours have the word's length, and one length at a time needs far less memory.
        return table.groupby("length")[self.column].transform(
            lambda forms: count_neighbors(forms.tolist(), forms.tolist(), kinds=[kind], form=self.form)
        )


def altered_words(vocabulary: RealWords, most: int) -> pd.DataFrame:
    """A sample of words of five to seven letters, with a column for each of `ALTERATIONS`: all nonwords.

    The first three change the same inner letters, and new letters are ones that the word lacks.
    """
    lexicon, random = vocabulary.lexicon, stream(1, "altered words")
    words = sample(vocabulary.words[vocabulary.words.length.between(5, 7)], most, "altered words")
    rows = {}
    for row, word in words.word.items():
        spare = [letter for letter in lexicon.alphabet if letter not in word]
        if len(spare) < len(word):
            continue
        new, at = "".join(random.permutation(spare)), random.randint(1, len(word) - 2)
        before, (first, second), after = word[:at], word[at : at + 2], word[at + 2 :]
        inner = (second + first, new[0] + second, new[:2])
        strings = [*(before + letters + after for letters in inner), new[: len(word)]]
        if not any(string in lexicon.lookup for string in strings):
            rows[row] = strings
    if not rows:
        raise InputError("the lexicon has no words of five to seven letters to make nonwords from")
    return words.join(pd.DataFrame.from_dict(rows, "index", columns=ALTERATIONS), how="inner")


def sample(table: pd.DataFrame, most: int, purpose: str) -> pd.DataFrame:
    """At most this many of the rows, the same in every run."""
    return table.iloc[np.sort(stream(1, f"neighbors {purpose}").permutation(len(table))[:most])]


def _uniqueness_points(forms: Sequence[Sequence[str]]) -> Ints:
    """In sorted order, a word shares most with one of the two beside it."""
    order = sorted(range(len(forms)), key=lambda row: list(forms[row]))
    shared = [0, *(sum(takewhile(bool, map(eq, forms[a], forms[b]))) for a, b in pairwise(order)), 0]
    points = np.empty(len(forms), np.int64)
    points[order] = 1 + np.maximum(shared[:-1], shared[1:])
    return points
