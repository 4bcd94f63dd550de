from libc.stdint cimport int32_t, int64_t, uint8_t

from wordsim._kernels.training cimport Matrix, Memory, RowRoutines


cdef extern from "routines.h" nogil:
    ctypedef struct WindowRoutines:
        void (*add_bands)(float *, const Matrix *, const int32_t *, const float *, const int32_t *, int) noexcept nogil
        void (*rectify)(float *, const float *, const float *, int) noexcept nogil
        void (*products)(float *, const Matrix *, const int32_t *, int, const float *) noexcept nogil
        void (*exponentiate)(float *, float, int) noexcept nogil
        void (*through_rectifier)(float *, const float *, const float *, int) noexcept nogil
        void (*step_rows)(
            const Matrix *, const int32_t *, const float *, int, const float *, const int32_t *
        ) noexcept nogil


cdef enum:
    REACH = 5           # letters seen on each side
    END_LETTERS = 3     # letters seen at each end of the word, however far off
    FARTHEST = 12       # distances from an end are told apart up to this
    RECENT = 3          # chunks remembered
    RECENT_VOWELS = 2   # and chunks with a vowel, however far back
    MOST_VOWELS = 6     # counts of vowels are told apart up to this
    ASIDE = 3           # the distance given to inputs that have no place in the window
    MOST_INPUTS = 64    # more than are ever on at once, among the groups or among the rest


# What has been said so far, on the way along a word. Chunks are the latest first, and -1 where there is none.
cdef struct Context:
    int32_t recent[RECENT]
    int32_t recent_vowels[RECENT_VOWELS]
    int32_t vowels, stressed


cdef struct Word:
    Py_ssize_t first
    int length


cdef class Text:
    cdef const int32_t[::1] letters, options, option_offsets, vowels, pushed
    cdef const int32_t[:, ::1] groups
    cdef const int64_t[::1] offsets
    cdef const uint8_t[::1] stressed
    cdef const float[::1] pushes
    cdef int alphabet, chunks, most_options

    cdef inline Word word(self, Py_ssize_t item) noexcept nogil:
        return Word(self.offsets[item], self.offsets[item + 1] - self.offsets[item])

    cdef inline void say(self, Context *context, int32_t chunk) noexcept nogil:
        """Moves the context on by one letter. A negative chunk is heard as silence."""
        cdef int k
        chunk = max(0, chunk)
        for k in range(RECENT - 1, 0, -1):
            context.recent[k] = context.recent[k - 1]
        context.recent[0] = chunk
        if self.vowels[chunk]:
            for k in range(RECENT_VOWELS - 1, 0, -1):
                context.recent_vowels[k] = context.recent_vowels[k - 1]
            context.recent_vowels[0] = chunk
            context.vowels = min(MOST_VOWELS, context.vowels + self.vowels[chunk])
            context.stressed |= self.stressed[chunk]


cdef class Pass:
    cdef const WindowRoutines *vector
    cdef const RowRoutines *rows
    cdef Text text
    cdef Memory memory
    cdef list layers
    cdef Matrix hidden_weights, group_weights, output_weights, output_bias
    cdef int width
    cdef bint has_silenced_sounds
    cdef float support
    cdef float *ones
    # An input's activation, by its distance from the letter, and a group's, by its kind.
    cdef float at_distance[REACH + 1]
    cdef float of_kind[MOST_INPUTS]
    cdef int32_t band_starts[MOST_INPUTS]

    # The inputs that are on: those of the spelling and then those of the context, and the groups.
    cdef int32_t inputs[MOST_INPUTS]
    cdef float input_values[MOST_INPUTS]
    cdef int32_t groups[MOST_INPUTS]
    cdef float group_values[MOST_INPUTS]
    cdef int32_t group_starts[MOST_INPUTS]
    cdef int spelling_count, input_count, group_count
    cdef Py_ssize_t letter
    cdef float *spelling_net
    cdef float *hidden
    # The letter's options, and their chances.
    cdef const int32_t *options
    cdef int option_count
    cdef float *chances

    cdef inline void turn_on(self, int row, int distance) noexcept nogil:
        self.inputs[self.input_count], self.input_values[self.input_count] = row, self.at_distance[distance]
        self.input_count += 1

    cdef void expect(self, Py_ssize_t letter) noexcept nogil
    cdef void see(self, Word word, int position) noexcept nogil
    cdef void choose(self, const Context *context, const float *gains) noexcept nogil


cdef inline Context nothing_said() noexcept nogil:
    cdef Context context
    cdef int k
    for k in range(RECENT):
        context.recent[k] = -1
    for k in range(RECENT_VOWELS):
        context.recent_vowels[k] = -1
    context.vowels = context.stressed = 0
    return context
