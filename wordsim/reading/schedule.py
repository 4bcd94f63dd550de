"""Which words a reader is shown in each epoch, and how often it has seen each."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Ints
from wordsim._core.randomness import stream
from wordsim._core.storage import State, stored_array
from wordsim.errors import InputError

# For a lexicon of fewer words than this, the orders of so many epochs are drawn together.
SHORT_EPOCH, EPOCHS_DRAWN_TOGETHER = 10_000, 32


class WordSchedule:
    """Gives the rows of a lexicon to present in an epoch, from that epoch's number and the seed alone.

    A word is shown `presentations` times an epoch on average, once its `entry_epochs` are done. Until
    `equal_by` epochs are done, a late word is shown so much more often that it makes up for its wait.
    """

    def __init__(
        self,
        words: Sequence[str],
        presentations: Doubles,
        entry_epochs: Ints,
        equal_by: int | None,
        seed: int,
    ) -> None:
        if equal_by is not None and entry_epochs.max() >= equal_by:
            raise InputError(
                f"a word that enters after {entry_epochs.max()} epochs cannot catch up by "
                f"equal_exposure_by={equal_by}"
            )
        self.words, self._presentations, self._entry_epochs = words, presentations, entry_epochs
        self._equal_by, self._seed = equal_by or 0, seed

    def __call__(self, epoch: int) -> Ints:
        expected = self._presentations * (self._entry_epochs <= epoch)
        if epoch < self._equal_by:
            expected *= self._equal_by / (self._equal_by - self._entry_epochs)
        draws, certain = stream(self._seed, "words", epoch), expected.astype(np.int64)
        showings = certain + (draws.random_sample(len(expected)) < expected - certain)
        return draws.permutation(np.arange(len(expected)).repeat(showings))

    def orders(self, epochs: range, showings: Ints) -> Iterator[Ints]:
        """The order of each of these epochs. Each word's presentations are added to `showings`."""
        # Every epoch pushes this code out of the processor's caches, so it runs in batches.
        together = EPOCHS_DRAWN_TOGETHER if len(self.words) < SHORT_EPOCH else 1
        for start in range(0, len(epochs), together):
            orders = list(map(self, epochs[start : start + together]))
            showings += np.bincount(np.concatenate(orders), minlength=len(showings))
            yield from orders


class Exposures:
    """How often each spelling has been presented. It never changes: `plus` gives a new count."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts

    def plus(self, spellings: Sequence[str], showings: Ints) -> "Exposures":
        counts = dict(self.counts)
        for spelling, count in zip(spellings, showings.tolist(), strict=True):
            counts[spelling] = counts.get(spelling, 0) + count
        return Exposures(counts)

    def to_state(self) -> State:
        spellings = sorted(self.counts)
        return {"words": spellings, "counts": np.array([self.counts[word] for word in spellings], np.int64)}

    @classmethod
    def from_state(cls, state: State) -> "Exposures":
        counts = stored_array(state, "counts", np.int64, [len(state["words"])])
        checks.whole("each count of exposures", int(counts.min(initial=0)))
        return cls(dict(zip(map(str, state["words"]), counts.tolist(), strict=True)))
