"""Lesions and noise, done in place to a window network."""

import numpy as np

from wordsim._core.arrays import Flags
from wordsim._core.randomness import stream
from wordsim._kernels.window import SILENCING_BIAS
from wordsim.networks.weights import Weights
from wordsim.networks.window import WindowNetwork
from wordsim.reading.codings.damage import lost

# The rows that hold each set of connections, by the name of their layer in the network.
CONNECTIONS = {
    "input-hidden": {"hidden": slice(1, None), "groups": slice(None)},
    "hidden-sound": {"output": slice(None)},
}
BIASES = {"hidden": "hidden", "sound": "output bias"}


def lesion(network: WindowNetwork, layer: str, share: float, seed: int) -> None:
    if layer in BIASES:
        # The first chunk is silence, which needs no sound unit to say it.
        biases = network.layers[BIASES[layer]].values[0, int(layer == "sound") :]
        biases[lost(biases > SILENCING_BIAS, layer, share, seed)] = SILENCING_BIAS
        return
    parts = _left(network, "input-hidden" if layer == "input" else layer)
    left = [intact.any(axis=1, keepdims=True) if layer == "input" else intact for _, intact in parts]
    gone = lost(np.concatenate([flags.ravel() for flags in left]), layer, share, seed)
    for (weights, intact), flags in zip(parts, left, strict=True):
        own, gone = np.split(gone, [flags.size])
        weights.remove(np.broadcast_to(own.reshape(flags.shape), intact.shape))


def add_noise(network: WindowNetwork, layer: str, sd: float, seed: int) -> None:
    draws = stream(seed, f"noise {layer}")
    for weights, intact in _left(network, layer):
        weights.values[intact] += draws.normal(0, sd, intact.sum())


def _left(network: WindowNetwork, connections: str) -> list[tuple[Weights, Flags]]:
    """The weights that hold these connections, and which of them are still there."""
    parts = []
    for name, rows in CONNECTIONS[connections].items():
        weights = network.layers[name]
        left = np.zeros(weights.values.shape, bool)
        left[rows] = weights.intact[rows]
        parts.append((weights, left))
    return parts
