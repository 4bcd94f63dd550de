"""The parameters of each task, and the interactive-activation network that they give a lexicon."""

from typing import Any, NamedTuple

import numpy as np

from wordsim._core import randomness
from wordsim.neighbors.forms import Forms
from wordsim.neighbors.meanings import Meanings
from wordsim.neighbors.toy_networks import TABLE_A1, UNRELATED_FEATURES, feature_weights
from wordsim.networks.interactive import Interactive, Sigmoid


class Tuning(NamedTuple):
    """The parameters whose defaults depend on the task."""

    input_strength: float
    form_to_word: float
    word_to_form: float
    mismatch: float
    bias: float
    inhibition: float
    form_decay: float
    word_decay: float
    length_exponent: float


WRITTEN = Tuning(0.01, 0.1, 0.1, 0.08, -0.05, 0.04, 0.01, 0.01, 0.0)
SPOKEN = Tuning(0.01, 0.05, 0.0005, 0.08, -0.015, 0.002, 0.0, 0.013, 0.75)
# A word that is out of step with the input wakes along with a crowd, which must then weigh very little.
SPOKEN_GRADED = Tuning(0.01, 0.04, 5e-5, 0.02, -0.008, 3e-5, 0.0, 0.014, 0.75)
PRODUCED = WRITTEN._replace(input_strength=0.001, bias=-0.01)
NAMED = PRODUCED._replace(input_strength=0.003)
# Weights are as given for a word of this many form units, its end included.
USUAL_UNITS = 4


class Traits(NamedTuple):
    """The parameters that all tasks share."""

    frequency_gain: float
    spread: float
    steepness: float
    crossover: float
    noise: float
    damage: float
    seed: int


def _scaled_rows(matrix: Any, scales: Any) -> Any:
    scaled = matrix.copy()
    scaled.data *= np.repeat(scales, np.diff(matrix.indptr))
    return scaled


def _intact(count: int, traits: Traits, projection: str) -> Any:
    """Which connections survive the damage."""
    if not traits.damage:
        return True
    return randomness.stream(traits.seed, f"damage {projection}").random_sample(count) >= traits.damage


def lexical_network(forms: Forms, tuning: Tuning, traits: Traits) -> Interactive:
    """The layers "form" and "words"."""
    network = Interactive().add_layer("form", forms.form_units, decay=tuning.form_decay, noise=traits.noise)
    network.add_layer(
        "words",
        len(forms),
        decay=tuning.word_decay,
        bias=tuning.bias,
        inhibition=tuning.inhibition,
        sigmoid=Sigmoid(traits.steepness, traits.crossover, from_zero=True),
        noise=traits.noise,
    )
    familiarity = np.log1p(forms.frequencies)
    scales = 1 + traits.frequency_gain * familiarity / (familiarity.max() or 1)
    own = forms.matches()
    matches = forms.matches(traits.spread) if traits.spread else own
    by_length = (USUAL_UNITS / (forms.lengths + 1)) ** tuning.length_exponent
    up, down = _scaled_rows(matches, tuning.form_to_word * scales * by_length), _scaled_rows(own, scales)
    up.data *= _intact(up.nnz, traits, "form->words")
    down.data *= _intact(down.nnz, traits, "words->form")
    # Every form unit inhibits every word, and a word's own units make that good.
    up.data += tuning.mismatch * (1 - (1 - matches.data) ** 2)
    network.connect("form", "words", up.T, uniform=-tuning.mismatch)
    return network.connect("words", "form", down, strength=tuning.word_to_form)


def add_meanings(network: Interactive, meanings: Meanings, units: Any, traits: Traits) -> Interactive:
    """Add the layer "features". `units` gives the word unit of each of the table's words, or -1."""
    from scipy.sparse import csr_array

    known = np.flatnonzero(units >= 0)
    has, words = meanings.has[known], network.layers["words"].size
    merge = csr_array((np.ones(len(known)), (units[known], np.arange(len(known)))), shape=(words, len(known)))
    # Homophones share a unit, and average their weights where they share a feature.
    up, down = (merge @ meanings.balanced()[known]).sorted_indices(), (merge @ has).sorted_indices()
    up.data *= _intact(up.nnz, traits, "features->words") / down.data
    down.data[:] = _intact(down.nnz, traits, "words->features")
    network.add_layer("features", has.shape[1], decay=TABLE_A1["semantic_decay"], noise=traits.noise)
    network.connect("features", "words", up.T, strength=TABLE_A1["semantics_to_word"])
    network.connect("words", "features", down, strength=TABLE_A1["word_to_semantics"])
    return network.connect("features", "features", feature_weights(has), uniform=UNRELATED_FEATURES)
