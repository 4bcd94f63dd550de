import pickle
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pandas as pd
import pytest
from wordfreq import word_frequency

from wordsim import InputError, Lexicon
from wordsim._core import storage
from wordsim.lexicons import as_lexicon, dutch, english, english_large
from wordsim.phonology import ARPABET, is_vowel

FRAME = pd.DataFrame(
    {
        "word": ["Mint", "nan", "wind"],
        "phonemes": ["M IH N T", "N AE N", ("W", "AY", "N", "D")],
        "count": [1, 3, 4],
        "label": ["a", None, "=1"],
        "rt": [1.5, np.nan, np.inf],
        "mixed": [1, "a", None],
        "band": pd.Categorical(["low", None, "high"], ["low", "high"], ordered=True),
        "n": pd.array([1, None, 3], "Int64"),
        "day": pd.to_datetime(["2001-02-03", None, "2004-05-06"]),
    }
)


def test_a_lexicon_survives_a_model_file_and_pickle(tmp_path):
    lexicon = Lexicon.from_frame(FRAME, corpus_size=8, name="mine")
    pd.testing.assert_frame_equal(lexicon.to_frame().iloc[:, 3:-1], FRAME.iloc[:, 3:])
    storage.write(tmp_path / "file", "test", lexicon.to_state())
    for copy in (
        Lexicon.from_state(storage.read(tmp_path / "file")["state"]),
        pickle.loads(pickle.dumps(lexicon)),
    ):
        pd.testing.assert_frame_equal(copy.to_frame(), lexicon.to_frame())
        assert (copy.name, copy.notes, copy.notation) == ("mine", lexicon.notes, "arpabet")
        assert not copy.frequencies.flags.writeable


@pytest.mark.parametrize(
    "damage",
    [{"words": ["a"]}, {"words": [1, 2, 3]}, {"phonemes": ["", "A", "B"]}, {"frequencies": -np.ones(3)}],
)
def test_a_damaged_state_is_refused(damage):
    with pytest.raises(InputError, match="lexicon"):
        Lexicon.from_state(Lexicon.from_frame(FRAME, corpus_size=8).to_state() | damage)


def test_taking_rows_keeps_their_frequencies():
    lexicon = Lexicon.from_frame(FRAME, corpus_size=8)
    part = lexicon.take([2, 0])
    assert (part.words, part.to_frame().label.tolist()) == (("wind", "mint"), ["=1", "a"])
    assert part.frequencies.tolist() == as_lexicon(part.to_frame()).frequencies.tolist() == [500_000, 125_000]
    assert lexicon.take([False, True, False]).inventory == ("AE", "N")
    with pytest.raises(InputError, match="3 rows"):
        lexicon.take([3])


def test_a_list_of_spellings():
    lexicon = as_lexicon(["Ba", "ab"])
    assert lexicon.coded("letters").codes.tolist() == [1, 0, 0, 1]
    with pytest.raises(InputError, match="no pronunciations"):
        lexicon.sequences("phonemes")
    with pytest.raises(FrozenInstanceError):
        lexicon.words = ()


@pytest.mark.parametrize(
    ("load", "language", "size"), [(english, "en", 3000), (english_large, "en", 32_000), (dutch, "nl", 5500)]
)
def test_built_in_sizes_and_frequencies(load, language, size):
    lexicon = load()
    assert len(lexicon) == pytest.approx(size, rel=0.03)
    np.testing.assert_allclose(
        lexicon.frequencies[::7], [1e6 * word_frequency(word, language) for word in lexicon.words[::7]]
    )


def test_english_is_uninflected_monosyllables():
    lexicon = english()
    assert lexicon.inventory == ARPABET
    assert {sum(map(is_vowel, sound)) for sound in lexicon.phonemes} == {1}
    homographs = [word for word, sound in lexicon.lookup.items() if sound is None]
    assert " ".join(homographs) == "bass bow close dove house lead live read row sow tear use wind wound"
    assert {"seed", "news", "bed", "gas", "fire"} <= set(lexicon.words)
    assert not {"cats", "walked", "tried", "wives", "current"} & set(lexicon.words)
    assert lexicon.lookup["and"] == ("AE", "N", "D")


def test_dutch_is_monosyllables_with_its_slips_mended():
    lexicon = dutch()
    assert {sum(map(is_vowel, sound)) for sound in lexicon.phonemes} == {1}
    sounds = [" ".join(lexicon.lookup[word]) for word in ("meeuw", "leeuw", "beits", "tjalk", "huis", "koud")]
    assert sounds == ["m eː ʋ", "l eː ʋ", "b ɛi t s", "t j ɑ l k", "h œy s", "k ɑu t"]


def test_english_against_the_1996_corpus(reference_table):
    ours, theirs = set(english().words), set(reference_table("reading/pmsp1996_corpus").word)
    assert len(ours & theirs) / len(ours) > 0.88
    assert len(ours & theirs) / len(theirs) > 0.89


def test_dutch_against_wiktionary(reference_table):
    theirs = reference_table("phonotactics/wikipron_dutch_monosyllables").groupby("word").phonemes.agg(set)
    agreeing = [" ".join(sound) in theirs[word] for word, sound in dutch().lookup.items() if word in theirs]
    assert len(agreeing) > 2000
    assert np.mean(agreeing) > 0.98


def test_a_lexicon_from_an_older_model_file_still_matches():
    state = english().to_state()
    del state["stress"], state["language"]
    stored = Lexicon.from_state(state)
    assert (stored.stress, stored.language) == (None, "en")
    assert english().matches(stored)
    assert not english().take([0]).matches(stored.take([1]))
    assert not replace(english(), stress=("0",) * len(stored)).matches(english())
