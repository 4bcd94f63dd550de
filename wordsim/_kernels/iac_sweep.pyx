"""One interactive-activation trial under many settings of its parameters.

On each cycle, every unit i of a layer is updated at once:

    output_i     = max(a_i, 0)
    inhibition_i = 15 / (1.5 + exp(steepness (crossover - output_i))), or output_i without a sigmoid
    net_i        = sum of terms, each: coefficient * factor * source
    a_i         <- a_i + room_i net_i + decay (rest_i - a_i), kept between floor_i (minimum or rest_i) and maximum
    room_i       = maximum - a_i if net_i > 0, else a_i - minimum

A term's factor is a parameter, or a gate that is 1 while an input is on. Its source is an output, an inhibition,
a layer's total of either, or 1. Units that are always equal form a group, which is simulated once. A group that
nothing can lift from its floor is not simulated: it sends only the sigmoid's `silent_inhibition`.

The response rule turns activations into evidence. If cycle t is the first whose evidence reaches the criterion,

    time = t - (evidence_t - criterion) / (evidence_t - evidence_(t-1))

Each quantity is a row of a sheet, and each setting under way has a column. A column that finishes takes the next
setting at once, so a slow setting holds up no other.
"""

cimport cython
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t, int64_t, uint64_t

from wordsim._kernels.isa cimport flush_denormals, lowest_bit, routines, set_float_mode

import numpy as np


cdef extern from "routines.h" nogil:
    enum:
        SWEEP_MOST_COLUMNS
        SWEEP_ONES
        CYCLE "SWEEP_CYCLE"
        LAST_CYCLE "SWEEP_LAST_CYCLE"
        EVIDENCE "SWEEP_EVIDENCE"
        EARLIER_EVIDENCE "SWEEP_EARLIER_EVIDENCE"
        GOAL "SWEEP_GOAL"
        PEAK_ENTROPY "SWEEP_PEAK_ENTROPY"
        SWEEP_FIXED_ROWS

    ctypedef struct SweepTerm:
        double coefficient
        int32_t factor, source

    ctypedef struct SweepLayer:
        double minimum, maximum
        int32_t first, end, decay, steepness, crossover, silent_inhibition

    ctypedef struct SweepSpell:
        double first, last

    ctypedef struct SweepWatched:
        double count
        int32_t group, in_pattern

    ctypedef struct SweepSheet:
        double *cells
        int gates, totals, activations, outputs, inhibitions
        int spell_count, total_count, layer_count, watched_count
        const SweepSpell *spells
        const SweepLayer *layers
        const SweepWatched *watched
        const double *rests
        const double *floors
        const SweepTerm *terms
        const int64_t *starts
        int rule
        double luce_scale

    ctypedef struct SweepRoutines:
        int columns
        double (*sigmoid)(double) noexcept nogil
        void (*read)(const SweepSheet *) noexcept nogil
        uint64_t (*advance)(const SweepSheet *, int *) noexcept nogil


cdef enum:
    CACHE_LINE = 64
    # Rows of arithmetic between two looks for Ctrl-C: a few hundredths of a second.
    CHUNK_ROWS = 1_000_000

ONES, FIXED_ROWS, MOST_COLUMNS = SWEEP_ONES, SWEEP_FIXED_ROWS, SWEEP_MOST_COLUMNS


@cython.final
cdef class SheetRunner:
    """Runs each column of `settings`, whose values go to the varied rows, and fills in its results."""

    cdef const SweepRoutines *vector
    cdef SweepSheet sheet
    # These two own the memory that `sheet` points to.
    cdef object layout, memory
    cdef const int32_t[::1] varied, candidates, first_units, recorded
    cdef const double[::1] rests
    cdef const double[:, :] settings
    cdef int32_t[::1] responses
    cdef double[::1] times
    cdef double[:, :, ::1] traces
    cdef double criterion, resting_evidence, resting_entropy
    cdef int columns, last_cycle
    cdef Py_ssize_t started, unfinished
    cdef Py_ssize_t setting_in[SWEEP_MOST_COLUMNS]

    # An empty array's address is taken, and never read.
    @cython.boundscheck(False)
    def __init__(self, layout, settings, last_cycle, recorded, responses, times, traces):
        cdef const SweepTerm[::1] terms = layout.terms
        cdef const SweepLayer[::1] layers = layout.layers
        cdef const SweepSpell[::1] spells = layout.spells
        cdef const SweepWatched[::1] watched = layout.watched
        cdef const double[::1] floors = layout.floors
        cdef const int64_t[::1] starts = layout.starts
        self.vector = <const SweepRoutines *> routines().sweep
        self.columns = self.vector.columns
        cdef double[:, ::1] cells = aligned_rows(layout.column, self.columns)
        self.layout, self.memory = layout, cells
        self.varied, self.rests, self.criterion = layout.varied, layout.rests, layout.criterion
        self.candidates, self.first_units = layout.candidates, layout.groups.first_units
        self.settings, self.last_cycle, self.recorded = settings, last_cycle, recorded
        self.responses, self.times, self.traces = responses, times, traces
        self.started, self.unfinished = 0, self.settings.shape[1]
        rows = layout.rows
        self.sheet = SweepSheet(
            cells=&cells[0, 0], gates=rows["gates"], totals=rows["totals"], activations=rows["activations"],
            outputs=rows["outputs"], inhibitions=rows["inhibitions"],
            spell_count=len(spells), total_count=rows["nets"] - rows["totals"], layer_count=len(layers),
            watched_count=len(watched), spells=&spells[0], layers=&layers[0], watched=&watched[0],
            rests=&self.rests[0], floors=&floors[0], terms=&terms[0], starts=&starts[0],
            rule=layout.rule, luce_scale=layout.luce_scale,
        )

    def run(self, poll):
        """Run every setting, calling `poll` between chunks of work."""
        cdef int column, cycles, chunk = 1 + CHUNK_ROWS // (len(self.layout.terms) + len(self.layout.column))
        cdef uint64_t mode, due
        # No setting changes the resting state, so cycle 0 is read once for them all.
        for column in range(self.columns):
            self.row(EVIDENCE)[column] = NAN
        self.vector.read(&self.sheet)
        self.resting_evidence, self.resting_entropy = self.row(EVIDENCE)[0], self.row(PEAK_ENTROPY)[0]
        for column in range(self.columns):
            self.start_next(column)
        while self.unfinished:
            poll()
            with nogil:
                mode, cycles = flush_denormals(), chunk
                while self.unfinished and cycles:
                    due = self.vector.advance(&self.sheet, &cycles)
                    while due:
                        self.attend(lowest_bit(due))
                        due &= due - 1
                set_float_mode(mode)

    cdef inline double *row(self, Py_ssize_t row) noexcept nogil:
        return self.sheet.cells + row * self.columns

    cdef void start_next(self, int column) noexcept nogil:
        """Give the column the next setting, at rest."""
        cdef Py_ssize_t i, setting = self.started
        cdef const SweepLayer *layer
        if setting == self.settings.shape[1]:
            self.row(GOAL)[column] = self.row(LAST_CYCLE)[column] = INFINITY
            return
        self.setting_in[column], self.started = setting, setting + 1
        for i in range(self.varied.shape[0]):
            self.row(self.varied[i])[column] = self.settings[i, setting]
        for i in range(self.rests.shape[0]):
            self.row(self.sheet.activations + i)[column] = self.rests[i]
        for i in range(self.sheet.layer_count):
            layer = &self.sheet.layers[i]
            if layer.silent_inhibition >= 0:
                self.row(layer.silent_inhibition)[column] = self.vector.sigmoid(
                    self.row(layer.steepness)[column] * self.row(layer.crossover)[column]
                )
        self.row(CYCLE)[column], self.row(LAST_CYCLE)[column] = 0, self.last_cycle
        self.row(EVIDENCE)[column], self.row(PEAK_ENTROPY)[column] = self.resting_evidence, self.resting_entropy
        self.row(GOAL)[column] = self.criterion
        if self.resting_evidence >= self.criterion:
            self.responses[setting], self.times[setting] = self.leader(column), 0
            self.row(LAST_CYCLE)[column] = 0
        if self.recorded.shape[0]:
            self.record(column)
            # A recording column is due on every cycle.
            self.row(LAST_CYCLE)[column] = 0

    cdef inline void attend(self, int column) noexcept nogil:
        """Take the results of a column that is due."""
        cdef Py_ssize_t setting = self.setting_in[column]
        cdef double cycle = self.row(CYCLE)[column], evidence = self.row(EVIDENCE)[column]
        if evidence >= self.criterion and self.responses[setting] < 0:
            self.responses[setting] = self.leader(column)
            self.times[setting] = cycle - (evidence - self.criterion) / (evidence - self.row(EARLIER_EVIDENCE)[column])
        if self.recorded.shape[0]:
            self.record(column)
            if cycle < self.last_cycle:
                return
        self.unfinished -= 1
        self.start_next(column)

    cdef inline int leader(self, int column) noexcept nogil:
        """The most active unit that can be the response; of equals, the first."""
        cdef Py_ssize_t i, group, best = self.candidates[0]
        cdef const double *activations = self.row(self.sheet.activations) + column
        for i in range(1, self.candidates.shape[0]):
            group = self.candidates[i]
            if activations[group * self.columns] > activations[best * self.columns]:
                best = group
        return self.first_units[best]

    cdef void record(self, int column) noexcept nogil:
        cdef Py_ssize_t i, setting = self.setting_in[column], cycle = <Py_ssize_t> self.row(CYCLE)[column]
        for i in range(self.recorded.shape[0]):
            self.traces[setting, cycle, i] = self.row(self.sheet.activations + self.recorded[i])[column]
        self.traces[setting, cycle, self.recorded.shape[0]] = self.row(EVIDENCE)[column]


cdef aligned_rows(column, copies):
    """Copies of a column, placed so that no vector straddles two cache lines."""
    memory = np.empty(len(column) * copies + CACHE_LINE // 8)
    skipped = -memory.ctypes.data % CACHE_LINE // 8
    cells = memory[skipped : skipped + len(column) * copies].reshape(-1, copies)
    cells[:] = column[:, None]
    return cells
