"""Lesions and noise, done in place to a reader's network, whose first outputs are its sound units."""

import numpy as np

from wordsim._core.arrays import Flags
from wordsim._core.randomness import stream
from wordsim.networks import FeedForward

UNITS = {"input": "input", "hidden": "hidden", "sound": "output"}
CONNECTIONS = {"input-hidden": "hidden", "hidden-sound": "output"}
LAYERS = (*UNITS, *CONNECTIONS)


def lost(left: Flags, layer: str, share: float, seed: int) -> Flags:
    """Which of the units or connections that are `left` a lesion takes. It includes every milder lesion."""
    places, removed = np.flatnonzero(left), np.zeros(left.shape, bool)
    removed.flat[stream(seed, f"lesion {layer}").permutation(places)[: int(share * len(places) + 0.5)]] = True
    return removed


def lesion(network: FeedForward, sound_units: int, layer: str, share: float, seed: int) -> None:
    if layer == "input":
        left: Flags = np.asarray(_intact(network, sound_units, "hidden")[1:].any(axis=1))
    elif layer in UNITS:
        # A unit loses its bias only when it is itself removed.
        left = _intact(network, sound_units, UNITS[layer])[0]
    else:
        left = _intact(network, sound_units, CONNECTIONS[layer])[1:]
    removed = lost(left, layer, share, seed)
    if layer in UNITS:
        network.remove_units(UNITS[layer], np.flatnonzero(removed))
    else:
        network.remove_connections(CONNECTIONS[layer], removed)


def add_noise(network: FeedForward, sound_units: int, layer: str, sd: float, seed: int) -> None:
    receiver = CONNECTIONS[layer]
    left = _intact(network, sound_units, receiver)[1:]
    network.layers[receiver].values[1:][left] += stream(seed, f"noise {layer}").normal(0, sd, left.sum())


def _intact(network: FeedForward, sound_units: int, receiver: str) -> Flags:
    """Which biases (the first row) and connections are left, apart from those that recreate spelling."""
    intact = network.layers[receiver].intact
    if receiver == "output":
        intact[:, sound_units:] = False
    return intact
