"""A pool on two cores against the same pool on one."""

import pytest

import wordsim as ws

POOLS = {
    "readers": (ws.ReadingModel(), 4, ws.lexicons.english),
    "recurrent networks": (ws.PhonotacticModel(), 16, ws.lexicons.dutch),
}


@pytest.mark.usefixtures("two_cores")
@pytest.mark.parametrize("name", POOLS)
@pytest.mark.parametrize(("tool", "jobs"), [("wordsim", 2), ("one core", 1)])
def test_pool(benchmark, name, tool, jobs):
    model, seeds, lexicon = POOLS[name]
    words = lexicon()
    pool = benchmark.pedantic(lambda: ws.Pool(model, seeds).fit(words, jobs=jobs), rounds=1)
    benchmark.extra_info.update(
        job=f"two cores, {name}", tool=tool, units=sum(member.trials_ for member in pool)
    )
    assert pool.members[0].loss(words) == model.fit(words).loss(words)
