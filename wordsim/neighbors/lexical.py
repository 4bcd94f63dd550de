"""Chen and Mirman's network with a real lexicon."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim._core.model import Model
from wordsim._core.storage import State
from wordsim.errors import InputError, WordsimWarning, listing
from wordsim.lexicons import Lexicon, as_lexicon
from wordsim.lexicons.items import Items, as_frame, pronunciations, spellings, with_results
from wordsim.lexicons.lexicon import FORMS
from wordsim.models import Gives, Prediction, WordModel, verb
from wordsim.neighbors import wiring
from wordsim.neighbors.forms import Forms, Ints, forms_of
from wordsim.neighbors.meanings import read_meanings
from wordsim.neighbors.wiring import Traits, Tuning
from wordsim.networks.interactive import Input, Interactive, Run, Threshold
from wordsim.tables import columns

ROLES = ("target", "cohort", "rhyme", "unrelated")
RANGES = {
    **dict.fromkeys([*Tuning._fields, "spread", "damage", "threshold", "crossover"], (0.0, 1.0)),
    **dict.fromkeys(["frequency_gain", "noise"], (0.0, 100.0)),
    "bias": (-1.0, 0.0),
    "steepness": (0.0, 1000.0),
}
Sequences = Sequence[Sequence[str] | None]


@dataclass(eq=False)
class LexicalNetwork(WordModel, Model):
    """Recognises and produces the words of a lexicon. Letters are seen at once, phonemes heard in turn.

    The parameters left at None take the default of each task, which docs/neighbors.md lists.
    """

    kind = "lexical"
    default_lexicon = "english_large"
    main_verb = "recognize"

    lexicon: Lexicon
    form: str = "letters"
    _: KW_ONLY
    frequency_gain: float = 0.2
    spread: float = 0.0
    noise: float = 0.0
    damage: float = 0.0
    seed: int = 1
    threshold: float = 0.7
    time_limit: int = 200
    phoneme_gap: int = 24
    phoneme_duration: int = 30
    steepness: float = 35.0
    crossover: float = 0.3
    input_strength: float | None = None
    form_to_word: float | None = None
    word_to_form: float | None = None
    mismatch: float | None = None
    bias: float | None = None
    inhibition: float | None = None
    form_decay: float | None = None
    word_decay: float | None = None
    length_exponent: float | None = None

    def __post_init__(self) -> None:
        self.__dict__["lexicon"] = as_lexicon(self.lexicon)
        self.lexicon.sequences(checks.choice("form", self.form, FORMS))
        for name, (low, high) in RANGES.items():
            if getattr(self, name) is not None or name not in Tuning._fields:
                checks.number(name, getattr(self, name), low, high)
        checks.number("threshold", self.threshold, 1e-6)
        checks.whole("seed", self.seed)
        checks.whole("time_limit", self.time_limit, 1, 100_000)
        checks.whole("phoneme_gap", self.phoneme_gap, 0, 500)
        checks.whole("phoneme_duration", self.phoneme_duration, 1, 100_000)

    @property
    def prediction(self) -> Prediction:
        return Prediction(verb="recognize", column="cycles", only_correct=True)

    @property
    def input_form(self) -> str:
        return self.form

    @property
    def listed_as(self) -> str:
        return "word" if self.lexicon.words else "phonemes"

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        return (self.lexicon,)

    @classmethod
    def build(cls, lexicon: Lexicon, **settings: Any) -> Self:
        return cls(lexicon, **settings)

    def rebuilt(self, **changes: Any) -> Self:
        return self.with_parameters(**changes)

    @verb(Gives.ITEM_ROWS)
    def recognize(self, items: Items, *, prefix: str = "", jobs: int | None = None) -> pd.DataFrame:
        """Add `response`, the first word to reach the threshold, its `cycles`, and whether it is `correct`.

        Without a response both are missing. `correct` is missing for nonwords.
        """
        frame, sequences = self._items(items)
        inputs, ends = self._stimuli(frame, sequences)
        until = Threshold("words", self.threshold)
        run = self._perceiving.run(
            inputs, ends + self.time_limit, until=until, trials=len(frame), seed=self.seed, jobs=jobs
        )
        return self._responses(frame, run, self._forms.find(sequences), prefix)

    @verb(Gives.ITEM_ROWS)
    def activity(
        self, items: Items, cycles: int = 40, *, prefix: str = "", jobs: int | None = None
    ) -> pd.DataFrame:
        """Add `activity`, for lexical decision: the words' summed activation, averaged over `cycles`.

        For speech that many cycles follow the input, which is included.
        """
        frame, sequences = self._items(items)
        inputs, ends = self._stimuli(frame, sequences)
        ends += checks.whole("cycles", cycles, 1, 100_000)
        run = self._perceiving.run(inputs, ends, trials=len(frame), seed=self.seed, jobs=jobs)
        presented = np.bincount(np.asarray(inputs.trial), minlength=len(frame)) > 0
        return with_results(frame, {"activity": np.where(presented, run.activity["words"], np.nan)}, prefix)

    @verb(Gives.ITEM_ROWS)
    def produce(
        self, items: Items, features: pd.DataFrame | None = None, *, prefix: str = "", jobs: int | None = None
    ) -> pd.DataFrame:
        """Start from each item's word unit or, given a table of `features`, from its meaning.

        `cycles` is when any letter or phoneme reaches the threshold, and `response` the leading word then.
        """
        if features is None:
            frame, sequences = self._items(items)
            targets = self._forms.find(sequences)
            network, tuning = self._producing, self._tuning(wiring.PRODUCED)
            _warn_of(frame, (targets < 0) & [sequence is not None for sequence in sequences], "the lexicon")
            trials = np.flatnonzero(targets >= 0)
            inputs = Input("words", targets[trials], tuning.input_strength - tuning.bias, trial=trials)
        else:
            frame, meanings, tuning = (
                as_frame(items, "word"),
                read_meanings(features),
                self._tuning(wiring.NAMED),
            )
            units = self._units_of(list(meanings.words))
            network = wiring.add_meanings(self._network(tuning), meanings, units, self._traits)
            rows = meanings.words.get_indexer(pd.Index(spellings(frame), dtype=object))
            _warn_of(frame, rows < 0, "the table of features")
            targets, listed = np.where(rows >= 0, units[rows], -1), np.flatnonzero(rows >= 0)
            cues = meanings.balanced()[rows[listed]].tocoo()
            inputs = Input("features", cues.col, tuning.input_strength * cues.data, trial=listed[cues.row])
        until = Threshold("form", self.threshold, units=self._forms.symbol_units(), naming="words")
        run = network.run(inputs, self.time_limit, until=until, trials=len(frame), seed=self.seed, jobs=jobs)
        return self._responses(frame, run, targets, prefix)

    @verb(Gives.TABLE)
    def time_courses(
        self, item: str, words: Sequence[str] | int = 8, cycles: int | None = None
    ) -> pd.DataFrame:
        """The columns cycle, word and activation for one item: of these words, or of the most active few."""
        frame, sequences = self._items([item])
        inputs, ends = self._stimuli(frame, sequences)
        last = self._window(ends, cycles)
        if isinstance(words, int | np.integer):
            peaks = self._perceiving.run(inputs, last, record="words", seed=self.seed).traces[0].max(axis=0)
            units = np.argsort(-peaks, kind="stable")[: checks.whole("words", words, 1)]
            names = self._forms.names[units]
        else:
            names = np.array(spellings(as_frame(words, "word")), object)
            units = self._known_units(list(names))
        traces = self._perceiving.run(inputs, last, record={"words": units}, seed=self.seed).traces[0]
        cycle, word = np.indices(traces.shape).reshape(2, -1)
        return pd.DataFrame({"cycle": cycle, "word": names[word], "activation": traces.ravel()})

    @verb(Gives.TABLE)
    def visual_world(
        self,
        trials: pd.DataFrame,
        roles: Sequence[str] | None = None,
        *,
        cycles: int | None = None,
        scale: float = 7.0,
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Present each row's first role, and follow the words on display. Blank cells are left out.

        `roles` names the columns: by default, whichever there are of target, cohort, rhyme and unrelated.
        The result has trial, role, word, cycle, activation and `share`, of exp(scale * activation).
        """
        if not isinstance(trials, pd.DataFrame):
            raise InputError(f"trials must be a DataFrame with columns such as {listing(ROLES)}")
        if roles is None:
            roles = ["target", *(role for role in ROLES[1:] if columns.find(trials, [role]) is not None)]
        if isinstance(roles, str) or not len(roles):
            raise InputError(f"roles must be a list of columns, not {roles!r}")
        cells = [columns.lower_case(columns.texts(trials, columns.named(trials, role))) for role in roles]
        words = np.array(cells, object).T
        shown, units = words != "", np.zeros(words.shape, np.int64)
        if not shown[:, 0].all():
            raise InputError(f"{columns.place(trials, int(shown[:, 0].argmin()))}: {roles[0]!r} is empty")
        units[shown] = self._known_units(list(words[shown]))
        sequences = self.lexicon.sequences(self.form)
        inputs, ends = self._stimuli(trials, [sequences[row] for row in self._forms.rows[units[:, 0]]])
        traces = self._perceiving.run(
            inputs,
            self._window(ends, cycles),
            record={"words": units},
            trials=len(trials),
            seed=self.seed,
            jobs=jobs,
        ).traces
        strengths = np.exp(checks.number("scale", scale, 0, 500) * traces) * shown[:, None]
        trial, role, cycle = np.nonzero(np.broadcast_to(shown[..., None], (*shown.shape, traces.shape[1])))
        return pd.DataFrame(
            {
                "trial": trials.index[trial],
                "role": np.array(roles, object)[role],
                "word": words[trial, role],
                "cycle": cycle,
                "activation": traces[trial, cycle, role],
                "share": strengths[trial, cycle, role] / strengths.sum(axis=2)[trial, cycle],
            }
        )

    @cached_property
    def _forms(self) -> Forms:
        return forms_of(self.lexicon, self.form)

    @cached_property
    def _perception(self) -> Tuning:
        spoken = wiring.SPOKEN_GRADED if self.spread else wiring.SPOKEN
        return self._tuning(wiring.WRITTEN if self.form == "letters" else spoken)

    @cached_property
    def _perceiving(self) -> Interactive:
        return self._network(self._perception).freeze()

    @cached_property
    def _producing(self) -> Interactive:
        return self._network(self._tuning(wiring.PRODUCED)).freeze()

    @property
    def _traits(self) -> Traits:
        return Traits(*(getattr(self, name) for name in Traits._fields))

    def _tuning(self, defaults: Tuning) -> Tuning:
        given = {name: getattr(self, name) for name in Tuning._fields}
        return defaults._replace(**{name: value for name, value in given.items() if value is not None})

    def _network(self, tuning: Tuning) -> Interactive:
        return wiring.lexical_network(self._forms, tuning, self._traits)

    def _items(self, items: Items) -> tuple[pd.DataFrame, Sequences]:
        frame = as_frame(items, "word" if self.lexicon.words else "phonemes")
        if self.form == "letters":
            return frame, spellings(frame)
        return frame, pronunciations(frame, self.lexicon.inventory, self.lexicon)

    def _stimuli(self, frame: pd.DataFrame, sequences: Sequences) -> tuple[Input, Ints]:
        """The input, and the cycle on which each item's last phoneme ends: 0 for print, which stays on."""
        spelled, ends = self._forms.spell(sequences, frame), np.zeros(len(frame), np.int64)
        units, strength = self._forms.units(spelled), self._perception.input_strength
        if self.form == "letters":
            return Input("form", units, strength, trial=spelled.rows), ends
        first = 1 + self.phoneme_gap * spelled.positions
        last = first + self.phoneme_duration - 1
        final = spelled.symbols == self._forms.end
        ends[spelled.rows[final]] = last[final]
        return Input("form", units, strength, first, last, spelled.rows), ends

    def _window(self, ends: Ints, cycles: int | None) -> int:
        return int(ends.max(initial=0)) + 60 if cycles is None else checks.whole("cycles", cycles, 1)

    def _units_of(self, words: list[str]) -> Ints:
        """The word unit of each spelling: -1 if the lexicon lacks it or says it in several ways."""
        return self._forms.find(
            words if self.form == "letters" else list(map(self.lexicon.lookup.get, words))
        )

    def _known_units(self, words: list[str]) -> Ints:
        units = self._units_of(words)
        if unknown := dict.fromkeys(words[row] for row in np.flatnonzero(units < 0)):
            raise InputError(
                f"the lexicon lacks {listing(map(repr, unknown))}, or has several pronunciations of it. "
                "Only its words have units to follow"
            )
        return units

    def _responses(self, frame: pd.DataFrame, run: Run, targets: Ints, prefix: str) -> pd.DataFrame:
        correct = run.winners == targets
        names = np.where(run.winners >= 0, self._forms.names[run.winners], None)  # type: ignore[call-overload]
        if self.form == "phonemes" and (column := columns.role(frame, "word")) is not None:
            # Homophones are one response, which goes by the item's own spelling if that is one of them.
            words = columns.lower_case(columns.texts(frame, column))
            own = (self._units_of(words) == run.winners) & (run.winners >= 0)
            names[own] = np.array(words, object)[own]
        results: dict[str, Any] = {"response": names, "cycles": run.cycles}
        return with_results(
            frame, results | {"correct": pd.arrays.BooleanArray(correct, targets < 0)}, prefix
        )

    def __getstate__(self) -> dict[str, Any]:
        return self.parameters

    def to_state(self) -> State:
        parameters = self.parameters
        lexicon = parameters.pop("lexicon").to_state()
        return {"parameters": parameters, "lexicon": lexicon}

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(Lexicon.from_state(state["lexicon"]), **state["parameters"])


def _warn_of(frame: pd.DataFrame, missing: NDArray[np.bool_], place: str) -> None:
    if missing.any():
        column = columns.role(frame, "word") or columns.role(frame, "phonemes")
        names = listing(map(repr, dict.fromkeys(frame[column][missing])), 20)
        message = f"{missing.sum():,} of {len(frame):,} items get no response, as {place} lacks them: {names}"
        warnings.warn(message, WordsimWarning, stacklevel=3)
