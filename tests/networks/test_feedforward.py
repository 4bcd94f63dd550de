import copy
import tracemalloc

import numpy as np
import pytest

from tests.networks import oracles
from tests.networks.oracles import FEEDFORWARD, assert_close, weights_of
from wordsim.errors import DivergenceError, InputError
from wordsim.lexicons import english
from wordsim.networks import FeedForward
from wordsim.reading import ReadingModel

LOSSES = ["squared", "cross-entropy"]


def patterns(count=30, inputs=37, outputs=45, real=False):
    random = np.random.default_rng(0)
    given, wanted = random.random((count, inputs)) < 0.2, random.random((count, outputs)) < 0.3
    if real:
        return given * random.normal(size=given.shape).astype("f4"), random.random(wanted.shape).astype("f4")
    return given, wanted


def expected_after(network, inputs, targets, order, present=None):
    def descent(weights, item):
        steps = oracles.feedforward_descent(weights, inputs[item].astype(float), targets[item], network.loss)
        return steps if present is None else [step * mask for step, mask in zip(steps, present, strict=True)]

    return oracles.train(weights_of(network, FEEDFORWARD), descent, order, network.rate, network.momentum)


def assert_learns_as_the_oracle(every_isa, network, examples, order, expected, tolerance=2e-5):
    results = every_isa(
        lambda: weights_of(copy.copy(network).train(examples, [(order, network.rate)]), FEEDFORWARD)
    )
    for found in results.values():
        assert_close(found, expected, tolerance)
        assert_close(found, results["plain"], 0)


@pytest.mark.parametrize("hidden", [1, 17, 32, 201])
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("real", [False, True])
def test_training_matches_the_oracle(every_isa, hidden, loss, real):
    inputs, targets = patterns(real=real)
    network = FeedForward(37, hidden, 45, loss=loss, rate=0.05 if loss == "squared" else 0.005)
    order = np.random.default_rng(1).integers(len(inputs), size=60)
    expected = expected_after(network, inputs, targets if real else np.where(targets, 0.9, 0.1), order)
    examples = network.examples(inputs, targets, (0.1, 0.9))
    assert_learns_as_the_oracle(every_isa, network, examples, order, expected)


def test_a_trained_reader_with_many_idle_units_matches_the_oracle(every_isa):
    words = english().take(np.arange(0, 3000, 6))
    reader = ReadingModel().fit(words, 40).present([])
    network, (inputs, targets) = reader.network_, reader.encode(words)
    assert (network.hidden_activations(inputs) < 2.0**-21).mean() > 0.2
    order = np.random.default_rng(1).integers(len(inputs), size=60)
    expected = expected_after(network, inputs, np.where(targets, 0.9, 0.1), order)
    examples = network.examples(inputs, targets, (0.1, 0.9))
    assert_learns_as_the_oracle(every_isa, network, examples, order, expected)


@pytest.mark.parametrize("momentum", [0, 0.9, 0.999])
def test_a_row_that_idles_for_thousands_of_trials_catches_up(every_isa, momentum):
    inputs, targets = np.eye(3, dtype=bool), patterns(3, 3, 4)[1]
    network = FeedForward(3, 5, 4, rate=0.02 * (1 - momentum), momentum=momentum)
    order = [0, 2] + [1] * 2500 + [0]
    expected = expected_after(network, inputs, targets, order)
    assert_learns_as_the_oracle(every_isa, network, network.examples(inputs, targets), order, expected, 5e-5)


@pytest.mark.parametrize("hidden", [1, 17, 201])
def test_activations_match_the_oracle(every_isa, hidden):
    inputs, _ = patterns(real=True)
    network = FeedForward(37, hidden, 45, init_range=2)
    expected = oracles.feedforward(weights_of(network, FEEDFORWARD), inputs)
    results = every_isa(lambda: (network.hidden_activations(inputs), network.predict(inputs)))
    for found in results.values():
        assert_close(found, expected, 1e-5)
        assert_close(found, results["plain"], 0)


@pytest.mark.parametrize("loss", LOSSES)
def test_one_update_is_the_gradient_by_finite_differences(loss):
    inputs, targets = patterns(1, 9, 7, real=True)
    network = FeedForward(9, 5, 7, rate=1, loss=loss)
    before = weights_of(network, FEEDFORWARD)
    slopes = oracles.finite_differences(
        lambda w: oracles.feedforward_loss(w, inputs[0], targets[0], loss), before
    )
    after = weights_of(network.partial_fit(inputs, targets), FEEDFORWARD)
    assert_close([a - b for a, b in zip(after, before, strict=True)], slopes, 1e-6)


def test_removed_units_and_connections_stay_removed(every_isa):
    inputs, targets = patterns()
    network = FeedForward(37, 17, 45)
    cut = np.random.default_rng(2).random((17, 45)) < 0.3
    network.remove_connections("output", cut)
    for layer, units in [("input", [0]), ("hidden", [3, 16]), ("output", [44])]:
        network.remove_units(layer, units)
    cut[[3, 16]] = cut[:, 44] = True
    present = [(w != 0) & (w > -100) for w in weights_of(network, FEEDFORWARD)]
    assert np.array_equal(present[2], ~cut)
    expected = expected_after(network, inputs, targets, range(30), present)
    assert_learns_as_the_oracle(every_isa, network, network.examples(inputs, targets), range(30), expected)

    retrained = FeedForward.from_state(network.to_state()).partial_fit(inputs, targets, 3)
    assert not retrained.output_weights[cut].any()
    assert not retrained.hidden_weights[0].any()
    assert retrained.hidden_activations(inputs)[:, [3, 16]].max() < 1e-30
    assert retrained.predict(inputs)[:, 44].max() < 1e-30


def test_present_starts_from_zero_momentum_and_counts_no_epoch():
    inputs, targets = patterns()
    network = FeedForward(37, 17, 45).fit(inputs, targets, 2)
    expected = expected_after(network, inputs, targets, range(5))
    network.present(network.examples(inputs[:5], targets[:5]))
    assert_close(weights_of(network, FEEDFORWARD), expected, 1e-5)
    assert (network.epochs_, network.trials_) == (2, 65)


def test_learns_exclusive_or():
    inputs, targets = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]]
    network = FeedForward(2, 8, 1, rate=0.5).fit(inputs, targets, 1000)
    assert network.predict(inputs).round().tolist() == targets


def test_weights_can_be_written():
    network = FeedForward(2, 3, 1)
    network.output_weights = 0
    network.output_bias[0] = np.log(3)
    assert network.predict([[1, 0]]) == pytest.approx(0.75)
    with pytest.raises(InputError, match="hidden_weights must have shape"):
        network.hidden_weights = np.zeros((3, 2))
    network.hidden_bias[0] = np.nan
    with pytest.raises(DivergenceError):
        network.predict([[1, 0]])


def test_divergence_is_an_error_that_keeps_finite_weights():
    inputs, targets = patterns()
    network = FeedForward(37, 5, 45, rate=1e30, loss="cross-entropy")
    with pytest.raises(DivergenceError, match="Lower rate"):
        network.fit(inputs * 1e30, targets, 5)
    assert all(np.isfinite(w).all() for w in weights_of(network, FEEDFORWARD))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: FeedForward(2, 0, 1), "hidden"),
        (lambda: FeedForward(2, 2.5, 1), "hidden"),
        (lambda: FeedForward(90_000, 90_000, 1), "past the limit"),
        (lambda: FeedForward(2, 2, 1, momentum=1), "momentum"),
        (lambda: FeedForward(2, 2, 1, rate=float("nan")), "rate"),
        (lambda: FeedForward(2, 2, 1, loss="hinge"), "loss"),
        (lambda: FeedForward(2, 2, 1, seed=-1), "seed"),
        (lambda: FeedForward(2, 2, 1).predict([[1, 2, 3]]), "2 columns"),
        (lambda: FeedForward(2, 2, 1).predict([[1, 2], [3]]), "regular array"),
        (lambda: FeedForward(2, 2, 1).predict([["a", "b"]]), "numbers"),
        (lambda: FeedForward(2, 2, 1).predict([[1, 1e300]]), "at most"),
        (lambda: FeedForward(2, 2, 1).fit([[1, 0]], [[1], [0]]), "1 inputs but 2 targets"),
        (lambda: FeedForward(2, 2, 1).fit([[1, 0]], [[2]]), "targets must lie"),
        (lambda: (n := FeedForward(1, 1, 1)).train(n.examples([[1]], [[1]]), [([1], 0.1)]), "at most 0"),
        (lambda: FeedForward(2, 1, 1).present(FeedForward(1, 1, 1).examples([[1]], [[1]])), "2 columns"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("loss", LOSSES)
def test_support_and_decay_match_the_oracle(every_isa, loss):
    inputs, targets = patterns()
    network = FeedForward(37, 17, 45, loss=loss, rate=0.01, weight_decay=0.002)
    support, order = np.linspace(0, 3, len(inputs)), np.arange(len(inputs))
    push = support[:, None] * np.where(targets, 1, -1)

    def descent(weights, item):
        # In the first of four epochs the support is a quarter grown.
        pushed = [*weights[:3], weights[3] + push[item] / 4]
        return oracles.feedforward_descent(pushed, inputs[item].astype(float), targets[item], loss)

    w, b, v, c = oracles.train(weights_of(network, FEEDFORWARD), descent, order, 0.01, network.momentum)
    expected = [w * 0.998**30, b, v * 0.998**30, c]
    examples = network.examples(inputs, targets, support=support, support_epochs=4)
    assert_learns_as_the_oracle(every_isa, network, examples, order, expected)
    w, b, v, c = weights_of(network, FEEDFORWARD)
    wanted = oracles.feedforward([w, b, v, c + push], inputs)[1]
    np.testing.assert_allclose(network.predict(inputs, push), wanted, atol=1e-6)


def test_output_noise_has_its_size_and_spares_the_other_outputs(every_isa):
    def noise(trials_before=0):
        settings = {"rate": 1, "momentum": 0, "init_range": 0, "loss": "cross-entropy"}
        network = FeedForward(1, 1, 5000, output_noise=1.5, noisy_outputs=4000, **settings)
        examples = network.examples([[0]], np.zeros((1, 5000)))
        network.train(examples, [([0], 0)] * trials_before + [([0], 1)])
        # From zero weights every output is a half, and with a zero target the bias moves by minus that.
        return -network.output_bias.astype(float) - 0.5

    first, *others = every_isa(noise).values()
    assert all(np.array_equal(first, other) for other in others)
    assert (first[:4000].mean(), first[:4000].std()) == pytest.approx((0, 1.5), abs=0.06)
    assert np.abs(first[4000:]).max() < 1e-6
    assert abs(np.corrcoef(first[:4000], noise(1)[:4000])[0, 1]) < 0.05


def test_a_stored_network_that_claims_huge_layers_is_refused_before_they_are_made():
    state = FeedForward(2, 3, 1).to_state()
    state["parameters"].update(inputs=10_000, hidden=10_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="hidden weights have shape"):
        FeedForward.from_state(state)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6
