"""Both loops, with all their shortcuts, against the dense equations."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from tests.interactive.oracle import build, random_network, read_out, simulate
from wordsim._core import randomness
from wordsim.networks.interactive import Input, Sigmoid, Threshold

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


def test_noise_is_part_of_the_equations():
    layers, projections, inputs = lexicon_like(4, noise=0.1)
    key = randomness.stream(7, "noise").randint(0, 2**64, 1, np.uint64)

    def deviates(cycle, name):
        units = np.arange(layers[name]["units"]) + (name == "words") * layers["form"]["units"]
        z = key + (units + (cycle << 32)).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        quarters = (z ^ z >> np.uint64(31)).view(np.uint16).reshape(-1, 4)
        return (quarters.sum(axis=1) - 131070.0) * np.sqrt(3) / 65536

    rule = Threshold("words", 0.7)
    run = build(layers, projections).run(inputs, CYCLES, until=rule, record=list(layers), seed=7)
    assert_equals_dense(run, 0, simulate(layers, projections, inputs, CYCLES, deviates), rule)


@pytest.mark.parametrize("seed", range(12))
def test_every_instruction_set_gives_the_same_bits(every_isa, seed):
    layers, projections, inputs, rule = random_network(seed)
    network, (table, _) = build(layers, projections), random_settings(layers, projections, 5)
    *large, heard = lexicon_like(seed, noise=0.05)

    def results():
        runs = [
            network.run(inputs, CYCLES, until=rule, record=list(layers)),
            network.sweep(table, inputs, CYCLES, until=rule, record=list(layers)),
            build(*large).run(heard, CYCLES, record="words"),
        ]
        return b"".join(run.traces.tobytes() + run.readouts.tobytes() for run in runs)

    assert len(set(every_isa(results).values())) == 1
