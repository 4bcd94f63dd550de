from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from wordsim.people.search import Objective

WORDS = ws.lexicons.english().take(np.arange(0, 3000, 6))
NETWORK = ws.LexicalNetwork(WORDS)
TRUE = {"frequency_gain": 0.04, "length_exponent": 0.6}
BOUNDS = {"frequency_gain": (0, 0.2), "length_exponent": (0, 1)}


@pytest.fixture(scope="module")
def timed():
    """The times of a network with known parameters."""
    cycles = getattr(NETWORK.with_parameters(**TRUE), NETWORK.prediction.verb)(WORDS)["cycles"]
    return pd.DataFrame({"word": WORDS.words, "rt_ms": 400 + 5 * cycles})


def test_known_parameters_are_recovered(timed):
    fit = ws.tune(NETWORK, timed, "rt_ms", BOUNDS, evaluations=300)
    assert fit.parameters == pytest.approx(TRUE, rel=0.1)
    assert fit.model.settings == NETWORK.settings | fit.parameters
    assert len(fit.trail) == 300
    r2 = fit.held_out.set_index("predictor")["r2"]
    assert r2["tuned"] > 0.999 > r2["untuned"]


def test_the_items_held_out_have_no_say(timed):
    fit = ws.tune(NETWORK, timed, "rt_ms", BOUNDS, evaluations=20)
    reversed_times = timed.assign(rt_ms=np.where(fit.held_out_rows, -timed["rt_ms"], timed["rt_ms"]))
    again = ws.tune(NETWORK, reversed_times, "rt_ms", BOUNDS, evaluations=20)
    pd.testing.assert_frame_equal(again.trail, fit.trail)
    assert again.held_out["r"][0] == pytest.approx(-fit.held_out["r"][0])
    assert fit.held_out_rows.mean() == pytest.approx(0.3, abs=0.01)


def test_a_seed_gives_one_search_on_any_executor(timed):
    def trail(**options):
        return ws.tune(NETWORK, timed, "rt_ms", BOUNDS, evaluations=15, **options).trail

    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        pd.testing.assert_frame_equal(trail(executor=executor), trail(jobs=2))
    assert not trail(seed=2).equals(trail())


def test_the_floor_on_accuracy_holds(timed):
    damaged = NETWORK.with_parameters(damage=0.3)
    cycles = getattr(damaged, NETWORK.prediction.verb)(WORDS)["cycles"]
    sheet, bounds = timed.assign(rt_ms=cycles), {"damage": (0, 0.4)}
    free = ws.tune(NETWORK, sheet, "rt_ms", bounds, evaluations=40, min_accuracy=0)
    floored = ws.tune(NETWORK, sheet, "rt_ms", bounds, evaluations=40)
    assert floored.parameters["damage"] < 0.2 < free.parameters["damage"]
    assert floored.trail["allowed"].equals(floored.trail["accuracy"] >= floored.min_accuracy)
    with pytest.warns(ws.WordsimWarning, match="no setting was"):
        ws.tune(NETWORK, sheet, "rt_ms", {"damage": (0.3, 0.4)}, evaluations=5)


def test_a_learner_is_retrained_and_whole_parameters_stay_whole():
    sheet = ws.NGramModel(3).fit(WORDS).score(WORDS, prefix="true_")
    sheet["cost"] = -sheet["true_log_probability"]
    start = ws.Pool(ws.NGramModel(1), seeds=2).fit(WORDS)
    assert ws.tune(start, sheet, "cost", {"order": (1, 6)}, evaluations=20, inverse=True).parameters == {
        "order": 3
    }


def test_an_interrupted_search_keeps_its_trail(timed, monkeypatch, tmp_path):
    whole = ws.tune(NETWORK, timed, "rt_ms", BOUNDS, evaluations=30).trail
    calls, evaluate = iter(range(10**6)), Objective.__call__

    def interrupted(objective, parameters):
        if next(calls) >= 12:
            raise KeyboardInterrupt
        return evaluate(objective, parameters)

    monkeypatch.setattr(Objective, "__call__", interrupted)
    with pytest.warns(ws.WordsimWarning, match="interrupted after 12"):
        fit = ws.tune(NETWORK, timed, "rt_ms", BOUNDS, evaluations=30, jobs=1, out=tmp_path / "trail.csv")
    assert fit.interrupted
    pd.testing.assert_frame_equal(fit.trail, whole.head(12))
    assert pd.read_csv(tmp_path / "trail.csv")["r"].tolist() == pytest.approx(fit.trail["r"].tolist())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bounds": {"gain": (0, 1)}}, "gain"),
        ({"bounds": {"noise": (1, 0)}}, "lower and a higher"),
        ({"bounds": {"damage": (5, 6)}}, "no setting within the bounds"),
        ({"bounds": {}}, "bounds"),
        ({"evaluations": 2}, "evaluations"),
        ({"held_out": 0}, "held_out"),
        ({"out": __file__}, "exists"),
    ],
)
def test_bad_arguments_are_named(timed, change, message):
    with pytest.raises(ws.InputError, match=message):
        ws.tune(**{"model": NETWORK, "items": timed, "measure": "rt_ms", "bounds": BOUNDS} | change)
