import copy

import numpy as np
import pytest

from tests.networks import oracles
from tests.networks.oracles import RECURRENT, assert_close, weights_of
from wordsim.errors import InputError
from wordsim.networks import Recurrent, Sequences

OUTPUTS = ["logistic", "softmax"]


def sequences(symbols, count=30):
    random = np.random.default_rng(0)
    # The kernel takes up to six steps at a time, and an empty sequence has momentum but no context.
    return [random.integers(1, symbols, (7 * number + 1) % 15).tolist() for number in range(count)]


def features_for(symbols):
    return np.random.default_rng(3).choice([0, 0, 1, -0.5], (symbols, 6))


def table_of(network):
    return np.eye(network.symbols) if network.features is None else network.features.astype(float)


def assert_learns_as_the_oracle(every_isa, network, data):
    def descent(weights, sequence):
        return oracles.recurrent_descent(weights, sequence, table_of(network), network.output)

    expected = oracles.train(weights_of(network, RECURRENT), descent, data, network.rate, network.momentum)
    results = every_isa(lambda: weights_of(copy.copy(network).present(network.examples(data)), RECURRENT))
    for found in results.values():
        assert_close(found, expected, 3e-5)
        assert_close(found, results["plain"], 0)


@pytest.mark.parametrize(("hidden", "symbols"), [(1, 2), (17, 37), (40, 16), (80, 45), (201, 7), (9, 131)])
@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("featural", [False, True])
def test_training_matches_the_oracle(every_isa, hidden, symbols, output, featural):
    features = features_for(symbols) if featural else None
    network = Recurrent(symbols, hidden, output=output, features=features, rate=0.01, init_range=0.4)
    assert_learns_as_the_oracle(every_isa, network, sequences(symbols))


@pytest.mark.parametrize("output", OUTPUTS)
def test_trained_weights_and_rare_symbols_match_the_oracle(every_isa, output):
    network = Recurrent(12, 17, output=output, rate=0.02).fit(sequences(12), 100)
    assert_learns_as_the_oracle(every_isa, network, [[11, 11, 10], *[[1, 2]] * 1100, [10]])


@pytest.mark.parametrize("hidden", [1, 17, 201])
@pytest.mark.parametrize("output", OUTPUTS)
def test_activations_match_the_oracle(every_isa, hidden, output):
    network, data = Recurrent(21, hidden, output=output, init_range=0.5), sequences(21)
    runs = [oracles.recurrent(weights_of(network, RECURRENT), s, np.eye(21), output) for s in data]
    states, outputs = np.vstack([run[0][1:] for run in runs]), np.vstack([run[1] for run in runs])
    true = outputs[np.arange(len(outputs)), [symbol for s in data for symbol in [*s, 0]]]
    results = every_isa(
        lambda: (network.hidden_activations(data), network.predict(data), *network.target_activations(data))
    )
    for found in results.values():
        assert_close(found, (states, outputs, true, true / outputs.sum(1)), 5e-6)
        assert_close(found, results["plain"], 0)


def test_softmax_survives_net_inputs_far_from_zero(every_isa):
    network = Recurrent(3, 2, output="softmax", init_range=0)
    network.output_bias = [-500, -500, -500 + np.log(2)]
    for found in every_isa(lambda: network.predict([[]])).values():
        assert_close(found, [[0.25, 0.25, 0.5]], 1e-4)


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("featural", [False, True])
def test_one_update_is_the_gradient_through_time_by_finite_differences(output, featural):
    features = features_for(5) if featural else None
    network = Recurrent(5, 4, output=output, features=features, rate=1, init_range=2)
    word, before = [1, 3, 3, 2, 4, 1], weights_of(network, RECURRENT)
    slopes = oracles.finite_differences(
        lambda w: oracles.recurrent_loss(w, word, table_of(network), output), before
    )
    after = weights_of(network.partial_fit([word]), RECURRENT)
    assert_close([a - b for a, b in zip(after, before, strict=True)], slopes, 2e-6)


def test_stepping_equals_whole_sequences():
    network, words = Recurrent(9, 17, init_range=1), [[3, 1, 8], [2, 2, 5]]
    context, outputs = None, []
    for symbols in [(0, 0), *zip(*words, strict=True)]:
        context, activations = network.step(context, symbols)
        outputs.append(activations)
    assert np.array_equal(np.stack(outputs, 1).reshape(8, 9), network.predict(words))


def test_no_sequences_give_no_rows():
    assert Recurrent(4, 3).fit([], 2).predict([]).shape == (0, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Recurrent(4, 3, output="tanh"), "output"),
        (lambda: Recurrent(4, 3, features=np.ones((3, 2))), "features must have 4 rows"),
        (lambda: Recurrent(4, 3).predict([[1, 4]]), "at most 3"),
        (lambda: Recurrent(4, 3).predict([[0]]), "boundary"),
        (lambda: Recurrent(4, 3).predict([[1.5]]), "whole numbers"),
        (lambda: Recurrent(4, 3).predict([1, 2]), "list of lists"),
        (lambda: Recurrent(4, 3).predict([[1] * 5000]), "past the limit"),
        (lambda: Recurrent(4, 3).predict(Sequences(np.array([1]), np.array([0, 2]))), "offsets"),
        (lambda: Recurrent(4, 3).predict(Sequences(np.array([1]), np.array([1, 0]))), "offsets"),
        (lambda: Recurrent(4, 3).step(np.zeros((1, 2)), [0]), "context"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
