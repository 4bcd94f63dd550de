import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import typer

import wordsim as ws
from tests.models import same_weights, small_lexicon
from tests.shell import FILES
from tests.test_interrupts import ctrl_c_at
from wordsim import cli
from wordsim._kernels import isa

COMMANDS = sorted(typer.main.get_command(cli.app).commands)
SMALL = "--set hidden=7 --epochs 3"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_an_example(run, command):
    assert re.search(rf"Example:\s+wordsim {command}", run(f"{command} --help").out)


def test_help_loads_no_heavy_library():
    code = "import sys, wordsim.cli; print(*{'numpy', 'pandas', 'scipy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_info_names_the_instruction_set_and_describes_a_model(run):
    assert f"instruction set,{isa.name()}" in run("info").out
    run(f"train phonotactics words.csv --out m.npz --seeds 2 {SMALL}")
    facts = run("info m.npz").table.set_index("name")["value"]
    assert facts[["kind", "hidden", "seed", "epochs"]].tolist() == ["pool", "7", "1 2", "3"]


@pytest.mark.parametrize(
    ("kind", "make"), [("reading", "ReadingModel"), ("phonotactics", "PhonotacticModel")]
)
def test_train_and_score_give_what_python_gives(run, kind, make):
    run(f"train {kind} words.csv --out m.npz --seed 4 {SMALL}")
    model = getattr(ws, make)(hidden=7, seed=4).fit(ws.read_lexicon("words.csv"), 3)
    assert same_weights(ws.load("m.npz"), model)
    expected = model.score(ws.read_items("words.csv")).select_dtypes("float").reset_index(drop=True)
    pd.testing.assert_frame_equal(run("score m.npz words.csv").table[expected.columns], expected)


@pytest.mark.parametrize("name", ["excel_german.csv", "thousands.csv"])
def test_untidy_files_give_the_clean_result_in_every_command(run, name):
    def results(file):
        run(f"train reading FILES/{file} --out m.npz --force {SMALL}")
        return [
            run(f"lexicon FILES/{file}").out,
            run(f"recognize --lexicon FILES/{file}").out,
            run(f"recognize --lexicon words.csv --items FILES/{file}").table["cycles"].to_csv(),
            run(f"score m.npz FILES/{file}").table["phonological_error"].tolist(),
            run(f"pronounce m.npz --items FILES/{file} --prefix read_").table["read_phonemes"].tolist(),
        ]

    assert results(name) == results("clean.csv")


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("cmudict_new.dict", 6),
        ("cmudict_old.txt", 4),
        ("wikipron.tsv", 4),
        ("ipa_unspaced.csv", 3),
        ("celex_epw.cd", 3),
        ("uci.csv", 3),
        ("word_list.txt", 3),
        ("lexique_latin1.txt --encoding latin-1", 3),
        ("clean.csv --frequencies FILES/subtlex.txt", 6),
    ],
)
def test_lexicon_reads_each_kind_of_file(run, arguments, rows):
    assert len(run(f"lexicon FILES/{arguments}").table) == rows


def test_standard_input_and_workbooks(run):
    run(f"train reading words.csv --out m.npz {SMALL}")
    piped = run("score m.npz -", (FILES / "hostile_labels.csv").read_bytes()).table
    assert piped["condition"].tolist() == ["'=1+1", "<b>bold</b>", "$x^$"]
    for name in ("out.xlsx", "out.csv", "out.csv.gz"):
        run(f"score m.npz FILES/hostile_labels.csv --out {name}")
        assert ws.read_items(name)["condition"].tolist() == ["=1+1", "<b>bold</b>", "$x^$"]


def test_pronounce_generate_and_recognize(run):
    words = ws.read_lexicon("words.csv")
    run(f"train reading words.csv --out r.npz {SMALL}")
    assert run("pronounce r.npz mave bint --best 2").table["phonemes"].tolist() == list(
        ws.load("r.npz").pronounce(["mave", "bint"], 2)["phonemes"]
    )
    run(f"train phonotactics words.csv --out p.npz --seeds 2 {SMALL}")
    expected = ws.load("p.npz").averaged().generate(5, seed=3, min_length=4)
    assert run("generate p.npz -n 5 --seed 3 --min-length 4").table["phonemes"].tolist() == list(
        expected["phonemes"]
    )
    assert run(f"recognize {words.words[3]} --lexicon words.csv").table["response"].tolist() == [
        words.words[3]
    ]


@pytest.mark.parametrize("pool", ["", "--seeds 3"])
@pytest.mark.parametrize("number", cli.signals.STOPS)
def test_a_signal_to_stop_saves_what_resume_finishes(run, monkeypatch, pool, number):
    command = f"train phonotactics words.csv --set hidden=7 --set output=logistic --epochs 300 {pool} --out"
    with ctrl_c_at(monkeypatch, 50, number):
        stopped = run(f"{command} m.npz")
    assert stopped.status == 128 + number
    assert "--resume" in stopped.err
    assert "300" not in run("info m.npz").table.set_index("name")["value"]["epochs"]
    run("train phonotactics --out m.npz --resume")
    run(f"{command} whole.npz")
    assert run("score m.npz words.csv").table.equals(run("score whole.npz words.csv").table)


def test_resume_compares_the_settings_in_force(run):
    run(f"train reading words.csv --out m.npz {SMALL}")
    assert run("train reading words.csv --out m.npz --resume --set rate=0.05 --seed 1 --epochs 4").status == 0
    assert ws.load("m.npz").epochs_ == 4


def test_info_is_utf8_and_safe_whatever_the_pipe(tmp_path):
    words = ws.Lexicon.from_frame(small_lexicon().to_frame(), name="słowa")
    ws.NGramModel().fit(words).save(tmp_path / "m.npz")
    command = [sys.executable, "-m", "wordsim", "info", tmp_path / "m.npz"]
    done = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "słowa" in done.stdout.decode()


@pytest.mark.parametrize(
    "line",
    [
        "train reading words.csv --out words.csv",
        "train reading english --frequencies words.csv --out ./words.csv",
        "train phonotactics --set features=words.csv --out words.csv",
        "score m.npz words.csv --out words.csv",
        "score m.npz english --pronunciations words.csv --out words.csv",
        "pronounce m.npz --items words.csv --out words.csv",
        "generate m.npz --exclude words.csv --out words.csv",
        "recognize cat --lexicon words.csv --out words.csv",
        "lexicon words.csv --out words.csv",
        "lesion m.npz hidden 0.1 --out m.npz",
        "compare m.npz --data words.csv --measure frequency --out words.csv",
        "run m.npz partial_fit --out m.npz",
        "sweep s.toml --out .",
        "reproduce reading --stimuli findings.csv --out .",
    ],
)
def test_no_command_replaces_its_input_even_by_force(run, line):
    run(f"train reading words.csv --out m.npz {SMALL}")
    Path("s.toml").write_text('model = "ngram"\nlexicon = "words.csv"\nitems = "results.csv"\n')
    for name in ("results.csv", "findings.csv"):
        Path(name).write_bytes(Path("words.csv").read_bytes())
    before = {path: path.read_bytes() for path in Path().iterdir()}
    outcome = run(f"{line} --force")
    assert outcome.status == 2
    assert "one of this command's inputs" in outcome.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")
def test_lesion_and_compare_give_what_python_gives(run):
    run(f"train reading words.csv --out m.npz --seeds 2 {SMALL}")
    run("train neighbors words.csv --out network.npz")
    assert run("lesion m.npz hidden 0.3 --seed 2 --out patient.npz").status == 0
    assert all(map(same_weights, ws.load("patient.npz"), ws.load("m.npz").lesion("hidden", 0.3, seed=2)))
    models = {name: ws.load(f"{name}.npz") for name in ("patient", "network")}
    expected = ws.compare(models, ws.read_items("words.csv"), "frequency")
    table = run("compare patient.npz network.npz --data words.csv --measure frequency").table
    pd.testing.assert_frame_equal(table.iloc[:, :8], expected.iloc[:, :8])


@pytest.mark.parametrize(
    "line", ["score m.npz", "pronounce m.npz --items", "recognize --lexicon words.csv --items"]
)
def test_a_command_says_which_column_it_used(run, line):
    run(f"train reading words.csv --out m.npz {SMALL}")
    Path("sheet.csv").write_text("Stimulus,condition\nace,a\n")
    assert "'Stimulus'" in run(f"{line} sheet.csv").err


def test_sweep_resumes_but_keeps_an_edited_table(run):
    Path("s.toml").write_text(
        'model = "phonotactics"\nlexicon = "words.csv"\nitems = "words.csv"\nepochs = 1\n'
    )
    first = run("sweep s.toml --out out")
    assert run("sweep s.toml --out out").table.equals(first.table)
    assert Path("out/results.csv").read_text() == first.out
    Path("out/results.csv").write_text("my notes")
    assert "--force" in run("sweep s.toml --out out").err
    assert Path("out/results.csv").read_text() == "my notes"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train reading words.csv --out m.npz", "m.npz exists.*--force"),
        ("score m.npz words.csv --out words.csv", "words.csv exists"),
        ("train reading words.csv --out nowhere/m.npz", "no folder nowhere"),
        ("train reading missing.csv --out n.npz", "missing.csv"),
        ("train reading FILES/bad_frequency.csv --out n.npz", "bad_frequency.csv.*3.*4"),
        ("train reading dutch --out n.npz --set coding=triples", "triples"),
        ("train reading --out n.npz --set hiden=3", "no parameter hiden"),
        ("train reading --out n.npz --set hidden=many", "hidden must be"),
        ("train reading --out n.npz --set hidden", "NAME=VALUE"),
        ("train reading --out n.npz --seed 1 --seeds 2", "not both"),
        ("train reading --out m.npz --resume --set hidden=8", "hidden=7"),
        ("train reading english --out m.npz --resume", "another lexicon"),
        ("train reading --out m.npz --resume --seed 2", "seed=1"),
        ("train reading --out m.npz --resume --seeds 2", "seed=1"),
        ("train reading --out m.npz --resume --scale zipf", "--scale would say how to read a lexicon"),
        ("train reading english --out n.npz --seeds 2000", "past a pool's limit"),
        ("train ngram words.csv --out n.npz --epochs 2", "does not learn over epochs"),
        ("run m.npz score ace --with colour=red", "colour.*It takes items"),
        ("run m.npz lesion --with layer=hidden", "--out"),
        ("recognize --lexicon words.csv --items FILES/lexique_latin1.txt", "--items-option encoding="),
        ("train phonotactics --out m.npz --resume", "kind 'reading'"),
        ("lexicon FILES/lexique_latin1.txt", "line 2.*--encoding"),
        ("score words.csv words.csv", "not a wordsim model file"),
        ("score m.npz words.csv --average", "needs a pool"),
        ("generate m.npz", "cannot generate"),
        ("pronounce m.npz", "give either words"),
        ("pronounce m.npz caf3", "'3'"),
        ("recognize cat --lexicon words.csv --set nois=1", "nois"),
    ],
)
def test_bad_input_is_one_message_and_status_2(run, line, message):
    run(f"train reading words.csv --out m.npz {SMALL}")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    outcome = run(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert re.match(f"Error: .*{message}", outcome.err.splitlines()[-1])
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_every_option_for_reading_is_a_flag():
    assert set(cli.arguments.ITEM_OPTIONS) == set(ws.lexicons.ITEM_OPTIONS)
    assert {*cli.arguments.LEXICON_OPTIONS, "name"} == set(ws.lexicons.LEXICON_OPTIONS)


def test_decisions_priming_and_matched_pseudowords_give_what_python_gives(run):
    words = ws.read_lexicon("words.csv")
    Path("pairs.csv").write_text("word,prime\nbank,bonk\nblick,bank\n")
    pairs = ws.read_items("pairs.csv")
    table = run(
        "recognize --lexicon words.csv --items pairs.csv --decide --prime prime --prime-cycles 4"
    ).table
    expected = ws.LexicalNetwork(words).decide(pairs, prime="prime", prime_cycles=4)
    assert table["is_word"].tolist() == [True, False]
    assert table["cycles"].tolist() == pytest.approx(expected["cycles"].tolist())

    run("train ngram words.csv --out n.npz --set form=letters --set order=2")
    expected = ws.load("n.npz").generate_like(pairs, 2, seed=3)
    assert run("generate n.npz --like pairs.csv -n 2 --seed 3").table["pseudoword"].tolist() == list(
        expected["pseudoword"]
    )


def test_a_baseline_is_trained_and_judged_from_the_shell(run):
    run("train ngram english --out a.npz --set smoothing=kneser-ney")
    run("train ngram english --out b.npz --set order=1")
    bits = run("evaluate a.npz b.npz --data words.csv").table["bits"]
    assert bits.tolist() == pytest.approx([ws.load(f"{name}.npz").loss(small_lexicon()) for name in "ab"])


def test_train_says_how_well_a_reader_reads(run):
    assert re.search(
        r"reads \d+\.\d% of its \d+ words right", run(f"train reading words.csv --out m.npz {SMALL}").err
    )


def test_plots_are_drawn_from_the_shell(run):
    run(f"train reading words.csv --out m.npz {SMALL}")
    assert run("lesion m.npz hidden 0.4 --plot lesion.svg").table["share"].max() == 0.4
    run("compare m.npz --data words.csv --measure frequency --plot fit.svg")
    assert all(b"<svg" in Path(name).read_bytes() for name in ("lesion.svg", "fit.svg"))


def test_a_stimulus_list_is_measured_against_a_lexicon(run):
    Path("stimuli.csv").write_text("word\nmave\nmint\n")
    expected = ws.lexicons.coltheart_n(["mave", "mint"], ws.lexicons.english().words)
    assert run("lexicon stimuli.csv --against english").table["coltheart_n"].tolist() == list(expected)
