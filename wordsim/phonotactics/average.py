"""Several networks as one model."""

import copy
from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from wordsim._core.model import joint_summary
from wordsim._core.storage import State, fingerprint
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.networks import Sequences
from wordsim.phonotactics.predictor import Predictor, Reals

if TYPE_CHECKING:
    from wordsim.phonotactics.model import PhonotacticModel


class AveragedModel(Predictor):
    """At each step, a successor's activation and probability are the mean of its members' probabilities."""

    kind = "phonotactics-average"

    def __init__(self, members: Iterable["PhonotacticModel"]) -> None:
        from wordsim.phonotactics.model import PhonotacticModel

        given = list(members) if isinstance(members, Iterable) else []
        if not given or not all(isinstance(member, PhonotacticModel) for member in given):
            raise InputError("an average needs a list of one or more trained PhonotacticModels")
        if len({(member.form, member.symbols_) for member in given}) > 1:
            raise InputError("the members of an average must have learned the same form and the same symbols")
        # Copies, so that training a member further leaves the average as it was. Lexicons never change.
        shared = {id(lexicon): lexicon for member in given for lexicon in member.lexicons_}
        self.members = tuple(copy.deepcopy(given, dict(shared)))
        self.form, self.extra_symbols, self.seed = given[0].form, given[0].extra_symbols, given[0].seed
        self._lexicons = tuple({(known.words, known.phonemes): known for known in shared.values()}.values())

    def __repr__(self) -> str:
        return f"<AveragedModel of {len(self.members)} networks, the first {self.members[0]!r}>"

    def summary(self) -> dict[str, object]:
        return joint_summary(self.members)

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        return self._lexicons

    def to_state(self) -> State:
        members, lexicons = [member.to_state() for member in self.members], {}
        for member in members:
            key = fingerprint(member["lexicons"])
            lexicons[key], member["lexicons"] = member["lexicons"], key
        return {"members": members, "lexicons": lexicons}

    @classmethod
    def from_state(cls, state: State) -> Self:
        from wordsim.phonotactics.model import PhonotacticModel

        return cls(
            PhonotacticModel.from_state(member | {"lexicons": state["lexicons"][member["lexicons"]]})
            for member in state["members"]
        )

    def _predict(self, sequences: Sequences) -> Reals:
        return self._mean(_shares(member._predict(sequences)) for member in self.members)

    def _targets(self, sequences: Sequences) -> tuple[Reals, Reals]:
        probability = self._mean(member._targets(sequences)[1] for member in self.members)
        return probability, probability

    def _step(self, context: NDArray[Any] | None, symbols: NDArray[np.int32]) -> tuple[NDArray[Any], Reals]:
        ends = np.cumsum([member.hidden for member in self.members])
        parts = [None] * len(ends) if context is None else np.split(context, ends[:-1], axis=1)
        moved = [member._step(part, symbols) for member, part in zip(self.members, parts, strict=True)]
        return np.hstack([state for state, _ in moved]), self._mean(_shares(out) for _, out in moved)

    def _mean(self, arrays: Iterable[Reals]) -> Reals:
        return reduce(np.add, arrays) / len(self.members)


def _shares(activations: Reals) -> Reals:
    shares: Reals = activations / activations.sum(axis=1, keepdims=True)
    return shares
