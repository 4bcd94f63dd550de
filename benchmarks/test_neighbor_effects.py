"""The eight neighbour effects, with every parameter drawn from within 50% of the paper's value."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.peers import neighbor_effects as peers
from wordsim.neighbors import PARAMETERS, neighbor_effects

JOB = "the eight neighbour effects over 10,000 settings"
FACTORS = np.random.default_rng(1).uniform(0.5, 1.5, (10_000, len(peers.COLUMNS)))
VALUES = FACTORS * [PARAMETERS[name] for name in peers.COLUMNS]
SETTINGS = pd.DataFrame(VALUES, columns=peers.COLUMNS)


def test_wordsim(benchmark):
    benchmark.extra_info.update(job=JOB, tool="wordsim", units=len(SETTINGS))
    table = benchmark.pedantic(lambda: neighbor_effects(SETTINGS, jobs=1), rounds=7, warmup_rounds=1)
    assert len(table) == 8 * len(SETTINGS)


# JAX works in batches of 100, so a tenth of the settings gives its rate.
@pytest.mark.parametrize(
    ("tool", "peer", "count"), [("Numba", peers.with_numba, 10_000), ("JAX vmap", peers.with_jax, 1_000)]
)
def test_peer(benchmark, tool, peer, count):
    benchmark.extra_info.update(job=JOB, tool=tool, units=count)
    theirs = benchmark.pedantic(peer, (VALUES[:count],), rounds=1, warmup_rounds=1)
    ours = neighbor_effects(SETTINGS[:count])[["test_cycles", "control_cycles"]]
    np.testing.assert_allclose(theirs.reshape(-1, 2), ours, rtol=0, atol=1e-7)
