"""Each update is what the stored log gives that viewer, in order, and sent only when it is news."""

import msgspec

from patternhall.engine.match import seen_by
from patternhall.protocol.codec import encode
from tests.simulation.checks.violation import Violation

decode = msgspec.msgpack.Decoder().decode


def check_against_log(transcript, update, story):
    """Gives the number of the earliest moment that it can be showing."""
    for number in range(story.known, len(story.moments)):
        if _shows(update, story.moments[number], transcript.player):
            story.known = number
            return number
    if any(_shows(update, moment, transcript.player) for moment in story.moments):
        raise Violation("durable", f"{story.code} went back to seq {update['seq']}")
    raise Violation("update", f"{transcript.name} got what the log does not give: {update}")


def check_order(before, update):
    if update["seq"] < before["seq"]:
        raise Violation("order", f"seq of {update['room']} fell to {update['seq']}")
    old, new = before["prompt"], update["prompt"]
    if old and new and new["number"] < old["number"]:
        raise Violation("order", f"the prompt of {update['room']} fell to {new['number']}")


def is_news(before, update):
    if update["events"] or update["seats"] != before["seats"]:
        return True
    return _timeless(before) != _timeless(update)


def check_up_to_date(transcript, story):
    """For each follower, once the room has been told that a commit is done."""
    update, head, match = transcript.following[story.code], story.state.head, story.state.match
    seat = head.seat_of(transcript.player)
    if (update["seq"], update["prompt"], update["status"], update["seat"]) != (
        match.seq if match else 0,
        _prompt(match, seat),
        story.state.status,
        seat,
    ):
        raise Violation("update", f"{transcript.name} was not told of a change to {story.code}")


def _timeless(update):
    view = update["view"] and {**update["view"], "time_ms": None}
    return {**update, "view": view, "events": None, "clock_ms": None}


def _prompt(match, seat):
    actions = match.prompt(seat) if match and seat is not None else ()
    return {"number": match.numbers[seat], "actions": list(actions)} if actions else None


def _shows(update, moment, player):
    table = moment.state
    head, match = table.head, table.match
    seat = head.seat_of(player)
    if not (
        update["seq"] == (match.seq if match else 0)
        and update["seat"] == seat
        and update["prompt"] == _prompt(match, seat)
        and update["status"] == table.status
        and update["result"] == table.result
        and [card and card["id"] for card in update["seats"]] == [s and s.id for s in head.seats]
        and update.get("assisted", False) == head.assisted
        and update.get("rematch") == head.rematch
        and update["deal_hash"] == head.deal_hash
    ):
        return False
    if update["events"] and encode(update["events"]) != encode(seen_by(moment.events, seat)):
        return False
    if match is None:
        return update["view"] is None
    view = match.view(seat, match.at_ms)
    if view.get("phase") == "search" and update["view"]["time_ms"] >= view["time_ms"]:
        view["time_ms"] = update["view"]["time_ms"]  # It runs on between moves.
    return encode(update["view"]) == encode(view)
