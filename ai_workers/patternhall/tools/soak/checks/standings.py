"""Counts a finished tournament's standings again, from the results of its rooms."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from math import comb, inf

from patternhall.protocol.tournaments import ALL_AT_ONCE
from patternhall.tools.soak.transcript import Message


def check(
    page: Message,
    rounds: list[list[Message]],
    games: Mapping[str, Message],
    entrants: set[str],
    corrected: Mapping[str, str | None],
) -> Iterator[str]:
    """Yields what is wrong with a tournament's pairings and standings.

    `rounds` has the pairings of each, and `games` the last update of each room. `corrected` has
    the winners that the organiser has set, by room.
    """
    points = dict.fromkeys(entrants, 0.0)
    meetings: Counter[frozenset[str]] = Counter()
    format, annulled = page["about"]["format"], _early_leavers(page, rounds)
    for number, pairings in enumerate(rounds, 1):
        paired = [player for pairing in pairings for player in pairing["players"]]
        if len(paired) != len(set(paired)):
            yield f"round {number} has a player twice"
        for pairing in pairings:
            # In a Swiss, a forfeit is no meeting.
            meetings[frozenset(pairing["players"])] += not pairing["absent"] or format != "swiss"
            if annulled.isdisjoint(pairing["players"]):
                for player, earned in _earned(pairing, games, format, corrected).items():
                    points[player] += earned
    if any(count > 1 for players, count in meetings.items() if len(players) > 1):
        yield "two players met twice"
    if format == "round-robin" and len(meetings) != comb(len(entrants), 2):
        yield "not everyone met everyone"
    shown = {row["player"]["id"]: row["points"] for row in page["standings"]}
    if shown != points:
        yield f"the standings give {shown}, but we count {points}"
    if list(shown.values()) != sorted(shown.values(), reverse=True):
        yield "the standings are not in the order of points"
    noted = {
        each["room"]: each["winner"] for each in page["corrections"] if each["kind"] == "result"
    }
    if not noted.items() <= corrected.items():
        yield f"it shows the corrections {noted}, but we made {corrected}"


def check_series(page: Message, series: Message) -> Iterator[str]:
    """Yields what is wrong with the series of a tournament that is its only event."""
    own, summed = (
        {row["player"]["id"]: row["points"] for row in table["standings"] if row["points"]}
        for table in (page, series)
    )
    if (series["events"], summed) != ([page["about"]["tournament"]], own):
        yield f"its series has {series['events']} with {summed}, but its own points are {own}"


def _early_leavers(page: Message, rounds: list[list[Message]]) -> set[str]:
    """Those who were dropped from a round robin before they had played half of it."""
    played = Counter(
        player for each in chain(*rounds) if not each["absent"] for player in each["players"]
    )
    left = {row["player"]["id"] for row in page["standings"] if row["status"] != "entered"}
    early = {player for player in left if 2 * played[player] < len(page["standings"]) - 1}
    return early if page["about"]["format"] == "round-robin" else set()


def _earned(
    pairing: Message, games: Mapping[str, Message], format: str, corrected: Mapping[str, str | None]
) -> dict[str, float]:
    for room in corrected.keys() & pairing["rooms"]:
        winner = corrected[room]
        return {id_: float(id_ == winner) if winner else 0.5 for id_ in pairing["players"]}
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
