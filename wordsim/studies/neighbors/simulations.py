"""The paper's small networks: Simulations 1 to 6, the central principle, and the appendix on robustness."""

import dataclasses

import numpy as np
import pandas as pd

from wordsim._core.arrays import Doubles
from wordsim.neighbors import neighbor_effects
from wordsim.neighbors import toy_networks as toy
from wordsim.neighbors.effects import complete
from wordsim.neighbors.toy_networks import DENSE, LONE, NEIGHBOR, PARAMETERS, TABLE_A1, Trial
from wordsim.networks.interactive import CrossEntropy, Run
from wordsim.studies.runner import Outcome

SHOWN_CYCLES = 80
CHANGES = (-50, -40, -30, -20, -10, 10, 20, 30, 40, 50)
# The paper retunes the frequency factor for each setting.
FACTORS = np.arange(101, 301) / 100
SOBOL_POINTS = 4096


def table_one() -> Outcome:
    """The eight effects, and the time courses of their trials."""
    table, effects = neighbor_effects().drop(columns="setting"), toy.effects()
    table["published_sign"] = [effect.sign for effect in effects.values()]
    table["neighbor_peak"] = [_neighbor_peaks(effect.test.run("words"))[0] for effect in effects.values()]
    curves = {}
    for name, effect in effects.items():
        test, control = (trial.run("words", SHOWN_CYCLES) for trial in (effect.test, effect.control))
        curves[name, "test"], curves[name, "control"] = test.readouts[0], control.readouts[0]
        if isinstance(effect.test.until, CrossEntropy):
            meaning = dataclasses.replace(effect.test.until, pattern=toy.MEANINGS[name.partition("_")[0]][0])
            neighbor = dataclasses.replace(effect.test, until=meaning)
            curves[name, "neighbor"] = neighbor.run("words", SHOWN_CYCLES).readouts[0]
        else:
            curves[name, "neighbor"] = test.traces[0, :, NEIGHBOR]
    wide = pd.DataFrame(curves).rename_axis(index="cycle", columns=["effect", "curve"])
    courses = wide.melt(ignore_index=False).reset_index()[["effect", "curve", "cycle", "value"]]
    return {
        "effects": table,
        "time_courses": courses.merge(table[["effect", "test_cycles", "control_cycles"]]),
    }


def principle() -> Outcome:
    """Turns the neighbours' weights up from nothing, and follows their activation and their effect."""
    factors = np.arange(1, 1001) / 500
    settings, network = complete(pd.DataFrame({"frequency_factor": factors})), toy.form_network(frequent=True)
    curves = []
    for task, present in {"written": toy.seen, "spoken": toy.heard, "production": toy.produced}.items():
        run = present(network, DENSE).sweep(settings, "words")
        effect, peaks = run.cycles - present(network, LONE).run().cycles, _neighbor_peaks(run)
        columns = {"task": task, "neighbor_weights": factors, "neighbor_peak": peaks, "effect": effect}
        curves.append(pd.DataFrame(columns).dropna())
    return {"principle": pd.concat(curves, ignore_index=True)}


def variations() -> Outcome:
    """Plain inhibition, other overlaps of phonemes, each phoneme's gain, and scattered features."""
    grid = pd.MultiIndex.from_product(
        [np.geomspace(0.001, 2, 100), np.linspace(1.1, 2, 10)], names=["inhibition", "frequency_factor"]
    ).to_frame(index=False)
    holding = neighbor_effects(grid, sigmoid=False).groupby("setting")["holds"].sum()
    network = toy.form_network().freeze()
    overlaps = [
        (overlap, _effect(toy.heard(network, DENSE, overlap), toy.heard(network, LONE, overlap)))
        for overlap in range(16)
    ]
    phonemes = [
        (phoneme, _effect(toy.produced(network, DENSE, [position]), toy.produced(network, LONE, [position])))
        for position, phoneme in enumerate(("shared", "unshared"))
    ]
    # Each neighbour starts its four shared features one place further round the target's ten.
    scattered = [
        [*((k + step) % 10 for step in range(4)), *own[4:]] for k, own in enumerate(toy.MEANINGS["distant"])
    ]
    varied, lone = toy.semantic_network(scattered), toy.semantic_network([])
    tasks = {"recognition": toy.understood, "production": toy.named}
    semantic = [(task, _effect(trial(varied), trial(lone))) for task, trial in tasks.items()]
    return {
        "plain_inhibition": grid.assign(effects=holding),
        "overlap": pd.DataFrame(overlaps, columns=["overlap", "effect"]),
        "phonemes": pd.DataFrame(phonemes, columns=["phoneme", "effect"]),
        "scattered_features": pd.DataFrame(semantic, columns=["task", "effect"]),
    }


def one_at_a_time() -> Outcome:
    """Which effects survive a change in one parameter, and how many can with the best frequency factor."""
    names = [*TABLE_A1, "steepness", "crossover"]
    table = pd.MultiIndex.from_product([names, CHANGES], names=["parameter", "change"]).to_frame(index=False)
    settings = pd.DataFrame(
        [{name: PARAMETERS[name] * (1 + change / 100)} for name in names for change in CHANGES]
    )
    outcomes = _outcomes(settings)
    tried = neighbor_effects(settings.merge(pd.DataFrame({"frequency_factor": FACTORS}), "cross"))
    holds = tried["holds"].to_numpy(bool, na_value=False).reshape(len(settings), len(FACTORS), -1)
    counts = {
        "effects": (outcomes == "survives").sum(axis=1),
        "effects_retuned": holds.sum(axis=2).max(axis=1),
    }
    return {"one_at_a_time": table.join(outcomes).assign(**counts)}


def jointly() -> Outcome:
    """Which effects survive in a Sobol sample of ±50% of all weights and decays."""
    from scipy.stats.qmc import Sobol

    factors = 0.5 + Sobol(len(TABLE_A1), scramble=False).random(SOBOL_POINTS)
    settings = pd.DataFrame(factors * list(TABLE_A1.values()), columns=list(TABLE_A1))
    return {"joint_sample": settings.join(_outcomes(settings))}


def _outcomes(settings: pd.DataFrame) -> pd.DataFrame:
    """One column for each effect: "survives", "reverses" or "no response"."""
    table = neighbor_effects(settings)
    codes = table["holds"].to_numpy(np.int8, na_value=2).reshape(len(settings), -1)
    names = np.array(["reverses", "survives", "no response"], object)
    return pd.DataFrame(names[codes], columns=table["effect"][: codes.shape[1]].tolist())


def _neighbor_peaks(run: Run) -> Doubles:
    """The first neighbour's highest activation up to the response, from a record of the words."""
    before = np.arange(run.traces.shape[1]) <= np.ceil(run.cycles)[:, None]
    peaks: Doubles = np.where(before, run.traces[..., NEIGHBOR], 0).max(axis=1)
    return peaks


def _effect(test: Trial, control: Trial) -> float:
    return float(test.run().cycles[0] - control.run().cycles[0])
