"""Per-pattern back-propagation with momentum, through one hidden layer."""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from wordsim._kernels.isa cimport SUM_LANES, flush_denormals, routines, set_float_mode
from wordsim._kernels.training cimport Layer, Matrix, Memory, RowRoutines, Trainer, round_up


cdef extern from "routines.h" nogil:
    enum:
        TILE

    ctypedef struct Sender:
        Py_ssize_t offset
        float value, carry, decay

    ctypedef struct BackpropRoutines:
        void (*propagate)(const Matrix *, const Sender *, int, float *) noexcept nogil
        void (*learn_outputs)(
            const Matrix *, const Sender *, int, const float *, const float *, int, float *, float *
        ) noexcept nogil
        void (*adjust)(const Matrix *, const Sender *, int, const float *) noexcept nogil


# A hidden unit at or below 2^-24 adds less than float32 rounding does, so it counts as idle.
cdef float IDLE = 2.0 ** -24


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


cdef class Patterns:
    """Rows of real values, or of flags that stand for the two levels `off` and `on`."""

    cdef const float[:, ::1] reals
    cdef const unsigned char[:, ::1] flags
    cdef bint binary
    cdef int width
    cdef float off, on

    def __cinit__(self, array, float off=0, float on=1):
        self.binary, self.width, self.off, self.on = array.dtype == bool, array.shape[1], off, on
        if self.binary:
            self.flags = array.view("u1")
        else:
            self.reals = array

    cdef void read(self, int64_t item, float *out) noexcept nogil:
        cdef int unit, width = self.width
        cdef float off = self.off, on = self.on
        cdef const unsigned char *flags
        if self.binary:
            flags = &self.flags[item, 0]
            for unit in range(width):
                out[unit] = on if flags[unit] else off
        else:
            memcpy(out, &self.reals[item, 0], width * sizeof(float))


cdef class BackpropTrainer(Trainer):
    cdef const BackpropRoutines *vector
    cdef Layer hidden, output
    cdef Patterns inputs, targets
    cdef Active active
    cdef bint cross_entropy
    cdef Sender *from_inputs
    cdef Sender *from_hidden
    cdef float *pattern
    cdef float *activations
    cdef float *rates
    cdef float *sums
    cdef float *errors

    def __init__(self, hidden, output, inputs, targets, levels, bint cross_entropy, momentum, counts):
        super().__init__(momentum, counts)
        self.vector = <const BackpropRoutines *>routines().backprop
        self.hidden, self.output = self.add_layer(hidden, TILE, True), self.add_layer(output, TILE, True)
        self.inputs, self.targets = Patterns(inputs), Patterns(targets, *levels)
        self.cross_entropy = cross_entropy
        cdef int units = round_up(hidden.columns + 1, TILE)
        cdef int widest = round_up(max(self.inputs.width, self.targets.width, units), TILE)
        self.active = Active(self.memory, widest)
        self.from_inputs = <Sender *>self.memory.take((self.inputs.width + 1) * sizeof(Sender))
        self.from_hidden = <Sender *>self.memory.take(units * sizeof(Sender))
        self.pattern, self.rates = self.memory.floats(widest), self.memory.floats(widest)
        self.activations, self.errors = self.memory.floats(units), self.memory.floats(units)
        self.sums = self.memory.floats(units * SUM_LANES)

    cdef void set_rate(self, float rate) noexcept:
        cdef int unit
        for unit in range(self.targets.width):
            self.rates[unit] = rate

    cdef void catch_all_up(self) noexcept nogil:
        self.catch_up(self.hidden)
        self.catch_up(self.output)

    cdef int wake(self, Layer layer, Sender *senders) noexcept nogil:
        cdef int k, row, idle
        for k in range(self.active.count):
            row = self.active.rows[k]
            idle = self.now - layer.updated[row]
            layer.updated[row] = self.now + 1
            senders[k].offset, senders[k].value = row * layer.matrix.row_stride, self.active.values[k]
            senders[k].carry, senders[k].decay = self.carry[idle], self.decay[idle + 1]
        return self.active.count

    cdef void learn(self, int64_t item) noexcept nogil:
        cdef int k, inputs_on, hidden_on, units = self.hidden.matrix.columns
        cdef float activation
        cdef float *deltas = self.activations

        self.inputs.read(item, self.pattern)
        self.active.find(self.pattern, self.inputs.width, 0)
        inputs_on = self.wake(self.hidden, self.from_inputs)
        self.vector.propagate(&self.hidden.matrix, self.from_inputs, inputs_on, self.activations)

        self.active.find(self.activations, units, IDLE)
        hidden_on = self.wake(self.output, self.from_hidden)
        self.targets.read(item, self.pattern)
        self.vector.learn_outputs(
            &self.output.matrix, self.from_hidden, hidden_on, self.pattern, self.rates, self.cross_entropy,
            self.sums, self.errors,
        )

        memset(deltas, 0, round_up(units, TILE) * sizeof(float))
        for k in range(1, hidden_on):
            activation = self.active.values[k]
            deltas[self.active.rows[k] - 1] = self.errors[k] * activation * (<float>1 - activation)
        self.vector.adjust(&self.hidden.matrix, self.from_inputs, inputs_on, deltas)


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
