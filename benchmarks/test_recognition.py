"""The lexical network at its defaults, among the 32,000 words of the large English lexicon."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import pytest

from benchmarks.peers import recognition as peers
from wordsim import lexicons
from wordsim._core import randomness
from wordsim.neighbors import LexicalNetwork


@dataclass(frozen=True)
class Job:
    name: str
    verb: str
    form: str = "letters"
    noise: float = 0.0
    prime: str | None = None
    # A peer takes the first few of the items, which are shuffled. Its time hardly depends on the word.
    items: int = 8000
    peer_items: int = 300


SPEECH = {"form": "phonemes", "items": 1000, "peer_items": 60}
JOBS = [
    Job("recognising written words", "recognize"),
    Job("deciding on written words and nonwords", "decide"),
    Job("deciding after a masked prime", "decide", prime="prime"),
    Job("recognising spoken words", "recognize", **SPEECH),
    Job("recognising spoken words with noise", "recognize", noise=0.1, **SPEECH),
    Job("visual-world trials", "visual_world", **SPEECH),
]
CASES = [(job, tool) for job in JOBS for tool in ("wordsim", "Numba")] + [
    (JOBS[0], "SciPy"),
    (JOBS[3], "SciPy"),
]


@cache
def materials(job):
    """The network, and its items. To decide, half are nonwords. Half of the primes are related."""
    lexicon, random = lexicons.english_large(), np.random.RandomState(1)
    words = random.choice(
        [word for word, sounds in lexicon.lookup.items() if sounds], job.items, replace=False
    )

    def altered(word):
        place = random.randint(len(word))
        return word[:place] + random.choice(list("aeioulnrst")) + word[place + 1 :]

    words = [
        altered(word) if job.verb == "decide" and row % 2 else str(word) for row, word in enumerate(words)
    ]
    primes = [altered(word if row % 4 < 2 else words[row - 1]) for row, word in enumerate(words)]
    sheet = pd.DataFrame({"word": words, "prime": primes})
    if job.verb == "visual_world":
        sheet = pd.DataFrame({"target": words, "unrelated": np.roll(words, 1)})
    return LexicalNetwork(lexicon, job.form, noise=job.noise), sheet


def ours(job, network, sheet):
    options = {"decide": {"prime": job.prime}, "visual_world": {"cycles": 150}}.get(job.verb, {})
    return getattr(network, job.verb)(sheet, jobs=1, **options)


@cache
def peer_inputs(job, count):
    network, sheet = materials(job)
    sheet = sheet.head(count).rename(columns={"target": "word"})
    shown = network._present(sheet, None, job.prime)[1]
    limits = (
        np.full(count, 150) if job.verb == "visual_world" else shown.ends + network.settings["time_limit"]
    )
    keys = randomness.stream(network.seed, "noise").randint(0, 2**64, count, np.uint64) if job.noise else None
    deadline = shown.nonword_input() if job.verb == "decide" else None
    return (
        peers.network_of(network),
        peers.trials_of(shown.form_inputs(), deadline, limits, keys),
        shown.onsets,
    )


@pytest.mark.parametrize(("job", "tool"), CASES, ids=[f"{job.name}, {tool}" for job, tool in CASES])
def test_lexical_network(benchmark, job, tool):
    network, sheet = materials(job)
    count = {"wordsim": job.items, "Numba": job.peer_items, "SciPy": job.peer_items // 10}[tool]
    benchmark.extra_info.update(job=f"{job.name} among 32,000", tool=tool, units=count)
    if tool == "wordsim":
        benchmark.pedantic(ours, (job, network, sheet), rounds=2, warmup_rounds=1)
        return
    *arguments, onsets = peer_inputs(job, count)
    whole = job.verb == "visual_world"
    peer = (
        (lambda: peers.with_numba(*arguments, whole))
        if tool == "Numba"
        else (lambda: peers.with_scipy(*arguments))
    )
    times, refused, tops = benchmark.pedantic(peer, rounds=1, warmup_rounds=1)
    table = ours(job, network, sheet.head(count))
    if whole:
        targets = table.query("role == 'target' and cycle == 150")["activation"].to_numpy()
        assert np.isclose(tops, targets, rtol=0, atol=1e-9).mean() > 0.95  # elsewhere another word leads
    else:
        np.testing.assert_allclose(times - onsets, table["cycles"], rtol=0, atol=1e-8)
    if job.verb == "decide":
        assert (~refused).tolist() == table["is_word"].tolist()
