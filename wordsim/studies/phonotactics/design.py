"""Which experiments the study runs, and for which seeds."""

from functools import partial

from wordsim.lexicons import dutch, english_large
from wordsim.studies.phonotactics import experiments
from wordsim.studies.phonotactics.materials import NONWORDS, Language
from wordsim.studies.runner import SIDE_SEEDS, Design, Experiment, Request, for_each_seed

RATING_POOL = 8


def design(request: Request) -> Design:
    """Plan the study, on the built-in Dutch monosyllables unless the user gave a lexicon."""
    language, seeds = Language(request.lexicon or dutch()), request.seeds
    # Ratings are of English unless the user gave a lexicon.
    rated = Language(request.lexicon or english_large())
    members = min(len(seeds), RATING_POOL)
    planned: list[Experiment] = [
        (f"English words {name}", partial(experiments.long_words, name))
        for name in experiments.LONG_SPLITS
        if request.lexicon is None
    ]
    planned += [
        (f"the ratings in {name!r}", partial(experiments.against_ratings, rated, name, sheet, members))
        for name, sheet in request.sheets.items()
    ]
    for name, experiment, its_seeds in (
        ("the averaged pool", experiments.averaged_pool, seeds[:SIDE_SEEDS]),
        ("the comparison of models", experiments.main_comparison, seeds),
        ("the advice on training", experiments.training_advice, seeds[:SIDE_SEEDS]),
        ("the search for a hidden size", experiments.hidden_size, seeds[:1]),
        ("the choice within a pool", experiments.pool_selection, seeds[:SIDE_SEEDS]),
    ):
        planned += for_each_seed(name, partial(experiment, language), its_seeds)
    planned += for_each_seed("the opening example", experiments.opening_example, seeds)
    return Design(planned, [language.lexicon, rated.lexicon], _notes(request, language))


def _notes(request: Request, language: Language) -> list[str]:
    notes = [
        f"Each seed holds out 15% of the different forms of {language.lexicon.name!r}, as {language.form}, "
        f"and draws {NONWORDS:,} strings for each nonword recipe. The paper's network has 40 hidden units "
        "and logistic outputs. Successor error is over the whole lexicon, the regressions are over trained "
        "words, and the rest is over held-out words.",
        f"Pools of {experiments.POOL_SIZE}, and the tests of features, initial range and rates, use the "
        f"first {len(request.seeds[:SIDE_SEEDS])} of the seeds, and the search for a hidden size uses one. "
        f"In these the paper's network trains for {experiments.SHORT_EPOCHS} epochs. The opening example "
        f"shows each word {experiments.EXAMPLE_REPEATS} times an epoch.",
    ]
    if request.lexicon is None:
        notes.append(
            "The Dutch words are machine-transcribed, and are not the paper's. Words of any length are from "
            "the large English lexicon, with intervals over its held-out words. Held out at random, most "
            "have an inflected relative among the training words, which a long n-gram remembers. A family "
            "is the words that share their first four letters. There the paper's network has "
            f"{experiments.SHORT_EPOCHS} epochs."
        )
    lacks = {
        "has no frequencies": language.lexicon.frequencies is None,
        "has no recognised vowels": not language.vowels,
        "is not in ARPAbet or common IPA, so it has no phonetic features": not language.has_features,
    }
    return notes + [f"The lexicon {lack}." for lack, applies in lacks.items() if applies]
