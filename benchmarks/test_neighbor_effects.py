"""The eight neighbour effects, with every parameter drawn from within 50% of the paper's value."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.peers import neighbor_effects as peers
from wordsim.neighbors import PARAMETERS
from wordsim.studies import neighbor_effects

JOB = "the eight neighbour effects over 10,000 settings"
FACTORS = np.random.default_rng(1).uniform(0.5, 1.5, (10_000, len(peers.COLUMNS)))
VALUES = FACTORS * [PARAMETERS[name] for name in peers.COLUMNS]
SETTINGS = pd.DataFrame(VALUES, columns=peers.COLUMNS)


def test_wordsim(benchmark):
    benchmark.extra_info.update(job=JOB, tool="wordsim", units=len(SETTINGS))
    table = benchmark.pedantic(lambda: neighbor_effects(SETTINGS, jobs=1), rounds=7, warmup_rounds=1)
    assert len(table) == 8 * len(SETTINGS)


@pytest.mark.parametrize(("tool", "peer"), [("Numba", peers.with_numba), ("JAX vmap", peers.with_jax)])
def test_peer(benchmark, tool, peer):
    benchmark.extra_info.update(job=JOB, tool=tool, units=len(SETTINGS))
    theirs = benchmark.pedantic(peer, (VALUES,), rounds=2, warmup_rounds=1)
    ours = neighbor_effects(SETTINGS)[["test_cycles", "control_cycles"]]
    np.testing.assert_allclose(theirs.reshape(-1, 2), ours, rtol=0, atol=1e-7)
