"""Seidenberg and McClelland's reader: spelling units, hidden units, and sound units."""

import copy
import warnings
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Self, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks, limits
from wordsim._core.parallel import Result, in_chunks
from wordsim._core.randomness import stream
from wordsim._core.storage import State
from wordsim._kernels import decode
from wordsim.errors import InputError, WordsimWarning, listing
from wordsim.lexicons import Items, Lexicon, as_lexicon
from wordsim.lexicons import items as sheets
from wordsim.models import Gives, Learner, Prediction, Schedule, verb
from wordsim.networks import FeedForward
from wordsim.networks.feedforward import Examples
from wordsim.networks.network import check_learning
from wordsim.networks.weights import Floats
from wordsim.phonology.symbols import Coded, shown
from wordsim.phonology.transcriptions import Pronunciation
from wordsim.reading import damage, regimes
from wordsim.reading.coding import Coding, Flags, SoundCoding, rows_of
from wordsim.reading.custom import DETACHED, Coder, FunctionCoding
from wordsim.reading.graphemes import SlotGraphemes
from wordsim.reading.regimes import REGIMES, Regime
from wordsim.reading.slots import SlotPhonemes, divide_hidden_units

# Activations held at once while scoring.
CHUNK_VALUES = 1_000_000
MOST_PRONUNCIATIONS = 1_000
OPTIONAL = ("hidden", "spelling", "sound", "rate", "init_range")


@dataclass(eq=False)
class ReadingModel(Learner[FeedForward]):
    """Learns to turn spellings into sounds. A parameter left at None takes its value from `coding`.

    `spelling` and `sound` replace the coding of one side: by another's name, or by a function from a
    spelling, or from a tuple of phonemes, to a row of 0 and 1.
    """

    kind = "reading"
    default_lexicon = "english"

    hidden: int | None = None
    coding: str = "triples"
    seed: int = 1
    _: KW_ONLY
    spelling: str | Coder | None = None
    sound: str | Coder | None = None
    rate: float | None = None
    momentum: float = 0.9
    init_range: float | None = None
    weighting: str = "log"

    def __post_init__(self) -> None:
        checks.choice("coding", self.coding, REGIMES)
        checks.choice("weighting", self.weighting, regimes.WEIGHTINGS)
        regime = self.regime
        checks.whole("hidden", regime.hidden, 1, limits.LAYER_UNITS)
        check_learning(regime.rate, self.momentum, regime.init_range, self.seed)
        for side in regimes.SIDES:
            regimes.check_coding(side, getattr(regime, side))

    @property
    def prediction(self) -> Prediction:
        return Prediction(verb="score", column="phonological_error", naming=True)

    @property
    def regime(self) -> Regime:
        """The settings in force: those of `coding`, and over them the parameters that were given."""
        regime = REGIMES[self.coding]
        given = {name: getattr(self, name) for name in OPTIONAL}
        return regime._replace(**{name: value for name, value in given.items() if value is not None})

    @property
    def spelling_coding_(self) -> Coding:
        self._require_fitted()
        return self._spelling

    @property
    def sound_coding_(self) -> SoundCoding:
        self._require_fitted()
        return self._sound

    @verb(Gives.ITEM_ROWS)
    def score(self, items: Items, *, pronunciations: Items | None = None, prefix: str = "") -> pd.DataFrame:
        """The items, with target, trained, phonological_error, orthographic_error and correct.

        An item without phonemes takes them from `pronunciations`, or else from the training lexicons.
        """
        frame, words, letters = self._spellings(items)
        targets = self._targets(frame, pronunciations)
        sounds = self._sound.coded(targets, frame)
        errors, correct = np.full((2, len(frame)), np.nan), np.empty(len(frame), bool)

        def judge(rows: slice, inputs: Flags, heard: Floats, seen: Floats) -> None:
            wanted = rows_of(sounds, rows)
            errors[0, rows] = self._errors(heard, self._sound.patterns(wanted))
            correct[rows] = self._sound.correct(heard, wanted)
            if self.regime.recreates_spelling:
                errors[1, rows] = self._errors(seen, inputs)

        self._passes(letters, judge)
        missing = sounds.lengths == 0
        errors[0, missing] = np.nan
        trained = np.zeros(len(frame), bool)
        for lexicon in self.lexicons_:
            trained |= np.fromiter(map(lexicon.lookup.__contains__, words), bool, len(words))
        results = {
            "target": [" ".join(phonemes) or None for phonemes in targets],
            "trained": trained,
            "phonological_error": errors[0],
            "orthographic_error": errors[1],
            "correct": pd.arrays.BooleanArray(correct, missing),
        }
        return sheets.with_results(frame, results, prefix)

    @verb(Gives.VALUE)
    def loss(self, items: Items) -> float:
        """The mean phonological error of the items that have a pronunciation."""
        frame, _, letters = self._spellings(items)
        sounds = self._sound.coded(self._targets(frame), frame)
        if not len(sounds.codes):
            raise InputError("the loss needs at least one item with a pronunciation")
        errors = self._passes(
            letters,
            lambda rows, _, heard, __: self._errors(heard, self._sound.patterns(rows_of(sounds, rows))),
        )
        return float(np.concatenate(errors)[sounds.lengths > 0].mean())

    @verb(Gives.ITEM_ROWS)
    def pronounce(
        self, items: Items, n: int = 1, *, prefix: str = "", jobs: int | None = None
    ) -> pd.DataFrame:
        """The items, with the phonemes that fit the output best.

        With `n` above 1, an item has a row for each of its `n` best, with its rank and phonological_error.
        """
        checks.whole("n", n, 1, MOST_PRONUNCIATIONS)
        frame, words, letters = self._spellings(items)
        checks.within_limit("the number of pronunciations", n * len(frame), limits.ROWS)
        sheets.with_results(frame[:0], {"phonemes": []}, prefix)
        found: list[list[Pronunciation]] = [[]] * len(frame)

        def read(rows: slice, _: Flags, heard: Floats, __: Floats) -> NDArray[np.float64]:
            found[rows] = best = self._sound.read(heard, words[rows], n)
            if n == 1:
                return np.empty(0)
            outputs = heard.repeat(list(map(len, best)), axis=0)
            return self._errors(outputs, self._sound.encode(list(chain(*best))))

        # A search costs far more than a pass through the network.
        errors = [np.empty(0), *self._passes(letters, read, jobs, effort=4 * n)]
        if n == 1:
            return sheets.with_results(
                frame, {"phonemes": [" ".join(chain(*best)) for best in found]}, prefix
            )
        results = {
            "phonemes": list(map(" ".join, chain(*found))),
            "rank": [rank for best in found for rank in range(1, len(best) + 1)],
            "phonological_error": np.concatenate(errors),
        }
        repeated = frame.iloc[np.arange(len(frame)).repeat(list(map(len, found)))].reset_index(drop=True)
        return sheets.with_results(repeated, results, prefix)  # type: ignore[arg-type]

    @verb(Gives.VALUE)
    def encode(self, items: Items) -> tuple[Flags, Flags]:
        """The input and target patterns that training uses. In a target the sound units come first."""
        frame, words, _ = self._spellings(items)
        targets = sheets.pronunciations(frame, self._sound.inventory, *self.lexicons_)
        if missing := [word for word, phonemes in zip(words, targets, strict=True) if phonemes is None]:
            raise InputError(f"give the phonemes of {listing(map(shown, missing))} in a column 'phonemes'")
        return self._patterns(words, cast(list[Pronunciation], targets), frame)

    @verb(Gives.VALUE)
    def activations(self, items: Items, layer: str = "hidden") -> Floats:
        """One row an item, for the "input", "hidden", "sound" or recreated "spelling" units."""
        layers = ("input", "hidden", "sound", *["spelling"] * self.regime.recreates_spelling)
        checks.choice("layer", layer, layers)
        _, _, letters = self._spellings(items)
        inputs = self._spelling.patterns(letters)
        if layer == "input":
            return inputs.astype(np.float32)
        if layer == "hidden":
            return self._network.hidden_activations(inputs)
        return np.hsplit(self._network.predict(inputs), [self._sound.units])[layer == "spelling"].copy()

    @verb(Gives.COPY)
    def lesion(self, layer: str, share: float, seed: int = 1) -> Self:
        """A copy that has lost this share of the units or connections left in a layer, for good.

        Units are "input", "hidden" or "sound"; connections are "input-hidden" or "hidden-sound".
        """
        damaged = copy.deepcopy(self)
        damage.lesion(damaged.network_, self._sound.units, layer, share, seed)
        return damaged

    @verb(Gives.COPY)
    def add_noise(self, layer: str, sd: float, seed: int = 1) -> Self:
        """A copy with Gaussian noise on the "input-hidden" or "hidden-sound" weights."""
        damaged = copy.deepcopy(self)
        damage.add_noise(damaged.network_, self._sound.units, layer, sd, seed)
        return damaged

    def attach(self, *, spelling: Coder | None = None, sound: Coder | None = None) -> Self:
        """Give a loaded reader back its coding functions, which must code its lexicon as they did."""
        for side, function in (("spelling", spelling), ("sound", sound)):
            coding = getattr(self, f"{side}_coding_")
            if function is not None:
                if not isinstance(coding, FunctionCoding):
                    raise InputError(f"this reader's {side} is not coded by a function of your own")
                vars(self).update({f"_{side}": coding.attached(function), side: function})
        return self

    def _default_epochs(self) -> int:
        return self.regime.epochs

    def _chosen_settings(self) -> dict[str, object]:
        return {name: getattr(self.regime, name) for name in OPTIONAL}

    def _new_network(self, lexicon: Lexicon) -> FeedForward:
        _require_both_forms(lexicon)
        self._spelling = regimes.new_coding("spelling", self.regime.spelling, lexicon, self.seed)
        self._sound = cast(SoundCoding, regimes.new_coding("sound", self.regime.sound, lexicon, self.seed))
        regime = self.regime
        network = FeedForward(
            self._spelling.units,
            regime.hidden,
            self._outputs(),
            rate=regime.rate,
            momentum=self.momentum,
            init_range=regime.init_range,
            loss=regime.loss,
            seed=self.seed,
        )
        if isinstance(self._spelling, SlotGraphemes) and isinstance(self._sound, SlotPhonemes):
            divide_hidden_units(network, self._spelling, self._sound)
        return network

    def _outputs(self) -> int:
        return self._sound.units + self._spelling.units * self.regime.recreates_spelling

    def _lessons(self, lexicon: Lexicon) -> tuple[Examples, Schedule]:
        words, phonemes = lexicon.sequences("letters"), lexicon.sequences("phonemes")
        if not set(self._sound.inventory).issuperset(lexicon.inventory) and lexicon is not self.lexicon_:
            phonemes = sheets.split_phonemes(
                list(map(" ".join, phonemes)), self._sound.inventory, None, lexicon.notation
            )
        examples = self._network.examples(*self._patterns(words, phonemes), self.regime.levels)
        chances = regimes.chances(self.weighting, lexicon, self.lexicon_)

        def schedule(epoch: int) -> NDArray[np.intp]:
            draws = stream(self.seed, "words", epoch)
            return draws.permutation(np.flatnonzero(draws.random_sample(len(chances)) < chances))

        return examples, schedule

    def _presentations(self, items: Items) -> Examples:
        return self._network.examples(*self.encode(items), self.regime.levels)

    def _patterns(
        self,
        words: Sequence[Sequence[str]],
        phonemes: Sequence[Sequence[str]],
        frame: pd.DataFrame | None = None,
    ) -> tuple[Flags, Flags]:
        inputs = self._spelling.patterns(self._spelling.coded(words, frame))
        targets = self._sound.patterns(self._sound.coded(phonemes, frame))
        return inputs, np.hstack([targets, inputs]) if self.regime.recreates_spelling else targets

    def _spellings(self, items: Items) -> tuple[pd.DataFrame, list[str], Coded]:
        self._require_fitted()
        frame = sheets.as_frame(items, "word")
        words = sheets.spellings(frame)
        return frame, words, self._spelling.coded(words, frame)

    def _targets(self, frame: pd.DataFrame, given: Items | None = None) -> list[Pronunciation]:
        """Each item's phonemes, or none where they are unknown or have no pattern."""
        sources = self.lexicons_ if given is None else (as_lexicon(given), *self.lexicons_)
        _require_both_forms(sources[0])
        targets = [found or () for found in sheets.pronunciations(frame, self._sound.inventory, *sources)]
        if reasons := self._sound.uncodable(targets):
            named = listing((f"{shown(phonemes)} has {reason}" for phonemes, reason in reasons.items()), 20)
            warnings.warn(f"some items cannot be coded, and get missing scores: {named}", WordsimWarning, 3)
            return [() if phonemes in reasons else phonemes for phonemes in targets]
        return targets

    def _passes(
        self,
        letters: Coded,
        use: Callable[[slice, Flags, Floats, Floats], Result],
        jobs: int | None = 1,
        effort: int = 1,
    ) -> list[Result]:
        """Give `use` each chunk of items: their rows, inputs, sound outputs and spelling outputs."""

        def forward(rows: slice) -> Result:
            inputs = self._spelling.patterns(rows_of(letters, rows))
            outputs = self._network.predict(inputs)
            return use(rows, inputs, outputs[:, : self._sound.units], outputs[:, self._sound.units :])

        size = max(1, CHUNK_VALUES // (effort * (self._network.inputs + self._network.outputs)))
        return in_chunks(forward, len(letters), size, jobs)

    def _errors(self, outputs: Floats, targets: Flags) -> NDArray[np.float64]:
        errors = np.empty(len(outputs))
        decode.squared_errors(outputs, targets.view(np.uint8), *REGIMES[self.coding].levels, errors)
        return errors

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        # Lexicons and codings never change, so that copies can share them.
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        if self.is_fitted:
            twin._network = copy.deepcopy(self._network, memo)
        return twin

    def to_state(self) -> State:
        state = super().to_state()
        state["parameters"] |= {side: DETACHED for side in regimes.SIDES if callable(getattr(self, side))}
        return state

    def _coding_state(self) -> State:
        return {"spelling": self._spelling.to_state(), "sound": self._sound.to_state()}

    def _restore(self, coding: State, network: State) -> FeedForward:
        lexicon, regime = self._lexicons[0], self.regime
        for known in self._lexicons:
            _require_both_forms(known)
        self._spelling = regimes.stored_coding("spelling", regime.spelling, coding["spelling"], lexicon)
        self._sound = cast(
            SoundCoding, regimes.stored_coding("sound", regime.sound, coding["sound"], lexicon)
        )
        restored = FeedForward.from_state(network)
        sizes, wanted = (
            (restored.inputs, restored.hidden, restored.outputs),
            (self._spelling.units, regime.hidden, self._outputs()),
        )
        if sizes != wanted:
            raise InputError(
                f"the network's layers have {sizes} units, but its codings and parameters need {wanted}"
            )
        return restored


def _require_both_forms(lexicon: Lexicon) -> None:
    for form in ("letters", "phonemes"):
        lexicon.sequences(form)
