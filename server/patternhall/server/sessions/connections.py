"""Every open connection, by address and by player, and the notices that reach across them."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from patternhall.protocol.codec import encode
from patternhall.protocol.pushes import Announcement
from patternhall.protocol.replies import Close
from patternhall.server.base.limits import over_limit
from patternhall.server.players.notices import (
    Announced,
    Banned,
    NameChanged,
    Notice,
    SignedOut,
    subject_of,
)
from patternhall.server.sessions.session import Session, Socket

if TYPE_CHECKING:
    from patternhall.server.app import App


class Connections:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._sessions: dict[Session, None] = {}
        self._by_address: Counter[str] = Counter()
        self._by_player: dict[str, list[Session]] = {}
        self._recent: deque[str] = deque(maxlen=1000)
        self.notices_heard = 0

    def __len__(self) -> int:
        return len(self._sessions)

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._sessions))

    def of(self, player_id: str) -> list[Session]:
        return list(self._by_player.get(player_id, ()))

    def open(self, socket: Socket, address: str) -> Session | None:
        """None if the socket was turned away and closed."""
        app, settings = self._app, self._app.settings
        if app.stopping:
            socket.close(Close.RESTART, "the server is restarting: come back")
            return None
        for name, count in (
            ("connections", len(self._sessions)),
            ("connections_per_address", self._by_address[address]),
        ):
            if count >= getattr(settings, name):
                error = over_limit(settings, name).error
                app.metrics.refused(error)
                socket.send(encode(error))
                socket.close(Close.TRY_LATER, f"over the limit {name}: try again in 5 s")
                return None
        session = Session(app, socket, address)
        self._sessions[session] = None
        self._by_address[address] += 1
        return session

    def identified(self, session: Session) -> None:
        if not session.gone:
            self._by_player.setdefault(session.player.id, []).append(session)

    def remove(self, session: Session) -> None:
        del self._sessions[session]
        self._by_address[session.address] -= 1
        if not self._by_address[session.address]:
            del self._by_address[session.address]
        if siblings := self._by_player.get(session.player.id):
            siblings.remove(session)
            if not siblings:
                del self._by_player[session.player.id]

    def heard_of(self, subjects: tuple[str, ...], since: int) -> bool:
        """Whether there may have been a notice about these since `notices_heard` was `since`."""
        missed = self.notices_heard - since
        recent = islice(reversed(self._recent), missed)
        return missed > len(self._recent) or any(subject in subjects for subject in recent)

    def hear(self, notice: Notice) -> None:
        self.notices_heard += 1
        self._recent.append(subject_of(notice))
        match notice:
            case NameChanged(player):
                for session in self.of(player.id):
                    session.player = player
                self._app.rooms.renamed(player)
            case SignedOut(player_id, kept):
                for session in self.of(player_id):
                    if session.token_hash != kept:
                        session.close(Close.SIGNED_OUT, "this token is no longer valid")
            case Banned(subject):
                for session in self:
                    if subject in (session.player.id, session.address):
                        session.close(Close.BANNED, "the host has banned you")
            case Announced(text):
                message = encode(Announcement(text))
                for session in self:
                    if session.player.id:
                        session.send(message)
