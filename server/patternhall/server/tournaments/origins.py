"""The address that each unfinished tournament came from, so that none has more than its share."""

import hmac
from collections.abc import Callable

from patternhall.server.context import Context
from patternhall.server.limits.payers import Payer
from patternhall.server.limits.rates import RESERVE, over_quota


class Origins:
    """Remembers the address of each unfinished tournament, in memory only.

    After a restart, it learns each address when the organiser is back.
    """

    def __init__(self, context: Context, secret: Callable[[], str]) -> None:
        self._rooms, self._secret = context.rates.new_rooms.shared.rate, secret
        self._settings, self._payers = context.settings, context.rates.payers
        self._addresses: dict[str, str] = {}

    def payer(self, code: str, organiser: str) -> Payer:
        """Who pays for a tournament's work. Safe on the store's threads."""
        return Payer(self._addresses.get(code, organiser), organiser)

    def affordable_rooms(self, code: str, organiser: str) -> int:
        """How many rooms a tournament may open now. It leaves its address's players some."""
        return self._rooms.left(self.payer(code, organiser).address, keep=RESERVE)

    def charge_rooms(self, code: str, organiser: str, rooms: int) -> None:
        if rooms:
            self._rooms.charge(self.payer(code, organiser).address, rooms)

    def mark(self, code: str, address: str) -> int:
        """Make a number that tells a tournament's entrants apart by address, and names none."""
        digest = hmac.digest(self._secret().encode(), f"{address} {code}".encode(), "sha256")
        return int.from_bytes(digest[:3])

    def check(self, address: str) -> None:
        """Raise Refusal if the address may not have another tournament."""
        settings, held = self._settings, list(self._addresses.values()).count(address)
        if held >= settings.tournaments_per_address:
            raise over_quota(settings, "tournaments_per_address", "end one")

    def note(self, code: str, organiser: str) -> None:
        address = self._payers.of(organiser).address
        if address != organiser:
            self._addresses.setdefault(code, address)

    def forget(self, code: str) -> None:
        self._addresses.pop(code, None)
