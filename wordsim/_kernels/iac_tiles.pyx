"""The weights from a trial's stimulated senders to the awake units of a large layer, as dense tiles.

Senders that get the same input, and nothing else, keep the same output x[g], and so form a group g:

    cell[g, j] = sum over the senders i of g of w[j, i]
    drive[j]   = sum over groups g of cell[g, j] x[g]

A tile has a row for each group and a column for each of WIDTH slots, so the second sum is a few vector operations.
"""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from wordsim._kernels.iac_shared cimport WIDTH, aligned, wake
from wordsim._kernels.isa cimport prefetch, routines

import numpy as np

cdef enum:
    MOST_FILLED = 16384


@cython.final
cdef class Tiles:
    """`attach` them to their layers. Between `begin_trial` and `end_trial`, `feed` on the cycles that they `fit`."""

    def __init__(self, screened, senders_follow_input):
        self.vector = <const IacRoutines *> routines().iac
        rows = screened.rows
        self.starts, self.senders, self.weights, self.scales = rows.starts, rows.units, rows.weights, screened.scales
        self.all_ones, self.senders_follow_input = rows.screen.all_ones, senders_follow_input
        self.group_of, self.increments = np.empty(rows.width, np.int32), np.zeros(rows.width, np.uint64)
        self.cells = aligned(min(len(rows) + WIDTH, MOST_FILLED) * MOST_GROUPS)

    cdef void attach(self, const Units *units, Layer *source, Layer *target) noexcept:
        self.units, self.source, self.target = units, source, target

    cdef void begin_trial(self, const Input *inputs, Py_ssize_t count) noexcept nogil:
        cdef Layer *source = self.source
        cdef Py_ssize_t i
        cdef int slot
        for i in range(count):
            if 0 <= inputs[i].unit - source.first < source.size:
                wake(self.units, source, inputs[i].unit)
        self.stimulated, self.filled, self.field_bits = source.awake, 0, 0
        if not (self.senders_follow_input and self.group_by_input(inputs, count)):
            self.groups = self.stimulated
            for slot in range(min(self.stimulated, <int> MOST_GROUPS)):
                self.group_of[slot] = self.firsts[slot] = slot
        self.tile_size = self.groups * WIDTH
        if self.all_ones and self.groups <= 64:
            self.choose_fields()

    cdef void end_trial(self) noexcept nogil:
        cdef int slot
        for slot in range(self.stimulated):
            self.increments[self.source.units[slot] - self.source.first] = 0

    cdef bint group_by_input(self, const Input *inputs, Py_ssize_t count) noexcept nogil:
        """Group the senders that get the same spells of input, unless there are too many kinds."""
        cdef int32_t *kind_of = &self.group_of[0]
        # A kind is an earlier kind with one more spell. Kind 0 has none.
        cdef const Input *spells[MOST_GROUPS]
        cdef int earlier[MOST_GROUPS]
        cdef int numbers[MOST_GROUPS]
        cdef const Input *spell
        cdef int slot, kind, kinds = 1
        cdef Py_ssize_t i
        for slot in range(self.stimulated):
            kind_of[slot] = 0
        for i in range(count):
            spell = &inputs[i]
            if not 0 <= spell.unit - self.source.first < self.source.size:
                continue
            slot, kind = self.units.place[spell.unit] - 1, kinds - 1
            while kind and not (
                spells[kind].first == spell.first and earlier[kind] == kind_of[slot]
                and spells[kind].last == spell.last and spells[kind].strength == spell.strength
            ):
                kind -= 1
            if not kind:
                if kinds == MOST_GROUPS:
                    return False
                spells[kinds], earlier[kinds], kind = spell, kind_of[slot], kinds
                kinds += 1
            kind_of[slot] = kind
        self.groups = 0
        for kind in range(kinds):
            numbers[kind] = -1
        for slot in range(self.stimulated):
            if numbers[kind_of[slot]] < 0:
                numbers[kind_of[slot]], self.firsts[self.groups] = self.groups, slot
                self.groups += 1
            kind_of[slot] = numbers[kind_of[slot]]
        return True

    cdef void choose_fields(self) noexcept nogil:
        cdef int sizes[64]
        cdef int slot, sender, bits = 1
        memset(sizes, 0, sizeof(sizes))
        for slot in range(self.stimulated):
            sizes[self.group_of[slot]] += 1
            bits += sizes[self.group_of[slot]] >> bits
        if bits * self.groups <= 64:
            self.field_bits = bits
            for slot in range(self.stimulated):
                sender = self.source.units[slot] - self.source.first
                self.increments[sender] = <uint64_t> 1 << bits * self.group_of[slot]

    cdef bint fit(self) noexcept nogil:
        return self.groups <= MOST_GROUPS and self.target.awake <= MOST_FILLED

    cdef void feed(self) noexcept nogil:
        cdef double outputs[MOST_GROUPS]
        cdef int slot, group, fetched = self.filled, awake = self.target.awake
        while self.filled < awake:
            for slot in range(fetched, min(awake, self.filled + 2 * WIDTH)):
                self.fetch(slot)
                fetched += 1
            if self.filled % WIDTH == 0 and self.field_bits:
                self.fill_tile(self.filled)
                self.filled = min(awake, self.filled + WIDTH)
                continue
            if self.filled % WIDTH == 0:
                memset(self.column(self.filled), 0, self.tile_size * sizeof(double))
            self.fill(self.filled)
            self.filled += 1
        for group in range(self.groups):
            outputs[group] = self.source.outputs[self.firsts[group]]
        self.vector.gather(self.target, &self.cells[0], self.tile_size, outputs, self.groups)

    cdef void move(self, int old, int new) noexcept nogil:
        """Follow a unit that has moved to an earlier slot."""
        cdef int group
        if old < self.filled:
            for group in range(self.groups):
                self.column(new)[group * WIDTH] = self.column(old)[group * WIDTH]
        elif new < self.filled:
            self.fill(new)

    cdef inline double *column(self, int slot) noexcept nogil:
        return &self.cells[slot // WIDTH * <Py_ssize_t> self.tile_size + slot % WIDTH]

    cdef inline void fetch(self, int slot) noexcept nogil:
        """Ask for a unit's links early, since they lie far apart in memory."""
        cdef int position = self.target.units[slot] - self.target.first
        cdef const int32_t *links = &self.senders[0] + self.starts[position]
        prefetch(links)
        prefetch(links + 16)
        prefetch(links + 32)
        prefetch(&self.scales[position])

    cdef inline uint64_t counts(self, int position) noexcept nogil:
        cdef const int32_t *senders = &self.senders[0] + self.starts[position]
        cdef const int32_t *end = &self.senders[0] + self.starts[position + 1]
        cdef const uint64_t *increments = &self.increments[0]
        cdef uint64_t counts = 0
        while end - senders >= 4:
            counts += increments[senders[0]] + increments[senders[1]] + increments[senders[2]] + increments[senders[3]]
            senders += 4
        while senders < end:
            counts += increments[senders[0]]
            senders += 1
        return counts

    cdef void fill_tile(self, int first) noexcept nogil:
        cdef uint64_t counts[WIDTH]
        cdef double scales[WIDTH]
        cdef int i, position
        for i in range(WIDTH):
            counts[i], scales[i] = 0, 0
        for i in range(min(<int> WIDTH, self.target.awake - first)):
            position = self.target.units[first + i] - self.target.first
            counts[i], scales[i] = self.counts(position), self.scales[position]
        self.vector.unpack(self.column(first), counts, scales, self.groups, self.field_bits)

    cdef inline void fill(self, int slot) noexcept nogil:
        cdef const int32_t *place = self.units.place + self.source.first
        cdef int position = self.target.units[slot] - self.target.first
        cdef int link, group, sender_slot, bits = self.field_bits
        cdef double scale = self.scales[position]
        cdef double *column = self.column(slot)
        cdef uint64_t counts, field = (<uint64_t> 1 << bits) - 1
        if bits:
            counts = self.counts(position)
            for group in range(self.groups):
                column[group * WIDTH] = scale * <int> (counts >> group * bits & field)
            return
        for group in range(self.groups):
            column[group * WIDTH] = 0
        for link in range(self.starts[position], self.starts[position + 1]):
            sender_slot = place[self.senders[link]] - 1
            if 0 <= sender_slot < self.stimulated:
                column[self.group_of[sender_slot] * WIDTH] += scale * self.weights[link]
