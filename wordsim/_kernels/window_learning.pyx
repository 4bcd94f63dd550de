"""Back-propagation of the cross-entropy through the network of `window.pyx`, whose terms these are.

A trial is one word. Its letters are its patterns, from right to left, and each is one update. A letter's
context has the likeliest form of each target before it.

    miss    = 1 - Σ chance_c                         over the target: one chunk, or its forms if stress is unknown
    delta_c = (c is of the target) · chance_c / (1 - miss) - (chance_c + noise_c)
    error_j = gain_j · (hidden_j > 0) · Σ_c delta_c · u_cj

    u_cj += step · output_rate · delta_c · hidden_j      w_ij += step · x_i · error_j
    b_c  += step · output_rate · delta_c                 v_gj += step · group_rate · x_g · error_j

Most letters are soon easy. A pattern whose miss is below `tolerance` is learned with probability
miss / tolerance and step = rate · tolerance / miss, and so has the same expected update as with step = rate.
After each epoch, w, v and u are divided by 1 + decay · rate · its number of trials.

A pattern's one random number picks its dropout gains and its noise, as stretches of two long lists, and says
whether it is learned. That number is SplitMix64's, from a state that the seed and the trial's number fix.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from wordsim._kernels.isa cimport flush_denormals, prefetch, set_float_mode
from wordsim._kernels.training cimport Layer, Matrix, Trainer
from wordsim._kernels.window cimport MOST_INPUTS, Context, Pass, Text, Word, nothing_said


cdef enum:
    STARTS = 4096

# A stretch of gains or of noise starts at one of this many places in its list.
STRETCHES = STARTS


cdef inline uint64_t split_mix(uint64_t *state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t bits = (state[0] ^ (state[0] >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef void shrink(const Matrix *matrix, int first_row, float kept) noexcept:
    cdef int row, column, columns = matrix.columns
    cdef float *weights
    mode = flush_denormals()
    for row in range(first_row, matrix.rows):
        weights = matrix.weights + row * matrix.row_stride
        for column in range(columns):
            weights[column] *= kept
    set_float_mode(mode)


@cython.final
cdef class WindowTrainer(Trainer):
    cdef Pass forward
    cdef Text text
    cdef object support_after
    cdef const int32_t[:, ::1] targets
    cdef const float[::1] gains, noise
    cdef float tolerance, output_rate, group_rate
    cdef double decay_rate
    cdef uint64_t key, trial, epoch_start
    cdef float *deltas
    cdef float *errors
    cdef float steps[MOST_INPUTS]

    def __init__(self, network, lessons, gains, noise, uint64_t key, counts):
        super().__init__(0, counts)
        self.text, self.targets, self.gains, self.noise = Text(lessons.spellings), lessons.targets, gains, noise
        self.tolerance, self.output_rate, self.group_rate = lessons.tolerance, network.output_rate, network.group_rate
        self.decay_rate, self.support_after = lessons.decay, network.support_after
        self.key, self.trial, self.epoch_start = key, counts[1], counts[1]
        self.forward = Pass(network, self.text, 0)
        self.work_on_copy(&self.forward.hidden_weights, self.forward.layers[0])
        self.work_on_copy(&self.forward.group_weights, self.forward.layers[1])
        self.work_on_copy(&self.forward.output_weights, self.forward.layers[2])
        self.work_on_copy(&self.forward.output_bias, self.forward.layers[3])
        self.deltas, self.errors = self.memory.floats(self.text.most_options), self.memory.floats(self.forward.width)

    cdef work_on_copy(self, Matrix *matrix, weights):
        matrix[0] = self.add_layer(weights, matrix.tile_width, False).matrix

    def run(self, order, rate, ends_epoch):
        cdef Layer layer
        self.forward.support = self.support_after(self.counts[0] + self.epochs)
        Trainer.run(self, order, rate, ends_epoch)
        if ends_epoch and self.decay_rate:
            kept = 1 / (1 + self.decay_rate * rate * (self.trial - self.epoch_start))
            for layer in self.layers[:3]:
                # The hidden units' biases, in the first row of the first layer, stay as they are.
                shrink(&layer.matrix, layer is self.layers[0], kept)
            self.epoch_start = self.trial

    cdef void expect(self, int64_t item) noexcept nogil:
        cdef Word word = self.text.word(item)
        cdef Py_ssize_t letter
        for letter in range(word.first, word.first + word.length):
            prefetch(&self.text.groups[letter, 0])
            prefetch(&self.text.letters[letter])
            prefetch(&self.targets[letter, 0])

    cdef void learn(self, int64_t item) noexcept nogil:
        cdef Word word = self.text.word(item)
        cdef uint64_t state = self.key + self.trial
        cdef Context context = nothing_said()
        cdef int position
        state = split_mix(&state)
        self.trial += 1
        for position in range(word.length - 1, -1, -1):
            self.forward.expect(word.first + max(0, position - 1))
            self.forward.see(word, position)
            self.learn_pattern(&context, &self.targets[word.first + position, 0], split_mix(&state))

    cdef void learn_pattern(self, Context *context, const int32_t *target, uint64_t draw) noexcept nogil:
        """Learns to say a chunk from `target[0]` up to `target[1]`, and moves the context on."""
        cdef const float *gains = &self.gains[draw % STARTS]
        self.forward.choose(context, gains)

        cdef float *chances = self.forward.chances
        cdef const int32_t *options = self.forward.options
        cdef int count = self.forward.option_count, first = 0, end = 0, likeliest, k
        cdef float hit = 0, miss = 0, step = self.rate
        for k in range(count):
            first += options[k] < target[0]
            end += options[k] < target[1]
        likeliest = first
        for k in range(first, end):
            hit += chances[k]
            likeliest = k if chances[k] > chances[likeliest] else likeliest
        # A sound unit that has been removed can be neither said nor taught.
        self.text.say(context, options[likeliest] if hit else 0)
        if not hit:
            return
        # The sum of the others keeps a miss that 1 - hit would round to zero.
        for k in range(count):
            miss += 0 if first <= k < end else chances[k]
        if miss < self.tolerance:
            if <float>((draw >> 40) + 1) * self.tolerance > miss * <float>(1 << 24):
                return
            step *= self.tolerance / miss

        for k in range(count):
            self.deltas[k] = chances[k] / hit * miss if first <= k < end else -chances[k]
        if self.noise is not None:
            for k in range(count):
                self.deltas[k] -= self.noise[draw // STARTS % STARTS + k]
        self.back_propagate(self.deltas, step, gains)

    cdef void back_propagate(self, float *deltas, float step, const float *gains) noexcept nogil:
        cdef const Matrix *output = &self.forward.output_weights
        cdef float *biases = self.forward.output_bias.weights
        cdef const int32_t *options = self.forward.options
        cdef int count = self.forward.option_count, width = self.forward.width, k
        self.rows.combine(self.errors, output.weights, output.row_stride, options, deltas, count, width)
        self.forward.vector.through_rectifier(self.errors, self.forward.hidden, gains, width)

        for k in range(count):
            deltas[k] *= step * self.output_rate
            biases[options[k]] += deltas[k]
        self.forward.vector.step_rows(output, options, deltas, count, self.forward.hidden, NULL)
        for k in range(self.forward.input_count):
            self.steps[k] = step * self.forward.input_values[k]
        self.forward.vector.step_rows(
            &self.forward.hidden_weights, self.forward.inputs, self.steps, self.forward.input_count, self.errors, NULL
        )
        for k in range(self.forward.group_count):
            self.steps[k] = step * self.group_rate * self.forward.group_values[k]
        self.forward.vector.step_rows(
            &self.forward.group_weights, self.forward.groups, self.steps, self.forward.group_count, self.errors,
            self.forward.group_starts,
        )
