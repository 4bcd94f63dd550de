"""The gated recurrent network, with back-propagation through time and one update a batch of sequences.

The symbol at step t has an input pattern that begins with a 1, and sets four controls of each hidden unit:

    drive   = input · drive_weights
    gain    = 1 + input · gain_weights
    keep    = logistic(keep_offset + input · keep_weights)
    readout = 1 + input · readout_weights

    context[t]     = (context_mask[t − 1] state[t − 1]) · context_weights,  state[−1] = 0
    candidate[t]   = drive + gain context[t], held between 0 and 20
    state[t]       = keep state[t − 1] + (1 − keep) candidate[t]
    probability[t] = softmax((1, output_mask[t] readout state[t]) · output_weights)

The keep offsets are fixed, and rise evenly from the first unit to the last, so that some units remember
for long before anything is learned. The masks are dropout: in training a share of their entries are 0 and
the rest 1 / (1 − that share), and otherwise all are 1.

`gradient` is that of the summed surprisal of the batch's true successors. Each weight then takes a
step of Adam, with decoupled weight decay:

    mean   = momentum × mean + (1 − momentum) gradient
    square = (1 − novelty) square + novelty × gradient²
    weight = (1 − rate × weight_decay × sequences / BATCH) weight − rate × mean / √(square + 0.0001)

`novelty` is the batch's share of all the sequences so far, or of the last 100 batches.

A batch is sorted from its longest sequence to its shortest, and its rows are in order of step. So the rows
of one step lie together, and go through the weights as one product of matrices.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from wordsim._kernels.isa cimport SUM_LANES, flush_denormals, routines, set_float_mode
from wordsim._kernels.srn_shared cimport (
    CONTROLS,
    AdamStep,
    GatedRoutines,
    GatedStep,
    SrnRoutines,
    Steps,
    at,
    in_place,
    new_steps,
    shifted,
)
from wordsim._kernels.training cimport Matrix, Memory, RowRoutines, Trainer, round_up


cdef enum:
    BATCH = 32
    REMEMBERED_BATCHES = 100
    # The layers are the four controls', and then these.
    CONTEXT = 4
    OUTPUT = 5
    LAYERS = 6
    # A mask is a stretch of a long row of draws, which starts at one of 2^MASK_BITS places.
    MASK_BITS = 12

cdef double FIRST_KEEP_OFFSET = -5, LAST_KEEP_OFFSET = 3

SEQUENCES_IN_BATCH = BATCH
MASK_STARTS = 1 << MASK_BITS


cdef inline Steps rows_of(Matrix matrix, int plane) noexcept nogil:
    return Steps(matrix.weights + plane * matrix.plane_stride, matrix.row_stride)


cdef inline Steps from_row(Steps steps, int row) noexcept nogil:
    return shifted(steps, row * steps.stride)


cdef inline uint64_t scrambled(uint64_t bits) noexcept nogil:
    """The finaliser of SplitMix64."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


@cython.final
cdef class Unrolled:
    """The network's activations over one batch of sequences. Symbol 0 is the boundary."""

    cdef const RowRoutines *rows
    cdef const GatedRoutines *vector
    cdef Memory memory
    cdef Matrix layers[LAYERS]
    cdef int hidden, width, symbols
    # Symbol s turns on input_rows[starts[s]:starts[s + 1]], the bias among them.
    cdef const int32_t[::1] starts, input_rows
    cdef const float[::1] input_values
    cdef float *keep_offsets
    cdef float *live
    cdef float *ones

    # The batch: its items, and for each step its first row. Each different symbol has a slot for its controls.
    cdef int64_t items[BATCH]
    cdef int steps, slots
    cdef int *first_row
    cdef int *slot_of
    cdef int *symbol_in
    cdef Steps controls, control_errors

    # One of each for a row. `heard` is the earlier state as the context weights get it.
    cdef GatedStep *cells
    cdef int *targets
    cdef Steps heard, contexts, states, sent, probabilities

    def __cinit__(self, layers, coding, int longest, Py_ssize_t sequences):
        cdef int number, unit
        cdef Py_ssize_t row, most_rows = max(1, min(sequences, BATCH)) * (longest + 1)
        self.rows, self.vector = <const RowRoutines *>routines().rows, (<const SrnRoutines *>routines().srn).gated
        for number in range(LAYERS):
            self.layers[number] = in_place(layers[number])
        self.hidden, self.symbols = self.layers[CONTEXT].columns, self.layers[OUTPUT].columns
        self.width = round_up(self.hidden, routines().lanes)
        self.starts, self.input_rows, self.input_values = coding
        self.memory = Memory()

        self.keep_offsets, self.ones = self.memory.floats(self.width), self.memory.floats(self.width)
        for unit in range(self.hidden):
            self.keep_offsets[unit] = FIRST_KEEP_OFFSET + (LAST_KEEP_OFFSET - FIRST_KEEP_OFFSET) * unit / self.hidden
            self.ones[unit] = 1
        self.live = self.memory.floats(round_up(self.symbols, SUM_LANES))
        for number in range(self.symbols):
            self.live[number] = 1

        self.first_row = self.integers(longest + 3)
        self.slot_of, self.symbol_in = self.integers(self.symbols), self.integers(self.symbols)
        self.controls = new_steps(self.memory, min(most_rows, self.symbols), CONTROLS * self.width)
        self.control_errors = self.controls

        self.cells = <GatedStep *>self.memory.take(most_rows * sizeof(GatedStep))
        self.targets = self.integers(most_rows)
        # A spare vector in each row keeps a column from falling into a few sets of the cache.
        self.heard = new_steps(self.memory, most_rows + 1, SUM_LANES + self.width)
        self.contexts = new_steps(self.memory, most_rows, SUM_LANES + self.width)
        self.states = new_steps(self.memory, most_rows, self.width)
        self.sent = shifted(new_steps(self.memory, most_rows, SUM_LANES + self.width), SUM_LANES)
        self.probabilities = new_steps(self.memory, most_rows, self.symbols)
        for row in range(most_rows):
            at(shifted(self.sent, -1), row)[0] = 1

    cdef int *integers(self, Py_ssize_t count) except NULL:
        return <int *>self.memory.take(count * sizeof(int))

    cdef inline int count(self, int step) noexcept nogil:
        """How many of the batch's sequences have this step."""
        return self.first_row[step + 1] - self.first_row[step]

    cdef int slot(self, int symbol) noexcept nogil:
        """Where this symbol's controls are, which are worked out on its first use in the batch."""
        cdef int control, slot = self.slot_of[symbol], start = self.starts[symbol]
        if slot < self.slots and self.symbol_in[slot] == symbol:
            return slot
        slot = self.slot_of[symbol] = self.slots
        self.symbol_in[slot] = symbol
        self.slots += 1
        for control in range(CONTROLS):
            self.rows.combine(
                at(self.controls, slot) + control * self.width, self.layers[control].weights,
                self.layers[control].row_stride, &self.input_rows[start], &self.input_values[start],
                self.starts[symbol + 1] - start, self.hidden,
            )
        self.vector.set_controls(at(self.controls, slot), self.keep_offsets, self.width)
        return slot

    cdef void lay_out_row(self, int step, int member, int symbol) noexcept nogil:
        cdef int row = self.first_row[step] + member, slot = self.slot(symbol)
        cdef GatedStep *cell = &self.cells[row]
        cell.controls, cell.control_errors = at(self.controls, slot), at(self.control_errors, slot)
        cell.context, cell.state, cell.sent = at(self.contexts, row), at(self.states, row), at(self.sent, row)
        cell.context_mask = cell.output_mask = self.ones
        cell.previous = at(self.states, self.first_row[step - 1] + member) if step else at(self.heard, row)
        if member < self.count(step + 1):
            cell.passed = at(self.heard, self.first_row[step + 1] + member)
        else:
            # No step follows, so it goes to a spare row.
            cell.passed = at(self.heard, self.first_row[self.steps])

    cdef void lay_out(self, const int32_t[::1] codes, const int64_t[::1] offsets, int size) noexcept nogil:
        """Sorts the first `size` items by length, and gives each of their steps a row."""
        cdef int lengths[BATCH]
        lengths[0] = 0
        cdef int member, place, step, length, going = size
        cdef int64_t item, start
        for member in range(size):
            item, place = self.items[member], member
            length = offsets[item + 1] - offsets[item]
            while place and lengths[place - 1] < length:
                self.items[place], lengths[place] = self.items[place - 1], lengths[place - 1]
                place -= 1
            self.items[place], lengths[place] = item, length

        self.steps, self.slots = lengths[0] + 1, 0
        for step in range(self.steps + 1):
            while going and lengths[going - 1] < step:
                going -= 1
            self.first_row[step + 1] = self.first_row[step] + going
        for member in range(size):
            start, length = offsets[self.items[member]], lengths[member]
            for step in range(length + 1):
                self.lay_out_row(step, member, codes[start + step - 1] if step else 0)
                self.targets[self.first_row[step] + member] = codes[start + step] if step < length else 0
            memset(at(self.heard, member), 0, self.width * sizeof(float))

    cdef void forward(self, bint from_rest) noexcept nogil:
        cdef int step, row, first, rows = self.first_row[self.steps]
        for step in range(self.steps):
            first = self.first_row[step]
            self.vector.multiply(
                from_row(self.contexts, first), self.count(step), self.hidden, at(self.heard, first),
                self.heard.stride, 1, rows_of(self.layers[CONTEXT], 0), 0 if from_rest and step == 0 else self.hidden,
            )
            for row in range(first, self.first_row[step + 1]):
                self.vector.advance(&self.cells[row], self.width)
        self.vector.multiply(
            self.probabilities, rows, self.symbols, self.sent.values - 1, self.sent.stride, 1,
            rows_of(self.layers[OUTPUT], 0), self.hidden + 1,
        )
        for row in range(rows):
            self.vector.softmax(at(self.probabilities, row), self.live, self.symbols)

    def run(self, const int32_t[::1] codes, const int64_t[::1] offsets, float[:, ::1] out, what):
        """Fill one row of `out` a step, with the "hidden" or "output" activations, or those of the "target"."""
        cdef Steps source = self.states if what == "hidden" else self.probabilities
        cdef bint target = what == "target"
        cdef Py_ssize_t first = 0, out_row, sequences = offsets.shape[0] - 1
        cdef int size, member, step, row
        cdef uint64_t mode
        with nogil:
            mode = flush_denormals()
            while first < sequences:
                size = min(BATCH, sequences - first)
                for member in range(size):
                    self.items[member] = first + member
                self.lay_out(codes, offsets, size)
                self.forward(True)
                for step in range(self.steps):
                    for member in range(self.count(step)):
                        row = self.first_row[step] + member
                        out_row = offsets[self.items[member]] - offsets[0] + self.items[member] + step
                        if target:
                            out[out_row, 0], out[out_row, 1] = at(source, row)[self.targets[row]], 1
                        else:
                            memcpy(&out[out_row, 0], at(source, row), out.shape[1] * sizeof(float))
                first += size
            set_float_mode(mode)

    def step(self, const int32_t[::1] symbols, float[:, ::1] context, float[:, ::1] out):
        """Give each of many sequences one more symbol, and replace its context."""
        cdef Py_ssize_t first = 0
        cdef int size, member
        cdef uint64_t mode
        with nogil:
            mode = flush_denormals()
            while first < symbols.shape[0]:
                size = min(BATCH, symbols.shape[0] - first)
                self.steps, self.slots = 1, 0
                self.first_row[1] = self.first_row[2] = size
                for member in range(size):
                    self.lay_out_row(0, member, symbols[first + member])
                    memcpy(at(self.heard, member), &context[first + member, 0], self.hidden * sizeof(float))
                self.forward(False)
                for member in range(size):
                    memcpy(&context[first + member, 0], at(self.states, member), self.hidden * sizeof(float))
                    memcpy(&out[first + member, 0], at(self.probabilities, member), self.symbols * sizeof(float))
                first += size
            set_float_mode(mode)


@cython.final
cdef class GatedTrainer(Trainer):
    """Gathers trials into batches. The end of an epoch ends a batch."""

    cdef Unrolled net
    cdef const SrnRoutines *simple
    cdef const int32_t[::1] codes
    cdef const int64_t[::1] offsets
    cdef const float[:, ::1] masks
    cdef Matrix squares[LAYERS]
    cdef Steps context_transposed, output_transposed, kept, returned
    cdef int batch, waiting
    cdef int64_t learned
    cdef double weight_decay

    def __init__(
        self, layers, coding, codes, offsets, int longest, masks, int batch, momentum, weight_decay, counts
    ):
        """`layers` are the weights and then their squares, and `masks` the draws for the context and the output."""
        cdef int number
        super().__init__(momentum, counts)
        self.net = Unrolled(layers, coding, longest, batch)
        self.simple = <const SrnRoutines *>routines().srn
        for number in range(LAYERS):
            self.net.layers[number] = self.add_layer(layers[number], 0, False).matrix
            self.squares[number] = self.add_layer(layers[LAYERS + number], 0, False).matrix
        self.codes, self.offsets, self.masks = codes, offsets, masks
        self.batch, self.weight_decay, self.learned = batch, weight_decay, counts[1]

        cdef int width = self.net.width, padded = SUM_LANES + round_up(width, SUM_LANES)
        self.net.control_errors = new_steps(self.memory, min(batch * (longest + 1), self.net.symbols), CONTROLS * width)
        self.context_transposed = new_steps(self.memory, self.net.hidden, padded)
        self.output_transposed = new_steps(self.memory, self.net.symbols, padded)
        self.kept, self.returned = new_steps(self.memory, BATCH, width), new_steps(self.memory, BATCH, width)

    cdef void learn(self, int64_t item) noexcept nogil:
        self.net.items[self.waiting] = item
        self.waiting += 1
        if self.waiting == self.batch:
            self.catch_all_up()

    cdef void catch_all_up(self) noexcept nogil:
        if self.waiting:
            self.net.lay_out(self.codes, self.offsets, self.waiting)
            self.drop_units()
            self.net.forward(True)
            self.backward()
            self.update()
            self.waiting = 0

    cdef void drop_units(self) noexcept nogil:
        """The masks follow from the count of trials, so stopping and going on cannot change them."""
        cdef uint64_t bits, last_start = (1 << MASK_BITS) - 1
        cdef int row
        for row in range(self.net.first_row[self.net.steps]):
            bits = scrambled(scrambled(self.learned) + row)
            self.net.cells[row].context_mask = &self.masks[0, bits & last_start]
            self.net.cells[row].output_mask = &self.masks[1, (bits >> MASK_BITS) & last_start]

    cdef void backward(self) noexcept nogil:
        """Leaves the gradients of the context and output weights, and each symbol's errors in its controls."""
        cdef const GatedRoutines *vector = self.net.vector
        cdef Steps errors = self.net.probabilities, sent = self.net.sent
        cdef Steps heard = self.net.heard, contexts = self.net.contexts
        cdef int hidden = self.net.hidden, symbols = self.net.symbols, rows = self.net.first_row[self.net.steps]
        cdef int row, step, member, first

        for row in range(rows):
            at(errors, row)[self.net.targets[row]] -= 1
        vector.multiply(
            rows_of(self.squares[OUTPUT], 1), hidden + 1, symbols, sent.values - 1, 1, sent.stride, errors, rows
        )
        vector.transpose(self.output_transposed, from_row(rows_of(self.net.layers[OUTPUT], 0), 1), hidden, symbols)
        vector.multiply(sent, rows, hidden, errors.values, errors.stride, 1, self.output_transposed, symbols)

        vector.transpose(self.context_transposed, rows_of(self.net.layers[CONTEXT], 0), hidden, hidden)
        memset(self.kept.values, 0, self.waiting * self.kept.stride * sizeof(float))
        memset(self.returned.values, 0, self.waiting * self.returned.stride * sizeof(float))
        memset(self.net.control_errors.values, 0, self.net.slots * self.net.control_errors.stride * sizeof(float))
        for step in range(self.net.steps - 1, -1, -1):
            first = self.net.first_row[step]
            for member in range(self.net.count(step)):
                vector.retreat(
                    &self.net.cells[first + member], at(self.kept, member), at(self.returned, member), self.net.width
                )
            if step:
                vector.multiply(
                    self.returned, self.net.count(step), hidden, at(contexts, first), contexts.stride, 1,
                    self.context_transposed, hidden,
                )
        first = self.net.first_row[1]
        vector.multiply(
            rows_of(self.squares[CONTEXT], 1), hidden, hidden, at(heard, first), 1, heard.stride,
            from_row(contexts, first), rows - first,
        )

    cdef void update(self) noexcept nogil:
        cdef int slot, symbol, k, number
        self.learned += self.waiting
        cdef AdamStep downhill = AdamStep(
            rate=-self.rate,
            momentum=self.momentum,
            novelty=<double>self.waiting / min(self.learned, REMEMBERED_BATCHES * BATCH),
            shrink=max(0.0, 1 - self.rate * self.weight_decay * self.waiting / BATCH),
        )
        for number in range(LAYERS):
            for slot in range(self.net.slots if number < CONTROLS else 0):
                symbol = self.net.symbol_in[slot]
                for k in range(self.net.starts[symbol], self.net.starts[symbol + 1]):
                    self.simple.nudge(
                        &self.squares[number], self.net.input_rows[k], self.net.input_values[k],
                        at(self.net.control_errors, slot) + number * self.net.width,
                    )
            self.net.vector.adapt(&self.net.layers[number], &self.squares[number], downhill)
