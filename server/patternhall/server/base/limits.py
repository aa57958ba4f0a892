"""Rates, and the refusal that names a limit."""

from collections import OrderedDict
from collections.abc import Callable
from math import ceil

from patternhall.protocol.errors import Refusal
from patternhall.server.base.clock import Clock
from patternhall.server.config.settings import ABOUT, Settings

MAX_KEYS = 100_000
RETRY_SECONDS = 5.0
"""The wait to suggest where it depends on what others do."""


def over_limit(
    settings: Settings, name: str, advice: str = "", wait: float = RETRY_SECONDS
) -> Refusal:
    retry_ms = max(1, ceil(wait * 1000))
    message = (
        f"over the limit {name} = {getattr(settings, name)} ({ABOUT[name].description}): "
        f"{advice + ', or ' if advice else ''}try again in {ceil(retry_ms / 1000)} s"
    )
    return Refusal("limit", message, retry_ms=retry_ms, limit=name)


class Rate:
    """An allowance per key that refills evenly, and can all be spent at once.

    A key is one float, the time at which its allowance is whole again. When there are too many
    keys, those used longest ago are forgotten.
    """

    def __init__(self, settings: Settings, name: str, period: float, clock: Clock) -> None:
        self._settings, self._name, self._period, self._clock = settings, name, period, clock
        self._allowance: int = getattr(settings, name)
        self._whole_at: OrderedDict[str, float] = OrderedDict()
        self.on_charge: Callable[[str, int], None] | None = None
        """In a cluster, this has the other nodes `deduct` the same."""

    def check(self, key: str, cost: int = 1) -> None:
        """Raises Refusal if the key cannot afford this."""
        now = self._clock.now()
        wait = self._after(key, cost, now) - now - self._period
        if wait > 1e-6:
            raise over_limit(self._settings, self._name, wait=wait)

    def charge(self, key: str, cost: int = 1) -> None:
        self.deduct(key, cost)
        if self.on_charge:
            self.on_charge(key, cost)

    def deduct(self, key: str, cost: int) -> None:
        now, whole_at = self._clock.now(), self._whole_at
        whole_at[key] = min(self._after(key, cost, now), now + self._period)
        whole_at.move_to_end(key)
        while len(whole_at) > MAX_KEYS or next(iter(whole_at.values()), now) < now:
            whole_at.popitem(last=False)

    def spend(self, key: str, cost: int = 1) -> None:
        self.check(key, cost)
        self.charge(key, cost)

    def _after(self, key: str, cost: int, now: float) -> float:
        share = min(cost / self._allowance, 1)
        return max(self._whole_at.get(key, now), now) + share * self._period


class Rates:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.new_players = Rate(settings, "new_players_per_hour", 3600, clock)
        self.new_rooms = Rate(settings, "new_rooms_per_minute", 60, clock)
        self.new_tournaments = Rate(settings, "new_tournaments_per_hour", 3600, clock)
        self.wrong_codes = Rate(settings, "wrong_codes_per_minute", 60, clock)
        self.queries = Rate(settings, "queries_per_minute", 60, clock)
        self.challenges = Rate(settings, "challenges_per_minute", 60, clock)
        self.challenges_per_address = Rate(settings, "challenges_per_address", 60, clock)
        self.phrases = Rate(settings, "phrases_per_minute", 60, clock)
        self.aids = Rate(settings, "aids_per_minute", 60, clock)
