"""Phonetic features as input: a model-written table for IPA and ARPAbet, or the user's own."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core.files import FilePath
from wordsim.errors import InputError, listing
from wordsim.lexicons import read_items
from wordsim.phonology.notation import IPA_VOWELS, NON_SYLLABIC, TIES, is_arpabet, to_ipa
from wordsim.tables import columns, numerals

FeatureSource = FilePath | pd.DataFrame | Mapping[str, Mapping[str, Any]]

PHONETIC = "phonetic"
SIGNS = {"+": "1", "-": "-1", "−": "-1", "–": "-1", "": "0", "True": "1", "False": "0"}

_VOWELS = "".join(sorted(IPA_VOWELS))
_STOPS, _FRICATIVES = "pbtdʈɖcɟkɡqɢʔ", "ɸβfvθðszʃʒʂʐɕʑçʝxɣχʁħʕhɦɬɮʍ"
_NASALS, _LIQUIDS, _GLIDES = "mɱnɳɲŋɴ", "lɫɭʎʟrɾɽɹɻʀ", "ʋjwɥɰ"
# The letters and diacritics that have each feature.
HOLDERS = {
    "syllabic": _VOWELS + "\u0329\u030d",
    "sonorant": _VOWELS + _NASALS + _LIQUIDS + _GLIDES,
    "voiced": _VOWELS + _NASALS + _LIQUIDS + _GLIDES + "bdɖɟɡɢβvðzʒʐʑʝɣʁʕɦɮ\u032c",
    "stop": _STOPS,
    "fricative": _FRICATIVES,
    "nasal": _NASALS + "\u0303ⁿ",
    "liquid": _LIQUIDS,
    "glide": _GLIDES,
    "lateral": "lɫɭʎʟɬɮ",
    "rhotic": "rɾɽɹɻʀɚɝ˞",
    "tap": "ɾɽ",
    "trill": "rʀ",
    "sibilant": "szʃʒʂʐɕʑ",
    "labial": "pbɸβfvmɱʋwɥʍ",
    "coronal": "tdʈɖθðszʃʒʂʐɕʑɬɮnɳlɫɭrɾɽɹɻ",
    "dorsal": "cɟkɡqɢçʝxɣχʁɲŋɴʎʟɫʀjwɥɰʍˠ",
    "guttural": "ʔħʕhɦqɢχʁɴʀˤ",
    "dental": "fvɱʋθð\u032a",
    "postalveolar": "ʃʒ",
    "retroflex": "ʈɖʂʐɳɭɽɻ",
    "palatal": "cɟɕʑçʝɲʎjɥʲ",
    "pharyngeal": "ħʕˤ",
    "high": "iyɨʉɯuɪʏʊᵻᵿ",
    "low": "æɐaɶɑɒ",
    "front": "iyɪʏeøɛœæɶ",
    "back": "ɯuʊɤoʌɔɑɒ",
    "round": "yʉuʏʊøɵoœɞɔɶɒᵿwɥʍʷ",
    "tense": "iyɨʉɯueøɘɵɤoa",
    "reduced": "əɚɐᵻᵿ",
    "long": "ːˑ",
    "aspirated": "ʰʱ",
    "ejective": "ʼ",
    "devoiced": "\u0325\u030a",
}
# A diphthong has the features of its first vowel, and these for where it moves.
_MOVES = {"diphthong": _VOWELS} | {f"to_{name}": HOLDERS[name] for name in ("high", "front", "round")}
_SPELLINGS = str.maketrans({"g": "ɡ", ":": "ː", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz"})
_KNOWN = frozenset("".join(HOLDERS.values()))


def phonetic_features(inventory: Iterable[str]) -> pd.DataFrame:
    """The built-in features of IPA or ARPAbet phonemes, one a row, as far as these phonemes have them."""
    symbols = list(inventory)
    sounds = to_ipa(symbols) if is_arpabet(symbols) else symbols
    rows = [_described(sound) for sound in sounds]
    if unknown := [repr(symbol) for symbol, row in zip(symbols, rows, strict=True) if not row]:
        raise InputError(
            f"there are no built-in features for {listing(unknown)}: they cover ARPAbet and common IPA. "
            "Give features= a file or table with one row a phoneme"
        )
    table = pd.DataFrame(rows, pd.Index(symbols, name="symbol"), dtype=int)
    return table.loc[:, table.any()]


def read_features(source: FeatureSource) -> pd.DataFrame:
    """A feature table as numbers. Symbols are its column "symbol", or else its index or its first column.

    Cells hold numbers, or + (1), - (-1) and nothing (0). A column of names becomes one feature for each.
    """
    if isinstance(source, Mapping) and all(isinstance(row, Mapping) for row in source.values()):
        frame = pd.DataFrame(list(source.values()), list(source)).reset_index()
    elif isinstance(source, pd.DataFrame):
        frame = source if pd.api.types.is_numeric_dtype(source.index) else source.reset_index()
    elif isinstance(source, str | os.PathLike):
        frame = read_items(source, header=True)
    else:
        raise InputError(f"features must be {PHONETIC!r}, a file or a table, not {source!r:.60}")
    if frame.shape[1] < 2 or frame.empty or frame.columns.has_duplicates:
        raise InputError(
            f"{columns.source(frame)} needs a column of symbols and then features, each under its own name"
        )
    key = columns.find(frame, ["symbol", "phoneme", "segment"]) or frame.columns[0]
    symbols = pd.Index(columns.texts(frame, key), name="symbol")
    if wrong := np.flatnonzero(symbols.duplicated() | (symbols == "")).tolist():
        raise InputError(
            f"{columns.place(frame, *wrong)}: the symbol {symbols[wrong[0]]!r} is empty or repeated. "
            "Give each symbol one row"
        )
    features: dict[str, NDArray[np.float64]] = {}
    for name in frame.columns.drop([key]):
        cells = frame[name].astype(object).where(frame[name].notna(), "").astype(str).str.strip()
        names = cells[cells != ""]
        if len(names) and not any(cell in SIGNS or numerals.is_number(cell) for cell in names):
            kinds = np.array(columns.lower_case(cells.tolist()))
            features |= {f"{name}={kind}": 1.0 * (kinds == kind) for kind in dict.fromkeys(kinds) if kind}
        else:
            column = cells.replace(SIGNS).to_frame(name)
            column.attrs = frame.attrs
            features[str(name)] = np.nan_to_num(numerals.numbers(column, name))
    return pd.DataFrame(features, symbols)


def as_parameter(source: FeatureSource | None, form: str) -> FeatureSource | None:
    """A table as plain values, so that a model never depends on the file that it came from."""
    if source is None:
        return None
    if isinstance(source, str) and source == PHONETIC:
        if form == "letters":
            raise InputError(
                "letters have no phonetic features. Give features= a table with one row a letter"
            )
        return source
    if isinstance(source, str | os.PathLike) and not os.path.isfile(source):
        raise InputError(f"features must be {PHONETIC!r}, a table or a file, and there is no file {source!r}")
    table: dict[Any, Any] = read_features(source).to_dict("index")
    return table


def input_patterns(source: FeatureSource, inventory: Sequence[str]) -> NDArray[np.float64]:
    """The input for the boundary, which has a unit of its own, and then for each symbol."""
    table = phonetic_features(inventory) if isinstance(source, str) else read_features(source)
    if missing := [repr(symbol) for symbol in inventory if symbol not in table.index]:
        raise InputError(f"the feature table has no row for {listing(missing, 20)}. Add one for each")
    patterns = np.pad(table.loc[list(inventory)].to_numpy(float), ((1, 0), (1, 0)))
    patterns[0, 0] = 1
    return patterns


def _described(sound: str) -> dict[str, bool]:
    """A segment has the features of all its signs, so an affricate is both stop and fricative."""
    signs = "".join(sign if sign in _KNOWN else unicodedata.normalize("NFD", sign) for sign in sound)
    signs = "".join(sign for sign in signs.translate(_SPELLINGS) if sign not in TIES + NON_SYLLABIC)
    if not _KNOWN.issuperset(signs):
        return {}
    vowels = [sign for sign in signs if sign in IPA_VOWELS]
    own = {*vowels[:1], *set(signs) - IPA_VOWELS}
    moves = {name: not set(vowels[1:]).isdisjoint(holders) for name, holders in _MOVES.items()}
    return {name: not own.isdisjoint(holders) for name, holders in HOLDERS.items()} | moves
