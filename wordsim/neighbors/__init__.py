"""Chen and Mirman's model of lexical neighbours: their small networks, and one for real lexicons."""

from wordsim.neighbors.effects import neighbor_effects
from wordsim.neighbors.lexical import LexicalNetwork
from wordsim.neighbors.toy_networks import PARAMETERS, form_network, semantic_network

__all__ = ["PARAMETERS", "LexicalNetwork", "form_network", "neighbor_effects", "semantic_network"]
