"""The neighbours of strings in a lexicon, and their edit distances from its words."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.util import hash_array

from wordsim._core import arrays, checks, limits, parallel
from wordsim._core.arrays import Doubles, Ints, Ints32
from wordsim._kernels import edits
from wordsim.errors import InputError
from wordsim.lexicons.comparison import Comparison, Strings, compared
from wordsim.phonology.symbols import Coded, spans

# How many symbols longer than the item each kind of neighbour is.
KINDS = {"substitution": 0, "addition": 1, "deletion": -1, "transposition": 0, "double substitution": 0}
ONE_EDIT = ("substitution", "addition", "deletion")
PAIRS_AT_ONCE = 2_000_000
# Enough to repay laying out the lexicon's words for them.
ITEMS_AT_ONCE = 4096
FAR = limits.WORD_LENGTH + 1


def list_neighbors(
    items: Strings, among: Strings, *, kinds: Sequence[str] = ONE_EDIT, form: str | None = None
) -> pd.DataFrame:
    """Name each item's neighbours.

    Parameters
    ----------
    items, among : Lexicon, DataFrame, or list of spellings, spaced phonemes or tuples of phonemes
        Spellings are folded as a lexicon's are. A word that `among` repeats counts once.
    kinds : list of str
        Any of "substitution", "addition" (the neighbour has one symbol more), "deletion" (one fewer),
        "transposition" (two adjacent symbols swapped) and "double substitution".
    form : {"letters", "phonemes"}, optional
        By default, phonemes if that is what a list holds, and otherwise letters. If `among` is a lexicon,
        the phonemes of its own words can be asked for by their spelling.

    Returns
    -------
    DataFrame
        `item`, `neighbor` and `kind`, indexed by the item's position. An item without neighbours has no row.

    Examples
    --------
    >>> list_neighbors(["mint"], ["tint", "mints", "cat"])
       item neighbor          kind
    0  mint     tint  substitution
    0  mint    mints      addition
    """
    both, kinds = compared(items, among, form), _checked(kinds)
    found, total = [np.zeros((3, 0), np.int64)], 0
    repeats = np.bincount(both.item_rows, minlength=len(both.items))
    for number, kind in enumerate(kinds):
        for item, word in _pairs(both, kind):
            total += int(repeats[item].sum())
            checks.within_limit("the number of neighbours to list", total, limits.ROWS)
            found.append(np.stack([item, np.full(len(item), number), word]))
    pairs = np.concatenate(found, axis=1)
    item, number, word = pairs[:, np.lexsort(pairs[::-1])]
    rows, chosen = spans(*(np.searchsorted(item, both.item_rows + step) for step in (0, 1)))
    table = {
        "item": both.item_names()[rows],
        "neighbor": both.word_names()[word[chosen]],
        "kind": np.array(kinds, object)[number[chosen]],
    }
    return pd.DataFrame(table, rows, dtype=str)


def count_neighbors(
    items: Strings,
    among: Strings,
    *,
    kinds: Sequence[str] = ONE_EDIT,
    weights: ArrayLike | None = None,
    form: str | None = None,
) -> Ints | Doubles:
    """Count each item's neighbours, or add up their weights.

    Parameters
    ----------
    items, among, kinds, form
        As for `list_neighbors`.
    weights : array, optional
        One for each row of `among`. A word that stands in several rows weighs their sum.

    Returns
    -------
    array
        One value an item: whole numbers, unless there are weights.

    Examples
    --------
    >>> count_neighbors(["K AE T"], ["B AE T", "K AE S T", "AE T", "D AO G"]).tolist()
    [3]
    """
    both = compared(items, among, form)
    if weights is not None:
        weights = arrays.numbers("weights", weights, dimensions=1)
        if len(weights) != len(both.word_rows):
            raise InputError(f"weights must have one value for each of the {len(both.word_rows):,} words")
        weights = np.bincount(both.word_rows, weights)
    totals: NDArray[Any] = np.zeros(len(both.items), np.int64 if weights is None else np.float64)
    for kind in _checked(kinds):
        for item, word in _pairs(both, kind):
            totals += np.bincount(item, None if weights is None else weights[word], len(totals))
    return totals[both.item_rows]


def coltheart_n(sequences: Strings, among: Strings, *, form: str | None = None) -> Ints:
    """Count the different words that are one substitution away from each sequence.

    Parameters
    ----------
    sequences, among, form
        As for `list_neighbors`.

    Returns
    -------
    array of int

    Examples
    --------
    >>> coltheart_n(["Cat", "dog"], ["cat", "cot", "bat", "cast"]).tolist()
    [2, 0]
    """
    return count_neighbors(sequences, among, kinds=["substitution"], form=form).astype(np.int64)


def old20(sequences: Strings, among: Strings, *, form: str | None = None) -> Doubles:
    """Average the edit distances from each sequence to the 20 nearest different words, itself left out.

    Parameters
    ----------
    sequences, among, form
        As for `list_neighbors`.

    Returns
    -------
    array of float
        NaN where `among` has fewer than 20 other words.
    """
    distances = _nearest(compared(sequences, among, form), 21)
    others = np.where(distances[:, :1] == 0, distances[:, 1:], distances[:, :-1])
    return np.where(others[:, -1] < FAR, others.mean(axis=1), np.nan)


def nearest_distance(sequences: Strings, among: Strings, *, form: str | None = None) -> Ints:
    """Find the least edit distance from each sequence to a word of `among`.

    Parameters
    ----------
    sequences, among, form
        As for `list_neighbors`.

    Returns
    -------
    array of int
        0 for a sequence that is one of the words.
    """
    both = compared(sequences, among, form)
    if len(both.words) == 0:
        raise InputError("among must hold at least one word")
    return _nearest(both, 1)[:, 0].astype(np.int64)


class _Keys(NamedTuple):
    """Hashes of sequences after a change. A neighbour shares one, and differs in all that it `hides`."""

    owners: Ints
    hashes: NDArray[np.uint64]
    hides: tuple[Ints32, ...] = ()


def _checked(kinds: Collection[str]) -> list[str]:
    return list(
        {checks.choice("a kind", kind, KINDS): 0 for kind in ([kinds] if isinstance(kinds, str) else kinds)}
    )


def _pairs(both: Comparison, kind: str) -> Iterator[tuple[Ints, Ints]]:
    """The positions of items and of their neighbours of one kind, a batch at a time."""
    near = np.flatnonzero(np.isin(both.words.lengths, both.items.lengths + KINDS[kind]))
    # A word that is an item with an addition gives that item by a deletion.
    item_change = None if kind == "addition" else kind
    word_change = {"addition": "deletion", "deletion": None, "transposition": None}.get(kind, kind)
    ours, theirs = _keys(both.items, item_change), _keys(both.words.take(near), word_change)
    groups = pd.factorize(np.concatenate([ours.hashes, theirs.hashes]))[0]
    our_groups, their_groups = np.split(groups, [len(ours.hashes)])
    shared = np.flatnonzero(their_groups <= our_groups.max(initial=-1))
    order = shared[np.argsort(their_groups[shared], kind="stable")]
    sizes = np.bincount(their_groups, minlength=len(groups))
    ends = np.cumsum(sizes)[our_groups]
    starts = ends - sizes[our_groups]
    batches = np.cumsum(ends - starts) // PAIRS_AT_ONCE
    for batch in np.split(np.arange(len(starts)), np.flatnonzero(np.diff(batches)) + 1):
        parallel.checkpoint()
        key, match = spans(starts[batch], ends[batch])
        key, match = batch[key], order[match]
        for our_symbols, their_symbols in zip(ours.hides, theirs.hides, strict=True):
            differ = our_symbols[key] != their_symbols[match]
            key, match = key[differ], match[differ]
        yield ours.owners[key], near[theirs.owners[match]]


def _keys(coded: Coded, change: str | None) -> _Keys:
    """A sequence's hash is a sum over its symbols in their places, so a change of it costs a few terms."""
    codes, offsets = coded.codes, coded.offsets
    owners, cells = spans(offsets[:-1], offsets[1:])
    places = cells - offsets[owners]

    def term(symbols: Ints32 | int, at: Ints) -> NDArray[np.uint64]:
        hashes: NDArray[np.uint64] = hash_array((np.int64(2) + symbols) * 4096 + at)
        return hashes

    def running(terms: NDArray[np.uint64]) -> NDArray[np.uint64]:
        return np.concatenate([np.zeros(1, np.uint64), np.cumsum(terms)])

    terms = term(codes, places)
    before = running(terms)
    whole = np.diff(before[offsets])
    if change is None:
        return _Keys(np.arange(len(coded)), whole)
    differs = codes != np.roll(codes, 1)
    if change == "deletion":
        shifted = running(term(codes, places - 1))
        hashes = before[cells] - before[offsets[owners]] + shifted[offsets[owners + 1]] - shifted[cells + 1]
        # Either of a doubled letter gives the same word.
        return _Keys(owners[differs | (places == 0)], hashes[differs | (places == 0)])
    if change == "transposition":
        right = np.flatnonzero(differs & (places > 0))
        swapped = term(codes[right], places[right - 1]) + term(codes[right - 1], places[right])
        return _Keys(owners[right], whole[owners[right]] - terms[right] - terms[right - 1] + swapped)
    blanked = term(-1, places) - terms
    if change == "substitution":
        return _Keys(owners, whole[owners] + blanked, (codes,))
    checks.within_limit("the number of pairs of positions to compare", int(places.sum()), limits.ROWS)
    right, left = spans(offsets[owners], cells)
    hashes = whole[owners[right]] + blanked[left] + blanked[right]
    return _Keys(owners[right], hashes, (codes[left], codes[right]))


def _nearest(both: Comparison, count: int) -> NDArray[np.int16]:
    """Each item's `count` least distances in rising order, filled up with FAR."""
    items, words = both.items, both.words
    nearest = np.full((len(items), count), FAR, np.int16)
    index = edits.Index(words.codes, words.offsets, len(words.symbols))
    by_length = np.argsort(items.lengths, kind="stable")

    def search(chunk: slice) -> None:
        rows = by_length[chunk]
        for alike in np.split(rows, np.flatnonzero(np.diff(items.lengths[rows])) + 1):
            index.lower(items.codes, items.offsets, alike, nearest, parallel.checkpoint)

    parallel.in_chunks(search, len(items), ITEMS_AT_ONCE)
    return nearest[both.item_rows]
