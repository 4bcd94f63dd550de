"""The search over tiles of words, against every pair's distance from another library."""

from concurrent.futures import CancelledError

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from wordsim._kernels import edits


def coded(sequences):
    codes = np.array([code for sequence in sequences for code in sequence], np.int32)
    return codes, np.cumsum([0, *map(len, sequences)], dtype=np.int64)


@pytest.mark.parametrize("kept", [1, 21, 5000])
@pytest.mark.parametrize(
    ("symbols", "lengths", "count"), [(2, (0, 14), 300), (4, (7, 10), 3500), (30, (1, 90), 200)]
)
def test_the_least_distances_are_exact(every_isa, symbols, lengths, count, kept):
    random = np.random.default_rng(count)
    words = [random.integers(symbols, size=size).tolist() for size in random.integers(*lengths, count)]
    items = [*words[:8], *(word[1:] for word in words[8:16]), *(word[:3] + word for word in words[16:24]), []]
    far = 1001
    every = np.hstack([cdist(items, words, scorer=Levenshtein.distance), np.full((len(items), kept), far)])
    index = edits.Index(*coded(words), symbols)

    def least():
        found = np.full((len(items), kept), far, np.int16)
        for row in range(len(items)):
            index.lower(*coded(items), np.array([row], np.int64), found, lambda: None)
        return found

    for found in every_isa(least).values():
        np.testing.assert_array_equal(found, np.sort(every)[:, :kept])


def test_a_search_among_long_words_can_be_cancelled_midway():
    items, polls = coded([[0, 1] * 500] * 50), []
    found = np.full((50, 1), 1001, np.int16)

    def poll():
        polls.append(True)
        if len(polls) > 1:
            raise CancelledError

    with pytest.raises(CancelledError):
        edits.Index(*coded([[1] * 1000]), 2).lower(*items, np.arange(50, dtype=np.int64), found, poll)
    assert 0 < np.count_nonzero(found == 500) < 5
