"""Draws docs/figures: the README's learning curves, and the ratios in the table of docs/performance.md."""

import re
from pathlib import Path

import matplotlib
import numpy as np

import wordsim as ws
from wordsim.report.reading import PAPERS_READER
from wordsim.report.style import COLORS, prepared

DOCS = Path(__file__).parents[1] / "docs"


def learning():
    (results,) = ws.studies.reproduce("reading")
    panels = (panel for section in PAPERS_READER.sections for panel in section.panels)
    ((_, figure),) = next(panel for panel in panels if panel.name == "learning").drawn(results.tables)
    return figure.axes[0]


def speed():
    page = (DOCS / "performance.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+?) \|.* (\S+)× \| (\S+)× \|$", page, re.MULTILINE)
    jobs, *columns = zip(*rows, strict=True)
    (ratios, targets), places = np.array(columns, float), np.arange(len(jobs))
    ax = prepared(None, "times as fast as the fastest peer")
    ax.figure.set_size_inches(7, 5.4)
    bars = ax.barh(places, ratios - 1, 0.7, left=1, color=COLORS[0])
    ax.bar_label(bars, ratios, label_type="center", color="white", size="x-small")
    ax.vlines(targets, places - 0.45, places + 0.45, "black", label="target")
    ax.set_xscale("log")
    ax.set_xticks([1, 2, 5, 10, 20, 40], ["1×", "2×", "5×", "10×", "20×", "40×"])
    ax.set_yticks(places, jobs)
    ax.invert_yaxis()
    ax.legend(frameon=False)
    return ax


if __name__ == "__main__":
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "wordsim"})
    for draw in (speed, learning):
        draw().figure.savefig(DOCS / "figures" / f"{draw.__name__}.svg", metadata={"Date": None})
