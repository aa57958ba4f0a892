"""The address of somebody's server, as a user gives it."""

from urllib.parse import urlsplit, urlunsplit

from patternhall.tools.harness.cannot_run import CannotRun

_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}


def socket_url(url: str) -> str:
    """Give the socket's address, from that or from the web page's. Raises CannotRun."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise CannotRun(f"{url!r} is no server's address: give one like ws://127.0.0.1:8080/ws")
    path = parts.path.rstrip("/").removesuffix("/ws") + "/ws"
    return urlunsplit((_SCHEMES[parts.scheme], parts.netloc, path, "", ""))
