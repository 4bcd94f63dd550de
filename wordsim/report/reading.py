"""Plots of readers, and the panels of the reading study."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wordsim._core import checks
from wordsim.report.layout import Chapter, Panel, Section
from wordsim.report.plots import plot_bars, plot_comparison, plot_lines, require
from wordsim.report.style import COLORS, PAPER_MARK, plain, prepared, with_legend, with_second_axis
from wordsim.studies.reading.design import STANDARD
from wordsim.studies.reading.experiments import ERROR
from wordsim.studies.reading.published import MS_PER_ERROR, REPETITION
from wordsim.studies.runner import SIDE_SEEDS

__all__ = ["plot_alignment", "plot_severity"]

CONSISTENCIES = ["consistent", "inconsistent"]
SEVERITY_COLUMNS = ["seed", "share", "items", "accuracy", "regularisations"]
MOST_LETTERS = 200
CITATION = (
    "Seidenberg, M. S., & McClelland, J. L. (1989). A distributed, developmental model of word recognition "
    "and naming. Psychological Review, 96, 523–568."
)


def plot_severity(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw accuracy against the severity of a lesion, with a line for each type of word.

    Parameters
    ----------
    table : DataFrame
        What the `severity` of a reader or a pool gives. A pool's has 95% intervals over its seeds.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    require(table, "share", "accuracy")
    types = [str(name) for name in table.columns.difference(SEVERITY_COLUMNS, sort=False)]
    tidy = table.rename(columns=str).assign(percent_correct=100 * table.accuracy)
    return plot_lines(tidy, "share", "percent_correct", "", types, ax=ax)


def plot_alignment(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each letter's surprisal, above the letter and the phonemes that it stands for.

    Parameters
    ----------
    table : DataFrame
        What the `alignment` of a window reader gives, for a few words. A pool's seeds are averaged.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
        The scale is logarithmic. A silent letter has a dot, and the main stress is marked with ˈ. For
        scripts that matplotlib's font lacks, such as Hangul, set its "font.family".
    """
    require(table, "position", "letter", "chunk", "chunk_stress", "surprisal")
    members = [rows for _, rows in table.groupby("seed")] if "seed" in table else [table]
    letters = members[0]
    checks.within_limit("the number of letters in this plot", len(letters), MOST_LETTERS)
    surprisal = np.mean([rows.surprisal.to_numpy(float) for rows in members], axis=0)
    ax, word = prepared(ax, "", "Surprisal (nats)"), letters.position.eq(1).cumsum()
    places = np.arange(len(letters)) + word
    ax.bar(places, surprisal, color=[COLORS[(number - 1) % len(COLORS)] for number in word])
    stress = np.where(letters.chunk_stress.fillna("").astype(str).str.contains("1"), "ˈ", "")
    sounds = stress + letters.chunk.fillna("?").replace("", "·").str.replace(" ", "\n")
    ax.set_xticks(places, map(plain, letters.letter + "\n" + sounds), fontsize=min(10, 150 / places.max()))
    ax.set_yscale("log")
    return ax


def _word_effects(effects: pd.DataFrame, title: str, x: str = "contrast", *, ax: Axes) -> Axes:
    """Each class's error less that of its own controls, beside the paper's effect and people's."""
    plot_bars(
        _named(effects).assign(people=effects.people_ms / MS_PER_ERROR), x, "effect", title, "band", ax=ax
    )
    if effects.people_ms.notna().any():
        with_second_axis(ax, "right", MS_PER_ERROR, "People (ms)")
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


def _new_words(words: pd.DataFrame, ax: Axes) -> Axes:
    right = {"sounds": words.error.isin(["correct", "wrong stress"])}
    if "stress" in words:
        right["sounds and stress"] = words.error == "correct"
    table = (
        (100 * pd.DataFrame(right))
        .assign(syllables=words.syllables)
        .melt("syllables", value_name="percent_correct")
    )
    plot_lines(table, "syllables", "percent_correct", "Words that it has never seen", "variable", ax=ax)
    ax.set_ylim(0, 100)
    return ax


def _stress(words: pd.DataFrame, ax: Axes) -> Axes:
    """Known words' error by their neighbours, and by their stress where the lexicon marks it."""
    table = words.assign(neighbours=words.neighbors.clip(upper=4))
    if "stress" not in words or table.stress.isna().all():
        return plot_lines(table, "neighbours", "log_error", "Known words of two syllables", ax=ax)
    table = table.assign(
        stressed=np.where(table.stress.str[0] == "1", "first syllable stressed", "second syllable stressed")
    )
    return plot_lines(table, "neighbours", "log_error", "Known words of two syllables", "stressed", ax=ax)


def _lost(table: pd.DataFrame, title: str, *, ax: Axes) -> Axes:
    return plot_lines(table, "share", "percent_correct", title, "word_type", ax=ax)


def _impairments(table: pd.DataFrame, ax: Axes) -> Axes:
    return plot_bars(table, "word_type", "percent_correct", "Impaired from the start", "reader", ax=ax)


def _effects(name: str, title: str, *contrasts: str) -> Panel:
    return Panel(name, "effects", _word_effects, title, reader=STANDARD, contrast=list(contrasts))


_exceptions = partial(Panel, reader=STANDARD, contrast="exception")
_variants = partial(Panel, seed=list(range(1, SIDE_SEEDS + 1)))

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
        Panel("miscoded", "miscoded", plot_bars, "reader", "percent_corrected", "Taught a wrong vowel"),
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
        _variants("variants_wrong", "readers", plot_bars, "reader", "percent_wrong", "The whole lexicon"),
        _variants("variants_effects", "effects", _word_effects, "Exceptions", "reader", contrast="exception"),
    ),
    Section(
        "lesions",
        "Losing hidden units",
        "Surface dyslexia would harm rare exception words and spare regular ones.",
        Panel("lesions", "lesions", _by_class, "share", "percent_correct", "Hidden units removed"),
    ),
)
WINDOW_READER = Chapter(
    "Reading words of any length",
    "The paper's reader knows only words of one syllable. wordsim's window reader slides along a word "
    "letter by letter, and learns its sounds and its stress from any pronouncing dictionary. The picture "
    "shows how many words it gets right that it was never taught.",
    "new_words",
    Section(
        "long words",
        "New words and known ones",
        "A tenth of the spellings are held out. The reader's defaults were chosen for accuracy on such "
        "words, so that is shown and not counted as a finding. The last picture has one word's letters and "
        "sounds.",
        Panel("new_words", "new_words", _new_words),
        Panel("known_words", "known_words", _stress, syllables=2),
        Panel("alignment", "alignment", plot_alignment),
    ),
    Section(
        "naming times",
        "Your naming times",
        "The log of the reader's error, and a regression on frequency, length, OLD20 and the first phoneme.",
        Panel("naming", "naming", plot_comparison, each="sheet"),
    ),
)
LEARNED_AND_LOST = Chapter(
    "Reading as it is learned and lost",
    "A reader that leans on meaning while it learns leaves rare exception words to meaning. Taking that "
    "support away, as semantic dementia does, is the usual account of surface dyslexia. The picture follows "
    "each type of word as it goes.",
    "semantic_loss",
    Section(
        "acquired dyslexia",
        "Surface dyslexia by severity",
        "The onset-vowel-coda reader with semantic support. The standard amount of support was set so that "
        "losing all of it gives surface dyslexia, so only the course of the loss is counted.",
        Panel("semantic_loss", "severity", _lost, "Losing semantic support", layer="semantics"),
        Panel("hidden_loss", "severity", _lost, "Losing hidden units", layer="hidden"),
    ),
    Section(
        "developmental dyslexia",
        "Developmental dyslexia",
        "The same reader without semantic support: intact, with an eighth of its hidden units, or with "
        "noise of SD 0.25 in its sound units. In the surface pattern exceptions suffer most, and in the "
        "phonological pattern nonwords do. The noisy reader with semantic support was picked from 16 "
        "settings for giving that pattern, so it is drawn but not counted.",
        Panel("impairments", "impairments", _impairments),
    ),
    Section(
        "age of acquisition",
        "Age of acquisition",
        "For each seed a random half of the words enter after a third of training, and are then shown more "
        "often. A second reader swaps the halves.",
        Panel("acquisition", "acquisition", plot_lines, "learned", "log_error", "At the end", "word_class"),
        Panel("exposures", "acquisition", plot_bars, "word_class", "exposures", "Times seen", "learned"),
    ),
)
CHAPTERS = [PAPERS_READER, WINDOW_READER, LEARNED_AND_LOST]
