import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html import unescape

import pandas as pd
import pytest

import wordsim as ws
from tests.figures import troubles
from tests.models import small_lexicon
from wordsim.errors import InputError
from wordsim.report.pictures import new_figure
from wordsim.studies.results import Tables

HOSTILE = "<img src=x onerror=alert(1)> $x$"
# Loads the page in a frame of each width, and writes what the browser made of it into the title.
PROBE = """<iframe src="report.html" width="{width}" height="800" onload="
const page = this.contentDocument, images = [...page.images];
document.title = JSON.stringify({{
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    images: new Set(images.map(image => image.src)).size,
    broken: images.filter(image => !image.naturalWidth).length,
    fetched: this.contentWindow.performance.getEntriesByType('resource').length,
    rows: page.querySelectorAll('.findings tbody tr').length,
}})"></iframe>"""


@pytest.fixture(scope="module")
def results():
    words = ws.lexicons.english()
    (results,) = ws.studies.reproduce(
        "neighbors", seeds=1, lexicon=words.take(words.coded("letters").lengths == 4)
    )
    few = Tables({name: results.tables[name] for name in ("effects", "principle", "words")})
    return [replace(results, tables=few, lexicons=(HOSTILE,))]


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    return ws.report.write_report(
        results, tmp_path_factory.mktemp("report"), command="wordsim <reproduce>"
    ).parent


def test_the_page_has_every_finding_and_panel_and_needs_no_other_file(results, folder):
    page = (folder / "report.html").read_text("utf-8")
    assert all(claim in unescape(page) for claim in results[0].findings["finding"])
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^#].*?)"', page)} == {"data:"}
    drawings, pictures = (
        sorted(path.stem for path in folder.glob(f"figures/*.{kind}")) for kind in ("svg", "png")
    )
    assert drawings == pictures
    assert len(set(re.findall('<img .*src="(.*?)"', page))) == len(drawings) > 3


def test_the_findings_and_tables_lie_beside_the_page(results, folder):
    stored = pd.read_csv(folder / "findings.csv")
    assert stored["simulated"].tolist() == pytest.approx(
        results[0].findings["simulated"].tolist(), nan_ok=True
    )
    assert {path.stem for path in folder.glob("tables/*")} == {
        f"neighbors_{name}" for name in results[0].tables
    }


def test_users_text_stays_text(folder):
    page = (folder / "report.html").read_text("utf-8")
    for text in (HOSTILE, "wordsim <reproduce>"):
        assert text not in page
        assert text in unescape(page)


@pytest.mark.parametrize("listed", [True, False], ids=["this version's", "the first release's"])
def test_a_report_replaces_an_earlier_one_and_spares_the_users_files(results, folder, tmp_path, listed):
    root = shutil.copytree(folder, tmp_path / "report")
    earlier = {path for path in root.rglob("[!.]*") if path.is_file()}
    assert set(ws.report.existing_files(root)) == earlier
    if not listed:
        (root / ".wordsim-report").unlink()
    own = {root / name for name in ("notes.txt", "tables/mine.csv", "figures/neighbors_mine.png")}
    for path in own:
        path.write_text("mine")
        os.utime(path, (0, 0))
    smaller = replace(results[0], tables=Tables({"a/../b": results[0].tables["effects"]}))
    ws.report.write_report(smaller, root)
    new = {root / name for name in ("report.html", "findings.csv", "tables/neighbors_a_.._b.csv")}
    assert {path for path in root.rglob("[!.]*") if path.is_file()} == own | new
    assert all(path.read_text() == "mine" for path in own)


def test_a_comparison_is_drawn_with_its_baseline(tmp_path):
    english = ws.lexicons.english()
    items = english.to_frame().assign(
        rating=lambda table: table.word.str.len(), half=lambda table: (table.index % 2).astype(str)
    )
    table = ws.compare({"$a$": ws.NGramModel(2).fit(english)}, items, "rating", by="half")
    ax = ws.report.plot_comparison(table, new_figure().add_subplot())
    assert [bar.get_width() for bar in ax.patches] == pytest.approx((100 * table.r2).tolist())
    assert [label.get_text() for label in ax.get_yticklabels()][:2] == [r"0: \$a\$", "0: baseline"]
    ws.report.save_plot(ws.report.plot_comparison, table, tmp_path / "fit.PDF")
    assert (tmp_path / "fit.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(InputError, match="suffix"):
        ws.report.save_plot(ws.report.plot_comparison, table, tmp_path / "fit.csv")
    with pytest.raises(InputError, match="needs a table"):
        ws.report.plot_comparison(items)


def test_a_notebook_shows_the_settings_in_force_and_the_training():
    words = ws.Lexicon.from_frame(small_lexicon().to_frame(), name=HOSTILE)
    reader = ws.ReadingModel(coding="triples")
    assert "<th>hidden</th><td>200</td>" in reader._repr_html_()
    assert "not trained" in reader._repr_html_()
    shown = ws.Pool(reader, 2).fit(words, 3)._repr_html_()
    assert "<th>epochs</th><td>3</td>" in shown
    assert "<th>seed</th><td>1 2</td>" in shown
    assert "<img" not in shown


@pytest.fixture(scope="module")
def whole_report(tmp_path_factory):
    results = ws.studies.reproduce(seeds=2)
    assert not [note for study in results for note in troubles(study)]
    return ws.report.write_report(results, tmp_path_factory.mktemp("whole")).parent


@pytest.mark.release
@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_in_a_browser(whole_report, width, tmp_path):
    assert shutil.which("chromium"), "this check needs Chromium"
    probe = whole_report / "probe.html"
    probe.write_text(PROBE.format(width=width))
    flags = [
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        "--disable-background-networking",
    ]
    command = ["chromium", *flags, f"--user-data-dir={tmp_path}", "--dump-dom", probe.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert json.loads(re.search("<title>(.*?)</title>", dom)[1]) == {
        "overflow": 0,
        "images": len(list(whole_report.glob("figures/*.svg"))),
        "broken": 0,
        "fetched": 0,
        "rows": len(pd.read_csv(whole_report / "findings.csv")),
    }
