"""The least edit distances from items to a lexicon.

The distance between the first i symbols of an item a and the first j of a word b is

    D[i, j] = min(D[i - 1, j] + 1, D[i, j - 1] + 1, D[i - 1, j - 1] + (a[i] != b[j])),  D[i, 0] = i,  D[0, j] = j

A step down or across that table `rises` by one, `falls` by one, or does neither, and a step along a diagonal is
`level` or has `grown` by one. So a cell is a few bits, and bitwise operations fill it in for a whole tile of words
at once (Myers, 1999, with a word of the lexicon to each bit).

Only distances below the worst one kept matter. That leaves a narrow band of diagonals, and some `spare` edits
beyond the difference in length. A tile is given up when all its words have spent theirs (Ukkonen, 1985).
"""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t

from wordsim._kernels.isa cimport routines

import numpy as np


cdef extern from "routines.h" nogil:
    enum:
        TILE "EDIT_TILE"
        PLANE "EDIT_PLANE"
        MOST_DIGITS "EDIT_MOST_DIGITS"

    ctypedef struct EditTile:
        int length, symbols
        uint64_t *has
        uint64_t *present
        uint64_t *steps
        uint64_t *digits

    ctypedef struct EditRoutines:
        void (*lower)(const EditTile *, const int32_t *, int, int16_t *, Py_ssize_t) noexcept nogil


cdef enum:
    CACHE_LINE = 64
    # Words that start alike fail alike, so a tile of them is given up sooner.
    SORTED_SYMBOLS = 3
    # Cells of the table between two looks for Ctrl-C: a few hundredths of a second.
    CHUNK_CELLS = 2_000_000


@cython.final
cdef class Index:
    """Words, as codes below `symbols`. Word k has the codes from offsets[k] up to offsets[k + 1]."""

    cdef const int32_t[::1] codes
    # Where each word starts, by length and then alphabetically. Those of length n begin at firsts[n].
    cdef const int64_t[::1] starts, firsts
    cdef int symbols, longest

    def __init__(self, codes, offsets, symbols):
        keys = lengths = np.diff(offsets)
        starts = offsets[: len(lengths)]
        padded = np.append(codes, np.zeros(SORTED_SYMBOLS, codes.dtype))
        for position in range(SORTED_SYMBOLS):
            keys = keys * (symbols + 1) + padded[starts + position]
        order = np.argsort(keys)
        self.codes, self.starts, self.symbols, self.longest = padded, starts[order], symbols, lengths.max(initial=0)
        self.firsts = np.searchsorted(lengths[order], np.arange(self.longest + 2)).astype(np.int64)

    def lower(self, const int32_t[::1] codes, const int64_t[::1] offsets, const int64_t[::1] rows,
              int16_t[:, ::1] least, poll):
        """Lower the rising distances in these `rows` of `least`, whose items have one length, to the least ones."""
        cdef int gap, other, length = <int> (offsets[rows[0] + 1] - offsets[rows[0]])
        cdef Py_ssize_t first
        cdef uint64_t[::1] planes = aligned_planes(1 + MOST_DIGITS + 2 * length + self.longest * self.symbols)
        cdef EditTile tile
        tile.symbols, tile.present, tile.digits = self.symbols, &planes[0], &planes[PLANE]
        tile.steps = tile.digits + MOST_DIGITS * PLANE
        tile.has = tile.steps + 2 * length * PLANE
        # Words of the nearest lengths come first, since they lower the worst distance soonest.
        lengths = np.flatnonzero(np.diff(self.firsts))
        for other in lengths[np.argsort(np.abs(lengths - length))]:
            tile.length, gap = other, abs(other - length)
            rows = np.extract(np.asarray(least)[rows, least.shape[1] - 1] > gap, rows)
            if not rows.shape[0]:
                break
            for first in range(self.firsts[other], self.firsts[other + 1], TILE):
                self.toggle(&tile, first)
                compare(&tile, codes, offsets, rows, least, length, poll)
                self.toggle(&tile, first)

    cdef void toggle(self, const EditTile *tile, Py_ssize_t first) noexcept:
        """Put the words from `first` on into an empty tile, or take them out again."""
        cdef Py_ssize_t word, position, count = min(<Py_ssize_t> TILE, self.firsts[tile.length + 1] - first)
        cdef const int32_t *codes
        cdef uint64_t bit
        with nogil:
            for word in range(count):
                codes, bit = &self.codes[self.starts[first + word]], <uint64_t> 1 << word % 64
                tile.present[word // 64] ^= bit
                for position in range(tile.length):
                    tile.has[(position * tile.symbols + codes[position]) * PLANE + word // 64] ^= bit


# An empty item's address is taken, and never read.
@cython.boundscheck(False)
cdef compare(const EditTile *tile, const int32_t[::1] codes, const int64_t[::1] offsets, const int64_t[::1] rows,
             int16_t[:, ::1] least, int length, poll):
    """Compare each item that could still come nearer with the tile."""
    cdef const EditRoutines *vector = <const EditRoutines *> routines().edits
    cdef Py_ssize_t row, i, first = 0, kept = least.shape[1], chunk = 1 + CHUNK_CELLS // (1 + length * tile.length)
    cdef int gap = abs(tile.length - length)
    while first < rows.shape[0]:
        poll()
        with nogil:
            for i in range(first, min(first + chunk, rows.shape[0])):
                row = rows[i]
                if gap < least[row, kept - 1]:
                    vector.lower(tile, &codes[offsets[row]], length, &least[row, 0], kept)
        first += chunk


cdef aligned_planes(count):
    """Empty planes, placed so that no vector straddles two cache lines."""
    memory = np.zeros(count * PLANE + CACHE_LINE // 8, np.uint64)
    return memory[-memory.ctypes.data % CACHE_LINE // 8 :]
