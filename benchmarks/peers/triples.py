"""Coarse-coded letter triples in NumPy and in Numba, from a list of strings to a bool array."""

import numba
import numpy as np

CHUNK = 2048


def _text(words, alphabet):
    """All words as one array of codes, with a boundary before and after each, and the boundaries' places."""
    table = np.full(256, len(alphabet), np.uint8)
    table[list("".join(alphabet).encode("latin-1"))] = np.arange(len(alphabet))
    joined = b"\n" + "\n".join(words).encode("latin-1") + b"\n"
    codes = np.frombuffer(joined.translate(table.tobytes()), np.uint8)
    return codes, np.flatnonzero(codes == len(alphabet))


def numpy_coder(alphabet, tables):
    """Looks up each triple's packed units in one table, and joins a word's triples with `reduceat`."""
    size, units = tables.shape[1:]
    left, middle, right = np.packbits(np.pad(tables, [(0, 0), (0, 0), (0, -units % 64)]), axis=2).view(
        np.uint64
    )
    of_triple = (left[:, None, None] & middle[:, None] & right).reshape(size**3, -1)

    def encode(words):
        codes, edges = _text(words, alphabet)
        wide = codes.astype(np.int32)
        # A triple that is centred on a boundary has no units.
        triples = (wide[:-2] * size + wide[1:-1]) * size + wide[2:]
        packed = np.empty((len(words), of_triple.shape[1]), np.uint64)
        for start in range(0, len(words), CHUNK):
            part = edges[start : start + CHUNK + 1]
            rows = of_triple.take(triples[part[0] : part[-1] - 1], axis=0)
            np.bitwise_or.reduceat(rows, part[:-1] - part[0], out=packed[start : start + CHUNK])
        return np.unpackbits(packed.view(np.uint8), axis=1, count=units).view(bool)

    return encode


@numba.njit(cache=True)
def _match(codes, edges, tables, out):
    for word in range(len(out)):
        row = out[word]
        for at in range(edges[word] + 1, edges[word + 1]):
            left, middle, right = tables[0, codes[at - 1]], tables[1, codes[at]], tables[2, codes[at + 1]]
            for unit in range(len(row)):
                row[unit] |= left[unit] & middle[unit] & right[unit]


def numba_coder(alphabet, tables):
    """Matches every unit with every triple, in a loop that the compiler vectorises."""
    flags = np.ascontiguousarray(tables).view(np.uint8)

    def encode(words):
        out = np.zeros((len(words), tables.shape[2]), np.uint8)
        _match(*_text(words, alphabet), flags, out)
        return out.view(bool)

    return encode


def numba_packed_coder(alphabet, tables):
    """The same loop on 64 units at a time, which is wordsim's own shortcut."""
    units = tables.shape[2]
    masks = np.packbits(np.pad(tables, [(0, 0), (0, 0), (0, -units % 64)]), axis=2).view(np.uint64)

    def encode(words):
        packed = np.zeros((len(words), masks.shape[2]), np.uint64)
        _match(*_text(words, alphabet), masks, packed)
        return np.unpackbits(packed.view(np.uint8), axis=1, count=units).view(bool)

    return encode
