"""A network that learns to turn spellings into sounds, under any of the codings."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.progress import Tick, progress_bar
from wordsim._core.storage import State
from wordsim.errors import InputError, collected_warnings
from wordsim.lexicons import Items, Lexicon
from wordsim.models import Gives, Learner, verb
from wordsim.networks.network import Epoch, Network
from wordsim.reading.average import AveragedReader
from wordsim.reading.codings import CODINGS, default_coding
from wordsim.reading.codings.coding import Coding, Settings, Support, Words
from wordsim.reading.codings.custom import DETACHED, Coder
from wordsim.reading.inspection import InspectionVerbs
from wordsim.reading.lesions import LesionVerbs
from wordsim.reading.reader import require_both_forms
from wordsim.reading.schedule import Exposures, WordSchedule
from wordsim.reading.vocabulary import Syllabus, Vocabulary

# The parameters that mean the same under every coding, and that no coding needs to know.
OWN_PARAMETERS = ("coding", "support_column", "entry_column", "equal_exposure_by")
# Of more words than this, `training_notes` reads a sample.
MOST_CHECKED = 10_000


@dataclass(eq=False)
class ReadingModel(InspectionVerbs, LesionVerbs, Learner[Network[Any]]):
    """A network that learns to read aloud. A parameter left at None takes its value from the coding.

    Parameters
    ----------
    hidden : int, optional
        The number of hidden units.
    coding : {"triples", "onset-vowel-coda", "window"}, optional
        Seidenberg and McClelland's reader of English monosyllables; one after Plaut and colleagues, which
        reads new monosyllables well; or one for words of any length. By default, English monosyllables in
        ARPAbet get the first, and any other lexicon gets the last. `spelling` or `sound` implies the first,
        and a parameter that it lacks implies the last.
    seed : int
    spelling, sound : str or callable, optional
        Other units for one side of a whole-word coding: "triples", "onset-vowel-coda", for sounds
        "wickelfeatures", or a function from a spelling, or a tuple of phonemes, to a row of 0 and 1.
    rate, momentum : float, optional
        The learning rate, and the share of a weight's last change that is added to its next.
    init_range : float, optional
        Weights start uniform within ± this.
    weighting : {"log", "sqrt", "none"}, optional
        How a word's frequency sets how often it is shown.
    dropout : float, optional
        The share of the window reader's hidden units that are silent on each step of training.
    anneal : int, optional
        The number of epochs over which the window reader's rate falls. With 0 it stays constant, which is the
        default with `entry_column`: a falling rate would itself put late words at a disadvantage.
    semantic_support : float, optional
        How hard a known word's meaning pushes the output toward its pronunciation. The standard amount is 1,
        and the default none. It brings weight decay with it. The paper's reader has none.
    support_column : str, optional
        A column of the lexicon, such as imageability, to which each word's support is proportional. By
        default support rises with log frequency.
    sound_noise : float, optional
        The standard deviation of noise on the sound units' activations while the reader learns, which
        blurs what it learns from each word. In onset-vowel-coda 0.1 is mild and 0.5 severe. For the window
        reader those are 0.06 and 0.15.
    entry_column : str, optional
        A column of the lexicon with the number of epochs that are done before each word is first shown.
        By default `fit` runs until the last word to enter has had the usual amount of training.
    equal_exposure_by : int, optional
        Show late words more often, so that after this many epochs their entry has cost them no exposure.

    Examples
    --------
    >>> import wordsim as ws
    >>> reader = ReadingModel().fit(ws.lexicons.english(), epochs=60)
    >>> reader.settings["coding"], reader.pronounce(["mint"])["phonemes"].item()
    ('triples', 'M IH N T')
    """

    kind = "reading"
    # None for a reader whose file did not record them.
    _exposures = cast(Exposures | None, None)

    hidden: int | None = None
    coding: str | None = None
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
    semantic_support: float | None = None
    support_column: str | None = None
    sound_noise: float | None = None
    entry_column: str | None = None
    equal_exposure_by: int | None = None

    def __post_init__(self) -> None:
        self._settings_for(self._coding_for(None), None)
        if self.support_column is not None and not self.semantic_support:
            raise InputError("support_column needs semantic_support, of which 1.0 is the standard amount")
        if self.equal_exposure_by is not None:
            checks.whole("equal_exposure_by", self.equal_exposure_by, 1)
            if self.entry_column is None:
                raise InputError("equal_exposure_by needs entry_column, which says when each word enters")

    @property
    def verbs(self) -> dict[str, Gives]:
        coding = self.settings["coding"]
        lacking = () if coding is None else CODINGS[coding].lacks
        return {name: gives for name, gives in self.declared_verbs().items() if name not in lacking}

    @property
    def coding_(self) -> Coding:
        """The coding in force, with what it worked out from the lexicon."""
        self._require_fitted()
        return self._coding

    @verb(Gives.ITEM_ROWS)
    def exposures(self, items: Items, *, prefix: str = "") -> pd.DataFrame:
        """Count how often the reader has been shown each spelling.

        Parameters
        ----------
        items, prefix
            As for `score`.

        Returns
        -------
        DataFrame
            The items, with `exposures`. They are missing for a reader whose file was written without them.
        """
        self._require_fitted()
        resolved, seen = self._resolve(items), self._exposures
        counts = [None if seen is None else seen.counts.get(word, 0) for word in resolved.spellings]
        return resolved.with_results({"exposures": pd.array(counts, "Int64")}, prefix)

    def present(self, items: Items, rate: float | None = None, *, progress: bool | Tick = False) -> Self:
        words = self._to_learn(items)
        with progress_bar("Presenting", 1, progress) as tick:
            self._coding.present(
                self._coding.examples(words), self._rate(self.epochs_) if rate is None else rate
            )
            self._exposures = self._exposures and self._exposures.plus(
                words.spellings, np.ones(len(words), int)
            )
            tick()
        return self

    def attach(self, *, spelling: Coder | None = None, sound: Coder | None = None) -> Self:
        """Give a loaded reader back its coding functions, which a model file cannot hold.

        Parameters
        ----------
        spelling, sound : callable, optional
            Each must code the training lexicon as it did before.

        Returns
        -------
        self
        """
        for side, function in (("spelling", spelling), ("sound", sound)):
            if function is not None:
                self._coding = self.coding_.attached(side, function)
                vars(self)[side] = function
        return self

    def training_notes(self) -> list[str]:
        items = self._vocabulary.sample(MOST_CHECKED)
        with collected_warnings():
            responses = self._responder.read(self._without_targets(items), 1, None)[1]["phonemes"]
        said = (
            tuple(text.split()) if isinstance(text, str) else () for text in np.asarray(responses, object)
        )
        right = sum(map(self._vocabulary.has_entry, items.spellings, said)) / len(items)
        whole = len(items) == len(set(self._vocabulary.spellings))
        chosen = "" if self.coding else f"The lexicon was given coding={self._coding_name!r}. "
        which = "its" if whole else "a sample of"
        return [f"{chosen}It reads {right:.1%} of {which} {len(items):,} words right."]

    @classmethod
    def average(cls, members: Iterable[Self]) -> AveragedReader:
        return AveragedReader(members)

    @property
    def _responder(self) -> Coding:
        return self.coding_

    @property
    def _syllabus(self) -> Syllabus:
        return Syllabus(self.lexicon_, self._coding.inventory, self.entry_column, self.support_column)

    @property
    def _vocabulary(self) -> Vocabulary:
        known: Vocabulary | None = vars(self).get("_known")
        if known is None or known.lexicons != self.lexicons_:
            known = self._known = Vocabulary(self._syllabus, self.lexicons_)
        return known

    @property
    def _epochs_done(self) -> int:
        return self.epochs_

    @property
    def _support(self) -> float:
        return self.coding_.settings.semantic_support * self._semantics_left

    @property
    def _given(self) -> list[str]:
        """The parameters that were given, of those that concern the coding. No support is as good as 0."""
        return [
            name
            for name, value in self.parameters.items()
            if value is not None and name not in OWN_PARAMETERS and (name != "semantic_support" or value)
        ]

    def _coding_for(self, lexicon: Lexicon | None) -> str:
        if self.coding is None:
            return default_coding(lexicon, self._given)
        return checks.choice("coding", self.coding, CODINGS)

    def _settings_for(self, coding: str, lexicon: Lexicon | None) -> Settings:
        if foreign := [name for name in self._given if not CODINGS[coding].takes(name)]:
            takers = [repr(name) for name, other in CODINGS.items() if other.takes(foreign[0])]
            raise InputError(
                f"{foreign[0]} does not apply to coding={coding!r}. "
                f"Leave it out, or use {' or '.join(takers)}"
            )
        chosen = CODINGS[coding]
        defaults = (
            chosen.defaults_with_support(lexicon) if self.semantic_support else chosen.defaults(lexicon)
        )
        if self.entry_column is not None and chosen.takes("anneal"):
            defaults = replace(defaults, anneal=0)  # type: ignore[call-arg]
        return self._over(defaults)

    def _chosen_settings(self) -> dict[str, Any]:
        if self.is_fitted:
            name, settings = self._coding_name, self._coding.settings
        elif self.coding is not None:
            name, settings = self.coding, self._settings_for(self.coding, None)
        else:
            return {}
        return {"coding": name} | {
            key: value for key, value in vars(settings).items() if key in self.parameters
        }

    def _default_epochs(self) -> int:
        usual = self._coding.settings.epochs
        if self.equal_exposure_by is not None:
            return max(usual, self.equal_exposure_by)
        return int(self._syllabus.entry_epochs(self.lexicon_).max()) + usual

    def _rate(self, epoch: int) -> float:
        return self._coding.rate(epoch)

    def _new_network(self, lexicon: Lexicon) -> Network[Any]:
        require_both_forms(lexicon)
        self._coding_name = name = self._coding_for(lexicon)
        self._coding = CODINGS[name].of(lexicon, self._settings_for(name, lexicon))
        self._semantics_left = 1.0
        self._exposures = Exposures({})
        return self._coding.network

    def _lessons(self, lexicon: Lexicon) -> tuple[Any, WordSchedule]:
        require_both_forms(lexicon)
        syllabus, spellings, support = self._syllabus, lexicon.words or (), None
        phonemes, stress = syllabus.phonemes(lexicon), lexicon.stress or [None] * len(lexicon)
        if self._support:
            support = Support(
                phonemes, stress, (self._support * syllabus.support(lexicon)).astype(np.float32)
            )
        words = Words(self._resolve(lexicon), spellings, phonemes, stress, support, self.lexicon_.lookup)
        examples = self._coding.examples(words)
        presentations, entry = (
            self._coding.presentations(lexicon, self.lexicon_),
            syllabus.entry_epochs(lexicon),
        )
        return examples, WordSchedule(spellings, presentations, entry, self.equal_exposure_by, self.seed)

    def _run_epochs(self, lessons: tuple[Any, Any], numbers: range, rate: float | None, tick: Tick) -> None:
        examples, schedule = lessons
        showings = np.zeros(len(schedule.words), np.int64)

        def epochs() -> Iterator[Epoch]:
            for number, order in zip(numbers, schedule.orders(numbers, showings), strict=True):
                yield order, self._rate(number) if rate is None else rate

        try:
            self._coding.train(examples, epochs(), tick)
        except BaseException:
            # Only the epochs that the network has kept count.
            showings[:] = 0
            for _ in schedule.orders(range(numbers.start, self.epochs_), showings):
                pass
            raise
        finally:
            self._exposures = self._exposures and self._exposures.plus(schedule.words, showings)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        # Only the network ever changes in place, so copies can share the rest.
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        if self.is_fitted:
            twin._coding = copy.copy(self._coding)
            twin._network = twin._coding.network = copy.deepcopy(self._network, memo)
        return twin

    def to_state(self) -> State:
        state = super().to_state()
        return state | {
            "parameters": _without_code(state["parameters"]),
            "semantics_left": self._semantics_left,
            "exposures": self._exposures and self._exposures.to_state(),
        }

    @classmethod
    def upgraded(cls, state: State, stored_format: int) -> State:
        if stored_format > 1:
            return state
        # The two codings of format 1 still have the defaults that they had then.
        name = state["parameters"]["coding"]
        settings = vars(cls(**state["parameters"])._settings_for(name, None))
        coding = state["coding"] | {"name": name, "settings": settings}
        return state | {"coding": coding, "semantics_left": 1.0, "exposures": None}

    @classmethod
    def from_state(cls, state: State) -> Self:
        reader = super().from_state(state)
        reader._semantics_left = checks.number("semantics_left", state["semantics_left"], 0, 1)
        reader._exposures = None if state["exposures"] is None else Exposures.from_state(state["exposures"])
        return reader

    def _coding_state(self) -> State:
        settings = _without_code(vars(self._coding.settings))
        return self._coding.to_state() | {"name": self._coding_name, "settings": settings}

    def _restore(self, coding: State, network: State) -> Network[Any]:
        for lexicon in self._lexicons:
            require_both_forms(lexicon)
        self._coding_name = checks.choice(
            "the coding", coding["name"], [self.coding] if self.coding else CODINGS
        )
        stored = CODINGS[self._coding_name]
        settings = self._over(stored.settings_class(**coding["settings"]))
        self._coding = stored.from_state(coding, network, self._lexicons[0], settings)
        return self._coding.network


def _without_code(values: dict[str, Any]) -> State:
    return {name: DETACHED if callable(value) else value for name, value in values.items()}
