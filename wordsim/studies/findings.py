"""What a study returns: claims, each with a figure, an interval and a rule that decides it."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Finding:
    """One claim in plain words. `published` is NaN where the paper gives no figure."""

    finding: str
    published: float
    simulated: float
    low: float
    high: float
    holds: bool | None
    measure: str
    rule: str


def judge(
    claim: str,
    measure: str,
    simulated: float,
    interval: tuple[float, float] | None = None,
    *,
    above: float | None = None,
    below: float | None = None,
    published: float = math.nan,
) -> Finding:
    """The claim holds when the whole interval or, for an exact result, the value lies within the bounds."""
    low, high = interval or (simulated, simulated)
    bounds = [
        f"{side} {bound:g}" for side, bound in (("above", above), ("below", below)) if bound is not None
    ]
    if not bounds:
        raise ValueError("a finding needs a bound, or it could not fail")
    inside = (above is None or low > above) and (below is None or high < below)
    holds = None if math.isnan(low) or math.isnan(high) else bool(inside)
    rule = f"{'95% interval' if interval else 'value'} {' and '.join(bounds)}"
    return Finding(claim, published, float(simulated), float(low), float(high), holds, measure, rule)


def over_seeds(
    claim: str,
    measure: str,
    values: ArrayLike,
    *,
    above: float | None = None,
    below: float | None = None,
    published: float = math.nan,
) -> Finding:
    """Judge a claim on one value for each seed. One seed gives no interval, and so no verdict."""
    mean, low, high = mean_interval(values)
    return judge(claim, measure, mean, (low, high), above=above, below=below, published=published)


def mean_interval(values: ArrayLike) -> tuple[float, float, float]:
    """The mean and its 95% t interval."""
    from scipy.special import stdtrit

    sample = np.asarray(values, float)
    mean = float(sample.mean()) if sample.size else math.nan
    if sample.size < 2:
        return mean, math.nan, math.nan
    margin = float(stdtrit(sample.size - 1, 0.975) * sample.std(ddof=1)) / math.sqrt(sample.size)
    return mean, mean - margin, mean + margin


def findings_table(study: str, findings: Iterable[Finding]) -> pd.DataFrame:
    """One row a finding: study, finding, published, simulated, low, high, holds, measure, rule."""
    table = pd.DataFrame(map(asdict, findings), columns=[column.name for column in fields(Finding)])
    table.insert(0, "study", study)
    return table.astype({"holds": "boolean"})


@dataclass(frozen=True, repr=False)
class Results:
    """A study's findings, the tables behind them, and notes on its materials and method."""

    study: str
    findings: pd.DataFrame
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    lexicons: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    seeds: int | None = None

    def __repr__(self) -> str:
        return self.findings.drop(columns=["study", "measure", "rule"]).to_string(
            float_format="{:.3g}".format
        )

    def _repr_html_(self) -> str:
        return self.findings.to_html(float_format="{:.3g}".format, na_rep="", index=False)


def all_findings(results: Iterable[Results]) -> pd.DataFrame:
    """The findings of several studies in one table."""
    return pd.concat([result.findings for result in results], ignore_index=True)


def scoreboard(findings: pd.DataFrame) -> list[dict[str, str]]:
    """Findings as people read them: rounded figures, an interval where there is one, and a verdict."""
    return [
        {
            **{name: row[name] for name in ("finding", "measure", "rule")},
            "published": _rounded(row["published"]),
            "simulated": _rounded(row["simulated"]),
            "interval": f"{_rounded(row['low'])} to {_rounded(row['high'])}"
            if row["low"] < row["high"]
            else "",
            "verdict": "open" if pd.isna(row["holds"]) else "yes" if row["holds"] else "no",
        }
        for row in findings.to_dict("records")
    ]


def _rounded(value: float) -> str:
    text = "" if math.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return text.replace("-", "−")
