"""The push services that may be sent to, and which of them an endpoint belongs to."""

import re
from collections.abc import Iterable

_HOST = r"[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d{1,5})?"
_SERVICE = re.compile(rf"https?://(?:\*\.)?{_HOST}")
# Nothing that two parsers of URLs could read differently gets through.
_ENDPOINT = re.compile(rf"(https?://{_HOST})/[!$-\[\]-~]*")


def checked_service(typed: str) -> str:
    """Spell one item of `push_services` as it is compared. Raises ValueError."""
    service = typed.strip().lower().removesuffix("/")
    if not _SERVICE.fullmatch(service):
        raise ValueError("write each as https://host, or as https://*.host for all below it")
    return service.removesuffix(":443" if service.startswith("https") else ":80")


def origin_of(endpoint: str) -> str | None:
    found = _ENDPOINT.fullmatch(endpoint)
    return found[1] if found else None


def service_of(endpoint: str, services: Iterable[str]) -> str | None:
    """The one of the services that an endpoint belongs to, if any."""
    origin = origin_of(endpoint) or ""
    for service in services:
        scheme, star, domain = service.partition("*")
        if origin == service or (star and origin.startswith(scheme) and origin.endswith(domain)):
            return service
    return None
