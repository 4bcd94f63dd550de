import copy
import dataclasses
import itertools
import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tests.interactive.oracle import read_out, simulate
from wordsim import lexicons
from wordsim._core import storage
from wordsim.errors import InputError, WordsimWarning
from wordsim.neighbors import LexicalNetwork, dynamics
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

# Times from the release that wrote format 1.
RELEASED = [
    ("letters", 0.0, 26.6003304814, 37.8245860832),
    ("letters", 0.5, 26.56980381281, 37.54289109165),
    ("phonemes", 0.0, 137.01641316256, 38.00882858331),
    ("phonemes", 0.5, 126.52537110112, 37.75232566478),
]


@pytest.fixture(scope="module")
def large():
    return lexicons.english_large()


@pytest.fixture(scope="module")
def written(large):
    return LexicalNetwork(large)


def pairs_of(string):
    """Each form unit of a string, with the position at which it is complete."""
    marked, units = ["#", "#", "#", *string, "#"], {}
    for position, symbol in enumerate(marked[3:]):
        for kind, gap in (("adjacent", 1), ("open", 1), ("open", 2), ("open", 3)):
            pair = kind, marked[position + 3 - gap], symbol
            units[pair, sum(pair == other for other, _ in units)] = position
    return units


def slots_of(string):
    return {(position, symbol): position for position, symbol in enumerate([*string, "#"])}


def displaced(coding, string):
    if coding == "slots":
        return [(position + step, symbol) for position, symbol in slots_of(string) for step in (-1, 1)]
    return [((kind, b, a), 0) for a, b in itertools.pairwise(string) for kind in ("adjacent", "open")]


def dense_trial(network, target, prime, cycles):
    """The manual's equations, with nothing left out."""
    s = SimpleNamespace(**network.settings)
    units_of, per_symbol, lengths = (
        (pairs_of, 4, (6, 15)) if s.coding == "pairs" else (slots_of, 1, (0, 1000))
    )
    totals = (
        pd.Series(s.lexicon.frequencies)
        .groupby(list(map(" ".join, s.lexicon.sequences(s.form))), sort=False)
        .sum()
    )
    words, frequency = [text.split() for text in totals.index], totals.to_numpy()
    known = dict.fromkeys(unit for word in words for unit in units_of(word))
    units = {unit: k for k, unit in enumerate(known | units_of(target) | units_of(prime))}
    own, near = np.zeros((2, len(words), len(units)))
    for row, word in enumerate(words):
        own[row, [units[unit] for unit in units_of(word)]] = 1
        usable = units if s.coding == "slots" else known
        near[row, [units[unit] for unit in displaced(s.coding, word) if unit in usable]] = s.spread
    match, length = np.maximum(own, near), np.array([[len(word)] for word in words])
    counted, resting = np.clip(length, *lengths) + 1, s.frequency_in == "rests"
    gain = 1 if resting else (1 + s.frequency_gain * np.log1p(frequency) / np.log1p(frequency.max()))[:, None]
    excitation = s.form_to_word * gain * (4 / counted) ** s.length_exponent * counted / (length + 1)
    upward = (excitation * match - s.mismatch * (1 - match) ** 2) / per_symbol
    rests = {"rest": -s.frequency_gain / (1 + frequency**0.75), "minimum": -1, "floor_at_rest": True}
    competing = {
        "bias": s.bias,
        "inhibition": s.inhibition,
        "sigmoid": Sigmoid(s.steepness, s.crossover, True),
    }
    layers = {
        "form": {"units": len(units), "decay": s.form_decay, "bias": s.form_bias - s.familiarity_to_form},
        "words": {"units": len(words), "decay": s.word_decay, **competing, **(rests if resting else {})},
        "familiarity": {"units": 1, "decay": 0.1},
        "nonword": {"units": 1},
    }
    connections = [
        ("form", "words", upward.T),
        ("words", "form", s.word_to_form * gain * own),
        ("words", "familiarity", np.full((len(words), 1), s.familiarity_gain)),
        ("familiarity", "form", np.full((1, len(units)), s.familiarity_to_form)),
        ("familiarity", "nonword", np.array([[-s.nonword_delay * s.nonword_input]])),
    ]
    projections = {
        k: dict(zip(["source", "target", "weights"], c, strict=True)) for k, c in enumerate(connections)
    }

    def strength(string, position):
        emphasis = s.end_emphasis if position == len(string) else 1
        return (
            s.input_strength * by_length(string) ** s.intake_exponent * emphasis
            - s.form_bias
            + s.familiarity_to_form
        )

    def by_length(string):
        return 4 / (np.clip(len(string), *lengths) + 1)

    spoken, onset = s.form == "phonemes", s.prime_cycles if prime else 0
    inputs = [
        Input(
            "nonword",
            0,
            s.nonword_input * by_length(target) ** s.nonword_exponent,
            1 + onset + spoken * s.phoneme_gap * len(target),
        )
    ]
    for unit, position in units_of(prime).items() if prime else ():
        first = 1 + spoken * position * onset // (len(prime) + 1)
        inputs.append(Input("form", units[unit], strength(prime, position), first, onset))
    for unit, position in units_of(target).items():
        first = 1 + onset + spoken * s.phoneme_gap * position
        last = first + s.phoneme_duration - 1 if spoken and s.phoneme_duration else None
        inputs.append(Input("form", units[unit], strength(target, position), first, last))
    history = simulate(layers, projections, inputs, onset + cycles)
    rules = Threshold("words", s.threshold), Threshold("nonword", 0.7)
    return [read_out(rule, history)[1] - onset for rule in rules]


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("letters", {}),
        ("letters", {"spread": 0.5, "word_to_form": 0.01, "form_bias": -0.02}),
        ("letters", {"coding": "slots"}),
        ("letters", {"defaults": "unfitted", "spread": 0.5}),
        ("phonemes", {}),
        ("phonemes", {"defaults": "unfitted"}),
    ],
)
def test_the_network_follows_the_documented_equations(large, form, options):
    lexicon = large.take([*range(5000, 5200), large.words.index("characteristically")])
    network, strings = LexicalNetwork(lexicon, form, **options), list(map(list, lexicon.sequences(form)))
    trials = [
        (strings[0], []),
        (strings[-1], []),
        (strings[70], strings[71]),
        (strings[140][::-1], strings[140]),
    ]
    joined = "".join if form == "letters" else " ".join
    sheet = pd.DataFrame(
        [map(joined, trial) for trial in trials], columns=[{"letters": "word"}.get(form, form), "prime"]
    )
    decided, recognised = network.decide(sheet, prime="prime"), network.recognize(sheet, prime="prime")
    for row, trial in enumerate(trials):
        last = np.fmax(decided["cycles"][row], recognised["cycles"][row])
        yes, no = dense_trial(network, *trial, int(last) + 5)
        assert recognised["cycles"][row] == pytest.approx(yes, abs=1e-9, nan_ok=True)
        assert decided["cycles"][row] == pytest.approx(np.fmin(yes, no), abs=1e-9)
        assert decided["is_word"][row] == (np.fmin(yes, no) == yes)


@pytest.mark.parametrize(
    "options", [{}, {"frequency_gain": 0}, {"coding": "slots"}, {"defaults": "unfitted"}]
)
def test_written_words_are_recognised(large, options):
    table = LexicalNetwork(large, **options).recognize(list(large.words[::4]))
    assert (table["response"] == table["word"]).mean() >= 0.995
    assert table["correct"].tolist() == (table["response"] == table["word"]).tolist()


def test_spoken_words_are_recognised(large):
    assert (
        LexicalNetwork(large, "phonemes").recognize(large.take(range(5, len(large), 16)))["correct"].mean()
        >= 0.99
    )
    for lexicon in (lexicons.english(), lexicons.dutch()):
        items = lexicon.take(range(0, len(lexicon), 3))
        assert LexicalNetwork(lexicon, "phonemes").decide(items)["correct"].mean() >= 0.99


def test_no_word_is_too_long_or_too_short():
    letters = np.random.default_rng(1).choice(list("abcdefghijklmnopqrst"), 200)
    words = ["".join(letters[length : 2 * length]) for length in range(1, 100)]
    unseen = lexicons.Lexicon(tuple(words), tuple(map(tuple, words)), np.array([0.0] * 98 + [1000]))
    for lexicon in (words, unseen):
        assert LexicalNetwork(lexicon).decide(words)["is_word"].all()
    assert LexicalNetwork(unseen, "phonemes").decide(words[:25])["is_word"].all()


def test_rare_and_long_words_take_longer(large, written):
    table = written.decide(large.take(range(0, len(large), 10)))
    predictors = np.column_stack(
        [np.log(table["frequency"] + 0.01), table["word"].str.len(), np.ones(len(table))]
    )
    frequency, length, _ = np.linalg.lstsq(predictors, table["cycles"], rcond=None)[0]
    assert frequency < 0 < length
    assert written.recognize(["under", "count"])["correct"].all()


def test_decisions_tell_words_from_nonwords(written):
    table = written.decide(["table", "tible", "xqzvj", "z" * 1000])
    assert table["is_word"].tolist() == [True, False, False, False]
    assert table["correct"].all()
    assert table["cycles"][1] > table["cycles"][2]
    assert table["best_match"][0] == "table" != table["runner_up"][0]
    assert table.loc[3, ["best_match", "runner_up"]].isna().all()
    assert written.decide([]).empty


def test_primes_help_by_their_likeness_and_a_frequent_neighbour_hinders(written):
    def cycles(words, primes, **options):
        sheet = pd.DataFrame({"word": words, "prime": primes})
        return written.decide(sheet, prime="prime", **options)["cycles"].to_numpy()

    assert (np.diff(cycles("planet", ["planet", "plnaet", "plomet", "sudrow"])) > 0).all()
    assert cycles("planet", ["", None]).tolist() == [written.decide(["planet"])["cycles"][0]] * 2
    assert cycles("planet", ["planet"], prime_cycles=0) == cycles("planet", [""])
    assert cycles("planet", ["planet"], prime_cycles=4) > cycles("planet", ["planet"])
    rare, frequent = ["axle", "blur", "tame", "wove", "moth"], ["able", "blue", "time", "love", "both"]
    assert cycles(rare, frequent).mean() > cycles(rare, ["with", "home", "good", "than", "like"]).mean()
    with pytest.warns(WordsimWarning, match="primes were recognised first"):
        assert np.isnan(cycles("planet", ["table"], prime_cycles=200))


def test_speech_is_primed_by_words_or_phonemes_and_decided_on(large):
    listener = LexicalNetwork(large, "phonemes")
    sheet = pd.DataFrame({"word": "basket", "prime": ["basket", "B AE S K AH T", "window", "zzz"]})
    with pytest.warns(WordsimWarning, match="'zzz'"):
        table = listener.decide(sheet, prime="prime")
    assert table["cycles"][0] == table["cycles"][1] < table["cycles"][2]
    assert table.loc[3, ["is_word", "cycles", "correct"]].isna().all()
    invented = pd.DataFrame({"word": ["blick", "mave"], "phonemes": ["B L IH K", "M EY V"]})
    assert not listener.decide(["blick", "mave"], pronunciations=invented)["is_word"].any()


@pytest.mark.parametrize("form", ["letters", "phonemes"])
def test_a_small_change_to_any_parameter_has_a_small_effect(form):
    network, items = LexicalNetwork(lexicons.english(), form), ["cat", "slat", "strength"]
    before = network.decide(items)["cycles"]
    for name, value in network.settings.items():
        if isinstance(value, float):
            nudged = network.with_parameters(**{name: value + (-1e-7 if "bias" in name else 1e-7)})
            np.testing.assert_allclose(nudged.decide(items)["cycles"], before, atol=0.01, err_msg=name)


def test_long_lists_run_in_batches(written, monkeypatch):
    sheet = pd.DataFrame({"word": ["cat", "blick", "table"] * 9, "prime": ["cot", "", "tabel"] * 9})
    whole = written.decide(sheet, prime="prime")
    monkeypatch.setattr("wordsim.neighbors.trials.BATCH_SYMBOLS", 20)
    pd.testing.assert_frame_equal(written.decide(sheet, prime="prime"), whole)
    assert written.with_parameters(noise=0.1).decide(["cat"] * 30)["cycles"].is_unique


def test_the_network_underneath_can_be_run_and_copied(written):
    network = copy.deepcopy(LexicalNetwork(TINY).network_).add_layer("more", 1)
    assert list(network.layers) == ["form", "words", "familiarity", "nonword", "more"]
    run = written.network_.run(
        Input("words", written.words_.index("cat"), 0.1), until=Threshold("words", 0.5)
    )
    assert written.words_[run.winners[0]] == "cat"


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


def test_nonwords_get_no_response_and_less_activity(written):
    table = written.recognize(["xqzv", "z" * 1000, "cat"])
    assert table.loc[:1, ["response", "cycles", "correct"]].isna().all(axis=None)
    assert table["runner_up"][2].startswith("cat")
    assert written.recognize([]).empty
    assert written.activity(["table", "tible", "xqzvj"])["activity"].diff().dropna().lt(0).all()
    assert written.activity(["cat", "blick"])["activity"].is_monotonic_decreasing


@pytest.mark.parametrize("options", [{}, {"defaults": "unfitted"}])
def test_spread_activates_transposed_words(large, options):
    graded, strict = (
        LexicalNetwork(large, spread=spread, **options).time_courses("from", ["form"])["activation"].max()
        for spread in (0.5, 0)
    )
    assert graded > strict + 0.02


def test_time_courses_pick_the_most_active_words(written):
    table = written.time_courses("salt", 3, cycles=40)
    assert len(table) == 3 * 41
    assert table["word"][0] == "salt"
    threshold = written.settings["threshold"]  # noqa: F841
    crossing = table.query("word == 'salt' and activation >= @threshold")["cycle"].min()
    assert crossing == np.ceil(written.recognize(["salt"])["cycles"][0])


def test_visual_world_cohorts_come_before_rhymes(large):
    trials = pd.DataFrame(
        {"Target": ["dollar", "beaker"], "cohort": ["dolphin", "beetle"], "rhyme": ["collar", ""]}
    ).assign(unrelated="nickel")
    table = LexicalNetwork(large, "phonemes").visual_world(trials)
    np.testing.assert_allclose(table.groupby(["trial", "cycle"])["share"].sum(), 1)
    np.testing.assert_allclose(table.query("cycle == 0")["share"], [1 / 4] * 4 + [1 / 3] * 3)
    first = table.query("trial == 0").pivot(index="cycle", columns="role", values="activation")
    assert 0 < first["cohort"].idxmax() < first["rhyme"].idxmax()
    assert first["cohort"].max() > first["rhyme"].max() > 0.02 > first[["cohort", "rhyme"]].iloc[-1].max()
    assert first["unrelated"].max() == 0 < 0.6 < first["target"].iloc[-1]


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
    noisy, items = written.with_parameters(noise=0.2), ["cave", "mave"] * 150
    table = noisy.decide(items, jobs=1)
    pd.testing.assert_frame_equal(table, noisy.decide(items, jobs=3))
    assert 0.2 < table["correct"].mean() < 1
    assert table["cycles"].nunique() > 250
    assert table.groupby("word")["cycles"].std().min() > 2
    assert not table["cycles"].equals(noisy.with_parameters(seed=2).decide(items)["cycles"])


def test_damage_is_seeded_and_costs_accuracy():
    lexicon = lexicons.english()
    mild, severe, again, other = (
        LexicalNetwork(lexicon, damage=damage, seed=seed).recognize(lexicon)["correct"]
        for damage, seed in ((0.15, 1), (0.3, 1), (0.3, 1), (0.3, 2))
    )
    assert severe.mean() < mild.mean() < 1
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


def test_a_stored_network_keeps_the_defaults_that_it_had(monkeypatch):
    network = LexicalNetwork(TINY)
    state, times = network.to_state(), [network.decide(TINY)["cycles"], network.produce(TINY)["cycles"]]
    fitted = dynamics.DEFAULTS["fitted"]
    changed = {task: dataclasses.replace(values, threshold=0.5) for task, values in vars(fitted).items()}
    monkeypatch.setitem(dynamics.DEFAULTS, "fitted", dynamics.Defaults(**changed))
    stored = LexicalNetwork.from_state(state)
    assert stored.decide(TINY)["cycles"].equals(times[0])
    assert stored.produce(TINY)["cycles"].equals(times[1])
    assert (LexicalNetwork(TINY).decide(TINY)["cycles"] < times[0]).all()


@pytest.mark.parametrize(("form", "spread", "recognised", "produced"), RELEASED)
def test_format_1_scores_as_it_did(form, spread, recognised, produced):
    parameters = {"form": form, "spread": spread, "noise": 0.01, "damage": 0.02, "frequency_gain": 0.3}
    state = {"parameters": parameters, "lexicon": lexicons.Lexicon.from_frame(TINY).to_state()}
    network = LexicalNetwork.from_state(LexicalNetwork.upgraded(state, 1))
    assert network.recognize(["cats"])["cycles"][0] == pytest.approx(recognised, abs=1e-9)
    assert network.produce(["cats"])["cycles"][0] == pytest.approx(produced, abs=1e-9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda n: n.with_parameters(coding="bigrams"), "coding must be one of"),
        (lambda n: n.with_parameters(defaults="old"), "defaults must be one of"),
        (lambda n: n.with_parameters(bias=0.1), "bias must be at most 0"),
        (lambda n: n.decide(["cat"], prime="prime"), "no column 'prime'"),
        (lambda n: n.decide(["cat"], prime_cycles=5), "needs a column of primes"),
        (lambda n: n.decide(["cat"], prime="word", prime_cycles=-1), "prime_cycles must be a whole"),
        (lambda n: n.decide(pd.DataFrame({"word": ["cat"], "prime": ["c%t"]}), prime="prime"), "row 1.*'%'"),
        (lambda n: n.time_courses("cat", "cab"), "list of words"),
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
