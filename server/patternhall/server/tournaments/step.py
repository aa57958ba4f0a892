"""The parts of a runner's step that are done on the store's threads."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from patternhall.engine.catalogue import MODES
from patternhall.engine.match import Match
from patternhall.engine.mode import Result
from patternhall.protocol.errors import Refusal
from patternhall.server.rooms import gate, recovery
from patternhall.server.rooms.create import RoomSpec
from patternhall.server.store import blocks, busy, ratings, rooms, tournaments
from patternhall.server.store.interface import Sql
from patternhall.server.tournaments import changes, entries, progress, results
from patternhall.server.tournaments.outages import Attendance
from patternhall.server.tournaments.results import Outcome
from patternhall.server.tournaments.saved import Saved, load
from patternhall.server.tournaments.state import BUSY_SECONDS, Pairing, RoundsFiled, Tournament

LAPSED_TURNS = 6
"""A loser who let this many last turns lapse has let the game run out, though it was finished."""
_NOT_BY_CHOICE = "abandoned", "timeout"
_CUT_SHORT = "left", "idle", "absent", "timeout"

Away = Callable[[Collection[str]], dict[str, int]]
"""Gives those of some players who are connected to no node, and since when."""


class Step(NamedTuple):
    saved: Saved
    """Advanced, but not stored."""
    names: dict[str, str]
    wanted: list[tuple[Pairing, RoomSpec]]
    """The rooms that are due."""
    held: bool
    """It waits for someone who is busy, of whose release there will be no news."""


def read_step(sql: Sql, code: str, away: Away, sure: bool, now_ms: int) -> Step:
    """Read a tournament, and work out its next step. Raises Refusal.

    Earlier rounds are read only for a step that needs them, such as a Swiss pairing or the end.
    """
    try:
        return _step(sql, load(sql, code, whole=False), away, sure, now_ms)
    except RoundsFiled:
        return _step(sql, load(sql, code), away, sure, now_ms)


def _step(sql: Sql, saved: Saved, away: Away, sure: bool, now_ms: int) -> Step:
    tournament = saved.tournament
    people = [each.who.id for each in entries.candidates(tournament) if each.who.kind != "ai"]
    ids = [tournament.plan.organiser.id, *people]
    names = tournaments.names_in_good_standing(sql, ids)
    outcomes = _outcomes(sql, tournament)  # First, so that a counted game makes nobody busy.
    attendance = _attendance(sql, tournament, away(people))
    attendance = attendance._replace(gone=[p for p in ids if p not in names], sure=sure)
    progress.advance(tournament, outcomes, attendance, saved.row.code, now_ms)
    if tournament.status == "over":
        tournament.all_rounds()  # Its places are stored with it.
    ready = progress.ready(tournament, now_ms)
    specs = [(each, _room_spec(sql, saved, each, now_ms)) for each in ready]
    wanted = [(each, spec) for each, spec in specs if _passes_gate(sql, each, spec, now_ms)]
    awaits_busy = tournament.wait and attendance.unfree - attendance.away.keys()
    return Step(saved, names, wanted, held=len(wanted) < len(ready) or bool(awaits_busy))


def _attendance(sql: Sql, tournament: Tournament, away: dict[str, int]) -> Attendance:
    if tournament.plan.format != "swiss":
        return Attendance(away)
    active = tournament.active
    states: list[tuple[str, gate.State]] = [(player, "away") for player in away]
    states += [(player, "busy") for player in busy.among(sql, active)]
    unfree = {
        p for p, state in states if gate.decide({p: "unasked"}, [(p, state)]).verdict != "start"
    }
    return Attendance(away, unfree, blocks.among(sql, active) if active else ())


def end_now(sql: Sql, tournament: Tournament, now_ms: int) -> None:
    """End a tournament with the results so far.

    Every game that is over counts, even if no step has seen it yet.
    """
    results.count(tournament, _outcomes(sql, tournament), now_ms)
    changes.end(tournament, "ended", now_ms)


def _room_spec(sql: Sql, saved: Saved, pairing: Pairing, now_ms: int) -> RoomSpec:
    """Specify the room of the pairing's next game.

    As in a quick match, only like against like is rated.
    """
    plan, seats = saved.tournament.plan, saved.tournament.seats(pairing, len(pairing.games))
    alike = {seat.kind for seat in seats} in ({"human"}, {"bot"})
    for_ratings = plan.rated and alike and not pairing.unrated
    rated = for_ratings and ratings.may_rate(sql, pairing.players, now_ms)
    unrated = "daily_limit" if for_ratings and not rated else None
    mode, code = MODES[plan.game, plan.mode], saved.row.code
    overdue = pairing.held_ms is not None and abs(now_ms - pairing.held_ms) >= BUSY_SECONDS * 1000
    spec = RoomSpec(mode, plan.options, seats, None, bool(saved.row.listed), rated, tournament=code)
    return spec._replace(
        cause="overdue" if overdue else "paired", unrated=unrated, first=pairing.first
    )


def _passes_gate(sql: Sql, pairing: Pairing, spec: RoomSpec, now_ms: int) -> bool:
    """Whether the pairing's next game may start. If not, note since when it has waited."""
    ids = [who.id for who in spec.seats if who and not who.level]
    states = gate.stored_states(sql, ids, now_ms)
    passes = gate.decide(dict.fromkeys(ids, spec.cause), states).verdict == "start"
    if not passes:
        pairing.held_ms = pairing.held_ms or now_ms
        pairing.awaited = [player for player, state in states if state == "busy"]
    return passes


def _outcomes(sql: Sql, tournament: Tournament) -> dict[str, Outcome]:
    live = {game.room: len(pairing.players) for pairing, game in tournament.live_games()}
    running = rooms.running(sql, live)
    return {room: _outcome(sql, room, live[room]) for room in live if room not in running}


def _outcome(sql: Sql, room: str, seats: int) -> Outcome:
    try:
        match = recovery.load(sql, room).state.match
    except (recovery.Unreadable, Refusal):  # A damaged or deleted room must not hold up the rest.
        match = None
    if match is None or match.result is None:
        return Outcome({"winners": [], "scores": [None] * seats, "reason": "closed"})
    result = match.result
    losers = [seat for seat in range(seats) if seat not in result["winners"]]
    lapsed = tuple(seat for seat in losers if _let_it_run_out(match, result, seat))
    forfeited = losers if result["reason"] in _NOT_BY_CHOICE else ()
    return Outcome(result, tuple(seat for seat in forfeited if not match.acted[seat]), lapsed)


def _let_it_run_out(match: Match, result: Result, seat: int) -> bool:
    if match.mode.facts.timed:
        return result["endings"][seat] in _CUT_SHORT
    if result["reason"] == "finished":
        return match.numbers[seat] - match.acted[seat] > LAPSED_TURNS
    return result["reason"] in _NOT_BY_CHOICE
