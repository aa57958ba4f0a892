"""Whose connection this is, as far as limits and bans go."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

Address = IPv4Address | IPv6Address


def _parse(text: str) -> Address | None:
    """Read an IP address.

    Some proxies add a port, and dual-stack sockets give IPv4 addresses in IPv6 form.
    """
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def _key(address: Address) -> str:
    """Spell an address as limits count it.

    One IPv6 customer has a whole /64 to choose addresses from.
    """
    return str(address if address.version == 4 else ip_network((address, 64), strict=False))


def address_key(text: str) -> str | None:
    address = _parse(text.removesuffix("/64"))
    return None if address is None else _key(address)


class Proxies:
    def __init__(self, trusted: Sequence[str]) -> None:
        self._trusted = [ip_network(network, strict=False) for network in trusted]

    def trusts(self, peer: str) -> bool:
        address = _parse(peer) if self._trusted else None
        return address is not None and any(address in network for network in self._trusted)

    def client(self, peer: str, forwarded_for: str = "") -> str:
        return self.trace(peer, forwarded_for)[0]

    def trace(self, peer: str, forwarded_for: str) -> tuple[str, bool]:
        """Read X-Forwarded-For from the right, for as long as a trusted proxy wrote it.

        Gives the address that this leads to, and whether that one claims to speak for another.
        """
        hops = forwarded_for.split(",")
        while hops and self.trusts(peer) and _parse(hops[-1]) is not None:
            peer = hops.pop()
        return address_key(peer) or "unknown", any(hops)
