"""Noticing a proxy that `trusted_proxies` lacks. All of its players seem to have its address."""

from ipaddress import ip_network

from cachetools import TTLCache

from patternhall.server.base import logs
from patternhall.server.base.clock import Clock
from patternhall.server.base.networks import Span

LOCAL_NETWORKS = [
    ip_network(network)
    for network in (
        *("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16"),
        *("100.64.0.0/10", "::/64", "fc00::/7", "fe80::/10"),
    )
]
"""Loopback and private ones. Anyone else could send the header just to escape a ban."""
MOST = 256
REMEMBER_SECONDS = 7 * 86_400


class UntrustedProxies:
    def __init__(self, clock: Clock) -> None:
        self._seen: TTLCache[str, None] = TTLCache(MOST, REMEMBER_SECONDS, clock.now)

    def notice(self, address: str) -> None:
        """Hear that this address sent an X-Forwarded-For which was not believed."""
        if address in self._seen or _is_local(address):
            if not self._seen:
                logs.warning("untrusted proxy", address=address, setting="trusted_proxies")
            self._seen[address] = None

    def within(self, span: Span) -> list[str]:
        return [address for address in self._seen if span.holds(address)]


def _is_local(address: str) -> bool:
    try:
        first = ip_network(address).network_address
    except ValueError:
        return False
    return any(first in network for network in LOCAL_NETWORKS)
