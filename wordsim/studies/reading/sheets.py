"""Stimulus sheets, understood by their columns and by the names of their conditions."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordsim.errors import collected_warnings
from wordsim.lexicons import Lexicon, resolve_items
from wordsim.reading import CLASSES, frequency_bands
from wordsim.studies.times import LATENCY_NAMES
from wordsim.tables import columns

CONTROLS = ("control", "regular", "consistent")
# Each contrast's test condition, and the name of its controls.
CONTRASTS = {name: (name, "control") for name in (*CLASSES, "inconsistent")} | {
    "neighborhood": ("small N", "large N")
}


@dataclass(frozen=True)
class StimulusSheet:
    """A sheet of "words", "nonwords" or "means".

    `rows` has label, band and rt_ms and, unless they are means, word, phonemes and accepted.
    """

    name: str
    kind: str
    rows: pd.DataFrame
    left_out: int = 0

    def contrast(self, name: str) -> pd.DataFrame:
        """The rows of one contrast, with their condition: none if the sheet lacks its test words."""
        test, control = CONTRASTS[name]
        labels = self.rows.label
        tests, controls = labels == test.lower(), labels == f"{name} control"
        if not controls.any():
            controls = labels.isin(CONTROLS) | labels.str.endswith(" control")
            controls = controls if control == "control" else labels == control.lower()
        rows = self.rows.assign(contrast=name, condition=np.where(tests, test, control), source=self.name)
        return rows[(tests | controls) & bool(tests.any())]


def understand(
    frame: pd.DataFrame, name: str, lexicon: Lexicon, inventory: tuple[str, ...]
) -> StimulusSheet | None:
    """A sheet of words that the lexicon has, of nonwords with their phonemes, or of mean latencies."""
    items, (labels, bands) = resolve_items(frame), _conditions(frame)
    latency = columns.find(frame, LATENCY_NAMES)
    rows = pd.DataFrame({"label": labels, "band": bands}, dtype=str)
    rows["rt_ms"] = np.nan if latency is None else items.numbers(str(latency))
    if not items.has("word"):
        return StimulusSheet(name, "means", rows) if any(labels) and latency is not None else None
    rows["word"] = items.spellings
    known = rows.word.map(lexicon.lookup.__contains__).to_numpy(bool)
    kind = "words" if 2 * known.sum() > len(rows) else "nonwords"
    if not any(labels) and kind == "words":
        return None
    # A word is scored against what the reader was taught. The sheet decides only between homographs.
    taught = [" ".join(lexicon.lookup.get(word) or ()) for word in rows.word]
    rows["phonemes"] = taught if kind == "words" else ""
    asked = np.flatnonzero(known & (rows.phonemes == "") if kind == "words" else ~known)
    if items.has("phonemes") and len(asked):
        # The study's notes count the items that have no phonemes.
        with collected_warnings():
            given = items.take(asked).pronunciations(inventory)
        rows.loc[asked.tolist(), "phonemes"] = [" ".join(phonemes or ()) for phonemes in given]
    rows["accepted"] = rows.phonemes
    if kind == "nonwords" and columns.find(frame, ["accepted"]) is not None:
        readings = items.pronunciations_in("accepted", inventory)
        rows["accepted"] += ["".join("|" + " ".join(reading) for reading in cell) for cell in readings]
    usable = rows[rows.phonemes != ""]
    return StimulusSheet(name, kind, usable, len(rows) - len(usable)) if len(usable) else None


def with_bands(rows: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    """Give the words that have no band the one of their frequency in the lexicon."""
    bands = pd.Series(frequency_bands(lexicon)).groupby(list(lexicon.words or ())).first()
    return rows.assign(band=rows.band.where(rows.band != "", rows.word.map(bands)))


def _conditions(frame: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Each row's condition in plain lower case, and its band: "high", "low" or ""."""

    def cells(*names: str) -> "pd.Series[str]":
        column = columns.find(frame, names)
        texts = pd.Series([""] * len(frame) if column is None else columns.texts(frame, column), dtype=str)
        return texts.str.lower().str.replace(r"[\W_]+", " ", regex=True).str.strip()

    labels = cells("condition", "regularity", "wordclass", "type")
    # Where consistency has its own column, "regular" names the inconsistent words, and they have controls.
    if ((labels == "regular") & (cells("consistency") == "inconsistent")).any():
        crossed = (cells("consistency") == "inconsistent") | (labels == "regular control")
        labels = labels.mask(
            crossed, labels.str.replace(r"^regular\b(?! inc)", "regular inconsistent", regex=True)
        )
    banding = re.compile(r"\b(high|low|unbanded)\b(?: frequency)?")
    bands = (cells("band", "frequencyband", "frequency") + " " + labels).str.extract(banding)[0].fillna("")
    return labels.str.replace(banding, "", regex=True).str.strip().tolist(), bands.replace(
        "unbanded", ""
    ).tolist()
