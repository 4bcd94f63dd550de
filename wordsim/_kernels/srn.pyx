"""The simple recurrent network, with back-propagation through time and one update a sequence.

A sequence is read from an opening boundary, and each step t predicts the next symbol:

    state[t]      = logistic(input[t] · input_weights + state[t − 1] · context_weights),  state[−1] = 0
    activation[t] = logistic or softmax of (state[t] · output_weights)

`input[t]` is the pattern of the symbol at step t. It and the state each begin with a 1, for the bias.
With `target[t]` 1 for the true successor and 0 elsewhere, and slope(a) = a (1 − a):

    output_delta[t] = rate (target[t] − activation[t]), times slope(activation[t]) for logistic outputs
    delta[t]        = slope(state[t]) (output_weights · output_delta[t] + context_weights · delta[t + 1])

After the sequence, each weight takes one step:

    change = momentum × change + Σ over t of (its sender at t) × (its receiver's delta at t)
    weight += change
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from wordsim._kernels.isa cimport SUM_LANES, flush_denormals, prefetch, routines, set_float_mode
from wordsim._kernels.srn_shared cimport SrnRoutines, Steps, at, in_place, new_steps, shifted
from wordsim._kernels.training cimport Layer, Matrix, Memory, RowRoutines, Trainer

import numpy as np


@cython.final
cdef class Unrolled:
    """The network's activations over one sequence. Symbol 0 is the boundary."""

    cdef const RowRoutines *rows
    cdef const SrnRoutines *vector
    cdef Memory memory
    cdef Matrix input, context, output
    cdef bint softmax
    # Symbol s turns on input_rows[starts[s]:starts[s + 1]], the bias among them.
    cdef const int32_t[::1] starts, input_rows
    cdef const float[::1] input_values
    cdef int32_t[::1] text
    cdef int64_t[::1] bounds
    cdef const int32_t *symbols
    cdef Steps states, activations
    cdef float *live
    cdef float *spare

    def __cinit__(self, layers, coding, bint softmax, int longest):
        cdef int step, symbol
        self.rows, self.vector = <const RowRoutines *>routines().rows, <const SrnRoutines *>routines().srn
        self.input, self.context, self.output = in_place(layers[0]), in_place(layers[1]), in_place(layers[2])
        self.starts, self.input_rows, self.input_values = coding
        self.softmax, self.memory = softmax, Memory()
        self.activations = new_steps(self.memory, longest + 1, self.output.columns)
        self.states = shifted(new_steps(self.memory, longest + 1, SUM_LANES + self.context.columns), SUM_LANES)
        for step in range(longest + 1):
            at(shifted(self.states, -1), step)[0] = 1
        self.spare = self.memory.floats(SUM_LANES * self.states.stride)
        self.live = self.memory.floats(self.activations.stride)
        for symbol in range(self.output.columns):
            self.live[symbol] = 1

    cdef void load(self, const int32_t[::1] codes, const int64_t[::1] offsets) except *:
        """Lays sequences end to end, with a boundary before and after each."""
        cdef Py_ssize_t item, i, count = offsets.shape[0] - 1
        self.text = np.zeros(offsets[count] - offsets[0] + count + 1, np.int32)
        self.bounds = np.empty(count + 1, np.int64)
        with nogil:
            for item in range(count + 1):
                self.bounds[item] = offsets[item] - offsets[0] + item
            for item in range(count):
                for i in range(offsets[item + 1] - offsets[item]):
                    self.text[self.bounds[item] + 1 + i] = codes[offsets[item] + i]

    cdef inline int choose(self, Py_ssize_t item) noexcept nogil:
        """Turns to one of those sequences, and returns its number of steps."""
        self.symbols = &self.text[self.bounds[item]]
        return self.bounds[item + 1] - self.bounds[item]

    cdef inline void forward(self, int steps, const float *previous) noexcept nogil:
        cdef int step, start
        for step in range(steps):
            start = self.starts[self.symbols[step]]
            self.rows.combine(
                at(self.states, step), self.input.weights, self.input.row_stride, &self.input_rows[start],
                &self.input_values[start], self.starts[self.symbols[step] + 1] - start, self.input.columns,
            )
        self.vector.advance(&self.context, previous, &self.states, steps, self.spare)
        self.vector.emit(&self.output, &self.states, steps, self.softmax, self.live, &self.activations)

    cdef void report(self, int step, float[:, ::1] out, Py_ssize_t row, Steps source) noexcept nogil:
        memcpy(&out[row, 0], at(source, step), out.shape[1] * sizeof(float))

    def run(self, const int32_t[::1] codes, const int64_t[::1] offsets, float[:, ::1] out, what):
        """Fill one row of `out` a step, with the "hidden" or "output" activations, or those of the "target"."""
        cdef Steps source = self.states if what == "hidden" else self.activations
        cdef bint target = what == "target"
        cdef Py_ssize_t item, row = 0
        cdef int step, steps, symbol
        cdef double total
        cdef uint64_t mode
        self.load(codes, offsets)
        with nogil:
            mode = flush_denormals()
            for item in range(offsets.shape[0] - 1):
                steps = self.choose(item)
                self.forward(steps, NULL)
                for step in range(steps):
                    if target:
                        total = 0
                        for symbol in range(self.output.columns):
                            total += at(source, step)[symbol]
                        out[row, 0] = at(source, step)[self.symbols[step + 1]]
                        out[row, 1] = total
                    else:
                        self.report(step, out, row, source)
                    row += 1
            set_float_mode(mode)

    def step(self, const int32_t[::1] symbols, float[:, ::1] context, float[:, ::1] out):
        """Give each of many sequences one more symbol, and replace its context."""
        cdef Py_ssize_t item
        cdef uint64_t mode
        with nogil:
            mode = flush_denormals()
            for item in range(symbols.shape[0]):
                self.symbols = &symbols[item]
                self.forward(1, &context[item, 0])
                self.report(0, context, item, self.states)
                self.report(0, out, item, self.activations)
            set_float_mode(mode)


@cython.final
cdef class RecurrentTrainer(Trainer):
    cdef Unrolled net
    cdef Layer input
    cdef Steps deltas
    cdef float *one

    def __init__(self, layers, coding, softmax, codes, offsets, int longest, momentum, counts):
        super().__init__(momentum, counts)
        self.net = Unrolled(layers, coding, softmax, longest)
        self.input = self.add_layer(layers[0], 0, True)
        self.net.input = self.input.matrix
        self.net.context = self.add_layer(layers[1], 0, False).matrix
        self.net.output = self.add_layer(layers[2], 0, False).matrix
        self.net.load(codes, offsets)
        self.deltas = new_steps(self.memory, longest + 2, self.net.context.columns)
        # A single 1 among zeros: the targets for successor s start at one - s.
        self.one = self.memory.floats(2 * self.net.activations.stride) + self.net.activations.stride
        self.one[0] = 1

    cdef void catch_all_up(self) noexcept nogil:
        self.catch_up(self.input)

    cdef void expect(self, int64_t item) noexcept nogil:
        prefetch(&self.net.text[self.net.bounds[item]])

    cdef inline void wake_inputs(self, int symbol) noexcept nogil:
        cdef int k, row
        for k in range(self.net.starts[symbol], self.net.starts[symbol + 1]):
            row = self.net.input_rows[k]
            # Momentum counts once a sequence, however often the row is used.
            if self.input.updated[row] <= self.now:
                self.bring_into_trial(self.input, row)

    cdef inline void update_inputs(self, int symbol, const float *deltas) noexcept nogil:
        cdef int k
        for k in range(self.net.starts[symbol], self.net.starts[symbol + 1]):
            self.net.vector.nudge(&self.net.input, self.net.input_rows[k], self.net.input_values[k], deltas)

    cdef void learn(self, int64_t item) noexcept nogil:
        cdef const SrnRoutines *vector = self.net.vector
        cdef Steps states = self.net.states, outputs = self.net.activations, deltas = self.deltas
        cdef Steps states_with_bias = shifted(states, -1), later_deltas = shifted(deltas, deltas.stride)
        cdef int step, steps = self.net.choose(item)

        for step in range(steps):
            self.wake_inputs(self.net.symbols[step])
        self.net.forward(steps, NULL)

        for step in range(steps):
            vector.output_deltas(
                at(outputs, step), self.one - self.net.symbols[step + 1], self.net.live, self.rate,
                self.net.softmax, self.net.output.columns,
            )
        vector.retreat(&self.net.output, &self.net.context, &outputs, &states, &deltas, steps, self.net.spare)
        for step in range(steps - 1, -1, -1):
            self.update_inputs(self.net.symbols[step], at(deltas, step))

        # An empty sequence gives the context no gradient, and yet its momentum acts.
        if steps == 1:
            memset(later_deltas.values, 0, deltas.stride * sizeof(float))
        vector.update(&self.net.context, &states, &later_deltas, max(steps - 1, 1), self.momentum)
        vector.update(&self.net.output, &states_with_bias, &outputs, steps, self.momentum)
