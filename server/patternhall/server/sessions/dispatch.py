"""Where a session's requests go: to the handler that is registered for them, or to their room."""

from collections.abc import Container, Mapping

from patternhall.protocol.requests import Request
from patternhall.server.context import Context
from patternhall.server.rooms.router import Router
from patternhall.server.sessions.connections import Connections
from patternhall.server.sessions.follows import Follows
from patternhall.server.sessions.guesses import Guesses
from patternhall.server.sessions.session import Handler, Session
from patternhall.server.sessions.turnstile import Turnstile


class Dispatch:
    """The `Dispatcher` that passes each request to its handler or its room."""

    def __init__(
        self,
        context: Context,
        router: Router,
        in_memory: Container[str],
        listed: Container[str],
        connections: Connections,
        turnstile: Turnstile,
    ) -> None:
        self._listed, self._connections = listed, connections
        self.turnstile = turnstile
        self.follows = Follows(context.settings, router.detach)
        self.guesses = Guesses(context, in_memory)
        self.handlers: dict[type[Request], Handler] = {}
        self.unordered: set[type[Request]] = set()
        self.submit = router.submit

    def add(self, handlers: Mapping[type[Request], Handler], *, ordered: bool = True) -> None:
        """Register handlers.

        Later requests do not wait for unordered ones, which take long and change nothing.
        """
        self.handlers.update(handlers)
        if not ordered:
            self.unordered.update(handlers)

    def is_listed(self, code: str) -> bool:
        return code in self._listed

    def greeted(self, session: Session) -> None:
        self._connections.identify(session)

    def closed(self, session: Session) -> None:
        self._connections.remove(session)
        self.follows.closed(session)
