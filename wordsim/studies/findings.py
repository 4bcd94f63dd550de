"""Claims, the estimates that decide them, and the table of findings that they become."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Range = tuple[float, float]

ANY: Range = (-math.inf, math.inf)
PERCENT: Range = (0, 100)
CORRELATION: Range = (-1, 1)
SOURCES = ("paper", "prediction", "ours")
VERDICTS = ("yes", "no", "inconclusive")
# A value matches the published one in size when it is within this share of it.
SIZE_TOLERANCE = 0.25
COLUMNS = [
    *("study", "finding", "published", "simulated", "low", "high", "holds", "measure", "rule"),
    *("topic", "source", "verdict", "size", "people_ms"),
]


class Estimate(NamedTuple):
    """A value and its 95% interval. The value is NaN where it could not be measured."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    is_exact: bool = False


def exactly(value: float) -> Estimate:
    """The result of a simulation that has no chance in it."""
    return Estimate(float(value), float(value), float(value), is_exact=True)


def mean_of(values: ArrayLike, possible: Range = ANY) -> Estimate:
    """The mean of the values that are not missing, with its t interval cut to the `possible` range."""
    from scipy.special import stdtrit

    sample = np.asarray(values, float)
    sample = sample[~np.isnan(sample)]
    if sample.size < 2:
        return Estimate(*sample.tolist())
    mean = float(sample.mean())
    margin = float(stdtrit(sample.size - 1, 0.975) * sample.std(ddof=1)) / math.sqrt(sample.size)
    return Estimate(mean, max(mean - margin, possible[0]), min(mean + margin, possible[1]))


@dataclass(frozen=True)
class Claim:
    """A statement, and the bounds within which a measure must lie for it to hold.

    Attributes
    ----------
    text, measure : str
        The statement in plain words, and what was measured.
    estimate : Estimate
    above, below : float
        The bounds. There is at least one.
    source : str
        "paper" for what the paper found, "prediction" for what it foresaw but did not run, or "ours".
    published : float
        The paper's value of the measure.
    least_tolerance : float
        For a published value near zero, the gap that still counts as a match in size.
    people_ms : float
        The same effect in people's response times.
    provided : (str, bool), optional
        A condition without which the measure says nothing, and whether it is met.
    """

    text: str
    measure: str
    estimate: Estimate
    _: KW_ONLY
    above: float = -math.inf
    below: float = math.inf
    source: Literal["paper", "prediction", "ours"] = "paper"
    published: float = math.nan
    least_tolerance: float = 0
    people_ms: float = math.nan
    provided: tuple[str, bool] | None = None

    def __post_init__(self) -> None:
        if (self.above, self.below) == ANY:
            raise ValueError("a claim needs a bound, or it could not fail")

    @property
    def rule(self) -> str:
        """What must be so for the claim to hold."""
        bounds = {"above": self.above, "below": self.below}
        limits = " and ".join(f"{side} {bound:g}" for side, bound in bounds.items() if math.isfinite(bound))
        condition = f", provided that {self.provided[0]}" if self.provided else ""
        return f"{'value' if self.estimate.is_exact else '95% interval'} {limits}{condition}"

    @property
    def verdict(self) -> str:
        """Whether the interval lies within the bounds, outside them, or on both sides of one."""
        _, low, high, _ = self.estimate
        if (self.provided and not self.provided[1]) or high <= self.above or low >= self.below:
            return "no"
        return "yes" if self.above < low and high < self.below else "inconclusive"

    @property
    def size(self) -> str | None:
        """How ours compares with the published value. It is "unclear" if only the interval comes near."""
        value, low, high, _ = self.estimate
        if math.isnan(self.published):
            return None
        tolerance = max(SIZE_TOLERANCE * abs(self.published), self.least_tolerance)
        if abs(value - self.published) <= tolerance:
            return "similar"
        if not (high < self.published - tolerance or low > self.published + tolerance):
            return "unclear"
        if value * self.published < 0:
            return "opposite"
        return "larger" if abs(value) > abs(self.published) else "smaller"


Claims = Iterable[Claim]


def findings_table(study: str, claims: Iterable[tuple[str, Claim]]) -> pd.DataFrame:
    """One row for each topic's claim."""
    rows = [
        {
            "study": study,
            "finding": claim.text,
            "published": claim.published,
            "simulated": claim.estimate.value,
            "low": claim.estimate.low,
            "high": claim.estimate.high,
            "holds": None if math.isnan(claim.estimate.low) else claim.verdict == "yes",
            "measure": claim.measure,
            "rule": claim.rule,
            "topic": topic,
            "source": claim.source,
            "verdict": claim.verdict,
            "size": claim.size,
            "people_ms": claim.people_ms,
        }
        for topic, claim in claims
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"holds": "boolean", "published": float})


def count_findings(findings: pd.DataFrame) -> pd.DataFrame:
    """Count the verdicts on the papers' results, on their predictions and on our own claims, apart.

    Parameters
    ----------
    findings : DataFrame
        A study's `findings`, or those of `all_findings`.

    Returns
    -------
    DataFrame
        A row for each `source`, with the columns yes, no and inconclusive.

    Examples
    --------
    >>> findings = pd.DataFrame({"source": ["paper", "paper", "ours"], "verdict": ["yes", "no", "yes"]})
    >>> count_findings(findings).loc["paper"].tolist()
    [1, 1, 0]
    """
    counts = pd.crosstab(findings["source"], findings["verdict"])
    return counts.reindex(index=SOURCES, columns=VERDICTS, fill_value=0)


def scoreboard(findings: pd.DataFrame) -> list[dict[str, str]]:
    """Findings as people read them: all text, with rounded figures, and an interval where there is one."""
    return [
        {
            **{name: row[name] for name in ("finding", "measure", "rule", "source", "verdict")},
            **{name: _rounded(row[name]) for name in ("published", "simulated", "people_ms")},
            "size": "" if pd.isna(row["size"]) else row["size"],
            "interval": f"{_rounded(row['low'])} to {_rounded(row['high'])}" * (row["low"] < row["high"]),
        }
        for row in findings.to_dict("records")
    ]


def _rounded(value: float) -> str:
    text = "" if math.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return text.replace("-", "−")
