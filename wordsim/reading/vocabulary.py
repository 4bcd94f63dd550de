"""The words that a reader is taught: when each enters, and how much its meaning helps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from wordsim._core.arrays import Doubles, Flags, Ints, whole_numbers
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, ResolvedItems, resolve_items
from wordsim.phonology import Pronunciation
from wordsim.reading.codings.coding import Support, Words
from wordsim.reading.part_readings import PartReadings

# The semantic support of a word that never occurs, as a share of the commonest word's.
LEAST_SUPPORT = 0.5


@dataclass(frozen=True)
class Syllabus:
    """How a reader takes the rows of any lexicon: in its own phonemes, and on the scales of the `first`."""

    first: Lexicon
    inventory: tuple[str, ...]
    entry_column: str | None
    support_column: str | None

    def phonemes(self, lexicon: Lexicon) -> Sequence[Pronunciation]:
        if lexicon is self.first or set(self.inventory).issuperset(lexicon.inventory):
            return lexicon.phonemes or ()
        return [found or () for found in resolve_items(lexicon).pronunciations(self.inventory)]

    def entry_epochs(self, lexicon: Lexicon) -> Ints:
        """How many epochs are done before each word is first shown."""
        given = self._column(lexicon, self.entry_column)
        if given is None:
            return np.zeros(len(lexicon), np.int64)
        return whole_numbers(f"the epochs in the column {self.entry_column!r}", given)

    def support(self, lexicon: Lexicon) -> Doubles:
        """Each word's semantic support, as a share of the most that a word of the first lexicon has."""
        given, scale = (self._column(words, self.support_column) for words in (lexicon, self.first))
        if given is not None and scale is not None:
            if not scale.any():
                raise InputError(f"the column {self.support_column!r} must have a value above 0")
            return np.asarray(given / scale.max())
        if lexicon.frequencies is None or self.first.frequencies is None or not self.first.frequencies.any():
            return np.ones(len(lexicon))
        commonness = np.minimum(1, np.log1p(lexicon.frequencies) / np.log1p(self.first.frequencies.max()))
        return np.asarray(LEAST_SUPPORT + (1 - LEAST_SUPPORT) * commonness)

    def _column(self, lexicon: Lexicon, column: str | None) -> Doubles | None:
        """The first lexicon must have the column. A later one may do without."""
        if column is None:
            return None
        items = resolve_items(lexicon)
        if lexicon is not self.first and column not in items.frame.columns:
            return None
        values = items.numbers(column)
        if len(wrong := np.flatnonzero(~(values >= 0))):
            raise InputError(
                f"{items.place(*wrong.tolist())}: the column {column!r} needs a number, 0 or more, "
                "for every word"
            )
        return values


class Vocabulary:
    """The entries of a reader's lexicons, end to end. An entry is a spelling with one pronunciation."""

    def __init__(self, syllabus: Syllabus, lexicons: Sequence[Lexicon]) -> None:
        self.lexicons = tuple(lexicons)
        self.spellings = list(chain.from_iterable(lexicon.words or () for lexicon in lexicons))
        self.phonemes = list(chain.from_iterable(map(syllabus.phonemes, lexicons)))
        self.stress = list(chain.from_iterable(each.stress or [None] * len(each) for each in lexicons))
        self.entry_epochs = np.concatenate(list(map(syllabus.entry_epochs, lexicons)))
        self.support = np.concatenate(list(map(syllabus.support, lexicons)))
        frequencies = [
            np.zeros(len(each)) if each.frequencies is None else each.frequencies for each in lexicons
        ]
        # Later keys replace earlier ones, so the commonest entry, and then the first, is the one that stays.
        rising = np.argsort(-np.concatenate(frequencies), kind="stable")[::-1].tolist()
        spellings = list(map(self.spellings.__getitem__, rising))
        self._by_spelling = dict(zip(spellings, rising, strict=True))
        both = zip(spellings, map(self.phonemes.__getitem__, rising), strict=True)
        self._by_both = dict(zip(both, rising, strict=True))

    def __contains__(self, spelling: object) -> bool:
        return spelling in self._by_spelling

    def entries(self, words: Words, epochs_done: int) -> tuple[Ints, Flags]:
        """Each word's entry, or -1 if it has not been taught yet, and whether its phonemes differ from that.

        Of a homograph's entries it is the one with the word's own phonemes, or else the commonest.
        """
        commonest = np.fromiter(map(self._by_spelling.get, words.spellings, repeat(-1)), np.int64, len(words))
        keys = zip(words.spellings, words.phonemes, strict=True)
        same = np.fromiter(map(self._by_both.get, keys, repeat(-1)), np.int64, len(words))
        entries = np.where(same >= 0, same, commonest)
        entries[self.entry_epochs[entries] >= max(epochs_done, 1)] = -1
        given = np.fromiter(map(bool, words.phonemes), bool, len(words))
        return entries, (entries >= 0) & given & (same < 0)

    def meanings(self, entries: Ints, strength: float) -> Support:
        """The semantic support of these entries. There is none for -1."""
        rows = entries.tolist()
        return Support(
            [self.phonemes[row] if row >= 0 else () for row in rows],
            [self.stress[row] if row >= 0 else None for row in rows],
            np.where(entries >= 0, strength * self.support[entries], 0).astype(np.float32),
        )

    def has_entry(self, spelling: str, phonemes: Pronunciation) -> bool:
        return (spelling, phonemes) in self._by_both

    def sample(self, most: int) -> ResolvedItems:
        """Every spelling once or, if there are more than `most`, an evenly spread choice of them."""
        spellings = sorted(self._by_spelling)
        return resolve_items(spellings[:: -(-len(spellings) // most)])

    @cached_property
    def sounds(self) -> frozenset[Pronunciation]:
        """Every pronunciation that is a word."""
        return frozenset(self.phonemes)

    @cached_property
    def part_readings(self) -> PartReadings:
        vowels = frozenset(chain.from_iterable(lexicon.vowels for lexicon in self.lexicons))
        return PartReadings(self._by_both, vowels)
