import copy
import hashlib
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from tests.models import learners, same_weights, small_lexicon, weights_and_momentum
from wordsim.networks import network

WORDS = small_lexicon()
every_learner = pytest.mark.parametrize("model", learners(), ids=repr)

# A published seed must mean the same network on every machine. Only a change that the changelog
# announces may alter these digests.
DIGESTS = [
    "8fbc3024aee119bd",
    "5aa9fefd185b56e8",
    "b1e462fca20bdd9c",
    "cdb2717a6bb2c157",
    "c003217bd4bf8322",
    "4945ecc5bd32a57d",
]


@pytest.mark.parametrize(("model", "digest"), list(zip(learners(), DIGESTS, strict=True)), ids=repr)
def test_a_seed_gives_the_same_bits_on_every_machine(every_isa, model, digest):
    def trained():
        # Adding zero makes the two signs of zero one.
        values = weights_and_momentum(model.fit(WORDS, 20)) + np.float32(0)
        return hashlib.sha256(values.astype("<f4").tobytes()).hexdigest()[:16]

    assert set(every_isa(trained).values()) == {digest}


@every_learner
def test_whole_stepped_and_resumed_training_agree(model, tmp_path):
    whole = model.with_parameters().fit(WORDS, 6)
    stepped = model.with_parameters().fit(WORDS, 1).partial_fit(WORDS, 2).partial_fit(epochs=3)
    watched = model.with_parameters().fit(WORDS, 6, callback=lambda each: each.score(WORDS))
    model.with_parameters().fit(WORDS, 4).save(tmp_path / "model.npz")
    resumed = ws.load(tmp_path / "model.npz").resume(6)
    for other in (stepped, watched, resumed):
        assert same_weights(whole, other)
        assert (other.epochs_, other.trials_) == (6, whole.trials_)


@every_learner
def test_cutting_an_epoch_into_calls_changes_nothing(model, monkeypatch):
    whole = model.with_parameters().fit(WORDS, 3)
    monkeypatch.setattr(network, "CHUNK_WORK", 1)
    assert same_weights(whole, model.with_parameters().fit(WORDS, 3))


@every_learner
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))]
)
def test_a_copy_trains_on_its_own(model, duplicate):
    original = model.with_parameters().fit(WORDS, 2)
    assert same_weights(duplicate(original).partial_fit(epochs=2), model.with_parameters().fit(WORDS, 4))
    assert same_weights(original, model.with_parameters().fit(WORDS, 2))


@every_learner
def test_threads_can_share_a_model(model):
    trained = model.with_parameters().fit(WORDS, 2)
    expected = trained.score(WORDS)
    with ThreadPoolExecutor(4) as threads:
        for table in threads.map(trained.score, [WORDS] * 8):
            pd.testing.assert_frame_equal(table, expected)


@every_learner
def test_the_float_mode_and_the_global_generator_are_left_alone(model):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    model.with_parameters().fit(WORDS, 2).score(WORDS)
    ws.LexicalNetwork(WORDS, noise=0.01).recognize(WORDS.words[:3])
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
    denormal = sys.float_info.min / 4
    assert denormal * 4 == sys.float_info.min


def test_parameters_are_fixed_once_checked():
    with pytest.raises(AttributeError, match="with_parameters"):
        ws.ReadingModel().hidden = -1
