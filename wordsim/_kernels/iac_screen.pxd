cimport cython
from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t

from wordsim._kernels.iac_shared cimport IacRoutines, Layer, Strongest, Tally, Units


@cython.final
cdef class Screener:
    cdef const IacRoutines *vector
    cdef const Units *units
    cdef Layer *source
    cdef Layer *target
    # The projection, with a row for each unit of the target.
    cdef const int32_t[::1] starts, senders
    cdef const double[::1] weights, scales
    cdef bint all_ones
    # Its index, as `Screen` describes it.
    cdef const int32_t[::1] order, member_rows
    cdef const uint64_t[:, ::1] members
    cdef const double[::1] sender_peaks, block_peaks
    cdef double largest_block_peak
    # The proof in force. Its arrays go by the source's slots, of which `known` are filled in.
    cdef double[::1] reference, largest_weights, unstimulated
    cdef double reference_square, ceiling, margin
    cdef int known
    # The weights from the `stimulated` first slots of the source to the `tiled` first slots of the target.
    cdef double[::1] tiles
    cdef int stimulated, tiled
    # The peaks of units that have gone back to sleep.
    cdef Strongest departed
    # Scratch.
    cdef Tally tally
    cdef int32_t[::1] quanta, least, shortlist
    cdef int8_t[::1] is_listed
    cdef uint64_t[::1] pointers, carries

    cdef void attach(self, const Units *units, Layer *source, Layer *target) noexcept
    cdef void begin_trial(self) noexcept nogil
    cdef int64_t feed(self) noexcept nogil
    cdef void hear_new_senders(self) noexcept nogil
    cdef double bound(self) noexcept nogil
    cdef int64_t screen(self, double needed) noexcept nogil
    cdef int list_candidates(self) noexcept nogil
    cdef void dismiss_idle(self, int listed) noexcept nogil
    cdef double drive(self, int position, bint exciting_only) noexcept nogil
    cdef double *column(self, int slot) noexcept nogil
    cdef void tile_new_units(self) noexcept nogil
