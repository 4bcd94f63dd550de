"""Per-pattern back-propagation with momentum, through one hidden layer."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from wordsim._kernels.isa cimport SUM_LANES, flush_denormals, prefetch, routines, set_float_mode
from wordsim._kernels.training cimport LONGEST_IDLE, Lag, Layer, Matrix, Memory, RowRoutines, Trainer, round_up


cdef extern from "routines.h" nogil:
    enum:
        TILE
        AHEAD

    ctypedef struct Sender:
        Py_ssize_t offset
        float value, carry, decay, owed_value
        const float *owed

    ctypedef struct BackpropRoutines:
        void (*propagate)(const Matrix *, const Sender *, int, float *) noexcept nogil
        void (*learn_outputs)(
            const Matrix *, const Sender *, int, const float *, const float *, int, float *, float *
        ) noexcept nogil


# A hidden unit this quiet counts as idle. On real words that changes no more than float32 rounding does.
cdef float IDLE = 2.0 ** -21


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
        # No branch, which would be unpredictable. NaN counts as active, so that it shows in the output.
        for unit in range(units):
            rows[count] = unit + 1
            count += not abs(activations[unit]) <= idle
        self.count = count
        for unit in range(1, count):
            self.values[unit] = activations[rows[unit] - 1]


@cython.final
cdef class Patterns:
    """Rows of real values, or of flags that stand for the two levels `off` and `on`."""

    cdef const RowRoutines *vector
    cdef const float[:, ::1] reals
    cdef const unsigned char[:, ::1] flags
    cdef bint binary
    cdef int width
    cdef float off, on

    def __cinit__(self, array, float off=0, float on=1):
        self.vector = <const RowRoutines *>routines().rows
        self.binary, self.width, self.off, self.on = array.dtype == bool, array.shape[1], off, on
        if self.binary:
            self.flags = array.view("u1")
        else:
            self.reals = array

    cdef void expect(self, int64_t item) noexcept nogil:
        cdef int line
        if self.binary:
            for line in range(self.width // 64 + 2):
                prefetch(&self.flags[item, min(64 * line, self.width - 1)])

    cdef void read(self, int64_t item, float *out) noexcept nogil:
        if self.binary:
            self.vector.expand(out, &self.flags[item, 0], self.off, self.on, self.width)
        else:
            memcpy(out, &self.reals[item, 0], self.width * sizeof(float))


@cython.final
cdef class BackpropTrainer(Trainer):
    """An input's row takes its update when it is next read, which saves a pass over it."""

    cdef const BackpropRoutines *vector
    cdef Layer hidden, output
    cdef Patterns inputs, targets
    cdef Active active
    cdef bint cross_entropy
    cdef Sender *senders
    cdef float *pattern
    cdef float *activations
    cdef float *rates
    cdef float *sums
    cdef float *errors
    # Row t + 1 has the hidden deltas of trial t, and row 0 stays zero.
    cdef float *past_deltas
    cdef float *past_inputs

    def __init__(self, hidden, output, inputs, targets, levels, bint cross_entropy, momentum, counts):
        super().__init__(momentum, counts)
        self.vector = <const BackpropRoutines *>routines().backprop
        self.hidden, self.output = self.add_layer(hidden, 0, True), self.add_layer(output, TILE, True)
        self.inputs, self.targets = Patterns(inputs), Patterns(targets, *levels)
        self.cross_entropy = cross_entropy
        cdef int units = round_up(hidden.columns + 1, TILE)
        cdef int widest = round_up(max(self.inputs.width + 1, self.targets.width, units), TILE)
        self.active = Active(self.memory, widest)
        self.senders = <Sender *>self.memory.take((widest + AHEAD) * sizeof(Sender))
        self.pattern, self.rates = self.memory.floats(widest), self.memory.floats(widest)
        self.activations, self.errors = self.memory.floats(units), self.memory.floats(units)
        self.sums = self.memory.floats(units * SUM_LANES)
        self.past_deltas = self.memory.floats((LONGEST_IDLE + 1) * self.hidden.matrix.row_stride)
        self.past_inputs = self.memory.floats(widest)

    cdef void set_rate(self, float rate) noexcept:
        cdef int unit
        for unit in range(self.targets.width):
            self.rates[unit] = rate

    cdef inline void add_input(self, int k, int row, float value, bint takes_part) noexcept nogil:
        cdef Sender *sender = &self.senders[k]
        cdef Py_ssize_t stride = self.hidden.matrix.row_stride
        sender.owed, sender.owed_value = self.past_deltas + self.hidden.updated[row] * stride, self.past_inputs[row]
        cdef Lag lag = self.wake(self.hidden, row) if takes_part else self.settle(self.hidden, row)
        sender.offset, sender.value, sender.carry, sender.decay = row * stride, value, lag.carry, lag.decay
        self.past_inputs[row] = value

    cdef inline void add_hidden(self, int k, int row, float value) noexcept nogil:
        cdef Sender *sender = &self.senders[k]
        cdef Lag lag = self.wake(self.output, row)
        sender.offset = row * self.output.matrix.row_stride
        sender.value, sender.carry, sender.decay = value, lag.carry, lag.decay

    cdef inline void wrap_senders(self, int count, Py_ssize_t next_block) noexcept nogil:
        """Past the last sender, the rows to fetch are the first ones of the next block of columns."""
        cdef int k
        for k in range(AHEAD):
            self.senders[count + k].offset = self.senders[k].offset + next_block

    cdef void catch_all_up(self) noexcept nogil:
        cdef int row
        for row in range(self.hidden.matrix.rows):
            self.add_input(row, row, 0, False)
        self.vector.propagate(&self.hidden.matrix, self.senders, self.hidden.matrix.rows, self.activations)
        self.catch_up(self.output)

    cdef void expect(self, int64_t item) noexcept nogil:
        self.inputs.expect(item)
        self.targets.expect(item)

    cdef void learn(self, int64_t item) noexcept nogil:
        cdef int k, units = self.hidden.matrix.columns
        cdef float activation
        cdef float *deltas = self.past_deltas + (self.now + 1) * self.hidden.matrix.row_stride

        self.inputs.read(item, self.pattern)
        self.active.find(self.pattern, self.inputs.width, 0)
        for k in range(self.active.count):
            self.add_input(k, self.active.rows[k], self.active.values[k], True)
        self.wrap_senders(self.active.count, TILE)
        self.targets.read(item, self.pattern)
        self.vector.propagate(&self.hidden.matrix, self.senders, self.active.count, self.activations)

        self.active.find(self.activations, units, IDLE)
        for k in range(self.active.count):
            self.add_hidden(k, self.active.rows[k], self.active.values[k])
        self.wrap_senders(self.active.count, self.output.matrix.tile_stride)
        self.vector.learn_outputs(
            &self.output.matrix, self.senders, self.active.count, self.pattern, self.rates, self.cross_entropy,
            self.sums, self.errors,
        )

        memset(deltas, 0, units * sizeof(float))
        for k in range(1, self.active.count):
            activation = self.active.values[k]
            deltas[self.active.rows[k] - 1] = self.errors[k] * activation * (<float>1 - activation)


def forward(layers, inputs, float[:, ::1] out):
    """Fill `out` with the activations of the last of `layers`."""
    cdef const RowRoutines *vector = <const RowRoutines *>routines().rows
    cdef const float[:, ::1] first = layers[0].planes[0], last = layers[len(layers) - 1].planes[0]
    cdef int hidden = layers[0].columns, width = out.shape[1]
    cdef bint both = len(layers) == 2
    cdef Patterns patterns = Patterns(inputs)
    cdef Memory memory = Memory()
    cdef int widest = max(patterns.width, first.shape[1], last.shape[1])
    cdef Active active = Active(memory, widest)
    cdef float *values = memory.floats(widest)
    cdef Py_ssize_t item
    cdef uint64_t mode
    with nogil:
        mode = flush_denormals()
        for item in range(out.shape[0]):
            patterns.read(item, values)
            active.find(values, patterns.width, 0)
            vector.combine(values, &first[0, 0], first.shape[1], active.rows, active.values, active.count, hidden)
            vector.logistic(values, hidden)
            if both:
                active.find(values, hidden, IDLE)
                vector.combine(values, &last[0, 0], last.shape[1], active.rows, active.values, active.count, width)
                vector.logistic(values, width)
            memcpy(&out[item, 0], values, width * sizeof(float))
        set_float_mode(mode)
