"""No frame holds a secret. The record tells what the secrets were, and we search the very bytes.

None of this asks the engine's views what may be shown, so it finds a leak in them too.
"""

from collections.abc import Callable, Iterator

from patternhall.protocol.pushes import Update
from patternhall.tools.soak.checks.evidence import WAITING, Evidence
from patternhall.tools.soak.transcript import Message, encode
from patternhall.tools.soak.violation import Violation

UPDATE_FIELDS = {"type", *Update.__struct_fields__}
TILES_THAT_TELL = 10
"""So many tiles in the deck's order cannot stand in a frame by chance."""

Secrets = list[tuple[str, bytes]]
"""The name of each, and how it would look on the wire."""


def check(evidence: Evidence) -> Iterator[Violation]:
    secrets_at = _SECRETS[evidence.record.game](evidence)
    salt = ("the deal's salt", evidence.record.salt.encode())
    for witness in evidence.witnesses:
        reached = WAITING
        secrets = secrets_at(reached, witness.seat)
        for frame, message, step in witness.seen:
            # An update that fits no step is reported as that. What it may show is unknown.
            if frame.way != "got" or (message["type"] == "update" and step is None):
                continue
            if step is not None and step != reached:
                reached, secrets = step, secrets_at(step, witness.seat)
            leaked = [name for name, look in (salt, *secrets) if look in frame.data]
            if message["type"] == "update":
                leaked += _told(message, witness.seat)
            if leaked:
                where = f"{witness.name}, {message['type']} at step {reached}"
                yield Violation("secret", f"{where}: it holds {leaked[0]}")


def _told(update: Message, seat: int | None) -> Iterator[str]:
    """Secrets too short to search for, in the fields where they would be."""
    yield from (f"an unknown field, {field!r}" for field in update.keys() - UPDATE_FIELDS)
    view = update["view"]
    if view is None or update["status"] == "over":
        return
    if update["mode"] == "show":
        if view["matches"] is not None and view["phase"] != "reveal":
            yield "the matches of a round in play"
    elif update["game"] == "hidden-patterns":
        if view["phase"] != "over" and len(view["matches"]) >= view["target_number"]:
            yield "the matches of a target in play"
        if update["mode"] == "race":
            if seat is None and (view["found"] or view["matches"]):
                yield "a racer's finds"
            answers = [e for e in update["events"] if e["type"] in ("answered", "called_end")]
            if any(answer["seat"] != seat for answer in answers):
                yield "a rival's answer"
    elif view["drawn"] is not None and view["turn"] != seat:
        yield "another seat's face-down tile"


def _arrow_secrets(evidence: Evidence) -> Callable[[int, int | None], Secrets]:
    record = evidence.record
    sheets = record.deal["sheets"] if record.mode == "show" else [record.deal]
    looks = [(encode(s["board"][0]), encode(target)) for s in sheets for target in s["targets"]]

    def secrets_at(step: int, seat: int | None) -> Secrets:
        shown = 0 if step == WAITING else _targets_shown(evidence, step, seat)
        known = {look for pair in looks[:shown] for look in pair}
        return [
            (f"the {what} of target {number}, not yet in play", look)
            for number, pair in enumerate(looks, 1)
            for what, look in zip(("board", "arrows"), pair, strict=True)
            if look not in known
        ]

    return secrets_at


def _targets_shown(evidence: Evidence, step: int, seat: int | None) -> int:
    match = evidence.matches[step]
    state = match.state
    if evidence.record.mode == "show":
        return int(state.round.number) if state.round.board else 0
    if match.result:
        return len(state.sheet["targets"])
    if not state.searching:
        return 0
    running = [run.cleared for run in state.runs if run.ending is None]
    return int(min(running) if seat is None else state.runs[seat].cleared) + 1


def _king_secrets(evidence: Evidence) -> Callable[[int, int | None], Secrets]:
    deal = evidence.record.deal
    looks = {card["id"]: encode(card["hexes"]) for card in deal["goals"]}
    # A goal drawn face down is secret until it is first complete: a restart does not hide it again.
    shown_at: dict[object, int] = {}
    for number, (match, step) in enumerate(evidence.history):
        for event in (event.body for event in step.events):
            if event["type"] == "goal_drawn":
                shown_at[match.state.table.goals[event["seat"]][-1]["id"]] = len(evidence.moves)
            elif event["type"] == "completed":
                shown_at[event["goal"]] = min(number, shown_at.get(event["goal"], 0))

    def secrets_at(step: int, seat: int | None) -> Secrets:
        table = evidence.matches[max(step, 0)].state.table
        top_goal, top_tile = (0, 0) if step == WAITING else (table.next_goal, table.next_tile)
        secrets = [("a goal from the deck", looks[card["id"]]) for card in deal["goals"][top_goal:]]
        tiles = deal["tiles"][top_tile : top_tile + TILES_THAT_TELL]
        secrets.append(("the order of the tile deck", b"".join(map(encode, tiles))))
        return secrets + [
            (f"the face-down goal {goal['id']} of seat {owner}", looks[goal["id"]])
            for owner, goals in enumerate(table.goals)
            for goal in goals
            if owner != seat and step < shown_at.get(goal["id"], WAITING)
        ]

    return secrets_at


_SECRETS = {"hidden-patterns": _arrow_secrets, "pattern-king": _king_secrets}
