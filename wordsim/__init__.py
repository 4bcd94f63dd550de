"""Three classic models of word processing, on compiled loops."""

from importlib import import_module
from typing import TYPE_CHECKING

from wordsim._core.version import VERSION as __version__

if TYPE_CHECKING:
    from wordsim import (
        lexicons,
        models,
        neighbors,
        networks,
        people,
        phonotactics,
        reading,
        report,
        studies,
        sweep,
    )
    from wordsim._core.loading import load
    from wordsim.errors import DivergenceError, InputError, NotFittedError, WordsimWarning
    from wordsim.lexicons import Lexicon, read_items, read_lexicon
    from wordsim.neighbors import LexicalNetwork
    from wordsim.networks import FeedForward, Interactive, Recurrent
    from wordsim.people import compare, tune
    from wordsim.phonotactics import DensityModel, NGramModel, PhonotacticModel, PositionalModel
    from wordsim.reading import ReadingModel
    from wordsim.sweep import Pool, run_sweep

__all__ = [
    "DensityModel",
    "DivergenceError",
    "FeedForward",
    "InputError",
    "Interactive",
    "LexicalNetwork",
    "Lexicon",
    "NGramModel",
    "NotFittedError",
    "PhonotacticModel",
    "Pool",
    "PositionalModel",
    "ReadingModel",
    "Recurrent",
    "WordsimWarning",
    "__version__",
    "compare",
    "lexicons",
    "load",
    "models",
    "neighbors",
    "networks",
    "people",
    "phonotactics",
    "read_items",
    "read_lexicon",
    "reading",
    "report",
    "run_sweep",
    "studies",
    "sweep",
    "tune",
]

# Names load on first use, so that `wordsim --help` does not wait for pandas.
_HOMES = {
    "errors": ("DivergenceError", "InputError", "NotFittedError", "WordsimWarning"),
    "lexicons": ("Lexicon", "read_items", "read_lexicon"),
    "_core.loading": ("load",),
    "neighbors": ("LexicalNetwork",),
    "networks": ("FeedForward", "Interactive", "Recurrent"),
    "phonotactics": ("DensityModel", "NGramModel", "PhonotacticModel", "PositionalModel"),
    "people": ("compare", "tune"),
    "reading": ("ReadingModel",),
    "sweep": ("Pool", "run_sweep"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"wordsim.{home}"), name)
        if name in __all__:
            return import_module(f"wordsim.{name}")
        raise AttributeError(f"module 'wordsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
