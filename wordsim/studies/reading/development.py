"""Reading as it is learned and lost: experiments on the onset-vowel-coda reader."""

from typing import Any

import numpy as np
import pandas as pd

from wordsim._core.randomness import stream
from wordsim.lexicons import Lexicon
from wordsim.reading import ReadingModel
from wordsim.studies.reading.experiments import log_error
from wordsim.studies.reading.materials import Materials
from wordsim.studies.runner import Outcome, joined, labelled

SLOTS = "onset-vowel-coda"
LESIONS = {"semantics": (0, 0.25, 0.5, 0.75, 1), "hidden": (0, 0.1, 0.2, 0.3, 0.4)}
INTACT, FEW_UNITS, NOISY_SOUNDS = "intact", "few hidden units", "noisy sound units"
IMPAIRMENTS: dict[str, dict[str, Any]] = {
    INTACT: {},
    FEW_UNITS: {"hidden": 24},
    NOISY_SOUNDS: {"sound_noise": 0.25},
    # Picked from 16 settings because it gives the phonological pattern, so no claim is made of it.
    "noise, with meaning": {"sound_noise": 0.25, "semantic_support": 1.0},
}
LATE_ENTRY, LAST_EPOCH = 100, 300


def acquired_dyslexia(materials: Materials, seed: int) -> Outcome:
    """A reader that learned with semantic support loses that support by degrees, or its hidden units."""
    reader = ReadingModel(coding=SLOTS, semantic_support=1.0, seed=seed).fit(materials.lexicon)
    return joined(
        labelled({"severity": _accuracy(reader, materials, layer, shares)}, layer=layer)
        for layer, shares in LESIONS.items()
    )


def developmental_dyslexia(materials: Materials, seed: int) -> Outcome:
    """Readers that are impaired before they learn, beside an intact one."""
    outcomes = []
    for name, impairment in IMPAIRMENTS.items():
        reader = ReadingModel(coding=SLOTS, seed=seed, **impairment).fit(materials.lexicon)
        outcomes.append(labelled({"impairments": _accuracy(reader, materials, "hidden", (0,))}, reader=name))
    return joined(outcomes)


def age_of_acquisition(materials: Materials, seed: int) -> Outcome:
    """Half of the words enter late, and are then shown more often until they have caught up.

    Two readers swap the halves, so that each word is compared with itself.
    """
    lexicon, entries = materials.lexicon, materials.entries
    spellings, different = pd.factorize(entries.word)
    halves = stream(seed, "late words").permutation(len(different))[spellings] % 2
    words, tables = entries[["word", "phonemes"]], []
    frequencies = {} if lexicon.frequencies is None else {"frequency_per_million": lexicon.frequencies}
    for is_late in (halves == 0, halves == 1):
        growing = Lexicon.from_frame(
            words.assign(entry=LATE_ENTRY * is_late, **frequencies), notation=lexicon.notation
        )
        reader = ReadingModel(coding=SLOTS, entry_column="entry", equal_exposure_by=LAST_EPOCH, seed=seed)
        scores = reader.fit(growing, LAST_EPOCH).score(reader.exposures(words))
        tables.append(
            scores.assign(learned=np.where(is_late, "late", "early"), word_class=entries.word_class)
        )
    table = (
        pd.concat(tables)
        .query("word_class in ['regular', 'exception']")
        .astype({"exposures": float, "word_class": str})
    )
    table["log_error"] = log_error(table)
    return {
        "acquisition": table.groupby(["word_class", "learned"], as_index=False)[
            ["log_error", "exposures"]
        ].mean()
    }


def _accuracy(
    reader: ReadingModel, materials: Materials, layer: str, shares: tuple[float, ...]
) -> pd.DataFrame:
    """The reader's accuracy on regular words, exceptions and nonwords, after each share of a lesion."""
    words = materials.words[materials.words.contrast == "exception"]
    exceptions = words.band.map({"high": "common exception", "low": "rare exception"})
    items = pd.concat(
        [
            words.assign(word_type=exceptions.where(words.condition == "exception", "regular"), accepted=""),
            materials.nonwords.assign(word_type="nonword"),
        ]
    )[["word", "phonemes", "word_type", "accepted"]]
    if items.empty:
        return items
    table = reader.severity(items, layer, shares, by="word_type", accepted="accepted")
    return table.assign(percent_correct=100 * table.pop("accuracy"))
