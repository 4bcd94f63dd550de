import numpy as np
import pandas as pd
import pytest

from wordsim import WordsimWarning
from wordsim.lexicons import english, english_large, measures


def test_words_of_a_lexicon_measure_the_same_against_it():
    own = measures(english())[::50].reset_index(drop=True)
    against = measures(own[["word", "phonemes"]], against=english())
    shared = own.columns.drop(["frequency", "stress"])
    pd.testing.assert_frame_equal(against[shared], own[shared])
    assert against["in_lexicon"].all()
    np.testing.assert_array_equal(against["lexicon_frequency"], own["frequency"])


def test_a_stimulus_list_comes_back_as_typed_with_its_nonwords():
    sheet = pd.DataFrame(
        {"stim": ["TABLE", "Mave", "blicket"], "pron": [None, None, "B L IH K AH T"]}, [5, 5, 2]
    )
    with pytest.warns(WordsimWarning, match="1 of 3.*'mave'"):
        table = measures(sheet.assign(frequency="high"), against=english_large())
    pd.testing.assert_frame_equal(table.iloc[:, :2], sheet)
    assert table["in_lexicon"].tolist() == [True, False, False]
    assert table["letter_count"].tolist() == [5, 4, 7]
    assert table["syllable_count"].tolist() == [2, pd.NA, 2]
    neighbors = [
        word
        for word in set(english_large().words)
        if len(word) == 4 and sum(map(str.__ne__, word, "mave")) == 1
    ]
    assert table["coltheart_n"].iloc[1] == len(neighbors)


def test_pronunciations_alone_and_no_items():
    table = measures(pd.DataFrame({"phonemes": ["K AE T", "B L IH K"]}), against=english())
    assert table[["in_lexicon", "phoneme_count"]].to_numpy().tolist() == [[True, 3], [False, 4]]
    assert len(measures([], against=english())) == 0


def test_monosyllables_keep_their_rows_whole():
    table, short = english_large().to_frame(), english_large().monosyllables()
    expected = table[table["stress"].str.len() == 1].reset_index(drop=True)
    pd.testing.assert_frame_equal(short.to_frame(), expected)
    assert short.language == "en"
