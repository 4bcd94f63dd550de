"""Recognising written words among the 32,000 of the large English lexicon."""

import numpy as np
import pytest

from benchmarks.peers import recognition as peers
from wordsim import lexicons
from wordsim.neighbors import LexicalNetwork

JOB = "recognising words in a lexicon of 30,000"
# A peer's time hardly depends on the word, so it takes every n-th. Ours does, so we take them all.
PEERS = [("Numba", peers.with_numba, 20), ("SciPy sparse", peers.with_scipy, 400)]


@pytest.fixture(scope="module")
def network():
    return LexicalNetwork(lexicons.english_large())


def test_wordsim(benchmark, network):
    words = list(dict.fromkeys(network.lexicon.words))
    benchmark.extra_info.update(job=JOB, tool="wordsim", units=len(words))
    table = benchmark.pedantic(lambda: network.recognize(words, jobs=1), rounds=3, warmup_rounds=1)
    assert table["correct"].mean() > 0.99


@pytest.mark.parametrize(("tool", "peer", "step"), PEERS)
def test_peer(benchmark, network, tool, peer, step):
    frequencies = network.lexicon.to_frame().groupby("word", sort=False)["frequency"].sum()
    words = frequencies.index.to_numpy()
    lexicon, items = peers.Lexicon(words, frequencies.to_numpy()), np.arange(0, len(words), step)
    benchmark.extra_info.update(job=JOB, tool=tool, units=len(items))
    winners, times = benchmark.pedantic(peer, (lexicon, items), rounds=1, warmup_rounds=1)
    ours = network.recognize(words[items].tolist())
    np.testing.assert_allclose(times, ours["cycles"], rtol=0, atol=1e-9)
    assert words[winners[winners >= 0]].tolist() == ours["response"].dropna().tolist()
