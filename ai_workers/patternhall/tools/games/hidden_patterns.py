"""Find Hidden Patterns for the tools: its scores recounted, its secrets, and a quick opponent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.msgpack import encode

from patternhall.engine.hidden_patterns.run import LIMIT_MS
from patternhall.protocol.catalogue import Action
from patternhall.protocol.hidden_patterns import Answer, End, Pass
from patternhall.protocol.pushes import Update
from patternhall.tools.games.kit import ClockProbe, Kit, Scores, Secrets, SecretsAt
from patternhall.tools.harness.naive import arrow_matches
from patternhall.tools.replay import WAITING, Replay
from patternhall.tools.traffic import Message


def _recount(replay: Replay) -> Scores:
    return _show(replay) if replay.record.mode == "show" else _runs(replay)


def _square(action: Message) -> str:
    return "".join(action["square"].split()).upper()


def _show(replay: Replay) -> Scores:
    sheets = replay.record.deal["sheets"]
    hidden = [
        set(arrow_matches(sheet["board"], target))
        for sheet in sheets
        for target in sheet["targets"]
    ]
    scores = [0, 0]
    for before, move in zip(replay.matches, replay.moves, strict=False):
        action, left = move.get("action", {}), hidden[before.state.round.number - 1]
        if action.get("type") == "answer":
            scores[move["seat"]] += 1 if _square(action) in left else -1
            left.discard(_square(action))
        elif action.get("type") == "end":
            scores[move["seat"]] += -2 if left else 3
    return list(scores)


def _runs(replay: Replay) -> Scores:
    deal, seats = replay.record.deal, range(len(replay.record.seats))
    matches = [arrow_matches(deal["board"], target) for target in deal["targets"]]
    hidden = [[set(squares) for squares in matches] for _ in seats]
    began_ms = next((move["at_ms"] for move in replay.moves if move["type"] == "expire"), 0)
    penalty_ms: defaultdict[int, int] = defaultdict(int)
    scores: Scores = [None for _ in seats]
    for move in replay.moves:
        if move["type"] != "act" or not hidden[move["seat"]]:
            continue
        seat, action = move["seat"], move["action"]
        left = hidden[seat][0]
        if action["type"] == "answer":
            penalty_ms[seat] += 0 if _square(action) in left else 10_000
            left.discard(_square(action))
        elif action["type"] == "end" and left:
            penalty_ms[seat] += 20_000
        elif action["type"] == "end":
            del hidden[seat][0]
            if not hidden[seat]:
                scores[seat] = move["at_ms"] - began_ms + penalty_ms[seat]
    return scores


def _secrets(replay: Replay) -> SecretsAt:
    record = replay.record
    sheets = record.deal["sheets"] if record.mode == "show" else [record.deal]
    looks = [(encode(s["board"][0]), encode(target)) for s in sheets for target in s["targets"]]

    def secrets_at(step: int, seat: int | None) -> Secrets:
        shown = 0 if step == WAITING else _targets_shown(replay, step, seat)
        known = {look for pair in looks[:shown] for look in pair}
        return [
            (f"the {what} of target {number}, not yet in play", look)
            for number, pair in enumerate(looks, 1)
            for what, look in zip(("board", "arrows"), pair, strict=True)
            if look not in known
        ]

    return secrets_at


def _targets_shown(replay: Replay, step: int, seat: int | None) -> int:
    match = replay.matches[step]
    state = match.state
    if replay.record.mode == "show":
        return int(state.round.number) if state.round.board else 0
    if match.result:
        return len(state.sheet["targets"])
    if not state.searching:
        return 0
    running = [run.cleared for run in state.runs if run.ending is None]
    return int(min(running) if seat is None else state.runs[seat].cleared) + 1


def _short_secrets(update: Message, seat: int | None) -> Iterator[str]:
    view = update["view"]
    if update["mode"] == "show":
        if view["matches"] is not None and view["phase"] != "reveal":
            yield "the matches of a round in play"
        return
    if view["phase"] != "over" and len(view["matches"]) >= view["target_number"]:
        yield "the matches of a target in play"
    if update["mode"] == "race":
        if seat is None and (view["found"] or view["matches"]):
            yield "a racer's finds"
        answers = [e for e in update["events"] if e["type"] in ("answered", "called_end")]
        if any(answer["seat"] != seat for answer in answers):
            yield "a rival's answer"


def _quick_actions(update: Update[Any, Any]) -> Sequence[Action]:
    assert update.prompt is not None and update.view is not None
    if "answer" not in update.prompt.actions:
        return [Pass()]
    matches = arrow_matches(update.view.board, update.view.target)
    if update.mode == "show":
        return [Answer(matches[0]), End(), *[Pass()] * 4]
    hidden = set(matches) - set(update.view.found)
    return [Answer(min(hidden)) if hidden else End()]


KIT = Kit(
    mix={"show": 4, "practice": 1, "daily": 1, "race": 2},
    illegal={"type": "answer", "square": "J3"},
    recount=_recount,
    secrets=_secrets,
    short_secrets=_short_secrets,
    quick_actions=_quick_actions,
    stopwatch=lambda view: "time_ms" if view["phase"] == "search" else None,
    clock_probe=ClockProbe("practice", lambda view: LIMIT_MS - view["time_ms"]),
)
