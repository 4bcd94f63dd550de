import math

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from tests.figures import draw_all, finding, troubles
from wordsim.phonotactics import correlate_ratings, evaluate, split_lexicon
from wordsim.studies import search_hidden_size
from wordsim.studies.phonotactics import claims, experiments, materials
from wordsim.studies.phonotactics.materials import Language
from wordsim.studies.phonotactics.search import narrow
from wordsim.studies.results import Tables


def reproduce_phonotactics(**options):
    return ws.studies.reproduce("phonotactics", **options)[0]


def verdict(results, words):
    return finding(results, words).verdict == "yes"


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(materials, "NONWORDS", 200)
    monkeypatch.setattr(experiments, "SHORT_EPOCHS", 2)
    monkeypatch.setattr(experiments, "POOL_SIZE", 2)


@pytest.mark.parametrize("optimum", [1, 3, 25, 40, 110, 1000])
def test_the_search_closes_in_on_the_best_size(optimum):
    found = narrow(lambda size: math.log(size / optimum) ** 2, 40, 2, 320, 0)
    assert found.trail["hidden"].tolist()[:3] == [40, 20, 80]
    assert found.trail["hidden"].is_unique
    assert found.low <= min(max(optimum, 2), 320) <= found.high
    assert found.hidden / 1.5 - 1 <= found.low <= found.hidden <= found.high <= 1.5 * found.hidden + 1
    assert found.trail["low"].is_monotonic_increasing
    assert found.trail["high"].is_monotonic_decreasing


def test_the_search_judges_pools_on_validation_words(words):
    train, validation = split_lexicon(words)
    model = ws.PhonotacticModel(4, output="softmax")
    trail = search_hidden_size(model, train, validation, seeds=2, epochs=3, largest=16).trail
    losses = [model.with_parameters(hidden=2, seed=seed).fit(train, 3).loss(validation) for seed in (1, 2)]
    assert trail.set_index("hidden").loc[2, "bits"] == np.mean(losses)
    assert narrow(lambda size: -0.005 * math.log2(size), 40, 2, 320, 0.01).hidden == 2


def test_the_study_runs_on_a_users_lexicon_and_ratings(words, models):
    rated = (
        models["ngram"].generate(30, temperature=2).rename(columns={"log_probability": "rating"}).astype(str)
    )
    rated.attrs["name"] = "$mine$"
    sheets = [rated, pd.DataFrame({"word": ["cat"]}), pd.DataFrame({"phonemes": ["θ"], "rating": ["1"]})]
    results = reproduce_phonotactics(seeds=2, lexicon=words, stimuli=sheets)
    assert results.findings["simulated"].notna().all()
    assert verdict(results, "/nɛt/ activates")
    assert verdict(results, "rise with the ratings in $mine$")
    assert len(troubles(results)) == 2
    bits = results.tables["scores"].groupby("model").bits.mean()
    best = bits[bits.index.isin(list(ws.phonotactics.baselines()))].min()
    assert finding(results, "default network predicts new").simulated == pytest.approx(
        best - bits["default network"]
    )
    assert len(draw_all(results)) == 15


@pytest.mark.parametrize(
    ("spellings", "note", "panels"),
    [
        (["ab", "ba"], "Left out, the comparison of models", 1),
        ([f"{n:b}".replace("0", "k").replace("1", "t") for n in range(2, 60)], "no recognised vowels", 10),
    ],
)
def test_a_lexicon_that_cannot_support_a_finding_gets_a_note(spellings, note, panels):
    results = reproduce_phonotactics(seeds=1, lexicon=ws.Lexicon(tuple(spellings)))
    assert any(note in text for text in results.notes)
    assert len(draw_all(results)) == panels


def test_nothing_holds_for_networks_that_learn_nothing(words, monkeypatch):
    fit = ws.PhonotacticModel.fit
    monkeypatch.setattr(ws.PhonotacticModel, "fit", lambda model, lexicon, *_, **__: fit(model, lexicon, 0))
    findings = reproduce_phonotactics(seeds=2, lexicon=words).findings
    assert len(findings) > 20
    assert "yes" not in set(findings.verdict)


@pytest.mark.release
def test_dutch_targets_for_single_networks():
    tables = []
    for seed in range(1, 6):
        train, test = split_lexicon(ws.lexicons.dutch(), seed=seed)
        models = {output: ws.PhonotacticModel(output=output, seed=seed) for output in ("logistic", "softmax")}
        models["trigram"] = ws.NGramModel()
        fitted = {name: model.fit(train) for name, model in models.items()}
        tables.append(evaluate(fitted, test, seed=seed, baseline=False))
    worst, means = (pd.concat(tables).groupby("model").agg(how) for how in ("max", "mean"))
    assert worst.loc["logistic", "successor_error"] <= 0.06
    assert worst.loc["logistic", "bits"] <= 3.10
    assert means.loc["trigram", "bits"] - means.loc["softmax", "bits"] >= 0.03


@pytest.mark.release
@pytest.mark.parametrize("name", ["daland2011", "scholes1966"])
def test_published_ratings_are_set_against_the_pool_and_the_best_baseline(reference, name):
    sheet, words = (
        ws.read_items(reference / "phonotactics" / f"{name}_ratings.csv"),
        ws.lexicons.english_large(),
    )
    tables = Tables(experiments.against_ratings(Language(words), name, sheet, 2))
    rises, gains = claims.TOPICS["ratings"](tables)
    assert rises.verdict == "yes"
    learned = ws.phonotactics.onsets(words) if name == "scholes1966" else words
    baselines = {label: model.fit(learned) for label, model in ws.phonotactics.baselines().items()}
    best = correlate_ratings(baselines, sheet, baseline=False).query("method == 'pearson'").r.max()
    assert rises.estimate.value - gains.estimate.value == pytest.approx(best)


@pytest.mark.release
def test_a_table_of_onset_counts_predicts_ratings(reference):
    counts = ws.read_lexicon(reference / "phonotactics" / "hayes_wilson2008_onsets.csv")
    model = ws.PhonotacticModel(80, output="softmax", weighting="linear", extra_symbols="ZH")
    sheet = ws.read_items(reference / "phonotactics" / "scholes1966_ratings.csv")
    assert correlate_ratings(ws.Pool(model, 8).fit(counts).averaged(), sheet)["r"][0] >= 0.88
