import copy
import pickle
from concurrent.futures import CancelledError, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tests.interactive.oracle import build, random_network
from wordsim._core import parallel, storage
from wordsim.errors import InputError
from wordsim.networks.interactive import CrossEntropy, Input, Interactive, Lead, Luce, Sigmoid, Threshold

CAT = Input("letters", ["c", "a", "t"], 0.05)
READY = Threshold("words", 0.7)


def small(noise=0.0):
    network = Interactive().add_layer("letters", list("catr"), decay=0.01)
    network.add_layer("words", ["car", "cat"], decay=0.01, inhibition=0.04, sigmoid=Sigmoid(), noise=noise)
    links = {word: list(word) for word in ("cat", "car")}
    return network.connect("words", "letters", links, strength=0.1, both_ways=True)


def test_a_trial_without_a_response_says_so():
    responses = small().run(CAT, 20, until=READY, trials=2).responses
    assert responses["response"][0] == "cat"
    assert responses.loc[1, ["response", "cycles"]].isna().all()
    assert small().sweep({"words.decay": [1.0]}, CAT, 5, until=READY).responses.iloc[0, 1:].isna().all()


def test_a_criterion_met_at_rest_takes_no_cycles():
    at_once = Threshold("words", 0.0)
    for run in (small().run(CAT, until=at_once), small().sweep({"words.decay": [0.1]}, CAT, until=at_once)):
        assert run.responses.iloc[0, 1:].tolist() == ["car", 0.0]


def test_another_layer_can_name_the_response():
    rule = CrossEntropy("letters", 0.2, list("cat"), naming="words")
    inputs = Input("words", "cat", 0.1)
    runs = small().run(inputs, until=rule), small().sweep({"words.bias": [0]}, inputs, until=rule)
    assert [run.responses["response"][0] for run in runs] == ["cat", "cat"]


def test_the_first_of_several_rules_responds():
    network = (
        small().add_layer("dutch", ["rat", "tar"]).connect("letters", "dutch", {"r": "rat"}, strength=0.5)
    )
    inputs = Input("letters", [list("cat"), list("rat")], 0.05, trial=[[0], [1]])
    pooled = network.run(inputs, until=Threshold(["words", "dutch"], 0.7), trials=3)
    assert pooled.responses[["layer", "response"]][:2].to_numpy().tolist() == [
        ["words", "cat"],
        ["dutch", "rat"],
    ]
    listed = network.run(inputs, until=[Threshold("dutch", 0.7), READY], trials=3)
    assert listed.rules.tolist() == [1, 0, -1]
    assert listed.strongest[:, 0].tolist() == listed.winners.tolist() == [1, 2, -1]
    pd.testing.assert_frame_equal(listed.responses, pooled.responses)


@pytest.mark.parametrize(
    "weights",
    [
        pd.DataFrame([[0.5, 0.25], [0, 2]], index=["t", "c"], columns=["cat", "car"]),
        pd.DataFrame([[0.5, 0.25], [0, 2]], index=[2, 0], columns=[1, 0]),
        pd.DataFrame([[2, 0], [0, 0], [0.25, 0.5], [0, 0]]),
        {"t": {"cat": 0.5, "car": 0.25}, "c": pd.Series({"car": 2})},
        {("t", "cat"): 0.5, ("t", "car"): 0.25, ("c", "car"): 2},
        pd.Series({("t", "cat"): 0.5, ("t", "car"): 0.25, ("c", "car"): 2}),
    ],
)
def test_weights_go_by_their_labels(weights):
    matrix = small().connect("letters", "words", weights, name="new").weights["new"]
    assert sparse.csr_array(matrix).toarray().tolist() == [[2, 0], [0, 0], [0.25, 0.5], [0, 0]]


def test_a_unit_that_is_listed_twice_is_connected_once():
    matrix = small().connect("words", "letters", {"cat": list("tat")}, name="new").weights["new"]
    assert matrix.toarray().tolist() == [[0, 0, 0, 0], [0, 1, 1, 0]]


def test_time_courses_follow_each_trials_own_units_and_length():
    inputs = Input("letters", [list("cat"), list("car")], 0.05, trial=[[0], [1]])
    table = small().run(inputs, [3, 5], record={"words": [["cat"], ["car"]]}).time_courses
    assert list(table) == ["trial", "cycle", "layer", "unit", "activation"]
    assert table["unit"].tolist() == ["cat"] * 4 + ["car"] * 6
    np.testing.assert_allclose(table["activation"][:4], table["activation"][4:8])
    assert table["activation"][2] == pytest.approx(0.015, abs=1e-4)


def test_weights_are_writable_until_frozen():
    network = small()
    network.weights["letters->words"].data[:] = 0
    assert np.isnan(network.run(CAT, until=READY).cycles[0])
    network.freeze()
    with pytest.raises(ValueError, match="read-only"):
        network.weights["letters->words"].data[:] = 1
    with pytest.raises(InputError, match="frozen"):
        network.add_layer("more", 2)
    thawed = copy.deepcopy(network)
    thawed.weights["words->letters"].data[0] = np.nan
    with pytest.raises(InputError, match="weights of 'words->letters'"):
        thawed.run(CAT)


def test_noise_depends_on_the_seed_and_trial_alone():
    network, inputs = small(0.2).freeze(), Input("letters", [0, 1, 2], 0.05, trial=np.arange(500)[:, None])

    def cycles(options):
        return network.run(inputs, until=READY, **options).cycles

    with ThreadPoolExecutor(3) as threads:
        alone, shared, other = threads.map(cycles, [{"jobs": 1}, {"jobs": 3}, {"seed": 2}])
    np.testing.assert_array_equal(alone, shared)
    assert len(np.unique(alone)) > 400
    assert not (alone == other).any()


def test_a_sweep_is_the_same_on_any_number_of_cores():
    settings = pd.DataFrame({"words.decay": np.linspace(0, 0.3, 20_000)})
    alone, shared = (small().sweep(settings, CAT, until=READY, jobs=jobs).cycles for jobs in (1, 3))
    np.testing.assert_array_equal(alone, shared)


@pytest.mark.parametrize("sweeping", [False, True])
def test_one_long_trial_can_be_cancelled_midway(monkeypatch, sweeping):
    calls = iter(range(1))

    def checkpoint():
        if next(calls, None) is None:
            raise CancelledError

    monkeypatch.setattr(parallel, "checkpoint", checkpoint)
    start = (lambda *given: small().sweep({"words.decay": [0.1]}, *given)) if sweeping else small().run
    with pytest.raises(CancelledError):
        start(CAT, 1_000_000)


@pytest.mark.parametrize("seed", range(6))
def test_saved_and_pickled_networks_run_alike(tmp_path, seed):
    layers, projections, inputs, _ = random_network(seed)
    network = build(layers, projections)
    network.save(tmp_path / "network.npz")
    stored = storage.read(tmp_path / "network.npz")
    assert stored["kind"] == "interactive"
    expected = network.run(inputs, 20, record=list(layers)).traces
    for other in (Interactive.from_state(stored["state"]), pickle.loads(pickle.dumps(network))):
        np.testing.assert_array_equal(other.run(inputs, 20, record=list(layers)).traces, expected)


@pytest.mark.parametrize(
    ("part", "key", "value"),
    [
        ("projections", "senders", np.full(6, 2, np.int32)),
        ("projections", "receivers", np.full(6, -1, np.int32)),
        ("projections", "receivers", np.zeros(5, np.int32)),
        ("projections", "weights", np.full(6, np.nan)),
        ("projections", "source", "nowhere"),
        ("layers", "rest", np.zeros(3)),
        ("layers", "units", 10**12),
        ("layers", "decay", "fast"),
    ],
)
def test_an_inconsistent_state_is_refused(part, key, value):
    state = small().to_state()
    state[part][0][key] = value
    with pytest.raises(InputError):
        Interactive.from_state(state)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda n: n.add_layer("words", 2), "already a layer named 'words'"),
        (lambda n: n.add_layer("x", ["a", "a"]), "more than one unit named 'a'"),
        (lambda n: n.add_layer("x", "abc"), "list of names"),
        (lambda n: n.add_layer("x", 2, rest=-0.1), "rest must be at least 0"),
        (lambda n: n.add_layer("x", 2, sigmoid=True), "must be a Sigmoid"),
        (lambda n: n.connect("words", "words", np.ones((2, 3))), r"shape \(2, 2\)"),
        (lambda n: n.connect("words", "words", [[1, 2], [3]]), "regular array"),
        (lambda n: n.connect("words", "words", {"cat": "dog"}), "no unit 'dog'"),
        (lambda n: n.connect("words", "words", {"cat": 0.5}), "which unit 'cat' reaches"),
        (lambda n: n.connect("words", "words", {"cat": {"car": "x"}}), "must be numbers"),
        (lambda n: n.connect("words", "words", {"cat": {"car": [1, 2]}}), "one number"),
        (lambda n: n.connect("words", "words", {"cat": None}), "no unit None"),
        (lambda n: n.connect("words", "words", {"cat": "car", ("cat", "car"): 2}), "two different"),
        (lambda n: n.connect("words", "words", pd.DataFrame({"cat": [1]}, ["c"])), "rows .* no unit 'c'"),
        (lambda n: n.connect("words", "words", pd.DataFrame({"cat": [1]})), "no labels"),
        (lambda n: n.connect("words", "words", pd.DataFrame({"cat": [1, 2]}, ["car"] * 2)), "repeat 'car'"),
        (lambda n: n.run(CAT, until=Threshold(["words", "letters"], 1, units=0)), "reads one layer"),
        (lambda n: n.connect("words", "letters", {}), "already a projection"),
        (lambda n: n.run(Input("sounds", 0)), "not 'sounds'"),
        (lambda n: n.run(Input("words", 2)), "at most 1"),
        (lambda n: n.run(Input("words", [True, False])), "whole numbers"),
        (lambda n: n.run(Input("words", 0, np.inf)), "strength must be a finite"),
        (lambda n: n.run(Input("words", 0, first=5, last=4)), "before its first"),
        (lambda n: n.run(Input("words", [0, 1], [1, 2, 3])), "broadcast"),
        (lambda n: n.run(Input("words", 0, trial=2), trials=2), "trial must be at most 1"),
        (lambda n: n.run("cat"), "must be an Input"),
        (lambda n: n.run(CAT, 0), "cycles must be at least 1"),
        (lambda n: n.run(CAT, [5, 5]), "one for each of the 1 trials"),
        (lambda n: n.run(CAT, until=0.7), "until must be"),
        (lambda n: n.run(CAT, until=Lead("words", 0.1, units="cat")), "at least 2 units"),
        (lambda n: n.run(CAT, until=Luce("words", 0.9, 1e4)), "scale must be at most"),
        (lambda n: n.run(CAT, 10**6, record="words", trials=1000), "past the limit"),
        (lambda n: n.run(CAT).time_courses, "nothing was recorded"),
        (lambda n: n.sweep({"letters.steepness": [1]}, CAT), "not 'letters.steepness'"),
        (lambda n: n.sweep({"words.decay": [2]}, CAT), "words.decay must be at most 1"),
        (lambda n: n.sweep({"words.decay": [0], "words.bias": [0, 0]}, CAT), "one value for each"),
        (lambda n: n.sweep({"words.decay": [0]}, Input("words", 0, trial=1)), "one trial"),
        (lambda n: small(0.1).sweep({"words.decay": [0]}, CAT), "no noise"),
        (lambda n: Interactive().run([]), "no layers"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call(small())
