import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wordsim as ws
from wordsim.lexicons.bodies import word_classes
from wordsim.reading import fit_latencies, learning_curves, lexical_decision, matched_sets, nonwords


def test_learning_curves_equal_separate_trainings(few_words):
    model = ws.ReadingModel(20)
    curves = learning_curves(model, few_words, few_words, [5, 0, 2])
    assert not model.is_fitted
    assert curves.epoch.unique().tolist() == [0, 2, 5]
    for epoch, scores in curves.groupby("epoch"):
        assert (
            scores.phonological_error.tolist()
            == model.fit(few_words, epoch).score(few_words).phonological_error.tolist()
        )


def test_latencies_are_regressed_on_a_pools_mean_error(few_words):
    pool = ws.Pool(ws.ReadingModel(20), seeds=2).fit(few_words, 20)
    errors = pool.score(few_words, average=True).phonological_error.to_numpy()
    times = (550 + 10 * errors + np.random.default_rng(1).normal(0, 30, len(errors))).round()
    sheet = pd.DataFrame({"word": few_words.words, "RT": ["", *map(str, times[1:])], "correct": "yes"})
    fit, line = fit_latencies(pool, sheet, "rt"), stats.linregress(errors[1:], times[1:])
    explained = fit.variance.set_index("predictors").r_squared
    assert (fit.intercept, fit.slope, explained["error"]) == pytest.approx(
        (line.intercept, line.slope, line.rvalue**2)
    )
    assert np.allclose(fit.items.predicted_ms, line.intercept + line.slope * errors)
    assert explained["frequency"] == pytest.approx(
        np.corrcoef(np.log(few_words.frequencies[1:] + 2), times[1:])[0, 1] ** 2
    )
    assert (
        explained["error + frequency + length + N"] >= explained["frequency + length + N"] >= explained["N"]
    )
    with pytest.raises(ws.InputError, match="at least 6 items"):
        fit_latencies(pool, sheet[:4], "rt")


def test_lexical_decision_by_hand():
    words, others = [1, 2, 3, 9], [4, 2.5, 8, 10, 11]
    assert lexical_decision(words, others) == pytest.approx(
        (3, 0.75, 0.2, stats.norm.ppf(0.7) - stats.norm.ppf(0.25))
    )
    assert lexical_decision(words, others, criterion=9)[:3] == (9, 1, 0.6)
    with pytest.raises(ws.InputError, match="word_errors"):
        lexical_decision([1, np.nan], others)


def test_sets_are_matched_and_ignore_the_order_of_rows():
    english = ws.lexicons.english()
    sets = matched_sets(english)
    pd.testing.assert_frame_equal(sets, matched_sets(english.take(np.arange(len(english))[::-1])))
    assert not sets.duplicated(["contrast", "word"]).any()
    assert (sets.frequency >= 100).equals(sets.band == "high")
    assert (sets.frequency <= 20).equals(sets.band == "low")
    tests, controls = sets[::2].reset_index(), sets[1::2].reset_index()
    assert tests.phonemes.str.split().str[0].equals(controls.phonemes.str.split().str[0])
    assert (tests.word.str.len() - controls.word.str.len()).abs().max() == 1
    assert ((tests.frequency + 2) / (controls.frequency + 2)).between(0.5, 2).all()
    classes = dict(zip(english.words, word_classes(english).word_class, strict=True))
    assert set(controls.word.map(classes)) == {"regular"}
    assert tests.word.map(classes).equals(tests.contrast.replace("neighborhood", "regular"))


def test_nonwords_are_new_and_keep_their_sources_bodies():
    english = ws.lexicons.english()
    made = nonwords(english)
    assert len(made) > 100
    assert made.word.is_unique
    assert not made.word.isin(english.words).any()
    assert not made.phonemes.isin(english.to_frame().phonemes).any()
    assert word_classes(made.word.tolist()).body.equals(word_classes(made.source.tolist()).body)
    assert (made.phonemes != made.analogy).equals(made.condition == "inconsistent")


def test_latencies_are_set_against_the_frequencies_of_later_words_too(few_words):
    early, items = few_words.take(np.arange(0, len(few_words), 2)), few_words.to_frame()
    items["rt"] = 700 - 20 * np.log(few_words.frequencies + 2)
    reader = ws.ReadingModel(5).fit(early, 1).partial_fit(few_words)
    variance = fit_latencies(reader, items, "rt").variance.set_index("predictors")
    assert variance.r_squared["frequency"] == pytest.approx(1)
