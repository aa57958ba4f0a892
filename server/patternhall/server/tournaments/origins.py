"""The address that each unfinished tournament came from, so that none has more than its share."""

from patternhall.server.context import Context
from patternhall.server.limits.payers import Payer
from patternhall.server.limits.rates import over_limit
from patternhall.server.store.tournaments import QUOTA_RETRY_SECONDS


class Origins:
    """Remembers the address of each unfinished tournament, in memory only.

    After a restart, it learns each address when the organiser is back.
    """

    def __init__(self, context: Context) -> None:
        self._settings, self._payers = context.settings, context.rates.payers
        self._addresses: dict[str, str] = {}

    def payer(self, code: str, organiser: str) -> Payer:
        """Who pays for a tournament's work. Safe on the store's threads."""
        return Payer(self._addresses.get(code, organiser), organiser)

    def check(self, address: str) -> None:
        """Raise Refusal if the address may not have another tournament."""
        settings, held = self._settings, list(self._addresses.values()).count(address)
        if held >= settings.tournaments_per_address:
            raise over_limit(settings, "tournaments_per_address", "end one", QUOTA_RETRY_SECONDS)

    def note(self, code: str, organiser: str) -> None:
        address = self._payers.of(organiser).address
        if address != organiser:
            self._addresses.setdefault(code, address)

    def forget(self, code: str) -> None:
        self._addresses.pop(code, None)
