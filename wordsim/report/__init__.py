"""Figures and the HTML page, drawn from the results of studies."""

from wordsim.report import neighbors, phonotactics, reading
from wordsim.report.folder import existing_files, write_report
from wordsim.report.pictures import save_plot
from wordsim.report.plots import plot_comparison

__all__ = [
    "existing_files",
    "neighbors",
    "phonotactics",
    "plot_comparison",
    "reading",
    "save_plot",
    "write_report",
]
