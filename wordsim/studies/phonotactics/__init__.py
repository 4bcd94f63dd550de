"""Stoianov and Nerbonne's experiments on Dutch phonotactics, beside n-gram baselines."""

from wordsim.studies.phonotactics.search import HiddenSizeSearch, search_hidden_size
from wordsim.studies.phonotactics.study import reproduce_phonotactics

__all__ = ["HiddenSizeSearch", "reproduce_phonotactics", "search_hidden_size"]
