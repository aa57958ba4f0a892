"""Who pays for a piece of work: a player, and the address from which they last came."""

from collections import Counter, OrderedDict
from collections.abc import Mapping
from typing import NamedTuple

from patternhall.server.base.clock import Clock
from patternhall.server.base.signal import Signal

MAX_PLAYERS = 100_000
KEPT_SECONDS = 3600
REFRESH_SECONDS = 300


class Payer(NamedTuple):
    address: str
    player: str


def spread(payers: Mapping[str, Payer], per_player: int, per_address: int) -> list[str]:
    """The keys in order, but with what a player or an address has beyond its share moved back."""
    by_player: Counter[str] = Counter()
    by_address: Counter[str] = Counter()
    rounds = {}
    for key, (_, player) in payers.items():
        rounds[key] = by_player[player] // per_player
        by_player[player] += 1
    # An address's share goes to its players' first ones, so no player's excess uses it up.
    for key in sorted(rounds, key=rounds.__getitem__):
        address = payers[key].address
        rounds[key] = max(rounds[key], by_address[address] // per_address)
        by_address[address] += 1
    return sorted(rounds, key=rounds.__getitem__)


class Payers:
    """The addresses of the players of the last hour, in memory only.

    It lets a room charge an address, though the player's connection may be on another node.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._seen: OrderedDict[str, tuple[str, float]] = OrderedDict()
        """Trimmed by hand: moves pass here, and a `TTLCache` takes several times as long."""
        self.noted: Signal[Payer] = Signal()
        """In a cluster, this has the other nodes `learn` the same."""

    def of(self, player_id: str) -> Payer:
        """Who pays for this player's work.

        One who is not known counts as an address of their own, and so does an address.
        """
        seen = self._seen.get(player_id)
        return Payer(seen[0] if seen else player_id, player_id)

    def note(self, address: str, player_id: str) -> None:
        seen = self._seen.get(player_id)
        if not seen or seen[0] != address or seen[1] < self._clock.now() - REFRESH_SECONDS:
            self.learn(address, player_id)
            self.noted.emit(Payer(address, player_id))

    def learn(self, address: str, player_id: str) -> None:
        now, seen = self._clock.now(), self._seen
        seen[player_id] = address, now
        seen.move_to_end(player_id)
        while len(seen) > MAX_PLAYERS or next(iter(seen.values()))[1] < now - KEPT_SECONDS:
            seen.popitem(last=False)
