"""Plots of phonotactic models, and the panels of their study."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wordsim.errors import InputError
from wordsim.phonotactics import baselines
from wordsim.report.layout import Chapter, Panel, Section
from wordsim.report.plots import plot_bars, plot_lines, require
from wordsim.report.style import BLUE, COLORS, GREY, PAPER_MARK, plain, prepared, with_legend
from wordsim.studies.phonotactics.claims import NETWORKS, PUBLISHED_ERROR, PUBLISHED_THRESHOLD, best_baseline
from wordsim.studies.phonotactics.experiments import PAPER, POOL

__all__ = ["plot_bits", "plot_phoneme_classes", "plot_search", "plot_successors", "plot_thresholds"]

CITATION = "Stoianov, I., & Nerbonne, J. Their study of Dutch phonotactics in simple recurrent networks."


def plot_successors(activations: "pd.Series[float]", ax: Axes | None = None) -> Axes:
    """Draw the twelve strongest successors of a word's beginning.

    Parameters
    ----------
    activations : Series
        What a model's `successors` gives.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    ax = prepared(ax, "Next symbol", "Activation")
    strongest = activations.nlargest(12)
    ax.bar(range(len(strongest)), strongest, tick_label=list(map(plain, strongest.index)))
    return ax


def plot_thresholds(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw misses and false alarms against the threshold.

    Parameters
    ----------
    table : DataFrame
        What `ErrorCurve.at` gives.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    require(table, "threshold", "misses", "false_alarms")
    ax = prepared(ax, "Threshold", "Error (%)")
    means = 100 * table.groupby("threshold")[["misses", "false_alarms"]].mean()
    ax.plot(means.misses, label="misses")
    ax.plot(means.false_alarms, "--", label="false alarms")
    ax.set(xscale="log", ylim=(0, 20))
    return with_legend(ax)


def plot_bits(scores: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the models in order of their bits on held-out words, with a mark for each row.

    Parameters
    ----------
    scores : DataFrame
        What `evaluate` gives.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    require(scores, "model", "bits")
    ax = prepared(ax, "Bits a symbol (fewer is better)", "", "Predicting new words")
    order = scores.groupby("model").bits.mean().sort_values(ascending=False).index
    colors = np.where(scores.model.isin(list(baselines())), GREY, BLUE)
    ax.scatter(scores.bits, order.get_indexer(pd.Index(scores.model)), 18, colors, alpha=0.7)
    ax.set_yticks(range(len(order)), map(plain, order))
    return ax


def plot_search(trail: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a search for a hidden size. Numbers are its steps, and the band is its last bounds.

    Parameters
    ----------
    trail : DataFrame
        The `trail` of `wordsim.studies.search_hidden_size`.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    require(trail, "step", "hidden", "bits", "low", "high")
    ax = prepared(ax, "Hidden units", "Bits a symbol on validation words", "Doubling and halving")
    ax.axvspan(trail.low.iloc[-1], trail.high.iloc[-1], color="0.93")
    ax.plot(trail.set_index("hidden").bits.sort_index(), marker="o")
    for step, hidden, bits in trail[["step", "hidden", "bits"]].itertuples(index=False):
        ax.annotate(str(step), (hidden, bits), (0, 6), textcoords="offset points", ha="center")
    ax.margins(y=0.1)
    return _with_log_ticks(ax, trail.hidden)


def plot_phoneme_classes(states: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a tree in which symbols that leave the network in like states join early.

    Parameters
    ----------
    states : DataFrame
        What a network's `symbol_states` gives.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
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


def _example(table: pd.DataFrame, ax: Axes) -> Axes:
    ax = plot_successors(table.groupby("symbol").activation.mean(), ax)
    ax.set_title("After /nɛt/, having learned net, nets, netwerk", fontsize="medium", loc="left")
    return ax


def _thresholds(table: pd.DataFrame, ax: Axes) -> Axes:
    plot_thresholds(table, ax).plot(PUBLISHED_THRESHOLD, PUBLISHED_ERROR, label="the paper", **PAPER_MARK)
    return with_legend(ax)


def _classes(table: pd.DataFrame, ax: Axes) -> Axes:
    return plot_phoneme_classes(table.set_index("symbol").drop(columns="seed"), ax)


def _search(trail: pd.DataFrame, ax: Axes) -> Axes:
    return _with_baseline(plot_search(trail, ax), trail.baseline_bits)


def _setting(rows: pd.DataFrame, x: str, title: str, *, ax: Axes) -> Axes:
    plot_lines(rows, x, "bits", title, "variant", ax=ax)
    # A setting at which learning collapses would flatten all the others.
    least = min(rows.bits.min(), rows.baseline_bits.min())
    ax.set_ylim(least - 0.1, min(rows.bits.max() + 0.3, least + 1.2))
    return _with_baseline(_with_log_ticks(ax, rows[x]), rows.baseline_bits)


def _word_errors(errors: pd.DataFrame, ax: Axes) -> Axes:
    best = [rows[rows.model == best_baseline(rows, "percent_error")] for _, rows in errors.groupby("recipe")]
    table = pd.concat(
        [errors[errors.model.isin(list(NETWORKS))], pd.concat(best).assign(model="best baseline")]
    )
    return plot_bars(table, "recipe", "percent_error", "Words against nonwords", "model", ax=ax)


def _long_words(words: pd.DataFrame, ax: Axes) -> Axes:
    shown = words[words.model.isin([*NETWORKS, best_baseline(words, "bits")])]
    table = shown.assign(phonemes=shown.length.clip(2, 12))
    return plot_lines(table, "phonemes", "bits", f"English words, {words.split.iloc[0]}", "model", ax=ax)


def _ratings(ratings: pd.DataFrame, ax: Axes) -> Axes:
    rows = ratings[ratings.model == POOL]
    prepared(ax, "The pool's log probability", "Rating", rows.sheet.iloc[0]).plot(
        rows.score, rows.rating, "o", ms=4
    )
    return ax


def _correlations(ratings: pd.DataFrame, ax: Axes) -> Axes:
    r = pd.Series(
        {model: rows.rating.corr(rows.score) for model, rows in ratings.groupby("model")}
    ).sort_values()
    prepared(ax, "Pearson's r with the ratings", "", ratings.sheet.iloc[0])
    bars = ax.barh(r.index, r, color=[BLUE if model == POOL else GREY for model in r.index])
    ax.bar_label(bars, fmt="%.3f", padding=2, size="small")
    ax.margins(x=0.2)
    return ax


def _with_log_ticks(ax: Axes, values: "pd.Series[float]") -> Axes:
    ax.set_xscale("log")
    ax.set_xticks(values.unique(), [f"{value:g}" for value in values.unique()])
    ax.minorticks_off()
    return ax


def _with_baseline(ax: Axes, bits: "pd.Series[float]") -> Axes:
    ax.axhline(bits.mean(), color="black", linestyle=":")
    ax.annotate(
        "best baseline", (0, bits.mean()), (4, 3), ("axes fraction", "data"), "offset points", size="small"
    )
    return ax


RECURRENT_NETWORK = Chapter(
    "Which sounds can follow which",
    "Stoianov and Nerbonne's recurrent network hears Dutch words one sound at a time, and learns to predict "
    "the next. That gives every string a score for how word-like it is. The picture sets their network, and "
    "wordsim's default, against baselines that simply count sequences of sounds.",
    "bits",
    Section(
        "successors",
        "Predicting successors",
        "The paper's opening example, and its network's errors over every beginning of a word when a "
        "successor is allowed above a threshold. The paper's mark is where its two curves crossed.",
        Panel("example", "example", _example),
        Panel("thresholds", "thresholds", _thresholds, model=PAPER),
    ),
    Section(
        "knowledge",
        "What the paper's network has learned",
        "Nonwords near and far from words, surprisal around the first vowel, regression slopes over "
        "trained words, and the first seed's phonemes clustered by the hidden state that follows them.",
        Panel("distances", "distances", plot_bars, "distance", "percent_error", "Nonwords", model=PAPER),
        Panel("positions", "positions", plot_lines, "place", "surprisal", "Position in the syllable"),
        Panel("effects", "effects", plot_bars, "predictor", "slope", "Each effect, the others controlled"),
        Panel("classes", "symbol_states", _classes),
    ),
    Section(
        "training",
        "The paper's advice on training",
        "Its network in short runs. A setting at which learning collapses runs off the top.",
        Panel("search", "search", _search),
        Panel("features", "settings", _setting, "hidden", "Input coding", experiment="features"),
        Panel("init_range", "settings", _setting, "init_range", "Initial weights", experiment="init_range"),
        Panel("decay", "settings", _setting, "rate", "Decay of the rate", experiment="decay"),
        Panel("size_and_rate", "settings", _setting, "rate", "Size and rate", experiment="size"),
    ),
    Section(
        "baselines",
        "Networks against baselines",
        "Held-out words, and strings that are not words. Lower is better, and each comparison is with the "
        "baseline that does best in it. For English, intervals are over words. The default network was "
        "chosen for its bits on held-out Dutch and on English families, among other languages, so those two "
        "comparisons are not counted.",
        Panel("bits", "scores", plot_bits),
        Panel("word_errors", "word_errors", _word_errors),
        Panel("long_words", "long_words", _long_words, each="split"),
    ),
    Section(
        "ratings",
        "Your ratings",
        "Each item's mean rating against a pool of default networks, and every baseline beside it. "
        "No model was fitted to the ratings.",
        Panel("ratings", "ratings", _ratings, each="sheet"),
        Panel("correlations", "ratings", _correlations, each="sheet"),
    ),
)
CHAPTERS = [RECURRENT_NETWORK]
