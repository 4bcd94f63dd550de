"""Word bodies, and the classes of words that their friends and enemies define."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import pandas as pd

from wordsim.lexicons.items import Items
from wordsim.lexicons.lexicon import as_lexicon
from wordsim.phonology import Pronunciation, vowels

# Latin, Greek and Cyrillic, with or without accents.
_PLAIN_VOWELS = "aeiouyæøœıəɛɔαεηιουωаеиоуыэюяіє"
VOWEL_LETTERS = "".join(
    letter
    for letter in map(chr, chain(range(0x500), range(0x1E00, 0x2000)))
    if unicodedata.normalize("NFD", letter)[0] in _PLAIN_VOWELS and letter != "й"
)
# U after Q is a consonant, and so is an initial Y before a vowel.
_ONSET = f"(?:y(?=[{VOWEL_LETTERS}]))?(?:qu(?=.*[{VOWEL_LETTERS}])|[^{VOWEL_LETTERS}])*"
_PARTS = re.compile(f"({_ONSET})([{VOWEL_LETTERS}]*)(.*)", re.DOTALL)
_CONSONANT_AND_E = re.compile(f"[^{VOWEL_LETTERS}]e")


class Spelling(NamedTuple):
    """The letters before the first run of vowel letters, that run, and all the rest."""

    onset: str
    vowel: str
    coda: str

    @property
    def body(self) -> str:
        return self.vowel + self.coda

    @property
    def vowel_context(self) -> tuple[str, str]:
        """The vowel's spelling, and those surroundings that give it another usual sound."""
        vowel, coda = self.vowel, self.coda
        if coda[:1] == "w":
            vowel, coda = vowel + "w", coda[1:]
        final_e = "e" if _CONSONANT_AND_E.fullmatch(coda) else ""
        return vowel, "r" * coda.startswith("r") + final_e if coda else "open"


def split_spellings(words: Iterable[str]) -> list[Spelling]:
    """Each spelling's onset, vowel and coda. One without a vowel letter is all onset."""
    return [Spelling(*parts.groups()) for parts in map(_PARTS.match, words) if parts]


def split_rime(phonemes: Pronunciation, vowel_sounds: Collection[str]) -> tuple[Pronunciation, Pronunciation]:
    """The phonemes before the first vowel, and the rest."""
    for position, phoneme in enumerate(phonemes):
        if phoneme in vowel_sounds:
            return phonemes[:position], phonemes[position:]
    return phonemes, ()


def word_classes(lexicon: Items) -> pd.DataFrame:
    """One row a word: body, friends, enemies, consistency, word_class and regularized.

    Friends are the other words with this body and rime, and enemies those with this body and another rime.
    Consistency is the share of the body's words, this one included, that have this rime. Without
    pronunciations there is only the body, and without spellings no column at all.
    """
    words = as_lexicon(lexicon)
    if words.words is None:
        return pd.DataFrame(index=range(len(words)))
    spellings = split_spellings(words.words)
    bodies = [spelling.body or None for spelling in spellings]
    if words.phonemes is None:
        return pd.DataFrame({"body": bodies})
    vowel_sounds = frozenset(vowels(words.inventory))
    # A row that stands twice is one word.
    entries = {
        entry: (spelling, *split_rime(entry[1], vowel_sounds))
        for entry, spelling in zip(zip(words.words, words.phonemes, strict=True), spellings, strict=True)
    }
    classified = {entry: parts for entry, parts in entries.items() if parts[0].vowel and parts[2]}
    counts = _Counts(words.words, classified.values())
    described = {entry: counts.describe(entry[0], *parts) for entry, parts in classified.items()}
    columns = ["friends", "enemies", "consistency", "word_class", "regularized"]
    rows = [described.get(entry, (None,) * 5) for entry in zip(words.words, words.phonemes, strict=True)]
    table = pd.DataFrame(rows, columns=columns)
    table.insert(0, "body", pd.Series(bodies))
    return table.astype({"friends": "Int64", "enemies": "Int64", "consistency": float})


class _Counts:
    """How often each body has each rime, each vowel spelling each sound, and each letter pair occurs."""

    def __init__(
        self, words: Sequence[str], entries: Iterable[tuple[Spelling, Pronunciation, Pronunciation]]
    ) -> None:
        self.rimes: dict[str, Counter[Pronunciation]] = defaultdict(Counter)
        sounds: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for spelling, _, rime in entries:
            self.rimes[spelling.body][rime] += 1
            sounds[spelling.vowel_context][rime[0]] += 1
        # Ties go by the alphabet, so that the order of rows does not matter.
        self.usual = {context: max(sorted(found), key=found.__getitem__) for context, found in sounds.items()}
        self.pairs = Counter(chain.from_iterable(set(pairwise(f"\0{word}\0")) for word in set(words)))

    def describe(
        self, word: str, spelling: Spelling, onset: Pronunciation, rime: Pronunciation
    ) -> tuple[Any, ...]:
        rimes, usual = self.rimes[spelling.body], self.usual[spelling.vowel_context]
        total, own = rimes.total(), rimes[rime]
        rival = max((count for other, count in rimes.items() if other != rime), default=0)
        if total == 1:
            ordinary = rime[0] == usual and min(map(self.pairs.__getitem__, pairwise(f"\0{word}\0"))) > 3
            name = "unique" if ordinary else "strange"
        elif not rival:
            name = "regular"
        elif min(own, rival) >= 3 and 5 * min(own, rival) >= total:
            name = "ambiguous"
        elif own > rival or (own == rival and rime[0] == usual):
            name = "regular inconsistent"
        else:
            name = "exception"
        if total == 1:
            regular = (usual, *rime[1:])
        else:
            # An exception gives way even to a rime that only ties with its own.
            regular = max(
                rimes,
                key=lambda other: (
                    rimes[other],
                    other[0] == usual,
                    (other == rime) != (name == "exception"),
                    other,
                ),
            )
        return own - 1, total - own, own / total, name, " ".join(onset + regular)
