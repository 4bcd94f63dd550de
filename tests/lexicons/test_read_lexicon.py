import gzip
import io
import re

import numpy as np
import pytest
from openpyxl import Workbook

from wordsim import InputError, WordsimWarning, read_lexicon
from wordsim._core import limits
from wordsim.lexicons import english_large

CLEAN = [
    ["null", "N AH L", 2.5], ["nan", "N AE N", 1.25], ["true", "T R UW", 1231.5],
    ["wind", "W IH N D", 59], ["wind", "W AY N D", 4], ["mint", "M IH N T", 7.75],
]  # fmt: skip
SOUNDS = [["mint", "M IH N T"], ["wind", "W AY N D"], ["wind", "W IH N D"]]
TWO = [["mint", "M IH N T", 7], ["word", "W ER D", 50]]


def rows(path, **options):
    frame = read_lexicon(path, **options).to_frame()
    return frame[[name for name in ("word", "phonemes", "frequency") if name in frame]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("clean.csv", CLEAN),
        ("excel_german.csv", CLEAN),
        ("thousands.csv", CLEAN),
        (
            "cmudict_new.dict",
            [SOUNDS[0], ["nan", "N AE N"], ["null", "N AH L"], ["true", "T R UW"], *SOUNDS[1:]],
        ),
        ("cmudict_old.txt", [["#hash", "HH AE SH"], *SOUNDS]),
        ("wikipron.tsv", [["chip", "t͡ʃ ɪ p"], *[["th\xe9", "t \u1ebd"]] * 2, ["pin", "pʰ ɪ n"]]),
        ("ipa_unspaced.csv", [["chip", "t͡ʃ ɪ p"], ["pin", "pʰ ɪ n"], ["see", "s iː"]]),
        (
            "celex_epw.cd",
            [["mint", "m I n t", 139], ["often", "Q f @ n", 7000], ["often", "Q f t @ n", 7000]],
        ),
        ("subtlex.txt", [["true", 250], ["mint", 5], ["wind", 60]]),
        ("uci.csv", [["M IH N T", 59], ["T R UW", 1200.5], ["N AH L", 3]]),
        ("word_list.txt", [["mave"], ["bint"], ["nust"]]),
    ],
)
def test_usual_files_plain_gzipped_and_piped(files, saved, monkeypatch, name, expected):
    data = (files / name).read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert rows(files / name) == rows(saved(gzip.compress(data), f"{name}.gz")) == rows("-") == expected


@pytest.mark.parametrize(
    "text",
    [
        "Word list\n\nword,phonemes,frequency\n\nmint,M IH N T,7\n,,\nword,W ER D,50",
        "Words, sounds; and more\nSource:;me\nword;pron;freq\nmint;m ih n t;7\nword;w er d;50\n",
        "sep=;\nFREQ;WORD;PHON\n7;Mint;M IH1 N T\n50;Word;W ER0 D\n",
        "Item,,Norms\nword,phonemes,frequency\nmint,M IH N T,7\nword,W ER D,50\n",
        "item,spelling,phonemes,pron,frequency\n1,mint,4,M IH N T,7\n2,word,3,W ER D,50\n",
        "word,phonemes,frequency\nmint,M IH N T,7\nword,phonemes,frequency\nword,W ER D,50\n",
        '"word" "phonemes" "frequency"\n"1" "mint" "M IH N T" 7\n"2" "word" "W ER D" 50\n',
        'word, phonemes, frequency\r"mint", "M IH N T", 7\r"word", "W ER D", 50\r',
        "word  phonemes  frequency\nmint  M IH N T  7\nword  W ER D   50\n",
        "```\n,word,phonemes,frequency,\n,mint,M.IH.N.T,7,\n,word,W\xa0ER\xa0D,5e1,\n```\n",
        "word|arpabet|frequency\nmint|MIHNT|7\nword|W ER D|50\n",
        "mint\tM IH N T\t7\nword\tW ER D\t50\n",
        "# My own list\nmint;M IH N T;7\nword;W ER D;50\n",
    ],
)
def test_layout_never_changes_the_result(saved, text):
    assert rows(saved(text)) == TWO


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("m ih n t\nt r uw\n", [["M IH N T"], ["T R UW"]]),
        ("s t r ɑ n t\nk ɑ t\n", [["s t r ɑ n t"], ["k ɑ t"]]),
        ("strand s t r ɑ n t\nkat k ɑ t\n", [["strand", "s t r ɑ n t"], ["kat", "k ɑ t"]]),
        ("List of nonwords\nmave\nbint\n", [["list of nonwords"], ["mave"], ["bint"]]),
        ("ice cream\nmint\nhot dog\n", [["ice cream"], ["mint"], ["hot dog"]]),
        ("mint\nword\nitem\n", [["mint"], ["word"], ["item"]]),
        ("stimulus,kind,role\ncat,word,target\nblick,nonword,prime\n", [["cat"], ["blick"]]),
        ("Stimuli, Experiment 2\nword,kind,note\nmave,a,b\n", [["mave"]]),
        ("Stimuli;;\n;;\nWord;;\nmave;;\nbint;;\n", [["mave"], ["bint"]]),
        ("K,9\nR,8\nS T,7\n", [["K", 9], ["R", 8], ["S T", 7]]),
        ("the 500\nmint 7\n", [["the", 500], ["mint", 7]]),
        ("word,freq\nant,1\nbee,2\ncow,4\nTotal,7\n", [["ant", 1], ["bee", 2], ["cow", 4]]),
        ("word,freq\nant,1\nbee,2\ncow,4\ntotal,9\n", [["ant", 1], ["bee", 2], ["cow", 4], ["total", 9]]),
        ("word,kind,freq\nant,a,1\nbee,b,2\ncow,a,4\nTotal,,7\n", [["ant", 1], ["bee", 2], ["cow", 4]]),
        ("word,phonemes\nma,M A1\nmao,M AO2\n", [["ma", "M A1"], ["mao", "M AO2"]]),
        ("word,ipa\ngo,ɡ oʊ\ngap,gæp\n", [["go", "ɡ oʊ"], ["gap", "ɡ æ p"]]),
        ("word,ipa\nchip,tʃɪp\nnutshell,ˈnʌt.ʃɛl\n", [["chip", "tʃ ɪ p"], ["nutshell", "n ʌ t ʃ ɛ l"]]),
        ("word,ipa\nice cream,aɪs kɹim\nma,ma˧˥\n", [["ice cream", "a ɪ s k ɹ i m"], ["ma", "m a ˧˥"]]),
        ("ortho\tphon\na priori\tapRijoRi\nbon\tb§\n", [["a priori", "a p R i j o R i"], ["bon", "b §"]]),
        ("1\\kat\\12\\'kAt\\[CVC]\\[kAt]\n", [["kat", "k A t", 12]]),
        ("1\\are\\12\\1\\P\\'#R\\[VVC]\\[A:r*]\\S\\'#R\\[VVC]\\[A:r*]\n", [["are", "# R", 12]]),
        (
            'Word\tSUBTLWF\n"\t5\ndon\'t\t4\n"\t3\n"cause\t2\n',
            [['"', 5], ["don't", 4], ['"', 3], ['"cause', 2]],
        ),
    ],
)
def test_other_shapes(saved, text, expected):
    assert rows(saved(text)) == expected


@pytest.mark.parametrize("cell", ["{}", '"{}"', "doubled"])
def test_english_lexicon_project_export(saved, cell):
    entries = [
        ("ace", '"es', "9.5"),
        ("Church", 'tS"3`tS', "#"),
        ("saying", 's"e.IN', "NULL"),
        ("bed", 'b"Ed', "187"),
        ("zzz", "NULL", "1"),
    ]
    quoted = (lambda text: '"' + text.replace('"', '""') + '"') if cell == "doubled" else cell.format
    lines = [f'{word},3,"10,610",{frequency},{quoted(sound)}\n' for word, sound, frequency in entries]
    with pytest.warns(WordsimWarning, match="Left out 1 of 5 rows.*line 6"):
        lexicon = read_lexicon(saved("Word,Length,Freq_HAL,SUBTLWF,Pron\n" + "".join(lines)))
    assert lexicon.to_arpabet().to_frame().phonemes.tolist() == ["EY S", "CH ER CH", "S EY IH NG", "B EH D"]
    assert lexicon.frequencies.tolist() == [9.5, 0, 0, 187]
    assert any(re.match("Missing frequencies.*lines 3, 4", note) for note in lexicon.notes)


@pytest.mark.parametrize("old", [False, True])
def test_a_large_dictionary(saved, old):
    large = english_large()
    stressed = [re.sub("([AEIOU].)", r"\g<1>1", " ".join(sound)) for sound in large.phonemes]
    lines = [f"{word}(1){' ' * old} {sound}\n" for word, sound in zip(large.words, stressed, strict=True)]
    text = (
        ';;; # notice, "quoted"\n"QUOTE  K W OW1 T\n;SEMI  S EH1 M IY0\n' + "".join(lines).upper()
        if old
        else "'em AH0 M\na. EY1 # abbrev\n" + "".join(lines)
    )
    lexicon = read_lexicon(saved(text))
    assert lexicon.words == (('"quote', ";semi") if old else ("'em", "a.")) + large.words
    assert lexicon.phonemes[2:] == large.phonemes


@pytest.mark.parametrize(
    ("column", "cells", "options", "expected"),
    [
        ("frequency", (1e6, 3e6), {"corpus_size": 4e6}, [250_000, 750_000]),
        ("frequency", (1e6, 3e6), {"scale": "per-million"}, [1e6, 3e6]),
        ("frequency", (10, 30), {"corpus_size": 2e6}, [5, 15]),
        ("frequency", (1e-5, 2e-6), {"scale": "proportion"}, [10, 2]),
        ("FREQcount", ('"1,000"', 3000), {"corpus_size": 1e7}, [100, 300]),
        ("FREQcount", ("1.500", 500), {"corpus_size": 1e7}, [150, 50]),
        ("LogFreq(Zipf)", (3, 5), {}, [1, 100]),
        ("Zipf.SUBTLEX_UK", (3, 5), {"frequency": 2}, [1, 100]),
        ("Lg10WF", (1, 2), {"corpus_size": 3e6}, [3, 33]),
        ("LgSUBTLWF", (1, 2), {}, [9 / 51, 99 / 51]),
        ("Log_Freq_HAL", (0, np.log(3)), {}, [1 / 131, 3 / 131]),
        ("log_freq", (-1, 2), {"scale": "log10"}, [0.1, 100]),
        ("mine", (0, 1), {"frequency": 2, "scale": "ln"}, [1, np.e]),
        ("frequency", ('"1,250"', 3), {"decimal": ","}, [1.25, 3]),
        ("frequency", ('"1 250,5"', '"2.000"'), {}, [1250.5, 2000]),
        ("frequency", ("1.250", 3), {}, [1.25, 3]),
    ],
)
def test_frequency_scales(saved, column, cells, options, expected):
    lexicon = read_lexicon(saved(f"word,{column}\nant,{cells[0]}\nbee,{cells[1]}\n"), **options)
    np.testing.assert_allclose(lexicon.frequencies, expected)
    assert f"the column {column!r}, read as" in lexicon.notes[-1]


def test_frequencies_from_wordfreq_only_on_request(saved):
    from wordfreq import word_frequency

    words = ["straße", "haus", "café", "xqzzv"]
    path = saved("\n".join(words))
    assert read_lexicon(path).frequencies is None
    lexicon = read_lexicon(path, language="de")
    np.testing.assert_allclose(lexicon.frequencies, [1e6 * word_frequency(word, "de") for word in words])
    assert "1 of 4 words found no match" in lexicon.notes[-1]


def test_joining_a_frequency_list(files, saved):
    lexicon = read_lexicon(files / "cmudict_new.dict", frequencies=files / "subtlex.txt")
    assert lexicon.frequencies.tolist() == [5, 0, 0, 250, 60, 60]
    assert re.match("2 of 6 words found no match.*nan, null", lexicon.notes[-1])
    counts = saved("word,n\nMint,1\nmint,2\nother,7\n")
    assert rows(files / "clean.csv", frequencies=counts, frequency="n", corpus_size=10)[-1][2] == 300_000
    with pytest.raises(InputError, match="no word of the lexicon"):
        read_lexicon(files / "word_list.txt", frequencies=files / "subtlex.txt")


def test_encoding_is_named_and_never_guessed(files):
    with pytest.raises(InputError, match=r"lexique_latin1.txt, line 2.*encoding="):
        read_lexicon(files / "lexique_latin1.txt")
    assert rows(files / "lexique_latin1.txt", encoding="latin-1")[:2] == [
        ["thé", "t e", 67.5],
        ["rat", "R a", 24.25],
    ]


def test_options_name_the_columns(saved):
    path = saved("My list\nSchrift;Laut;frequency;n\nMint;mInt;high;7\nTee;ti;low;8\n")
    frame = read_lexicon(path, word="schrift", phonemes="Laut", frequency="n").to_frame()
    assert frame.iloc[0].to_dict() == {
        "word": "mint",
        "phonemes": "m I n t",
        "frequency": 7,
        "source_frequency": "high",
    }
    assert read_lexicon(path, word=1, frequency=False).frequencies is None
    assert rows(saved("word\nitem\n"), header=False) == [["word"], ["item"]]
    assert rows(saved("a b/x\nc/y\n"), delimiter="/", header=True, word=2) == [["y"]]


@pytest.mark.parametrize("cell", ["", "T IH N X"])
def test_incomplete_rows_go_only_on_request(saved, cell):
    with pytest.warns(WordsimWarning, match="line 3"):
        assert rows(saved(f"word,phonemes\nmint,M IH N T\ntint,{cell}\n"), skip_incomplete=True) == SOUNDS[:1]


def test_workbooks(tmp_path):
    book = Workbook()
    book.active.append(["About this list"])
    sheet = book.create_sheet("Words")
    for row in [["Title"], [], ["Word", "Phonemes", "Frequency"], *CLEAN]:
        sheet.append([True if cell == "true" else cell for cell in row])
    book.save(path := tmp_path / "words.xlsx")
    assert rows(path) == CLEAN
    book.copy_worksheet(sheet)["C5"] = "many"
    book.save(path)
    assert rows(path, sheet="Words") == rows(path, sheet=2) == CLEAN
    for options, message in [({}, "several sheets"), ({"sheet": 3}, "line 5"), ({"sheet": "x"}, "no data")]:
        with pytest.raises(InputError, match=message):
            read_lexicon(path, **options)


def test_bad_frequencies_are_all_named(files):
    with pytest.raises(InputError, match=r"bad_frequency.csv, lines 3, 4.*'-3', 'often'"):
        read_lexicon(files / "bad_frequency.csv")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("word,phonemes\n", {}, "no rows"),
        ('word,freq\nant,"1,250"\n', {}, "line 2.*1.25 or 1250.*decimal="),
        ("word;freq\nant;3\nbee;1.250\n", {}, "line 3.*decimal="),
        ("word,freq\nant,1\nbee,2,5\n", {}, "line 3.*more cells"),
        ("word,logfreq\nant,1\n", {}, "logarithms.*scale="),
        ("word,Word\nant,bee\n", {}, "'word' or 'Word'.*word="),
        ("word,phonemes\nmint,M IH N T\n\ntint,\n", {}, "line 4.*skip_incomplete"),
        ("word,phonemes\na,AH0\nan,AE1 N\nin,I N\n", {}, "line 4.*'I'.*notation="),
        ("My own list\nmint;M IH N T;7\nword;W ER D;50\n", {}, "line 1.*title.*skip_lines=1"),
        ("Experiment1\nant,1\nbee,2\n", {}, "line 1.*title.*skip_lines=1"),
        ('word,n\n"ant\nbee",1\n', {}, "line 2.*line break"),
        ("cat,word\nblick,nonword\ndog,word\nsan,nonword\n", {}, "line 1.*header or the first entry"),
        ("Wörter;Lautschrift\nkat;k ɑ t\nmus;m ʏ s\n", {}, "line 1.*header or the first entry"),
        ("x,y\nant,1\n", {}, "word= and phonemes="),
        ("live\tl ɪ v verb\nmint\tm ɪ n t\n", {}, "line 1.*'verb'.*remark"),
        ("word\nant\n", {"phonemes": "ipa"}, "no column 'ipa'"),
        ("word\nant\n", {"scale": "zipf"}, "no frequency column"),
        ("word\nant\n", {"notation": "x"}, "notation must be"),
        ("word\nant\n", {"language": "xx"}, "language must be"),
        ("word\nant\n", {"encoding": "x"}, "encoding must"),
        ("word\nant\n", {"wrod": 1}, "'wrod'"),
        ("word\n" + "a" * 1001, {}, "line 2.*limit"),
        ("word\nant\n".encode("utf-16-le"), {}, "encoding="),
        (gzip.compress(b"word\nant\n")[:-5], {}, "cut short"),
        (b"PK\x03\x04rubbish", {}, "no readable"),
        ("1\\a\\5\\1\\0\\3\n", {}, "without pronunciations"),
    ],
)
def test_errors_say_where_and_what_to_do(saved, content, options, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(saved(content), **options)


def test_missing_and_oversized_files(tmp_path, files, monkeypatch):
    with pytest.raises(InputError, match=r"cannot read.*absent\.csv"):
        read_lexicon(tmp_path / "absent.csv")
    monkeypatch.setattr(limits, "ROWS", 3)
    with pytest.raises(InputError, match="past the limit"):
        read_lexicon(files / "clean.csv")
