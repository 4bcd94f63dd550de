"""What networks, n-grams and averages share: everything that follows from predicting the next symbol."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits
from wordsim.errors import InputError
from wordsim.lexicons import Items, Lexicon, as_lexicon
from wordsim.lexicons import items as tables
from wordsim.models import Gives, Prediction, WordModel, verb
from wordsim.networks import Sequences
from wordsim.phonology.symbols import encode
from wordsim.phonotactics import generation, steps

Reals = NDArray[np.floating[Any]]

COLUMNS = {"phonemes": "phonemes", "letters": "word"}
# Activations are single precision, so anything smaller has been rounded to zero.
LEAST = float(np.finfo(np.float32).tiny)


def bits(probabilities: Reals) -> Reals:
    surprisals: Reals = -np.log2(np.maximum(probabilities, LEAST))
    return surprisals


def written(sequences: Sequence[Sequence[str]], form: str) -> dict[str, Any]:
    """The column that holds these sequences in a table."""
    return {COLUMNS[form]: pd.array(sequences if form == "letters" else list(map(" ".join, sequences)), str)}


def lexicon_of(words: Items, form: str) -> Lexicon:
    """`words` as a lexicon that has this form. A list of strings holds the form itself."""
    lexicon = as_lexicon(words, COLUMNS[checks.choice("form", form, COLUMNS)])
    if form == "phonemes" and lexicon.phonemes is None:
        raise InputError(
            f"the lexicon {lexicon.name!r} has no pronunciations. Give it a column 'phonemes', "
            "or work on its spellings with form='letters'"
        )
    return lexicon


def of_forms(forms: Sequence[Any], form: str, name: str = "forms") -> Lexicon:
    """A lexicon of strings of letters, or of tuples of phonemes."""
    return Lexicon(tuple(forms), name=name) if form == "letters" else Lexicon(None, tuple(forms), name=name)


def symbol_list(name: str, symbols: Iterable[str], form: str) -> tuple[str, ...]:
    """Symbols from a list, or from text in which spaces part phonemes."""
    listed = list(symbols) if isinstance(symbols, Iterable) else [symbols]
    if not all(isinstance(symbol, str) for symbol in listed):
        raise InputError(f"{name} must be text or a list of symbols, not {symbols!r:.60}")
    parts = unicodedata.normalize("NFC", symbols if isinstance(symbols, str) else " ".join(listed)).split()
    return tuple("".join(parts).lower() if form == "letters" else parts)


class Predictor(WordModel):
    """A model of what comes next in a word. Subclasses supply what raises NotImplementedError."""

    default_lexicon = "dutch"

    form: str
    extra_symbols: Sequence[str]
    seed: int

    @property
    def prediction(self) -> Prediction:
        return Prediction(verb="score", column="log_probability")

    @property
    def input_form(self) -> str:
        return self.form

    @property
    def listed_as(self) -> str:
        return COLUMNS[self.form]

    def _predict(self, sequences: Sequences) -> Reals:
        """Each step's activation of every successor."""
        raise NotImplementedError

    def _targets(self, sequences: Sequences) -> tuple[Reals, Reals]:
        """Each step's activation of the true successor, and its probability."""
        raise NotImplementedError

    def _step(self, context: NDArray[Any] | None, symbols: NDArray[np.int32]) -> tuple[NDArray[Any], Reals]:
        """Give many sequences one more symbol. Return their contexts, one a row, and their activations."""
        raise NotImplementedError

    @property
    def inventory_(self) -> tuple[str, ...]:
        """The phonemes or letters that the model knows."""
        return self._inventory(self.lexicon_)

    @property
    def symbols_(self) -> tuple[str, ...]:
        """The boundary and then the inventory. The boundary is "#", doubled where that is a phoneme."""
        boundary = "#"
        while boundary in self.inventory_:
            boundary += "#"
        return (boundary, *self.inventory_)

    @verb(Gives.ITEM_ROWS)
    def score(self, items: Items, *, pronunciations: Items | None = None, prefix: str = "") -> pd.DataFrame:
        """Add each item's length, its natural log probability and its weakest successor's activation.

        Both scores include the end of the word.
        """
        frame, rows, sequences = self._read(items, pronunciations)
        results: dict[str, Any] = {"length": np.diff(sequences.offsets), **self._scores(sequences)}
        if len(rows) < len(frame):
            found = pd.DataFrame(results, index=rows).astype({"length": "Int64"}).reindex(range(len(frame)))
            results = {name: found[name] for name in results}
        return tables.with_results(frame, results, prefix)

    @verb(Gives.ITEM_ROWS)
    def surprisal(
        self, items: Items, *, pronunciations: Items | None = None, prefix: str = ""
    ) -> pd.DataFrame:
        """One row for each symbol of each item, and for its end: position, symbol, activation, and bits."""
        frame, rows, sequences = self._read(items, pronunciations)
        activation, probability = self._targets(sequences)
        results: dict[str, ArrayLike] = {
            "position": steps.positions(sequences) + 1,
            "symbol": np.array(self.symbols_, object)[steps.targets(sequences)],
            "activation": activation.astype(np.float64),
            "surprisal": bits(probability),
        }
        return tables.with_results(frame.iloc[np.repeat(rows, steps.counts(sequences))], results, prefix)

    @verb(Gives.JOINT)
    def successors(self, beginning: str | Sequence[str] = "") -> "pd.Series[float]":
        """The activation of each symbol after the beginning of a word. "#" is the end of the word."""
        if isinstance(beginning, list | tuple) and all(isinstance(symbol, str) for symbol in beginning):
            beginning = ("" if self.form == "letters" else " ").join(beginning)
        if not isinstance(beginning, str):
            raise InputError(f"the beginning of a word must be text such as 's t', not {beginning!r:.60}")
        sequences = self._read([beginning])[2] if beginning.strip() else self._encode([()])
        index = pd.Index(self.symbols_, name="symbol")
        return pd.Series(self._predict(sequences)[-1].astype(np.float64), index, name="activation")

    @verb(Gives.VALUE)
    def loss(self, items: Items, *, pronunciations: Items | None = None) -> float:
        """The mean surprisal of the items in bits a symbol, their ends included."""
        sequences = self._read(items, pronunciations)[2]
        if not len(sequences):
            raise InputError("the loss needs at least one item that can be scored")
        return float(self._surprisals(sequences).mean())

    @verb(Gives.JOINT)
    def generate(
        self,
        count: int = 20,
        *,
        seed: int | None = None,
        min_length: int = 1,
        max_length: int | None = None,
        min_log_probability: float | None = None,
        max_log_probability: float | None = None,
        temperature: float = 1.0,
        exclude: Items | None = None,
    ) -> pd.DataFrame:
        """Draw and score different pseudowords, none in a lexicon that the model learned or in `exclude`.

        The bounds are inclusive. `seed` defaults to the model's, and `max_length` to its longest word.
        A `temperature` above 1 draws improbable forms more often, and leaves the scores as they are.
        """
        checks.whole("count", count, 0, limits.ROWS)
        checks.whole("min_length", min_length, 1, limits.WORD_LENGTH)
        if max_length is None:
            longest = max(int(lexicon.coded(self.form).lengths.max()) for lexicon in self.lexicons_)
            max_length = max(longest, min_length)
        checks.whole("max_length", max_length, min_length, limits.WORD_LENGTH)
        low, high = -math.inf, 0.0
        if min_log_probability is not None:
            low = checks.number("min_log_probability", min_log_probability, high=0)
        if max_log_probability is not None:
            high = checks.number("max_log_probability", max_log_probability, low)
        request = generation.Request(
            count,
            checks.whole("seed", self.seed if seed is None else seed),
            (min_length, max_length),
            (low, high),
            checks.number("temperature", temperature, 0.05, 100),
        )
        taken: set[Sequence[str] | None] = set()
        for words in self.lexicons_ if exclude is None else (*self.lexicons_, exclude):
            taken.update(words.sequences(self.form) if self._knows(words) else self._forms(words)[1])
        forms, scores = generation.generate(self, request, taken)
        return pd.DataFrame(written(forms, self.form) | scores)

    def _scores(self, sequences: Sequences) -> dict[str, Reals]:
        activation, probability = self._targets(sequences)
        first = steps.first_steps(sequences)
        return {
            "log_probability": -math.log(2) * np.add.reduceat(bits(probability), first),
            "min_activation": np.minimum.reduceat(activation, first).astype(np.float64),
        }

    def _surprisals(self, sequences: Sequences) -> Reals:
        return bits(self._targets(sequences)[1])

    def _inventory(self, lexicon: Lexicon) -> tuple[str, ...]:
        symbols = lexicon.alphabet if self.form == "letters" else lexicon.inventory
        return tuple(sorted({*symbols, *self.extra_symbols})) if self.extra_symbols else symbols

    def _knows(self, items: Items) -> TypeGuard[Lexicon]:
        """Whether `items` are a lexicon with the model's form and no other symbols."""
        if not isinstance(items, Lexicon):
            return False
        symbols = items.alphabet if self.form == "letters" else items.inventory
        return bool(symbols) and set(symbols) <= set(self.inventory_)

    def _forms(
        self, items: Items, pronunciations: Items | None = None
    ) -> tuple[pd.DataFrame, Sequence[Sequence[str] | None]]:
        """The items as a table, and the sequence of each, or None where its pronunciation is unknown."""
        frame = tables.as_frame(items, COLUMNS[self.form])
        if self.form == "letters":
            return frame, tables.spellings(frame)
        given = () if pronunciations is None else (lexicon_of(pronunciations, self.form),)
        return frame, tables.pronunciations(frame, self.inventory_, *given, *self.lexicons_)

    def _read(
        self, items: Items, pronunciations: Items | None = None
    ) -> tuple[pd.DataFrame, steps.Integers, Sequences]:
        """The items as a table, the rows that can be scored, and their sequences."""
        if self._knows(items):
            return items.to_frame(), np.arange(len(items)), self._coded(items)
        frame, forms = self._forms(items, pronunciations)
        sequences = self._encode([form or () for form in forms], frame)
        rows = np.flatnonzero(np.diff(sequences.offsets))
        return frame, rows, Sequences(sequences.codes, np.append(0, sequences.offsets[rows + 1]))

    def _coded(self, items: Items) -> Sequences:
        """The sequences of items that must all have one."""
        if self._knows(items):
            return steps.recoded(items.coded(self.form), self.inventory_)
        frame, rows, sequences = self._read(items)
        if len(rows) < len(frame):
            raise InputError(
                f"{len(frame) - len(rows):,} of the {len(frame):,} items have no known pronunciation. "
                "Give their phonemes in a column 'phonemes'"
            )
        return sequences

    def _encode(self, forms: Sequence[Sequence[str]], frame: pd.DataFrame | None = None) -> Sequences:
        return steps.from_coded(encode(forms, self.inventory_, frame))
