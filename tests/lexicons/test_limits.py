"""Input that is huge, or nonsense, gets a result or a clear refusal."""

import gzip
import random
import warnings
import zipfile

import pytest
from openpyxl import Workbook

from wordsim import InputError, Lexicon, WordsimWarning, read_items, read_lexicon
from wordsim._core import limits
from wordsim.lexicons import dutch, resolve_items
from wordsim.phonology import ARPABET
from wordsim.phonology.notation import NOTATIONS
from wordsim.tables import readers

SIGNS = [
    *"aeɪʊətʃdʒɹmnNAEIOUHS@{3125 ",
    *"  ˈˌ'\"%.-/[](),;|~_:ː`=\\#\t\nᵐⁿʰ˥\u0361\u032f\u0303\u200d\x01",
    "AH0",
    "N ",
    " or ",
]
PIECES = [
    *(
        "word",
        "phonemes",
        "freq",
        "ipa",
        "stress",
        "count",
        "item",
        "wordsim_word",
        "mint",
        "M IH1 N T",
        "m ɪ",
        "0.5",
    ),
    *("1\\a\\2\\", "1\\", "P\\", ";;; ", "# ", "sep=", "Total", *"\n\n\n\n,,,;|\t\t  \"'\\#[/.1-"),
]


def fuzzed(seed, pieces, most):
    draws = random.Random(seed)
    return draws, lambda: "".join(draws.choices(pieces, k=draws.randint(0, most)))


def attempt(call, *arguments, **options):
    try:
        with warnings.catch_warnings(action="ignore", category=WordsimWarning):
            return call(*arguments, **options)
    except InputError:
        return None


@pytest.mark.parametrize("runs", [400, pytest.param(8000, marks=pytest.mark.release)])
def test_fuzzed_tables(tmp_path, runs):
    (draws, text), path, read = fuzzed(runs, PIECES, 25), tmp_path / "table.csv", 0
    for _ in range(runs):
        path.write_bytes(text().encode())
        options = draws.choice([{}, {}, {"header": True}, {"header": False}, {"word": 1}, {"delimiter": " "}])
        attempt(read_lexicon, path, **options)
        if (sheet := attempt(read_items, path, **options)) is not None:
            read += 1
            assert sheet.index.is_monotonic_increasing
            attempt(lambda sheet=sheet: resolve_items(sheet).stress(ARPABET))
    assert read > runs / 4


@pytest.mark.parametrize("runs", [400, pytest.param(8000, marks=pytest.mark.release)])
def test_fuzzed_transcriptions(runs):
    (draws, text), read = fuzzed(runs, SIGNS, 6), 0
    for _ in range(runs):
        options = {
            "notation": draws.choice([None, None, *NOTATIONS]),
            "separator": draws.choice([None, None, "."]),
        }
        items = resolve_items([text() for _ in range(draws.randint(1, 2))], "phonemes", **options)
        for inventory in (ARPABET, dutch().inventory):
            for phonemes in attempt(items.pronunciations, inventory) or ():
                assert set(phonemes or ()) <= set(inventory)
        if lexicon := attempt(Lexicon.from_frame, items.frame):
            read += 1
            attempt(lexicon.to_arpabet)
            # As items, the same cells give the same phonemes, unless those are ambiguous.
            for phonemes in attempt(items.pronunciations, lexicon.inventory, lexicon) or ():
                assert phonemes is None or phonemes in lexicon.phonemes, items.frame.to_dict("list")
            assert all(symbol.split() == [symbol] and min(symbol) > "\x08" for symbol in lexicon.inventory)
            for phonemes, stress in zip(lexicon.phonemes, lexicon.stress or (), strict=False):
                assert stress is None or len(stress) == sum(map(lexicon.vowels.__contains__, phonemes))
    assert read > runs / 10


def test_a_file_that_unpacks_past_the_limit_is_not_unpacked(saved, monkeypatch):
    monkeypatch.setattr(readers, "MOST_BYTES", 10**6)
    # The damage at the end is never reached.
    with pytest.raises(InputError, match="more than 1 MB"):
        read_lexicon(saved(gzip.compress(b"word\n" * 10**6) * 3 + b"\x1f\x8b rubbish"))


def test_a_note_far_to_the_right(tmp_path):
    book, path = Workbook(), tmp_path / "words.xlsx"
    for word in ("word", "mint", "pint"):
        book.active.append([word])
    book.active["XFD1"] = "a note"
    book.save(path)
    assert read_lexicon(path).words == ("mint", "pint")
    book.active["A1500"] = "tint"
    book.save(path)
    with pytest.raises(InputError, match="column 16,384 and row 1,500"):
        read_lexicon(path)


def test_a_note_far_below(tmp_path):
    book, path = Workbook(), tmp_path / "words.xlsx"
    book.active["A1"], book.active["Z1"], book.active["A1000000"] = "word", "remark", "a note"
    book.save(path)
    with pytest.raises(InputError, match="column 26 and row 1,000,000"):
        read_lexicon(path)


def test_an_open_document_sheet(tmp_path):
    def cell(text):
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    def sheet(*rows):
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        with zipfile.ZipFile(tmp_path / "words.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            archive.writestr("content.xml", f'<table:table table:name="Words">{body}</table:table>')
        return tmp_path / "words.ods"

    assert read_lexicon(sheet(cell("word"), cell("mint"))).words == ("mint",)
    noted = cell("word") + '<table:table-cell table:number-columns-repeated="16382"/>' + cell("note")
    with pytest.raises(InputError, match="past the limit"):
        read_lexicon(sheet(noted, *[cell("mint")] * 3000))


def test_a_very_wide_header(saved):
    body = "\nmint" * 5000
    assert len(read_lexicon(saved("word" + "," * 20_000 + body))) == 5000
    with pytest.raises(InputError, match=r"number of columns.*limit"):
        read_lexicon(saved("word," + ",".join(f"c{number}" for number in range(20_000)) + body))
    with pytest.raises(InputError, match=r"number of cells.*limit"):
        read_lexicon(saved("word," + ",".join(f"c{number}" for number in range(10_000)) + body))


def test_as_many_symbols_as_are_stated(saved):
    text = "word\n" + "\n".join(chr(0x4E00 + number) for number in range(limits.SYMBOLS))
    assert len(read_lexicon(saved(text)).coded("letters").symbols) == limits.SYMBOLS
    with pytest.raises(InputError, match="different letters"):
        read_lexicon(saved(text + "\na"))
