"""Both loops, with all their shortcuts, against the dense equations."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from tests.interactive.oracle import build, deviates_of, random_network, read_out, simulate
from wordsim.networks.interactive import Input, Lead, Luce, Sigmoid, Threshold

CYCLES = 25
seeds = st.integers(0, 10**6)


def assert_equals_dense(run, row, history, rule):
    np.testing.assert_allclose(run.traces[row], np.hstack(list(history.values())), rtol=0, atol=1e-9)
    readouts, time = read_out(rule, history)
    np.testing.assert_allclose(run.readouts[row], readouts, rtol=0, atol=1e-9)
    # Round inputs can land exactly on a round criterion, where rounding decides.
    if np.abs(readouts - rule.criterion).min() > 1e-9:
        np.testing.assert_allclose(run.cycles[row], time, rtol=0, atol=1e-7)
        assert (run.winners[row] < 0) == np.isnan(time)
        if not np.isnan(time) and not hasattr(rule, "pattern"):
            final = history[rule.layer][int(np.ceil(time))]
            best = final.max() if rule.units is None else final[rule.units].max()
            assert final[run.winners[row]] == pytest.approx(best, abs=1e-9)


@settings(max_examples=150)
@given(seeds)
def test_trials_follow_the_dense_equations(seed):
    layers, projections, inputs, rule = random_network(seed)
    trials = [inputs, inputs[:1], [], inputs[1:]]
    numbered = [dataclasses.replace(one, trial=k) for k, trial in enumerate(trials) for one in trial]
    network = build(layers, projections)
    run = network.run(numbered, CYCLES, until=rule, record=list(layers))
    for row, trial in enumerate(trials):
        history = simulate(layers, projections, trial, CYCLES)
        assert_equals_dense(run, row, history, rule)
        for name, states in history.items():
            assert run.activity[name][row] == pytest.approx(
                np.maximum(states[:-1], 0).sum() / CYCLES, abs=1e-9
            )
    np.testing.assert_array_equal(network.run(numbered, CYCLES, until=rule).cycles, run.cycles)


def random_settings(layers, projections, count):
    """A table of settings, and the layers and projections that each row stands for."""
    rng, table = np.random.default_rng(0), {}
    variants = [
        ({n: dict(v) for n, v in layers.items()}, {n: dict(v) for n, v in projections.items()})
        for _ in range(count)
    ]
    for side, (parts, keys) in enumerate(
        [(layers, ["decay", "bias", "inhibition"]), (projections, ["strength", "uniform"])]
    ):
        for name in parts:
            for key in keys:
                table[f"{name}.{key}"] = parts[name][key] * rng.uniform(0.5, 1.5, count) + 1e-5
                for variant, value in zip(variants, table[f"{name}.{key}"], strict=True):
                    variant[side][name][key] = value
            if curve := parts[name].get("sigmoid"):
                curves = [
                    Sigmoid(rng.uniform(10, 30), rng.uniform(0.3, 0.5), curve.from_zero) for _ in variants
                ]
                table[f"{name}.steepness"] = [one.steepness for one in curves]
                table[f"{name}.crossover"] = [one.crossover for one in curves]
                for variant, one in zip(variants, curves, strict=True):
                    variant[0][name]["sigmoid"] = one
    return table, variants


@settings(max_examples=80)
@given(seeds)
def test_sweeps_follow_the_dense_equations(seed):
    layers, projections, inputs, rule = random_network(seed)
    table, variants = random_settings(layers, projections, 37)
    network = build(layers, projections)
    run = network.sweep(table, inputs, CYCLES, until=rule, record=list(layers))
    for row in (0, 15, 16, 36):
        assert_equals_dense(run, row, simulate(*variants[row], inputs, CYCLES), rule)
    stopping = network.sweep(table, inputs, CYCLES, until=rule)
    np.testing.assert_array_equal(stopping.cycles, run.cycles)
    np.testing.assert_array_equal(stopping.winners, run.winners)
    unchanged = network.sweep(
        {"a.decay": [layers["a"]["decay"]]}, inputs, CYCLES, until=rule, record=list(layers)
    )
    assert_equals_dense(unchanged, 0, simulate(layers, projections, inputs, CYCLES), rule)


def lexicon_like(seed, noise=0.0):
    """Many sleeping words that share few letters, so that screening decides which of them wake."""
    rng = np.random.default_rng(seed)
    words, length, alphabet = (
        int(rng.choice([64, 1024, 1500])),
        int(rng.choice([3, 8, 40])),
        int(rng.choice([3, 9])),
    )
    letters = rng.integers(alphabet, size=(words, length)) + alphabet * np.arange(length)
    has = np.zeros((words, length * alphabet))
    np.put_along_axis(has, letters, rng.uniform(0.8, 1.2, (words, 1)), axis=1)
    curve, scale = Sigmoid(from_zero=True), min(1, 6 / length)
    layers = {
        "form": {"units": has.shape[1], "decay": 0.01, "noise": noise},
        "words": {
            "units": words,
            "decay": 0.01,
            "bias": -0.05,
            "inhibition": 0.04,
            "sigmoid": curve,
            "noise": noise,
        },
    }
    up = {"weights": sparse.csr_array(has.T), "strength": 0.2 * scale, "uniform": -0.12 * scale}
    projections = {
        "up": {"source": "form", "target": "words", **up},
        "down": {"source": "words", "target": "form", "weights": has, "strength": 0.02},
    }
    lag = int(rng.integers(3)) if length < 10 else 0
    return layers, projections, [Input("form", unit, 0.03, 1 + lag * k) for k, unit in enumerate(letters[0])]


@given(seeds)
def test_screening_misses_no_word(seed):
    layers, projections, inputs = lexicon_like(seed)
    rule = Threshold("words", 0.7)
    run = build(layers, projections).run(inputs, CYCLES, until=rule, record=list(layers))
    assert run.traces[0, :, layers["form"]["units"] :].max() > 0
    assert_equals_dense(run, 0, simulate(layers, projections, inputs, CYCLES), rule)


def changing_input(seed):
    """Words that stop at their own rests, under inputs that come and go: units wake, and go back to sleep."""
    rng = np.random.default_rng(seed)
    words, senders = int(rng.choice([70, 1024, 2300])), int(rng.choice([12, 40, 200]))
    has = (rng.random((senders, words)) < rng.uniform(2, 7, words) / senders).astype(float)
    has *= [1, rng.uniform(0.5, 1.5, words), rng.uniform(-0.3, 1.5, has.shape)][rng.integers(3)]
    noise = rng.choice([0, 0, 0.2])
    layers = {
        "form": {"units": senders, "decay": rng.choice([0, 0.05, 0.4]), "noise": noise},
        "words": {
            "units": words,
            "rest": -rng.uniform(0, 0.2, words),
            "minimum": -1,
            "floor_at_rest": True,
            "decay": 0.03,
            "bias": rng.choice([0, -0.02]),
            "inhibition": 0.005,
            "sigmoid": Sigmoid(from_zero=True),
            "noise": noise,
        },
    }
    up = {"weights": sparse.csr_array(has), "strength": 0.15, "uniform": -rng.choice([0.01, 0.04, 0.08])}
    projections = {"up": {"source": "form", "target": "words", **up}}
    if not rng.integers(3):
        projections["down"] = {"source": "words", "target": "form", "weights": has.T, "strength": 0.01}
    inputs = [Input("words", int(rng.integers(words)), 0.05, 3, 6)]
    for first in rng.integers(1, CYCLES - 8, 4):
        units = np.flatnonzero(has[:, rng.integers(words)]) if rng.integers(8) else np.arange(senders)
        inputs.append(Input("form", units, rng.uniform(0.1, 0.5), first, first + rng.integers(2, 12)))
    return layers, projections, inputs


@settings(max_examples=80)
@given(seeds, st.sampled_from([Threshold("words", 0.4), Threshold("words", 0.4), Lead("words", 0.2)]))
def test_words_that_wake_and_sleep_follow_the_dense_equations(seed, rule):
    layers, projections, inputs = changing_input(seed)
    # The first trial leaves the working memory as it must not be found.
    numbered = [*inputs[::-2], *(dataclasses.replace(one, trial=1) for one in inputs)]
    run = build(layers, projections).run(numbered, CYCLES, until=rule, record=list(layers), jobs=1)
    history = simulate(layers, projections, inputs, CYCLES, deviates_of(layers, 1, trial=1))
    assert_equals_dense(run, 1, history, rule)
    peaks = history["words"][: 1 + int(np.ceil(np.nan_to_num(run.cycles[1], nan=CYCLES)))].max(axis=0)
    risen = np.sort(peaks[peaks > layers["words"]["rest"] + 1e-12])[::-1][:2]
    np.testing.assert_allclose(peaks[run.strongest[1, : len(risen)]], risen, rtol=0, atol=1e-9)


@given(seeds, st.sampled_from([(Threshold, 0.3), (Lead, 0.05), (Luce, 0.2)]))
def test_a_rule_reads_several_layers_as_one_pool(seed, kind):
    layers, projections, inputs, _ = random_network(seed)
    run = build(layers, projections).run(
        inputs, CYCLES, until=kind[0](list(layers), kind[1]), record=list(layers)
    )
    pooled = np.hstack(list(simulate(layers, projections, inputs, CYCLES).values()))
    assert_equals_dense(run, 0, {"all": pooled}, kind[0]("all", kind[1]))


def test_noise_is_part_of_the_equations():
    layers, projections, inputs = lexicon_like(4, noise=0.1)
    deviates = deviates_of(layers, 7)
    rule = Threshold("words", 0.7)
    run = build(layers, projections).run(inputs, CYCLES, until=rule, record=list(layers), seed=7)
    assert_equals_dense(run, 0, simulate(layers, projections, inputs, CYCLES, deviates), rule)


@pytest.mark.parametrize("seed", range(12))
def test_every_instruction_set_gives_the_same_bits(every_isa, seed):
    layers, projections, inputs, rule = random_network(seed)
    network, (table, _) = build(layers, projections), random_settings(layers, projections, 5)
    *large, heard = lexicon_like(seed, noise=0.05)
    *changing, spells = changing_input(seed)

    def results():
        runs = [
            network.run(inputs, CYCLES, until=rule, record=list(layers)),
            network.sweep(table, inputs, CYCLES, until=rule, record=list(layers)),
            build(*large).run(heard, CYCLES, record="words"),
            build(*changing).run(spells, CYCLES, record="words"),
        ]
        return b"".join(run.traces.tobytes() + run.readouts.tobytes() for run in runs)

    assert len(set(every_isa(results).values())) == 1
