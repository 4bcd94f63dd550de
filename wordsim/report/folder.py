"""Writes a report: the page, and beside it the findings, the tables and each panel as SVG and PNG."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from wordsim._core.files import FilePath, atomic_write
from wordsim.errors import InputError
from wordsim.report.page import CHAPTERS, render_page
from wordsim.report.pictures import picture
from wordsim.studies.results import Results, all_findings
from wordsim.tables import write_table

PAGE, FINDINGS = "report.html", "findings.csv"
# Lists the tables and figures that a report wrote, so that the next one removes those and no others.
MANIFEST = ".wordsim-report"
STUDY = f"({'|'.join(CHAPTERS)})"
REPORT_FILE = re.compile(rf"tables/{STUDY}_[^/\\]+\.csv|figures/{STUDY}_[^/\\]+\.(svg|png)")


def existing_files(folder: FilePath) -> list[Path]:
    """List the files that a report written into this folder might replace or remove.

    Parameters
    ----------
    folder : str or Path

    Returns
    -------
    list of Path
        The page, findings.csv, and whatever in tables/ and figures/ is named as a study's files are.
    """
    root = Path(folder)
    return [root / name for name in (PAGE, FINDINGS, *_named_like_a_report(root)) if (root / name).is_file()]


def write_report(
    results: Results | Sequence[Results], folder: FilePath, *, command: str | None = None
) -> Path:
    """Write the page, the findings, the tables and the figures of some studies.

    What an earlier report wrote into the folder is removed. Files of your own stay, unless this report has
    one of the same name.

    Parameters
    ----------
    results : Results or list of Results
        What `wordsim.studies.reproduce` gives.
    folder : str or Path
    command : str, optional
        How the results were made, to be shown on the page.

    Returns
    -------
    Path
        The page, report.html.
    """
    studies, root = list(results) if isinstance(results, Iterable) else [results], Path(folder)
    if {type(study) for study in studies} != {Results} or len({study.study for study in studies}) < len(
        studies
    ):
        raise InputError("results must be what wordsim.studies.reproduce gives: at most one Results a paper")
    # All is drawn first, so that an error or Ctrl-C meanwhile leaves an earlier report whole.
    files, tables = _drawn(studies, command), {FINDINGS: all_findings(studies)}
    for study in studies:
        for name, table in study.tables.items():
            # A table may be named after a user's sheet.
            safe_name = re.sub(r"[^\w(). -]", "_", name)
            tables[f"tables/{study.study}_{safe_name}.csv"] = table
    earlier, names = _earlier_report(root), [*tables, *files]
    for name in ("tables", "figures"):
        (root / name).mkdir(parents=True, exist_ok=True)
    for name in earlier:
        (root / name).unlink()
    _write(root / MANIFEST, "\n".join(names).encode())
    for name, table in tables.items():
        write_table(table, root / name)
    for name, data in files.items():
        _write(root / name, data)
    return root / PAGE


def _drawn(studies: Sequence[Results], command: str | None) -> dict[str, bytes]:
    """The figures and, last, the page, by their names in the folder."""
    files, drawings = {}, {}
    for study in studies:
        for section in (section for chapter in CHAPTERS[study.study] for section in chapter.sections):
            svgs = drawings[study.study, section.topic] = dict[str, bytes]()
            for name, figure in (drawn for panel in section.panels for drawn in panel.drawn(study.tables)):
                svgs[name] = files[f"figures/{study.study}_{name}.svg"] = picture(figure, "svg")
                files[f"figures/{study.study}_{name}.png"] = picture(figure, "png")
    return files | {PAGE: render_page(studies, drawings, command).encode()}


def _named_like_a_report(root: Path) -> list[str]:
    names = (path.relative_to(root).as_posix() for path in sorted(root.glob("*/*")) if path.is_file())
    return list(filter(REPORT_FILE.fullmatch, names))


def _earlier_report(root: Path) -> list[str]:
    """The tables and figures that the last report wrote here."""
    names = _named_like_a_report(root)
    if (root / MANIFEST).is_file():
        listed = (root / MANIFEST).read_text("utf-8", "replace").splitlines()
        return [name for name in names if name in listed]
    if not ((root / FINDINGS).is_file() and (root / PAGE).is_file()):
        return []
    # The first release kept no list, but it wrote the findings first and the page last.
    first, last = ((root / name).stat().st_mtime_ns for name in (FINDINGS, PAGE))
    return [name for name in names if first <= (root / name).stat().st_mtime_ns <= last]


def _write(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)
