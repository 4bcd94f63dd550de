"""Times the public calls and commands on small and large inputs: python -m benchmarks.survey [WORD...]

Only the jobs whose names hold all the given words are run.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial

import numpy as np
import pandas as pd

import wordsim as ws
from wordsim import lexicons, phonotactics, reading

ITEMS = 100_000


def drawn(lexicon, count):
    return lexicon.take(np.random.default_rng(1).integers(len(lexicon), size=count))


def compounds(lexicon, count):
    """Long words that no list holds."""
    first, second = drawn(lexicon, 2 * count).to_frame()[["word", "phonemes"]].to_numpy().reshape(2, count, 2)
    return pd.DataFrame({"word": first[:, 0] + second[:, 0], "phonemes": first[:, 1] + " " + second[:, 1]})


def training():
    english, dutch, large = lexicons.english(), lexicons.dutch(), lexicons.english_large()
    for hidden in (10, 50, 333, 2000):
        yield f"fit reading, {hidden} hidden, 10 epochs", partial(ws.ReadingModel(hidden).fit, english, 10)
    for hidden in (10, 50, 333):
        yield f"fit recurrent, {hidden} hidden, 1 epoch", partial(ws.PhonotacticModel(hidden).fit, dutch, 1)
    yield (
        "fit recurrent, 2000 hidden, 100 words",
        partial(ws.PhonotacticModel(2000).fit, drawn(dutch, 100), 1),
    )
    yield "fit onset-vowel-coda", partial(ws.ReadingModel(coding="onset-vowel-coda").fit, english)
    yield "fit reading, large, 5 epochs", partial(ws.ReadingModel().fit, large, 5)
    yield "fit reading, 50 callbacks", partial(ws.ReadingModel().fit, english, 50, callback=id)
    yield "fit softmax", partial(ws.PhonotacticModel(output="softmax").fit, dutch)
    yield "fit logistic", partial(ws.PhonotacticModel().fit, dutch)
    yield "fit features", partial(ws.PhonotacticModel(features="phonetic").fit, dutch)
    long = ws.Lexicon.from_frame(compounds(large, 10_000))
    yield "fit recurrent, 10,000 long words, 5 epochs", partial(ws.PhonotacticModel().fit, long, 5)
    yield "fit trigram, large", partial(ws.NGramModel().fit, large)


def scoring():
    english, large = lexicons.english(), lexicons.english_large()
    reader, slots = ws.ReadingModel().fit(english), ws.ReadingModel(coding="onset-vowel-coda").fit(english)
    srn, trigram = ws.PhonotacticModel().fit(english, 3), ws.NGramModel().fit(english)
    written, spoken = ws.LexicalNetwork(large), ws.LexicalNetwork(large, "phonemes")
    calls = {
        "reader.score": reader.score,
        "reader.pronounce": partial(reader.pronounce, prefix="own_"),
        "reader.activations": reader.activations,
        "slots.score": slots.score,
        "slots.pronounce": partial(slots.pronounce, prefix="own_"),
        "srn.score": srn.score,
        "srn.surprisal": srn.surprisal,
        "trigram.score": trigram.score,
        "written.recognize": written.recognize,
        "written.activity": written.activity,
        "spoken.recognize": spoken.recognize,
        "spoken.produce": spoken.produce,
    }
    many = drawn(english, ITEMS).to_frame()
    yield "a table of one row", lambda: pd.DataFrame({"word": ["mint"], "a": [1.0], "b": [2.0], "c": [True]})
    for name, call in calls.items():
        yield f"{name}, one word", partial(call, many.head(1))
        items = many.head(2000) if name.startswith("spoken") else many
        yield f"{name}, {len(items):,} words", partial(call, items)
    yield "reader.score, one spelling", partial(reader.score, ["mint"])
    yield "srn.score, one string", partial(srn.score, ["M IH N T"])
    yield "srn.successors", partial(srn.successors, "S T")
    yield "srn.generate, 10,000", partial(srn.generate, 10_000)
    yield "reader.present, one word", partial(reader.present, ["mint"])
    yield "reader.lesion", partial(reader.lesion, "hidden-sound", 0.2)
    yield "written.time_courses", partial(written.time_courses, "mint")
    yield "a new LexicalNetwork, one word", lambda: ws.LexicalNetwork(large).recognize(["mint"])
    yield "neighbor_effects, one setting", ws.studies.neighbor_effects
    yield "save a reader", partial(reader.save, "reader.npz")
    yield "load a reader", partial(ws.load, "reader.npz")


def materials():
    english, large, dutch = lexicons.english(), lexicons.english_large(), lexicons.dutch()
    table = compounds(large, ITEMS).assign(frequency=1.5)
    for name in ("long.csv", "long.xlsx"):
        yield f"write_table {name}, 100,000 rows", partial(lexicons.write_table, table, name)
        lexicons.write_table(table, name)
        yield f"read_lexicon {name}", partial(ws.read_lexicon, name)
    yield "read_items long.csv", partial(ws.read_items, "long.csv")
    yield "measures, english", partial(lexicons.measures, english)
    yield "measures, large", partial(lexicons.measures, large)
    yield "measures, 100,000 long words", partial(lexicons.measures, table)
    yield "old20, one word", partial(lexicons.old20, ["mave"], large.words)
    yield "coltheart_n, one word", partial(lexicons.coltheart_n, ["mave"], large.words)
    yield "matched_sets", partial(reading.matched_sets, english)
    yield "reading nonwords", partial(reading.nonwords, english)
    yield "split_lexicon, large", partial(phonotactics.split_lexicon, large)
    yield "phonotactic nonwords", partial(phonotactics.nonwords, dutch)
    train, test = phonotactics.split_lexicon(dutch)
    yield "evaluate", partial(phonotactics.evaluate, ws.PhonotacticModel().fit(train, 2), test)


def commands():
    def run(line):
        subprocess.run([sys.executable, "-m", "wordsim", *line.split()], check=True, capture_output=True)

    lexicons.write_table(drawn(lexicons.english(), ITEMS).to_frame(), "items.csv")
    ws.ReadingModel().fit(lexicons.english()).save("reader.npz")
    ws.PhonotacticModel().fit(lexicons.dutch()).save("srn.npz")
    for line in (
        *("--help", "info", "info reader.npz", "train reading --out new.npz --force"),
        *("train phonotactics --out new.npz --force", "score reader.npz items.csv", "generate srn.npz"),
        *("pronounce reader.npz mave", "recognize cat", "recognize", "lexicon english"),
    ):
        yield f"wordsim {line}", partial(run, line)


def seconds(call):
    """The best of as many runs as fit in half a second."""
    times = []
    while sum(times) < 0.5:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ws.WordsimWarning)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for group in (training, scoring, materials, commands):
            for name, call in group():
                if all(word in name for word in sys.argv[1:]):
                    print(f"{1e3 * seconds(call):10,.2f} ms  {name}", flush=True)
