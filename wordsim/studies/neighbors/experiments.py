"""The lexical network on a real lexicon: the paper's predictions, beside people's times where given."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from wordsim._core.parallel import in_chunks
from wordsim.errors import InputError
from wordsim.lexicons import coltheart_n
from wordsim.neighbors import LexicalNetwork
from wordsim.people import compare
from wordsim.studies.findings import Estimate
from wordsim.studies.neighbors.materials import (
    ALTERATIONS,
    DISPLAYS,
    ONE_REPLACED,
    SWAPPED,
    TWO_REPLACED,
    UNRELATED,
    RealWords,
    altered_words,
    sample,
)
from wordsim.studies.regression import residuals, slope
from wordsim.studies.runner import Outcome, labelled
from wordsim.studies.times import TimedWords
from wordsim.tables import columns

NOISE = 0.2
# The most words that each task tries.
MOST_WORDS = {"written": 40_000, "spoken": 6000, "production": 8000, "noise": 1500, "altered": 2500}
# A trial needs some kilobytes while it runs.
WORDS_AT_ONCE = 4000
IDENTICAL, OWN_PRIME = "the word itself", "a nonword itself"


class MeasuredEffect(NamedTuple):
    """A predictor of response time in a task, and its predicted sign."""

    task: str
    predictor: str
    sign: int
    claim: str


EFFECTS = (
    MeasuredEffect("written", "neighbors", -1, "neighbours speed written word recognition"),
    MeasuredEffect("written", "frequent_neighbor", 1, "a more frequent neighbour slows reading"),
    MeasuredEffect("written", "transposed_neighbor", 1, "a transposed-letter neighbour slows reading"),
    MeasuredEffect("spoken", "neighbors", 1, "neighbours slow spoken word recognition"),
    MeasuredEffect("spoken", "clustering", 1, "clustered neighbours slow listening more"),
    MeasuredEffect("spoken", "distant_neighbors", -1, "distant neighbours speed listening"),
    MeasuredEffect("production", "neighbors", -1, "neighbours speed word production"),
)


def real_size(vocabulary: RealWords, task: str, people: TimedWords | None = None) -> Outcome:
    """Each predictor's effect in a task. With people's times, both regressions are on their words."""
    if people is None:
        words = sample(vocabulary.words, MOST_WORDS[task], task)
    else:
        times = people.table
        if task == "spoken":
            sounds = [" ".join(vocabulary.lexicon.lookup[word] or ()) for word in times.word]
            times = (
                times.drop(columns="word").assign(phonemes=sounds).groupby("phonemes", as_index=False).mean()
            )
        words = vocabulary.words.merge(times)
        if words.empty:
            raise InputError("each of the timed words has several pronunciations")
    network = vocabulary.network
    respond: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
        "written": network.decide,
        "spoken": network.recognize,
        "production": network.produce,
    }
    items = words.filter(["word", "phonemes"])
    results = in_chunks(lambda rows: respond[task](items[rows]), len(items), WORDS_AT_ONCE)
    words = _with_times(words, pd.concat(results))
    right = words.dropna(subset="cycles")
    if right.empty:
        raise InputError("the network got none of them right")
    words["residual_cycles"] = pd.Series(residuals(right, "cycles", ["frequency"]), right.index)
    effects = pd.DataFrame([_effect(right, effect) for effect in EFFECTS if effect.task == task])
    effects = effects.dropna(subset="cycles").assign(sheet="", ms_per_cycle=np.nan, spread=right.cycles.std())
    if people is not None and len(effects):
        effects = effects.assign(sheet=people.name, ms_per_cycle=right.rt_ms.std() / right.cycles.std())
    return labelled({"words": words, "real_effects": effects}, task=task)


def against_times(vocabulary: RealWords, people: TimedWords) -> Outcome:
    """The network's decisions against a sheet's times, beside the plain regression."""
    return labelled(
        {"fits": compare({"network": vocabulary.network}, people.table, "rt_ms")}, sheet=people.name
    )


def nonwords_and_primes(vocabulary: RealWords) -> Outcome:
    """Altered words are decided on as nonwords, and serve as masked primes for their originals."""
    network, words = vocabulary.network, altered_words(vocabulary, MOST_WORDS["altered"])
    nonwords = words.rename(columns={"word": "made_from"}).melt(
        ["made_from", "length"], ALTERATIONS, "kind", "word"
    )
    nonwords["neighbors"] = coltheart_n(nonwords.word.tolist(), vocabulary.lexicon, form="letters")
    targets = words.assign(**{IDENTICAL: words.word, OWN_PRIME: words[TWO_REPLACED]})
    nonword_targets = targets.assign(word=words[TWO_REPLACED])
    return {
        "nonwords": _with_times(nonwords, network.decide(nonwords[["word"]])),
        "priming": pd.concat(
            [
                _priming(network, targets, [IDENTICAL, SWAPPED, ONE_REPLACED, TWO_REPLACED]),
                _priming(network, nonword_targets, [OWN_PRIME]),
            ]
        ),
    }


def _priming(network: LexicalNetwork, targets: pd.DataFrame, kinds: list[str]) -> pd.DataFrame:
    """The cycles that the primes in each of these columns save, against the unrelated ones."""
    trials = targets.melt(["word", "length", "frequency", "neighbors"], [*kinds, UNRELATED], "kind", "prime")
    trials = _with_times(trials, network.decide(trials[["word", "prime"]], prime="prime"))
    primed, unrelated = trials[trials.kind != UNRELATED], trials[trials.kind == UNRELATED]
    return primed.assign(priming=np.tile(unrelated.cycles, len(kinds)) - primed.cycles)


def noisy_production(vocabulary: RealWords, seed: int) -> Outcome:
    """The effect of neighbours on the chance that a word is produced wrongly or not at all."""
    words = sample(vocabulary.words, MOST_WORDS["noise"], "noise")
    network = vocabulary.network.with_parameters(noise=NOISE, seed=seed)
    wrong = 100.0 * ~network.produce(words.filter(["word", "phonemes"])).correct.to_numpy(bool)
    effect = slope(words.assign(wrong=wrong), "wrong", "neighbors", ["frequency"]).value
    return {"noisy_production": pd.DataFrame({"percent_wrong": [wrong.mean()], "effect": [effect]})}


def visual_world(vocabulary: RealWords) -> Outcome:
    """The activations of each display's words as its target is heard."""
    known = DISPLAYS[DISPLAYS.map(lambda word: bool(vocabulary.lexicon.lookup.get(word))).all(axis=1)]
    if known.empty:
        raise InputError("the lexicon lacks their words")
    return {"visual_world": vocabulary.network.visual_world(known)}


def own_sheet(written: RealWords, spoken: RealWords, name: str, sheet: pd.DataFrame) -> Outcome:
    """Displays are heard, and other lists of words are read."""
    target, *others = (columns.find(sheet, [role]) is not None for role in DISPLAYS.columns)
    if target and any(others):
        return {f"stimuli_{name}": spoken.network.visual_world(sheet)}
    network = written.network
    table = network.activity(network.recognize(sheet, prefix="model_"), prefix="model_")
    return {f"stimuli_{name}": network.decide(table, prefix="decision_")}


def _with_times(items: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The items with the network's results. An error has no `cycles`."""
    correct = results.correct.to_numpy(bool, na_value=False)
    return items.assign(correct=correct, cycles=np.where(correct, results.cycles, np.nan))


def _effect(words: pd.DataFrame, effect: MeasuredEffect) -> dict[str, object]:
    """The slope with its interval for the network and, if the words have their times, for people."""
    # A word with no neighbours cannot have a commoner one, and a short word has no distant ones.
    able = {"frequent_neighbor": words.neighbors > 0, "distant_neighbors": words.length > 2}
    chosen = words[able[effect.predictor]] if effect.predictor in able else words
    controls = [
        name
        for name in ("frequency", "neighbors", "duration_ms")
        if name in words and name != effect.predictor
    ]
    network = slope(chosen, "cycles", effect.predictor, controls)
    people = slope(chosen, "rt_ms", effect.predictor, controls) if "rt_ms" in words else Estimate()
    return {
        "predictor": effect.predictor,
        "predicted_sign": effect.sign,
        **dict(zip(("cycles", "low", "high"), network[:3], strict=True)),
        **dict(zip(("people_ms", "people_low", "people_high"), people[:3], strict=True)),
    }
