"""A lexicon as word units: one for each distinct spelling or pronunciation."""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from wordsim._core.arrays import Doubles, Ints
from wordsim.lexicons import Lexicon
from wordsim.neighbors.codings import FormCoding, Pairs, Slots


class Forms:
    """The distinct forms of a lexicon. Each is named by its most frequent spelling."""

    def __init__(self, lexicon: Lexicon, form: str) -> None:
        sequences = lexicon.sequences(form)
        self.number = {sequence: unit for unit, sequence in enumerate(dict.fromkeys(sequences))}
        of_row = self.find(sequences)
        frequencies = np.zeros(len(lexicon)) if lexicon.frequencies is None else lexicon.frequencies
        self.frequencies = np.bincount(of_row, frequencies)
        ranked = np.argsort(-frequencies, kind="stable")
        self.rows = ranked[np.unique(of_row[ranked], return_index=True)[1]]
        spellings = lexicon.words or [" ".join(sequence) for sequence in sequences]
        self.names = np.array(spellings, object)[self.rows]
        self.coded = lexicon.coded(form).take(self.rows)
        self.lengths = self.coded.lengths

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, sequences: Sequence[Any]) -> Ints:
        """The word unit of each sequence, or -1."""
        return np.fromiter(map(self.number.get, sequences, repeat(-1)), np.int64, len(sequences))

    def coding(self, name: str) -> FormCoding:
        """The form units of "pairs" or "slots"."""
        return self.pairs if name == "pairs" else self.slots

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.coded)

    @cached_property
    def slots(self) -> Slots:
        return Slots(self.coded)

    @cached_property
    def rarities(self) -> Doubles:
        """Near 0 for the commonest words, a half at one in a million, and 1 for those never seen."""
        roots = np.sqrt(self.frequencies if self.frequencies.any() else np.ones(len(self)))
        # The power 0.75, by square roots, whose bits are the same on every machine.
        rarities: Doubles = 1 / (1 + roots * np.sqrt(roots))
        return rarities

    @cached_property
    def log_frequencies(self) -> Doubles:
        """ln(1 + frequency), as a share of the commonest word's."""
        logs: Doubles = np.log1p(self.frequencies)
        return logs / (logs.max() or 1)


_known: WeakKeyDictionary[Lexicon, dict[str, Forms]] = WeakKeyDictionary()


def forms_of(lexicon: Lexicon, form: str) -> Forms:
    """The forms, worked out once for all the seeds and settings that share a lexicon."""
    found = _known.setdefault(lexicon, {})
    if form not in found:
        found[form] = Forms(lexicon, form)
    return found[form]
