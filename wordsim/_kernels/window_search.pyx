"""The likeliest readings of words, by one network of `window.pyx` or by the mean of several networks' chances.

A beam goes along the word from right to left. At each letter it keeps the `width` likeliest paths, among those
that are at least `least_share` as likely as the best. With a path's chance for its chunk at each letter,

    surprisal   = -log chance
    probability = Σ Π chance        over the paths that say the same sounds, and over their letters

A reading with no main stress has its probability multiplied by `unstressed_weight`. So that there is something
to take its place, a path that has given the main stress may be that much less likely again, while the best has not.

Letter i may say only the chunks from `allowed[i, 0]` up to `allowed[i, 1]`. If it has none of those, it says
chunk -1, which counts as silence and has the surprisal UNHEARD.
"""

cimport cython
from cpython.ref cimport PyObject
from libc.math cimport exp, log, log1p
from libc.stdint cimport int32_t, uint64_t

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


cdef inline int insert(Step *steps, int count, int room, Step step) noexcept nogil:
    """Puts a step among others, the likeliest first, and returns their new number. The last may fall off."""
    cdef int place = min(count, room - 1)
    while place and steps[place - 1].likelihood < step.likelihood:
        steps[place] = steps[place - 1]
        place -= 1
    steps[place] = step
    return min(count + 1, room)


@cython.final
cdef class Search:
    cdef Text text
    cdef list passes
    cdef Memory memory
    cdef PyObject **members
    cdef const int32_t[:, ::1] allowed
    cdef const uint64_t[:, ::1] hashes
    cdef int member_count, width
    cdef double least_share, unstressed_weight
    cdef double *chances
    # A word's different readings, each with its best path as parent.
    cdef Step *readings
    # `width` steps for each letter, with likelihoods relative to that letter's best.
    cdef Step *steps
    cdef Said *said
    cdef Said *said_next

    def __init__(self, networks, spellings, allowed, int width, double least_share):
        self.text, self.memory, self.allowed, self.hashes = Text(spellings), Memory(), allowed, spellings.menu.hashes
        self.passes = [Pass(network, self.text, network.support_after(network.epochs_)) for network in networks]
        self.member_count, self.width, self.least_share = len(networks), width, least_share
        self.unstressed_weight = spellings.menu.unstressed_weight
        self.members = <PyObject **>self.memory.take(self.member_count * sizeof(PyObject *))
        for number, member in enumerate(self.passes):
            self.members[number] = <PyObject *>member
        self.chances = <double *>self.memory.take(self.text.most_options * sizeof(double))
        self.readings = <Step *>self.memory.take(width * sizeof(Step))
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
                    path, total = self.readings[rank].parent, 0
                    for position in range(word.length):
                        step = &self.steps[position * self.width + path]
                        chunks[rank, word.first + position] = step.chunk
                        surprisals[rank, word.first + position] = step.surprisal
                        path, total = step.parent, total + step.surprisal
                    # The reading's other paths, and its weight, are known relative to its best path.
                    probabilities[rank, item] = min(1, exp(-total) * (
                        self.readings[rank].likelihood / self.steps[self.readings[rank].parent].likelihood
                    ))
            set_float_mode(mode)

    cdef int follow_beam(self, Word word) noexcept nogil:
        """Returns the number of paths that reach the first letter."""
        cdef int position, member, k, count = 1
        cdef Step start = Step(1, 0, 0, 0)
        cdef Step *steps = &start
        cdef Step *before
        self.said[0].context, self.said[0].sounds = nothing_said(), 0
        for position in range(word.length - 1, -1, -1):
            for member in range(self.member_count):
                (<Pass>self.members[member]).expect(word.first + max(0, position - 1))
                (<Pass>self.members[member]).see(word, position)
            before, steps = steps, self.steps + position * self.width
            count = self.prune(steps, self.extend(word.first + position, before, count, steps))
            for k in range(count):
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

    cdef inline double least(self, int parent, int32_t chunk) noexcept nogil:
        """The share of the best path's likelihood that this one needs."""
        if self.said[parent].context.stressed or self.text.stressed[max(0, chunk)]:
            return self.least_share * self.unstressed_weight
        return self.least_share

    cdef int extend(self, Py_ssize_t letter, const Step *before, int paths, Step *steps) noexcept nogil:
        """Lists the likeliest ways in which the paths can go on through a letter, and returns their number."""
        cdef const int32_t *options
        cdef int32_t low = self.allowed[letter, 0], high = self.allowed[letter, 1]
        cdef int parent, k, option_count, count = 0
        cdef double likelihood
        for parent in range(paths):
            self.weigh(&self.said[parent].context)
            options, option_count = (<Pass>self.members[0]).options, (<Pass>self.members[0]).option_count
            for k in range(option_count):
                likelihood = before[parent].likelihood * self.chances[k]
                if not (low <= options[k] < high and likelihood > 0):
                    continue
                if count and likelihood <= steps[0].likelihood * self.least(parent, options[k]):
                    continue
                if count < self.width or likelihood > steps[count - 1].likelihood:
                    count = insert(
                        steps, count, self.width, Step(likelihood, self.surprisal(k, option_count), parent, options[k])
                    )
        if count:
            return count
        for parent in range(paths):
            steps[parent] = Step(before[parent].likelihood, UNHEARD, parent, -1)
        return paths

    cdef int prune(self, Step *steps, int count) noexcept nogil:
        """Makes likelihoods relative to the best, drops those that are too small, and returns the number left."""
        cdef double best = steps[0].likelihood, least_if_best_is_stressed = 0
        cdef int k, kept = 0
        if self.least(steps[0].parent, steps[0].chunk) < self.least_share:
            least_if_best_is_stressed = self.least_share
        for k in range(count):
            steps[kept] = steps[k]
            steps[kept].likelihood /= best
            kept += steps[kept].likelihood > max(least_if_best_is_stressed, self.least(steps[k].parent, steps[k].chunk))
        return kept

    cdef int join_paths(self, int paths) noexcept nogil:
        """Lists the different readings, the likeliest first, and returns their number."""
        cdef int path, k, count = 0
        cdef double likelihood
        for path in range(paths):
            likelihood = self.steps[path].likelihood
            if not self.said[path].context.stressed:
                likelihood *= self.unstressed_weight
            for k in range(count):
                if self.said[self.readings[k].parent].sounds == self.said[path].sounds:
                    self.readings[k].likelihood += likelihood
                    break
            else:
                self.readings[count] = Step(likelihood, 0, path, 0)
                count += 1
        for k in range(count):
            insert(self.readings, k, count, self.readings[k])
        return count
