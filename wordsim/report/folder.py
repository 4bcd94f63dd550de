"""Writes a report: the page, and beside it the findings, the tables and each panel as SVG and PNG."""

import io
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from wordsim._core.files import FilePath, atomic_write
from wordsim.lexicons import write_table
from wordsim.report.page import render_page
from wordsim.report.style import PANEL_SIZE, Figure
from wordsim.studies.findings import Results, all_findings


def existing_files(folder: Path) -> list[Path]:
    """The files in `folder` that a report might replace."""
    patterns = ("report.html", "findings.csv", "tables/*.csv", "figures/*.svg", "figures/*.png")
    return [path for pattern in patterns for path in folder.glob(pattern)]


def write_report(
    results: Results | Sequence[Results], folder: FilePath, *, command: str | None = None
) -> Path:
    """Write the report on these studies into `folder`, and return the page's path."""
    studies, root = [results] if isinstance(results, Results) else list(results), Path(folder)
    for name in ("tables", "figures"):
        (root / name).mkdir(parents=True, exist_ok=True)
    write_table(all_findings(studies), root / "findings.csv")
    figures: dict[str, list[Figure]] = {}
    pictures = {}
    for result in studies:
        for name, table in result.tables.items():
            write_table(table, root / "tables" / f"{result.study}_{name}.csv")
        figures[result.study] = import_module(f"wordsim.report.{result.study}").figures(result)
        for figure in figures[result.study]:
            for name, draw in figure.panels.items():
                drawn = _drawn(draw)
                pictures[result.study, name] = drawn["svg"]
                for suffix, data in drawn.items():
                    _write(root / "figures" / f"{result.study}_{name}.{suffix}", data)
    _write(root / "report.html", render_page(studies, figures, pictures, command).encode())
    return root / "report.html"


def _drawn(draw: Callable[[Axes], Axes]) -> dict[str, bytes]:
    canvas = Canvas(figsize=PANEL_SIZE, layout="constrained")
    draw(canvas.add_subplot())
    # Laying out costs as much as drawing, so it is done once for both formats.
    canvas.get_layout_engine().execute(canvas)  # type: ignore[union-attr]
    canvas.set_layout_engine(None)
    files = {}
    for suffix in ("svg", "png"):
        buffer = io.BytesIO()
        canvas.savefig(buffer, format=suffix, dpi=200, metadata={"Date": None} if suffix == "svg" else None)
        files[suffix] = buffer.getvalue()
    return files


def _write(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)
