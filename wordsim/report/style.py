"""The look that all plots share."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
BLUE, RED, GREEN, GREY = COLORS[0], COLORS[1], COLORS[2], COLORS[7]
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
# How the paper's values and people's are marked beside ours.
PAPER_MARK: dict[str, Any] = {"marker": "D", "color": "black", "mfc": "white", "linestyle": "", "zorder": 4}
PEOPLE_MARK: dict[str, Any] = {"marker": "*", "color": "black", "ms": 9, "linestyle": "", "zorder": 4}
# In inches: one panel fills a phone's width with its text still readable.
PANEL_SIZE = (4.6, 3.4)


def prepared(ax: Axes | None, xlabel: str = "", ylabel: str = "", title: str = "") -> Axes:
    """Return `ax`, or new axes, labelled and in the house style."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=PANEL_SIZE, layout="constrained").add_subplot()
    ax.set_prop_cycle(color=COLORS)
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_xlabel(plain(xlabel))
    ax.set_ylabel(plain(ylabel))
    ax.set_title(plain(title), fontsize="medium", loc="left")
    return ax


def with_legend(ax: Axes, handles: Sequence[Any] = (), labels: Sequence[object] = (), **options: Any) -> Axes:
    """Add a legend of these handles and of whatever has a label.

    Users' names come as `labels`, since matplotlib leaves out a label that starts with an underscore.
    """
    others, their_labels = ax.get_legend_handles_labels()
    if handles or others:
        ax.legend(
            [*handles, *others],
            [*map(plain, labels), *their_labels],
            frameon=False,
            fontsize="small",
            **options,
        )
    return ax


def with_second_axis(ax: Axes, side: Literal["top", "right"], scale: float, label: str) -> None:
    """Add an axis on which one unit of the main axis reads as `scale`."""
    add = ax.secondary_xaxis if side == "top" else ax.secondary_yaxis
    second = add(side, functions=(lambda x: np.multiply(x, scale), lambda x: np.divide(x, scale)))  # type: ignore[arg-type]
    (second.xaxis if side == "top" else second.yaxis).set_label_text(label)


def plain(text: object) -> str:
    """Keep users' text from being read as TeX."""
    return str(text).replace("$", r"\$")
