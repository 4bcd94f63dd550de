"""A sweep leaves out the units that nothing can excite, whichever parameters it varies."""

import numpy as np
import pytest

from tests.interactive.oracle import build, simulate
from wordsim.networks.interactive import Input, Interactive, Lead, Luce, Sigmoid, Threshold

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


@pytest.mark.parametrize("rule", [Threshold, Lead, Luce])
@pytest.mark.parametrize("naming", [None, "third", ["second", "third"]])
def test_floors_at_rest_and_rules_over_several_layers_act_as_in_a_run(rule, naming):
    def network(strength):
        built = Interactive().add_layer("first", 3, decay=0.1)
        for name, rests in (("second", [-0.1, -0.05, 0.02]), ("third", [-0.02, 0.0, -0.02])):
            built.add_layer(name, 3, rest=rests, minimum=-0.2, floor_at_rest=True, decay=0.05, inhibition=0.3)
        built.connect("first", "second", np.eye(3), strength=strength, name="link")
        return built.connect("first", "third", np.eye(3)[::-1], strength=0.1)

    strengths, layers = [0.02, 0.3, -0.1], ["first", "second", "third"]
    options = {"until": rule(["second", "third"], 0.3, naming=naming), "record": layers}
    swept = network(1).sweep({"link.strength": strengths}, INPUTS, CYCLES, **options)
    for row, strength in enumerate(strengths):
        run = network(strength).run(INPUTS, CYCLES, **options)
        np.testing.assert_allclose(swept.traces[row], run.traces[0], rtol=0, atol=1e-12)
        np.testing.assert_allclose(swept.readouts[row], run.readouts[0], rtol=0, atol=1e-12)
        assert swept.winners[row] == run.winners[0] >= 0
