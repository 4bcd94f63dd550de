"""Feeds a large layer through one projection, without visiting the units that stay asleep.

A sleeping unit j stays asleep while its drive, the sum over senders i of w[j, i] x[i], is at most `needed`:
the bias and inhibition that hold the whole layer down. A screening takes a pattern of outputs r as a reference,
and wakes every unit whose excitation under r passes a `ceiling`. With two such proofs in force, and any
shares s0 and s1 that are not negative, each sleeper's drive is at most

    s0 ceiling0 + s1 ceiling1 + sum over i of (i's largest weight) max(x[i] - s0 r0[i] - s1 r1[i], 0)

(A block of units whose weights are smaller gets only that share of the last term. So its ceilings are raised,
in proportion, toward the `highest_ceilings`, and the shares are kept small enough for those too.)

That costs a few operations a cycle, and the layer is screened again only when it passes `needed`. The new
reference is then where the external input is taking the senders, so that the outputs move from one reference
to the other. If that is not enough, it is the outputs themselves.

A screening does not visit the sleepers either. No weight is above sender_peak[i] * block_peak[j's block].
So it rounds each sender_peak[i] * r[i] up to whole quanta, adds those up for all units at once on bit sets,
and looks only at the units whose tally could pass the ceiling.

The awake units get their drive from iac_tiles.pyx, as long as only stimulated senders are active.
"""

cimport cython
from libc.math cimport ceil
from libc.stdint cimport int32_t, int64_t, uint64_t

from wordsim._kernels.iac_shared cimport (
    BLOCK, DIGITS, LARGEST_QUANTUM, WIDTH, aligned, forget, note_peak, vacate, wake,
)
from wordsim._kernels.isa cimport prefetch, routines

import numpy as np

BLOCK_UNITS = BLOCK

# A unit this near its rest may go back to sleep.
cdef double NEGLIGIBLE = 1e-14

# The other constants affect speed alone. A ceiling is what will be needed, times a margin. A lower margin wakes
# more units, and its proofs last longer. So it falls after a screening that lists few, or that was not foreseen.
cdef double FIRST_MARGIN = 0.97, NOISY_MARGIN = 0.8, LOWEST_MARGIN = 0.3, MARGIN_STEP = 0.94
# A sender that will be down to this share of its output is left out of a reference.
cdef double FADED = 0.01
cdef enum:
    MANY_LISTED = 200
    LONGEST_HORIZON = 32


def member_sets(const int32_t[::1] starts, const int32_t[::1] senders, const double[::1] weights,
                const int32_t[::1] order, const int32_t[::1] member_rows, double[::1] sender_peaks,
                double[::1] unit_peaks):
    """A row of bits for each sender, where bit k is set if it excites unit order[k].

    It also fills in the peaks, so that weights[j, i] <= sender_peaks[i] * unit_peaks[j].
    """
    rows, words = np.max(member_rows) + 1, (order.shape[0] + BLOCK - 1) // BLOCK * WIDTH
    sets = aligned(int(rows) * words).view(np.uint64).reshape(rows, words)
    sets[:] = 0
    cdef uint64_t[:, ::1] members = sets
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
    return sets


@cython.final
cdef class Screener:
    """`attach` it to its layers, and `feed` on each cycle between `begin_trial` and `end_trial`."""

    def __init__(self, screened, senders_follow_input):
        self.vector = <const IacRoutines *> routines().iac
        rows, screen = screened.rows, screened.rows.screen
        self.starts, self.senders, self.weights, self.scales = rows.starts, rows.units, rows.weights, screened.scales
        self.order, self.member_rows, self.members = screen.order, screen.member_rows, screen.members
        self.block_links = screen.block_links
        self.all_ones, self.sender_peaks = screen.all_ones, screen.sender_peaks
        self.block_peaks, self.largest_block_peak = screened.block_peaks, screened.block_peaks.max()
        senders, blocks = len(screen.sender_peaks), len(screened.block_peaks)
        self.mismatch = screened.mismatch
        # Each array has a spare row in front, and another behind.
        cdef Py_ssize_t room = (senders // WIDTH + 3) * WIDTH
        self.by_sender = aligned(4 * room)
        self.largest_weights, self.unstimulated = &self.by_sender[WIDTH], &self.by_sender[room + WIDTH]
        cdef int proof
        for proof in range(2):
            self.references[proof] = &self.by_sender[(2 + proof) * room + WIDTH]
            (self.references[proof] - 1)[0] = 0
        self.tiles = Tiles(screened, senders_follow_input)
        self.quanta, self.least = np.empty(senders, np.int32), np.empty(blocks, np.int32)
        self.shortlist, self.kept_by = np.empty(blocks * BLOCK, np.int32), np.zeros(blocks * BLOCK, np.int8)
        self.pointers = np.empty(senders, np.uint64)
        self.bit_sets = aligned(3 * DIGITS * blocks * WIDTH).view(np.uint64)
        self.tally.blocks, self.tally.quanta, self.tally.least = blocks, &self.quanta[0], &self.least[0]
        self.tally.members, self.tally.scratch = <const uint64_t **> &self.pointers[0], &self.bit_sets[0]

    cdef void attach(self, const Units *units, Layer *source, Layer *target) noexcept:
        self.units, self.source, self.target = units, source, target
        self.tiles.attach(units, source, target)

    cdef void end_trial(self) noexcept nogil:
        cdef int slot
        for slot in range(self.target.awake):
            self.kept_by[slot] = 0
        self.tiles.end_trial()

    cdef void begin_trial(self, const Input *inputs, Py_ssize_t count) noexcept nogil:
        self.tiles.begin_trial(inputs, count)
        self.known = 0
        self.ceilings[0] = self.ceilings[1] = self.squares[0] = self.squares[1] = self.overlap = 0
        self.highest_ceilings[0] = self.highest_ceilings[1] = 0
        self.margin, self.ahead, self.horizon = NOISY_MARGIN if self.source.noise else FIRST_MARGIN, 0, 0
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
        if target.awake < target.size and not self.is_proven(-target.common):
            work = self.renew_proofs(-target.common)
        if self.tiles.fit() and (
            senders == self.tiles.stimulated or self.vector.dot(outputs, self.unstimulated, senders) == 0
        ):
            self.tiles.feed()
        else:
            for slot in range(target.awake):
                target.received[slot] += self.drive(target.units[slot] - target.first, outputs, False)
        return work + target.awake * <int64_t> (1 + self.senders.shape[0] // target.size)

    cdef void hear_new_senders(self) noexcept nogil:
        cdef int slot, senders = self.source.awake
        for slot in range(self.known, senders + WIDTH - 1):
            self.references[0][slot] = self.references[1][slot] = self.largest_weights[slot] = 0
            self.unstimulated[slot] = slot >= self.tiles.stimulated
        for slot in range(self.known, senders):
            self.largest_weights[slot] = (
                self.largest_block_peak * self.sender_peaks[self.source.units[slot] - self.source.first]
            )
        self.known = senders

    cdef bint is_proven(self, double needed) noexcept nogil:
        """Whether no sleeper's drive passes `needed`. The shares bring the references nearest the outputs."""
        cdef const double *outputs = self.source.outputs
        cdef double determinant = self.squares[0] * self.squares[1] - self.overlap * self.overlap
        cdef double highest
        cdef double shares[2]
        cdef double dots[2]
        cdef int proof
        for proof in range(2):
            dots[proof] = self.vector.dot(outputs, self.references[proof], self.known) if self.squares[proof] else 0
            shares[proof] = 0
        if determinant > 1e-9 * self.squares[0] * self.squares[1]:
            for proof in range(2):
                shares[proof] = (dots[proof] * self.squares[1 - proof] - dots[1 - proof] * self.overlap) / determinant
        if not (shares[0] > 0 and shares[1] > 0):
            if shares[0] > 0 or shares[1] > 0:
                proof = shares[1] > 0
            else:
                proof = 1 - self.ahead if dots[1 - self.ahead] else self.ahead
            shares[proof], shares[1 - proof] = dots[proof] / self.squares[proof] if dots[proof] else 0, 0
        highest = shares[0] * self.highest_ceilings[0] + shares[1] * self.highest_ceilings[1]
        for proof in range(2 if highest > needed else 0):
            shares[proof] *= needed / highest
        return needed >= shares[0] * self.ceilings[0] + shares[1] * self.ceilings[1] + self.vector.excess(
            self.largest_weights, outputs, self.references, shares, self.known
        )

    cdef int64_t renew_proofs(self, double needed) noexcept nogil:
        cdef int slot, proof
        cdef int64_t work = 0
        cdef double growth
        if self.horizon:
            self.ahead = 1 - self.ahead
            growth = self.look_ahead(self.references[self.ahead])
            work = self.screen(self.ahead, max(0, needed + self.mismatch * growth))
            if self.is_proven(needed):
                return work
        proof = 1 - self.ahead
        for slot in range(self.known):
            self.references[proof][slot] = self.source.outputs[slot]
        return work + self.screen(proof, needed)

    cdef double look_ahead(self, double *reference) noexcept nogil:
        """Where the senders will be after `horizon` cycles of their input. Returns how much their sum grows."""
        cdef const Layer *source = self.source
        cdef double net, rate, settled, remaining = 1, last_rate = -1, total = 0
        cdef int slot
        for slot in range(self.known):
            net = source.external[slot] + source.common
            rate = min(1, abs(net) + source.decay)
            if rate != last_rate:
                last_rate, remaining = rate, 1
                for _ in range(min(self.horizon, LONGEST_HORIZON)):
                    remaining *= 1 - rate
            settled = source.maximum * net / (net + source.decay) if net > 0 else 0
            reference[slot] = settled + remaining * (source.outputs[slot] - settled)
            if reference[slot] < FADED * source.outputs[slot]:
                reference[slot] = 0
            total += reference[slot]
        self.horizon = 0
        return total - source.total

    cdef int64_t screen(self, int proof, double needed) noexcept nogil:
        """Wake what the proof's reference could wake, and put to sleep what neither proof needs."""
        cdef Layer *target = self.target
        cdef const double *reference = self.references[proof]
        cdef const int32_t *place = self.units.place + target.first
        cdef int8_t *kept_by = &self.kept_by[0]
        cdef const int32_t *order = &self.order[0]
        cdef int32_t *shortlist = &self.shortlist[0]
        cdef double ceiling = self.margin * needed
        self.ceilings[proof], self.highest_ceilings[proof] = ceiling, FIRST_MARGIN * needed
        cdef int i, position, asleep = 0, listed = self.list_candidates(proof)
        self.squares[proof] = self.vector.dot(reference, reference, self.known)
        self.overlap = self.vector.dot(self.references[0], self.references[1], self.known)
        # A local count, since a store of a byte could change any field, and the loop would not be vectorised.
        cdef int awake = target.awake
        for i in range(awake):
            kept_by[i] &= ~(1 << proof)
        for i in range(listed):
            position = order[shortlist[i]]
            if place[position]:
                kept_by[place[position] - 1] |= 1 << proof
            else:
                shortlist[asleep] = position
                asleep += 1
                prefetch(&self.starts[position])
                prefetch(&self.units.rests[target.first + position])
        self.dismiss_idle()
        for i in range(asleep):
            # Where all weights are alike the tally is so nearly exact that checking it would not pay.
            if self.all_ones or self.drive(shortlist[i], reference, True) > ceiling:
                kept_by[wake(self.units, target, target.first + shortlist[i])] = 1 << proof
        if listed < MANY_LISTED:
            self.margin *= MARGIN_STEP
        if proof != self.ahead:
            self.margin *= MARGIN_STEP
        self.margin = max(LOWEST_MARGIN, self.margin)
        return 30 * <int64_t> listed + <int64_t> self.tally.senders * self.tally.blocks * WIDTH

    cdef int list_candidates(self, int proof) noexcept nogil:
        """Fill the shortlist with the places in `order` of the units that could pass the ceiling, and count them."""
        cdef int slot, sender, block, count = 0
        cdef int64_t total = 0
        cdef const double *reference = self.references[proof]
        cdef double highest = self.highest_ceilings[proof], allowance = highest - self.ceilings[proof]
        cdef double offer, share, ceiling, quantum = 0
        for slot in range(self.known):
            quantum = max(quantum, self.largest_weights[slot] * reference[slot])
        quantum /= LARGEST_QUANTUM
        if quantum == 0:
            return 0
        for slot in range(self.known):
            offer = self.largest_weights[slot] * reference[slot]
            if offer > 0:
                sender = self.source.units[slot] - self.source.first
                self.tally.members[count] = &self.members[self.member_rows[sender], 0]
                self.quanta[count] = <int> min(max(1, ceil(offer / quantum)), <double> LARGEST_QUANTUM)
                total += self.quanta[count]
                count += 1
        self.tally.senders = count
        for block in range(self.tally.blocks):
            share = self.block_peaks[block] / self.largest_block_peak
            offer, ceiling = share * quantum, highest - share * allowance
            self.least[block] = 0
            if offer * min(total, LARGEST_QUANTUM * <int64_t> self.block_links[block]) > ceiling:
                self.least[block] = <int> (ceiling / offer) + 1
        return self.vector.shortlist(&self.shortlist[0], &self.tally)

    cdef void dismiss_idle(self) noexcept nogil:
        """Put to sleep the units that are at rest, and that no proof needs. The last of the others fill the gaps."""
        cdef Layer *layer = self.target
        cdef int slot = 0, end = layer.awake
        while slot < end:
            if self.is_idle(end - 1):
                end -= 1
                self.dismiss(end)
            elif self.is_idle(slot):
                end -= 1
                self.dismiss(slot)
                self.move(end, slot)
            else:
                slot += 1
        for slot in range(end, min(layer.awake, end + WIDTH)):
            vacate(layer, slot)
        layer.awake, self.tiles.filled = end, min(end, self.tiles.filled)

    cdef inline bint is_idle(self, int slot) noexcept nogil:
        cdef const Layer *layer = self.target
        return not (
            self.kept_by[slot] or layer.activations[slot] > layer.rests[slot] + NEGLIGIBLE
            or layer.external[slot] or layer.received[slot]
        )

    cdef inline void dismiss(self, int slot) noexcept nogil:
        note_peak(&self.departed, self.target, slot)
        self.units.place[self.target.units[slot]] = 0

    cdef inline void move(self, int old, int new) noexcept nogil:
        cdef Layer *layer = self.target
        self.units.place[layer.units[old]] = new + 1
        layer.units[new], layer.activations[new] = layer.units[old], layer.activations[old]
        layer.rests[new], layer.peaks[new] = layer.rests[old], layer.peaks[old]
        layer.outputs[new], layer.own[new] = layer.outputs[old], layer.own[old]
        layer.external[new], layer.received[new] = layer.external[old], layer.received[old]
        self.kept_by[new], self.kept_by[old] = self.kept_by[old], 0
        self.tiles.move(old, new)

    cdef inline double drive(self, int position, const double *outputs, bint exciting_only) noexcept nogil:
        cdef const int32_t *place = self.units.place + self.source.first
        cdef double weight, total = 0
        cdef int link
        # The slot before the first holds a zero, which is what a sleeping sender finds.
        outputs -= 1
        if self.all_ones:
            for link in range(self.starts[position], self.starts[position + 1]):
                total += outputs[place[self.senders[link]]]
        else:
            for link in range(self.starts[position], self.starts[position + 1]):
                weight = self.weights[link]
                total += (max(weight, 0) if exciting_only else weight) * outputs[place[self.senders[link]]]
        return self.scales[position] * total
