"""Small models that tests of every kind of model share."""

import numpy as np

import wordsim as ws


def small_lexicon():
    english = ws.lexicons.english()
    return english.take(np.arange(0, len(english), 25))


def learners():
    return [
        ws.ReadingModel(hidden=17),
        ws.ReadingModel(hidden=9, coding="onset-vowel-coda"),
        ws.PhonotacticModel(hidden=17),
        ws.PhonotacticModel(hidden=9, output="softmax", features="phonetic"),
    ]


def weights_and_momentum(model):
    network = getattr(model, "network_", model)
    return np.concatenate([layer.planes[:2, :, : layer.columns].ravel() for layer in network.layers.values()])


def same_weights(one, other):
    return np.array_equal(weights_and_momentum(one), weights_and_momentum(other))
