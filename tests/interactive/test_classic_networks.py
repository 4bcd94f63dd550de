"""Two networks of other people's, against the outputs of their original programs."""

import numpy as np
import pytest

from wordsim.networks.interactive import Input, Interactive, Threshold


@pytest.fixture(scope="module")
def jets_and_sharks(reference_table):
    people = reference_table("iac/jets_sharks")
    p = reference_table("iac/jets_sharks_parameters").set_index("parameter")["value"]
    shared = {"rest": p["rest"], "minimum": p["min"], "maximum": p["max"], "decay": p["decay"]}
    instances = "_" + people["name"]
    network = Interactive().add_layer("instance", instances, inhibition=p["gamma"], **shared)
    for pool, values in people.items():
        network.add_layer(pool, values.unique(), inhibition=p["gamma"], **shared)
        links = dict(zip(instances, values, strict=True))
        network.connect("instance", pool, links, strength=p["alpha"], both_ways=True)
    return network, p["estr"]


# Jets sets off a contest between equals, in which the original's float32 rounding grows.
@pytest.mark.parametrize(
    ("probe", "tolerance"), [("Ken", 1e-4), ("Lance", 1e-4), ("Sharks+in20s", 1e-4), ("Jets", 2e-3)]
)
def test_jets_and_sharks(jets_and_sharks, reference_table, probe, tolerance):
    network, strength = jets_and_sharks
    pool_of = {unit: name for name, layer in network.layers.items() for unit in layer.names}
    inputs = [Input(pool_of[unit], unit, strength) for unit in probe.split("+")]
    ours = network.run(inputs, 100, record=list(network.layers)).time_courses
    theirs = reference_table("iac/jets_sharks_activations").query("probe == @probe")
    both = theirs.merge(ours, on=["cycle", "unit"])
    assert len(both) == 4 * 68
    np.testing.assert_allclose(both["activation_y"], both["activation_x"], rtol=0, atol=tolerance)


@pytest.fixture(scope="module")
def word_perception(reference_table):
    """The 1981 model, and a function that turns stimuli into its inputs."""
    p = reference_table("iac/mr1981_parameters").set_index("parameter")["value"]
    lexicon, font = reference_table("iac/mr1981_lexicon"), reference_table("iac/mr1981_font")
    segments = dict(zip(font["letter"].str.lower(), font.iloc[:, 1:].to_numpy(float), strict=True))
    letters = [f"{letter}{position}" for position in range(1, 5) for letter in segments]
    spellings = {word: [f"{letter}{k}" for k, letter in enumerate(word, 1)] for word in lexicon["word"]}
    has = np.array([np.isin(letters, units) for units in spellings.values()])
    shared = {"minimum": p["min"], "maximum": p["max"], "decay": p["decay"]}
    rests = p["frequency_gain"] * lexicon["frequency_term"]
    network = (
        Interactive()
        .add_layer("letter", letters, rest=p["letter_rest"], **shared)
        .add_layer("word", lexicon["word"], rest=rests, inhibition=p["word_word_inhibition"], **shared)
        .connect("letter", "word", np.where(has.T, p["letter_word_excitation"], -p["letter_word_inhibition"]))
        .connect("word", "letter", spellings, strength=p["word_letter_excitation"])
    )
    shapes = np.array(list(segments.values()))
    obscured = np.full(14, np.nan)
    obscured[[0, 1, 6, 12]], obscured[[4, 5, 9, 10, 13]] = 1, 0

    def shown(stimuli):
        seen = np.array([[segments.get(letter, obscured) for letter in word] for word in stimuli])[:, :, None]
        agreeing, clashing = (seen == shapes).sum(axis=3), (seen == 1 - shapes).sum(axis=3)
        net = p["feature_letter_excitation"] * agreeing - p["feature_letter_inhibition"] * clashing
        return Input("letter", letters, net.reshape(len(stimuli), -1), trial=np.arange(len(stimuli))[:, None])

    return network, shown


@pytest.mark.parametrize("stimulus", ["WORK", "WOR*", "MAVE", "CAVE"])
def test_word_perception_activations(word_perception, reference_table, stimulus):
    network, shown = word_perception
    ours = network.run(shown([stimulus.lower()]), 40, record=["letter", "word"]).time_courses
    theirs = reference_table("iac/mr1981_activations").query("stimulus == @stimulus")
    both = theirs.merge(ours, on=["cycle", "layer", "unit"])
    assert len(both) == len(theirs) > 0
    np.testing.assert_allclose(both["activation_y"], both["activation_x"], rtol=0, atol=1e-4)


def test_word_perception_recognises_every_word_on_the_same_cycle(word_perception, reference_table):
    network, shown = word_perception
    theirs = reference_table("iac/mr1981_recognition_cycles")
    ours = network.run(shown(list(theirs["word"])), until=Threshold("word", 0.7)).responses
    assert len(ours) == 1179
    assert list(ours["response"]) == list(theirs["word"])
    np.testing.assert_array_equal(np.ceil(ours["cycles"]), theirs["cycles_to_0.7"])
