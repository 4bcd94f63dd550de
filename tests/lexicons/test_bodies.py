import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordsim as ws
from wordsim.lexicons.bodies import split_spellings, word_classes
from wordsim.lexicons.measures import measures


@pytest.mark.parametrize(
    "parts",
    [
        "str ee t",
        "qu i te",
        "y e s",
        "m y th",
        "squ a sh",
        " ea r",
        "pst  ",
        "q u ",
        "sch ö n",
        "м о й",
        "b a nana",
    ],
)
def test_spellings_split_at_the_first_vowel(parts):
    assert split_spellings([parts.replace(" ", "")]) == [tuple(parts.split(" "))]


@given(st.lists(st.text()))
def test_a_split_loses_nothing(words):
    assert list(map("".join, split_spellings(words))) == words


def test_textbook_words_get_their_classes():
    table = measures(ws.lexicons.english()).set_index("word")
    wanted = {"must": "regular", "gave": "regular inconsistent", "have": "exception", "pint": "exception"}
    wanted |= {"town": "ambiguous", "soap": "unique", "aisle": "strange"}
    wanted |= {"bulb": "unique", "scarf": "regular inconsistent", "would": "exception"}
    assert table.word_class[list(wanted)].to_dict() == wanted
    assert table.regularized[["have", "pint", "gave"]].tolist() == ["HH EY V", "P IH N T", "G EY V"]


def test_measures_by_hand():
    words = ["mint", "tint", "pint", "mint", "pst"]
    phonemes = ["M IH N T", "T IH N T", "P AY N T", "M IH N T", "P S T"]
    table = measures(pd.DataFrame({"word": words, "phonemes": phonemes}))
    assert table[["friends", "enemies"]][:4].to_numpy().tolist() == [[1, 1], [1, 1], [0, 2], [1, 1]]
    assert table.consistency[:3].tolist() == pytest.approx([2 / 3, 2 / 3, 1 / 3])
    assert table.coltheart_n.tolist() == [2, 2, 2, 2, 0]
    assert table.phonological_n.tolist() == [1, 1, 0, 1, 0]
    assert table.loc[4, ["body", "friends", "word_class", "regularized", "old20"]].isna().all()


def test_a_lexicon_gives_what_it_can():
    assert list(measures(["cat", "bat"])) == ["word", "letter_count", "body", "coltheart_n", "old20"]
    assert list(measures(pd.DataFrame({"phonemes": ["K AE T"]}))) == [
        "phonemes",
        "phoneme_count",
        "syllable_count",
        "phonological_n",
    ]
    dutch = word_classes(ws.lexicons.dutch())
    assert dutch.word_class.isin(["regular", "unique"]).mean() > 0.9


def test_classes_ignore_the_order_of_rows():
    english = ws.lexicons.english()
    backward = word_classes(english.take(np.arange(len(english))[::-1]))
    pd.testing.assert_frame_equal(backward[::-1].reset_index(drop=True), word_classes(english))


def test_the_regularized_reading_of_an_exception_is_not_its_own():
    table = measures(ws.lexicons.english()).set_index("word")
    wanted = {"bread": "B R IY D", "most": "M AA S T", "tomb": "T AA M", "would": "W AW L D"}
    wanted |= {"night": "N AY T", "silk": "S IH L K", "scarf": "S K AA R F"}
    wanted |= {"learn": "L IH R N", "world": "W AO R L D"}
    assert table.regularized[list(wanted)].to_dict() == wanted
    same = table.regularized == table.phonemes
    assert not same[table.word_class == "exception"].any()
    assert same[table.word_class.isin(["regular", "regular inconsistent", "unique"])].all()


@pytest.mark.parametrize(("name", "least"), [("taraban1987_words", 0.88), ("strange_unique_words", 0.55)])
def test_classes_agree_with_the_published_lists(name, least, reference, reference_table):
    corpus = ws.read_lexicon(reference / "reading/pmsp1996_corpus.csv")
    both = reference_table(f"reading/{name}").merge(measures(corpus), on=["word", "phonemes"])
    names = {".*control|^consistent": "regular", "strange.*": "strange", "_": " "}
    assert len(both) > 120
    assert (both.word_class == both.condition.replace(names, regex=True)).mean() > least


def test_glushkos_exceptions_are_those_that_the_rules_misread(reference, reference_table):
    corpus = ws.read_lexicon(reference / "reading/pmsp1996_corpus.csv")
    both = reference_table("reading/glushko1979_exp1_words").merge(measures(corpus), on=["word", "phonemes"])
    assert ((both.regularized != both.phonemes) == (both.condition == "exception")).mean() > 0.97


def test_items_are_described_against_another_lexicon():
    english = ws.lexicons.english()
    items = pd.DataFrame({"word": ["pint", "bint", "zaik"], "phonemes": ["P AY N T", "B IH N T", "Z EY K"]})
    table = word_classes(items, against=english)
    pint = word_classes(english).iloc[english.words.index("pint")]
    assert table.iloc[0].tolist() == pint.tolist()
    assert table.loc[1, ["friends", "enemies", "word_class"]].tolist() == [
        pint.enemies,
        1,
        "regular inconsistent",
    ]
    assert table.loc[2, ["friends", "enemies", "regularized"]].tolist() == [0, 0, "Z EY K"]
