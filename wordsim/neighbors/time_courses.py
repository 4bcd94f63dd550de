"""Tables of words' activations over time: for one item, and for visual-world displays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Flags
from wordsim.errors import InputError, listing
from wordsim.lexicons import ResolvedItems, resolve_items
from wordsim.neighbors.stimuli import Stimuli, known_units
from wordsim.neighbors.trials import Presentation
from wordsim.tables import columns

ROLES = ("target", "cohort", "rhyme", "unrelated")


def follow_words(
    item: Stimuli, trial: Presentation, words: Sequence[str] | int, cycles: int | None
) -> pd.DataFrame:
    """The time courses of these words, or of this many of those that rise highest."""
    if isinstance(words, int | np.integer):
        traces = trial.traces(np.arange(len(item.forms)), cycles)[0]
        peaks = traces.max(axis=0)
        units = np.lexsort((-peaks, peaks <= traces[0]))[: checks.whole("words", words, 1)]
        names = item.forms.names[units]
    elif isinstance(words, str) or not np.iterable(words):
        raise InputError(f"words must be a list of words or a number, not {words!r}")
    else:
        names = np.array(resolve_items(list(words), "word", item.lexicon.language).spellings, object)
        units = known_units(list(names), item.lexicon, item.form)
    traces = np.maximum(trial.traces(units, cycles)[0], 0)
    cycle, word = np.indices(traces.shape).reshape(2, -1)
    return pd.DataFrame({"cycle": cycle, "word": names[word], "activation": traces.ravel()})


@dataclass(frozen=True)
class Displays:
    """`words` is [trial, role], with an empty string where a role is blank."""

    trials: "pd.Index[Any]"
    roles: Sequence[str]
    words: NDArray[np.object_]

    @property
    def shown(self) -> Flags:
        shown: Flags = self.words != ""
        return shown

    def time_courses(self, traces: Doubles, scale: float) -> pd.DataFrame:
        """Activations [trial, cycle, role] as a long table, with each word's share of its display."""
        traces = np.maximum(traces, 0)
        strengths = np.exp(scale * traces) * self.shown[:, None]
        shares = strengths / strengths.sum(axis=2, keepdims=True)
        (trial, role), cycles = np.nonzero(self.shown), traces.shape[1]
        # Texts are converted once, and then repeated.
        labels = {"role": np.array(self.roles, object)[role], "word": self.words[trial, role]}
        table = pd.DataFrame({"trial": self.trials[trial], **labels}).take(
            np.repeat(np.arange(len(trial)), cycles)
        )
        return table.reset_index(drop=True).assign(
            cycle=np.tile(np.arange(cycles), len(trial)),
            activation=traces[trial, :, role].ravel(),
            share=shares[trial, :, role].ravel(),
        )


def read_displays(
    trials: pd.DataFrame | ResolvedItems, roles: Sequence[str] | None, language: str | None
) -> Displays:
    """The words in each role. The first role is the one that is presented."""
    if not isinstance(trials, pd.DataFrame | ResolvedItems):
        raise InputError(f"trials must be a DataFrame with columns such as {listing(ROLES)}")
    sheet = resolve_items(trials, "word", language)
    if roles is None:
        roles = ["target", *(role for role in ROLES[1:] if columns.find(sheet.frame, [role]) is not None)]
    if isinstance(roles, str) or not len(roles):
        raise InputError(f"roles must be a list of columns, not {roles!r}")
    displays = Displays(
        sheet.frame.index, roles, np.array([sheet.spellings_in(role) for role in roles], object).T
    )
    if not displays.shown[:, 0].all():
        raise InputError(f"{sheet.place(int(displays.shown[:, 0].argmin()))}: {roles[0]!r} is empty")
    return displays
