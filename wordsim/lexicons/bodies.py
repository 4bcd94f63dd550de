"""Word bodies, and the classes of words that their friends and enemies define."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import pandas as pd

from wordsim.lexicons.items import Items, as_lexicon
from wordsim.lexicons.lexicon import Lexicon
from wordsim.phonology import Pronunciation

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
# A body's reading is a rule of its own, as in NIGHT and CALL, if so many words, and this share, have it.
RULE_WORDS, RULE_SHARE = 4, 0.75
# A word looks ordinary if each of its pairs of letters occurs in so many words.
ORDINARY_PAIR = 4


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


def word_classes(lexicon: Items, *, against: Items | None = None) -> pd.DataFrame:
    """Describe how each word's body is read in the rest of the lexicon.

    Parameters
    ----------
    lexicon : Lexicon, DataFrame or list of str
    against : Lexicon or DataFrame, optional
        The words to count, if not `lexicon` itself. An item that they lack is described as if it alone
        were added to them.

    Returns
    -------
    DataFrame
        A row a word. `friends` are the other words with this `body` and rime, and `enemies` those with this
        body and another rime. `consistency` is the share of the body's words, this one included, that have
        this rime. `regularized` is the word as the lexicon's rules read it, and `word_class` follows from all
        of those. Without pronunciations there is only the body, and without spellings no column at all.
    """
    words = as_lexicon(lexicon)
    if words.words is None:
        return pd.DataFrame(index=range(len(words)))
    bodies = [spelling.body or None for spelling in split_spellings(words.words)]
    known = words if against is None else as_lexicon(against)
    if words.phonemes is None or known.words is None or known.phonemes is None:
        return pd.DataFrame({"body": bodies})
    vowel_sounds = frozenset(known.vowels)
    counted = _classifiable(known, vowel_sounds)
    counts = _Counts(known.words, counted.values())
    described = {
        entry: counts.describe(entry[0], *parts, is_new=entry not in counted)
        for entry, parts in (counted if known is words else _classifiable(words, vowel_sounds)).items()
    }
    columns = ["friends", "enemies", "consistency", "word_class", "regularized"]
    rows = [described.get(entry, (None,) * 5) for entry in zip(words.words, words.phonemes, strict=True)]
    table = pd.DataFrame(rows, columns=columns)
    table.insert(0, "body", pd.Series(bodies))
    return table.astype({"friends": "Int64", "enemies": "Int64", "consistency": float})


def _classifiable(
    lexicon: Lexicon, vowel_sounds: Collection[str]
) -> dict[tuple[str, Pronunciation], tuple[Spelling, Pronunciation, Pronunciation]]:
    """The spelling, onset and rime of each entry that has a vowel. A repeated row counts once."""
    words, entries = lexicon.words or (), {}
    for word, phonemes, spelling in zip(words, lexicon.phonemes or (), split_spellings(words), strict=True):
        onset, rime = split_rime(phonemes, vowel_sounds)
        if spelling.vowel and rime:
            entries[word, phonemes] = spelling, onset, rime
    return entries


class _Counts:
    """How often each body has each rime, each vowel and coda each sound, and each pair of letters occurs."""

    def __init__(
        self, words: Sequence[str], entries: Iterable[tuple[Spelling, Pronunciation, Pronunciation]]
    ) -> None:
        self.rimes: dict[str, Counter[Pronunciation]] = defaultdict(Counter)
        self.vowels: dict[tuple[str, str], Counter[Pronunciation]] = defaultdict(Counter)
        self.codas: dict[tuple[str, Pronunciation], Counter[Pronunciation]] = defaultdict(Counter)
        for spelling, _, rime in entries:
            vowel, context = spelling.vowel_context
            self.rimes[spelling.body][rime] += 1
            self.vowels[vowel, context][rime[:1]] += 1
            self.codas[_coda_key(spelling, rime[:1])][rime[1:]] += 1
        self.pairs = Counter(chain.from_iterable(set(pairwise(f"\0{word}\0")) for word in set(words)))
        self._usual_vowels = {context: _commonest(sounds) for context, sounds in self.vowels.items()}

    def by_rule(self, spelling: Spelling, own: Pronunciation, rimes: Counter[Pronunciation]) -> Pronunciation:
        """The rime of a well-attested body, or else the vowel's usual sound with the likeliest consonants."""
        commonest = _commonest(rimes)
        if rimes[commonest] >= max(RULE_WORDS, RULE_SHARE * rimes.total()):
            return commonest
        vowel = self._usual_vowels.get(spelling.vowel_context, own[:1])
        if usual := Counter({rime: count for rime, count in rimes.items() if rime[:1] == vowel}):
            return _commonest(usual)
        if codas := self.codas.get(_coda_key(spelling, vowel)):
            return vowel + _commonest(codas)
        if spelling.coda.startswith("r"):
            # Some vowels take in the R, so that it is sounded in LEARN only once its vowel is that of EAR.
            own_r, consonants = self._r_after(own[:1]), own[1:]
            if consonants[: len(own_r)] == own_r:
                return vowel + self._r_after(vowel) + consonants[len(own_r) :]
        return vowel + own[1:]

    def _r_after(self, vowel: Pronunciation) -> Pronunciation:
        """The usual sound of a final R after this vowel."""
        readings = self.codas.get(("r", vowel))
        return _commonest(readings) if readings else ()

    def describe(
        self, word: str, spelling: Spelling, onset: Pronunciation, rime: Pronunciation, is_new: bool
    ) -> tuple[Any, ...]:
        rimes = self.rimes[spelling.body] + Counter([rime]) if is_new else self.rimes[spelling.body]
        regular = self.by_rule(spelling, rime, rimes)
        total, own = rimes.total(), rimes[rime]
        rival = max((count for other, count in rimes.items() if other != rime), default=0)
        if total == 1:
            pairs = set(pairwise(f"\0{word}\0"))
            # Consonants that are sounded one by one, as in BULB, are not odd however seldom they meet.
            if len(spelling.coda) == len(rime) - 1:
                pairs -= set(pairwise(spelling.coda))
            rarest = min(map(self.pairs.__getitem__, pairs)) + is_new
            name = "unique" if rime == regular and rarest >= ORDINARY_PAIR else "strange"
        elif min(own, rival) >= 3 and 5 * min(own, rival) >= total:
            name = "ambiguous"
        elif rime != regular:
            name = "exception"
        else:
            name = "regular inconsistent" if rival else "regular"
        return own - 1, total - own, own / total, name, " ".join(onset + regular)


def _coda_key(spelling: Spelling, vowel: Pronunciation) -> tuple[str, Pronunciation]:
    """A coda's letters and, if they start with an R, which a vowel such as ER takes in, that vowel."""
    coda = spelling.body[len(spelling.vowel_context[0]) :]
    return coda, vowel if coda.startswith("r") else ()


def _commonest(readings: Counter[Pronunciation]) -> Pronunciation:
    # Ties go by the alphabet, so that the order of rows does not matter.
    return max(sorted(readings), key=readings.__getitem__)
