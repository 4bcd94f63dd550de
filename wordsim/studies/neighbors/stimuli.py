"""Visual-world trials, and a user's own sheets."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.neighbors import LexicalNetwork
from wordsim.neighbors.lexical import ROLES
from wordsim.studies.neighbors.simulations import Part
from wordsim.tables import columns

SPOKEN_SPREAD = 0.8
# Model-written displays. They illustrate graded position, whose parameters were chosen with some of them.
DISPLAYS = (
    ("beaker", "beetle", "speaker", "carriage"),
    ("candle", "candy", "handle", "dolphin"),
    ("dollar", "dolphin", "collar", "sandwich"),
    ("paddle", "padlock", "saddle", "nickel"),
    ("pickle", "picture", "nickel", "dollar"),
    ("sandal", "sandwich", "candle", "beetle"),
)


def visual_world(lexicon: Lexicon, jobs: int | None) -> Part:
    known = [display for display in DISPLAYS if all(map(lexicon.lookup.get, display))]
    if not known:
        return Part([], {}, ["The lexicon lacks the words of the visual-world displays."])
    network = LexicalNetwork(lexicon, "phonemes", spread=SPOKEN_SPREAD)
    return Part([], {"visual_world": network.visual_world(pd.DataFrame(known, columns=ROLES), jobs=jobs)}, [])


def own_sheets(lexicon: Lexicon, sheets: Sequence[pd.DataFrame], jobs: int | None) -> Part:
    """Displays are heard with graded positions, and other lists of words are read."""
    part = Part([], {}, [])
    for number, sheet in enumerate(sheets, 1):
        name = sheet.attrs.get("name", f"sheet_{number}")
        try:
            has = np.array([columns.find(sheet, [role]) is not None for role in ROLES])
            if has[0] and has[1:].any():
                use = "heard as visual-world trials"
                table = LexicalNetwork(lexicon, "phonemes", spread=SPOKEN_SPREAD).visual_world(
                    sheet, jobs=jobs
                )
            else:
                use, network = "recognised as written words", LexicalNetwork(lexicon)
                table = network.recognize(sheet, prefix="model_", jobs=jobs)
                table = network.activity(table, prefix="model_", jobs=jobs)
        except InputError as error:
            part.notes.append(f"The stimuli {name!r} were not used: {error}.")
            continue
        key = f"stimuli_{name}"
        key = f"{key}_{number}" if key in part.tables else key
        part.tables[key] = table
        part.notes.append(f"The stimuli {name!r} were {use}: see the table {key}.")
    return part
