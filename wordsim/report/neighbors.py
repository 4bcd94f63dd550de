"""The figures of the neighbours study, and time courses of any interactive network."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from wordsim.errors import InputError
from wordsim.neighbors.toy_networks import PARAMETERS, THRESHOLD
from wordsim.networks.interactive import Sigmoid
from wordsim.report.style import COLORS, MARKERS, Figure, plain, prepared
from wordsim.studies.findings import Results

BLUE, RED, GREEN, GREY = COLORS[0], COLORS[1], COLORS[2], COLORS[7]
OUTCOMES = {"survives": BLUE, "reverses": RED, "no response": "#DDDDDD"}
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
    """The `most` active units, words or roles of a table of time courses, averaged over its trials."""
    by = next((name for name in ("role", "word", "unit") if name in table), None)
    if by is None or not {"cycle", value} <= set(table):
        raise InputError(f"the table needs the columns 'cycle', {value!r}, and 'unit', 'word' or 'role'")
    ax = prepared(ax, "cycle", value)
    labels = table[by].astype(str)
    if "layer" in table and table["layer"].nunique() > 1:
        labels = table["layer"].astype(str) + ": " + labels
    curves = table[value].groupby([table["cycle"], labels]).mean().unstack()
    names = pd.Index(labels.unique()).intersection(curves.max().nlargest(most).index, sort=False)
    # Given explicitly, since a legend leaves out labels that start with an underscore.
    ax.legend(ax.plot(curves[names]), [plain(name) for name in names], frameon=False, fontsize="small")
    return ax


def plot_effects(effects: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Test minus control for the eight effects."""
    ax = prepared(ax, "← help     change in cycles     harm →")
    change = effects["test_cycles"] - effects["control_cycles"]
    titles = [EFFECTS[name][0] for name in effects["effect"]]
    ax.bar_label(
        ax.barh(titles, change, color=np.where(change < 0, BLUE, RED).tolist()), fmt="%+.1f", padding=2
    )
    ax.axvline(0, color="black", linewidth=0.8)
    ax.margins(x=0.2)
    ax.invert_yaxis()
    return ax


def plot_inhibition(sigmoid: Sigmoid | None = None, ax: Axes | None = None) -> Axes:
    """The inhibition that a word sends at each activation."""
    ax, activation = prepared(ax, "word activation", "inhibition sent"), np.linspace(0, 1, 201)
    ax.plot(activation, (sigmoid or Sigmoid())(activation))
    return ax


def plot_simulation(
    time_courses: pd.DataFrame,
    effects: pd.DataFrame,
    effect: str,
    words: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """One effect's read-outs, with its response times inset; or, for production, its `words`."""
    title, test, control = EFFECTS[effect]
    entropy, phonemes = effect.endswith("_recognition"), effect == "production" and not words
    quantity = (
        "normalised cross-entropy" if entropy else "phoneme activation" if phonemes else "word activation"
    )
    ax = prepared(ax, "cycle", quantity, title)
    curves = time_courses[time_courses["effect"] == effect].pivot(
        index="cycle", columns="curve", values="value"
    )
    for role, label, color, style in (("test", test, BLUE, "-"), ("control", control, RED, "--")):
        ax.plot(curves[f"{role}_word" if words else role], style, color=color, label=label)
    if not phonemes:
        ax.plot(curves["neighbor"], ":", color=GREEN, label="neighbour")
    ax.set_ylim((1.03, 0) if entropy else (0, 1.03))
    ax.legend(frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(0, 0.8 if entropy else 1))
    if not words:
        ax.axhline(0.2 if entropy else THRESHOLD, color=GREY, linewidth=0.6, zorder=0)
        times = effects.set_index("effect").loc[[effect], ["test_cycles", "control_cycles"]].to_numpy()[0]
        # The inset keeps clear of a neighbour's curve that stays low on the axes.
        crossed = entropy and curves["neighbor"].iloc[-1] > 0.55
        inset = ax.inset_axes((0.74, 0.42 if crossed else 0.13, 0.26, 0.27))
        bars = inset.bar([0, 1], times, tick_label=[test, control], color=[BLUE, RED])
        inset.bar_label(bars, fmt="%.1f", fontsize="x-small")
        inset.set(facecolor="none", yticks=[], ylim=(0, 1.3 * times.max()))
        inset.set_title("cycles to respond", fontsize="x-small", pad=2)
        inset.tick_params(labelsize="x-small", length=0)
        inset.spines[["top", "right", "left"]].set_visible(False)
    return ax


def plot_principle(principle: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The effect of neighbours against their peak activation."""
    ax = prepared(ax, "neighbours' peak activation", "← help     change in cycles     harm →")
    for task, curve in principle.groupby("task", sort=False):
        ax.plot(curve["neighbor_peak"], curve["effect"], label=str(task))
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set_ylim(top=min(20, ax.get_ylim()[1]))
    ax.legend(frameon=False, fontsize="small")
    return ax


def _outcome_legend(ax: Axes) -> None:
    handles = [Patch(color=color, label=name) for name, color in OUTCOMES.items()]
    ax.legend(
        handles=handles,
        ncols=3,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize="small",
        handlelength=1,
        columnspacing=1,
    )


def plot_one_at_a_time(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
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


def plot_survival(joint_sample: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The share of settings in which each effect survives, reverses or gets no response."""
    ax, left = prepared(ax, "share of settings"), np.zeros(len(EFFECTS))
    for outcome, color in OUTCOMES.items():
        shares = (joint_sample[list(EFFECTS)] == outcome).mean().to_numpy()
        ax.barh([names[0] for names in EFFECTS.values()], shares, left=left, color=color)
        left = left + shares
    ax.invert_yaxis()
    _outcome_legend(ax)
    return ax


def plot_outcome_map(joint_sample: pd.DataFrame, ax: Axes | None = None) -> Axes:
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
    _outcome_legend(ax)
    return ax


def plot_real_effects(real_effects: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each slope with its interval, coloured by whether it has the predicted sign."""
    ax = prepared(ax, "change in cycles")
    sign, cycles = real_effects["predicted_sign"], real_effects["cycles"]
    holds = (sign * real_effects["low"] > 0) & (sign * real_effects["high"] > 0)
    for rows, color, marker, label in ((holds, BLUE, "o", "as predicted"), (~holds, RED, "X", "not")):
        margins = (real_effects["high"] - cycles)[rows]
        ax.errorbar(cycles[rows], np.flatnonzero(rows), xerr=margins, fmt=marker, color=color, label=label)
    ax.set_yticks(
        range(len(cycles)), real_effects["task"] + ": " + real_effects["predictor"], fontsize="small"
    )
    ax.axvline(0, color="black", linewidth=0.8)
    ax.invert_yaxis()
    ax.legend(
        ncols=2, loc="lower right", bbox_to_anchor=(1, 1), frameon=False, fontsize="small", columnspacing=1
    )
    return ax


def plot_density(words: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Response time against the number of neighbours, once length and frequency are taken out."""
    ax = prepared(ax, "neighbours", "cycles, relative to like words")
    bands = pd.cut(words["neighbors"], [-1, 0, 1, 3, 7, 15, np.inf], labels=False)
    for marker, (task, rows) in zip(MARKERS, words[words["task"] != "graded"].groupby("task"), strict=False):
        means = rows["residual_cycles"].groupby(bands).agg(["mean", "sem"])
        ax.errorbar(means.index, means["mean"], 1.96 * means["sem"], marker=marker, label=str(task))
    ax.set_xticks(range(6), ["0", "1", "2–3", "4–7", "8–15", "16+"])
    ax.axhline(0, color="black", linewidth=0.8)
    ax.legend(frameon=False, fontsize="small")
    return ax


def _drawn(plot: Callable[..., Axes], *arguments: object) -> Callable[[Axes], Axes]:
    return lambda ax: plot(*arguments, ax=ax)


def figures(results: Results) -> list[Figure]:
    tables = results.tables
    simulation = partial(_drawn, plot_simulation, tables["time_courses"], tables["effects"])
    names = list(EFFECTS)
    drawn = [
        Figure(
            "Table 1: neighbours help and harm",
            "Response time with neighbours minus that without, in one network with one set of parameters.",
            {"effects": _drawn(plot_effects, tables["effects"])},
        ),
        Figure(
            "Figure 2 and the central principle",
            "Weak words hardly inhibit. As the neighbours' weights are turned up, their help turns to harm; "
            "a curve ends where the target no longer responds. In production they drive the shared "
            "phoneme whichever word wins.",
            {"inhibition": _drawn(plot_inhibition), "principle": _drawn(plot_principle, tables["principle"])},
        ),
        Figure(
            "Figure 3: recognition (Simulations 1–3)",
            "A dense word has three neighbours and a lone word none. The thin line is the threshold.",
            {name: simulation(name) for name in names[:3]},
        ),
        Figure(
            "Figure 4: production (Simulation 4)",
            "The leading phoneme, which decides the response, and the words that drive it.",
            {"production": simulation("production"), "production_words": simulation("production", True)},
        ),
        Figure(
            "Figure 5: semantic neighbours (Simulations 5 and 6)",
            "One near neighbour shares eight of ten features, and ten distant ones share four.",
            {name: simulation(name) for name in names[4:]},
        ),
        Figure(
            "Robustness",
            "One parameter at a time, then all weights and decays at once, in a Sobol sample of ±50%. "
            "The frequency factor stays at the paper's value.",
            {
                "one_at_a_time": _drawn(plot_one_at_a_time, tables["one_at_a_time"]),
                "survival": _drawn(plot_survival, tables["joint_sample"]),
                "outcome_map": _drawn(plot_outcome_map, tables["joint_sample"]),
            },
        ),
    ]
    if len(tables["real_effects"]):
        caption = "Effects with length and frequency controlled, and 95% intervals over words."
        panels = {
            "real_effects": _drawn(plot_real_effects, tables["real_effects"]),
            "density": _drawn(plot_density, tables["words"]),
        }
        drawn.append(Figure("The same claims in a real lexicon", caption, panels))
    if "visual_world" in tables:
        caption = "Spoken words with graded positions: mean activations, and Luce shares of the display."
        panels = {
            f"visual_world_{value}": _drawn(plot_time_courses, tables["visual_world"], value)
            for value in ("activation", "share")
        }
        drawn.append(Figure("The visual world", caption, panels))
    return drawn
