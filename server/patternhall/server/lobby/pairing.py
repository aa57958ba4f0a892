"""Who in the queue should play whom: near ratings, less and less strictly as they wait."""

from collections.abc import Sequence
from itertools import pairwise

from patternhall.server.store.seekers import Seeker

WINDOW = 200
"""Rating points between two who are paired at once."""
WIDENING_PER_SECOND = 50

Pair = tuple[Seeker, Seeker]


def pair_up(seekers: Sequence[Seeker], now_ms: int) -> list[Pair]:
    """First within people and within bots; then across, among those who said `mixed`."""
    alike = sorted(seekers, key=lambda seeker: (seeker.game, seeker.player.bot, seeker.rating))
    pairs = _pair_neighbours(alike, now_ms)
    paired = {seeker.ticket for pair in pairs for seeker in pair}
    mixed = [seeker for seeker in alike if seeker.mixed and seeker.ticket not in paired]
    mixed.sort(key=lambda seeker: (seeker.game, seeker.rating))
    return pairs + _pair_neighbours(mixed, now_ms)


def _pair_neighbours(seekers: list[Seeker], now_ms: int) -> list[Pair]:
    """The closest ratings get the first chance."""
    pairs, paired = [], set[str]()
    for one, other in sorted(pairwise(seekers), key=lambda two: abs(two[0].rating - two[1].rating)):
        if paired.isdisjoint((one.ticket, other.ticket)) and _suit(one, other, now_ms):
            paired.update((one.ticket, other.ticket))
            pairs.append((one, other))
    return pairs


def _suit(one: Seeker, other: Seeker, now_ms: int) -> bool:
    waited = max(0, now_ms - min(one.since_ms, other.since_ms)) / 1000
    return (
        one.game == other.game
        and (one.player.bot == other.player.bot or (one.mixed and other.mixed))
        and abs(one.rating - other.rating) <= WINDOW + WIDENING_PER_SECOND * waited
    )
