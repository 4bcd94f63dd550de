"""Whether a response reads each part of a spelling as other words do.

The parts are the runs of vowel letters, and the runs of consonant letters around them: BR, EA and D in BREAD.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import product

from wordsim.lexicons.bodies import VOWEL_LETTERS, Spelling, split_rime, split_spellings
from wordsim.phonology import Pronunciation

# A part has a reading if this share of the other words with that part read it so. Below that lie the
# oddities of single words, which would make nearly any slip a regularisation.
LEAST_SHARE = 0.05
# A run of consonants is cut into pieces of at most this many letters.
LONGEST_PIECE = 5
ONSET, BODY, CODA = "onset", "body", "after a vowel"
SILENT_ENDINGS = ("e", "es", "ed", "ue", "ues", "ued")
_RUNS = re.compile(f"([{VOWEL_LETTERS}]+)([^{VOWEL_LETTERS}]*)")

# Where it stands, and its letters.
Part = tuple[str, str]
Pair = tuple[Part, Pronunciation]


class PartReadings:
    """How often each part of a spelling has each reading, among the words whose parts and sounds pair off."""

    def __init__(self, entries: Iterable[tuple[str, Pronunciation]], vowels: Collection[str]) -> None:
        self._vowels = vowels
        self._counts: dict[Part, Counter[Pronunciation]] = defaultdict(Counter)
        self._taught: dict[str, list[Pair]] = defaultdict(list)
        for word, phonemes in entries:
            pairs = self._pairs(word, phonemes)
            self._taught[word] += pairs
            for part, reading in pairs:
                self._counts[part][reading] += 1

    def allow(self, word: str, response: Pronunciation) -> bool:
        """Whether other words give the parts of `word` the readings of `response`."""
        if not (pairs := self._pairs(word, response)):
            return False
        own, (onset, body, *parts) = self._taught.get(word, []), pairs
        return self._fits(onset, own) and (
            self._fits(body, own) or all(self._fits(pair, own) for pair in parts)
        )

    def allow_consonants(self, word: str, response: Pronunciation) -> bool:
        """Whether `response` has the syllables of `word`, and readings of its consonants in their order."""
        pairs = self._pairs(word, response)
        return bool(pairs) and all(self._fits(pair, []) for pair in pairs if pair[0][0] in (ONSET, CODA))

    def _fits(self, pair: Pair, own: list[Pair]) -> bool:
        (place, letters), sounds = pair
        if self._is_attested(pair, own):
            return True
        if place not in (ONSET, CODA):
            return False
        # Consonants may also be read piece by piece, so that the B of TOMB is sounded.
        said_by = [{0}]
        for end in range(1, len(letters) + 1):
            said_by.append(set())
            for start in range(max(0, end - LONGEST_PIECE), end):
                piece = place, letters[start:end]
                for said, reading in product(said_by[start], self._counts.get(piece, ())):
                    if sounds[said : said + len(reading)] == reading and self._is_attested(
                        (piece, reading), own
                    ):
                        said_by[end].add(said + len(reading))
        return len(sounds) in said_by[-1]

    def _is_attested(self, pair: Pair, own: list[Pair]) -> bool:
        """Whether enough words read this part so, leaving out the word's `own` readings."""
        part, reading = pair
        counts = self._counts.get(part, Counter())
        others = counts.total() - sum(part == found for found, _ in own)
        # Any reading of a whole body counts, as those of -OMB in BOMB and COMB do for TOMB.
        return counts[reading] - own.count(pair) >= max(1, 0 if part[0] == BODY else LEAST_SHARE * others)

    def _pairs(self, word: str, phonemes: Pronunciation) -> list[Pair]:
        """The onset, the body, and then the body's parts, each with its sounds, if they pair off."""
        [spelling] = split_spellings([word])
        syllables = [Spelling("", *runs) for runs in _RUNS.findall(spelling.body)]
        onset, rime = split_rime(phonemes, self._vowels)
        starts = [at for at, phoneme in enumerate(rime) if phoneme in self._vowels]
        if len(syllables) == len(starts) + 1 > 1 and syllables[-1].body in SILENT_ENDINGS:
            # A last E is silent, and so belongs to the consonants before it.
            *syllables, stem, ending = syllables
            syllables.append(stem._replace(coda=stem.coda + ending.body))
        if not starts or len(syllables) != len(starts):
            return []
        pairs = [((ONSET, spelling.onset), onset), ((BODY, spelling.body), rime)]
        place = "only vowel" if len(starts) == 1 else "vowel"
        for syllable, start, end in zip(syllables, starts, [*starts[1:], len(rime)], strict=True):
            vowel, context = syllable.vowel_context
            pairs.append(((f"{place}, {context}", vowel), rime[start : start + 1]))
            pairs.append(((CODA, syllable.body[len(vowel) :]), rime[start + 1 : end]))
        return pairs
