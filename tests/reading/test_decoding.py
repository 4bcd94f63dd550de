from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordsim as ws
from tests.reading import oracles
from wordsim._kernels import decode
from wordsim.reading.codings.triples import SoundTriples
from wordsim.reading.codings.wickelfeatures import Wickelfeatures

seeds = st.integers(0, 10_000)


def test_scores_match_the_oracle(reader):
    english = reader.lexicon_
    words = english.take(
        [row for row, sounds in enumerate(english.phonemes) if row % 9 == 0 or len(sounds) == 1]
    )
    scores, (inputs, targets) = reader.score(words), reader.encode(words)
    outputs = reader.network_.predict(inputs)
    assert np.allclose(
        scores.phonological_error, oracles.squared_error(outputs[:, :460], targets[:, :460]), 1e-12
    )
    assert np.allclose(scores.orthographic_error, oracles.squared_error(outputs[:, 460:], inputs), 1e-12)
    wanted = [
        oracles.unbeaten(reader.coding_.sound, output[:460], oracles.spelled_out(target), oracles.FEATURES)
        for output, target in zip(outputs, words.phonemes, strict=True)
    ]
    assert scores.correct.tolist() == wanted
    assert 0.5 < np.mean(wanted) < 0.97


@given(st.lists(st.sampled_from(list(oracles.FEATURES)), min_size=1, max_size=7), seeds, st.booleans())
def test_correct_matches_the_oracle_on_noisy_outputs(target, seed, wickel):
    coding = Wickelfeatures() if wickel else SoundTriples.random(list(oracles.FEATURES), 530, seed)
    noise = np.random.default_rng(seed).random((1, coding.units))
    output = (0.15 * coding.encode([tuple(target)]) + 0.85 * noise).astype(np.float32)
    assert coding.correct(output, coding.coded([tuple(target)]))[0] == oracles.unbeaten(
        coding, output[0], target, oracles.FEATURES
    )


@given(st.lists(st.sampled_from("abcde"), min_size=1, max_size=4).map(tuple), seeds)
def test_the_search_is_no_worse_than_trying_every_short_string(target, seed):
    coding = SoundTriples.random("abcde", 460, seed)
    noise = np.random.default_rng(seed).random((1, 460))
    output = (0.4 * coding.encode([target]) + 0.6 * noise).astype(np.float32)
    every = [string for length in range(1, 5) for string in product("abcde", repeat=length)]
    [found] = coding.read(output, ["word"], 5)
    errors = oracles.squared_error(output, coding.encode(found))
    assert len(set(found)) == 5
    assert (np.diff(errors) > -1e-9).all()
    assert errors[0] <= oracles.squared_error(output, coding.encode(every)).min() + 1e-9


def test_perfect_outputs_are_read_back_by_their_spelling():
    english = ws.lexicons.english()
    coding = Wickelfeatures(english.take(np.arange(1, len(english), 2)))
    unseen = english.take(np.arange(0, len(english), 2))
    patterns = coding.encode(unseen.phonemes)
    found = [best for [best] in coding.read(patterns.astype(np.float32), unseen.words, 1)]
    assert np.array_equal(coding.encode(found), patterns)
    assert np.mean([ours == theirs for ours, theirs in zip(found, unseen.phonemes, strict=True)]) > 0.96


@pytest.mark.parametrize("level", [0, 0.5, 1])
def test_a_flat_output_still_gives_strings(level):
    [found] = Wickelfeatures().read(np.full((1, 460), level, np.float32), ["word"], 4)
    assert len(set(found)) == 4


@given(seeds, st.integers(2, 8), st.integers(1, 70))
def test_cheapest_paths_match_trying_every_path(seed, nodes, n):
    draws = np.random.default_rng(seed)
    costs, steps = draws.normal(size=(1, nodes)), draws.random((nodes, nodes))
    steps[draws.random(steps.shape) < 0.3] = np.inf
    paths = [
        (0, *inner, nodes - 1)
        for size in range(nodes - 1)
        for inner in combinations(range(1, nodes - 1), size)
    ]
    totals = {path: sum(steps[b, a] + costs[0, b] for a, b in pairwise(path)) for path in paths}
    marks = np.zeros((1, n, nodes), np.uint8)
    found_costs = np.empty((1, n))
    decode.cheapest_paths(costs, steps, marks, found_costs)
    found = [(0, *np.flatnonzero(row)) for row in marks[0] if row.any()]
    assert found == [path for path in sorted(paths, key=totals.get) if totals[path] < np.inf][:n]
    assert found_costs[0, : len(found)] == pytest.approx([totals[path] for path in found])


@pytest.mark.parametrize("which", ["reader", "slot_reader"])
def test_the_n_best_begin_with_the_best_and_carry_their_errors(which, request):
    reader, words = request.getfixturevalue(which), ["mave", "cat", "mave"]
    several = reader.pronounce(words, n=4)
    assert several["rank"].tolist() == [1, 2, 3, 4] * 3
    assert (
        several.phonemes[::4].tolist()
        == reader.pronounce(words).phonemes.tolist()
        == ["M EY V", "K AE T", "M EY V"]
    )
    assert np.allclose(
        reader.score(several[["word", "phonemes"]], target="phonemes").phonological_error,
        several.phonological_error,
    )


def test_slots_count_a_word_correct_when_it_is_read_freely(slot_reader):
    scores = slot_reader.score(slot_reader.lexicon_)
    assert (
        scores.correct.tolist()
        == (slot_reader.pronounce(scores[["word"]]).phonemes == scores.target).tolist()
    )
    assert 0.9 < scores.correct.mean() < 1
    assert scores.orthographic_error.isna().all()
