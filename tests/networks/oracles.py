"""The two learning rules in plain float64 NumPy, with no shortcuts."""

import numpy as np

FEEDFORWARD = ("hidden_weights", "hidden_bias", "output_weights", "output_bias")
RECURRENT = ("input_weights", "hidden_bias", "context_weights", "output_weights", "output_bias")


def weights_of(network, names):
    return [getattr(network, name).astype(float) for name in names]


def logistic(net):
    return np.exp(-np.logaddexp(0, -net))


def feedforward(weights, pattern):
    w, b, v, c = weights
    hidden = logistic(pattern @ w + b)
    return hidden, logistic(hidden @ v + c)


def feedforward_loss(weights, pattern, target, loss):
    _, out = feedforward(weights, pattern)
    if loss == "squared":
        return ((target - out) ** 2).sum() / 2
    return -(target * np.log(out) + (1 - target) * np.log(1 - out)).sum()


def feedforward_descent(weights, pattern, target, loss):
    hidden, out = feedforward(weights, pattern)
    delta = (target - out) * (out * (1 - out) if loss == "squared" else 1)
    back = (weights[2] @ delta) * hidden * (1 - hidden)
    return [np.outer(pattern, back), back, np.outer(hidden, delta), delta]


def recurrent(weights, sequence, features, output):
    w, b, u, v, c = weights
    states = [np.zeros(len(b))]
    for symbol in [0, *sequence]:
        states.append(logistic(features[symbol] @ w + b + states[-1] @ u))
    states = np.array(states)
    net = states[1:] @ v + c
    if output == "logistic":
        return states, logistic(net)
    return states, np.exp(net - np.logaddexp.reduce(net, axis=1, keepdims=True))


def recurrent_loss(weights, sequence, features, output):
    _, out = recurrent(weights, sequence, features, output)
    target = np.eye(len(features))[[*sequence, 0]]
    return ((target - out) ** 2).sum() / 2 if output == "logistic" else -(target * np.log(out)).sum()


def recurrent_descent(weights, sequence, features, output):
    _, _, u, v, _ = weights
    states, out = recurrent(weights, sequence, features, output)
    delta = (np.eye(len(features))[[*sequence, 0]] - out) * (out * (1 - out) if output == "logistic" else 1)
    back = np.zeros_like(states)
    for t in reversed(range(len(delta))):
        back[t] = (v @ delta[t] + u @ back[t + 1]) * states[t + 1] * (1 - states[t + 1])
    back = back[:-1]
    inputs = features[[0, *sequence]]
    return [inputs.T @ back, back.sum(0), states[:-1].T @ back, states[1:].T @ delta, delta.sum(0)]


def train(weights, descent, order, rate, momentum):
    """One update with momentum for each item of `order`, starting from zero momentum."""
    weights = [w.copy() for w in weights]
    changes = [np.zeros_like(w) for w in weights]
    for item in order:
        for w, change, step in zip(weights, changes, descent(weights, item), strict=True):
            change *= momentum
            change += rate * step
            w += change
    return weights


def finite_differences(loss, weights, step=1e-6):
    """Minus the gradient of `loss`, by central differences."""
    slopes = [np.zeros_like(w) for w in weights]
    for w, slope in zip(weights, slopes, strict=True):
        for at in np.ndindex(w.shape):
            middle = w[at]
            w[at] = middle - step
            below = loss(weights)
            w[at] = middle + step
            slope[at] = (below - loss(weights)) / (2 * step)
            w[at] = middle
    return slopes


def assert_close(found, expected, tolerance):
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)
