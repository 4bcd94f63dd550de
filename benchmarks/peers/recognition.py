"""The lexical network in Numba and in SciPy, from its equations in full: every word moves on every cycle.

Both peers are handed the network's weights and each trial's inputs ready made. Without noise, the form units
that get the same input keep the same activation. So the peers count once a trial how many of each such group
a word has, and touch no connection after that. They compute no sigmoid for a silent word.
"""

from typing import NamedTuple

import numba
import numpy as np
import pandas as pd

from wordsim.neighbors.trials import NONWORD_THRESHOLD

BLOCK = 512
compiled = numba.njit(fastmath=True, error_model="numpy")


class Network(NamedTuple):
    starts: np.ndarray  # of each form unit's list of `words`
    words: np.ndarray
    weights: np.ndarray  # of each word's own form units
    rests: np.ndarray
    mismatch: float
    bias: float
    form_bias: float
    form_decay: float
    word_decay: float
    inhibition: float
    steepness: float
    crossover: float
    threshold: float
    familiarity_gain: float
    familiarity_decay: float
    familiarity_to_form: float
    nonword_inhibition: float
    noise: float


class Trials(NamedTuple):
    """Trials have groups of form units, and groups have units and spells of input."""

    group_starts: np.ndarray
    unit_starts: np.ndarray
    units: np.ndarray
    spells: np.ndarray  # [group, spell, (first, last, strength)]
    nonword_inputs: np.ndarray  # [trial, (first, strength)]
    limits: np.ndarray
    keys: np.ndarray


def network_of(model):
    settings, layers, matrix = model.settings, model.network_.layers, model.network_.weights["form->words"]
    assert settings["word_to_form"] == 0
    copied = {name: float(settings[name]) for name in Network._fields if name in settings}
    return Network(
        **copied | {"mismatch": settings["mismatch"] / 4, "form_bias": layers["form"].bias},
        starts=matrix.indptr.astype(np.uint32),
        words=matrix.indices.astype(np.uint32),
        weights=matrix.max(axis=0).toarray().ravel(),
        rests=np.array(layers["words"].rest),
        familiarity_decay=layers["familiarity"].decay,
        nonword_inhibition=settings["nonword_delay"] * settings["nonword_input"],
    )


def trials_of(inputs, nonword_input, limits, keys=None):
    """With `keys` for noise, each form unit is a group of its own."""
    names = ["trial", "units", "first", "last", "strength"]
    spells = {}
    for given in inputs:
        table = pd.DataFrame({name: getattr(given, name) for name in names}).fillna({"last": 10**6})
        for trial, unit, *spell in table.itertuples(index=False):
            spells.setdefault((trial, unit), []).append(tuple(spell))
    groups = {}
    for (trial, unit), own in sorted(spells.items()):
        groups.setdefault((trial, *[*own, (0, 0, 0)][:2], 0 if keys is None else unit), []).append(unit)
    nonword_inputs = np.zeros((len(limits), 2))
    if nonword_input is not None:
        nonword_inputs[:] = np.column_stack([nonword_input.first, nonword_input.strength])
    return Trials(
        group_starts=np.searchsorted([key[0] for key in groups], np.arange(len(limits) + 1)),
        unit_starts=np.cumsum([0, *map(len, groups.values())]),
        units=np.concatenate(list(groups.values())),
        spells=np.array([key[1:3] for key in groups], float),
        nonword_inputs=nonword_inputs,
        limits=limits,
        keys=np.zeros(len(limits), np.uint64) if keys is None else keys,
    )


@compiled
def moved(a, net, decay):
    return min(max(a + (1 - a if net > 0 else a) * net - decay * a, 0.0), 1.0)


@compiled
def deviate(key, cycle, unit):
    z = key + (np.uint64(cycle) << np.uint64(32) | np.uint64(unit)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    total = 0.0
    for shift in range(0, 64, 16):
        total += z >> np.uint64(shift) & np.uint64(0xFFFF)
    return (total - 131070) * np.sqrt(3) / 65536


@compiled
def move_block(a, rests, weights, overlaps, private, common, decay):
    """Returns how many of these words now send."""
    sending = 0
    for w in range(len(a)):
        net, now = weights[w] * overlaps[w] + private[w] + common, a[w]
        now += (1 - now if net > 0 else now + 1) * net - decay * (now - rests[w])
        a[w] = now = min(max(now, rests[w]), 1.0)
        overlaps[w] = private[w] = 0.0
        sending += now > 0
    return sending


@compiled
def move_silent_block(a, rests, weights, counts, level, common, decay):
    """The same for one group of form units, where no word of the block was sending."""
    sending = 0
    for w in range(len(a)):
        net, now = weights[w] * counts[w] * level + common, a[w]
        now += (1 - now if net > 0 else now + 1) * net - decay * (now - rests[w])
        a[w] = now = min(max(now, rests[w]), 1.0)
        sending += now > 0
    return sending


@compiled
def add_counts(overlaps, counts, level):
    for w in range(len(overlaps)):
        overlaps[w] += level * counts[w]


@compiled
def with_numba(n, trials, whole=False):
    """Each trial's response time, whether it was "nonword", and its highest activation at the end.

    `whole` trials run on to their limit.
    """
    size, count = len(n.rests), len(trials.limits)
    times, refused, tops = np.full(count, np.nan), np.zeros(count, np.bool_), np.zeros(count)
    a, private, overlaps, scratch = np.empty(size), np.zeros(size), np.zeros(size), np.zeros(BLOCK)
    counts = np.zeros((np.diff(trials.group_starts).max(), size), np.uint8)
    was_sending, silent = (
        np.zeros(size // BLOCK + 1, np.int64),
        15 / (1.5 + np.exp(n.steepness * n.crossover)),
    )
    for trial in range(count):
        first, groups = (
            trials.group_starts[trial],
            trials.group_starts[trial + 1] - trials.group_starts[trial],
        )
        for group in range(0 if n.noise else groups):
            row = counts[group]
            row[:] = 0
            for unit in trials.units[
                trials.unit_starts[first + group] : trials.unit_starts[first + group + 1]
            ]:
                for link in range(n.starts[unit], n.starts[unit + 1]):
                    row[n.words[link]] += 1
        for w in range(size):
            a[w], private[w] = n.rests[w], 0.0
        was_sending[:], levels, key = 0, np.zeros(groups), trials.keys[trial]
        familiarity = nonword = total = pressure = top = 0.0
        for cycle in range(1, trials.limits[trial] + 1):
            common, before, nonword_before = n.bias - pressure, top, nonword
            for group in range(groups):
                common -= (
                    n.mismatch
                    * levels[group]
                    * (trials.unit_starts[first + group + 1] - trials.unit_starts[first + group])
                )
                if n.noise and levels[group] > 0:
                    unit, level = trials.units[trials.unit_starts[first + group]], levels[group]
                    for link in range(n.starts[unit], n.starts[unit + 1]):
                        overlaps[n.words[link]] += level
            begins, strength = trials.nonword_inputs[trial]
            nonword = moved(nonword, strength * (cycle >= begins) - n.nonword_inhibition * familiarity, 0.0)
            form_common = n.form_bias + n.familiarity_to_form * familiarity
            familiarity = moved(familiarity, n.familiarity_gain * total, n.familiarity_decay)
            total = pressure = top = 0.0
            for block in range(len(was_sending)):
                low, high = block * BLOCK, min(size, (block + 1) * BLOCK)
                part, rests, weights = a[low:high], n.rests[low:high], n.weights[low:high]
                if groups == 1 and not n.noise and not was_sending[block]:
                    sending = move_silent_block(
                        part, rests, weights, counts[0, low:high], levels[0], common, n.word_decay
                    )
                else:
                    summed = overlaps[low:high] if n.noise else scratch[: high - low]
                    for group in range(0 if n.noise else groups):
                        if levels[group] > 0:
                            add_counts(summed, counts[group, low:high], levels[group])
                    sending = move_block(
                        part, rests, weights, summed, private[low:high], common, n.word_decay
                    )
                was_sending[block], w = sending, low
                while sending:
                    if a[w] > 0:
                        own = n.inhibition * (
                            15 / (1.5 + np.exp(n.steepness * (n.crossover - a[w]))) - silent
                        )
                        total, pressure, top, sending = (
                            total + a[w],
                            pressure + own,
                            max(top, a[w]),
                            sending - 1,
                        )
                        if n.noise:
                            own += n.noise * a[w] * deviate(key, cycle + 1, len(n.starts) - 1 + w)
                        private[w] = own
                    w += 1
            for group in range(groups):
                net = form_common
                for spell in trials.spells[first + group]:
                    net += spell[2] * (spell[0] <= cycle <= spell[1])
                if n.noise:
                    net += (
                        n.noise
                        * levels[group]
                        * deviate(key, cycle, trials.units[trials.unit_starts[first + group]])
                    )
                levels[group] = moved(levels[group], net, n.form_decay)
            if not whole and (top >= n.threshold or nonword >= NONWORD_THRESHOLD):
                times[trial], refused[trial] = response(
                    cycle, n.threshold, before, top, nonword_before, nonword
                )
                break
        tops[trial] = top
    return times, refused, tops


@compiled
def response(cycle, threshold, top_before, top, nonword_before, nonword):
    yes = cycle - (top - threshold) / (top - top_before) if top >= threshold else 1e9
    no = (
        cycle - (nonword - NONWORD_THRESHOLD) / (nonword - nonword_before)
        if nonword >= NONWORD_THRESHOLD
        else 1e9
    )
    return min(yes, no), no < yes


def with_scipy(n, trials):
    """As `with_numba`, for recognition without noise."""
    from scipy.sparse import csr_array
    from scipy.special import expit

    def sent(a):
        return 10 * n.inhibition * expit(n.steepness * (a - n.crossover) + np.log(1.5))

    has = csr_array((np.ones(len(n.words)), n.words, n.starts))
    groups = csr_array(
        (np.ones(len(trials.units)), trials.units, trials.unit_starts), (len(trials.spells), has.shape[0])
    )
    times = np.full(len(trials.limits), np.nan)
    for trial, limit in enumerate(trials.limits):
        own = slice(*trials.group_starts[trial : trial + 2])
        weights = (groups[own] @ has).toarray() * n.weights - n.mismatch * groups[own].sum(axis=1)[:, None]
        first, last, strength = trials.spells[own].T
        a, levels, before = n.rests.copy(), np.zeros(len(weights)), 0.0
        familiarity = 0.0
        for cycle in range(1, limit + 1):
            sending = np.flatnonzero(a > 0)
            inhibitions = sent(a[sending]) - sent(0)
            net = levels @ weights + (n.bias - inhibitions.sum())
            net[sending] += inhibitions
            form_common = n.form_bias + n.familiarity_to_form * familiarity
            familiarity += (1 - familiarity) * n.familiarity_gain * a[
                sending
            ].sum() - n.familiarity_decay * familiarity
            familiarity = min(familiarity, 1)
            a += net - np.abs(net) * a - n.word_decay * (a - n.rests)
            np.clip(a, n.rests, 1, out=a)
            net = form_common + (strength * ((first <= cycle) & (cycle <= last))).sum(axis=0)
            levels = np.clip(
                levels + np.where(net > 0, 1 - levels, levels) * net - n.form_decay * levels, 0, 1
            )
            if (top := a.max()) >= n.threshold:
                times[trial] = cycle - (top - n.threshold) / (top - before)
                break
            before = top
    return times, np.zeros(len(times), bool), None
