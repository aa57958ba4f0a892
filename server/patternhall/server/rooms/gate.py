"""The gate, which says whether a game may start (R7). Every way into a game goes through it.

`decide` is the rule. `check` applies it inside the transaction that starts the game, so that two
starts at once cannot both pass, on one node or two.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from patternhall.protocol.errors import Refusal
from patternhall.protocol.replies import Code
from patternhall.server.store import bans, blocks, busy, players
from patternhall.server.store.interface import Sql
from patternhall.server.store.locks import lock, lock_shared
from patternhall.server.store.occupant import Occupant

State = Literal["here", "away", "busy", "blocked", "banned", "deleted"]
"""What is true of a player. Several may be."""
Verdict = Literal["start", "wait", "refuse"]
Cause = Literal["asked", "unasked", "no_clock", "paired", "overdue"]
"""Why the game would start for a player.

They have `asked` for it, by this request, by a place in the queue, or by entering the race that its
creator now starts. Somebody else's act starts it `unasked`, unless it has `no_clock`. A tournament
has `paired` them, and is `overdue` once it has waited as long as it will.
"""

_STATES: tuple[State, ...] = ("here", "away", "busy", "blocked", "banned", "deleted")
# fmt: off
_TABLE: dict[Cause, tuple[Verdict, ...]] = {
    #            here     away     busy     blocked   banned    deleted
    "asked":    ("start", "start", "start", "refuse", "refuse", "refuse"),
    "unasked":  ("start", "wait",  "wait",  "refuse", "refuse", "refuse"),
    "no_clock": ("start", "start", "start", "refuse", "refuse", "refuse"),
    "paired":   ("start", "start", "wait",  "start",  "refuse", "refuse"),
    "overdue":  ("start", "start", "start", "start",  "refuse", "refuse"),
}
# fmt: on
_WEIGHT: dict[Verdict, int] = {"start": 0, "wait": 1, "refuse": 2}
_REFUSALS: dict[State, tuple[Code, str]] = {
    "busy": ("unavailable", "a player is in another game: try again shortly"),
    "blocked": ("forbidden", "you cannot play against this player"),
    "banned": ("forbidden", "you cannot play against this player"),
    "deleted": ("no_player", "a player of this game has been deleted"),
}


class Decision(NamedTuple):
    verdict: Verdict
    player_id: str = ""
    """Unless the game starts: who holds it up, and why."""
    state: State = "here"


class Stopped(Refusal):
    """Calls off a transaction that the gate does not let through."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(*_REFUSALS[decision.state])
        self.decision = decision


def decide(causes: Mapping[str, Cause], states: Iterable[tuple[str, State]]) -> Decision:
    """Say whether a game starts, waits or is refused. The gravest verdict of any player holds."""
    decision = Decision("start")
    for player_id, state in states:
        verdict = _TABLE[causes[player_id]][_STATES.index(state)]
        if _WEIGHT[verdict] > _WEIGHT[decision.verdict]:
            decision = Decision(verdict, player_id, state)
    return decision


def stored_states(sql: Sql, player_ids: list[str], wall_ms: int) -> list[tuple[str, State]]:
    """Read all that the store knows of these players, which is all but who is away.

    Of two with a block between them, the later in the list is the one who is `blocked`.
    """
    several = len(player_ids) > 1
    pairs = blocks.among(sql, player_ids) if several else ()
    found: dict[State, Iterable[str]] = {
        "deleted": set(player_ids) - players.names(sql, player_ids).keys(),
        "banned": bans.in_force_among(sql, player_ids, wall_ms),
        "blocked": {max(pair, key=player_ids.index) for pair in pairs},
        "busy": busy.among(sql, player_ids) if several else (),
    }
    return [(player_id, state) for state, some in found.items() for player_id in sorted(some)]


def hold(sql: Sql, occupants: Iterable[Occupant], asker: str | None = None) -> None:
    """Lock players until the transaction ends, so that what is read of them stays true.

    A bot is never busy, so its games need not take turns with each other. Its own requests do, as
    they count against its quota.
    """
    for who in sorted(set(occupants), key=lambda who: who.id):
        (lock if who.kind == "human" or who.id == asker else lock_shared)(sql, who.id)


def check(sql: Sql, causes: Mapping[str, Cause], wall_ms: int) -> None:
    """Raise Stopped unless the store lets a game start for these players. `hold` them first."""
    decision = decide(causes, stored_states(sql, list(causes), wall_ms))
    if decision.verdict != "start":
        raise Stopped(decision)
