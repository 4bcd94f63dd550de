"""The likeliest readings of words, by one network of `window.pyx` or by the mean of several networks' chances.

A beam goes along the word from right to left. At each letter it keeps the `width` likeliest paths, among those
that are at least `least_share` as likely as the best. With a path's chance for its chunk at each letter,

    surprisal   = -log chance
    probability = Σ Π chance        over the paths that say the same sounds, and over their letters

Letter i may say only the chunks from `allowed[i, 0]` up to `allowed[i, 1]`. If it has none of those, it says
chunk -1, which counts as silence and has the surprisal UNHEARD.
"""

cimport cython
from cpython.ref cimport PyObject
from libc.math cimport exp, log, log1p
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport qsort

from wordsim._kernels.isa cimport flush_denormals, set_float_mode
from wordsim._kernels.training cimport Memory
from wordsim._kernels.window cimport Context, Pass, Text, Word, nothing_said

import numpy as np


cdef double UNHEARD = 30


# A path's chunk at one letter. `parent` is the path's place in the beam at the letter before.
cdef struct Step:
    double likelihood, surprisal
    int32_t parent, chunk


# What a path has said, as a context and as a hash.
cdef struct Said:
    Context context
    uint64_t sounds


cdef int likeliest_first(const void *first, const void *second) noexcept nogil:
    """No two steps compare as equal, so every C library sorts them alike."""
    cdef const Step *a = <const Step *>first
    cdef const Step *b = <const Step *>second
    return (a.likelihood < b.likelihood) - (a.likelihood > b.likelihood) or a.parent - b.parent or a.chunk - b.chunk


@cython.final
cdef class Search:
    cdef Text text
    cdef list passes
    cdef Memory memory
    cdef PyObject **members
    cdef const int32_t[:, ::1] allowed
    cdef const uint64_t[:, ::1] hashes
    cdef int member_count, width
    cdef double least_share
    cdef double *chances
    cdef Step *candidates
    # `width` steps for each letter, with likelihoods relative to that letter's best.
    cdef Step *steps
    cdef Said *said
    cdef Said *said_next

    def __init__(self, networks, spellings, allowed, int width, double least_share):
        self.text, self.memory, self.allowed, self.hashes = Text(spellings), Memory(), allowed, spellings.menu.hashes
        self.passes = [Pass(network, self.text, network.support_after(network.epochs_)) for network in networks]
        self.member_count, self.width, self.least_share = len(networks), width, least_share
        self.members = <PyObject **>self.memory.take(self.member_count * sizeof(PyObject *))
        for number, member in enumerate(self.passes):
            self.members[number] = <PyObject *>member
        self.chances = <double *>self.memory.take(self.text.most_options * sizeof(double))
        self.candidates = <Step *>self.memory.take(width * self.text.most_options * sizeof(Step))
        self.steps = <Step *>self.memory.take(np.diff(spellings.offsets).max(initial=1) * width * sizeof(Step))
        self.said = <Said *>self.memory.take(width * sizeof(Said))
        self.said_next = <Said *>self.memory.take(width * sizeof(Said))

    def run(self, int32_t[:, ::1] chunks, double[:, ::1] surprisals, double[:, ::1] probabilities):
        """Fill a row for each rank: each letter's chunk and surprisal on the best path, and each word's probability.

        Ranks that a word has no reading for are left as they are.
        """
        cdef Py_ssize_t item
        cdef Word word
        cdef const Step *step
        cdef int rank, position, path
        cdef double total
        with nogil:
            mode = flush_denormals()
            for item in range(probabilities.shape[1]):
                word = self.text.word(item)
                if not word.length:
                    continue
                for rank in range(min(self.join_paths(self.follow_beam(word)), probabilities.shape[0])):
                    path, total = self.candidates[rank].parent, 0
                    for position in range(word.length):
                        step = &self.steps[position * self.width + path]
                        chunks[rank, word.first + position] = step.chunk
                        surprisals[rank, word.first + position] = step.surprisal
                        path, total = step.parent, total + step.surprisal
                    # The reading's other paths add to its best one.
                    probabilities[rank, item] = min(1, exp(-total) * (
                        self.candidates[rank].likelihood / self.steps[self.candidates[rank].parent].likelihood
                    ))
            set_float_mode(mode)

    cdef int follow_beam(self, Word word) noexcept nogil:
        """Returns the number of paths that reach the first letter."""
        cdef int position, member, k, count = 1
        cdef Step start = Step(1, 0, 0, 0)
        cdef Step *steps = &start
        self.said[0].context, self.said[0].sounds = nothing_said(), 0
        for position in range(word.length - 1, -1, -1):
            for member in range(self.member_count):
                (<Pass>self.members[member]).expect(word.first + max(0, position - 1))
                (<Pass>self.members[member]).see(word, position)
            count = self.prune(self.extend(word.first + position, steps, count))
            steps = self.steps + position * self.width
            for k in range(count):
                steps[k] = self.candidates[k]
                self.said_next[k] = self.said[steps[k].parent]
                self.text.say(&self.said_next[k].context, steps[k].chunk)
                self.said_next[k].sounds *= self.hashes[max(0, steps[k].chunk), 0]
                self.said_next[k].sounds += self.hashes[max(0, steps[k].chunk), 1]
            self.said, self.said_next = self.said_next, self.said
        return count

    cdef void weigh(self, const Context *context) noexcept nogil:
        """Finds the members' mean chances for the options of the letter that they saw."""
        cdef int member, k
        cdef double share = 1.0 / self.member_count
        cdef const float *chances
        for member in range(self.member_count):
            (<Pass>self.members[member]).choose(context, (<Pass>self.members[member]).ones)
            chances = (<Pass>self.members[member]).chances
            for k in range((<Pass>self.members[member]).option_count):
                self.chances[k] = (self.chances[k] if member else 0) + share * chances[k]

    cdef inline double surprisal(self, int option, int options) noexcept nogil:
        cdef double others = 0
        cdef int k
        if self.chances[option] <= 0.5:
            return -log(self.chances[option])
        # Near certainty, the other chances have the digits that this one has lost.
        for k in range(options):
            others += self.chances[k] if k != option else 0
        return -log1p(-others)

    cdef int extend(self, Py_ssize_t letter, const Step *paths, int path_count) noexcept nogil:
        """Lists the ways in which the paths can go on through a letter, and returns their number."""
        cdef const int32_t *options
        cdef int parent, k, option_count, count = 0
        cdef double likelihood, best = 0
        for parent in range(path_count):
            self.weigh(&self.said[parent].context)
            options, option_count = (<Pass>self.members[0]).options, (<Pass>self.members[0]).option_count
            for k in range(option_count):
                likelihood = paths[parent].likelihood * self.chances[k]
                if self.allowed[letter, 0] <= options[k] < self.allowed[letter, 1] and likelihood > best * self.least_share:
                    best = max(best, likelihood)
                    self.candidates[count] = Step(likelihood, self.surprisal(k, option_count), parent, options[k])
                    count += 1
        if count:
            return count
        for parent in range(path_count):
            self.candidates[parent] = Step(paths[parent].likelihood, UNHEARD, parent, -1)
        return path_count

    cdef int prune(self, int candidates) noexcept nogil:
        """Puts the likeliest candidates first, and returns the number to keep."""
        cdef int k, count = 0
        cdef double best = 0
        for k in range(candidates):
            best = max(best, self.candidates[k].likelihood)
        for k in range(candidates):
            self.candidates[count] = self.candidates[k]
            self.candidates[count].likelihood /= best
            count += self.candidates[count].likelihood > self.least_share
        if count > 1:
            qsort(self.candidates, count, sizeof(Step), likeliest_first)
        return min(count, self.width)

    cdef int join_paths(self, int paths) noexcept nogil:
        """Makes the candidates the different readings, the likeliest first, each with its best path as parent."""
        cdef int path, k, count = 0
        for path in range(paths):
            for k in range(count):
                if self.said[self.candidates[k].parent].sounds == self.said[path].sounds:
                    self.candidates[k].likelihood += self.steps[path].likelihood
                    break
            else:
                self.candidates[count] = Step(self.steps[path].likelihood, 0, path, 0)
                count += 1
        qsort(self.candidates, count, sizeof(Step), likeliest_first)
        return count
