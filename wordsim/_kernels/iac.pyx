"""Trials of an interactive-activation network, visiting only the units that are active or could wake.

A unit that rests at its minimum is asleep: it sends nothing, and stays put until its net input is positive.
The awake units of each layer are packed into slots, on which the vector routines run.
"""

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t

from wordsim._kernels.iac_screen cimport Screener
from wordsim._kernels.iac_shared cimport (
    BIAS, INHIBITION, MINIMUM, NO_RULE, WIDTH, Entries, IacRoutines, Rule, crossing, fill_terms, leader, weigh,
)
from wordsim._kernels.isa cimport flush_denormals, routines, set_float_mode

import numpy as np

ROW_WIDTH = WIDTH

# A unit this near its minimum goes back to sleep.
cdef double NEGLIGIBLE = 1e-14


cdef packed struct Layer:
    int32_t first, size, slot  # its first unit, its number of units, and its first slot
    int32_t sigmoid, from_zero, sleeps, feeds_screened
    double noise
    # The state of a trial:
    int32_t awake, sending
    double silent  # the inhibition sent at zero activation
    double total  # of the outputs
    double activity  # the totals of all cycles so far
    double common  # the net input that all its units get


cdef packed struct Uniform:
    int32_t source, target
    double weight


cdef packed struct Input:
    int32_t unit, first, last
    double strength


cdef inline int rows_for(int slots) noexcept nogil:
    return (slots + WIDTH - 1) // WIDTH


cdef inline double deviate(uint64_t key, uint64_t cycle, uint64_t unit) noexcept nogil:
    """A nearly normal deviate that depends on its arguments alone: SplitMix64, as four uniform parts."""
    cdef uint64_t z = key + (cycle << 32 | unit) * 0x9E3779B97F4A7C15ULL
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL
    z ^= z >> 31
    cdef int64_t total = (z & 0xFFFF) + (z >> 16 & 0xFFFF) + (z >> 32 & 0xFFFF) + (z >> 48)
    return (total - 131070) * (1.7320508075688772 / 65536)


@cython.final
cdef class Simulator:
    """The working memory of one thread."""

    cdef const IacRoutines *vector
    cdef Layer[::1] layers
    cdef const double[:, :, ::1] parameters
    cdef const Uniform[::1] uniforms
    cdef const double[::1] rest_of, push_weights, pull_weights
    cdef const int32_t[::1] layer_of, push_starts, push_units, pull_starts, pull_units
    cdef int screened
    cdef Screener screener
    # By unit. Slot 0 is never used, and means asleep.
    cdef int32_t[::1] slot_of
    cdef double[::1] output_of
    # By slot:
    cdef int32_t[::1] units
    cdef double[::1] activations, rests, nets, outputs, inhibitions
    # Reading out. A unit's role is 0 (ignored), 1 (read) or 2 (read, and on in the pattern).
    cdef Rule rule
    cdef const int8_t[::1] roles
    cdef const int32_t[:, ::1] census
    cdef double[:, ::1] reading
    cdef int32_t[::1] read_units

    def __init__(self, wiring, readout):
        self.vector = <const IacRoutines *> routines().iac
        self.layers = wiring.layers.copy()
        self.parameters, self.uniforms = wiring.parameters, wiring.uniforms
        self.rest_of, self.layer_of = wiring.rests, wiring.layer_of
        self.push_starts, self.push_units, self.push_weights = wiring.pushed
        self.pull_starts, self.pull_units, self.pull_weights = wiring.pulled
        self.rule, self.roles, self.census = readout.rule, readout.roles, readout.census
        units, slots = len(wiring.rests), wiring.slots
        self.slot_of, self.output_of = np.zeros(units, np.int32), np.zeros(units)
        self.screened, self.screener = wiring.screen.layer, Screener(wiring, self.output_of)
        self.units, self.read_units = np.empty((2, slots), np.int32)
        self.activations, self.rests, self.nets, self.outputs, self.inhibitions = np.empty((5, slots))
        self.reading = np.empty((4, slots))
        cdef double[:, ::1] probe = np.zeros((3, WIDTH))
        for index in range(self.layers.shape[0]):
            self.vector.send(&probe[1, 0], &probe[2, 0], &probe[0, 0], &self.parameters[index, 0, 0],
                             self.layers[index].sigmoid, 1)
            self.layers[index].silent = probe[2, 0]

    def run(self, const Input[::1] inputs, const int64_t[::1] starts, const int32_t[::1] limits,
            const uint64_t[::1] keys, const int32_t[:, ::1] recorded, int32_t[::1] responses,
            double[::1] times, double[:, ::1] totals, double[:, :, ::1] traces, Py_ssize_t trial,
            Py_ssize_t end, poll):
        """Fill in the results of trials `trial` to `end`, and call `poll` every few milliseconds.

        The last column of the traces is the evidence.
        """
        cdef int cycle = 0, index
        cdef int64_t work
        cdef Py_ssize_t i
        cdef uint64_t mode
        cdef Entries entries
        cdef double before, highest = 0, evidence = NAN
        cdef bint recording = recorded.shape[1] > 0
        while trial < end:
            poll()
            with nogil:
                mode, work = flush_denormals(), 0
                while trial < end and work < 20_000_000:
                    if cycle == 0:
                        self.reset()
                        highest = 0
                    else:
                        work += self.step(inputs, starts[trial], starts[trial + 1], cycle, keys[trial])
                    if self.rule.kind != NO_RULE:
                        entries = self.entries(self.rule.layer)
                        before = evidence
                        weigh(&self.rule, &entries, 1, &highest, &evidence)
                        if evidence >= self.rule.criterion and responses[trial] < 0:
                            entries = self.entries(self.rule.naming)
                            responses[trial] = leader(&entries)
                            times[trial] = crossing(&self.rule, cycle, before, evidence)
                    if recording:
                        for i in range(recorded.shape[1]):
                            traces[trial, cycle, i] = self.activation(recorded[trial, i])
                        traces[trial, cycle, recorded.shape[1]] = evidence
                    cycle += 1
                    work += 100 + recorded.shape[1]
                    if cycle > limits[trial] or responses[trial] >= 0 and not recording:
                        for index in range(self.layers.shape[0]):
                            totals[trial, index] = self.layers[index].activity / max(1, cycle - 1)
                        trial, cycle = trial + 1, 0
                set_float_mode(mode)

    cdef void reset(self) noexcept nogil:
        cdef int index, slot
        cdef Layer *layer
        for index in range(self.layers.shape[0]):
            layer = &self.layers[index]
            for slot in range(layer.slot, layer.slot + layer.awake):
                self.slot_of[self.units[slot]], self.output_of[self.units[slot]] = 0, 0
            layer.awake, layer.activity = 0, 0
            if not layer.sleeps:
                self.wake_all(layer)
        self.screener.reset()

    cdef inline int slot_for(self, int unit) noexcept nogil:
        return self.slot_of[unit] or self.wake(unit)

    cdef int wake(self, int unit) noexcept nogil:
        cdef Layer *layer = &self.layers[self.layer_of[unit]]
        cdef int spare, slot = layer.slot + layer.awake
        if layer.awake % WIDTH == 0:  # the routines work on whole rows
            for spare in range(slot, slot + WIDTH):
                self.activations[spare] = self.rests[spare] = self.nets[spare] = 0
        layer.awake += 1
        self.slot_of[unit], self.units[slot] = slot, unit
        self.activations[slot] = self.rests[slot] = self.rest_of[unit]
        self.nets[slot] = self.outputs[slot] = 0
        return slot

    cdef void wake_all(self, Layer *layer) noexcept nogil:
        cdef int unit
        if layer.awake < layer.size:
            for unit in range(layer.first, layer.first + layer.size):
                self.slot_for(unit)

    cdef int64_t step(self, const Input[::1] inputs, Py_ssize_t first, Py_ssize_t last, int cycle,
                      uint64_t key) noexcept nogil:
        """Run one cycle, and return a rough count of the operations that it took."""
        cdef int index, slot
        cdef int64_t work = last - first
        cdef Py_ssize_t i
        cdef Layer *layer
        for index in range(self.layers.shape[0]):
            self.send(index)
        for i in range(self.uniforms.shape[0]):
            self.layers[self.uniforms[i].target].common += (
                self.uniforms[i].weight * self.layers[self.uniforms[i].source].total
            )
        for i in range(first, last):
            if inputs[i].first <= cycle <= inputs[i].last:
                slot = self.slot_for(inputs[i].unit)
                self.nets[slot] += inputs[i].strength
        for index in range(self.layers.shape[0]):
            layer = &self.layers[index]
            work += self.push(layer)
            if layer.common > 0:
                self.wake_all(layer)
        if self.screened >= 0:
            work += self.pull(&self.layers[self.screened])
        for index in range(self.layers.shape[0]):
            self.update(index, cycle, key)
            work += 10 * self.layers[index].awake
        return work

    cdef void send(self, int index) noexcept nogil:
        """Work out a layer's outputs and its lateral inhibition: one sum, less each unit's own share."""
        cdef Layer *layer = &self.layers[index]
        cdef double inhibition = self.parameters[index, INHIBITION, 0], silent = layer.silent
        cdef double own, total = 0, pressure = 0 if layer.from_zero else (layer.size - 1) * silent
        cdef int slot = layer.slot
        self.vector.send(&self.outputs[slot], &self.inhibitions[slot], &self.activations[slot],
                         &self.parameters[index, 0, 0], layer.sigmoid, rows_for(layer.awake))
        for slot in range(layer.slot, layer.slot + layer.awake):
            self.output_of[self.units[slot]] = self.outputs[slot]
            total += self.outputs[slot]
            own = self.inhibitions[slot] - silent
            pressure += own
            self.nets[slot] = inhibition * own
        layer.sending, layer.total = layer.awake, total
        layer.activity += total
        layer.common = self.parameters[index, BIAS, 0] - inhibition * pressure

    cdef int64_t push(self, const Layer *layer) noexcept nogil:
        """Send a layer's outputs along its connections, to all layers but the screened one."""
        cdef const int32_t *slot_of = &self.slot_of[0]
        cdef double *nets = &self.nets[0]
        cdef const int32_t *receivers
        cdef const double *weights
        cdef int slot, first, links, link, receiver
        cdef int64_t work = 0
        cdef double output
        for slot in range(layer.slot, layer.slot + layer.sending):
            output, first = self.outputs[slot], self.push_starts[self.units[slot]]
            links = self.push_starts[self.units[slot] + 1] - first
            if output > 0 and links:
                receivers, weights = &self.push_units[first], &self.push_weights[first]
                work += links
                for link in range(links):
                    receiver = slot_of[receivers[link]] or self.wake(receivers[link])
                    nets[receiver] += weights[link] * output
        return work

    cdef inline double drive(self, int position) noexcept nogil:
        cdef double total = 0
        cdef int link
        for link in range(self.pull_starts[position], self.pull_starts[position + 1]):
            total += self.pull_weights[link] * self.output_of[self.pull_units[link]]
        return total

    cdef int64_t pull(self, Layer *layer) noexcept nogil:
        """Give the screened layer its input: the awake units, then those of the others that it wakes."""
        cdef int slot, i, position, count = 0
        cdef double drive
        for slot in range(layer.slot, layer.slot + layer.awake):
            self.nets[slot] += self.drive(self.units[slot] - layer.first)
        if layer.awake < layer.size:
            for i in range(self.layers.shape[0]):
                if self.layers[i].feeds_screened:
                    slot = self.layers[i].slot
                    self.screener.hear(&self.units[slot], &self.outputs[slot], self.layers[i].sending)
            count = self.screener.shortlist(-layer.common)
        for i in range(count):
            position = self.screener.candidates[i]
            if position < layer.size and not self.slot_of[layer.first + position]:
                drive = self.drive(position)
                if drive + layer.common > 0:
                    slot = self.wake(layer.first + position)
                    self.nets[slot] = drive
        return (count + layer.awake) * <int64_t> (1 + self.pull_units.shape[0] // layer.size)

    cdef void update(self, int index, int cycle, uint64_t key) noexcept nogil:
        cdef Layer *layer = &self.layers[index]
        cdef int slot, unit, kept = layer.slot
        cdef double common = layer.common, floor = self.parameters[index, MINIMUM, 0] + NEGLIGIBLE
        for slot in range(layer.slot, layer.slot + layer.awake):
            self.nets[slot] += common
        if layer.noise:
            for slot in range(layer.slot, layer.slot + layer.sending):
                self.nets[slot] += layer.noise * self.outputs[slot] * deviate(key, cycle, self.units[slot])
        self.vector.update(&self.activations[kept], &self.nets[kept], &self.rests[kept],
                           &self.parameters[index, 0, 0], rows_for(layer.awake))
        if index == self.screened:
            for slot in range(layer.slot, layer.slot + layer.awake):
                unit = self.units[slot]
                if self.activations[slot] < floor and self.nets[slot] <= 0:
                    self.slot_of[unit], self.output_of[unit] = 0, 0
                    continue
                if kept < slot:
                    self.slot_of[unit], self.units[kept] = kept, unit
                    self.activations[kept] = self.activations[slot]
                kept += 1
            layer.awake = kept - layer.slot

    cdef inline double activation(self, int unit) noexcept nogil:
        return self.activations[self.slot_of[unit]] if self.slot_of[unit] else self.rest_of[unit]

    cdef Entries entries(self, int index) noexcept nogil:
        """A layer's awake units, after one entry for the sleepers of each role."""
        cdef const Layer *layer = &self.layers[index]
        cdef double *values = &self.reading[0, 0]
        cdef double *counts = &self.reading[1, 0]
        cdef double *pattern = &self.reading[2, 0]
        cdef int i, role, size = 2 + layer.awake
        cdef int read = 0, on = 0
        for i in range(2, size):
            self.read_units[i] = self.units[layer.slot + i - 2]
            role = self.roles[self.read_units[i]]
            values[i], counts[i], pattern[i] = self.activations[layer.slot + i - 2], role > 0, role == 2
            read += role == 1
            on += role == 2
        for i in range(2):
            values[i], pattern[i] = self.parameters[index, MINIMUM, 0], i
            counts[i], self.read_units[i] = self.census[index, i] - (on if i else read), self.census[index, 2]
        for i in range(size, rows_for(size) * WIDTH):
            values[i] = pattern[i] = 0
        fill_terms(self.vector, &self.rule, &self.reading[3, 0], values, pattern, rows_for(size))
        return Entries(size, 1, values, &self.reading[3, 0], counts, &self.read_units[0])
