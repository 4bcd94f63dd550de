"""The paper's claims and predictions, tried on a real lexicon."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from wordsim._core import parallel, randomness
from wordsim.lexicons import Lexicon
from wordsim.neighbors import LexicalNetwork
from wordsim.neighbors.forms import forms_of
from wordsim.studies.findings import judge, over_seeds
from wordsim.studies.neighbors.predictors import neighborhoods, residuals, slope
from wordsim.studies.neighbors.simulations import Part

# The largest tenth at which 99% of written English words are still recognised.
WRITTEN_SPREAD = 0.5
SMALL_LEXICON = 3000
NOISE = 0.2


class Task(NamedTuple):
    form: str
    words: int  # the most that are tried
    accuracy: str
    required: float


TASKS = {
    "written": Task("letters", 40_000, "Written words are recognised", 0.995),
    "graded": Task("letters", 6000, "Written words are recognised with graded positions", 0.98),
    "spoken": Task("phonemes", 3000, "Spoken words are recognised", 0.98),
    "production": Task("phonemes", 8000, "Words are produced", 0.98),
}


class Claim(NamedTuple):
    text: str
    label: str
    task: str
    predictor: str
    sign: int


CLAIMS = (
    Claim("frequent written words are recognised sooner", "frequency", "written", "frequency", -1),
    Claim("neighbours speed written word recognition", "neighbours", "written", "neighbors", -1),
    Claim(
        "a more frequent neighbour slows reading",
        "more frequent neighbour",
        "written",
        "frequent_neighbor",
        1,
    ),
    Claim(
        "a transposed-letter neighbour slows reading",
        "transposed neighbour",
        "graded",
        "transposed_neighbor",
        1,
    ),
    Claim("neighbours slow spoken word recognition", "neighbours", "spoken", "neighbors", 1),
    Claim("clustered neighbours slow listening more", "clustering", "spoken", "clustering", 1),
    Claim("distant neighbours speed listening", "distant neighbours", "spoken", "distant_neighbors", -1),
    Claim("neighbours speed word production", "neighbours", "production", "neighbors", -1),
)
UNITS = {
    "frequent_neighbor": "cycles, with minus without",
    "transposed_neighbor": "cycles, with minus without",
    "clustering": "cycles, fully clustered minus unclustered",
}


def _sample(size: int, most: int, purpose: str) -> np.ndarray:
    return np.sort(randomness.stream(1, f"neighbors {purpose}").permutation(size)[:most])


def _try_words(lexicon: Lexicon, name: str, words: pd.DataFrame, jobs: int | None) -> pd.DataFrame:
    """A sample of the words with their results. An error has no `cycles`."""
    task = TASKS[name]
    chosen = _sample(len(words), task.words, name)
    if name == "graded":  # transposed neighbours are rare, so all are taken
        chosen = np.union1d(chosen, np.flatnonzero(words["transposed_neighbor"])[: task.words])
    network = LexicalNetwork(lexicon, task.form, spread=WRITTEN_SPREAD * (name == "graded"))
    items = _items(lexicon, task.form, chosen)
    results = (network.produce if name == "production" else network.recognize)(items, jobs=jobs)
    correct = results["correct"].to_numpy(bool)
    return words.iloc[chosen].assign(
        task=name,
        sampled=np.isin(chosen, _sample(len(words), task.words, name)),
        response=results["response"].array,
        correct=correct,
        cycles=np.where(correct, results["cycles"], np.nan),
    )


def _items(lexicon: Lexicon, form: str, units: np.ndarray) -> pd.DataFrame:
    rows = forms_of(lexicon, form).rows[units]
    return lexicon.take(rows).to_frame().filter(["word", "phonemes"])


def real_size(lexicon: Lexicon, seeds: int, jobs: int | None) -> Part:
    present = {"letters": lexicon.words, "phonemes": lexicon.phonemes}
    words = {form: neighborhoods(forms_of(lexicon, form)) for form in present if present[form]}
    tried = {
        name: _try_words(lexicon, name, words[task.form], jobs)
        for name, task in TASKS.items()
        if task.form in words
    }
    part = Part([], {"words": pd.concat(tried.values(), ignore_index=True)}, [])
    part.notes.extend(
        f"The lexicon has no {form}, so the tasks that need them are left out."
        for form in present
        if form not in words
    )
    for name, table in tried.items():
        correct = table["correct"][table["sampled"]]
        measure = f"share of {len(correct):,} words, in a lexicon of {len(words[TASKS[name].form]):,}"
        part.findings.append(judge(TASKS[name].accuracy, measure, correct.mean(), above=TASKS[name].required))
    if "phonemes" in words and len(lexicon) > SMALL_LEXICON:
        small = lexicon.take(_sample(len(lexicon), SMALL_LEXICON, "small lexicon"))
        correct = LexicalNetwork(small, "phonemes").recognize(small, prefix="model_", jobs=jobs)[
            "model_correct"
        ]
        claim = f"Spoken words are recognised in a random lexicon of {SMALL_LEXICON:,}"
        part.findings.append(judge(claim, "share of its words", correct.mean(), above=0.98))
    _add_effects(part, tried)
    if "phonemes" in words:
        _add_noisy_production(part, lexicon, words["phonemes"], seeds, jobs)
    part.notes.append(
        "In the real lexicon, effects are slopes of the response time of correct trials, controlling length, "
        "frequency and the number of neighbours, with intervals over words. The parameters were fixed before "
        "the effects were looked at. Speech has far weaker feedback and inhibition than the paper's."
    )
    return part


def _add_effects(part: Part, tried: dict[str, pd.DataFrame]) -> None:
    rows = []
    for claim in (claim for claim in CLAIMS if claim.task in tried):
        table = tried[claim.task]
        if claim.predictor == "frequent_neighbor":
            table = table[table["neighbors"] > 0]
        if claim.predictor == "distant_neighbors":  # shorter words would share nothing with them
            table = table[table["length"] > 2]
        controls = [name for name in ("frequency", "neighbors") if name != claim.predictor]
        estimate, low, high = slope(table, "cycles", claim.predictor, controls)
        if math.isnan(estimate):
            part.notes.append(
                f"The lexicon is too small or too uniform to test {claim.label} ({claim.task})."
            )
            continue
        measure = UNITS.get(claim.predictor, "cycles for each doubling")
        above, below = (0, None) if claim.sign > 0 else (None, 0)
        text = f"In the real lexicon, {claim.text}"
        part.findings.append(judge(text, measure, estimate, (low, high), above=above, below=below))
        rows.append((claim.task, claim.label, claim.sign, estimate, low, high))
    columns = ["task", "predictor", "predicted_sign", "cycles", "low", "high"]
    part.tables["real_effects"] = pd.DataFrame(rows, columns=columns)
    words = part.tables["words"]
    for _, table in words.dropna(subset="cycles").groupby("task"):
        words.loc[table.index, "residual_cycles"] = residuals(
            table, table["cycles"].to_numpy(), ["frequency"]
        )


def _add_noisy_production(
    part: Part, lexicon: Lexicon, words: pd.DataFrame, seeds: int, jobs: int | None
) -> None:
    chosen = _sample(len(words), 1500, "noise")
    items, network = _items(lexicon, "phonemes", chosen), LexicalNetwork(lexicon, "phonemes", noise=NOISE)

    def errors(seed: int) -> pd.DataFrame:
        correct = network.with_parameters(seed=seed).produce(items, jobs=1)["correct"].to_numpy(bool)
        return words.iloc[chosen].assign(seed=seed, error=~correct)

    tables = parallel.run(errors, range(1, seeds + 1), jobs)
    part.tables["noisy_production"] = pd.concat(tables, ignore_index=True)
    slopes: Sequence[float] = [100 * slope(table, "error", "neighbors", ["frequency"])[0] for table in tables]
    if np.isnan(slopes).any():
        part.notes.append("The lexicon is too small or too uniform to test errors in production.")
        return
    rate = part.tables["noisy_production"]["error"].mean()
    part.notes.append(f"With noise of {NOISE}, {rate:.1%} of words were produced wrongly or not at all.")
    claim = "In the real lexicon, with noise, neighbours make production less error-prone"
    part.findings.append(over_seeds(claim, "percentage points of errors for each doubling", slopes, below=0))
