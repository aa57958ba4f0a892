"""Checks that updates are the replay's steps, in order, with none skipped or idle."""

from collections import Counter
from collections.abc import Iterator

from patternhall.protocol.pushes import PASSING
from patternhall.tools.games.catalogue import KITS
from patternhall.tools.games.oracle import WAITING
from patternhall.tools.replay import plain
from patternhall.tools.soak.checks.evidence import Evidence, Seen, Trace, prompt_of
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Violation

INVITATIONS = 2
"""A tournament shows a connection its game unasked: after `hello`, and when a node learns of it."""


def check(evidence: Evidence, lag: Lag) -> Iterator[Violation]:
    for trace in evidence.traces:
        before: Seen | None = None
        entered, repeats = False, Counter[int]()
        for seen in trace.seen:
            if seen.message["type"] != "update":
                entered |= seen.message["type"] == "ok" and "room" in seen.message
                continue
            where = f"{trace.name}, seq {seen.message['seq']}"
            if seen.step is None:
                prompt = seen.message["prompt"]
                yield Violation("lost", f"{where}: no step of the record has it with {prompt}")
                continue
            if evidence.in_tournament and before and not entered and _repeats(before, seen):
                repeats[seen.frame.connection] += 1
                entered = repeats[seen.frame.connection] <= INVITATIONS
            for check, detail in (
                *_content(evidence, trace, seen.step, seen.message),
                *_succession(evidence, trace, before, seen, entered, lag),
            ):
                yield Violation(check, f"{where}: {detail}")
            before, entered = seen, False


def _content(evidence: Evidence, trace: Trace, step: int, update: Message) -> Iterator[Violation]:
    record = evidence.record
    if update["deal_hash"] != record.deal_hash:
        yield Violation("record", "the deal_hash in play is not the record's")
    expected: Message = {"room": record.room, "game": record.game, "mode": record.mode}
    expected["options"] = record.options
    if step == WAITING:
        expected |= {"view": None, "prompt": None, "result": None}
    else:
        match = evidence.matches[step]
        view = plain(match.view(trace.seat, match.at_ms))
        stopwatch = KITS[record.game].stopwatch(view)
        if stopwatch and update["view"][stopwatch] >= view[stopwatch]:
            view[stopwatch] = update["view"][stopwatch]
        expected |= {
            "status": "over" if match.result else "playing",
            "seat": trace.seat,
            "view": view,
            "prompt": prompt_of(match, trace.seat),
            "result": match.result,
        }
    if difference := _difference({field: update[field] for field in expected}, expected, "update"):
        yield Violation("outcome", difference)


def _succession(
    evidence: Evidence, trace: Trace, before: Seen | None, seen: Seen, entered: bool, lag: Lag
) -> Iterator[Violation]:
    """Checks that an update follows from the one before it.

    With `entered`, this update is the one that follows a `join`, a `watch` or an invitation.
    """
    assert seen.step is not None
    last = WAITING if before is None or before.step is None else before.step
    events = seen.message["events"]
    if seen.step < last:
        yield Violation("order", f"it shows step {seen.step}, and came after step {last}")
    elif before is None or entered or before.frame.connection != seen.frame.connection:
        if events and events != evidence.events(trace.seat, WAITING, seen.step)[-len(events) :]:
            yield Violation("outcome", f"these are not the latest events: {events}")
    elif not events and seen.step > last and lag.had_outage(before.frame.at, seen.frame.at):
        pass  # The socket outlived its room's node, and catches up as after a reconnection.
    elif events != (due := evidence.events(trace.seat, last, seen.step)):
        yield Violation("order", f"its events are {events}, where the record gives {due}")
    elif _repeats(before, seen):
        yield Violation("secret", "an update with nothing new hints that something hidden happened")


def _repeats(before: Seen, seen: Seen) -> bool:
    return not seen.message["events"] and _timeless(seen.message) == _timeless(before.message)


def _timeless(update: Message) -> Message:
    view = update["view"]
    if view and (stopwatch := KITS[update["game"]].stopwatch(view)):
        view = {**view, stopwatch: None}
    return {**update, "view": view, **dict.fromkeys(PASSING)}


def _difference(got: object, due: object, path: str) -> str | None:
    if got == due:
        return None
    if isinstance(got, dict) and isinstance(due, dict):
        for key in {**due, **got}:
            if key not in got or key not in due:
                return f"{path}.{key} is {'missing' if key in due else 'no field of the protocol'}"
            if difference := _difference(got[key], due[key], f"{path}.{key}"):
                return difference
    return f"{path} is {got!s:.300}, where the record gives {due!s:.300}"
