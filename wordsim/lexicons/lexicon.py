"""The words that a model learns or knows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles, Ints
from wordsim._core.storage import State, fingerprint, stored_array
from wordsim.errors import InputError
from wordsim.lexicons import entries
from wordsim.lexicons.frequencies import are_past_a_million, doubt_of_scale
from wordsim.phonology import ARPABET, Coded, Pronunciation, encode, syllables
from wordsim.phonology.detection import english_notation
from wordsim.phonology.matching import matched
from wordsim.phonology.notation import NOTATIONS, WITHOUT_ALPHABET
from wordsim.phonology.readings import Readings, with_marks
from wordsim.phonology.symbols import by_number, checked_lengths
from wordsim.phonology.transcriptions import parse
from wordsim.tables import choices, column_state, stored_column

FORMS = ("letters", "phonemes")


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """Rows of spellings, pronunciations and frequencies. Make one with `read_lexicon` or `from_frame`.

    It never changes, and a word may stand in several rows.

    Parameters
    ----------
    words : tuple of str, optional
        The spellings, folded as `wordsim.phonology.fold_spellings` does.
    phonemes : tuple of tuples of str, optional
    frequencies : array, optional
        Occurrences per million.
    name : str
    notes : tuple of str
        How the source was read.
    counts : array, optional
        The frequencies as they were given, where they came as counts.
    notation : str, optional
        That of the phonemes, such as "arpabet" or "ipa".
    stress : tuple of str or None, optional
        For each row, a digit a vowel: 1 for the main stress, 2 for a lesser one and 0 for none.
        None where the source marks none.
    language : str, optional
        A code such as "en".

    Examples
    --------
    >>> table = pd.DataFrame({"word": ["Mint", "table"], "phonemes": ["M IH1 N T", "T EY1 B AH0 L"]})
    >>> lexicon = Lexicon.from_frame(table)
    >>> lexicon.stress, lexicon.monosyllables().words
    (('1', '10'), ('mint',))
    """

    words: tuple[str, ...] | None = None
    phonemes: tuple[Pronunciation, ...] | None = None
    frequencies: Doubles | None = None
    name: str = "lexicon"
    notes: tuple[str, ...] = ()
    counts: Doubles | None = None
    notation: str | None = None
    stress: tuple[str | None, ...] | None = field(default=None, kw_only=True)
    language: str | None = field(default=None, kw_only=True)
    _others: pd.DataFrame | None = field(default=None, kw_only=True)
    # The syllable edges and spaces of the source, on which a conversion to ARPAbet depends.
    _marked: dict[tuple[Pronunciation, str | None], str] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        forms = [form for form in (self.words, self.phonemes) if form is not None]
        parts = (*forms, self.frequencies, self.counts, self.stress, self._others)
        sizes = {len(part) for part in parts if part is not None}
        if not forms or len(sizes) > 1 or 0 in sizes:
            raise InputError(
                "a lexicon needs at least one row, spellings or phonemes, and columns of one length"
            )
        checks.within_limit("the number of rows", len(self), limits.ROWS)
        for form in forms:
            if checked_lengths(form).min() == 0:
                raise InputError("a lexicon cannot hold an empty spelling or pronunciation")
        for name in ("frequencies", "counts"):
            if getattr(self, name) is not None:
                values = np.array(getattr(self, name), np.float64)
                if values.ndim != 1 or not (np.isfinite(values) & (values >= 0)).all():
                    raise InputError(f"a lexicon's {name} must be finite numbers, zero or more")
                values.flags.writeable = False
                object.__setattr__(self, name, values)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, **options: Unpack[entries.Options]) -> "Lexicon":
        """Make a lexicon of a table.

        Parameters
        ----------
        frame : DataFrame
        **options
            Those of `read_lexicon` that do not concern files.

        Returns
        -------
        Lexicon
        """
        return cls(**entries.interpret(frame, options))

    def to_frame(self) -> pd.DataFrame:
        """Give the lexicon as a table, which `from_frame` takes back.

        Returns
        -------
        DataFrame
            `word`, `phonemes`, `frequency` and `stress`, as far as it has them, and then its other columns.
            Where `frequency` could be mistaken, `frequency_per_million` follows, and where the phonemes
            could, `wordsim_notation`.
        """
        own: dict[str, Any] = {}
        if self.words is not None:
            own["word"] = list(self.words)
        if self.phonemes is not None:
            own["phonemes"] = list(map(" ".join, self.phonemes))
        if self.frequencies is not None:
            own["frequency"] = self.frequencies if self.counts is None else self.counts
        if self.stress is not None:
            own["stress"] = list(self.stress)
        frame = pd.DataFrame(own)
        if self._others is not None:
            others = self._others
            # A column that was not chosen may have the name of one that was.
            while clashes := {*own, "frequency_per_million"}.intersection(others.columns):
                others = others.rename(columns={name: _unused(name, others) for name in clashes})
            frame = pd.concat([frame, others], axis=1)
        if self.frequencies is not None and (self.counts is not None or self._is_scale_unclear):
            frame["frequency_per_million"] = self.frequencies.copy()
        unclear = self.notation in ("disc", "sampa", "lexique")
        return choices.recorded(frame, {"notation": str(self.notation)} if unclear else {})

    @cached_property
    def _is_scale_unclear(self) -> bool:
        values = self.frequencies
        return values is not None and bool(doubt_of_scale(values) or are_past_a_million(values))

    def __len__(self) -> int:
        return len(self.words or self.phonemes or ())

    def __repr__(self) -> str:
        parts = [name for name in ("words", "phonemes", "frequencies") if getattr(self, name) is not None]
        return f"<Lexicon {self.name!r}: {len(self):,} rows of {', '.join(parts)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    def __deepcopy__(self, memo: dict[int, Any]) -> "Lexicon":
        # It never changes, so copies of a model can share it.
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.__post_init__()

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that a model can learn from: spellings, phonemes, frequencies and stress."""
        return fingerprint([self.words, self.phonemes, self.frequencies, *filter(None, [self.stress])])

    def matches(self, other: "Lexicon") -> bool:
        """Tell whether a model that learned `other` would go on learning the same from this lexicon.

        Parameters
        ----------
        other : Lexicon
            If it has no stress, as in older model files, this lexicon's stress does not count.

        Returns
        -------
        bool
        """
        return (self if other.stress else replace(self, stress=None)).fingerprint == other.fingerprint

    @cached_property
    def vowels(self) -> tuple[str, ...]:
        """The phonemes of the inventory that carry a syllable, by the lexicon's notation."""
        return syllables.vowels(self.inventory, self.notation)

    @cached_property
    def syllable_counts(self) -> Ints:
        """Each row's number of syllables."""
        counts = syllables.syllable_counts(self.coded("phonemes"), self.vowels)
        counts.flags.writeable = False
        return counts

    def monosyllables(self) -> "Lexicon":
        """Cut the lexicon down to its words of one syllable.

        Returns
        -------
        Lexicon
        """
        if not (single := self.syllable_counts == 1).any():
            raise InputError(f"the lexicon {self.name!r} has no word of one syllable")
        return self.take(single)

    @cached_property
    def inventory(self) -> tuple[str, ...]:
        """The phonemes in use, sorted."""
        return tuple(sorted(set(chain.from_iterable(self.phonemes or ()))))

    @cached_property
    def alphabet(self) -> tuple[str, ...]:
        """The letters in use, sorted."""
        return tuple(sorted(set("".join(self.words or ()))))

    @cached_property
    def lookup(self) -> dict[str, Pronunciation | None]:
        """Each spelling's pronunciation, or None where it has several."""
        found: dict[str, Pronunciation | None] = {}
        for word, phonemes in zip(self.words or (), self.phonemes or (), strict=False):
            if found.setdefault(word, phonemes) != phonemes:
                found[word] = None
        return found

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        """Where each spelling stands."""
        rows: dict[str, list[int]] = {}
        for row, word in enumerate(self.words or ()):
            rows.setdefault(word, []).append(row)
        return rows

    def _stress_of(self, word: str, phonemes: Pronunciation | None) -> str | None:
        """The stress of a spelling with one of its pronunciations, unless its rows differ in that."""
        if self.stress is None or self.phonemes is None:
            return None
        found = {self.stress[row] for row in self._rows.get(word, ()) if self.phonemes[row] == phonemes}
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _coded(self) -> dict[str, Coded]:
        return {}

    def sequences(self, form: str) -> Sequence[Sequence[str]]:
        """Give every row's spelling or pronunciation, or say that the lexicon has none.

        Parameters
        ----------
        form : {"letters", "phonemes"}

        Returns
        -------
        tuple of str, or tuple of tuples of str
        """
        letters = checks.choice("form", form, FORMS) == "letters"
        found = self.words if letters else self.phonemes
        if found is None:
            what, column = ("spellings", "word") if letters else ("pronunciations", "phonemes")
            raise InputError(
                f"the lexicon {self.name!r} has no {what}. Give it a column {column!r}, "
                f"or name that column with the option {column}=",
                options=[column],
            )
        return found

    def coded(self, form: str) -> Coded:
        """Code every row's letters or phonemes as positions in the alphabet or the inventory.

        Parameters
        ----------
        form : {"letters", "phonemes"}

        Returns
        -------
        Coded
        """
        sequences = self.sequences(form)
        if form not in self._coded:
            coded = encode(sequences, self.alphabet if form == "letters" else self.inventory)
            coded.codes.flags.writeable = coded.offsets.flags.writeable = False
            self._coded[form] = coded
        return self._coded[form]

    def take(self, rows: ArrayLike) -> "Lexicon":
        """Pick rows.

        Parameters
        ----------
        rows : array of int or bool
            Positions, which may repeat, or a mask.

        Returns
        -------
        Lexicon
        """
        try:
            chosen = np.arange(len(self))[np.asarray(rows) if np.size(rows) else slice(0)].ravel()
        except IndexError as error:
            raise InputError(f"rows must be positions or a mask for {len(self):,} rows ({error})") from None
        positions = chosen.tolist()
        return replace(
            self,
            words=self.words and tuple(map(self.words.__getitem__, positions)),
            phonemes=self.phonemes and tuple(map(self.phonemes.__getitem__, positions)),
            frequencies=None if self.frequencies is None else self.frequencies[chosen],
            counts=None if self.counts is None else self.counts[chosen],
            stress=self.stress and tuple(map(self.stress.__getitem__, positions)),
            _others=None if self._others is None else self._others.iloc[chosen].reset_index(drop=True),
        )

    def to_arpabet(self) -> "Lexicon":
        """Convert an English lexicon from IPA, DISC or SAMPA, as items are converted for a model in ARPAbet.

        Returns
        -------
        Lexicon
        """
        texts = list(map(" ".join, self.sequences("phonemes")))
        found = matched(self._readings(range(len(self)), True), frozenset(ARPABET))
        if found.problems:
            raise found.refusal(texts, by_number, f"The lexicon {self.name!r} was not converted")
        phonemes, stress = found.unmarked()
        return replace(
            self,
            phonemes=tuple(phonemes),
            stress=self.stress and tuple(stress),
            notation="arpabet",
            notes=(*self.notes, "Phonemes were converted to ARPAbet."),
            _marked={},
        )

    def _readings(self, rows: Sequence[int], is_english: bool) -> Readings:
        """Some rows as the parser of transcriptions gave them."""
        phonemes, vowels = self.phonemes or (), frozenset(self.vowels)
        entries = [(phonemes[row], self.stress[row] if self.stress else None) for row in rows]
        notation = self.notation or "spaced"
        if is_english and notation in WITHOUT_ALPHABET:
            texts = list(map(("" if notation == "characters" else " ").join, phonemes))
            return parse([texts[row] for row in rows], english_notation(texts))
        marked = [self._marked.get(entry) or with_marks(*entry, vowels) for entry in entries]
        return Readings(notation, list(range(len(marked))), marked)

    def to_state(self) -> State:
        """Give the lexicon as a model file stores it.

        Returns
        -------
        dict
            JSON values and numeric arrays.
        """
        others = () if self._others is None else self._others.items()
        return {
            "name": self.name,
            "notes": list(self.notes),
            "words": self.words and list(self.words),
            "phonemes": self.phonemes and list(map(" ".join, self.phonemes)),
            "frequencies": self.frequencies,
            "counts": self.counts,
            "notation": self.notation,
            "stress": self.stress and list(self.stress),
            "language": self.language,
            "columns": [column_state(name, column) for name, column in others],
        }

    @classmethod
    def from_state(cls, state: "State | Lexicon") -> "Lexicon":
        """Make a lexicon of what `to_state` gave.

        Parameters
        ----------
        state : dict or Lexicon
            A lexicon comes back as it is, so that a pool's members can share one.

        Returns
        -------
        Lexicon
        """
        if isinstance(state, Lexicon):
            return state
        for name in ("notes", "words", "phonemes"):
            if state[name] is not None and not _is_list_of_text(state[name]):
                raise InputError(f"the lexicon's {name} are not a list of strings")
        frequencies, counts = (
            None if state[name] is None else stored_array(state, name, np.float64, [None])
            for name in ("frequencies", "counts")
        )
        stress = state.get("stress")
        if any(str(pattern).strip("012") for pattern in set(stress or ()) - {None}):
            raise InputError("the lexicon's stress is not a list of digits")
        # Format 1 has the language only in a note.
        noted = re.search(r"wordfreq's for the language '(\w+)'", " ".join(state["notes"]))
        others = [stored_column(column) for column in state["columns"]]
        return cls(
            state["words"] and tuple(state["words"]),
            state["phonemes"] and tuple(map(tuple, map(str.split, state["phonemes"]))),
            frequencies,
            str(state["name"]),
            tuple(state["notes"]),
            counts,
            state["notation"] and checks.choice("notation", state["notation"], NOTATIONS),
            stress=stress and tuple(stress),
            language=state.get("language", noted and noted[1]),
            _others=pd.concat(others, axis=1) if others else None,
        )


def _is_list_of_text(value: object) -> bool:
    return type(value) is list and set(map(type, value)) <= {str}


def _unused(name: str, frame: pd.DataFrame) -> str:
    renamed = f"source_{name}"
    return _unused(renamed, frame) if renamed in frame.columns else renamed
