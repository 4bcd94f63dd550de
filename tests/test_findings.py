import math

import numpy as np
import pytest
from scipy import stats

import wordsim as ws
from wordsim.studies.findings import PERCENT, Claim, Estimate, exactly, findings_table, mean_of


def judged(estimate, **options):
    return findings_table("study", [("topic", Claim("text", "measure", estimate, **options))]).iloc[0]


@pytest.mark.parametrize(
    ("estimate", "bounds", "verdict"),
    [
        (Estimate(2, 1, 3), {"above": 0}, "yes"),
        (Estimate(1, -1, 3), {"above": 0}, "inconclusive"),
        (Estimate(-1, -3, 1), {"above": 0}, "inconclusive"),
        (Estimate(-2, -3, -1), {"above": 0}, "no"),
        (Estimate(0, -0.5, 0.5), {"above": -1, "below": 1}, "yes"),
        (Estimate(0, -2, 2), {"above": -1, "below": 1}, "inconclusive"),
        (Estimate(3, 2, 4), {"above": -1, "below": 1}, "no"),
        (exactly(0), {"above": 0}, "no"),
        (Estimate(2, 1, 3), {"above": 0, "provided": ("it has learned", False)}, "no"),
    ],
)
def test_the_verdict_is_inconclusive_where_the_interval_allows_both(estimate, bounds, verdict):
    row = judged(estimate, **bounds)
    assert (row.verdict, row.holds) == (verdict, verdict == "yes")


def test_one_seed_decides_nothing():
    row = judged(mean_of([5.0]), above=0)
    assert (row.simulated, row.verdict) == (5, "inconclusive")
    assert row.isna().holds


@pytest.mark.parametrize(
    ("estimate", "published", "size"),
    [
        (Estimate(4.25, 4.0, 4.5), 2.48, "larger"),
        (Estimate(71, 60, 82), 35.7, "larger"),
        (Estimate(-2, -2.5, -1.5), -6.42, "smaller"),
        (Estimate(21.5, 20, 23), 23, "similar"),
        (Estimate(4.25, 2.5, 6), 2.48, "unclear"),
        (Estimate(-2, -3, -1), 2.48, "opposite"),
        (Estimate(2, 1, 3), math.nan, None),
    ],
)
def test_size_is_judged_apart_from_direction(estimate, published, size):
    assert judged(estimate, above=0, published=published)["size"] == size


def test_intervals_are_students_and_stay_within_what_is_possible():
    values = np.array([3.0, 40, 95])
    expected = stats.t.interval(0.95, 2, values.mean(), stats.sem(values))
    assert mean_of([*values, np.nan])[1:3] == pytest.approx(expected)
    assert mean_of(values, PERCENT)[1:3] == (0, 100)


def test_a_claim_that_could_not_fail_is_refused():
    with pytest.raises(ValueError, match="needs a bound"):
        Claim("text", "measure", exactly(1))


@pytest.mark.parametrize("arguments", [{"seeds": 2000}, {"seeds": 0}, {"study": "all"}, {"stimuli": "a.csv"}])
def test_bad_requests_are_refused(arguments):
    with pytest.raises(ws.errors.InputError):
        ws.studies.reproduce(**arguments)
