"""The window reader beside Phonetisaurus, on CMUdict. The peer is slow to train, so each trains once."""

import os
import subprocess
from pathlib import Path
from timeit import timeit

import pandas as pd
import pytest

import wordsim as ws

phonetisaurus = pytest.importorskip("phonetisaurus")
# The trained models, which all laps share.
MODELS = {}


@pytest.fixture(scope="session")
def cmudict():
    if not (folder := os.environ.get("WORDSIM_REFERENCE_DATA")):
        pytest.skip("WORDSIM_REFERENCE_DATA does not name the folder of published reference data")
    return pd.read_csv(Path(folder) / "pronouncing/cmudict.csv.gz", keep_default_na=False)


def train_wordsim(rows, folder):
    return ws.ReadingModel(coding="window").fit(ws.Lexicon.from_frame(rows[["word", "phonemes"]]))


def train_phonetisaurus(rows, folder):
    readings = rows["phonemes"].str.split().groupby(rows["word"], sort=False).agg(list)
    phonetisaurus.train(readings.to_dict(), folder / "model.fst")
    return folder / "model.fst"


def read_wordsim(reader, words):
    return reader.pronounce(words, jobs=1)["phonemes"].tolist()


def read_phonetisaurus(model, words):
    """Its compiled decoder, without the Python script that the package wraps around it."""
    listed = model.with_name("words.txt")
    listed.write_text("\n".join(words) + "\n", "utf-8")
    command = ["phonetisaurus-g2pfst", f"--model={model}", f"--wordlist={listed}"]
    done = subprocess.run(
        command, env=phonetisaurus.guess_environment(), capture_output=True, text=True, check=True
    )
    return [line.split("\t")[2] for line in done.stdout.splitlines()]


TOOLS = {"wordsim": (train_wordsim, read_wordsim), "phonetisaurus": (train_phonetisaurus, read_phonetisaurus)}


@pytest.mark.filterwarnings("ignore:.*cannot be aligned")
@pytest.mark.parametrize("tool", TOOLS)
def test_training(benchmark, cmudict, tmp_path, tool):
    if tool in MODELS:
        pytest.skip("it was trained in the first lap")
    rows = cmudict[cmudict["split"] == "train"]
    benchmark.extra_info.update(job="training the window reader", tool=tool, units=len(rows))
    MODELS[tool] = benchmark.pedantic(TOOLS[tool][0], (rows, tmp_path), rounds=1)


@pytest.mark.parametrize("tool", TOOLS)
def test_pronouncing(benchmark, cmudict, tool):
    words, read = cmudict.loc[cmudict["split"] == "dev", "word"].tolist(), TOOLS[tool][1]
    # The peer must first load its model, which is left out of its time for a word.
    loading = timeit(lambda: read(MODELS[tool], words[:1]), number=1) * (tool != "wordsim")
    said = benchmark.pedantic(read, (MODELS[tool], words), rounds=1, warmup_rounds=1)
    seconds = benchmark.stats.stats.median
    wrong = percent_wrong(words, said, cmudict)
    benchmark.extra_info.update(
        job="pronouncing with the window reader",
        tool=tool,
        units=len(words) * seconds / (seconds - loading),
        wrong=wrong,
    )
    print(f"{tool}: {wrong:.2f}% of the development words wrong")
    if tool == "phonetisaurus":
        assert percent_wrong(words, read_wordsim(MODELS["wordsim"], words), cmudict) <= wrong - 1


def percent_wrong(words, said, cmudict):
    """A word is right if it is said as in any of its rows."""
    right = set(zip(cmudict["word"], cmudict["phonemes"], strict=True))
    return 100 * sum(pair not in right for pair in zip(words, said, strict=True)) / len(words)
