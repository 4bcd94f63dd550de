cimport cython
from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t

from wordsim._kernels.iac_shared cimport IacRoutines, Input, Layer, Strongest, Tally, Units
from wordsim._kernels.iac_tiles cimport Tiles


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
    cdef const int32_t[::1] order, member_rows, block_links
    cdef const uint64_t[:, ::1] members
    cdef const double[::1] sender_peaks, block_peaks
    cdef double largest_block_peak
    cdef double mismatch
    # The two proofs in force, one of them `ahead`. Arrays go by the source's slots, of which `known` are filled in.
    cdef double[::1] by_sender
    cdef double *largest_weights
    cdef double *unstimulated
    cdef double *references[2]
    cdef double ceilings[2]
    cdef double highest_ceilings[2]
    cdef double squares[2]
    cdef double overlap, margin
    cdef int known, ahead
    cdef int horizon  # once the input has changed: for how many cycles it will stay as it is
    cdef int8_t[::1] kept_by  # for each slot of the target, a bit for each proof that needs it awake
    cdef Tiles tiles
    # The peaks of units that have gone back to sleep.
    cdef Strongest departed
    # Scratch.
    cdef Tally tally
    cdef int32_t[::1] quanta, least, shortlist
    cdef uint64_t[::1] pointers, bit_sets

    cdef void attach(self, const Units *units, Layer *source, Layer *target) noexcept
    cdef void end_trial(self) noexcept nogil
    cdef void begin_trial(self, const Input *inputs, Py_ssize_t count) noexcept nogil
    cdef int64_t feed(self) noexcept nogil
    cdef void hear_new_senders(self) noexcept nogil
    cdef bint is_proven(self, double needed) noexcept nogil
    cdef int64_t renew_proofs(self, double needed) noexcept nogil
    cdef double look_ahead(self, double *reference) noexcept nogil
    cdef int64_t screen(self, int proof, double needed) noexcept nogil
    cdef int list_candidates(self, int proof) noexcept nogil
    cdef void dismiss_idle(self) noexcept nogil
    cdef double drive(self, int position, const double *outputs, bint exciting_only) noexcept nogil
    cdef bint is_idle(self, int slot) noexcept nogil
    cdef void dismiss(self, int slot) noexcept nogil
    cdef void move(self, int old, int new) noexcept nogil
