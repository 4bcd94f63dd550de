"""What the learning loops share: a working copy of the weights, and momentum applied late.

Each weight w has a change v. With momentum α, a trial does  v = α v + (its gradient term),  and then  w += v.
A row whose sender is idle for g trials has no gradient term, so that it only coasts:

    w += coast v,  where coast = α + α² + … + α^g
    v *= decay,    where decay = α^g

So such a row is left alone, and caught up by that `Lag` when it is next needed. A trial's own step, w += v,
waits until then too, and adds 1 to `coast`.
"""

from libc.stdint cimport uint32_t, uint64_t, uintptr_t
from libc.string cimport memcpy

from wordsim._kernels.isa cimport SUM_LANES, flush_denormals, routines, set_float_mode

import numpy as np

ROW_MULTIPLE = SUM_LANES


cdef class Memory:
    """Zeroed blocks that start on a cache line, and are freed with their owner."""

    def __cinit__(self):
        self.arrays = []

    cdef void *take(self, Py_ssize_t size) except NULL:
        cdef unsigned char[::1] block = np.zeros(size + 64, np.uint8)
        self.arrays.append(block)
        return &block[0] + (-<uintptr_t>&block[0] & 63)

    cdef float *floats(self, Py_ssize_t count) except NULL:
        return <float *>self.take(count * sizeof(float))


cdef class Layer:
    """The working copy of a stored array of planes, rows and padded columns."""

    cdef void exchange(self, int planes, bint store) noexcept nogil:
        cdef Matrix m = self.matrix
        cdef int tile, row, plane
        cdef size_t size
        cdef float *working
        cdef float *stored
        for row in range(m.rows):
            for plane in range(planes):
                for tile in range(m.tiles):
                    size = min(m.tile_width, m.columns - tile * m.tile_width) * sizeof(float)
                    working = m.weights + tile * m.tile_stride + row * m.row_stride + plane * m.plane_stride
                    stored = &self.stored[plane, row, tile * m.tile_width]
                    memcpy(stored if store else working, working if store else stored, size)

    cdef bint is_finite(self) noexcept nogil:
        cdef const uint32_t *bits = <uint32_t *>self.matrix.weights
        cdef uint32_t overflow = 0
        cdef Py_ssize_t i
        for i in range(self.matrix.tiles * self.matrix.tile_stride):
            # Only an exponent of all ones carries into the top bit.
            overflow |= (bits[i] & 0x7F800000u) + 0x00800000u
        return overflow >> 31 == 0


cdef class Trainer:
    """Runs trials on working copies. The stored weights change only in `publish`, and then all at once."""

    def __init__(self, double momentum, int64_t[::1] counts):
        cdef double power = 1, total = 0
        cdef int idle
        self.rows = <const RowRoutines *>routines().rows
        self.memory, self.layers, self.counts, self.momentum = Memory(), [], counts, momentum
        for idle in range(LONGEST_IDLE + 1):
            self.coast[idle], self.decay[idle] = total, power
            power = power * momentum if power > 1e-30 else 0
            total += power

    cdef Layer add_layer(self, weights, int tile_width, bint lazy):
        """With a `tile_width` of 0, rows stay whole and planes lie apart."""
        cdef Layer layer = Layer()
        cdef Matrix *m = &layer.matrix
        layer.stored, layer.learned_planes = weights.planes, len(weights.learned)
        cdef int planes = layer.stored.shape[0]
        m.rows, m.columns, m.has_removals = layer.stored.shape[1], weights.columns, weights.has_removals
        if tile_width:
            m.tile_width, m.plane_stride, m.row_stride = tile_width, tile_width, planes * tile_width
            m.tile_stride = m.rows * m.row_stride
        else:
            m.row_stride = m.tile_width = round_up(m.columns, routines().lanes)
            # Spare rows of zeros let a vector of rows run past the last one.
            m.plane_stride = round_up((m.rows + SUM_LANES) * m.row_stride, SUM_LANES)
            m.tile_stride = planes * m.plane_stride
        m.tiles = round_up(m.columns, m.tile_width) // m.tile_width
        m.weights = self.memory.floats(m.tiles * m.tile_stride)
        if lazy:
            layer.updated = <int *>self.memory.take(m.rows * sizeof(int))
        with nogil:
            layer.exchange(planes, False)
        self.layers.append(layer)
        return layer

    cdef void set_rate(self, float rate) noexcept:
        self.rate = rate

    cdef void expect(self, int64_t item) noexcept nogil:
        """Asks the memory for the next trial's example."""

    cdef void learn(self, int64_t item) noexcept nogil:
        """One trial."""

    cdef void catch_all_up(self) noexcept nogil:
        """Calls `catch_up` on each lazy layer."""

    cdef void catch_up(self, Layer layer) noexcept nogil:
        cdef int row
        cdef Lag lag
        for row in range(layer.matrix.rows):
            lag = self.lag_between_trials(layer, row)
            self.rows.catch_up(&layer.matrix, row, lag.coast, lag.decay)

    def run(self, const int64_t[::1] order, float rate, bint ends_epoch):
        """Learn these items, one update each. Where an epoch is cut into calls does not change the result."""
        cdef Py_ssize_t trial
        cdef uint64_t mode
        self.set_rate(rate)
        with nogil:
            mode = flush_denormals()
            for trial in range(order.shape[0]):
                self.expect(order[min(trial + 1, order.shape[0] - 1)])
                self.learn(order[trial])
                self.now += 1
                if self.now == LONGEST_IDLE or (ends_epoch and trial == order.shape[0] - 1):
                    self.catch_all_up()
                    self.now = 0
            set_float_mode(mode)
        self.trials += order.shape[0]
        self.epochs += ends_epoch
        self.at_boundary = ends_epoch

    def publish(self, bint count_epochs):
        """Store the weights if an epoch has just ended. Return False, storing nothing, if they diverged."""
        cdef Layer layer
        if not self.at_boundary:
            return True
        for layer in self.layers:
            if not layer.is_finite():
                return False
        for layer in self.layers:
            layer.exchange(layer.learned_planes, True)
        self.counts[0] += self.epochs * count_epochs
        self.counts[1] += self.trials
        self.epochs = self.trials = 0
        self.at_boundary = False
        return True
