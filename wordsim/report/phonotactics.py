"""Plots of the phonotactics study, and of a trained model's classes of phonemes."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from wordsim.errors import InputError
from wordsim.report.style import COLORS, MARKERS, Figure, plain, prepared
from wordsim.studies.findings import Results, mean_interval

# A model has one colour and one marker throughout.
MODELS = {"bigram": 7, "trigram": 6, "logistic": 0, "softmax": 1, "pool": 2}
RECIPES = ["uniform", "template", "recombined"]
Panel = Callable[[Axes], Axes]
BITS = "Bits a symbol on held-out words"


def plot_successors(activations: "pd.Series[float]", title: str = "", ax: Axes | None = None) -> Axes:
    """The twelve strongest of `model.successors(beginning)`."""
    ax = prepared(ax, "Next symbol", "Activation", title)
    strongest = activations.nlargest(12)
    ax.bar(range(len(strongest)), strongest, tick_label=list(map(plain, strongest.index)))
    return ax


def plot_thresholds(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Misses and false alarms against the threshold, from `ErrorCurve.at`, with or without a column model."""
    ax = prepared(ax, "Threshold", "Error (%)", "Misses (solid) and false alarms (dashed)")
    for name, rows in _by(table if "model" in table else table.assign(model="model"), "model"):
        means = 100 * rows.groupby("threshold")[["misses", "false_alarms"]].mean()
        color = COLORS[MODELS.get(name, 3)]
        ax.plot(means["misses"], color=color, label=plain(name), linewidth=1.2)
        ax.plot(means["false_alarms"], color=color, linestyle="--", linewidth=1.2)
    ax.set(xscale="log", ylim=(0, 20))
    return _legend(ax)


def plot_bits(scores: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each model's held-out bits, from `evaluate` or the study's scores. Lines join the models of a seed."""
    ax = prepared(ax, "", BITS, "Predicting new words")
    groups = _by(scores, "model")
    names = [name for name, _ in groups]
    if "seed" in scores:
        ax.plot(
            scores.pivot_table("bits", "model", "seed").loc[names].to_numpy(), color="0.85", linewidth=0.7
        )
    for place, (name, rows) in enumerate(groups):
        ax.plot([place] * len(rows), rows["bits"], linestyle="", **_look(name, place))
    ax.set_xticks(range(len(names)), map(plain, names))
    return ax


def plot_word_errors(scores: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Word against nonword for each recipe, from `evaluate` or the study's scores."""
    ax = prepared(ax, "Nonword recipe", "Equal-error rate (%)", "Words against nonwords")
    return _bars(ax, scores.melt("model", RECIPES, "recipe", "error").dropna(), "recipe", "error", 100)


def plot_distances(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    ax = prepared(ax, "Edit distance to the nearest word", "Equal-error rate (%)", "Template nonwords")
    return _bars(ax, table, "distance", "error", 100)


def plot_positions(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    ax = prepared(ax, "Place from the vowel", "Surprisal (bits)", "Position in the syllable")
    return _lines(ax, table, "place", "surprisal", "model")


def plot_effects(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    ax = prepared(ax, "", "Bits a symbol for one SD", "Each effect, the others controlled")
    ax.axhline(0, color="black", linewidth=0.6)
    return _bars(
        ax,
        table.assign(predictor=table["predictor"].str.replace("_", " ").replace("neighbors", "neighbours")),
        "predictor",
        "slope",
    )


def plot_search(trail: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The trail of `search_hidden_size`. Numbers are its steps, and the band is its last bounds."""
    ax = prepared(ax, "Hidden units", "Bits a symbol on validation words", "Doubling and halving")
    last = trail.iloc[-1]
    ax.axvspan(last["low"], last["high"], color="0.93")
    ax.plot(trail.set_index("hidden")["bits"].sort_index(), marker="o")
    for step, hidden, bits in trail[["step", "hidden", "bits"]].itertuples(index=False):
        ax.annotate(str(step), (hidden, bits), (0, 6), textcoords="offset points", ha="center")
    _log_ticks(ax, trail["hidden"])
    return _baselines(ax, {name: last[name] for name in ("bigram", "trigram") if name in trail})


def plot_phoneme_classes(states: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A tree of `model.symbol_states()`: symbols that leave the network in like states join early."""
    from scipy.cluster.hierarchy import dendrogram, linkage

    if len(states) < 2:
        raise InputError("a tree of classes needs at least two symbols")
    ax = prepared(ax, "", "Distance (Ward)", "Classes in the hidden layer")
    tree = dendrogram(linkage(states.to_numpy(float), "ward"), no_plot=True)
    for xs, ys, group in zip(tree["icoord"], tree["dcoord"], tree["color_list"], strict=True):
        ax.plot(xs, ys, color=COLORS[(int(group[1:]) - 1) % len(COLORS)], linewidth=1)
    # Every other label drops a line, so that a whole inventory stays readable.
    labels = [
        "\n" * (place % 2) + plain(states.index[leaf]) for place, leaf in enumerate(tree["leaves"] or ())
    ]
    ax.set_xticks(5 + 10 * np.arange(len(labels)), labels, fontsize=min(9, 360 / len(labels)))
    ax.set(xlim=(-5, 10 * len(labels)), ylim=(0, None))
    return ax


def plot_long_words(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    ax = prepared(ax, "Phonemes (2 or fewer to 12 or more)", BITS, "English words of any length")
    words = table.assign(length=table["length"].clip(2, 12))
    tidy = words.melt("length", [name for name in MODELS if name in table], "model", "bits")
    return _lines(ax, tidy, "length", "bits", "model")


def plot_ratings(table: pd.DataFrame, model: str = "pool", title: str = "", ax: Axes | None = None) -> Axes:
    """The column rating against the log probabilities in the column `model`."""
    r = table["rating"].corr(table[model])
    ax = prepared(ax, f"Log probability ({model})", "Rating", f"{title} (r = {r:.2f})".strip())
    ax.plot(table[model], table["rating"], linestyle="", alpha=0.7, **_look(model, 3))
    return ax


def figures(results: Results) -> list[Figure]:
    """The study's figures. A panel whose table is missing is left out."""
    tables = results.tables

    def panel(table: str, plot: Callable[..., Axes]) -> Panel | None:
        return (lambda ax: plot(tables[table], ax=ax)) if table in tables else None

    settings = dict(iter(tables["settings"].groupby("experiment"))) if "settings" in tables else {}
    sheets = tables["ratings"].groupby("sheet", sort=False) if "ratings" in tables else ()
    planned: list[tuple[str, str, Mapping[str, Panel | None]]] = [
        (
            "Predicting successors",
            "The paper's opening example, and errors over every beginning of a word in the lexicon when "
            "a successor is allowed above a threshold. Means over seeds.",
            {"example": panel("example", _example), "thresholds": panel("thresholds", plot_thresholds)},
        ),
        (
            "Networks against n-grams",
            "Held-out words, and strings that are not words. Lower is better. Bars show 95% intervals over "
            "seeds, and for English over words. The pool has fewer seeds than the others.",
            {
                "bits": panel("scores", plot_bits),
                "word_errors": panel("scores", plot_word_errors),
                "distances": panel("distances", plot_distances),
                "long_words": panel("long_words", plot_long_words),
            },
        ),
        (
            "What the network has learned",
            "Surprisal around the first vowel, regression slopes over trained words, and the first seed's "
            "phonemes clustered by the mean hidden state that follows them.",
            {
                "positions": panel("positions", plot_positions),
                "effects": panel("effects", plot_effects),
                "classes": panel("symbol_states", _classes),
            },
        ),
        (
            "The paper's advice on training",
            "Logistic networks in short runs, with 95% intervals over seeds. A setting at which learning "
            "collapses runs off the top.",
            {"search": panel("search", plot_search)}
            | {str(name): partial(_setting, rows, tables["scores"]) for name, rows in settings.items()},
        ),
        (
            "Ratings",
            "Each item's mean rating against its log probability. Neither model was fitted to the ratings.",
            {
                f"ratings_{number}_{model}": partial(plot_ratings, rows, model, str(sheet))
                for number, (sheet, rows) in enumerate(sheets, 1)
                for model in ("pool", "trigram")
            },
        ),
    ]
    return [
        Figure(title, caption, drawn)
        for title, caption, panels in planned
        if (drawn := {name: draw for name, draw in panels.items() if draw})
    ]


def _example(table: pd.DataFrame, ax: Axes) -> Axes:
    means = table.groupby("symbol")["activation"].mean()
    return plot_successors(means, "After /nɛt/, having learned net, nets, netwerk", ax)


def _classes(table: pd.DataFrame, ax: Axes) -> Axes:
    return plot_phoneme_classes(table.set_index("symbol"), ax)


def _setting(rows: pd.DataFrame, scores: pd.DataFrame, ax: Axes) -> Axes:
    """One experiment on training, beside the baselines of the same seeds."""
    decays = rows["rate_decay"].lt(1).map({True: "decaying rate", False: "constant rate"})
    codings = rows["features"].map({"none": "a unit a phoneme", "phonetic": "phonetic features"})
    layouts: dict[str, tuple[str, str, str, Any]] = {
        "features": ("Input coding", "hidden", "Hidden units", codings),
        "init_range": ("Initial weights", "init_range", "Initial range", "network"),
        "decay": ("Decay of the rate", "rate", "First rate", decays),
        "size_and_rate": (
            "Size and rate",
            "rate",
            "First rate",
            rows["hidden"].map("{} hidden units".format),
        ),
    }
    title, x, label, series = layouts[rows["experiment"].iloc[0]]
    ax = _lines(prepared(ax, label, BITS, title), rows.assign(series=series), x, "bits", "series")
    _log_ticks(ax, rows[x])
    ax.legend(frameon=False, fontsize="small", loc="upper center", bbox_to_anchor=(0.3, 0.88))
    same = scores[scores["seed"].isin(rows["seed"])].groupby("model")["bits"].mean()
    low, high = (
        min(same["trigram"], same["bigram"], rows["bits"].min()),
        max(same.max(), rows["bits"].median()),
    )
    ax.set_ylim(low - 0.05, high + 0.05)
    return _baselines(ax, {name: same[name] for name in ("bigram", "trigram")})


def _by(table: pd.DataFrame, column: str) -> list[tuple[str, pd.DataFrame]]:
    """The groups of rows, with the study's models first and in their order."""
    groups = {str(name): rows for name, rows in table.groupby(column, sort=False)}
    return [(name, groups[name]) for name in dict.fromkeys([*MODELS, *groups]) if name in groups]


def _look(name: str, place: int) -> dict[str, Any]:
    index = MODELS.get(name, place) % len(COLORS)
    return {"color": COLORS[index], "marker": MARKERS[index], "markersize": 4}


def _means(rows: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    intervals = {level: mean_interval(values) for level, values in rows.groupby(x)[y]}
    means = pd.DataFrame(intervals, ["mean", "low", "high"]).T
    return means.assign(margin=(means["high"] - means["mean"]).fillna(0))


def _lines(ax: Axes, table: pd.DataFrame, x: str, y: str, series: str) -> Axes:
    for place, (name, rows) in enumerate(_by(table, series)):
        means = _means(rows, x, y)
        ax.errorbar(
            means.index, means["mean"], means["margin"], label=name, linewidth=1.2, **_look(name, place)
        )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _legend(ax)


def _bars(ax: Axes, table: pd.DataFrame, x: str, y: str, scale: float = 1) -> Axes:
    levels, groups = table[x].unique(), _by(table, "model")
    for place, (name, rows) in enumerate(groups):
        means, width = scale * _means(rows, x, y).reindex(levels), 0.8 / len(groups)
        ax.bar(
            np.arange(len(levels)) - 0.4 + (place + 0.5) * width,
            means["mean"],
            width,
            yerr=means["margin"],
            color=_look(name, place)["color"],
            ecolor="0.4",
            label=plain(name),
        )
    ax.set_xticks(range(len(levels)), levels)
    return _legend(ax) if groups else ax


def _log_ticks(ax: Axes, values: "pd.Series[Any]") -> None:
    ax.set_xscale("log")
    ax.set_xticks(values.unique(), [f"{value:g}" for value in values.unique()])
    ax.minorticks_off()


def _baselines(ax: Axes, levels: dict[str, float]) -> Axes:
    for name, level in levels.items():
        ax.axhline(level, color=COLORS[MODELS[name]], linestyle=":")
        ax.annotate(name, (0, level), (4, 3), ("axes fraction", "data"), "offset points", fontsize="small")
    ax.margins(y=0.1)
    return ax


def _legend(ax: Axes) -> Axes:
    ax.legend(frameon=False, fontsize="small")
    return ax
