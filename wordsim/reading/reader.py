"""What every reader can answer, whether it is one network or the average of several."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim._core.arrays import Flags, Ints
from wordsim._core.parallel import checkpoint
from wordsim.errors import InputError, collected_warnings, listing, warn
from wordsim.lexicons import Items, Lexicon, ResolvedItems, as_lexicon
from wordsim.models import Gives, Prediction, WordModel, verb
from wordsim.phonology import Pronunciation, shown
from wordsim.reading.codings.coding import Responder, Words
from wordsim.reading.vocabulary import Vocabulary

MOST_PRONUNCIATIONS = 1_000
ERROR_KINDS = ("correct", "regularisation", "another word", "wrong stress", "other")


class Reader(WordModel):
    """Scores and pronounces items. A subclass supplies the members that raise NotImplementedError."""

    default_lexicon = "english"

    @property
    def _responder(self) -> Responder:
        raise NotImplementedError

    @property
    def _vocabulary(self) -> Vocabulary:
        raise NotImplementedError

    @property
    def _epochs_done(self) -> int:
        raise NotImplementedError

    @property
    def _support(self) -> float:
        """The semantic support that is left."""
        raise NotImplementedError

    @property
    def phonemes_(self) -> tuple[str, ...]:
        return self._responder.inventory

    @property
    def prediction(self) -> Prediction:
        return Prediction(
            verb="score", column="phonological_error", log=self._responder.log_error, naming=True
        )

    @verb(Gives.ITEM_ROWS)
    def score(
        self,
        items: Items,
        *,
        pronunciations: Items | None = None,
        target: str | None = None,
        prefix: str = "",
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Measure how far the reader's output is from each item's pronunciation.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
            An item without phonemes takes them from `pronunciations`, or else from the words taught. One
            whose phonemes differ from those taught is named in a warning.
        pronunciations : Lexicon or DataFrame, optional
            A dictionary in which to look items up.
        target : str, optional
            A column of rival pronunciations to score against instead, such as "regularized".
        prefix : str
            Goes before the name of each result.
        jobs : int, optional
            The number of threads. The default is one for each core.

        Returns
        -------
        DataFrame
            The items, with `target` (the phonemes scored), `trained` (whether the reader has been taught
            this spelling with those phonemes), `phonological_error`, `orthographic_error` and `correct`.
            Scores are missing for an item that has no pronunciation, or that cannot be coded. The window
            reader adds `stress_correct` and `surprisal`.

        Examples
        --------
        >>> import wordsim as ws
        >>> reader = ws.ReadingModel().fit(ws.lexicons.english(), epochs=60)
        >>> mint, pint = reader.score(["mint", "pint"])["phonological_error"]
        >>> mint < pint
        True
        """
        words = self._with_targets(items, pronunciations) if target is None else self._rivals(items, target)
        trained = self._trained(words, name_others=target is None)
        scores = self._responder.judge(words, jobs)
        missing = np.isnan(np.asarray(scores["phonological_error"]))
        results: dict[str, Any] = {
            "target": [" ".join(phonemes) or None for phonemes in words.phonemes],
            "trained": trained,
            **scores,
            "correct": pd.arrays.BooleanArray(np.asarray(scores["correct"], bool), missing),
        }
        return words.items.with_results(results, prefix)

    @verb(Gives.VALUE)
    def loss(self, items: Items, *, pronunciations: Items | None = None) -> float:
        """Give the mean phonological error of the items that have one.

        Parameters
        ----------
        items, pronunciations
            As for `score`.

        Returns
        -------
        float
        """
        words = self._with_targets(items, pronunciations)
        self._trained(words)
        errors = self._responder.phonological_errors(words)
        if np.isnan(errors).all():
            raise InputError("the loss needs at least one item with a pronunciation")
        return float(np.nanmean(errors))

    @verb(Gives.ITEM_ROWS)
    def pronounce(
        self, items: Items, n: int = 1, *, prefix: str = "", jobs: int | None = None
    ) -> pd.DataFrame:
        """Read items aloud.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
        n : int
            How many pronunciations to give for each item, the best first.
        prefix, jobs
            As for `score`.

        Returns
        -------
        DataFrame
            The items, with `phonemes`, and under the window coding their `stress`. With `n` above 1 there is
            a row for each pronunciation, with its `rank`, its `phonological_error` and, under the window
            coding, its `probability`. The phonemes are empty if the reader says nothing. They are missing
            for an item that cannot be coded, or that onset-vowel-coda garbles; a warning names those.

        Examples
        --------
        >>> import wordsim as ws
        >>> reader = ws.ReadingModel(coding="onset-vowel-coda").fit(ws.lexicons.english(), epochs=30)
        >>> reader.pronounce(["bint", "sprake"])["phonemes"].tolist()
        ['B IH N T', 'S P R EY K']
        """
        checks.whole("n", n, 1, MOST_PRONUNCIATIONS)
        words = self._without_targets(items)
        checks.within_limit("the number of pronunciations", n * len(words), limits.ROWS)
        # A clash of columns is refused before the search, and not after it.
        words.items.take(np.arange(0)).with_results({"phonemes": []}, prefix)
        rows, readings = self._responder.read(words, n, jobs)
        table = pd.DataFrame(readings)
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
        best = np.asarray(readings["phonemes"], object)[ranks == 1]
        if garbled := self._garbled(words, best, "get missing answers"):
            withheld = np.array([word in garbled for word in words.spellings])[rows]
            table.loc[withheld] = None
            kept = ~withheld | (ranks == 1)
            table, rows, ranks = table[kept], rows[kept], ranks[kept]
        if n == 1:
            return words.items.with_results(dict(table), prefix)
        said = {name: table[name] for name in ("phonemes", "stress") if name in table}
        ranked = words.items.take(rows).with_results(said | {"rank": ranks} | dict(table), prefix)
        return ranked.reset_index(drop=True)

    @verb(Gives.ITEM_ROWS)
    def errors(
        self,
        items: Items,
        *,
        pronunciations: Items | None = None,
        accepted: str | None = None,
        prefix: str = "",
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Read items aloud, and sort the responses as a clinician would.

        Parameters
        ----------
        items, pronunciations
            As for `score`.
        accepted : str, optional
            A column of further right answers, with "|" between them.
        prefix, jobs
            As for `score`.

        Returns
        -------
        DataFrame
            The items, with `response`, under the window coding `response_stress`, and `error`. That is the
            first to fit of "correct", "wrong stress" (the main stress is on another vowel), "regularisation"
            (each part of the spelling is read as in some other words), "another word" and "other". It is
            missing for an item that has no pronunciation, or that cannot be coded.

        Examples
        --------
        >>> import wordsim as ws
        >>> beginner = ws.ReadingModel(coding="onset-vowel-coda").fit(ws.lexicons.english(), epochs=20)
        >>> beginner.errors(["mint", "pint"])
           word  response           error
        0  mint  M IH N T         correct
        1  pint  P IH N T  regularisation
        """
        words = self._with_targets(items, pronunciations)
        self._trained(words)
        results = self._sorted_responses(words, accepted, jobs)
        misread = zip(results["response"], results["error"], strict=True)
        self._garbled(words, [None if kind == "correct" else said for said, kind in misread], "are misread")
        return words.items.with_results(results, prefix)

    def _garbled(self, words: Words, answers: Iterable[str | None], outcome: str) -> Collection[str]:
        """The spellings whose answers are no possible reading. A warning names them, with the `outcome`."""
        if garbled := dict.fromkeys(self._responder.garbled(words, answers)):
            warn(
                f"some items {outcome}, since few training words have their letters in that order, "
                f"and the sounds came out garbled: {listing(map(shown, garbled), 20)}"
            )
        return garbled

    def _sorted_responses(self, words: Words, accepted: str | None, jobs: int | None) -> dict[str, Any]:
        others = (
            [[]] * len(words) if accepted is None else words.items.pronunciations_in(accepted, self.phonemes_)
        )
        said: dict[str, Any] = self._responder.read(words, 1, jobs)[1]
        stress = said.get("stress", [None] * len(words))
        kinds: list[str | None] = []
        for word, target, also, response, wanted, given in zip(
            words.spellings, words.phonemes, others, said["phonemes"], words.stress, stress, strict=True
        ):
            if not isinstance(response, str) or not (target or also):
                kinds.append(None)
            elif (phonemes := tuple(response.split())) == target:
                kinds.append("wrong stress" if _main_stress_differs(wanted, given) else "correct")
            else:
                kinds.append("correct" if phonemes in also else self._misreading(word, phonemes))
        stressed = {"response_stress": stress} if "stress" in said else {}
        return {"response": said["phonemes"], **stressed, "error": kinds}

    def _misreading(self, word: str, response: Pronunciation) -> str:
        checkpoint()
        if self._vocabulary.part_readings.allow(word, response):
            return "regularisation"
        return "another word" if response in self._vocabulary.sounds else "other"

    def _trained(self, words: Words, name_others: bool = True) -> Flags:
        """Which words have been taught, with these same phonemes."""
        vocabulary = self._vocabulary
        entries, differs = vocabulary.entries(words, self._epochs_done)
        if name_others and differs.any():
            named = dict.fromkeys(
                f"{shown(words.spellings[row])} as {shown(words.phonemes[row])}, "
                f"taught as {shown(vocabulary.phonemes[entries[row]])}"
                for row in np.flatnonzero(differs).tolist()
            )
            warn(
                f"{differs.sum():,} of {len(words):,} items have other phonemes than the reader was taught, "
                f"so that reading them as taught counts as an error, and they are not marked as trained: "
                f"{listing((f'({text})' for text in named), 20)}. "
                "Leave their phonemes blank to use those taught"
            )
        return (entries >= 0) & ~differs

    def _without_targets(self, items: Items) -> Words:
        resolved = self._resolve(items)
        return self._words(resolved, [()] * len(resolved), [None] * len(resolved))

    def _with_targets(self, items: Items, pronunciations: Items | None = None) -> Words:
        """Each item's own phonemes, or those in `pronunciations`, or those that it was taught."""
        sources = self.lexicons_ if pronunciations is None else (as_lexicon(pronunciations), *self.lexicons_)
        require_both_forms(sources[0])
        resolved = self._resolve(items)
        targets = [found or () for found in resolved.pronunciations(self.phonemes_, *sources)]
        stress: list[str | None] = [None] * len(resolved)
        if self._responder.says_stress:
            # Items without a pronunciation have just been named.
            with collected_warnings():
                stress = resolved.stress(self.phonemes_, *sources)
        return self._words(resolved, targets, stress)

    def _to_learn(self, items: Items, pronunciations: Items | None = None) -> Words:
        words = self._with_targets(items, pronunciations)
        if missing := [word for word, said in zip(words.spellings, words.phonemes, strict=True) if not said]:
            raise InputError(f"give the phonemes of {listing(map(shown, missing))} in a column 'phonemes'")
        return words

    def _rivals(self, items: Items, column: str) -> Words:
        resolved = self._resolve(items)
        readings = resolved.pronunciations_in(column, self.phonemes_)
        if several := [row for row, found in enumerate(readings) if len(found) > 1]:
            raise InputError(f"{resolved.place(*several)}: a target in {column!r} must be one pronunciation")
        return self._words(
            resolved, [found[0] if found else () for found in readings], [None] * len(resolved)
        )

    def _words(self, items: ResolvedItems, phonemes: list[Pronunciation], stress: list[str | None]) -> Words:
        words = Words(items, items.spellings, phonemes, stress, taught=self._vocabulary)
        if not self._support:
            return words
        entries: Ints = self._vocabulary.entries(words, self._epochs_done)[0]
        return replace(words, support=self._vocabulary.meanings(entries, self._support))


def require_both_forms(lexicon: Lexicon) -> None:
    for form in ("letters", "phonemes"):
        lexicon.sequences(form)


def _main_stress_differs(wanted: object, given: object) -> bool:
    """A word of one syllable, or one whose stress is not known, cannot be stressed wrongly."""
    if not isinstance(wanted, str) or not isinstance(given, str) or len(wanted) < 2 or "1" not in wanted:
        return False
    return not any(ours == theirs == "1" for ours, theirs in zip(wanted, given, strict=False))
