"""Several readers as one."""

import copy
from collections.abc import Iterable
from typing import Any, Self

from wordsim._core.catalog import model_class
from wordsim._core.model import joint_summary
from wordsim._core.storage import State
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.reading.codings.coding import Responder
from wordsim.reading.reader import Reader
from wordsim.reading.vocabulary import Vocabulary


class AveragedReader(Reader):
    """Readers that answer as one, from the mean of their outputs. `Pool.averaged` makes it.

    It has `score`, `loss`, `pronounce` and `errors`, and does not learn.

    Parameters
    ----------
    members : iterable of ReadingModel
        Trained on the same words, and alike but for their seeds. They are copied.
    """

    kind = "reading-average"

    def __init__(self, members: Iterable[Any]) -> None:
        given: list[Any] = list(members) if isinstance(members, Iterable) else []
        if not given or not all(isinstance(member, model_class("reading")) for member in given):
            raise InputError("an average needs a list of one or more trained ReadingModels")
        traits = [
            (
                member.settings | {"seed": None},
                [lexicon.fingerprint for lexicon in member.lexicons_],
                member._support,
            )
            for member in given
        ]
        if any(own != traits[0] for own in traits):
            raise InputError(
                "readers to be averaged must have learned the same words, and differ only in seed"
            )
        self.members = tuple(copy.deepcopy(given))
        self._first: Reader = self.members[0]
        self._joined: Responder = given[0].coding_.average([member.coding_ for member in self.members])

    def __repr__(self) -> str:
        return f"<AveragedReader of {len(self.members)} networks, the first {self._first!r}>"

    def summary(self) -> dict[str, object]:
        return joint_summary(self.members)

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        return self._first.lexicons_

    @property
    def _responder(self) -> Responder:
        return self._joined

    @property
    def _vocabulary(self) -> Vocabulary:
        return self._first._vocabulary

    @property
    def _epochs_done(self) -> int:
        return self._first._epochs_done

    @property
    def _support(self) -> float:
        return self._first._support

    def to_state(self) -> State:
        members = [member.to_state() for member in self.members]
        lexicons = [member.pop("lexicons") for member in members]
        return {"members": members, "lexicons": lexicons[0]}

    @classmethod
    def from_state(cls, state: State) -> Self:
        reader = model_class("reading")
        return cls([reader.from_state(own | {"lexicons": state["lexicons"]}) for own in state["members"]])
