# What the two interactive-activation loops share: the vector routines, and the response rules.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t


cdef extern from "routines.h" nogil:
    enum:
        WIDTH "IAC_WIDTH"
        PLANES "IAC_PLANES"
        MINIMUM "IAC_MINIMUM"
        INHIBITION "IAC_INHIBITION"
        BIAS "IAC_BIAS"
        PARAMETERS "IAC_PARAMETERS"

    ctypedef struct IacTerm:
        double coefficient
        int32_t factor
        int32_t source

    ctypedef struct IacRoutines:
        void (*send)(double *, double *, const double *, const double *, int, int) noexcept nogil
        void (*add_terms)(double *, const double *, const IacTerm *, const int64_t *, int) noexcept nogil
        void (*update)(double *, const double *, const double *, const double *, int) noexcept nogil
        void (*strengths)(double *, const double *, double, int) noexcept nogil
        void (*surprisals)(double *, const double *, const double *, int) noexcept nogil
        void (*tally)(uint64_t *, const uint64_t *, Py_ssize_t) noexcept nogil
        int (*shortlist)(int32_t *, uint64_t *, const uint64_t *, Py_ssize_t, int) noexcept nogil


cdef enum:
    NO_RULE, THRESHOLD, LEAD, LUCE, CROSS_ENTROPY


cdef struct Rule:
    int kind
    int layer  # whose activations decide when to respond
    int naming  # whose most active unit is the response
    double criterion
    double scale


# Entries that each stand for counts[i] units with the same activation, the first of them units[i].
cdef struct Entries:
    int size
    int stride
    const double *activations
    const double *terms
    const double *counts
    const int32_t *units


cdef inline void fill_terms(const IacRoutines *vector, const Rule *rule, double *terms,
                            const double *activations, const double *pattern, int rows) noexcept nogil:
    if rule.kind == LUCE:
        vector.strengths(terms, activations, rule.scale, rows)
    elif rule.kind == CROSS_ENTROPY:
        vector.surprisals(terms, activations, pattern, rows)


cdef inline void weigh(const Rule *rule, const Entries *entries, int columns, double *highest,
                       double *evidence) noexcept nogil:
    """The read-out of each column, signed so that it rises towards the criterion.

    `highest` is the largest cross-entropy so far.
    """
    cdef const double *values = entries.activations if rule.kind < LUCE else entries.terms
    cdef double top[WIDTH]
    cdef double second[WIDTH]
    cdef double total[WIDTH]
    cdef double count, value
    cdef Py_ssize_t i, c
    for c in range(columns):
        top[c], second[c], total[c] = -INFINITY, -INFINITY, 0
    for i in range(entries.size):
        count = entries.counts[i]
        for c in range(columns if count > 0 and rule.kind == LEAD else 0):
            value = values[i * columns + c]
            second[c] = max(second[c], value if count > 1 else min(value, top[c]))
        if count > 0:
            for c in range(columns):
                top[c] = max(top[c], values[i * columns + c])
                total[c] += count * values[i * columns + c]
    for c in range(columns):
        if rule.kind == THRESHOLD:
            evidence[c] = top[c]
        elif rule.kind == LEAD:
            evidence[c] = top[c] - second[c]
        elif rule.kind == LUCE:
            evidence[c] = top[c] / total[c]
        else:
            highest[c] = max(highest[c], total[c])
            evidence[c] = -total[c] / highest[c]


cdef inline double crossing(const Rule *rule, int cycle, double before, double now) noexcept nogil:
    """The interpolated cycle at which the evidence met the criterion."""
    return cycle - (now - rule.criterion) / (now - before) if cycle else 0


cdef inline int leader(const Entries *entries) noexcept nogil:
    """The most active unit; of equals, the first."""
    cdef double value, top = -INFINITY
    cdef int unit = -1
    cdef Py_ssize_t i
    for i in range(entries.size):
        value = entries.activations[i * entries.stride]
        if entries.counts[i] > 0 and (value > top or value == top and entries.units[i] < unit):
            top, unit = value, entries.units[i]
    return unit
