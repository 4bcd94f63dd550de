import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from wordsim._core import storage
from wordsim.phonotactics import phonetic_features, read_features, split_lexicon


def weights(model):
    return np.concatenate([layer.planes.ravel() for layer in model.network_.layers.values()])


def test_logistic_outputs_bring_the_papers_settings():
    lexicon = ws.Lexicon(phonemes=tuple((f"p{n}", f"p{n + 1}") for n in range(43)) * 20)
    model = ws.PhonotacticModel(output="logistic").fit(lexicon, 0)
    assert model.network_.input_weights.shape == (45, 40)
    assert model.network_.output_weights.shape == (40, 45)
    assert 0.099 < np.abs(weights(model)).max() <= 0.1
    paper = {
        "rate": 0.3,
        "rate_decay": 0.7,
        "weighting": "log",
        "momentum": 0.7,
        "dropout": 0,
        "weight_decay": 0,
    }
    assert model.settings.items() >= paper.items()
    assert model.fit(lexicon).epochs_ == 30


@pytest.mark.parametrize(
    ("options", "trials"),
    [
        ({}, 1 + 1 + 3 + 8 + 12),
        ({"max_presentations": 4}, 1 + 1 + 3 + 4 + 4),
        ({"weighting": "none"}, 5),
        ({"weighting": "linear"}, 1 + 1 + 1 + 2 + 1000),
    ],
)
def test_presentations_follow_frequency(options, trials):
    lexicon = ws.Lexicon(tuple("abcde"), frequencies=np.array([0, 1, 10, 1000, 500_000]))
    assert (
        ws.PhonotacticModel(2, output="logistic", form="letters", **options).fit(lexicon, 2).trials_
        == 2 * trials
    )


def test_later_lexicons_keep_the_first_frequency_scale():
    model = ws.PhonotacticModel(2, form="letters", weighting="linear")
    model.fit(ws.Lexicon(("ab",), frequencies=np.array([100.0])), 0)
    assert model.partial_fit(ws.Lexicon(("b",), frequencies=np.array([1.0]))).trials_ == 10


def test_the_rate_decays_to_its_floor(words):
    scheduled = ws.PhonotacticModel(5, rate=0.4, rate_decay=0.5, min_rate=0.15).fit(words, 4)
    by_hand = ws.PhonotacticModel(5).fit(words, 0)
    for rate in 0.4, 0.2, 0.15, 0.15:
        by_hand.partial_fit(rate=rate)
    np.testing.assert_array_equal(weights(scheduled), weights(by_hand))


@pytest.mark.parametrize(
    "options",
    [{}, {"output": "logistic"}, {"output": "softmax", "features": "phonetic", "extra_symbols": "θ"}],
)
def test_whole_resumed_and_pooled_training_agree(words, options, tmp_path, every_isa):
    model = ws.PhonotacticModel(17, seed=2, **options)
    ws.PhonotacticModel(17, seed=2, **options).fit(words, 1).save(tmp_path / "part.npz")
    resumed = ws.load(tmp_path / "part.npz").partial_fit(epochs=2)
    pooled = ws.Pool(model, 2).fit(words, 3, jobs=2).members[1]
    for other in weights(resumed), *every_isa(lambda: weights(model.fit(words, 3))).values():
        np.testing.assert_array_equal(other, weights(pooled))


def test_present_trains_on_exactly_its_items(words):
    model = ws.PhonotacticModel(5).fit(words, 1)
    before, trials = model.loss(["ŋ ŋ"]), model.trials_
    assert model.present(["ŋ ŋ"] * 30).loss(["ŋ ŋ"]) < before
    assert (model.trials_, model.epochs_) == (trials + 30, 1)
    with pytest.warns(ws.WordsimWarning), pytest.raises(ws.InputError, match="no known pronunciation"):
        model.present(pd.DataFrame({"word": ["qqq"]}))


@pytest.mark.parametrize("output", ["gated", "logistic", "softmax"])
def test_a_run_that_diverges_says_so_and_scores_stay_finite(words, output):
    with pytest.warns(ws.WordsimWarning, match="diverged"):
        model = ws.PhonotacticModel(output=output, rate=1e3).fit(words, 2)
    assert np.isfinite(model.score(words)[["log_probability", "min_activation"]]).all(axis=None)


@pytest.mark.parametrize("size", [2, 5, 20, 100])
@pytest.mark.parametrize("output", ["gated", "logistic"])
def test_the_defaults_learn_a_small_lexicon(words, size, output):
    few = words.take(np.arange(size) * (len(words) // size))
    assert ws.PhonotacticModel(output=output).fit(few).loss(few) < np.log2(len(few.inventory) + 1) - 0.1


def test_three_words_are_enough_for_the_opening_example():
    model = ws.PhonotacticModel(output="logistic").fit(["n ɛ t", "n ɛ t s", "n ɛ t ʋ ɛ r k"], epochs=300)
    activations = model.successors("n ɛ t")
    assert activations[["#", "s", "ʋ"]].min() > 2 * activations.drop(["#", "s", "ʋ"]).max()


def compounds(parts, count):
    english, random = ws.lexicons.english_large().phonemes, np.random.default_rng(1)
    rows = random.integers(len(english), size=(count, parts))
    return ws.Lexicon(phonemes=tuple(sum((english[row] for row in word), ()) for word in rows))


def many_symbols():
    words = compounds(1, 2500).phonemes
    return ws.Lexicon(phonemes=tuple(tuple(f"{p}{at % 8}" for at, p in enumerate(word)) for word in words))


@pytest.mark.parametrize("output", ["gated", "logistic", "softmax"])
@pytest.mark.parametrize(
    ("lexicon", "hidden"),
    [
        pytest.param(lambda: compounds(4, 600), 40, id="long words"),
        pytest.param(lambda: compounds(50, 100), 40, id="very long words"),
        pytest.param(many_symbols, 40, id="300 symbols"),
        pytest.param(lambda: compounds(1, 1500), 80, id="80 units"),
        pytest.param(lambda: compounds(1, 1200), 201, id="201 units"),
    ],
)
def test_the_defaults_learn_tasks_larger_than_the_papers(lexicon, hidden, output):
    train, test = split_lexicon(lexicon())
    model = ws.PhonotacticModel(hidden, output=output).fit(train, 10)
    assert model.loss(test) < ws.NGramModel(1).fit(train).loss(test) - 0.25


@pytest.mark.parametrize(
    "wrong",
    [
        {"hidden": 0},
        {"output": "tanh"},
        {"form": "signs"},
        {"rate": -1},
        {"rate_decay": 1.5},
        {"min_rate": float("nan")},
        {"momentum": 1},
        {"dropout": 1},
        {"weight_decay": 0.1, "output": "logistic"},
        {"weighting": "sqrt"},
        {"max_presentations": 0},
        {"features": "no such file"},
        {"features": 3},
        {"extra_symbols": [1]},
    ],
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(ws.InputError, match=next(iter(wrong))):
        ws.PhonotacticModel(**wrong)


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state["parameters"].update(hidden=13),
        lambda state: state["parameters"].update(output="softmax"),
        lambda state: state["coding"]["symbols"].reverse(),
        lambda state: state["coding"]["training"].update(rate_decay=2),
        lambda state: state["lexicons"][0]["phonemes"].__setitem__(0, "θ"),
    ],
)
def test_an_inconsistent_file_is_refused(models, damage, tmp_path):
    state = models["logistic"].to_state()
    damage(state)
    storage.write(tmp_path / "model.npz", "phonotactics", state)
    with pytest.raises(ws.InputError, match="not a consistent model file"):
        ws.load(tmp_path / "model.npz")


@pytest.mark.parametrize("lexicon", [ws.lexicons.dutch, ws.lexicons.english_large])
def test_built_in_features_tell_all_phonemes_apart(lexicon):
    inventory = lexicon().inventory
    table = phonetic_features(inventory)
    assert not table.duplicated().any()
    assert tuple(table.index[table["syllabic"] == 1]) == lexicon().vowels


def test_features_are_composed_from_signs():
    table = phonetic_features(["p", "b", "pʰ", "t͡ʃ", "ɑ", "ɑ̃", "ɑu", "ç"])
    assert list(table.columns[table.loc["p"] != table.loc["b"]]) == ["voiced"]
    assert list(table.columns[table.loc["p"] != table.loc["pʰ"]]) == ["aspirated"]
    assert list(table.columns[table.loc["ɑ"] != table.loc["ɑ̃"]]) == ["nasal"]
    assert table.loc["t͡ʃ", ["stop", "fricative"]].all()
    assert table.loc["ɑu", ["low", "to_high", "to_round"]].all()
    with pytest.raises(ws.InputError, match="'§'"):
        phonetic_features(["a", "§"])


@pytest.mark.parametrize(
    "text",
    [
        "symbol,voice,height,place\na,+,0.5,\np,-,0,lips\nt,-,,tongue\n",
        "\tvoice\theight\tplace\na\t1\t0.5\t\np\t-1\t0\tlips\nt\t−\t0\ttongue\n",
        "\ufeffLaut;voice;height;place\r\na; + ;0,5;\r\np;-;0;lips\r\nt;-;0;tongue\r\n",
    ],
)
def test_a_feature_file_is_read_once_and_becomes_the_input(text, tmp_path):
    path = tmp_path / "features.csv"
    path.write_bytes(text.encode())
    model = ws.PhonotacticModel(3, features=path)
    assert ws.PhonotacticModel(features=read_features(path)).features == model.features
    path.unlink()
    model.fit(["t a p"], 1).save(tmp_path / "model.npz")
    expected = [[1, 0, 0, 0, 0], [0, 1, 0.5, 0, 0], [0, -1, 0, 1, 0], [0, -1, 0, 0, 1]]
    np.testing.assert_array_equal(
        ws.load(tmp_path / "model.npz").fit(["p a t"], 0).network_.features, expected
    )
    with pytest.raises(ws.InputError, match="no row for 'k'"):
        model.fit(["k a"])


@pytest.mark.parametrize(
    ("text", "message"),
    [("symbol,voice\na,+\na,-\n", "line 3.*'a'"), ("symbol,voice\na,+\np,x\n", "line 3.*'x'")],
)
def test_a_faulty_feature_file_names_the_line(text, message, tmp_path):
    (tmp_path / "features.csv").write_text(text)
    with pytest.raises(ws.InputError, match=message):
        read_features(tmp_path / "features.csv")


def test_a_feature_table_may_vary_in_case_and_in_the_order_of_its_columns():
    table = pd.DataFrame({"place": ["Lips", "lips ", "te\u0301", "té", ""], "Phoneme": list("pbtda")})
    assert read_features(table).to_dict("list") == {
        "place=lips": [1, 1, 0, 0, 0],
        "place=té": [0, 0, 1, 1, 0],
    }


@pytest.mark.parametrize(
    "inventory",
    [
        "a á à ā ǎ â ã́ ɔ́ ɛ̀ ḿ ǹ k͡p ɡ͡b",
        "a˥ a˧˥ a˨˩˦ a˥˩ a˨˩ t͡ɕʰ ʈ͡ʂ ɻ̩ ɿ",
        "˧˧ ˨˩ ˧˦ ˧˩˧ ˦ˀ˥ ˧˨ʔ ɓ ɗ k̚ t̚ a̰ a̤ ɤ̆",
        "⁵⁵ ³⁵ ²¹⁴ ²¹⁴⁻²¹ ⁵¹ a1 a2 a6 ǃ ǀʰ ᵐb ꜜá",
    ],
    ids=["accents", "tone letters", "tones apart", "digits"],
)
def test_features_tell_tones_apart(inventory):
    assert not phonetic_features(inventory.split()).duplicated().any()


def test_a_tone_leaves_its_vowel_as_it_was():
    table = phonetic_features(["a", "ǎ", "a˨˦", "a²⁴"])
    assert not table.iloc[1:].diff().any(axis=None)
    assert set(table.columns[table.iloc[0] != table.iloc[1]]) == {
        "tone",
        "rising",
        "tone_starts_2",
        "tone_ends_4",
    }


def test_a_non_syllabic_vowel_is_not_syllabic():
    table = phonetic_features(["i", "i̯", "ɐ̯", "aɪ̯", "i̯a", "y̑"])
    assert table["syllabic"].tolist() == [1, 0, 0, 1, 1, 0]
    assert table.loc["i̯", ["glide", "high", "front"]].all()
    assert table.loc["i̯a", ["low", "from_high"]].all()
