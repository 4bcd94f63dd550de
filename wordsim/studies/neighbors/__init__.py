"""Chen and Mirman (2012): the simulations, their robustness, and the same claims in real lexicons."""

from wordsim.studies.neighbors.study import reproduce_neighbors

__all__ = ["reproduce_neighbors"]
