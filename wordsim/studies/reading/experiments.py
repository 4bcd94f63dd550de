"""What is done with one trained reader. Each experiment gives a table, or several by name."""

import copy
import math
from itertools import product

import numpy as np
import pandas as pd

from wordsim._core.randomness import stream
from wordsim.reading import ReadingModel, lexical_decision
from wordsim.studies.reading import published
from wordsim.studies.reading.materials import FEWEST, Materials
from wordsim.studies.reading.sheets import CONTRASTS
from wordsim.studies.runner import Outcome

ERROR = "phonological_error"
PRIMES, PRIMING_TRIALS = ("tint", "mint", "pint", "tent", "rasp"), (0, 1, 2, 4, 7, 10)
COMPARED = ("lint", "mint", "said")
LESIONS = (0, 0.05, 0.1, 0.2, 0.3)
# Of more wrong words than this, a random sample is sorted into kinds.
MOST_ERRORS = 300


def skill(reader: ReadingModel, materials: Materials) -> Outcome:
    """How the reader does on its whole lexicon, and on each set of words."""
    scores = reader.score(materials.entries[["word", "phonemes"]])
    overall = {
        "trials": reader.trials_,
        "percent_wrong": 100 * (1 - scores.correct.mean()),
        ERROR: scores[ERROR].mean(),
    }
    words = reader.score(materials.words)
    return {"readers": pd.DataFrame([overall]), "words": words, "effects": effects(words)}


def effects(scores: pd.DataFrame, *by: str) -> pd.DataFrame:
    """For each contrast and band, the mean error of the test words less that of their own controls."""
    keys = [*by, "contrast", "band"]
    is_test = scores.condition == scores.contrast.map(lambda contrast: CONTRASTS[contrast][0])
    test, control = (scores[rows].groupby(keys, sort=False)[ERROR].mean() for rows in (is_test, ~is_test))
    return (test - control).reset_index(name="effect")


def beside_others(found: pd.DataFrame, materials: Materials) -> pd.DataFrame:
    """The effects with the paper's, and with people's: from the user's sheets, or else the paper's text."""
    keys = ["contrast", "band"]
    timed = materials.timed.groupby(keys)[["people_ms"]].first().astype(float)
    return found.join(timed.combine_first(published.EFFECTS.set_index(keys)), keys)


def log_error(scores: pd.DataFrame) -> "pd.Series[float]":
    """The later readers' errors span many powers of ten, so they are compared in logs."""
    return scores[ERROR].clip(lower=1e-12).map(math.log10)


def learning(reader: ReadingModel, materials: Materials) -> pd.DataFrame:
    """Mean errors so far, for the exception and regular inconsistent words and their controls."""
    items = materials.words[materials.words.contrast.isin(["exception", "regular inconsistent"])]
    means = reader.score(items).groupby(["contrast", "band", "condition"], as_index=False)[[ERROR]].mean()
    return means.assign(epoch=reader.epochs_)


def misreadings(reader: ReadingModel, materials: Materials) -> Outcome:
    """The words that are read wrongly, and the share of each kind of error."""
    wrong = materials.entries[~reader.score(materials.entries[["word", "phonemes"]]).correct.fillna(True)]
    sample = np.sort(stream(reader.seed, "errors").permutation(len(wrong))[:MOST_ERRORS])
    errors = sort_errors(reader, wrong[["word", "phonemes", "regularized"]].iloc[sample])
    shares = [
        (kind, 100 * (errors.kind == kind).mean(), share)
        for kind, share in published.ERROR_KINDS.items()
        if len(errors)
    ]
    return {
        "errors": errors,
        "error_kinds": pd.DataFrame(shares, columns=["kind", "percent_of_errors", "published"]),
    }


def sort_errors(reader: ReadingModel, wrong: pd.DataFrame) -> pd.DataFrame:
    """The responses that are errors, in the three kinds of the paper's Table 1."""
    errors = reader.errors(wrong).dropna(subset="error").query("error != 'correct'")
    vowels = set(reader.lexicon_.vowels)
    said, meant = (
        errors[column].map(lambda text: [sound for sound in text.split() if sound in vowels])
        for column in ("response", "phonemes")
    )
    kinds = np.select(
        [errors.response == errors.regularized.fillna(""), said != meant],
        ["regularisation", "other vowel"],
        "consonant",
    )
    return errors.assign(kind=kinds)


def rivalry(reader: ReadingModel, items: pd.DataFrame, rival: str) -> pd.DataFrame:
    """Each item's error against its own pronunciation and against a rival, and how far it prefers its own."""
    own, other = (reader.score(items, target=column)[ERROR].to_numpy(float) for column in ("phonemes", rival))
    return items.assign(**{ERROR: own, "rival_error": other, "preference": other - own})


def nonwords(reader: ReadingModel, materials: Materials) -> Outcome:
    """The nonwords' scores, and their regular readings against those that rhyme with an exception."""
    items = materials.nonwords.drop(columns="accepted")
    analogies = rivalry(reader, items[items.analogy != items.phonemes], "analogy")
    return {"nonwords": reader.score(items), "analogies": analogies}


def effect_sizes(reader: ReadingModel, materials: Materials) -> pd.DataFrame:
    """The reader's effect beside people's, for each timed contrast."""
    sizes = effects(reader.score(materials.timed), "sheet", "people_ms")
    return sizes.assign(label=[f"{row.sheet} {row.contrast} {row.band}" for row in sizes.itertuples()])


def priming(reader: ReadingModel) -> pd.DataFrame:
    """The change in the error for TINT after some trials of training on one prime."""
    if not _knows(reader, PRIMES):
        return pd.DataFrame()
    before = reader.loss(["tint"])
    rows = [
        (
            prime,
            trials,
            copy.deepcopy(reader).present([prime] * trials).loss(["tint"]) - before if trials else 0,
        )
        for prime, trials in product(PRIMES, PRIMING_TRIALS)
    ]
    return pd.DataFrame(rows, columns=["prime", "trials", "change"])


def hidden_units(reader: ReadingModel) -> pd.DataFrame:
    """The units that are more than half on."""
    if not _knows(reader, COMPARED):
        return pd.DataFrame()
    activations = reader.activations(list(COMPARED))
    rows, units = np.nonzero(activations > 0.5)
    return pd.DataFrame(
        {"word": np.array(COMPARED)[rows], "unit": units, "activation": activations[rows, units]}
    )


def decisions(words: pd.DataFrame, nonwords: pd.DataFrame) -> Outcome:
    """Lexical decision on the exception words and their controls, without and with the strange words."""
    ordinary = words[words.contrast == "exception"].assign(group="regular and exception words")
    strange = words[words.condition == "strange"].assign(group="strange words")
    if min(len(ordinary), len(nonwords)) < FEWEST:
        return {}
    lists = {"without strange words": ordinary}
    if len(strange):
        lists["with strange words"] = pd.concat([ordinary, strange])
    rows = [
        {"list": name, **lexical_decision(listed.orthographic_error, nonwords.orthographic_error)._asdict()}
        for name, listed in lists.items()
    ]
    items = pd.concat([[*lists.values()][-1], nonwords.assign(group="nonwords")])
    return {
        "lexical_decision": pd.DataFrame(rows),
        "decided_items": items[["group", "word", "orthographic_error"]],
    }


def lesions(reader: ReadingModel, materials: Materials) -> pd.DataFrame:
    """Per cent correct as hidden units are lost, and how many misread exceptions are regularised."""
    words, rows = materials.words[materials.words.contrast == "exception"], []
    regularizable = materials.regularizable
    for share in LESIONS:
        damaged = reader.lesion("hidden", share, reader.seed)
        is_regularized = damaged.score(regularizable, target="regularized").correct
        for (band, condition), group in damaged.score(words).groupby(["band", "condition"]):
            wrong = is_regularized.reindex(group.index[~group.correct]).dropna()
            rows.append((share, band, condition, 100 * group.correct.mean(), len(wrong), wrong.sum()))
    return pd.DataFrame(
        rows, columns=["share", "band", "condition", "percent_correct", "wrong", "regularized"]
    )


def free_reading(reader: ReadingModel, nonwords: pd.DataFrame) -> pd.DataFrame:
    """Each nonword read aloud, and whether that is one of its accepted pronunciations."""
    said = reader.errors(nonwords, accepted="accepted")
    return said.assign(percent_correct=100.0 * said.error.isin(["correct"]))


def _knows(reader: ReadingModel, words: tuple[str, ...]) -> bool:
    return all(map(reader.lexicon_.lookup.get, words))
