"""The lexical network on a real lexicon: the paper's predictions, beside people's times where given."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.neighbors import LexicalNetwork
from wordsim.studies.neighbors.materials import DISPLAYS, Vocabulary, sample
from wordsim.studies.regression import residuals, slope
from wordsim.studies.runner import Outcome, labelled
from wordsim.tables import columns

NOISE = 0.2
# The most words that each task tries.
MOST_WORDS = {"written": 40_000, "spoken": 3000, "production": 8000, "noise": 1500}


class Effect(NamedTuple):
    """A predictor of response time in a task, and its predicted sign."""

    task: str
    predictor: str
    label: str
    sign: int
    claim: str


EFFECTS = (
    Effect("written", "frequency", "frequency", -1, "frequent written words are recognised sooner"),
    Effect("written", "neighbors", "neighbours", -1, "neighbours speed written word recognition"),
    Effect(
        "written", "frequent_neighbor", "commoner neighbour", 1, "a more frequent neighbour slows reading"
    ),
    Effect(
        "written",
        "transposed_neighbor",
        "transposed neighbour",
        1,
        "a transposed-letter neighbour slows reading",
    ),
    Effect("spoken", "neighbors", "neighbours", 1, "neighbours slow spoken word recognition"),
    Effect("spoken", "clustering", "clustering", 1, "clustered neighbours slow listening more"),
    Effect("spoken", "distant_neighbors", "distant neighbours", -1, "distant neighbours speed listening"),
    Effect("production", "neighbors", "neighbours", -1, "neighbours speed word production"),
)


def real_size(vocabulary: Vocabulary, task: str) -> Outcome:
    """The task on a sample of the lexicon's words, and each predictor's effect on its times."""
    words = _timed(vocabulary, task, sample(vocabulary.words, MOST_WORDS[task], task))
    right = words.dropna(subset="cycles")
    words["residual_cycles"] = pd.Series(residuals(right, "cycles", ["frequency"]), right.index)
    return labelled({"words": words, "real_effects": _effects(words, task, "cycles")}, task=task)


def noisy_production(vocabulary: Vocabulary, seed: int) -> Outcome:
    """The effect of neighbours on the chance that a word is produced wrongly or not at all."""
    words = sample(vocabulary.words, MOST_WORDS["noise"], "noise")
    network = LexicalNetwork(vocabulary.lexicon, "phonemes", noise=NOISE, seed=seed)
    wrong = 100.0 * ~network.produce(words.filter(["word", "phonemes"])).correct.to_numpy(bool)
    effect = slope(words.assign(wrong=wrong), "wrong", "neighbors", ["frequency"]).value
    return {"noisy_production": pd.DataFrame({"percent_wrong": [wrong.mean()], "effect": [effect]})}


def visual_world(lexicon: Lexicon) -> Outcome:
    """The activations of each display's words as its target is heard."""
    known = DISPLAYS[DISPLAYS.map(lambda word: bool(lexicon.lookup.get(word))).all(axis=1)]
    if known.empty:
        raise InputError("the lexicon lacks their words")
    return {"visual_world": LexicalNetwork(lexicon, "phonemes", spread=0.8).visual_world(known)}


def own_sheet(lexicon: Lexicon, name: str, sheet: pd.DataFrame) -> Outcome:
    """Displays are heard, and other lists of words are read."""
    target, *others = (columns.find(sheet, [role]) is not None for role in DISPLAYS.columns)
    if target and any(others):
        return {f"stimuli_{name}": LexicalNetwork(lexicon, "phonemes", spread=0.8).visual_world(sheet)}
    return {f"stimuli_{name}": LexicalNetwork(lexicon).recognize(sheet, prefix="model_")}


def _timed(vocabulary: Vocabulary, task: str, words: pd.DataFrame) -> pd.DataFrame:
    """The words with their results. An error has no `cycles`."""
    network = LexicalNetwork(vocabulary.lexicon, vocabulary.form)
    respond = network.produce if task == "production" else network.recognize
    results = respond(words.filter(["word", "phonemes"]))
    correct = results.correct.to_numpy(bool)
    return words.assign(correct=correct, cycles=np.where(correct, results.cycles, np.nan))


def _effects(words: pd.DataFrame, task: str, times: str) -> pd.DataFrame:
    rows = []
    for effect in (effect for effect in EFFECTS if effect.task == task):
        # A word with no neighbours cannot have a commoner one, and a short word has no distant ones.
        able = {"frequent_neighbor": words.neighbors > 0, "distant_neighbors": words.length > 2}
        controls = [name for name in ("frequency", "neighbors") if name != effect.predictor]
        value, low, high, _ = slope(
            words[able.get(effect.predictor, words.length > 0)], times, effect.predictor, controls
        )
        rows.append((effect.label, effect.sign, value, low, high))
    return pd.DataFrame(rows, columns=["predictor", "predicted_sign", "slope", "low", "high"]).dropna()
