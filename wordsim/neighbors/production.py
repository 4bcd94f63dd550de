"""Trials of production: from a word's own unit, or from its meaning, to its letters or phonemes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from wordsim._core.arrays import Flags
from wordsim.errors import listing, warn
from wordsim.lexicons import Lexicon, ResolvedItems
from wordsim.neighbors import wiring
from wordsim.neighbors.dynamics import Dynamics
from wordsim.neighbors.forms import forms_of
from wordsim.neighbors.meanings import read_meanings
from wordsim.neighbors.stimuli import Stimuli, read_stimuli, units_of_spellings
from wordsim.networks.interactive import Input, Interactive, Run, Threshold


@dataclass(frozen=True, kw_only=True)
class Producer:
    """Produces the words of a lexicon. Each method gives the items and their run."""

    lexicon: Lexicon
    form: str
    produced: Dynamics
    named: Dynamics
    flaws: wiring.Imperfections

    def from_words(
        self, items: ResolvedItems, pronunciations: Lexicon | None, jobs: int | None
    ) -> tuple[Stimuli, Run]:
        """Excite each item's word unit."""
        stimuli = read_stimuli(items, self.lexicon, self.form, pronunciations)
        _warn_of(items, (stimuli.units < 0) & stimuli.presented, "the lexicon")
        rows = np.flatnonzero(stimuli.units >= 0)
        inputs = Input(
            "words", stimuli.units[rows], self.produced.input_strength - self.produced.bias, trial=rows
        )
        return stimuli, self._run(self._word_network, self.produced, inputs, len(items), jobs)

    def from_meanings(
        self, items: ResolvedItems, features: pd.DataFrame, jobs: int | None
    ) -> tuple[Stimuli, Run]:
        """Excite each item's features."""
        meanings = read_meanings(features, self.lexicon.language)
        units = units_of_spellings(list(meanings.words), self.lexicon, self.form)
        network = wiring.add_meanings(self._network(self.named), meanings, units, self.flaws)
        found = meanings.words.get_indexer(pd.Index(items.spellings, dtype=object))
        _warn_of(items, found < 0, "the table of features")
        words = [word if row >= 0 else "" for word, row in zip(items.spellings, found, strict=True)]
        strings = words if self.form == "letters" else list(map(self.lexicon.lookup.get, words))
        stimuli = Stimuli(items=items, lexicon=self.lexicon, form=self.form, strings=strings)
        rows = np.flatnonzero(found >= 0)
        cues = meanings.balanced()[found[rows]].tocoo()
        inputs = Input("features", cues.col, self.named.input_strength * cues.data, trial=rows[cues.row])
        return stimuli, self._run(network, self.named, inputs, len(items), jobs)

    @cached_property
    def _word_network(self) -> Interactive:
        return self._network(self.produced).freeze()

    def _network(self, dynamics: Dynamics) -> Interactive:
        # Pairs do not say which symbol comes where, and no unit here measures familiarity.
        in_slots = replace(dynamics, coding="slots", familiarity_to_form=0.0)
        return wiring.lexical_network(forms_of(self.lexicon, self.form), in_slots, self.flaws)

    def _run(
        self, network: Interactive, dynamics: Dynamics, inputs: Input, trials: int, jobs: int | None
    ) -> Run:
        symbols = forms_of(self.lexicon, self.form).slots.symbol_units()
        until = Threshold("form", dynamics.threshold, units=symbols, naming="words")
        return network.run(
            inputs, dynamics.time_limit, until=until, trials=trials, seed=self.flaws.seed, jobs=jobs
        )


def _warn_of(items: ResolvedItems, missing: Flags, place: str) -> None:
    if missing.any():
        column = items.column("word") if items.has("word") else items.column("phonemes")
        names = listing(map(repr, dict.fromkeys(items.frame[column][missing])), 20)
        warn(f"{missing.sum():,} of {len(items):,} items get no response, as {place} lacks them: {names}")
