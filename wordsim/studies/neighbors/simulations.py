"""Simulations 1 to 6: Table 1, the time courses, the central principle and the smaller claims."""

import dataclasses
from typing import NamedTuple

import numpy as np
import pandas as pd

from wordsim.neighbors import toy_networks as toy
from wordsim.neighbors.effects import complete, neighbor_effects
from wordsim.neighbors.toy_networks import DENSE, LONE, NEIGHBOR, Trial
from wordsim.networks.interactive import CrossEntropy, Run
from wordsim.networks.interactive.parts import Floats
from wordsim.studies.findings import Finding, judge

CLAIMS = {
    "visual": "Neighbours speed written word recognition",
    "frequent_neighbor": "More frequent neighbours slow written word recognition",
    "spoken": "Neighbours slow spoken word recognition",
    "production": "Neighbours speed word production",
    "near_recognition": "A near semantic neighbour slows recognition",
    "distant_recognition": "Distant semantic neighbours speed recognition",
    "near_production": "A near semantic neighbour slows production",
    "distant_production": "Distant semantic neighbours speed production",
}
SHOWN_CYCLES = 80


class Part(NamedTuple):
    """What one part of the study adds to its results."""

    findings: list[Finding]
    tables: dict[str, pd.DataFrame]
    notes: list[str]


def table_one() -> Part:
    table, effects = neighbor_effects(jobs=1).drop(columns="setting"), toy.effects()
    table["published_sign"] = [effect.sign for effect in effects.values()]
    table["neighbor_peak"] = [_neighbor_peaks(effect.test.run("words"))[0] for effect in effects.values()]
    claim = "One network gives all eight effects of neighbours, helpful and harmful"
    findings = [judge(claim, "effects with the published sign", table["holds"].sum(), above=7, published=8)]
    for name, difference in zip(effects, table["test_cycles"] - table["control_cycles"], strict=True):
        above, below = (0, None) if effects[name].sign > 0 else (None, 0)
        findings.append(
            judge(CLAIMS[name], "cycles, test minus control", difference, above=above, below=below)
        )
    peaks, harmful = table["neighbor_peak"], table["published_sign"] > 0
    findings.append(
        judge(
            "Across the eight effects, harmful neighbours are more active than helpful ones",
            "lowest peak of a harmful neighbour minus highest peak of a helpful one",
            peaks[harmful].min() - peaks[~harmful].max(),
            above=0,
        )
    )
    return Part(findings, {"effects": table, "time_courses": _time_courses()}, [])


def _neighbor_peaks(run: Run) -> Floats:
    """The first neighbour's highest activation up to the response, from a record of the words."""
    before = np.arange(run.traces.shape[1]) <= np.ceil(run.cycles)[:, None]
    peaks: Floats = np.where(before, run.traces[..., NEIGHBOR], 0).max(axis=1)
    return peaks


def _time_courses() -> pd.DataFrame:
    """The read-out of each trial, and the activations of its words."""
    curves = {}
    for name, effect in toy.effects().items():
        test, control = (trial.run("words", SHOWN_CYCLES) for trial in (effect.test, effect.control))
        curves[name, "test"], curves[name, "control"] = test.readouts[0], control.readouts[0]
        curves[name, "neighbor"] = test.traces[0, :, NEIGHBOR]
        if isinstance(effect.test.until, CrossEntropy):
            meaning = dataclasses.replace(effect.test.until, pattern=toy.MEANINGS[name.partition("_")[0]][0])
            neighbor = dataclasses.replace(effect.test, until=meaning)
            curves[name, "neighbor"] = neighbor.run("words", SHOWN_CYCLES).readouts[0]
        if name == "production":
            curves[name, "test_word"] = test.traces[0, :, DENSE]
            curves[name, "control_word"] = control.traces[0, :, LONE]
    columns = pd.DataFrame(curves).rename_axis(index="cycle", columns=["effect", "curve"])
    return columns.melt(ignore_index=False).reset_index()[["effect", "curve", "cycle", "value"]]


def principle() -> Part:
    """Turns the neighbours' weights up from nothing, and follows their activation and their effect."""
    factors = np.arange(1, 1001) / 500
    settings, network = complete(pd.DataFrame({"frequency_factor": factors})), toy.form_network(frequent=True)
    curves, notes = [], []
    for task, present in {"written": toy.seen, "spoken": toy.heard, "production": toy.spoken}.items():
        run = present(network, DENSE).sweep(settings, "words")
        effect, peaks = run.cycles - present(network, LONE).run().cycles, _neighbor_peaks(run)
        columns = {"task": task, "neighbor_weights": factors, "neighbor_peak": peaks, "effect": effect}
        curves.append(pd.DataFrame(columns).dropna())
        turns = np.flatnonzero((effect[:-1] < 0) & (effect[1:] >= 0))
        if len(turns):
            turn = np.interp(0, effect[turns[0] : turns[0] + 2], peaks[turns[0] : turns[0] + 2])
            notes.append(f"In the {task} task, help turns to harm when the neighbours peak at {turn:.2f}.")
        else:
            notes.append(f"In the {task} task, help never turns to harm.")
    table = pd.concat(curves, ignore_index=True)
    weak = table["effect"][table["neighbor_peak"].between(0, 0.1, "neither")]
    measure = "share of trials that are speeded, of those whose neighbours peak below 0.1"
    findings = [judge("Weakly active neighbours help", measure, (weak < 0).mean(), above=0.99)]
    measure = "effect in cycles of the most active neighbours that still allow a response"
    for task, curve in zip(table["task"].unique(), curves, strict=True):
        strongest = curve["effect"].to_numpy()[curve["neighbor_peak"].argmax()]
        findings.append(
            judge(f"Strongly active neighbours hinder, in the {task} task", measure, strongest, above=0)
        )
    return Part(findings, {"principle": table}, notes)


def _effect(test: Trial, control: Trial) -> float:
    return float(test.run().cycles[0] - control.run().cycles[0])


def smaller_claims() -> Part:
    grid = pd.MultiIndex.from_product(
        [np.geomspace(0.001, 2, 100), np.linspace(1.1, 2, 10)], names=["inhibition", "frequency_factor"]
    ).to_frame(index=False)
    holding = neighbor_effects(grid, sigmoid=False, jobs=1).groupby("setting")["holds"].sum()
    network = toy.form_network().freeze()
    overlaps = pd.DataFrame({"overlap": range(16)})
    overlaps["effect"] = [
        _effect(toy.heard(network, DENSE, overlap), toy.heard(network, LONE, overlap))
        for overlap in range(16)
    ]
    shared, unshared = (
        _effect(toy.spoken(network, LONE, [position]), toy.spoken(network, DENSE, [position]))
        for position in (0, 1)
    )
    # Each neighbour starts its four shared features one place further round the target's ten.
    scattered = [
        [*((k + step) % 10 for step in range(4)), *own[4:]] for k, own in enumerate(toy.MEANINGS["distant"])
    ]
    varied, lone = toy.semantic_network(scattered), toy.semantic_network([])
    reversing = overlaps["overlap"][overlaps["effect"] <= 0].tolist()
    notes = [
        f"The spoken effect reverses at an overlap of {first} cycles; the paper's is 6."
        for first in reversing[:1]
    ]
    findings = [
        judge(
            "The effects need sigmoid inhibition",
            "most effects that plain inhibition gives, over 1,000 settings",
            holding.max(),
            below=8,
        ),
        judge(
            "The spoken effect does not depend on the overlap between phonemes",
            "smallest effect in cycles, over overlaps of 0 to 15 cycles",
            overlaps["effect"].to_numpy().min(),
            above=0,
        ),
        judge(
            "In production, the shared phoneme gains most",
            "cycles gained by the shared phoneme minus those gained by the other",
            shared - unshared,
            above=0,
        ),
        judge("In production, the unshared phoneme gains too", "cycles gained", unshared, above=0),
        judge(
            "Distant semantic neighbours help even when each shares different features",
            "cycles, test minus control, in the task where they help more",
            np.min([_effect(task(varied), task(lone)) for task in (toy.understood, toy.named)]),
            below=0,
        ),
    ]
    return Part(findings, {"plain_inhibition": grid.assign(effects=holding), "overlap": overlaps}, notes)
