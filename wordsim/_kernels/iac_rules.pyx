"""Response rules. Each reads evidence from the activations a of some units, and is met when that reaches a criterion.

    threshold       max(a)
    lead            max(a) - the next highest
    Luce            max(exp(scale a)) / sum(exp(scale a))
    cross-entropy   -E / (the largest E so far), with E = -sum(ln(s if on in the pattern, else 1 - s))
                    and s = min(max(a, 0) + 0.01, 1 - 1e-12)

A unit's role is 0 (ignored), 1 (read) or 2 (read, and on in the pattern).
"""

cimport cython
from libc.math cimport INFINITY

from wordsim._kernels.iac_shared cimport WIDTH, activation, outranks
from wordsim._kernels.isa cimport routines

import numpy as np


cdef enum:
    NO_RULE, THRESHOLD, LEAD, LUCE, CROSS_ENTROPY

# The rows of `entries`. An entry stands for COUNTS units with one activation.
cdef enum:
    VALUES, COUNTS, PATTERN, TERMS


@cython.final
cdef class Watcher:
    """Follows one rule through a trial."""

    def __init__(self, readout):
        self.vector = <const IacRoutines *> routines().iac
        self.kind, self.criterion, self.scale = (readout.rule[key] for key in ("kind", "criterion", "scale"))
        self.watched, self.named, self.roles = readout.watched, readout.named, readout.roles
        self.census, self.highest_resting = readout.census, readout.highest_resting
        self.whole_layers = readout.whole_layers
        self.entries = np.empty((4, 0 if self.whole_layers else len(readout.roles) + 2 * len(readout.watched) + WIDTH))

    cdef void attach(self, const Units *units, const Layer *layers) noexcept:
        self.units, self.layers, self.highest_rest = units, layers, -INFINITY
        for index in self.watched:
            if layers[<int> index].sleeps:
                self.highest_rest = max(self.highest_rest, units.rests[self.highest_resting[index]])

    cdef bint is_met(self, int cycle) noexcept nogil:
        cdef int i
        self.before = self.evidence
        if cycle == 0:
            self.highest = 0
        if self.whole_layers:
            # No unit of a layer that sleeps is below its rest.
            self.evidence = self.highest_rest
            for i in range(self.watched.shape[0]):
                self.evidence = max(self.evidence, self.layers[self.watched[i]].top)
        else:
            self.evidence = self.weigh(self.list_entries())
        return self.evidence >= self.criterion

    cdef double crossing(self, int cycle) noexcept nogil:
        """The interpolated cycle at which the evidence met the criterion."""
        return cycle - (self.evidence - self.criterion) / (self.evidence - self.before) if cycle else 0

    cdef int leader(self) noexcept nogil:
        """The most active of the units that can be the response."""
        cdef const Layer *layer
        cdef double value, top = -INFINITY
        cdef int i, slot, unit, leader = -1
        for i in range(self.named.shape[0]):
            layer = &self.layers[self.named[i]]
            for slot in range(-1, layer.awake):
                unit = layer.units[slot] if slot >= 0 else self.highest_resting[self.named[i]]
                value = activation(self.units, layer, unit)
                if outranks(unit, value, leader, top) and self.roles[unit]:
                    top, leader = value, unit
        return leader

    cdef int list_entries(self) noexcept nogil:
        """An entry for each awake unit that is read, and for each layer's sleepers of each role."""
        cdef const Layer *layer
        cdef int i, slot, role, size = 0
        cdef int awake[3]
        for i in range(self.watched.shape[0]):
            layer = &self.layers[self.watched[i]]
            awake[0] = awake[1] = awake[2] = 0
            for slot in range(layer.awake):
                role = self.roles[layer.units[slot]]
                self.entries[VALUES, size], self.entries[COUNTS, size] = layer.activations[slot], 1
                self.entries[PATTERN, size] = role == 2
                awake[role] += 1
                size += role > 0
            for role in range(1, 3):
                self.entries[VALUES, size] = self.units.rests[layer.first]
                self.entries[COUNTS, size] = self.census[self.watched[i], role - 1] - awake[role]
                self.entries[PATTERN, size] = role == 2
                size += self.entries[COUNTS, size] > 0
        for i in range(size, size + WIDTH):
            self.entries[VALUES, i] = self.entries[PATTERN, i] = 0
        return size

    cdef double weigh(self, int size) noexcept nogil:
        cdef double *values = &self.entries[VALUES, 0]
        cdef double *terms = &self.entries[TERMS if self.kind >= LUCE else VALUES, 0]
        cdef double top = -INFINITY, second = -INFINITY, total = 0
        cdef int i
        if self.kind == LUCE:
            self.vector.strengths(terms, values, self.scale, size)
        elif self.kind == CROSS_ENTROPY:
            self.vector.surprisals(terms, values, &self.entries[PATTERN, 0], size)
        for i in range(size):
            second = max(second, terms[i] if self.entries[COUNTS, i] > 1 else min(terms[i], top))
            top = max(top, terms[i])
            total += self.entries[COUNTS, i] * terms[i]
        if self.kind == THRESHOLD:
            return top
        if self.kind == LEAD:
            return top - second
        if self.kind == LUCE:
            return top / total
        self.highest = max(self.highest, total)
        return -total / self.highest
