"""Coding 100,000 words as triples, from a list of strings to one row of 400 flags each."""

from itertools import cycle, islice

import numpy as np
import pytest

import wordsim as ws
from benchmarks.peers import triples
from wordsim.reading.codings.triples import Triples

WORDS = 100_000
PEERS = {
    "NumPy": triples.numpy_coder,
    "Numba": triples.numba_coder,
    "Numba, bit masks": triples.numba_packed_coder,
}


@pytest.mark.parametrize("tool", ["wordsim", *PEERS])
def test_triples(benchmark, tool):
    words = list(islice(cycle(ws.lexicons.english_large().words), WORDS))
    coding = Triples.random()
    encode = coding.encode if tool == "wordsim" else PEERS[tool](coding.alphabet, coding.tables)
    benchmark.extra_info.update(job="coding 100,000 words as triples", tool=tool, units=WORDS)
    patterns = benchmark.pedantic(encode, [words], rounds=20, warmup_rounds=2)
    assert np.array_equal(patterns, coding.encode(words))
