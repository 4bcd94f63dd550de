"""Plots of readers, and the panels of the reading study."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wordsim.report.layout import Chapter, Panel, Section
from wordsim.report.plots import plot_bars, plot_lines
from wordsim.report.style import PAPER_MARK, plain, prepared, with_legend
from wordsim.studies.reading.design import STANDARD
from wordsim.studies.reading.experiments import ERROR
from wordsim.studies.reading.published import MS_PER_ERROR, REPETITION

CONSISTENCIES = ["consistent", "inconsistent"]
CITATION = (
    "Seidenberg, M. S., & McClelland, J. L. (1989). A distributed, developmental model of word recognition "
    "and naming. Psychological Review, 96, 523–568."
)


def _word_effects(effects: pd.DataFrame, title: str, x: str = "contrast", *, ax: Axes) -> Axes:
    """Each class's error less that of its own controls, beside the paper's effect and people's."""
    plot_bars(
        _named(effects).assign(people=effects.people_ms / MS_PER_ERROR), x, "effect", title, "band", ax=ax
    )
    if effects.people_ms.notna().any():
        scale = (lambda error: np.multiply(error, MS_PER_ERROR), lambda ms: np.divide(ms, MS_PER_ERROR))
        ax.secondary_yaxis("right", functions=scale).set_ylabel("People (ms)")
    return ax


def _by_class(words: pd.DataFrame, x: str, y: str, title: str, *, ax: Axes) -> Axes:
    return plot_lines(
        _named(words), x, y, title, [name for name in ("band", "condition") if name != x], ax=ax
    )


def _named(words: pd.DataFrame) -> pd.DataFrame:
    return words.replace({"band": {"high": "common", "low": "rare"}, "condition": {"control": "regular"}})


def _rivals(items: pd.DataFrame, title: str, own: str, rival: str, *, ax: Axes) -> Axes:
    errors = items[["seed", ERROR, "rival_error"]].set_axis(["seed", own, rival], axis=1)
    return plot_bars(errors.melt("seed", value_name=ERROR), "variable", ERROR, title, ax=ax)


def _effect_sizes(sizes: pd.DataFrame, ax: Axes) -> Axes:
    prepared(ax, "People's effect (ms)", "Model's effect (error)", "One mark for each timed contrast")
    means = sizes.groupby("label")[["people_ms", "effect"]].mean()
    ax.plot(means.people_ms, means.effect, "o", label="ours")
    ax.axline((0, 0), slope=1 / MS_PER_ERROR, color="black", linewidth=0.8, label="the paper's rule of thumb")
    return with_legend(ax)


def _priming(priming: pd.DataFrame, ax: Axes) -> Axes:
    plot_lines(
        priming.assign(prime=priming.prime.str.upper()),
        "trials",
        "change",
        "The error for TINT",
        "prime",
        ax=ax,
    )
    paper = priming.trials.max(), REPETITION
    ax.plot(*paper, **PAPER_MARK)
    ax.annotate("the paper", paper, (-8, -3), textcoords="offset points", ha="right", size="small")
    return ax


def _hidden_units(units: pd.DataFrame, ax: Axes) -> Axes:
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


def _decided_items(items: pd.DataFrame, ax: Axes) -> Axes:
    prepared(ax, "Orthographic error", "Share of items")
    bins = np.linspace(0, items.orthographic_error.quantile(0.995), 25)
    for group, errors in items.groupby("group", sort=False).orthographic_error:
        ax.stairs(np.histogram(errors, bins)[0] / len(errors), bins, label=group, linewidth=1.8)
    return with_legend(ax)


def _effects(name: str, title: str, *contrasts: str) -> Panel:
    return Panel(name, "effects", _word_effects, title, reader=STANDARD, contrast=list(contrasts))


_exceptions = partial(Panel, reader=STANDARD, contrast="exception")

PAPERS_READER = Chapter(
    "Reading aloud",
    "Seidenberg and McClelland's network (1989) learns to turn spellings into sounds, with no rules and no "
    "dictionary. Its error stands for the time that people take to name a word. The picture asks whether, "
    "like people, it is slowed by an exception such as PINT mainly when the word is rare.",
    "exception_effects",
    Section(
        "regularity",
        "Frequency and regularity",
        "Compare the paper's Figures 3 to 6. Its values, and people's unless your sheets give times, are for "
        "Taraban and McClelland's words. People are drawn at the paper's 10 ms for each unit of error.",
        _exceptions("exceptions", "words", _by_class, "band", ERROR, "After 250 epochs"),
        _effects("exception_effects", "The cost of irregular spelling", "exception", "regular inconsistent"),
        _exceptions("learning", "learning", _by_class, "epoch", ERROR, "Across training"),
        Panel("effect_sizes", "effect_sizes", _effect_sizes),
    ),
    Section(
        "errors",
        "Errors",
        "Compare Tables 1 and 2. Of two pronunciations, the reader prefers the one with the lower error.",
        Panel("errors", "error_kinds", plot_bars, "kind", "percent_of_errors", "Kinds of error"),
        Panel("silent_letters", "silent_letters", _rivals, "Silent letters", "silent", "sounded"),
        Panel("miscoded", "miscoded", _rivals, "Miscoded words", "true vowel", "vowel taught"),
    ),
    Section(
        "word classes",
        "Other classes of words",
        "Compare Figures 7 to 10 and 16. Each bar is a class's error less that of its own matched controls.",
        _effects("ambiguous", "Ambiguous words", "regular inconsistent", "ambiguous", "exception"),
        _effects("strange", "Strange and unique words", "unique", "exception", "strange"),
        _effects("neighborhood", "Few neighbours against many", "neighborhood"),
        _effects("consistency", "Inconsistent against consistent words", "inconsistent"),
    ),
    Section(
        "nonwords",
        "Nonwords",
        "Compare Figures 11 to 14. An inconsistent nonword has the body of an exception word. The paper did "
        "not read its outputs aloud.",
        Panel("nonwords", "nonwords", plot_bars, "condition", ERROR, "Nonwords", condition=CONSISTENCIES),
        Panel("regularized_words", "regularizations", _rivals, "Exception words", "true", "regularised"),
        Panel("regularized_nonwords", "analogies", _rivals, "Nonwords like them", "regular", "exceptional"),
    ),
    Section(
        "knowledge",
        "What the reader has learned",
        "Compare Figures 15 and 17. In the second picture, a bar's height is the unit's activation.",
        Panel("priming", "priming", _priming),
        Panel("hidden_units", "hidden_units", _hidden_units),
    ),
    Section(
        "lexical decision",
        "Lexical decision",
        "An item is called a word when its orthographic error is at most the best criterion for its list.",
        Panel("lexical_decision", "decided_items", _decided_items),
        Panel("sensitivity", "lexical_decision", plot_bars, "list", "d_prime", "Words against nonwords"),
    ),
    Section(
        "variants",
        "Other readers",
        "Readers with half the learning rate, a broader range of frequencies, or half the hidden units.",
        Panel("variants_wrong", "readers", plot_bars, "reader", "percent_wrong", "The whole lexicon"),
        Panel("variants_effects", "effects", _word_effects, "Exceptions", "reader", contrast="exception"),
    ),
    Section(
        "lesions",
        "Losing hidden units",
        "Surface dyslexia would harm rare exception words and spare regular ones.",
        Panel("lesions", "lesions", _by_class, "share", "percent_correct", "Hidden units removed"),
    ),
)
CHAPTERS = [PAPERS_READER]
