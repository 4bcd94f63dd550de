"""The eight neighbour effects in Numba and in JAX, from the model's equations in full.

Both run the 13 distinct trials, stop each at its response, and return [setting, effect, (test, control)].
Settings are rows of the values in COLUMNS.
"""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numba
import numpy as np

COLUMNS = (
    *(
        "form_to_word",
        "word_to_form",
        "form_decay",
        "semantics_to_word",
        "word_to_semantics",
        "semantic_decay",
    ),
    *("word_decay", "inhibition", "steepness", "crossover", "frequency_factor"),
)
LIMIT = 150
WORD, PHONEME, ENTROPY = range(3)


class Trial(NamedTuple):
    has: np.ndarray  # [word, form unit or feature]
    lateral: np.ndarray  # among the features; empty for form units
    frequent: np.ndarray
    word_input: np.ndarray
    unit_input: np.ndarray  # [cycle, unit]
    target: int
    readout: int


def trials():
    """The distinct trials, and the test and control of each effect."""
    forms = np.zeros((5, 7))
    forms[np.arange(5)[:, None], [(0, 1), (0, 2), (0, 3), (0, 4), (5, 6)]] = 1

    def trial(has, target, readout, word=0.0, units=0.0, frequent=0.0):
        lateral = np.zeros((0, 0))
        if has is not forms:
            both = has.T @ has
            always = (both == both.diagonal()) & (both == both.diagonal()[:, None])
            lateral = np.where(both == 0, -0.03, np.where(always, 0.016 + 0.004 * both, 0.002))
        timed = np.zeros((LIMIT, has.shape[1])) + units * has[target]
        return Trial(
            has,
            lateral,
            np.zeros(len(has)) + frequent,
            word * np.eye(len(has))[target],
            timed,
            target,
            readout,
        )

    heard = np.zeros((LIMIT, 7))
    heard[:30, [0, 5]] = heard[24:54, [1, 6]] = 0.01
    result = [trial(forms, 0, WORD, units=0.01, frequent=[0, 1, 1, 1, 0])]
    for options in ({"units": 0.01}, {"units": heard}, {"word": 0.001}):
        result += [
            trial(forms, target, PHONEME if "word" in options else WORD, **options) for target in (0, 4)
        ]
    distant = [[*range(6, 10), *range(10 + 6 * k, 16 + 6 * k)] for k in range(10)]
    for neighbors in ([], [[*range(8), 10, 11]], distant):
        has = np.zeros((11, 70))
        for word, features in enumerate([list(range(10)), *neighbors]):
            has[word, features] = 1
        result += [trial(has, 0, ENTROPY, word=0.001), trial(has, 0, WORD, units=0.003)]
    return result, np.array([(1, 2), (0, 1), (3, 4), (5, 6), (9, 7), (11, 7), (10, 8), (12, 8)])


@numba.njit(fastmath=True, error_model="numpy")
def moved(a, net, decay):
    return min(max(a + (1 - a if net > 0 else a) * net - decay * a, 0.0), 1.0)


@numba.njit(fastmath=True, error_model="numpy")
def cross_entropy(units, pattern):
    likelihood = 1.0  # one logarithm, not seventy
    for i in range(len(units)):
        on = min(units[i] + 0.01, 1 - 1e-12)
        likelihood *= on if pattern[i] else 1 - on
    return -np.log(max(likelihood, 1e-300))


@numba.njit(fastmath=True, error_model="numpy")
def numba_trial(settings, has, lateral, frequent, word_input, unit_input, target, readout, times):
    n_words, n_units = has.shape
    words, word_nets, sent, scales = (
        np.empty(n_words),
        np.empty(n_words),
        np.empty(n_words),
        np.empty(n_words),
    )
    units, unit_nets, pattern = np.empty(n_units), np.empty(n_units), has[target].copy()
    offset = 3 if len(lateral) else 0
    criterion = -0.2 if readout == ENTROPY else 0.7
    for row in range(len(settings)):
        up, down, unit_decay = settings[row, offset], settings[row, offset + 1], settings[row, offset + 2]
        word_decay, inhibition, steepness, crossover, factor = settings[row, 6:]
        for w in range(n_words):
            scales[w] = factor if frequent[w] else 1.0
        words[:] = units[:] = 0.0
        before = -1.0 if readout == ENTROPY else 0.0
        highest = cross_entropy(units, pattern)
        for cycle in range(LIMIT):
            pressure = 0.0
            for i in range(n_units):
                unit_nets[i] = unit_input[cycle, i]
            for w in range(n_words):
                sent[w] = 15 / (1.5 + np.exp(-steepness * (words[w] - crossover)))
                pressure += sent[w]
                support, feedback = 0.0, down * scales[w] * words[w]
                for i in range(n_units):
                    support += has[w, i] * units[i]
                    unit_nets[i] += has[w, i] * feedback
                word_nets[w] = word_input[w] + up * scales[w] * support
            for k in range(len(lateral)):
                output = units[k]
                if output > 0:
                    for i in range(n_units):
                        unit_nets[i] += lateral[k, i] * output
            for w in range(n_words):
                words[w] = moved(words[w], word_nets[w] - inhibition * (pressure - sent[w]), word_decay)
            for i in range(n_units):
                units[i] = moved(units[i], unit_nets[i], unit_decay)
            now = 0.0
            if readout == WORD:
                now += words[target]
            elif readout == PHONEME:
                for i in range(n_units):
                    now = max(now, units[i] * pattern[i])
            else:
                error = cross_entropy(units, pattern)
                highest = max(highest, error)
                now = -error / highest
            if now >= criterion:
                times[row] = cycle + 1 - (now - criterion) / (now - before)
                break
            before = now


def with_numba(settings):
    distinct, pairs = trials()
    times = np.full((len(distinct), len(settings)), np.nan)
    for trial, out in zip(distinct, times, strict=True):
        numba_trial(settings, *trial, out)
    return times.T[:, pairs]


def jax_trial(setting, has, lateral, frequent, word_input, unit_input, target, readout):
    up, down, unit_decay = setting[3:6] if len(lateral) else setting[:3]
    word_decay, inhibition, steepness, crossover, factor = setting[6:]
    scales, pattern = jnp.where(frequent > 0, factor, 1), has[target]
    criterion = -0.2 if readout == ENTROPY else 0.7

    def move(a, net, decay):
        return jnp.clip(a + jnp.where(net > 0, 1 - a, a) * net - decay * a, 0, 1)

    def entropy(units):
        on = jnp.minimum(units + 0.01, 1 - 1e-12)
        return -jnp.log(jnp.maximum(jnp.prod(jnp.where(pattern > 0, on, 1 - on)), 1e-300))

    def step(state):
        cycle, words, units, highest, _, before = state
        sent = 15 / (1.5 + jnp.exp(-steepness * (words - crossover)))
        word_nets = word_input + up * scales * (has @ units) - inhibition * (sent.sum() - sent)
        unit_nets = (
            unit_input[cycle] + (down * scales * words) @ has + (units @ lateral if len(lateral) else 0)
        )
        words, units = move(words, word_nets, word_decay), move(units, unit_nets, unit_decay)
        now = words[target] if readout == WORD else (units * pattern).max()
        if readout == ENTROPY:
            highest = jnp.maximum(highest, entropy(units))
            now = -entropy(units) / highest
        return cycle + 1, words, units, highest, before, now

    units = jnp.zeros(has.shape[1])
    start = 0, jnp.zeros(len(has)), units, entropy(units), 0.0, -1.0 if readout == ENTROPY else 0.0
    cycle, *_, before, now = jax.lax.while_loop(lambda s: (s[0] < LIMIT) & (s[-1] < criterion), step, start)
    return jnp.where(now >= criterion, cycle - (now - criterion) / (now - before), jnp.nan)


@partial(jax.jit, static_argnames=["target", "readout"])
def jax_batches(settings, *arrays, target, readout):
    # Batches that fit the cache are faster than one of them all.
    return jax.lax.map(lambda setting: jax_trial(setting, *arrays, target, readout), settings, batch_size=100)


def with_jax(settings):
    distinct, pairs = trials()
    with jax.enable_x64():
        times = [jax_batches(settings, *t[:5], target=t.target, readout=t.readout) for t in distinct]
        return np.array(times).T[:, pairs]
