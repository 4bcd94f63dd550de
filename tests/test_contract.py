"""Every model, through every verb that it has: alone, in a pool, saved and loaded, and from the shell."""

import copy
from functools import cache

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from tests.models import small_lexicon
from wordsim._core.catalog import MAKEABLE
from wordsim._core.storage import fingerprint
from wordsim.models import Gives
from wordsim.sweep.sources import named_class

pytestmark = pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")

WORDS = small_lexicon()
ITEMS = WORDS.to_frame()[["word"]].head(6).assign(note=list("abcdef"))
VARIANTS = {
    "triples": ("reading", {"coding": "triples", "hidden": 7, "epochs": 3}),
    "slots": ("reading", {"coding": "onset-vowel-coda", "hidden": 7, "epochs": 3}),
    "window": ("reading", {"coding": "window", "hidden": 16, "epochs": 3}),
    "logistic": ("phonotactics", {"output": "logistic", "hidden": 5, "epochs": 2}),
    "letters": ("phonotactics", {"form": "letters", "hidden": 5, "epochs": 2}),
    "ngram": ("ngram", {}),
    "positional": ("positional", {}),
    "density": ("density", {}),
    "written": ("neighbors", {"noise": 0.01}),
    "spoken": ("neighbors", {"form": "phonemes"}),
}
# What the verbs take that do not take items alone.
ARGUMENTS = {
    "lesion": {"layer": "hidden", "share": 0.3},
    "add_noise": {"layer": "hidden-sound", "sd": 0.1},
    "severity": {"items": None, "layer": "hidden"},
    "generate": {"count": 3},
    "successors": {},
    "symbol_states": {},
    "time_courses": {"item": WORDS.words[0], "words": 3},
    "resume": {"epochs": 5},
    "partial_fit": {},
}


@cache
def alone(name, seed=1):
    kind, settings = VARIANTS[name]
    return named_class(kind).build(WORDS, seed=seed, **settings)


@cache
def pooled(name):
    pool = ws.Pool(alone(name), seeds=2)
    epochs = {key: value for key, value in VARIANTS[name][1].items() if key == "epochs"}
    return pool.fit(WORDS, **epochs) if "fit" in pool.verbs else pool


CASES = {(name, verb): gives for name in VARIANTS for verb, gives in alone(name).verbs.items()}
every_verb = pytest.mark.parametrize(("name", "verb"), CASES)
every_model = pytest.mark.parametrize("name", VARIANTS)


def given(verb):
    return {"fit": WORDS.to_frame(), "visual_world": ITEMS.rename(columns={"word": "target"})}.get(
        verb, ITEMS
    )


def call(model, verb):
    model = copy.deepcopy(model) if model.verbs[verb] is Gives.TRAINING else model
    return getattr(model, verb)(**ARGUMENTS[verb]) if verb in ARGUMENTS else getattr(model, verb)(given(verb))


def assert_same(one, other):
    if isinstance(one, pd.DataFrame):
        pd.testing.assert_frame_equal(one.reset_index(drop=True), other.reset_index(drop=True))
    elif isinstance(one, ws.models.WordModel):
        assert fingerprint(one.to_state()) == fingerprint(other.to_state())
    elif isinstance(one, dict):
        assert list(one) == list(other)
        for seed in one:
            assert_same(one[seed], other[seed])
    else:
        np.testing.assert_equal(
            *(value if isinstance(value, tuple) else np.asarray(value) for value in (one, other))
        )


def test_every_model_that_can_be_made_is_tried():
    assert {kind for kind, _ in VARIANTS.values()} == set(MAKEABLE)


@every_verb
def test_a_pool_gives_what_its_members_give_alone(name, verb):
    together, each = call(pooled(name), verb), [call(alone(name, seed), verb) for seed in (1, 2)]
    match alone(name).verbs[verb]:
        case Gives.ITEM_ROWS | Gives.TABLE:
            for seed, own in enumerate(each, 1):
                assert len(own)
                assert_same(together[together["seed"] == seed].drop(columns="seed"), own)
        case Gives.VALUE:
            assert_same(together, dict(enumerate(each, 1)))
        case Gives.COPY | Gives.TRAINING:
            assert_same(dict(enumerate(together)), dict(enumerate(each)))
            assert verb == "fit" or fingerprint(each[0].to_state()) != fingerprint(alone(name).to_state())
        case Gives.JOINT:
            assert_same(together, call(type(alone(name)).average([alone(name, 1), alone(name, 2)]), verb))


@every_verb
@pytest.mark.parametrize("make", [alone, pooled])
def test_a_stored_model_gives_the_same(name, verb, make, tmp_path):
    before = fingerprint(make(name).to_state())
    make(name).save(tmp_path / "model.npz")
    assert_same(call(ws.load(tmp_path / "model.npz"), verb), call(make(name), verb))
    assert fingerprint(make(name).to_state()) == before


@every_verb
@pytest.mark.parametrize("make", [alone, pooled])
def test_the_shell_gives_the_same(name, verb, make, run):
    make(name).save("model.npz")
    ws.lexicons.write_table(given(verb), "items.csv")
    options = " ".join(f"--with {key}={value}" for key, value in ARGUMENTS.get(verb, {}).items())
    sheet = "" if verb in ARGUMENTS else "--items items.csv"
    line, expected = f"run model.npz {verb} {options} {sheet}", call(make(name), verb)
    if isinstance(expected, ws.models.WordModel):
        assert run(f"{line} --out changed.npz").status == 0
        main_verb = alone(name).main_verb
        assert_same(call(ws.load("changed.npz"), main_verb), call(expected, main_verb))
        return
    printed = run(line).table.drop(columns="seed", errors="ignore")
    np.testing.assert_allclose(numbers_in(printed), numbers_in(expected), rtol=1e-6)
    if isinstance(expected, pd.DataFrame):
        texts = expected.select_dtypes(exclude=["number", "bool", "boolean"]).drop(
            columns=expected.filter(like="stress").columns, errors="ignore"
        )
        assert text_in(printed[texts.columns]) == text_in(texts)


def text_in(table):
    return table.astype(object).where(table.notna(), "").to_numpy().tolist()


def numbers_in(value):
    if isinstance(value, dict):
        return np.concatenate(list(map(numbers_in, value.values())))
    if isinstance(value, pd.DataFrame):
        value = value.drop(columns=["seed", "trial", *value.filter(like="stress")], errors="ignore").dropna(
            axis=1, how="all"
        )
        value = value.select_dtypes(["number", "bool", "boolean"]).to_numpy(float, na_value=np.nan)
    return np.asarray(np.hstack(value) if isinstance(value, tuple) else value, float).ravel()


@pytest.mark.parametrize(
    ("name", "verb"), [case for case, gives in CASES.items() if gives is Gives.ITEM_ROWS]
)
def test_a_verb_on_items_keeps_them_as_they_came(name, verb):
    typed = ITEMS[["word", "note"]].assign(word=ITEMS["word"].str.upper())
    table = getattr(alone(name), verb)(typed, prefix="m_")
    assert_same(table[["word", "note"]].drop_duplicates(), typed)
    assert all(label.startswith("m_") for label in table.columns[2:])


@every_model
def test_the_column_that_was_chosen_survives_a_merge(name, tmp_path):
    sheet = pd.DataFrame({"item": WORDS.words[:3], "prime": WORDS.words[3:6]})
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    merged = ws.read_items(tmp_path / "sheet.csv", word="prime").merge(sheet[["item"]].assign(age=1))
    answer, column = getattr(alone(name), alone(name).prediction.verb), alone(name).prediction.column
    assert (
        answer(merged)[column].tolist()
        == answer(sheet[["prime"]].set_axis(["word"], axis=1))[column].tolist()
    )


@every_model
def test_missing_pronunciations_can_be_looked_up(name):
    model, entry = alone(name), " ".join(WORDS.phonemes[0])
    answer, column = getattr(model, model.prediction.verb), model.prediction.column
    dictionary = pd.DataFrame({"word": ["sace"], "phonemes": [entry]})
    looked_up = answer(dictionary[["word"]], pronunciations=dictionary)[column]
    assert looked_up.notna().all()
    assert looked_up.tolist() == answer(dictionary)[column].tolist()


@every_model
def test_a_sweep_gives_what_the_model_gives(name):
    kind, settings = VARIANTS[name]
    swept = ws.run_sweep({"model": kind, "lexicon": WORDS, "items": ITEMS, "parameters": settings})
    expected = call(alone(name), alone(name).main_verb)
    assert_same(swept[expected.columns], expected)


@every_model
@pytest.mark.parametrize("make", [alone, pooled])
def test_every_model_can_be_set_against_people(name, make):
    table = ws.compare(make(name), WORDS.to_frame().assign(rt=np.arange(len(WORDS)) % 17), "rt")
    assert table["r"].between(-1, 1).all()
    assert (table["items"] > 100).all()
