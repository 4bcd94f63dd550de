"""Chen and Mirman's network with a real lexicon."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.model import Model
from wordsim._core.storage import State
from wordsim.errors import InputError
from wordsim.lexicons import FORMS, Items, Lexicon, ResolvedItems, as_lexicon
from wordsim.models import Gives, Prediction, WordModel, verb
from wordsim.neighbors import wiring
from wordsim.neighbors.dynamics import CYCLE_RANGES, DEFAULTS, Defaults, Dynamics, defaults_of_format_1
from wordsim.neighbors.forms import Forms, forms_of
from wordsim.neighbors.production import Producer
from wordsim.neighbors.stimuli import Stimuli, known_units, read_primes, read_stimuli
from wordsim.neighbors.time_courses import follow_words, read_displays
from wordsim.neighbors.trials import Presentation
from wordsim.networks.interactive import Interactive
from wordsim.phonology import Coded


@dataclass(eq=False)
class LexicalNetwork(WordModel, Model):
    """Recognises, decides on and produces the words of a lexicon, by interactive activation.

    Letters are seen at once, and phonemes are heard in turn. They excite form units, those excite the words
    that have them, and words that are strongly active inhibit the rest. It needs no training.

    A parameter left at None takes the default of each task, and `settings` gives those of recognition.
    The equations and the values are in docs/neighbors.md.

    Parameters
    ----------
    lexicon : Lexicon, DataFrame or list of str
    form : {"letters", "phonemes"}
        Whether it reads or listens.
    defaults : {"fitted", "unfitted"} or Defaults
        "fitted" were fitted to people's lexical decisions in French. "unfitted" are position slots with
        feedback, nearer to the paper and chosen for accuracy alone: their times do not follow people's.
    spread : float
        The weight, from 0 to 1, of a symbol that is one position away from its own.
    noise : float
        The standard deviation of the noise in a unit's net input, as a share of its output.
    damage : float
        The chance that a connection is lost.
    seed : int
        Settles the noise and the damage.
    coding : {"pairs", "slots"}, optional
        Form units for ordered pairs of symbols wherever they are, or for each symbol at each position.
        Production always has slots.
    frequency_in : {"rests", "weights"}, optional
        Whether rare words rest lower, or common words have stronger connections.
    frequency_gain : float, optional
        How far below zero the rarest words rest, or how much stronger the commonest word's connections are.
        0 switches frequency off.
    input_strength : float, optional
        The input to each of an item's form units.
    intake_exponent : float, optional
        How much more slowly a long item is taken in: its inputs scale with (4 / (length + 1)) to this power.
    end_emphasis : float, optional
        Multiplies the input to the form units that mark an item's end.
    form_decay, word_decay : float, optional
        The share of the way back to rest that a unit goes on each cycle.
    form_bias : float, optional
        Holds down the form units that the item lacks. It is 0 or less.
    form_to_word : float, optional
        The weight from a word's own form units.
    length_exponent : float, optional
        That weight scales with (4 / (length + 1)) to this power.
    mismatch : float, optional
        The inhibition of a word by the active form units that it lacks.
    bias : float, optional
        Holds all words down. It is 0 or less.
    word_to_form : float, optional
        The feedback from a word to its form units.
    inhibition : float, optional
        The weight with which words inhibit each other.
    steepness, crossover : float, optional
        How sharply, and around what activation, that inhibition sets in.
    threshold : float, optional
        The activation at which a word is recognised.
    familiarity_gain : float, optional
        How strongly the words' summed activation makes an item seem familiar.
    familiarity_to_form : float, optional
        The feedback from familiarity to the item's form units, by which similar words help it.
    nonword_input : float, optional
        The input to the unit that answers "nonword". More of it makes decisions hastier.
    nonword_exponent : float, optional
        That input scales with (4 / (length + 1)) to this power.
    nonword_delay : float, optional
        How strongly familiarity holds that unit back, as a share of `nonword_input`.
    prime_cycles, activity_cycles : int, optional
        How long a prime lasts, and for how long `activity` measures.
    phoneme_gap, phoneme_duration : int, optional
        The cycles from one phoneme's onset to the next, and for which each one's input lasts.
        A duration of 0 leaves the input on, as print is.
    time_limit : int, optional
        The cycles allowed for a response, counted for speech from the end of the input.

    Examples
    --------
    >>> import wordsim as ws
    >>> network = LexicalNetwork(ws.lexicons.english())
    >>> network.decide(["cat", "blick"])["is_word"].tolist()
    [True, False]
    """

    kind = "lexical"
    default_lexicon = "english_large"
    main_verb = "recognize"

    lexicon: Lexicon
    form: str = "letters"
    _: KW_ONLY
    defaults: str | Defaults = "fitted"
    spread: float = 0.0
    noise: float = 0.0
    damage: float = 0.0
    seed: int = 1
    coding: str | None = None
    frequency_in: str | None = None
    frequency_gain: float | None = None
    input_strength: float | None = None
    intake_exponent: float | None = None
    end_emphasis: float | None = None
    form_decay: float | None = None
    form_bias: float | None = None
    form_to_word: float | None = None
    length_exponent: float | None = None
    mismatch: float | None = None
    bias: float | None = None
    word_decay: float | None = None
    word_to_form: float | None = None
    inhibition: float | None = None
    steepness: float | None = None
    crossover: float | None = None
    threshold: float | None = None
    familiarity_gain: float | None = None
    familiarity_to_form: float | None = None
    nonword_input: float | None = None
    nonword_exponent: float | None = None
    nonword_delay: float | None = None
    prime_cycles: int | None = None
    activity_cycles: int | None = None
    phoneme_gap: int | None = None
    phoneme_duration: int | None = None
    time_limit: int | None = None

    def __post_init__(self) -> None:
        self.__dict__["lexicon"] = as_lexicon(self.lexicon)
        self.lexicon.sequences(checks.choice("form", self.form, FORMS))
        self._defaults = (
            self.defaults
            if isinstance(self.defaults, Defaults)
            else DEFAULTS[checks.choice("defaults", self.defaults, DEFAULTS)]
        )
        self._spoken = self.form == "phonemes"
        self._dynamics = self._over(self._defaults.of_perception(self.form, self.coding))
        self._flaws = wiring.Imperfections(
            spread=checks.number("spread", self.spread, 0, 1),
            noise=checks.number("noise", self.noise, 0, 100),
            damage=checks.number("damage", self.damage, 0, 1),
            seed=checks.whole("seed", self.seed),
        )

    @property
    def prediction(self) -> Prediction:
        return Prediction(verb="decide", column="cycles", only_correct=True)

    @property
    def input_form(self) -> str:
        return self.form

    @property
    def listed_as(self) -> str:
        return "word" if self.lexicon.words else "phonemes"

    @property
    def lexicons_(self) -> tuple[Lexicon, ...]:
        return (self.lexicon,)

    @cached_property
    def network_(self) -> Interactive:
        """The frozen network that perceives, with layers "form", "words", "familiarity" and "nonword"."""
        network = wiring.lexical_network(self._forms, self._dynamics, self._flaws)
        return wiring.add_decision(network, self._dynamics, self._flaws).freeze()

    @property
    def words_(self) -> list[str]:
        """The name of each unit of the layer "words". Homophones go by their commonest spelling."""
        return list(self._forms.names)

    @classmethod
    def build(cls, lexicon: Lexicon, **settings: Any) -> Self:
        return cls(lexicon, **settings)

    def rebuilt(self, **changes: Any) -> Self:
        return self.with_parameters(**changes)

    @verb(Gives.ITEM_ROWS)
    def recognize(
        self,
        items: Items,
        *,
        prime: str | None = None,
        prime_cycles: int | None = None,
        pronunciations: Lexicon | None = None,
        prefix: str = "",
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Say which word each item is, and how long that takes.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
        prime : str, optional
            The column of masked primes. A blank cell has none. In speech, a prime is a word to look up or
            phonemes with spaces between them, and it is compressed to fit its time.
        prime_cycles : int, optional
            How long a prime lasts before its target replaces it. The default is the network's.
        pronunciations : Lexicon, optional
            Where to look first for the phonemes of spoken items that have none.
        prefix : str
            Put before the names of the new columns.
        jobs : int, optional
            The number of threads. The default is one for each core.

        Returns
        -------
        DataFrame
            The items, with `response` (the first word to reach the threshold), `cycles` (from the target's
            onset), `correct`, and `runner_up` (the other word that rose highest). The first two are missing
            without a response, and `correct` is missing for nonwords.

        Examples
        --------
        >>> import wordsim as ws
        >>> LexicalNetwork(ws.lexicons.english()).recognize(["cat", "slat"])["response"].tolist()
        ['cat', 'slat']
        """
        stimuli, trials = self._present(items, pronunciations, prime, prime_cycles)
        return stimuli.with_responses(trials.answers(deciding=False, jobs=jobs), prefix)

    @verb(Gives.ITEM_ROWS)
    def decide(
        self,
        items: Items,
        *,
        prime: str | None = None,
        prime_cycles: int | None = None,
        pronunciations: Lexicon | None = None,
        prefix: str = "",
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Decide whether each item is a word, and how long that takes.

        The answer is yes once any word reaches the threshold, and no at a deadline that the words' summed
        activation puts off.

        Parameters
        ----------
        items, prime, prime_cycles, pronunciations, prefix, jobs
            As for `recognize`.

        Returns
        -------
        DataFrame
            The items, with `is_word` (the network's answer), `cycles` (from the target's onset), `correct`
            (whether the lexicon agrees), and `best_match` and `runner_up`, the two words that rose highest.

        Examples
        --------
        >>> import wordsim as ws
        >>> sheet = pd.DataFrame({"word": ["chair", "chair"], "prime": ["chiar", "molet"]})
        >>> related, unrelated = LexicalNetwork(ws.lexicons.english()).decide(sheet, prime="prime")["cycles"]
        >>> related < unrelated
        True
        """
        stimuli, trials = self._present(items, pronunciations, prime, prime_cycles)
        return stimuli.with_decisions(trials.answers(deciding=True, jobs=jobs), prefix)

    @verb(Gives.ITEM_ROWS)
    def activity(
        self,
        items: Items,
        cycles: int | None = None,
        *,
        pronunciations: Lexicon | None = None,
        prefix: str = "",
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Measure how much each item excites the lexicon as a whole, early in its trial.

        On average that is more for words. But a nonword with many neighbours can pass them, and more so
        later on, once a word has silenced its rivals.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
        cycles : int, optional
            How long to measure, by default `activity_cycles`. In speech, the item's own time is added.
        pronunciations, prefix, jobs
            As for `recognize`.

        Returns
        -------
        DataFrame
            The items, with `activity`: the sum of the words' activations above zero, averaged over time.
        """
        stimuli, trials = self._present(items, pronunciations)
        cycles = self._dynamics.activity_cycles if cycles is None else cycles
        activity = trials.activity(checks.whole("cycles", cycles, *CYCLE_RANGES["activity_cycles"]), jobs)
        return stimuli.items.with_results({"activity": activity}, prefix)

    @verb(Gives.ITEM_ROWS)
    def produce(
        self,
        items: Items,
        features: pd.DataFrame | None = None,
        *,
        pronunciations: Lexicon | None = None,
        prefix: str = "",
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Write or say each item, starting from its word unit or from its meaning.

        Parameters
        ----------
        items : list of str, DataFrame or Lexicon
        features : DataFrame, optional
            Words' meanings: a row for each word and `feature`, or a row a word with columns of 0 and 1.
        pronunciations, prefix, jobs
            As for `recognize`.

        Returns
        -------
        DataFrame
            As for `recognize`. `cycles` is when any letter or phoneme reaches the threshold, and `response`
            the leading word then.
        """
        resolved = self._resolve(items)
        if features is None:
            stimuli, run = self._producer.from_words(resolved, pronunciations, jobs)
        else:
            stimuli, run = self._producer.from_meanings(resolved, features, jobs)
        return stimuli.with_responses(run, prefix)

    @verb(Gives.TABLE)
    def time_courses(
        self,
        item: str,
        words: Sequence[str] | int = 8,
        cycles: int | None = None,
        *,
        pronunciations: Lexicon | None = None,
    ) -> pd.DataFrame:
        """Follow the activations of words while one item is presented.

        Parameters
        ----------
        item : str
        words : list of str or int
            The words to follow, or how many of those that rise highest.
        cycles : int, optional
            How long to follow them. The default is long enough for the item to be recognised.
        pronunciations : Lexicon, optional
            As for `recognize`.

        Returns
        -------
        DataFrame
            The columns cycle, word and activation. A word at or below zero is silent, and shows as 0.
        """
        return follow_words(*self._present([item], pronunciations), words, cycles)

    @verb(Gives.TABLE)
    def visual_world(
        self,
        trials: pd.DataFrame | ResolvedItems,
        roles: Sequence[str] | None = None,
        *,
        cycles: int | None = None,
        scale: float = 7.0,
        jobs: int | None = None,
    ) -> pd.DataFrame:
        """Present one word of each display, and follow all the words on it.

        Parameters
        ----------
        trials : DataFrame
            A row for each display, with a word of the lexicon in each role. Blank cells are left out.
        roles : list of str, optional
            The columns, starting with the one to present. By default, whichever there are of target,
            cohort, rhyme and unrelated.
        cycles : int, optional
            How long to follow them. The default is long enough for every target to be recognised.
        scale : float
            How strongly `share` favours the most active word.
        jobs : int, optional
            The number of threads. The default is one for each core.

        Returns
        -------
        DataFrame
            The columns trial, role, word, cycle, activation (0 for a word at or below zero) and `share`,
            each word's part of the display's exp(scale * activation).
        """
        displays = read_displays(trials, roles, self.lexicon.language)
        units = np.zeros(displays.words.shape, np.int64)
        units[displays.shown] = known_units(list(displays.words[displays.shown]), self.lexicon, self.form)
        traces = self._presentation(self._forms.coded.take(units[:, 0])).traces(units, cycles, jobs)
        return displays.time_courses(traces, checks.number("scale", scale, 0, 500))

    @cached_property
    def _forms(self) -> Forms:
        return forms_of(self.lexicon, self.form)

    @cached_property
    def _producer(self) -> Producer:
        produced, named = self._over(self._defaults.produced), self._over(self._defaults.named)
        return Producer(
            lexicon=self.lexicon, form=self.form, produced=produced, named=named, flaws=self._flaws
        )

    def _drop_caches(self) -> None:
        for name in ("network_", "_producer"):
            vars(self).pop(name, None)

    def _chosen_settings(self) -> dict[str, Any]:
        return asdict(self._dynamics)

    def _presentation(self, targets: Coded) -> Presentation:
        return Presentation(
            network=self.network_,
            coding=self._forms.coding(self._dynamics.coding),
            dynamics=self._dynamics,
            spoken=self._spoken,
            seed=self.seed,
            targets=targets,
        )

    def _present(
        self,
        items: Items,
        pronunciations: Lexicon | None,
        prime: str | None = None,
        prime_cycles: int | None = None,
    ) -> tuple[Stimuli, Presentation]:
        if prime is None and prime_cycles is not None:
            raise InputError("prime_cycles needs a column of primes: name it with prime=", options=("prime",))
        dynamics = (
            self._dynamics if prime_cycles is None else replace(self._dynamics, prime_cycles=prime_cycles)
        )
        stimuli, primes = read_stimuli(self._resolve(items), self.lexicon, self.form, pronunciations), None
        if prime is not None:
            stimuli, primes = read_primes(stimuli, prime, pronunciations)
        trials = self._presentation(stimuli.code(stimuli.strings))
        return stimuli, replace(trials, primes=primes, dynamics=dynamics)

    def __getstate__(self) -> dict[str, Any]:
        return self.parameters

    def __setstate__(self, parameters: dict[str, Any]) -> None:
        self.__dict__.update(parameters)
        self.__post_init__()

    def to_state(self) -> State:
        parameters = {
            name: value for name, value in self.parameters.items() if name not in ("lexicon", "defaults")
        }
        return {
            "parameters": parameters,
            "defaults": asdict(self._defaults),
            "lexicon": self.lexicon.to_state(),
        }

    @classmethod
    def upgraded(cls, state: State, stored_format: int) -> State:
        if stored_format == 1:
            return state | {"defaults": asdict(defaults_of_format_1(state["parameters"]["spread"]))}
        return state

    @classmethod
    def from_state(cls, state: State) -> Self:
        stored = Defaults(**{task: Dynamics(**values) for task, values in state["defaults"].items()})
        defaults = next((name for name, known in DEFAULTS.items() if known == stored), stored)
        return cls(Lexicon.from_state(state["lexicon"]), defaults=defaults, **state["parameters"])
