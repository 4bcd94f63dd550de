"""What a reader asks of its coding: how to train, score, pronounce, damage, average and store its network."""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles, Ints, Singles
from wordsim._core.progress import Tick
from wordsim._core.storage import State
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, ResolvedItems
from wordsim.networks.network import Epoch, Network, check_learning
from wordsim.phonology import Pronunciation

# Results by the name of their column.
ResultColumns = dict[str, ArrayLike]

# How frequencies are compressed into chances of being presented.
WEIGHTINGS = {"log": np.log, "sqrt": np.sqrt, "none": None}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The values in force. A coding adds those that only it has, and `ReadingModel` describes them all."""

    hidden: int
    rate: float
    momentum: float
    init_range: float
    weighting: str
    epochs: int
    seed: int = 1
    semantic_support: float = 0.0
    sound_noise: float = 0.0

    def __post_init__(self) -> None:
        checks.whole("hidden", self.hidden, 1, limits.LAYER_UNITS)
        check_learning(self.rate, self.momentum, self.init_range, self.seed)
        checks.choice("weighting", self.weighting, WEIGHTINGS)
        checks.whole("epochs", self.epochs, 1)
        checks.number("semantic_support", self.semantic_support, 0, 100)
        checks.number("sound_noise", self.sound_noise, 0, 100)


@dataclass(frozen=True)
class Support:
    """What meaning adds for each item: a push toward the pronunciation that the word was taught with.

    Attributes
    ----------
    phonemes, stress : sequence
        () and None for an item that is not a known word.
    strength : array
        1 is the standard amount for the commonest word, and 0 is none. The coding turns that into net input,
        and makes it grow over the epochs.
    """

    phonemes: Sequence[Pronunciation]
    stress: Sequence[str | None]
    strength: Singles


@dataclass(frozen=True)
class Words:
    """Items as a coding gets them. Each sequence has an entry for each item.

    Attributes
    ----------
    items : ResolvedItems
        For naming a row in a message.
    spellings : sequence of str
    phonemes, stress : sequence
        The targets, in the coding's `inventory`, and a digit for each vowel. () and None where unknown.
    support : Support or None
        None for a reader that has no semantic support, or has lost it all.
    taught : container of str
        The spellings in the reader's lexicons.
    """

    items: ResolvedItems
    spellings: Sequence[str]
    phonemes: Sequence[Pronunciation]
    stress: Sequence[str | None]
    support: Support | None = None
    taught: Container[str] = ()

    def __len__(self) -> int:
        return len(self.spellings)


class Responder:
    """Answers for words, with one network or with the average of several."""

    inventory: tuple[str, ...]
    """The phonemes that it can say."""
    says_stress: bool = False
    log_error: bool = False
    """Whether people's times go by the logarithm of the phonological error."""

    def judge(self, words: Words, jobs: int | None) -> ResultColumns:
        """Give phonological_error, orthographic_error and correct, and then any scores of its own.

        The error is NaN for a word with no target, and for one that it cannot code, which a warning names.
        """
        raise NotImplementedError

    def phonological_errors(self, words: Words) -> Doubles:
        """That column of `judge`, for codings that can give it more cheaply alone."""
        return np.asarray(self.judge(words, 1)["phonological_error"], float)

    def read(self, words: Words, n: int, jobs: int | None) -> tuple[Ints, ResultColumns]:
        """Give one to `n` readings of each word, the best first: the word that each is of, and their columns.

        The columns are phonemes (spaced, or None for a word that cannot be coded), and any stress. With `n`
        above 1 they go on with probability, if there is one, and phonological_error.
        """
        raise NotImplementedError

    def garbled(self, words: Words, answers: Iterable[str | None]) -> Collection[str]:
        """The spellings whose best answers, which are given, are no possible reading of them."""
        return ()


class Coding(Responder):
    """A way of putting words to a network, with that network. Only the network ever changes."""

    settings_class: ClassVar[type[Settings]]
    lacks: ClassVar[tuple[str, ...]] = ()
    """The reader's verbs that mean nothing under this coding."""

    settings: Settings
    network: Network[Any]

    @classmethod
    def takes(cls, parameter: str) -> bool:
        """Whether this parameter of the reader means anything to the coding."""
        return parameter in cls.settings_class.__dataclass_fields__

    @classmethod
    def defaults(cls, lexicon: Lexicon | None) -> Settings:
        """The settings for this lexicon, or for a typical one while it is not known."""
        raise NotImplementedError

    @classmethod
    def defaults_with_support(cls, lexicon: Lexicon | None) -> Settings:
        """The same, for a reader that has semantic support."""
        return cls.defaults(lexicon)

    @classmethod
    def of(cls, lexicon: Lexicon, settings: Any) -> Self:
        """Work out the coding from the whole lexicon, and give it an untrained network."""
        raise NotImplementedError

    def presentations(self, lexicon: Lexicon, first: Lexicon) -> Doubles:
        """How often each word is shown in an epoch, on average, on the frequency scale of `first`."""
        raise NotImplementedError

    def rate(self, epoch: int) -> float:
        """The learning rate in the epoch with this number, from 0."""
        return self.settings.rate

    def examples(self, words: Words) -> Any:
        """The network's examples, one for each word. Every word has its phonemes."""
        raise NotImplementedError

    def train(self, examples: Any, epochs: Iterable[Epoch], tick: Tick) -> None:
        """Run the epochs that follow `network.epochs_`, each an order of words and a rate."""
        self.network.train(examples, epochs, tick)

    def present(self, examples: Any, rate: float) -> None:
        """Learn each example once, in order. This does not count as an epoch."""
        self.network.present(examples, rate)

    def encode(self, words: Words) -> tuple[Any, Any]:
        """The inputs and targets that training uses."""
        raise NotImplementedError

    def activations(self, words: Words, layer: str) -> Singles:
        """The activations of a layer, whose name it checks."""
        raise NotImplementedError

    def align(self, words: Words) -> tuple[Ints, ResultColumns]:
        """A row for each letter: the word that it is of, and its columns."""
        raise InputError('only coding="window" reads letter by letter, and so has an alignment')

    def lesion(self, layer: str, share: float, seed: int) -> None:
        """Remove this share of what is left of one of `damage.LAYERS`, for good."""
        raise NotImplementedError

    def add_noise(self, layer: str, sd: float, seed: int) -> None:
        """Add Gaussian noise to the weights of one of `damage.CONNECTIONS`."""
        raise NotImplementedError

    def attached(self, side: str, function: Any) -> Self:
        """This coding, given back the user's function for its "spelling" or "sound"."""
        raise InputError(f"this reader's {side} is not coded by a function of your own")

    @classmethod
    def average(cls, members: Sequence[Self]) -> Responder:
        """Join codings that differ only in their seeds."""
        raise NotImplementedError

    def to_state(self) -> State:
        """What `of` worked out. The reader stores the settings and the network."""
        raise NotImplementedError

    @classmethod
    def from_state(cls, state: State, network: State, lexicon: Lexicon, settings: Any) -> Self:
        """The reverse of `to_state`, with the stored network, once that is known to fit."""
        raise NotImplementedError
