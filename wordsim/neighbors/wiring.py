"""The interactive-activation network that some dynamics give a lexicon."""

from dataclasses import dataclass

import numpy as np

from wordsim._core import randomness
from wordsim._core.arrays import Flags, Ints
from wordsim.neighbors.dynamics import Dynamics
from wordsim.neighbors.forms import Forms
from wordsim.neighbors.meanings import Meanings
from wordsim.neighbors.toy_networks import TABLE_A1, UNRELATED_FEATURES, feature_weights
from wordsim.networks.interactive import Interactive, Sigmoid
from wordsim.networks.interactive.connections import SharedWeights

FAMILIARITY_DECAY = 0.1


@dataclass(frozen=True, kw_only=True)
class Imperfections:
    """What sets one network apart in every task. `LexicalNetwork` explains them."""

    spread: float
    noise: float
    damage: float
    seed: int

    def intact(self, count: int, projection: str) -> Flags:
        """Which connections survive the damage."""
        if not self.damage:
            return np.ones(count, bool)
        return randomness.stream(self.seed, f"damage {projection}").random_sample(count) >= self.damage


def lexical_network(forms: Forms, dynamics: Dynamics, flaws: Imperfections) -> Interactive:
    """The layers "form" and "words"."""
    coding, in_rests = forms.coding(dynamics.coding), dynamics.frequency_in == "rests"
    network = Interactive().add_layer(
        "form", coding.size, decay=dynamics.form_decay, bias=-dynamics.form_threshold, noise=flaws.noise
    )
    network.add_layer(
        "words",
        len(forms),
        rest=-dynamics.frequency_gain * forms.rarities if in_rests else 0.0,
        minimum=-max(1.0, dynamics.frequency_gain) if in_rests else 0.0,
        floor_at_rest=in_rests,
        decay=dynamics.word_decay,
        bias=dynamics.bias,
        inhibition=dynamics.inhibition,
        sigmoid=Sigmoid(dynamics.steepness, dynamics.crossover, from_zero=True),
        noise=flaws.noise,
    )
    gains = np.ones(len(forms)) if in_rests else 1 + dynamics.frequency_gain * forms.log_frequencies
    mismatch = dynamics.mismatch / coding.units_per_symbol
    excitation = dynamics.form_to_word * gains * coding.weights_by_length(dynamics.length_exponent)
    # Every form unit inhibits every word, and a word's own units make that good.
    up, down = coding.matches(flaws.spread), coding.own
    if flaws.spread or flaws.damage:
        weights = np.repeat(excitation, np.diff(up.starts)) * up.weights
        weights *= flaws.intact(len(weights), "form->words")
        weights += mismatch * (1 - (1 - up.weights) ** 2)
        upward = SharedWeights(up.with_weights(weights), np.ones(len(forms)), rows_are_targets=True)
    else:
        upward = SharedWeights(up, excitation + mismatch, rows_are_targets=True)
    if flaws.damage:
        down = down.with_weights(down.weights * flaws.intact(len(down.weights), "words->form"))
    network.connect("form", "words", upward, uniform=-mismatch)
    return network.connect("words", "form", SharedWeights(down, gains), strength=dynamics.word_to_form)


def add_decision(network: Interactive, dynamics: Dynamics, flaws: Imperfections) -> Interactive:
    """Add a unit "familiarity", which all words excite, and a unit "nonword"."""
    network.add_layer("familiarity", 1, decay=FAMILIARITY_DECAY).add_layer("nonword", 1, noise=flaws.noise)
    network.connect("words", "familiarity", None, uniform=dynamics.familiarity_gain)
    network.connect("familiarity", "form", None, uniform=dynamics.familiarity_to_form)
    return network.connect(
        "familiarity", "nonword", None, uniform=-dynamics.nonword_delay * dynamics.nonword_input
    )


def add_meanings(network: Interactive, meanings: Meanings, units: Ints, flaws: Imperfections) -> Interactive:
    """Add the layer "features". `units` gives the word unit of each of the table's words, or -1."""
    from scipy.sparse import csr_array

    known = np.flatnonzero(units >= 0)
    has, words = meanings.has[known], network.layers["words"].size
    merge = csr_array((np.ones(len(known)), (units[known], np.arange(len(known)))), shape=(words, len(known)))
    # Homophones share a unit, and average their weights where they share a feature.
    up, down = (merge @ meanings.balanced()[known]).sorted_indices(), (merge @ has).sorted_indices()
    up.data *= flaws.intact(up.nnz, "features->words") / down.data
    down.data[:] = flaws.intact(down.nnz, "words->features")
    network.add_layer("features", has.shape[1], decay=TABLE_A1["semantic_decay"], noise=flaws.noise)
    network.connect("features", "words", up.T, strength=TABLE_A1["semantics_to_word"])
    network.connect("words", "features", down, strength=TABLE_A1["word_to_semantics"])
    return network.connect("features", "features", feature_weights(has), uniform=UNRELATED_FEATURES)
