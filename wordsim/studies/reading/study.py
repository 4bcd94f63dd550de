"""Trains the study's readers on all cores, and judges its claims."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from wordsim._core import checks, limits, parallel
from wordsim._core.progress import progress_bar
from wordsim.errors import InputError, listing
from wordsim.lexicons import Lexicon, as_lexicon, english
from wordsim.phonology.notation import ARPABET
from wordsim.reading import ReadingModel
from wordsim.studies.findings import Results, findings_table, over_seeds
from wordsim.studies.reading import readers
from wordsim.studies.reading.claims import claims
from wordsim.studies.reading.materials import gather
from wordsim.studies.reading.readers import STANDARD, VARIANTS, Tables

# Each variant costs a further training, so it gets no more seeds than this.
VARIANT_SEEDS = 3


def reproduce_reading(
    *,
    seeds: int = 10,
    lexicon: Lexicon | None = None,
    stimuli: Sequence[pd.DataFrame] = (),
    jobs: int | None = None,
    progress: bool = False,
) -> Results:
    """Rerun the paper with seeds 1 to `seeds`, on the built-in English lexicon unless given another.

    Sheets in `stimuli` replace the sets that are otherwise made from the lexicon.
    """
    numbers = range(1, checks.whole("seeds", seeds, 1, limits.SEEDS) + 1)
    if not isinstance(stimuli, Sequence) or not all(isinstance(sheet, pd.DataFrame) for sheet in stimuli):
        raise InputError("stimuli must be a list of tables, such as those from read_items")
    words = english() if lexicon is None else as_lexicon(lexicon)
    in_arpabet = set(words.inventory) <= set(ARPABET)
    model = ReadingModel(coding="triples", sound=None if in_arpabet else "triples")
    materials = gather(words, stimuli, ARPABET if in_arpabet else words.inventory)
    variants = [(name, seed) for name in VARIANTS for seed in numbers[:VARIANT_SEEDS]]

    def standard(seed: int) -> Tables:
        return readers.standard(model.with_parameters(seed=seed), materials)

    def variant(job: tuple[str, int]) -> Tables:
        name, seed = job
        trials = int(first[seed - 1]["readers"].trials.iloc[0])
        return readers.variant(name, model.with_parameters(seed=seed), materials, trials)

    with progress_bar("Reading", seeds + len(variants), progress) as tick:
        first = parallel.run(standard, numbers, jobs, tick=tick)
        others = parallel.run(variant, variants, jobs, tick=tick)
    parts = defaultdict(list)
    for (name, seed), own in zip(
        [*((STANDARD, seed) for seed in numbers), *variants], first + others, strict=True
    ):
        for key, table in own.items():
            if len(table):
                parts[key].append(table.assign(reader=name, seed=seed)[["reader", "seed", *table.columns]])
    tables = {key: pd.concat(listed, ignore_index=True) for key, listed in parts.items()}

    findings, untested = [], []
    for finding, measure, values, above, below, published in claims(tables):
        if values.notna().any():
            findings.append(
                over_seeds(finding, measure, values.dropna(), above=above, below=below, published=published)
            )
        else:
            untested.append(f"“{finding}”")
    notes = [*materials.notes]
    if seeds > VARIANT_SEEDS:
        notes.append(f"These readers were trained for seeds 1 to {VARIANT_SEEDS} only: {listing(VARIANTS)}.")
    if not in_arpabet:
        notes.append(
            'Wickelfeatures are for ARPAbet, so the sounds of this lexicon were coded with sound="triples".'
        )
    if words.frequencies is None:
        notes.append("The lexicon has no frequencies, so all its words count as rare.")
    if untested:
        notes.append(
            f"Not tested, for want of the words or latencies that they need: {listing(untested, 99)}."
        )
    return Results("reading", findings_table("reading", findings), tables, (words.name,), tuple(notes), seeds)
