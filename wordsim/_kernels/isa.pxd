from libc.stdint cimport uint64_t


cdef extern from "routines.h" nogil:
    enum:
        SUM_LANES

    # Each kernel declares the members of its own part of the table, and casts to it.
    ctypedef struct Routines:
        const char *name
        int lanes
        const void *edits
        const void *rows
        const void *backprop
        const void *srn
        const void *sweep
        const void *iac
        const void *triples
        const void *window


cdef extern from "compiler.h" nogil:
    void prefetch(const void *address)
    int lowest_bit(uint64_t bits)


cdef extern from "denormals.h" nogil:
    uint64_t flush_denormals()
    void set_float_mode(uint64_t mode)


cdef const Routines *routines() except NULL
