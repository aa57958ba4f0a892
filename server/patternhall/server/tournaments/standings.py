"""The standings, from the pairings that are decided.

The tie-breaks, in order: Buchholz (Swiss only), Sonneborn–Berger, and in matches of several games
the games won less the games lost. A race has none, since its points follow from the times.
"""

from collections import Counter
from typing import NamedTuple

from patternhall.server.tournaments.state import Tournament


class Row(NamedTuple):
    rank: int
    player: str
    points: float
    played: int
    buchholz: float | None
    sonneborn_berger: float | None
    game_difference: int | None
    time_ms: int | None

    @property
    def merit(self) -> tuple[float, ...]:
        values = self.points, self.buchholz, self.sonneborn_berger, self.game_difference
        return tuple(value or 0 for value in values)


def points_of(tournament: Tournament) -> dict[str, float]:
    points = dict.fromkeys(tournament.entrants, 0.0)
    for pairing in tournament.pairings():
        for player, won in zip(pairing.players, pairing.points or (), strict=False):
            points[player] += won
    return points


def places(tournament: Tournament) -> list[tuple[str, int]]:
    """Each entrant's final place. In a race, only one who finished has any (R8)."""
    race = tournament.plan.format == "race"
    return [(row.player, row.rank) for row in standings(tournament) if row.time_ms or not race]


def standings(tournament: Tournament) -> list[Row]:
    plan, points = tournament.plan, points_of(tournament)
    buchholz, berger = dict.fromkeys(points, 0.0), dict.fromkeys(points, 0.0)
    played, difference = Counter[str](), Counter[str]()
    times: dict[str, int | None] = {}
    for pairing in tournament.pairings():
        if pairing.points is None:
            continue
        players, scores = pairing.players, pairing.scores
        if pairing.games:
            played.update(player for player in players if player not in pairing.absent)
            times.update(zip(players, pairing.games[-1].times or (), strict=False))
        for side, player in enumerate(players):
            # In a bye, this is the player: it counts as a win over an equal.
            opponents_points = points[players[-1 - side]]
            buchholz[player] += opponents_points
            berger[player] += opponents_points * pairing.points[side]
            difference[player] += round(scores[side] - scores[-1 - side])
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
        )
        for player in points
    ]
    rows.sort(key=lambda row: row.merit, reverse=True)
    ranks: dict[tuple[float, ...], int] = {}
    return [
        row._replace(rank=ranks.setdefault(row.merit, place)) for place, row in enumerate(rows, 1)
    ]
