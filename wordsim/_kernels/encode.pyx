"""Coarse-coded triples. A unit is on when some triple of a sequence matches all three of its tables.

`masks[place, symbol]` has a bit for each unit whose table for that place holds the symbol, so a triple's
units are the AND of three masks. The last symbol is the boundary.
"""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

import numpy as np

cdef enum:
    # Masks come in blocks of this many 64-bit words, which stay in registers over a whole sequence.
    BLOCK = 8

BLOCK_UNITS = 64 * BLOCK

cdef uint8_t SPREAD[256][8]
for byte in range(256):
    for bit in range(8):
        SPREAD[byte][bit] = byte >> bit & 1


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
    const uint64_t[:, :, ::1] masks, const int32_t[::1] codes, const int64_t[::1] offsets, uint8_t[:, ::1] out
):
    """Fill `out` with one row of 0 and 1 for each sequence."""
    cdef Py_ssize_t row, i, end, block, first, units, k
    cdef int32_t before, symbol, after, boundary = masks.shape[1] - 1
    cdef uint64_t bits[BLOCK]
    cdef const uint8_t *groups = <uint8_t *>bits
    cdef const uint64_t *left
    cdef const uint64_t *middle
    cdef const uint64_t *right
    cdef uint8_t *flags
    with nogil:
        for row in range(out.shape[0]):
            end = offsets[row + 1]
            for block in range(masks.shape[2] // BLOCK):
                first = block * BLOCK
                for k in range(BLOCK):
                    bits[k] = 0
                before = boundary
                for i in range(offsets[row], end):
                    symbol, after = codes[i], codes[i + 1] if i + 1 < end else boundary
                    left, middle, right = &masks[0, before, first], &masks[1, symbol, first], &masks[2, after, first]
                    for k in range(BLOCK):
                        bits[k] |= left[k] & middle[k] & right[k]
                    before = symbol
                flags, units = &out[row, 64 * first], min(64 * BLOCK, out.shape[1] - 64 * first)
                for k in range(units >> 3):
                    memcpy(flags + 8 * k, SPREAD[groups[k]], 8)
                for k in range(units & ~7, units):
                    flags[k] = SPREAD[groups[k >> 3]][k & 7]
