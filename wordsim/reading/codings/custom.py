"""Codings that users give as functions. A model file holds only data: it keeps a checksum of them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Ints, Singles
from wordsim._core.parallel import checkpoint
from wordsim._core.storage import State
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.phonology import Coded, Place, Pronunciation, shown
from wordsim.reading.codings.units import SoundUnits, SymbolStrings, numbered, unit_lists

Coder = Callable[[Any], ArrayLike]

# Stands for a function among the parameters of a model file.
DETACHED = "function"
# Outputs times rivals that are compared at once.
COMPARISONS = 4_000_000


def detached(side: str) -> InputError:
    return InputError(
        f"this reader codes its {side} with a function of your own, which a model file cannot hold. "
        f"Give the function back with reader.attach({side}=...)"
    )


class FunctionUnits(SoundUnits):
    """A function from a spelling, or a tuple of phonemes, to a row of 0 and 1.

    Nothing says which strings the function can code, so an output is read as one of the training
    lexicon's pronunciations.
    """

    def __init__(
        self, side: str, function: Coder | None, lexicon: Lexicon, units: int, checksum: int
    ) -> None:
        self.side, self.function, self.lexicon = side, function, lexicon
        self.units, self.checksum = checks.whole("units", units, 1, limits.LAYER_UNITS), checksum
        self.inventory = lexicon.inventory

    @classmethod
    def around(cls, side: str, function: Coder, lexicon: Lexicon) -> Self:
        sequences = lexicon.sequences("letters" if side == "spelling" else "phonemes")
        coding = cls(side, function, lexicon, len(_pattern(side, function, sequences, 0, numbered)), 0)
        coded = coding.coded(sequences)
        coding.checksum = crc32(coded.codes.tobytes() + coded.offsets.tobytes())
        return coding

    def attached(self, function: Coder) -> Self:
        """This coding with its function back, if that codes the training lexicon as it did before."""
        coding = self.around(self.side, function, self.lexicon)
        if (coding.units, coding.checksum) != (self.units, self.checksum):
            raise InputError(
                f"this {self.side} function gives other patterns than the reader was trained on. "
                "Attach the function that it was trained with"
            )
        return coding

    def coded(self, sequences: SymbolStrings, place: Place = numbered) -> Coded:
        if self.function is None:
            raise detached(self.side)
        lists: list[list[int]] = [[] for _ in sequences]
        for row in filter(sequences.__getitem__, range(len(sequences))):
            checkpoint()
            pattern = _pattern(self.side, self.function, sequences, row, place)
            if len(pattern) != self.units:
                raise InputError(
                    f"{place(row)}: the {self.side} function gives {len(pattern)} units for "
                    f"{shown(sequences[row])}, but {self.units} for the lexicon's first word"
                )
            lists[row] = np.flatnonzero(pattern).tolist()
        return unit_lists(lists)

    def correct(self, outputs: Singles, targets: Coded) -> Flags:
        """Whether the target fits better than every other pattern of the training lexicon."""
        costs, wanted = 1 - 2 * outputs.astype(float), self.patterns(targets)
        beats_all = np.ones(len(outputs), bool)
        for rivals in self._patterns[self._ranked(outputs, self._patterns, 2).T]:
            beats_all &= ((costs * (wanted - rivals)).sum(axis=1) < 0) | (wanted == rivals).all(axis=1)
        return beats_all

    def read(self, outputs: Singles, words: Sequence[str], n: int) -> list[list[Pronunciation]]:
        pronunciations, patterns = self._rivals
        return [[pronunciations[at] for at in row] for row in self._ranked(outputs, patterns, n).tolist()]

    @cached_property
    def _rivals(self) -> tuple[list[Pronunciation], Singles]:
        distinct = list(dict.fromkeys(self.lexicon.phonemes or ()))
        return distinct, self.encode(distinct).astype(np.float32)

    @cached_property
    def _patterns(self) -> Singles:
        return np.unique(self._rivals[1], axis=0)

    @staticmethod
    def _ranked(outputs: Singles, patterns: Singles, n: int) -> Ints:
        """For each output, the `n` patterns that fit it best."""
        ranked = []
        for part in np.array_split(outputs, len(outputs) * len(patterns) // COMPARISONS + 1):
            checkpoint()
            costs, best = (1 - 2 * part) @ patterns.T, []
            for _ in range(min(n, len(patterns))):
                best.append(costs.argmin(axis=1))
                costs[np.arange(len(costs)), best[-1]] = np.inf
            ranked.append(np.column_stack(best))
        return np.concatenate(ranked)

    def to_state(self) -> State:
        return {"side": self.side, "units": self.units, "checksum": self.checksum}

    @classmethod
    def from_state(cls, state: State, lexicon: Lexicon) -> Self:
        side = checks.choice("side", state["side"], ("spelling", "sound"))
        return cls(side, None, lexicon, state["units"], checks.whole("checksum", state["checksum"]))


def _pattern(side: str, function: Coder, sequences: SymbolStrings, row: int, place: Place) -> Flags:
    try:
        pattern = np.asarray(function(sequences[row]))
    # The function is the user's, and may fail in any way.
    except Exception as error:
        raise InputError(
            f"{place(row)}: the {side} function cannot code {shown(sequences[row])} ({error!r})"
        ) from error
    if pattern.ndim != 1 or pattern.dtype.kind not in "biuf" or ((pattern != 0) & (pattern != 1)).any():
        raise InputError(
            f"{place(row)}: the {side} function must give a flat row of 0 and 1, "
            f"and for {shown(sequences[row])} it does not"
        )
    return pattern.astype(bool)
