"""Sequences of letters or phonemes as flat arrays of integers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Ints, Ints32
from wordsim.errors import InputError, listing

Pronunciation = tuple[str, ...]
# Names rows, given by position, for a message: `ResolvedItems.place` is one.
Place = Callable[..., str]


@dataclass(frozen=True, eq=False)
class Coded:
    """Sequences of symbols, laid end to end.

    Parameters
    ----------
    symbols : tuple of str
    codes : array of int32
        Positions in `symbols`.
    offsets : array of int64
        Sequence i is `codes[offsets[i]:offsets[i + 1]]`.
    """

    symbols: tuple[str, ...]
    codes: Ints32
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        """Each sequence's length."""
        return np.diff(self.offsets)

    def flags(self, symbols: Iterable[str]) -> Flags:
        """Flag the codes that stand for some symbols.

        Parameters
        ----------
        symbols : iterable of str

        Returns
        -------
        array of bool
            One for each code.
        """
        chosen = set(symbols)
        return np.array([symbol in chosen for symbol in self.symbols], bool)[self.codes]

    def sums(self, flags: Flags) -> Ints:
        """Count the flagged codes of each sequence.

        Parameters
        ----------
        flags : array of bool
            One for each code.

        Returns
        -------
        array of int
        """
        return np.diff(np.concatenate([[0], np.cumsum(flags)])[self.offsets])

    def take(self, rows: Ints) -> "Coded":
        """Pick sequences.

        Parameters
        ----------
        rows : array of int
            Their positions.

        Returns
        -------
        Coded
        """
        offsets = np.concatenate([[0], np.cumsum(self.lengths[rows])])
        return Coded(self.symbols, self.codes[spans(self.offsets[rows], self.offsets[rows + 1])[1]], offsets)


def spans(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """For the ranges from `starts` to `ends`, laid end to end: each number's range, and the number."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(sizes))[owners]


def shown(sequence: Sequence[str]) -> str:
    """Quote a spelling or a pronunciation for a message.

    Parameters
    ----------
    sequence : str or sequence of str

    Returns
    -------
    str
        It is cut short after 60 characters.
    """
    text = sequence if isinstance(sequence, str) else " ".join(sequence)
    return repr(text if len(text) <= 60 else text[:60] + "…")


def by_number(*rows: int) -> str:
    """The `Place` of rows that came from no file."""
    return f"row{'s' * (len(rows) > 1)} {listing((row + 1 for row in rows), 20)}"


def checked_lengths(sequences: Sequence[Sequence[str]], place: Place | None = None) -> Ints:
    """The length of each sequence, none of which may pass the limit."""
    lengths = np.fromiter(map(len, sequences), np.int64, len(sequences))
    if lengths.max(initial=0) > limits.WORD_LENGTH:
        row = int(lengths.argmax())
        what = f"{(place or by_number)(row)}: the length of {shown(sequences[row])}"
        checks.within_limit(what, int(lengths[row]), limits.WORD_LENGTH)
    return lengths


def encode(sequences: Sequence[Sequence[str]], symbols: Sequence[str], place: Place | None = None) -> Coded:
    """Code spellings or pronunciations as positions in `symbols`.

    Parameters
    ----------
    sequences : list of str, or list of tuples of str
    symbols : sequence of str
    place : callable, optional
        Names rows in the error for unknown symbols, as `ResolvedItems.place` does.

    Returns
    -------
    Coded
    """
    offsets = np.zeros(len(sequences) + 1, np.int64)
    np.cumsum(checked_lengths(sequences, place), out=offsets[1:])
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
    coded = Coded(tuple(symbols), codes, offsets)
    if codes.min(initial=0) < 0:
        rows = np.flatnonzero(coded.sums(codes < 0)).tolist()
        unknown = dict.fromkeys(symbol for row in rows for symbol in sequences[row] if symbol not in numbers)
        raise InputError(
            f"{(place or by_number)(*rows)}: {listing((shown(sequences[row]) for row in rows), 20)} "
            f"{'has' if len(rows) == 1 else 'have'} the unknown {'letter' if letters else 'phoneme'} "
            f"{listing(map(repr, unknown), 20)}. Use only {listing(symbols, 60)}, or train on a lexicon "
            "that has it"
        )
    return coded
