"""A network that slides along a word, and chooses a chunk of sound for each letter: its forward pass.

    net_j    = Σ_i x_i · w_ij + Σ_g x_g · v_gj      over the inputs i and the letter groups g that are on
    hidden_j = gain_j · max(0, net_j)               gains are 1, except under dropout
    z_c      = b_c + Σ_j u_cj · hidden_j + push_c   for each chunk c among the letter's options
    chance_c = exp(z_c) / Σ_c' exp(z_c')

An activation x is acuity^distance, so that near letters count for more. A group reaches only one band of the
hidden units. The push is semantic support, on one chunk at most. The rows of w are, in order:

    the bias
    for each place from REACH letters before to REACH after: each letter, and the word's edge
    for each of the END_LETTERS first places, and then last places, of the word: each letter
    each distance from the start, and then from the end, up to FARTHEST
    for each of the RECENT chunks just said, and then of the RECENT_VOWELS that had a vowel: each chunk
    each count of vowels so far, up to MOST_VOWELS, without and with the main stress

The last two lines are the context. Words are read from right to left, since endings decide stress.
"""

cimport cython

from wordsim._kernels.isa cimport SUM_LANES, flush_denormals, prefetch, routines, set_float_mode
from wordsim._kernels.training cimport round_up

import numpy as np

# A removed unit has this bias, which nothing can outweigh. Such a sound unit has no chance at all.
SILENCING_BIAS = -2.0 ** 100
cdef float SILENCED = -1e20


cdef inline int spelling_rows(int alphabet) noexcept nogil:
    return 1 + (2 * REACH + 1) * (alphabet + 1) + 2 * END_LETTERS * alphabet + 2 * (FARTHEST + 1)


def input_rows(int alphabet, int chunks):
    """The number of rows of w."""
    return spelling_rows(alphabet) + (RECENT + RECENT_VOWELS) * chunks + 2 * (MOST_VOWELS + 1)


@cython.final
cdef class Text:
    """The arrays of a `wordsim.networks.window.Spellings`."""

    def __init__(self, spellings):
        menu = spellings.menu
        self.letters, self.offsets, self.groups = spellings.letters, spellings.offsets, spellings.groups
        self.pushed, self.pushes = spellings.pushed, spellings.pushes
        self.options, self.option_offsets = menu.options, menu.offsets
        self.vowels, self.stressed = menu.vowels, menu.stressed.view("u1")
        self.alphabet, self.chunks = len(menu.offsets) - 1, len(menu.vowels)
        self.most_options = np.diff(menu.offsets).max()


cdef Matrix as_stored(weights):
    cdef float[:, :, ::1] planes = weights.planes
    cdef int width = planes.shape[2]
    return Matrix(&planes[0, 0, 0], planes.shape[1], weights.columns, width, 1, False, width, 0, 0)


@cython.final
cdef class Pass:
    """One network at work on one text. It holds the activations for the letter that it saw last."""

    def __init__(self, network, Text text, float support):
        cdef int k
        self.vector, self.rows = <const WindowRoutines *>routines().window, <const RowRoutines *>routines().rows
        self.text, self.support, self.memory = text, support, Memory()
        self.layers = [network.layers[name] for name in ("hidden", "groups", "output", "output bias")]
        self.hidden_weights, self.group_weights = as_stored(self.layers[0]), as_stored(self.layers[1])
        self.output_weights, self.output_bias = as_stored(self.layers[2]), as_stored(self.layers[3])
        self.has_silenced_sounds = self.layers[3].values.min() <= SILENCED
        self.width = self.hidden_weights.tile_width
        self.at_distance[0] = 1
        for k in range(REACH):
            self.at_distance[k + 1] = self.at_distance[k] * <float>network.acuity
        for k, (distance, start) in enumerate(network.group_kinds):
            self.of_kind[k], self.band_starts[k] = self.at_distance[distance], start
        self.spelling_net, self.hidden = self.memory.floats(self.width), self.memory.floats(self.width)
        self.chances = self.memory.floats(round_up(text.most_options, SUM_LANES))
        self.ones = self.memory.floats(self.width)
        for k in range(self.width):
            self.ones[k] = 1

    cdef void expect(self, Py_ssize_t letter) noexcept nogil:
        """Asks the memory for a letter's groups, whose table is too large for the nearer caches."""
        cdef int kind, line
        cdef const float *row
        for kind in range(self.text.groups.shape[1]):
            row = self.group_weights.weights + max(0, self.text.groups[letter, kind]) * self.group_weights.row_stride
            for line in range(self.group_weights.tile_width // SUM_LANES):
                prefetch(row + line * SUM_LANES)

    cdef void see(self, Word word, int position) noexcept nogil:
        """Finds the inputs that the spelling turns on at this letter, and their share of the net inputs."""
        cdef const int32_t *letters = &self.text.letters[word.first]
        cdef const int32_t *groups = &self.text.groups[word.first + position, 0]
        cdef int alphabet = self.text.alphabet, count = 0, row = 1, place, kind, seen
        self.letter, self.input_count = word.first + position, 0
        self.turn_on(0, 0)
        for place in range(max(-1, position - REACH), min(word.length, position + REACH) + 1):
            seen = letters[place] if 0 <= place < word.length else alphabet
            self.turn_on(row + (place - position + REACH) * (alphabet + 1) + seen, abs(place - position))
        row += (2 * REACH + 1) * (alphabet + 1)
        for place in range(min(END_LETTERS, word.length)):
            self.turn_on(row + place * alphabet + letters[place], ASIDE)
            self.turn_on(row + (END_LETTERS + place) * alphabet + letters[word.length - 1 - place], ASIDE)
        row += 2 * END_LETTERS * alphabet
        self.turn_on(row + min(FARTHEST, position), ASIDE)
        self.turn_on(row + FARTHEST + 1 + min(FARTHEST, word.length - 1 - position), ASIDE)
        for kind in range(self.text.groups.shape[1]):
            self.groups[count], self.group_values[count] = groups[kind], self.of_kind[kind]
            self.group_starts[count] = self.band_starts[kind]
            count += groups[kind] >= 0
        self.spelling_count, self.group_count = self.input_count, count
        self.rows.combine(
            self.spelling_net, self.hidden_weights.weights, self.hidden_weights.row_stride, self.inputs,
            self.input_values, self.spelling_count, self.width,
        )
        self.vector.add_bands(
            self.spelling_net, &self.group_weights, self.groups, self.group_values, self.group_starts, count
        )

    cdef void choose(self, const Context *context, const float *gains) noexcept nogil:
        """Adds a context to the letter that was seen, and finds the chances of its options."""
        cdef int chunks = self.text.chunks, row = spelling_rows(self.text.alphabet), first = self.spelling_count, k
        self.input_count = first
        for k in range(RECENT):
            if context.recent[k] >= 0:
                self.turn_on(row + k * chunks + context.recent[k], k)
        for k in range(RECENT_VOWELS):
            if context.recent_vowels[k] >= 0:
                self.turn_on(row + (RECENT + k) * chunks + context.recent_vowels[k], k + 2)
        self.turn_on(row + (RECENT + RECENT_VOWELS) * chunks + 2 * context.vowels + context.stressed, 0)
        self.rows.combine(
            self.hidden, self.hidden_weights.weights, self.hidden_weights.row_stride, self.inputs + first,
            self.input_values + first, self.input_count - first, self.width,
        )
        self.vector.rectify(self.hidden, self.spelling_net, gains, self.width)

        cdef const int32_t *bounds = &self.text.option_offsets[self.text.letters[self.letter]]
        cdef const int32_t *options = &self.text.options[bounds[0]]
        cdef float *z = self.chances
        cdef float largest = SILENCED, total = 0
        cdef int count = bounds[1] - bounds[0]
        self.options, self.option_count = options, count
        self.vector.products(z, &self.output_weights, options, count, self.hidden)
        if self.support:
            for k in range(count):
                z[k] += self.support * self.text.pushes[self.letter] * (options[k] == self.text.pushed[self.letter])
        for k in range(count):
            z[k] += self.output_bias.weights[options[k]]
            largest = max(largest, z[k])
        self.vector.exponentiate(z, largest, count)
        if self.has_silenced_sounds:
            for k in range(count):
                z[k] *= self.output_bias.weights[options[k]] > SILENCED
        for k in range(count):
            total += z[k]
        total = <float>1 / total if total != 0 else 0
        for k in range(count):
            z[k] *= total

    def add_activations(self, int layer, const int32_t[::1] chunks, const int64_t[::1] rows, float[:, ::1] totals):
        """Say these chunks, and add each letter's activations to its row. Layers count from the input, as 0."""
        cdef Context context
        cdef Py_ssize_t item
        cdef int position, k
        cdef Word word
        cdef float *row
        with nogil:
            mode = flush_denormals()
            for item in range(self.text.offsets.shape[0] - 1):
                word, context = self.text.word(item), nothing_said()
                for position in range(word.length - 1, -1, -1):
                    self.see(word, position)
                    self.choose(&context, self.ones)
                    self.text.say(&context, chunks[self.letter])
                    row = &totals[rows[self.letter], 0]
                    if layer == 0:
                        # The bias is no unit, and the groups come last.
                        for k in range(1, self.input_count):
                            row[self.inputs[k] - 1] += self.input_values[k]
                        for k in range(self.group_count):
                            row[self.hidden_weights.rows - 1 + self.groups[k]] += self.group_values[k]
                    elif layer == 1:
                        for k in range(totals.shape[1]):
                            row[k] += self.hidden[k]
                    else:
                        for k in range(self.option_count):
                            row[self.options[k]] += self.chances[k]
            set_float_mode(mode)
