"""How well strings of phonemes fit a reader's output, and which fit it best.

Whatever the two target levels, as long as they lie evenly about 0.5, turning a target on changes the squared
error in proportion to 1 - 2 * output. A string's cost is the sum of that over its units, in fixed point,
so that strings with the same units tie exactly.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, INT64_MIN, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

from wordsim._kernels.isa cimport lowest_bit
from wordsim._kernels.training cimport Memory


cdef enum:
    LONGEST = 44
    # Boundaries on each side of a string, so that every triple that an edit touches can be read.
    PAD = 2

LONGEST_FOUND = LONGEST

cdef struct Candidate:
    int64_t cost
    int32_t length, edited
    int32_t symbols[LONGEST + 2 * PAD]

cdef struct Extension:
    int64_t cost
    int32_t prefix, symbol


def squared_errors(const float[:, :] outputs, const uint8_t[:, ::1] targets, double off, double on, double[::1] out):
    """Fill `out` with each row's summed squared difference from its targets."""
    cdef Py_ssize_t row, unit
    cdef double total, difference
    cdef double[2] levels = [off, on]
    with nogil:
        for row in range(out.shape[0]):
            total = 0
            for unit in range(targets.shape[1]):
                difference = outputs[row, unit] - levels[targets[row, unit] != 0]
                total += difference * difference
            out[row] = total


cdef class TripleFit:
    """Costs of strings, for one thread at a time. `masks[place, symbol]` has a bit for each unit, in order."""

    cdef const uint64_t[:, :, ::1] masks
    cdef Memory memory
    cdef int words, boundary
    cdef bint doubles
    cdef int64_t *unit_costs
    cdef int64_t *symbol_costs
    cdef uint64_t *scratch
    # The units that lower a cost.
    cdef uint64_t *wanted

    def __init__(self, masks, bint doubles):
        """With `doubles`, a string of one phoneme is coded as that phoneme twice."""
        self.masks, self.doubles, self.memory = masks, doubles, Memory()
        self.words, self.boundary = masks.shape[2], masks.shape[1] - 1
        self.unit_costs = <int64_t *>self.memory.take(64 * self.words * sizeof(int64_t))
        self.symbol_costs = <int64_t *>self.memory.take(self.boundary * sizeof(int64_t))
        self.scratch = <uint64_t *>self.memory.take(4 * self.words * sizeof(uint64_t))
        self.wanted = <uint64_t *>self.memory.take(self.words * sizeof(uint64_t))

    cdef void listen(self, const float[:, :] outputs, Py_ssize_t row) noexcept nogil:
        cdef Py_ssize_t unit
        memset(self.wanted, 0, self.words * sizeof(uint64_t))
        for unit in range(outputs.shape[1]):
            self.unit_costs[unit] = <int64_t>((1 - 2 * <double>outputs[row, unit]) * 2.0 ** 40)
            if self.unit_costs[unit] < 0:
                self.wanted[unit >> 6] |= <uint64_t>1 << (unit & 63)

    cdef inline const uint64_t *mask(self, int place, int symbol) noexcept nogil:
        return &self.masks[place, symbol, 0]

    cdef inline int64_t cost(self, int word, uint64_t bits) noexcept nogil:
        cdef int64_t total = 0
        cdef const int64_t *costs = self.unit_costs + 64 * word
        while bits:
            total += costs[lowest_bit(bits)]
            bits &= bits - 1
        return total

    cdef inline int64_t bounded(self, int64_t total, const uint64_t *units, int64_t limit) noexcept nogil:
        """Add the cost of these units to `total`, but stop once it is sure to pass `limit`."""
        cdef int word
        for word in range(self.words):
            total += self.cost(word, units[word] & self.wanted[word])
        for word in range(self.words):
            if total > limit:
                break
            total += self.cost(word, units[word] & ~self.wanted[word])
        return total

    cdef int64_t cover(self, const int32_t *string, int length, int skip, int resume) noexcept nogil:
        """The cost of a string's triples, less those centred from `skip` up to `resume`. Their units go to scratch."""
        cdef int i, word
        cdef int64_t total = 0
        cdef uint64_t *units = self.scratch
        cdef const uint64_t *left
        cdef const uint64_t *middle
        cdef const uint64_t *right
        memset(units, 0, self.words * sizeof(uint64_t))
        for i in range(length):
            if not skip <= i < resume:
                left, middle = self.mask(0, string[i - 1]), self.mask(1, string[i])
                right = self.mask(2, string[i + 1])
                for word in range(self.words):
                    units[word] |= left[word] & middle[word] & right[word]
        for word in range(self.words):
            total += self.cost(word, units[word])
        return total

    cdef void replace(self, const int32_t *string, int length, int start, int end, int64_t limit) noexcept nogil:
        """Fill `symbol_costs` with the string's cost when each symbol stands in for `string[start:end]`.
        A cost above `limit` may be understated, but stays above it."""
        cdef int symbol, word, words = self.words
        cdef int64_t rest = self.cover(string, length, start - 1, end + 1)
        cdef uint64_t free
        cdef uint64_t *before = self.scratch + words
        cdef uint64_t *around = before + words
        cdef uint64_t *after = around + words
        cdef uint64_t *added = self.scratch
        cdef const uint64_t *left
        cdef const uint64_t *middle
        cdef const uint64_t *right
        for word in range(words):
            free = ~self.scratch[word]
            before[word] = free & self.mask(0, string[start - 2])[word] & self.mask(1, string[start - 1])[word]
            around[word] = free & self.mask(0, string[start - 1])[word] & self.mask(2, string[end])[word]
            after[word] = free & self.mask(1, string[end])[word] & self.mask(2, string[end + 1])[word]
        for symbol in range(self.boundary):
            left, middle, right = self.mask(0, symbol), self.mask(1, symbol), self.mask(2, symbol)
            for word in range(words):
                added[word] = before[word] & right[word] | around[word] & middle[word] | after[word] & left[word]
            self.symbol_costs[symbol] = self.bounded(rest, added, limit)

    cdef bint has_equal_or_better_substitute(self, int32_t *string, int length) noexcept nogil:
        cdef int i, symbol, original
        cdef bint doubled = self.doubles and length == 1
        if doubled:
            string[1] = string[0]
        cdef int64_t own = self.cover(string, length + doubled, 0, 0)
        for i in range(length):
            original = string[i]
            if not doubled:
                self.replace(string, length, i, i + 1, own)
            for symbol in range(self.boundary):
                if symbol == original:
                    continue
                if doubled:
                    string[0] = string[1] = symbol
                if (self.cover(string, 2, 0, 0) if doubled else self.symbol_costs[symbol]) <= own:
                    return True
        return False

    def beats_substitutes(
        self, const float[:, :] outputs, const int32_t[::1] codes, const int64_t[::1] offsets, uint8_t[::1] out
    ):
        """Set `out` where the target fits strictly better than every string one substitution away."""
        cdef Py_ssize_t row, i, length, longest = 0
        for row in range(out.shape[0]):
            longest = max(longest, offsets[row + 1] - offsets[row])
        cdef int32_t *string = <int32_t *>self.memory.take((longest + 1 + 2 * PAD) * sizeof(int32_t)) + PAD
        with nogil:
            for row in range(out.shape[0]):
                length = offsets[row + 1] - offsets[row]
                for i in range(-PAD, length + PAD + 1):
                    string[i] = codes[offsets[row] + i] if 0 <= i < length else self.boundary
                self.listen(outputs, row)
                out[row] = not self.has_equal_or_better_substitute(string, length)


cdef class TripleSearch(TripleFit):
    """A beam search from left to right, whose best strings are then edited until no edit helps."""

    cdef int width, kept, found
    cdef Candidate *best
    cdef Candidate *prefixes[2]
    cdef Extension *extensions

    def __init__(self, masks, bint doubles, int width, int kept):
        super().__init__(masks, doubles)
        self.width, self.kept = width, kept
        self.best = <Candidate *>self.memory.take((kept + 1) * sizeof(Candidate))
        self.extensions = <Extension *>self.memory.take((width + 1) * sizeof(Extension))
        for side in range(2):
            self.prefixes[side] = <Candidate *>self.memory.take(max(width, self.boundary) * sizeof(Candidate))

    cdef void splice(self, Candidate *out, const Candidate *source, int start, int end, int symbol) noexcept nogil:
        """Put `symbol`, or nothing if it is negative, in place of the source's symbols from `start` up to `end`."""
        cdef int i, added = symbol >= 0
        out.length, out.edited = source.length + added - (end - start), False
        memcpy(out.symbols, source.symbols, (PAD + start) * sizeof(int32_t))
        out.symbols[PAD + start] = symbol
        for i in range(end, source.length + PAD):
            out.symbols[PAD + start + added + i - end] = source.symbols[PAD + i]

    cdef inline int64_t worst_kept(self) noexcept nogil:
        return INT64_MAX if self.found < self.kept else self.best[self.kept - 1].cost

    cdef void offer(self, const Candidate *new) noexcept nogil:
        """Keep the best strings in order of cost, then of length."""
        cdef int place = 0
        cdef Candidate *old
        if new.length <= self.doubles or new.cost > self.worst_kept():
            return
        while place < self.found:
            old = &self.best[place]
            if old.cost > new.cost or (old.cost == new.cost and old.length > new.length):
                break
            if old.length == new.length and not memcmp(old.symbols, new.symbols, (PAD + new.length) * sizeof(int32_t)):
                return
            place += 1
        memmove(self.best + place + 1, self.best + place, (self.found - place) * sizeof(Candidate))
        self.best[place] = new[0]
        self.found = min(self.found + 1, self.kept)

    cdef int extend(self, Candidate *prefixes, int count) noexcept nogil:
        """Offer each prefix as a whole string, and find the cheapest ways to go on. A prefix's cost leaves out
        its last triple, which is not yet complete."""
        cdef int k, symbol, word, place, length, ways = 0
        cdef int64_t total
        cdef uint64_t *open = self.scratch
        cdef const uint64_t *right
        cdef const int32_t *string
        cdef Candidate whole
        cdef bint hopeless
        for k in range(count):
            string, length = prefixes[k].symbols + PAD, prefixes[k].length
            self.cover(string, length - 1, 0, 0)
            for word in range(self.words):
                open[word] = (
                    ~open[word] & self.mask(0, string[length - 2])[word] & self.mask(1, string[length - 1])[word]
                )
            # Where even all the wanted units could not bring it into the beam, a prefix can only end.
            hopeless = ways == self.width and (
                self.bounded(prefixes[k].cost, open, INT64_MIN) >= self.extensions[ways - 1].cost
            )
            for symbol in range(self.boundary if hopeless else 0, self.boundary + 1):
                total, right = prefixes[k].cost, self.mask(2, symbol)
                for word in range(self.words):
                    total += self.cost(word, open[word] & right[word])
                if symbol == self.boundary:
                    whole = prefixes[k]
                    whole.cost = total
                    self.offer(&whole)
                elif ways < self.width or total < self.extensions[ways - 1].cost:
                    place = ways
                    while place and self.extensions[place - 1].cost > total:
                        self.extensions[place] = self.extensions[place - 1]
                        place -= 1
                    self.extensions[place] = Extension(total, k, symbol)
                    ways = min(ways + 1, self.width)
        return ways

    cdef void run_beam(self) noexcept nogil:
        cdef int k, length, count = self.boundary, stalled = 0
        cdef int64_t cheapest = INT64_MAX
        cdef Candidate empty
        cdef Candidate *current
        cdef Candidate *longer
        empty.length = 0
        for k in range(2 * PAD):
            empty.symbols[k] = self.boundary
        for k in range(count):
            self.splice(&self.prefixes[1][k], &empty, 0, 0, k)
            self.prefixes[1][k].cost = 0
        for length in range(1, LONGEST):
            current, longer = self.prefixes[length % 2], self.prefixes[1 - length % 2]
            count = self.extend(current, count)
            stalled = 0 if self.extensions[0].cost < cheapest else stalled + 1
            if stalled == 2:
                break
            cheapest = min(cheapest, self.extensions[0].cost)
            for k in range(count):
                self.splice(&longer[k], &current[self.extensions[k].prefix], length, length, self.extensions[k].symbol)
                longer[k].cost = self.extensions[k].cost

    cdef void edit(self, Candidate source) noexcept nogil:
        """Offer every deletion, and every symbol put in place of none, one or two."""
        cdef int start, end, symbol
        cdef Candidate new
        for start in range(source.length + 1):
            for end in range(start + (source.length == LONGEST), min(start + 2, source.length) + 1):
                if end > start:
                    self.splice(&new, &source, start, end, -1)
                    new.cost = self.cover(new.symbols + PAD, new.length, 0, 0)
                    self.offer(&new)
                self.replace(source.symbols + PAD, source.length, start, end, self.worst_kept())
                for symbol in range(self.boundary):
                    if self.symbol_costs[symbol] <= self.worst_kept():
                        self.splice(&new, &source, start, end, symbol)
                        new.cost = self.symbol_costs[symbol]
                        self.offer(&new)

    def search(self, const float[:, :] outputs, int32_t[:, :, ::1] strings):
        """Write each output's best strings over `strings`, which is LONGEST_FOUND wide and full of -1."""
        cdef Py_ssize_t row
        cdef int rank
        with nogil:
            for row in range(strings.shape[0]):
                self.listen(outputs, row)
                self.found = rank = 0
                self.run_beam()
                while rank < self.found:
                    if self.best[rank].edited:
                        rank += 1
                    else:
                        self.best[rank].edited = True
                        self.edit(self.best[rank])
                        rank = 0
                for rank in range(min(self.found, strings.shape[1])):
                    memcpy(
                        &strings[row, rank, 0], self.best[rank].symbols + PAD, self.best[rank].length * sizeof(int32_t)
                    )


def cheapest_paths(
    const double[:, ::1] costs, const double[:, ::1] steps, uint8_t[:, :, ::1] paths, double[:, ::1] path_costs
):
    """For each row of node costs, mark the nodes of the cheapest paths from the first node to the last.

    A path visits nodes in rising order, and `steps[to, from]` is the cost of a step: infinite if it is barred.
    A path's cost is the sum over its steps and nodes. Where there are too few paths, the rest cost infinity.
    """
    cdef Py_ssize_t row, node, source, rank, place, way, nodes = steps.shape[0], kept = paths.shape[1]
    cdef double total
    cdef Memory memory = Memory()
    # Way `node * kept + rank` is one of the cheapest that end at that node.
    cdef double *totals = <double *>memory.take(nodes * kept * sizeof(double))
    cdef Py_ssize_t *came_from = <Py_ssize_t *>memory.take(nodes * kept * sizeof(Py_ssize_t))
    with nogil:
        for row in range(paths.shape[0]):
            for way in range(nodes * kept):
                totals[way] = INFINITY if way else 0
            for node in range(1, nodes):
                for source in range(node):
                    for way in range(source * kept, (source + 1) * kept):
                        total, place = totals[way] + steps[node, source] + costs[row, node], (node + 1) * kept - 1
                        if not total < totals[place]:
                            break
                        while place > node * kept and totals[place - 1] > total:
                            totals[place], came_from[place] = totals[place - 1], came_from[place - 1]
                            place -= 1
                        totals[place], came_from[place] = total, way
            for rank in range(kept):
                way = (nodes - 1) * kept + rank
                path_costs[row, rank] = totals[way]
                while way and totals[way] < INFINITY:
                    paths[row, rank, way // kept] = 1
                    way = came_from[way]
