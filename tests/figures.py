"""What the tests of the three studies ask of every panel."""

import io

from matplotlib.figure import Figure

from wordsim import report
from wordsim.report.style import PANEL_SIZE


def draw_all(results):
    """Draws and saves every panel, and returns their names."""
    figures = getattr(report, results.study).figures(results)
    panels = [item for figure in figures for item in figure.panels.items()]
    for _, panel in panels:
        figure = Figure(figsize=PANEL_SIZE, layout="constrained")
        assert panel(figure.add_subplot()).has_data()
        figure.savefig(io.BytesIO(), format="svg")
    assert len(dict(panels)) == len(panels)
    return set(dict(panels))
