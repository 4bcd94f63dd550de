"""The reading model, 250 epochs on the built-in English lexicon."""

import numpy as np
import pytest

import wordsim as ws
from benchmarks.peers.backprop import PEERS

# A peer does the same work on every trial, so a few thousand of them give its rate.
PEER_TRIALS = {"numba": 30_000, "numpy": 4_000, "jax": 4_000, "torch": 2_000}


def test_wordsim(benchmark):
    english = ws.lexicons.english()
    reader = benchmark.pedantic(lambda: ws.ReadingModel().fit(english, epochs=250), rounds=2)
    benchmark.extra_info.update(job="reading", tool="wordsim", units=reader.trials_)
    assert reader.score(english)["correct"].mean() > 0.9


@pytest.mark.parametrize("peer", PEERS)
def test_peer(benchmark, peer):
    english = ws.lexicons.english()
    reader = ws.ReadingModel().fit(english, epochs=50)
    network, (inputs, targets) = reader.network_, reader.encode(english)
    weights = [layer.values.copy() for layer in network.layers.values()]
    patterns = np.insert(inputs, 0, 1, axis=1).astype("f4"), np.where(targets, 0.9, 0.1).astype("f4")
    order = np.random.default_rng(1).integers(len(english), size=PEER_TRIALS[peer])

    def run(trials):
        return PEERS[peer](*weights, *patterns, trials, network.rate, network.momentum)

    benchmark.extra_info.update(job="reading", tool=peer, units=len(order))
    benchmark.pedantic(run, (order,), rounds=2, warmup_rounds=1)
    reader.present(english.take(order[:100]))
    for theirs, ours in zip(run(order[:100]), network.layers.values(), strict=True):
        np.testing.assert_allclose(theirs, ours.values, atol=1e-3)
