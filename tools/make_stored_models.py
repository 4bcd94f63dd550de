"""Writes the model files in tests/stored, and what they answer. Run it once for each new format.

Files of earlier formats stay as they are, since every later release must open them.
"""

import json
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

import wordsim as ws
from tests.models import answers, small_lexicon
from wordsim._core.storage import FORMAT


def models():
    # The frequencies are made up, because wordfreq's may not be stored with the project.
    frame = small_lexicon().to_frame().head(40)
    words = ws.Lexicon.from_frame(
        frame.assign(frequency=np.arange(1.0, 41) ** 2, note="stored"), scale="per-million"
    )
    srn = ws.PhonotacticModel(hidden=4, output="softmax", features="phonetic")
    supported = ws.ReadingModel(hidden=4, coding="onset-vowel-coda", semantic_support=1.0)
    network = (
        ws.Interactive().add_layer("a", ["x", "y"], decay=0.1).add_layer("b", 2, decay=0.1, inhibition=0.2)
    )
    return {
        "reading": ws.ReadingModel(hidden=3, coding="triples").fit(words, 5).lesion("hidden-sound", 0.1),
        "reading-slots": ws.ReadingModel(hidden=4, coding="onset-vowel-coda").fit(words, 5),
        "reading-triples": ws.ReadingModel(hidden=2, sound="triples").fit(words, 5),
        "reading-window": ws.ReadingModel(hidden=4, coding="window").fit(words, 5),
        "reading-supported": supported.fit(words, 5).lesion("semantics", 0.5),
        "reading-average": ws.Pool(ws.ReadingModel(hidden=2, coding="window"), seeds=2)
        .fit(words, 5)
        .averaged(),
        "phonotactics": ws.PhonotacticModel(hidden=4, output="logistic").fit(words, 5),
        "phonotactics-gated": ws.PhonotacticModel(hidden=4).fit(words, 5),
        "pool": ws.Pool(srn, seeds=2).fit(words, 5),
        "average": ws.Pool(srn, seeds=2).fit(words, 5).averaged(),
        "ngram": ws.NGramModel().fit(words),
        "ngram-kneser-ney": ws.NGramModel(smoothing="kneser-ney").fit(words),
        "positional": ws.PositionalModel().fit(words),
        "density": ws.DensityModel().fit(["K AE T", "K AA T", "K AE T S", "AE T", "D AO G"]),
        "lexical-spoken": ws.LexicalNetwork(words, "phonemes"),
        "lexical": ws.LexicalNetwork(words, noise=0.002, damage=0.05),
        "feedforward": ws.FeedForward(2, 3, 2).fit(np.eye(2), np.eye(2), 5),
        "recurrent": ws.Recurrent(3, 2).fit([[1, 2], [2]], 5),
        "gated-recurrent": ws.networks.GatedRecurrent(3, 2).fit([[1, 2], [2]], 5),
        "interactive": network.connect("a", "b", [[0.3, 0.1], [0.0, 0.2]]),
    }


if __name__ == "__main__":
    folder = Path(__file__).parents[1] / "tests" / "stored" / f"format-{FORMAT}"
    folder.mkdir(parents=True)
    for name, model in models().items():
        model.save(folder / f"{name}.npz")
        (folder / f"{name}.json").write_text(json.dumps(answers(model)) + "\n")
