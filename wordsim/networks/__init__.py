"""Networks that know nothing of words: arrays in, arrays out."""

from wordsim.networks.feedforward import Examples, FeedForward
from wordsim.networks.recurrent import Recurrent, Sequences

__all__ = ["Examples", "FeedForward", "Recurrent", "Sequences"]
