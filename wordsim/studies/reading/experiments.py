"""What is done with one trained reader. Each experiment gives a table."""

import copy
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core.parallel import checkpoint
from wordsim._core.randomness import stream
from wordsim.phonology.notation import vowels
from wordsim.reading import ReadingModel, lexical_decision
from wordsim.studies.reading.materials import FEWEST, Materials

ERROR = "phonological_error"
PRIMES, PRIMING_TRIALS = ("tint", "mint", "pint", "tent", "rasp"), 10
COMPARED = ("lint", "mint", "said")
LESIONS = (0, 0.05, 0.1, 0.2, 0.3)
# Of more wrong words than this, a random sample is sorted into kinds.
MOST_ERRORS = 300


def errors_against(reader: ReadingModel, items: pd.DataFrame, column: str) -> NDArray[np.float64]:
    """The phonological error when `column` is the target."""
    return reader.score(pd.DataFrame({"word": items.word, "phonemes": items[column]}))[ERROR].to_numpy(float)


def scored(reader: ReadingModel, items: pd.DataFrame) -> pd.DataFrame:
    return reader.score(items).drop(columns=["target", "trained"])


def learning(reader: ReadingModel, materials: Materials) -> pd.DataFrame:
    """Mean errors so far, for the exception and regular inconsistent words and the regularised exceptions."""
    items = materials.words[materials.words.contrast.isin(["exception", "regular inconsistent"])]
    rivals = regularizable(materials)
    both = pd.concat([items, rivals.assign(phonemes=rivals.regularized, condition="regularized")])
    means = reader.score(both).groupby(["contrast", "band", "condition"], as_index=False)[[ERROR]].mean()
    return means.assign(epoch=reader.epochs_)


def regularizable(materials: Materials) -> pd.DataFrame:
    words = materials.words.dropna(subset="regularized")
    return words[(words.condition == "exception") & (words.regularized != words.phonemes)]


def misreadings(reader: ReadingModel, wrong: pd.DataFrame) -> pd.DataFrame:
    """As in the paper, a wrong word's response is the best string one substitution away from its target."""
    rows = np.sort(stream(reader.seed, "errors").permutation(len(wrong))[:MOST_ERRORS])
    wrong, inventory = wrong.iloc[rows], reader.lexicon_.inventory
    vowel_sounds, found = set(vowels(inventory)), []
    for output, text, regular in zip(
        reader.activations(wrong[["word"]], "sound"),
        wrong.phonemes,
        wrong.regularized.fillna(""),
        strict=True,
    ):
        checkpoint()
        target = tuple(text.split())
        rivals = [
            (*target[:at], new, *target[at + 1 :]) for at, new in product(range(len(target)), inventory)
        ]
        patterns = reader.sound_coding_.encode([tuple(regular.split()), *rivals])
        best = int(np.einsum("ij,j->i", patterns[1:], 1 - 2 * output).argmin())
        if np.array_equal(patterns[0], patterns[1 + best]):
            found.append((regular, "regularisation"))
        else:
            kind = "other vowel" if target[best // len(inventory)] in vowel_sounds else "consonant"
            found.append((" ".join(rivals[best]), kind))
    responses = pd.DataFrame(found, columns=["response", "kind"], index=wrong.index)
    return pd.concat([wrong[["word", "phonemes"]], responses], axis=1)


def rivalry(reader: ReadingModel, items: pd.DataFrame, rival: str = "rival") -> pd.DataFrame:
    """Each item's error against its own pronunciation, and against a rival one."""
    errors = {
        ERROR: errors_against(reader, items, "phonemes"),
        "rival_error": errors_against(reader, items, rival),
    }
    return items.assign(**errors)


def effect_sizes(reader: ReadingModel, materials: Materials) -> pd.DataFrame:
    """The reader's effect beside people's, for each timed contrast."""
    rows = [
        (
            effect,
            items.people_ms.iloc[0],
            items[ERROR][items.is_test].mean() - items[ERROR][~items.is_test].mean(),
        )
        for effect, items in reader.score(materials.timed).groupby("effect", sort=False)
    ]
    return pd.DataFrame(rows, columns=["effect", "people_ms", "model"])


def priming(reader: ReadingModel) -> pd.DataFrame:
    """The error for TINT over trials of training on one prime."""
    rows = []
    for prime in PRIMES if _knows(reader, PRIMES) else ():
        primed = copy.copy(reader)
        trial = primed.network_.examples(*primed.encode([prime]), primed.regime.levels)
        rows.append((prime, 0, primed.loss(["tint"])))
        for number in range(1, PRIMING_TRIALS + 1):
            # Momentum starts from zero, and then carries over from trial to trial.
            if number == 1:
                primed.network_.present(trial)
            else:
                primed.network_.train(trial, [([0], primed.regime.rate)])
            rows.append((prime, number, primed.loss(["tint"])))
    return pd.DataFrame(rows, columns=["prime", "trial", ERROR])


def hidden_units(reader: ReadingModel) -> pd.DataFrame:
    """The units that are more than half on."""
    words = COMPARED if _knows(reader, COMPARED) else ()
    activations = reader.activations(list(words))
    rows, units = np.nonzero(activations > 0.5)
    return pd.DataFrame(
        {"word": np.array(words, str)[rows], "unit": units, "activation": activations[rows, units]}
    )


def _knows(reader: ReadingModel, words: tuple[str, ...]) -> bool:
    return all(map(reader.lexicon_.lookup.get, words))


def decisions(words: pd.DataFrame, nonwords: pd.DataFrame) -> pd.DataFrame:
    """Lexical decision on the exception words and their controls, without and with the strange words."""
    ordinary = words[words.contrast == "exception"]
    strange = words[words.condition == "strange"]
    lists = {"without strange words": ordinary, "with strange words": pd.concat([ordinary, strange])}
    rows = [
        (name, *lexical_decision(listed.orthographic_error, nonwords.orthographic_error))
        for name, listed in list(lists.items())[: 2 if len(strange) else 1]
        if min(len(ordinary), len(nonwords)) >= FEWEST
    ]
    return pd.DataFrame(rows, columns=["list", "criterion", "hits", "false_alarms", "d_prime"])


def lesions(reader: ReadingModel, materials: Materials) -> pd.DataFrame:
    """Per cent correct as hidden units are lost, and how many misread exceptions are regularised."""
    words, rows = materials.words[materials.words.contrast == "exception"], []
    for share in LESIONS:
        damaged = reader.lesion("hidden", share, reader.seed)
        scores = damaged.score(words)
        for (band, condition), group in scores.groupby(["band", "condition"]):
            wrong = group[~group.correct].dropna(subset="regularized")
            wrong = wrong[wrong.regularized != wrong.phonemes] if condition == "exception" else wrong[:0]
            regular = damaged.score(wrong.assign(phonemes=wrong.regularized)[["word", "phonemes"]]).correct
            rows.append((share, band, condition, 100 * group.correct.mean(), len(wrong), regular.sum()))
    return pd.DataFrame(
        rows, columns=["share", "band", "condition", "percent_correct", "wrong", "regularized"]
    )


def free_reading(reader: ReadingModel, nonwords: pd.DataFrame) -> pd.DataFrame:
    """Each nonword read aloud, and whether that is one of its accepted pronunciations."""
    responses = reader.pronounce(nonwords[["word"]], jobs=1).phonemes.tolist()
    accepted = [
        response in options.split("|") for response, options in zip(responses, nonwords.accepted, strict=True)
    ]
    return nonwords[["source", "condition", "word"]].assign(response=responses, acceptable=accepted)
