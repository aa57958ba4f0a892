"""The drivers of many Patternhall rooms."""

from collections.abc import Iterator, Sequence

from patternhall.tools.games.hidden_patterns.load_players import SHOW
from patternhall.tools.games.kit import LoadPlayers
from patternhall.tools.load.drivers import PatternhallDriver
from patternhall.tools.load.generator import Load


def patternhall_drivers(
    load: Load, urls: Sequence[str], count: int, players: LoadPlayers = SHOW, public: bool = False
) -> Iterator[PatternhallDriver]:
    """Make a driver for each room.

    With several URLs, the two seats of each room are on neighbouring ones.
    """
    for number in range(count):
        pair = urls[number % len(urls)], urls[(number + 1) % len(urls)]
        yield PatternhallDriver(load, pair, players, public)
