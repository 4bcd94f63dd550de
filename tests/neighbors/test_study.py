from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from tests.figures import draw_all, finding, sheet, troubles
from wordsim import lexicons, studies
from wordsim.errors import InputError
from wordsim.lexicons import Lexicon
from wordsim.neighbors import form_network
from wordsim.networks.interactive import Input, Sigmoid
from wordsim.report import neighbors as report
from wordsim.studies.neighbors.materials import RealWords
from wordsim.studies.regression import slope


def reproduce_neighbors(**options):
    return studies.reproduce("neighbors", **options)[0]


@pytest.fixture(scope="module")
def results():
    english = lexicons.english()
    neighbors = lexicons.coltheart_n(english, english, form="letters")
    times = 700 - 20 * np.log2(1 + neighbors) + np.random.default_rng(0).normal(0, 30, len(english))
    stimuli = [
        sheet("times", {"word": english.words, "RT": times}),
        sheet("words", {"word": ["cat", "mave"], "cycles": ["a", "b"]}),
        sheet("displays", {"target": ["cat"], "cohort": ["cab"], "rhyme": ["hat"]}),
        sheet("onsets", {"phonemes": ["S T"]}),
    ]
    return reproduce_neighbors(seeds=2, lexicon=lexicons.english(), stimuli=stimuli)


def test_the_papers_results_come_first_and_hold(results):
    assert results.findings["simulated"][0] == 8
    assert results.findings["holds"][:9].all()
    assert finding(results, "need sigmoid").holds
    assert finding(results, "shared phoneme gains most").holds
    assert results.findings["finding"].is_unique


def test_what_does_not_replicate_is_reported(results):
    single = finding(results, "any one weight or decay")
    assert single.simulated == pytest.approx(100 * 66 / 80)
    assert not single.holds
    assert not finding(results, "each shares different features").holds
    assert len(results.tables["joint_sample"].drop_duplicates()) == 4096


def test_the_principle_curve_passes_through_the_papers_trials(results):
    effects = results.tables["effects"].set_index("effect")
    curve = results.tables["principle"].query("neighbor_weights == 1")
    rows = effects.loc[["visual", "spoken", "production"]]
    np.testing.assert_allclose(curve["effect"], rows["test_cycles"] - rows["control_cycles"])
    np.testing.assert_allclose(curve["neighbor_peak"], rows["neighbor_peak"])


def test_own_sheets_are_used_or_explained(results):
    assert results.tables["stimuli_words"]["cycles"].tolist() == ["a", "b"]
    assert results.tables["stimuli_words"]["model_response"][0] == "cat"
    assert set(results.tables["stimuli_displays"]["role"]) == {"target", "cohort", "rhyme"}
    assert any("'onsets'" in note for note in troubles(results))


def test_peoples_times_get_the_same_regression(results):
    (row,) = results.tables.rows("real_effects", task="written", predictor="neighbors").itertuples()
    assert row.people_low < -20 < row.people_high
    assert finding(results, "real lexicon, neighbours speed written").people_ms == row.people_ms
    agreement = finding(results, "agrees with people in times on whether neighbours speed written")
    assert agreement.simulated == pytest.approx(row.cycles * row.ms_per_cycle)
    assert agreement.rule.startswith("95% interval below -0.")
    assert results.tables["fits"].predictor.tolist() == ["network", "baseline"]


def test_altered_words_are_nonwords_that_differ_as_their_names_say(results):
    changes = {"two letters swapped": 2, "one letter replaced": 1, "two letters replaced": 2}
    nonwords = results.tables["nonwords"]
    assert not nonwords.word.isin(lexicons.english().words).any()
    for row in nonwords.itertuples():
        assert sum(a != b for a, b in zip(row.word, row.made_from, strict=True)) == changes.get(
            row.kind, row.length
        )
        assert (sorted(row.word) == sorted(row.made_from)) == (row.kind == "two letters swapped")


def test_every_panel_draws(results):
    assert len(draw_all(results)) >= 20


@pytest.mark.parametrize("column", [{"word": ["cat", "dog"]}, {"phonemes": ["K AE T", "D AO G"]}])
def test_a_poor_lexicon_gives_notes_and_no_effects(column):
    results = reproduce_neighbors(seeds=1, lexicon=Lexicon.from_frame(pd.DataFrame(column)))
    assert not results.findings["finding"].str.contains("In a real lexicon").any()
    assert any("Not tested" in note for note in results.notes)
    assert "real_effects" not in results.tables


def test_neighborhoods_match_a_count_over_all_pairs():
    rng = np.random.default_rng(0)
    words = sorted({"".join(rng.choice(list("abcd"), rng.integers(1, 6))) for _ in range(400)})
    frequency = dict(zip(words, rng.integers(1, 20, len(words)), strict=True))
    table = RealWords(Lexicon(tuple(words), None, np.array(list(frequency.values()))), "letters").words

    def distance(a, b):
        return sum(x != y for x, y in zip(a, b, strict=True)) if len(a) == len(b) else -1

    for row in table.itertuples():
        word = row.word
        near = [other for other in words if distance(word, other) == 1]
        swaps = {word[:k] + word[k + 1] + word[k] + word[k + 2 :] for k in range(len(word) - 1)} - {word}
        linked = [distance(*pair) == 1 for pair in combinations(near, 2)]
        parts_at = next(
            (
                k
                for k in range(1, len(word) + 1)
                if not any(other.startswith(word[:k]) for other in words if other != word)
            ),
            len(word) + 1,
        )
        assert row.uniqueness == parts_at
        assert row.neighbors == len(near)
        assert row.distant_neighbors == sum(distance(word, other) == 2 for other in words)
        assert row.frequent_neighbor == any(frequency[other] > frequency[word] for other in near)
        assert row.transposed_neighbor == bool(swaps & frequency.keys())
        assert row.clustering == pytest.approx(np.mean(linked) if linked else np.nan, nan_ok=True)


def test_slopes_control_for_confounds_and_their_intervals_cover():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        length, familiarity = rng.integers(3, 8, 300), rng.uniform(0, 8, 300)
        clustering = length / 4 + familiarity / 4 + rng.normal(size=300)
        cycles = length**2 - 3 * familiarity + 2 * clustering + rng.normal(size=300)
        table = pd.DataFrame(
            {"length": length, "frequency": 2**familiarity - 0.05, "clustering": clustering, "cycles": cycles}
        )
        _, low, high, _ = slope(table, "cycles", "clustering", ["frequency"])
        covered.append(low < 2 < high)
    assert 0.9 < np.mean(covered) < 0.99


def test_the_plotted_sigmoid_is_the_papers():
    x = np.linspace(0, 1, 11)
    expected = 15 / (1.5 + np.exp(-35 * (x - 0.3)))
    np.testing.assert_allclose(Sigmoid()(x), expected)
    np.testing.assert_allclose(Sigmoid(from_zero=True)(x), expected - expected[0], atol=1e-12)


def test_time_courses_keep_their_labels_as_text():
    table = pd.DataFrame(
        {"cycle": [0, 1, 0, 1], "unit": ["_Ken", "_Ken", "$a$", "$a$"], "activation": [0, 1, 0, 2]}
    )
    legend = report.plot_time_courses(table, ax=Figure().add_subplot()).get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["_Ken", r"\$a\$"]
    run = form_network().run(Input("form", [0, 1], 0.01), 40, record=["form", "words"])
    assert len(report.plot_time_courses(run.time_courses, most=3, ax=Figure().add_subplot()).lines) == 3
    with pytest.raises(InputError, match="needs the columns"):
        report.plot_time_courses(run.responses)
