import copy

import numpy as np
import pytest

from tests.networks.oracles import assert_close, finite_differences, logistic
from wordsim._kernels.srn_gated import MASK_STARTS
from wordsim.errors import InputError
from wordsim.networks import GatedRecurrent, Recurrent

LAYERS = ("input", "gain", "keep", "readout", "context", "output")


def weights_of(network):
    return [network.layers[name].values.astype(float) for name in LAYERS]


def scattered(symbols, hidden, featural=False, **parameters):
    """A network whose gates have left zero, as a trained one's have."""
    random = np.random.default_rng(2)
    features = random.choice([0, 0, 1, -0.5], (symbols, 6)) if featural else None
    network = GatedRecurrent(symbols, hidden, features=features, init_range=0.8 / hidden**0.5, **parameters)
    for name in "gain", "keep", "readout":
        network.layers[name].values[...] = random.uniform(-0.4, 0.4, network.layers[name].values.shape)
    return network


def sequences(symbols, count):
    random = np.random.default_rng(0)
    return [random.integers(1, symbols, (7 * number + 1) % 9).tolist() for number in range(count)]


def forward(weights, network, sequence, masks=None):
    """The equations, one step at a time. `masks` has the context's and the output's for each step."""
    *controls, context, output = weights
    table = np.eye(network.symbols) if network.features is None else network.features
    state = heard = np.zeros(network.hidden)
    offsets = -5 + 8 * np.arange(network.hidden) / network.hidden
    states, probabilities = [], []
    for step, symbol in enumerate([0, *sequence]):
        context_mask, output_mask = masks[step] if masks else (1, 1)
        drive, gain, keep, readout = (np.append([1.0], table[symbol]) @ each for each in controls)
        candidate, keep = np.clip(drive + (1 + gain) * (heard @ context), 0, 20), logistic(keep + offsets)
        state = keep * state + (1 - keep) * candidate
        heard, net = state * context_mask, np.append([1.0], output_mask * (1 + readout) * state) @ output
        states.append(state)
        probabilities.append(np.exp(net - np.logaddexp.reduce(net)))
    return np.array(states), np.array(probabilities)


def surprisal(weights, network, sequence, masks=None):
    probabilities = forward(weights, network, sequence, masks)[1]
    return -np.log(probabilities[np.arange(len(probabilities)), [*sequence, 0]]).sum()


def descent_in(network):
    """Without momentum, Adam's mean is the last gradient."""
    return [-network.layers[name].planes[1, :, : network.layers[name].columns] for name in LAYERS]


@pytest.mark.parametrize(("hidden", "symbols"), [(1, 2), (17, 37), (128, 45), (9, 131)])
@pytest.mark.parametrize("featural", [False, True])
def test_activations_follow_the_equations(every_isa, hidden, symbols, featural):
    network, data = scattered(symbols, hidden, featural), sequences(symbols, 40)
    runs = [forward(weights_of(network), network, sequence) for sequence in data]
    states, outputs = (np.vstack(parts) for parts in zip(*runs, strict=True))
    true = outputs[np.arange(len(outputs)), [symbol for sequence in data for symbol in [*sequence, 0]]]
    results = every_isa(
        lambda: (network.hidden_activations(data), network.predict(data), network.target_activations(data)[1])
    )
    for found in results.values():
        assert_close(found, (states, outputs, true), 1e-5)
        assert_close(found, results["plain"], 0)


@pytest.mark.parametrize("featural", [False, True])
def test_a_batch_gives_the_gradient_through_time_by_finite_differences(featural):
    network, data = scattered(5, 6, featural, dropout=0, momentum=0), sequences(5, 9)
    slopes = finite_differences(
        lambda weights: sum(surprisal(weights, network, sequence) for sequence in data), weights_of(network)
    )
    assert all(np.abs(slope).max() > 0.01 for slope in slopes)
    assert_close(descent_in(network.partial_fit(data)), slopes, 2e-5)


def scrambled(bits):
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits = (bits ^ bits >> shift) * factor % 2**64
    return bits ^ bits >> 31


def test_the_gradient_goes_through_the_dropout():
    network, word = scattered(5, 7, dropout=0.4, momentum=0), [1, 3, 3, 2, 4, 1]
    draws = network._masks()
    assert (draws == 0).mean(axis=1) == pytest.approx([0.2, 0.4], abs=0.03)
    assert draws.mean(axis=1) == pytest.approx([1, 1], abs=0.04)
    starts = [divmod(scrambled(step) % MASK_STARTS**2, MASK_STARTS)[::-1] for step in range(7)]
    masks = [[row[start : start + 7] for row, start in zip(draws, pair, strict=True)] for pair in starts]
    slopes = finite_differences(lambda weights: surprisal(weights, network, word, masks), weights_of(network))
    assert_close(descent_in(network.partial_fit([word])), slopes, 1e-5)


def test_updates_are_adams_with_weight_decay():
    network = scattered(4, 3, dropout=0, momentum=0.6, weight_decay=5, rate=0.05, batch=2)
    data, weights = sequences(4, 5), weights_of(network)
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for done, batch in (2, data[:2]), (4, data[2:4]), (5, data[4:]):
        slopes = finite_differences(
            lambda trial, batch=batch: sum(surprisal(trial, network, each) for each in batch), weights
        )
        for weight, mean, square, slope in zip(weights, means, squares, slopes, strict=True):
            mean += 0.4 * (slope - mean)
            square += len(batch) / done * (slope**2 - square)
            weight *= 1 - 0.05 * 5 * len(batch) / 32
            weight += 0.05 * mean / np.sqrt(square + 1e-4)
    network.train(network.examples(data), [(range(5), 0.05)])
    assert_close(weights_of(network), weights, 1e-5)


@pytest.mark.parametrize(("hidden", "symbols"), [(1, 2), (17, 37), (100, 16), (9, 131)])
def test_training_gives_the_same_bits_on_every_instruction_set(every_isa, hidden, symbols):
    network, data = scattered(symbols, hidden), sequences(symbols, 70)
    results = every_isa(lambda: weights_of(copy.copy(network).partial_fit(data, 2)))
    for found in results.values():
        assert_close(found, results["plain"], 0)


def test_present_updates_after_each_sequence():
    data, batched, single = sequences(5, 6), scattered(5, 4), scattered(5, 4, batch=1)
    batched.present(batched.examples(data))
    single.train(single.examples(data), [(range(6), single.rate)])
    assert_close(weights_of(batched), weights_of(single), 0)
    assert (batched.trials_, batched.epochs_) == (6, 0)


def test_stepping_equals_whole_sequences():
    network, words = scattered(9, 17), np.random.default_rng(1).integers(1, 9, (40, 3))
    context, outputs = None, []
    for symbols in [np.zeros(40, int), *words.T]:
        context, activations = network.step(context, symbols)
        outputs.append(activations)
    assert np.array_equal(np.stack(outputs, 1).reshape(-1, 9), network.predict(words))


def test_no_sequence_is_long_enough_to_overflow():
    network = GatedRecurrent(3, 8)
    network.context_weights = 5
    assert network.hidden_activations([[1] * 1000]).max() == 20


def test_no_sequences_give_no_rows():
    assert GatedRecurrent(4, 3).fit([], 2).predict([]).shape == (0, 4)


@pytest.mark.parametrize("kind", [Recurrent, GatedRecurrent])
def test_a_layer_too_large_to_train_is_refused(kind):
    with pytest.raises(InputError, match=r"hidden=14,000.*past the limit"):
        kind(40, 14_000)
