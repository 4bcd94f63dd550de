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


@pytest.mark.filterwarnings("ignore:.*missing answers")
def test_slots_read_nonwords_as_people_do(corpus, reference_table):
    pool = ws.Pool(ws.ReadingModel(coding="onset-vowel-coda"), seeds=5).fit(corpus)

    def accuracy(items, column):
        read = pool.pronounce(items, prefix="read_")
        return np.mean(
            [
                ours in theirs.split("|")
                for ours, theirs in zip(read.read_phonemes.fillna(""), read[column], strict=True)
            ]
        )

    words, nonwords = corpus.to_frame(), reference_table("reading/mccann_besner1987_nonwords")
    assert accuracy(words[~words.word.duplicated(False)], "phonemes") >= 0.995
    assert accuracy(reference_table("reading/glushko1979_nonwords"), "accepted") >= 0.96
    assert accuracy(nonwords[nonwords.condition == "control"], "phonemes") >= 0.86


def test_a_list_in_another_dialect_is_marked(reference_table):
    reader, words = ws.ReadingModel().fit(ws.lexicons.english()), reference_table("reading/jared1997_words")
    words = words[words.word.isin(reader.lexicon_.words)]
    with pytest.warns(ws.WordsimWarning, match="'four' as 'F OW R'"):
        scores = reader.score(words)
    taught = set(zip(reader.lexicon_.words, map(" ".join, reader.lexicon_.phonemes), strict=True))
    assert scores.trained.tolist() == [
        entry in taught for entry in zip(words.word, words.phonemes, strict=True)
    ]


@pytest.mark.parametrize("coding", ["onset-vowel-coda", "window"])
def test_without_semantics_rare_exceptions_are_regularised(coding, corpus, reference_table):
    pool = ws.Pool(ws.ReadingModel(coding=coding, semantic_support=1.0), seeds=2).fit(corpus)
    words = reference_table("reading/taraban1987_words")
    table = pool.severity(words, "semantics", [0, 1], by=["condition", "band"])
    means = table.groupby(["share", "condition", "band"]).mean()
    assert means.accuracy[0.0].min() > 0.97
    without = means.accuracy[1.0]
    assert without["exception_control"].min() > 0.93
    assert without["exception", "low"] < min(0.7, without["exception", "high"] - 0.15)
    assert means.regularisations[1.0, "exception", "low"] > 0.5
    nonwords = pool.lesion("semantics", 1).errors(
        reference_table("reading/glushko1979_nonwords"), accepted="accepted"
    )
    assert (nonwords.error == "correct").mean() > 0.93
