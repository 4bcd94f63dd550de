"""The window coding's settings, training and storage."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles, Flags, Singles
from wordsim._core.storage import State, fingerprint
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.networks.window import Lessons, WindowNetwork
from wordsim.phonology import encode
from wordsim.reading.codings.coding import Coding, Responder, Words
from wordsim.reading.codings.window import damage
from wordsim.reading.codings.window.chunks import Chunks
from wordsim.reading.codings.window.letters import Letters, decomposed
from wordsim.reading.codings.window.responder import WindowResponder, name_unaligned, typed_letters
from wordsim.reading.codings.window.settings import WindowSettings, default_settings, presentations

LAYERS = ("input", "hidden", "sound", "hidden-by-letter", "sound-by-letter")


class WindowCoding(WindowResponder, Coding):
    """A `WindowNetwork`, with the letters that it sees and the chunks that it says."""

    settings_class = WindowSettings

    settings: WindowSettings
    network: WindowNetwork

    def __init__(self, letters: Letters, chunks: Chunks, settings: WindowSettings) -> None:
        super().__init__(letters, chunks)
        self.settings = settings
        self._sizes = len(letters.alphabet), max(1, letters.group_units), settings.hidden, len(chunks)

    @property
    def networks(self) -> Sequence[WindowNetwork]:
        return [self.network]

    @classmethod
    def takes(cls, parameter: str) -> bool:
        return parameter != "momentum" and super().takes(parameter)

    @classmethod
    def defaults(cls, lexicon: Lexicon | None) -> WindowSettings:
        return default_settings(lexicon, supported=False)

    @classmethod
    def defaults_with_support(cls, lexicon: Lexicon | None) -> WindowSettings:
        return default_settings(lexicon, supported=True)

    @classmethod
    def of(cls, lexicon: Lexicon, settings: WindowSettings) -> Self:
        spellings, stress = lexicon.words or (), lexicon.stress or [None] * len(lexicon)
        letters = Letters.of(spellings)
        coded = encode(list(map(decomposed, spellings)), letters.alphabet)
        coding = cls(letters, Chunks.of(coded, lexicon.coded("phonemes"), stress, lexicon.vowels), settings)
        coding.network = WindowNetwork(
            *coding._sizes,
            rate=settings.rate,
            init_range=settings.init_range,
            seed=settings.seed,
            acuity=settings.acuity,
            dropout=settings.dropout,
            noise=settings.sound_noise,
            output_rate=settings.output_rate,
            group_rate=settings.group_rate,
            push=settings.push,
            push_epochs=settings.epochs,
        )
        return coding

    def presentations(self, lexicon: Lexicon, first: Lexicon) -> Doubles:
        return presentations(self.settings.weighting, lexicon, first)

    def rate(self, epoch: int) -> float:
        anneal = self.settings.anneal
        return self.settings.rate * max(1, anneal - epoch) / max(1, anneal)

    def examples(self, words: Words) -> Lessons:
        targets = self._aligned(words)
        allowed = targets.alignment.allowed
        failed = targets.letters.sums(allowed[:, 0] == allowed[:, 1]) > 0
        name_unaligned(words, failed, "are not learned")
        allowed = allowed[~failed.repeat(targets.letters.lengths)]
        # Noise would be magnified along with the rare updates of easy letters.
        tolerance = 0 if self.settings.sound_noise else self.settings.tolerance
        return Lessons(targets.spellings.without(failed), allowed, tolerance, self.settings.decay)

    def encode(self, words: Words) -> tuple[Singles, Flags]:
        lessons, network = self.examples(words), self.network
        letters = len(lessons.targets)
        checks.within_limit(
            "the number of input values", letters * network.units["input"], limits.TRACE_VALUES
        )
        chunks = self._search(lessons.spellings, lessons.targets, 1, None).chunks[0]
        inputs = network.activations("input", lessons.spellings, chunks, np.arange(letters + 1))
        return inputs, chunks[:, None] == np.arange(len(self.chunks))

    def activations(self, words: Words, layer: str) -> Singles:
        layer, by_letter, _ = checks.choice("layer", layer, LAYERS).partition("-by-letter")
        letters, spellings = self._spellings(words)
        bounds = typed_letters(words, letters.offsets) if by_letter else letters.offsets
        values = (len(bounds) - 1) * self.network.units[layer]
        checks.within_limit("the number of activations", values, limits.TRACE_VALUES)
        return self.network.activations(
            layer, spellings, self._search(spellings, None, 1, None).chunks[0], bounds
        )

    def lesion(self, layer: str, share: float, seed: int) -> None:
        damage.lesion(self.network, layer, share, seed)

    def add_noise(self, layer: str, sd: float, seed: int) -> None:
        damage.add_noise(self.network, layer, sd, seed)

    @classmethod
    def average(cls, members: Sequence[Self]) -> Responder:
        if len({fingerprint(member.to_state()) for member in members}) > 1:
            raise InputError("window readers can be averaged only if they began on the same lexicon")
        return WindowResponder(members[0].letters, members[0].chunks, [member.network for member in members])

    def to_state(self) -> State:
        return {"letters": self.letters.to_state(), "chunks": self.chunks.to_state()}

    @classmethod
    def from_state(cls, state: State, network: State, lexicon: Lexicon, settings: WindowSettings) -> Self:
        letters = Letters.from_state(state["letters"])
        coding = cls(
            letters, Chunks.from_state(state["chunks"], lexicon.inventory, len(letters.alphabet)), settings
        )
        sizes = tuple(network["parameters"][name] for name in ("letters", "groups", "hidden", "chunks"))
        if sizes != coding._sizes:
            raise InputError(
                f"the network has the sizes {sizes}, but its coding and settings need {coding._sizes}"
            )
        coding.network = WindowNetwork.from_state(network)
        return coding
