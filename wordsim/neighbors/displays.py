"""The displays of a visual-world experiment: a sheet of words going in, and their time courses coming out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core.arrays import Doubles, Flags
from wordsim.errors import InputError, listing
from wordsim.lexicons import ResolvedItems, resolve_items
from wordsim.tables import columns

ROLES = ("target", "cohort", "rhyme", "unrelated")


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


def read_displays(trials: pd.DataFrame | ResolvedItems, roles: Sequence[str] | None) -> Displays:
    """The words in each role. The first role is the one that is presented."""
    if not isinstance(trials, pd.DataFrame | ResolvedItems):
        raise InputError(f"trials must be a DataFrame with columns such as {listing(ROLES)}")
    sheet = resolve_items(trials)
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
