"""The measures by which experimenters choose and match words."""

from typing import Any

import pandas as pd

from wordsim.lexicons.bodies import word_classes
from wordsim.lexicons.items import Items, with_results
from wordsim.lexicons.lexicon import as_lexicon
from wordsim.lexicons.neighborhoods import coltheart_n, old20


def measures(lexicon: Items, *, prefix: str = "") -> pd.DataFrame:
    """The lexicon's table, followed by every measure that its spellings and pronunciations allow.

    Spellings give letter_count, body, coltheart_n and old20. Pronunciations give phoneme_count and
    phonological_n. Both together give the other columns of `word_classes`.
    """
    words = as_lexicon(lexicon)
    found: dict[str, Any] = {}
    if words.words is not None:
        found["letter_count"] = words.coded("letters").lengths
        found |= dict(word_classes(words))
        found["coltheart_n"] = coltheart_n(words.words, words.words)
        found["old20"] = old20(words.words, words.words)
    if words.phonemes is not None:
        found["phoneme_count"] = words.coded("phonemes").lengths
        found["phonological_n"] = coltheart_n(words.phonemes, words.phonemes)
    return with_results(words.to_frame(), found, prefix)
