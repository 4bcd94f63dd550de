"""Runs every example in the README and the manual."""

import re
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
RELEASED = "e08b36e"
RELEASED_PAGES = "command-line model-files neighbors phonotactics python reading sweeps your-data"


def run_examples(page, name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PYTHONPATH", str(Path(wordsim.__file__).parents[1]))
    namespace = {"__name__": "example"}
    for language, title, text in BLOCK.findall(page):
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, name, "exec"), namespace)
        elif language == "console":
            for line in re.findall(r"^\$ (.*)", text, re.MULTILINE):
                command = re.sub(r"(?:^|(?<=\| ))wordsim ", lambda _: f'"{sys.executable}" -m wordsim ', line)
                done = subprocess.run(command, shell=True, capture_output=True)
                assert done.returncode == 0, f"{line}\n{done.stderr.decode(errors='replace')}"


@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: page.name)
@pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")
def test_examples_run(page, tmp_path, monkeypatch):
    run_examples(page.read_text("utf-8"), page.name, tmp_path, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.release
@pytest.mark.parametrize("name", ["README.md", *(f"docs/{page}.md" for page in RELEASED_PAGES.split())])
@pytest.mark.filterwarnings("ignore::wordsim.errors.WordsimWarning")
def test_the_released_manuals_examples_still_run(name, tmp_path, monkeypatch):
    page = subprocess.run(["git", "show", f"{RELEASED}:{name}"], cwd=ROOT, capture_output=True)
    if page.returncode:
        pytest.skip("the released manual is in the git history, and this is no full clone")
    run_examples(page.stdout.decode(), name, tmp_path, monkeypatch)
