"""What the plots share: colours, axes, and how they are grouped into figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
# In inches: one panel fills a phone's width with its text still readable.
PANEL_SIZE = (4.6, 3.4)


@dataclass(frozen=True)
class Figure:
    """Panels under one caption. Each panel draws on the axes it is given, and its key names its files."""

    title: str
    caption: str
    panels: Mapping[str, Callable[[Axes], Axes]]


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


def plain(text: object) -> str:
    """Keep users' text from being read as TeX."""
    return str(text).replace("$", r"\$")
