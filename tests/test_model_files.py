import contextlib
import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import wordsim as ws
from tests.models import answers
from wordsim._core import catalog, storage

STORED = sorted((Path(__file__).parent / "stored").glob("*/*.npz"))
READER = next(path for path in STORED if path.stem == "reading")
every_file = pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
shares_a_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)


def test_every_kind_has_a_stored_file_in_the_present_format():
    kinds = {storage.read(path)["kind"] for path in STORED if path.parent.name == f"format-{storage.FORMAT}"}
    assert kinds == set(catalog.CLASSES)


@every_file
def test_a_stored_model_opens_with_the_same_scores(path):
    assert answers(ws.load(path)) == pytest.approx(
        json.loads(path.with_suffix(".json").read_text()), rel=1e-6
    )


@every_file
def test_saving_again_loses_nothing(path, tmp_path):
    model = ws.load(path)
    model.save(tmp_path / "again")
    again = ws.load(tmp_path / "again")
    assert storage.fingerprint(again.to_state()) == storage.fingerprint(model.to_state())
    assert answers(again) == answers(model)


def test_a_model_file_is_plain_npz_with_json():
    with np.load(READER, allow_pickle=False) as archive:
        metadata = json.loads(archive["wordsim.json"].tobytes())
        layer = metadata["state"]["network"]["layers"]["hidden"]
        assert np.array_equal(
            archive[layer["weights"]["$array"]][1:], ws.load(READER).network_.hidden_weights
        )
    assert metadata["state"]["parameters"]["seed"] == 1
    assert ws.load(READER).lexicon_.to_frame()["note"].eq("stored").all()


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "model.npz").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*model\.npz"):
        ws.load(READER).save(tmp_path / "model.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("pooled", [False, True])
def test_a_model_that_would_not_open_does_not_replace_a_good_file(tmp_path, pooled):
    model = ws.load(READER.with_stem("pool") if pooled else READER)
    model.save(tmp_path / "model.npz")
    good = (tmp_path / "model.npz").read_bytes()
    model.runs[-1].network_.output_weights[0, 0] = np.nan
    with pytest.raises(ws.InputError, match=r"not written.*not finite"):
        model.save(tmp_path / "model.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [good]


def test_a_file_that_unpacks_to_far_more_than_a_model_is_refused_unread(tmp_path):
    with np.load(READER) as archive:
        np.savez_compressed(tmp_path / "zipped.npz", **archive)
        np.savez_compressed(tmp_path / "bomb.npz", **{**archive, "array_0": np.zeros(30_000_000, np.uint8)})
    assert answers(ws.load(tmp_path / "zipped.npz")) == answers(ws.load(READER))
    with pytest.raises(ws.InputError, match=r"unpacked.*limit"):
        ws.load(tmp_path / "bomb.npz")


def test_foreign_files_are_refused(tmp_path):
    (tmp_path / "text").write_text("word,phonemes\n")
    (tmp_path / "empty").touch()
    np.save(tmp_path / "array.npy", [1])
    np.savez(tmp_path / "other.npz", weights=[1])
    np.savez(tmp_path / "pickled.npz", **{"wordsim.json": np.array([{}], object)})
    for path in tmp_path.iterdir():
        with pytest.raises(ws.InputError, match=f"{path.name} is not a wordsim model file"):
            ws.load(path)


def test_a_newer_format_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT", storage.FORMAT + 1)
        ws.FeedForward(1, 1, 1).save(tmp_path / "new.npz")
    with pytest.raises(ws.InputError, match="Upgrade wordsim"):
        ws.load(tmp_path / "new.npz")


@shares_a_folder
@given(share=st.floats(0, 0.999))
def test_a_truncated_file_is_refused(tmp_path, share):
    data = READER.read_bytes()
    (tmp_path / "cut.npz").write_bytes(data[: int(share * len(data))])
    with pytest.raises(ws.InputError, match="cut short"):
        ws.load(tmp_path / "cut.npz")


@shares_a_folder
@given(place=st.integers(0, READER.stat().st_size - 1), bit=st.integers(0, 7))
def test_a_flipped_bit_is_refused_or_harmless(tmp_path, place, bit):
    data = bytearray(READER.read_bytes())
    data[place] ^= 1 << bit
    (tmp_path / "flipped.npz").write_bytes(data)
    with contextlib.suppress(ws.InputError):
        assert answers(ws.load(tmp_path / "flipped.npz")) == answers(ws.load(READER))


def places(state):
    """Every entry of a nested state, as its container and key. Long lists give their first few."""
    for key in state if isinstance(state, dict) else range(min(len(state), 3)):
        yield state, key
        if isinstance(state[key], dict | list):
            yield from places(state[key])


def spoiled(value):
    if isinstance(value, np.ndarray):
        spoilt = [
            value.ravel()[:-1],
            value[:-1] if value.ndim else None,
            value[None],
            value.astype("c16"),
            value.astype(str),
        ]
        return spoilt + ([np.full_like(value, 120), -value] if value.dtype.kind in "if" else [])
    return [None, -1, 7, 1e300, "x", [], {}, value[:-1] if isinstance(value, list) else True]


@every_file
@shares_a_folder
@given(data=st.data())
@pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")
def test_an_inconsistent_file_is_refused_or_gives_a_working_model(tmp_path, path, data):
    contents = storage.read(path)
    entries = list(places(contents["state"]))
    container, key = entries[data.draw(st.integers(0, len(entries) - 1))]
    options = spoiled(container[key])
    container[key] = options[data.draw(st.integers(0, len(options) - 1))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "FORMAT", contents["format"])
        storage.write(tmp_path / "spoiled.npz", contents["kind"], contents["state"])
    with contextlib.suppress(ws.InputError):
        assert np.isfinite(answers(ws.load(tmp_path / "spoiled.npz"))).all()
