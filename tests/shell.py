"""Runs commands in this process, in a folder of their own."""

import io
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest

import wordsim as ws
from tests.models import small_lexicon
from wordsim import cli

FILES = Path(__file__).parent / "lexicons" / "files"


class Outcome:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def table(self):
        assert self.status == 0, self.err
        return pd.read_csv(io.StringIO(self.out), keep_default_na=False, na_values=[""])


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line beside words.csv. FILES stands for the folder of sample files."""
    monkeypatch.chdir(tmp_path)
    ws.lexicons.write_table(small_lexicon().to_frame(), "words.csv")

    def run(line, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as exit:
            cli.main([part.replace("FILES", FILES.as_posix()) for part in shlex.split(line)])
        return Outcome(exit.value.code, *capsys.readouterr())

    return run
