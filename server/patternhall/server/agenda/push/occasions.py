"""What a player is notified of, and in which words."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from patternhall.server.players.names import DELETED
from patternhall.server.rooms.room import Room
from patternhall.server.rooms.state import RoomState

LIVE_SECONDS = 120
SLOW_SECONDS = 7 * 86_400


class Notification(NamedTuple):
    player: str
    occasion: str
    """Names what happened. A player is told of each occasion once."""
    subject: str
    """What it is about. A newer notification replaces an older one about the same."""
    screen: str
    """The web client's address that a tap opens."""
    title: str
    body: str
    seconds: int
    """How long it is worth delivering."""
    offer: str | None = None
    """The room that it offers. It is sent only while that offer is open."""


def of_room(room: Room, before: RoomState | None) -> Iterator[Notification]:
    """The notifications that a change of a room brings. `before` is None if the room is new."""
    state, code, created = room.state, room.code, room.state.head.created
    screen = f"#/room/{code}"

    def name(player_id: str | None) -> str:
        return room.viewers.names.get(player_id or "", DELETED)

    def seconds() -> int:
        return SLOW_SECONDS if created.slow else LIVE_SECONDS

    if state.over:
        return
    if before is None:
        for who in state.head.players if created.tournament else ():
            words = "Your tournament game has begun", "Come now, or you forfeit it."
            yield Notification(who.id, code, code, screen, *words, LIVE_SECONDS)
        offer = "challenges you" if created.challenge else "offers you a rematch"
        for invited in created.reserved:
            if invited and invited not in state.head.seats:
                words = f"{name(created.creator)} {offer}", "Accept or decline."
                # A tap goes to the home page, since to open the room would be to accept.
                subject = f"offer by {created.creator}"
                yield Notification(invited.id, code, subject, "#/", *words, seconds(), code)
        return
    to_move = _newly_to_move(before, state)
    if before.match is None and created.creator:
        came = [who.id for who in state.head.players if who not in before.head.seats]
        if came and created.creator not in came:
            waits = "The game has begun." if state.match else "The game waits for you."
            body = "It is your turn." if created.creator in to_move else waits
            words = f"{name(came[0])} has joined your game", body
            occasion = f"{code} {'began' if state.match else 'joined'}"
            yield Notification(created.creator, occasion, code, screen, *words, seconds())
            to_move = [player_id for player_id in to_move if player_id != created.creator]
    for player_id in to_move:
        rival = next(who.id for who in state.head.players if who.id != player_id)
        words = "Your turn", f"{name(rival)} is waiting for your move."
        yield Notification(player_id, f"{code} {state.length}", code, screen, *words, SLOW_SECONDS)


def of_start(player_id: str, code: str, title: str, starts_ms: int, now_ms: int) -> Notification:
    """The notification that a tournament is about to start."""
    seconds = ceil((starts_ms - now_ms) / 1000)
    minutes = ceil(seconds / 60)
    body = "It starts in a minute." if minutes == 1 else f"It starts in {minutes} minutes."
    screen = f"#/tournament/{code}"
    return Notification(player_id, f"{code} {starts_ms}", code, screen, title, body, seconds)


def _newly_to_move(before: RoomState, state: RoomState) -> list[str]:
    """The players whose turn it has become in a slow game."""
    match, earlier, seats = state.match, before.match, state.head.seats
    if match is None or match.deadline is not None or len(state.head.players) < 2:
        return []
    return [
        who.id
        for seat, who in enumerate(seats)
        if who and match.prompt(seat) and not (earlier and earlier.prompt(seat))
    ]
