"""Counts a finished tournament's standings again, from the results of its rooms."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import comb, inf

from patternhall.protocol.tournaments import ALL_AT_ONCE
from patternhall.tools.soak.transcript import Message


def check(
    page: Message, rounds: list[list[Message]], games: Mapping[str, Message], entrants: set[str]
) -> Iterator[str]:
    """Yields what is wrong with a tournament's pairings and standings.

    `rounds` has the pairings of each, and `games` the last update of each room.
    """
    points = dict.fromkeys(entrants, 0.0)
    meetings: Counter[frozenset[str]] = Counter()
    for number, pairings in enumerate(rounds, 1):
        paired = [player for pairing in pairings for player in pairing["players"]]
        if len(paired) != len(set(paired)):
            yield f"round {number} has a player twice"
        for pairing in pairings:
            meetings[frozenset(pairing["players"])] += 1
            for player, earned in _earned(pairing, games, page["about"]["format"]).items():
                points[player] += earned
    if any(count > 1 for players, count in meetings.items() if len(players) > 1):
        yield "two players met twice"
    if page["about"]["format"] == "round-robin" and len(meetings) != comb(len(entrants), 2):
        yield "not everyone met everyone"
    shown = {row["player"]["id"]: row["points"] for row in page["standings"]}
    if shown != points:
        yield f"the standings give {shown}, but we count {points}"
    if list(shown.values()) != sorted(shown.values(), reverse=True):
        yield "the standings are not in the order of points"


def _earned(pairing: Message, games: Mapping[str, Message], format: str) -> dict[str, float]:
    if not pairing["rooms"] or pairing["absent"]:
        # A bye or a no-show has no result to count from.
        return dict(zip(pairing["players"], pairing["points"], strict=True))
    last = games[pairing["rooms"][-1]]
    ids, result = [seat["id"] for seat in last["seats"]], last["result"]
    if format != ALL_AT_ONCE:
        winners = result["winners"]
        return {id_: float(n in winners) if winners else 0.5 for n, id_ in enumerate(ids)}
    times = [inf if time is None else time for time in result["scores"]]
    return {
        id_: 0 if own == inf else sum(own < time for time in times) + (times.count(own) - 1) / 2
        for id_, own in zip(ids, times, strict=True)
    }
