"""One call for any of the three papers, or for all."""

from collections.abc import Sequence

import pandas as pd

from wordsim._core import checks
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, as_lexicon
from wordsim.studies import neighbors, phonotactics, reading
from wordsim.studies.results import Results
from wordsim.studies.runner import Request

STUDIES = {study.name: study for study in (reading.STUDY, phonotactics.STUDY, neighbors.STUDY)}
# Every seed's tables are held in memory, item by item.
MOST_SEEDS = 200


def reproduce(
    study: str | None = None,
    *,
    seeds: int = 10,
    lexicon: Lexicon | pd.DataFrame | None = None,
    stimuli: Sequence[pd.DataFrame] = (),
    jobs: int | None = None,
    progress: bool = False,
) -> list[Results]:
    """Rerun one paper, or all three, and judge their claims.

    Parameters
    ----------
    study : {"reading", "phonotactics", "neighbors"}, optional
        All three by default.
    seeds : int
        Findings rest on the seeds from 1 to this, which is at most 200.
    lexicon : Lexicon, optional
        Your own words, in place of each study's built-in lexicon.
    stimuli : list of DataFrame
        Stimulus sheets, with people's times or ratings where you have them. The notes say how each was used.
    jobs : int, optional
        The number of threads. By default, one for each core.
    progress : bool
        Whether to show a bar on standard error.

    Returns
    -------
    list of Results
        One for each paper.

    Examples
    --------
    >>> from wordsim import lexicons
    >>> (results,) = reproduce("neighbors", seeds=2, lexicon=lexicons.english())
    >>> results.findings.loc[0, ["source", "verdict"]].tolist()
    ['paper', 'yes']
    """
    names = list(STUDIES) if study is None else [checks.choice("study", study, STUDIES)]
    request = Request(
        seeds=range(1, checks.whole("seeds", seeds, 1, MOST_SEEDS) + 1),
        lexicon=None if lexicon is None else as_lexicon(lexicon),
        sheets=named_sheets(stimuli),
    )
    return [STUDIES[name].run(request, jobs, progress) for name in names]


def named_sheets(stimuli: Sequence[pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The sheets by the names of their files, numbered where two folders hold files of one name."""
    if not isinstance(stimuli, Sequence) or not all(isinstance(sheet, pd.DataFrame) for sheet in stimuli):
        raise InputError("stimuli must be a list of tables, such as those from read_items")
    names = [str(sheet.attrs.get("name", f"sheet {number}")) for number, sheet in enumerate(stimuli, 1)]
    return {
        name if names.count(name) == 1 else f"{name} ({number})": sheet
        for number, (name, sheet) in enumerate(zip(names, stimuli, strict=True), 1)
    }
