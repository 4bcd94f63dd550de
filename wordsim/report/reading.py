"""The figures of the reading study. Marks are means over seeds, with 95% intervals."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wordsim.report.style import COLORS, MARKERS, Figure, plain, prepared
from wordsim.studies.findings import Results, mean_interval
from wordsim.studies.reading.experiments import ERROR
from wordsim.studies.reading.readers import BROAD, SLOW, SMALL, STANDARD

ERROR_LABEL = "Phonological error"
BANDS = ("high", "low")


def plot_frequency_interaction(words: pd.DataFrame, title: str = "", ax: Axes | None = None) -> Axes:
    """Error by band of frequency, with a line for each condition."""
    ax = prepared(ax, "Frequency", ERROR_LABEL, title)
    _lines(ax, words.assign(x=words.band.map(BANDS.index)), "x", ERROR, words.condition)
    ax.set_xticks([0, 1], ["High", "Low"])
    ax.set_xlim(-0.3, 1.3)
    ax.legend(frameon=False, fontsize="small", loc="upper left")
    return ax


def plot_learning(
    learning: pd.DataFrame, by: str = "condition", title: str = "", ax: Axes | None = None
) -> Axes:
    """Error over epochs, with a line for each band and each value of `by`."""
    ax = prepared(ax, "Epoch", ERROR_LABEL, title)
    _lines(
        ax,
        learning,
        "epoch",
        ERROR,
        learning.band + " frequency, " + learning[by].replace("control", "regular"),
    )
    return ax


def plot_means(
    table: pd.DataFrame,
    by: str,
    value: str = ERROR,
    ylabel: str = ERROR_LABEL,
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """A bar for each value of `by`."""
    ax = prepared(ax, "", ylabel, title)
    names, means, margins = _summary(table, by, value)
    ax.bar(range(len(names)), means, 0.6, yerr=margins, color=COLORS[0], capsize=3)
    ax.set_xticks(range(len(names)), [plain(name) for name in names])
    return ax


def plot_effect_sizes(sizes: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The model's effects against people's."""
    ax = prepared(ax, "People's effect (ms)", "Model's effect (error)", "One mark for each timed contrast")
    _, people, _ = _summary(sizes, "effect", "people_ms")
    _, model, margins = _summary(sizes, "effect", "model")
    ax.errorbar(people, model, margins, fmt="o", capsize=2)
    return ax


def plot_priming(priming: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The change in TINT's error over trials on each prime."""
    ax = prepared(ax, "Trials on the prime", "Change in the error for TINT")
    start = priming.groupby(["seed", "prime"])[ERROR].transform("first")
    ax.axhline(0, color=COLORS[-1], linewidth=0.8)
    _lines(ax, priming.assign(change=priming[ERROR] - start), "trial", "change", priming.prime.str.upper())
    return ax


def plot_hidden_units(units: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The hidden units that each word turns on, in the first seed, ordered by the words that share them."""
    seed = units.seed.iloc[0]
    ax = prepared(ax, "Hidden units that are on for some word", "", f"Seed {seed}")
    own = units[units.seed == seed]
    grid = own.pivot(index="unit", columns="word", values="activation")[own.word.unique()].fillna(0)
    order = np.lexsort(grid.to_numpy().T[::-1] == 0)
    for row, word in enumerate(grid.columns):
        ax.bar(range(len(grid)), -0.8 * grid[word].to_numpy()[order], 0.8, row + 0.4)
    ax.set_yticks(range(grid.shape[1]), [plain(word).upper() for word in grid.columns])
    ax.invert_yaxis()
    return ax


def plot_lexical_decision(
    words: pd.DataFrame, nonwords: pd.DataFrame, decisions: pd.DataFrame, ax: Axes | None = None
) -> Axes:
    """The orthographic errors of words and nonwords, and the mean criterion for each list."""
    ax = prepared(ax, "Orthographic error", "Share of items")
    groups = {
        "regular and exception words": words.orthographic_error[words.contrast == "exception"],
        "strange words": words.orthographic_error[words.condition == "strange"],
        "nonwords": nonwords.orthographic_error,
    }
    bins = np.linspace(0, max(errors.quantile(0.99) for errors in groups.values() if len(errors)), 25)
    for name, errors in groups.items():
        if len(errors):
            ax.stairs(np.histogram(errors, bins)[0] / len(errors), bins, label=name, linewidth=1.8)
    for dashes, (listed, rows) in zip(("--", ":"), decisions.groupby("list", sort=False), strict=False):
        ax.axvline(
            rows.criterion.mean(), color="black", linestyle=dashes, linewidth=1, label=f"criterion {listed}"
        )
    ax.legend(frameon=False, fontsize="small")
    return ax


def plot_lesions(lesions: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Accuracy as hidden units are removed."""
    ax = prepared(ax, "Hidden units removed (%)", "Words correct (%)")
    names = lesions.band + " frequency, " + lesions.condition.replace("control", "regular")
    _lines(ax, lesions.assign(x=100 * lesions.share), "x", "percent_correct", names)
    return ax


def _summary(table: pd.DataFrame, by: str, value: str) -> tuple[list[object], list[float], list[float]]:
    """The values of `by` in their order, each one's mean over seeds, and its margin: NaN for one seed."""
    by_seed = table.groupby([by, "seed"], sort=False)[value].mean().groupby(level=0, sort=False)
    found = {name: mean_interval(values.to_numpy(float)) for name, values in by_seed}
    return (
        list(found),
        [mean for mean, _, _ in found.values()],
        [mean - low for mean, low, _ in found.values()],
    )


def _lines(ax: Axes, table: pd.DataFrame, x: str, value: str, names: "pd.Series[str]") -> None:
    for number, (name, rows) in enumerate(
        table.groupby(names.replace("control", "regular").to_numpy(), sort=False)
    ):
        places, means, margins = _summary(rows.sort_values(x), x, value)
        marker = MARKERS[number % len(MARKERS)]
        ax.errorbar(np.array(places), means, margins, marker=marker, markersize=4, label=plain(name))
    ax.legend(frameon=False, fontsize="small")


def figures(results: Results) -> list[Figure]:
    """Every figure for which the study had the materials."""

    def rows(name: str, readers: Sequence[str] = (STANDARD,), **wanted: Sequence[object]) -> pd.DataFrame:
        table = results.tables.get(name, pd.DataFrame({"reader": []}))
        for column, values in {"reader": readers, **wanted}.items():
            table = table[table[column].isin(values)] if len(table) else table
        return table

    panels: dict[str, Callable[[Axes], Axes]] = {}

    def add(name: str, plot: Callable[..., Axes], table: pd.DataFrame, *arguments: object) -> None:
        if len(table):
            panels[name] = partial(plot, table, *arguments)

    def rivals(name: str, table: pd.DataFrame, errors: dict[str, str], title: str) -> None:
        if len(table):
            long = table.melt("seed", list(errors), "target", "error").replace({"target": errors})
            add(name, plot_means, long, "target", "error", ERROR_LABEL, title)

    def classes(name: str, title: str, *contrasts: str, reader: str = STANDARD) -> None:
        if len(rows("words", [reader], contrast=contrasts[:1])):
            add(name, plot_frequency_interaction, rows("words", [reader], contrast=contrasts), title)

    def percent(name: str, table: pd.DataFrame, by: str, column: str, ylabel: str, title: str = "") -> None:
        if len(table):
            add(name, plot_means, table.assign(percent=100.0 * table[column]), by, "percent", ylabel, title)

    classes("exceptions", "After 250 epochs", "exception")
    exceptions = partial(rows, "learning", contrast=["exception"])
    add(
        "learning",
        plot_learning,
        exceptions(condition=["exception", "control"]),
        "condition",
        "Across training",
    )
    if len(late := exceptions(band=["low"], epoch=[60, 100, 150, 250])):
        wide = late.pivot(index=["seed", "epoch"], columns="condition", values=ERROR)
        effects = (wide.exception - wide.control).reset_index(name="effect")
        add(
            "practice",
            plot_means,
            effects,
            "epoch",
            "effect",
            "Exception − regular",
            "Rare words, by epochs of practice",
        )
    add("effect_sizes", plot_effect_sizes, rows("effect_sizes"))

    if len(errors := rows("errors")):
        shares = pd.crosstab(errors.seed, errors.kind, normalize="index").reset_index().melt("seed")
        percent("errors", shares, "kind", "value", "Errors (%)", "Kinds of error")
    rivals(
        "silent_letters",
        rows("silent_letters"),
        {ERROR: "silent", "rival_error": "sounded"},
        "Silent letters",
    )
    miscoded = results.tables.get("miscoded", pd.DataFrame())
    rivals("miscoded", miscoded, {ERROR: "true vowel", "rival_error": "vowel taught"}, "Miscoded words")

    inconsistent = rows("learning", contrast=["regular inconsistent"])
    add("inconsistent", plot_learning, inconsistent, "condition", "Regular inconsistent words")
    classes("strange", "Strange and unique words", "strange", "unique", "exception")
    classes("ambiguous", "Ambiguous words", "ambiguous", "regular inconsistent", "exception")
    classes("neighborhood", "Neighbourhood size", "neighborhood")

    add(
        "nonwords",
        plot_means,
        rows("nonwords", condition=["consistent", "inconsistent"]),
        "condition",
        ERROR,
        ERROR_LABEL,
        "Nonwords, read regularly",
    )
    rivals(
        "regularized_words",
        rows("regularizations"),
        {ERROR: "exceptional", "rival_error": "regularised"},
        "Exception words",
    )
    rivals(
        "regularized_nonwords",
        rows("nonwords", has_analogy=[True]),
        {"analogy_error": "exceptional", ERROR: "regularised"},
        "Nonwords made from exceptions",
    )
    if len(read := results.tables.get("free_reading", pd.DataFrame())):
        percent(
            "free_reading",
            read.replace({"reader": {STANDARD: "triples"}}),
            "reader",
            "acceptable",
            "Acceptable (%)",
            "Nonwords read aloud, by coding",
        )

    add("priming", plot_priming, rows("priming"))
    add("hidden_units", plot_hidden_units, rows("hidden_units"))
    if len(decisions := rows("lexical_decision")):
        add("lexical_decision", plot_lexical_decision, rows("words"), rows("nonwords"), decisions)
    add(
        "rate",
        plot_learning,
        exceptions([STANDARD, SLOW], condition=["exception"]),
        "reader",
        "Exception words",
    )
    classes("broad_frequencies", "Square-root frequencies", "exception", reader=BROAD)
    classes("dyslexia", "100 hidden units", "exception", reader=SMALL)
    add("lesions", plot_lesions, rows("lesions"))
    drawn = [
        Figure(title, caption, {name: panels[name] for name in names.split() if name in panels})
        for title, names, caption in LAYOUT
    ]
    return [figure for figure in drawn if figure.panels]


LAYOUT = (
    (
        "Frequency and regularity",
        "exceptions learning practice",
        "Compare the paper's Figures 3 to 5 and Table 4. The error score stands for naming latency. "
        "Here and below, marks are means over seeds with 95% intervals.",
    ),
    (
        "Effects against people's",
        "effect_sizes",
        "Compare Figure 6. Each effect is the test items' mean less their controls'.",
    ),
    (
        "Errors",
        "errors silent_letters miscoded",
        "Compare Tables 1 and 2. Where two pronunciations are shown, "
        "the reader prefers the one with the lower error.",
    ),
    (
        "Other classes of words",
        "inconsistent strange ambiguous neighborhood",
        "Compare Figures 7 to 10 and 16. A regular line pools the controls of the classes beside it.",
    ),
    (
        "Nonwords",
        "nonwords regularized_words regularized_nonwords free_reading",
        "Compare Figures 11 to 14. An inconsistent nonword has the body of an exception word. "
        "The paper did not read its outputs aloud.",
    ),
    (
        "What the reader has learned",
        "priming hidden_units",
        "Compare Figures 15 and 17. A bar's height is the unit's activation.",
    ),
    (
        "Lexical decision",
        "lexical_decision",
        "An item is called a word when its orthographic error is at most the criterion.",
    ),
    (
        "Other readers",
        "rate broad_frequencies dyslexia",
        "Readers with half the learning rate, a broader range of frequencies, or half the hidden units.",
    ),
    (
        "Lesions",
        "lesions",
        "Beyond the paper. Surface dyslexia would harm rare exception words and spare regular ones.",
    ),
)
