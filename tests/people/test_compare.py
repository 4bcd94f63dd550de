import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wordsim as ws
from tests.models import small_lexicon
from wordsim._core.randomness import stream
from wordsim.people.regression import cross_validated_r2

WORDS = ws.lexicons.english().take(np.arange(0, 3000, 5))
WORDS = WORDS.take(~WORDS.to_frame()["word"].duplicated(keep=False).to_numpy())
RANDOM = np.random.default_rng(1)


@pytest.fixture(scope="module")
def reader():
    return ws.ReadingModel(20, coding="triples").fit(WORDS, 20)


@pytest.fixture(scope="module")
def timed(reader):
    """Times that follow the reader's error, frequency and noise."""
    scores = reader.score(WORDS)
    times = 600 + 8 * scores["phonological_error"] - 9 * np.log(WORDS.frequencies + 0.1)
    return pd.DataFrame({"word": WORDS.words, "rt_ms": times + RANDOM.normal(0, 20, len(times))})


def refitted_r2(predictors, values, seed=1):
    """Cross-validation done the long way."""
    folds = stream(seed, "folds").permutation(len(values)) % 10
    design, predicted = np.column_stack([np.ones(len(values)), predictors]), np.empty(len(values))
    for fold in range(10):
        slopes = np.linalg.lstsq(design[folds != fold], values[folds != fold], rcond=None)[0]
        predicted[folds == fold] = design[folds == fold] @ slopes
    return 1 - np.mean((values - predicted) ** 2) / np.var(values)


def test_every_figure_matches_a_plain_computation(reader, timed):
    model, baseline = ws.compare({"reader": reader}, timed, "rt_ms", naming=False).itertuples()
    errors, times = reader.score(WORDS)["phonological_error"].to_numpy(), timed["rt_ms"].to_numpy()
    expected = stats.pearsonr(errors, times)
    assert (model.predictor, model.items, model.left_out) == ("reader", len(WORDS), 0)
    assert (model.r, model.low, model.high, model.r2) == pytest.approx(
        (expected.statistic, *expected.confidence_interval(), expected.statistic**2), abs=1e-6
    )
    frequencies = WORDS.frequencies
    plain = np.column_stack(
        [
            np.log(frequencies + frequencies[frequencies > 0].min()),
            list(map(len, WORDS.words)),
            ws.lexicons.old20(WORDS.words, WORDS.words),
        ]
    )
    assert (baseline.predictor, baseline.score) == ("baseline", "log frequency + length + OLD20")
    assert baseline.r2 == pytest.approx(refitted_r2(plain, times))
    assert model.added_r2 == pytest.approx(refitted_r2(np.column_stack([plain, errors]), times) - baseline.r2)
    assert model.added_r2 > 0.1


def test_noise_adds_nothing_once_cross_validated():
    random = np.random.default_rng(2)
    assert cross_validated_r2(random.normal(size=(100, 30)), random.normal(size=100), 1) < 0


def test_a_category_that_only_one_fold_has_gets_the_mean_of_the_others():
    labels = np.array([*[0, 1] * 50, 2])
    values = np.array([500.0, 700.0, 600.0])[labels]
    assert cross_validated_r2(np.eye(3)[labels], values, 1) == pytest.approx(1, abs=1e-3)


def test_naming_gives_the_baseline_the_first_phoneme(reader, timed):
    slow = timed.assign(rt_ms=timed["rt_ms"] + [3000 * (phonemes[0] == "S") for phonemes in WORDS.phonemes])
    baseline = ws.compare(reader, slow, "rt_ms").iloc[-1]
    assert "first phoneme" in baseline["score"]
    assert baseline["r2"] > 0.95 > 0.3 > ws.compare(reader, slow, "rt_ms", naming=False).iloc[-1]["r2"]


@pytest.mark.parametrize("labels", [["1,5", "2,5"], [1, 2], [False, True], ["noun", "verb"]])
def test_a_covariate_of_numbers_or_categories_joins_the_baseline(reader, timed, labels):
    odd = np.arange(len(timed)) % 2
    sheet = timed.assign(rt_ms=timed["rt_ms"] + 9000 * odd, kind=np.array(labels)[odd])
    assert ws.compare(reader, sheet, "rt_ms", covariates=["kind"]).iloc[-1]["r2"] > 0.95


def test_any_score_or_column_can_be_used(reader, timed):
    errors = reader.score(WORDS)["orthographic_error"].to_numpy()
    models = {"ours": reader, "theirs": "published"}
    table = ws.compare(models, timed.assign(published=errors), "rt_ms", score={"ours": "orthographic_error"})
    assert table["r"].head(2).tolist() == pytest.approx(
        [stats.pearsonr(errors, timed["rt_ms"]).statistic] * 2
    )
    logged = ws.compare(reader, timed, "rt_ms", score="score.orthographic_error", log=True)
    assert logged["r"][0] == pytest.approx(stats.pearsonr(np.log(errors), timed["rt_ms"]).statistic)


def test_rows_of_one_item_are_one_item(reader, timed):
    trials = pd.concat([timed.assign(rt_ms=timed["rt_ms"] + shift) for shift in (-50, 50)])
    pd.testing.assert_frame_equal(ws.compare(reader, trials, "rt_ms"), ws.compare(reader, timed, "rt_ms"))


def test_a_pool_is_judged_by_its_mean_score(timed):
    pool = ws.Pool(ws.ReadingModel(10, coding="triples"), seeds=2).fit(WORDS, 5)
    means = np.mean([member.score(WORDS)["phonological_error"] for member in pool], axis=0)
    assert ws.compare(pool, timed, "rt_ms")["r"][0] == pytest.approx(
        stats.pearsonr(means, timed["rt_ms"]).statistic
    )


def test_rows_that_are_left_out_are_counted_with_their_reasons(reader, timed):
    sheet = pd.concat([timed, pd.DataFrame({"word": ["zzyzx", "mint", "pint"], "rt_ms": [1, None, None]})])
    with pytest.warns(ws.WordsimWarning) as said:
        table = ws.compare({"reader": reader}, sheet, "rt_ms")
    assert table["items"].tolist() == [len(timed)] * 2
    assert table.loc[0, ["left_out", "why"]].tolist() == [3, "2 without rt_ms; 1 without a score from reader"]
    assert any("3 of" in str(warning.message) for warning in said)


def test_a_networks_wrong_answers_are_left_out(timed):
    network = ws.LexicalNetwork(WORDS, damage=0.3)
    results = getattr(network, network.prediction.verb)(timed)
    right = results[results["correct"].to_numpy(bool)]
    assert 10 < len(right) < len(timed)
    with pytest.warns(ws.WordsimWarning, match=f"{len(timed) - len(right)} answered wrongly"):
        row = ws.compare(network, timed, "rt_ms").iloc[0]
    assert (row["r"], row["accuracy"]) == pytest.approx(
        (stats.pearsonr(right["cycles"], right["rt_ms"]).statistic, len(right) / len(timed))
    )


def test_groups_are_compared_apart(reader, timed):
    sheet = timed.assign(half=np.arange(len(timed)) % 2)
    table = ws.compare(reader, sheet, "rt_ms", by="half")
    pd.testing.assert_frame_equal(
        table[table["half"] == "1"].drop(columns="half").reset_index(drop=True),
        ws.compare(reader, sheet[sheet["half"] == 1], "rt_ms"),
    )


def test_words_learned_later_keep_their_frequencies(timed):
    first, later = WORDS.take(np.arange(0, len(WORDS), 2)), WORDS.take(np.arange(1, len(WORDS), 2))
    model = ws.ReadingModel(5, coding="triples")
    stepped, whole = model.with_parameters().fit(first, 1).partial_fit(later), model.fit(WORDS, 1)
    assert ws.compare(stepped, timed, "rt_ms")["r2"][1] == pytest.approx(
        ws.compare(whole, timed, "rt_ms")["r2"][1]
    )


def test_rated_transcriptions_are_set_against_phonological_measures():
    trigram = ws.NGramModel().fit(WORDS)
    sheet = trigram.score(small_lexicon().to_frame()[["phonemes"]].drop_duplicates())
    model, baseline = ws.compare(trigram, sheet, "log_probability").itertuples()
    assert (model.r, model.low) == pytest.approx((1, 1))
    assert baseline.score.endswith("phoneme count + PLD20")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"measure": "rt"}, "rt"),
        ({"score": "eror"}, "phonological_error"),
        ({"score": "lesion.share"}, "verb"),
        ({"score": {"other": "correct"}}, "other"),
        ({"models": {}}, "at least one model"),
        ({"models": ws.FeedForward(1, 1, 1)}, "model of words"),
        ({"models": ws.ReadingModel()}, "not trained"),
        ({"items": pd.DataFrame({"word": WORDS.words[:3], "rt_ms": [1, 2, 3]})}, "at least 4"),
        ({"items": pd.DataFrame({"word": WORDS.words[:9], "rt_ms": 1})}, "differing"),
    ],
)
def test_bad_arguments_are_named(reader, timed, change, message):
    with pytest.raises(ws.InputError, match=message):
        ws.compare(**{"models": reader, "items": timed, "measure": "rt_ms"} | change)
