"""One call for any of the three papers, or for all."""

from collections.abc import Sequence

import pandas as pd

from wordsim._core import checks
from wordsim.lexicons import Lexicon
from wordsim.studies.findings import Results
from wordsim.studies.neighbors import reproduce_neighbors
from wordsim.studies.phonotactics import reproduce_phonotactics
from wordsim.studies.reading import reproduce_reading

STUDIES = {
    "reading": reproduce_reading,
    "phonotactics": reproduce_phonotactics,
    "neighbors": reproduce_neighbors,
}


def reproduce(
    study: str | None = None,
    *,
    seeds: int = 10,
    lexicon: Lexicon | None = None,
    stimuli: Sequence[pd.DataFrame] = (),
    jobs: int | None = None,
    progress: bool = False,
) -> list[Results]:
    """Rerun one paper, or all three, with seeds 1 to `seeds`. Each has its own default lexicon."""
    names = STUDIES if study is None else [checks.choice("study", study, STUDIES)]
    return [
        STUDIES[name](seeds=seeds, lexicon=lexicon, stimuli=stimuli, jobs=jobs, progress=progress)
        for name in names
    ]
