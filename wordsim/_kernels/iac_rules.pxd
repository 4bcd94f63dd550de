cimport cython
from libc.stdint cimport int8_t, int32_t

from wordsim._kernels.iac_shared cimport IacRoutines, Layer, Units


@cython.final
cdef class Watcher:
    cdef const IacRoutines *vector
    cdef const Units *units
    cdef const Layer *layers
    cdef int kind
    cdef double criterion, scale, highest_rest
    cdef bint whole_layers
    cdef const int32_t[::1] watched, named, highest_resting
    cdef const int8_t[::1] roles
    cdef const int32_t[:, ::1] census
    cdef double[:, ::1] entries
    # This cycle's evidence, the last one's, and the largest cross-entropy so far.
    cdef double evidence, before, highest

    cdef void attach(self, const Units *units, const Layer *layers) noexcept
    cdef bint is_met(self, int cycle) noexcept nogil
    cdef double crossing(self, int cycle) noexcept nogil
    cdef int leader(self) noexcept nogil
    cdef int list_entries(self) noexcept nogil
    cdef double weigh(self, int size) noexcept nogil
