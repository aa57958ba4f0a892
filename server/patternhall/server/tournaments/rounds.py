"""Pairing a tournament's next round: who is waited for, who meets whom, and who begins (K10)."""

from collections import Counter, defaultdict
from random import Random

from patternhall.server.tournaments import round_robin, swiss
from patternhall.server.tournaments.outages import LONGEST_MS, Attendance
from patternhall.server.tournaments.standings import points_of
from patternhall.server.tournaments.state import WAIT_SECONDS, Pairing, Tournament, Wait


def pair(
    tournament: Tournament, attendance: Attendance, seed: str, now_ms: int
) -> list[Pairing] | None:
    """Give the next round: empty while it waits for entrants, and None if there can be none.

    Lots are drawn from `seed`, which is the same in every step of one tournament.
    """
    if tournament.plan.format == "race":
        return [Pairing(tournament.active)]
    if tournament.plan.format == "swiss":
        lots = Random(f"{seed} {len(tournament.rounds)}")
        return _swiss_round(tournament, attendance, lots, now_ms)
    lot = Random(seed).randrange(2)
    pairs = round_robin.pair(list(tournament.entrants), len(tournament.rounds))
    return [Pairing(players, first=lot) for players in pairs]


def _swiss_round(
    tournament: Tournament, attendance: Attendance, lots: Random, now_ms: int
) -> list[Pairing] | None:
    """Pair those who are free. Nobody waits for one who missed the last round too."""
    active = tournament.active
    missing = [player for player in active if player in attendance.unfree]
    waited_ms = 0
    if missing:
        missed = {each.players[0] for each in tournament.current if each.missed}
        awaited = [player for player in missing if player not in missed]
        wait = tournament.wait or Wait(now_ms + WAIT_SECONDS * 1000)
        tournament.wait, waited_ms = wait, now_ms - wait.until_ms
        if not attendance.sure:
            return []
        wait.players = awaited or missing
        if awaited and waited_ms < 0:
            return []
        if len(active) == 2 and len(missing) == 1 and waited_ms >= 0:
            missing = []  # It is a match, which the one who is here can win by forfeit.
    free = [player for player in active if player not in missing]
    assert tournament.last_round is not None
    rounds_left = tournament.last_round - len(tournament.rounds)
    pairs = swiss.pair(_contenders(tournament, free, attendance), rounds_left)
    if missing and tournament.wait and (pairs is None or tournament.wait.stuck):
        if pairs is None and tournament.rounds and waited_ms >= LONGEST_MS:
            return None
        if pairs is None:
            tournament.wait.stuck, tournament.wait.players = True, missing
        else:
            tournament.wait = Wait(now_ms + WAIT_SECONDS * 1000, missing)
        return []
    if pairs is None:
        return None
    return [
        *(Pairing(players, first=_first(tournament, players, lots)) for players in pairs),
        *(Pairing([player], absent=[player]) for player in missing),
    ]


def _contenders(
    tournament: Tournament, players: list[str], attendance: Attendance
) -> list[swiss.Contender]:
    """Describe the players, strongest first.

    As FIDE has it, a win by forfeit stands for a bye, and those two have not met.
    """
    points, entrants = points_of(tournament), tournament.entrants
    met: defaultdict[str, set[str]] = defaultdict(set)
    avoided: defaultdict[str, set[str]] = defaultdict(set)
    byes: Counter[str] = Counter()
    for one, other in map(sorted, attendance.blocks):
        avoided[one].add(other)
    for pairing in tournament.pairings():
        played = pairing.played
        for player, opponent in zip(pairing.players, reversed(pairing.players), strict=True):
            (met if played else avoided)[player].add(opponent)
            byes[player] += not played and player not in pairing.absent
    return [
        swiss.Contender(
            id=player,
            points=points[player],
            met=frozenset(met[player]),
            byes=byes[player],
            avoided=frozenset(avoided[player]),
            starts=entrants[player].starts,
            no_shows=entrants[player].no_shows,
        )
        for player in sorted(players, key=lambda player: -entrants[player].rating)
    ]


def _first(tournament: Tournament, players: list[str], lots: Random) -> int:
    """The seat of whoever has begun fewer games, or else did not begin their last."""
    entrants = [tournament.entrants[player] for player in players]
    claims = [(each.starts, each.began_last, lots.random()) for each in entrants]
    return claims.index(min(claims))
