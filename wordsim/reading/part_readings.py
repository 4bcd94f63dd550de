"""Whether a response reads each part of a spelling as other words do.

The parts are the runs of vowel letters, and the runs of consonant letters around them: BR, EA and D in BREAD.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, combinations, islice, pairwise, product
from typing import NamedTuple

from wordsim.lexicons.bodies import VOWEL_LETTERS, Spelling, split_rime, split_spellings
from wordsim.phonology import Pronunciation

# A part has a reading if this share of the other words with that part read it so. Below that lie the
# oddities of single words, which would make nearly any slip a regularisation.
USUAL_SHARE = 0.05
# A run of consonants is cut into pieces of at most this many letters.
LONGEST_PIECE = 5
# No more ways than this are tried of cutting a spelling into a response's syllables.
MOST_DIVISIONS = 32
ONSET, BODY, CODA = "onset", "body", "after a vowel"
SILENT_ENDINGS = ("e", "es", "ed", "ue", "ues", "ued")
_RUNS = re.compile(f"([{VOWEL_LETTERS}]+)([^{VOWEL_LETTERS}]*)")


class Part(NamedTuple):
    """Some letters, where they stand and, for consonants, the vowel letters that they come `before`."""

    place: str
    letters: str
    before: str = ""

    @property
    def tallies(self) -> set["Part"]:
        """What it is counted as: itself, and the same letters before anything."""
        return {self, Part(self.place, self.letters)}


class Syllable(NamedTuple):
    """A vowel's spelling, the surroundings that change its usual sound, and the letters up to the next."""

    vowel: str
    context: str
    coda: str


Pair = tuple[Part, Pronunciation]


class PartReadings:
    """How often each part of a spelling has each reading, among the words that pair off in just one way."""

    def __init__(self, entries: Iterable[tuple[str, Pronunciation]], vowels: Collection[str]) -> None:
        self._vowels = vowels
        self._taught: dict[str, list[Pair]] = defaultdict(list)
        for word, phonemes in entries:
            if len(pairings := list(islice(self._pairings(word, phonemes), 2))) == 1:
                self._taught[word] += pairings[0]
        self._counts: dict[Part, Counter[Pronunciation]] = defaultdict(Counter)
        for (part, reading), count in Counter(chain.from_iterable(self._taught.values())).items():
            for counted in part.tallies:
                self._counts[counted][reading] += count

    def allow(self, word: str, response: Pronunciation) -> bool:
        """Whether other words give the parts of `word` the readings of `response`."""
        own = [(counted, reading) for part, reading in self._taught.get(word, []) for counted in part.tallies]
        return any(
            self._fits(onset, own) and (self._fits(body, own) or all(self._fits(pair, own) for pair in parts))
            for onset, body, *parts in self._pairings(word, response)
        )

    def allow_consonants(self, word: str, response: Pronunciation) -> bool:
        """Whether `response` has the syllables of `word`, and readings of its consonants in their order."""
        return any(
            all(self._fits((part, sounds), []) for part, sounds in pairs if part.place in (ONSET, CODA))
            for pairs in self._pairings(word, response)
        )

    def _fits(self, pair: Pair, own: list[Pair]) -> bool:
        part, sounds = pair
        if self._is_attested(part, sounds, own):
            return True
        if part.place not in (ONSET, CODA):
            return False
        # Consonants may also be read piece by piece, so that the B of TOMB is sounded.
        # `said_by[n]` holds the numbers of sounds that the first n letters can account for.
        said_by = [{0}]
        for end in range(1, len(part.letters) + 1):
            said_by.append(set())
            for start in range(max(0, end - LONGEST_PIECE), end):
                piece = Part(part.place, part.letters[start:end], part.before * (end == len(part.letters)))
                for said, reading in product(said_by[start], self._counts.get(piece._replace(before=""), ())):
                    if sounds[said : said + len(reading)] == reading and self._is_attested(
                        piece, reading, own
                    ):
                        said_by[end].add(said + len(reading))
        return len(sounds) in said_by[-1]

    def _is_attested(self, part: Part, reading: Pronunciation, own: list[Pair]) -> bool:
        """Whether enough words read this part so, leaving out the word's `own` readings."""
        for counted in part.tallies:
            counts = self._counts.get(counted, Counter())
            others = counts.total() - sum(counted == found for found, _ in own)
            # Any reading of a whole body counts, as those of -OMB in BOMB and COMB do for TOMB.
            needed = 1 if part.place == BODY else max(1, USUAL_SHARE * others)
            if counts[reading] - own.count((counted, reading)) >= needed:
                return True
        return False

    def _pairings(self, word: str, phonemes: Pronunciation) -> Iterator[list[Pair]]:
        """Each way to give sounds to the onset, to the body, and then to the body's parts."""
        [spelling] = split_spellings([word])
        onset, rime = split_rime(phonemes, self._vowels)
        starts = [at for at, phoneme in enumerate(rime) if phoneme in self._vowels]
        spans = list(pairwise([*starts, len(rime)]))
        place = "only vowel" if len(starts) == 1 else "vowel"
        for syllables in islice(_divisions(spelling.body, len(starts)), MOST_DIVISIONS):
            pairs = [(Part(ONSET, spelling.onset, spelling.vowel), onset), (Part(BODY, spelling.body), rime)]
            following = [*(syllable.vowel for syllable in syllables[1:]), ""]
            for (vowel, context, coda), before, (start, end) in zip(syllables, following, spans, strict=True):
                pairs.append((Part(f"{place}, {context}", vowel), rime[start : start + 1]))
                pairs.append((Part(CODA, coda, before), rime[start + 1 : end]))
            yield pairs


def _divisions(body: str, count: int) -> Iterator[list[Syllable]]:
    """The ways to cut a body into `count` syllables, each of which starts at its vowel letters.

    Where it has too few runs of vowel letters some are parted, as in LION. Where it has too many, some Es
    are silent, and belong to the consonants before them.
    """
    runs = list(_RUNS.finditer(body))
    if not runs or not count:
        return
    starts = {run.start() for run in runs}
    if count >= len(runs):
        changeable = [at for run in runs for at in range(run.start() + 1, run.end(1))]
    else:
        changeable = [run.start() for run in runs[1:-1] if count > 1 and run[1] in SILENT_ENDINGS]
        changeable += [runs[-1].start()] * (runs[-1][0] in SILENT_ENDINGS)
    for changed in combinations(changeable, abs(count - len(runs))):
        cuts = sorted(starts.symmetric_difference(changed))
        yield [_syllable(body[start:end]) for start, end in pairwise([*cuts, len(body)])]


@lru_cache(maxsize=20_000)
def _syllable(letters: str) -> Syllable:
    coda = letters.lstrip(VOWEL_LETTERS)
    vowel, context = Spelling("", letters.removesuffix(coda), coda).vowel_context
    return Syllable(vowel, context, letters[len(vowel) :])
