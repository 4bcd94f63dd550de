"""Pseudowords, drawn from a model without replacement.

Think of drawing strings at a steady rate, and of the time at which each is first drawn. The strings in order
of those times are a draw without replacement. The times can be worked out from the top of the tree of
beginnings, so no string is drawn twice, and the work grows with the number of different strings.
(This is the Gumbel top-k method of Kool, van Hoof & Welling, 2019, in terms of waiting times.)
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from wordsim._core.arrays import Doubles, Floats, Ints, Ints32
from wordsim._core.parallel import checkpoint
from wordsim._core.randomness import stream
from wordsim.errors import InputError
from wordsim.networks import Sequences
from wordsim.phonotactics import steps
from wordsim.phonotactics.forms import Form
from wordsim.phonotactics.real_words import RealWords

# Beginnings tried for each pseudoword found, after which the search is given up.
PATIENCE = 300_000
# Activations held at once.
BATCH_VALUES = 60_000
# The search adds log probabilities in its own order, so it leaves the last word on a bound to the scores.
ROUNDING = 1e-3
TINY = 1e-300


@dataclass(frozen=True, kw_only=True)
class Source:
    """What drawing needs of a model."""

    step: Callable[[NDArray[Any] | None, Ints32], tuple[NDArray[Any], Floats]]
    scores: Callable[[Sequences], dict[str, Floats]]
    inventory: tuple[str, ...]
    form: str
    real_words: RealWords

    @property
    def batch(self) -> int:
        """How many sequences to advance at once."""
        return max(32, BATCH_VALUES // (len(self.inventory) + 1))

    def decode(self, sequences: Sequences) -> list[Form]:
        return steps.decode(sequences, self.inventory, self.form)


@dataclass(frozen=True, kw_only=True)
class Quota:
    count: int
    seed: int
    shortest: int
    longest: int
    least_log_probability: float
    most_log_probability: float
    temperature: float


@dataclass(frozen=True, kw_only=True)
class _Beginnings:
    """Beginnings of one length, a row each. `codes` start with the boundary."""

    codes: Ints32
    keys: NDArray[np.uint64]
    times: Doubles
    # How often each is drawn, which is its probability unless there is a temperature.
    rates: Doubles
    log_probabilities: Doubles
    contexts: NDArray[Any] | None
    context_rows: Ints


def generate(source: Source, quota: Quota) -> tuple[list[Form], dict[str, NDArray[Any]]]:
    """Return new forms and their scores. Leaving the others out keeps the model's own odds among them."""
    forms: list[Form] = []
    parts = []
    searched, horizon = -1.0, 2.0 * quota.count + 16
    while True:
        search = _Search(source, quota, horizon)
        drawn = search.strings_after(searched)
        drawn_forms = source.decode(drawn)
        new = np.flatnonzero([form not in source.real_words for form in drawn_forms])
        scores = {"length": steps.lengths(drawn)[new], **source.scores(steps.take(drawn, new))}
        found = scores["log_probability"]
        within = (found >= quota.least_log_probability) & (found <= quota.most_log_probability)
        kept = np.flatnonzero(within)[: quota.count - len(forms)]
        forms += map(drawn_forms.__getitem__, new[kept].tolist())
        parts.append({name: values[kept] for name, values in scores.items()})
        if len(forms) == quota.count:
            return forms, {name: np.concatenate([part[name] for part in parts]) for name in scores}
        if search.next_time > 1 / TINY or search.tried > PATIENCE * (len(forms) + 1):
            why = "the model allows no more" if search.next_time > 1 / TINY else "more are too rarely drawn"
            raise InputError(
                f"found only {len(forms):,} of {quota.count:,} pseudowords: {why}. Ask for fewer, widen "
                "the bounds on length and log probability, or raise temperature to reach improbable forms"
            )
        # New strings come ever more slowly, so time has to grow faster than the number wanted.
        growth = min(max((quota.count / (len(forms) + 1)) ** 2, 2), 6)
        searched, horizon = horizon, max(horizon * growth, search.next_time)


class _Search:
    """Finds the strings that are first drawn up to the time `horizon`."""

    def __init__(self, source: Source, quota: Quota, horizon: float) -> None:
        self.source, self.quota, self.horizon = source, quota, horizon
        self.tried, self.next_time = 0, np.inf
        random = stream(quota.seed, "pseudowords")
        self.symbol_keys = random.randint(2**64, size=len(source.inventory) + 1, dtype=np.uint64)

    def strings_after(self, start: float) -> Sequences:
        """Those that are first drawn after `start`, in order of time."""
        root = _Beginnings(
            codes=np.zeros((1, 1), np.int32),
            keys=np.zeros(1, np.uint64),
            times=np.zeros(1),
            rates=np.ones(1),
            log_probabilities=np.zeros(1),
            contexts=None,
            context_rows=np.zeros(1, np.int64),
        )
        codes, lengths, times = [np.zeros(0, np.int32)], [np.zeros(0, np.int64)], [np.zeros(0)]
        waiting = [root]
        while waiting:
            checkpoint()
            beginnings = waiting.pop()
            end_times, longer = self._successors(beginnings)
            ended = (end_times > start) & (end_times <= self.horizon)
            codes.append(beginnings.codes[ended, 1:].ravel())
            lengths.append(np.full(ended.sum(), beginnings.codes.shape[1] - 1))
            times.append(end_times[ended])
            waiting += longer
        strings = steps.from_lengths(np.concatenate(codes), np.concatenate(lengths))
        return steps.take(strings, np.argsort(np.concatenate(times), kind="stable"))

    def _successors(self, beginnings: _Beginnings) -> tuple[Doubles, Iterator[_Beginnings]]:
        """When each beginning first ends there, and those one symbol longer that come by the horizon."""
        quota, length = self.quota, beginnings.codes.shape[1] - 1
        self.tried += len(beginnings.keys)
        earlier = None if beginnings.contexts is None else beginnings.contexts[beginnings.context_rows]
        contexts, activations = self.source.step(earlier, beginnings.codes[:, -1])
        shares = probabilities = _shares(activations.astype(np.float64))
        if quota.temperature != 1:
            shares = _shares((shares / shares.max(axis=1, keepdims=True)) ** (1 / quota.temperature))

        # A string's luck depends on the seed and on itself, so a longer search finds the same times again.
        keys = hash_array((beginnings.keys[:, None] + self.symbol_keys).ravel()).reshape(shares.shape)
        waits = -np.log(((keys >> np.uint64(12)).view(np.int64) + 0.5) * 2.0**-52) / shares
        # The quickest successor is the one with which the beginning was first drawn.
        waits -= waits.min(axis=1, keepdims=True)
        with np.errstate(over="ignore"):
            times = beginnings.times[:, None] + waits / beginnings.rates[:, None]

        with np.errstate(over="ignore"):
            least = np.exp(quota.least_log_probability - ROUNDING - beginnings.log_probabilities)
            most = np.exp(quota.most_log_probability + ROUNDING - beginnings.log_probabilities)
        wanted = probabilities >= least[:, None]
        wanted[:, 0] &= (probabilities[:, 0] <= most) & (length >= quota.shortest)
        wanted[:, 1:] &= length < quota.longest
        times[~wanted] = np.inf
        late = times > self.horizon
        self.next_time = min(self.next_time, np.where(late, times, np.inf).min())
        late[:, 0] = True
        all_rows, all_symbols = np.nonzero(~late)

        def in_batches() -> Iterator[_Beginnings]:
            for first in range(0, len(all_rows), self.source.batch):
                rows, symbols = (each[first : first + self.source.batch] for each in (all_rows, all_symbols))
                yield _Beginnings(
                    codes=np.column_stack([beginnings.codes[rows], symbols.astype(np.int32)]),
                    keys=keys[rows, symbols],
                    times=times[rows, symbols],
                    rates=np.maximum(beginnings.rates[rows] * shares[rows, symbols], TINY),
                    log_probabilities=beginnings.log_probabilities[rows]
                    + np.log(probabilities[rows, symbols]),
                    contexts=contexts,
                    context_rows=rows,
                )

        return times[:, 0], in_batches()


def _shares(weights: Doubles) -> Doubles:
    shares: Doubles = np.maximum(weights / weights.sum(axis=1, keepdims=True), TINY)
    return shares
