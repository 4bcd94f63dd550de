"""Stoianov and Nerbonne's recurrent network, its n-gram baselines, and the measures that compare them."""

from wordsim.phonotactics.average import AveragedModel
from wordsim.phonotactics.evaluation import ErrorCurve, evaluate, successor_error, word_error
from wordsim.phonotactics.features import phonetic_features, read_features
from wordsim.phonotactics.materials import nonwords, onsets, split_lexicon
from wordsim.phonotactics.model import PhonotacticModel
from wordsim.phonotactics.ngram import NGramModel
from wordsim.phonotactics.ratings import correlate_ratings

__all__ = [
    "AveragedModel",
    "ErrorCurve",
    "NGramModel",
    "PhonotacticModel",
    "correlate_ratings",
    "evaluate",
    "nonwords",
    "onsets",
    "phonetic_features",
    "read_features",
    "split_lexicon",
    "successor_error",
    "word_error",
]
