"""Networks that know nothing of words: arrays in, arrays out."""

from wordsim.networks.feedforward import Examples, FeedForward
from wordsim.networks.gated import GatedRecurrent
from wordsim.networks.interactive import CrossEntropy, Input, Interactive, Lead, Luce, Run, Sigmoid, Threshold
from wordsim.networks.recurrent import Recurrent
from wordsim.networks.sequences import Sequences

__all__ = [
    "CrossEntropy",
    "Examples",
    "FeedForward",
    "GatedRecurrent",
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
