"""Matched sets of words, and nonwords made from them, for any lexicon."""

from collections import defaultdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim._core.parallel import checkpoint
from wordsim._core.randomness import stream
from wordsim.lexicons import Items, Lexicon, as_lexicon, coltheart_n
from wordsim.lexicons.bodies import split_rime, split_spellings, word_classes
from wordsim.phonology import Pronunciation

CLASSES = ("exception", "regular inconsistent", "ambiguous", "strange", "unique")
# Per million: the most for a word of low frequency, and the least for one of high.
LOW, HIGH = 20, 100
# A control may be this much longer or shorter, and this many times commoner or rarer.
LENGTH_GAP, FREQUENCY_RATIO = 1, 2.0
# No more words than this are considered for one set, so that time grows no faster than the lexicon.
CANDIDATES = 1_000


def matched_sets(lexicon: Items, size: int = 48, seed: int = 1) -> pd.DataFrame:
    """Choose matched pairs of words, for each class of words and for neighbourhood size.

    A word of each class is paired with a regular control, and a regular word with few neighbours with one
    that has many. The two share their first phoneme, and are as near as can be in frequency and length.

    Parameters
    ----------
    lexicon : Lexicon or DataFrame
    size : int
        The most pairs for each contrast in each band of frequency.
    seed : int

    Returns
    -------
    DataFrame
        A row a word: contrast, band, condition, pair, word, phonemes, frequency and regularized.

    Examples
    --------
    >>> import wordsim as ws
    >>> matched_sets(ws.lexicons.english(), size=1)["condition"][:2].tolist()
    ['exception', 'control']
    """
    checks.whole("size", size, 1)
    words = _described(as_lexicon(lexicon))
    regular = words[words.word_class == "regular"]
    few, many = regular.n.quantile([1 / 3, 2 / 3])
    contrasts = [(name, name, "control", words[words.word_class == name], regular) for name in CLASSES]
    contrasts.append(
        ("neighborhood", "small N", "large N", regular[regular.n <= few], regular[regular.n > many])
    )
    rows = []
    for contrast, test_name, control_name, tests, controls in contrasts:
        for band in ("high", "low"):
            checkpoint()
            order = stream(seed, f"{contrast} {band}").permutation(tests.index[tests.band == band])
            pairs = _pairs(tests.loc[order[:CANDIDATES]], controls[controls.band == band], size)
            rows += [
                (row, contrast, band, condition, number)
                for number, pair in enumerate(pairs, 1)
                for row, condition in zip(pair, (test_name, control_name), strict=True)
            ]
    design = pd.DataFrame(rows, columns=["row", "contrast", "band", "condition", "pair"])
    chosen = words.loc[design.pop("row"), ["word", "phonemes", "frequency", "regularized"]]
    return pd.concat([design, chosen.reset_index(drop=True)], axis=1)


def frequency_bands(lexicon: Lexicon) -> NDArray[np.str_]:
    """Sort words into common ones, of at least 100 in a million, and rare ones, of at most 20.

    Parameters
    ----------
    lexicon : Lexicon
        Without frequencies, all its words count as rare.

    Returns
    -------
    array of str
        For each row "high", "low", or "" in between.
    """
    frequencies = np.zeros(len(lexicon)) if lexicon.frequencies is None else lexicon.frequencies
    return np.select([frequencies >= HIGH, frequencies <= LOW], ["high", "low"], "")


def _described(lexicon: Lexicon) -> pd.DataFrame:
    """The words that have one pronunciation, once each and in the order of the alphabet."""
    spellings, phonemes = lexicon.sequences("letters"), lexicon.sequences("phonemes")
    words = word_classes(lexicon).assign(
        word=list(map(str, spellings)),
        phonemes=list(map(" ".join, phonemes)),
        first=[sounds[0] for sounds in phonemes],
        band=frequency_bands(lexicon),
        length=lexicon.coded("letters").lengths,
        n=coltheart_n(spellings, spellings),
        frequency=np.nan if lexicon.frequencies is None else lexicon.frequencies,
    )
    single = np.array([lexicon.lookup[word] is not None for word in words.word])
    return words[single].sort_values(["word", "frequency"]).drop_duplicates("word", keep="last")


def _pairs(tests: pd.DataFrame, controls: pd.DataFrame, size: int) -> list[tuple[int, int]]:
    def scaled(words: pd.DataFrame) -> NDArray[np.float64]:
        return np.asarray(np.log(words.frequency.fillna(0).to_numpy(float) + 2) / np.log(FREQUENCY_RATIO))

    firsts, lengths, frequencies = controls["first"].to_numpy(), controls.length.to_numpy(), scaled(controls)
    free, pairs = np.ones(len(controls), bool), []
    for row, first, length, frequency in zip(
        tests.index, tests["first"], tests.length, scaled(tests), strict=True
    ):
        longer, commoner = abs(lengths - length), abs(frequencies - frequency)
        fitting = np.flatnonzero(free & (firsts == first) & (longer <= LENGTH_GAP) & (commoner <= 1))
        if len(fitting):
            best = fitting[(longer / 2 + commoner)[fitting].argmin()]
            free[best] = False
            pairs.append((row, controls.index[best]))
            if len(pairs) == size:
                break
    return pairs


def nonwords(lexicon: Items, sets: pd.DataFrame | None = None, seed: int = 1) -> pd.DataFrame:
    """Make two nonwords with one new onset, from each exception word and its control.

    The inconsistent one has the exception's body (MAVE from HAVE), and the consistent one the control's.

    Parameters
    ----------
    lexicon : Lexicon or DataFrame
    sets : DataFrame, optional
        What `matched_sets` gave. By default it is called.
    seed : int

    Returns
    -------
    DataFrame
        A row a nonword: pair, condition, word, phonemes (the regular pronunciation), source, and analogy
        (the pronunciation that rhymes with the source).
    """
    words = as_lexicon(lexicon)
    sets = matched_sets(words, seed=seed) if sets is None else sets
    vowel_sounds = frozenset(words.vowels)
    onsets = _onsets(words, vowel_sounds)
    taken_words, taken_sounds = set(words.lookup), set(words.phonemes or ())
    rows = []
    for number, (_, pair) in enumerate(sets[sets.contrast == "exception"].groupby(["band", "pair"]), 1):
        parts = split_spellings(pair.word)
        rimes = [
            [split_rime(tuple(text.split()), vowel_sounds)[1] for text in texts]
            for texts in zip(pair.regularized, pair.phonemes, strict=True)
        ]
        # An onset must be known before both vowel letters, with one sound: C before A is not C before E.
        shared = sorted(onsets[parts[0].vowel[0]] & onsets[parts[1].vowel[0]])
        for choice in stream(seed, "onsets", number).permutation(len(shared)):
            letters, sounds = shared[choice]
            spelled = [letters + part.body for part in parts]
            said = [[sounds + rime for rime in both] for both in rimes]
            if taken_words.isdisjoint(spelled) and taken_sounds.isdisjoint(said[0] + said[1]):
                taken_words.update(spelled)
                for condition, word, source, (regular, analogy) in zip(
                    pair.condition, spelled, pair.word, said, strict=True
                ):
                    kind = "inconsistent" if condition == "exception" else "consistent"
                    rows.append((number, kind, word, " ".join(regular), source, " ".join(analogy)))
                break
    return pd.DataFrame(rows, columns=["pair", "condition", "word", "phonemes", "source", "analogy"])


def _onsets(lexicon: Lexicon, vowel_sounds: frozenset[str]) -> dict[str, set[tuple[str, Pronunciation]]]:
    """For each vowel letter, the onsets that precede it in at least three words, always with one sound."""
    heard: dict[tuple[str, str], list[Pronunciation]] = defaultdict(list)
    for spelling, phonemes in zip(split_spellings(lexicon.words or ()), lexicon.phonemes or (), strict=True):
        if spelling.onset and spelling.vowel:
            heard[spelling.vowel[0], spelling.onset].append(split_rime(phonemes, vowel_sounds)[0])
    onsets = defaultdict(set)
    for (vowel, letters), sounds in heard.items():
        if len(sounds) >= 3 and len(set(sounds)) == 1:
            onsets[vowel].add((letters, sounds[0]))
    return onsets
