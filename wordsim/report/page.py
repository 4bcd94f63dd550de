"""The report as one page that needs no other file."""

import platform
from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from wordsim._core.version import VERSION
from wordsim._kernels import isa
from wordsim.report import neighbors, phonotactics, reading
from wordsim.report.layout import Chapter
from wordsim.studies.findings import SIZE_TOLERANCE, count_findings, scoreboard
from wordsim.studies.results import Results, all_findings

CHAPTERS = {
    "reading": reading.CHAPTERS,
    "phonotactics": phonotactics.CHAPTERS,
    "neighbors": neighbors.CHAPTERS,
}
CITATIONS = {
    "reading": reading.CITATION,
    "phonotactics": phonotactics.CITATION,
    "neighbors": neighbors.CITATION,
}

# By study and topic, the SVG of each panel under its name.
Drawings = Mapping[tuple[str, str], Mapping[str, bytes]]


def render_page(studies: Sequence[Results], drawings: Drawings, command: str | None) -> str:
    """The page's HTML."""
    templates = Environment(
        loader=PackageLoader("wordsim.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    chapters = [
        _chapter(chapter, results, drawings) for results in studies for chapter in CHAPTERS[results.study]
    ]
    findings = all_findings(studies)
    libraries = {name: version(name) for name in ("numpy", "scipy", "pandas", "matplotlib", "wordfreq")}
    return templates.get_template("report.html").render(
        chapters=[chapter for chapter in chapters if chapter["sections"]],
        counts=_counts(findings),
        sizes=findings["size"].value_counts().to_dict(),
        tolerance=SIZE_TOLERANCE,
        studies=studies,
        citations=CITATIONS,
        command=command,
        versions={"wordsim": VERSION, "Python": platform.python_version(), **libraries},
        instruction_set=isa.name(),
    )


def _chapter(chapter: Chapter, results: Results, drawings: Drawings) -> dict[str, Any]:
    findings, sections, pictures = results.findings, [], dict[str, str]()
    for section in chapter.sections:
        own = {name: b64encode(svg).decode() for name, svg in drawings[results.study, section.topic].items()}
        rows = scoreboard(findings[findings.topic == section.topic])
        if own or rows:
            sections.append(
                {"title": section.title, "caption": section.caption, "pictures": own, "rows": rows}
            )
        pictures |= own
    return {
        "title": chapter.title,
        "summary": chapter.summary,
        "picture": pictures.get(chapter.picture),
        "counts": _counts(findings[findings.topic.isin([section.topic for section in chapter.sections])]),
        "sections": sections,
    }


def _counts(findings: pd.DataFrame) -> dict[Any, Any]:
    counts = count_findings(findings)
    return counts[counts.any(axis=1)].to_dict("index")
