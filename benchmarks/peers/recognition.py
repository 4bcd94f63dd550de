"""Written-word recognition in Numba and in SciPy, from the model's equations in full.

Every word is updated on every cycle, until one reaches the threshold. Both peers use an inverted index,
so that silent letters and words cost no connections, and compute no sigmoid for a silent word.
"""

import numba
import numpy as np
from scipy import sparse

INPUT, EXCITATION, FEEDBACK, MISMATCH, BIAS, INHIBITION, DECAY = 0.01, 0.1, 0.1, 0.08, -0.05, 0.04, 0.01
THRESHOLD, LIMIT = 0.7, 200
SILENT = 15 / (1.5 + np.exp(35 * 0.3))


class Lexicon:
    def __init__(self, words, frequencies):
        units = {}
        rows = [[units.setdefault(pair, len(units)) for pair in enumerate(word + "#")] for word in words]
        starts = np.cumsum([0, *map(len, rows)])
        self.has = sparse.csr_array((np.ones(starts[-1]), np.concatenate(rows), starts))
        self.index = self.has.T.tocsr()
        self.scales = 1 + 0.2 * np.log1p(frequencies) / np.log1p(frequencies.max())


@numba.njit(fastmath=True, error_model="numpy")
def moved(a, net):
    return min(max(a + (1 - a if net > 0 else a) * net - DECAY * a, 0.0), 1.0)


@numba.njit(fastmath=True, error_model="numpy")
def numba_trials(items, word_starts, word_units, unit_starts, unit_words, scales):
    n_words, n_units = len(scales), len(unit_starts) - 1
    winners, times = np.full(len(items), -1), np.full(len(items), np.nan)
    words, overlaps, own, upward = (
        np.empty(n_words),
        np.zeros(n_words),
        np.empty(n_words),
        EXCITATION * scales + MISMATCH,
    )
    units, nets = np.empty(n_units), np.empty(n_units)
    for row, item in enumerate(items):
        words[:] = own[:] = units[:] = 0.0
        before = 0.0
        for cycle in range(1, LIMIT + 1):
            nets[:] = 0.0
            for link in range(word_starts[item], word_starts[item + 1]):
                nets[word_units[link]] = INPUT
            common = BIAS
            for i in range(n_units):
                output = units[i]
                if output > 0:
                    common -= MISMATCH * output
                    for link in range(unit_starts[i], unit_starts[i + 1]):
                        overlaps[unit_words[link]] += output
            # Blocks of silent words are skipped with one vectorised test.
            for first in range(0, n_words, 256):
                block, total = words[first : first + 256], 0.0
                for w in range(len(block)):
                    total += block[w]
                for w in range(first, first + (len(block) if total > 0 else 0)):
                    if words[w] > 0:
                        own[w] = INHIBITION * (15 / (1.5 + np.exp(-35 * (words[w] - 0.3))) - SILENT)
                        common -= own[w]
                        for link in range(word_starts[w], word_starts[w + 1]):
                            nets[word_units[link]] += FEEDBACK * scales[w] * words[w]
            for i in range(n_units):
                units[i] = moved(units[i], nets[i])
            bits = 0
            for w in range(n_words):
                words[w] = moved(words[w], upward[w] * overlaps[w] + own[w] + common)
                overlaps[w] = own[w] = 0.0
            # Activations are not negative, so their bits order as they do, and an integer maximum vectorises.
            ordered = words.view(np.int64)
            for w in range(n_words):
                bits = max(bits, ordered[w])
            now = np.int64(bits).view(np.float64)
            if now >= THRESHOLD:
                winners[row], times[row] = words.argmax(), cycle - (now - THRESHOLD) / (now - before)
                break
            before = now
    return winners, times


def with_numba(lexicon, items):
    """The winner and the response time for the words at the positions `items`."""
    arrays = lexicon.has.indptr, lexicon.has.indices, lexicon.index.indptr, lexicon.index.indices
    return numba_trials(items, *(array.astype(np.uint32) for array in arrays), lexicon.scales)


def with_scipy(lexicon, items):
    has, index, scales = lexicon.has, lexicon.index, lexicon.scales
    winners, times, upward = (
        np.full(len(items), -1),
        np.full(len(items), np.nan),
        EXCITATION * scales + MISMATCH,
    )

    def move(a, net):
        return np.clip(a + np.where(net > 0, 1 - a, a) * net - DECAY * a, 0, 1)

    for row, item in enumerate(items):
        external = INPUT * has[[item]].toarray()[0]
        words, units, before = np.zeros(has.shape[0]), np.zeros(has.shape[1]), 0.0
        for cycle in range(1, LIMIT + 1):
            active, lit = np.flatnonzero(words > 0), np.flatnonzero(units)
            own = INHIBITION * (15 / (1.5 + np.exp(-35 * (words[active] - 0.3))) - SILENT)
            nets = index[lit].T @ units[lit]
            nets *= upward
            nets += BIAS - MISMATCH * units.sum() - own.sum()
            nets[active] += own
            units = move(units, external + has[active].T @ (FEEDBACK * scales[active] * words[active]))
            words = move(words, nets)
            if (now := words.max()) >= THRESHOLD:
                winners[row], times[row] = words.argmax(), cycle - (now - THRESHOLD) / (now - before)
                break
            before = now
    return winners, times
