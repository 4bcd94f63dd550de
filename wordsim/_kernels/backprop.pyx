"""Back-propagation with momentum through one hidden layer, with an update after every pattern.

For inputs x, hidden units h, outputs o and targets t, where x[0] = h[0] = 1 carry the biases:

    h[j] = logistic(Σ x[i] w[i, j])
    o[k] = logistic(Σ h[j] w[j, k] + extra_input[k])
    delta[k] = rate (t[k] - o[k] - noise[k]) o[k] (1 - o[k]),  without the last two factors for cross-entropy
    delta[j] = h[j] (1 - h[j]) Σ w[j, k] delta[k]
    v = momentum v + (sender's activation) (receiver's delta),  and then  w += v

`extra_input` is a `support` that is positive where the target is above a half and negative elsewhere.
With `weight_decay`, each trial also shrinks the weights, but not the biases, by that share. That is applied
whenever all rows are caught up.

Only the rows of active senders are touched. The others are behind by a `Lag` (see training.pyx). An input's
row also leaves its last term, `pending_input * pending_deltas`, out of v until the row is next read, which saves
a pass over it.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from wordsim._kernels.isa cimport SUM_LANES, flush_denormals, lowest_bit, prefetch, routines, set_float_mode
from wordsim._kernels.training cimport LONGEST_IDLE, Lag, Layer, Matrix, Memory, RowRoutines, Trainer, round_up

import numpy as np


cdef extern from "routines.h" nogil:
    enum:
        TILE
        AHEAD

    ctypedef struct Sender:
        Py_ssize_t offset
        float activation, coast, decay, pending_input
        const float *pending_deltas

    ctypedef struct Lesson:
        const float *targets
        const float *rates
        const float *extra_input
        int cross_entropy

    ctypedef struct BackpropRoutines:
        void (*propagate)(const Matrix *, const Sender *, int, float *) noexcept nogil
        void (*learn_outputs)(const Matrix *, const Sender *, int, const Lesson *, float *, float *) noexcept nogil


# A hidden unit this quiet counts as idle. On real words that changes no more than float32 rounding does.
cdef float IDLE = 2.0 ** -21


cdef inline float nearly_normal(uint64_t counter) noexcept nogil:
    """Mean 0 and variance 1: the sum of four uniform draws, from SplitMix64's hash of the counter."""
    cdef uint64_t bits = counter * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    bits ^= bits >> 31
    cdef int32_t total = (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48)
    return (total - 2 * 0xFFFF) * <float>(1.7320508075688772 / 0x10000)


cdef void shrink(const Matrix *matrix, float kept) noexcept nogil:
    cdef int tile, row, column
    cdef float *weights
    for tile in range(matrix.tiles):
        for row in range(1, matrix.rows):
            weights = matrix.weights + tile * matrix.tile_stride + row * matrix.row_stride
            for column in range(matrix.tile_width):
                weights[column] *= kept


@cython.final
cdef class Active:
    """The rows whose senders are active, the bias first, and their activations."""

    cdef int32_t *rows
    cdef float *values
    cdef int count

    def __cinit__(self, Memory memory, int units):
        self.rows = <int32_t *>memory.take((units + 2) * sizeof(int32_t))
        self.values = memory.floats(units + 2)
        self.values[0] = 1

    cdef void find(self, const float *activations, int units, float idle) noexcept nogil:
        cdef int unit, count = 1
        cdef int32_t *rows = self.rows
        cdef float *values = self.values
        # No branch, which would be unpredictable. NaN counts as active, so that it shows in the output.
        for unit in range(units):
            rows[count], values[count] = unit + 1, activations[unit]
            count += not abs(activations[unit]) <= idle
        self.count = count


@cython.final
cdef class Patterns:
    """Rows of real values, or of flags that stand for the levels `off` and `on`.

    Flags are kept as bits, since as bytes they would push weights out of the cache.
    """

    cdef const float[:, ::1] reals
    cdef const uint64_t[:, ::1] bits
    cdef bint binary
    cdef int width
    # The values of each set of four flags.
    cdef float levels[16][4]

    def __cinit__(self, array, float off=0, float on=1):
        self.binary, self.width = array.dtype == bool, array.shape[1]
        if not self.binary:
            self.reals = array
            return
        packed = np.zeros((len(array), round_up(self.width, 64) // 8), np.uint8)
        packed[:, : (self.width + 7) // 8] = np.packbits(array, axis=1, bitorder="little")
        self.bits = packed.view("<u8").astype(np.uint64, copy=False)
        for flags in range(16):
            for place in range(4):
                self.levels[flags][place] = on if flags >> place & 1 else off

    cdef void expect(self, int64_t item) noexcept nogil:
        cdef int word
        if self.binary:
            for word in range(0, self.bits.shape[1] + 7, 8):
                prefetch(&self.bits[item, min(word, self.bits.shape[1] - 1)])

    cdef void read(self, int64_t item, float *out) noexcept nogil:
        """Write a row's values. `out` has room for a multiple of 64."""
        cdef int word, four
        cdef uint64_t bits
        if not self.binary:
            memcpy(out, &self.reals[item, 0], self.width * sizeof(float))
            return
        for word in range(self.bits.shape[1]):
            bits = self.bits[item, word]
            for four in range(16):
                memcpy(out + 64 * word + 4 * four, self.levels[bits >> 4 * four & 15], 4 * sizeof(float))

    cdef void find_active(self, int64_t item, Active active) noexcept nogil:
        """List a row of inputs' units that are not zero."""
        cdef int word, count = 1
        cdef uint64_t bits
        cdef int32_t *rows = active.rows
        cdef float *values = active.values
        if not self.binary:
            active.find(&self.reals[item, 0], self.width, 0)
            return
        for word in range(self.bits.shape[1]):
            bits = self.bits[item, word]
            while bits:
                rows[count], values[count] = 64 * word + lowest_bit(bits) + 1, 1
                count += 1
                bits &= bits - 1
        active.count = count


@cython.final
cdef class BackpropTrainer(Trainer):
    cdef const BackpropRoutines *vector
    cdef Layer hidden, output
    cdef Patterns inputs, targets
    cdef Active active
    cdef Lesson lesson
    cdef double weight_decay
    cdef float noise, support_grown
    cdef int noisy_outputs
    cdef uint64_t noise_key
    cdef int64_t trials_before, support_epochs
    cdef const float[::1] support
    cdef float *extra_input
    cdef Sender *senders
    cdef float *pattern
    cdef float *activations
    cdef float *rates
    cdef float *sums
    cdef float *errors
    # Row t + 1 has the hidden deltas of trial t, and row 0 stays zero.
    cdef float *past_deltas
    cdef float *past_inputs

    def __init__(self, network, examples, counts, uint64_t noise_key):
        super().__init__(network.momentum, counts)
        hidden, output = network.layers["hidden"], network.layers["output"]
        self.vector = <const BackpropRoutines *>routines().backprop
        self.hidden = self.add_layer(hidden, round_up(hidden.columns, routines().lanes), True)
        self.output = self.add_layer(output, TILE, True)
        self.inputs, self.targets = Patterns(examples.inputs), Patterns(examples.targets, *examples.levels)
        self.weight_decay, self.noise, self.noise_key = network.weight_decay, network.output_noise, noise_key
        self.support, self.support_epochs = examples.support, examples.support_epochs
        self.noisy_outputs = network.outputs if network.noisy_outputs is None else network.noisy_outputs
        self.trials_before = counts[1]
        cdef int units = round_up(hidden.columns + 1, TILE)
        cdef int widest = round_up(max(self.inputs.width + 1, self.targets.width, units), 64)
        self.active = Active(self.memory, widest)
        self.senders = <Sender *>self.memory.take((widest + AHEAD) * sizeof(Sender))
        self.pattern, self.rates = self.memory.floats(widest), self.memory.floats(widest)
        self.activations, self.errors = self.memory.floats(units), self.memory.floats(units)
        self.sums = self.memory.floats(units * SUM_LANES)
        self.past_deltas = self.memory.floats((LONGEST_IDLE + 1) * self.hidden.matrix.tile_width)
        self.past_inputs = self.memory.floats(widest)
        if self.support is not None:
            self.extra_input = self.memory.floats(widest)
        self.lesson = Lesson(self.pattern, self.rates, self.extra_input, network.loss == "cross-entropy")

    cdef void set_rate(self, float rate) noexcept:
        cdef int unit
        for unit in range(self.targets.width):
            self.rates[unit] = rate
        self.support_grown = min(1.0, (self.counts[0] + self.epochs + 1.0) / self.support_epochs)

    cdef void find_support(self, int64_t item) noexcept nogil:
        cdef int unit
        cdef float support = self.support_grown * self.support[item]
        for unit in range(self.targets.width):
            self.extra_input[unit] = support if self.pattern[unit] > 0.5 else -support

    cdef void disturb_targets(self) noexcept nogil:
        """Noise that is taken from a target has the same effect as noise that is added to its output."""
        cdef int unit
        cdef uint64_t first = self.noise_key + <uint64_t>self.trials_before * self.noisy_outputs
        for unit in range(self.noisy_outputs):
            self.pattern[unit] -= self.noise * nearly_normal(first + unit)
        self.trials_before += 1

    cdef void list_inputs(self, const int32_t *rows, const float *values, int count) noexcept nogil:
        cdef Sender *senders = self.senders
        cdef float *past_inputs = self.past_inputs
        cdef const float *past_deltas = self.past_deltas
        cdef Py_ssize_t k, row, stride = self.hidden.matrix.row_stride, width = self.hidden.matrix.tile_width
        cdef Lag lag
        for k in range(count):
            row = rows[k]
            senders[k].pending_deltas = past_deltas + self.hidden.updated[row] * width
            senders[k].pending_input, past_inputs[row] = past_inputs[row], values[k]
            lag = self.lag_into_trial(self.hidden, row)
            senders[k].offset, senders[k].activation = row * stride, values[k]
            senders[k].coast, senders[k].decay = lag.coast, lag.decay
        self.wrap_senders(count, TILE)

    cdef void list_hidden(self, const int32_t *rows, const float *values, int count) noexcept nogil:
        cdef Sender *senders = self.senders
        cdef Py_ssize_t k, stride = self.output.matrix.row_stride
        cdef Lag lag
        for k in range(count):
            lag = self.lag_into_trial(self.output, rows[k])
            senders[k].offset, senders[k].activation = rows[k] * stride, values[k]
            senders[k].coast, senders[k].decay = lag.coast, lag.decay
        self.wrap_senders(count, self.output.matrix.tile_stride)

    cdef inline void wrap_senders(self, int count, Py_ssize_t next_block) noexcept nogil:
        """Past the last sender, the rows to fetch are the first ones of the next block of columns."""
        cdef int k
        for k in range(AHEAD):
            self.senders[count + k].offset = self.senders[k].offset + next_block

    cdef void catch_all_up(self) noexcept nogil:
        cdef Py_ssize_t row, stride = self.hidden.matrix.row_stride, width = self.hidden.matrix.tile_width
        cdef const float *deltas
        cdef Lag lag
        for row in range(self.hidden.matrix.rows):
            deltas = self.past_deltas + self.hidden.updated[row] * width
            lag = self.lag_between_trials(self.hidden, row)
            self.senders[row] = Sender(row * stride, 0, lag.coast, lag.decay, self.past_inputs[row], deltas)
            self.past_inputs[row] = 0
        self.vector.propagate(&self.hidden.matrix, self.senders, self.hidden.matrix.rows, self.activations)
        self.catch_up(self.output)
        cdef double kept = 1
        if self.weight_decay:
            for _ in range(self.now):
                kept *= 1 - self.weight_decay
            shrink(&self.hidden.matrix, kept)
            shrink(&self.output.matrix, kept)

    cdef void expect(self, int64_t item) noexcept nogil:
        self.inputs.expect(item)
        self.targets.expect(item)

    cdef void learn(self, int64_t item) noexcept nogil:
        cdef int k, units = self.hidden.matrix.columns
        cdef float activation
        cdef float *deltas = self.past_deltas + (self.now + 1) * self.hidden.matrix.tile_width

        self.inputs.find_active(item, self.active)
        self.list_inputs(self.active.rows, self.active.values, self.active.count)
        self.targets.read(item, self.pattern)
        if self.extra_input:
            self.find_support(item)
        if self.noise:
            self.disturb_targets()
        self.vector.propagate(&self.hidden.matrix, self.senders, self.active.count, self.activations)

        self.active.find(self.activations, units, IDLE)
        self.list_hidden(self.active.rows, self.active.values, self.active.count)
        self.vector.learn_outputs(
            &self.output.matrix, self.senders, self.active.count, &self.lesson, self.sums, self.errors
        )

        memset(deltas, 0, units * sizeof(float))
        for k in range(1, self.active.count):
            activation = self.active.values[k]
            deltas[self.active.rows[k] - 1] = self.errors[k] * activation * (<float>1 - activation)


def forward(layers, inputs, const float[:, ::1] extra_input, float[:, ::1] out):
    """Fill `out` with the activations of the last of `layers`. `extra_input` may be None."""
    cdef const RowRoutines *vector = <const RowRoutines *>routines().rows
    cdef const float[:, ::1] first = layers[0].planes[0], last = layers[len(layers) - 1].planes[0]
    cdef int hidden = layers[0].columns, width = out.shape[1]
    cdef bint both = len(layers) == 2
    cdef Patterns patterns = Patterns(inputs)
    cdef Memory memory = Memory()
    cdef int widest = max(patterns.width, first.shape[1], last.shape[1])
    cdef Active active = Active(memory, widest)
    cdef float *values = memory.floats(widest)
    cdef Py_ssize_t item, unit
    cdef uint64_t mode
    with nogil:
        mode = flush_denormals()
        for item in range(out.shape[0]):
            patterns.find_active(item, active)
            vector.combine(values, &first[0, 0], first.shape[1], active.rows, active.values, active.count, hidden)
            vector.logistic(values, hidden)
            if both:
                active.find(values, hidden, IDLE)
                vector.combine(values, &last[0, 0], last.shape[1], active.rows, active.values, active.count, width)
                if extra_input is not None:
                    for unit in range(width):
                        values[unit] += extra_input[item, unit]
                vector.logistic(values, width)
            memcpy(&out[item, 0], values, width * sizeof(float))
        set_float_mode(mode)
