"""N-gram counts, smoothed by Witten and Bell's method or by Kneser and Ney's."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim._core.arrays import Floats, Ints, Ints32
from wordsim._core.parallel import checkpoint
from wordsim.lexicons import Lexicon
from wordsim.networks import Sequences
from wordsim.phonotactics import steps
from wordsim.phonotactics.average import AveragedModel
from wordsim.phonotactics.counting import CountingModel
from wordsim.phonotactics.predictor import Predictor
from wordsim.phonotactics.weighting import check_weighting, presentations

SMOOTHINGS = ("witten-bell", "kneser-ney")
# Steps looked up at once.
CHUNK = 200_000
# What is taken from n-grams seen once, twice and more often, where too few are that rare to estimate it.
USUAL_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass(frozen=True)
class _Level:
    """After the contexts of one length, probability = share + backoff × that after the shorter context.

    A context's key is the number of its shorter context × symbols + its oldest symbol, and an n-gram's is
    the number of its context × symbols + its successor. The values end with an entry for unseen keys.
    """

    contexts: Ints
    grams: Ints
    share: Floats
    backoff: Floats


@dataclass(eq=False)
class NGramModel(CountingModel, Predictor):
    """Predicts each symbol from the few before it. It scores and generates as the networks do.

    Parameters
    ----------
    order : int
        2 is a bigram and 3 a trigram.
    smoothing : {"witten-bell", "kneser-ney"}
        Both interpolate with shorter contexts. The second is Chen and Goodman's, with three discounts.
    form, extra_symbols, weighting, max_presentations
        As for `PhonotacticModel`. A word counts as often as a network would be shown it.
    seed : int
        Matters only to the drawing of pseudowords.

    Examples
    --------
    >>> import wordsim as ws
    >>> train, test = ws.phonotactics.split_lexicon(ws.lexicons.dutch())
    >>> NGramModel(4, smoothing="kneser-ney").fit(train).loss(test) < NGramModel(4).fit(train).loss(test)
    True
    """

    kind = "ngram"

    order: int = 3
    _: KW_ONLY
    smoothing: str = "witten-bell"
    max_presentations: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.whole("order", self.order, 1, 50)
        checks.choice("smoothing", self.smoothing, SMOOTHINGS)
        check_weighting(self.weighting, self.max_presentations)

    @classmethod
    def average(cls, members: Iterable[Self]) -> AveragedModel:
        return AveragedModel(members)

    def _count(self, words: Lexicon) -> None:
        sequences, size = self._coded(words), len(self.symbols_)
        times = presentations(words, words, self.weighting_, self.max_presentations)
        weights, targets = np.repeat(times, steps.counts(sequences)), steps.targets(sequences)
        positions = steps.positions(sequences)
        keys, gram_numbers, numbers = [], [], np.zeros(len(targets), np.int64)
        for oldest in self._histories(sequences).T:
            checkpoint()
            contexts, numbers = _numbered(numbers * size + oldest)
            grams, of_steps = _numbered(numbers * size + targets)
            keys.append((contexts, grams))
            gram_numbers.append(of_steps)
        self._levels = []
        for length, (contexts, grams) in enumerate(keys):
            if self.smoothing == "witten-bell":
                share, backoff = _witten_bell(grams // size, np.bincount(gram_numbers[length], weights))
            else:
                counts = _kneser_ney_counts(
                    gram_numbers[length : length + 2], weights, positions + 1 - length
                )
                share, backoff = _kneser_ney(grams // size, counts)
            self._levels.append(_Level(contexts, grams, np.append(share, 0), np.append(backoff, 1)))

    @property
    def _context_width(self) -> int:
        return self.order

    def _histories(self, sequences: Sequences) -> Ints32:
        """Column k holds the symbol k places before each step's successor. Column 0 is the empty context."""
        inputs, positions = steps.inputs(sequences), steps.positions(sequences)
        histories = np.zeros((len(inputs), self.order), np.int32)
        for back in range(1, self.order):
            histories[:, back] = np.roll(inputs, back - 1) * (positions >= back)
        return histories

    def _contexts(self, histories: Ints32) -> Ints:
        """For each level, the number of each step's context, or the number past the last if it is unseen."""
        found = [np.zeros(len(histories), np.int64)]
        for level, oldest in zip(self._levels[1:], histories.T[1:], strict=True):
            found.append(_find(level.contexts, found[-1] * len(self.symbols_) + oldest))
        return np.array(found)

    def _probabilities(self, contexts: Ints, successors: NDArray[np.integer]) -> Floats:
        checkpoint()
        size = len(self.symbols_)
        probability: Floats = np.array(1 / size)
        for level, numbers in zip(self._levels, contexts, strict=True):
            seen = level.share[_find(level.grams, numbers * size + successors)]
            probability = seen + level.backoff[numbers] * probability
        return probability

    def _distributions(self, histories: Ints32) -> Floats:
        contexts = self._contexts(histories)
        # Steps that agree in their longest known context share a distribution.
        longest = np.zeros(len(histories), np.int64)
        for length, (level, numbers) in enumerate(zip(self._levels, contexts, strict=True)):
            longest = np.where(numbers < len(level.contexts), numbers * self.order + length, longest)
        _, first, inverse = np.unique(longest, return_index=True, return_inverse=True)
        return self._probabilities(contexts[:, first, None], np.arange(len(self.symbols_)))[inverse]

    def _predict(self, sequences: Sequences) -> Floats:
        return self._distributions(self._histories(sequences))

    def _targets(self, sequences: Sequences) -> tuple[Floats, Floats]:
        histories, targets = self._histories(sequences), steps.targets(sequences)
        probability = np.empty(len(targets))
        for start in range(0, len(targets), CHUNK):
            chunk = slice(start, start + CHUNK)
            probability[chunk] = self._probabilities(self._contexts(histories[chunk]), targets[chunk])
        return probability, probability

    def _step(self, context: NDArray[Any] | None, symbols: Ints32) -> tuple[NDArray[Any], Floats]:
        histories = np.zeros((len(symbols), self.order), np.int32)
        histories[:, 1:2] = symbols[:, None]
        if context is not None:
            histories[:, 2:] = context[:, 1:-1]
        return histories, self._distributions(histories)


def _witten_bell(contexts: Ints, counts: NDArray[Any]) -> tuple[Floats, Floats]:
    """Each n-gram's share and each context's backoff. A new successor is as likely as new ones have been."""
    kinds = np.bincount(contexts)
    totals = np.bincount(contexts, counts) + kinds
    return counts / totals[contexts], kinds / totals


def _kneser_ney_counts(gram_numbers: list[Ints], weights: Ints, unused: Ints) -> Floats:
    """How many different symbols come before each n-gram, or its count if it is longest or opens a word.

    `gram_numbers` holds each step's n-gram, and then its longer one if there is any. `unused` is how many of
    the symbols before each step, the boundary among them, lie outside its context.
    """
    own, *longer = gram_numbers
    counts: NDArray[Any] = np.bincount(own, weights * (unused == 0 if longer else unused >= 0))
    if longer:
        shorter = np.full(longer[0].max() + 1, len(counts))
        shorter[longer[0][unused > 0]] = own[unused > 0]
        counts += np.bincount(shorter, minlength=len(counts) + 1)[:-1]
    return counts


def _kneser_ney(contexts: Ints, counts: Floats) -> tuple[Floats, Floats]:
    """Each n-gram's share and each context's backoff, which gets what the n-grams are discounted by."""
    rare, discounts = np.array([np.sum(counts == times) for times in (1, 2, 3, 4)]), np.array(USUAL_DISCOUNTS)
    if rare.all():
        times = np.arange(1, 4)
        estimates = times - (times + 1) * rare[0] / (rare[0] + 2 * rare[1]) * rare[1:] / rare[:-1]
        discounts = estimates if (estimates > 0).all() else discounts
    taken = np.append(0, discounts)[np.minimum(counts, 3).astype(np.int64)]
    totals = np.bincount(contexts, counts)
    backoff = np.divide(np.bincount(contexts, taken), totals, out=np.ones(len(totals)), where=totals > 0)
    return (counts - taken) / np.maximum(totals, 1)[contexts], backoff


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    """The different keys in order, and the position of each key among them."""
    numbers, different = pd.factorize(keys, sort=True)
    return np.asarray(different), numbers.astype(np.int64, copy=False)


def _find(keys: Ints, wanted: Ints) -> Ints:
    """The position of each wanted key among the sorted `keys`, or their count if it is not there."""
    if keys[-1] < 4 * wanted.size:
        # With this many look-ups, a table is several times quicker than bisection.
        table = np.full(keys[-1] + 2, len(keys))
        table[keys] = np.arange(len(keys))
        return table.take(wanted, mode="clip")
    found = np.searchsorted(keys, wanted)
    return np.where(keys.take(found, mode="clip") == wanted, found, len(keys))
