"""The parts of a runner's step that are done on the store's threads."""

from typing import NamedTuple

from patternhall.engine.catalogue import MODES
from patternhall.protocol.errors import Refusal
from patternhall.server.rooms import gate, recovery
from patternhall.server.rooms.create import RoomSpec
from patternhall.server.store import ratings, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments import changes, progress
from patternhall.server.tournaments.progress import Outcome
from patternhall.server.tournaments.saved import Saved, load
from patternhall.server.tournaments.state import BUSY_SECONDS, Pairing, Tournament

_NOT_BY_CHOICE = "abandoned", "timeout"


class Step(NamedTuple):
    saved: Saved
    """Advanced, but not stored."""
    names: dict[str, str]
    wanted: list[tuple[Pairing, RoomSpec]]
    """The rooms that are due."""
    held: bool
    """Others are due too, but wait at the gate."""


def read_step(sql: Sql, code: str, now_ms: int) -> Step:
    """Read a tournament, and work out its next step. Raises Refusal."""
    saved = load(sql, code)
    tournament = saved.tournament
    people = [entrant.who for entrant in tournament.entrants.values() if entrant.who.kind != "ai"]
    ids = [who.id for who in (tournament.plan.organiser, *people)]
    names = tournaments.names_in_good_standing(sql, ids)
    gone = [player for player in ids if player not in names]
    progress.advance(tournament, _outcomes(sql, tournament), gone, now_ms)
    ready = progress.ready(tournament, now_ms)
    specs = [(each, _room_spec(sql, saved, each, now_ms)) for each in ready]
    wanted = [(each, spec) for each, spec in specs if _passes_gate(sql, each, spec, now_ms)]
    return Step(saved, names, wanted, held=len(wanted) < len(ready))


def end_now(sql: Sql, tournament: Tournament, now_ms: int) -> None:
    """End a tournament with the results so far.

    Every game that is over counts, even if no step has seen it yet.
    """
    progress.count_results(tournament, _outcomes(sql, tournament), now_ms)
    changes.end(tournament, "ended", now_ms)


def _room_spec(sql: Sql, saved: Saved, pairing: Pairing, now_ms: int) -> RoomSpec:
    """Specify the room of the pairing's next game.

    As in a quick match, only like against like is rated.
    """
    plan, seats = saved.tournament.plan, saved.tournament.seats(pairing, len(pairing.games))
    alike = {seat.kind for seat in seats} in ({"human"}, {"bot"})
    rated = plan.rated and alike and ratings.may_rate(sql, pairing.players, now_ms)
    unrated = "daily_limit" if plan.rated and alike and not rated else None
    mode, code = MODES[plan.game, plan.mode], saved.row.code
    overdue = pairing.held_ms is not None and abs(now_ms - pairing.held_ms) >= BUSY_SECONDS * 1000
    spec = RoomSpec(mode, plan.options, seats, None, public=False, rated=rated, tournament=code)
    return spec._replace(cause="overdue" if overdue else "paired", unrated=unrated)


def _passes_gate(sql: Sql, pairing: Pairing, spec: RoomSpec, now_ms: int) -> bool:
    """Whether the pairing's next game may start. If not, note since when it has waited."""
    ids = [who.id for who in spec.seats if who and not who.level]
    states = gate.stored_states(sql, ids, now_ms)
    passes = gate.decide(dict.fromkeys(ids, spec.cause), states).verdict == "start"
    if not passes and pairing.held_ms is None:
        pairing.held_ms = now_ms
    return passes


def _outcomes(sql: Sql, tournament: Tournament) -> dict[str, Outcome]:
    live = {game.room: len(pairing.players) for pairing, game in tournament.live_games()}
    running = tournaments.running_rooms(sql, live)
    return {room: _outcome(sql, room, live[room]) for room in live if room not in running}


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
