"""What the baselines share: they count a lexicon, and need no epochs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from wordsim._core import checks
from wordsim._core.storage import State
from wordsim.lexicons import Lexicon
from wordsim.models import Trainable
from wordsim.phonotactics.scorer import Scorer
from wordsim.phonotactics.weighting import check_weighting, suited_weighting, weighting_notes


@dataclass(eq=False, kw_only=True)
class CountingModel(Scorer, Trainable):
    form: str = "phonemes"
    extra_symbols: Sequence[str] = ()
    weighting: str | None = None
    seed: int = 1

    _usual_weighting = "none"

    def __post_init__(self) -> None:
        self._check_form()
        check_weighting(self.weighting)
        checks.whole("seed", self.seed)

    def _count(self, words: Lexicon) -> None:
        raise NotImplementedError

    @property
    def weighting_(self) -> str:
        self._require_fitted()
        return self._weighting

    def training_notes(self) -> list[str]:
        return weighting_notes(self.lexicon_, self.weighting_)

    def _chosen_settings(self) -> dict[str, object]:
        return {"weighting": self.weighting_} if self.is_fitted else {}

    def _start(self, lexicon: Lexicon) -> None:
        self._weighting: str = self.weighting or suited_weighting(lexicon, self.form, self._usual_weighting)
        self._count(lexicon)

    def to_state(self) -> State:
        # Counting again is exact and quick, so the lexicon is all that a file needs.
        lexicons = [self.lexicon_.to_state()]
        return {"parameters": self.parameters, "weighting": self.weighting_, "lexicons": lexicons}

    @classmethod
    def upgraded(cls, state: State, stored_format: int) -> State:
        if stored_format == 1:
            return state | {"weighting": state["parameters"]["weighting"], "lexicons": [state["lexicon"]]}
        return state

    @classmethod
    def from_state(cls, state: State) -> Self:
        model = cls(**state["parameters"])
        check_weighting(state["weighting"])
        model._lexicons, model._weighting = (Lexicon.from_state(state["lexicons"][0]),), state["weighting"]
        model._count(model.lexicon_)
        return model
