import pickle
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import pandas as pd
import pytest

import wordsim as ws
from tests.models import small_lexicon
from wordsim.sweep.jobs import Task
from wordsim.sweep.plan import read_plan

SWEEP = """
model = "phonotactics"
lexicon = "words.csv"
items = "items.csv"
seeds = 3
epochs = 2
[parameters]
hidden = [3, 5]
output = "softmax"
"""


@pytest.fixture
def sweep(tmp_path):
    ws.lexicons.write_table(small_lexicon().to_frame(), tmp_path / "words.csv")
    (tmp_path / "items.csv").write_text("word,phonemes,code\nmint,M IH N T,007\nnull,N AH L,\n")
    (tmp_path / "sweep.toml").write_text(SWEEP)
    return tmp_path / "sweep.toml"


@pytest.fixture
def ran(monkeypatch):
    """The settings of the jobs that this process runs."""
    settings, run = [], Task.run
    monkeypatch.setattr(Task, "run", lambda task, jobs: settings.extend(jobs) or run(task, jobs))
    return settings


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def wait_for_a_job(folder, alive):
    while not list(folder.glob("jobs/*.npz")):
        assert alive()
        time.sleep(0.01)


def test_each_row_is_what_the_model_gives_alone(sweep):
    table = ws.run_sweep(sweep)
    assert list(table)[:7] == ["word", "phonemes", "code", "hidden", "output", "epochs", "seed"]
    assert table["code"].tolist() == ["007", ""] * 6
    words = ws.read_lexicon(sweep.with_name("words.csv"))
    for (hidden, seed), rows in table.groupby(["hidden", "seed"]):
        alone = (
            ws.PhonotacticModel(hidden, output="softmax", seed=seed).fit(words, 2).score(rows[["phonemes"]])
        )
        assert rows["log_probability"].tolist() == alone["log_probability"].tolist()


def test_reading_sweeps_keep_missing_scores(tmp_path):
    words = small_lexicon()
    items = [words.words[0], "zzyzx"]
    plan = {
        "model": "reading",
        "lexicon": words,
        "items": items,
        "epochs": [1, 2],
        "parameters": {"hidden": 5},
    }
    with pytest.warns(ws.WordsimWarning, match="zzyzx"):
        table, alone = ws.run_sweep(plan, tmp_path), ws.ReadingModel(hidden=5).fit(words, 2).score(items)
    pd.testing.assert_frame_equal(table.tail(2)[alone.columns].reset_index(drop=True), alone)
    with pytest.warns(ws.WordsimWarning, match="^1 of 2 items.*zzyzx"):
        pd.testing.assert_frame_equal(ws.run_sweep(plan, tmp_path), table)


def test_neighbor_sweeps_recognise_items_or_run_the_eight_effects():
    words = small_lexicon()
    items = list(words.words[:3])
    plan = {
        "model": "neighbors",
        "lexicon": words,
        "items": items,
        "seeds": [4],
        "parameters": {"noise": [0.01]},
    }
    alone = ws.LexicalNetwork(words, noise=0.01, seed=4).recognize(items)
    pd.testing.assert_frame_equal(ws.run_sweep(plan)[alone.columns], alone)

    grid = {"inhibition": [0.02, 0.04]}
    direct = ws.studies.neighbor_effects(pd.DataFrame(grid)).drop(columns="setting")
    pd.testing.assert_frame_equal(
        ws.run_sweep({"model": "neighbors", "parameters": grid})[direct.columns], direct
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "jobs"),
    [
        ("sweep.toml", "seeds = 3", "seeds = 3 # the same", 0),
        ("sweep.toml", "seeds = 3", "seeds = 4", 2),
        ("sweep.toml", "[3, 5]", "[5, 7]", 3),
        ("sweep.toml", "epochs = 2", "epochs = 3", 6),
        ("sweep.toml", "epochs = 2", 'epochs = 2\nprefix = "m_"', 6),
        (
            "sweep.toml",
            "epochs = 2",
            'epochs = 2\nlexicon_options = {scale = "counts", corpus_size = 5e6}',
            6,
        ),
        ("items.csv", "M IH N T", "M AY N T", 6),
        ("words.csv", "ace,EY S", "ace,EY Z", 6),
    ],
)
def test_only_what_changed_runs_again(sweep, tmp_path, ran, file, old, new, jobs):
    ws.run_sweep(sweep, tmp_path / "out")
    rewrite(sweep.with_name(file), old, new)
    ran.clear()
    table = ws.run_sweep(sweep, tmp_path / "out")
    assert len(ran) == jobs
    pd.testing.assert_frame_equal(table, ws.run_sweep(sweep))


def test_a_file_of_features_is_found_beside_the_sweep_and_counts_by_its_contents(sweep, tmp_path, ran):
    table = ws.phonotactics.phonetic_features(small_lexicon().inventory).astype(int)
    rewrite(sweep, "hidden = [3, 5]", 'hidden = 3\nfeatures = "features.csv"')
    results = []
    for features in (table, table, table.iloc[:, :3]):
        features.to_csv(sweep.with_name("features.csv"))
        results.append(ws.run_sweep(sweep, tmp_path))
    assert len(ran) == 6
    assert results[0].equals(results[1])
    assert not results[0].equals(results[2])
    assert set(results[0]["features"]) == {"features.csv"}
    # What a worker gets needs no file.
    plan = read_plan(sweep)
    sweep.with_name("features.csv").unlink()
    pd.testing.assert_frame_equal(ws.run_sweep(pickle.loads(pickle.dumps(plan))), results[2])


def test_a_jobs_warnings_come_from_other_processes_and_again_on_a_rerun(sweep, tmp_path):
    rewrite(sweep, "hidden = [3, 5]", "hidden = 20\nrate = [0.01, 50]")
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        for _ in range(2):
            with pytest.warns(ws.WordsimWarning, match="'rate': 50.*diverged") as said:
                ws.run_sweep(sweep, tmp_path, executor=executor)
            assert not any("0.01" in str(warning.message) for warning in said)


def test_every_job_checks_its_workers_version(sweep):
    plan = read_plan(sweep)
    with pytest.raises(ws.InputError, match="a worker has wordsim"):
        ws.run_sweep(replace(plan, task=replace(plan.task, version="0.0.1")))


def test_lesions_are_an_axis_and_share_one_training(tmp_path, ran):
    words = small_lexicon()
    plan = {
        "model": "reading",
        "lexicon": words,
        "items": words.words[:4],
        "epochs": 5,
        "parameters": {"hidden": 9},
    }
    table = ws.run_sweep(plan | {"lesion": {"layer": "hidden", "share": [0, 0.5]}}, tmp_path)
    reader = ws.ReadingModel(9).fit(words, 5)
    for share, rows in table.groupby("lesion_share"):
        expected = reader.lesion("hidden", share).score(words.words[:4])
        assert rows["phonological_error"].tolist() == expected["phonological_error"].tolist()
    ws.run_sweep(plan | {"lesion": {"layer": "hidden", "share": [0, 0.2, 0.5]}}, tmp_path)
    assert len(ran) == 3


def test_a_sweep_runs_any_verb_with_its_options(tmp_path):
    words = small_lexicon()
    plan = {"model": "reading", "lexicon": words, "items": ["ace", "art"], "epochs": 2, "verb": "pronounce"}
    table = ws.run_sweep(plan | {"options": {"n": 3}}, tmp_path)
    expected = ws.ReadingModel().fit(words, 2).pronounce(["ace", "art"], 3)
    assert (
        table[["word", "phonemes"]].to_numpy().tolist() == expected[["word", "phonemes"]].to_numpy().tolist()
    )
    assert len(ws.run_sweep(plan | {"options": {"n": 2}}, tmp_path)) == 4


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_a_scheduler_without_workers_is_waited_for_aloud(sweep):
    from distributed import LocalCluster

    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster,
        pytest.raises(ws.WordsimWarning, match="no workers: waiting"),
    ):
        ws.run_sweep(sweep, scheduler=cluster.scheduler_address)


def test_a_damaged_job_runs_again(sweep, tmp_path, ran):
    table = ws.run_sweep(sweep, tmp_path)
    next(tmp_path.glob("jobs/*.npz")).write_bytes(b"PK")
    pd.testing.assert_frame_equal(ws.run_sweep(sweep, tmp_path), table)
    assert len(ran) == 7


def test_a_killed_sweep_resumes_without_repeating_or_losing_a_job(sweep, tmp_path, ran):
    rewrite(sweep, "epochs = 2", "epochs = 600")
    command = [sys.executable, "-m", "wordsim", "sweep", sweep, "--out", tmp_path, "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        wait_for_a_job(tmp_path, lambda: process.poll() is None)
        process.kill()
    kept = len(list(tmp_path.glob("jobs/*.npz")))
    table = ws.run_sweep(sweep, tmp_path)
    assert len(ran) == 6 - kept > 0
    pd.testing.assert_frame_equal(table, ws.run_sweep(sweep))


def test_a_failed_job_is_reported_and_the_rest_finish(sweep):
    rewrite(sweep, "[3, 5]", "[0, 5]")
    with pytest.warns(ws.WordsimWarning, match="3 of 6 jobs failed.*hidden must be"):
        table = ws.run_sweep(sweep)
    assert table["hidden"].tolist() == [5] * 6
    assert len(table.attrs["failures"]) == 3


def test_processes_give_the_same_table(sweep):
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        pd.testing.assert_frame_equal(ws.run_sweep(sweep, executor=executor), ws.run_sweep(sweep))


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_dask_gives_the_local_table_though_a_worker_is_killed(sweep, tmp_path):
    import psutil
    from distributed import LocalCluster

    rewrite(sweep, "epochs = 2", "epochs = 600")
    rewrite(sweep, "seeds = 3", "seeds = 6")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster,
        ThreadPoolExecutor(1) as background,
    ):
        running = background.submit(ws.run_sweep, sweep, tmp_path, scheduler=cluster.scheduler_address)
        wait_for_a_job(tmp_path, lambda: not running.done() or running.result() is None)
        psutil.Process(next(iter(cluster.workers.values())).pid).kill()
        assert not running.done()
        table = running.result(timeout=120)
    pd.testing.assert_frame_equal(table, ws.run_sweep(sweep))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"phonotactics"', "phonotactics", "line 2.*quotes"),
        ('"phonotactics"', '"syntax"', "model must be one of"),
        ("hidden", "hiden", "hiden"),
        ("seeds", "hidden", r"\[parameters\]"),
        ("[3, 5]", "[]", "hidden must have at least one value"),
        ('items = "items.csv"', "", "items is missing"),
        ("epochs = 2", "item_options = {encodin = 1}", "encodin"),
    ],
)
def test_a_bad_sweep_file_is_named(sweep, old, new, message):
    rewrite(sweep, old, new)
    with pytest.raises(ws.InputError, match=f"sweep.toml.*{message}"):
        ws.run_sweep(sweep)
