"""Which columns hold the spellings, the pronunciations and the stress. Where two could, the user is asked."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping

import pandas as pd

from wordsim.errors import InputError, listing
from wordsim.lexicons import frequencies
from wordsim.phonology import is_arpabet
from wordsim.phonology.detection import looks_transcribed
from wordsim.tables import choices, columns, numerals
from wordsim.tables.rows import Vocabulary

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
_PHONEME_NAMES = (
    *("pronunciation", "pronunciations", "pron", "phon", "phono", "phonology", "phones", "transcription"),
    *(
        "phoneme",
        "phonetic",
        "phonemic",
        "phonetictranscription",
        "aussprache",
        "uitspraak",
        *COLUMN_NOTATIONS,
    ),
)
# For each role, ranks of names. A lower rank counts only where no column has a higher one.
NAMES = {
    "word": (
        {*_LIST_NAMES, "orth", "string", "target", "wort", "woord", "mot", "palabra"},
        {"headword", "lemma"},
    ),
    "phonemes": ({"phonemes"}, {*_PHONEME_NAMES}),
}
WHAT = {"word": "spellings", "phonemes": "pronunciations"}
# Generators of stimuli put these beside the words that they were made from.
_RIVAL = re.compile("pseudo|nonword|^match$")
_FLAGS = frozenset(
    {"yes", "no", "y", "n", "true", "false", "word", "nonword", "pseudoword", "non-word", "w", "nw"}
)


def vocabulary(wanted: Iterable[object]) -> Vocabulary:
    """What to look for in a file. `wanted` are the columns that the user has named."""
    own = {columns.key(name) for name in wanted if isinstance(name, str)}
    sounds = set().union(*NAMES["phonemes"])
    names = own.union(*NAMES["word"], sounds, frequencies.NAMES)
    return Vocabulary(names, own.union(_LIST_NAMES, _SOUND_LIST_NAMES), sounds, looks_transcribed)


def column_for(frame: pd.DataFrame, role: str, taken: Collection[Hashable] = ()) -> Hashable | None:
    """The column of "word" or "phonemes" by its name and contents, if any is besides those `taken`."""
    labels = [label for label in frame.columns.tolist() if label not in taken]
    for names in NAMES[role]:
        found = [label for label in labels if columns.key(label) in names]
        if len(labels) == 1 or not found:
            if found:
                return found[0]
            continue
        if len(set(found)) < len(found):
            columns.find(frame, map(columns.key, found))
        rivals = [label for label in labels if label not in found and _RIVAL.search(columns.key(label))]
        fitness = {
            label: _fitness(columns.sample(frame, label), role) for label in found + rivals * (role == "word")
        }
        if (best := max(map(fitness.__getitem__, found))) == 0:
            continue
        found = [label for label in fitness if fitness[label] == best]
        cells = (
            [frame[label].astype(str).str.strip().str.lower() for label in found] if len(found) > 1 else []
        )
        if best > 1 and not all(cells[0].equals(other) for other in cells[1:]):
            raise InputError(
                f"{columns.source(frame)}: the {WHAT[role]} may be the column "
                f"{' or '.join(map(repr, found))}. Name the one that is meant with {role}=, when reading "
                "the file",
                options=[role],
            )
        return found[0]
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


def name_columns(frame: pd.DataFrame, given: Mapping[str, object]) -> list[str]:
    """Labels for a table without a header, by the numbers `given` and by what the columns hold."""
    labels = frame.columns.tolist()
    samples = [columns.sample(frame, label, 1000) for label in labels]
    roles = {
        labels.index(str(columns.named(frame, number))): role
        for role, number in given.items()
        if str(number).isdecimal()
    }

    def assign(role: str, places: list[int]) -> list[int]:
        places = [place for place in places if place not in roles]
        if places and role not in roles.values():
            roles[places[0]] = role
        return places if given.get(role) is None else []

    numeric, transcribed = (
        [sum(map(test, sample)) / max(len(sample), 1) for sample in samples]
        for test in (numerals.is_number, looks_transcribed)
    )
    texts = [place for place, sample in enumerate(samples) if sample and numeric[place] <= 0.5]
    # Few of a column's unspaced transcriptions need have a telling sign, if spellings stand beside them.
    sounds = [place for place in reversed(texts) if transcribed[place] >= 0.25]
    # A first column must do more, unless the rest of it is single symbols, as in a table of onsets.
    if (
        texts
        and transcribed[texts[0]] < 0.5
        and any(len(cell) > 2 and " " not in cell for cell in samples[texts[0]])
    ):
        sounds = [place for place in sounds if place != texts[0]]
    assign("phonemes", sorted(sounds, key=lambda place: -transcribed[place]))
    varied = [
        place for place in texts if place not in roles and 2 * len(set(samples[place])) > len(samples[place])
    ]
    if len(found := assign("word", varied or texts)) > 1:
        raise InputError(
            f"{columns.source(frame)} has no header, and its spellings may be column "
            f"{' or '.join(str(place + 1) for place in found)}. Give the columns' numbers with word= and "
            "phonemes=",
            options=["word", "phonemes"],
        )
    forms = [place for place, role in roles.items() if role in NAMES]
    counts = []
    for place in (place for place, share in enumerate(numeric) if share > 0.5):
        values = pd.to_numeric(pd.Series(samples[place]), errors="coerce")
        # Aligners' dictionaries put probabilities between a word and its phonemes.
        if (
            forms
            and min(forms) < place < max(forms)
            and values.max() <= (9 if "." in "".join(samples[place]) else 1)
        ):
            labels[place] = f"probability_{place + 1}"
        elif not (values.is_monotonic_increasing and values.is_unique and (place == 0 or len(values) > 9)):
            counts.append(place)
    # Of several columns of numbers none is chosen, and a lexicon's reader then asks.
    assign("frequency", counts if len(counts) == 1 else [])
    return [roles.get(place, label) for place, label in enumerate(labels)]


def _fitness(sample: list[str], role: str) -> int:
    """How well cells suit a role: 0 for numbers or yes and no, 1 for blanks, 2 for codes, and else 3."""
    if not sample:
        return 1
    if all(re.fullmatch(r"\d+(\.0)?", cell) for cell in sample):
        return 0
    if role == "phonemes":
        return 3
    different = set(map(str.lower, sample))
    if different <= _FLAGS and len(different) < len(sample):
        return 0
    unlike = sum(
        bool(re.search(r"[\d_]|\.\w{3}$|^\S{1,3} \S{1,3}( |$)", cell)) or is_arpabet([cell])
        for cell in sample
    )
    return 2 if different <= _FLAGS or 2 * unlike > len(sample) else 3
