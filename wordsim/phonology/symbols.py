"""Sequences of letters or phonemes as flat arrays of integers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks, limits
from wordsim.errors import InputError, listing
from wordsim.tables import columns

Pronunciation = tuple[str, ...]
# Names rows, given by position, for a message: `ResolvedItems.place` is one.
Place = Callable[..., str]


@dataclass(frozen=True, eq=False)
class Coded:
    """Sequence i is `codes[offsets[i]:offsets[i + 1]]`, and a code is a position in `symbols`."""

    symbols: tuple[str, ...]
    codes: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def sums(self, values: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each sequence, how many of its codes are flagged in `values`."""
        return np.diff(np.concatenate([[0], np.cumsum(values)])[self.offsets])

    def take(self, rows: NDArray[np.int64]) -> "Coded":
        """The sequences at these positions."""
        offsets = np.concatenate([[0], np.cumsum(self.lengths[rows])])
        return Coded(self.symbols, self.codes[spans(self.offsets[rows], self.offsets[rows + 1])[1]], offsets)


def spans(starts: NDArray[np.int64], ends: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For ranges from `starts` to `ends`, laid end to end: the range that each number is in, and the number."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(sizes))[owners]


def place(where: Place | pd.DataFrame | None, row: int) -> str:
    return where(row) if callable(where) else columns.place(where, row)


def shown(sequence: Sequence[str]) -> str:
    """A spelling or a pronunciation, quoted and cut short for a message."""
    text = sequence if isinstance(sequence, str) else " ".join(sequence)
    return repr(text if len(text) <= 60 else text[:60] + "…")


def checked_lengths(
    sequences: Sequence[Sequence[str]], frame: Place | pd.DataFrame | None = None
) -> NDArray[np.int64]:
    """The length of each sequence, none of which may pass the limit."""
    lengths = np.fromiter(map(len, sequences), np.int64, len(sequences))
    if lengths.max(initial=0) > limits.WORD_LENGTH:
        row = int(lengths.argmax())
        what = f"{place(frame, row)}: the length of {shown(sequences[row])}"
        checks.within_limit(what, int(lengths[row]), limits.WORD_LENGTH)
    return lengths


def encode(
    sequences: Sequence[Sequence[str]], symbols: Sequence[str], frame: Place | pd.DataFrame | None = None
) -> Coded:
    """Code strings or tuples of symbols. Given their `frame`, errors name an item's file and line."""
    offsets = np.zeros(len(sequences) + 1, np.int64)
    np.cumsum(checked_lengths(sequences, frame), out=offsets[1:])
    numbers = {symbol: code for code, symbol in enumerate(symbols)}
    letters = set(map(type, sequences)) == {str}
    if letters and offsets[-1] > 200:
        text = "".join(sequences)  # type: ignore[arg-type]
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        table = np.full(int(points.max()) + 1, -1, np.int32)
        for symbol, code in numbers.items():
            if len(symbol) == 1 and ord(symbol) < len(table):
                table[ord(symbol)] = code
        codes = table[points]
    else:
        codes = np.fromiter(
            map(numbers.get, chain.from_iterable(sequences), repeat(-1)), np.int32, int(offsets[-1])
        )
    if codes.min(initial=0) < 0:
        position = int(codes.argmin())
        row = int(np.searchsorted(offsets, position, "right")) - 1
        raise InputError(
            f"{place(frame, row)}: {shown(sequences[row])} has the unknown "
            f"{'letter' if letters else 'phoneme'} {sequences[row][position - int(offsets[row])]!r}. "
            f"Use only {listing(symbols, 60)}, or train on a lexicon that has it"
        )
    return Coded(tuple(symbols), codes, offsets)
