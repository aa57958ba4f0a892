"""Judges a finished game: what its participants sent and got, against its record.

The record is replayed through the engine, and each update must be exactly one step of that replay.
That would miss a bug in the engine itself, so `rules` asks the game's oracle as well.
"""

from collections.abc import Iterator

from patternhall.protocol.record import Record
from patternhall.tools.soak.checks import clocks, conduct, hints, replies, rules, updates
from patternhall.tools.soak.checks.evidence import Evidence
from patternhall.tools.soak.findings import Played
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.violation import Violation
from patternhall.tools.verify import BadRecord, read_record, verify


def judge(game: Played, time_scale: float, lag: Lag) -> None:
    """Add the game's record, lateness and violations to it: the first of each kind."""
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
    found += replies.check(evidence, game.cut_short)
    for check in (rules.check_secrets, rules.check_result, hints.check):
        found += check(evidence)
    found += updates.check(evidence, lag)
    found += clocks.check(evidence, time_scale, lag)
    game.conduct = conduct.by_seat(evidence)
    found += _program_played(game, lag)
    game.late_s = max((late.seconds for late in clocks.lateness(evidence)), default=0)
    first: dict[str, Violation] = {}
    for violation in found:
        first.setdefault(violation.check, violation)
    game.violations += first.values()


def _program_played(game: Played, lag: Lag) -> Iterator[Violation]:
    frames = game.transcripts[0].frames
    if lag.had_outage(frames[0].at, frames[-1].at):
        return  # On fast clocks, a whole game can pass while a program reconnects.
    cut_short = any("resigned" in seat.forfeits for seat in game.conduct)
    for contender, own in zip(game.contenders, game.conduct, strict=True):
        if contender.kind == "program" and conduct.never_moved(own, cut_short):
            ending = "".join(f", and it was put out as {reason}" for reason in own.forfeits)
            advice = "If it is only slow, lower --time-scale"
            detail = f"the program never moved: {own.lapsed} of its prompts lapsed{ending}"
            yield Violation("player", f"{detail}. {advice}")


def _as_planned(game: Played, record: Record) -> Iterator[Violation]:
    plan = game.plan
    asked = (game.room, plan.mode.facts.mode, plan.room_options())
    if (record.room, record.mode, record.options) != asked:
        yield Violation("record", f"it is not the record of the game that was asked for: {asked}")
    if sorted(game.contenders) != sorted(plan.seats):
        yield Violation("outcome", f"the seats went to {', '.join(map(str, game.contenders))}")
