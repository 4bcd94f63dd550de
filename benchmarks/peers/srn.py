"""The logistic recurrent network, with back-propagation through time and one update a word, in float32.

A peer takes the weights (input, hidden bias, context, output, output bias), the words between boundaries
as rows of a padded table, their numbers of steps, the order, each trial's rate and the momentum. It returns
the weights.
"""

from functools import cache

import numba
import numpy as np

from benchmarks.peers.floats import F, flushed, logistic


@numba.njit(fastmath=True, error_model="numpy", inline="always")
def _coast(weights, changes, momentum):
    """Applies the changes, and decays them for the next word, whose gradient is then added in place."""
    flat, steps = weights.ravel(), changes.ravel()
    for i in range(len(flat)):
        flat[i] += steps[i]
        steps[i] *= momentum


@cache
def _numba_loop(units, symbols):
    # The sizes are compile-time constants, so that LLVM unrolls the short rows.
    @numba.njit(fastmath=True, error_model="numpy")
    def loop(w, b, u, v, c, words, lengths, order, rates, momentum):
        dw, db, du, dv, dc = (
            np.zeros_like(w),
            np.zeros_like(b),
            np.zeros_like(u),
            np.zeros_like(v),
            np.zeros_like(c),
        )
        states, deltas = np.zeros((words.shape[1], units), F), np.empty((words.shape[1], symbols), F)
        net, out, back, later = (
            np.empty(units, F),
            np.empty(symbols, F),
            np.empty(units, F),
            np.empty(units, F),
        )
        for trial in range(len(order)):
            word, steps, rate = words[order[trial]], lengths[order[trial]], rates[trial]
            for t in range(steps):
                symbol = word[t]
                for j in range(units):
                    net[j] = w[symbol, j] + b[j]
                if t:
                    for i in range(units):
                        sent = states[t, i]
                        for j in range(units):
                            net[j] += sent * u[i, j]
                for j in range(units):
                    states[t + 1, j] = logistic(net[j])
                for k in range(symbols):
                    out[k] = c[k]
                for j in range(units):
                    sent = states[t + 1, j]
                    for k in range(symbols):
                        out[k] += sent * v[j, k]
                for k in range(symbols):
                    a = logistic(out[k])
                    deltas[t, k] = rate * (F(k == word[t + 1]) - a) * a * (F(1) - a)
            for t in range(steps - 1, -1, -1):
                for j in range(units):
                    sent, error = states[t + 1, j], F(0)
                    for k in range(symbols):
                        error += v[j, k] * deltas[t, k]
                        dv[j, k] += sent * deltas[t, k]
                    if t < steps - 1:
                        for i in range(units):
                            error += u[j, i] * later[i]
                            du[j, i] += sent * later[i]
                    back[j] = error * sent * (F(1) - sent)
                for k in range(symbols):
                    dc[k] += deltas[t, k]
                symbol = word[t]
                for j in range(units):
                    dw[symbol, j] += back[j]
                    db[j] += back[j]
                    later[j] = back[j]
            _coast(w, dw, momentum)
            _coast(b, db, momentum)
            _coast(u, du, momentum)
            _coast(v, dv, momentum)
            _coast(c, dc, momentum)
        return w, b, u, v, c

    return loop


def with_numba(weights, words, lengths, order, rates, momentum):
    loop = _numba_loop(*weights[3].shape)
    with flushed():
        return loop(*(w.copy() for w in weights), words, lengths, order, rates, F(momentum))


def _descent(xp, sigmoid, weights, word, live, scan):
    """Minus the gradient for one word, in JAX or PyTorch. `word` is one-hot; `live` is 0 on padding."""
    w, b, u, v, c = weights
    states = scan(lambda state, net: sigmoid(net + state @ u), xp.zeros_like(b), word[:-1] @ w + b, False)
    out = sigmoid(states @ v + c)
    delta = (word[1:] - out) * out * (1 - out) * live
    errors_and_slopes = xp.stack([delta @ v.T, states * (1 - states)], 1)
    back = scan(lambda later, row: (row[0] + u @ later) * row[1], xp.zeros_like(b), errors_and_slopes, True)
    return word[:-1].T @ back, back.sum(0), states[:-1].T @ back[1:], states.T @ delta, delta.sum(0)


@cache
def _jax_loop(pooled):
    import jax
    import jax.numpy as jnp

    def scan(step, start, rows, reverse):
        return jax.lax.scan(
            lambda state, row: (step(state, row),) * 2, start, rows, reverse=reverse, unroll=True
        )[1]

    def loop(weights, words, lengths, order, rates, momentum):
        def trial(state, item_and_rate):
            (weights, changes), (item, rate) = state, item_and_rate
            word = jax.nn.one_hot(words[item], len(weights[4]))
            live = rate * (jnp.arange(words.shape[1] - 1) < lengths[item])[:, None]
            steps = _descent(jnp, jax.nn.sigmoid, weights, word, live, scan)
            changes = [momentum * change + step for change, step in zip(changes, steps, strict=True)]
            return ([w + change for w, change in zip(weights, changes, strict=True)], changes), None

        return jax.lax.scan(trial, (weights, [jnp.zeros_like(w) for w in weights]), (order, rates))[0][0]

    return jax.jit(jax.vmap(loop, (0, None, None, 0, None, None)) if pooled else loop)


def with_jax(weights, words, lengths, order, rates, momentum):
    """With one row of `order` for each network, and their weights stacked, this is `vmap` over a pool."""
    return [
        np.asarray(w) for w in _jax_loop(order.ndim == 2)(weights, words, lengths, order, rates, momentum)
    ]


def with_torch(weights, words, lengths, order, rates, momentum):
    import torch

    def scan(step, state, rows, reverse):
        states = [state := step(state, row) for row in (rows.flip(0) if reverse else rows)]
        return torch.stack(states[::-1] if reverse else states)

    torch.set_num_threads(1)
    weights = [torch.tensor(w) for w in weights]
    changes = [torch.zeros_like(w) for w in weights]
    one_hot = torch.eye(len(weights[4]))[torch.tensor(words).long()]
    with flushed(), torch.inference_mode():
        for item, rate in zip(order.tolist(), rates.tolist(), strict=True):
            steps = _descent(torch, torch.sigmoid, weights, one_hot[item, : lengths[item] + 1], rate, scan)
            torch._foreach_mul_(changes, momentum)
            torch._foreach_add_(changes, steps)
            torch._foreach_add_(weights, changes)
    return [w.numpy() for w in weights]


PEERS = {"numba": with_numba, "jax": with_jax, "torch": with_torch}
