"""How near strings lie to the words of a lexicon. A sequence is a string or a tuple of phonemes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks, limits, parallel
from wordsim._kernels import edits
from wordsim.errors import InputError
from wordsim.phonology.symbols import checked_lengths, encode

Sequences = Sequence[Sequence[str]]

# Items times the lexicon's symbols in one call, which is short even if every pair is compared.
CHUNK_SYMBOLS = 50_000_000
FAR = limits.WORD_LENGTH + 1


def coltheart_n(sequences: Sequences, among: Sequences) -> NDArray[np.int64]:
    """How many different words of `among` are one substitution away from each sequence."""
    rows, items, words = _prepared(sequences, among)
    found: dict[str, int] = {}
    for length, group in items.items():
        if length and length in words:
            parallel.checkpoint()
            found.update(zip(group, _substitutions(group, words[length]).tolist(), strict=True))
    return np.array([found.get(row, 0) for row in rows], np.int64)


def old20(sequences: Sequences, among: Sequences) -> NDArray[np.float64]:
    """The mean edit distance from each sequence to the 20 nearest different words, itself left out.

    It is NaN where `among` has fewer than 20 other words.
    """
    distances = _nearest(sequences, among, 21)
    others = np.where(distances[:, :1] == 0, distances[:, 1:], distances[:, :-1])
    return np.where(others[:, -1] < FAR, others.mean(axis=1), np.nan)


def nearest_distance(sequences: Sequences, among: Sequences) -> NDArray[np.int64]:
    """The least edit distance from each sequence to a word of `among`: 0 if it is one."""
    if len(among) == 0:
        raise InputError("among must hold at least one word")
    return _nearest(sequences, among, 1)[:, 0].astype(np.int64)


def _prepared(
    sequences: Sequences, among: Sequences
) -> tuple[list[str], dict[int, list[str]], dict[int, list[str]]]:
    """Each sequence as a string of one character a symbol, and the distinct items and words by length."""
    kinds = []
    for name, given in (("sequences", sequences), ("among", among)):
        listed = isinstance(given, Collection) and not isinstance(given, str | pd.DataFrame)
        types = set(map(type, given)) if listed else {object}
        if not all(issubclass(kind, str | tuple | list) for kind in types):
            raise InputError(f"{name} must be a list of strings or of tuples of phonemes, not {given!r:.60}")
        kinds += [issubclass(kind, str) for kind in types]
    if len(set(kinds)) > 1:
        raise InputError("sequences and among must both hold strings, or both tuples of phonemes")
    if all(kinds):
        items, words = (list(map(str, given)) for given in (sequences, among))
    else:
        symbols = set(chain.from_iterable(chain(sequences, among)))
        checks.within_limit("the number of different phonemes", len(symbols), limits.SYMBOLS)
        sign = {symbol: chr(code) for code, symbol in enumerate(symbols, 1)}.__getitem__
        items, words = (["".join(map(sign, row)) for row in given] for given in (sequences, among))
    return items, _by_length(items), _by_length(words)


def _by_length(strings: list[str]) -> dict[int, list[str]]:
    checked_lengths(strings)
    groups = defaultdict(list)
    for string in dict.fromkeys(strings):
        groups[len(string)].append(string)
    return dict(groups)


def _substitutions(items: list[str], words: list[str]) -> NDArray[np.int64]:
    """Neighbours at a position are the words that share what comes before it and what comes after it."""
    text = "".join(words + items).encode("utf-32-le", "surrogatepass")
    letters = np.frombuffer(text, "<u4").reshape(len(words) + len(items), -1).T.astype(np.int64)

    def classes(first: NDArray[np.int64], second: NDArray[np.int64]) -> NDArray[np.int64]:
        return pd.factorize(first << 32 | second)[0].astype(np.int64, copy=False)

    def sharing(kinds: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.bincount(kinds[: len(words)], minlength=len(kinds))[kinds[len(words) :]]

    before, after = [np.zeros_like(letters[0])], [np.zeros_like(letters[0])]
    for forward, backward in zip(letters, letters[::-1], strict=True):
        before.append(classes(before[-1], forward))
        after.append(classes(after[-1], backward))
    counts = -len(letters) * sharing(before[-1])
    for position in range(len(letters)):
        counts += sharing(classes(before[position], after[-2 - position]))
    return counts


def _nearest(sequences: Sequences, among: Sequences, count: int) -> NDArray[np.int16]:
    """Each sequence's `count` least distances in rising order, filled up with FAR."""
    rows, *groups = _prepared(sequences, among)
    items, words = ([string for length in sorted(group) for string in group[length]] for group in groups)
    nearest = np.full((len(items), count), FAR, np.int16)
    short = bisect_right(items, edits.LONGEST_ITEM, key=len)
    symbols = tuple(set("".join(items + words)))
    coded_items, coded_words = encode(items, symbols), encode(words, symbols)
    index = edits.Index(coded_words.codes, coded_words.offsets, len(symbols))
    step = max(1, CHUNK_SYMBOLS // max(1, len(coded_words.codes)))

    def search(chunk: slice) -> None:
        index.nearest(coded_items.codes, coded_items.offsets[chunk.start : chunk.stop + 1], nearest[chunk])

    parallel.in_chunks(search, short, step)
    for row in range(short, len(items)):
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cdist

        parallel.checkpoint()
        least = np.sort(cdist([items[row]], words, scorer=Levenshtein.distance)[0])[:count]
        nearest[row, : len(least)] = least
    position = {item: row for row, item in enumerate(items)}
    return nearest[list(map(position.__getitem__, rows))]
