"""Coded sequences as steps. A sequence of n symbols takes n + 1, and symbol 0 is the boundary."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wordsim.networks import Sequences
from wordsim.phonology.symbols import Coded, encode

Integers = NDArray[np.int64]


def from_lengths(codes: NDArray[np.integer], lengths: Integers) -> Sequences:
    return Sequences(codes.astype(np.int32), np.concatenate([[0], np.cumsum(lengths)]))


def from_coded(coded: Coded) -> Sequences:
    return Sequences(coded.codes + 1, coded.offsets)


def recoded(coded: Coded, inventory: Sequence[str]) -> Sequences:
    """The same sequences in the codes of an inventory that has all their symbols."""
    return Sequences(1 + encode([coded.symbols], inventory).codes[coded.codes], coded.offsets)


def first_steps(sequences: Sequences) -> Integers:
    return sequences.offsets[:-1] + np.arange(len(sequences))


def counts(sequences: Sequences) -> Integers:
    return np.diff(sequences.offsets) + 1


def positions(sequences: Sequences) -> Integers:
    """How many symbols of its sequence have been read at each step."""
    return ranges(np.zeros(len(sequences), np.int64), counts(sequences))


def inputs(sequences: Sequences) -> NDArray[np.int32]:
    return np.insert(sequences.codes, sequences.offsets[:-1], 0)


def targets(sequences: Sequences) -> NDArray[np.int32]:
    return np.insert(sequences.codes, sequences.offsets[1:], 0)


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """The ranges with these starts and lengths, end to end."""
    shifts: Integers = np.repeat(starts + lengths - np.cumsum(lengths), lengths)
    return shifts + np.arange(lengths.sum())


def take(sequences: Sequences, rows: Integers) -> Sequences:
    starts = sequences.offsets[rows]
    lengths = sequences.offsets[rows + 1] - starts
    return from_lengths(sequences.codes[ranges(starts, lengths)], lengths)


def decode(sequences: Sequences, symbols: Sequence[str], form: str) -> list[Sequence[str]]:
    """Sequences as a lexicon keeps them: strings of letters, or tuples of phonemes. `symbols` start at 1."""
    flat = np.array(["", *symbols], object)[sequences.codes].tolist()
    whole = "".join(flat) if form == "letters" else tuple(flat)
    return [whole[start:end] for start, end in pairwise(sequences.offsets.tolist())]
