"""Small models that tests of every kind of model share."""

import numpy as np

import wordsim as ws


def small_lexicon():
    english = ws.lexicons.english()
    return english.take(np.arange(0, len(english), 25))


def learners():
    return [
        ws.ReadingModel(hidden=17, coding="triples"),
        ws.ReadingModel(hidden=9, coding="onset-vowel-coda"),
        ws.PhonotacticModel(hidden=17, output="logistic"),
        ws.PhonotacticModel(hidden=9, output="softmax", features="phonetic"),
        ws.ReadingModel(hidden=17, coding="window"),
        ws.PhonotacticModel(hidden=17),
    ]


def weights_and_momentum(model):
    network = getattr(model, "network_", model)
    return np.concatenate([layer.planes[:2, :, : layer.columns].ravel() for layer in network.layers.values()])


def same_weights(one, other):
    return np.array_equal(weights_and_momentum(one), weights_and_momentum(other))


def answers(model):
    """Some numbers that a model of any kind gives."""
    if model.kind == "feedforward":
        found = model.predict(np.eye(2))
    elif model.kind.endswith("recurrent"):
        found = model.predict([[1, 2]])
    elif model.kind == "interactive":
        found = model.run(ws.networks.Input("a", "x", 0.2), 10, record="b").traces
    elif model.kind == "lexical":
        found = model.activity(model.lexicon.words[:5])["activity"]
    else:
        found = model.score(model.lexicon_.to_frame().head(5)).select_dtypes("float").dropna(axis=1)
    return np.asarray(found).ravel().tolist()
