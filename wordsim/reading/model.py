"""A network that learns to turn spellings into sounds, under any of the codings."""

import copy
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Self

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Ints, Singles
from wordsim._core.progress import Tick, progress_bar
from wordsim._core.randomness import stream
from wordsim._core.storage import State
from wordsim.errors import InputError, listing
from wordsim.lexicons import Items, Lexicon
from wordsim.models import Gives, Learner, Prediction, Schedule, verb
from wordsim.networks.network import Network
from wordsim.phonology import shown
from wordsim.reading.codings import CODINGS, damage
from wordsim.reading.codings.coding import Coding, Settings, Words
from wordsim.reading.codings.custom import DETACHED, Coder
from wordsim.reading.reader import Reader, require_both_forms


@dataclass(eq=False)
class ReadingModel(Reader, Learner[Network[Any]]):
    """Learns to turn spellings into sounds. A parameter left at None takes its value from `coding`."""

    kind = "reading"

    hidden: int | None = None
    coding: str = "triples"
    seed: int = 1
    _: KW_ONLY
    spelling: str | Coder | None = None
    sound: str | Coder | None = None
    rate: float | None = None
    momentum: float | None = None
    init_range: float | None = None
    weighting: str | None = None
    dropout: float | None = None
    anneal: int | None = None

    def __post_init__(self) -> None:
        self._settings_for(checks.choice("coding", self.coding, CODINGS), None)

    @property
    def prediction(self) -> Prediction:
        log = CODINGS[self.coding].log_error
        return Prediction(verb="score", column="phonological_error", log=log, naming=True)

    @property
    def coding_(self) -> Coding:
        """The coding in force, with what it worked out from the lexicon."""
        self._require_fitted()
        return self._coding

    @property
    def _responder(self) -> Coding:
        return self.coding_

    @property
    def regime(self) -> Any:
        from types import SimpleNamespace

        return SimpleNamespace(**self.settings, levels=CODINGS[self.coding].levels)  # type: ignore[attr-defined]

    @property
    def sound_coding_(self) -> Any:
        return self.coding_.sound  # type: ignore[attr-defined]

    @verb(Gives.VALUE)
    def encode(self, items: Items, *, pronunciations: Items | None = None) -> tuple[Any, Any]:
        """The input and target patterns that training uses. In a target the sound units come first."""
        return self.coding_.encode(self._to_learn(items, pronunciations))

    @verb(Gives.VALUE)
    def activations(self, items: Items, layer: str = "hidden") -> Singles:
        """One row an item, for the "input", "hidden", "sound" or recreated "spelling" units."""
        return self.coding_.activations(self._without_targets(items), layer)

    @verb(Gives.ITEM_ROWS)
    def alignment(
        self, items: Items, *, pronunciations: Items | None = None, prefix: str = ""
    ) -> pd.DataFrame:
        """A row for each letter of each item."""
        words = self._with_targets(items, pronunciations)
        rows, columns = self.coding_.align(words)
        return words.items.take(rows).with_results(columns, prefix).reset_index(drop=True)

    @verb(Gives.COPY)
    def lesion(self, layer: str, share: float, seed: int = 1) -> Self:
        """A copy that has lost this share of the units or connections left in a layer, for good."""
        checks.choice("layer", layer, damage.LAYERS)
        damaged = copy.deepcopy(self)
        damaged.coding_.lesion(layer, checks.number("share", share, 0, 1), seed)
        return damaged

    @verb(Gives.COPY)
    def add_noise(self, layer: str, sd: float, seed: int = 1) -> Self:
        """A copy with Gaussian noise on the "input-hidden" or "hidden-sound" weights."""
        checks.choice("layer", layer, damage.CONNECTIONS)
        damaged = copy.deepcopy(self)
        damaged.coding_.add_noise(layer, checks.number("sd", sd, 0, 1e6), seed)
        return damaged

    def present(self, items: Items, rate: float | None = None, *, progress: bool | Tick = False) -> Self:
        with progress_bar("Presenting", 1, progress) as tick:
            examples = self.coding_.examples(self._to_learn(items))
            self._coding.present(examples, self._rate(self.epochs_) if rate is None else rate)
            tick()
        return self

    def attach(self, *, spelling: Coder | None = None, sound: Coder | None = None) -> Self:
        """Give a loaded reader back its coding functions, which must code its lexicon as they did."""
        for side, function in (("spelling", spelling), ("sound", sound)):
            if function is not None:
                self._coding = self.coding_.attached(side, function)
                vars(self)[side] = function
        return self

    def _settings_for(self, coding: str, lexicon: Lexicon | None) -> Settings:
        settings = self._over(CODINGS[coding].defaults(lexicon))
        for name, value in self.parameters.items():
            if value is not None and name != "coding" and name not in vars(settings):
                raise InputError(f"{name} does not apply to coding={coding!r}. Leave it out")
        return settings

    def _chosen_settings(self) -> dict[str, Any]:
        settings = self._coding.settings if self.is_fitted else self._settings_for(self.coding, None)
        return {name: value for name, value in vars(settings).items() if name in self.parameters}

    def _default_epochs(self) -> int:
        return self._coding.settings.epochs

    def _rate(self, epoch: int) -> float:
        return self._coding.rate(epoch)

    def _new_network(self, lexicon: Lexicon) -> Network[Any]:
        require_both_forms(lexicon)
        self._coding = CODINGS[self.coding].of(lexicon, self._settings_for(self.coding, lexicon))
        return self._coding.network

    def _to_learn(self, items: Items, pronunciations: Items | None = None) -> Words:
        words = self._with_targets(items, pronunciations)
        if missing := [
            word for word, found in zip(words.spellings, words.phonemes, strict=True) if not found
        ]:
            raise InputError(f"give the phonemes of {listing(map(shown, missing))} in a column 'phonemes'")
        return words

    def _lessons(self, lexicon: Lexicon) -> tuple[Any, Schedule]:
        require_both_forms(lexicon)
        items, phonemes = self._resolve(lexicon), lexicon.phonemes or ()
        if lexicon is not self.lexicon_ and not set(self._coding.inventory).issuperset(lexicon.inventory):
            phonemes = tuple(found or () for found in items.pronunciations(self._coding.inventory))
        stress = lexicon.stress or [None] * len(lexicon)
        examples = self._coding.examples(Words(items, lexicon.words or (), phonemes, stress))
        certain, chances = np.divmod(self._coding.presentations(lexicon, self.lexicon_), 1)
        rows, certain = np.arange(len(lexicon)), certain.astype(np.int64)

        def schedule(epoch: int) -> Ints:
            draws = stream(self.seed, "words", epoch)
            return draws.permutation(rows.repeat(certain + (draws.random_sample(len(rows)) < chances)))

        return examples, schedule

    def _run_epochs(
        self, lessons: tuple[Any, Schedule], numbers: range, rate: float | None, tick: Tick
    ) -> None:
        examples, schedule = lessons
        epochs = ((schedule(number), self._rate(number) if rate is None else rate) for number in numbers)
        self._coding.train(examples, epochs, tick)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        # Only the network ever changes, so copies can share the rest.
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        if self.is_fitted:
            twin._coding = copy.copy(self._coding)
            twin._network = twin._coding.network = copy.deepcopy(self._network, memo)
        return twin

    def to_state(self) -> State:
        state = super().to_state()
        return state | {"parameters": _without_code(state["parameters"])}

    @classmethod
    def upgraded(cls, state: State, stored_format: int) -> State:
        if stored_format > 1:
            return state
        # These two codings' defaults are still those of format 1.
        settings = cls(**state["parameters"])._settings_for(state["parameters"]["coding"], None)
        return state | {"coding": state["coding"] | {"settings": vars(settings)}}

    def _coding_state(self) -> State:
        settings = {
            field.name: getattr(self._coding.settings, field.name) for field in fields(self._coding.settings)
        }
        return self._coding.to_state() | {"settings": _without_code(settings)}

    def _restore(self, coding: State, network: State) -> Network[Any]:
        for lexicon in self._lexicons:
            require_both_forms(lexicon)
        stored = CODINGS[self.coding]
        settings = self._over(stored.settings_class(**coding["settings"]))
        self._coding = stored.from_state(coding, network, self._lexicons[0], settings)
        return self._coding.network


def _without_code(values: dict[str, Any]) -> State:
    return {name: DETACHED if callable(value) else value for name, value in values.items()}
