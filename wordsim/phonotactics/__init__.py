"""Recurrent networks that learn phonotactics, their baselines, and the measures that compare them."""

from wordsim.phonotactics.average import AveragedModel
from wordsim.phonotactics.density import DensityModel
from wordsim.phonotactics.evaluation import ErrorCurve, evaluate, successor_error, word_error
from wordsim.phonotactics.features import read_features
from wordsim.phonotactics.materials import nonwords, onsets, split_lexicon
from wordsim.phonotactics.model import PhonotacticModel
from wordsim.phonotactics.ngram import NGramModel
from wordsim.phonotactics.phonetics import phonetic_features
from wordsim.phonotactics.positional import PositionalModel
from wordsim.phonotactics.predictor import Predictor
from wordsim.phonotactics.ratings import correlate_ratings
from wordsim.phonotactics.rivals import baselines

__all__ = [
    "AveragedModel",
    "DensityModel",
    "ErrorCurve",
    "NGramModel",
    "PhonotacticModel",
    "PositionalModel",
    "Predictor",
    "baselines",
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
