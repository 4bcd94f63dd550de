"""The whole study."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from wordsim import lexicons
from wordsim._core import checks, limits, parallel
from wordsim._core.progress import progress_bar
from wordsim.lexicons import Lexicon
from wordsim.studies.findings import Results, findings_table
from wordsim.studies.neighbors.real_size import real_size
from wordsim.studies.neighbors.robustness import robustness
from wordsim.studies.neighbors.simulations import Part, principle, smaller_claims, table_one
from wordsim.studies.neighbors.stimuli import own_sheets, visual_world


def reproduce_neighbors(
    *,
    seeds: int = 10,
    lexicon: Lexicon | None = None,
    stimuli: Sequence[pd.DataFrame] = (),
    jobs: int | None = None,
    progress: bool = False,
) -> Results:
    """Rerun Chen and Mirman's simulations, then try their claims on a lexicon: by default, large English.

    Only the finding on noisy production depends on `seeds`.
    """
    seeds = checks.whole("seeds", seeds, 1, limits.SEEDS)
    lexicon = lexicons.english_large() if lexicon is None else lexicons.as_lexicon(lexicon)
    steps: list[Callable[[], Part]] = [
        table_one,
        principle,
        smaller_claims,
        robustness,
        partial(real_size, lexicon, seeds, jobs),
        partial(visual_world, lexicon, jobs),
        partial(own_sheets, lexicon, stimuli, jobs),
    ]
    with progress_bar("Neighbours", len(steps), progress) as tick:
        parts = parallel.run(lambda step: step(), steps, jobs, tick=tick)
    return Results(
        "neighbors",
        findings_table("neighbors", [finding for part in parts for finding in part.findings]),
        {name: table for part in parts for name, table in part.tables.items()},
        (lexicon.name,),
        tuple(note for part in parts for note in part.notes),
        seeds,
    )
