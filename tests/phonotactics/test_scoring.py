import copy
import math
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordsim as ws

ITEMS = ["s t r ɑ n t", "ŋ ŋ", "aː"]
spellings = st.lists(st.text("abcd", min_size=1, max_size=6), min_size=1, max_size=12)


def witten_bell(words, order, history, symbol):
    """The textbook recursion, on strings padded with #."""
    size = len({*"".join(words)}) + 1
    probability = 1 / size
    for back in range(order):
        context = ("#" * order + history)[len(history) + order - back :]
        padded = ["#" * back + word + "#" for word in words]
        seen = Counter(
            word[at] for word in padded for at in range(back, len(word)) if word[at - back : at] == context
        )
        if seen:
            probability = (seen[symbol] + len(seen) * probability) / (seen.total() + len(seen))
    return probability


@given(spellings, spellings, st.integers(1, 5))
def test_ngrams_follow_witten_bell(words, items, order):
    words = [*words, "abcd"]
    model = ws.NGramModel(order, form="letters").fit(ws.Lexicon(tuple(words)))
    expected = [
        sum(math.log(witten_bell(words, order, item[:at], symbol)) for at, symbol in enumerate(item + "#"))
        for item in items
    ]
    assert model.score(items)["log_probability"].tolist() == pytest.approx(expected)
    successors = [witten_bell(words, order, items[0], symbol) for symbol in "#abcd"]
    assert model.successors(items[0]).tolist() == pytest.approx(successors)


def test_a_weighted_word_counts_as_so_many_rows():
    weighted = ws.Lexicon(("ab", "ba"), frequencies=np.array([30.0, 10.0]))
    model = ws.NGramModel(form="letters", weighting="linear", max_presentations=3).fit(weighted)
    assert model.successors("a")["b"] == pytest.approx(witten_bell(["ab"] * 3 + ["ba"], 3, "a", "b"))


def test_scores_follow_from_the_successors(model):
    scores, steps = model.score(ITEMS), model.surprisal(ITEMS)
    for row, item in enumerate(ITEMS):
        symbols = [*item.split(), "#"]
        outputs = [model.successors(symbols[:at]) for at in range(len(symbols))]
        activations = np.array([output[symbol] for output, symbol in zip(outputs, symbols, strict=True)])
        probabilities = activations / [output.sum() for output in outputs]
        expected = [len(symbols) - 1, np.log(probabilities).sum(), activations.min()]
        assert scores.iloc[row, 1:].tolist() == pytest.approx(expected, rel=1e-5)
        assert steps.loc[row, "symbol"].tolist() == symbols
        assert steps.loc[row, "position"].tolist() == list(range(1, len(symbols) + 1))
        assert steps.loc[row, "surprisal"].tolist() == pytest.approx(-np.log2(probabilities), abs=1e-5)
    assert model.loss(ITEMS) == pytest.approx(steps["surprisal"].mean())


def test_an_average_is_the_mean_of_probabilities_and_keeps_its_own_members(models, words):
    members = [copy.copy(models["logistic"]), models["softmax"]]
    average = ws.PhonotacticModel.average(members)
    expected = sum(member.successors("s t") / member.successors("s t").sum() for member in members) / 2
    members[0].partial_fit(rate=0.3)
    assert average.successors("s t").tolist() == pytest.approx(expected.tolist(), rel=1e-5)
    with pytest.raises(ws.InputError, match="same symbols"):
        ws.PhonotacticModel.average([members[0], ws.PhonotacticModel(2).fit(["a b"], 0)])


def test_hidden_states_follow_the_equations(models):
    model = models["logistic"]
    network, state, expected = model.network_, np.zeros(12), []
    for symbol in "#", "s", "t":
        net = network.input_weights[model.symbols_.index(symbol)] + state @ network.context_weights
        state = 1 / (1 + np.exp(-net - network.hidden_bias))
        expected.append(state)
    table = model.hidden_states(["s t"])
    assert table["symbol"].tolist() == ["#", "s", "t"]
    np.testing.assert_allclose(table.filter(like="hidden_"), expected, atol=1e-5)
    after_s = model.hidden_states(model.lexicon_).query("symbol == 's'").filter(like="hidden_").mean()
    np.testing.assert_allclose(model.symbol_states().loc["s"], after_s, atol=1e-5)


def test_items_come_back_verbatim_and_unknown_words_are_named(model, words):
    sheet = pd.DataFrame({"Word": [words.words[40].upper(), "qqq", "Cat"], "frequency": "high"}, [7, 7, 3])
    extra = pd.DataFrame({"word": ["cat"], "phonemes": ["k ɑ t"]})
    with pytest.warns(ws.WordsimWarning, match="'qqq'"):
        scored = model.score(sheet, pronunciations=extra)
    pd.testing.assert_frame_equal(scored.iloc[:, :2], sheet)
    direct = model.score([" ".join(words.phonemes[40]), "k ɑ t"])["log_probability"]
    np.testing.assert_array_equal(scored["log_probability"], [direct[0], np.nan, direct[1]])
    assert scored["length"].isna().tolist() == [False, True, False]


def test_a_lexicon_scores_as_its_table_does(model, words):
    few = words.take([5, 50])
    pd.testing.assert_frame_equal(model.score(few), model.score(few.to_frame()))


def test_no_items_give_an_empty_table(model):
    assert model.score([]).shape == (0, 4)
    with pytest.raises(ws.InputError, match="at least one item"):
        model.loss([])


def test_an_unknown_symbol_is_named_with_its_row(model):
    with pytest.raises(ws.InputError, match=r"row 2.*'θ'"):
        model.score(["s t", "θ ɪ n"])
    with pytest.raises(ws.InputError, match="prefix="):
        model.score(pd.DataFrame({"phonemes": ["s t"], "length": [2]}))


@pytest.mark.parametrize("kind", [ws.PhonotacticModel, ws.NGramModel])
def test_letters_and_extra_symbols(kind):
    plain = kind(form="letters").fit(["Café", "face"])
    assert plain.symbols_ == ("#", "a", "c", "e", "f", "é")
    with pytest.raises(ws.InputError, match=r"row 2.*letter 'b'"):
        plain.score(["ace", "cab"])
    wider = kind(form="letters", extra_symbols="Bz").fit(["Café", "face"] * 100)
    first = wider.successors()
    assert first[["c", "f"]].min() > 10 * first[["b", "z"]].max() > 0
    with pytest.raises(ws.InputError, match="form='letters'"):
        kind().fit(ws.Lexicon(("face",)))
    with pytest.raises(ws.NotFittedError):
        kind().score(["a"])


def test_the_boundary_gives_way_to_a_phoneme_of_the_same_name():
    model = ws.NGramModel().fit(ws.Lexicon(phonemes=(("k", "#"), ("#", "t"))))
    assert model.symbols_ == ("##", "#", "k", "t")
    assert model.successors("k").idxmax() == "#"


def test_ipa_works_with_a_model_of_arpabet():
    model = ws.NGramModel().fit(ws.lexicons.english())
    assert model.loss(["ʃɹaɪn"]) == model.loss(["SH R AY N"])


def test_copies_files_and_threads_give_the_same_scores(model, tmp_path):
    model.save(tmp_path / "model.npz")
    twins = [
        ws.load(tmp_path / "model.npz"),
        pickle.loads(pickle.dumps(model)),
        copy.copy(model),
        model,
        model,
    ]
    with ThreadPoolExecutor(3) as threads:
        for table in threads.map(lambda twin: twin.score(ITEMS), twins):
            pd.testing.assert_frame_equal(table, model.score(ITEMS), check_exact=True)
