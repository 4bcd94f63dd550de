"""The contract of every model of words. Pools, sweeps, comparisons and commands work from it alone."""

from wordsim.models.contract import Gives, Prediction, WordModel, verb
from wordsim.models.learner import Learner, Schedule
from wordsim.models.trainable import Trainable

__all__ = ["Gives", "Learner", "Prediction", "Schedule", "Trainable", "WordModel", "verb"]
