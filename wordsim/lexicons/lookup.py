"""Finding a lexicon's rows by their spelling."""

from collections.abc import Sequence
from functools import cached_property

from wordsim.phonology import Pronunciation


class Lookup:
    """Where each spelling first stands, and the spellings whose rows differ in phonemes or in stress."""

    def __init__(
        self, words: Sequence[str], phonemes: Sequence[Pronunciation], stress: Sequence[str | None] | None
    ) -> None:
        self._columns = words, phonemes, stress or ()
        self.first_rows = dict(zip(words[::-1], range(len(words) - 1, -1, -1), strict=True))
        repeats = [
            (word, row, first) for row, word in enumerate(words) if (first := self.first_rows[word]) != row
        ]
        self.homographs = {word for word, row, first in repeats if phonemes[row] != phonemes[first]}
        self.variably_stressed = {
            word for word, row, first in repeats if stress and stress[row] != stress[first]
        }

    @cached_property
    def stress(self) -> dict[tuple[str, Pronunciation | None], str | None]:
        """The stress of each spelling with each of its pronunciations, or None where its rows differ."""
        found: dict[tuple[str, Pronunciation | None], str | None] = {}
        for word, phonemes, stress in zip(*self._columns, strict=False):
            if found.setdefault((word, phonemes), stress) != stress:
                found[word, phonemes] = None
        return found
