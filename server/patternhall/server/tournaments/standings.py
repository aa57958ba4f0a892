"""The standings, from the pairings that are decided.

The tie-breaks, in order: Buchholz (Swiss only), Sonneborn–Berger, and in matches of several games
the games won less the games lost. A race has none, since its points follow from the times.
Unplayed rounds count as in FIDE's tie-break regulations of 2023, articles 15 and 16. In a Swiss,
your bye, forfeit or missed round counts as a game against someone with your points. For your
opponents, each round that you missed and never came back from counts as a draw. Under rules 1 a
forfeit counted as a game, and everyone had a rank.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from patternhall.server.tournaments.state import Pairing, Tournament


class Row(NamedTuple):
    rank: int
    player: str
    points: float
    played: int
    buchholz: float | None
    sonneborn_berger: float | None
    game_difference: int | None
    time_ms: int | None
    unplaced: bool
    finished: bool

    @property
    def merit(self) -> tuple[float, ...]:
        values = self.points, self.buchholz, self.sonneborn_berger, self.game_difference
        running_finish = self.finished and self.time_ms is None
        return not self.unplaced, running_finish, *(value or 0 for value in values)


def points_of(tournament: Tournament) -> dict[str, float]:
    return _points(tournament, tournament.pairings())


def places(tournament: Tournament) -> list[tuple[str, int]]:
    """Each entrant's final place, bans aside. In a race, only one who finished has any (R8)."""
    race = tournament.plan.format == "race"
    rows = (row for row in standings(tournament) if not row.unplaced)
    return [(row.player, row.rank) for row in rows if row.time_ms or not race]


def standings(tournament: Tournament, banned: Collection[str] = ()) -> list[Row]:
    plan, fide = tournament.plan, tournament.rules > 1
    decided = [pairing for pairing in tournament.pairings() if pairing.points is not None]
    played = Counter(player for pairing in decided for player in _met(pairing, fide))
    annulled = _early_leavers(tournament, played) if fide else set()
    counted = [pairing for pairing in decided if annulled.isdisjoint(pairing.players)]
    points = _points(tournament, counted)
    buchholz, berger = _tie_breaks(tournament, counted, points)
    difference, times = Counter[str](), dict[str, int | None]()
    for pairing in counted:
        scores = pairing.scores
        if pairing.games:
            times.update(zip(pairing.players, pairing.games[-1].times or (), strict=False))
        for side, player in enumerate(pairing.players):
            difference[player] += round(scores[side] - scores[-1 - side])
    finishers = {player for _, game in tournament.live_games() for player in game.finishers}
    rows = [
        Row(
            rank=0,
            player=player,
            points=points[player],
            played=played[player],
            buchholz=buchholz[player] if plan.format == "swiss" else None,
            sonneborn_berger=berger[player] if plan.format != "race" else None,
            game_difference=difference[player] if plan.games > 1 else None,
            time_ms=times.get(player),
            unplaced=fide and (entrant.status == "removed" or player in (*banned, *annulled)),
            finished=player in finishers or times.get(player) is not None,
        )
        for player, entrant in tournament.entrants.items()
    ]
    rows.sort(key=lambda row: row.merit, reverse=True)
    ranks: dict[tuple[float, ...], int] = {}
    return [
        row._replace(rank=ranks.setdefault(row.merit, place)) for place, row in enumerate(rows, 1)
    ]


def _points(tournament: Tournament, pairings: Iterable[Pairing]) -> dict[str, float]:
    points = dict.fromkeys(tournament.entrants, 0.0)
    for pairing in pairings:
        for player, won in zip(pairing.players, pairing.points or (), strict=False):
            points[player] += won
    return points


def _met(pairing: Pairing, fide: bool) -> Iterator[str]:
    """Those for whom a pairing counts as played."""
    for player in pairing.players:
        if pairing.played if fide else pairing.games and player not in pairing.absent:
            yield player


def _early_leavers(tournament: Tournament, played: Counter[str]) -> set[str]:
    """Those who have left a round robin before half way. None of their pairings counts."""
    opponents = len(tournament.entrants) - 1
    if tournament.plan.format != "round-robin" or opponents < 2:
        return set()
    left = tournament.entrants.keys() - tournament.active
    return {player for player in left if 2 * played[player] < opponents}


def _tie_breaks(
    tournament: Tournament, counted: list[Pairing], points: dict[str, float]
) -> tuple[dict[str, float], dict[str, float]]:
    """Buchholz and Sonneborn–Berger.

    In a Swiss, a round that a player did not play counts as one against an equal of theirs.
    """
    buchholz, berger = dict.fromkeys(points, 0.0), dict.fromkeys(points, 0.0)
    adjusts = tournament.rules > 1 and tournament.plan.format == "swiss"
    worth = _worth_to_opponents(tournament, points) if adjusts else points
    for pairing in counted:
        unplayed = len(pairing.players) == 1 or (adjusts and not pairing.played)
        for side, player in enumerate(pairing.players):
            opponent = points[player] if unplayed else worth[pairing.players[-1 - side]]
            buchholz[player] += opponent
            berger[player] += opponent * (pairing.points or [])[side]
    if adjusts:
        for pairings in tournament.rounds:
            for player in points.keys() - {p for each in pairings for p in each.players}:
                buchholz[player] += points[player]
    return buchholz, berger


def _worth_to_opponents(tournament: Tournament, points: dict[str, float]) -> dict[str, float]:
    """Each one's points, with a draw for each round that they sat out and never came back from."""
    worth, back = dict(points), set[str]()
    for pairings in reversed(tournament.rounds):
        paired = {player for each in pairings if not each.missed for player in each.players}
        for player in points.keys() - paired - back:
            worth[player] += 0.5
        back |= paired - {p for each in pairings if not each.played for p in each.absent}
    return worth
