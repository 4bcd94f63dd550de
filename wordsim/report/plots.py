"""Plots for any tidy table: means with their 95% intervals, as lines or bars, and models against people."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from wordsim.errors import InputError, listing
from wordsim.report.style import (
    BLUE,
    GREY,
    MARKERS,
    PAPER_MARK,
    PEOPLE_MARK,
    plain,
    prepared,
    with_legend,
)
from wordsim.studies.findings import ANY, PERCENT, mean_of

Columns = str | Sequence[str]

# How an axis names a column. A column whose name starts with "percent" lies from 0 to 100.
LABELS = {
    "band": "Frequency",
    "bits": "Bits a symbol on held-out words",
    "d_prime": "d′",
    "distance": "Edit distance to the nearest word",
    "effect": "Error, less that of controls",
    "hidden": "Hidden units",
    "init_range": "Initial range",
    "log_error": "Error (log₁₀)",
    "percent_correct": "Correct (%)",
    "percent_corrected": "Read with the true vowel (%)",
    "percent_error": "Equal-error rate (%)",
    "percent_of_errors": "Errors (%)",
    "percent_wrong": "Words wrong (%)",
    "place": "Place from the vowel",
    "residual_cycles": "Cycles, relative to like words",
    "share": "Share lost",
    "slope": "Bits a symbol for one SD",
    "priming": "Cycles saved",
    "uniqueness": "Where it parts from all others (0: its last phoneme)",
    "zipf": "Frequency (log₁₀ per billion words)",
    "surprisal": "Surprisal (bits)",
}
# Columns of others' values, which are marked beside our bars.
MARKS = {"published": ("the paper", PAPER_MARK), "people": ("people", PEOPLE_MARK)}


def plot_lines(
    table: pd.DataFrame, x: str, y: str, title: str, series: Columns = (), *, ax: Axes | None
) -> Axes:
    """The mean of `y` at each `x`, with a line for each series."""
    ax, groups = prepared(ax, _label(x), _label(y), title), _groups(table, series)
    numeric = pd.api.types.is_numeric_dtype(table[x])
    levels = pd.Index(np.sort(table[x].unique()) if numeric else table[x].unique())
    places = levels.to_numpy() if numeric else np.arange(len(levels))
    lines = [
        ax.errorbar(places, *_means(rows, x, y, levels), marker=marker, markersize=4)
        for rows, marker in zip(groups.values(), cycle(MARKERS))
    ]
    if not numeric:
        ax.set_xticks(places, _ticks(levels))
        ax.margins(x=0.15)
    elif pd.api.types.is_integer_dtype(levels):
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return with_legend(ax, lines, list(groups)) if series else ax


def plot_bars(table: pd.DataFrame, x: str, y: str, title: str, series: Columns = (), *, ax: Axes) -> Axes:
    """The mean of `y` for each `x`, with a bar for each series, and the paper's and people's values."""
    prepared(ax, LABELS.get(x, ""), _label(y), title)
    groups, levels = _groups(table, series), pd.Index(table[x].unique())
    width, bars, marked = 0.7 / len(groups), [], {}
    for number, rows in enumerate(groups.values()):
        places = np.arange(len(levels)) - 0.35 + (number + 0.5) * width
        means, margins = _means(rows, x, y, levels)
        bars.append(ax.bar(places, means, width, yerr=margins, ecolor="0.3"))
        for column, (label, look) in MARKS.items():
            if column in rows and rows[column].notna().any():
                (marked[label],) = ax.plot(
                    places, rows.groupby(x, observed=True)[column].first().reindex(levels), **look
                )
    ax.set_xticks(range(len(levels)), _ticks(levels, min(11, 40 // len(levels))))
    ax.set_xlim(-0.7, len(levels) - 0.3)
    ax.axhline(0, color="black", linewidth=0.8)
    named = (dict(zip(groups, bars, strict=True)) if series else {"ours": bars[0]} if marked else {}) | marked
    # Room for the legend, above the bars.
    bottom, top = ax.get_ylim()
    ax.set_ylim(top=top + (top - bottom) * 0.11 * np.ceil(len(named) / 2))
    if y.startswith("percent"):
        ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= min(100, top)])
    return with_legend(ax, list(named.values()), list(named), ncols=2, loc="upper left")


def plot_comparison(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw how much of people's variance each model explains, beside the plain regression.

    Parameters
    ----------
    table : DataFrame
        What `wordsim.compare` gives.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
        A bar for each R², with the 95% interval that follows from that of r. Beside a model's bar stand
        its r, whose sign R² hides, and the points that it adds to the regression.
    """
    require(table, "predictor", "r", "low", "high", "r2", "added_r2")
    groups = table.iloc[:, : table.columns.tolist().index("predictor")]
    constant = groups.nunique() == 1
    ax = prepared(ax, "Variance explained (R², %)", "", ", ".join(groups.loc[:, constant].iloc[0].map(str)))
    names = table[[*groups.loc[:, ~constant], "predictor"]].astype(str).agg(": ".join, axis=1)
    is_baseline, places = table.predictor == "baseline", np.arange(len(table))
    ends = 100 * table[["low", "high"]] ** 2
    least, most = ends.min(axis=1).mask(table.low * table.high < 0, 0), ends.max(axis=1)
    ax.barh(places, 100 * table.r2, 0.6, color=np.where(is_baseline, GREY, BLUE).tolist())
    ax.hlines(places, least, most, "black")
    for place, end, r, added in zip(places, most.fillna(0), table.r, table.added_r2, strict=True):
        if not is_baseline.iloc[place] and pd.notna(r):
            text = f"r = {r:.2f}\nadds {100 * added:.1f}".replace("-", "−")
            ax.annotate(text, (end, place), (4, 0), textcoords="offset points", va="center", size="small")
    ax.set_yticks(places, _ticks(names, 22))
    ax.set(xlim=(0, 1.3 * max(most.fillna(0).max(), 1)), ylim=(len(table) - 0.5, -0.5))
    return ax


def require(table: pd.DataFrame, *columns: str) -> None:
    """Refuse a table that is empty or lacks one of these columns."""
    if not isinstance(table, pd.DataFrame) or table.empty or not set(columns) <= set(table.columns):
        raise InputError(f"this plot needs a table with rows and the columns {listing(map(repr, columns))}")


def _groups(table: pd.DataFrame, series: Columns) -> dict[str, pd.DataFrame]:
    keys = [series] if isinstance(series, str) else list(series)
    if not keys:
        return {"": table}
    return {
        ", ".join(map(str, names)): rows
        for names, rows in table.groupby(keys, sort=False, dropna=False, observed=True)
    }


def _label(column: str) -> str:
    return LABELS.get(column, column.replace("_", " ").capitalize())


def _means(rows: pd.DataFrame, x: str, y: str, levels: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """Means and their margins below and above, as findings have them: over seeds, or else over rows."""
    values = rows.groupby([x, "seed"], observed=True)[y].mean() if "seed" in rows else rows.set_index(x)[y]
    possible = PERCENT if y.startswith("percent") else ANY
    estimates = {
        level: mean_of(group, possible)[:3] for level, group in values.groupby(level=0, observed=True)
    }
    mean, low, high = pd.DataFrame(estimates).reindex(columns=levels).to_numpy()
    return mean, np.nan_to_num([mean - low, high - mean]).clip(0)


def _ticks(names: Iterable[object], width: int = 11) -> list[str]:
    return [plain(textwrap.fill(str(name), width, break_long_words=False)) for name in names]
