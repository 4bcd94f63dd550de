import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordsim as ws
from tests.reading import oracles
from wordsim.phonology.notation import ARPABET
from wordsim.reading.codings.graphemes import SlotGraphemes
from wordsim.reading.codings.slots import SlotPhonemes
from wordsim.reading.codings.triples import Triples
from wordsim.reading.codings.wickelfeatures import Wickelfeatures

ALPHABET = "abcdeé'ж𝔞"
WICKELFEATURES = Wickelfeatures()
pronunciations = st.lists(st.sampled_from(ARPABET), min_size=1, max_size=9).map(tuple)


@given(
    st.lists(st.text(ALPHABET, max_size=40)),
    st.sampled_from([1, 7, 64, 400, 512, 513, 1100]),
    st.integers(0, 9),
)
def test_letter_triples_match_the_oracle(every_isa, words, units, seed):
    coding = Triples.random(ALPHABET, units, seed)
    wanted = np.reshape([oracles.triple_pattern(coding, word) for word in words], (len(words), units))
    assert all(np.array_equal(found, wanted) for found in every_isa(lambda: coding.encode(words)).values())
    assert np.array_equal(coding.encode(tuple(map(tuple, words))), wanted)


def test_many_long_words_outgrow_the_first_buffer():
    coding, words = Triples.random(), ["abc" * 333, "zyx" * 333] * 5
    assert np.array_equal(coding.encode(words), [oracles.triple_pattern(coding, word) for word in words])


def test_tables_are_the_papers():
    coding = Triples.random()
    assert coding.tables.shape == (3, 27, 400)
    assert (coding.tables.sum(axis=1) == 10).all()
    assert not coding.tables[1, -1].any()
    assert 78 < coding.encode(ws.lexicons.english().words).sum(axis=1).mean() < 92
    assert not np.array_equal(coding.tables, Triples.random(seed=2).tables)


def test_a_large_alphabet_turns_on_as_many_units():
    letters = [chr(0x4E00 + number) for number in range(200)]
    words = ["".join(letters[start : start + 4]) for start in range(190)]
    assert 65 < Triples.random(letters).encode(words).sum(axis=1).mean() < 85


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["ok", "na1ve"], "row 2.*'1'"),
        (["ж"], "'ж'"),
        (["a" * 1001], "limit"),
        ([3], "not 3"),
        ("cat", "a list"),
    ],
)
def test_triples_name_what_they_cannot_code(words, message):
    with pytest.raises(ws.InputError, match=message):
        Triples.random().encode(words)


@given(st.lists(pronunciations, min_size=1, max_size=8))
def test_wickelfeatures_overlap_as_the_oracle_says(strings):
    patterns = WICKELFEATURES.encode(strings).astype(int)
    named = list(map(oracles.wickelfeatures, strings))
    assert (patterns @ patterns.T).tolist() == [[len(first & second) for second in named] for first in named]


def test_wickelfeatures_have_460_units_and_16_for_each_triple():
    strings = [("K", "AE", "T"), ("AY",), (), ("AY", "AY"), ("ER",), ("UH", "R")]
    cat, eye, nothing, doubled, er, spelled = WICKELFEATURES.encode(strings)
    assert [part.sum() for part in np.split(cat, [260, 360])] == [16, 16, 16]
    assert (len(cat), eye.sum(), nothing.sum()) == (460, 32, 0)
    assert np.array_equal([eye, er], [doubled, spelled])


def test_another_language_is_never_recoded_silently():
    with pytest.raises(ws.InputError, match=r"'aː'.*sound=\"triples\""):
        ws.ReadingModel(coding="triples").fit(ws.lexicons.dutch(), 0)


@given(
    st.lists(
        st.tuples(
            *(
                st.lists(st.sampled_from(sounds), min_size=least, max_size=3)
                for sounds, least in (("stkl", 0), ("ɑi", 1), ("stkl", 0))
            )
        ),
        min_size=1,
        max_size=12,
    )
)
def test_any_monosyllables_get_slots_that_read_back_exactly(syllables):
    phonemes = tuple((*onset, *vowel, *coda) for onset, vowel, coda in syllables)
    coding = SlotPhonemes.of(ws.Lexicon(phonemes=phonemes))
    outputs = coding.encode(phonemes).astype(np.float32)
    assert coding.read(outputs, ["a"] * len(phonemes), 1) == [[sounds] for sounds in phonemes]


def test_graphemes_come_from_the_lexicon():
    coding = SlotGraphemes.of(ws.Lexicon(("shave", "show", "quart")))
    shave, quow = (
        {coding.labels[unit] for unit in np.flatnonzero(row)} for row in coding.encode(["shave", "quow"])
    )
    assert {grapheme for slot, grapheme in shave if slot == "onset"} == {"s", "h", "sh"}
    assert {grapheme for slot, grapheme in shave if slot != "onset"} == {"a", "a_e", "v", "e", "ve"}
    assert quow == {("onset", "q"), ("onset", "u"), ("onset", "qu"), ("vowel", "ow"), ("vowel", "ow_open")}


@given(st.lists(st.sampled_from(ws.lexicons.english().words), max_size=6))
def test_a_words_graphemes_do_not_depend_on_its_company(slot_reader, words):
    coding = slot_reader.coding_.spelling
    assert coding.encode(words).tolist() == [coding.encode([word])[0].tolist() for word in words]


def test_slots_name_what_they_cannot_code(slot_reader):
    items = pd.DataFrame(
        {"word": ["cat", "bitten", "stak"], "phonemes": ["K AE T", "B IH T AH N", "Y S AE K"]}
    )
    with pytest.warns(
        ws.WordsimWarning, match="'B IH T AH N' has more than one syllable.*'Y S AE K' has phonemes"
    ):
        assert slot_reader.score(items).correct.isna().tolist() == [False, True, True]
    with pytest.warns(ws.WordsimWarning, match="'banana' has 'a' in its coda"):
        assert slot_reader.pronounce(["banana", "bat"], 2).phonemes.isna().tolist() == [True, False, False]
    with pytest.raises(ws.InputError, match=r"row 2: 'B IH T AH N' has more than one syllable"):
        ws.ReadingModel(coding="onset-vowel-coda").fit(items)
