"""A figure as the bytes of a picture, or as a file."""

import io
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wordsim._core import checks
from wordsim._core.files import FilePath, atomic_write
from wordsim.report.style import PANEL_SIZE

# Without their dates, the same figure gives the same file.
METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def picture(figure: Figure, kind: str) -> bytes:
    """The figure as "png", "svg" or "pdf"."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=200, metadata=METADATA[kind])
    return buffer.getvalue()


def picture_format(path: FilePath) -> str:
    """The kind of picture that a file's name asks for."""
    return checks.choice("a figure's suffix", Path(path).suffix.lower(), [f".{kind}" for kind in METADATA])[
        1:
    ]


def new_figure() -> Figure:
    """A figure of one panel, which needs no window and is unknown to pyplot."""
    return Figure(figsize=PANEL_SIZE, layout="constrained")


def save_plot(plot: Callable[..., Axes], table: pd.DataFrame, path: FilePath) -> None:
    """Draw a table and save the picture. An older file is replaced only once the new one is whole.

    Parameters
    ----------
    plot : function
        Any of the `plot_…` functions.
    table : DataFrame
        What that function takes.
    path : str or Path
        It ends in .png, .svg or .pdf.
    """
    kind, figure = picture_format(path), new_figure()
    plot(table, ax=figure.add_subplot())
    with atomic_write(path) as file:
        file.write(picture(figure, kind))
