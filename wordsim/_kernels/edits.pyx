"""The least edit distances from items to a lexicon, without comparing every pair.

The distance between the first i symbols of an item a and the first j of a word b is

    D[i, j] = min(D[i - 1, j] + 1, D[i, j - 1] + 1, D[i - 1, j - 1] + (a[i] != b[j])),  D[i, 0] = i,  D[0, j] = j

Down a column j, D changes by at most one a step, so a column is two sets of bits: its `rises` and its `falls`.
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
    # One comparison is a chain of dependent steps, so several run side by side.
    ABREAST = 4

LONGEST_ITEM = LONGEST


cdef struct Item:
    int length
    uint8_t counts[KINDS]
    # For each symbol, a bit at each of its positions.
    uint64_t *places
    # For each word, how many of the item's symbols it lacks.
    uint8_t *unshared


cdef class Index:
    """Words in rising order of length, as codes below `symbols`."""

    cdef const int32_t[::1] codes
    cdef const int64_t[::1] offsets
    # Words of length n are those from starts[n] to starts[n + 1].
    cdef const int64_t[::1] starts
    cdef uint8_t[:, ::1] counts
    cdef Py_ssize_t symbols

    def __init__(self, const int32_t[::1] codes, const int64_t[::1] offsets, Py_ssize_t symbols):
        cdef Py_ssize_t word, position, words = offsets.shape[0] - 1
        lengths = np.diff(offsets)
        self.codes, self.offsets, self.symbols = codes, offsets, symbols
        self.starts = np.searchsorted(lengths, np.arange(lengths.max(initial=0) + 2)).astype(np.int64)
        self.counts = np.zeros((min(symbols, KINDS), words), np.uint8)
        for word in range(words):
            for position in range(offsets[word], offsets[word + 1]):
                if self.counts[codes[position] % KINDS, word] < LONGEST:
                    self.counts[codes[position] % KINDS, word] += 1

    def nearest(self, const int32_t[::1] codes, const int64_t[::1] offsets, int16_t[:, ::1] distances):
        """Lower each item's row of rising distances to the least ones."""
        cdef int[::1] column = np.empty(np.diff(offsets).max(initial=0) + 1, np.intc)
        cdef uint8_t[::1] unshared = np.empty(self.offsets.shape[0], np.uint8)
        cdef uint64_t[::1] places = np.zeros(self.symbols + 1, np.uint64)
        cdef Py_ssize_t row, position
        cdef Item item
        item.places, item.unshared = &places[0], &unshared[0]
        with nogil:
            for row in range(distances.shape[0]):
                item.length = <int>(offsets[row + 1] - offsets[row])
                if item.length > LONGEST:
                    self.compare_long(&codes[offsets[row]], item.length, &column[0], distances[row])
                    continue
                memset(item.counts, 0, KINDS)
                for position in range(item.length):
                    places[codes[offsets[row] + position]] |= <uint64_t>1 << position
                    item.counts[codes[offsets[row] + position] % KINDS] += 1
                self.search(&item, &distances[row, 0], distances.shape[1])
                for position in range(offsets[row], offsets[row + 1]):
                    places[codes[position]] = 0

    cdef void compare_long(self, const int32_t *item, int length, int *column, int16_t[::1] best) noexcept nogil:
        """The recurrence cell by cell, for an item that outgrows a machine word."""
        cdef Py_ssize_t word, position, kept = best.shape[0]
        cdef int i, diagonal, replaced
        for word in reversed(range(self.offsets.shape[0] - 1)):
            if length - (self.offsets[word + 1] - self.offsets[word]) >= best[kept - 1]:
                return
            for i in range(length + 1):
                column[i] = i
            for position in range(self.offsets[word], self.offsets[word + 1]):
                diagonal = column[0]
                column[0] += 1
                for i in range(1, length + 1):
                    replaced = diagonal + (item[i - 1] != self.codes[position])
                    diagonal = column[i]
                    column[i] = min(replaced, min(column[i], column[i - 1]) + 1)
            insert(&best[0], kept, column[length])

    cdef void search(self, const Item *item, int16_t *best, Py_ssize_t kept) noexcept nogil:
        cdef int bound = 0, other, lacking, found, length = item.length, longest = <int>self.starts.shape[0] - 2
        cdef Py_ssize_t word, end
        cdef Py_ssize_t words[ABREAST]
        cdef const uint8_t *match
        while bound < best[kept - 1] and bound <= max(length, longest):
            for other in range(max(length - bound, 0), min(length + bound, longest) + 1):
                word, end = self.starts[other], self.starts[other + 1]
                if word == end or bound > max(length, other):
                    continue
                if other == length - bound or other == length + bound:
                    self.count_unshared(item, word, end)
                lacking = bound - max(other - length, 0)
                while word < end and bound < best[kept - 1]:
                    found = 0
                    while found < ABREAST and word < end:
                        match = <const uint8_t *>memchr(item.unshared + word, lacking, end - word)
                        word = end
                        if match != NULL:
                            words[found] = match - item.unshared
                            word = words[found] + 1
                            found += 1
                    if found:
                        self.compare(item, words, found, other, best, kept)
            bound += 1

    cdef void count_unshared(self, const Item *item, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
        cdef uint8_t *unshared = item.unshared + first
        cdef const uint8_t *counts
        cdef uint8_t needed
        cdef Py_ssize_t kind, word
        memset(unshared, item.length, end - first)
        for kind in range(self.counts.shape[0]):
            needed = item.counts[kind]
            if needed:
                counts = &self.counts[kind, first]
                for word in range(end - first):
                    unshared[word] -= min(counts[word], needed)

    cdef inline void compare(
        self, const Item *item, const Py_ssize_t *words, int count, int length, int16_t *best, Py_ssize_t kept
    ) noexcept nogil:
        """Myers's bit-parallel edit distance, for words of one length: a column is its rises and falls."""
        cdef uint64_t rises[ABREAST]
        cdef uint64_t falls[ABREAST]
        cdef Py_ssize_t firsts[ABREAST]
        cdef uint64_t same, up, rows = ~<uint64_t>0 >> (LONGEST - item.length) if item.length else 0
        cdef int lane, position
        for lane in range(ABREAST):
            rises[lane], falls[lane], firsts[lane] = ~<uint64_t>0, 0, self.offsets[words[min(lane, count - 1)]]
        for position in range(length):
            for lane in range(ABREAST):
                same = item.places[self.codes[firsts[lane] + position]] | falls[lane]
                same |= ((same & rises[lane]) + rises[lane]) ^ rises[lane]
                up = (falls[lane] | ~(same | rises[lane])) << 1 | 1
                rises[lane] = (same & rises[lane]) << 1 | ~(same | up)
                falls[lane] = same & up
        for lane in range(count):
            insert(best, kept, length + ones(rises[lane] & rows) - ones(falls[lane] & rows))


cdef inline int ones(uint64_t bits) noexcept nogil:
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return <int>(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56)


cdef inline void insert(int16_t *best, Py_ssize_t kept, int distance) noexcept nogil:
    cdef Py_ssize_t place = kept - 1
    if distance < best[place]:
        while place > 0 and best[place - 1] > distance:
            best[place] = best[place - 1]
            place -= 1
        best[place] = <int16_t>distance
