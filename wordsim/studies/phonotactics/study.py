"""Runs the experiments on all cores, and gathers their findings."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from operator import call

import pandas as pd

from wordsim._core import checks, limits, parallel
from wordsim._core.progress import progress_bar
from wordsim.errors import InputError, WordsimWarning
from wordsim.lexicons import Lexicon, as_lexicon, dutch
from wordsim.phonotactics import split_lexicon
from wordsim.studies.findings import Results, findings_table
from wordsim.studies.phonotactics import claims, experiments
from wordsim.studies.phonotactics.people import against_ratings
from wordsim.studies.phonotactics.splits import NONWORDS, Language, Split, Tables, joined, main_comparison

SIDE_SEEDS = 3

Job = Callable[[], Tables]


def reproduce_phonotactics(
    *,
    seeds: int = 10,
    lexicon: Lexicon | None = None,
    stimuli: Sequence[pd.DataFrame] = (),
    jobs: int | None = None,
    progress: bool = False,
) -> Results:
    """Run the paper's experiments on Dutch or on `lexicon`. Sheets with a rating column are correlated."""
    numbers = range(1, checks.whole("seeds", seeds, 1, limits.SEEDS) + 1)
    if not isinstance(stimuli, Sequence) or not all(isinstance(sheet, pd.DataFrame) for sheet in stimuli):
        raise InputError("stimuli must be a list of tables, such as read_items gives")
    words = dutch() if lexicon is None else as_lexicon(lexicon)
    language = Language(words, "letters" if words.phonemes is None else "phonemes")
    try:
        splits = [Split(language, seed) for seed in numbers]
        for split in splits[:SIDE_SEEDS]:
            split_lexicon(split.train, seed=split.seed, form=split.form)
        notes = _notes(language, seeds)
    except InputError as error:
        splits, notes = [], [f"Only the opening example was run: {error}."]
    side = splits[:SIDE_SEEDS]
    usual: list[Job] = [experiments.long_words] if lexicon is None else []
    usual += [partial(experiments.averaged_pool, split) for split in side]
    usual += [partial(main_comparison, split) for split in splits]
    usual += [partial(experiments.pool_selection, split) for split in side]
    usual += [partial(experiments.opening_example, seed) for seed in numbers]
    extreme: list[Job] = [partial(experiments.training_advice, split) for split in side]
    extreme += [partial(experiments.hidden_size, split) for split in splits[:1]]
    with progress_bar("Phonotactics", len(usual) + len(extreme), progress) as tick:
        parts = parallel.run(call, usual, jobs, tick=tick)
        with warnings.catch_warnings():
            # Some of these settings are there to fail.
            warnings.filterwarnings("ignore", "training diverged", WordsimWarning)
            parts += parallel.run(call, extreme, jobs, tick=tick)
    tables = joined(parts)
    rated, rating_tables, rating_notes = against_ratings(
        stimuli, None if lexicon is None else language, seeds, jobs, progress
    )
    if lexicon is None:
        notes.append(
            "The Dutch words are machine-transcribed, and are not the paper's. Words of any length are "
            "one split of the large English lexicon, with intervals over its held-out words. There the "
            f"paper's network has {experiments.SHORT_EPOCHS} epochs."
        )
    return Results(
        "phonotactics",
        findings_table("phonotactics", [*claims.findings(tables, lexicon is None), *rated]),
        tables | rating_tables,
        (words.name, "english_large") if lexicon is None else (words.name,),
        (*notes, *rating_notes),
        seeds,
    )


def _notes(language: Language, seeds: int) -> list[str]:
    notes = [
        f"Each seed holds out 15% of the different forms of {language.lexicon.name!r}, as {language.form}, "
        f"and draws {NONWORDS:,} strings for each nonword recipe. 'The network' is the paper's: 40 hidden "
        "units and logistic outputs. Successor error is over the whole lexicon, the regressions are over "
        "trained words, and the rest is over held-out words.",
        f"Pools of {experiments.POOL_SIZE}, and the tests of features, initial range and rates, use the "
        f"first {min(seeds, SIDE_SEEDS)} of the seeds. The search for a hidden size uses one. All of these "
        f"train for {experiments.SHORT_EPOCHS} epochs, but for the averaged pool, which has 30 from a rate "
        f"of {experiments.POOL_RATE}. The opening example shows each word {experiments.EXAMPLE_REPEATS} "
        "times an epoch.",
    ]
    lacks = {
        "has no frequencies, so their effect is missing": language.lexicon.frequencies is None,
        "has no recognised vowels, so the findings that need them are missing": not language.is_vowel.any(),
        "is not in ARPAbet or common IPA, so features were not tested": not experiments.has_features(
            language
        ),
    }
    return notes + [f"The lexicon {lack}." for lack, applies in lacks.items() if applies]
