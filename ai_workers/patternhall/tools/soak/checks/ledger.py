"""Checks the bots' requests and their replies against the moves in the record."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from patternhall.tools.soak.checks.evidence import Evidence, Trace
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Violation


class Exchange(NamedTuple):
    request: Message
    reply: Message
    """Empty if the connection ended first."""
    shown: int
    """The latest step that its connection had been shown before the reply."""


def check(evidence: Evidence) -> Iterator[Violation]:
    for trace in evidence.traces:
        if trace.seat is not None:
            exchanges = _exchanges(trace)
            for check, detail in (
                *_answers_hold(evidence, trace.seat, exchanges),
                *_nothing_made_up(evidence, trace.seat, exchanges),
            ):
                yield Violation(check, f"{trace.name} in seat {trace.seat}: {detail}")


def _exchanges(trace: Trace) -> list[Exchange]:
    exchanges: dict[tuple[int, int], Exchange] = {}
    shown: dict[int, int] = {}
    for frame, message, step in trace.seen:
        if step is not None:
            shown[frame.connection] = step
        elif frame.way == "sent":
            exchanges[frame.connection, message["id"]] = Exchange(message, {}, 0)
        elif message["type"] in ("ok", "error"):
            key = frame.connection, message["id"]
            exchanges[key] = Exchange(
                exchanges[key].request, message, shown.get(frame.connection, 0)
            )
    return list(exchanges.values())


def _answers_hold(evidence: Evidence, seat: int, exchanges: list[Exchange]) -> Iterator[Violation]:
    acknowledged: Counter[int] = Counter()
    # `applied` is promised only for a seat's last action, and only this one is so for certain.
    last = evidence.matches[-1].acted[seat]
    for request, reply, shown in exchanges:
        ok = reply.get("type") == "ok"
        if request["type"] == "resign" and ok and not _forfeits(evidence, seat):
            yield Violation("lost", "its `resign` was acknowledged, but is not in the record")
        if request["type"] != "act":
            continue
        number, action = request["prompt"], request["action"]
        step = evidence.acts.get((seat, number))
        if ok:
            acknowledged[number] += 1
            if step is None or evidence.moves[step - 1]["action"] != action:
                what = f"{action} at prompt {number}"
                yield Violation("lost", f"{what} was acknowledged, but is not in the record")
            elif shown >= step:
                yield Violation("order", f"the update for prompt {number} came before its `ok`")
        elif reply.get("applied") and step is None:
            yield Violation("lost", f"prompt {number} was called applied, but is not in the record")
        elif reply.get("code") == "stale" and not reply.get("applied") and number == last:
            yield Violation("order", f"prompt {number} was applied, but `stale` denies it")
    for number, count in acknowledged.items():
        if count > 1:
            yield Violation("twice", f"prompt {number} was acknowledged {count} times")


def _nothing_made_up(
    evidence: Evidence, seat: int, exchanges: list[Exchange]
) -> Iterator[Violation]:
    # After `unavailable` the outcome is unknown. Any other error means that nothing happened.
    live = [e.request for e in exchanges if e.reply.get("code") in (None, "unavailable")]
    sent = [(request["prompt"], request["action"]) for request in live if "action" in request]
    for (actor, number), step in evidence.acts.items():
        action = evidence.moves[step - 1]["action"]
        if actor == seat and (number, action) not in sent:
            what = f"{action} at prompt {number}"
            yield Violation("twice", f"the record has {what}, which was not sent or was refused")
    resigned = any(request["type"] == "resign" for request in live)
    for reason in _forfeits(evidence, seat):
        if not (reason == "resigned" and resigned):
            yield Violation("outcome", f"it was put out as {reason!r}, though it played on")


def _forfeits(evidence: Evidence, seat: int) -> list[str]:
    return [m["reason"] for m in evidence.moves if m["type"] == "forfeit" and seat in m["seats"]]
