"""Which columns hold the spellings, the pronunciations and the stress. Where two could, the user is asked."""

import re
from collections.abc import Collection, Hashable, Iterable
from enum import IntEnum, auto

import pandas as pd

from wordsim.errors import InputError, listing
from wordsim.lexicons import frequencies
from wordsim.phonology import is_arpabet
from wordsim.phonology.detection import could_be_phoneme, looks_transcribed
from wordsim.tables import choices, columns
from wordsim.tables.rows import Clues

# Alone on the first line, any other name could as well be the first word of a list.
_LIST_NAMES = (
    *("word", "words", "spelling", "orthography", "ortho", "wordform", "nonword", "nonwords", "pseudoword"),
    *("pseudowords", "letterstring", "stimulus", "stimuli", "stim", "item", "items"),
)
_SOUND_LIST_NAMES = ("phonemes", "pronunciation", "pron", "phon", "transcription", "ipa", "arpabet", "sampa")
# Columns whose name gives their notation.
COLUMN_NOTATIONS = {name: name for name in ("arpabet", "ipa", "disc", "sampa")} | {
    "phondisc": "disc",
    "phonstrsdisc": "disc",
    "xsampa": "sampa",
}
_PHONEME_NAMES = {
    *_SOUND_LIST_NAMES[1:],
    *COLUMN_NOTATIONS,
    *("pronunciations", "phono", "phonology", "phones", "phoneme", "phonetic", "phonemic", "klattese"),
    *("phonetictranscription", "aussprache", "uitspraak"),
}
# For each role, ranks of names. A lower rank counts only where no column has a higher one.
NAMES = {
    "word": (
        {*_LIST_NAMES, "orth", "string", "target", "wort", "woord", "mot", "palabra"},
        {"headword", "lemma"},
    ),
    "phonemes": ({"phonemes"}, _PHONEME_NAMES),
}
SOUND_NAMES = {"phonemes", *_PHONEME_NAMES}
WHAT = {"word": "spellings", "phonemes": "pronunciations"}
# Generators of stimuli put these beside the words that they were made from.
_RIVAL = re.compile("pseudo|nonword|^match$")
# What a column called "word" holds if it says whether the item is one.
_FLAGS = {
    *(
        "yes",
        "no",
        "y",
        "n",
        "true",
        "false",
        "t",
        "f",
        "ja",
        "nein",
        "nee",
        "nej",
        "oui",
        "non",
        "si",
        "sí",
        "sì",
    ),
    *("word", "nonword", "non-word", "pseudoword", "real", "pseudo", "w", "nw", "pw"),
}
# An item's code, a file's name, or spaced phonemes.
_NO_SPELLING = re.compile(r"[\d_]|\.\w{3}$|^\S{1,3} \S{1,3}( |$)")


class _Fit(IntEnum):
    """How well a column's cells suit a role."""

    NONE = auto()
    BLANK = auto()
    POOR = auto()
    GOOD = auto()


def vocabulary(wanted: Iterable[object]) -> Clues:
    """What to look for in a file. `wanted` are the columns that the user has named."""
    own = {columns.key(name) for name in wanted if isinstance(name, str)}
    names = own.union(*NAMES["word"], SOUND_NAMES, frequencies.NAMES)
    return Clues(
        names, own.union(_LIST_NAMES, _SOUND_LIST_NAMES), SOUND_NAMES, looks_transcribed, could_be_phoneme
    )


def column_for(frame: pd.DataFrame, role: str, taken: Collection[Hashable] = ()) -> Hashable | None:
    """The column of "word" or "phonemes" by its name and contents, if any is besides those `taken`."""
    labels = [label for label in frame.columns.tolist() if label not in taken]
    for names in NAMES[role]:
        found = [label for label in labels if columns.key(label) in names]
        if found and len(labels) == 1:
            return found[0]
        if len(set(found)) < len(found):
            raise InputError(
                f"{columns.source(frame)} has the columns {listing(map(repr, found))}. Rename one"
            )
        fits = {label: _fit(frame, label, role) for label in found}
        if (best := max(fits.values(), default=_Fit.NONE)) == _Fit.NONE:
            continue
        if role == "word":
            fits |= {label: _fit(frame, label, role) for label in labels if _RIVAL.search(columns.key(label))}
        first, *others = (label for label in fits if fits[label] == best)
        if not all(_are_alike(frame, first, other) for other in others) and best != _Fit.BLANK:
            raise InputError(
                f"{columns.source(frame)}: the {WHAT[role]} may be the column "
                f"{' or '.join(map(repr, [first, *others]))}. Name the one that is meant with {role}=, when "
                "reading the file",
                options=[role],
            )
        return first
    return None


def no_column(frame: pd.DataFrame, *roles: str) -> InputError:
    """The error for a table that has none of these roles."""
    labels = [repr(label) for label in frame if not choices.is_choice(label)]
    return InputError(
        f"{columns.source(frame)} has no column of {' or '.join(map(WHAT.__getitem__, roles))} among "
        f"{listing(labels, 20)}. Call it {' or '.join(map(repr, roles))}, or name it with "
        f"{' and '.join(f'{role}=' for role in roles)} when reading the file",
        options=roles,
    )


def _fit(frame: pd.DataFrame, column: Hashable, role: str) -> _Fit:
    sample = columns.sample(frame, column)
    if not sample:
        return _Fit.BLANK
    if all(cell.removesuffix(".0").isdecimal() for cell in sample):
        return _Fit.NONE
    if role == "phonemes":
        return _Fit.GOOD
    different = set(map(str.lower, sample))
    if different <= _FLAGS:
        return _Fit.NONE if len(different) < len(sample) else _Fit.POOR
    unlike = sum(bool(_NO_SPELLING.search(cell)) or is_arpabet([cell]) for cell in sample)
    return _Fit.POOR if 2 * unlike > len(sample) else _Fit.GOOD


def _are_alike(frame: pd.DataFrame, *labels: Hashable) -> bool:
    one, other = (frame[label].astype(str).str.strip().str.lower() for label in labels)
    return bool(one.equals(other))
