cimport cython
from libc.stdint cimport int32_t, uint64_t

from wordsim._kernels.iac_shared cimport MOST_GROUPS, IacRoutines, Input, Layer, Units


@cython.final
cdef class Tiles:
    cdef const IacRoutines *vector
    cdef const Units *units
    cdef Layer *source
    cdef Layer *target
    # The projection, with a row for each unit of the target.
    cdef const int32_t[::1] starts, senders
    cdef const double[::1] weights, scales
    cdef bint all_ones, senders_follow_input
    # The senders that this trial stimulates are in the first slots of the source.
    cdef int stimulated, groups
    cdef int32_t[::1] group_of  # by slot
    cdef int32_t firsts[MOST_GROUPS]  # the slot of one sender of each group
    # One number can count a unit's links from every group, in fields of `field_bits`. If not, that is 0.
    cdef int field_bits
    cdef uint64_t[::1] increments  # by sender
    cdef double[::1] cells
    cdef int filled, tile_size

    cdef void attach(self, const Units *units, Layer *source, Layer *target) noexcept
    cdef void begin_trial(self, const Input *inputs, Py_ssize_t count) noexcept nogil
    cdef void end_trial(self) noexcept nogil
    cdef bint group_by_input(self, const Input *inputs, Py_ssize_t count) noexcept nogil
    cdef void choose_fields(self) noexcept nogil
    cdef bint fit(self) noexcept nogil
    cdef void feed(self) noexcept nogil
    cdef void move(self, int old, int new) noexcept nogil
    cdef double *column(self, int slot) noexcept nogil
    cdef void fetch(self, int slot) noexcept nogil
    cdef void fill_tile(self, int first) noexcept nogil
    cdef uint64_t counts(self, int position) noexcept nogil
    cdef void fill(self, int slot) noexcept nogil
