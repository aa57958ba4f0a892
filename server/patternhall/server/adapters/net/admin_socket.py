"""The operator's channel: a Unix socket in the data folder, open to the server's own user alone.

A connection carries one command as a line of JSON, and then its answer as another.
"""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
from twisted.internet.error import CannotListenError
from twisted.internet.protocol import Factory
from twisted.protocols.basic import LineOnlyReceiver

from patternhall.server.adapters.net.admin_client import MAX_COMMAND_BYTES, SOCKET_NAME, short_path
from patternhall.server.adapters.process.reactor_clock import Reactor
from patternhall.server.app import App


class _Conversation(LineOnlyReceiver):
    delimiter = b"\n"
    MAX_LENGTH = MAX_COMMAND_BYTES
    transport: Any

    def __init__(self, app: App) -> None:
        self._app = app
        self._asked = False

    def lineReceived(self, line: bytes) -> None:
        if not self._asked:
            self._asked = True
            self._app.context.spawn(self._answer(line))

    async def _answer(self, line: bytes) -> None:
        answer: dict[str, object]
        try:
            answer = {"rows": await self._app.admin.run(line)}
        except Exception as problem:
            answer = {"error": self._app.context.as_refusal(problem).error.message}
        self.sendLine(msgspec.json.encode(answer))
        self.transport.loseConnection()


def listen_for_admin(reactor: Reactor, app: App, folder: Path) -> None:
    """Listen on the admin socket.

    The caller holds the folder's lock, so a socket that is there is a dead server's.
    """
    (folder / SOCKET_NAME).unlink(missing_ok=True)
    factory = Factory.forProtocol(lambda: _Conversation(app))
    factory.noisy = False
    # Twisted uses the path again as it stops, to remove the socket.
    held = ExitStack()
    reactor.addSystemEventTrigger("after", "shutdown", held.close)
    try:
        reactor.listenUNIX(held.enter_context(short_path(folder)), factory, mode=0o600)
    except CannotListenError as problem:
        raise problem.socketError from None
