"""Interactive activation and competition: layers, projections, timed inputs and response rules."""

from wordsim.networks.interactive.inputs import Input
from wordsim.networks.interactive.layers import Sigmoid
from wordsim.networks.interactive.network import Interactive
from wordsim.networks.interactive.results import Run
from wordsim.networks.interactive.rules import CrossEntropy, Lead, Luce, Rule, Threshold

__all__ = ["CrossEntropy", "Input", "Interactive", "Lead", "Luce", "Rule", "Run", "Sigmoid", "Threshold"]
