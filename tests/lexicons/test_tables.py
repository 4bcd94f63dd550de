import csv
import io
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from wordsim import InputError, WordsimWarning, read_items, read_lexicon
from wordsim.lexicons import resolve_items, write_table
from wordsim.phonology import ARPABET
from wordsim.tables import print_table

WORDS = st.text("abcdé'", min_size=1, max_size=8) | st.sampled_from(["null", "nan", "word", "item", "count"])
SOUNDS = st.lists(st.sampled_from(ARPABET), min_size=1, max_size=6).map(tuple)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


def test_a_sheet_is_verbatim_text_with_its_lines(files):
    sheet = read_items(files / "excel_german.csv")
    assert sheet.columns.tolist() == ["Word", "Phonemes", "FREQUENCY"]
    assert sheet.loc[4].tolist() == ["NULL ", "N AH L ", "2,5"]
    assert sheet.attrs["name"] == "excel_german"
    clean = read_items(files / "clean.csv")
    assert resolve_items(sheet).spellings == resolve_items(clean).spellings
    assert resolve_items(sheet).pronunciations(ARPABET) == resolve_items(clean).pronunciations(ARPABET)
    assert resolve_items(sheet).numbers("frequency").tolist() == [2.5, 1.25, 1231.5, 59, 4, 7.75]


@pytest.mark.parametrize("header", [None, True])
def test_a_header_may_leave_its_first_column_unnamed(saved, header):
    sheet = read_items(saved("\tvoice\theight\tplace\na\t1\t0.5\tnone\np\t-1\t0\tlips\n"), header=header)
    assert (sheet.columns.tolist(), len(sheet)) == (["column_1", "voice", "height", "place"], 2)


def test_later_errors_name_the_line(saved):
    sheet = read_items(saved('word,phonemes,rt\n"a\nb",AH,1\n\nmint,M IH N Q,slow\n'))
    with pytest.raises(InputError, match=r"words.csv, line 5.*'Q'"):
        resolve_items(sheet).pronunciations(ARPABET)
    with pytest.raises(InputError, match=r"words.csv, line 5.*'slow'"):
        resolve_items(sheet[1:]).numbers("rt")


def test_options_travel_with_a_sheet(saved):
    text = 'word,probe,sound,rt\nx,Thing,TIN,"1,250"\n'
    sheet = read_items(saved(text), word="probe", phonemes="sound", notation="disc", decimal=",")
    assert resolve_items(sheet).spellings == ["thing"]
    assert resolve_items(sheet).pronunciations(ARPABET) == [("TH", "IH", "NG")]
    assert resolve_items(sheet).numbers("rt").tolist() == [1.25]


def test_csv_escapes_formulas_and_reading_undoes_it(files, path):
    sheet = read_items(files / "hostile_labels.csv").assign(**{"=x": ["-1.5", "'@a", " +b"]})
    with pytest.warns(WordsimWarning, match="formula"):
        write_table(sheet, path)
    assert path.read_text().splitlines()[:2] == ["word,phonemes,condition,'=x", "mint,M IH N T,'=1+1,-1.5"]
    pd.testing.assert_frame_equal(read_items(path), sheet)


def test_workbooks_keep_text_as_text(tmp_path):
    frame = pd.DataFrame({"word": ["=1+1", "#N/A", "007"], "n": [1.5, np.nan, -np.inf], "ok": [True] * 3})
    write_table(frame, path := tmp_path / "table.xlsx")
    assert [cell.data_type for cell in load_workbook(path).active["A"]] == ["s"] * 4
    assert read_items(path).to_numpy().tolist() == [
        ["=1+1", "1.5", "TRUE"],
        ["#N/A", "", "TRUE"],
        ["007", "-inf", "TRUE"],
    ]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.csv.gz", "OUT.XLSX"])
@pytest.mark.parametrize("source", ["clean.csv", "wikipron.tsv", "celex_epw.cd"])
def test_a_written_lexicon_reads_back(files, tmp_path, name, source):
    lexicon = read_lexicon(files / source)
    write_table(lexicon.to_frame(), tmp_path / name)
    again = read_lexicon(tmp_path / name)
    assert (again.words, again.phonemes) == (lexicon.words, lexicon.phonemes)
    assert again.frequencies == pytest.approx(lexicon.frequencies)


@pytest.mark.parametrize(("name", "message"), [("out.json", "End its name"), ("out.xlsx", "cannot hold")])
def test_a_refused_write_leaves_nothing(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_table(pd.DataFrame({"word": ["a\x01"]}), tmp_path / name)
    assert not list(tmp_path.iterdir())


@settings(max_examples=150)
@given(
    entries=st.lists(st.tuples(WORDS, SOUNDS, st.integers(0, 10**6)), min_size=1, max_size=8),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from([str, str.upper]),
    title=st.sampled_from([[], [["Word list", "", ""], []], [["Words, part 2"]]]),
    marks=st.sampled_from([(",", "."), ("", "."), ("", ","), (".", ",")]),
)
def test_any_way_to_save_a_lexicon(path, entries, delimiter, quoting, case, title, marks):
    signs = str.maketrans(dict(zip(",.", marks, strict=True)))
    lines = [
        [word, " ".join(sound), f"{count / 100:,.2f}".translate(signs)] for word, sound, count in entries
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(
        [*title, ["Word", "Pron", "Freq"], *lines, [""] * 3]
    )
    path.write_bytes(case(text.getvalue()).encode("utf-8-sig"))
    lexicon = read_lexicon(path)
    assert (
        list(zip(lexicon.words, lexicon.phonemes, (lexicon.frequencies * 100).round(), strict=True))
        == entries
    )


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.sampled_from(["mint", "null"]), st.text("a1 ,;\"'=-@\n\t#", max_size=6)),
        min_size=1,
        max_size=6,
    )
)
@example([("mint", "\t\n\t")])
@example([("mint", " "), ("mint", ", ")])
def test_any_label_survives_a_csv_file(path, cells):
    with warnings.catch_warnings(action="ignore", category=WordsimWarning):
        write_table(pd.DataFrame(cells, columns=["word", "label"]), path)
    assert list(read_items(path).itertuples(index=False, name=None)) == cells


PIECES = [
    "word",
    "phonemes",
    "freq",
    "ipa",
    "mint",
    "M IH N T",
    "ɪ",
    "1\\a\\2\\",
    "P",
    *"\n\n\n,,;\t \"'\\#[/.1-",
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: "".join(pieces).encode()) | st.binary()
)
def test_any_bytes_give_a_lexicon_or_an_error_that_names_the_file(path, data):
    path.write_bytes(data)
    try:
        with warnings.catch_warnings(action="ignore", category=WordsimWarning):
            named = read_lexicon(path).name
    except InputError as error:
        named = str(error)
    assert "table" in named


def test_standard_output_is_escaped_as_a_file_is(capsysbinary):
    with pytest.warns(WordsimWarning, match="standard output.*formula"):
        print_table(pd.DataFrame({"word": ["thé"], "label": ["=1+1"], "n": [-1]}))
    assert capsysbinary.readouterr().out.decode() == "word,label,n\nthé,'=1+1,-1\n"


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(["cat", "ice cream", "string", "count", "target", "word", "a", ""]),
        min_size=1,
        max_size=7,
    ),
    st.sampled_from(["", ",regular", "\t5", " 7", "\tk æ t"]),
)
def test_no_entry_of_a_headerless_file_is_lost_in_silence(path, words, rest):
    path.write_text(
        "cat" + rest + "\n" + "".join(f"{word}{rest if word else ''}\n" for word in words), "utf-8"
    )
    with suppress(InputError):
        assert resolve_items(read_items(path)).spellings == ["cat", *filter(None, words)]
