"""Stoianov and Nerbonne's model: a simple recurrent network that predicts a word's next phoneme."""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks, limits
from wordsim._core.progress import Tick
from wordsim._core.randomness import stream
from wordsim._core.storage import State
from wordsim.errors import InputError, WordsimWarning
from wordsim.lexicons import Items, Lexicon
from wordsim.lexicons.items import with_results
from wordsim.lexicons.lexicon import FORMS
from wordsim.models import Gives, Learner, Schedule, verb
from wordsim.networks import Recurrent, Sequences
from wordsim.networks.network import check_learning
from wordsim.phonotactics import steps
from wordsim.phonotactics.average import AveragedModel
from wordsim.phonotactics.features import FeatureSource, as_parameter, input_patterns
from wordsim.phonotactics.predictor import Predictor, Reals, bits, lexicon_of, symbol_list
from wordsim.phonotactics.training import DEFAULTS, Training, suited
from wordsim.phonotactics.weighting import check_weighting, presentations


@dataclass(eq=False)
class PhonotacticModel(Learner[Recurrent], Predictor):
    """Learns which symbols may follow the beginning of a word.

    The default `rate`, `rate_decay` and `weighting` depend on `output` and the task: see `training_`.
    `features` is "phonetic", or a table or file with one row a symbol; without it each symbol has a unit.
    `extra_symbols` may occur in items although no word of the lexicon has them.
    """

    kind = "phonotactics"

    hidden: int = 40
    _: KW_ONLY
    output: str = "logistic"
    form: str = "phonemes"
    extra_symbols: Sequence[str] = ()
    features: FeatureSource | None = field(default=None, repr=False)
    rate: float | None = None
    rate_decay: float | None = None
    min_rate: float = 0.001
    momentum: float = 0.7
    init_range: float = 0.1
    weighting: str | None = None
    max_presentations: int | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        checks.whole("hidden", self.hidden, 1, limits.LAYER_UNITS)
        checks.choice("output", self.output, DEFAULTS)
        checks.choice("form", self.form, FORMS)
        self.__dict__["extra_symbols"] = symbol_list("extra_symbols", self.extra_symbols, self.form)
        training = self._given(DEFAULTS[self.output])
        check_learning(training.rate, self.momentum, self.init_range, self.seed)
        checks.number("min_rate", self.min_rate, 0)
        check_weighting(training.weighting, self.max_presentations)
        self.__dict__["features"] = as_parameter(self.features, self.form)

    @property
    def training_(self) -> Training:
        """The rate, its decay and the weighting in use."""
        self._require_fitted()
        return self._training

    @classmethod
    def average(cls, members: Iterable["PhonotacticModel"]) -> AveragedModel:
        """One model that gives each successor the mean of the members' probabilities."""
        return AveragedModel(members)

    @verb(Gives.ITEM_ROWS)
    def hidden_states(
        self, items: Items, *, pronunciations: Items | None = None, prefix: str = ""
    ) -> pd.DataFrame:
        """One row for each symbol read, from the opening "#" at position 0: the hidden state after it."""
        frame, rows, sequences = self._read(items, pronunciations)
        states = self.network_.hidden_activations(sequences)
        results = {
            "position": steps.positions(sequences),
            "symbol": np.array(self.symbols_, object)[steps.inputs(sequences)],
            **dict(zip(self._unit_names(), states.T, strict=True)),
        }
        return with_results(frame.iloc[np.repeat(rows, steps.counts(sequences))], results, prefix)

    @verb(Gives.VALUE)
    def symbol_states(self) -> pd.DataFrame:
        """The mean hidden state just after each symbol in the lexicon. Alike rows make a class of sounds."""
        sequences = self._coded(self.lexicon_)
        states = pd.DataFrame(self.network_.hidden_activations(sequences), columns=self._unit_names())
        means = states.groupby(steps.inputs(sequences)).mean().iloc[1:]
        return means.set_axis(pd.Index(self.symbols_, name="symbol")[means.index])

    def _default_epochs(self) -> int:
        return 30

    def as_lexicon(self, words: Items) -> Lexicon:
        return lexicon_of(words, self.form)

    def _chosen_settings(self) -> dict[str, object]:
        return self.training_._asdict() if self.is_fitted else {}

    def _given(self, defaults: Training) -> Training:
        given = {name: value for name in Training._fields if (value := getattr(self, name)) is not None}
        return defaults._replace(**given).checked()

    def _unit_names(self) -> list[str]:
        return [f"hidden_{unit}" for unit in range(1, self.hidden + 1)]

    def _new_network(self, lexicon: Lexicon) -> Recurrent:
        inventory, mean_length = self._inventory(lexicon), float(lexicon.coded(self.form).lengths.mean())
        weighting = self._given(DEFAULTS[self.output]).weighting
        trials = int(presentations(lexicon, lexicon, weighting, self.max_presentations).sum())
        defaults, bias = suited(self.output, self.hidden, mean_length + 1, len(inventory) + 1, trials)
        self._training = self._given(defaults)
        network = Recurrent(
            len(inventory) + 1,
            self.hidden,
            output=self.output,
            features=None if self.features is None else input_patterns(self.features, inventory),
            rate=self._training.rate,
            momentum=self.momentum,
            init_range=self.init_range,
            seed=self.seed,
        )
        network.output_bias[...] += bias
        return network

    def _lessons(self, lexicon: Lexicon) -> tuple[Sequences, Schedule]:
        times = presentations(lexicon, self.lexicon_, self.training_.weighting, self.max_presentations)
        rows = np.repeat(np.arange(len(lexicon)), times)
        return self._coded(lexicon), lambda epoch: stream(self.seed, "order", epoch).permutation(rows)

    def _presentations(self, items: Items) -> Sequences:
        return self._coded(items)

    def _rate(self, epoch: int) -> float:
        rate, decay, _ = self.training_
        return max(rate * decay**epoch, min(rate, self.min_rate))

    def _train(
        self,
        lessons: tuple[Sequences, Schedule],
        epochs: int,
        rate: float | None,
        callback: Callable[[Self], object] | None,
        progress: bool | Tick,
    ) -> Self:
        # Bounded activations keep the weights finite even when learning runs wild, so look at the loss too.
        words = lessons[0]
        sample = steps.take(words, np.arange(0, len(words), len(words) // 200 + 1))
        before = self._surprisals(sample).mean()
        super()._train(lessons, epochs, rate, callback, progress)
        activations, probabilities = self._targets(sample)
        after, chance = bits(probabilities).mean(), math.log2(len(self.symbols_))
        # Outputs that are all pinned to zero guess evenly, and so do no worse than chance.
        if after > max(before, chance + 0.25) or activations.max() < 1e-6:
            warnings.warn(
                f"training diverged: after epoch {self.epochs_} the network needs {after:.1f} bits a symbol "
                f"for its own words, and guessing needs {chance:.1f}. Lower rate or momentum",
                WordsimWarning,
                stacklevel=4,
            )
        return self

    def _coding_state(self) -> State:
        return {"symbols": list(self.symbols_), "training": self.training_._asdict()}

    def _restore(self, coding: State, network: State) -> Recurrent:
        restored = Recurrent.from_state(network)
        symbols = [coding["symbols"][0], *self._inventory(self._lexicons[0])]
        stored = coding["symbols"], restored.symbols, restored.hidden, restored.output, restored.momentum
        if stored != (symbols, len(symbols), self.hidden, self.output, self.momentum):
            raise InputError("the network does not fit the model's symbols and parameters")
        self._training = Training(**coding["training"]).checked()
        return restored

    def _predict(self, sequences: Sequences) -> Reals:
        return self.network_.predict(sequences)

    def _targets(self, sequences: Sequences) -> tuple[Reals, Reals]:
        return self.network_.target_activations(sequences)

    def _step(self, context: NDArray[Any] | None, symbols: NDArray[np.int32]) -> tuple[NDArray[Any], Reals]:
        return self.network_.step(context, symbols)
