"""What counts as right, what is marked, and how errors are sorted."""

import copy
import re

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from tests.reading.test_model import KINDS, phonemes_present
from wordsim.errors import collected_warnings
from wordsim.reading.part_readings import PartReadings


def sheet(**phonemes):
    return pd.DataFrame({"word": list(phonemes), "phonemes": list(phonemes.values())})


@pytest.mark.parametrize("parameters", [*KINDS[:3], {"sound": phonemes_present}])
def test_a_tie_is_never_correct(parameters, few_words):
    reader = ws.ReadingModel(10, **parameters).fit(few_words, 3)
    blank = copy.copy(reader)
    blank.network_.output_weights = blank.network_.output_bias = 0
    for mute in (reader.lesion("sound", 1), blank):
        assert not mute.score(few_words).correct.any()
        assert mute.errors(few_words.words[:20])[["response", "error"]].eq(["", "other"]).all(axis=None)


def test_phonemes_that_share_a_code_may_tie(reader):
    rivals = pd.DataFrame({"word": "wet", "rival": ["W EH T", "L EH T", "R EH T"]})
    assert reader.score(rivals, target="rival").correct.tolist() == [True, True, False]


def test_an_item_with_other_phonemes_than_those_taught_is_marked_and_named(reader):
    items = sheet(four="F OW R", wind="W AY N D", cat="", mave="M EY V")
    with pytest.warns(ws.WordsimWarning, match="1 of 4 .*'four' as 'F OW R', taught as 'F AO R'"):
        assert reader.score(items).trained.tolist() == [False, True, True, False]


def test_slots_give_ten_possible_syllables(slot_reader):
    best = slot_reader.pronounce(["flame", "a", "strength"], 10)
    vowels = set(slot_reader.lexicon_.vowels)
    assert best.groupby("word").phonemes.nunique().tolist() == [10] * 3
    assert all(len(vowels.intersection(said.split())) == 1 for said in best.phonemes)


def test_slots_give_no_impossible_answer_in_silence(slot_reader):
    words = ["table", "cats", "number", "robot", "klite"]
    with collected_warnings() as messages:
        said = slot_reader.pronounce(words).set_index("word").phonemes
    assert said.pop("klite") == "K L AY T"
    assert said.pop("cats") in ("K AE T S", None, np.nan)
    assert said.isna().all()
    assert set(re.findall(r"'(\w{5,})'", " ".join(messages))) == {"table", "number", "robot"}


def test_garbled_answers_count_as_errors(slot_reader):
    items = sheet(number="N AH M B ER", bint="B IH N T", robot="R OW B AA T")
    with pytest.warns(ws.WordsimWarning, match="robot"), pytest.warns(ws.WordsimWarning, match="'number'"):
        kinds = slot_reader.errors(items).error
    assert kinds.isin(["other", "another word"]).tolist() == [True, False, False]
    with pytest.warns(ws.WordsimWarning, match="garbled: 'number'"):
        assert slot_reader.pronounce(items.word[:2].tolist(), 2).phonemes.isna().tolist() == [
            True,
            False,
            False,
        ]


def test_slots_say_a_vowel_however_weak_its_units_are():
    words = sheet(bet="b ɛ t", tee="t eː", pst="p s t", pest="p ɛ s t")
    reader = ws.ReadingModel(coding="onset-vowel-coda").fit(words, 300)
    vowels = [slot == "vowel" for slot, _ in reader.coding_.sound.labels]
    reader.network_.output_bias[vowels] -= 30
    assert reader.pronounce(["bet", "pst"]).phonemes.tolist() == ["b ɛ t", "p s t"]


@pytest.mark.parametrize(
    ("word", "response", "allowed"),
    [
        ("bread", "B R IY D", True),
        ("most", "M AA S T", True),
        ("tomb", "T AA M", True),
        ("tomb", "T OW M", True),
        ("would", "W AW L D", True),
        ("yacht", "Y AE CH T", True),
        ("sew", "S UW", True),
        ("said", "S EY D", True),
        ("have", "HH EY V", True),
        ("pint", "P IH N T", True),
        ("plaid", "P L AE D", False),
        ("pint", "P IH N", False),
        ("pint", "B IH N T", False),
        ("pint", "P AE N T", False),
        ("pint", "P IH T N", False),
        ("pint", "", False),
    ],
)
def test_a_regularisation_reads_each_part_as_other_words_do(word, response, allowed, reader):
    assert reader._vocabulary.part_readings.allow(word, tuple(response.split())) == allowed


def test_longer_words_are_regularised_too():
    large = ws.lexicons.english_large()
    parts = PartReadings(list(zip(large.words, large.phonemes, strict=True))[::4], set(large.vowels))
    assert parts.allow("island", ("IH", "S", "L", "AE", "N", "D"))
    assert parts.allow("machine", ("M", "AH", "CH", "AY", "N"))
    assert not parts.allow("machine", ("M", "AH", "K", "UW", "N"))
    assert not parts.allow("machine", ("M", "AH", "SH"))
    # Vowel letters that are read apart, an E that is silent within a word, and a consonant before its vowel.
    assert parts.allow("patio", ("P", "EY", "T", "IY", "OW"))
    assert parts.allow("closeness", ("K", "L", "OW", "Z", "N", "AH", "S"))
    assert parts.allow("culinary", ("K", "Y", "UW", "L", "AH", "N", "EH", "R", "IY"))
    assert not parts.allow("patio", ("P", "EY", "T", "OW", "IY"))


def test_errors_are_sorted_by_kind(slot_reader, monkeypatch):
    said = {
        "pint": ("P AY N T", "1", "correct"),
        "bread": ("B R IY D", "1", "regularisation"),
        "cat": ("K AE P", "1", "another word"),
        "dog": ("D AO JH T", "1", "other"),
        "mave": ("M AE V", "1", "correct"),
        "canal": ("K AH N AE L", "10", "wrong stress"),
        "hotel": ("HH OW T EH L", "21", "correct"),
        "zzz": (None, None, None),
    }
    phonemes, stress, kinds = map(list, zip(*said.values(), strict=True))
    scripted = copy.copy(slot_reader)
    monkeypatch.setattr(scripted.coding_, "says_stress", True)
    monkeypatch.setattr(scripted.coding_, "read", lambda *_: (None, {"phonemes": phonemes, "stress": stress}))
    items = sheet(
        pint="", bread="", cat="", dog="", mave="M EY V", canal="K AH N AE L", hotel="HH OW T EH L", zzz="Z"
    )
    items = items.assign(stress=["1"] * 5 + ["01", "01", ""], also=[""] * 4 + ["M AE V|M AA V", "", "", ""])
    assert scripted.errors(items, accepted="also").error.fillna("").tolist() == [kind or "" for kind in kinds]


def test_the_lexicon_chooses_the_coding(few_words):
    large, dutch = (
        whole.take(np.arange(200)) for whole in (ws.lexicons.english_large(), ws.lexicons.dutch())
    )
    cases = [
        ({}, few_words, "triples"),
        ({}, large, "window"),
        ({}, dutch, "window"),
        ({"sound": "triples"}, dutch, "triples"),
        ({"semantic_support": 0}, few_words, "triples"),
        ({"semantic_support": 1}, few_words, "window"),
    ]
    for parameters, lexicon, coding in cases:
        assert ws.ReadingModel(8, **parameters).fit(lexicon, 0).summary()["coding"] == coding


def test_training_notes_give_the_share_really_read_right(few_words):
    reader = ws.ReadingModel().fit(few_words, 60)
    right = (reader.pronounce(few_words.words).phonemes == few_words.to_frame().phonemes).mean()
    assert 0.1 < right < reader.score(few_words).correct.mean()
    [note] = reader.training_notes()
    assert f"coding='triples'. It reads {right:.1%} of its {len(few_words)} words" in note


@pytest.mark.parametrize("parameters", KINDS[:3])
def test_an_average_answers_from_the_mean_output(parameters, few_words, tmp_path):
    pool = ws.Pool(ws.ReadingModel(30, **parameters), 3).fit(few_words, 60)
    average, scores = pool.averaged(), pool.score(few_words, average=True)
    if parameters == {"sound": "triples"}:
        wanted = scores.phonological_error
    else:
        outputs = np.mean(list(pool.activations(few_words, "sound").values()), axis=0)
        off, on = pool.members[0].coding_.levels
        targets = pool.members[0].encode(few_words)[1][:, : outputs.shape[1]]
        wanted = ((outputs - np.where(targets, on, off)) ** 2).sum(axis=1)
    np.testing.assert_allclose(average.score(few_words).phonological_error, wanted, rtol=1e-4)
    assert average.score(few_words).correct.mean() > scores.correct.mean()
    average.save(tmp_path / "average.npz")
    pd.testing.assert_frame_equal(
        ws.load(tmp_path / "average.npz").errors(few_words), average.errors(few_words)
    )
    with pytest.raises(ws.InputError, match="differ only in seed"):
        ws.ReadingModel.average([pool.members[0], ws.ReadingModel(5, **parameters).fit(few_words, 0)])
