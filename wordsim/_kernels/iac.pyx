"""Trials of an interactive-activation network. On each cycle every unit j changes at once:

    output[j] = max(a[j], 0)
    g(a)      = 15 / (1.5 + exp(-steepness (max(a, 0) - crossover))), or max(a, 0) without a sigmoid
    net[j]    = external[j] + bias + sum over senders i of (weight[i, j] + uniform) output[i]
                - inhibition * sum over the layer's other units k of g(a[k])     (less g(0) each, if from_zero)
                + noise * output[j] * (a standard deviate)
    a[j]     += net[j] * (maximum - a[j] if net[j] > 0, else a[j] - minimum) - decay * (a[j] - rest[j])

and a[j] is then kept between its floor (the minimum, or its rest) and the maximum.

A unit that rests on its floor, and not above zero, is asleep: it sends nothing, and stays put until its net
input is positive. Only awake units are simulated. The part of net[j] that a whole layer shares is `common`.
Most projections wake every unit that they reach. The largest is screened instead: see iac_screen.pyx.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint64_t

from wordsim._kernels.iac_rules cimport Watcher
from wordsim._kernels.iac_screen cimport Screener
from wordsim._kernels.iac_shared cimport (
    WIDTH, IacRoutines, Input, Layer, Strongest, Units, activation, aligned, forget, note_peak, vacate, wake,
)
from wordsim._kernels.isa cimport flush_denormals, routines, set_float_mode

import numpy as np

cdef enum:
    WORK_BETWEEN_POLLS = 20_000_000


cdef packed struct Uniform:
    int32_t source, target
    double weight


# A projection with a row for each sender.
cdef struct Pushed:
    Layer *source
    Layer *target
    const int32_t *starts
    const int32_t *receivers
    const double *weights
    const double *scales


cdef void *allocate(Py_ssize_t count, size_t size) except NULL:
    cdef void *memory = PyMem_Calloc(count + 1, size)
    if memory == NULL:
        raise MemoryError
    return memory


cdef const int32_t *integers(const int32_t[::1] values):
    return &values[0]


cdef double *doubles(const double[::1] values):
    return <double *> &values[0]


@cython.final
cdef class Simulator:
    """The working memory of one thread."""

    cdef const IacRoutines *vector
    cdef list kept  # whatever the pointers below point into
    cdef Units units
    cdef Layer *layers
    cdef Pushed *pushed
    cdef void **watchers
    cdef int layer_count, pushed_count, watcher_count
    cdef const int32_t[::1] layer_of, named
    cdef const Uniform[::1] uniforms
    cdef Screener screener
    cdef int screened_source, screened_target
    # This trial's inputs, and the next cycle on which one starts or stops.
    cdef const Input *inputs
    cdef Py_ssize_t input_count
    cdef int next_change

    def __init__(self, wiring, readouts, named):
        """`named` lists the layers whose strongest units are reported."""
        self.vector = <const IacRoutines *> routines().iac
        place, watchers = np.zeros(len(wiring.rests), np.int32), [Watcher(readout) for readout in readouts]
        self.kept = [wiring, place, watchers]
        self.units = Units(<int32_t *> integers(place), doubles(wiring.rests))
        self.layer_of, self.uniforms, self.named = wiring.layer_of, wiring.uniforms, named
        self.layer_count, self.pushed_count, self.watcher_count = len(wiring.layers), len(wiring.pushed), len(watchers)
        self.layers = <Layer *> allocate(self.layer_count, sizeof(Layer))
        self.pushed = <Pushed *> allocate(self.pushed_count, sizeof(Pushed))
        self.watchers = <void **> allocate(self.watcher_count, sizeof(void *))
        for index, layer in enumerate(wiring.layers):
            self.lay_out(&self.layers[index], layer)
            self.layers[index].sleeps = layer.sleeps and not any(index in each.kept_awake for each in readouts)
        for index, each in enumerate(wiring.pushed):
            self.pushed[index] = Pushed(
                &self.layers[each.source], &self.layers[each.target], integers(each.rows.starts),
                integers(each.rows.units), doubles(each.rows.weights), doubles(each.scales),
            )
        for index, watcher in enumerate(watchers):
            self.watchers[index] = <void *> watcher
            (<Watcher> watcher).attach(&self.units, self.layers)
        self.screened_source = self.screened_target = -1
        if wiring.screened:
            self.screened_source, self.screened_target = wiring.screened.source, wiring.screened.target
            self.screener = Screener(wiring.screened, wiring.senders_follow_input)
            self.screener.attach(&self.units, &self.layers[self.screened_source], &self.layers[self.screened_target])

    def __dealloc__(self):
        PyMem_Free(self.layers)
        PyMem_Free(self.pushed)
        PyMem_Free(self.watchers)

    cdef lay_out(self, Layer *layer, given):
        layer.first, layer.size, layer.floor_at_rest = given.first, given.size, given.floor_at_rest
        layer.minimum, layer.maximum, layer.decay = given.minimum, given.maximum, given.decay
        layer.bias, layer.inhibition, layer.noise = given.bias, given.inhibition, given.noise
        if given.sigmoid:
            layer.sigmoid, layer.from_zero = True, given.sigmoid.from_zero
            layer.steepness, layer.crossover = given.sigmoid.steepness, given.sigmoid.crossover
        # Each array has a spare row in front, and its last row is whole.
        cdef Py_ssize_t room = (layer.size // WIDTH + 2) * WIDTH
        numbers, units = aligned(7 * room), np.zeros(room, np.int32)
        self.kept += [numbers, units]
        cdef double *slots = doubles(numbers) + WIDTH
        layer.units, layer.activations, layer.rests = <int32_t *> integers(units), slots, slots + room
        layer.peaks, layer.outputs, layer.own = slots + 2 * room, slots + 3 * room, slots + 4 * room
        layer.external, layer.received = slots + 5 * room, slots + 6 * room
        (layer.outputs - 1)[0] = 0
        # g(0) comes from the routine itself, so that a silent unit's g(a) - g(0) is exactly zero.
        for slot in range(WIDTH):
            vacate(layer, slot)
        layer.awake = 1
        self.vector.send(layer)
        layer.awake, layer.silent = 0, layer.own[0]

    def run(self, const Input[::1] inputs, const int64_t[::1] starts, const int32_t[::1] limits,
            const uint64_t[::1] keys, const int32_t[:, ::1] recorded, results, Py_ssize_t trial, Py_ssize_t end,
            poll):
        """Fill in the `results` of trials `trial` to `end`, and call `poll` every few milliseconds."""
        cdef int32_t[::1] responses = results.responses, rules = results.rules
        cdef int32_t[:, ::1] strongest = results.strongest
        cdef double[::1] times = results.times
        cdef double[:, ::1] activity = results.activity
        cdef double[:, :, ::1] traces = results.traces
        cdef bint ending, recording = recorded.shape[1] > 0
        cdef int cycle = 0, index, unit
        cdef int64_t work
        cdef Py_ssize_t i
        cdef uint64_t mode
        cdef double time
        while trial < end:
            poll()
            with nogil:
                mode, work = flush_denormals(), 0
                while trial < end and work < WORK_BETWEEN_POLLS:
                    if cycle == 0:
                        self.input_count = starts[trial + 1] - starts[trial]
                        self.inputs = &inputs[starts[trial]] if self.input_count else NULL
                        self.begin_trial()
                    else:
                        work += self.step(cycle, keys[trial])
                    index = self.first_rule_met(cycle, responses[trial] < 0, &time)
                    if index >= 0:
                        rules[trial], times[trial] = index, time
                        responses[trial] = (<Watcher> self.watchers[index]).leader()
                    ending = cycle == limits[trial] or index >= 0 and not recording
                    if index >= 0 or ending and responses[trial] < 0:
                        self.find_strongest(&strongest[trial, 0])
                    if recording:
                        for i in range(recorded.shape[1]):
                            unit = recorded[trial, i]
                            traces[trial, cycle, i] = activation(&self.units, &self.layers[self.layer_of[unit]], unit)
                        if self.watcher_count:
                            traces[trial, cycle, recorded.shape[1]] = (<Watcher> self.watchers[0]).evidence
                    work += 200 + recorded.shape[1]
                    if ending:
                        for index in range(self.layer_count):
                            activity[trial, index] = self.layers[index].activity / max(1, cycle)
                        trial, cycle = trial + 1, 0
                    else:
                        cycle += 1
                set_float_mode(mode)

    cdef void begin_trial(self) noexcept nogil:
        cdef Py_ssize_t i
        if self.screened_source >= 0:
            self.screener.end_trial()
        for i in range(self.layer_count):
            self.put_to_rest(&self.layers[i])
        self.next_change = 1
        if self.screened_source >= 0:
            self.screener.begin_trial(self.inputs, self.input_count)

    cdef void put_to_rest(self, Layer *layer) noexcept nogil:
        cdef int slot
        for slot in range(layer.awake):
            self.units.place[layer.units[slot]] = 0
        layer.awake, layer.activity = 0, 0
        if not layer.sleeps:
            self.wake_all(layer)
        self.vector.send(layer)

    cdef void wake_all(self, Layer *layer) noexcept nogil:
        cdef int unit
        if layer.awake < layer.size:
            for unit in range(layer.first, layer.first + layer.size):
                wake(&self.units, layer, unit)

    cdef int64_t step(self, int cycle, uint64_t key) noexcept nogil:
        """Run one cycle, and return a rough count of the operations that it took."""
        cdef int64_t work = 0
        cdef Py_ssize_t i
        cdef Layer *layer
        for i in range(self.layer_count):
            layer = &self.layers[i]
            layer.activity += layer.total
            layer.common = layer.bias - layer.inhibition * (
                layer.pressure + (0 if layer.from_zero else (layer.size - 1) * layer.silent)
            )
        for i in range(self.uniforms.shape[0]):
            self.layers[self.uniforms[i].target].common += (
                self.uniforms[i].weight * self.layers[self.uniforms[i].source].total
            )
        if cycle == self.next_change:
            self.change_inputs(cycle)
            work += self.input_count
            if self.screened_source >= 0:
                self.screener.horizon = self.next_change - cycle
        for i in range(self.pushed_count):
            if self.pushed[i].source.total > 0:
                work += self.push(&self.pushed[i])
        for i in range(self.layer_count):
            if self.layers[i].common > 0:
                self.wake_all(&self.layers[i])
        if self.screened_target >= 0:
            work += self.screener.feed()
        for i in range(self.layer_count):
            layer = &self.layers[i]
            if layer.noise:
                self.vector.add_noise(layer, key, cycle)
            if layer.awake:
                self.vector.advance(layer)
            work += 10 * layer.awake
        return work

    cdef void change_inputs(self, int cycle) noexcept nogil:
        cdef const Input *given
        cdef Layer *layer
        cdef Py_ssize_t i
        cdef int slot
        for i in range(self.input_count):
            given = &self.inputs[i]
            if self.units.place[given.unit]:
                self.layers[self.layer_of[given.unit]].external[self.units.place[given.unit] - 1] = 0
        self.next_change = INT32_MAX
        for i in range(self.input_count):
            given = &self.inputs[i]
            if cycle < given.first:
                self.next_change = min(self.next_change, given.first)
            elif cycle <= given.last:
                self.next_change = min(self.next_change, given.last + 1)
                layer = &self.layers[self.layer_of[given.unit]]
                slot = wake(&self.units, layer, given.unit)
                layer.external[slot] += given.strength

    cdef int64_t push(self, const Pushed *projection) noexcept nogil:
        cdef const Layer *source = projection.source
        cdef Layer *target = projection.target
        cdef const int32_t *place = self.units.place + target.first
        cdef int slot, sender, link, receiver, found
        cdef int64_t work = 0
        cdef double output
        for slot in range(source.awake):
            if source.outputs[slot] > 0:
                sender = source.units[slot] - source.first
                output = source.outputs[slot] * projection.scales[sender]
                work += projection.starts[sender + 1] - projection.starts[sender]
                for link in range(projection.starts[sender], projection.starts[sender + 1]):
                    receiver = projection.receivers[link]
                    found = place[receiver] or 1 + wake(&self.units, target, target.first + receiver)
                    target.received[found - 1] += projection.weights[link] * output
        return work

    cdef int first_rule_met(self, int cycle, bint waiting, double *time) noexcept nogil:
        """Weigh the evidence. While `waiting`, give the rule that was met soonest, and its `time`; else -1."""
        cdef int index, first = -1
        time[0] = INFINITY
        for index in range(self.watcher_count):
            if (<Watcher> self.watchers[index]).is_met(cycle) and waiting:
                if (<Watcher> self.watchers[index]).crossing(cycle) < time[0]:
                    first, time[0] = index, (<Watcher> self.watchers[index]).crossing(cycle)
        return first

    cdef void find_strongest(self, int32_t *units) noexcept nogil:
        cdef Strongest strongest
        cdef int i, slot
        forget(&strongest)
        for i in range(self.named.shape[0]):
            if self.named[i] == self.screened_target:
                strongest = self.screener.departed
        for i in range(self.named.shape[0]):
            for slot in range(self.layers[self.named[i]].awake):
                note_peak(&strongest, &self.layers[self.named[i]], slot)
        units[0], units[1] = strongest.units[0], strongest.units[1]
