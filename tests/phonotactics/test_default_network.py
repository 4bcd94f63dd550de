import numpy as np
import pytest

import wordsim as ws
from wordsim.phonotactics import evaluate, split_lexicon

CONSONANTS, FRONT, BACK, NEUTRAL = "ptkmnslrvh", "yöä", "uoa", "ie"


def harmonic(count, neutral_syllables, seed):
    """Words whose first and last vowels are both front or both back, with neutral syllables between."""
    random = np.random.default_rng(seed)

    def word():
        vowels = (FRONT, BACK)[random.integers(2)]
        choices = [vowels, *[NEUTRAL] * random.choice(neutral_syllables), vowels]
        return "".join(random.choice(list(CONSONANTS)) + random.choice(list(each)) for each in choices)

    return [word() for _ in range(count)]


def share_of_harmonic_words_preferred(model, neutral_syllables):
    words = harmonic(100, [neutral_syllables], 1)
    broken = [word[:-1] + word[-1].translate(str.maketrans(FRONT + BACK, BACK + FRONT)) for word in words]
    return (model.score(words)["log_probability"] > model.score(broken)["log_probability"] + 1).mean()


@pytest.mark.parametrize(
    "seed", [1, 2, 3, *(pytest.param(seed, marks=pytest.mark.release) for seed in range(4, 21))]
)
@pytest.mark.parametrize(("taught", "tested"), [([0, 1, 2, 3], 4), ([4], 4)], ids=["mixed", "always far"])
def test_vowel_harmony_is_learned_across_neutral_syllables(seed, taught, tested):
    words = harmonic(1000, taught, 0)
    model = ws.PhonotacticModel(form="letters", seed=seed).fit(words)
    assert share_of_harmonic_words_preferred(model, tested) == 1


def test_an_ngram_cannot_see_that_harmony():
    model = ws.NGramModel(7, smoothing="kneser-ney", form="letters").fit(harmonic(1000, [4], 0))
    assert share_of_harmonic_words_preferred(model, 4) < 0.5


@pytest.mark.parametrize(
    ("lexicon", "every", "form"),
    [
        (ws.lexicons.dutch, 1, "phonemes"),
        (ws.lexicons.dutch, 10, "phonemes"),
        (ws.lexicons.english_large, 50, "letters"),
        pytest.param(ws.lexicons.english_large, 1, "phonemes", marks=pytest.mark.release),
    ],
)
def test_the_default_beats_every_ngram_on_new_families_of_words(lexicon, every, form):
    train, test = split_lexicon(lexicon().take(range(0, len(lexicon()), every)), form=form, beginning=4)
    row = evaluate(ws.PhonotacticModel(form=form).fit(train), test, count=50).iloc[0]
    assert row["bits"] < row["rival_bits"] - 0.05


def test_ten_thousand_symbols_can_be_learned():
    words = ws.Lexicon(phonemes=tuple((f"s{n}", f"s{n + 5000}") for n in range(5000)))
    for model in ws.PhonotacticModel(2).fit(words, 0).present(words.take([0])), ws.NGramModel(2).fit(words):
        assert len(model.successors("s1")) == 10_001
        assert np.isfinite(model.loss(["s1 s9999"]))


def test_words_whose_vowels_are_not_recognised_are_no_table_of_counts():
    words = ws.lexicons.dutch().to_frame()[::10]
    symbols = {phoneme: chr(0x4E00 + code) for code, phoneme in enumerate(ws.lexicons.dutch().inventory)}
    words = words.assign(phonemes=[" ".join(map(symbols.get, text.split())) for text in words["phonemes"]])
    model = ws.PhonotacticModel().fit(words, epochs=0)
    assert (len(model.lexicon_.vowels), model.settings["weighting"]) == (0, "none")
