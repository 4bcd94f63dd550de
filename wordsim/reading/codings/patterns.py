"""Whole-word codings: one pattern of spelling units goes in, and one pattern of sound units comes out."""

import copy
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, cast

import numpy as np

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Flags, Ints, Singles
from wordsim._core.storage import State
from wordsim.errors import InputError, warn
from wordsim.lexicons import Lexicon
from wordsim.networks import Examples, FeedForward
from wordsim.reading.codings import damage, sides
from wordsim.reading.codings.coding import (
    WEIGHTINGS,
    Coding,
    Responder,
    ResultColumns,
    Settings,
    Support,
    Words,
)
from wordsim.reading.codings.custom import Coder, FunctionUnits
from wordsim.reading.codings.responses import PatternResponder, with_reasons
from wordsim.reading.codings.slots import divide_hidden_units
from wordsim.reading.codings.units import SoundUnits, Units

# The chance of being presented in an epoch: for the commonest word, and for all words without frequencies.
COMMONEST, UNWEIGHTED = 0.93, 0.25
# Standard semantic support: the net input that it comes to for the commonest word, and the share of each
# weight that is lost in an epoch, without which spelling would learn every exception in the end.
FULL_SUPPORT, DECAY_WITH_SUPPORT = 4.0, 0.012
# How often a supported reader is shown the average word in an epoch.
SHOWINGS_WITH_SUPPORT = 0.5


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
    lacks = ("alignment",)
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
        trials = float(coding.presentations(lexicon, lexicon).sum())
        coding.network = FeedForward(
            *coding._sizes,
            rate=settings.rate,
            momentum=settings.momentum,
            init_range=settings.init_range,
            loss=cls.loss,
            weight_decay=DECAY_WITH_SUPPORT / trials if settings.semantic_support else 0.0,
            output_noise=settings.sound_noise,
            noisy_outputs=sound.units if cls.recreates_spelling else None,
            seed=settings.seed,
        )
        if spelling.labels and sound.labels:
            divide_hidden_units(coding.network, spelling, sound)
        return coding

    def presentations(self, lexicon: Lexicon, first: Lexicon) -> Doubles:
        return chances(self.settings.weighting, lexicon, first)

    def encode(self, words: Words) -> tuple[Flags, Flags]:
        inputs = self._inputs(words)
        targets = self.sound.patterns(self.sound.coded(words.phonemes, words.items.place))
        return inputs, np.hstack([targets, inputs]) if self.recreates_spelling else targets

    def examples(self, words: Words) -> Examples:
        support = None if words.support is None else FULL_SUPPORT * words.support.strength
        return self.network.examples(*self.encode(words), self.levels, support, self.settings.epochs)

    def _inputs(self, words: Words) -> Flags:
        letters = self.spelling.coded(words.spellings, words.items.place)
        if reasons := self.spelling.uncodable(word for word in words.spellings if word not in words.taught):
            warn(
                f"the reader sees only a part of some items: {with_reasons(reasons)}. Words that are to "
                "be learned later belong in the first lexicon, with entry_column"
            )
        return self.spelling.patterns(letters)

    def outputs(self, inputs: Flags, support: Support | None, rows: slice) -> list[Singles]:
        """The sound units, with the support of these `rows`, and the units that recreate the spelling."""
        push = None
        if support is not None:
            grown = FULL_SUPPORT * min(1, self.network.epochs_ / self.settings.epochs)
            taught = self.sound.encode(list(support.phonemes[rows]))
            push = np.where(taught, np.float32(grown), np.float32(-grown)) * support.strength[rows, None]
        return np.hsplit(self.network.predict(inputs, push), [self.sound.units])

    def judge(self, words: Words, jobs: int | None) -> ResultColumns:
        return PatternResponder([self]).judge(words, jobs)

    def read(self, words: Words, n: int, jobs: int | None) -> tuple[Ints, ResultColumns]:
        return PatternResponder([self]).read(words, n, jobs)

    def garbled(self, words: Words, answers: Iterable[str | None]) -> Collection[str]:
        return PatternResponder([self]).garbled(words, answers)

    @classmethod
    def average(cls, members: Sequence[Self]) -> Responder:
        return PatternResponder(members)

    def activations(self, words: Words, layer: str) -> Singles:
        checks.choice("layer", layer, ("input", "hidden", "sound", *["spelling"] * self.recreates_spelling))
        inputs = self._inputs(words)
        if layer == "input":
            return inputs.astype(np.float32)
        if layer == "hidden":
            return self.network.hidden_activations(inputs)
        return self.outputs(inputs, words.support, slice(None))[layer == "spelling"].copy()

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


class TripleCoding(PatternCoding):
    """Seidenberg and McClelland's (1989) reader."""

    loss, levels, recreates_spelling = "squared", (0.1, 0.9), True

    @classmethod
    def takes(cls, parameter: str) -> bool:
        return parameter != "semantic_support" and super().takes(parameter)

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
            spelling=sides.SLOT_UNITS,
            sound=sides.SLOT_UNITS,
            hidden=192,
            rate=0.02,
            momentum=0.9,
            init_range=1.0,
            weighting="log",
            epochs=300,
        )

    @classmethod
    def defaults_with_support(cls, lexicon: Lexicon | None) -> PatternSettings:
        # As in Plaut and colleagues' simulation. Under log frequencies, common exceptions get too little
        # practice to outweigh their stronger support.
        return replace(cls.defaults(lexicon), weighting="sqrt")

    def presentations(self, lexicon: Lexicon, first: Lexicon) -> Doubles:
        if not self.settings.semantic_support:
            return super().presentations(lexicon, first)
        # Support and decay go by epochs, so an epoch must be as long whatever the weighting.
        scale = SHOWINGS_WITH_SUPPORT / super().presentations(first, first).mean()
        return np.asarray(scale * super().presentations(lexicon, first))


def chances(weighting: str, lexicon: Lexicon, first: Lexicon) -> Doubles:
    """Each word's chance of being presented in an epoch, on the frequency scale of the `first` lexicon."""
    compress = WEIGHTINGS[weighting]
    if compress is None or lexicon.frequencies is None or first.frequencies is None:
        return np.full(len(lexicon), UNWEIGHTED)
    scale = COMMONEST / compress(first.frequencies.max() + 2)
    return np.asarray(np.minimum(1, scale * compress(lexicon.frequencies + 2)))
