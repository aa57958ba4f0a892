"""Ranges of addresses, for bans. Like `address_key`, they split IPv6 no finer than a /64."""

from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import NamedTuple

from patternhall.protocol.errors import Refusal
from patternhall.server.base.addresses import address_key

WIDEST = {4: 8, 6: 16}
"""The shortest prefix of each version. A shorter one is surely a slip."""


class Span(NamedTuple):
    """The ends of a network, as text that sorts as the addresses do."""

    first: str
    last: str

    def holds(self, address: str) -> bool:
        inner = span_of(address)
        return inner is not None and self.first <= inner.first <= self.last


def network_key(typed: str) -> str | None:
    """An address or a network as we spell it, or None if it is neither. Raises Refusal."""
    if "/" not in typed:
        return address_key(typed)
    try:
        network = ip_network(typed.strip(), strict=False)
    except ValueError:
        raise Refusal("malformed", "write a network as 203.0.113.0/24 or 2001:db8::/48") from None
    if isinstance(network, IPv6Network) and (mapped := network.network_address.ipv4_mapped):
        network = IPv4Network((mapped, network.prefixlen - 96))
    if network.prefixlen < (widest := WIDEST[network.version]):
        raise Refusal("illegal", f"that network is too wide: give a /{widest} or a smaller one")
    if network.prefixlen >= (32 if network.version == 4 else 64):
        return address_key(str(network.network_address))
    return str(network)


def span_of(key: str) -> Span | None:
    """The ends of a network, or None for any other key, such as a player's id."""
    try:
        network = ip_network(key)
    except ValueError:
        return None
    ends = network.network_address, network.broadcast_address
    return Span(*(f"{network.version}{end.packed.hex()}" for end in ends))
