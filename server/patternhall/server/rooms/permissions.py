"""Who may do and see what in a room."""

from patternhall.engine.mode import Aid
from patternhall.protocol.errors import Refusal
from patternhall.server.rooms.state import Head


def seat_or_refuse(head: Head, player_id: str) -> int:
    seat = head.seat_of(player_id)
    if seat is None:
        raise Refusal("not_seated", "you have no seat in this room: join it first")
    return seat


def check_may_see(head: Head, player_id: str | None, today: str) -> None:
    """Raise Refusal unless the player may see the room.

    Anyone with a room's code may see it, except a Daily whose board is still in use (H20).
    """
    day = head.created.day
    if day and day >= today and player_id != head.created.creator:
        raise Refusal("forbidden", "a Daily is private until its day is over (UTC)")


def check_has_aid(head: Head, aid: Aid) -> None:
    if aid not in head.mode.facts.aids:
        raise Refusal("forbidden", f"there is no {aid} in {head.created.mode}")
