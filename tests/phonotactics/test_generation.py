import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wordsim as ws


def test_pseudowords_are_new_different_and_within_their_bounds(model, words):
    bounds = {"min_length": 3, "max_length": 4, "min_log_probability": -14, "max_log_probability": -10}
    table = model.generate(300, **bounds)
    assert table["phonemes"].nunique() == len(table) == 300
    assert not table["phonemes"].isin(words.to_frame()["phonemes"]).any()
    assert set(table["length"]) == {3, 4}
    assert table["log_probability"].between(-14, -10).all()
    pd.testing.assert_frame_equal(table, model.score(table[["phonemes"]]), check_exact=True)


def test_the_seed_decides_and_more_only_adds(model):
    few = model.generate(10, seed=4)
    pd.testing.assert_frame_equal(few, model.generate(500, seed=4).head(10))
    assert not few.equals(model.generate(10, seed=5))
    assert not model.generate(10, seed=4, exclude=few)["phonemes"].isin(few["phonemes"]).any()
    assert model.generate(0).shape == (0, 4)


@pytest.mark.parametrize("kind", ["logistic", "average", "ngram"])
def test_forms_are_drawn_with_the_models_own_odds(kind):
    known = ws.Lexicon(("abb", "aab", "aba", "babb") * 50)
    networks = [ws.PhonotacticModel(n, form="letters", rate=0.05).fit(known, 2) for n in (3, 5)]
    ngram = ws.NGramModel(form="letters").fit(known.take(range(4)))
    model = {"logistic": networks[0], "average": ws.PhonotacticModel.average(networks), "ngram": ngram}[kind]
    forms = ["a", "b", "aa", "ab", "ba", "bb"]
    odds = np.exp(model.score(forms)["log_probability"].to_numpy())
    drawn = [model.generate(1, seed=seed, max_length=2)["word"][0] for seed in range(400)]
    expected = len(drawn) * odds / odds.sum()
    # Chi-squared with five degrees of freedom passes 20.5 once in a thousand.
    assert ((np.array(list(map(drawn.count, forms))) - expected) ** 2 / expected).sum() < 20.5


def test_temperature_reaches_improbable_forms(model):
    usual, hot = (model.generate(200, temperature=t)["log_probability"].mean() for t in (1, 3))
    assert hot < usual - 3


def test_words_learned_later_are_left_out_too():
    model = ws.PhonotacticModel(2, form="letters").fit(["a", "bc"], 0).partial_fit(["b"], 0)
    assert model.generate(1, max_length=1)["word"].tolist() == ["c"]
    with pytest.raises(ws.InputError, match="only 1 of 2"):
        model.generate(2, max_length=1)


@pytest.mark.parametrize(
    "wrong",
    [
        {"count": -1},
        {"max_length": 2, "min_length": 3},
        {"min_log_probability": 0.5},
        {"max_log_probability": -9, "min_log_probability": -5},
        {"temperature": 0},
    ],
)
def test_a_wrong_request_is_named(models, wrong):
    with pytest.raises(ws.InputError, match=next(iter(wrong))):
        models["ngram"].generate(**wrong)


def test_later_forms_are_drawn_with_the_odds_that_are_left():
    model = ws.NGramModel(1, form="letters").fit(ws.Lexicon(("aaaaaaabbbc",) * 20))
    odds = np.exp(model.score(list("abc"))["log_probability"].to_numpy())
    odds /= odds.sum()
    second = [
        sum(odds[first] * odds[at] / (1 - odds[first]) for first in {0, 1, 2} - {at}) for at in range(3)
    ]
    drawn = [model.generate(2, seed=seed, max_length=1)["word"][1] for seed in range(200)]
    # Chi-squared with two degrees of freedom passes 13.8 once in a thousand.
    assert stats.chisquare(list(map(drawn.count, "abc")), 200 * np.array(second)).statistic < 13.8


def test_the_work_grows_no_faster_than_the_count(models, monkeypatch):
    model, steps = models["ngram"], []
    step = model._step
    monkeypatch.setattr(
        model, "_step", lambda context, symbols: steps.append(len(symbols)) or step(context, symbols)
    )
    model.generate(2000, temperature=0.5)
    few = sum(steps)
    model.generate(20_000, temperature=0.5)
    assert sum(steps) - few < 15 * few
