# What the parts of the interactive-activation kernel share: the vector routines, and the units of a trial.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t


cdef extern from "routines.h" nogil:
    enum:
        WIDTH "IAC_WIDTH"
        BLOCK "IAC_BLOCK"
        LARGEST_QUANTUM "IAC_LARGEST_QUANTUM"
        DIGITS "IAC_DIGITS"
        MOST_GROUPS "IAC_MOST_GROUPS"

    ctypedef struct Layer "IacLayer":
        int32_t first, size, sigmoid, from_zero, floor_at_rest, sleeps, awake
        double minimum, maximum, decay, bias, inhibition, steepness, crossover, noise, silent
        int32_t *units
        double *activations
        double *rests
        double *peaks
        double *outputs
        double *own
        double *external
        double *received
        double common, total, pressure, top, activity

    ctypedef struct Tally "IacTally":
        int senders, blocks
        const uint64_t **members
        const int32_t *quanta
        const int32_t *least
        uint64_t *scratch

    ctypedef struct IacRoutines:
        void (*send)(Layer *) noexcept nogil
        void (*advance)(Layer *) noexcept nogil
        void (*add_noise)(Layer *, uint64_t, uint64_t) noexcept nogil
        void (*gather)(Layer *, const double *, Py_ssize_t, const double *, int) noexcept nogil
        void (*unpack)(double *, const uint64_t *, const double *, int, int) noexcept nogil
        double (*dot)(const double *, const double *, int) noexcept nogil
        double (*excess)(const double *, const double *, double **, const double *, int) noexcept nogil
        int (*shortlist)(int32_t *, const Tally *) noexcept nogil
        void (*strengths)(double *, const double *, double, int) noexcept nogil
        void (*surprisals)(double *, const double *, const double *, int) noexcept nogil


cdef packed struct Input:
    int32_t unit, first, last
    double strength


# Units are numbered over all layers.
cdef struct Units:
    int32_t *place  # one more than each unit's slot in its layer, so 0 while it sleeps
    const double *rests


# The two units that have risen highest above their rests, or -1.
cdef struct Strongest:
    int32_t units[2]
    double peaks[2]


cdef inline void vacate(Layer *layer, int slot) noexcept nogil:
    """The routines work on whole rows, so a spare slot is held at the minimum, where it sends nothing."""
    layer.activations[slot] = layer.rests[slot] = layer.peaks[slot] = layer.minimum
    layer.outputs[slot] = layer.own[slot] = layer.received[slot] = 0
    layer.external[slot] = -1e100


cdef inline int wake(const Units *units, Layer *layer, int unit) noexcept nogil:
    """The slot of a unit, which is given one if it was asleep."""
    cdef int spare, slot = layer.awake
    if units.place[unit]:
        return units.place[unit] - 1
    if slot % WIDTH == 0:
        for spare in range(slot, slot + WIDTH):
            vacate(layer, spare)
    layer.awake = units.place[unit] = slot + 1
    layer.units[slot], layer.external[slot] = unit, 0
    layer.activations[slot] = layer.rests[slot] = layer.peaks[slot] = units.rests[unit]
    return slot


cdef inline double activation(const Units *units, const Layer *layer, int unit) noexcept nogil:
    return layer.activations[units.place[unit] - 1] if units.place[unit] else units.rests[unit]


cdef inline void forget(Strongest *strongest) noexcept nogil:
    strongest.units[0] = strongest.units[1] = -1
    strongest.peaks[0] = strongest.peaks[1] = -INFINITY


cdef inline bint outranks(int unit, double value, int other, double others_value) noexcept nogil:
    """Of equals, the first unit wins."""
    return value > others_value or value == others_value and unit < other


cdef inline void note_peak(Strongest *strongest, const Layer *layer, int slot) noexcept nogil:
    cdef int unit = layer.units[slot]
    cdef double peak = layer.peaks[slot]
    if not outranks(unit, peak, strongest.units[1], strongest.peaks[1]) or peak <= layer.rests[slot]:
        return
    if unit == strongest.units[0]:
        strongest.peaks[0] = max(peak, strongest.peaks[0])
    elif outranks(unit, peak, strongest.units[0], strongest.peaks[0]):
        strongest.units[1], strongest.peaks[1] = strongest.units[0], strongest.peaks[0]
        strongest.units[0], strongest.peaks[0] = unit, peak
    else:
        strongest.units[1], strongest.peaks[1] = unit, peak


cdef inline object aligned(Py_ssize_t size):
    """An empty array of doubles that starts on a cache line."""
    import numpy as np

    spare = np.empty(size + 8)
    cdef double[::1] view = spare
    cdef Py_ssize_t skipped = (64 - <size_t> &view[0] % 64) // 8
    return spare[skipped : skipped + size]
