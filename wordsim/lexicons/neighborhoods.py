"""How near strings lie to the words of a lexicon. A sequence is a string or a tuple of phonemes."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wordsim import parallel

Sequences = Sequence[Sequence[str]]


def coltheart_n(sequences: Sequences, among: Sequences) -> NDArray[np.int64]:
    """How many different words of `among` are one substitution away from each sequence."""
    from rapidfuzz.distance import Hamming
    from rapidfuzz.process import cdist

    items, words = _as_strings(sequences, among)
    return np.array(
        [
            (cdist([i], [w for w in words if len(w) == len(i)], scorer=Hamming.distance) == 1).sum()
            for i in items
        ]
    )


def old20(sequences: Sequences, among: Sequences) -> NDArray[np.float64]:
    """The mean edit distance from each sequence to the 20 nearest different words, itself left out."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    items, words = _as_strings(sequences, among)
    means = np.empty(len(items))
    for start in range(0, len(items), 256):
        parallel.checkpoint()
        distances = cdist(items[start : start + 256], words, scorer=Levenshtein.distance, dtype=np.int16)
        for row, nearest in enumerate(np.sort(distances)[:, :21], start):
            means[row] = nearest[nearest > 0][:20].mean()
    return means


def nearest_distance(sequences: Sequences, among: Sequences) -> NDArray[np.int64]:
    """The least edit distance from each sequence to a word: 0 if it is one."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    items, words = _as_strings(sequences, among)
    blocks = (items[start : start + 256] for start in range(0, len(items), 256))
    return np.array(
        [d for block in blocks for d in cdist(block, words, scorer=Levenshtein.distance).min(axis=1)],
        np.int64,
    )


def _as_strings(sequences: Sequences, among: Sequences) -> tuple[list[str], list[str]]:
    signs = {symbol: chr(code) for code, symbol in enumerate(set(chain(*sequences, *among)))}
    items, words = (["".join(map(signs.__getitem__, row)) for row in rows] for rows in (sequences, among))
    return items, list(dict.fromkeys(words))
