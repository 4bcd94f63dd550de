"""Feeds a large layer through one projection, without visiting the units that stay asleep.

A sleeping unit j stays asleep while its drive, the sum over senders i of w[j, i] x[i], is at most `needed`:
the bias and inhibition that hold the whole layer down. A screening takes the senders' outputs as a
reference r, and wakes every unit whose excitation under r passes a `ceiling` a little below `needed`.
From then on, for any share s >= 0, each sleeper's drive is at most

    s * ceiling + sum over i of (i's largest weight) * max(x[i] - s * r[i], 0)

That costs a few operations a cycle, and the layer is screened again only when it passes `needed`.

A screening does not visit the sleepers either. No weight is above sender_peak[i] * block_peak[j's block].
So it rounds each sender_peak[i] * r[i] up to whole quanta, adds those up for all units at once on bit sets,
and looks only at the units whose tally could pass the ceiling.
"""

cimport cython
from libc.math cimport ceil
from libc.stdint cimport int32_t, int64_t, uint64_t

from wordsim._kernels.iac_shared cimport BLOCK, LARGEST_QUANTUM, WIDTH, aligned, forget, note_peak, vacate, wake
from wordsim._kernels.isa cimport prefetch, routines

import numpy as np

BLOCK_UNITS = BLOCK

# A unit this near its rest may go back to sleep.
cdef double NEGLIGIBLE = 1e-14

# The other constants affect speed alone. The ceiling is `needed` times a margin, which is lowered after
# a screening that wakes fewer units than it was worth, and raised after one that wakes many more.
cdef double FIRST_MARGIN = 0.97, LOWEST_MARGIN = 0.5, MARGIN_STEP = 0.9
cdef enum:
    UNITS_WORTH_A_SCREENING = 48
    MOST_STIMULATED = 126
    MOST_TILED = 16384
    TILE_SIZE = (MOST_STIMULATED + 1) * WIDTH


def member_sets(const int32_t[::1] starts, const int32_t[::1] senders, const double[::1] weights,
                const int32_t[::1] order, const int32_t[::1] member_rows, uint64_t[:, ::1] members,
                double[::1] sender_peaks, double[::1] unit_peaks):
    """Fill in the last three, so that weights[j, i] <= sender_peaks[i] * unit_peaks[j].

    Bit k of a sender's row of `members` is set if it excites unit order[k].
    """
    cdef Py_ssize_t k
    cdef int link, unit, sender
    cdef double peak
    with nogil:
        for k in range(order.shape[0]):
            unit, peak = order[k], 0
            for link in range(starts[unit], starts[unit + 1]):
                peak = max(peak, weights[link])
            unit_peaks[unit] = peak
            for link in range(starts[unit], starts[unit + 1]):
                if weights[link] > 0:
                    sender = senders[link]
                    sender_peaks[sender] = max(sender_peaks[sender], weights[link] / peak)
                    members[member_rows[sender], k >> 6] |= <uint64_t> 1 << (k & 63)


@cython.final
cdef class Screener:
    """`attach` it to its layers, call `begin_trial` once the stimulated senders are awake, and then `feed`."""

    def __init__(self, screened):
        self.vector = <const IacRoutines *> routines().iac
        rows, screen = screened.rows, screened.rows.screen
        self.starts, self.senders, self.weights, self.scales = rows.starts, rows.units, rows.weights, screened.scales
        self.order, self.member_rows, self.members = screen.order, screen.member_rows, screen.members
        self.all_ones, self.sender_peaks = screen.all_ones, screen.sender_peaks
        self.block_peaks, self.largest_block_peak = screened.block_peaks, screened.block_peaks.max()
        senders, blocks = len(screen.sender_peaks), len(screened.block_peaks)
        self.reference = aligned(senders + WIDTH)
        self.largest_weights = aligned(senders + WIDTH)
        self.unstimulated = aligned(senders + WIDTH)
        self.tiles = aligned(min(len(screen.order) + WIDTH, MOST_TILED) // WIDTH * TILE_SIZE)
        self.quanta, self.least = np.empty(senders, np.int32), np.empty(blocks, np.int32)
        self.shortlist, self.is_listed = np.empty(blocks * BLOCK, np.int32), np.zeros(blocks * BLOCK + 1, np.int8)
        linked = len(screen.members)
        self.pointers = np.empty(9 * linked + 64, np.uint64)
        self.carries = aligned((8 * linked + 64) * WIDTH).view(np.uint64)
        self.tally.blocks, self.tally.quanta, self.tally.least = blocks, &self.quanta[0], &self.least[0]
        self.tally.members = <const uint64_t **> &self.pointers[0]
        self.tally.inputs, self.tally.carries = self.tally.members + <int> linked, &self.carries[0]

    cdef void attach(self, const Units *units, Layer *source, Layer *target) noexcept:
        self.units, self.source, self.target = units, source, target

    cdef void begin_trial(self) noexcept nogil:
        self.stimulated, self.known, self.tiled = self.source.awake, 0, 0
        self.reference_square, self.ceiling, self.margin = 0, 0, FIRST_MARGIN
        forget(&self.departed)

    cdef int64_t feed(self) noexcept nogil:
        """Wake the units that could rise, and give all awake units their drive. Returns the work done."""
        cdef Layer *target = self.target
        cdef const double *outputs = self.source.outputs
        cdef int slot, senders = self.source.awake
        cdef int64_t work = 0
        if self.source.total == 0:
            return 0
        if self.known < senders:
            self.hear_new_senders()
        if target.awake < target.size and self.bound() > -target.common:
            work = self.screen(-target.common)
        if (
            self.stimulated <= MOST_STIMULATED and target.awake <= MOST_TILED
            and (senders == self.stimulated or self.vector.dot(outputs, &self.unstimulated[0], senders) == 0)
        ):
            self.tile_new_units()
            self.vector.gather(target, &self.tiles[0], TILE_SIZE, outputs, self.stimulated)
        else:
            for slot in range(target.awake):
                target.received[slot] += self.drive(target.units[slot] - target.first, False)
        return work + target.awake * <int64_t> (1 + self.senders.shape[0] // target.size)

    cdef void hear_new_senders(self) noexcept nogil:
        cdef int slot, senders = self.source.awake
        for slot in range(self.known, senders + WIDTH - 1):
            self.reference[slot] = self.largest_weights[slot] = 0
            self.unstimulated[slot] = slot >= self.stimulated
        for slot in range(self.known, senders):
            self.largest_weights[slot] = (
                self.largest_block_peak * self.sender_peaks[self.source.units[slot] - self.source.first]
            )
        self.known = senders

    cdef double bound(self) noexcept nogil:
        """No sleeper's drive is higher. The share is the one that brings the reference nearest the outputs."""
        cdef const double *outputs = self.source.outputs
        cdef double share = 0
        if self.reference_square > 0:
            share = self.vector.dot(outputs, &self.reference[0], self.known) / self.reference_square
        return share * self.ceiling + self.vector.excess(
            &self.largest_weights[0], outputs, &self.reference[0], share, self.known
        )

    cdef int64_t screen(self, double needed) noexcept nogil:
        cdef Layer *target = self.target
        cdef int i, position, listed, before
        for i in range(self.known):
            self.reference[i] = self.source.outputs[i]
        self.reference_square = self.vector.dot(&self.reference[0], &self.reference[0], self.known)
        self.ceiling = self.margin * needed
        listed = self.list_candidates()
        self.dismiss_idle(listed)
        before = target.awake
        for i in range(listed):
            position = self.shortlist[i]
            if not self.units.place[target.first + position] and self.drive(position, True) > self.ceiling:
                wake(self.units, target, target.first + position)
        if target.awake - before < UNITS_WORTH_A_SCREENING:
            self.margin = max(LOWEST_MARGIN, self.margin * MARGIN_STEP)
        elif target.awake - before > 4 * UNITS_WORTH_A_SCREENING:
            self.margin = min(FIRST_MARGIN, self.margin / MARGIN_STEP)
        return 30 * <int64_t> listed + <int64_t> self.tally.senders * self.tally.blocks * WIDTH

    cdef int list_candidates(self) noexcept nogil:
        """Fill the shortlist with the units whose excitation could pass the ceiling, and count them."""
        cdef int slot, sender, block, i, listed, link, count = 0
        cdef int64_t total = 0
        cdef double offer, quantum = 0
        for slot in range(self.known):
            quantum = max(quantum, self.largest_weights[slot] * self.reference[slot])
        quantum /= LARGEST_QUANTUM
        if quantum == 0:
            return 0
        for slot in range(self.known):
            offer = self.largest_weights[slot] * self.reference[slot]
            if offer > 0:
                sender = self.source.units[slot] - self.source.first
                self.tally.members[count] = &self.members[self.member_rows[sender], 0]
                self.quanta[count] = <int> min(ceil(offer / quantum), <double> LARGEST_QUANTUM)
                total += self.quanta[count]
                count += 1
        self.tally.senders = count
        for block in range(self.tally.blocks):
            offer = quantum * self.block_peaks[block] / self.largest_block_peak
            self.least[block] = <int> (self.ceiling / offer) + 1 if offer * total > self.ceiling else 0
        listed = self.vector.shortlist(&self.shortlist[0], &self.tally)
        for i in range(listed):
            self.shortlist[i] = self.order[self.shortlist[i]]
            prefetch(&self.starts[self.shortlist[i]])
            prefetch(&self.scales[self.shortlist[i]])
        for i in range(listed):
            link = self.starts[self.shortlist[i]]
            prefetch(&self.senders[link])
            prefetch(&self.senders[link] + WIDTH)
            prefetch(&self.units.rests[self.target.first + self.shortlist[i]])
        return listed

    cdef void dismiss_idle(self, int listed) noexcept nogil:
        """Put to sleep the units that are at rest and not on the shortlist. The last slot fills each gap."""
        cdef Layer *layer = self.target
        cdef int32_t *place = self.units.place
        cdef int i, slot, last, sender
        cdef double *column
        cdef const double *last_column
        if not layer.awake:
            return
        for i in range(listed):
            self.is_listed[place[layer.first + self.shortlist[i]]] = True
        self.is_listed[0] = False
        for slot in reversed(range(layer.awake)):
            if self.is_listed[slot + 1]:
                self.is_listed[slot + 1] = False
                continue
            if layer.activations[slot] > layer.rests[slot] + NEGLIGIBLE or layer.external[slot] or layer.received[slot]:
                continue
            note_peak(&self.departed, layer, slot)
            layer.awake = last = layer.awake - 1
            place[layer.units[last]] = slot + 1
            place[layer.units[slot]] = 0
            layer.units[slot], layer.activations[slot] = layer.units[last], layer.activations[last]
            layer.rests[slot], layer.peaks[slot] = layer.rests[last], layer.peaks[last]
            layer.outputs[slot], layer.own[slot] = layer.outputs[last], layer.own[last]
            layer.external[slot], layer.received[slot] = layer.external[last], layer.received[last]
            vacate(layer, last)
            if last < self.tiled:
                column, last_column, self.tiled = self.column(slot), self.column(last), last
                for sender in range(self.stimulated):
                    column[sender * WIDTH] = last_column[sender * WIDTH]
            else:
                self.tiled = min(self.tiled, slot)

    cdef inline double drive(self, int position, bint exciting_only) noexcept nogil:
        # The slot before the first holds a zero, which is what a sleeping sender finds.
        cdef const double *outputs = self.source.outputs - 1
        cdef const int32_t *place = self.units.place + self.source.first
        cdef double weight, total = 0
        cdef int link
        if self.all_ones:
            for link in range(self.starts[position], self.starts[position + 1]):
                total += outputs[place[self.senders[link]]]
        else:
            for link in range(self.starts[position], self.starts[position + 1]):
                weight = self.weights[link]
                total += (max(weight, 0) if exciting_only else weight) * outputs[place[self.senders[link]]]
        return self.scales[position] * total

    cdef inline double *column(self, int slot) noexcept nogil:
        return &self.tiles[slot // WIDTH * <Py_ssize_t> TILE_SIZE + slot % WIDTH]

    cdef void tile_new_units(self) noexcept nogil:
        cdef const int32_t *place = self.units.place + self.source.first
        cdef int slot, link, position, i
        cdef unsigned int row, rows = self.stimulated
        cdef double *column
        cdef double scale
        for slot in range(self.tiled, self.target.awake):
            column, position = self.column(slot), self.target.units[slot] - self.target.first
            if slot % WIDTH == 0:
                for i in range(<int> rows * WIDTH):
                    column[i] = 0
            else:
                for i in range(<int> rows):
                    column[i * WIDTH] = 0
            scale = self.scales[position]
            for link in range(self.starts[position], self.starts[position + 1]):
                # Other senders go to a spare row, since a branch could not be predicted.
                row = min(<unsigned int> (place[self.senders[link]] - 1), rows)
                column[row * WIDTH] = scale if self.all_ones else scale * self.weights[link]
        self.tiled = self.target.awake
