import pandas as pd
import pytest
import wordfreq
from rapidfuzz.distance import Levenshtein

import wordsim as ws
from wordsim.phonotactics.spelled_syllables import SpelledSyllables

TEMPLATES = ["cat", "table", "blanket", "understand"]


@pytest.fixture(scope="module")
def large():
    return ws.lexicons.english_large()


@pytest.fixture(scope="module")
def spoken(large):
    return ws.NGramModel().fit(large)


@pytest.fixture(scope="module")
def written(large):
    return ws.NGramModel(form="letters").fit(large)


def test_matches_are_what_the_table_says(model, words):
    table = model.generate_like(words.take(range(40, 600, 40)), 3, tolerance=1)
    templates, made = model.score(table[["phonemes"]]), model.score(table["pseudoword"].tolist())
    assert table["word"].tolist() == [word for word in words.words[40:600:40] for _ in range(3)]
    assert table["pseudoword"].is_unique
    assert not table["pseudoword"].isin(words.to_frame()["phonemes"]).any()
    assert made["length"].tolist() == templates["length"].tolist() == table["length"].tolist()
    assert made["log_probability"].tolist() == table["log_probability"].tolist()
    assert (made["log_probability"] - templates["log_probability"]).tolist() == table["difference"].tolist()
    assert table["difference"].abs().max() <= 1
    assert (table["shortfall"] == "").all()


def test_syllables_are_matched_and_templates_may_be_spelled_or_transcribed(spoken):
    table = spoken.generate_like(TEMPLATES, 5)
    vowels = table["pseudoword"].str.count(r"\b[AEIOU]")
    assert vowels.tolist() == table["syllables"].tolist() == [1] * 5 + [2] * 10 + [3] * 5
    transcribed = spoken.generate_like(["K AE T"], 5)
    assert transcribed["word"].tolist() == ["K AE T"] * 5
    assert transcribed["pseudoword"].equals(spoken.generate_like(["cat"], 5)["pseudoword"])
    assert not transcribed["pseudoword"].equals(spoken.generate_like(["cat"], 5, seed=2)["pseudoword"])


@pytest.mark.parametrize("distance", [1, 2, 4])
def test_the_edit_distance_is_exact(written, distance):
    table = written.generate_like(["blanket", "understand"], 4, distance=distance)
    assert list(map(Levenshtein.distance, table["word"], table["pseudoword"])) == [distance] * 8
    assert table["pseudoword"].str.count("[aeiouy]+").tolist() == [2] * 4 + [3] * 4


def test_neighbours_are_matched(written, large):
    def neighbors(word):
        return sum(Levenshtein.distance(word, other, score_cutoff=1) == 1 for other in set(large.words))

    table = written.generate_like(["table", "blanket"], 3, neighbor_tolerance=1)
    assert table["neighbors"].tolist() == list(map(neighbors, table["pseudoword"]))
    assert (table["neighbors"] - table["word"].map(neighbors)).tolist() == table[
        "neighbor_difference"
    ].tolist()
    assert table["neighbor_difference"].abs().max() <= 1


def test_too_few_are_explained_and_every_item_keeps_a_row():
    model = ws.NGramModel(1, form="letters").fit(["ta", "to", "ka", "tata"])
    sheet = pd.DataFrame({"word": ["ta", "ka", "tata"], "condition": list("xyz")})
    with pytest.warns(ws.WordsimWarning, match="2 of 3 items have fewer than 2"):
        table = model.generate_like(sheet, 2, tolerance=9)
    assert table["condition"].tolist() == list("xyzz")
    assert table["pseudoword"].fillna("").tolist()[:2] == ["", "ko"]
    assert table["shortfall"][0].endswith("tolerance: 4; words or excluded: 3; given to other items: 1")
    with pytest.warns(ws.WordsimWarning, match="too short for 3"):
        model.generate_like(["ta"], distance=3)


def test_an_unknown_word_is_named_and_no_words_give_no_rows(spoken):
    with pytest.warns(ws.WordsimWarning):
        table = spoken.generate_like(["qqq", "cat"], 2)
    assert table["shortfall"].tolist() == ["its pronunciation is not known", "", ""]
    assert len(spoken.generate_like([])) == 0


def test_no_pseudoword_is_a_word_that_the_lexicon_lacks(large):
    english = ws.lexicons.english()
    known, unknown = (
        ws.NGramModel(form="letters").fit(words).generate(300)["word"]
        for words in (english, list(english.words))
    )
    assert max(wordfreq.word_frequency(word, "en") for word in known) == 0
    assert sum(wordfreq.word_frequency(word, "en") > 0 for word in unknown) > 50
    assert not ws.NGramModel().fit(english).generate(500)["phonemes"].isin(large.to_frame()["phonemes"]).any()


def test_users_can_exclude_more(written):
    first = written.generate_like(["table"], 5)["pseudoword"].tolist()
    assert set(first).isdisjoint(written.generate_like(["table"], 5, exclude=first)["pseudoword"])


def test_a_list_to_exclude_may_have_other_phonemes(words):
    model = ws.NGramModel().fit(words)
    first = model.generate(5)["phonemes"].tolist()
    with pytest.warns(ws.WordsimWarning, match="1 of the 6 items to exclude"):
        assert set(first).isdisjoint(model.generate(5, exclude=[*first, "θ ɪ n"])["phonemes"])


@pytest.mark.parametrize("wrong", [{"n": 0}, {"tolerance": -1}, {"distance": 0}, {"neighbor_tolerance": 0.5}])
def test_a_wrong_criterion_is_named(spoken, wrong):
    with pytest.raises(ws.InputError, match=f"^{next(iter(wrong))} must"):
        spoken.generate_like(["cat"], **wrong)


def test_spellings_are_matched_in_spoken_syllables(written):
    table = written.generate_like(["table", "plate"], 20)
    assert table["syllables"].tolist() == [2] * 20 + [1] * 20
    looks_like_plate = table["pseudoword"].str.fullmatch("[^aeiouy]+[aiou][^aeiouy]e")
    assert looks_like_plate[20:].any()
    assert not looks_like_plate[:20].any()


def test_a_lexicons_pronunciations_show_which_endings_are_silent():
    french = {"porte": "p ɔ ʁ t", "carte": "k a ʁ t", "tarte": "t a ʁ t", "parti": "p a ʁ t i"}
    spoken = ws.Lexicon.from_frame(pd.DataFrame({"word": list(french), "phonemes": list(french.values())}))
    assert SpelledSyllables(spoken, "aeio")(["corte", "corti", "te", "pt"]).tolist() == [1, 2, 1, 0]
    assert SpelledSyllables(ws.Lexicon(tuple(french)), "aeio")(["corte", "porte"]).tolist() == [2, 2]
