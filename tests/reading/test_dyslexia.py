"""Semantic support, lesions by severity, noise, and growing vocabularies."""

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from tests.reading.test_model import weights

SLOTS = "onset-vowel-coda"


@pytest.fixture(scope="module")
def supported():
    return ws.ReadingModel(coding=SLOTS, semantic_support=1.0).fit(ws.lexicons.english())


@pytest.fixture(scope="module")
def growing(few_words):
    rows = np.arange(len(few_words))
    return ws.Lexicon.from_frame(few_words.to_frame().assign(entry=rows % 2 * 40, imageability=rows % 5))


def test_losing_semantics_gives_surface_dyslexia(supported):
    table = supported.severity(None, "semantics", [0, 0.5, 1]).set_index(["word_type", "share"])
    accuracy = table.accuracy.unstack()
    assert (accuracy[0.0] > 0.97).all()
    assert accuracy.loc["regular", 1.0] > 0.93
    assert accuracy.loc["rare exception", 1.0] < min(0.7, accuracy.loc["common exception", 1.0] - 0.15)
    assert (np.diff(accuracy.loc["rare exception"]) < 0).all()
    assert table.regularisations["rare exception", 1.0] > 0.8


def test_meaning_does_nothing_for_nonwords_and_spares_them(supported, reference_table):
    nonwords, patient = reference_table("reading/glushko1979_nonwords"), supported.lesion("semantics", 1)
    nonwords = nonwords[~nonwords.word.isin(supported.lexicon_.words)]
    pd.testing.assert_frame_equal(patient.score(nonwords), supported.score(nonwords))
    assert (patient.errors(nonwords, accepted="accepted").error == "correct").mean() > 0.93


def test_a_semantic_lesion_takes_a_share_of_what_is_left_and_is_stored(supported, tmp_path):
    supported.lesion("semantics", 0.5).lesion("semantics", 0.5).save(tmp_path / "patient.npz")
    twice, once = ws.load(tmp_path / "patient.npz"), supported.lesion("semantics", 0.75)
    assert twice.loss(["pint"]) == once.loss(["pint"]) > supported.loss(["pint"])


def test_meaning_tells_a_homographs_readings_apart(supported):
    both = pd.DataFrame({"word": "wind", "phonemes": ["W IH N D", "W AY N D"]})
    assert supported.errors(both).error.tolist() == ["correct"] * 2


def test_a_column_sets_each_words_support(growing):
    reader = ws.ReadingModel(20, SLOTS, semantic_support=0.5, support_column="imageability").fit(growing, 150)
    intact, bare = (each.activations(growing, "sound") for each in (reader, reader.lesion("semantics", 1)))
    unit = np.abs(bare - 0.5).argmin(axis=1)[:, None]
    odds = [np.take_along_axis(out / (1 - out + 1e-30), unit, 1)[:, 0] for out in (intact, bare)]
    # Half the standard 4, half grown, for the highest of the column's values.
    np.testing.assert_allclose(np.abs(np.log(odds[0] / odds[1])), np.arange(len(growing)) % 5 / 4, atol=1e-2)


def test_severity_counts_what_errors_gives_and_runs_on_a_pool(few_words):
    pool = ws.Pool(ws.ReadingModel(30, SLOTS), 2).fit(few_words, 60)
    items = few_words.to_frame().assign(half=np.arange(len(few_words)) % 2)
    table = pool.severity(items, "hidden", [0, 0.3], by="half").set_index(["seed", "share", "half"])
    kinds = pool.members[1].lesion("hidden", 0.3, seed=2).errors(items).query("half == 1").error
    assert len(table) == 8
    assert table.loc[2, 0.3, 1].tolist() == pytest.approx(
        [
            len(kinds),
            (kinds == "correct").mean(),
            (kinds == "regularisation").sum() / (kinds != "correct").sum(),
        ]
    )


def test_every_option_at_once_is_the_same_whole_stepped_and_stored(growing, tmp_path, every_isa):
    options = {"semantic_support": 1, "sound_noise": 0.1, "entry_column": "entry", "equal_exposure_by": 50}
    model = ws.ReadingModel(12, SLOTS, **options)
    whole = model.with_parameters().fit(growing, 55)
    model.fit(growing, 20).save(tmp_path / "reader.npz")
    resumed = ws.load(tmp_path / "reader.npz").partial_fit(epochs=25).resume(55)
    assert weights(resumed) == weights(whole)
    pd.testing.assert_frame_equal(resumed.exposures(growing), whole.exposures(growing))
    assert len(set(every_isa(lambda: model.fit(growing, 3).loss(growing)).values())) == 1


@pytest.mark.parametrize("coding", ["triples", SLOTS])
def test_noise_in_the_sound_units_impairs_learning_by_degrees(coding, few_words):
    readers = [ws.ReadingModel(60, coding, sound_noise=sd).fit(few_words, 150) for sd in (0, 0.25, 0.5)]
    quiet, noisy, noisier = (reader.loss(few_words) for reader in readers)
    assert 1.1 * quiet < noisy < noisier / 1.1


def test_words_enter_on_time_and_their_exposures_are_counted(growing):
    reader, late = (
        ws.ReadingModel(12, SLOTS, entry_column="entry").fit(growing, 40),
        np.arange(len(growing)) % 2 == 1,
    )
    seen = reader.exposures(growing).exposures
    assert (seen[late].sum(), seen.sum()) == (0, reader.trials_)
    assert reader.score(growing).trained.tolist() == (~late).tolist()
    seen = reader.partial_fit(epochs=40).present(growing.words[:2]).exposures(growing).exposures
    assert seen.sum() == reader.trials_
    assert reader.score(growing).trained.all()
    chances = ws.ReadingModel(12, SLOTS).fit(growing, 0).coding_.presentations(growing, growing)
    assert seen[late].sum() == pytest.approx(40 * chances[late].sum(), rel=0.1)
    assert reader.exposures(["mave"]).exposures.item() == 0


@pytest.mark.parametrize("coding", [SLOTS, "window"])
def test_by_default_the_last_word_gets_the_usual_training_at_the_same_rate(coding, growing):
    usual = ws.ReadingModel(4, coding).fit(growing).epochs_
    child = ws.ReadingModel(4, coding, entry_column="entry").fit(growing)
    assert child.epochs_ == 40 + usual
    assert child.score(growing).trained.all()
    assert child.coding_.rate(0) == child.coding_.rate(child.epochs_ - 1)
    assert child.with_parameters(equal_exposure_by=60).fit(growing).epochs_ == max(60, usual)


def test_noise_beside_semantic_support_harms_nonwords_more_than_exceptions():
    english = ws.lexicons.english()
    reader = ws.ReadingModel(coding=SLOTS, semantic_support=1.0, sound_noise=0.25).fit(english)
    exceptions = english.to_frame()[ws.lexicons.word_classes(english).word_class == "exception"]
    with pytest.warns(UserWarning, match="garbled"):
        nonwords = reader.errors(ws.reading.nonwords(english), accepted="analogy")
    assert (nonwords.error == "correct").mean() < (reader.errors(exceptions).error == "correct").mean() - 0.1


def test_late_words_can_make_up_their_exposure(growing):
    model = ws.ReadingModel(2, weighting="none", entry_column="entry", equal_exposure_by=48)
    seen = model.fit(growing, 48).exposures(growing).groupby("entry").exposures.mean()
    assert seen.tolist() == pytest.approx([12, 12], rel=0.06)


def test_an_interrupt_leaves_the_exposures_of_the_finished_epochs(few_words):
    reader, ticks = ws.ReadingModel(2), iter(range(3))

    def tick(*_):
        if next(ticks, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        reader.fit(few_words, 10, progress=tick)
    assert 0 < reader.epochs_ < 10
    assert reader.exposures(few_words).exposures.sum() == reader.trials_


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda words: ws.ReadingModel(coding="triples", semantic_support=1), "use 'onset-vowel-coda'"),
        (lambda words: ws.ReadingModel(coding=SLOTS, semantic_support=-1), "semantic_support"),
        (lambda words: ws.ReadingModel(support_column="imageability"), "needs semantic_support"),
        (lambda words: ws.ReadingModel(equal_exposure_by=9), "needs entry_column"),
        (lambda words: ws.ReadingModel(entry_column="age").fit(words), "age"),
        (lambda words: ws.ReadingModel(entry_column="entry", equal_exposure_by=40).fit(words), "catch up"),
        (
            lambda words: ws.ReadingModel(entry_column="gap").fit(words.to_frame().assign(gap=np.nan)),
            "every word",
        ),
        (lambda words: ws.ReadingModel(2).fit(words, 0).lesion("semantics", 1), "no semantics"),
        (lambda words: ws.ReadingModel(2).fit(words, 0).severity(words, "hidden", by="kind"), "by must"),
        (lambda words: ws.ReadingModel(2).fit(words, 0).severity(words, "hidden", 0.5), "shares"),
    ],
)
def test_wrong_arguments_are_named(call, message, growing):
    with pytest.raises(ws.InputError, match=message):
        call(growing)
