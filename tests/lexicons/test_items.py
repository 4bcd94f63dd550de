import re

import numpy as np
import pandas as pd
import pytest

from wordsim import InputError, Lexicon, WordsimWarning, read_items, read_lexicon
from wordsim.lexicons import dutch, english, english_large, resolve_items
from wordsim.phonology import ARPABET, encode, is_vowel, to_ipa, vowels


def split_phonemes(texts, inventory):
    return resolve_items(texts, "phonemes").pronunciations(inventory)


def split(texts, inventory=ARPABET):
    return [" ".join(phonemes) for phonemes in split_phonemes(texts, inventory)]


@pytest.mark.parametrize(
    "texts",
    [
        ["CH ER1 CH", "b ay t", "JHAHJH", "B EH D", "B AH T EN"],
        ["/ˈtʃɜːtʃ/", "[baɪt]", "d͡ʒʌd͡ʒ", "bɛd", "ˈbʌ.tn̩"],
        ["t͡ʃ ɜ ɹ t͡ʃ", "b a ɪ̯ t", "d͡ʒ ʌ d͡ʒ", "b ɛ d", "b ʌ tʰ ə n"],
        ["ʧɝʧ", "baɪt", "ʤʌʤ", "bɛd", "bʌɾən"],
        ["'J3J", "'b2t", "'_V_", "'bEd", "'bV-tH"],
        ["J 3 J", "b 2 t", "_ V _", "b E d", "b V t H"],
        ['tS"3`tS', 'b"aIt', 'dZ"VdZ', 'b"Ed', 'b"V.4n='],
    ],
)
def test_english_in_any_notation_becomes_arpabet(texts):
    assert split(texts) == ["CH ER CH", "B AY T", "JH AH JH", "B EH D", "B AH T AH N"]


def test_boundaries_and_accents_of_english():
    assert split(["ˈnʌt.ʃɛl", "n ʌ t . ʃ ɛ l", "ˈdɹɔ.ɪŋ", "əˈɹaʊnd"]) == ["N AH T SH EH L"] * 2 + [
        "D R AO IH NG",
        "ER AW N D",
    ]
    assert split(["bed", "beɪ", "ɡəʊ"]) == ["B EH D", "B EY", "G OW"]
    assert split(["bɛd", "be", "go"]) == ["B EH D", "B EY", "G OW"]


def test_english_words_return_from_ipa():
    # These pairs are how other sources write a single phoneme, or AO R.
    words = [sound for sound in english_large().phonemes if not re.search("ER R|OW R", " ".join(sound))]
    assert split_phonemes([" ".join(to_ipa(sound)) for sound in words], ARPABET) == words


def test_splitting_against_an_inventory():
    assert split(["strɑnt", "/ˈɣaːn/", "ɛ i̯ s", "ɛi", "z a: l"], dutch().inventory) == [
        "s t r ɑ n t",
        "ɣ aː n",
        "ɛi s",
        "ɛi",
        "z aː l",
    ]
    assert split(["gatʃ", "ɡ a tʃ"], ["ɡ", "a", "t͡ʃ", "t"]) == ["ɡ a t͡ʃ"] * 2
    assert split(["abc"], ["ab", "a", "bc"]) == ["a bc"]


@pytest.mark.parametrize(
    ("texts", "inventory", "message"),
    [
        (["a", "tsa"], ["t", "s", "ts", "a"], "row 2.*'ts a' or 't s a'.*spaces"),
        (["t x"], ["t", "a"], "unknown phoneme 'x'"),
        (["M IH N T", "S T I N"], ARPABET, "row 2.*unknown phoneme 'I'"),
        (["M IH N Tx"], ARPABET, "unknown phoneme 'TX'"),
        (["S IH T"], "SIHT", "unknown phoneme 'IH'"),
        (["mint"], ARPABET, "spelling or a transcription"),
        (["ʃed"], ARPABET, "BED or of BAY"),
        (["tSIp"], ARPABET, "SAMPA or DISC.*notation="),
        (["ʁɪp"], ARPABET, "'ʁ'.*no English phoneme"),
        (["ʒɪp"], ["IH", "P"], "unknown phoneme 'ZH'"),
        (["AH " * 1001], ARPABET, "limit"),
    ],
)
def test_unreadable_transcriptions(texts, inventory, message):
    with pytest.raises(InputError, match=message):
        split_phonemes(texts, inventory)


def test_pronunciations_are_own_or_looked_up_in_order(files):
    frame = pd.DataFrame(
        {"Word": ["MINT", "mint", "wind", "mave", "often", "tint"], "Pron": ["M AY N T", *[None] * 5]}
    )
    celex = read_lexicon(files / "celex_epw.cd").take([0, 1])
    with pytest.warns(WordsimWarning, match="2 of 6.*several.*'wind'.*no known.*'mave'"):
        found = resolve_items(frame).pronunciations(ARPABET, celex, english())
    assert [sound and " ".join(sound) for sound in found] == [
        "M AY N T",
        "M IH N T",
        None,
        None,
        "AA F AH N",
        "T IH N T",
    ]


def test_a_lexicon_as_items_keeps_its_notation():
    lexicon = Lexicon.from_frame(pd.DataFrame({"disc": ["TIN"]}))
    assert resolve_items(lexicon).pronunciations(ARPABET) == [("TH", "IH", "NG")]


def test_items_are_matched_plainly_and_come_back_as_typed():
    frame = pd.DataFrame({"word": [" The\u0301", "NULL"]}, [7, 7])
    assert resolve_items(frame).spellings == ["th\xe9", "null"]
    table = resolve_items(frame).with_results({"score": pd.Series([1, 2]), "word": ["a", "b"]}, prefix="m_")
    assert table.to_dict("list") == {"word": [" The\u0301", "NULL"], "m_score": [1, 2], "m_word": ["a", "b"]}
    assert frame.columns.tolist() == ["word"]
    with pytest.raises(InputError, match=r"'word'.*prefix="):
        resolve_items(frame).with_results({"word": [1, 2]})
    assert resolve_items([]).spellings == []


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("mint", "in a list"),
        (["a", None], "row 2.*empty"),
        (["a", 3], "row 2.*text"),
        (pd.DataFrame({"x": ["a"]}), "no column"),
    ],
)
def test_wrong_items(items, message):
    with pytest.raises(InputError, match=message):
        _ = resolve_items(items).spellings


def test_numbers():
    frame = pd.DataFrame({"a": ["1,5", " ", "NA", "−2"], "b": [1, None, "2.5", 3.5], "c": [1, 2, 3, 4]})
    np.testing.assert_array_equal(
        [resolve_items(frame).numbers(name) for name in "abc"],
        [[1.5, np.nan, np.nan, -2], [1, np.nan, 2.5, 3.5], [1, 2, 3, 4]],
    )


@pytest.mark.parametrize("copies", [1, 100])
def test_encode(copies):
    coded = encode(["bé", "", "a"] * copies, "abé")
    assert (coded.codes.tolist(), coded.lengths.tolist()) == ([1, 2, 0] * copies, [2, 0, 1] * copies)
    with pytest.raises(InputError, match=f"row {copies + 1}: 'xa'.*letter 'x'"):
        encode(["aaa"] * copies + ["xa"], "ab")


def test_vowels():
    assert [is_vowel(symbol) for symbol in ["ER", "AH0", "Y", "ɛi", "ẽ", "j", "i̯"]] == [1, 1, 0, 1, 1, 0, 0]
    assert (len(vowels(ARPABET)), len(vowels(dutch().inventory))) == (15, 16)
    assert vowels("mInt4{J") == ("I", "4", "{")
    assert vowels("b§Ra8") == ("§", "a")


@pytest.fixture
def primed(saved):
    text = 'item,prime,sound,rt\ncat,Thing,T.I.N,"1,250"\ndog,tin,t.I.n,"1,500"\n'
    path = saved(text)
    return read_items(path, word="prime", phonemes="sound", notation="disc", separator=".", decimal=",")


@pytest.mark.parametrize(
    "change",
    [
        lambda sheet: sheet.merge(pd.DataFrame({"item": ["cat", "dog"], "word": ["a", "b"]})),
        lambda sheet: sheet.merge(sheet.drop(columns=["prime", "sound", "rt"]), on="item"),
        lambda sheet: pd.concat([sheet[:1], sheet[1:].assign(list=2)], ignore_index=True),
        lambda sheet: sheet.query("item != 'x'").assign(item="other").sort_index(),
        lambda sheet: pd.DataFrame(sheet.to_dict("records")),
    ],
)
def test_choices_survive_whatever_is_done_to_a_sheet(primed, change):
    items = resolve_items(change(primed))
    assert items.spellings == ["thing", "tin"]
    assert items.pronunciations(ARPABET) == [("TH", "IH", "NG"), ("T", "IH", "N")]
    assert items.numbers("rt").tolist() == [1.25, 1.5]
    assert (
        items.describe()
        == "Took spellings from the column 'prime' and pronunciations from the column 'sound'."
    )


def test_sheets_that_were_read_differently_are_not_scored_as_one(primed, saved):
    other = read_items(saved("item,prime\nship,chip\n"), word="item")
    for joined in (pd.concat([primed, other]), primed.merge(other, how="cross")):
        with pytest.raises(InputError, match=r"word='prime' and with word='item'.*each sheet by itself"):
            resolve_items(joined)
    stacked = pd.concat([primed[["item", "prime", "wordsim_word"]], other])
    assert resolve_items(stacked, word="prime").spellings == ["thing", "tin", "chip"]


def test_a_lost_choice_is_refused(primed):
    for sheet in (
        primed[["item", "prime"]],
        pd.concat([primed, pd.DataFrame({"item": ["a"], "prime": ["b"]})]),
    ):
        with pytest.raises(InputError, match=r"word='prime'.*wordsim_word"):
            resolve_items(sheet)
        with pytest.raises(InputError, match=r"word='prime'.*wordsim_word"):
            Lexicon.from_frame(sheet)
    assert resolve_items(primed[["prime"]].set_axis(["word"], axis=1)).spellings == ["thing", "tin"]


def test_work_is_kept_and_passed_on_to_parts():
    items = resolve_items(["wind", "table", "mint"])
    with pytest.warns(WordsimWarning, match="'wind'"):
        found = items.pronunciations(ARPABET, english_large())
    assert items.pronunciations(ARPABET, english_large()) is found
    assert items.take([2, 0]).pronunciations(ARPABET, english_large()) == [found[2], None]
    assert items.stress(ARPABET, english_large()) == [None, "10", "1"]


def test_an_item_s_stress_is_its_own_or_its_entry_s():
    sheet = pd.DataFrame(
        {
            "word": ["table"] * 4,
            "phonemes": ["T EY0 B AH1 L", "T EY B AH L", "T EY B AH L", "T AE B AH L"],
            "stress": [None, "12", None, None],
        }
    )
    assert resolve_items(sheet).stress(ARPABET, english_large()) == ["01", "12", "10", None]


def test_another_column_of_readings():
    items = resolve_items(pd.DataFrame({"word": ["mave", "bint"], "accepted": ["M EY V|M AE V", None]}))
    assert items.pronunciations_in("accepted", ARPABET) == [[("M", "EY", "V"), ("M", "AE", "V")], []]


def test_spaced_symbols_stay_as_they_are():
    assert split(["tsa"], ["t", "s", "a"]) == ["t s a"]
    with pytest.raises(InputError, match="unknown phoneme 'ts'"):
        split(["ts a"], ["t", "s", "a"])
