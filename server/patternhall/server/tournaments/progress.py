"""What a tournament does by itself: counting results, forfeits, new rounds, and its end."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from patternhall.engine.mode import Result
from patternhall.server.base.clock import DAY_MS
from patternhall.server.tournaments import changes, round_robin, swiss
from patternhall.server.tournaments.standings import points_of
from patternhall.server.tournaments.state import Game, Pairing, Tournament

NO_SHOWS_TO_DROP = 2
PATIENCE_MS = DAY_MS
"""One that has waited this long for its start, or has been paused this long, expires."""


class Outcome(NamedTuple):
    """How a finished room's game ended."""

    result: Result
    no_shows: tuple[int, ...] = ()
    """The seats that forfeited without having acted."""


def advance(
    tournament: Tournament, outcomes: Mapping[str, Outcome], gone: Collection[str], now_ms: int
) -> None:
    """Do all that is due, except opening rooms. `gone` are deleted or banned players."""
    for player in gone:
        changes.leave(tournament, player, "withdrawn")
    count_results(tournament, outcomes, now_ms)
    if tournament.plan.organiser.id in gone and tournament.status == "playing":
        tournament.paused_ms = None
    starts_ms = _start_time(tournament)
    if starts_ms is not None and starts_ms <= now_ms and len(tournament.entrants) >= 2:
        changes.start(tournament, now_ms)
    expires_ms = _expiry_time(tournament)
    orphaned = tournament.status == "waiting" and tournament.plan.organiser.id in gone
    if orphaned or (expires_ms is not None and expires_ms <= now_ms):
        changes.end(tournament, "expired", now_ms)
    while tournament.status == "playing" and _round_is_over(tournament):
        if not _next_round(tournament, now_ms):
            break


def count_results(tournament: Tournament, outcomes: Mapping[str, Outcome], now_ms: int) -> None:
    for pairing, game in tournament.live_games():
        if game.room in outcomes:
            _count(tournament, pairing, game, outcomes[game.room])
            pairing.ready_ms = now_ms + tournament.plan.break_ms
            pairing.points = pairing.points or _decision(tournament, pairing)


def ready(tournament: Tournament, now_ms: int) -> list[Pairing]:
    """The pairings that need a room for their next game."""
    return [pairing for pairing in _between_games(tournament) if pairing.ready_ms <= now_ms]


def next_start_ms(tournament: Tournament) -> int | None:
    """When the tournament, its next round, or the next game of a match is to begin."""
    if tournament.paused_ms is not None:
        return None
    times = [pairing.ready_ms for pairing in _between_games(tournament) if pairing.games]
    return _start_time(tournament) or tournament.next_round_ms or min(times, default=None)


def due_ms(tournament: Tournament, now_ms: int) -> int | None:
    """When the passing of time alone will next give `advance` or `ready` something to do."""
    times = next_start_ms(tournament), _expiry_time(tournament)
    return min((time for time in times if time is not None and time > now_ms), default=None)


def _between_games(tournament: Tournament) -> list[Pairing]:
    if tournament.status != "playing" or tournament.paused_ms is not None:
        return []
    return [each for each in tournament.current if each.points is None and not each.live]


def _start_time(tournament: Tournament) -> int | None:
    waiting = tournament.status == "waiting" and tournament.paused_ms is None
    return tournament.plan.starts_ms if waiting else None


def _expiry_time(tournament: Tournament) -> int | None:
    since_ms = tournament.paused_ms
    if tournament.status == "waiting":
        since_ms = tournament.plan.starts_ms or tournament.created_ms
    return None if since_ms is None else max(since_ms, tournament.patient_from_ms) + PATIENCE_MS


def _count(tournament: Tournament, pairing: Pairing, game: Game, outcome: Outcome) -> None:
    seats = [who.id for who in tournament.seats(pairing, len(pairing.games) - 1)]
    result = outcome.result
    if tournament.plan.format == "race":
        game.times = list(result["scores"])
        game.scores = pairing.points = [_race_points(time, game.times) for time in game.times]
        return
    drawn = not result["winners"] and result["reason"] == "finished"
    winners = [seats[seat] for seat in result["winners"]]
    game.scores = [0.5 if drawn else float(player in winners) for player in pairing.players]
    for seat in outcome.no_shows:
        pairing.absent.append(seats[seat])
        entrant = tournament.entrants[seats[seat]]
        entrant.no_shows += 1
        if entrant.no_shows >= NO_SHOWS_TO_DROP:
            changes.leave(tournament, seats[seat], "dropped")


def _race_points(time: int | None, times: list[int | None]) -> float:
    """One for each racer beaten, and a half for each with the same time."""
    if time is None:
        return 0.0
    return sum(other is None or other > time for other in times) + (times.count(time) - 1) / 2


def _round_is_over(tournament: Tournament) -> bool:
    """Decide the pairings that need no more games, and say whether the round is over."""
    for pairing in tournament.current:
        if pairing.points is None and not pairing.live:
            pairing.points = _decision(tournament, pairing)
    return all(pairing.points is not None for pairing in tournament.current)


def _decision(tournament: Tournament, pairing: Pairing) -> list[float] | None:
    plan, players = tournament.plan, pairing.players
    left = [player for player in players if tournament.entrants[player].status != "entered"]
    if plan.format == "race":
        pairing.players = [player for player in players if player not in left]
        return None if len(pairing.players) > 1 else [0.0] * len(pairing.players)
    if len(players) == 1:
        return [float(plan.format == "swiss")]
    first, second = pairing.scores
    games_left = plan.games - len(pairing.games)
    if not pairing.absent and games_left and abs(first - second) <= games_left:
        pairing.absent = left
        if not left:
            return None
    if pairing.absent:
        return [float(player not in pairing.absent) for player in players]
    if first == second:
        return [0.5, 0.5] if first else [0.0, 0.0]
    return [float(first > second), float(second > first)]


def _next_round(tournament: Tournament, now_ms: int) -> bool:
    """Pair the next round, if there is one and its time has come."""
    # Those who stay in a round robin are owed their wins over those who have left.
    needed = 1 if tournament.plan.format == "round-robin" else 2
    if len(tournament.rounds) == tournament.last_round or len(tournament.active) < needed:
        changes.end(tournament, "finished", now_ms)
        return False
    if tournament.next_round_ms is None:
        anyone_played = any(pairing.games for pairing in tournament.current)
        tournament.next_round_ms = now_ms + tournament.plan.break_ms * anyone_played
    if tournament.paused_ms is not None or now_ms < tournament.next_round_ms:
        return False
    pairs = _pair(tournament)
    if pairs is None:
        changes.end(tournament, "finished", now_ms)
        return False
    tournament.rounds.append([Pairing(players) for players in pairs])
    tournament.next_round_ms = None
    return True


def _pair(tournament: Tournament) -> list[list[str]] | None:
    played, entrants = len(tournament.rounds), tournament.entrants
    if tournament.plan.format == "race":
        return [tournament.active]
    if tournament.plan.format == "round-robin":
        return round_robin.pair(list(entrants), played)
    points = points_of(tournament)
    met: dict[str, list[str]] = {player: [] for player in entrants}
    for pairing in tournament.pairings():
        for player, opponent in zip(pairing.players, reversed(pairing.players), strict=True):
            met[player].append(opponent)  # A bye is a meeting with oneself.
    seeded = [
        swiss.Contender(player, points[player], frozenset(met[player]), met[player].count(player))
        for player in sorted(tournament.active, key=lambda player: -entrants[player].rating)
    ]
    assert tournament.last_round is not None
    return swiss.pair(seeded, tournament.last_round - played)
