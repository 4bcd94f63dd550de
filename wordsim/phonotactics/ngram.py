"""The baseline: n-gram counts with Witten-Bell smoothing."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim._core.parallel import checkpoint
from wordsim._core.storage import State
from wordsim.lexicons import Items, Lexicon
from wordsim.lexicons.lexicon import FORMS
from wordsim.models import Trainable
from wordsim.networks import Sequences
from wordsim.phonotactics import steps
from wordsim.phonotactics.predictor import Predictor, Reals, lexicon_of, symbol_list
from wordsim.phonotactics.steps import Integers
from wordsim.phonotactics.weighting import check_weighting, presentations

# Steps looked up at once.
CHUNK = 200_000


@dataclass(frozen=True)
class _Level:
    """The counts after all contexts of one length.

    A context's key is the number of its shorter context × symbols + its oldest symbol, and an n-gram's is
    the number of its context × symbols + its successor. The values end with an entry for unseen keys.
    """

    contexts: Integers
    grams: Integers
    share: Reals
    backoff: Reals


@dataclass(eq=False)
class NGramModel(Trainable, Predictor):
    """Predicts each symbol from the `order` - 1 before it. `seed` matters only to `generate`."""

    kind = "ngram"

    order: int = 3
    _: KW_ONLY
    form: str = "phonemes"
    extra_symbols: Sequence[str] = ()
    weighting: str = "none"
    max_presentations: int | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        checks.whole("order", self.order, 1, 20)
        checks.choice("form", self.form, FORMS)
        self.__dict__["extra_symbols"] = symbol_list("extra_symbols", self.extra_symbols, self.form)
        check_weighting(self.weighting, self.max_presentations)
        checks.whole("seed", self.seed)

    def as_lexicon(self, words: Items) -> Lexicon:
        return lexicon_of(words, self.form)

    def _start(self, words: Lexicon) -> None:
        coded, inventory = words.coded(self.form), self._inventory(words)
        sequences, size = steps.recoded(coded, inventory), len(inventory) + 1
        times = presentations(words, words, self.weighting, self.max_presentations)
        weights, targets = np.repeat(times, steps.counts(sequences)), steps.targets(sequences)
        levels, numbers = [], np.zeros(len(targets), np.int64)
        for oldest in self._histories(sequences).T:
            checkpoint()
            contexts, numbers = np.unique(numbers * size + oldest, return_inverse=True)
            grams, gram_numbers = np.unique(numbers * size + targets, return_inverse=True)
            kinds = np.bincount(grams // size)
            total = np.bincount(numbers, weights) + kinds
            share = np.bincount(gram_numbers, weights) / total[grams // size]
            levels.append(_Level(contexts, grams, np.append(share, 0), np.append(kinds / total, 1)))
        self._levels = levels

    def to_state(self) -> State:
        # Counting again is exact and quick, so the lexicon is all that a file needs.
        return {"parameters": self.parameters, "lexicon": self.lexicon_.to_state()}

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(**state["parameters"]).fit(Lexicon.from_state(state["lexicon"]))

    def _histories(self, sequences: Sequences) -> NDArray[np.int32]:
        """Column k holds the symbol k places before each step's successor. Column 0 is the empty context."""
        inputs, positions = steps.inputs(sequences), steps.positions(sequences)
        histories = np.zeros((len(inputs), self.order), np.int32)
        for back in range(1, self.order):
            histories[:, back] = np.roll(inputs, back - 1) * (positions >= back)
        return histories

    def _contexts(self, histories: NDArray[np.int32]) -> Integers:
        """For each level, the number of each step's context, or the number past the last if it is unseen."""
        found = [np.zeros(len(histories), np.int64)]
        for level, oldest in zip(self._levels[1:], histories.T[1:], strict=True):
            found.append(_find(level.contexts, found[-1] * len(self.symbols_) + oldest))
        return np.array(found)

    def _probabilities(self, contexts: Integers, successors: NDArray[np.integer]) -> Reals:
        checkpoint()
        size = len(self.symbols_)
        probability: Reals = np.array(1 / size)
        for level, numbers in zip(self._levels, contexts, strict=True):
            seen = level.share[_find(level.grams, numbers * size + successors)]
            probability = seen + level.backoff[numbers] * probability
        return probability

    def _distributions(self, histories: NDArray[np.int32]) -> Reals:
        contexts = self._contexts(histories)
        # Steps that agree in their longest known context share a distribution.
        longest = np.zeros(len(histories), np.int64)
        for length, (level, numbers) in enumerate(zip(self._levels, contexts, strict=True)):
            longest = np.where(numbers < len(level.contexts), numbers * self.order + length, longest)
        _, first, inverse = np.unique(longest, return_index=True, return_inverse=True)
        return self._probabilities(contexts[:, first, None], np.arange(len(self.symbols_)))[inverse]

    def _predict(self, sequences: Sequences) -> Reals:
        return self._distributions(self._histories(sequences))

    def _targets(self, sequences: Sequences) -> tuple[Reals, Reals]:
        histories, targets = self._histories(sequences), steps.targets(sequences)
        probability = np.empty(len(targets))
        for start in range(0, len(targets), CHUNK):
            chunk = slice(start, start + CHUNK)
            probability[chunk] = self._probabilities(self._contexts(histories[chunk]), targets[chunk])
        return probability, probability

    def _step(self, context: NDArray[Any] | None, symbols: NDArray[np.int32]) -> tuple[NDArray[Any], Reals]:
        histories = np.zeros((len(symbols), self.order), np.int32)
        histories[:, 1:2] = symbols[:, None]
        if context is not None:
            histories[:, 2:] = context[:, 1:-1]
        return histories, self._distributions(histories)


def _find(keys: Integers, wanted: Integers) -> Integers:
    """The position of each wanted key among the sorted `keys`, or their count if it is not there."""
    if keys[-1] < 4 * wanted.size:
        # With this many look-ups, a table is several times quicker than bisection.
        table = np.full(keys[-1] + 2, len(keys))
        table[keys] = np.arange(len(keys))
        return table.take(wanted, mode="clip")
    found = np.searchsorted(keys, wanted)
    return np.where(keys.take(found, mode="clip") == wanted, found, len(keys))
