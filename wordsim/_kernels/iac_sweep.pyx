"""One trial under many settings, a setting in each column of a sheet.

A column that finishes takes the next setting at once, so a slow setting holds up no other.
"""

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint64_t

from wordsim._kernels.iac_shared cimport (
    NO_RULE, PARAMETERS, WIDTH, Entries, IacRoutines, IacTerm, Rule, crossing, fill_terms, leader, weigh,
)
from wordsim._kernels.isa cimport flush_denormals, routines, set_float_mode

import numpy as np


# The first row of each part of the sheet.
cdef struct Rows:
    Py_ssize_t parameters, gates, activations, rests, pattern, terms, outputs, inhibitions, sums, nets


@cython.final
cdef class Sheet:
    cdef const IacRoutines *vector
    cdef double[:, ::1] cells
    cdef Rows rows
    cdef Rule rule
    cdef const int32_t[::1] bounds, sigmoids, units, recorded
    cdef double[:, :, ::1] traces
    cdef const int64_t[::1] starts
    cdef const int64_t[:, ::1] windows
    cdef const IacTerm[::1] terms
    cdef const double[::1] counts
    cdef int cycle[WIDTH]
    cdef double before[WIDTH]
    cdef double evidence[WIDTH]
    cdef double highest[WIDTH]

    def __init__(self, plan):
        self.vector = <const IacRoutines *> routines().iac
        self.cells = np.repeat(plan.column[:, None], WIDTH, axis=1)
        self.rows, self.rule = plan.rows, plan.rule
        self.bounds, self.sigmoids, self.units = plan.bounds, plan.sigmoids, plan.units
        self.starts, self.windows = plan.starts, plan.windows
        self.terms, self.counts = plan.terms, plan.counts

    cdef inline double *row(self, Py_ssize_t row) noexcept nogil:
        return &self.cells[row, 0]

    cdef void step(self) noexcept nogil:
        cdef Py_ssize_t window, layer, first
        cdef int column, on, off
        cdef double *gate
        for column in range(WIDTH):
            self.cycle[column] += 1
        for window in range(self.windows.shape[0]):
            gate = self.row(self.rows.gates + window)
            on, off = self.windows[window, 0], self.windows[window, 1]
            for column in range(WIDTH):
                gate[column] = (on <= self.cycle[column]) & (self.cycle[column] <= off)
        for layer in range(self.sigmoids.shape[0]):
            first = self.bounds[layer]
            self.vector.send(
                self.row(self.rows.outputs + first), self.row(self.rows.inhibitions + first),
                self.row(self.rows.activations + first), self.row(self.rows.parameters + layer * PARAMETERS),
                self.sigmoids[layer], self.bounds[layer + 1] - first,
            )
        self.vector.add_terms(
            self.row(self.rows.sums), self.row(0), &self.terms[0], &self.starts[0], self.starts.shape[0] - 1
        )
        for layer in range(self.sigmoids.shape[0]):
            first = self.bounds[layer]
            self.vector.update(
                self.row(self.rows.activations + first), self.row(self.rows.nets + first),
                self.row(self.rows.rests + first), self.row(self.rows.parameters + layer * PARAMETERS),
                self.bounds[layer + 1] - first,
            )

    cdef inline Entries entries(self, int layer, int column) noexcept nogil:
        cdef int first = self.bounds[layer]
        return Entries(
            self.bounds[layer + 1] - first, WIDTH, self.row(self.rows.activations + first) + column,
            self.row(self.rows.terms + first) + column, &self.counts[first], &self.units[first],
        )

    cdef void read(self) noexcept nogil:
        cdef Rule rule = self.rule
        cdef Entries entries = self.entries(rule.layer, 0)
        cdef int column, first = self.bounds[rule.layer]
        for column in range(WIDTH):
            self.before[column] = self.evidence[column]
        if rule.kind != NO_RULE:
            fill_terms(self.vector, &rule, self.row(self.rows.terms + first), entries.activations,
                       self.row(self.rows.pattern + first), entries.size)
            weigh(&rule, &entries, WIDTH, self.highest, self.evidence)

    def run(self, const int32_t[::1] varied, const double[:, ::1] settings, int limit,
            const int32_t[::1] recorded, int32_t[::1] responses, double[::1] times, double[:, :, ::1] traces,
            poll):
        """Fill in the results of each setting, whose values go to the rows `varied`."""
        cdef Py_ssize_t setting[WIDTH]
        cdef Py_ssize_t i, current, work, waiting = 0, unfinished = settings.shape[0]
        cdef Entries named
        cdef int column
        cdef bint met, recording = recorded.shape[0] > 0
        cdef uint64_t mode
        self.recorded, self.traces = recorded, traces
        for column in range(WIDTH):
            setting[column], self.evidence[column], self.highest[column] = -1, NAN, 0
        # No setting changes the resting state, so cycle 0 is read once for them all.
        self.read()
        cdef double at_rest = self.evidence[0], highest_at_rest = self.highest[0]
        if at_rest >= self.rule.criterion:
            named = self.entries(self.rule.naming, 0)
            responses[:], times[:] = leader(&named), 0
        while unfinished:
            poll()
            with nogil:
                mode, work = flush_denormals(), 0
                while unfinished and work < 2_000_000:
                    for column in range(WIDTH):
                        current, met = setting[column], self.evidence[column] >= self.rule.criterion
                        if current >= 0:
                            if met and responses[current] < 0:
                                named = self.entries(self.rule.naming, column)
                                responses[current], times[current] = leader(&named), crossing(
                                    &self.rule, self.cycle[column], self.before[column], self.evidence[column]
                                )
                            if recording:
                                self.record(current, column)
                            if self.cycle[column] < limit and (recording or not met):
                                continue
                            unfinished -= 1
                        setting[column], self.cycle[column] = -1, 0
                        if waiting < settings.shape[0]:
                            setting[column] = waiting
                            self.evidence[column], self.highest[column] = at_rest, highest_at_rest
                            for i in range(varied.shape[0]):
                                self.cells[varied[i], column] = settings[waiting, i]
                            self.rest(column)
                            if recording:
                                self.record(waiting, column)
                            waiting += 1
                    self.step()
                    self.read()
                    work += 20 + self.terms.shape[0] + 4 * recorded.shape[0]
                set_float_mode(mode)

    cdef inline void rest(self, int column) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(self.counts.shape[0]):
            self.cells[self.rows.activations + i, column] = self.cells[self.rows.rests + i, column]

    cdef void record(self, Py_ssize_t setting, int column) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(self.recorded.shape[0]):
            self.traces[setting, self.cycle[column], i] = self.cells[self.recorded[i], column]
        self.traces[setting, self.cycle[column], self.recorded.shape[0]] = self.evidence[column]
