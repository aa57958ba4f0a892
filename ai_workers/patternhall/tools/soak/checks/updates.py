"""Every update is a step of the replay, the steps come in order, and none is skipped or idle."""

from collections.abc import Iterator

from patternhall.tools.soak.checks.evidence import (
    WAITING,
    Evidence,
    Seen,
    Witness,
    plain,
    prompt_of,
)
from patternhall.tools.soak.lag import Lag
from patternhall.tools.soak.transcript import Message
from patternhall.tools.soak.violation import Violation


def check(evidence: Evidence, lag: Lag) -> Iterator[Violation]:
    for witness in evidence.witnesses:
        before: Seen | None = None
        for seen in witness.updates():
            where = f"{witness.name}, seq {seen.message['seq']}"
            if seen.step is None:
                prompt = seen.message["prompt"]
                yield Violation("lost", f"{where}: no step of the record has it with {prompt}")
                continue
            for check, detail in (
                *_content(evidence, witness, seen.step, seen.message),
                *_succession(evidence, witness, before, seen, lag),
            ):
                yield Violation(check, f"{where}: {detail}")
            before = seen


def _content(
    evidence: Evidence, witness: Witness, step: int, update: Message
) -> Iterator[Violation]:
    record = evidence.record
    if update["deal_hash"] != record.deal_hash:
        yield Violation("record", "the deal_hash in play is not the record's")
    expected: Message = {"room": record.room, "game": record.game, "mode": record.mode}
    expected["options"] = record.options
    if step == WAITING:
        expected |= {"view": None, "prompt": None, "result": None}
    else:
        match = evidence.matches[step]
        view = plain(match.view(witness.seat, match.at_ms))
        # A run's stopwatch goes on between moves.
        if view.get("phase") == "search" and update["view"]["time_ms"] >= view["time_ms"]:
            view["time_ms"] = update["view"]["time_ms"]
        expected |= {
            "status": "over" if match.result else "playing",
            "seat": witness.seat,
            "view": view,
            "prompt": prompt_of(match, witness.seat),
            "result": match.result,
        }
    if difference := _difference({field: update[field] for field in expected}, expected, "update"):
        yield Violation("outcome", difference)


def _succession(
    evidence: Evidence, witness: Witness, before: Seen | None, seen: Seen, lag: Lag
) -> Iterator[Violation]:
    assert seen.step is not None
    last = WAITING if before is None or before.step is None else before.step
    events = seen.message["events"]
    if seen.step < last:
        yield Violation("order", f"it shows step {seen.step}, and came after step {last}")
    elif before is None or before.frame.line != seen.frame.line:
        if events and events != evidence.events(witness.seat, WAITING, seen.step)[-len(events) :]:
            yield Violation("outcome", f"these are not the latest events: {events}")
    elif not events and seen.step > last and lag.had_outage(before.frame.at, seen.frame.at):
        pass  # The socket outlived its room's node, and catches up as after a reconnection.
    elif events != (due := evidence.events(witness.seat, last, seen.step)):
        yield Violation("order", f"its events are {events}, where the record gives {due}")
    elif not events and _timeless(seen.message) == _timeless(before.message):
        yield Violation("secret", "an update with nothing new hints that something hidden happened")


def _timeless(update: Message) -> Message:
    view = update["view"] and {**update["view"], "time_ms": None}
    return {**update, "view": view, "clock_ms": None, "events": None}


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
