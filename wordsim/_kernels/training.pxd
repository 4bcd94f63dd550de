from libc.stdint cimport int32_t, int64_t


cdef extern from "routines.h" nogil:
    ctypedef struct Matrix:
        float *weights
        int rows, columns, tile_width, tiles, has_removals
        Py_ssize_t row_stride, tile_stride, plane_stride

    ctypedef struct RowRoutines:
        void (*combine)(float *, const float *, Py_ssize_t, const int32_t *, const float *, int, int) noexcept nogil
        void (*logistic)(float *, int) noexcept nogil
        void (*catch_up)(const Matrix *, int, float, float) noexcept nogil


cdef enum:
    # Every row is caught up at least this often, which bounds the tables of idle trials.
    LONGEST_IDLE = 1024


# A row is brought up to date by weights += coast * changes, and then changes *= decay.
cdef struct Lag:
    float coast, decay


cdef class Memory:
    cdef list arrays
    cdef void *take(self, Py_ssize_t size) except NULL
    cdef float *floats(self, Py_ssize_t count) except NULL


cdef class Layer:
    cdef Matrix matrix
    # The trial, from 1, that last added to each row's changes; the weights have yet to take that step.
    cdef int *updated
    cdef float[:, :, ::1] stored
    cdef int learned_planes
    cdef void exchange(self, int planes, bint store) noexcept nogil
    cdef bint is_finite(self) noexcept nogil


cdef class Trainer:
    cdef const RowRoutines *rows
    cdef Memory memory
    cdef list layers
    cdef float rate, momentum
    cdef float coast[LONGEST_IDLE + 1]
    cdef float decay[LONGEST_IDLE + 1]
    cdef int now
    cdef bint at_boundary
    cdef int64_t epochs, trials
    cdef int64_t[::1] counts
    cdef Layer add_layer(self, weights, int tile_width, bint lazy)
    cdef void set_rate(self, float rate) noexcept
    cdef void expect(self, int64_t item) noexcept nogil
    cdef void learn(self, int64_t item) noexcept nogil
    cdef void catch_up(self, Layer layer) noexcept nogil
    cdef void catch_all_up(self) noexcept nogil

    cdef inline Lag lag_into_trial(self, Layer layer, int row) noexcept nogil:
        """What brings the row up to this trial, in which it takes part."""
        cdef int updated = layer.updated[row]
        layer.updated[row] = self.now + 1
        return Lag(self.coast[self.now - updated] + (updated > 0), self.decay[self.now + 1 - updated])

    cdef inline void bring_into_trial(self, Layer layer, int row) noexcept nogil:
        """Catch a row up, and shrink its changes for this trial, which is about to add to them."""
        cdef Lag lag = self.lag_into_trial(layer, row)
        self.rows.catch_up(&layer.matrix, row, lag.coast, lag.decay)

    cdef inline Lag lag_between_trials(self, Layer layer, int row) noexcept nogil:
        """What brings the row up to date between trials, when the count of trials starts again."""
        cdef int updated = layer.updated[row]
        layer.updated[row] = 0
        return Lag(self.coast[self.now - updated] + (updated > 0), self.decay[self.now - updated])


cdef inline Py_ssize_t round_up(Py_ssize_t size, Py_ssize_t multiple) noexcept nogil:
    return (size + multiple - 1) // multiple * multiple
