"""A recurrent network that predicts a word's next phoneme: Stoianov and Nerbonne's, or a gated successor."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordsim._core import checks
from wordsim._core.arrays import Floats, Ints32
from wordsim._core.progress import Tick
from wordsim._core.randomness import stream
from wordsim._core.storage import State
from wordsim.errors import InputError, warn
from wordsim.lexicons import Items, Lexicon
from wordsim.models import Gives, Learner, Schedule, WordModel, verb
from wordsim.networks import GatedRecurrent, Recurrent, Sequences
from wordsim.networks.network import check_learning
from wordsim.networks.sequences import SequenceNetwork
from wordsim.phonotactics import steps
from wordsim.phonotactics.average import AveragedModel
from wordsim.phonotactics.features import FeatureSource, as_parameter, input_patterns
from wordsim.phonotactics.predictor import Predictor, bits
from wordsim.phonotactics.rivals import fitted_baselines
from wordsim.phonotactics.training import DEFAULTS, Training, Workload, output_bias_shift, suited
from wordsim.phonotactics.weighting import check_weighting, presentations, suited_weighting, weighting_notes


@dataclass(eq=False)
class PhonotacticModel(Predictor, Learner[SequenceNetwork]):
    """A recurrent network that learns which symbols may follow the beginning of a word.

    Parameters left at None depend on `output` and on the lexicon. `settings` shows the values in force.

    Parameters
    ----------
    hidden : int, optional
        The number of hidden units: 128 for the default network, and 40 for the others.
    output : {"gated", "logistic", "softmax"}
        The network. "gated" predicts best: softmax outputs on gated, rectified units, trained by Adam.
        "logistic" is Stoianov and Nerbonne's, with all their settings, and "softmax" is theirs with
        softmax outputs.
    form : {"phonemes", "letters"}
        What the network reads.
    extra_symbols : str or list of str
        Symbols that may occur in items although no word of the lexicon has them.
    features : "phonetic", DataFrame or file, optional
        Input as features, with one row a symbol. A file is read at once, and its contents are kept.
        By default each symbol has an input unit of its own.
    rate : float, optional
        The learning rate in the first epoch. The gated network's is Adam's, and far smaller than the paper's.
    rate_decay : float, optional
        Multiplies the rate after each epoch.
    min_rate : float, optional
        Where that decay stops.
    momentum : float
        How much of the last update, or of Adam's mean gradient, carries over.
    dropout, weight_decay : float, optional
        Keep the gated network from learning its words by heart. They are greater for small lexicons.
    init_range : float
        Weights start uniform within plus and minus this.
    weighting : {"none", "log", "linear"}, optional
        A word is shown once an epoch, ln(2 × frequency) times, or in proportion to its frequency.
        The default is "none", or "linear" for a table of onset counts. The paper's is "log".
    max_presentations : int, optional
        The most times that a word is shown in an epoch: 12 for "log", and 1,000 for "linear".
    seed : int
        Decides the initial weights, the order of the words and the dropout.

    Examples
    --------
    >>> import wordsim as ws
    >>> model = PhonotacticModel().fit(ws.lexicons.dutch())
    >>> model.score(["s t r ɑ n t", "r t s ɑ n t"])["log_probability"].idxmax()
    0
    """

    kind = "phonotactics"
    file_parameters = ("features",)

    hidden: int | None = None
    _: KW_ONLY
    output: str = "gated"
    form: str = "phonemes"
    extra_symbols: Sequence[str] = ()
    features: FeatureSource | None = field(default=None, repr=False)
    rate: float | None = None
    rate_decay: float | None = None
    min_rate: float | None = None
    momentum: float = 0.7
    dropout: float | None = None
    weight_decay: float | None = None
    init_range: float = 0.1
    weighting: str | None = None
    max_presentations: int | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        self._check_form()
        training = self._over(DEFAULTS[checks.choice("output", self.output, DEFAULTS)])
        if self.output != "gated" and (training.dropout or training.weight_decay):
            raise InputError(
                f"dropout and weight_decay are for the gated network, not output={self.output!r}"
            )
        check_learning(training.rate, self.momentum, self.init_range, self.seed)
        check_weighting(self.weighting, self.max_presentations)
        self.__dict__["features"] = as_parameter(self.features, self.form)

    @property
    def training_(self) -> Training:
        """The settings that were chosen for the lexicon, the default epochs among them."""
        self._require_fitted()
        return self._training

    @property
    def weighting_(self) -> str:
        return self.training_.weighting

    def training_notes(self) -> list[str]:
        return weighting_notes(self.lexicon_, self.weighting_)

    def rivals(self) -> dict[str, WordModel]:
        return fitted_baselines(self)

    @classmethod
    def average(cls, members: Iterable[Self]) -> AveragedModel:
        return AveragedModel(members)

    @verb(Gives.ITEM_ROWS)
    def hidden_states(
        self, items: Items, *, pronunciations: Items | None = None, prefix: str = ""
    ) -> pd.DataFrame:
        """Show the hidden state after each symbol of each item.

        Parameters
        ----------
        items, pronunciations, prefix
            As for `score`.

        Returns
        -------
        DataFrame
            A row for each symbol read, from the opening "#" at `position` 0: the item's columns, the
            `symbol`, and `hidden_1` onwards.
        """
        by_step, sequences = self._read_steps(items, pronunciations)
        states = self.network_.hidden_activations(sequences)
        results = {
            "position": steps.positions(sequences),
            "symbol": np.array(self.symbols_, object)[steps.inputs(sequences)],
            **dict(zip(self._unit_names(), states.T, strict=True)),
        }
        return by_step.with_results(results, prefix)

    @verb(Gives.VALUE)
    def symbol_states(self) -> pd.DataFrame:
        """Show the mean hidden state just after each symbol, over the lexicon.

        Returns
        -------
        DataFrame
            A row for each symbol, and a column for each hidden unit. Alike rows make a class of sounds.
        """
        sequences = self._coded(self.lexicon_)
        states = pd.DataFrame(self.network_.hidden_activations(sequences), columns=self._unit_names())
        means = states.groupby(steps.inputs(sequences)).mean().iloc[1:]
        return means.set_axis(pd.Index(self.symbols_, name="symbol")[means.index])

    def _default_epochs(self) -> int:
        return self._training.epochs

    def _chosen_settings(self) -> dict[str, object]:
        if not self.is_fitted:
            return {"hidden": self._over(DEFAULTS[self.output]).hidden}
        return {name: value for name, value in asdict(self.training_).items() if name in self.parameters}

    def _unit_names(self) -> list[str]:
        return [f"hidden_{unit}" for unit in range(1, self.training_.hidden + 1)]

    def _new_network(self, lexicon: Lexicon) -> SequenceNetwork:
        inventory, usual = self._inventory(lexicon), self._over(DEFAULTS[self.output])
        weighting = usual.weighting
        if self.weighting is None and self.output != "logistic":
            weighting = suited_weighting(lexicon, self.form, weighting)
        trials = int(presentations(lexicon, lexicon, weighting, self.max_presentations).sum())
        workload = Workload(
            symbols=len(inventory) + 1,
            mean_steps=float(lexicon.coded(self.form).lengths.mean()) + 1,
            trials=trials,
            words=trials if weighting == "linear" else len(lexicon),
        )
        self._training = self._over(replace(suited(self.output, usual.hidden, workload), weighting=weighting))
        network = self._network_class(
            workload.symbols,
            features=None if self.features is None else input_patterns(self.features, inventory),
            rate=self._training.rate,
            init_range=self.init_range,
            seed=self.seed,
            **self._network_settings(),
        )
        network.output_bias[...] += output_bias_shift(self.output, usual.hidden, workload)
        return network

    @property
    def _network_class(self) -> type[GatedRecurrent | Recurrent]:
        return GatedRecurrent if self.output == "gated" else Recurrent

    def _network_settings(self) -> dict[str, Any]:
        """Those of the network's parameters that bear on how it goes on learning."""
        training = self._training
        gated = {"dropout": training.dropout, "weight_decay": training.weight_decay, "batch": training.batch}
        own = gated if self.output == "gated" else {"output": self.output}
        return {"hidden": training.hidden, "momentum": self.momentum, **own}

    def _lessons(self, lexicon: Lexicon) -> tuple[Sequences, Schedule]:
        times = presentations(lexicon, self.lexicon_, self.training_.weighting, self.max_presentations)
        rows = np.repeat(np.arange(len(lexicon)), times)
        return self._coded(lexicon), lambda epoch: stream(self.seed, "order", epoch).permutation(rows)

    def _presentations(self, items: Items) -> Sequences:
        return self._coded(items)

    def _rate(self, epoch: int) -> float:
        training = self.training_
        return max(training.rate * training.rate_decay**epoch, min(training.rate, training.min_rate))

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
            warn(
                f"training diverged: after epoch {self.epochs_} the network needs {after:.1f} bits a symbol "
                f"for its own words, and guessing needs {chance:.1f}. Lower rate or momentum"
            )
        return self

    def _coding_state(self) -> State:
        return {"symbols": list(self.symbols_), "training": asdict(self.training_)}

    @classmethod
    def upgraded(cls, state: State, stored_format: int) -> State:
        if stored_format == 1:
            training = state["coding"]["training"] | {
                name: state["parameters"][name] for name in ("hidden", "min_rate")
            }
            return state | {"coding": state["coding"] | {"training": training}}
        return state

    def _restore(self, coding: State, network: State) -> SequenceNetwork:
        self._training = Training(**coding["training"])
        symbols = [coding["symbols"][0], *self._inventory(self._lexicons[0])]
        expected = self._network_settings() | {"symbols": len(symbols)}
        if (
            coding["symbols"] != symbols
            or self._over(self._training) != self._training
            or any(network["parameters"].get(name) != value for name, value in expected.items())
        ):
            raise InputError("the network does not fit the model's symbols and parameters")
        return self._network_class.from_state(network)

    @property
    def _context_width(self) -> int:
        return self.training_.hidden

    def _predict(self, sequences: Sequences) -> Floats:
        return self.network_.predict(sequences)

    def _targets(self, sequences: Sequences) -> tuple[Floats, Floats]:
        return self.network_.target_activations(sequences)

    def _step(self, context: NDArray[Any] | None, symbols: Ints32) -> tuple[NDArray[Any], Floats]:
        return self.network_.step(context, symbols)
