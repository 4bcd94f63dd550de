"""Coarse-coded triples. A unit is on when some triple of a sequence matches all three of its tables.

A mask has a bit for each unit whose table for a place holds a symbol, so a triple's units are the AND of
three masks. The last symbol is the boundary.
"""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from wordsim._kernels.isa cimport routines

import numpy as np


cdef extern from "routines.h" nogil:
    enum:
        TRIPLE_BLOCK

    ctypedef struct TripleRoutines:
        void (*match)(uint8_t *, int, const uint64_t *, int, const int32_t *, int) noexcept nogil


def packed(tables):
    """Bool tables [place, symbol, unit] as masks [block, place, symbol, word], laid out as triples.h says."""
    padded = np.pad(tables, [(0, 0), (0, 0), (0, -tables.shape[2] % TRIPLE_BLOCK)])
    bits = padded.reshape(3, tables.shape[1], -1, 8, 64).transpose(2, 0, 1, 4, 3)
    return np.ascontiguousarray(np.packbits(bits, axis=4, bitorder="little")[..., 0]).view(np.uint64)


def letter_codes(list words, const int32_t[::1] table, Py_ssize_t longest):
    """Codes and offsets for strings, by a table of code points. None if any item does not fit."""
    cdef Py_ssize_t row, i, length, end = 0, count = len(words)
    cdef int32_t code, signs = 0
    cdef unsigned int point, last = table.shape[0] - 1
    cdef int kind
    cdef void *text
    cdef int32_t *out
    codes_array, offsets_array = np.empty(10 * count + longest, np.int32), np.empty(count + 1, np.int64)
    cdef int32_t[::1] codes = codes_array
    cdef int64_t[::1] offsets = offsets_array
    offsets[0] = 0
    for row in range(count):
        word = words[row]
        if not isinstance(word, str):
            return None
        length, kind, text = PyUnicode_GET_LENGTH(word), PyUnicode_KIND(word), PyUnicode_DATA(word)
        if length > longest:
            return None
        if end + length >= codes.shape[0]:
            codes = codes_array = np.concatenate([codes_array, codes_array])
        out = &codes[end]
        for i in range(length):
            point = PyUnicode_READ(kind, text, i)
            # The table's last entry is negative, and stands for all higher code points.
            code = table[min(point, last)]
            out[i] = code
            signs |= code
        end += length
        offsets[row + 1] = end
    return None if signs < 0 else (codes_array[:end], offsets_array)


def triples(
    const uint64_t[:, :, :, ::1] masks, const int32_t[::1] codes, const int64_t[::1] offsets, Py_ssize_t units
):
    """One row of flags for each sequence."""
    cdef const TripleRoutines *vector = <const TripleRoutines *>routines().triples
    cdef const int32_t *text = &codes[0] if codes.shape[0] else NULL
    cdef Py_ssize_t row, block, first, rows = offsets.shape[0] - 1
    # A row runs over into the next, which is written later, and the last one into spare bytes.
    flags = np.empty(rows * units + 64, np.uint8)
    cdef uint8_t[::1] out = flags
    with nogil:
        for row in range(rows):
            for block in range(masks.shape[0]):
                first = block * TRIPLE_BLOCK
                vector.match(
                    &out[row * units + first], min(<Py_ssize_t>TRIPLE_BLOCK, units - first), &masks[block, 0, 0, 0],
                    masks.shape[2], text + offsets[row], offsets[row + 1] - offsets[row],
                )
    return flags[: rows * units].view(bool).reshape(rows, units)
