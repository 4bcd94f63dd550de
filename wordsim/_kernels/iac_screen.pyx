"""Finds the sleeping units of a large layer that could wake, without visiting the others.

A sender offers at most its output times its largest weight. The tally counts, for every unit at once,
its links from the strong senders; a unit is granted all that the weak ones offer.
"""

cimport cython
from libc.string cimport memset

from wordsim._kernels.isa cimport prefetch, routines

import numpy as np

# A sender is tallied once it offers this share of the strongest one's excitation. It affects speed alone.
cdef double TALLIED_SHARE = 0.1


@cython.final
cdef class Screener:
    """On each cycle, `hear` the senders and then ask for the `shortlist`."""

    def __init__(self, wiring, const double[::1] outputs):
        """`outputs` has each unit's output, and the caller keeps it up to date."""
        self.vector, self.outputs = <const IacRoutines *> routines().iac, outputs
        _, self.peaks, self.member_rows, self.members = wiring.screen
        self.link_starts, self.link_units, self.link_weights = wiring.pulled
        blocks = self.members.shape[1]
        self.senders, self.is_tallied = np.empty(wiring.slots, np.int32), np.zeros(outputs.shape[0], np.int8)
        self.planes, self.scratch = np.zeros(PLANES * blocks, np.uint64), np.empty(2 * blocks, np.uint64)
        self.candidates = np.empty(64 * blocks, np.int32)

    cdef void reset(self) noexcept nogil:
        cdef int i
        if self.tallies:
            memset(&self.planes[0], 0, self.planes.shape[0] * sizeof(uint64_t))
        for i in range(self.tallies):
            self.is_tallied[self.tallied[i]] = False
        self.tallies, self.shortlisted_for = 0, -1

    cdef void hear(self, const int32_t *units, const double *outputs, int count) noexcept nogil:
        cdef double offer, offered = self.offered, strongest = self.strongest
        cdef int i, heard = self.heard
        for i in range(count):
            offer = self.peaks[units[i]] * outputs[i]
            strongest, offered = max(strongest, offer), offered + offer
            self.senders[heard] = units[i]
            heard += offer > 0
        self.heard, self.offered, self.strongest = heard, offered, strongest

    cdef int shortlist(self, double needed) noexcept nogil:
        """The number of `candidates`, whose drive could pass `needed`. Some may lie past the layer's end."""
        cdef int least = self.fewest_senders(needed) if self.offered > needed else -1
        self.heard, self.offered, self.strongest = 0, 0, 0
        if least < 0:
            return 0
        if least != self.shortlisted_for:
            self.shortlisted_for, self.shortlisted = least, self.vector.shortlist(
                &self.candidates[0], &self.scratch[0], &self.planes[0], self.members.shape[1], least
            )
            self.fetch()
        return self.shortlisted

    cdef int fewest_senders(self, double needed) noexcept nogil:
        """How many of the tallied senders a unit must have for its drive to pass `needed`."""
        cdef double offers[MOST_TALLIED]
        cdef double offer, bound = 0
        cdef int i, place, unit
        for i in range(self.heard):
            unit = self.senders[i]
            if self.is_tallied[unit]:
                continue
            offer = self.peaks[unit] * self.outputs[unit]
            if offer < TALLIED_SHARE * self.strongest or self.tallies == MOST_TALLIED:
                bound += offer
            else:
                self.vector.tally(&self.planes[0], &self.members[self.member_rows[unit], 0], self.members.shape[1])
                self.is_tallied[unit], self.tallied[self.tallies] = True, unit
                self.tallies, self.shortlisted_for = self.tallies + 1, -1
        for i in range(self.tallies):  # insertion sort, largest first
            offer, place = self.peaks[self.tallied[i]] * self.outputs[self.tallied[i]], i
            while place and offers[place - 1] < offer:
                offers[place] = offers[place - 1]
                place -= 1
            offers[place] = offer
        for i in range(self.tallies):
            if bound > needed:
                return i
            bound += offers[i]
        return self.tallies

    cdef void fetch(self) noexcept nogil:
        """Ask for the candidates' links early: they lie far apart in memory."""
        cdef int i, link, size = self.link_starts.shape[0] - 1
        for i in range(self.shortlisted):
            link = self.link_starts[min(self.candidates[i], size)]
            if link < self.link_units.shape[0]:
                prefetch(&self.link_units[link])
                prefetch(&self.link_weights[link])
                prefetch(&self.link_weights[link] + 7)
