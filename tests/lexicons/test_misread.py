"""Kinds of file that are easily misread: each is read right, or refused with the option that settles it."""

import numpy as np
import pandas as pd
import pytest

from wordsim import InputError, Lexicon, WordsimWarning, read_items, read_lexicon
from wordsim.lexicons import english, resolve_items
from wordsim.phonology import ARPABET


def spaced(pronunciations):
    return [phonemes and " ".join(phonemes) for phonemes in pronunciations]


@pytest.fixture
def source(files, saved):
    """The path of one of the sample files, or of a file with this text."""
    return lambda given: saved(given) if "\n" in given else files / given


@pytest.mark.parametrize(
    ("given", "options", "words"),
    [
        ("no_header.csv", {}, "mint pint string have lint"),
        ("first_entry_has_a_space.txt", {}, "ice_cream cat dog fish"),
        ("yes_no_column.csv", {}, "cave mave mint"),
        ("word_and_pseudoword.csv", {"word": "pseudoword"}, "mave bint"),
        ("short_words_with_counts.txt", {}, "de la le et maison chat"),
        ("probabilities.dict", {}, "mint hint tint lint"),
        ("New York\ncat\nword\n", {}, "new_york cat word"),
        ("ice cream 5\nhot dog 7\ncat 9\n", {}, "ice_cream hot_dog cat"),
        ("to be\nof it\ncat\n", {}, "to_be of_it cat"),
        ("#hash\n#tag\ncat\n", {}, "#hash #tag cat"),
        ("   5000 de\n     60 maison\n     20 chat\n", {}, "de maison chat"),
        ("1\tde\t5000\n2\tla\t3000\n", {}, "de la"),
        ("cave\tk eɪ v\nitem\taɪ t ə m\n", {}, "cave item"),
        ("a AH0\nan AE1 N\nat AE1 T\n", {}, "a an at"),
        ("你好 n i3 h ao3\n中国 zh ong1 g uo2\n好 h ao3\n", {}, "你好 中国 好"),
        ("item,word,condition\n1,cat,a\n2,dog,b\n", {}, "cat dog"),
        ("item,word\ni1,cat\ni2,dog\n", {}, "cat dog"),
        ("stimulus,word\ncat.wav,cat\n", {}, "cat"),
        ("word,target\ncat,K AE T\neye,AY\n", {}, "cat eye"),
        ("word,prime\ncat,dog\n", {}, "cat"),
        ("word,spelling\ncat,CAT\n", {}, "cat"),
        ("word,phonemes\ncat,K AE T\n\nword,phonemes\ndog,D AO G\nant,AE N T\n", {}, "cat dog ant"),
        ("word,kind\ncat,a\n\nword,kind\ndog,b\nant,c\n", {}, "cat dog ant"),
        ("cat\n\nword\ndog\nant\n", {}, "cat word dog ant"),
        ("#,500\nthe,400\n", {}, "# the"),
        ("word,[ms]\ncat,500\ndog,600\n", {}, "cat dog"),
        ("Word list\n\nword\nmave\nbint\n", {}, "mave bint"),
        ("Author,Smith\n\nword,phonemes\ncat,K AE T\n", {}, "cat"),
        ("Author,Smith\nword,phonemes\ncat,K AE T\n", {"skip_lines": 1}, "cat"),
        ("word\n\u200ecat\u200d\nWIND(2)\n", {}, "cat wind"),
        ("stim,word\ncat,ja\nblick,nein\ndog,ja\n", {}, "cat blick dog"),
        ("ad hoc  AE1 D HH AA1 K\ncat  K AE1 T\ndog  D AO1 G\n", {}, "ad_hoc cat dog"),
        ("<unk>\tspn\nmint\tm ɪ n t\nhint\th ɪ n t\n", {}, "<unk> mint hint"),
        ("id,word,rt\n1,cat,500\n2,word,600\n", {}, "cat word"),
        ("Materials\n\nword\nmave\nbint\n", {}, "mave bint"),
        ("Words and nonwords\n\nword\nmave\nbint\n", {}, "mave bint"),
        ("Words and nonwords\n\nword freq\ncat 5\nword 7\ndog 8\n", {}, "cat word dog"),
    ],
)
def test_every_entry_is_kept_from_the_right_column(source, given, options, words):
    expected = [word.replace("_", " ") for word in words.split()]
    assert list(read_lexicon(source(given), **options).words) == expected
    assert resolve_items(read_items(source(given), **options)).spellings == expected


@pytest.mark.parametrize(
    ("given", "options", "expected"),
    [
        ("first_word_one_phoneme.txt", {}, "aː, aː tʃ, b a ʃ, k ɯ z, d aː l"),
        ("probabilities.dict", {}, "m ɪ n t, h ɪ n t, t ɪ n t, l ɪ n t"),
        ("mint 1.0 M IH1 N T\nhint 0.5 HH IH1 N T\n", {}, "M IH N T, HH IH N T"),
        ("joiner_ties.csv", {}, "k aɪ t, tʃ ɪ p, b ɪ t"),
        ("python_lists.csv", {}, "M IH N T, B IH N T"),
        ("word,ipa\nchip,\"('tʃ', 'ɪ', 'p')\"\n", {}, "tʃ ɪ p"),
        ("lookalike_signs.csv", {}, "b ɛ d, m ɛ t, t͡ʃ ɪ p"),
        ("dots_between_phonemes.csv", {"separator": "."}, "ts aɪ t, pf aʊ, f ɪ ʃ"),
        ("word,ipa\nmint,m|ɪ|n|t\n", {"separator": "|"}, "m ɪ n t"),
        ("word,ipa\nzeit,tsaɪt\npfau,pfaʊ\n", {"digraphs": ["ts", "pf", "aɪ", "aʊ"]}, "ts aɪ t, pf aʊ"),
        ("ejectives.csv", {}, "t' a n t a, t a n t a, tʃ' a k i"),
        ("word,ipa\nt'anta,t'anta\nx,k’aɬa\n", {}, "t' a n t a, k' a ɬ a"),
        ("word,ipa\nabout,ə'baʊt\nextend,ɪks'tɛnd\n", {}, "ə b a ʊ t, ɪ k s t ɛ n d"),
        ("prenasalised.csv", {}, "s i ᵐb a, ᵐb u z i, k ɔ ⁿd ɛ"),
        ("case_sensitive_code.txt", {"phonemes": 1}, "S i p, s i p, S a t, s a t, b ^ s"),
        ("word,ipa\nbutton,ˈbʌt(ə)n\n", {}, "b ʌ t ə n"),
        ("word,phonemes\nbed,bεd\nmet,mεt\n", {}, "b ɛ d, m ɛ t"),
        ("word,klattese\ncat,k@t\nship,SIp\n", {}, "k @ t, S I p"),
        ("word,phonemes\nmint,MIH1NT\nhint,HHIH1NT\n", {}, "M IH N T, HH IH N T"),
    ],
)
def test_lexicons_and_items_get_the_same_phonemes(source, given, options, expected):
    lexicon = read_lexicon(source(given), **options)
    items = resolve_items(read_items(source(given), **options))
    assert spaced(lexicon.phonemes) == expected.split(", ")
    assert items.pronunciations(lexicon.inventory, lexicon) == list(lexicon.phonemes)
    assert items.stress(lexicon.inventory) == list(lexicon.stress or [None] * len(lexicon))
    assert lexicon.frequencies is None


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("alternatives.csv", "wɪnd waɪnd lɪv laɪv ɡɹæs ɡɹɑːs ɹoʊ ɹaʊ mɪnt"),
        ("the\t/ðə/, /ði/\na\t/ə/, /ˈeɪ/\n", "ðə ði ə eɪ"),
        ("word,pron\nwind,W IH N D / W AY N D\nread,R IY D or R EH D\n", "WIHND WAYND RIYD REHD"),
        ("word,phonemes\nrow,\"[['R', 'OW1'], ['R', 'AW1']]\"\n", "ROW RAW"),
    ],
)
def test_several_readings_are_rows_of_a_lexicon_and_leave_an_item_open(source, given, expected):
    lexicon = read_lexicon(source(given))
    assert list(map("".join, lexicon.phonemes)) == expected.split()
    with pytest.warns(WordsimWarning, match="several pronunciations"):
        assert resolve_items(read_items(source(given))).pronunciations(lexicon.inventory)[0] is None


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("glide_diphthongs.csv", "P AY N T, K EY V, HH OW M, L AW D, K OY N, B EH D"),
        ("british_ipa.csv", "HH IH R OW, V EH R IY"),
        ("british_wikipron.tsv", "HH IH R OW, V EH R IY, JH AH JH, HH EH R"),
        (
            "word,ipa\ndrawing,ˈdɹɔ.ɪŋ\nnutshell,ˈnʌt.ʃɛl\npint,pajnt\n",
            "D R AO IH NG, N AH T SH EH L, P AY N T",
        ),
        ("word,ipa\nradio,ˈɹeɪdɪəʊ\nsawing,ˈsɔːɪŋ\n", "R EY D IH OW, S AO IH NG"),
    ],
)
def test_lexicons_and_items_are_converted_alike(source, given, expected):
    lexicon, items = read_lexicon(source(given)), resolve_items(read_items(source(given)))
    assert spaced(lexicon.to_arpabet().phonemes) == expected.split(", ")
    assert spaced(items.pronunciations(ARPABET)) == expected.split(", ")
    assert spaced(resolve_items(lexicon.words).pronunciations(ARPABET, lexicon)) == expected.split(", ")


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("arpabet", "AE2 F T ER0 N UW1 N"),
        ("ipa", "/ˌɑːftəˈnuːn/"),
        ("ipa", "ˌ æ f t ɚ n ˈu n"),
        ("disc", "\"#f-t@-'nun"),
        ("sampa", '%{f.t@`.n"un'),
    ],
)
def test_stress_is_kept_through_tables_and_conversion(column, cell):
    lexicon = Lexicon.from_frame(pd.DataFrame({"word": ["afternoon"], column: [cell]}))
    again = Lexicon.from_frame(lexicon.to_frame())
    assert lexicon.stress == again.stress == lexicon.to_arpabet().stress == ("201",)
    assert (again.notation, again.syllable_counts.tolist()) == (lexicon.notation, [3])


def test_a_column_called_stress_may_hold_something_else():
    frame = pd.DataFrame({"phonemes": ["T EY B AH L", "AH B AW T"], "stress": [1, 2]})
    assert Lexicon.from_frame(frame).stress is None
    with pytest.raises(InputError, match=r"row 2.*'1'.*stress=False"):
        Lexicon.from_frame(frame.assign(stress=[10, 1]))


def test_vowels_and_syllables_go_by_the_notation(files, saved):
    dutch = read_lexicon(files / "dutch_dpl.cd")
    for lexicon in (dutch, Lexicon.from_frame(dutch.to_frame())):
        assert set(lexicon.vowels) == set("KLM}|Aa")
        assert len(lexicon.monosyllables()) == 10
    french = read_lexicon(saved("ortho\tphon\nhuit\t8it\nbonjour\tb§ZuR\nun\t1\n"))
    assert french.syllable_counts.tolist() == [1, 2, 1]
    parted = read_lexicon(saved("word,ipa\nkite,kaɪt\ngoing,ɡoʊɪŋ\nbutton,bʌtn̩\nleer,le.er\n"))
    assert parted.syllable_counts.tolist() == [1, 2, 2, 2]


@pytest.mark.parametrize(
    ("given", "option", "message"),
    [
        ("word_and_pseudoword.csv", "word", "'word' or 'pseudoword'"),
        ("word,stimulus\ncave,mave\n", "word", "'word' or 'stimulus'"),
        ("letters,word\ncat,yes\nblick,no\ndax,no\n", "word", "no column of spellings"),
        ("word,ipa,pron\ncat,kæt,K AA T\n", "phonemes", "'ipa' or 'pron'"),
        ("string,regular\npint,exception\nlint,regular\n", "header", "line 1"),
        ("item\t500\nthe\t400\n", "header", "line 1"),
        ("Wort\nHaus\nMaus\n", "header", "line 1"),
        ("Word list\nword\nmave\nbint\n", "skip_lines", "line 1"),
        ("Stimuli, Experiment 2\nword,cond\nmave,a\n", "skip_lines", "line 1"),
        ("dots_between_phonemes.csv", "separator", "lines 2, 3, 4"),
        ("word,phonemes\nmint,m_i_n_t\n", "separator", "'_'"),
        ('word,phonemes\nmint,"M,IH,N,T"\n', "separator", "line 2"),
        ('word,ipa\nexamination,"ɪɡ,zæmɪneɪʃn"\n', "separator", "line 2"),
        ("phones\ncats\n", "header", "line 1"),
        ("word,ipa\nbasket,bæ|skɪt\n", "separator", "line 2"),
        ("word,ipa\nx,wɪnd?\ny,*mɪnt\nz,/wɪnd/ (noun)\n", "notation", r"(?s)line 2.*'\?'.*line 3.*line 4"),
        ("word,pron\nmint,M IH N T\nlive,L IH V verb\n", "notation", "line 3.*'VERB'"),
        ("zipf_column.csv", "frequency", "Zipf.SUBTLEX_UK"),
        ("de 5000 4.5\nla 3000 4.2\nmaison 60 2.1\n", "frequency", "'column_2' or 'column_3'"),
        ("subtlex_excerpt.csv", "corpus_size", "excerpt"),
        ("word,count\npint,120\nmint,277\n", "corpus_size", "397 if these are all"),
        ("word,frequency\npint,0.00002\nmint,0.0004\n", "scale", "proportions"),
        ("retyped_cells.xlsx", "skip_incomplete", r"lines 4, 5.*'#NAME\?', '2024-03-01'"),
        ("word,freq\n1-Mar,3\ncat,5\n", "skip_incomplete", "line 2"),
        ("word\n3/1/24\nErr:509\ncat\n", "skip_incomplete", "lines 2, 3"),
        ("probe,word\nchat,oui\nblique,non\nchien,oui\n", "word", "no column of spellings"),
        ("word,phonemes\nmint,m+I+n+t\n", "separator", r"'\+'"),
        ("Stimuli\nword\nmave\nbint\n", "skip_lines", "line 1"),
        ("List A\nword\nmave\nbint\n", "skip_lines", "line 1"),
        ("List A\ncat,5\ndog,7\n", "skip_lines", "line 1"),
        ("Experiment 2, words\ncond,stim\na,cat\nb,dog\n", "skip_lines", "line 1"),
        ("MINT [MINT] m ih n t\nHINT [HINT] hh ih n t\n", "header", "line 1"),
    ],
)
def test_what_could_be_read_in_two_ways_is_asked(source, given, option, message):
    with pytest.raises(InputError, match=message) as refusal:
        read_lexicon(source(given))
    assert option in refusal.value.options
    assert f"{option}=" in str(refusal.value)


def test_a_long_column_shows_its_scale_and_is_not_overlooked():
    table = english().to_frame()[::20]
    known = table[table["frequency"] > 1]
    for values in (np.log10(known["frequency"]) + 3, np.log(known["frequency"]), known["frequency"] / 1e6):
        with pytest.raises(InputError, match="scale="):
            Lexicon.from_frame(known.assign(frequency=values))
    with pytest.raises(InputError, match=r"'esiintymät'.*frequency="):
        Lexicon.from_frame(table.rename(columns={"frequency": "esiintymät"}))
    with pytest.raises(InputError, match="logarithms"):
        Lexicon.from_frame(table.rename(columns={"frequency": "BNC_log"}), frequency="BNC_log")
    rare = english().take(english().frequencies < 5)
    assert Lexicon.from_frame(rare.to_frame()).fingerprint == rare.fingerprint


@pytest.mark.parametrize("name", ["RT_ms", "log_RT_mean", "error_count", "country", "subjective_frequency"])
def test_other_measures_are_not_taken_for_frequencies(name):
    table = pd.DataFrame({"word": english().words[:30], name: [6] * 29 + [15_000 if name == "RT_ms" else 7]})
    assert Lexicon.from_frame(table).frequencies is None


def test_counts_are_scaled_by_their_corpus(files, saved):
    assert read_lexicon(files / "subtlex_de.txt").frequencies.tolist() == [500, 0.5]
    for column in ("FREQcount", "Lg10WF"):
        found = read_lexicon(files / "subtlex.txt", frequency=column).frequencies
        assert found == pytest.approx([250, 5, 60], rel=1e-3)
    assert read_lexicon(files / "dutch_dpl.cd").frequencies[0] == pytest.approx(10 / 42.38)
    with pytest.raises(InputError, match="corpus_size="):
        read_lexicon(files / "subtlex_de.txt", frequency="CUMfreqcount")
    whole = pd.DataFrame(
        {"word": english().words * 2, "count": 100_000 // np.arange(1, 2 * len(english()) + 1)}
    )
    assert Lexicon.from_frame(whole).frequencies.sum() == pytest.approx(1e6)


def test_a_word_is_counted_once_however_it_is_pronounced(files, saved):
    words, celex = saved("mint\noften\n"), files / "variants_epw.cd"
    for listed in (celex, read_lexicon(celex)):
        assert read_lexicon(words, frequencies=listed).frequencies == pytest.approx([1000 / 17.9] * 2)


def test_no_frequency_is_borrowed_from_a_word_s_parts(files):
    lexicon = read_lexicon(files / "hyphens_and_stops.txt", language="en")
    assert lexicon.words[-1] == "house"
    assert lexicon.frequencies[:-1].max() == 0 < lexicon.frequencies[-1]


def test_turkish_capitals(files):
    path = files / "turkish_capitals.txt"
    assert read_lexicon(path, language="tr").words == ("kız", "inci", "ılık")
    assert resolve_items(read_items(path), language="tr").spellings == ["kız", "inci", "ılık"]


def test_a_pronunciation_that_became_a_date_is_missing(saved):
    with pytest.warns(WordsimWarning, match="Left out 1 of 2.*line 3"):
        assert read_lexicon(saved("ortho\tphon\nbon\tb§\nmarsouin\tmars-05\n")).words == ("bon",)


def test_spellings_that_merge_are_named(files):
    with pytest.warns(WordsimWarning, match="merged 'Sip' and 'sip'.*phonemes="):
        read_lexicon(files / "case_sensitive_code.txt")


def test_cells_past_the_header_are_kept_if_no_column_in_use_can_have_moved(files, saved):
    with pytest.warns(WordsimWarning, match="line 3"):
        sheet = read_items(files / "ragged_export.csv", word="pseudoword")
    assert (resolve_items(sheet).spellings, sheet["t1"].tolist()) == (["mave", "bisket"], ["4", "4,5,6"])
    with pytest.raises(InputError, match=r"line 2.*more cells"):
        read_items(saved("note,word,rt\nslow, tired,cat,500\nok,dog,400\n"))


def test_unreadable_items_are_all_named_or_get_missing_scores(files):
    path = files / "one_unknown_phoneme.csv"
    with pytest.raises(InputError, match=r"(?s)line 3.*'X'.*unknown='missing'"):
        resolve_items(read_items(path)).pronunciations(ARPABET)
    with pytest.raises(InputError, match=r"(?s)row 1.*'Q'.*row 3.*'ZH'"):
        resolve_items(["Q AH", "AH", "ZH AH"], "phonemes").pronunciations(["AH"])
    lenient = resolve_items(read_items(path, unknown="missing"))
    with pytest.warns(WordsimWarning, match="1 of 3.*'loch'"):
        assert spaced(lenient.pronunciations(ARPABET)) == ["M IH N T", None, "P AY N T"]
    with pytest.warns(WordsimWarning, match="unknown letter: 'loch'"):
        assert lenient.coded("letters", "mintp").lengths.tolist() == [4, 0, 4]
