"""Networks that learn to read aloud, stimuli for them, and the analyses of their scores."""

from wordsim.reading.analyses import Decisions, LatencyFit, fit_latencies, learning_curves, lexical_decision
from wordsim.reading.average import AveragedReader
from wordsim.reading.model import ReadingModel
from wordsim.reading.reader import ERROR_KINDS
from wordsim.reading.stimuli import CLASSES, frequency_bands, matched_sets, nonwords

__all__ = [
    "CLASSES",
    "ERROR_KINDS",
    "AveragedReader",
    "Decisions",
    "LatencyFit",
    "ReadingModel",
    "fit_latencies",
    "frequency_bands",
    "learning_curves",
    "lexical_decision",
    "matched_sets",
    "nonwords",
]
