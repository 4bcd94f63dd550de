"""The ratings recipe: a pool and the baselines against the user's rated items."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wordsim._core.randomness import stream
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, english_large
from wordsim.phonotactics import NGramModel, PhonotacticModel, correlate_ratings, onsets
from wordsim.phonotactics.predictor import Predictor
from wordsim.phonotactics.ratings import RATING_NAMES, rated_forms
from wordsim.studies.findings import Finding, judge
from wordsim.studies.phonotactics.splits import BASELINES, Language, Tables, joined, labelled
from wordsim.sweep import Pool
from wordsim.tables import columns

# Of the sizes and schedules tried, these predicted held-out families of English words best.
RECIPE, EPOCHS, POOL_SIZE = PhonotacticModel(160, output="softmax", rate=0.1, rate_decay=0.7), 12, 8
RESAMPLES = 2000


def against_ratings(
    sheets: Sequence[pd.DataFrame], given: Language | None, seeds: int, jobs: int | None, progress: bool
) -> tuple[list[Finding], Tables, list[str]]:
    """Findings, the tables ratings and correlations, and a note on each sheet."""
    findings, parts, notes = [], [], []
    trained: dict[bool, tuple[Lexicon, dict[str, Predictor]]] = {}
    size = min(seeds, POOL_SIZE)
    for number, sheet in enumerate(sheets, 1):
        name = str(sheet.attrs.get("name", f"sheet {number}"))
        try:
            if columns.find(sheet, RATING_NAMES) is None:
                raise InputError("it has no column 'rating'")
            language = given or Language(english_large(), "phonemes")
            clusters = _holds_onsets(sheet, language)
            if clusters not in trained:
                words = onsets(language.lexicon, form=language.form) if clusters else language.lexicon
                trained[clusters] = words, _recipe(words, language.form, size, jobs, progress)
            words, models = trained[clusters]
            correlations = correlate_ratings(models, sheet)
        except InputError as error:
            notes.append(f"{name!r} was not used for phonotactics: {error}.")
            continue
        rated = {label: rated_forms(model, sheet) for label, model in models.items()}
        items = rated["pool"].set_axis(["form", "rating", "pool"], axis=1)
        items = items.assign(**{label: rated[label]["log_probability"] for label in BASELINES})
        findings += _findings(name, items, correlations)
        parts.append(labelled({"ratings": items, "correlations": correlations}, sheet=name))
        notes.append(
            f"The ratings in {name!r} are compared with the log probability from {size} averaged softmax "
            f"networks of {RECIPE.hidden} hidden units, trained on {words.name!r}. "
            "Their intervals are over items."
        )
    return findings, joined(parts), notes


def _holds_onsets(sheet: pd.DataFrame, language: Language) -> bool:
    """Whether no item has a vowel. A sheet that cannot be scored is refused here, before any training."""
    reader = NGramModel(2, form=language.form).fit(language.lexicon)
    items = reader._coded(rated_forms(reader, sheet))
    return bool(language.is_vowel.any() and not language.is_vowel[items.codes].any())


def _recipe(words: Lexicon, form: str, size: int, jobs: int | None, progress: bool) -> dict[str, Predictor]:
    pool = Pool(RECIPE.with_parameters(form=form), size)
    baselines = {name: NGramModel(order, form=form).fit(words) for name, order in BASELINES.items()}
    return baselines | {"pool": pool.fit(words, EPOCHS, jobs=jobs, progress=progress).averaged()}


def _findings(name: str, items: pd.DataFrame, correlations: pd.DataFrame) -> list[Finding]:
    pearson = correlations[correlations["method"] == "pearson"].set_index("model").to_dict("index")
    pool, random = pearson["pool"], stream(1, "rated items")
    values = items[["rating", "pool", "trigram"]].to_numpy()
    # A resample of a few items may hold a single rating, and then has no correlation.
    with np.errstate(invalid="ignore", divide="ignore"):
        resampled = [
            np.corrcoef(values[random.randint(len(values), size=len(values))].T) for _ in range(RESAMPLES)
        ]
    low, high = np.nanpercentile([r[0, 1] - r[0, 2] for r in resampled], [2.5, 97.5])
    return [
        judge(
            f"The pool's scores rise with the ratings in {name}",
            "Pearson's r over items",
            pool["r"],
            (pool["low"], pool["high"]),
            above=0,
        ),
        judge(
            f"The pool predicts the ratings in {name} better than the trigram",
            "pool's r minus trigram's, items resampled",
            pool["r"] - pearson["trigram"]["r"],
            (low, high),
            above=0,
        ),
    ]
