import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from wordsim import InputError
from wordsim.lexicons import coltheart_n, english, english_large, nearest_distance, old20


def assert_as_every_pair_gives(items, among):
    words = list(dict.fromkeys(among))
    distances = cdist(items, words, scorer=Levenshtein.distance).astype(int)
    same_length = np.equal.outer(list(map(len, items)), list(map(len, words)))
    others = [np.sort(row[row > 0]) for row in distances]
    np.testing.assert_array_equal(coltheart_n(items, among), ((distances == 1) & same_length).sum(axis=1))
    np.testing.assert_array_equal(nearest_distance(items, among), distances.min(axis=1))
    np.testing.assert_allclose(
        old20(items, among), [row[:20].mean() if len(row) > 19 else np.nan for row in others]
    )


def test_neighbours_differ_by_one_substitution_and_count_once():
    among = ["cat", "cot", "cot", "bat", "cast", "at", "act"]
    assert coltheart_n(["cat", "cut", "dog"], among).tolist() == [2, 2, 0]
    assert nearest_distance(["cat", "cut", "dog"], among).tolist() == [0, 1, 2]


@pytest.mark.parametrize("form", ["letters", "phonemes"])
def test_real_words(form):
    large = english_large().sequences(form)
    assert_as_every_pair_gives(large[::200], large)
    assert_as_every_pair_gives(large[::300], english().sequences(form))


@given(st.lists(st.text("abé", max_size=7), min_size=1), st.lists(st.text("abc", max_size=9), min_size=25))
def test_any_strings(items, among):
    assert_as_every_pair_gives(items, among)


@pytest.mark.parametrize("letters", [2, 200])
def test_long_words_and_large_alphabets(letters):
    random = np.random.default_rng(1)
    words = [
        "".join(map(chr, random.integers(300, 300 + letters, n))) for n in [1, 63, 64, 65, 300, 1000] * 6
    ]
    assert_as_every_pair_gives(words[:12] + [word[:-1] + "x" for word in words[:6]], words)


def test_no_items_or_no_words():
    assert [len(measure([], ["cat"])) for measure in (coltheart_n, old20, nearest_distance)] == [0, 0, 0]
    assert np.isnan(old20(["cat", "a" * 70], [])).all()
    with pytest.raises(InputError, match="at least one word"):
        nearest_distance(["cat"], [])


@pytest.mark.parametrize(
    ("items", "message"),
    [("cat", "must be a list"), ([("K",)], "both"), (["a" * 1001], "limit"), ([None], "must be a list")],
)
def test_wrong_sequences(items, message):
    with pytest.raises(InputError, match=message):
        old20(items, ["cat"])
