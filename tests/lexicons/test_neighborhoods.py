import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from wordsim import InputError
from wordsim.lexicons import (
    coltheart_n,
    count_neighbors,
    english,
    english_large,
    list_neighbors,
    nearest_distance,
    old20,
)
from wordsim.lexicons.neighborhoods import KINDS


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
        "".join(map(chr, random.integers(0x4E00, 0x4E00 + letters, n)))
        for n in [1, 63, 64, 65, 300, 1000] * 6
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


def kinds_between(item, word):
    if len(item) != len(word):
        short, long = sorted((item, word), key=len)
        one_more = any(long[:cut] + long[cut + 1 :] == short for cut in range(len(long)))
        return ["addition" if long == word else "deletion"] * one_more
    places = [place for place in range(len(item)) if item[place] != word[place]]
    swapped = len(places) == 2 and places[1] == places[0] + 1 and sorted(item) == sorted(word)
    return {1: ["substitution"], 2: ["transposition"] * swapped + ["double substitution"]}.get(
        len(places), []
    )


@given(st.lists(st.text("abc", max_size=5), max_size=8), st.lists(st.text("abc", max_size=5), max_size=40))
def test_every_kind_of_neighbour_is_listed_and_counted(items, among):
    expected = [
        (row, item, word, kind)
        for row, item in enumerate(items)
        for kind in KINDS
        for word in dict.fromkeys(among)
        if kind in kinds_between(item, word)
    ]
    assert list(list_neighbors(items, among, kinds=KINDS).itertuples(name=None)) == expected
    weights = np.arange(len(among))
    assert count_neighbors(items, among, kinds=KINDS, weights=weights).tolist() == [
        sum(weight * len(kinds_between(item, word)) for weight, word in enumerate(among)) for item in items
    ]


@pytest.mark.parametrize("measure", [coltheart_n, old20, nearest_distance, count_neighbors])
def test_case_and_the_way_phonemes_are_given_do_not_matter(measure):
    words, spaced = english().words, english().to_frame()["phonemes"]
    plain = measure(["cat"], words)[0]
    assert measure(["Cat", " CAT"], english()).tolist() == [plain] * 2
    assert measure(["cat"], [word.upper() for word in words])[0] == plain
    sound = measure([("K", "AE", "T")], english().phonemes)[0]
    for among in (english(), english().phonemes, spaced):
        assert measure(["K AE T", "K AE1 T"], among).tolist() == [sound] * 2
    assert measure(["Cat"], english(), form="phonemes")[0] == sound
