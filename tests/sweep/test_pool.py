import pickle
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from tests.models import learners, same_weights, small_lexicon
from wordsim.sweep.stacking import over_seeds

WORDS = small_lexicon()
ITEMS = WORDS.to_frame().head(5).assign(frequency="high")


@pytest.mark.parametrize("model", learners(), ids=repr)
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_member_is_the_model_that_its_seed_gives_alone(model, jobs):
    pool = ws.Pool(model, seeds=[7, 2, 5]).fit(WORDS, 3, jobs=jobs).partial_fit(epochs=2, jobs=jobs)
    alone = [model.with_parameters(seed=seed).fit(WORDS, 5) for seed in (7, 2, 5)]
    assert all(map(same_weights, pool, alone))
    assert not same_weights(*alone[:2])
    table = pool.score(ITEMS)
    assert table["seed"].tolist() == [7] * 5 + [2] * 5 + [5] * 5
    expected = pd.concat([each.score(ITEMS) for each in alone], ignore_index=True)
    pd.testing.assert_frame_equal(table.drop(columns="seed"), expected)


def test_a_pool_trains_in_other_processes():
    model = ws.PhonotacticModel(hidden=5)
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        pool = ws.Pool(model, seeds=3).fit(WORDS, 2, executor=executor)
    assert all(map(same_weights, pickle.loads(pickle.dumps(pool)), ws.Pool(model, seeds=3).fit(WORDS, 2)))


def test_averaged_scores_are_means_over_seeds_and_keep_the_items():
    pool = ws.Pool(ws.ReadingModel(hidden=9), seeds=3).fit(WORDS, 4)
    means, each = pool.score(ITEMS, average=True), pool.score(ITEMS)
    pd.testing.assert_frame_equal(means[ITEMS.columns], ITEMS)
    for column in ("phonological_error", "correct"):
        np.testing.assert_allclose(
            means[column], each[column].to_numpy(float).reshape(3, 5).mean(0), rtol=1e-6
        )


def test_a_stored_pool_holds_its_lexicon_once(tmp_path):
    ws.Pool(ws.NGramModel(), seeds=3).fit(WORDS).save(tmp_path / "pool.npz")
    assert len({id(member.lexicon_) for member in ws.load(tmp_path / "pool.npz")}) == 1


def test_an_average_of_answers_is_the_commonest():
    tables = [
        pd.DataFrame({"word": ["a", "b"], "said": said}) for said in (["x", "p"], ["y", None], ["y", "q"])
    ]
    assert over_seeds(tables, [0])["said"].tolist() == ["y", "p"]
    with pytest.raises(ws.InputError, match="other rows"):
        over_seeds([tables[0], tables[1][::-1]], [0])


def test_best_keeps_the_lowest_losses_in_order():
    pool = ws.Pool(ws.PhonotacticModel(hidden=5), seeds=5).fit(WORDS, 2)
    losses = {member.seed: member.loss(ITEMS) for member in pool}
    assert pool.best(ITEMS, keep=2).seeds == sorted(losses, key=losses.get)[:2]


def test_a_list_of_transcriptions_trains_a_pool_as_it_trains_one_network():
    model, forms = ws.PhonotacticModel(hidden=3), ["n ɛ t", "n ɛ t s"]
    assert same_weights(ws.Pool(model, seeds=1).fit(forms, 2).members[0], model.fit(forms, 2))


def test_lexical_networks_differ_by_their_noise():
    network = ws.LexicalNetwork(WORDS, noise=0.01)
    table = ws.Pool(network, seeds=3).recognize(ITEMS)
    assert table.groupby("seed")["cycles"].sum().nunique() == 3
    assert table["cycles"].head(5).tolist() == network.recognize(ITEMS)["cycles"].tolist()


def test_a_pool_of_lexical_networks_keeps_no_network_for_each_seed():
    def kept(seeds):
        pool = ws.Pool(ws.LexicalNetwork(ws.lexicons.english(), damage=0.1), seeds)
        tracemalloc.start()
        pool.decide(["cat"], jobs=1)
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return size

    kept(1)
    assert kept(20) < 1_000_000


def test_a_lexicon_that_cannot_be_learned_leaves_a_trained_pool():
    pool = ws.Pool(ws.ReadingModel(hidden=3, coding="triples"), seeds=2).fit(WORDS, 1)
    before = pool.score(ITEMS)
    with pytest.raises(ws.InputError):
        pool.fit(ws.lexicons.dutch())
    pd.testing.assert_frame_equal(pool.score(ITEMS), before)


def test_a_seed_column_in_the_items_needs_a_prefix():
    pool, items = ws.Pool(ws.PhonotacticModel(hidden=3), seeds=2).fit(WORDS, 1), ITEMS.assign(seed="x")
    with pytest.raises(ws.InputError, match="prefix="):
        pool.score(items)
    assert pool.score(items, prefix="m_")["m_seed"].unique().tolist() == [1, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ws.Pool(ws.ReadingModel), "model must be"),
        (lambda: ws.Pool(ws.ReadingModel(), seeds=0), "seeds"),
        (lambda: ws.Pool(ws.ReadingModel(), seeds=[1, 1]), "different"),
        (lambda: ws.Pool(ws.ReadingModel(), seeds=10**9), "limit"),
        (lambda: ws.Pool(ws.ReadingModel(), seeds=2).score(ITEMS), "not trained"),
        (lambda: ws.Pool(ws.ReadingModel(), seeds=2).fit(WORDS, jobs=0), "jobs"),
        (lambda: ws.Pool(ws.PhonotacticModel(), seeds=2).pronounce(ITEMS), "no pronounce"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ws.InputError, match=message):
        call()
