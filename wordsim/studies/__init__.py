"""The published simulations: models in, findings out."""

from wordsim.neighbors import neighbor_effects
from wordsim.studies.findings import Results, all_findings
from wordsim.studies.neighbors import reproduce_neighbors
from wordsim.studies.papers import reproduce
from wordsim.studies.phonotactics import reproduce_phonotactics, search_hidden_size
from wordsim.studies.reading import reproduce_reading

__all__ = [
    "Results",
    "all_findings",
    "neighbor_effects",
    "reproduce",
    "reproduce_neighbors",
    "reproduce_phonotactics",
    "reproduce_reading",
    "search_hidden_size",
]
