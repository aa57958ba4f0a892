"""The half of a runner's step that is done on one of the store's reading threads."""

from patternhall.protocol.errors import Refusal
from patternhall.server.rooms import recovery
from patternhall.server.store import tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments import progress
from patternhall.server.tournaments.progress import Outcome
from patternhall.server.tournaments.saved import Saved, load

_NOT_BY_CHOICE = "abandoned", "timeout"


def read_step(sql: Sql, code: str, now_ms: int) -> tuple[Saved, dict[str, str]]:
    """The tournament, advanced but not stored, and its players' names. Raises Refusal."""
    saved = load(sql, code)
    tournament = saved.tournament
    people = [entrant.who for entrant in tournament.entrants.values() if entrant.who.kind != "ai"]
    ids = [who.id for who in (tournament.plan.organiser, *people)]
    names = tournaments.names_in_good_standing(sql, ids)
    live = {game.room: len(pairing.players) for pairing, game in tournament.live_games()}
    running = tournaments.running_rooms(sql, live)
    outcomes = {room: _outcome(sql, room, live[room]) for room in live if room not in running}
    progress.advance(tournament, outcomes, [id for id in ids if id not in names], now_ms)
    return saved, names


def _outcome(sql: Sql, room: str, seats: int) -> Outcome:
    try:
        match = recovery.load(sql, room).state.match
    except (recovery.Unreadable, Refusal):  # A damaged or deleted room must not hold up the rest.
        match = None
    if match is None or match.result is None:
        return Outcome({"winners": [], "scores": [None] * seats, "reason": "closed"})
    result = match.result
    if result["reason"] not in _NOT_BY_CHOICE:
        return Outcome(result)
    losers = (seat for seat in range(seats) if seat not in result["winners"])
    return Outcome(result, tuple(seat for seat in losers if not match.acted[seat]))
