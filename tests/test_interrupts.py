import signal
import threading
import time
from concurrent.futures import CancelledError
from contextlib import contextmanager

import pytest

import wordsim as ws
from tests.models import learners, same_weights, small_lexicon
from wordsim._core import parallel
from wordsim.networks import network

WORDS = small_lexicon()


@contextmanager
def ctrl_c_at(monkeypatch, call, number=signal.SIGINT):
    """Sends a real signal just before the learning kernels' `call`-th chunk, from the thread that runs it."""
    calls = iter(range(1, 10**9))

    def checkpoint():
        if (count := next(calls)) == call:
            signal.raise_signal(number)
        if count >= call:
            # Workers wait to be stopped, or they might finish before the main thread has heard.
            for _ in range(5000):
                parallel.checkpoint()
                time.sleep(0.001)
        parallel.checkpoint()

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(network, "checkpoint", checkpoint)
        yield
    signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("model", learners(), ids=repr)
@pytest.mark.parametrize("chunk_work", [network.CHUNK_WORK, 1], ids=["short", "long"])
def test_ctrl_c_leaves_the_last_finished_epoch(model, monkeypatch, chunk_work):
    monkeypatch.setattr(network, "CHUNK_WORK", chunk_work)
    calls = []
    with monkeypatch.context() as patch:
        patch.setattr(network, "checkpoint", lambda: calls.append(None))
        model.fit(WORDS, 2)
    call = len(calls) + 5
    with ctrl_c_at(monkeypatch, call), pytest.raises(KeyboardInterrupt):
        model.fit(WORDS, 30)
    assert 0 < model.epochs_ < 30
    assert same_weights(model, model.with_parameters().fit(WORDS, model.epochs_))
    assert same_weights(model.resume(), model.with_parameters().fit(WORDS, 30))


def test_an_interrupted_pool_can_be_saved_and_resumed(monkeypatch, tmp_path):
    model = ws.PhonotacticModel(hidden=5)
    pool = ws.Pool(model, seeds=4)
    with ctrl_c_at(monkeypatch, 20), pytest.raises(KeyboardInterrupt):
        pool.fit(WORDS, 1000, jobs=2)
    assert max(member.epochs_ for member in pool) < 1000
    pool.save(tmp_path / "pool.npz")
    assert all(
        map(same_weights, ws.load(tmp_path / "pool.npz").resume(), ws.Pool(model, seeds=4).fit(WORDS, 1000))
    )


def test_one_failed_job_stops_the_jobs_nested_in_the_others():
    running, stopped = threading.Event(), []

    def endless(_):
        running.set()
        try:
            while True:
                parallel.checkpoint()
        except CancelledError:
            stopped.append(True)
            raise

    def job(fails):
        if fails:
            running.wait()
            raise ZeroDivisionError
        parallel.run(endless, [0])

    with pytest.raises(ZeroDivisionError):
        parallel.run(job, [False, True], jobs=2)
    assert stopped == [True]
