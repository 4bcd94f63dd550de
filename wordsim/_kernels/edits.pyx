"""The least edit distances from items to a lexicon, without comparing every pair.

The symbols that two strings do not share bound their distance from below, and counting them vectorises.
Words are compared in the order of that bound, until it reaches the worst distance kept.
"""

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memset

import numpy as np

cdef enum:
    # An item fits one machine word.
    LONGEST = 64
    # Symbols past this many share their counts, which only loosens the bound.
    KINDS = 64

LONGEST_ITEM = LONGEST


cdef class Index:
    """Words in rising order of length, as codes below `symbols`."""

    cdef const int32_t[::1] codes
    cdef const int64_t[::1] offsets
    # Words of length n are those from starts[n] to starts[n + 1].
    cdef const int64_t[::1] starts
    cdef uint8_t[:, ::1] counts
    cdef uint8_t[::1] unshared
    cdef uint64_t[::1] places

    def __init__(self, const int32_t[::1] codes, const int64_t[::1] offsets, Py_ssize_t symbols):
        cdef Py_ssize_t word, position, words = offsets.shape[0] - 1
        lengths = np.diff(offsets)
        self.codes, self.offsets = codes, offsets
        self.starts = np.searchsorted(lengths, np.arange(lengths.max(initial=0) + 2)).astype(np.int64)
        self.counts = np.zeros((min(symbols, KINDS), words), np.uint8)
        self.unshared = np.empty(words, np.uint8)
        self.places = np.zeros(symbols, np.uint64)
        for word in range(words):
            for position in range(offsets[word], offsets[word + 1]):
                if self.counts[codes[position] % KINDS, word] < LONGEST:
                    self.counts[codes[position] % KINDS, word] += 1

    def nearest(self, const int32_t[::1] codes, const int64_t[::1] offsets, int16_t[:, ::1] distances):
        """Lower each item's row of rising distances to the least ones. No item is longer than LONGEST_ITEM."""
        cdef Py_ssize_t item, position
        cdef int length
        cdef uint8_t wanted[KINDS]
        with nogil:
            for item in range(distances.shape[0]):
                length = <int>(offsets[item + 1] - offsets[item])
                memset(wanted, 0, KINDS)
                for position in range(length):
                    self.places[codes[offsets[item] + position]] |= <uint64_t>1 << position
                    wanted[codes[offsets[item] + position] % KINDS] += 1
                self.search(wanted, length, &distances[item, 0], distances.shape[1])
                for position in range(offsets[item], offsets[item + 1]):
                    self.places[codes[position]] = 0

    cdef void search(self, const uint8_t *wanted, int length, int16_t *best, Py_ssize_t kept) noexcept nogil:
        cdef int bound = 0, other, longest = <int>self.starts.shape[0] - 2
        cdef Py_ssize_t word, end
        cdef const uint8_t *found
        while bound < best[kept - 1] and bound <= max(length, longest):
            for other in range(max(length - bound, 0), min(length + bound, longest) + 1):
                word, end = self.starts[other], self.starts[other + 1]
                if word == end or bound > max(length, other):
                    continue
                if other == length - bound or other == length + bound:
                    self.count_unshared(wanted, length, word, end)
                while word < end and bound < best[kept - 1]:
                    found = <const uint8_t *>memchr(&self.unshared[word], bound - max(other - length, 0), end - word)
                    if found == NULL:
                        break
                    word = found - &self.unshared[0]
                    insert(best, kept, self.distance(length, word))
                    word += 1
            bound += 1

    cdef void count_unshared(self, const uint8_t *wanted, int length, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
        """How many of the item's symbols each word lacks."""
        cdef uint8_t *unshared = &self.unshared[first]
        cdef const uint8_t *counts
        cdef uint8_t needed
        cdef Py_ssize_t kind, word
        memset(unshared, length, end - first)
        for kind in range(self.counts.shape[0]):
            needed = wanted[kind]
            if needed:
                counts = &self.counts[kind, first]
                for word in range(end - first):
                    unshared[word] -= min(counts[word], needed)

    cdef inline int distance(self, int length, Py_ssize_t word) noexcept nogil:
        """Myers's bit-parallel edit distance: a column of the table is its rises and falls."""
        cdef uint64_t rises = ~<uint64_t>0, falls = 0, same, up, down
        cdef Py_ssize_t position
        cdef int total = length
        if length == 0:
            return <int>(self.offsets[word + 1] - self.offsets[word])
        for position in range(self.offsets[word], self.offsets[word + 1]):
            same = self.places[self.codes[position]] | falls
            same |= ((same & rises) + rises) ^ rises
            up = falls | ~(same | rises)
            down = same & rises
            total += <int>(up >> (length - 1) & 1) - <int>(down >> (length - 1) & 1)
            up = up << 1 | 1
            rises = down << 1 | ~(same | up)
            falls = same & up
        return total


cdef inline void insert(int16_t *best, Py_ssize_t kept, int distance) noexcept nogil:
    cdef Py_ssize_t place = kept - 1
    if distance < best[place]:
        while place > 0 and best[place - 1] > distance:
            best[place] = best[place - 1]
            place -= 1
        best[place] = <int16_t>distance
