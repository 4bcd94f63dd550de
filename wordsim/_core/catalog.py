"""The kinds of model, by the names that model files and sweep files give them."""

from importlib import import_module

from wordsim._core import checks
from wordsim._core.model import Storable

# Named, not imported, so that opening one kind of model does not load the others.
CLASSES = {
    "reading": "wordsim.reading:ReadingModel",
    "phonotactics": "wordsim.phonotactics:PhonotacticModel",
    "phonotactics-average": "wordsim.phonotactics:AveragedModel",
    "ngram": "wordsim.phonotactics:NGramModel",
    "lexical": "wordsim.neighbors:LexicalNetwork",
    "feedforward": "wordsim.networks:FeedForward",
    "recurrent": "wordsim.networks:Recurrent",
    "interactive": "wordsim.networks:Interactive",
    "pool": "wordsim.sweep:Pool",
}
# The models of words that commands and sweep files can make, and the kind of each.
MAKEABLE = {"reading": "reading", "phonotactics": "phonotactics", "ngram": "ngram", "neighbors": "lexical"}


def model_class(kind: object) -> type[Storable]:
    module, name = CLASSES[checks.choice("the kind of model", kind, CLASSES)].split(":")
    found: type[Storable] = getattr(import_module(module), name)
    return found
