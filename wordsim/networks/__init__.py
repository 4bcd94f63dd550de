"""Networks that know nothing of words: arrays in, arrays out."""

from wordsim.networks.feedforward import Examples, FeedForward
from wordsim.networks.interactive import CrossEntropy, Input, Interactive, Lead, Luce, Run, Sigmoid, Threshold
from wordsim.networks.recurrent import Recurrent, Sequences

__all__ = [
    "CrossEntropy",
    "Examples",
    "FeedForward",
    "Input",
    "Interactive",
    "Lead",
    "Luce",
    "Recurrent",
    "Run",
    "Sequences",
    "Sigmoid",
    "Threshold",
]
