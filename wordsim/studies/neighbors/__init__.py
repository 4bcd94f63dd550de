"""Chen and Mirman (2012): the simulations, their robustness, and the same claims in real lexicons."""

from wordsim.studies.neighbors.effects import neighbor_effects

__all__ = ["neighbor_effects"]
