"""Judging a finished game: what its participants sent and got, against its record.

The record is replayed through the engine, and each update must be exactly one step of that replay.
That would miss a bug in the engine itself, so `scores` and `secrecy` bring rules of their own.
"""

from collections.abc import Iterator

from patternhall.protocol.record import Record
from patternhall.tools.soak.checks import clocks, ledger, scores, secrecy, updates
from patternhall.tools.soak.checks.evidence import Evidence
from patternhall.tools.soak.findings import Played
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.violation import Violation
from patternhall.tools.verify import BadRecord, read_record, verify


def judge(game: Played, time_scale: float, lag: Lag) -> None:
    """Adds the game's record, lateness and violations to it: the first of each kind."""
    assert game.record_json is not None
    found: list[Violation] = []
    try:
        verify(game.record_json)
    except BadRecord as problem:
        found.append(Violation("record", str(problem)))
    try:
        game.record = read_record(game.record_json)
        evidence = Evidence(game.record, game.transcripts)
    except BadRecord:
        game.violations += found
        return
    found += _as_planned(game, game.record)
    for check in (secrecy.check, ledger.check, scores.check):
        found += check(evidence)
    found += updates.check(evidence, lag)
    found += clocks.check(evidence, time_scale, lag)
    game.late_s = max((late.seconds for late in clocks.lateness(evidence)), default=0)
    first: dict[str, Violation] = {}
    for violation in found:
        first.setdefault(violation.check, violation)
    game.violations += first.values()


def _as_planned(game: Played, record: Record) -> Iterator[Violation]:
    plan = game.plan
    asked = (game.room, plan.mode.facts.mode, plan.mode.options(plan.options, False))
    if (record.room, record.mode, record.options) != asked:
        yield Violation("record", f"it is not the record of the game that was asked for: {asked}")
    if sorted(game.contenders) != sorted(plan.seats):
        yield Violation("outcome", f"the seats went to {', '.join(map(str, game.contenders))}")
