"""From the outputs of whole-word networks to scores and pronunciations."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, ClassVar, Protocol

import numpy as np

from wordsim._core.arrays import Doubles, Flags, Ints, Singles
from wordsim._core.parallel import Result, in_chunks
from wordsim._kernels import decode
from wordsim.errors import listing, warn
from wordsim.networks import FeedForward
from wordsim.phonology import Coded, shown
from wordsim.reading.codings.coding import Responder, ResultColumns, Support, Words
from wordsim.reading.codings.units import SoundUnits, SymbolString, Units, rows_of

# Activations held at once while scoring.
CHUNK_VALUES = 1_000_000


class Member(Protocol):
    """A network between two sets of units."""

    levels: ClassVar[tuple[float, float]]
    recreates_spelling: ClassVar[bool]
    spelling: Units
    sound: SoundUnits
    network: FeedForward

    def outputs(self, inputs: Flags, support: Support | None, rows: slice) -> list[Singles]: ...


class PatternResponder(Responder):
    """Answers from the mean of the sound units' activations, over one or more networks."""

    def __init__(self, members: Sequence[Member]) -> None:
        self._members, self._first = members, members[0]
        self._sound = self._first.sound.pooled([member.sound for member in members])
        # Units that differ by seed cannot be averaged, and stand side by side instead.
        self._abreast = self._sound.units // self._first.sound.units
        self.inventory = self._sound.inventory

    def judge(self, words: Words, jobs: int | None) -> ResultColumns:
        targets = self._targets(words)
        errors, correct = np.full((2, len(words)), np.nan), np.empty(len(words), bool)

        def judge(rows: slice, heard: Singles, spelling_errors: Doubles | float, uncoded: Flags) -> None:
            wanted = rows_of(targets, rows)
            patterns = self._sound.patterns(wanted)
            errors[0, rows], errors[1, rows] = self._errors(heard, patterns), spelling_errors
            correct[rows] = self._sound.correct(heard, wanted) & _stands_out(heard, patterns)
            errors[:, rows][:, uncoded] = np.nan

        self._passes(words, judge, jobs)
        errors[0, targets.lengths == 0] = np.nan
        return {"phonological_error": errors[0], "orthographic_error": errors[1], "correct": correct}

    def read(self, words: Words, n: int, jobs: int | None) -> tuple[Ints, ResultColumns]:
        texts: list[list[str | None]] = [[]] * len(words)

        def read(rows: slice, heard: Singles, _: object, uncoded: Flags) -> Doubles:
            # An output that is the same on every unit favours no sound.
            flat = heard.min(axis=1) == heard.max(axis=1)
            found = self._sound.read(heard, words.spellings[rows], n)
            best = [[()] if mute or not own else own for own, mute in zip(found, flat | uncoded, strict=True)]
            texts[rows] = [list(map(" ".join, own)) for own in best]
            for row in np.flatnonzero(uncoded).tolist():
                texts[rows.start + row] = [None]
            if n == 1:
                return np.empty(0)
            counts, said = list(map(len, best)), list(chain.from_iterable(best))
            errors = self._errors(heard.repeat(counts, axis=0), self._sound.encode(said))
            return np.where(uncoded.repeat(counts), np.nan, errors)

        # A search costs far more than a pass through the network.
        errors = np.concatenate([np.empty(0), *self._passes(words, read, jobs, effort=4 * n)])
        columns: dict[str, Any] = {"phonemes": list(chain.from_iterable(texts))}
        rows = np.arange(len(words)).repeat(list(map(len, texts)))
        return rows, columns if n == 1 else columns | {"phonological_error": errors}

    def garbled(self, words: Words, answers: Iterable[str | None]) -> Collection[str]:
        new = {
            word: answer
            for word, answer in zip(words.spellings, answers, strict=True)
            if answer and word not in words.taught
        }
        return self._first.spelling.garbled(new)

    def _targets(self, words: Words) -> Coded:
        """Each word's phonemes, or none where they have no pattern."""
        targets = words.phonemes
        if reasons := self._sound.uncodable(targets):
            warn(f"some items cannot be coded, and get missing scores: {with_reasons(reasons)}")
            targets = [() if phonemes in reasons else phonemes for phonemes in targets]
        return self._sound.coded(targets, words.items.place)

    def _passes(
        self,
        words: Words,
        use: Callable[[slice, Singles, Doubles | float, Flags], Result],
        jobs: int | None,
        effort: int = 1,
    ) -> list[Result]:
        """Give `use` each chunk's rows, sound outputs and orthographic errors, and which were not coded."""
        first, letters = self._first, self._first.spelling.coded(words.spellings, words.items.place)
        reasons = first.spelling.uncodable(word for word in words.spellings if word not in words.taught)
        uncoded = np.fromiter(map(reasons.__contains__, words.spellings), bool, len(words))
        if reasons:
            warn(
                f"{uncoded.sum():,} of {len(words):,} items cannot be coded, and get missing answers: "
                f'{with_reasons(reasons)}. Only coding="window" reads any spelling'
            )

        def forward(rows: slice) -> Result:
            chunk, heard, spelling_errors = rows_of(letters, rows), [], []
            for member in self._members:
                inputs = member.spelling.patterns(chunk)
                sound, spelling = member.outputs(inputs, words.support, rows)
                heard.append(sound)
                if first.recreates_spelling:
                    spelling_errors.append(_squared_errors(spelling, inputs, first.levels))
            joined = np.hstack(heard) if self._abreast > 1 else _mean(heard)
            return use(rows, joined, _mean(spelling_errors) if spelling_errors else np.nan, uncoded[rows])

        values = effort * len(self._members) * (first.network.inputs + first.network.outputs)
        return in_chunks(forward, len(letters), max(1, CHUNK_VALUES // values), jobs)

    def _errors(self, heard: Singles, targets: Flags) -> Doubles:
        return _squared_errors(heard, targets, self._first.levels) / self._abreast


def with_reasons(reasons: Mapping[SymbolString, str]) -> str:
    return listing((f"{shown(form)} has {reason}" for form, reason in reasons.items()), 20)


def _stands_out(heard: Singles, targets: Flags) -> Flags:
    """Whether the target's units are more active than the others, as they are not in a flat output."""
    above = heard - heard.min(axis=1, keepdims=True)
    on_target = np.einsum("ij,ij->i", above, targets)
    return np.asarray(on_target * targets.shape[1] > above.sum(axis=1) * targets.sum(axis=1))


def _squared_errors(outputs: Singles, targets: Flags, levels: tuple[float, float]) -> Doubles:
    errors = np.empty(len(outputs))
    decode.squared_errors(outputs, targets.view(np.uint8), *levels, errors)
    return errors


def _mean(arrays: Sequence[Any]) -> Any:
    return arrays[0] if len(arrays) == 1 else np.mean(arrays, axis=0)
