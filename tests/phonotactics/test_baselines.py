import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordsim as ws
from wordsim.phonotactics import (
    DensityModel,
    PositionalModel,
    baselines,
    correlate_ratings,
    evaluate,
    split_lexicon,
)

spellings = st.lists(st.text("abcd", min_size=1, max_size=6), min_size=1, max_size=12)


def kneser_ney(words, order):
    """Chen and Goodman's interpolated, modified recursion, on strings between ^ and #."""
    texts = ["^" + word + "#" for word in words]
    seen = [
        Counter(text[end - n : end] for text in texts for end in range(max(n, 2), len(text) + 1))
        for n in range(1, order + 1)
    ]
    counts = [
        Counter(gram[1:] for gram in longer) + Counter({gram: n for gram, n in own.items() if gram[0] == "^"})
        for own, longer in pairwise(seen)
    ] + seen[-1:]

    def discounts(level):
        n = Counter(level.values())
        if all(n[k] for k in (1, 2, 3, 4)):
            found = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def probability(history, symbol):
        result, history = 1 / (len({*"".join(words)}) + 1), "^" + history
        for back, level in enumerate(counts[: len(history) + 1]):
            context, taken = history[len(history) - back :], discounts(level)
            after = Counter({gram[-1]: n for gram, n in level.items() if gram[:-1] == context})
            if after:
                spare = sum(taken[min(n, 3)] for n in after.values())
                result = (after[symbol] - taken[min(after[symbol], 3)] + spare * result) / after.total()
        return result

    return probability


def assert_follows_kneser_ney(words, items, order):
    model = ws.NGramModel(order, smoothing="kneser-ney", form="letters").fit(ws.Lexicon(tuple(words)))
    probability = kneser_ney(words, order)
    expected = [
        sum(math.log(probability(item[:at], symbol)) for at, symbol in enumerate(item + "#"))
        for item in items
    ]
    assert model.score(items)["log_probability"].tolist() == pytest.approx(expected)
    assert model.successors(items[0]).sum() == pytest.approx(1)


@given(spellings, spellings, st.integers(1, 9))
def test_ngrams_follow_kneser_ney(words, items, order):
    assert_follows_kneser_ney([*words, "abcd"], items, order)


def test_kneser_ney_estimates_its_discounts_from_a_real_lexicon():
    assert_follows_kneser_ney(ws.lexicons.english().words[::4], ["blick", "strand", "a", "ngth"], 4)


def test_positional_probabilities_by_hand():
    # The words weigh 1, 2 and 3.
    lexicon = ws.Lexicon(("cat", "cot", "at"), frequencies=np.array([0.5, 10, 100]))
    segments, pairs = (PositionalModel(order, form="letters").fit(lexicon) for order in (1, 2))
    items = ["cat", "tatt", "a"]
    assert segments.score(items)["probability_sum"].tolist() == pytest.approx(
        [3 / 6 + 1 / 6 + 1, 1 / 6 + 1, 3 / 6]
    )
    assert pairs.score(items)["probability_sum"].tolist() == pytest.approx([1 / 6 + 1 / 3, 1 / 3, 0])
    assert pairs.score(items)["probability_mean"].tolist() == pytest.approx([1 / 4, 1 / 9, 0])
    assert pairs.rebuilt(weighting="none").score(["cat"])["probability_sum"][0] == pytest.approx(
        1 / 3 + 1 / 2
    )


@pytest.mark.parametrize(
    ("options", "density"),
    [
        ({}, 3),
        ({"weighting": "log"}, 1 + 2 + 3 + 2),
        ({"weighting": "linear"}, 121),
        ({"kinds": "addition"}, 1),
    ],
)
def test_density_by_hand(options, density):
    forms = "k a t", "k o t", "a t", "k a s t", "k a s t", "t o k"
    lexicon = ws.Lexicon(
        phonemes=tuple(tuple(form.split()) for form in forms), frequencies=np.array([7, 1, 10, 100, 10, 7.0])
    )
    assert DensityModel(**options).fit(lexicon).score(["k a t", "s s s"])["density"].tolist() == [density, 0]


@pytest.mark.parametrize("name", baselines())
def test_every_baseline_scores_as_a_network_does_and_is_stored(name, words, tmp_path):
    model = baselines()[name].fit(words)
    model.save(tmp_path / "model.npz")
    sheet = pd.DataFrame({"word": [words.words[9], "qqq"]})
    with pytest.warns(ws.WordsimWarning, match="qqq"):
        scores = ws.load(tmp_path / "model.npz").score(sheet)[model.prediction.column]
    np.testing.assert_array_equal(scores, [model.score(words)[model.prediction.column][9], np.nan])
    assert len(model.score([])) == 0


def test_evaluate_shows_the_best_baseline(words):
    train, test = split_lexicon(words)
    losses = {
        name: model.fit(train).loss(test) for name, model in baselines().items() if "loss" in model.verbs
    }
    pool = ws.Pool(ws.PhonotacticModel(5), 2).fit(train, 2)
    row = evaluate(pool, test, count=50).iloc[0]
    assert (row["rival"], row["rival_bits"]) == min(losses.items(), key=lambda entry: entry[1])
    assert row["bits"] == pool.averaged().loss(test)
    with pytest.raises(ws.InputError, match="no probabilities"):
        evaluate(DensityModel().fit(train), test)


@pytest.mark.parametrize("name", ["bigram", "positional segments", "log-weighted density"])
def test_ratings_show_whichever_baseline_is_best(name, models, words):
    rater, items = baselines()[name].fit(words), models["ngram"].generate(40)[["phonemes"]]
    sheet = items.assign(rating=rater.score(items)[rater.prediction.column])
    row = correlate_ratings(models["gated"], sheet).iloc[0]
    assert (row["rival"], row["rival_r"]) == (name, pytest.approx(1))
    compared = ws.compare(models["gated"], sheet, "rating").iloc[0]
    assert (compared["rival"], compared["r"]) == (name, pytest.approx(row["r"]))


@pytest.mark.parametrize("model", [ws.PhonotacticModel(8), ws.NGramModel(2)], ids=["network", "ngram"])
def test_counts_are_used_for_a_table_of_onsets_and_the_notes_say_so(model, words):
    table = ws.Lexicon(phonemes=(("S", "T"), ("S", "F")), frequencies=np.array([500.0, 5.0]))
    after_s = model.fit(table).successors("S")
    assert after_s["T"] > 30 * after_s["F"]
    assert model.settings["weighting"] == "linear"
    assert "in proportion" in model.training_notes()[0]
    assert "were not used" in model.fit(words).training_notes()[0]


def test_onset_counts_predict_scholes_ratings_by_default(reference, reference_table):
    counts = ws.read_lexicon(reference / "phonotactics/hayes_wilson2008_onsets.csv", scale="counts")
    ratings = reference_table("phonotactics/scholes1966_ratings")
    models = {
        name: ws.PhonotacticModel(weighting=name, extra_symbols="ZH").fit(counts) for name in (None, "none")
    }
    with_counts, without = correlate_ratings(models, ratings).query("method == 'pearson'")["r"]
    assert with_counts > max(without, 0.9)
