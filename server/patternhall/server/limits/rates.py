"""Rates, and the refusal that names a limit."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from math import ceil

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Clock
from patternhall.server.config.settings import ABOUT, Settings
from patternhall.server.limits.payers import Payers
from patternhall.server.limits.reasons import ANY_OTHER, REASONS

MAX_KEYS = 100_000
RETRY_SECONDS = 5.0
"""The wait to suggest where it depends on what others do."""
QUOTA_RETRY_MS = 60_000
"""Only keeps a program that retries every `limit` from doing so at once."""
CLASS_SIZE = 256
"""A player who takes less than one part in this many of their address's allowance is modest."""
RESERVE = 0.25
"""The part of an address's allowance that only modest players can spend."""
CROWDED_SECONDS = 1.0
"""The least wait for the others. Told the exact one, they would all come back for one place."""
FRAME_BURST_SECONDS = 5
MOVE_BURST_SECONDS = 10


def over_limit(
    settings: Settings, name: str, advice: str = "", wait: float = RETRY_SECONDS
) -> Refusal:
    retry_ms = max(1, ceil(wait * 1000))
    message = (
        f"{_describe(settings, name)}: "
        f"{advice + ', or ' if advice else ''}try again in {ceil(retry_ms / 1000)} s"
    )
    reason = REASONS.get(name, ANY_OTHER)
    return Refusal("limit", message, retry_ms=retry_ms, limit=name, reason=reason)


def over_quota(settings: Settings, name: str, advice: str) -> Refusal:
    """The refusal of a limit that only the player's own act will lift, and no wait."""
    message = f"{_describe(settings, name)}: {advice}"
    reason = REASONS.get(name, ANY_OTHER)
    return Refusal("limit", message, retry_ms=QUOTA_RETRY_MS, limit=name, reason=reason)


def _describe(settings: Settings, name: str) -> str:
    return f"over the limit {name} = {getattr(settings, name)} ({ABOUT[name].description})"


class Rate:
    """An allowance per key that refills evenly, and can all be spent at once.

    A key is one float, the time at which its allowance is whole again. When there are too many
    keys, those used longest ago are forgotten.
    """

    def __init__(
        self, settings: Settings, name: str, period: float, clock: Clock, times: float = 1
    ) -> None:
        """Let a key spend `times` the setting called `name` in each `period` of seconds."""
        self._settings, self._name, self._period, self._clock = settings, name, period, clock
        self._allowance: float = max(1, getattr(settings, name) * times)
        self._whole_at: OrderedDict[str, float] = OrderedDict()
        """Trimmed by hand: moves pass here, and a `TTLCache` takes several times as long."""
        self.on_charge: Callable[[str, int], None] | None = None
        """In a cluster, this has the other nodes `deduct` the same."""

    def wait(self, key: str, cost: int = 1, keep: float = 0) -> float:
        """Seconds until the key can afford this and still `keep` that part of its allowance.

        A whole allowance affords anything, and what is beyond it becomes a debt.
        """
        now = self._clock.now()
        owed = self._whole_at.get(key, now) - now
        wait = owed - max(0, 1 - keep - cost / self._allowance) * self._period
        return wait if wait > 1e-6 else 0.0

    def left(self, key: str, keep: float = 0) -> int:
        """What the key can afford now, and still `keep` that part of its allowance."""
        now = self._clock.now()
        owed = max(0, self._whole_at.get(key, now) - now) / self._period
        return max(0, ceil((1 - keep - owed) * self._allowance))

    def refusal(self, key: str) -> Refusal | None:
        wait = self.wait(key)
        return over_limit(self._settings, self._name, wait=wait) if wait else None

    def check(self, key: str, cost: int = 1) -> None:
        """Raises Refusal if the key cannot afford this."""
        if wait := self.wait(key, cost):
            raise over_limit(self._settings, self._name, wait=wait)

    def charge(self, key: str, cost: int = 1) -> None:
        """Take a cost from the key's allowance. A negative cost is a refund."""
        self.deduct(key, cost)
        if self.on_charge:
            self.on_charge(key, cost)

    def deduct(self, key: str, cost: int) -> None:
        now, whole_at, period = self._clock.now(), self._whole_at, self._period
        known = key in whole_at
        after = max(whole_at.get(key, now), now) + cost / self._allowance * period
        whole_at[key] = min(after, now + 2 * period)
        if known:
            whole_at.move_to_end(key)
            return
        while len(whole_at) > MAX_KEYS or next(iter(whole_at.values()), now) < now:
            whole_at.popitem(last=False)

    def spend(self, key: str, cost: int = 1) -> None:
        self.check(key, cost)
        self.charge(key, cost)


class AddressRate:
    """An address's allowance, of which no few of its players can take the last."""

    def __init__(
        self, settings: Settings, name: str, period: float, clock: Clock, times: float = 1
    ) -> None:
        self.rate = Rate(settings, name, period, clock, times)
        self._refusal = partial(over_limit, settings, name)
        self._modest = Rate(settings, name, 2 * period, clock, 2 * times / CLASS_SIZE)

    def spend(self, address: str, player_id: str, cost: int) -> None:
        """Charge the address, or raise Refusal if it cannot afford this for that player."""
        if not self._modest.wait(player_id, cost):
            self.rate.check(address, cost)
        elif wait := self.rate.wait(address, cost, RESERVE):
            raise self._refusal(wait=max(wait, CROWDED_SECONDS))
        self.charge(address, player_id, cost)

    def charge(self, address: str, player_id: str, cost: int) -> None:
        self.rate.charge(address, cost)
        self._modest.deduct(player_id, cost)


class PlayerRate:
    """A player's allowance and their address's, which are spent together or not at all."""

    def __init__(self, own: Rate, shared: AddressRate, payers: Payers) -> None:
        self.own, self.shared, self._payers = own, shared, payers

    def spend(self, player_id: str, cost: int = 1, address_cost: int | None = None) -> None:
        """Charge the player and their address, or raise Refusal if either cannot afford it."""
        self.own.check(player_id, cost)
        self.shared.spend(self._payers.of(player_id).address, player_id, address_cost or cost)
        self.own.charge(player_id, cost)

    def charge(self, player_id: str, cost: int) -> None:
        """Charge without a check, for work whose size is known only when it is done."""
        self.shared.charge(self._payers.of(player_id).address, player_id, cost)
        self.own.charge(player_id, cost)


class Rates:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        def both(own: str, shared: str, period: float, times: float = 1) -> PlayerRate:
            return PlayerRate(
                Rate(settings, own, period, clock, times),
                AddressRate(settings, shared, period, clock, times),
                self.payers,
            )

        frames, moves = FRAME_BURST_SECONDS, MOVE_BURST_SECONDS
        self.payers = Payers(clock)
        self.connections = Rate(settings, "address_connections_per_minute", 60, clock)
        self.http = Rate(settings, "address_http_per_minute", 60, clock)
        self.new_players = Rate(settings, "new_players_per_hour", 3600, clock)
        self.new_tournaments = Rate(settings, "new_tournaments_per_hour", 3600, clock)
        self.wrong_codes = Rate(settings, "wrong_codes_per_minute", 60, clock)
        self.challenges = Rate(settings, "challenges_per_minute", 60, clock)
        self.challenges_per_address = Rate(settings, "challenges_per_address", 60, clock)
        self.phrases = Rate(settings, "phrases_per_minute", 60, clock)
        self.frames = AddressRate(settings, "address_messages_per_second", frames, clock, frames)
        self.moves = both("moves_per_second", "address_moves_per_second", moves, moves)
        self.new_rooms = both("new_rooms_per_minute", "address_rooms_per_minute", 60)
        self.queries = both("queries_per_minute", "address_queries_per_minute", 60)
        self.reports = Rate(settings, "reports_per_hour", 3600, clock)
        self.aids = both("aids_per_minute", "address_aids_per_minute", 60)
