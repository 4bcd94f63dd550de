"""The small networks and trials of Chen and Mirman's Simulations 1 to 6."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from types import MappingProxyType
from typing import Any

import numpy as np

from wordsim._core import arrays, checks
from wordsim._core.arrays import Doubles, Ints
from wordsim.networks.interactive import CrossEntropy, Input, Interactive, Rule, Run, Sigmoid, Threshold
from wordsim.networks.interactive.inputs import Record
from wordsim.networks.interactive.sweeps import Sweep

TABLE_A1 = MappingProxyType(
    {
        "form_to_word": 0.1,
        "word_to_form": 0.1,
        "word_to_semantics": 0.03,
        "semantics_to_word": 0.03,
        "inhibition": 0.04,
        "form_decay": 0.01,
        "word_decay": 0.01,
        "semantic_decay": 0.05,
    }
)
PARAMETERS = MappingProxyType({**TABLE_A1, "steepness": 35.0, "crossover": 0.3, "frequency_factor": 1.36})
# Each of the engine's parameters is the product of these.
SWEPT = MappingProxyType(
    {
        "form.decay": ("form_decay",),
        "features.decay": ("semantic_decay",),
        "words.decay": ("word_decay",),
        "words.inhibition": ("inhibition",),
        "words.steepness": ("steepness",),
        "words.crossover": ("crossover",),
        "form->words.strength": ("form_to_word",),
        "words->form.strength": ("word_to_form",),
        "frequent form->words.strength": ("form_to_word", "frequency_factor"),
        "frequent words->form.strength": ("word_to_form", "frequency_factor"),
        "features->words.strength": ("semantics_to_word",),
        "words->features.strength": ("word_to_semantics",),
    }
)
THRESHOLD = 0.7
CYCLES = 150

# Words of `FORMS`: the target with three neighbours, one of those, and the target with none.
DENSE, NEIGHBOR, LONE = 0, 1, 4
FORMS = ((0, 1), (0, 2), (0, 3), (0, 4), (5, 6))
TARGET_FEATURES = tuple(range(10))
# The features of the target's semantic neighbours, in each condition.
MEANINGS = MappingProxyType(
    {
        "lone": (),
        "near": ((*range(8), 10, 11),),
        "distant": tuple((*range(6, 10), *range(10 + 6 * k, 16 + 6 * k)) for k in range(10)),
    }
)
UNRELATED_FEATURES = -0.03


def feature_weights(meanings: Any) -> Any:
    """The weights among features, less `UNRELATED_FEATURES`, from a [word, feature] matrix."""
    from scipy.sparse import csr_array

    has = csr_array(meanings)
    together = (has.T @ has).tocoo()
    alone = together.diagonal()
    always = (together.data == alone[together.row]) & (together.data == alone[together.col])
    together.data = np.where(always, 0.016 + 0.004 * together.data, 0.002) - UNRELATED_FEATURES
    return together


def _membership(words: Sequence[Sequence[int] | Ints], shape: tuple[int, int]) -> Doubles:
    """A [word, unit] matrix with ones where a word has a unit."""
    matrix = np.zeros(shape)
    for word, units in enumerate(words):
        matrix[word, list(units)] = 1
    return matrix


def _words(count: int, sigmoid: bool) -> Interactive:
    curve = Sigmoid(PARAMETERS["steepness"], PARAMETERS["crossover"]) if sigmoid else None
    return Interactive().add_layer(
        "words", count, decay=TABLE_A1["word_decay"], inhibition=TABLE_A1["inhibition"], sigmoid=curve
    )


def form_network(*, frequent: bool = False, sigmoid: bool = True) -> Interactive:
    """The network of Simulations 1 to 4: five words, each of two letters or phonemes.

    Word 0 shares its first unit with words 1 to 3. Word 4 has no neighbours.

    Parameters
    ----------
    frequent : bool, default False
        Whether the three neighbours have the stronger weights of frequent words.
    sigmoid : bool, default True
        Whether words inhibit each other through the paper's sigmoid, or in proportion to their activation.

    Returns
    -------
    Interactive
        A new network, with the layers "words" and "form".

    Examples
    --------
    >>> run = form_network().run(Input("form", [0, 1], 0.01), until=Threshold("words", 0.7))
    >>> run.responses.round(1)
       trial  response  cycles
    0      0         0    26.8
    """
    network = _words(len(FORMS), sigmoid).add_layer("form", 7, decay=TABLE_A1["form_decay"])
    forms = _membership(FORMS, (len(FORMS), 7))
    groups = {"": (forms, 1.0)}
    if frequent:
        is_neighbor = np.isin(np.arange(len(FORMS)), [DENSE, LONE], invert=True)[:, None]
        groups = {
            "": (forms * ~is_neighbor, 1.0),
            "frequent ": (forms * is_neighbor, PARAMETERS["frequency_factor"]),
        }
    for prefix, (weights, factor) in groups.items():
        up, down = factor * TABLE_A1["form_to_word"], factor * TABLE_A1["word_to_form"]
        network.connect("form", "words", weights.T, strength=up, name=f"{prefix}form->words")
        network.connect("words", "form", weights, strength=down, name=f"{prefix}words->form")
    return network


def semantic_network(neighbors: Sequence[Sequence[int]], *, sigmoid: bool = True) -> Interactive:
    """The network of Simulations 5 and 6: eleven words and seventy semantic features.

    Word 0 is the target, and has features 0 to 9. Words past the neighbours stay unlinked.

    Parameters
    ----------
    neighbors : list of lists of int
        The features, from 0 to 69, of each of up to ten other words.
    sigmoid : bool, default True
        Whether words inhibit each other through the paper's sigmoid, or in proportion to their activation.

    Returns
    -------
    Interactive
        A new network, with the layers "words" and "features".

    Examples
    --------
    >>> semantic_network([[0, 1, 2, 10, 11]]).weights["words->features"].sum(axis=1)[:3]
    array([10.,  5.,  0.])
    """
    others = [arrays.whole_numbers("a neighbour's features", own, 0, 69, dimensions=1) for own in neighbors]
    checks.within_limit("the number of neighbours", len(others), 10)
    network = _words(11, sigmoid).add_layer("features", 70, decay=TABLE_A1["semantic_decay"])
    meanings = _membership([TARGET_FEATURES, *others], (11, 70))
    network.connect("words", "features", meanings, strength=TABLE_A1["word_to_semantics"])
    network.connect("features", "words", meanings.T, strength=TABLE_A1["semantics_to_word"])
    return network.connect("features", "features", feature_weights(meanings), uniform=UNRELATED_FEATURES)


@dataclass(frozen=True, eq=False)
class Trial:
    """One condition of a simulation."""

    network: Interactive
    inputs: Sequence[Input]
    until: Rule

    def run(self, record: Record = None, cycles: int = CYCLES) -> Run:
        """Run once, with the network's own parameters."""
        return self.network.run(self.inputs, cycles, until=self.until, record=record)

    @cached_property
    def _prepared(self) -> Sweep:
        present = {*self.network.layers, *self.network.weights}
        unused = () if self.network.layers["words"].sigmoid else ("words.steepness", "words.crossover")
        names = [name for name in SWEPT if name.partition(".")[0] in present and name not in unused]
        return self.network.plan_sweep(names, self.inputs, self.until)

    def sweep(self, settings: Mapping[str, Doubles], record: Record = None) -> Run:
        """Run under settings that give all of `PARAMETERS`."""
        table = {name: math.prod(settings[factor] for factor in SWEPT[name]) for name in self._prepared.names}
        return self._prepared.run(table, CYCLES, record, jobs=1)


def seen(network: Interactive, word: int) -> Trial:
    """Visual recognition: both letters are on throughout."""
    return Trial(network, [Input("form", FORMS[word], 0.01)], Threshold("words", THRESHOLD, units=word))


def heard(network: Interactive, word: int, overlap: int = 6) -> Trial:
    """Spoken recognition: each phoneme lasts 30 cycles, of which they share `overlap`."""
    onsets = np.array([1, 31 - overlap])
    inputs = [Input("form", FORMS[word], 0.01, first=onsets, last=onsets + 29)]
    return Trial(network, inputs, Threshold("words", THRESHOLD, units=word))


def produced(network: Interactive, word: int, phonemes: Sequence[int] = (0, 1)) -> Trial:
    """Production: the word is on, until the first of the phonemes at these positions is ready."""
    units = [FORMS[word][position] for position in phonemes]
    return Trial(network, [Input("words", word, 0.001)], Threshold("form", THRESHOLD, units=units))


def understood(network: Interactive) -> Trial:
    """Comprehension: the target word is on, until its features have settled."""
    return Trial(network, [Input("words", 0, 0.001)], CrossEntropy("features", 0.2, TARGET_FEATURES))


def named(network: Interactive) -> Trial:
    """Naming: the target's features are on, until its word is ready."""
    inputs = [Input("features", TARGET_FEATURES, 0.003)]
    return Trial(network, inputs, Threshold("words", THRESHOLD, units=0))


@dataclass(frozen=True, eq=False)
class Effect:
    """Two trials, and the published sign of test minus control: -1 where neighbours help."""

    test: Trial
    control: Trial
    sign: int


@cache
def effects(*, sigmoid: bool = True) -> Mapping[str, Effect]:
    """The eight effects. A trial that serves several is one object."""
    form, frequent = (form_network(frequent=choice, sigmoid=sigmoid) for choice in (False, True))
    lone, near, distant = (semantic_network(words, sigmoid=sigmoid) for words in MEANINGS.values())
    dense_seen, lone_understood, lone_named = seen(form, DENSE), understood(lone), named(lone)
    return {
        "visual": Effect(dense_seen, seen(form, LONE), -1),
        "frequent_neighbor": Effect(seen(frequent, DENSE), dense_seen, 1),
        "spoken": Effect(heard(form, DENSE), heard(form, LONE), 1),
        "production": Effect(produced(form, DENSE), produced(form, LONE), -1),
        "near_recognition": Effect(understood(near), lone_understood, 1),
        "distant_recognition": Effect(understood(distant), lone_understood, -1),
        "near_production": Effect(named(near), lone_named, 1),
        "distant_production": Effect(named(distant), lone_named, -1),
    }
