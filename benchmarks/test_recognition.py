"""Recognising written words among the 32,000 of the large English lexicon."""

import numpy as np
import pytest

from benchmarks.peers import recognition as peers
from wordsim import lexicons
from wordsim.neighbors import LexicalNetwork

JOB = "recognising words in a lexicon of 30,000"
# The peers take the same evenly spaced words, and so a few hundred are enough.
STEP = 100


@pytest.fixture(scope="module")
def network():
    return LexicalNetwork(lexicons.english_large())


def test_wordsim(benchmark, network):
    words = list(network.lexicon.words[::STEP]) * 20
    benchmark.group = JOB
    benchmark.extra_info.update(tool="wordsim", units=len(words))
    table = benchmark.pedantic(lambda: network.recognize(words, jobs=1), rounds=7, warmup_rounds=1)
    assert table["correct"].mean() > 0.99


@pytest.mark.parametrize(("tool", "peer"), [("Numba", peers.with_numba), ("SciPy sparse", peers.with_scipy)])
def test_peer(benchmark, network, tool, peer):
    words = np.array(network.lexicon.words)
    lexicon, items = peers.Lexicon(words.tolist(), network.lexicon.frequencies), np.arange(0, len(words), STEP)
    benchmark.group = JOB
    benchmark.extra_info.update(tool=tool, units=len(items))
    winners, times = benchmark.pedantic(peer, (lexicon, items), rounds=3, warmup_rounds=1)
    ours = network.recognize(words[items].tolist())
    np.testing.assert_allclose(times, ours["cycles"], rtol=0, atol=1e-9)
    assert words[winners[winners >= 0]].tolist() == ours["response"].dropna().tolist()
