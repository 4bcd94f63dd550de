"""Trials of perception: what the network is shown or told and when, and what it answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wordsim._core import checks, randomness
from wordsim._core.arrays import Doubles, Flags, Ints, Ints32
from wordsim.errors import warn
from wordsim.neighbors.codings import FormCoding, FormUnits
from wordsim.neighbors.dynamics import Dynamics
from wordsim.networks.interactive import Input, Interactive, Run, Threshold
from wordsim.phonology import Coded

# The activation at which the unit "nonword" responds. Its speed is set by its input.
NONWORD_THRESHOLD = 0.7
# By default, time courses go on for this many cycles once the item is all there.
CYCLES_SEEN, CYCLES_HEARD = 60, 90
# Inputs are made for about this many letters or phonemes at a time, which bounds their memory.
BATCH_SYMBOLS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Answers:
    """For each trial: the word unit that responded or -1, its time or NaN, and `Run.strongest`."""

    winners: Ints32
    cycles: Doubles
    strongest: Ints32
    said_nonword: Flags


@dataclass(frozen=True, kw_only=True)
class Presentation:
    """Targets for a network, each after its prime if it has one. An empty string is not presented."""

    network: Interactive
    coding: FormCoding
    dynamics: Dynamics
    spoken: bool
    seed: int
    targets: Coded
    primes: Coded | None = None

    def __len__(self) -> int:
        return len(self.targets)

    def answers(self, *, deciding: bool, jobs: int | None) -> Answers:
        """Run until a word reaches the threshold or, when `deciding`, until the unit "nonword" does."""
        rules = [Threshold("words", self.dynamics.threshold)]
        if deciding:
            rules.append(Threshold("nonword", NONWORD_THRESHOLD, naming="words"))
        runs = [
            batch._run(batch.ends + self.dynamics.time_limit, deciding=deciding, until=rules, jobs=jobs)
            for batch in self._batches()
        ]
        cycles = np.concatenate([run.cycles for run in runs]) - self.onsets
        cycles[self.targets.lengths == 0] = np.nan
        if (early := cycles < 0).any():
            warn(
                f"{early.sum():,} of {len(self):,} items get no response, as their primes were recognised "
                "first. A masked prime needs fewer prime_cycles"
            )
            cycles[early] = np.nan
        return Answers(
            winners=np.where(np.isnan(cycles), -1, np.concatenate([run.winners for run in runs])),
            cycles=cycles,
            strongest=np.concatenate([run.strongest for run in runs]),
            said_nonword=np.concatenate([run.rules for run in runs]) > 0,
        )

    def activity(self, cycles: int, jobs: int | None) -> Doubles:
        """The words' summed output, averaged up to `cycles` after `ends`."""
        runs = [batch._run(batch.ends + cycles, jobs=jobs) for batch in self._batches()]
        return np.where(self.targets.lengths, np.concatenate([run.activity["words"] for run in runs]), np.nan)

    def traces(self, units: Ints, cycles: int | None, jobs: int | None = None) -> Doubles:
        """The activations of word units, as [trial, cycle, unit]."""
        if cycles is None:
            cycles = int(self.completions.max(initial=0)) + (CYCLES_HEARD if self.spoken else CYCLES_SEEN)
        return self._run(checks.whole("cycles", cycles, 1), record={"words": units}, jobs=jobs).traces

    @cached_property
    def onsets(self) -> Ints:
        """The number of cycles before each target."""
        if self.primes is None:
            return np.zeros(len(self), np.int64)
        return np.where(self.primes.lengths, self.dynamics.prime_cycles, 0).astype(np.int64)

    @property
    def completions(self) -> Ints:
        """The number of cycles before each target is all there."""
        return self.onsets + self.spoken * self.dynamics.phoneme_gap * self.targets.lengths

    @property
    def ends(self) -> Ints:
        """The cycle from which the time limit counts: that of the last input, unless the input stays on."""
        return self.completions + self.spoken * self.dynamics.phoneme_duration

    def form_inputs(self) -> list[Input]:
        """The input to the form units."""
        found, prime_cycles = self.coding.units_of(self.targets), self.dynamics.prime_cycles
        first, last = (1 + self.onsets).take(found.rows), None
        if self.spoken:
            first += self.dynamics.phoneme_gap * found.positions
            if self.dynamics.phoneme_duration:
                last = first + self.dynamics.phoneme_duration - 1
        targets = self._input(self.targets, found, first, last)
        if self.primes is None or not prime_cycles:
            return [targets]
        found = self.coding.units_of(self.primes)
        # A spoken prime is compressed to fit its time.
        delays = self.spoken * found.positions * prime_cycles // (self.primes.lengths + 1).take(found.rows)
        return [self._input(self.primes, found, 1 + delays, prime_cycles), targets]

    def nonword_input(self) -> Input:
        """The input that sets the deadline of a decision. It starts once the target is all there."""
        trials = np.flatnonzero(self.targets.lengths)
        by_length = self.coding.by_length(self.targets.lengths[trials], self.dynamics.nonword_exponent)
        strengths = self.dynamics.nonword_input * by_length
        return Input("nonword", 0, strengths, 1 + self.completions[trials], trial=trials)

    def _input(self, strings: Coded, found: FormUnits, first: ArrayLike, last: ArrayLike | None) -> Input:
        intake = self.coding.by_length(strings.lengths, self.dynamics.intake_exponent)
        strengths = (self.dynamics.input_strength * intake).take(found.rows)
        if self.dynamics.end_emphasis != 1:
            strengths[found.positions == strings.lengths.take(found.rows)] *= self.dynamics.end_emphasis
        return Input("form", found.units, strengths + self.dynamics.form_threshold, first, last, found.rows)

    def _run(self, cycles: Ints | int, *, deciding: bool = False, **options: Any) -> Run:
        inputs = [*self.form_inputs(), *([self.nonword_input()] if deciding else [])]
        return self.network.run(inputs, cycles, trials=len(self), seed=self.seed, **options)

    def _batches(self) -> Iterator["Presentation"]:
        symbols = self.targets.offsets + (0 if self.primes is None else self.primes.offsets)
        if symbols[-1] <= BATCH_SYMBOLS:
            yield self
            return
        edges = [*np.searchsorted(symbols, np.arange(0, symbols[-1], BATCH_SYMBOLS)), len(self)]
        seeds = randomness.stream(self.seed, "batches").randint(0, 2**62, len(edges) - 1, np.int64)
        for (start, stop), seed in zip(pairwise(edges), seeds.tolist(), strict=True):
            rows = np.arange(start, stop)
            primes = None if self.primes is None else self.primes.take(rows)
            yield replace(self, targets=self.targets.take(rows), primes=primes, seed=seed)
