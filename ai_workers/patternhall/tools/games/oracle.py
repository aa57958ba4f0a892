"""Gives the soak and the simulator a second opinion on what is secret, and on who won.

An oracle plays the moves by plain rules of its own. It sees neither the engine's state nor its
views, so it finds a fault in those too.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from patternhall.protocol.pushes import Update
from patternhall.tools.traffic import Message

WAITING = -1
"""The step before the game starts. Step 0 is the start, and step n follows the nth move."""
_UPDATE_FIELDS = {"type", *Update.__struct_fields__}


class Dealt(NamedTuple):
    """A game before its first move."""

    mode: str
    options: Mapping[str, object]
    seats: int
    deal: Any


class Shown(NamedTuple):
    """A frame that a seat, or with None a spectator, got at a step of the game."""

    data: bytes
    message: Message
    seat: int | None
    step: int

    @property
    def view(self) -> Message | None:
        return self.message["view"] if self.message["type"] == "update" else None


class Oracle(Protocol):
    def play(self, move: Message) -> None:
        """Takes the game's next move, in the form that a record has."""

    def leaks(self, shown: Shown) -> Iterator[str]:
        """Names each secret that a frame gives away, at any step played so far.

        It searches the bytes, which finds a leak in any field. A secret that is too short for that
        is looked for in the field where it would be.
        """

    def scores(self) -> Sequence[int | None]:
        """Counts each seat's score, once the game is over."""

    def winners(self) -> list[int]:
        """Names the seats that won, once the game is over."""

    def endings(self) -> list[str] | None:
        """Names how the game ended for each seat, if its result must."""


def first_leak(oracle: Oracle, salt: str, shown: Shown) -> str | None:
    """Names a secret that the frame gives away, if there is one."""
    if salt.encode() in shown.data:
        return "the deal's salt"
    if leak := next(oracle.leaks(shown), None):
        return leak
    if shown.message["type"] == "update" and (unknown := shown.message.keys() - _UPDATE_FIELDS):
        return f"an unknown field, {min(unknown)!r}"
    return None


def wrong_result(oracle: Oracle, result: Message) -> str | None:
    """Says how a finished game's result differs from the oracle's, if it does."""
    scores, winners, endings = result["scores"], result["winners"], result.get("endings")
    if list(scores) != (counted := list(oracle.scores())):
        return f"the scores are {scores}, but we count {counted}"
    if winners != (due := oracle.winners()):
        return f"{scores} was won by {winners}, but we name {due}"
    if endings != (true := oracle.endings()):
        return f"the endings are {endings}, but we name {true}"
    return None


def named_endings(last_move: Message, seats: int) -> list[str] | None:
    """Names each seat's ending, if the last move was a forfeit that gave its causes."""
    if "endings" not in last_move:
        return None
    named = dict(zip(last_move["seats"], last_move["endings"], strict=True))
    return [named.get(seat, "finished") for seat in range(seats)]


def winners_on_points(points: Sequence[int], out: Sequence[int]) -> list[int]:
    """Names the seats left in if any was put out, or else the one that is ahead of all others."""
    if out:
        return [seat for seat in range(len(points)) if seat not in out]
    return [points.index(max(points))] if points.count(max(points)) == 1 else []
