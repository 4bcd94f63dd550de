"""The parameters of the lexical network, and their defaults for each task."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from wordsim._core import checks

CHOICES = {"coding": ("pairs", "slots"), "frequency_in": ("rests", "weights")}
CYCLE_RANGES = {
    "time_limit": (1, 100_000),
    "phoneme_gap": (0, 500),
    "phoneme_duration": (0, 100_000),
    "prime_cycles": (0, 100_000),
    "activity_cycles": (1, 100_000),
}
# Any other parameter is from 0 to 1.
RANGES = {
    "frequency_gain": (0.0, 100.0),
    "bias": (-1.0, 0.0),
    "form_bias": (-1.0, 0.0),
    "steepness": (0.0, 1000.0),
    "length_exponent": (0.0, 4.0),
    "intake_exponent": (0.0, 4.0),
    "nonword_exponent": (0.0, 4.0),
    "end_emphasis": (0.0, 100.0),
    "familiarity_gain": (0.0, 100.0),
    "threshold": (1e-6, 1.0),
}


@dataclass(frozen=True, kw_only=True)
class Dynamics:
    """A value for each parameter whose default depends on the task. `LexicalNetwork` explains them."""

    coding: str
    frequency_in: str
    frequency_gain: float
    input_strength: float
    intake_exponent: float
    end_emphasis: float
    form_decay: float
    form_bias: float
    form_to_word: float
    length_exponent: float
    mismatch: float
    bias: float
    word_decay: float
    word_to_form: float
    inhibition: float
    steepness: float
    crossover: float
    threshold: float
    familiarity_gain: float
    familiarity_to_form: float
    nonword_input: float
    nonword_exponent: float
    nonword_delay: float
    prime_cycles: int
    activity_cycles: int
    phoneme_gap: int
    phoneme_duration: int
    time_limit: int

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in CHOICES:
                checks.choice(name, value, CHOICES[name])
            elif name in CYCLE_RANGES:
                checks.whole(name, value, *CYCLE_RANGES[name])
            else:
                checks.number(name, value, *RANGES.get(name, (0.0, 1.0)))

    @property
    def form_threshold(self) -> float:
        """What holds all form units down. An item's input makes it good, and familiarity alone cannot."""
        return self.familiarity_to_form - self.form_bias


@dataclass(frozen=True, kw_only=True)
class Defaults:
    """The dynamics of reading, of listening, and of production from a word's unit or from its meaning."""

    written: Dynamics
    written_in_slots: Dynamics
    spoken: Dynamics
    produced: Dynamics
    named: Dynamics

    def of_perception(self, form: str, coding: str | None) -> Dynamics:
        """Those of reading or of listening."""
        if form == "phonemes":
            return self.spoken
        return self.written_in_slots if coding == "slots" else self.written


# These two were fitted with tools/fit_lexical_network.py. A few values were then moved by hand, on the same
# half of the items: in print the deadline and the prime, and in speech so that fewer words wake.
WRITTEN = Dynamics(
    coding="pairs",
    frequency_in="rests",
    frequency_gain=0.305,
    input_strength=0.12,
    intake_exponent=0.663,
    form_decay=0.312,
    form_bias=-0.157,
    end_emphasis=1.0,
    form_to_word=0.0504,
    length_exponent=0.704,
    mismatch=0.0444,
    bias=0.0,
    word_decay=0.0133,
    word_to_form=0.0,
    inhibition=0.00753,
    steepness=23.0,
    crossover=0.681,
    threshold=0.723,
    familiarity_gain=0.53,
    familiarity_to_form=0.0432,
    nonword_input=0.033,
    nonword_exponent=0.552,
    nonword_delay=0.205,
    prime_cycles=19,
    activity_cycles=25,
    phoneme_gap=8,
    phoneme_duration=0,
    time_limit=200,
)
SPOKEN = replace(
    WRITTEN,
    frequency_gain=0.25,
    input_strength=0.14,
    intake_exponent=0.0,
    end_emphasis=5.0,
    form_bias=0.0,
    form_decay=0.42,
    form_to_word=0.053,
    length_exponent=0.847,
    mismatch=0.04,
    bias=-0.003,
    word_decay=0.0136,
    inhibition=0.00577,
    steepness=25.0,
    crossover=0.705,
    threshold=0.786,
    familiarity_gain=0.55,
    familiarity_to_form=0.0,
    nonword_input=0.0135,
    nonword_exponent=0.0,
    nonword_delay=0.31,
    prime_cycles=24,
)

# These were chosen for accuracy alone, starting from the paper's values.
UNFITTED_WRITTEN = replace(
    WRITTEN,
    coding="slots",
    frequency_in="weights",
    frequency_gain=0.2,
    input_strength=0.01,
    intake_exponent=0.0,
    form_decay=0.01,
    form_bias=0.0,
    end_emphasis=1.0,
    form_to_word=0.1,
    length_exponent=0.0,
    mismatch=0.08,
    bias=-0.05,
    word_decay=0.01,
    word_to_form=0.1,
    inhibition=0.04,
    steepness=35.0,
    crossover=0.3,
    threshold=0.7,
    familiarity_to_form=0.0,
    prime_cycles=10,
    activity_cycles=40,
    phoneme_gap=24,
    phoneme_duration=30,
    time_limit=200,
)
UNFITTED_SPOKEN = replace(
    UNFITTED_WRITTEN,
    form_decay=0.0,
    form_to_word=0.05,
    length_exponent=0.75,
    bias=-0.015,
    word_decay=0.013,
    word_to_form=0.0005,
    inhibition=0.002,
)
PRODUCED = replace(UNFITTED_WRITTEN, input_strength=0.001, bias=-0.01)
NAMED = replace(PRODUCED, input_strength=0.003)

DEFAULTS: Mapping[str, Defaults] = {
    "fitted": Defaults(
        written=WRITTEN,
        # A wrong letter changes one slot but about seven pairs, so a slot's mismatch must weigh more.
        # Slots also give the shortest words no help, so their deadline must not come much sooner.
        written_in_slots=replace(
            WRITTEN, coding="slots", mismatch=0.15, nonword_input=0.024, nonword_exponent=0.2
        ),
        spoken=SPOKEN,
        produced=PRODUCED,
        named=NAMED,
    ),
    "unfitted": Defaults(
        written=UNFITTED_WRITTEN,
        written_in_slots=UNFITTED_WRITTEN,
        spoken=UNFITTED_SPOKEN,
        produced=PRODUCED,
        named=NAMED,
    ),
}


def defaults_of_format_1(spread: float) -> Defaults:
    """What was in force for a network in a file of format 1, where any `spread` changed those of speech."""
    unfitted = DEFAULTS["unfitted"]
    graded = replace(
        unfitted.spoken,
        form_to_word=0.04,
        word_to_form=5e-5,
        mismatch=0.02,
        bias=-0.008,
        inhibition=3e-5,
        word_decay=0.014,
    )
    return replace(unfitted, spoken=graded) if spread else unfitted
