"""The dense equations in plain NumPy, and random networks to try them on."""

import numpy as np
from scipy import sparse

from wordsim._core import randomness
from wordsim.networks.interactive import CrossEntropy, Input, Interactive, Lead, Luce, Sigmoid, Threshold

LAYER = {"rest": 0.0, "minimum": 0.0, "maximum": 1.0, "decay": 0.0, "bias": 0.0, "inhibition": 0.0}


def build(layers, projections):
    network = Interactive()
    for name, layer in layers.items():
        network.add_layer(name, **layer)
    for name, projection in projections.items():
        network.connect(name=name, **projection)
    return network


def simulate(layers, projections, inputs, cycles, deviates=None):
    """Each layer's activations as [cycle, unit]. `deviates(cycle, layer)` gives the noise."""
    layers = {name: {**LAYER, **layer} for name, layer in layers.items()}
    history = {name: [np.zeros(layer["units"]) + layer["rest"]] for name, layer in layers.items()}
    for cycle in range(1, cycles + 1):
        sent = {name: np.maximum(states[-1], 0) for name, states in history.items()}
        for name, layer in layers.items():
            inhibiting = sent[name]
            if curve := layer.get("sigmoid"):
                inhibiting = 15 / (1.5 + np.exp(-curve.steepness * (inhibiting - curve.crossover)))
                inhibiting -= curve.from_zero * 15 / (1.5 + np.exp(curve.steepness * curve.crossover))
            net = layer["bias"] - layer["inhibition"] * (inhibiting.sum() - inhibiting)
            for projection in projections.values():
                if projection["target"] == name:
                    outputs = sent[projection["source"]]
                    net += projection.get("strength", 1) * (outputs @ projection["weights"])
                    net += projection.get("uniform", 0) * outputs.sum()
            for given in inputs:
                if given.layer == name and given.first <= cycle <= (given.last or cycles):
                    np.add.at(net, given.units, given.strength)
            if layer.get("noise"):
                net += layer["noise"] * sent[name] * deviates(cycle, name)
            a = history[name][-1]
            change = np.where(net > 0, layer["maximum"] - a, a - layer["minimum"]) * net
            change -= layer["decay"] * (a - layer["rest"])
            floor = layer["rest"] if layer.get("floor_at_rest") else layer["minimum"]
            history[name].append(np.clip(a + change, floor, layer["maximum"]))
    return {name: np.array(states) for name, states in history.items()}


def deviates_of(layers, seed, trial=0):
    """The noise of one trial, for `simulate`."""
    key = randomness.stream(seed, "noise").randint(0, 2**64, trial + 1, np.uint64)[trial:]
    firsts = dict(zip(layers, np.cumsum([0, *(layer["units"] for layer in layers.values())]), strict=False))

    def deviates(cycle, name):
        units = firsts[name] + np.arange(layers[name]["units"])
        z = key + (units + (cycle << 32)).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        quarters = (z ^ z >> np.uint64(31)).view(np.uint16).reshape(-1, 4)
        return (quarters.sum(axis=1) - 131070.0) * np.sqrt(3) / 65536

    return deviates


def read_out(rule, history):
    """The read-out on every cycle, and the interpolated time of the response."""
    a = history[rule.layer]
    chosen = np.arange(a.shape[1]) if rule.units is None else np.unique(rule.units)
    ranked = np.sort(a[:, chosen])
    if isinstance(rule, CrossEntropy):
        s = np.minimum(np.maximum(a, 0) + 0.01, 1 - 1e-12)
        wanted = np.isin(np.arange(a.shape[1]), rule.pattern)
        error = -np.log(np.where(wanted, s, 1 - s))[:, np.union1d(chosen, rule.pattern)].sum(axis=1)
        y = error / np.maximum.accumulate(error)
    elif isinstance(rule, Luce):
        y = np.exp(rule.scale * ranked[:, -1]) / np.exp(rule.scale * ranked).sum(axis=1)
    else:
        y = ranked[:, -1] - (ranked[:, -2] if isinstance(rule, Lead) else 0)
    met = np.flatnonzero(y <= rule.criterion if isinstance(rule, CrossEntropy) else y >= rule.criterion)
    if not len(met):
        return y, np.nan
    t = met[0]
    return y, t - (y[t] - rule.criterion) / (y[t] - y[t - 1]) if t else 0.0


def random_network(seed):
    """Layers, projections, inputs and a rule. Few distinct values make some units equivalent."""
    rng = np.random.default_rng(seed)
    layers, projections = {}, {}
    for name in "abc"[: rng.integers(1, 4)]:
        size, minimum = int(rng.choice([2, 5, 17, 70, 201, 1100])), rng.choice([0, 0, -0.2])
        curve = Sigmoid(rng.uniform(5, 35), rng.uniform(0.25, 0.5), size > 70 or bool(rng.integers(2)))
        layers[name] = {
            "units": size,
            "minimum": minimum,
            "maximum": rng.choice([1, 0.9]),
            "rest": [minimum, minimum, 0, rng.choice([minimum, 0.05], size)][rng.integers(4)],
            "decay": rng.uniform(0, 0.2),
            "bias": rng.choice([0, -0.02, -0.05, 0.002]),
            "inhibition": rng.choice([0, 0.02, 0.05]) / max(1, size / 20),
            "sigmoid": curve if rng.integers(2) else None,
        }
    for index in range(rng.integers(0, 6)):
        source, target = map(str, rng.choice(list(layers), 2))
        shape = layers[source]["units"], layers[target]["units"]
        weights = (rng.random(shape) < rng.choice([0.3, 2, 6]) / shape[0]).astype(float)
        if rng.integers(2):
            weights *= rng.uniform(-0.5, 1.5, shape)
        projections[f"p{index}"] = {
            "source": source,
            "target": target,
            "weights": sparse.csr_array(weights) if rng.integers(2) else weights,
            "strength": rng.choice([0.05, 0.1, 0.2, -0.05]),
            "uniform": rng.choice([0, 0, -0.1, 0.01]) / shape[0],
        }
    inputs = []
    for name in map(str, rng.choice(list(layers), 3)):
        first, units = (
            int(rng.integers(1, 8)),
            rng.integers(layers[name]["units"], size=rng.choice([1, 4, 40])),
        )
        last = first + int(rng.integers(15)) if rng.integers(2) else None
        inputs.append(Input(name, units, rng.choice([0.1, 0.2, 0.05, -0.05]), first, last))
    read = inputs[0].layer
    units = [0, 1, *inputs[0].units[:2]] if rng.integers(2) else None
    rules = [
        Threshold(read, 0.3, units=units),
        Lead(read, 0.05, units=units),
        Luce(read, 0.51, 12, units=units),
        CrossEntropy(read, 0.8, inputs[0].units, units=units),
    ]
    return layers, projections, inputs, rules[rng.integers(4)]
