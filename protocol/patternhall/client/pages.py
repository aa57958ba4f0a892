"""The pages that a client follows, so that it can follow them again on a new connection."""

from typing import Any

from patternhall.client.agenda_feed import as_push
from patternhall.client.decode import Notice
from patternhall.client.reconnect import Reconnector
from patternhall.client.tournament import Following
from patternhall.protocol import requests
from patternhall.protocol.agenda import Agenda
from patternhall.protocol.presence import LeaveOnline, Online, OnlineChanged
from patternhall.protocol.pushes import LobbyChanged


class Pages:
    """Notes what requests follow: the lobby, the agenda, who is online, and tournaments."""

    def __init__(self, reconnector: Reconnector, following: Following) -> None:
        self._reconnector, self._tournaments = reconnector, following
        self._lobby: requests.Lobby | None = None
        self._agenda: Agenda | None = None
        self._online: Online | None = None

    async def ask(self, request: requests.Request) -> Any:
        """Send any request, and note whether it begins or ends the following of a page."""
        match request:
            case requests.LeaveLobby():
                self._lobby = None
            case LeaveOnline():
                self._online = None
        ok = await self._reconnector.ask(request)
        match request:
            case requests.Lobby():
                self._lobby = request
            case Agenda(follow=True):
                self._agenda = Agenda(follow=True)
            case Online(follow=True):
                self._online = Online(follow=True)
            case _:
                self._tournaments.answered(request, ok)
        return ok

    def followed(self) -> list[requests.Request]:
        pages = (self._lobby, self._agenda, self._online, *self._tournaments.requests.values())
        return [request for request in pages if request]

    async def ask_again(self, request: requests.Request) -> Notice | None:
        """Follow a page again, and give the push that would have brought it up to date."""
        ok = await self._reconnector.ask_on(await self._reconnector.connection(), request)
        match request:
            case requests.Lobby():
                return LobbyChanged(ok.rooms, ok.total)
            case Agenda():
                return as_push(ok)
            case Online():
                return OnlineChanged(*(getattr(ok, f) for f in OnlineChanged.__struct_fields__))
        return self._tournaments.answered(request, ok)
