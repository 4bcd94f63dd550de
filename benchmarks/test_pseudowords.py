"""Pseudowords: ten times as many should take no longer each."""

from functools import cache

import numpy as np
import pytest

import wordsim as ws


@cache
def trained(lexicon):
    return ws.PhonotacticModel().fit(lexicon())


@pytest.mark.parametrize("count", [10_000, 100_000])
def test_generate(benchmark, count):
    table = benchmark.pedantic(trained(ws.lexicons.dutch).generate, (count,), rounds=1)
    assert table["phonemes"].nunique() == count
    benchmark.extra_info.update(job=f"generate {count:,} Dutch pseudowords", tool="wordsim", units=count)


@pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")
@pytest.mark.parametrize("count", [300, 3000])
def test_generate_like(benchmark, count):
    english = ws.lexicons.english_large()
    words = english.take(np.random.default_rng(1).permutation(len(english))[:count])
    table = benchmark.pedantic(trained(ws.lexicons.english_large).generate_like, (words, 5), rounds=1)
    assert table["pseudoword"].count() > 0.98 * 5 * count
    benchmark.extra_info.update(
        job=f"five pseudowords like each of {count:,} words", tool="wordsim", units=count
    )
