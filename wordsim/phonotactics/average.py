"""Several networks as one model."""

import copy
from collections.abc import Iterable
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordsim._core.arrays import Floats, Ints32
from wordsim._core.catalog import model_class
from wordsim._core.model import joint_summary
from wordsim._core.storage import State, fingerprint
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.models import WordModel
from wordsim.networks import Sequences
from wordsim.phonotactics.predictor import Predictor


class AveragedModel(Predictor):
    """At each step, a successor's activation and probability are the mean of its members' probabilities.

    `Pool.averaged` and `PhonotacticModel.average` make one. It scores and generates, and does not learn.

    Parameters
    ----------
    members : list of trained networks or n-grams
        They must have the same form and symbols. The average keeps copies of them.
    """

    kind = "phonotactics-average"

    def __init__(self, members: Iterable[Predictor]) -> None:
        given = list(members) if isinstance(members, Iterable) else []
        if not given or not all(
            isinstance(one, Predictor) and not isinstance(one, AveragedModel) for one in given
        ):
            raise InputError(
                "an average needs a list of one or more trained PhonotacticModels or NGramModels"
            )
        if len({(member.form, member.symbols_) for member in given}) > 1:
            raise InputError("the members of an average must have learned the same form and the same symbols")
        self.members = tuple(copy.deepcopy(given))
        self.form, self.extra_symbols, self.seed = given[0].form, given[0].extra_symbols, given[0].seed
        learned = {id(lexicon): lexicon for member in given for lexicon in member.lexicons_}
        self._lexicons = tuple({(known.words, known.phonemes): known for known in learned.values()}.values())

    def __repr__(self) -> str:
        return f"<AveragedModel of {len(self.members)} members, the first {self.members[0]!r}>"

    def summary(self) -> dict[str, object]:
        return joint_summary(self.members)

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        return self._lexicons

    @property
    def weighting_(self) -> str:
        return self.members[0].weighting_

    def rivals(self) -> dict[str, WordModel]:
        return self.members[0].rivals()

    def to_state(self) -> State:
        members, lexicons = [member.to_state() for member in self.members], {}
        for member in members:
            key = fingerprint(member["lexicons"])
            lexicons[key], member["lexicons"] = member["lexicons"], key
        return {"members": members, "kinds": [member.kind for member in self.members], "lexicons": lexicons}

    @classmethod
    def upgraded(cls, state: State, stored_format: int) -> State:
        kinds = ["phonotactics"] * len(state["members"]) if stored_format == 1 else state["kinds"]
        members = zip(kinds, state["members"], strict=True)
        return state | {
            "kinds": kinds,
            "members": [model_class(kind).upgraded(own, stored_format) for kind, own in members],
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        members: list[Any] = [
            model_class(kind).from_state(member | {"lexicons": state["lexicons"][member["lexicons"]]})
            for kind, member in zip(state["kinds"], state["members"], strict=True)
        ]
        return cls(members)

    @property
    def _context_width(self) -> int:
        return sum(member._context_width for member in self.members)

    def _predict(self, sequences: Sequences) -> Floats:
        return self._mean(_shares(member._predict(sequences)) for member in self.members)

    def _targets(self, sequences: Sequences) -> tuple[Floats, Floats]:
        probability = self._mean(member._targets(sequences)[1] for member in self.members)
        return probability, probability

    def _step(self, context: NDArray[Any] | None, symbols: Ints32) -> tuple[NDArray[Any], Floats]:
        ends = np.cumsum([member._context_width for member in self.members])
        parts = [None] * len(ends) if context is None else np.split(context, ends[:-1], axis=1)
        moved = [member._step(part, symbols) for member, part in zip(self.members, parts, strict=True)]
        return np.hstack([state for state, _ in moved]), self._mean(_shares(out) for _, out in moved)

    def _mean(self, arrays: Iterable[Floats]) -> Floats:
        return reduce(np.add, arrays) / len(self.members)


def _shares(activations: Floats) -> Floats:
    shares: Floats = activations / activations.sum(axis=1, keepdims=True)
    return shares
