"""Accuracy on the published corpus and lists, over five seeds."""

import numpy as np
import pytest

import wordsim as ws

pytestmark = pytest.mark.release


@pytest.fixture(scope="module")
def pool(corpus):
    return ws.Pool(ws.ReadingModel(), seeds=5).fit(corpus)


def test_accuracy_and_the_exception_effect(pool, corpus, reference_table):
    assert 1 - pool.score(corpus).correct.mean() <= 0.045
    scores = pool.score(reference_table("reading/taraban1987_words"))
    errors = scores.groupby(["condition", "band"]).phonological_error.mean()
    effects = errors["exception"] - errors["exception_control"]
    assert 1.8 <= effects["low"] <= 3.8
    assert effects["high"] < 1


def test_the_search_finds_the_best_pronunciation(pool, corpus):
    for reader in pool:
        true, found = reader.score(corpus), reader.score(reader.pronounce(corpus.words), target="phonemes")
        assert (found.phonological_error <= true.phonological_error + 1e-9).mean() >= 0.999
        assert (found.target == true.target).mean() >= 0.9


@pytest.mark.filterwarnings("ignore:no training word has")
def test_slots_read_nonwords_as_people_do(corpus, reference_table):
    pool = ws.Pool(ws.ReadingModel(coding="onset-vowel-coda"), seeds=5).fit(corpus)

    def accuracy(items, column):
        read = pool.pronounce(items, prefix="read_")
        return np.mean(
            [ours in theirs.split("|") for ours, theirs in zip(read.read_phonemes, read[column], strict=True)]
        )

    words, nonwords = corpus.to_frame(), reference_table("reading/mccann_besner1987_nonwords")
    assert accuracy(words[~words.word.duplicated(False)], "phonemes") >= 0.995
    assert accuracy(reference_table("reading/glushko1979_nonwords"), "accepted") >= 0.96
    assert accuracy(nonwords[nonwords.condition == "control"], "phonemes") >= 0.86
