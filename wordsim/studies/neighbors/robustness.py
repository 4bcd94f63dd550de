"""The appendix's claim that the effects survive changes of 50% in the parameters."""

import numpy as np
import pandas as pd

from wordsim.neighbors.effects import neighbor_effects
from wordsim.neighbors.toy_networks import PARAMETERS, TABLE_A1
from wordsim.studies.findings import judge
from wordsim.studies.neighbors.simulations import Part

CHANGES = (-50, -40, -30, -20, -10, 10, 20, 30, 40, 50)
# The paper retunes the frequency factor for each setting.
FACTORS = np.arange(101, 301) / 100
SOBOL_POINTS = 4096
# What "almost all" is taken to mean.
ALMOST_ALL = 0.9


def _outcomes(settings: pd.DataFrame) -> pd.DataFrame:
    """One column for each effect: "survives", "reverses" or "no response"."""
    table = neighbor_effects(settings, jobs=1)
    codes = table["holds"].to_numpy(np.int8, na_value=2).reshape(len(settings), -1)
    names = np.array(["reverses", "survives", "no response"], object)
    return pd.DataFrame(names[codes], columns=table["effect"][: codes.shape[1]].tolist())


def _one_at_a_time() -> pd.DataFrame:
    names = [*TABLE_A1, "steepness", "crossover"]
    table = pd.MultiIndex.from_product([names, CHANGES], names=["parameter", "change"]).to_frame(index=False)
    settings = pd.DataFrame(
        [{name: PARAMETERS[name] * (1 + change / 100)} for name in names for change in CHANGES]
    )
    outcomes = _outcomes(settings)
    tried = neighbor_effects(settings.merge(pd.DataFrame({"frequency_factor": FACTORS}), "cross"), jobs=1)
    holds = tried["holds"].to_numpy(bool, na_value=False).reshape(len(settings), len(FACTORS), -1)
    counts = {
        "effects": (outcomes == "survives").sum(axis=1),
        "effects_retuned": holds.sum(axis=2).max(axis=1),
    }
    return table.join(outcomes).assign(**counts)


def _jointly() -> pd.DataFrame:
    from scipy.stats.qmc import Sobol

    factors = 0.5 + Sobol(len(TABLE_A1), scramble=False).random(SOBOL_POINTS)
    settings = pd.DataFrame(factors * list(TABLE_A1.values()), columns=list(TABLE_A1))
    return settings.join(_outcomes(settings))


def robustness() -> Part:
    single, joint = _one_at_a_time(), _jointly()
    in_table = single["parameter"].isin(list(TABLE_A1))
    survives = joint.drop(columns=list(TABLE_A1)) == "survives"
    shares = {
        "All effects survive a change of up to 50% in any one weight or decay": single["effects"][in_table]
        == 8,
        "All effects survive any one such change if the frequency factor is retuned": single[
            "effects_retuned"
        ][in_table]
        == 8,
        "The sigmoid's steepness and crossover are not critical, given such retuning": (
            single["effects_retuned"][~in_table] == 8
        ),
        "All effects survive changes of up to 50% in all weights and decays at once": survives.all(axis=1),
        "The seven effects that need no frequency factor survive joint changes": (
            survives.drop(columns="frequent_neighbor").all(axis=1)
        ),
    }
    findings = [
        judge(claim, f"share of {len(kept):,} settings", kept.mean(), above=ALMOST_ALL)
        for claim, kept in shares.items()
    ]
    return Part(findings, {"one_at_a_time": single, "joint_sample": joint}, [])
