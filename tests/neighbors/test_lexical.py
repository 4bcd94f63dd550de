import copy
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.interactive.oracle import read_out, simulate
from wordsim import lexicons
from wordsim._core import storage
from wordsim.errors import InputError, WordsimWarning
from wordsim.neighbors import LexicalNetwork
from wordsim.networks.interactive import Input, Sigmoid, Threshold

TINY = pd.DataFrame(
    [
        ("night", "N AY T", 400),
        ("knight", "N AY T", 20),
        ("light", "L AY T", 200),
        ("lead", "L IY D", 80),
        ("lead", "L EH D", 30),
        ("cat", "K AE T", 50),
        ("cats", "K AE T S", 20),
        ("cab", "K AE B", 10),
    ],
    columns=["word", "phonemes", "frequency"],
)


@pytest.fixture(scope="module")
def large():
    return lexicons.english_large()


@pytest.fixture(scope="module")
def written(large):
    return LexicalNetwork(large)


@pytest.mark.parametrize(("form", "spread"), [("letters", 0), ("letters", 0.5), ("phonemes", 0)])
def test_the_network_follows_the_documented_equations(large, form, spread):
    lexicon = large.take(range(5000, 5400))
    totals = (
        pd.Series(lexicon.frequencies).groupby(list(map(" ".join, lexicon.sequences(form))), sort=False).sum()
    )
    words = [[*text.split(), "#"] for text in totals.index]
    units = {pair: k for k, pair in enumerate(sorted({pair for word in words for pair in enumerate(word)}))}
    own, near = np.zeros((2, len(words), len(units)))
    for row, word in enumerate(words):
        own[row, [units[pair] for pair in enumerate(word)]] = 1
        shifted = [(p + step, symbol) for p, symbol in enumerate(word) for step in (-1, 1)]
        near[row, [units[pair] for pair in shifted if pair in units]] = spread
    match = np.maximum(own, near)
    scale = (1 + 0.2 * np.log1p(totals) / np.log1p(totals.max())).to_numpy()[:, None]
    up, down, mismatch, bias, inhibition, form_decay, word_decay, exponent = {
        "letters": (0.1, 0.1, 0.08, -0.05, 0.04, 0.01, 0.01, 0),
        "phonemes": (0.05, 0.0005, 0.08, -0.015, 0.002, 0, 0.013, 0.75),
    }[form]
    upward = (
        up * scale * (4 / own.sum(axis=1, keepdims=True)) ** exponent * match - mismatch * (1 - match) ** 2
    )
    competing = {"bias": bias, "inhibition": inhibition, "sigmoid": Sigmoid(from_zero=True)}
    layers = {
        "form": {"units": len(units), "decay": form_decay},
        "words": {"units": len(words), "decay": word_decay, **competing},
    }
    projections = {
        "up": {"source": "form", "target": "words", "weights": upward.T},
        "down": {"source": "words", "target": "form", "weights": down * scale * own},
    }
    items = lexicon.take(range(0, 400, 70))
    ours = LexicalNetwork(lexicon, form, spread=spread).recognize(items)["cycles"]
    for sequence, cycles in zip(items.sequences(form), ours, strict=True):
        inputs = [
            Input("form", units[p, symbol], 0.01, *((1 + 24 * p, 30 + 24 * p) if form == "phonemes" else ()))
            for p, symbol in enumerate([*sequence, "#"])
        ]
        _, expected = read_out(
            Threshold("words", 0.7), simulate(layers, projections, inputs, int(cycles) + 5)
        )
        assert cycles == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("gain", [0.2, 0])
def test_written_words_are_recognised(large, gain):
    table = LexicalNetwork(large, frequency_gain=gain).recognize(list(large.words))
    assert (table["response"] == table["word"]).mean() >= 0.995
    assert table["correct"].tolist() == (table["response"] == table["word"]).tolist()


def test_spoken_words_are_recognised_in_a_fresh_sample(large):
    sample = large.take(np.random.default_rng(2012).choice(len(large), 3000, replace=False))
    for lexicon in (sample, lexicons.english()):
        assert LexicalNetwork(lexicon, "phonemes").recognize(lexicon)["correct"].mean() >= 0.98


def test_words_are_produced(large, written):
    assert written.produce(list(large.words[::20]))["correct"].mean() >= 0.995


def test_homophones_are_one_response_and_homographs_are_named():
    network = LexicalNetwork(TINY, "phonemes")
    with pytest.warns(WordsimWarning, match="'lead'.*'dog'"):
        table = network.recognize(["Knight", "lead", "night", "dog"])
    assert table["response"].dropna().tolist() == ["knight", "night"]
    assert table["cycles"][0] == table["cycles"][2]
    assert table.loc[[1, 3], ["response", "cycles", "correct"]].isna().all(axis=None)
    own = network.recognize(pd.DataFrame({"word": ["nite", "lead"], "phonemes": ["N AY T", "L EH D"]}))
    assert own["response"].tolist() == ["night", "lead"]


def test_a_lexicon_may_lack_spellings_or_frequencies():
    assert LexicalNetwork(TINY[["phonemes"]], "phonemes").recognize(["K AE B"])["response"][0] == "K AE B"
    assert LexicalNetwork(["cat", "cats"]).recognize(["cat", "cats"])["correct"].all()


def test_nonwords_get_a_word_or_no_response(written):
    table = written.recognize(["blick", "xqzv", "z" * 1000])
    assert table["response"][0] == "black"
    assert table.loc[1:, ["response", "cycles"]].isna().all(axis=None)
    assert table["correct"].isna().all()
    assert written.recognize([]).empty
    assert written.activity(["table", "tible", "xqzvj"])["activity"].diff().dropna().lt(0).all()


def test_graded_position_activates_transposed_and_shifted_words(large, written):
    def peak(network, item, word):
        return network.time_courses(item, [word])["activation"].max()

    assert peak(written, "salt", "slat") == 0
    assert peak(written.with_parameters(spread=0.5), "salt", "slat") > 0.02
    assert peak(LexicalNetwork(large, "phonemes"), "beaker", "speaker") == 0
    assert peak(LexicalNetwork(large, "phonemes", spread=0.8), "beaker", "speaker") > 0.02


def test_time_courses_pick_the_most_active_words(written):
    table = written.time_courses("salt", 3, cycles=40)
    assert len(table) == 3 * 41
    assert table["word"][0] == "salt"
    crossing = table.query("word == 'salt' and activation >= 0.7")["cycle"].min()
    assert crossing == np.ceil(written.recognize(["salt"])["cycles"][0])


def test_visual_world_cohorts_come_before_rhymes(large):
    trials = pd.DataFrame(
        {"Target": ["dollar", "beaker"], "cohort": ["dolphin", "beetle"], "rhyme": ["collar", ""]}
    ).assign(unrelated="nickel")
    table = LexicalNetwork(large, "phonemes", spread=0.8).visual_world(trials)
    np.testing.assert_allclose(table.groupby(["trial", "cycle"])["share"].sum(), 1)
    np.testing.assert_allclose(table.query("cycle == 0")["share"], [1 / 4] * 4 + [1 / 3] * 3)
    first = table.query("trial == 0").pivot(index="cycle", columns="role", values="activation")
    assert 0 < first["cohort"].idxmax() < first["rhyme"].idxmax()
    assert first["unrelated"].max() == 0 < 0.7 < first["target"].max()


def test_words_are_produced_from_features_in_either_layout():
    meanings = {
        "cat": "fur purrs small pet",
        "cats": "fur purrs small pet many",
        "cab": "wheels",
        "taxi": "wheels",
    }
    listed = pd.DataFrame(
        [(w, f) for w, text in meanings.items() for f in text.split()], columns=["Concept", "Feature"]
    )
    wide = pd.crosstab(listed["Concept"], listed["Feature"]).rename_axis("word").reset_index().astype(str)
    for form in ("letters", "phonemes"):
        network = LexicalNetwork(TINY, form)
        table = network.produce(list(meanings), listed)
        assert table["response"].tolist() == ["cat", "cats", "cab", "cab"]
        pd.testing.assert_frame_equal(network.produce(list(meanings), wide), table)
    with pytest.warns(WordsimWarning, match="table of features lacks them: 'night'"):
        assert network.produce(["night"], listed)["cycles"].isna().all()
    with pytest.warns(WordsimWarning, match="lexicon lacks them: 'tab'"):
        assert LexicalNetwork(TINY).produce(["tab"])["cycles"].isna().all()


def test_noise_is_seeded_and_gives_errors_and_a_spread_of_latencies(written):
    noisy, items = written.with_parameters(noise=0.2), ["cave"] * 300
    table = noisy.recognize(items, jobs=1)
    pd.testing.assert_frame_equal(table, noisy.recognize(items, jobs=3))
    assert 0.2 < table["correct"].mean() < 1
    assert table["cycles"].nunique() > 250
    assert not table["cycles"].equals(noisy.with_parameters(seed=2).recognize(items)["cycles"])


def test_damage_is_seeded_and_costs_accuracy():
    lexicon = lexicons.english()
    mild, severe, again, other = (
        LexicalNetwork(lexicon, damage=damage, seed=seed).recognize(lexicon)["correct"]
        for damage, seed in ((0.05, 1), (0.3, 1), (0.3, 1), (0.3, 2))
    )
    assert severe.mean() < mild.mean() < 0.98
    assert severe.equals(again)
    assert not severe.equals(other)


def test_copies_and_saved_networks_respond_alike(tmp_path):
    network = LexicalNetwork(TINY, "phonemes", noise=0.05, damage=0.1, seed=3, mismatch=0.07)
    expected = network.recognize(TINY)
    network.save(tmp_path / "network.npz")
    state = storage.read(tmp_path / "network.npz")["state"]
    for other in (LexicalNetwork.from_state(state), pickle.loads(pickle.dumps(network)), copy.copy(network)):
        pd.testing.assert_frame_equal(other.recognize(TINY), expected)
    state["parameters"]["noise"] = -1
    with pytest.raises(InputError, match="noise"):
        LexicalNetwork.from_state(state)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda n: n.with_parameters(form="sounds"), "form must be one of"),
        (lambda n: n.with_parameters(spread=None), "spread must be a finite number"),
        (lambda n: LexicalNetwork(["cat"], "phonemes"), "no pronunciations"),
        (lambda n: n.recognize(["caß"]), "unknown letter 'ß'"),
        (lambda n: n.recognize(pd.DataFrame({"word": ["cat"], "cycles": [1]})), "prefix="),
        (lambda n: n.time_courses("cat", ["dog"]), "lacks 'dog'"),
        (lambda n: n.visual_world(pd.DataFrame({"cohort": ["cab"]})), "no column 'target'"),
        (lambda n: n.visual_world(pd.DataFrame({"target": ["cat", ""]})), "row 2: 'target' is empty"),
        (lambda n: n.produce(["cat"], pd.DataFrame({"word": ["cat"], "fur": [3]})), "'fur' must hold only 0"),
        (lambda n: n.produce(["cat"], pd.DataFrame({"word": ["cat"]})), "no word a feature"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call(LexicalNetwork(TINY))


@pytest.mark.release
@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss is in kilobytes on Linux only")
def test_300_000_words_fit_in_a_gigabyte():
    script = """
import resource
import wordfreq
from wordsim.neighbors import LexicalNetwork
words = [word for word in wordfreq.top_n_list("en", 10**6) if word.isascii()]
table = LexicalNetwork(words).recognize(words[::500])
print(len(set(words)), table["correct"].mean(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    words, accuracy, kilobytes = map(float, output.split())
    assert words >= 300_000
    assert accuracy > 0.9
    assert kilobytes < 1_000_000
