"""Trials of perception: what the network is shown or told and when, and what it answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from wordsim._core.arrays import Doubles, Ints
from wordsim.neighbors.codings import FormCoding, FormUnits
from wordsim.neighbors.dynamics import Dynamics
from wordsim.neighbors.wiring import by_length
from wordsim.networks.interactive import Input, Threshold
from wordsim.phonology import Coded

# The activation at which the unit "nonword" responds. Its speed is set by its input.
NONWORD_THRESHOLD = 0.7
# The position of that rule among `decision_rules`.
NONWORD_RULE = 1


@dataclass(frozen=True, kw_only=True)
class Presentation:
    """Targets, each after its prime if it has one. An empty string is not presented."""

    coding: FormCoding
    dynamics: Dynamics
    spoken: bool
    targets: Coded
    primes: Coded | None = None
    prime_cycles: int = 0

    def __len__(self) -> int:
        return len(self.targets)

    @cached_property
    def onsets(self) -> Ints:
        """The number of cycles before each target."""
        if self.primes is None:
            return np.zeros(len(self), np.int64)
        return self.prime_cycles * (self.primes.lengths > 0).astype(np.int64)

    @property
    def completions(self) -> Ints:
        """The number of cycles before each target is all there."""
        return self.onsets + self.spoken * self.dynamics.phoneme_gap * self.targets.lengths

    @property
    def ends(self) -> Ints:
        """The cycle from which the time limit counts: the last of a spoken input. Print stays on."""
        return self.completions + self.spoken * self.dynamics.phoneme_duration

    def form_inputs(self) -> list[Input]:
        """The input to the form units."""
        found = self.coding.units_of(self.targets)
        first, last = 1 + self.onsets.take(found.rows), None
        if self.spoken:
            first += self.dynamics.phoneme_gap * found.positions
            last = first + self.dynamics.phoneme_duration - 1
        targets = self._input(self.targets, found, first, last)
        if self.primes is None or not self.prime_cycles:
            return [targets]
        found = self.coding.units_of(self.primes)
        # A spoken prime is compressed to fit its time.
        delays = (
            found.positions * self.prime_cycles // (self.primes.lengths + 1)[found.rows] if self.spoken else 0
        )
        return [self._input(self.primes, found, 1 + delays, self.prime_cycles), targets]

    def nonword_input(self) -> Input:
        """The input that sets the deadline of a decision. It starts once the target is all there."""
        trials = np.flatnonzero(self.targets.lengths)
        dynamics = self.dynamics
        strengths = dynamics.nonword_input * self._intake(self.targets)[trials]
        return Input("nonword", 0, strengths, 1 + self.completions[trials], trial=trials)

    def _intake(self, strings: Coded) -> Doubles:
        return by_length(strings.lengths, self.dynamics.intake_exponent)

    def _input(self, strings: Coded, found: FormUnits, first: ArrayLike, last: ArrayLike | None) -> Input:
        strengths = self.dynamics.input_strength * self._intake(strings) - self.dynamics.form_bias
        return Input("form", found.units, strengths.take(found.rows), first, last, found.rows)


def decision_rules(dynamics: Dynamics) -> list[Threshold]:
    """A word reaches its threshold, or else the unit "nonword" does."""
    return [Threshold("words", dynamics.threshold), Threshold("nonword", NONWORD_THRESHOLD, naming="words")]
