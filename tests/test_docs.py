"""Runs every example in the README and the manual."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import wordsim

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=\"(.+?)\")?\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXAMPLES = [
    page for page in PAGES if re.search(r"^```python|^\$ wordsim", page.read_text("utf-8"), re.MULTILINE)
]


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
@pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("PYTHONPATH", str(Path(wordsim.__file__).parents[1]))
    namespace = {"__name__": "example"}
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "console":
            for line in re.findall(r"^\$ (.*)", text, re.MULTILINE):
                command = re.sub(r"(^|\| )wordsim ", rf"\1{shlex.quote(sys.executable)} -m wordsim ", line)
                done = subprocess.run(command, shell=True, capture_output=True, text=True)
                assert done.returncode == 0, f"{line}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
