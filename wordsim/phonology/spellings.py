"""The one way in which spellings are folded before they are compared."""

import re
import unicodedata
from collections.abc import Iterable

# Joiners are left inside a word, where Persian and the Indic scripts spell with them.
_NEVER_SPELLED = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_EDGES = re.compile(r"^[\s\u200c\u200d]+|[\s\u200c\u200d]+$")
# Pronouncing dictionaries number a word's further entries.
_VARIANT = re.compile(r"(?<=\S)\(\d+\)\s*$")
# In these languages, the capital I has no dot in lower case.
_DOTLESS_I = ("tr", "az")


def fold_spellings(words: Iterable[str], language: str | None = None) -> list[str]:
    """Write spellings as a lexicon keeps them: lower case, NFC, with no invisible signs or variant number.

    Parameters
    ----------
    words : iterable of str
    language : str, optional
        A code such as "tr". It matters only for Turkish and Azerbaijani capitals.

    Returns
    -------
    list of str

    Examples
    --------
    >>> fold_spellings([" CAT", "Don’t"]), fold_spellings(["KIZ"], "tr")
    (['cat', "don't"], ['kız'])
    """
    dotless = language in _DOTLESS_I
    words = [_VARIANT.sub("", word) if ")" in word else word for word in words]
    return [
        word.strip().lower() if word.isascii() and not dotless else _folded(word, dotless) for word in words
    ]


def _folded(word: str, dotless: bool) -> str:
    word = unicodedata.normalize("NFC", _EDGES.sub("", _NEVER_SPELLED.sub("", word)))
    word = word.replace("İ", "i").replace("I", "ı" if dotless else "i").replace("’", "'").replace("\xa0", " ")
    return unicodedata.normalize("NFC", word.lower())
