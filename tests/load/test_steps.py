"""What limited a step of a load test, and what the report says of it."""

from collections import Counter

import pytest

from patternhall.tools.load import report
from patternhall.tools.load.crowd import MIX, Sample
from patternhall.tools.load.ramp import Findings, Plan
from patternhall.tools.load.steps import sizes, step_of

QUIET = Sample(10, 1, 100, [0.005] * 100, [0.001] * 100, Counter(), Counter(), Counter())
SLOW = QUIET._replace(latencies=[0.005] * 98 + [0.3] * 2)


@pytest.mark.parametrize(
    ("sample", "limit", "advice"),
    [
        (QUIET, None, "Raise --max-players"),
        (QUIET._replace(cpu_seconds=9.9), None, "Raise --max-players"),
        (SLOW, "latency", "the p99 was 300.0 ms"),
        (SLOW._replace(lateness=[0.02] * 100), "latency", "the p99 was 300.0 ms"),
        (SLOW._replace(lateness=[0.2] * 100), "generator", "200 ms late"),
        (SLOW._replace(cpu_seconds=9.9), "generator", "99% busy"),
        (QUIET._replace(shortages=Counter(["no files"])), "generator", "ulimit -n"),
        (SLOW._replace(refusals=Counter(["live_rooms"])), "refusals", "2 × 'live_rooms'"),
        (QUIET._replace(errors=Counter(["<b>\x1b"])), "errors", r"2 × '<b>\x1b'"),
    ],
)
def test_the_cause_is_named_with_what_to_do(sample, limit, advice):
    steps = [step_of(10, [QUIET], None), step_of(20, [sample, sample], None)]
    assert steps[1].limit(100) == limit
    findings = Findings(Plan(None, 20, 10, 100, 2), steps, limit or "max-players")
    assert findings.players == (10 if limit else 20)
    assert advice in report.advice(findings)[0]
    assert "<b>\\" not in report.as_html(findings, [])


def test_a_step_in_which_nobody_could_move_does_not_hold():
    assert step_of(10, [QUIET._replace(moves=0, latencies=[])], None).limit(100) == "errors"


@pytest.mark.parametrize("most", [1, 10, 40, 999, 20_000, 42_000])
def test_the_steps_rise_to_the_most_that_was_asked(most):
    assert sizes(most) == sorted(set(sizes(most)))
    assert sizes(most)[0] <= 200
    assert sizes(most)[-1] == most


def test_the_mix_is_as_the_manual_says():
    everyone = sum(party.size for party in MIX)
    assert sum(party.size for party in MIX if party.size == 2) / everyone == 0.6
    assert sum(party.size == 1 for party in MIX if party.players) / everyone == 0.1
