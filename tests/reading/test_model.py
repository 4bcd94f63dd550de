import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from wordsim._core import storage
from wordsim.reading.codings.patterns import chances

KINDS = [
    {},
    {"sound": "triples"},
    {"coding": "onset-vowel-coda"},
    {"spelling": "onset-vowel-coda", "sound": "onset-vowel-coda"},
]


def weights(reader):
    return b"".join(layer.planes.tobytes() for layer in reader.network_.layers.values())


def letters_in_place(word):
    return [letter == other for letter in word.ljust(9) for other in "abcdefghijklmnopqrstuvwxyz"]


def phonemes_present(phonemes):
    return np.isin(ws.lexicons.english().inventory, phonemes)


def test_items_come_back_verbatim_with_their_scores(reader):
    sheet = pd.DataFrame(
        {"Word": ["HAVE ", "mave"], "frequency": ["high", ""], "phonemes": ["", "meɪv"]}, [7, 7]
    )
    scores = reader.score(sheet)
    pd.testing.assert_frame_equal(scores.iloc[:, :3], sheet)
    assert list(scores)[3:] == ["target", "trained", "phonological_error", "orthographic_error", "correct"]
    assert scores.target.tolist() == ["HH AE V", "M EY V"]
    assert scores.trained.tolist() == [True, False]
    assert reader.loss(sheet) == pytest.approx(scores.phonological_error.mean())
    with pytest.raises(ws.InputError, match="prefix="):
        reader.score(scores)


def test_homographs_and_unknown_words_are_named_and_not_guessed(reader):
    with pytest.warns(ws.WordsimWarning, match="'wind'.*'mave'"):
        scores = reader.score(["wind", "cat", "mave"])
    assert scores[["target", "phonological_error", "correct"]].isna().to_numpy().tolist() == [
        [True] * 3,
        [False] * 3,
        [True] * 3,
    ]
    assert scores.orthographic_error.notna().all()
    given = pd.DataFrame({"word": ["wind", "mave"], "phonemes": ["W IH N D", "M EY V"]})
    assert reader.score(["wind", "cat", "mave"], pronunciations=given).target.tolist() == [
        "W IH N D",
        "K AE T",
        "M EY V",
    ]


def test_scores_do_not_depend_on_chunks_or_threads_and_change_nothing(reader):
    before, table = weights(reader), reader.lexicon_.to_frame()
    with ThreadPoolExecutor(3) as threads:
        parts = threads.map(reader.score, [table[:1], table[1:1000], table[1000:]])
    pd.testing.assert_frame_equal(pd.concat(parts), reader.score(table))
    assert weights(reader) == before


@pytest.mark.parametrize("parameters", KINDS)
def test_whole_stepped_and_stored_training_agree(parameters, few_words, tmp_path):
    model, seen = ws.ReadingModel(17, **parameters), []
    whole = model.with_parameters().fit(few_words, 6, callback=lambda reader: seen.append(reader.epochs_))
    model.fit(few_words, 2).save(tmp_path / "reader.npz")
    resumed = pickle.loads(pickle.dumps(ws.load(tmp_path / "reader.npz"))).partial_fit(epochs=4)
    assert seen == [1, 2, 3, 4, 5, 6]
    assert (weights(resumed), resumed.trials_) == (weights(whole), whole.trials_)
    assert weights(model.with_parameters(seed=2).fit(few_words, 6)) != weights(whole)
    pd.testing.assert_frame_equal(resumed.score(few_words), whole.score(few_words))
    pd.testing.assert_frame_equal(
        resumed.pronounce(few_words.words[:9], 2), whole.pronounce(few_words.words[:9], 2)
    )
    assert whole.score([]).shape == (0, 6)
    assert whole.pronounce([], 3).shape == (0, 4)


def test_words_are_presented_by_their_log_frequency():
    words = ws.Lexicon(("the", "rake"), (("DH", "AH"), ("R", "EY", "K")), np.array([69_971.0, 0]))
    assert chances("log", words, words) == pytest.approx([0.93, 0.057], abs=0.001)
    assert chances("log", words.take([1]), words) == pytest.approx([0.057], abs=0.001)
    assert chances("sqrt", words, words)[1] == pytest.approx(0.93 * (2 / 69_973) ** 0.5)
    assert ws.ReadingModel(1).fit(words, 2000).trials_ == pytest.approx(2000 * 0.987, rel=0.03)
    assert ws.ReadingModel(1).fit(ws.Lexicon(words.words, words.phonemes), 2000).trials_ == pytest.approx(
        1000, rel=0.1
    )


def test_a_copy_learns_new_words_alone(reader):
    before, new = (
        weights(reader),
        pd.DataFrame({"word": ["zorp"], "phonemes": ["zɔɹp"], "frequency_per_million": [900]}),
    )
    primed = copy.copy(reader).present(["tint"] * 10)
    taught = copy.copy(reader).partial_fit(new, 40)
    assert (primed.trials_, primed.epochs_) == (reader.trials_ + 10, reader.epochs_)
    assert primed.loss(["tint"]) < reader.loss(["tint"])
    assert taught.score(["zorp"])[["target", "trained", "correct"]].to_numpy().tolist() == [
        ["Z AO R P", True, True]
    ]
    assert (weights(reader), len(reader.lexicons_)) == (before, 1)


def test_activations_follow_from_the_weights(reader):
    network, inputs = reader.network_, reader.activations(["lint"], "input")
    hidden = 1 / (1 + np.exp(-(inputs.astype(float) @ network.hidden_weights + network.hidden_bias)))
    outputs = 1 / (1 + np.exp(-(hidden @ network.output_weights + network.output_bias)))
    assert np.allclose(reader.activations(["lint"]), hidden, atol=1e-5)
    assert np.allclose(reader.activations(["lint"], "sound"), outputs[:, :460], atol=1e-5)
    assert np.allclose(reader.activations(["lint"], "spelling"), outputs[:, 460:], atol=1e-5)


@pytest.mark.parametrize("parameters", [{"sound": "triples"}, {"coding": "onset-vowel-coda"}])
def test_dutch_is_learned(parameters):
    dutch = ws.lexicons.dutch()
    reader = ws.ReadingModel(**parameters).fit(dutch.take(np.arange(len(dutch)) % 50 > 0), 60)
    unseen = dutch.take(np.arange(0, len(dutch), 50)).to_frame()
    assert (reader.pronounce(unseen[["word"]]).phonemes == unseen.phonemes).mean() > (
        0.95 if "coding" in parameters else 0.3
    )


LOST = {
    "input": (400, lambda net: (net.hidden_weights == 0).all(axis=1)),
    "hidden": (200, lambda net: (net.output_weights == 0).all(axis=1)),
    "sound": (460, lambda net: (net.output_weights == 0).all(axis=0)),
    "input-hidden": (400 * 200, lambda net: net.hidden_weights == 0),
    "hidden-sound": (200 * 460, lambda net: net.output_weights == 0),
}


@pytest.mark.parametrize("layer", LOST)
def test_a_lesion_is_exact_seeded_and_lasting(layer, reader, few_words, tmp_path):
    (size, lost), before = LOST[layer], weights(reader)
    damaged = reader.lesion(layer, 0.25)
    mask, loss = lost(damaged.network_), damaged.loss(few_words)
    assert mask.sum() == size / 4
    assert (
        weights(damaged) == weights(reader.lesion(layer, 0.25)) != weights(reader.lesion(layer, 0.25, seed=2))
    )
    assert lost(damaged.lesion(layer, 1 / 3).network_).sum() == size / 2
    damaged.save(tmp_path / "damaged.npz")
    retrained = ws.load(tmp_path / "damaged.npz").partial_fit(few_words, 10)
    assert np.array_equal(lost(retrained.network_), mask)
    assert reader.loss(few_words) < loss > retrained.loss(few_words)
    assert weights(reader) == before


def test_noise_has_its_size_and_spares_what_is_gone(reader):
    cut = reader.lesion("hidden-sound", 0.5)
    change = cut.add_noise("hidden-sound", 0.2).network_.output_weights - cut.network_.output_weights
    assert not change[:, 460:].any()
    assert not change[cut.network_.output_weights == 0].any()
    assert change[change != 0].std() == pytest.approx(0.2, rel=0.02)


def test_own_codings_are_stored_without_their_code(few_words, tmp_path):
    own = {"spelling": letters_in_place, "sound": phonemes_present}
    reader = ws.ReadingModel(50, "onset-vowel-coda", **own).fit(few_words, 200)
    scores = reader.score(few_words)
    assert scores.correct.mean() > 0.9
    assert (reader.pronounce(few_words.words).phonemes == scores.target).mean() > 0.85
    assert not reader.score(few_words.to_frame().assign(rival="Z OY"), target="rival").correct.any()
    reader.save(tmp_path / "own.npz")
    loaded = ws.load(tmp_path / "own.npz")
    for use in (loaded.score, loaded.fit):
        with pytest.raises(ws.InputError, match=r"attach\((spelling|sound)="):
            use(few_words)
    with pytest.raises(ws.InputError, match="other patterns"):
        loaded.attach(spelling=lambda word: letters_in_place(word[::-1]))
    pd.testing.assert_frame_equal(loaded.attach(**own).score(few_words), scores)
    assert weights(loaded.fit(few_words, 200)) == weights(reader)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda word: [0.5], "0 and 1"),
        (lambda word: [1] * len(word), "units for"),
        (lambda word: {}[word], "KeyError"),
    ],
)
def test_a_faulty_own_coding_is_named(function, message, few_words):
    with pytest.raises(ws.InputError, match=message):
        ws.ReadingModel(spelling=function).fit(few_words, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda reader: ws.ReadingModel(hidden=0), "hidden"),
        (lambda reader: ws.ReadingModel(coding="slots"), "coding"),
        (lambda reader: ws.ReadingModel(sound=3), "sound"),
        (lambda reader: ws.ReadingModel(weighting="raw"), "weighting"),
        (lambda reader: ws.ReadingModel(rate=-1), "rate"),
        (lambda reader: ws.ReadingModel().score(["cat"]), "not trained"),
        (lambda reader: ws.ReadingModel().lesion("hidden", 0.1), "not trained"),
        (lambda reader: ws.ReadingModel().fit(["cat"]), "no pronunciations"),
        (lambda reader: reader.pronounce(["cat", "café"]), "row 2: 'café' has the unknown letter 'é'"),
        (lambda reader: reader.score(pd.DataFrame({"word": ["cat"], "phonemes": ["K AE QQ"]})), "QQ"),
        (lambda reader: reader.score(["cat"], pronunciations=["cat"]), "no pronunciations"),
        (lambda reader: reader.pronounce(["cat"], n=0), "n must"),
        (lambda reader: reader.loss([]), "at least one"),
        (lambda reader: reader.activations(["cat"], "meaning"), "layer"),
        (lambda reader: reader.lesion("hidden", 20), "share"),
        (lambda reader: reader.add_noise("hidden", 1), "input-hidden"),
        (lambda reader: reader.attach(sound=len), "not coded by a function"),
    ],
)
def test_wrong_arguments_are_named(call, message, reader):
    with pytest.raises(ws.InputError, match=message):
        call(reader)


@pytest.mark.parametrize(
    ("which", "spoil"),
    [
        ("reader", lambda state: state["parameters"].update(hidden=3)),
        ("reader", lambda state: state["parameters"].update(sound="triples")),
        ("reader", lambda state: state["coding"]["spelling"]["alphabet"].pop()),
        ("reader", lambda state: state["coding"]["spelling"].update(tables=np.ones((3, 27, 400), bool))),
        ("reader", lambda state: state["coding"]["spelling"].update(tables=np.zeros((3, 27, 399), bool))),
        ("reader", lambda state: state["lexicons"][0].update(phonemes=None)),
        ("slot_reader", lambda state: state["coding"]["sound"]["slots"][0].pop()),
        ("slot_reader", lambda state: state["coding"]["spelling"]["slots"].pop()),
    ],
)
def test_an_inconsistent_file_is_refused(which, spoil, request, tmp_path):
    state = request.getfixturevalue(which).to_state()
    spoil(state)
    storage.write(tmp_path / "spoilt.npz", "reading", state)
    with pytest.raises(ws.InputError, match="not a consistent model file"):
        ws.load(tmp_path / "spoilt.npz")


def test_pronouncing_in_chunks_on_threads_changes_nothing(reader, monkeypatch):
    words = reader.lexicon_.words[:40]
    whole = reader.pronounce(words, 3)
    monkeypatch.setattr("wordsim.reading.codings.responses.CHUNK_VALUES", 50_000)
    pd.testing.assert_frame_equal(reader.pronounce(words, 3, jobs=2), whole)
