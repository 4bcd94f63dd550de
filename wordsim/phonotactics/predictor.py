"""What networks, n-grams and averages share: everything that follows from predicting the next symbol."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordsim._core import checks, limits
from wordsim._core.arrays import Floats, Ints, Ints32
from wordsim.errors import InputError, collected_warnings, warn
from wordsim.lexicons import Items, Lexicon, ResolvedItems, resolve_items
from wordsim.models import Gives, Prediction, verb
from wordsim.networks import Sequences
from wordsim.phonology import fold_spellings
from wordsim.phonotactics import generation, matching, steps
from wordsim.phonotactics.forms import Form, as_column, merged, vowel_mask
from wordsim.phonotactics.real_words import RealWords
from wordsim.phonotactics.scorer import Scorer

# Activations are single precision, so anything smaller has been rounded to zero.
LEAST = float(np.finfo(np.float32).tiny)


def bits(probabilities: Floats) -> Floats:
    surprisals: Floats = -np.log2(np.maximum(probabilities, LEAST))
    return surprisals


class Predictor(Scorer):
    """A model of what comes next in a word: a network, an n-gram, or an average of them."""

    @property
    def prediction(self) -> Prediction:
        return Prediction(verb="score", column="log_probability")

    def _predict(self, sequences: Sequences) -> Floats:
        """Each step's activation of every successor."""
        raise NotImplementedError

    def _targets(self, sequences: Sequences) -> tuple[Floats, Floats]:
        """Each step's activation of the true successor, and its probability."""
        raise NotImplementedError

    def _step(self, context: NDArray[Any] | None, symbols: Ints32) -> tuple[NDArray[Any], Floats]:
        """Give many sequences one more symbol. Return their contexts, one a row, and their activations."""
        raise NotImplementedError

    @property
    def _context_width(self) -> int:
        raise NotImplementedError

    @property
    def symbols_(self) -> tuple[str, ...]:
        """The boundary and then the inventory. The boundary is "#", doubled where that is a phoneme."""
        boundary = "#"
        while boundary in self.inventory_:
            boundary += "#"
        return (boundary, *self.inventory_)

    @verb(Gives.ITEM_ROWS)
    def surprisal(
        self, items: Items, *, pronunciations: Items | None = None, prefix: str = ""
    ) -> pd.DataFrame:
        """Say how unexpected each symbol of each item is.

        Parameters
        ----------
        items, pronunciations, prefix
            As for `score`.

        Returns
        -------
        DataFrame
            A row for each symbol of each item, and for its end: the item's columns, `position` (from 1),
            `symbol`, its `activation`, and its `surprisal` in bits.

        Examples
        --------
        >>> import wordsim as ws
        >>> ws.NGramModel().fit(ws.lexicons.english()).surprisal(["K AE T"])["symbol"].tolist()
        ['K', 'AE', 'T', '#']
        """
        by_step, sequences = self._read_steps(items, pronunciations)
        activation, probability = self._targets(sequences)
        results: dict[str, ArrayLike] = {
            "position": steps.positions(sequences) + 1,
            "symbol": np.array(self.symbols_, object)[steps.targets(sequences)],
            "activation": activation.astype(np.float64),
            "surprisal": bits(probability),
        }
        return by_step.with_results(results, prefix)

    @verb(Gives.JOINT)
    def successors(self, beginning: str | Sequence[str] = "") -> "pd.Series[float]":
        """Predict what follows the beginning of a word.

        Parameters
        ----------
        beginning : str or list of str
            Spaced phonemes or letters, such as "s t". By default, nothing.

        Returns
        -------
        Series
            The activation of each symbol. "#" is the end of the word.

        Examples
        --------
        >>> import wordsim as ws
        >>> ws.NGramModel(form="letters").fit(ws.lexicons.english()).successors("q").idxmax()
        'u'
        """
        if isinstance(beginning, list | tuple) and all(isinstance(symbol, str) for symbol in beginning):
            beginning = ("" if self.form == "letters" else " ").join(beginning)
        if not isinstance(beginning, str):
            raise InputError(f"the beginning of a word must be text such as 's t', not {beginning!r:.60}")
        nothing = Sequences(np.zeros(0, np.int32), np.zeros(2, np.int64))
        sequences = self._coded([beginning]) if beginning.strip() else nothing
        index = pd.Index(self.symbols_, name="symbol")
        return pd.Series(self._predict(sequences)[-1].astype(np.float64), index, name="activation")

    @verb(Gives.VALUE)
    def loss(self, items: Items, *, pronunciations: Items | None = None) -> float:
        """Measure how well the model predicts some words.

        Parameters
        ----------
        items, pronunciations
            As for `score`.

        Returns
        -------
        float
            The mean surprisal in bits a symbol, the ends of the words included.
        """
        sequences = self._read(items, pronunciations)[1]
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
        """Draw different pseudowords, with the model's own odds.

        None is in a lexicon that the model learned. Where the lexicon's language is known, none is a
        spelling that wordfreq knows or, in English and Dutch, a pronunciation in a larger dictionary. In
        English that goes for regular inflections too.

        Parameters
        ----------
        count : int
            How many. Asking for more only adds to the end of the list.
        seed : int, optional
            The default is the model's.
        min_length, max_length : int
            Inclusive bounds. By default the greatest is that of the longest word learned.
        min_log_probability, max_log_probability : float, optional
            Inclusive bounds.
        temperature : float
            Above 1, improbable forms are drawn more often. The scores stay as they are.
        exclude : list of str, DataFrame or Lexicon, optional
            More forms to leave out.

        Returns
        -------
        DataFrame
            The pseudowords, as `phonemes` or as `word`, with the columns of `score`.

        Examples
        --------
        >>> import wordsim as ws
        >>> model = ws.NGramModel().fit(ws.lexicons.dutch())
        >>> model.generate(3, min_length=4, max_length=4)["length"].tolist()
        [4, 4, 4]
        """
        checks.whole("min_length", min_length, 1, limits.WORD_LENGTH)
        if max_length is None:
            longest = max(int(lexicon.coded(self.form).lengths.max()) for lexicon in self.lexicons_)
            max_length = max(longest, min_length)
        low, high = -math.inf, 0.0
        if min_log_probability is not None:
            low = checks.number("min_log_probability", min_log_probability, high=0)
        if max_log_probability is not None:
            high = checks.number("max_log_probability", max_log_probability, low)
        quota = generation.Quota(
            count=checks.whole("count", count, 0, limits.ROWS),
            seed=checks.whole("seed", self.seed if seed is None else seed),
            shortest=min_length,
            longest=checks.whole("max_length", max_length, min_length, limits.WORD_LENGTH),
            least_log_probability=low,
            most_log_probability=high,
            temperature=checks.number("temperature", temperature, 0.05, 100),
        )
        forms, scores = generation.generate(self._source(exclude), quota)
        return pd.DataFrame(as_column(forms, self.form) | scores)

    @verb(Gives.JOINT)
    def generate_like(
        self,
        items: Items,
        n: int = 1,
        *,
        tolerance: float = 2.0,
        neighbor_tolerance: int | None = None,
        distance: int | None = None,
        seed: int | None = None,
        exclude: Items | None = None,
        vowels: Iterable[str] | None = None,
        pronunciations: Items | None = None,
        prefix: str = "",
    ) -> pd.DataFrame:
        """Make pseudowords that match given words in length, syllables and probability.

        No pseudoword is given twice, and none is a word, as for `generate`. Of the candidates drawn, each
        item gets the closest in probability. A warning names the items that got too few.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
            The templates. A list may hold spellings of words that the model knows, or the model's form.
        n : int
            How many pseudowords for each.
        tolerance : float
            The most by which the natural log probabilities may differ.
        neighbor_tolerance : int, optional
            The most by which the numbers of neighbours (one substitution, addition or deletion away,
            among the words learned) may differ. By default they are not matched.
        distance : int, optional
            The edit distance from the template, made by so many substitutions. By default, any.
        seed, exclude
            As for `generate`.
        vowels : str or list of str, optional
            The symbols that make a syllable, if they are not recognised. In spellings, a run of vowel
            letters counts as one, unless the lexicon's pronunciations show otherwise, as for a silent E.
        pronunciations, prefix
            As for `score`.

        Returns
        -------
        DataFrame
            A row for each pseudoword, after its template's columns: `pseudoword`, `length`, `syllables`,
            `log_probability`, and its `difference` from the template's. With `neighbor_tolerance` there are
            also `neighbors` and `neighbor_difference`. `shortfall` says why an item has fewer than `n`.
            An item that has none keeps one row, without a pseudoword.

        Examples
        --------
        >>> import wordsim as ws
        >>> model = ws.NGramModel().fit(ws.lexicons.english())
        >>> model.generate_like(["cat", "blank"], n=2)[["word", "length"]].to_numpy().tolist()
        [['cat', 3], ['cat', 3], ['blank', 5], ['blank', 5]]
        """
        criteria = matching.Criteria(
            n=n,
            tolerance=tolerance,
            neighbor_tolerance=neighbor_tolerance,
            distance=distance,
            seed=self.seed if seed is None else seed,
        )
        resolved = self._resolve_words(items, pronunciations)
        rows, templates = self._read(resolved, pronunciations)
        learned = merged(self.lexicons_, self.form)
        is_vowel = vowel_mask(self.inventory_, self.form, learned.notation, vowels)
        matcher = matching.Matcher(self._source(exclude), learned, is_vowel, criteria)
        return matching.table(resolved, rows, matcher.match(templates), criteria.n, prefix)

    def _scores(self, sequences: Sequences) -> dict[str, Floats]:
        activation, probability = self._targets(sequences)
        first = steps.first_steps(sequences)
        return {
            "log_probability": -math.log(2) * np.add.reduceat(bits(probability), first),
            "min_activation": np.minimum.reduceat(activation, first).astype(np.float64),
        }

    def _surprisals(self, sequences: Sequences) -> Floats:
        return bits(self._targets(sequences)[1])

    def _read_steps(self, items: Items, pronunciations: Items | None) -> tuple[ResolvedItems, Sequences]:
        """The items that can be scored, with a row for each step, and their sequences."""
        resolved = self._resolve(items)
        rows, sequences = self._read(items if self._knows(items) else resolved, pronunciations)
        by_step: Ints = np.repeat(rows, steps.counts(sequences))
        return resolved.take(by_step), sequences

    def _resolve_words(self, items: Items, pronunciations: Items | None = None) -> ResolvedItems:
        """A list that names words is spellings if it has a known one, and no spaced phonemes."""
        resolved = self._resolve(items)
        if self.form == "letters" or isinstance(items, Lexicon | pd.DataFrame | ResolvedItems):
            return resolved
        texts = resolved.frame.iloc[:, 0].astype(str).str.strip()
        spelled = not texts.str.contains(" ").any() and any(
            not lexicon.lookup.keys().isdisjoint(fold_spellings(texts, lexicon.language))
            for lexicon in self._dictionaries(pronunciations)
        )
        return resolve_items(texts.tolist(), "word", self.lexicon_.language) if spelled else resolved

    def _source(self, exclude: Items | None) -> generation.Source:
        words = RealWords(self.lexicons_, self.form)
        if exclude is not None:
            words.add(self._excluded_forms(exclude))
        return generation.Source(
            step=self._step, scores=self._scores, inventory=self.inventory_, form=self.form, real_words=words
        )

    def _excluded_forms(self, exclude: Items) -> Iterable[Form | None]:
        if self._knows(exclude):
            return exclude.sequences(self.form)
        resolved = self._resolve_words(exclude)
        if self.form == "letters":
            return resolved.spellings
        # The door's own warning speaks of scores.
        with collected_warnings():
            forms = resolve_items(resolved, unknown="missing").pronunciations(
                self.inventory_, *self.lexicons_
            )
        if unread := [row for row, form in enumerate(forms) if form is None]:
            warn(
                f"{len(unread):,} of the {len(forms):,} items to exclude ({resolved.place(*unread)}) have no "
                "pronunciation in the model's phonemes, and so exclude nothing"
            )
        return forms
