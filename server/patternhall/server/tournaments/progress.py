"""What a tournament does by itself: its start, its new rounds, and its end."""

from collections.abc import Mapping

from patternhall.server.base.clock import DAY_MS
from patternhall.server.tournaments import changes, entries, outages, results, rounds
from patternhall.server.tournaments.outages import Attendance
from patternhall.server.tournaments.results import Outcome
from patternhall.server.tournaments.state import (
    BUSY_SECONDS,
    WAIT_SECONDS,
    Pairing,
    Tournament,
    Wait,
)

PATIENCE_MS = DAY_MS
"""One that has waited this long, for its start or for anyone, expires."""


def advance(
    tournament: Tournament,
    outcomes: Mapping[str, Outcome],
    attendance: Attendance,
    seed: str,
    now_ms: int,
) -> None:
    """Do all that is due, except opening rooms. Raises RoundsFiled."""
    for player in attendance.gone:
        entries.leave(tournament, player, "withdrawn")
    orphaned = tournament.plan.organiser.id in attendance.gone
    _start_on_time(tournament, now_ms)
    outages.notice(tournament, attendance, now_ms)
    results.count(tournament, outcomes, now_ms)
    outages.recover(tournament, attendance, now_ms)
    if orphaned and tournament.status == "playing":
        tournament.paused_ms = None
    expires_ms = _expiry_time(tournament)
    if (orphaned and tournament.status == "waiting") or (expires_ms and expires_ms <= now_ms):
        changes.end(tournament, "expired", now_ms)
    while tournament.status == "playing" and _round_is_over(tournament):
        if not _next_round(tournament, attendance, seed, now_ms):
            break


def ready(tournament: Tournament, now_ms: int) -> list[Pairing]:
    """The pairings that need a room for their next game. A replay makes nobody play two at once."""
    playing = {player for pairing, _ in tournament.live_games() for player in pairing.players}
    found = []
    for pairing in _between_games(tournament):
        if pairing.ready_ms <= now_ms and playing.isdisjoint(pairing.players):
            playing.update(pairing.players)
            found.append(pairing)
    return found


def next_start_ms(tournament: Tournament) -> int | None:
    """When the tournament, its next round or a pairing's next game is to begin, at the latest."""
    if tournament.paused_ms is not None:
        return None
    if tournament.outage:
        return tournament.outage.until_ms
    if wait := tournament.wait:
        return None if wait.stuck else wait.until_ms
    if tournament.status == "waiting":
        return tournament.plan.starts_ms
    times = [
        each.held_ms + BUSY_SECONDS * 1000 if each.held_ms else each.ready_ms
        for each in _between_games(tournament)
        if each.games or each.held_ms
    ]
    return tournament.next_round_ms or min(times, default=None)


def due_ms(tournament: Tournament, now_ms: int) -> int | None:
    """When the passing of time alone will next give `advance` or `ready` something to do."""
    times = [next_start_ms(tournament), _expiry_time(tournament)]
    times += [pairing.ready_ms for pairing in _between_games(tournament)]
    if since_ms := _held_since_ms(tournament):
        times.append(since_ms + outages.LONGEST_MS)
    return min((time for time in times if time is not None and time > now_ms), default=None)


def _between_games(tournament: Tournament) -> list[Pairing]:
    if tournament.status != "playing" or tournament.on_hold:
        return []
    return [each for each in tournament.undecided if not each.live]


def _start_on_time(tournament: Tournament, now_ms: int) -> None:
    """Start at the start time, or once two have entered.

    A late start that would shut out those who come a moment later waits a little for them.
    """
    starts_ms = tournament.plan.starts_ms
    if tournament.status != "waiting" or tournament.on_hold or not starts_ms or now_ms < starts_ms:
        return
    wait, takes_late_entries = tournament.wait, tournament.plan.format == "swiss"
    if len(tournament.entrants) < 2:
        tournament.wait = None if takes_late_entries else Wait(starts_ms, stuck=True)
    elif wait and wait.stuck:
        tournament.wait = Wait(now_ms + WAIT_SECONDS * 1000)
    elif not wait or wait.until_ms <= now_ms:
        changes.start(tournament, now_ms)
        tournament.calm_ms = 0  # Nobody has looked who is here, so an outage may be under way.


def _held_since_ms(tournament: Tournament) -> int | None:
    if tournament.outage:
        return tournament.outage.since_ms
    return tournament.wait.until_ms if tournament.wait else None


def _expiry_time(tournament: Tournament) -> int | None:
    since_ms = tournament.paused_ms or _held_since_ms(tournament)
    if tournament.status == "waiting":
        since_ms = tournament.plan.starts_ms or tournament.created_ms
    return None if since_ms is None else max(since_ms, tournament.patient_from_ms) + PATIENCE_MS


def _round_is_over(tournament: Tournament) -> bool:
    """Decide the pairings that need no more games, and say whether all are decided."""
    for pairing in tournament.undecided:
        if not pairing.live:
            pairing.points = results.decision(tournament, pairing)
    return not tournament.undecided


def _next_round(tournament: Tournament, attendance: Attendance, seed: str, now_ms: int) -> bool:
    """Pair the next round, if there is one and its time has come."""
    # Those who stay in a round robin are owed their wins over those who have left.
    needed = 1 if tournament.plan.format == "round-robin" else 2
    if len(tournament.rounds) == tournament.last_round or len(tournament.active) < needed:
        changes.end(tournament, "finished", now_ms)
        return False
    if tournament.next_round_ms is None:
        anyone_played = any(pairing.games for pairing in tournament.current)
        tournament.next_round_ms = now_ms + tournament.plan.break_ms * anyone_played
    if tournament.on_hold or now_ms < tournament.next_round_ms:
        return False
    pairings = rounds.pair(tournament, attendance, seed, now_ms)
    if pairings is None:
        changes.end(tournament, "finished", now_ms)
    elif pairings:
        tournament.rounds.append(pairings)
        tournament.next_round_ms = tournament.wait = None
    return bool(pairings)
