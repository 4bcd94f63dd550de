import copy
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from tests.networks import window_oracle as oracle
from wordsim._kernels.align import Words
from wordsim.errors import DivergenceError, InputError
from wordsim.networks.window import Lessons, Menu, Spellings, WindowNetwork, search

# Five letters. The last has more options than a vector holds, and chunk 5 says what 1 and then 2 say.
OPTIONS = [[0, 1, 2], [0, 1, 5], [0, 2, 3, 4], [0, 6], list(range(21))]
SOUNDS = [(), (1,), (2,), (3,), (4,), (1, 2), *((sound,) for sound in range(6, 21))]
MENU = Menu(
    np.concatenate(OPTIONS, dtype=np.int32),
    np.cumsum([0, *map(len, OPTIONS)], dtype=np.int32),
    np.array([0, 0, 0, 1, 1, 0, 2] + [0, 1] * 7, np.int32),
    np.arange(21) == 4,
    np.array([[100 ** len(said), sum(s * 100**k for k, s in enumerate(said))] for said in SOUNDS], np.uint64),
)
GROUPS = 40


def make_network(hidden=40, seed=1, **changes):
    plain = {"rate": 0.03, "init_range": 0.2, "acuity": 0.8, "dropout": 0.0, "noise": 0.0, "push": 0.0}
    rates = {"output_rate": 0.5, "group_rate": 3.0, "push_epochs": 2}
    network = WindowNetwork(len(OPTIONS), GROUPS, hidden, len(SOUNDS), seed=seed, **plain | rates | changes)
    groups = network.layers["groups"].values
    groups[...] = np.random.default_rng(seed).normal(0, 0.1, groups.shape)
    return network


def make_lessons(lengths=(1, 3, 0, 16, 7, 4), alphabet=5, tolerance=0.0, decay=0.0):
    random, count = np.random.default_rng(0), sum(lengths)
    letters = random.integers(alphabet, size=count, dtype=np.int32)
    chunks = np.array([random.choice(OPTIONS[letter]) for letter in letters], np.int32)
    groups = random.integers(-10, GROUPS, (count, len(make_network().group_kinds)), np.int32).clip(-1)
    offsets = np.cumsum([0, *lengths], dtype=np.int64)
    spellings = Spellings(MENU, letters, offsets, groups, chunks, random.random(count, np.float32))
    # Chunks 3 and 4 differ in stress, which some targets leave open.
    targets = np.stack([chunks, chunks + 1 + (chunks == 3)], axis=1, dtype=np.int32)
    return Lessons(spellings, targets, tolerance, decay)


def assert_learns_as_the_oracle(every_isa, network, lessons):
    order = np.random.default_rng(1).integers(len(lessons), size=12)
    expected, learned = oracle.after_epoch(network, lessons, order, network.rate)
    results = every_isa(lambda: oracle.weights_of(copy.copy(network).train(lessons, [(order, network.rate)])))
    for found in results.values():
        for layer, wanted, plain in zip(found, expected, results["plain"], strict=True):
            np.testing.assert_allclose(layer, wanted, atol=2e-5)
            np.testing.assert_array_equal(layer, plain)
    return learned


@pytest.mark.parametrize("hidden", [1, 7, 40, 200])
def test_training_matches_the_oracle(every_isa, hidden):
    assert assert_learns_as_the_oracle(every_isa, make_network(hidden), make_lessons()) == 1


def test_dropout_support_decay_and_tolerance_match_the_oracle(every_isa):
    network, lessons = make_network(dropout=0.3, push=5.0), make_lessons(tolerance=0.5, decay=0.1)
    network.train(lessons, [(np.arange(6).repeat(3), 0.03)])
    assert 0.1 < assert_learns_as_the_oracle(every_isa, network, lessons) < 0.9


def test_noise_and_removed_connections_match_the_oracle(every_isa):
    network = make_network(noise=0.2)
    for name in ("hidden", "groups", "output"):
        layer = network.layers[name]
        layer.remove(np.random.default_rng(2).random(layer.values.shape) < 0.3)
    assert_learns_as_the_oracle(every_isa, network, make_lessons())


def test_a_step_follows_finite_differences_of_the_surprisal():
    network, lessons = make_network(output_rate=1.0, group_rate=1.0), make_lessons([9])
    lessons = replace(lessons, targets=lessons.targets[:, :1] + np.array([0, 1], np.int32))
    before, rate, said = oracle.weights_of(network), 2e-4, list(lessons.targets[:, 0])
    after = oracle.weights_of(copy.copy(network).present(lessons, rate))
    patterns = [oracle.Pattern(network, lessons.spellings, 0, place, said[place + 1 :]) for place in range(9)]

    def surprisal(layer, shift):
        weights = [each + shift if number == layer else each for number, each in enumerate(before)]
        chances = [
            each.forward(weights)[1][each.options == chunk]
            for each, chunk in zip(patterns, said, strict=True)
        ]
        return -np.log(chances).sum()

    for layer, (old, new) in enumerate(zip(before, after, strict=True)):
        direction = (new - old) / np.linalg.norm(new - old)
        slope = (surprisal(layer, 1e-6 * direction) - surprisal(layer, -1e-6 * direction)) / 2e-6
        assert np.linalg.norm(new - old) / rate == pytest.approx(-slope, rel=0.01)


@pytest.mark.parametrize("members", [1, 3])
def test_the_search_finds_what_listing_every_path_finds(every_isa, members):
    networks = [make_network(20 + seed, seed, init_range=0.5) for seed in range(members)]
    spellings = make_lessons([4, 0, 1, 3], alphabet=4).spellings
    spellings.letters[:4] = [0, 1, 0, 2]
    free = np.tile(np.array([0, 21], np.int32), (8, 1))
    results = every_isa(lambda: search(networks, spellings, free, 120))
    for other in results.values():
        np.testing.assert_equal(tuple(other), tuple(results["plain"]))
    found = results["plain"]
    assert np.isnan(found.probabilities[:, 1]).all()
    for item in (0, 2, 3):
        paths, readings = oracle.every_path(networks, spellings, item), defaultdict(float)
        for path, chances in paths.items():
            readings[sum((SOUNDS[chunk] for chunk in path), ())] += chances.prod()
        assert item or len(readings) < len(paths)
        probabilities = found.probabilities[:, item]
        expected = sorted(readings.values(), reverse=True)
        np.testing.assert_allclose(probabilities[~np.isnan(probabilities)], expected, rtol=1e-4)
        own = spellings.letters_of(slice(item, item + 1))
        chances = paths[tuple(found.chunks[0, own].tolist())]
        np.testing.assert_allclose(found.surprisals[0, own], -np.log(chances), rtol=1e-4)


def test_a_sure_letter_keeps_a_surprisal_above_zero():
    network, spellings = make_network(), make_lessons([1], alphabet=1).spellings
    network.layers["output"].values[...] = 0
    network.layers["output bias"].values[0, 1] = 60
    found = search([network], spellings, np.array([[0, 21]], np.int32), 1)
    assert found.surprisals.item() == pytest.approx(2 * np.exp(-60), rel=1e-4, abs=0)


def test_activations_match_the_oracle():
    network, lessons = make_network(), make_lessons([16])
    chunks, bounds = lessons.spellings.pushed, np.arange(17)
    found = {layer: network.activations(layer, lessons.spellings, chunks, bounds) for layer in network.units}
    for place in range(16):
        pattern = oracle.Pattern(network, lessons.spellings, 0, place, list(chunks[place + 1 :]))
        hidden, chances = pattern.forward(oracle.weights_of(network))
        np.testing.assert_allclose(found["input"][place, :-GROUPS], pattern.inputs[1:], atol=1e-6)
        np.testing.assert_allclose(found["hidden"][place], hidden, atol=1e-5)
        np.testing.assert_allclose(found["sound"][place, pattern.options], chances, atol=1e-5)


def test_divergence_is_reported_and_foreign_examples_are_refused():
    network, lessons = make_network(), make_lessons()
    with pytest.raises(DivergenceError):
        network.train(lessons, [(np.arange(6), 1e30)])
    assert network.epochs_ == 0
    foreign = replace(lessons.spellings, groups=lessons.spellings.groups + 1)
    for examples in (replace(lessons, spellings=foreign), [1, 2]):
        with pytest.raises(InputError, match="examples must come from"):
            network.present(examples)


def alignments(letters, phonemes, longest):
    if not letters:
        return [] if phonemes else [()]
    sizes = range(min(longest, phonemes) + 1)
    return [(*rest, size) for size in sizes for rest in alignments(letters - 1, phonemes - size, longest)]


@pytest.mark.parametrize(("length", "phonemes"), [(1, 1), (1, 4), (2, 6), (5, 3), (4, 7)])
def test_the_aligner_counts_and_chooses_as_listing_every_alignment_does(length, phonemes):
    random = np.random.default_rng(length)
    letters = random.integers(3, size=length, dtype=np.int32)
    chunks = random.integers(1, 9, (phonemes, 4), np.int32)
    weights, costs = random.random((3, 9)), random.integers(10**6, size=(3, 9), dtype=np.int32)
    cells = {
        sizes: (letters, np.where(sizes, chunks[np.cumsum(sizes) - 1, sizes], 0))
        for sizes in alignments(length, phonemes, 3)
    }
    expected, total = np.zeros((3, 9)), sum(weights[pairs].prod() for pairs in cells.values())
    for pairs in cells.values():
        np.add.at(expected, pairs, weights[pairs].prod() / total)

    words = Words(letters, np.array([0, length], np.int64), chunks, np.array([0, phonemes], np.int64))
    counts, sizes = np.zeros((3, 9)), np.full(length, -1, np.int32)
    words.count(0, 1, weights, counts)
    words.align(0, 1, costs, sizes)
    np.testing.assert_allclose(counts, expected, atol=1e-12)
    if cells:
        assert costs[cells[tuple(sizes.tolist())]].sum() == min(
            costs[pairs].sum() for pairs in cells.values()
        )
    else:
        assert (sizes == -1).all()


def test_the_aligner_does_not_underflow_on_a_long_word():
    bounds = np.array([0, 1000], np.int64)
    words, counts = (
        Words(np.zeros(1000, np.int32), bounds, np.ones((1000, 3), np.int32), bounds),
        np.zeros((1, 2)),
    )
    words.count(0, 1, np.full((1, 2), 1e-3), counts)
    assert counts.sum() == pytest.approx(1000)
