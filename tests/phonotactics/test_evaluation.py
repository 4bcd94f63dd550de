import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from scipy import stats

import wordsim as ws
from wordsim.phonotactics import (
    ErrorCurve,
    correlate_ratings,
    evaluate,
    nonwords,
    onsets,
    split_lexicon,
    successor_error,
    word_error,
)

scores = st.lists(st.integers(0, 8), min_size=1, max_size=30)


@given(scores, scores)
def test_the_equal_error_is_where_the_roc_meets_the_diagonal(legal, illegal):
    cuts = np.arange(-1, 9)
    misses = np.array([np.mean(np.array(legal) <= cut) for cut in cuts])
    alarms = np.array([np.mean(np.array(illegal) > cut) for cut in cuts])
    curve = ErrorCurve(legal, illegal)
    assert curve.error == pytest.approx(np.interp(0, misses - alarms, misses))
    np.testing.assert_allclose(curve.at(cuts)[["misses", "false_alarms"]].T, [misses, alarms])


def test_successor_error_visits_each_beginning_once(model, words):
    few = words.take(range(0, len(words), 15))
    follows = {}
    for word in few.phonemes * 2:
        for at, symbol in enumerate((*word, "#")):
            follows.setdefault(word[:at], set()).add(symbol)
    activations = np.array([model.successors(beginning) for beginning in follows])
    legal = np.array([[symbol in allowed for symbol in model.symbols_] for allowed in follows.values()])
    expected = [0.0175, np.mean(activations[legal] <= 0.0175), np.mean(activations[~legal] > 0.0175)]
    assert successor_error(model, few).at(0.0175).iloc[0].tolist() == pytest.approx(expected)


def test_a_split_keeps_homophones_together_and_every_symbol_in_training():
    dutch = ws.lexicons.dutch()
    lexicon = ws.Lexicon(phonemes=(*dutch.phonemes, *((f"rare{n}",) for n in range(40))))
    train, test = split_lexicon(lexicon, seed=3)
    assert len(set(test.phonemes)) == len(test) == round(0.15 * len(set(lexicon.phonemes)))
    assert train.phonemes == tuple(word for word in lexicon.phonemes if word not in {*test.phonemes})
    assert train.inventory == lexicon.inventory
    assert split_lexicon(lexicon, seed=3)[1].phonemes == test.phonemes != split_lexicon(lexicon)[1].phonemes
    with pytest.raises(ws.InputError, match="cannot hold out"):
        split_lexicon(["a b", "c d"], 0.5)


def test_each_recipe_makes_what_it_says():
    words = ["strap", "at", "bonito"]
    made = {
        recipe: nonwords(words, recipe, 600, form="letters")
        for recipe in ("uniform", "template", "recombined")
    }
    assert set(made["uniform"]["word"].str.len()) == {2, 5, 6}
    patterns = (
        made["template"]["word"].str.replace("[^aio]", "C", regex=True).str.replace("[aio]", "V", regex=True)
    )
    assert set(patterns) == {"CCCVC", "VC", "CVCVCV"}
    assert set("".join(made["template"]["word"])) == set("".join(words))
    mixes = {a + b + c for a in ("str", "", "b") for b in ("a", "onito") for c in ("p", "t", "")}
    assert set(made["recombined"]["word"]) == mixes - set(words)
    assert len(made["recombined"]) < 600
    for table in made.values():
        nearest = [min(Levenshtein.distance(string, word) for word in words) for string in table["word"]]
        assert table["distance"].tolist() == nearest
        assert min(nearest) > 0


def test_vowels_can_be_named():
    with pytest.raises(ws.InputError, match="vowels="):
        nonwords(["krk", "prst"], form="letters")
    assert set(nonwords(["krk", "prst"], form="letters", vowels="r")["word"].str[1]) == {"r"}
    assert onsets(["s t r a t", "a t", "p s t", "t a s a"]).phonemes == (("s", "t", "r"), ("t",))


def test_evaluate_gathers_the_single_measures(words):
    train, test = split_lexicon(words)
    model = ws.NGramModel().fit(train)
    row = evaluate({"trigram": model}, test, count=500).iloc[0]
    foils = nonwords(words, "template", 500, like=test)
    assert row["bits"] == model.loss(test)
    assert row["successor_error"] == successor_error(model, words).error
    assert row["template"] == word_error(model, test, foils).error
    with pytest.warns(ws.WordsimWarning, match="were learned"):
        evaluate(model, train, count=50)


def test_correlations_equal_scipys_and_participants_are_averaged(model):
    items = model.generate(40)
    ratings = (items["log_probability"] + np.random.default_rng(1).normal(0, 3, 40)).round(2)
    trials = pd.concat(
        [items[["phonemes"]].assign(Rating=(ratings + shift).map("{:.2f}".format)) for shift in (-1, 1)]
    )
    trials = pd.concat([trials, pd.DataFrame({"phonemes": ["ŋ ŋ ŋ"], "Rating": [""]})])
    pearson, spearman = correlate_ratings(model, trials).itertuples()
    expected = stats.pearsonr(items["log_probability"], ratings)
    assert pearson[3:7] == pytest.approx((expected.statistic, *expected.confidence_interval(), 40), abs=1e-6)
    assert spearman.r == pytest.approx(stats.spearmanr(items["log_probability"], ratings).statistic, abs=1e-3)
    with pytest.raises(ws.InputError, match="no column 'rating'"):
        correlate_ratings(model, items)
    with pytest.raises(ws.InputError, match="one rating"):
        correlate_ratings(model, items.assign(mark=1), "mark")


def test_families_are_held_out_whole():
    train, test = split_lexicon(ws.lexicons.english_large(), beginning=4)
    assert {word[:4] for word in train.words}.isdisjoint(word[:4] for word in test.words)
    assert set(train.phonemes).isdisjoint(test.phonemes)
    assert 0.1 < len(test) / (len(train) + len(test)) < 0.2
