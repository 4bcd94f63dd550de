import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from wordsim.errors import InputError
from wordsim.neighbors import PARAMETERS, neighbor_effects, semantic_network
from wordsim.neighbors.effects import complete
from wordsim.neighbors.toy_networks import effects
from wordsim.networks.interactive import Interactive, Sigmoid

PRESETS = pd.DataFrame(
    {"form_decay": [0.01, 0.02], "word_decay": [0.01, 0.02], "semantic_decay": [0.05, 0.1]},
    index=["table_a1", "doubled_decay"],
)


def test_all_eight_effects_hold_with_the_papers_counts():
    table = neighbor_effects()
    assert list(table) == ["setting", "effect", "test_cycles", "control_cycles", "holds"]
    assert table["holds"].all()
    assert np.ceil(table["test_cycles"]).tolist() == [27, 28, 40, 49, 43, 41, 28, 26]
    assert np.ceil(table["control_cycles"]).tolist() == [30, 27, 35, 58, 42, 42, 27, 27]


def test_response_times_match_the_authors(reference_table):
    ours = neighbor_effects(PRESETS).set_index(["setting", "effect"])
    for row in reference_table("iac/chen_mirman_rts").itertuples():
        assert ours.loc[(row.preset, row.effect), f"{row.role}_cycles"] == pytest.approx(row.cycles, abs=1e-6)


def test_traces_match_the_authors_in_both_loops(reference_table, every_isa):
    groups = reference_table("iac/chen_mirman_traces").groupby(["preset", "effect", "role"])["readout"]
    assert groups.ngroups == 32
    trials, settings = effects(), complete(PRESETS)

    def compare():
        for (preset, effect, role), theirs in groups:
            trial = getattr(trials[effect], role)
            ours = [trial.sweep(settings, "words").readouts[PRESETS.index.get_loc(preset)]]
            if preset == "table_a1":
                ours.append(trial.run("words").readouts[0])
            for readouts in ours:
                np.testing.assert_allclose(readouts[: len(theirs)], theirs, rtol=0, atol=1e-9)

    every_isa(compare)


def near_the_papers_values(count):
    factors = np.random.default_rng(1).uniform(0.5, 1.5, (count, len(PARAMETERS)))
    return pd.DataFrame(factors * list(PARAMETERS.values()), columns=list(PARAMETERS))


def test_a_setting_gives_the_same_bits_wherever_it_runs(every_isa):
    # Many more settings than columns, so that each column is used again after trials of every length.
    settings = near_the_papers_values(300)

    def times(rows):
        return neighbor_effects(rows).set_index(["setting", "effect"]).sort_index()

    expected = times(settings)
    assert 0.1 < expected["holds"].isna().mean() < 0.5
    for table in every_isa(lambda: times(settings[::-1])).values():
        pd.testing.assert_frame_equal(table, expected, check_exact=True)
    pd.testing.assert_frame_equal(times(settings[-1:]), expected[-8:], check_exact=True)


@pytest.mark.parametrize("steepness", [0, 1, 35, 900, 1e6])
def test_the_sweeps_sigmoid_is_exact_to_rounding(steepness):
    # On the first cycle, unit 1 gains 0.75 from unit 0, less a sixteenth of the inhibition that it sends.
    crossovers = np.linspace(-0.5, 1.5, 2001)
    network = Interactive().add_layer("words", 2, rest=[0.5, 0], inhibition=0.0625, sigmoid=Sigmoid())
    network.connect("words", "words", [[0, 1.5], [0, 0]])
    settings = {"words.crossover": crossovers, "words.steepness": np.full(len(crossovers), steepness)}
    received = network.sweep(settings, [], 1, record="words").traces[:, 1, 1]
    sent = 10 * expit(steepness * (0.5 - crossovers) + np.log(1.5))
    np.testing.assert_allclose(received, 0.75 - 0.0625 * sent, rtol=0, atol=1e-15)


def test_no_response_is_not_a_reversal():
    table = neighbor_effects(pd.DataFrame({"form_to_word": [0.0]})).set_index("effect")
    assert table.loc["visual", ["test_cycles", "control_cycles", "holds"]].isna().all()
    assert table.loc["near_production", "holds"]


def test_equal_trials_show_no_effect():
    settings = pd.DataFrame({"frequency_factor": 1.0, "form_to_word": np.linspace(0.08, 0.12, 50)})
    assert not neighbor_effects(settings).query("effect == 'frequent_neighbor'")["holds"].any()


def test_blanks_take_the_papers_values_and_rows_are_independent():
    settings = pd.DataFrame([{"inhibition": 0.03}, {"steepness": 30}, {}] * 20)
    table = neighbor_effects(settings, jobs=2)
    for row, alone in ((57, pd.DataFrame([{**PARAMETERS, "inhibition": 0.03}])), (59, None)):
        expected = neighbor_effects(alone, jobs=1)["test_cycles"]
        np.testing.assert_array_equal(table["test_cycles"][table["setting"] == row], expected)
    assert neighbor_effects(settings[:0]).empty


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (pd.DataFrame({"inhibiton": [0.1]}), "not 'inhibiton'"),
        (pd.DataFrame({"inhibition": ["high"]}), "inhibition must be numbers"),
        (pd.DataFrame({"word_decay": [1.5]}), "word_decay must be at most 1"),
        (pd.DataFrame({"inhibition": [np.inf]}), "finite"),
        ([0.1], "must be a DataFrame"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        neighbor_effects(settings)


@pytest.mark.parametrize(
    ("neighbors", "message"), [([[70]], "at most 69"), ([[1]] * 11, "number of neighbours")]
)
def test_neighbors_that_do_not_fit_the_network_are_refused(neighbors, message):
    with pytest.raises(InputError, match=message):
        semantic_network(neighbors)
