"""Who in the queue should play whom: near ratings, less and less strictly as they wait."""

from collections.abc import Container, Sequence
from itertools import islice

from patternhall.server.store.places import Place

WINDOW = 200
"""Rating points between two who are paired at once."""
WIDENING_PER_SECOND = 50
NEIGHBOURS = 8
"""How far along the list to look past those whom a player must not meet."""
DELAY_MS = 10_000
LONGEST_DELAY_MS = 120_000

Pair = tuple[Place, Place]
Blocked = Container[frozenset[str]]
"""Pairs of players' ids."""


def delay_ms(aborts: int) -> int:
    """How long someone waits before they can be paired. One abort can happen to anyone."""
    return min(DELAY_MS * max(0, aborts - 1), LONGEST_DELAY_MS)


def plan(places: Sequence[Place], now_ms: int, blocked: Blocked) -> tuple[list[Pair], list[Pair]]:
    """The pairs to seat, and then those that would meet if whoever said `ask` agreed."""
    due = [it for it in places if not it.delay_ms or it.since_ms + it.delay_ms <= now_ms]
    pairs = pair_up([place for place in due if not place.ask], now_ms, blocked)
    if not any(place.ask for place in due):
        return pairs, []
    return pairs, pair_up(_unpaired(due, pairs), now_ms, blocked)


def pair_up(places: Sequence[Place], now_ms: int, blocked: Blocked) -> list[Pair]:
    """Pair within people and within bots, and then across, among those who said `mixed`."""
    alike = sorted(places, key=lambda place: (place.game, place.player.bot, place.rating))
    pairs = _pair_neighbours(alike, now_ms, blocked)
    mixed = [place for place in _unpaired(alike, pairs) if place.mixed]
    mixed.sort(key=lambda place: (place.game, place.rating))
    return pairs + _pair_neighbours(mixed, now_ms, blocked)


def _unpaired(places: Sequence[Place], pairs: list[Pair]) -> list[Place]:
    paired = {place.ticket for pair in pairs for place in pair}
    return [place for place in places if place.ticket not in paired]


def _pair_neighbours(places: list[Place], now_ms: int, blocked: Blocked) -> list[Pair]:
    """Pair those whose ratings are near, the closest first."""
    candidates: list[Pair] = []
    for after, one in enumerate(places, 1):
        near = places[after : after + NEIGHBOURS]
        allowed = (it for it in near if frozenset((one.player.id, it.player.id)) not in blocked)
        candidates += ((one, other) for other in islice(allowed, 1))
    pairs, paired = [], set[str]()
    for one, other in sorted(candidates, key=lambda two: abs(two[0].rating - two[1].rating)):
        if paired.isdisjoint((one.ticket, other.ticket)) and _suit(one, other, now_ms):
            paired.update((one.ticket, other.ticket))
            pairs.append((one, other))
    return pairs


def _suit(one: Place, other: Place, now_ms: int) -> bool:
    waited = max(0, now_ms - min(one.since_ms, other.since_ms)) / 1000
    return (
        one.game == other.game
        and (one.player.bot == other.player.bot or (one.mixed and other.mixed))
        and abs(one.rating - other.rating) <= WINDOW + WIDENING_PER_SECOND * waited
    )
