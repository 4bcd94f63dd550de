"""The kinds of model, by the names that model files and sweep files give them."""

from importlib import import_module

from wordsim._core import checks
from wordsim._core.model import Storable

# Named, not imported, so that opening one kind of model does not load the others.
CLASSES = {
    "reading": "wordsim.reading:ReadingModel",
    "reading-average": "wordsim.reading:AveragedReader",
    "phonotactics": "wordsim.phonotactics:PhonotacticModel",
    "phonotactics-average": "wordsim.phonotactics:AveragedModel",
    "ngram": "wordsim.phonotactics:NGramModel",
    "positional": "wordsim.phonotactics:PositionalModel",
    "density": "wordsim.phonotactics:DensityModel",
    "lexical": "wordsim.neighbors:LexicalNetwork",
    "feedforward": "wordsim.networks:FeedForward",
    "recurrent": "wordsim.networks:Recurrent",
    "gated-recurrent": "wordsim.networks.gated:GatedRecurrent",
    "interactive": "wordsim.networks:Interactive",
    "pool": "wordsim.sweep:Pool",
}
# The models of words that commands and sweep files can make, and the kind of each.
MAKEABLE = {
    "reading": "reading",
    "phonotactics": "phonotactics",
    "ngram": "ngram",
    "positional": "positional",
    "density": "density",
    "neighbors": "lexical",
}


def model_class(kind: object) -> type[Storable]:
    module, name = CLASSES[checks.choice("the kind of model", kind, CLASSES)].split(":")
    found: type[Storable] = getattr(import_module(module), name)
    return found
