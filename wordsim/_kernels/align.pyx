"""Which phonemes each letter of a word stands for, by expectation-maximisation.

A letter stands for a chunk of 0 to `longest` phonemes. With w(letter, chunk) the weight of such a pair, and
c(j, k) the chunk of the k phonemes that end at phoneme j, the alignments of the first i letters with the first
j phonemes weigh

    before(i, j) = Σ_k before(i - 1, j - k) · w(letter i, c(j, k))

and those of the rest weigh after(i, j), likewise. A pair's expected count gains before · w · after / total.

`chunks[j, k]` is the number of c(j + 1, k), with the phonemes of all words end to end. Chunk 0 is silence.
"""

from libc.stdint cimport int32_t, int64_t

import numpy as np


cdef int64_t IMPOSSIBLE = 1LL << 60


cdef struct Word:
    const int32_t *letters
    const int32_t *chunks
    int length, phonemes, longest


cdef inline int first_end(const Word *word, int letters) noexcept nogil:
    """The fewest phonemes that this many letters can stand for, if the other letters are to reach the end."""
    return max(0, word.phonemes - (word.length - letters) * word.longest)


cdef inline int last_end(const Word *word, int letters) noexcept nogil:
    return min(word.phonemes, letters * word.longest)


cdef inline int32_t chunk_at(const Word *word, int end, int size) noexcept nogil:
    return word.chunks[(end - 1) * (word.longest + 1) + size] if size else 0


cdef class Words:
    """Spellings and the chunks of their pronunciations, with room for the lattice of any one of them."""

    cdef const int32_t[::1] letters
    cdef const int32_t[:, ::1] chunks
    cdef const int64_t[::1] letter_offsets, phoneme_offsets
    cdef int rows, columns

    def __init__(self, letters, letter_offsets, chunks, phoneme_offsets):
        self.letters, self.letter_offsets = letters, letter_offsets
        self.chunks, self.phoneme_offsets = chunks, phoneme_offsets
        self.rows = np.diff(letter_offsets).max(initial=0) + 1
        self.columns = np.diff(phoneme_offsets).max(initial=0) + 1

    cdef bint find(self, Py_ssize_t item, Word *word) noexcept nogil:
        """Describes a word, and returns whether it has letters enough for its phonemes."""
        word.length = self.letter_offsets[item + 1] - self.letter_offsets[item]
        word.phonemes = self.phoneme_offsets[item + 1] - self.phoneme_offsets[item]
        word.longest = self.chunks.shape[1] - 1
        if not 0 < word.phonemes <= word.length * word.longest:
            return False
        word.letters = &self.letters[self.letter_offsets[item]]
        word.chunks = &self.chunks[self.phoneme_offsets[item], 0]
        return True

    def count(self, Py_ssize_t start, Py_ssize_t stop, const double[:, ::1] weights, double[:, ::1] counts):
        """Add to `counts` how often each letter is expected to stand for each chunk, in these words."""
        cdef double[:, ::1] before = np.empty((self.rows, self.columns)), after = np.empty((2, self.columns))
        # Each row of `before` is scaled to a sum of 1, or a long word would underflow.
        cdef double[::1] scales = np.empty(self.rows)
        cdef Py_ssize_t item
        cdef Word word
        with nogil:
            for item in range(start, stop):
                if self.find(item, &word) and weigh_beginnings(&word, weights, before, &scales[0]):
                    count_pairs(&word, weights, before, &scales[0], after, counts)

    def align(self, Py_ssize_t start, Py_ssize_t stop, const int32_t[:, ::1] costs, int32_t[::1] sizes):
        """Write each letter's number of phonemes in its word's cheapest alignment, if the word has one.

        A negative cost forbids a pair. Costs are whole numbers so that ties are exact: the two letters of LL
        must share out their one phoneme in the same way in every word.
        """
        cdef int64_t[:, ::1] cheapest = np.empty((self.rows, self.columns), np.int64)
        cdef int32_t[:, ::1] steps = np.empty((self.rows, self.columns), np.int32)
        cdef Py_ssize_t item
        cdef Word word
        cdef int i, j
        with nogil:
            for item in range(start, stop):
                if self.find(item, &word) and find_cheapest(&word, costs, cheapest, steps):
                    j = word.phonemes
                    for i in range(word.length, 0, -1):
                        sizes[self.letter_offsets[item] + i - 1] = steps[i, j]
                        j -= steps[i, j]


cdef bint weigh_beginnings(
    const Word *word, const double[:, ::1] weights, double[:, ::1] before, double *scales
) noexcept nogil:
    cdef int i, j, k
    cdef double total, paths
    cdef const double *weight
    before[0, 0] = 1
    for i in range(1, word.length + 1):
        weight, total = &weights[word.letters[i - 1], 0], 0
        for j in range(first_end(word, i), last_end(word, i) + 1):
            paths = 0
            for k in range(max(0, j - last_end(word, i - 1)), min(word.longest, j - first_end(word, i - 1)) + 1):
                paths += before[i - 1, j - k] * weight[chunk_at(word, j, k)]
            before[i, j] = paths
            total += paths
        if not total > 1e-290:
            return False
        scales[i] = 1 / total
        for j in range(first_end(word, i), last_end(word, i) + 1):
            before[i, j] *= scales[i]
    return True


cdef void count_pairs(
    const Word *word, const double[:, ::1] weights, const double[:, ::1] before, const double *scales,
    double[:, ::1] after, double[:, ::1] counts,
) noexcept nogil:
    cdef int i, j, k
    cdef int32_t chunk
    cdef double rest, paths
    cdef const double *weight
    cdef double *count
    after[word.length % 2, word.phonemes] = 1
    for i in range(word.length, 0, -1):
        weight, count = &weights[word.letters[i - 1], 0], &counts[word.letters[i - 1], 0]
        for j in range(first_end(word, i - 1), last_end(word, i - 1) + 1):
            paths = 0
            for k in range(max(0, first_end(word, i) - j), min(word.longest, last_end(word, i) - j) + 1):
                chunk = chunk_at(word, j + k, k)
                rest = weight[chunk] * after[i % 2, j + k] * scales[i]
                count[chunk] += before[i - 1, j] * rest
                paths += rest
            # Where no beginning leads, `after` is not needed, and could overflow.
            after[(i - 1) % 2, j] = paths if before[i - 1, j] > 1e-290 else 0


cdef bint find_cheapest(
    const Word *word, const int32_t[:, ::1] costs, int64_t[:, ::1] cheapest, int32_t[:, ::1] steps
) noexcept nogil:
    cdef int i, j, k
    cdef int32_t cost
    cheapest[0, 0] = 0
    for i in range(1, word.length + 1):
        for j in range(first_end(word, i), last_end(word, i) + 1):
            cheapest[i, j] = IMPOSSIBLE
            for k in range(max(0, j - last_end(word, i - 1)), min(word.longest, j - first_end(word, i - 1)) + 1):
                cost = costs[word.letters[i - 1], chunk_at(word, j, k)]
                if cost >= 0 and cheapest[i - 1, j - k] + cost < cheapest[i, j]:
                    cheapest[i, j], steps[i, j] = cheapest[i - 1, j - k] + cost, k
    return cheapest[word.length, word.phonemes] < IMPOSSIBLE
