import unicodedata
import zlib
from itertools import product

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from wordsim._core import storage
from wordsim.errors import InputError, WordsimWarning
from wordsim.reading.codings.window import letters


def window(**parameters):
    return ws.ReadingModel(coding="window", **parameters)


def lexicon_of(pairs):
    return ws.Lexicon.from_frame(pd.DataFrame(list(pairs), columns=["word", "phonemes"]))


def split(lexicon, fold=0):
    held_out = np.array([zlib.crc32(word.encode()) % 10 == fold for word in lexicon.words])
    return lexicon.take(~held_out), lexicon.take(held_out)


@pytest.fixture(scope="module")
def words():
    large = ws.lexicons.english_large()
    return large.take(np.arange(0, len(large), 16))


@pytest.fixture(scope="module")
def trained(words):
    return window(anneal=12).fit(words, 12)


def test_it_learns_long_words_with_their_stress(trained, words):
    scores = trained.score(words)
    assert scores["correct"].mean() > 0.95
    assert scores["stress_correct"].mean() > 0.95
    assert np.isfinite(np.log(scores["phonological_error"])).all()
    said = trained.pronounce(words.words)
    assert (said["phonemes"] == scores["target"]).tolist() == scores["correct"].tolist()
    assert trained.loss(words) == pytest.approx(scores["phonological_error"].mean())


def test_the_n_best_are_different_readings_with_falling_probabilities(trained):
    items = ["blicket", "a", "trombastic"]
    best = trained.pronounce(items, n=6)
    assert not best.duplicated(["word", "phonemes", "stress"]).any()
    for _, own in best.groupby("word"):
        assert own["rank"].tolist() == [1, 2, 3, 4, 5, 6]
        assert own["probability"].is_monotonic_decreasing
        assert 0.5 < own["probability"].sum() <= 1 + 1e-6
    first = best[best["rank"] == 1]
    assert first["phonemes"].tolist() == trained.pronounce(items)["phonemes"].tolist()
    rescored = trained.score(first[["word", "phonemes", "stress"]])
    np.testing.assert_allclose(rescored["phonological_error"], first["phonological_error"])
    np.testing.assert_allclose(np.exp(-rescored["surprisal"]), first["probability"], rtol=0.05)


def test_the_search_prefers_readings_with_a_main_stress(trained, words):
    odd, state = [word[-2:] + word[2:] for word in words.words if len(word) > 5], trained.to_state()
    state["coding"]["chunks"]["unstressed_share"] = 1
    weighted, plain = (
        (~reader.pronounce(odd)["stress"].fillna("").str.contains("1")).mean()
        for reader in (trained, ws.ReadingModel.from_state(state))
    )
    assert weighted < plain / 2


def test_results_do_not_depend_on_the_batch_or_the_threads(trained, words, monkeypatch):
    whole = trained.score(words, jobs=1)
    monkeypatch.setattr("wordsim.reading.codings.window.responder.SEARCH_WORK", 500_000)
    pd.testing.assert_frame_equal(trained.score(words, jobs=2), whole, check_exact=True)
    assert trained.score(words.take([7]))["surprisal"].item() == whole["surprisal"][7]


def test_the_alignment_adds_up_to_the_scores(trained, words):
    some = words.take(np.arange(0, 300, 7))
    table, scores = trained.alignment(some), trained.score(some)
    by_word = table.assign(weighted=table["surprisal"] / table["position"]).groupby("word", sort=False)
    assert by_word["letter"].agg("".join).tolist() == list(some.words)
    assert by_word["chunk"].agg(lambda chunks: tuple(" ".join(chunks).split())).tolist() == list(
        some.phonemes
    )
    assert by_word["chunk_stress"].agg(lambda marks: "".join(marks.dropna())).tolist() == list(some.stress)
    np.testing.assert_allclose(by_word["surprisal"].sum(), scores["surprisal"])
    np.testing.assert_allclose(by_word["weighted"].sum(), scores["phonological_error"])


def test_a_sound_that_a_letter_never_had_is_scored_as_wrong_and_shown(trained):
    item = pd.DataFrame({"word": ["bat"], "phonemes": ["ZH AE T"]})
    table = trained.alignment(item)
    assert table["chunk"].tolist() == ["ZH", "AE", "T"]
    assert table["surprisal"][0] == 30
    assert not trained.score(item)["correct"].item()


def test_wrong_stress_is_told_from_wrong_phonemes(trained, words):
    row = words.to_frame().query("stress == '10'").iloc[[0, 0]].assign(stress=["10", "01"])
    scores = trained.score(row[["word", "phonemes", "stress"]])
    assert scores["correct"].tolist() == [True, True]
    assert scores["stress_correct"].tolist() == [True, False]
    assert scores["phonological_error"].is_monotonic_increasing


def test_an_unknown_letter_is_named_and_spares_the_other_items(trained):
    with pytest.warns(WordsimWarning, match="1 of 2 items .* 'piñata' has the unknown letter 'ñ'"):
        said = trained.pronounce(["piñata", "bat"])
    assert said["phonemes"].fillna("").tolist() == ["", "B AE T"]
    with pytest.warns(WordsimWarning, match="unknown letter"):
        assert np.isnan(trained.activations(["ñ", "bat"])).all(axis=1).tolist() == [True, False]


def test_words_that_cannot_be_aligned_are_counted_and_named(words):
    pairs = [*zip(words.words[:200], map(" ".join, words.phonemes), strict=False), ("w", "D AH B AH L Y UW")]
    with pytest.warns(WordsimWarning, match="1 of 201 items cannot be aligned.*not learned: 'w' as 'D AH B"):
        reader = window().fit(lexicon_of(pairs), 1)
    with pytest.warns(WordsimWarning, match="get missing scores: 'w'"):
        assert reader.score(["w", words.words[0]])["phonological_error"].isna().tolist() == [True, False]
    with pytest.raises(InputError, match="no word can be aligned"):
        window().fit(lexicon_of(pairs[-1:]))


def korean():
    onsets, vowels, codas = (
        {0: "k", 2: "n", 6: "m", 11: ""},
        {0: "a", 2: "j a", 8: "o"},
        {0: "", 4: "n", 21: "ŋ"},
    )
    return {
        chr(0xAC00 + (onset * 21 + vowel) * 28 + coda): f"{onsets[onset]} {vowels[vowel]} {codas[coda]}"
        for onset, vowel, coda in product(onsets, vowels, codas)
    }


SCRIPTS = {
    "korean": korean(),
    "kana": {
        "か": "k a",
        "が": "ɡ a",
        "き": "k i",
        "ぎ": "ɡ i",
        "きゃ": "k j a",
        "つ": "t s ɯ",
        "は": "h a",
        "ぱ": "p a",
        "ん": "n",
    },
    "devanagari": {
        "क": "k ə",
        "कि": "k i",
        "का": "k aː",
        "म": "m ə",
        "मि": "m i",
        "मा": "m aː",
        "स्त": "s t ə",
        "त": "t ə",
    },
    "accents": {
        "ba": "b a",
        "bá": "b aː",
        "bạ": "b a ʔ",
        "cê": "k e",
        "cế": "k eː",
        "ce": "k ɛ",
        "đo": "d o",
        "ño": "ɲ o",
    },
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_scripts_work_as_they_are_typed(script):
    signs, random = SCRIPTS[script], np.random.default_rng(1)
    spelled = {tuple(random.choice(list(signs), random.integers(2, 5)).tolist()) for _ in range(400)}
    known, new = split(lexicon_of(("".join(w), " ".join(map(signs.get, w))) for w in sorted(spelled)))
    reader = window(anneal=10).fit(known, 10)
    assert reader.score(new)["correct"].mean() > 0.95
    apart = [unicodedata.normalize("NFD", word) for word in new.words]
    assert reader.pronounce(apart)["phonemes"].tolist() == reader.pronounce(new.words)["phonemes"].tolist()
    assert "".join(reader.alignment(new)["letter"]) == "".join(new.words)
    assert len(reader.activations(new, "hidden-by-letter")) == len("".join(new.words))


def test_a_lexicon_with_stress_for_only_some_words_is_learned_whole(words):
    frame = words.to_frame()[:400]
    frame.loc[::2, "stress"] = None
    scores = window().fit(ws.Lexicon.from_frame(frame)).score(frame)
    assert scores["correct"].mean() > 0.97
    assert scores["stress_correct"].isna().tolist() == [True, False] * 200


def test_present_teaches_a_new_word_without_its_stress_and_primes_a_known_one(trained, words):
    new = pd.DataFrame({"word": ["blicket"], "phonemes": ["B L AY K EY T"]})
    taught = trained.lesion("hidden", 0).present(pd.concat([new] * 20), rate=0.05)
    assert taught.score(new)["correct"].item()
    assert not trained.score(new)["correct"].item()
    some = words.take(np.arange(0, 2000, 100))
    primed = trained.lesion("hidden", 0).present(some)
    assert (primed.score(some)["surprisal"] < trained.score(some)["surprisal"]).mean() > 0.8


@pytest.mark.parametrize("layer", ["input", "hidden", "sound", "input-hidden", "hidden-sound"])
def test_lesions_harm_by_degrees_and_last(trained, words, layer):
    some = words.take(np.arange(0, 2000, 10))
    mild, total = trained.lesion(layer, 0.3), trained.lesion(layer, 1)
    errors = [reader.loss(some) for reader in (trained, mild, total)]
    assert errors == sorted(set(errors))
    assert total.partial_fit(some, 2, rate=0.02).score(some)["correct"].mean() < 0.05


def test_a_lesion_takes_its_share_of_the_hidden_units(trained, words):
    def silent(reader):
        return (reader.activations(words).max(axis=0) == 0).sum()

    assert (silent(trained), silent(trained.lesion("hidden", 0.25).partial_fit())) == (0, 192 / 4)
    assert trained.add_noise("input-hidden", 0.3).loss(words) > 2 * trained.loss(words)


def test_a_pool_reads_as_one_and_beats_the_mean_of_its_members(words):
    known, new = split(words)
    pool = ws.Pool(window(hidden=32, anneal=4), seeds=3).fit(known, 4)
    each = np.mean([member.score(new)["surprisal"] for member in pool.members], axis=0)
    together = pool.averaged().score(new)["surprisal"]
    assert (together <= each + 1e-9).all()
    assert together.mean() < 0.97 * each.mean()


def test_the_rate_falls_by_the_epochs_number_alone(words):
    coding = window(rate=0.1, anneal=4).fit(words, 0).coding_
    assert [coding.rate(epoch) for epoch in range(6)] == pytest.approx(
        [0.1, 0.075, 0.05, 0.025, 0.025, 0.025]
    )
    assert window(rate=0.1, anneal=0).fit(words, 0).coding_.rate(99) == 0.1


def test_too_many_letter_groups_give_way_to_the_commoner_ones(words, monkeypatch):
    monkeypatch.setattr(letters, "MOST_GROUP_UNITS", 5_000)
    assert 3_000 < window().fit(words, 1).network_.groups <= 5_000


@pytest.mark.parametrize("damage", ["phonemes", "marks", "costs", "alphabet"])
def test_a_damaged_file_is_refused(trained, tmp_path, damage):
    state = trained.to_state()
    chunks = state["coding"]["chunks"]
    if damage == "alphabet":
        state["coding"]["letters"]["alphabet"].pop()
    else:
        chunks[damage] = chunks[damage] - 10**6
    storage.write(tmp_path / "reader.npz", "reading", state)
    with pytest.raises(InputError):
        ws.load(tmp_path / "reader.npz")


def test_the_1996_corpus_gives_nonwords_and_the_classic_effects(corpus, reference_table):
    reader = window().fit(corpus)
    nonwords = reference_table("reading/glushko1979_nonwords")
    said = reader.pronounce(nonwords["word"].tolist())["phonemes"]
    assert (
        np.mean(
            [own in accepted.split("|") for own, accepted in zip(said, nonwords["accepted"], strict=True)]
        )
        >= 0.96
    )

    def errors(name):
        return reader.score(reference_table(name)).groupby(["condition", "band"])["phonological_error"].mean()

    taraban, jared = errors("reading/taraban1987_words"), errors("reading/jared1997_words")
    cost = taraban["exception"] - taraban["exception_control"]
    assert cost["low"] > 2 * cost["high"] > 0
    assert (jared["inconsistent"] > jared["consistent"]).all()


@pytest.mark.release
def test_english_at_its_real_size(tmp_path):
    known, new = split(ws.lexicons.english_large(), fold=1)
    reader = ws.ReadingModel().fit(known)
    scores = reader.score(new)
    assert scores["correct"].mean() >= 0.83
    assert (scores["correct"] & scores["stress_correct"]).mean() >= 0.80
    assert reader.score(known).drop_duplicates("word", keep=False)["correct"].mean() >= 0.99
    reader.save(tmp_path / "reader.npz")
    assert (tmp_path / "reader.npz").stat().st_size < 27e6


@pytest.mark.release
@pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")
def test_five_languages_come_within_two_points_of_the_published_baseline(reference):
    table = pd.read_csv(reference / "pronouncing/five_languages.csv.gz", keep_default_na=False)
    baseline, wrong = {"dut": 10.8, "fre": 7.4, "hun": 1.5, "kor": 18.4, "ita": 22.0}, []
    for language in baseline:
        known, new = (
            table.query(f"language == '{language}' and split == '{part}'") for part in ("train", "dev")
        )
        said = (
            window().fit(ws.Lexicon.from_frame(known[["word", "phonemes"]])).pronounce(new["word"].tolist())
        )
        wrong.append(100 * np.mean(said["phonemes"].to_numpy() != new["phonemes"].to_numpy()))
    assert np.mean(wrong) <= np.mean(list(baseline.values())) + 2


@pytest.mark.release
@pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")
def test_a_large_lexicon_also_leaves_rare_exceptions_to_semantics():
    large, short = ws.lexicons.english_large(), ws.lexicons.measures(ws.lexicons.english())
    short = short[[large.lookup.get(row.word) == tuple(row.phonemes.split()) for row in short.itertuples()]]
    reader = ws.ReadingModel(semantic_support=1.0, seed=2).fit(large)
    items = short[["word", "phonemes"]]
    assert reader.score(items)["correct"].mean() > 0.97
    kinds = reader.lesion("semantics", 1.0).errors(items)["error"]
    right, exception = kinds == "correct", short["word_class"] == "exception"
    rare, common = exception & (short["frequency"] <= 20), exception & (short["frequency"] >= 100)
    assert right[short["word_class"] == "regular"].mean() > 0.93
    assert right[rare].mean() < min(0.7, right[common].mean() - 0.15)
    assert (kinds[rare & ~right] == "regularisation").mean() > 0.5
