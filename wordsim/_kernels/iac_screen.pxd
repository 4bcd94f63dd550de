cimport cython
from libc.stdint cimport int8_t, int32_t, uint64_t

from wordsim._kernels.iac_shared cimport PLANES, IacRoutines


cdef enum:
    MOST_TALLIED = (1 << PLANES) - 1


@cython.final
cdef class Screener:
    cdef const IacRoutines *vector
    cdef const double[::1] peaks, outputs, link_weights
    cdef const int32_t[::1] member_rows, link_starts, link_units
    cdef const uint64_t[:, ::1] members
    # This cycle's senders, with the sum and the largest of their offers.
    cdef int32_t[::1] senders
    cdef int heard
    cdef double offered, strongest
    # This trial's tally.
    cdef uint64_t[::1] planes, scratch
    cdef int8_t[::1] is_tallied
    cdef int32_t tallied[MOST_TALLIED]
    cdef int tallies
    cdef int32_t[::1] candidates
    cdef int shortlisted, shortlisted_for  # the number of candidates, and the count that they reach
    cdef void reset(self) noexcept nogil
    cdef void hear(self, const int32_t *units, const double *outputs, int count) noexcept nogil
    cdef int shortlist(self, double needed) noexcept nogil
    cdef int fewest_senders(self, double needed) noexcept nogil
    cdef void fetch(self) noexcept nogil
