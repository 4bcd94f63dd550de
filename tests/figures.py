"""What the tests of the three studies share."""

import pandas as pd

from wordsim.report.page import CHAPTERS


def draw_all(results):
    """Draws every panel, and returns the figures by name."""
    sections = [section for chapter in CHAPTERS[results.study] for section in chapter.sections]
    assert set(results.findings.topic) <= {section.topic for section in sections}
    drawn = [item for section in sections for panel in section.panels for item in panel.drawn(results.tables)]
    assert [name for name, figure in drawn if not figure.axes[0].has_data()] == []
    assert len(dict(drawn)) == len(drawn)
    assert results.findings.finding.is_unique
    return dict(drawn)


def finding(results, words):
    """The one finding whose text has these words."""
    findings = results.findings
    (row,) = findings[findings.finding.str.contains(words, regex=False)].itertuples()
    return row


def sheet(name, table):
    """A table as if it had been read from a file of this name."""
    frame = pd.DataFrame(table)
    frame.attrs["name"] = name
    return frame


def troubles(results):
    """The notes on experiments that were left out or gave warnings."""
    return [note for note in results.notes if note.startswith(("Left out, ", "Warning from "))]
