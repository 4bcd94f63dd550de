"""Figures and the HTML page, drawn from the results of studies."""

from wordsim.report import neighbors, phonotactics, reading
from wordsim.report.folder import write_report

__all__ = ["neighbors", "phonotactics", "reading", "write_report"]
