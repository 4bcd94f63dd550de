import io
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import typer

import wordsim as ws
from tests.models import same_weights, small_lexicon
from tests.test_interrupts import ctrl_c_at
from wordsim import cli
from wordsim._kernels import isa

FILES = Path(__file__).parent / "lexicons" / "files"
COMMANDS = sorted(typer.main.get_command(cli.app).commands)
SMALL = "--set hidden=7 --epochs 3"


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def table(self):
        assert self.status == 0, self.err
        return pd.read_csv(io.StringIO(self.out), keep_default_na=False, na_values=[""])


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ws.lexicons.write_table(small_lexicon().to_frame(), "words.csv")

    def run(line, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as exit:
            cli.main(shlex.split(line.replace("FILES", FILES.as_posix())))
        return Outcome(exit.value.code, *capsys.readouterr())

    return run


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
    assert piped["condition"].tolist() == ["=1+1", "<b>bold</b>", "$x^$"]
    for name in ("out.xlsx", "out.csv", "out.csv.gz"):
        run(f"score m.npz FILES/hostile_labels.csv --out {name}")
        assert ws.read_items(name)["condition"].tolist() == piped["condition"].tolist()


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
def test_ctrl_c_saves_what_resume_finishes(run, monkeypatch, pool):
    command = f"train phonotactics words.csv --set hidden=7 --epochs 300 {pool} --out"
    with ctrl_c_at(monkeypatch, 50):
        stopped = run(f"{command} m.npz")
    assert stopped.status == 130
    assert "--resume" in stopped.err
    assert "300" not in run("info m.npz").table.set_index("name")["value"]["epochs"]
    run("train phonotactics --out m.npz --resume")
    run(f"{command} whole.npz")
    assert run("score m.npz words.csv").table.equals(run("score whole.npz words.csv").table)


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
        ("train reading dutch --out n.npz", "triples"),
        ("train reading --out n.npz --set hiden=3", "no parameter hiden"),
        ("train reading --out n.npz --set hidden=many", "hidden must be"),
        ("train reading --out n.npz --set hidden", "NAME=VALUE"),
        ("train reading --out n.npz --seed 1 --seeds 2", "not both"),
        ("train reading --out m.npz --resume --set hidden=8", "hidden=7"),
        ("train reading english --out m.npz --resume", "another lexicon"),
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
