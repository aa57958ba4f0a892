"""Counting a game's result, and deciding a pairing by its games."""

from collections.abc import Mapping
from typing import NamedTuple

from patternhall.engine.mode import Result
from patternhall.server.tournaments.state import Entrant, Game, Pairing, Tournament

STRIKES = 2
"""An entrant is dropped after this many no-shows, or games in a row that they let run out."""
MAX_VOID = 10
"""Games of one pairing."""


class Outcome(NamedTuple):
    """How a finished room's game ended."""

    result: Result
    no_shows: tuple[int, ...] = ()
    """The seats that forfeited without having acted."""
    lapsed: tuple[int, ...] = ()
    """Those, and all other seats that lost by going away or by letting their turns run out."""


def count(tournament: Tournament, outcomes: Mapping[str, Outcome], now_ms: int) -> None:
    """Count the games that are over. One that an outage has spoilt is made void."""
    for pairing, game in tournament.live_games():
        if outcome := outcomes.get(game.room):
            seats = [who.id for who in tournament.seats(pairing, len(pairing.games) - 1)]
            if _spoilt(tournament, pairing, {seats[seat] for seat in outcome.lapsed}):
                make_void(pairing, game)
                continue
            if tournament.plan.format == "race":
                _count_race(pairing, game, outcome.result)
            else:
                _count_game(tournament, pairing, game, outcome, seats)
            pairing.ready_ms = now_ms + tournament.plan.break_ms
            pairing.points = pairing.points or decision(tournament, pairing)


def make_void(pairing: Pairing, game: Game) -> None:
    for number, each in enumerate(pairing.games):
        each.turned = pairing.is_turned(number)
    pairing.games.remove(game)
    pairing.void.append(game.room)


def decision(tournament: Tournament, pairing: Pairing, final: bool = False) -> list[float] | None:
    """A pairing's points, or None if it needs another game. With `final` it can have no more."""
    plan, players = tournament.plan, pairing.players
    left = [player for player in players if tournament.entrants[player].status != "entered"]
    if plan.format == "race":
        pairing.players = [player for player in players if player not in left]
        return None if len(pairing.players) > 1 else [0.0] * len(pairing.players)
    if len(players) == 1:
        return [float(plan.format == "swiss" and not pairing.absent)]
    first, second = pairing.scores
    games_left = 0 if final else plan.games - len(pairing.games)
    if not pairing.absent and games_left and abs(first - second) <= games_left:
        pairing.absent = left
        if not left:
            return None
    if pairing.absent:
        return [float(player not in pairing.absent) for player in players]
    if first == second:
        return [0.5, 0.5] if first else [0.0, 0.0]
    return [float(first > second), float(second > first)]


def is_struck_out(entrant: Entrant) -> bool:
    return max(entrant.no_shows, entrant.lapses) >= STRIKES


def _spoilt(tournament: Tournament, pairing: Pairing, lapsed: set[str]) -> bool:
    if tournament.outage is None or len(pairing.void) >= MAX_VOID:
        return False
    return 2 * len(lapsed.intersection(tournament.outage.cut_off)) >= len(pairing.players)


def _count_game(
    tournament: Tournament, pairing: Pairing, game: Game, outcome: Outcome, seats: list[str]
) -> None:
    result = outcome.result
    drawn = not result["winners"] and result["reason"] == "finished"
    winners = [seats[seat] for seat in result["winners"]]
    game.scores = [0.5 if drawn else float(player in winners) for player in pairing.players]
    game.no_shows = [seats[seat] for seat in outcome.no_shows]
    game.lapsed = [seats[seat] for seat in outcome.lapsed]
    pairing.absent += game.no_shows
    for seat, player in enumerate(seats):
        entrant = tournament.entrants[player]
        entrant.no_shows += player in game.no_shows
        entrant.lapses = entrant.lapses + 1 if player in game.lapsed else 0
        if entrant.status == "entered" and is_struck_out(entrant):
            entrant.status = "dropped"
        if not game.no_shows:
            entrant.began_last = seat == pairing.first
            entrant.starts += 1 if entrant.began_last else -1


def _count_race(pairing: Pairing, game: Game, result: Result) -> None:
    game.times, game.finishers, game.stopped = list(result["scores"]), [], []
    game.scores = pairing.points = [_race_points(time, game.times) for time in game.times]


def _race_points(time: int | None, times: list[int | None]) -> float:
    """One for each racer beaten, and a half for each with the same time."""
    if time is None:
        return 0.0
    return sum(other is None or other > time for other in times) + (times.count(time) - 1) / 2
