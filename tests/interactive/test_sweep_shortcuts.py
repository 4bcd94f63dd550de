"""A sweep leaves out the units that nothing can excite, whichever parameters it varies."""

import numpy as np
import pytest

from tests.interactive.oracle import build, simulate
from wordsim.networks.interactive import Input, Sigmoid, Threshold

CYCLES = 30
INPUTS = [Input("first", 0, 0.2), Input("first", 1, -0.2)]


def chain(from_zero):
    """Unit 0 of the first layer excites unit 0 of the second, and inhibits its unit 1."""
    layers = {
        "first": {"units": 3, "decay": 0.1, "inhibition": 0.02, "sigmoid": Sigmoid(10, 0.3, from_zero)},
        "second": {"units": 4, "minimum": -0.2, "rest": -0.2, "bias": 0.0},
    }
    weights = np.array([[1, -1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], float)
    link = {"source": "first", "target": "second", "weights": weights, "strength": 0.3, "uniform": 0.0}
    return layers, {"link": link}


@pytest.mark.parametrize("from_zero", [False, True])
@pytest.mark.parametrize(
    ("name", "value", "simulated"),
    [
        ("first.decay", 0.2, 2),
        ("first.inhibition", 0.1, 2),
        ("link.strength", -0.3, 3),
        ("link.uniform", 0.1, 5),
        ("second.bias", 0.1, 5),
        ("first.bias", 0.3, 6),
    ],
)
def test_units_wake_when_a_setting_excites_them(from_zero, name, value, simulated):
    layers, projections = chain(from_zero)
    sweep = build(layers, projections).plan_sweep([name], INPUTS, Threshold("second", 0.3))
    run = sweep.run({name: [value]}, CYCLES, list(layers), 1)
    part, key = name.split(".")
    (layers | projections)[part][key] = value
    expected = np.hstack(list(simulate(layers, projections, INPUTS, CYCLES).values()))
    np.testing.assert_allclose(run.traces[0], expected, rtol=0, atol=1e-12)
    assert sweep._layout.groups.moving == simulated


def test_a_network_in_which_nothing_moves():
    run = build(*chain(True)).sweep(
        {"first.decay": [0.1]}, [], 3, until=Threshold("first", 0.5), record="first"
    )
    assert not run.traces.any()
    assert np.isnan(run.cycles).all()
