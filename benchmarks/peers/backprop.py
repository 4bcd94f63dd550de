"""Per-pattern back-propagation with momentum, in full and in float32, as each tool does it best.

A peer takes the weights (bias as row 0), inputs, targets, order, rate and momentum, and returns the weights.
"""

from functools import cache

import numba
import numpy as np
from scipy.linalg import blas

from benchmarks.peers.floats import F, flushed, logistic


@numba.njit(fastmath=True, error_model="numpy")
def _numba_loop(first, second, inputs, targets, order, rate, momentum):
    first_change, second_change = np.zeros_like(first), np.zeros_like(second)
    units, outputs = first.shape[1], second.shape[1]
    hidden, back, delta = np.ones(units + 1, F), np.empty(units + 1, F), np.empty(outputs, F)
    net = np.empty(units, F)
    for item in order:
        pattern, target = inputs[item], targets[item]
        net[:] = 0
        for i in range(len(pattern)):
            if pattern[i]:
                for j in range(units):
                    net[j] += first[i, j]
        for j in range(units):
            hidden[j + 1] = logistic(net[j])
        delta[:] = 0
        for j in range(units + 1):
            sent = hidden[j]
            for k in range(outputs):
                delta[k] += sent * second[j, k]
        for k in range(outputs):
            out = logistic(delta[k])
            delta[k] = rate * (target[k] - out) * out * (F(1) - out)
        # The backward sum and the update share one pass over the weights.
        for j in range(units + 1):
            sent, error, row, changes = hidden[j], F(0), second[j], second_change[j]
            for k in range(outputs):
                weight = row[k]
                error += weight * delta[k]
                change = momentum * changes[k] + sent * delta[k]
                changes[k], row[k] = change, weight + change
            back[j] = error * sent * (F(1) - sent)
        for j in range(units):
            net[j] = back[j + 1]
        for i in range(len(pattern)):
            sent, row, changes = pattern[i], first[i], first_change[i]
            for j in range(units):
                change = momentum * changes[j] + sent * net[j]
                changes[j] = change
                row[j] += change
    return first, second


def with_numba(first, second, inputs, targets, order, rate, momentum):
    with flushed():
        return _numba_loop(first.copy(), second.copy(), inputs, targets, order, F(rate), F(momentum))


def with_numpy(first, second, inputs, targets, order, rate, momentum):
    from scipy.special import expit

    first, second = first.copy(), second.copy()
    first_change, second_change = np.zeros_like(first), np.zeros_like(second)
    hidden = np.ones(len(second), F)
    with flushed():
        for item in order:
            pattern = inputs[item]
            expit(pattern @ first, out=hidden[1:])
            out = expit(hidden @ second)
            delta = (targets[item] - out) * out * (1 - out)
            back = ((second @ delta) * hidden * (1 - hidden))[1:]
            for weights, change, sent, error in (
                (second, second_change, hidden, delta),
                (first, first_change, pattern, back),
            ):
                # One BLAS call decays the change and adds the outer product to it.
                blas.sgemm(rate, error[:, None], sent[None], momentum, change.T, overwrite_c=True)
                blas.saxpy(change.ravel(), weights.ravel())
    return first, second


@cache
def _jax_loop():
    import jax
    import jax.numpy as jnp

    def loop(first, second, inputs, targets, order, rate, momentum):
        def trial(state, item):
            first, second, first_change, second_change = state
            hidden = jnp.concatenate([jnp.ones(1), jax.nn.sigmoid(inputs[item] @ first)])
            out = jax.nn.sigmoid(hidden @ second)
            delta = rate * (targets[item] - out) * out * (1 - out)
            back = ((second @ delta) * hidden * (1 - hidden))[1:]
            first_change = momentum * first_change + jnp.outer(inputs[item], back)
            second_change = momentum * second_change + jnp.outer(hidden, delta)
            return (first + first_change, second + second_change, first_change, second_change), None

        return jax.lax.scan(trial, (first, second, jnp.zeros_like(first), jnp.zeros_like(second)), order)[0][
            :2
        ]

    return jax.jit(loop)


def with_jax(*arguments):
    return [np.asarray(weights) for weights in _jax_loop()(*arguments)]


def with_torch(first, second, inputs, targets, order, rate, momentum):
    import torch

    torch.set_num_threads(1)
    first, second, inputs, targets = map(torch.tensor, (first, second, inputs, targets))
    first_change, second_change = torch.zeros_like(first), torch.zeros_like(second)
    hidden = torch.ones(len(second))
    with flushed(), torch.inference_mode():
        for item in order.tolist():
            pattern = inputs[item]
            torch.sigmoid(pattern @ first, out=hidden[1:])
            out = torch.sigmoid(hidden @ second)
            delta = (targets[item] - out) * out * (1 - out)
            back = ((second @ delta) * hidden * (1 - hidden))[1:]
            second.add_(second_change.addmm_(hidden[:, None], delta[None], beta=momentum, alpha=rate))
            first.add_(first_change.addmm_(pattern[:, None], back[None], beta=momentum, alpha=rate))
    return first.numpy(), second.numpy()


PEERS = {"numba": with_numba, "numpy": with_numpy, "jax": with_jax, "torch": with_torch}
