"""Plots of interactive networks, and the panels of the neighbours study."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from wordsim.errors import InputError
from wordsim.neighbors.toy_networks import PARAMETERS, THRESHOLD
from wordsim.report.layout import Chapter, Panel, Section
from wordsim.report.plots import plot_bars, plot_comparison, plot_lines, require
from wordsim.report.style import BLUE, GREEN, GREY, PEOPLE_MARK, RED, prepared, with_legend, with_second_axis
from wordsim.studies.neighbors.claims import LEAST
from wordsim.studies.neighbors.materials import ONE_REPLACED

__all__ = ["plot_effects", "plot_time_courses"]

CITATION = (
    "Chen, Q., & Mirman, D. (2012). Competition and cooperation among similar representations: Toward a "
    "unified account of facilitative and inhibitory effects of lexical neighbors. Psychological Review."
)
CHANGE = "← help     change in cycles     harm →"
OUTCOMES = {"survives": BLUE, "reverses": RED, "no response": "#DDDDDD"}
PREDICTORS = {
    "neighbors": "neighbours\n(a doubling)",
    "frequent_neighbor": "a commoner\nneighbour",
    "transposed_neighbor": "a transposed\nneighbour",
    "clustering": "clustered\nneighbours",
    "distant_neighbors": "distant ones\n(a doubling)",
}
# Each effect's title, and what its test and control are.
EFFECTS = {
    "visual": ("Written recognition", "dense", "lone"),
    "frequent_neighbor": ("Frequent neighbours", "frequent", "equal"),
    "spoken": ("Spoken recognition", "dense", "lone"),
    "production": ("Production", "dense", "lone"),
    "near_recognition": ("Near, recognition", "near", "lone"),
    "near_production": ("Near, production", "near", "lone"),
    "distant_recognition": ("Distant, recognition", "distant", "lone"),
    "distant_production": ("Distant, production", "distant", "lone"),
}


def plot_time_courses(
    table: pd.DataFrame, value: str = "activation", most: int = 8, ax: Axes | None = None
) -> Axes:
    """Draw the most active units, words or roles over time, averaged over the trials.

    Parameters
    ----------
    table : DataFrame
        A run's `time_courses`, or what a lexical network's `time_courses` or `visual_world` gives.
    value : str
        The column to draw, such as "activation" or "share".
    most : int
        The number of lines.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    by = next((name for name in ("role", "word", "unit") if name in table), None)
    if by is None or not {"cycle", value} <= set(table):
        raise InputError(f"the table needs the columns 'cycle', {value!r}, and 'unit', 'word' or 'role'")
    ax = prepared(ax, "Cycle", value.capitalize())
    labels = table[by].astype(str)
    if "layer" in table and table["layer"].nunique() > 1:
        labels = table["layer"].astype(str) + ": " + labels
    curves = table[value].groupby([table["cycle"], labels]).mean().unstack()
    names = pd.Index(labels.unique()).intersection(curves.max().nlargest(most).index, sort=False)
    return with_legend(ax, ax.plot(curves[names]), list(names))


def plot_effects(effects: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw how far neighbours help or harm in each of Chen and Mirman's eight effects.

    Parameters
    ----------
    effects : DataFrame
        What `neighbor_effects` gives for one setting.
    ax : matplotlib Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    require(effects, "effect", "test_cycles", "control_cycles")
    ax = prepared(ax, CHANGE)
    change = effects["test_cycles"] - effects["control_cycles"]
    titles = [EFFECTS[name][0] for name in effects["effect"]]
    ax.bar_label(
        ax.barh(titles, change, color=np.where(change < 0, BLUE, RED).tolist()), fmt="%+.1f", padding=2
    )
    ax.axvline(0, color="black", linewidth=0.8)
    ax.margins(x=0.2)
    ax.invert_yaxis()
    return ax


def _simulation(courses: pd.DataFrame, ax: Axes) -> Axes:
    """One effect's read-outs, with its response times in the legend."""
    first = courses.iloc[0]
    title, *conditions = EFFECTS[first.effect]
    entropy, phonemes = first.effect.endswith("_recognition"), first.effect == "production"
    quantity = (
        "Normalised cross-entropy" if entropy else "Phoneme activation" if phonemes else "Word activation"
    )
    prepared(ax, "Cycle", quantity, title)
    curves = courses.pivot(index="cycle", columns="curve", values="value")
    for role, condition, color, style in zip(
        ("test", "control"), conditions, (BLUE, RED), ("-", "--"), strict=True
    ):
        ax.plot(curves[role], style, color=color, label=f"{condition}: {first[f'{role}_cycles']:.1f} cycles")
    ax.plot(curves["neighbor"], ":", color=GREEN, label="neighbouring word")
    ax.axhline(0.2 if entropy else THRESHOLD, color=GREY, linewidth=0.6, zorder=0)
    ax.set_ylim((1.03, 0) if entropy else (0, 1.03))
    return with_legend(ax)


def _principle(principle: pd.DataFrame, ax: Axes) -> Axes:
    prepared(ax, "Neighbours' peak activation", CHANGE)
    for task, curve in principle.groupby("task", sort=False):
        ax.plot(curve.neighbor_peak, curve.effect, label=str(task))
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set_ylim(top=min(20, ax.get_ylim()[1]))
    return with_legend(ax)


def _with_outcomes(ax: Axes) -> Axes:
    handles = [Patch(color=color) for color in OUTCOMES.values()]
    above = {"loc": "lower right", "bbox_to_anchor": (1, 1), "handlelength": 1, "columnspacing": 1}
    return with_legend(ax, handles, list(OUTCOMES), ncols=3, **above)


def _one_at_a_time(table: pd.DataFrame, ax: Axes) -> Axes:
    """How many of the eight effects hold when one parameter changes."""
    ax = prepared(ax, "change, %", title="Effects that hold, of 8")
    counts = table.pivot(index="parameter", columns="change", values="effects").loc[
        table["parameter"].unique()
    ]
    shades = ListedColormap(["#E8955C", "#F6D5BD", "#CCE3F0"])
    ax.imshow(counts.clip(lower=6), cmap=shades, vmin=6, vmax=8, aspect="auto")
    for (row, column), count in np.ndenumerate(counts.to_numpy()):
        ax.text(column, row, str(count), ha="center", va="center", fontsize="small")
    ax.set_xticks(range(counts.shape[1]), [f"{change:+}" for change in counts.columns], fontsize="x-small")
    ax.set_yticks(range(len(counts)), counts.index, fontsize="small")
    return ax


def _survival(joint_sample: pd.DataFrame, ax: Axes) -> Axes:
    """The share of settings in which each effect survives, reverses or gets no response."""
    ax, left = prepared(ax, "share of settings"), np.zeros(len(EFFECTS))
    for outcome, color in OUTCOMES.items():
        shares = (joint_sample[list(EFFECTS)] == outcome).mean().to_numpy()
        ax.barh([names[0] for names in EFFECTS.values()], shares, left=left, color=color)
        left = left + shares
    ax.invert_yaxis()
    return _with_outcomes(ax)


def _outcome_map(joint_sample: pd.DataFrame, ax: Axes) -> Axes:
    """Each effect's outcomes along each parameter, from half the paper's value to one and a half times it."""
    ax, steps = prepared(ax, "each parameter, from −50% to +50%"), 8
    names = [name for name in PARAMETERS if name in joint_sample]
    for column, name in enumerate(names):
        bins = ((joint_sample[name] / PARAMETERS[name] - 0.5) * steps).clip(0, steps - 1).astype(int)
        x = column + np.linspace(-0.45, 0.45, steps)
        shares = np.array([(joint_sample[list(EFFECTS)] == o).groupby(bins).mean() for o in OUTCOMES])
        edges = np.cumsum([np.zeros_like(shares[0]), *shares], axis=0)
        for row in range(len(EFFECTS)):
            y = row + 0.44 - 0.88 * edges[..., row]
            for level, color in enumerate(OUTCOMES.values()):
                ax.fill_between(x, y[level], y[level + 1], color=color, linewidth=0)
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", fontsize="x-small")
    ax.set_yticks(range(len(EFFECTS)), [labels[0] for labels in EFFECTS.values()], fontsize="x-small")
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(EFFECTS) - 0.5, -0.5))
    return _with_outcomes(ax)


def _real_effects(effects: pd.DataFrame, ax: Axes) -> Axes:
    """The network's slopes and people's, on a scale at which the two sets of times have the same spread."""
    prepared(ax, "Change in cycles", "", f"{effects.task.iloc[0].capitalize()} task")
    places, scale = np.arange(len(effects)), effects.ms_per_cycle.iloc[0]
    people = effects[["people_ms", "people_low", "people_high"]] / scale
    reach = 1.15 * np.nanmax(np.abs(np.hstack([effects[["low", "high"]], people])))
    least = effects.predicted_sign * LEAST * effects.spread
    reach = max(reach, 3 * least.abs().max())
    ax.barh(places, effects.predicted_sign * reach, 0.8, least, color="0.93", label="as predicted")
    ax.errorbar(
        effects.cycles, places, xerr=effects.high - effects.cycles, fmt="o", color=BLUE, label="network"
    )
    if people.people_ms.notna().any():
        ax.errorbar(
            people.people_ms,
            places + 0.22,
            xerr=people.people_high - people.people_ms,
            label="people",
            **PEOPLE_MARK,
        )
        with_second_axis(ax, "top", scale, "Change in ms")
    ax.set_yticks(places, effects.predictor.map(PREDICTORS))
    ax.locator_params(axis="x", nbins=5)
    ax.vlines(0, -0.5, len(effects) - 0.5, "black", linewidth=0.8)
    ax.set(xlim=(-reach, reach), ylim=(1.25 * len(effects) - 0.5, -0.5))
    return with_legend(ax, ncols=3, loc="lower center", columnspacing=0.8, handlelength=1)


def _frequency(words: pd.DataFrame, ax: Axes) -> Axes:
    """The time to accept a word, by its frequency and length."""
    table = words.assign(
        zipf=np.log10(1000 * words.frequency.clip(0.1, 1000)).round(),
        letters=pd.cut(
            words.length, [0, 5, 8, np.inf], labels=["up to 5 letters", "6 to 8 letters", "9 or more letters"]
        ),
    )
    return plot_lines(table.sort_values("length"), "zipf", "cycles", "Time to say “word”", "letters", ax=ax)


def _uniqueness(words: pd.DataFrame, ax: Axes) -> Axes:
    table = words.assign(uniqueness=(words.uniqueness - words.length).clip(lower=-4))
    return plot_lines(table, "uniqueness", "residual_cycles", "Spoken words", ax=ax)


def _by_neighbors(items: pd.DataFrame, y: str, title: str, *, ax: Axes) -> Axes:
    table = items.sort_values("length").assign(
        neighbours=items.neighbors.clip(upper=3), length=items.length.astype(str) + " letters"
    )
    plot_lines(table, "neighbours", y, title, "length", ax=ax).margins(y=0.5)
    return ax


def _density(words: pd.DataFrame, ax: Axes) -> Axes:
    """Response time against the number of neighbours, once length and frequency are taken out."""
    words = words.dropna(subset="residual_cycles").sort_values("neighbors")
    bands = pd.cut(
        words.neighbors, [-1, 0, 1, 3, 7, 15, np.inf], labels=["0", "1", "2–3", "4–7", "8–15", "16+"]
    )
    table = words.assign(neighbours=bands.astype(str))
    return plot_lines(table, "neighbours", "residual_cycles", "", "task", ax=ax)


PAPERS_NETWORK = Chapter(
    "Why similar words help or hinder",
    "A word's neighbours, such as CAT's HAT and CAP, speed some tasks and slow others. Chen and Mirman "
    "(2012) explain both with one small network: weakly active neighbours lend support, and strongly active "
    "ones compete. The picture has its eight effects.",
    "effects",
    Section(
        "simulations",
        "The six simulations",
        "Compare Table 1 and Figures 3 to 5, which give directions and no numbers. A dense word has "
        "three neighbours and a lone word none. One near semantic neighbour shares eight of ten "
        "features, and ten distant ones share four. The thin line is the threshold.",
        Panel("effects", "effects", plot_effects),
        *(Panel(name, "time_courses", _simulation, effect=name) for name in EFFECTS),
    ),
    Section(
        "principle",
        "The central principle",
        "The neighbours' weights are turned up from nothing, until the target no longer responds. In "
        "production they drive the shared phoneme whichever word wins.",
        Panel("principle", "principle", _principle),
    ),
    Section(
        "robustness",
        "Robustness",
        "One parameter at a time, then all weights and decays at once, in a Sobol sample of ±50%. In the "
        "figures the frequency factor stays at the paper's value.",
        Panel("one_at_a_time", "one_at_a_time", _one_at_a_time),
        Panel("survival", "joint_sample", _survival),
        Panel("outcome_map", "joint_sample", _outcome_map),
    ),
)
LEXICAL_NETWORK = Chapter(
    "Deciding, being primed and listening",
    "wordsim's lexical network puts that competition among the tens of thousands of words of a real "
    "vocabulary. It decides whether a string is a word, is swayed by a briefly flashed prime, and follows "
    "speech as it unfolds. In the picture it hears a word such as BEAKER, while BEETLE (its cohort) and "
    "SPEAKER (its rhyme) compete with it.",
    "visual_world",
    Section(
        "real size",
        "The paper's predictions at real size",
        "Effects with length and frequency controlled, and intervals over words. To count, one must pass 1% "
        "of the standard deviation of the times. Where your sheets give people's times, the same regression "
        "on them stands beside each.",
        Panel("real_effects", "real_effects", _real_effects, each="task"),
        Panel("density", "words", _density),
    ),
    Section(
        "decisions",
        "Lexical decision",
        "The defaults were fitted to French accuracy and decision times, so neither accuracy, nor the "
        "effects of frequency and length, nor a fit to your times is counted as a finding. Intervals are "
        "over items.",
        Panel("frequency", "words", _frequency, task="written"),
        Panel("nonwords", "nonwords", plot_bars, "kind", "cycles", "Time to say “nonword”"),
        Panel("nonword_neighbors", "nonwords", _by_neighbors, "cycles", "Nonwords", kind=ONE_REPLACED),
        Panel("fit", "fits", plot_comparison, each="sheet"),
    ),
    Section(
        "priming",
        "Masked priming",
        "The cycles that a prime saves, against an unrelated one. The order of the kinds of prime was "
        "fitted to people's, and is not counted. Intervals are over words.",
        Panel("priming", "priming", plot_bars, "kind", "priming", "Kinds of prime"),
        Panel(
            "priming_neighbors",
            "priming",
            _by_neighbors,
            "priming",
            "One letter replaced",
            kind=ONE_REPLACED,
        ),
    ),
    Section(
        "listening",
        "Listening",
        "People's looks to the cohort peak first and highest (at about 0.18), and those to the rhyme later "
        "and lower (0.10), in Allopenna, Magnuson and Tanenhaus (1998). The defaults were fitted to that "
        "shape, so it is not counted.",
        Panel("visual_world", "visual_world", plot_time_courses),
        Panel("uniqueness", "words", _uniqueness, task="spoken"),
    ),
)
CHAPTERS = [PAPERS_NETWORK, LEXICAL_NETWORK]
