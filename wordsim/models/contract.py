"""What a model of words declares: its verbs, and which of its scores stands for people's behaviour."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, Self, TypeVar

from wordsim._core.model import Storable
from wordsim.errors import InputError
from wordsim.lexicons import Items, Lexicon, ResolvedItems, resolve_items

Method = TypeVar("Method", bound=Callable[..., Any])


class Gives(Enum):
    """What a verb gives, and so how a pool runs it."""

    ITEM_ROWS = auto()
    """Takes `items` first, and `prefix`. Gives their columns and then results, which a pool stacks."""
    TABLE = auto()
    """Gives any other table, which a pool stacks."""
    VALUE = auto()
    """Gives a number or an array. A pool gives one for each seed."""
    COPY = auto()
    """Gives a changed copy of the model. A pool gives a pool."""
    TRAINING = auto()
    """Takes `progress`, changes the model, and gives it back."""
    JOINT = auto()
    """Gives one answer for a whole pool, from the average of its members."""


def verb(gives: Gives) -> Callable[[Method], Method]:
    """Declare a method to be a verb. A method that overrides a verb is one too.

    Parameters
    ----------
    gives : Gives

    Returns
    -------
    decorator
    """

    def declare(method: Method) -> Method:
        vars(method)["gives"] = gives
        return method

    return declare


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """The score that stands for people's times or ratings, unless the user names another.

    Attributes
    ----------
    verb, column : str
        The method that gives a row for each item, and the column of its result.
    log : bool
        Whether people go by the logarithm of that column.
    only_correct : bool
        Whether items that the model gets wrong are left out, as they are from people's mean times.
    naming : bool
        Whether the task is reading aloud, so that a fair baseline includes the first phoneme.
    """

    verb: str
    column: str
    log: bool = False
    only_correct: bool = False
    naming: bool = False


class WordModel(Storable):
    """A model that knows a lexicon and answers for items."""

    default_lexicon: ClassVar[str]
    """The built-in lexicon for commands and sweeps that name none."""
    main_verb: ClassVar[str] = "score"
    """What a sweep does with its items, unless it names another verb."""
    file_parameters: ClassVar[tuple[str, ...]] = ()
    """The parameters that may be given as a file, whose contents then take its place."""

    @property
    def verbs(self) -> dict[str, Gives]:
        """The methods that work alike alone, in a pool and in a sweep, each with what it gives."""
        return self.declared_verbs()

    @classmethod
    def declared_verbs(cls) -> dict[str, Gives]:
        """List the verbs of this class.

        Returns
        -------
        dict
            What each verb gives, by its name.
        """
        return {
            name: gives
            for base in reversed(cls.__mro__)
            for name, member in vars(base).items()
            if isinstance(gives := getattr(member, "gives", None), Gives)
        }

    @property
    def runs(self) -> tuple[Any, ...]:
        """The models that each answer for an item: this one or, in a pool, its members."""
        return (self,)

    @property
    def prediction(self) -> Prediction:
        """The score that `wordsim.compare` sets against people."""
        raise NotImplementedError

    @property
    def input_form(self) -> str:
        """Whether the model takes in "letters" or "phonemes"."""
        return "letters"

    @property
    def listed_as(self) -> str:
        """The column that a plain list of strings stands for: "word" or "phonemes"."""
        return "word"

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        """Every lexicon that the model has learned, in order."""
        raise NotImplementedError

    @property
    def lexicon_(self) -> Lexicon:
        """The first lexicon that the model learned."""
        return self.lexicons_[0]

    @property
    def phonemes_(self) -> tuple[str, ...]:
        """The phonemes in which the model reads its items' transcriptions."""
        return tuple(sorted({phoneme for lexicon in self.lexicons_ for phoneme in lexicon.inventory}))

    def rivals(self) -> dict[str, "WordModel"]:
        """Make the simpler models of this one's field, on its own words, for it to be shown beside.

        Returns
        -------
        dict
            Fitted models by name. Most kinds of model have none.
        """
        return {}

    def training_notes(self) -> list[str]:
        """Say what a person should know once training is done.

        Returns
        -------
        list of str
            Sentences, which `wordsim train` prints.
        """
        return []

    @classmethod
    def unfitted(cls, lexicon: Lexicon, **parameters: Any) -> Self:
        """Make a model for a lexicon, and leave out any training. One that does not learn is then ready.

        Parameters
        ----------
        lexicon : Lexicon
        **parameters
            The model's parameters.

        Returns
        -------
        model of this class
        """
        return cls.build(lexicon, **parameters)

    @classmethod
    def build(cls, lexicon: Lexicon, **settings: Any) -> Self:
        """Make a model that is ready to answer, trained if it learns.

        Parameters
        ----------
        lexicon : Lexicon
        **settings
            The model's parameters and, if it learns over epochs, `epochs`.

        Returns
        -------
        model of this class
        """
        raise NotImplementedError

    def rebuilt(self, **changes: Any) -> Self:
        """Make a model like this one, on the same words and ready to answer, with other parameters.

        Parameters
        ----------
        **changes
            Parameters of this model, with their new values.

        Returns
        -------
        model of this class
        """
        raise InputError(f"{type(self).__name__} has no parameters to change")

    @classmethod
    def average(cls, members: Iterable[Self]) -> "WordModel":
        """Join several models into one, which averages their predictions.

        Parameters
        ----------
        members : iterable of models of this class

        Returns
        -------
        model
        """
        raise InputError(f"the predictions of {cls.__name__} cannot be averaged into one model")

    def _drop_caches(self) -> None:
        """Free what was built only to answer. A pool could not keep that for all of its members."""

    def _resolve(self, items: Items) -> ResolvedItems:
        return resolve_items(items, self.listed_as, self.lexicon_.language)
