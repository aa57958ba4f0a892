"""Checks the bots' requests and their replies against the moves in the record."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, cast

from patternhall.engine.mode import Timed
from patternhall.tools.soak.checks.evidence import Evidence, Trace
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Violation

IDLE_MS = 120_000


class Exchange(NamedTuple):
    request: Message
    reply: Message
    """Empty if the connection ended first."""
    shown: int
    """The latest step that its connection had been shown before the reply."""


def check(evidence: Evidence, cut_short: bool) -> Iterator[Violation]:
    """Checks each seat. In a game that was `cut_short`, the soak resigned for them all."""
    for trace in evidence.traces:
        if trace.seat is not None:
            exchanges = _exchanges(trace)
            for check, detail in (
                *_answers_hold(evidence, trace.seat, exchanges),
                *_nothing_made_up(evidence, trace.seat, exchanges, cut_short),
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
    evidence: Evidence, seat: int, exchanges: list[Exchange], cut_short: bool
) -> Iterator[Violation]:
    # After `unavailable` the outcome is unknown. Any other error means that nothing happened.
    live = [e.request for e in exchanges if e.reply.get("code") in (None, "unavailable")]
    sent = [(request["prompt"], request["action"]) for request in live if "action" in request]
    for (actor, number), step in evidence.acts.items():
        action = evidence.moves[step - 1]["action"]
        if actor == seat and (number, action) not in sent:
            what = f"{action} at prompt {number}"
            yield Violation("twice", f"the record has {what}, which was not sent or was refused")
    resigned = cut_short or any(request["type"] == "resign" for request in live)
    for step in _forfeits(evidence, seat):
        reason = evidence.moves[step]["reason"]
        if not ((reason == "resigned" and resigned) or _by_the_rules(evidence, step, seat)):
            yield Violation("outcome", f"it was put out as {reason!r}, though it played on")


def _forfeits(evidence: Evidence, seat: int) -> list[int]:
    """Lists the numbers of the moves that put the seat out."""
    moves = enumerate(evidence.moves)
    return [step for step, move in moves if move["type"] == "forfeit" and seat in move["seats"]]


def _by_the_rules(evidence: Evidence, step: int, seat: int) -> bool:
    """Tells whether the record shows why a seat was put out.

    The cause may be a lapsed turn (R5), idleness (R6) or a no-show.
    """
    match, move = evidence.matches[step], evidence.moves[step]
    if move["reason"] == "aborted" and move["at_ms"] >= (match.deadline or 0):
        lapsed = [n for s, n in enumerate(match.numbers) if match.prompt(s) and not match.acted[s]]
        return lapsed == [match.mode.facts.abort_turn]
    if move["reason"] == "abandoned":
        return evidence.in_tournament and not match.acted[seat]
    if move["reason"] == "gave_up" and match.mode.facts.timed:
        mode = cast(Timed, match.mode)
        finish_ms, acted_ms = mode.first_finish_ms(match.state), mode.acted_ms(match.state, seat)
        return finish_ms is not None and move["at_ms"] - max(finish_ms, acted_ms) >= IDLE_MS
    return False
