"""The window network's equations in plain NumPy and double precision, with every input written out."""

from itertools import product

import numpy as np

from wordsim._core.randomness import stream

NAMES = ("hidden", "groups", "output", "output bias")
REACH, FARTHEST, ASIDE, STRETCHES = 5, 12, 3, 4096


def weights_of(network):
    return [network.layers[name].values.astype(float) for name in NAMES]


def inputs(network, menu, word, position, said):
    """The activations of the rows of w. `said` has the chunks to the right, the nearest first."""
    letters, chunks, acuity = network.letters, network.chunks, network.acuity
    window = np.zeros((2 * REACH + 1, letters + 1))
    for place, letter in enumerate([letters, *word, letters], -1):
        if abs(place - position) <= REACH:
            window[place - position + REACH, letter] = acuity ** abs(place - position)
    ends, distances = np.zeros((2, 3, letters)), np.zeros((2, FARTHEST + 1))
    for side, (seen, distance) in enumerate([(word, position), (word[::-1], len(word) - 1 - position)]):
        ends[side, range(len(seen[:3])), seen[:3]] = acuity**ASIDE
        distances[side, min(distance, FARTHEST)] = acuity**ASIDE
    recent, vowels, count = np.zeros((3, chunks)), np.zeros((2, chunks)), np.zeros((7, 2))
    for back, chunk in enumerate(said[:3]):
        recent[back, chunk] = acuity**back
    for back, chunk in enumerate([chunk for chunk in said if menu.vowels[chunk]][:2]):
        vowels[back, chunk] = acuity ** (back + 2)
    count[min(6, menu.vowels[said].sum()), int(menu.stressed[said].any())] = 1
    return np.concatenate([[1], *(part.ravel() for part in (window, ends, distances, recent, vowels, count))])


class Pattern:
    """One letter in one context."""

    def __init__(self, network, spellings, item, position, said, support=0.0):
        menu, first = spellings.menu, spellings.offsets[item]
        word, letter = spellings.letters[first : spellings.offsets[item + 1]], first + position
        self.inputs = inputs(network, menu, word, position, said)
        self.groups = [
            (row, network.acuity**distance, slice(start, start + network.layers["groups"].columns))
            for row, (distance, start) in zip(spellings.groups[letter], network.group_kinds, strict=True)
            if row >= 0
        ]
        self.options = menu.options[menu.offsets[word[position]] : menu.offsets[word[position] + 1]]
        self.push = support * spellings.pushes[letter] * (self.options == spellings.pushed[letter])

    def forward(self, weights, gains=1.0):
        w, v, u, b = weights
        net = self.inputs @ w
        for row, value, band in self.groups:
            net[band] += value * v[row]
        hidden = gains * np.maximum(0, net)
        z = b[0, self.options] + u[self.options] @ hidden + self.push
        return hidden, np.exp(z - z.max()) / np.exp(z - z.max()).sum()

    def descent(self, weights, wanted, gains=1.0, noise=0.0):
        """Minus the gradient of -log(the chance of a `wanted` option)."""
        hidden, chances = self.forward(weights, gains)
        deltas = wanted * chances / chances[wanted].sum() - (chances + noise)
        errors = gains * (hidden > 0) * (deltas @ weights[2][self.options])
        w, v, u, b = (np.zeros_like(layer) for layer in weights)
        w += np.outer(self.inputs, errors)
        for row, value, band in self.groups:
            v[row] += value * errors[band]
        u[self.options], b[0, self.options] = np.outer(deltas, hidden), deltas
        return w, v, u, b


def split_mix(state):
    while True:
        bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield bits ^ bits >> 31


def after_epoch(network, lessons, order, rate):
    """The weights after one more epoch, and the share of its patterns that were learned."""
    weights, spellings, learned = weights_of(network), lessons.spellings, []
    intact = [network.layers[name].intact for name in NAMES]
    draws = stream(network.seed, "dropout and noise")
    key = int(draws.randint(2**63, dtype=np.int64))
    size = STRETCHES + max(-(-network.hidden // 16) * 16, network.chunks)
    all_gains = (draws.random_sample(size) >= network.dropout) / (1 - network.dropout)
    all_noise = draws.normal(0, network.noise, size)
    support = network.push * min(1, network.epochs_ / network.push_epochs)
    rates = 1, network.group_rate, network.output_rate, network.output_rate
    for trial, item in enumerate(order, network.trials_):
        numbers, said = split_mix(next(split_mix(key + trial))), []
        for position in reversed(range(np.diff(spellings.offsets)[item])):
            draw, pattern = next(numbers), Pattern(network, spellings, item, position, said, support)
            low, high = lessons.targets[spellings.offsets[item] + position]
            wanted = (low <= pattern.options) & (pattern.options < high)
            gains = all_gains[draw % STRETCHES :][: network.hidden]
            noise = all_noise[draw // STRETCHES % STRETCHES :][: len(wanted)]
            chances = pattern.forward(weights, gains)[1]
            said, miss = [pattern.options[np.argmax(chances * wanted)], *said], chances[~wanted].sum()
            learned.append(((draw >> 40) + 1) / 2**24 * lessons.tolerance <= miss)
            if learned[-1]:
                step = rate * max(1, lessons.tolerance / miss) if lessons.tolerance else rate
                descent = pattern.descent(weights, wanted, gains, noise)
                for layer, change, own_rate, left in zip(weights, descent, rates, intact, strict=True):
                    layer += step * own_rate * change * left
    for layer in (weights[0][1:], weights[1], weights[2]):
        layer /= 1 + lessons.decay * rate * len(order)
    return weights, np.mean(learned)


def every_path(networks, spellings, item):
    """Each way to read a word, as its chunks, with each letter's chance by the networks' mean."""
    menu, word = spellings.menu, spellings.letters[spellings.offsets[item] : spellings.offsets[item + 1]]
    weights = [weights_of(network) for network in networks]

    def chance(position, path):
        patterns = [
            Pattern(network, spellings, item, position, list(path[position + 1 :])) for network in networks
        ]
        chances = np.mean([each.forward(own)[1] for each, own in zip(patterns, weights, strict=True)], axis=0)
        return chances[patterns[0].options == path[position]].item()

    paths = product(
        *(menu.options[menu.offsets[letter] : menu.offsets[letter + 1]].tolist() for letter in word)
    )
    return {path: np.array([chance(position, path) for position in range(len(word))]) for path in paths}
