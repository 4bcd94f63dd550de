"""How many syllables a spelling has when it is spoken: two in TABLE, but one in CLATE."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from wordsim._core.arrays import Ints
from wordsim.lexicons import Lexicon, english_large

# An ending is a spelling's last letters, up to this many. It counts once this many words have it.
LONGEST_ENDING, LEAST_WORDS = 4, 3


class SpelledSyllables:
    """Counts the runs of vowel letters, and corrects that count by a lexicon's pronunciations, if any.

    A word of the lexicon has its own count. Any other gets the usual correction for its longest known ending.
    """

    def __init__(self, learned: Lexicon, vowel_letters: Iterable[str]) -> None:
        letters = re.escape("".join(vowel_letters))
        self._vowel_runs = re.compile(f"[{letters}]+" if letters else "(?!)")
        # A list of English monosyllables cannot show that the E of TABLE makes a syllable.
        lexicon = english_large() if learned.language == "en" else learned
        self._known: dict[str, int] = {}
        if letters and lexicon.words and lexicon.phonemes and lexicon.vowels:
            self._known = dict(zip(lexicon.words, lexicon.syllable_counts.tolist(), strict=True))
        corrections = [count - self._runs(word) for word, count in self._known.items()]
        self._corrections: dict[str, int] = {}
        for size in range(1, LONGEST_ENDING + 1):
            endings = [word[-size:] for word in self._known]
            votes, words = Counter(zip(endings, corrections, strict=True)), Counter(endings)
            # The commonest correction comes last, and so stays.
            for ending, correction in sorted(votes, key=lambda vote: (votes[vote], vote[1] == 0, vote[1])):
                if words[ending] >= LEAST_WORDS:
                    self._corrections[ending] = correction

    def __call__(self, spellings: Sequence[str]) -> Ints:
        return np.fromiter(map(self._count, spellings), np.int64, len(spellings))

    def _count(self, spelling: str) -> int:
        if spelling in self._known:
            return self._known[spelling]
        runs = self._runs(spelling)
        for size in range(LONGEST_ENDING, 0, -1):
            if (correction := self._corrections.get(spelling[-size:])) is not None:
                return max(min(runs, 1), runs + correction)
        return runs

    def _runs(self, spelling: str) -> int:
        return len(self._vowel_runs.findall(spelling))
