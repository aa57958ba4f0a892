"""Checks that clocks run out neither early nor unduly late, by the soak's own watch."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from patternhall.tools.soak.checks.evidence import Evidence, Seen
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.violation import Violation

GRACE_S = 0.5
"""The most that the server may wait for a seat's round trip."""
LATE_S = 0.5
LAG_COUNTS = 2
"""An expiry can wait its turn in the server, and then again in the soak."""
STANDSTILL_S = 3
"""A server that has stood still for 2 s must start the phase again (R4). This allows for grace."""
ROUNDING_S = 0.005
DRIFT = 1.002
"""Another machine's watch is not ours, and its time scale is only known to four digits."""


class Late(NamedTuple):
    seconds: float
    until: float
    where: str


def check(evidence: Evidence, time_scale: float, lag: Lag) -> Iterator[Violation]:
    yield from _early(evidence, time_scale)
    yield from _overstated(evidence, time_scale)
    yield from _lost_to_an_outage(evidence, time_scale)
    for seconds, until, where in lateness(evidence):
        if seconds > GRACE_S + LATE_S:
            behind = lag.worst(until - seconds, until)
            if seconds > GRACE_S + LATE_S + LAG_COUNTS * behind:
                detail = f"ran out {seconds:.2f} s late, while the worst lag was {behind:.2f} s"
                yield Violation("clock", f"{where}: the clock {detail}")


def lateness(evidence: Evidence) -> Iterator[Late]:
    """Yields how long after its `clock_ms` each expiry came, if a healthy connection waited."""
    for trace in evidence.traces:
        before: Seen | None = None
        for seen in trace.seen:
            frame, update, step = seen
            if frame.way == "note":
                before = None
            if step is None:
                continue
            if before and before.step != step and _is_expiry(evidence, step):
                clock_ms = before.message["clock_ms"]
                if clock_ms is not None and not before.message.get("paused"):
                    seconds = frame.at - before.frame.at - clock_ms / 1000
                    yield Late(seconds, frame.at, f"{trace.name}, seq {update['seq']}")
            before = seen


def _early(evidence: Evidence, time_scale: float) -> Iterator[Violation]:
    """Finds clocks that ran out early.

    A move is stamped after we sent it, and seen after it happened. No lag can bend either.

    So each action gives a moment before which the game's time cannot have been 0, and each expiry a
    moment before which nobody can have seen it.
    """
    sent_at: dict[int, float] = {}
    seen_at: dict[int, float] = {}
    for trace in evidence.traces:
        for frame, message, step in reversed(trace.seen):
            if step is not None:
                seen_at[step] = min(frame.at, seen_at.get(step, math.inf))
            elif message["type"] == "create":
                sent_at[0] = frame.at
            elif message["type"] == "act":
                sent_at[evidence.acts.get((trace.seat, message["prompt"]), -1)] = frame.at
    origin = sent_at.get(0, -math.inf)
    for step, move in enumerate(evidence.moves, 1):
        elapsed_s = move["at_ms"] / 1000 / time_scale / DRIFT
        # An action that came within its grace is stamped with the deadline, not with its arrival.
        if step in sent_at and move["at_ms"] != evidence.matches[step - 1].deadline:
            origin = max(origin, sent_at[step] - elapsed_s)
        elif move["type"] == "resume":
            origin = -math.inf
        elif move["type"] == "expire" and step in seen_at:
            early_s = origin + elapsed_s - seen_at[step]
            if early_s > ROUNDING_S:
                yield Violation("clock", f"move {step}: the clock ran out {early_s:.3f} s early")


def _lost_to_an_outage(evidence: Evidence, time_scale: float) -> Iterator[Violation]:
    """Finds clocks that ran out while the server stood still, by how late it noticed."""
    for step, (before, move) in enumerate(zip(evidence.matches, evidence.moves, strict=False), 1):
        if move["type"] == "expire" and before.deadline is not None:
            late_s = (move["at_ms"] - before.deadline) / 1000 / time_scale
            if late_s > STANDSTILL_S:
                detail = f"ran out while the server stood still for {late_s:.1f} s"
                yield Violation("clock", f"move {step}: the clock {detail}")


def _overstated(evidence: Evidence, time_scale: float) -> Iterator[Violation]:
    for trace in evidence.traces:
        for _, update, step in trace.updates():
            if step is None or step < 0 or update.get("paused"):
                continue
            match, clock_ms = evidence.matches[step], update["clock_ms"]
            left_ms = None if match.deadline is None else max(0, match.deadline - match.at_ms)
            if left_ms is None or clock_ms is None:
                wrong = left_ms != clock_ms
            else:
                wrong = not 0 <= clock_ms <= left_ms / time_scale * DRIFT + 1
            if wrong:
                detail = f"clock_ms is {clock_ms}, with {left_ms} ms of game time left"
                yield Violation("clock", f"{trace.name}, seq {update['seq']}: {detail}")


def _is_expiry(evidence: Evidence, step: int) -> bool:
    return step > 0 and evidence.moves[step - 1]["type"] == "expire"
