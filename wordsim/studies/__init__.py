"""The published simulations: models in, findings out."""

from wordsim.neighbors import neighbor_effects
from wordsim.studies.findings import count_findings
from wordsim.studies.papers import reproduce
from wordsim.studies.phonotactics.search import search_hidden_size
from wordsim.studies.results import Results, all_findings

__all__ = ["Results", "all_findings", "count_findings", "neighbor_effects", "reproduce", "search_hidden_size"]
