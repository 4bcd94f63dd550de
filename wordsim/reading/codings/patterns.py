"""Whole-word codings: one pattern of spelling units goes in, and one pattern of sound units comes out."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar, Self, cast

import numpy as np

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Flags, Ints, Singles
from wordsim._core.parallel import Result, in_chunks
from wordsim._core.storage import State
from wordsim._kernels import decode
from wordsim.errors import InputError, listing, warn
from wordsim.lexicons import Lexicon
from wordsim.networks import Examples, FeedForward
from wordsim.phonology import Coded, Pronunciation, shown
from wordsim.reading.codings import damage, sides
from wordsim.reading.codings.coding import WEIGHTINGS, Coding, Columns, Settings, Words
from wordsim.reading.codings.custom import Coder, FunctionUnits
from wordsim.reading.codings.graphemes import SlotGraphemes
from wordsim.reading.codings.slots import SlotPhonemes, divide_hidden_units
from wordsim.reading.codings.units import SoundUnits, Units, rows_of

# Activations held at once while scoring.
CHUNK_VALUES = 1_000_000
# The chance of being presented in an epoch: for the commonest word, and for all words without frequencies.
COMMONEST, UNWEIGHTED = 0.93, 0.25


@dataclass(frozen=True, kw_only=True)
class PatternSettings(Settings):
    spelling: str | Coder
    sound: str | Coder

    def __post_init__(self) -> None:
        super().__post_init__()
        sides.check("spelling", self.spelling)
        sides.check("sound", self.sound)


class PatternCoding(Coding):
    """A `FeedForward` network between two sets of units. Its first outputs are the sound units."""

    settings_class = PatternSettings
    loss: ClassVar[str]
    levels: ClassVar[tuple[float, float]]
    """The targets for a unit that is off, and for one that is on."""
    recreates_spelling: ClassVar[bool]

    settings: PatternSettings
    network: FeedForward

    def __init__(self, spelling: Units, sound: Units, settings: PatternSettings) -> None:
        self.spelling, self.sound, self.settings = spelling, cast(SoundUnits, sound), settings
        self.inventory = self.sound.inventory
        outputs = sound.units + spelling.units * self.recreates_spelling
        self._sizes = spelling.units, settings.hidden, outputs

    @classmethod
    def of(cls, lexicon: Lexicon, settings: PatternSettings) -> Self:
        spelling = sides.new_units("spelling", settings.spelling, lexicon, settings.seed)
        sound = sides.new_units("sound", settings.sound, lexicon, settings.seed)
        coding = cls(spelling, sound, settings)
        coding.network = FeedForward(
            *coding._sizes,
            rate=settings.rate,
            momentum=settings.momentum,
            init_range=settings.init_range,
            loss=cls.loss,
            seed=settings.seed,
        )
        if isinstance(spelling, SlotGraphemes) and isinstance(sound, SlotPhonemes):
            divide_hidden_units(coding.network, spelling, sound)
        return coding

    def presentations(self, lexicon: Lexicon, first: Lexicon) -> Doubles:
        return chances(self.settings.weighting, lexicon, first)

    def encode(self, words: Words) -> tuple[Flags, Flags]:
        inputs = self.spelling.patterns(self._letters(words))
        targets = self.sound.patterns(self.sound.coded(words.phonemes, words.items.place))
        return inputs, np.hstack([targets, inputs]) if self.recreates_spelling else targets

    def examples(self, words: Words) -> Examples:
        return self.network.examples(*self.encode(words), self.levels)

    def judge(self, words: Words, jobs: int | None) -> Columns:
        letters, sounds = self._letters(words), self._targets(words)
        errors, correct = np.full((2, len(words)), np.nan), np.empty(len(words), bool)

        def judge(rows: slice, inputs: Flags, heard: Singles, seen: Singles) -> None:
            wanted = rows_of(sounds, rows)
            errors[0, rows] = self._errors(heard, self.sound.patterns(wanted))
            correct[rows] = self.sound.correct(heard, wanted)
            if self.recreates_spelling:
                errors[1, rows] = self._errors(seen, inputs)

        self._passes(letters, judge, jobs)
        errors[0, sounds.lengths == 0] = np.nan
        return {"phonological_error": errors[0], "orthographic_error": errors[1], "correct": correct}

    def read(self, words: Words, n: int, jobs: int | None) -> tuple[Ints, Columns]:
        found: list[list[Pronunciation]] = [[]] * len(words)

        def read(rows: slice, _: Flags, heard: Singles, __: Singles) -> Doubles:
            found[rows] = best = self.sound.read(heard, words.spellings[rows], n)
            if n == 1:
                return np.empty(0)
            outputs = heard.repeat(list(map(len, best)), axis=0)
            return self._errors(outputs, self.sound.encode(list(chain(*best))))

        # A search costs far more than a pass through the network.
        errors = [np.empty(0), *self._passes(self._letters(words), read, jobs, effort=4 * n)]
        if n == 1:
            return np.arange(len(words)), {"phonemes": [" ".join(chain(*best)) for best in found]}
        phonemes = list(map(" ".join, chain(*found)))
        rows = np.arange(len(words)).repeat(list(map(len, found)))
        return rows, {"phonemes": phonemes, "phonological_error": np.concatenate(errors)}

    def activations(self, words: Words, layer: str) -> Singles:
        checks.choice("layer", layer, ("input", "hidden", "sound", *["spelling"] * self.recreates_spelling))
        inputs = self.spelling.patterns(self._letters(words))
        if layer == "input":
            return inputs.astype(np.float32)
        if layer == "hidden":
            return self.network.hidden_activations(inputs)
        return np.hsplit(self.network.predict(inputs), [self.sound.units])[layer == "spelling"].copy()

    def lesion(self, layer: str, share: float, seed: int) -> None:
        damage.lesion(self.network, self.sound.units, layer, share, seed)

    def add_noise(self, layer: str, sd: float, seed: int) -> None:
        damage.add_noise(self.network, self.sound.units, layer, sd, seed)

    def attached(self, side: str, function: Coder) -> Self:
        units = getattr(self, side)
        if not isinstance(units, FunctionUnits):
            return super().attached(side, function)
        coding = copy.copy(self)
        setattr(coding, side, units.attached(function))
        coding.settings = replace(self.settings, **{side: function})  # type: ignore[arg-type]
        return coding

    def to_state(self) -> State:
        return {"spelling": self.spelling.to_state(), "sound": self.sound.to_state()}

    @classmethod
    def from_state(cls, state: State, network: State, lexicon: Lexicon, settings: PatternSettings) -> Self:
        coding = cls(
            sides.stored_units("spelling", settings.spelling, state["spelling"], lexicon),
            sides.stored_units("sound", settings.sound, state["sound"], lexicon),
            settings,
        )
        sizes = tuple(network["parameters"][layer] for layer in ("inputs", "hidden", "outputs"))
        if sizes != coding._sizes:
            raise InputError(
                f"the network's layers have {sizes} units, but its coding and settings need {coding._sizes}"
            )
        coding.network = FeedForward.from_state(network)
        return coding

    def _letters(self, words: Words) -> Coded:
        return self.spelling.coded(words.spellings, words.items.place)

    def _targets(self, words: Words) -> Coded:
        """Each word's phonemes, or none where they have no pattern."""
        targets = words.phonemes
        if reasons := self.sound.uncodable(targets):
            named = listing((f"{shown(phonemes)} has {reason}" for phonemes, reason in reasons.items()), 20)
            warn(f"some items cannot be coded, and get missing scores: {named}")
            targets = [() if phonemes in reasons else phonemes for phonemes in targets]
        return self.sound.coded(targets, words.items.place)

    def _passes(
        self,
        letters: Coded,
        use: Callable[[slice, Flags, Singles, Singles], Result],
        jobs: int | None,
        effort: int = 1,
    ) -> list[Result]:
        """Give `use` each chunk of items: their rows, inputs, sound outputs and spelling outputs."""

        def forward(rows: slice) -> Result:
            inputs = self.spelling.patterns(rows_of(letters, rows))
            outputs = self.network.predict(inputs)
            return use(rows, inputs, outputs[:, : self.sound.units], outputs[:, self.sound.units :])

        size = max(1, CHUNK_VALUES // (effort * (self.network.inputs + self.network.outputs)))
        return in_chunks(forward, len(letters), size, jobs)

    def _errors(self, outputs: Singles, targets: Flags) -> Doubles:
        errors = np.empty(len(outputs))
        decode.squared_errors(outputs, targets.view(np.uint8), *self.levels, errors)
        return errors


class TripleCoding(PatternCoding):
    """Seidenberg and McClelland's (1989) reader."""

    loss, levels, recreates_spelling = "squared", (0.1, 0.9), True

    @classmethod
    def defaults(cls, lexicon: Lexicon | None) -> PatternSettings:
        return PatternSettings(
            spelling="triples",
            sound="wickelfeatures",
            hidden=200,
            rate=0.05,
            momentum=0.9,
            init_range=0.5,
            weighting="log",
            epochs=250,
        )


class SlotCoding(PatternCoding):
    """After Plaut, McClelland, Seidenberg and Patterson (1996)."""

    loss, levels, recreates_spelling = "cross-entropy", (0, 1), False

    @classmethod
    def defaults(cls, lexicon: Lexicon | None) -> PatternSettings:
        return PatternSettings(
            spelling=sides.SLOTS,
            sound=sides.SLOTS,
            hidden=192,
            rate=0.02,
            momentum=0.9,
            init_range=1.0,
            weighting="log",
            epochs=300,
        )


def chances(weighting: str, lexicon: Lexicon, first: Lexicon) -> Doubles:
    """Each word's chance of being presented in an epoch, on the frequency scale of the `first` lexicon."""
    compress = WEIGHTINGS[weighting]
    if compress is None or lexicon.frequencies is None or first.frequencies is None:
        return np.full(len(lexicon), UNWEIGHTED)
    scale = COMMONEST / compress(first.frequencies.max() + 2)
    return np.asarray(np.minimum(1, scale * compress(lexicon.frequencies + 2)))
