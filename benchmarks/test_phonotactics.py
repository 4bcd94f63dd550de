"""The logistic recurrent network on the built-in Dutch lexicon, alone and as a pool."""

import numpy as np
import pytest

import wordsim as ws
from benchmarks.peers.srn import PEERS

WEIGHTS = ("input_weights", "hidden_bias", "context_weights", "output_weights", "output_bias")
# A peer's rate does not depend on how far it has learned, so it gets this many words ÷ the hidden units.
PEER_TRIALS = {"numba": 600_000, "jax": 100_000, "torch": 16_000}
RATE = 0.05
# Enough that setting up a fit is a small part of it.
EPOCHS = {20: 30, 40: 30, 80: 15, 160: 4, 320: 2}


@pytest.mark.parametrize("tool", ["wordsim", *PEERS])
@pytest.mark.parametrize(("hidden", "members"), [*((hidden, 1) for hidden in EPOCHS), (40, 16)])
def test_recurrent(benchmark, hidden, members, tool):
    units = (
        ours(benchmark, hidden, members) if tool == "wordsim" else theirs(benchmark, hidden, members, tool)
    )
    job = f"recurrent, {hidden} hidden" + f", pool of {members}" * (members > 1)
    benchmark.extra_info.update(job=job, tool=tool, units=units)


def ours(benchmark, hidden, members):
    dutch, model = ws.lexicons.dutch(), ws.PhonotacticModel(hidden, output="logistic")
    if members == 1:
        trained = [benchmark.pedantic(lambda: model.fit(dutch, EPOCHS[hidden]), rounds=2)]
    else:
        trained = benchmark.pedantic(lambda: ws.Pool(model, members).fit(dutch, 6, jobs=1), rounds=1).members
    assert all(member.loss(dutch) < 3.6 for member in trained)
    return sum(member.trials_ for member in trained)


def theirs(benchmark, hidden, members, peer):
    dutch = ws.lexicons.dutch()
    coded = dutch.coded("phonemes")
    words = np.zeros((len(dutch), coded.lengths.max() + 2), np.int32)
    words[:, 1:-1][np.arange(coded.lengths.max()) < coded.lengths[:, None]] = coded.codes + 1
    models = ws.Pool(ws.PhonotacticModel(hidden, output="logistic"), members).fit(dutch, epochs=0).members
    weights = [[getattr(model.network_, name).copy() for name in WEIGHTS] for model in models]
    # Words are drawn as often as the model itself presents them, since frequent words are shorter.
    times = ws.phonotactics.weighting.presentations(dutch, dutch, "log", None)
    shape = members, max(PEER_TRIALS[peer] // hidden // members, 20)
    orders = np.random.default_rng(1).choice(len(dutch), shape, p=times / times.sum())

    def run(orders):
        shared, rates = (words, coded.lengths + 1), np.full(orders.shape[1], RATE, np.float32)
        if peer == "jax" and members > 1:
            stacked = [np.stack(each) for each in zip(*weights, strict=True)]
            return list(zip(*PEERS[peer](stacked, *shared, orders, rates, 0.7), strict=True))
        return [
            PEERS[peer](own, *shared, order, rates, 0.7) for own, order in zip(weights, orders, strict=True)
        ]

    benchmark.pedantic(run, (orders,), rounds=2, warmup_rounds=1)
    # Few words, since learning magnifies differences in rounding.
    expected = models[-1].present(dutch.take(orders[-1, :20]), rate=RATE).network_
    for found, name in zip(run(orders[:, :20])[-1], WEIGHTS, strict=True):
        np.testing.assert_allclose(found, getattr(expected, name), atol=2e-5)
    return orders.size
