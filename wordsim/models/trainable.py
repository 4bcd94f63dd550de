"""Models that are made empty, and then fitted to a lexicon."""

from typing import Any, Self

from wordsim._core.model import Model
from wordsim._core.progress import Tick
from wordsim.errors import NotFittedError
from wordsim.lexicons import Items, Lexicon, as_lexicon
from wordsim.models.contract import Gives, WordModel, verb


class Trainable(WordModel, Model):
    """A model with `fit`. One that only counts supplies `_start`; one that learns is a `Learner`."""

    _lexicons: tuple[Lexicon, ...] = ()

    def _start(self, lexicon: Lexicon) -> None:
        """Work out all that follows from `lexicon` without training. `lexicon_` is already set."""
        raise NotImplementedError

    @property
    def is_fitted(self) -> bool:
        """Whether the model has been given a lexicon."""
        return bool(self._lexicons)

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        """The lexicon of `fit`, then each other one that the model went on to learn."""
        self._require_fitted()
        return self._lexicons

    def as_lexicon(self, words: Items) -> Lexicon:
        """Take words as this model learns them.

        Parameters
        ----------
        words : Lexicon, DataFrame or list of str

        Returns
        -------
        Lexicon
        """
        return as_lexicon(words, self.listed_as)

    def prepare(self, lexicon: Items) -> Self:
        """Start afresh on a lexicon, and do all that comes before the first epoch.

        Parameters
        ----------
        lexicon : Lexicon, DataFrame or list of str
            If it cannot be used, the model stays as it was.

        Returns
        -------
        self
        """
        fresh, words = self.with_parameters(), self.as_lexicon(lexicon)
        fresh._lexicons = (words,)
        fresh._start(words)
        self.__dict__ = dict(vars(fresh))
        return self

    @verb(Gives.TRAINING)
    def fit(self, lexicon: Items, *, progress: bool | Tick = False) -> Self:
        """Start afresh, and learn a lexicon.

        Parameters
        ----------
        lexicon : Lexicon, DataFrame or list of str
        progress : bool
            Counting takes no time, so no bar is drawn.

        Returns
        -------
        self
        """
        self.prepare(lexicon)
        if callable(progress):
            progress()
        return self

    @classmethod
    def unfitted(cls, lexicon: Lexicon, **parameters: Any) -> Self:
        return cls().with_parameters(**parameters)

    @classmethod
    def build(cls, lexicon: Lexicon, **settings: Any) -> Self:
        return cls.unfitted(lexicon, **settings).fit(lexicon)

    def rebuilt(self, **changes: Any) -> Self:
        return self.with_parameters(**changes).fit(self.lexicon_)

    def summary(self) -> dict[str, object]:
        return super().summary() | {"lexicon": self.lexicon_ if self.is_fitted else "not trained"}

    def _require_fitted(self) -> None:
        if not self.is_fitted:
            raise NotFittedError(f"this {type(self).__name__} is not trained yet: call fit(lexicon) first")
