"""Coded sequences as steps. A sequence of n symbols takes n + 1, and symbol 0 is the boundary."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wordsim._core.arrays import Ints, Ints32
from wordsim.networks import Sequences
from wordsim.phonology import Coded


def from_lengths(codes: NDArray[np.integer], sizes: Ints) -> Sequences:
    return Sequences(codes.astype(np.int32), np.concatenate([[0], np.cumsum(sizes)]))


def from_coded(coded: Coded) -> Sequences:
    return Sequences(coded.codes + 1, coded.offsets)


def recoded(coded: Coded, inventory: Sequence[str]) -> Sequences:
    """The same sequences in the codes of an inventory that has all their symbols."""
    numbers = {symbol: code for code, symbol in enumerate(inventory, 1)}
    return Sequences(
        np.array([numbers[symbol] for symbol in coded.symbols], np.int32)[coded.codes], coded.offsets
    )


def first_steps(sequences: Sequences) -> Ints:
    return sequences.offsets[:-1] + np.arange(len(sequences))


def lengths(sequences: Sequences) -> Ints:
    return np.diff(sequences.offsets)


def counts(sequences: Sequences) -> Ints:
    return lengths(sequences) + 1


def positions(sequences: Sequences) -> Ints:
    """How many symbols of its sequence have been read at each step."""
    return ranges(np.zeros(len(sequences), np.int64), counts(sequences))


def inputs(sequences: Sequences) -> Ints32:
    return np.insert(sequences.codes, sequences.offsets[:-1], 0)


def targets(sequences: Sequences) -> Ints32:
    return np.insert(sequences.codes, sequences.offsets[1:], 0)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges with these starts and sizes, end to end."""
    shifts: Ints = np.repeat(starts + sizes - np.cumsum(sizes), sizes)
    return shifts + np.arange(sizes.sum())


def take(sequences: Sequences, rows: Ints) -> Sequences:
    starts = sequences.offsets[rows]
    sizes = sequences.offsets[rows + 1] - starts
    return from_lengths(sequences.codes[ranges(starts, sizes)], sizes)


def as_rows(sequences: Sequences, rows: Ints, length: int) -> Ints32:
    """Some sequences of one length, as a table."""
    table: Ints32 = sequences.codes[sequences.offsets[rows, None] + np.arange(length)]
    return table


def decode(sequences: Sequences, symbols: Sequence[str], form: str) -> list[Sequence[str]]:
    """Sequences as a lexicon keeps them: strings of letters, or tuples of phonemes. `symbols` start at 1."""
    flat = np.array(["", *symbols], object)[sequences.codes].tolist()
    whole = "".join(flat) if form == "letters" else tuple(flat)
    return [whole[start:end] for start, end in pairwise(sequences.offsets.tolist())]
