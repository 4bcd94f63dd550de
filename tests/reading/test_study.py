from functools import partial

import numpy as np
import pandas as pd
import pytest

import wordsim as ws
from tests.figures import draw_all, finding, troubles
from wordsim.report.pictures import new_figure
from wordsim.report.reading import plot_alignment, plot_severity
from wordsim.studies.papers import named_sheets
from wordsim.studies.reading import claims, design, experiments
from wordsim.studies.reading.materials import BUILT, gather


def reproduce_reading(**options):
    return ws.studies.reproduce("reading", **options)[0]


def stop_training_at(epoch, monkeypatch):
    """For the tests of what is reported, rather than of what holds."""
    fit = ws.ReadingModel.fit
    monkeypatch.setattr(
        ws.ReadingModel, "fit", lambda model, words, epochs=epoch: fit(model, words, min(epochs, epoch))
    )
    monkeypatch.setattr(design, "EPOCHS", (epoch,))
    monkeypatch.setattr(design, "english_large", ws.lexicons.english)
    monkeypatch.setattr(design, "LESION_SEEDS", 1)
    monkeypatch.setattr(experiments, "MOST_ERRORS", 30)
    monkeypatch.setattr(
        "wordsim.studies.reading.materials.matched_sets", partial(ws.reading.matched_sets, size=10)
    )


@pytest.fixture
def brief(monkeypatch):
    stop_training_at(4, monkeypatch)


@pytest.fixture(scope="module")
def published_sheets(reference):
    return [
        ws.read_items(path)
        for path in sorted((reference / "reading").glob("*.csv"))
        if "pmsp" not in path.name
    ]


def verdicts(results):
    return results.findings.set_index("finding").holds


def test_the_default_run_reports_its_tables_and_says_what_it_used(brief, monkeypatch):
    monkeypatch.setattr(design, "SIDE_SEEDS", 1)
    results = reproduce_reading(seeds=2)
    words = results.tables["words"].query(
        "reader == 'standard' and contrast == 'exception' and band == 'low'"
    )
    errors = words.groupby("condition").phonological_error.mean()
    first = results.findings.iloc[0]
    assert first.simulated == pytest.approx(errors["exception"] - errors["control"])
    assert first.low < first.simulated < first.high
    assert "not the published lists" in " ".join(results.notes)
    assert "where people's are" in results.notes[-1]
    trials = results.tables["readers"].pivot(index="seed", columns="reader", values="trials")
    assert trials[design.BROAD][1] == pytest.approx(trials.standard[1], rel=0.1)
    assert not troubles(results)
    ax = draw_all(results)["ambiguous"].axes[0]
    rare = {
        label.get_text(): bar.get_height()
        for label, bar in zip(ax.get_xticklabels(), ax.containers[-1], strict=True)
    }
    assert rare["ambiguous"] - rare["regular\ninconsistent"] == pytest.approx(
        finding(results, "harder than regular inconsistent").simulated
    )
    shares = results.findings[results.findings.measure.str.match("% (?!.* − )")]
    assert len(shares) >= 6
    assert shares[["low", "high"]].dropna().stack().between(0, 100).all()


def test_nothing_holds_for_readers_that_learn_nothing(monkeypatch):
    stop_training_at(0, monkeypatch)
    monkeypatch.setattr(design, "SIDE_SEEDS", 1)
    results = reproduce_reading(seeds=3)
    assert len(results.findings) > 35
    assert set(results.findings.verdict) == {"no"}
    # Even without the proviso that the reader has learned, effects appear no more often than by chance.
    topics = ("regularity", "word classes", "nonwords", "lexical decision")
    effects = [
        claim for topic in topics for claim in claims.TOPICS[topic](results.tables) if claim.below == np.inf
    ]
    assert len(effects) >= 20
    assert sum(claim.verdict == "yes" for claim in effects) <= 2


@pytest.mark.parametrize("size", [1, 300])
def test_a_poor_lexicon_loses_findings_and_does_not_crash(size, brief):
    dutch = ws.lexicons.dutch()
    results = reproduce_reading(seeds=1, lexicon=ws.Lexicon(dutch.words[:size], dutch.phonemes[:size]))
    assert "Nearly all training words are read correctly" in verdicts(results)
    assert results.findings.query("source == 'paper'").holds.isna().all()
    assert "Rare exception words" in results.notes[-1]
    assert 'sound="triples"' in " ".join(results.notes)
    assert "exceptions" not in draw_all(results)


def test_a_users_sheet_replaces_the_sets_that_it_covers():
    english = ws.lexicons.english()
    own = ws.reading.matched_sets(english, size=10, seed=5).query("contrast == 'exception'")
    sheet = pd.DataFrame(
        {
            "Word": [*own.word.str.upper(), "zorp"],
            "Condition": [*own.condition.replace({"control": "Regular"}), "exception"],
            "Frequency": [*own.band.str.title(), "Low"],
            "RT": [*np.where((own.condition == "exception") & (own.band == "low"), "630", "600"), "900"],
        }
    )
    sheet.attrs["name"] = "mine"
    materials = gather(
        english, named_sheets([sheet, pd.DataFrame({"rating": ["1"]}), pd.DataFrame({"word": ["cat"]})])
    )
    assert materials.words.query("contrast == 'exception'").word.tolist() == own.word.tolist()
    assert set(materials.words.query("contrast != 'exception'").source) == {BUILT}
    effects = materials.timed.groupby("band").people_ms.first().to_dict()
    assert effects == {"high": 0, "low": 30}
    assert "1 of mine" in materials.notes[-2]
    assert "Not used: sheet 2, sheet 3" in materials.notes[-1]


def test_the_published_sheets_are_understood(corpus, published_sheets):
    materials = gather(corpus, named_sheets(published_sheets))
    sizes = materials.words.query("source == 'taraban1987_words'").groupby(["condition", "band"]).size()
    assert sizes.drop("control").tolist() == [24] * 6
    effects = materials.timed.groupby(["sheet", "contrast", "band"]).people_ms.first()
    assert effects["taraban1987_words"].tolist() == [13, 32, 7, 10]
    assert len(effects) == 8
    assert BUILT not in set(materials.nonwords.source)


def test_a_sheet_of_consistent_and_inconsistent_words_is_used(reference, brief, monkeypatch):
    monkeypatch.setattr(design, "SIDE_SEEDS", 0)
    sheet = ws.read_items(reference / "reading" / "jared1997_words.csv")
    results = reproduce_reading(seeds=1, stimuli=[sheet])
    words = results.tables.rows("words", reader="standard", source="jared1997_words", band="low")
    errors = words.groupby("condition").phonological_error.mean()
    effect = finding(results, "Rare words of inconsistent spelling")
    assert effect.simulated == pytest.approx(errors["inconsistent"] - errors["control"])
    assert not any("Not used" in note for note in results.notes)


def test_a_lesion_and_an_alignment_are_drawn_as_their_tables_have_them():
    words = ws.lexicons.english()
    pool = ws.Pool(ws.ReadingModel(coding="window"), 2).fit(words, 2)
    table = pool.severity(words.take(np.arange(200)), "hidden", [0, 0.5])
    ax = plot_severity(table, new_figure().add_subplot())
    lines = dict(zip((text.get_text() for text in ax.get_legend().get_texts()), ax.containers, strict=True))
    means = table[table.word_type == "regular"].groupby("share").accuracy.mean()
    assert lines["regular"].lines[0].get_ydata().tolist() == pytest.approx((100 * means).tolist())
    letters = pool.alignment(["knee", "box"])
    ax = plot_alignment(letters, new_figure().add_subplot())
    assert [bar.get_height() for bar in ax.patches] == pytest.approx(
        letters.surprisal.to_numpy().reshape(2, -1).mean(0)
    )
    assert ax.get_xticklabels()[-1].get_text() == "x\nK\nS"


def test_silent_letters_are_sounded_in_their_place():
    rivals = gather(ws.lexicons.english(), {}).silent.set_index("word").rival
    assert rivals[["debt", "knee", "lamb", "half"]].tolist() == [
        "D EH B T",
        "K N IY",
        "L AE M B",
        "HH AE L F",
    ]
    assert "milk" not in rivals


def test_errors_are_sorted_by_what_was_said(reader):
    wrong = pd.DataFrame(
        {"word": "cat", "phonemes": ["K IY T", "K IY T", "K AE M"], "regularized": ["K AE T", None, "K AE M"]}
    )
    with pytest.warns(ws.errors.WordsimWarning, match="other phonemes"):
        sorted_errors = experiments.sort_errors(reader, wrong)
    assert sorted_errors.response.tolist() == ["K AE T"] * 3
    assert sorted_errors.kind.tolist() == ["regularisation", "other vowel", "consonant"]


@pytest.mark.release
def test_the_central_findings_hold_for_the_published_words(corpus, published_sheets, monkeypatch):
    monkeypatch.setattr(design, "SIDE_SEEDS", 0)
    monkeypatch.setattr(design, "LESION_SEEDS", 0)
    results = reproduce_reading(seeds=6, lexicon=corpus, stimuli=published_sheets)
    for words in (
        "Rare exception words are harder",
        "regularity interact",
        "Early in training",
        "large where people",
    ):
        assert finding(results, words).holds
    assert {"effect_sizes", "consistency", "naming_1"} <= set(draw_all(results))
