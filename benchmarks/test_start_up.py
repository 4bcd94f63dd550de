"""`wordsim --help` against a bare import of NumPy and Typer."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("wordsim", ["-m", "wordsim", "--help"]), ("bare import", ["-c", "import numpy, typer"])],
)
def test_start_up(benchmark, tool, arguments):
    benchmark.extra_info.update(job="start-up", tool=tool, units=1)
    done = benchmark.pedantic(
        subprocess.run, ([sys.executable, *arguments],), {"capture_output": True}, rounds=7
    )
    assert done.returncode == 0
