import pandas as pd
import pytest
import wordfreq

import wordsim as ws
from wordsim.phonotactics.real_words import RealWords


@pytest.mark.parametrize(
    ("lexicon", "words", "nonwords"),
    [
        pytest.param("english", "P AA K S, IH N F L OW, D OW N T, K EY T", "B L IH K, M EY V", id="unlisted"),
        pytest.param("english", "SH IH T, K AY K, W AE NG K", "W AH G", id="offensive"),
        pytest.param("english", "JH AO B, JH AA B, F OW R", "JH UH B", id="accents"),
        pytest.param(
            "english",
            "S L IY T S, S L IY T IH D, K EH L P T, K EH L P IH NG, S L AH JH IH Z, F Y AO R D ER",
            "S L IY T Z, K EH L P D, K EH L P IH D, K AE N S, B L IH K S",
            id="inflected",
        ),
        pytest.param("dutch", "m ɪ l, ʃ ɪ t", "p l i m", id="dutch"),
    ],
)
def test_pronunciations_that_the_lexicon_lacks_are_still_words(lexicon, words, nonwords):
    real = RealWords([getattr(ws.lexicons, lexicon)()], "phonemes")
    assert [text for text in words.split(", ") if tuple(text.split()) not in real] == []
    assert [text for text in nonwords.split(", ") if tuple(text.split()) in real] == []


def test_no_english_pseudoword_sounds_like_a_familiar_word(reference):
    cmudict = pd.read_csv(reference / "pronouncing" / "cmudict.csv.gz", keep_default_na=False)
    model = ws.NGramModel().fit(ws.lexicons.english())
    made = [*model.generate(2000)["phonemes"], *model.generate_like(["cat", "plant"], 50)["pseudoword"]]
    homophones = cmudict.loc[cmudict["phonemes"].isin(made), "word"]
    assert [word for word in homophones if wordfreq.zipf_frequency(word, "en") >= 3] == []
