"""Copies notices, and what has been spent of the rates, to every other node."""

from collections import Counter, deque
from functools import partial

from cachetools import LRUCache

from patternhall.server.base.clock import Alarm
from patternhall.server.cluster.membership import process_of
from patternhall.server.cluster.messages import Charged, Seen, Told
from patternhall.server.cluster.peers import Peers
from patternhall.server.context import Context
from patternhall.server.limits.rates import Rate
from patternhall.server.players.notices import Notice, Notices

KEPT = 1000
"""Notices to repeat over a circuit that was broken, and nodes whose last notice is remembered."""
SUMMED = ("moves", "queries")
SUM_SECONDS = 0.25
"""Those rates are spent so often that the other nodes are sent only sums."""


class Replication:
    def __init__(self, context: Context, peers: Peers, notices: Notices) -> None:
        self._context, self._peers, self._notices = context, peers, notices
        self._born = self._context.clock.now()
        self._told: deque[tuple[int, float, Notice]] = deque(maxlen=KEPT)
        self._heard: LRUCache[str, int] = LRUCache(KEPT)
        rates = context.rates
        self._rates: dict[str, Rate] = {
            "new_players": rates.new_players,
            "new_tournaments": rates.new_tournaments,
            "challenges": rates.challenges,
            "challenges_per_address": rates.challenges_per_address,
            "wrong_codes": rates.wrong_codes,
            "reports": rates.reports,
        }
        for name in ("new_rooms", "aids", *SUMMED):
            self._rates[name] = getattr(rates, name).own
            self._rates[f"address_{name}"] = getattr(rates, name).shared.rate
        self._unsent: Counter[tuple[str, str]] = Counter()
        self._alarm = Alarm(context.clock, self._send_sums)
        rates.payers.noted.listen(lambda payer: peers.send_to_all(Seen(*payer)))
        peers.listen(Seen, lambda _, seen: rates.payers.learn(seen.address, seen.player))
        notices.told.listen(self.tell)
        peers.met.listen(self.met)
        peers.listen(Told, self.hear)
        peers.listen(Charged, self.charge)
        if peers.clustered and not context.settings.unlimited:
            for name, rate in self._rates.items():
                rate.on_charge = partial(self._charged, name)

    def tell(self, notice: Notice) -> None:
        number = self._told[-1][0] + 1 if self._told else 1
        self._told.append((number, self._context.clock.now(), notice))
        self._peers.send_to_all(Told(number, 0.0, notice))

    def met(self, peer: str) -> None:
        now = self._context.clock.now()
        for number, told_at, notice in self._told:
            self._peers.send(peer, Told(number, now - told_at, notice))

    def hear(self, peer: str, told: Told) -> None:
        process = process_of(peer)
        last = self._heard.get(process, 0)
        self._heard[process] = max(last, told.number)
        if told.number > last and told.age <= self._context.clock.now() - self._born:
            self._notices.relay(told.notice)

    def charge(self, peer: str, charged: Charged) -> None:
        if rate := self._rates.get(charged.rate):
            rate.deduct(charged.key, charged.cost)

    def _charged(self, name: str, key: str, cost: int) -> None:
        if name.endswith(SUMMED):
            self._unsent[name, key] += cost
            self._alarm.ring_by(self._context.clock.now() + SUM_SECONDS)
        else:
            self._peers.send_to_all(Charged(name, key, cost))

    def _send_sums(self) -> None:
        unsent, self._unsent = self._unsent, Counter()
        for (name, key), cost in unsent.items():
            self._peers.send_to_all(Charged(name, key, cost))
