"""The one way to run a study: plan its experiments, run them on all cores, and judge its claims."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from wordsim._core import parallel
from wordsim._core.progress import progress_bar
from wordsim.errors import InputError, collected_warnings, listing
from wordsim.lexicons import Lexicon
from wordsim.studies.findings import Claim, findings_table
from wordsim.studies.results import Results, Tables

Outcome = dict[str, pd.DataFrame]
# The name by which a note calls it, and what runs it.
Experiment = tuple[str, Callable[[], Outcome]]

# A side experiment costs further training, so it gets no more seeds than this.
SIDE_SEEDS = 3


@dataclass(frozen=True)
class Request:
    """What the user asked for. `lexicon` is None for the study's own, and `sheets` are by name."""

    seeds: range
    lexicon: Lexicon | None
    sheets: Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Design:
    """A study's experiments, the lexicons that they use, and notes on its materials."""

    experiments: Sequence[Experiment]
    lexicons: Sequence[Lexicon]
    notes: Sequence[str]


@dataclass(frozen=True)
class Study:
    """A paper: how to rerun it, and the claims, each under its topic, that its tables decide."""

    name: str
    design: Callable[[Request], Design]
    claims: Callable[[Tables], Iterable[tuple[str, Claim]]]

    def run(self, request: Request, jobs: int | None, progress: bool) -> Results:
        """Run every experiment. One that the materials cannot support leaves a note in place of tables."""
        design = self.design(request)
        with progress_bar(self.name.capitalize(), len(design.experiments), progress) as tick:
            attempts = parallel.run(_attempt, design.experiments, jobs, tick=tick)
        tables = Tables(joined(outcome for outcome, _ in attempts))
        notes = [*design.notes, *dict.fromkeys(note for _, notes in attempts for note in notes)]
        claims = list(self.claims(tables))
        if untested := [f"“{claim.text}”" for _, claim in claims if math.isnan(claim.estimate.value)]:
            notes.append(
                f"Not tested, for want of the words or times that they need: {listing(untested, 99)}."
            )
        tested = [(topic, claim) for topic, claim in claims if not math.isnan(claim.estimate.value)]
        lexicons = tuple(dict.fromkeys(lexicon.name for lexicon in design.lexicons))
        findings = findings_table(self.name, tested)
        return Results(self.name, findings, tables, lexicons, tuple(notes), len(request.seeds))


def for_each_seed(name: str, experiment: Callable[[int], Outcome], seeds: Iterable[int]) -> list[Experiment]:
    """An experiment for each seed, whose tables open with the column seed."""

    def run(seed: int) -> Outcome:
        return labelled(experiment(seed), seed=seed)

    return [(name, partial(run, seed)) for seed in seeds]


def labelled(outcome: Outcome, **labels: str | int) -> Outcome:
    """The tables, each opening with these constant columns."""
    return {name: table.assign(**labels)[[*labels, *table]] for name, table in outcome.items()}


def joined(outcomes: Iterable[Outcome]) -> Outcome:
    """Tables of the same name, one under another. Those without rows are left out."""
    parts = defaultdict(list)
    for outcome in outcomes:
        for name, table in outcome.items():
            if len(table):
                parts[name].append(table)
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}


def _attempt(experiment: Experiment) -> tuple[Outcome, list[str]]:
    name, run = experiment
    with collected_warnings() as warnings:
        try:
            return run(), [f"Warning from {name}: {warning}." for warning in warnings]
        except InputError as error:
            return {}, [f"Left out, {name}: {error}."]
