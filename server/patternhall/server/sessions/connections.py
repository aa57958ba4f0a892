"""Every open connection, by address and by player, and the notices that reach across them."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal
from patternhall.protocol.pushes import Announcement, Linked, PlayerRenamed
from patternhall.protocol.replies import Close
from patternhall.server.base.networks import span_of
from patternhall.server.base.signal import Signal
from patternhall.server.context import Context
from patternhall.server.limits.rates import over_limit
from patternhall.server.players.notices import (
    ANYONE,
    Announced,
    Banned,
    DeviceLinked,
    DevicesEvicted,
    NameChanged,
    Notice,
    SignedOut,
    subject_of,
)
from patternhall.server.sessions.recheck import SIGNED_OUT, close_banned, recheck
from patternhall.server.sessions.session import Session, Socket


class Connections:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.greeted: Signal[Session] = Signal()
        """After its `hello` has been answered."""
        self.closed: Signal[Session] = Signal()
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

    def at(self, address: str) -> int:
        return self._by_address[address]

    def send_to(self, player_id: str, message: bytes) -> None:
        """Send a message to the player's connections on this node."""
        for session in self.of(player_id):
            session.send(message)

    def admit(self, socket: Socket, address: str) -> bool:
        """Admit a socket, or turn it away, close it and give False."""
        context, settings = self._context, self._context.settings
        if context.lifecycle.stopping:
            socket.close(Close.RESTART, "the server is restarting: come back")
            return False
        try:
            for name, count in (
                ("connections", len(self._sessions)),
                ("connections_per_address", self._by_address[address]),
            ):
                if count >= getattr(settings, name):
                    raise over_limit(settings, name)
            context.rates.connections.spend(address)
        except Refusal as refusal:
            error = refusal.error
            context.metrics.refused(error)
            socket.send(encode(error))
            socket.close(Close.TRY_LATER, f"over the limit {error.limit}: try again in 5 s")
            return False
        return True

    def add(self, session: Session) -> None:
        self._sessions[session] = None
        self._by_address[session.address] += 1

    def identify(self, session: Session) -> None:
        if not session.gone:
            self._by_player.setdefault(session.player.id, []).append(session)
            self.greeted.emit(session)

    def remove(self, session: Session) -> None:
        del self._sessions[session]
        self._by_address[session.address] -= 1
        if not self._by_address[session.address]:
            del self._by_address[session.address]
        if siblings := self._by_player.get(session.player.id):
            siblings.remove(session)
            if not siblings:
                del self._by_player[session.player.id]
        self.closed.emit(session)

    def send_to_all(self, message: bytes) -> None:
        """Send a message to all who have said hello."""
        for session in self:
            if session.player.id:
                session.send(message)

    def send_away(self) -> None:
        for session in self:
            session.close(Close.RESTART, "the server is restarting: come back")

    def heard_of(self, subjects: tuple[str, ...], since: int) -> bool:
        """Whether there may have been a notice about these since `notices_heard` was `since`."""
        missed = self.notices_heard - since
        recent = islice(reversed(self._recent), missed)
        return missed > len(self._recent) or not {ANYONE, *subjects}.isdisjoint(recent)

    def hear(self, notice: Notice) -> None:
        self._note(notice)
        match notice:
            case NameChanged(player):
                for session in self.of(player.id):
                    if session.player != player:
                        session.player = player
                        session.send(encode(PlayerRenamed(player)))
            case SignedOut(player_id, kept):
                for session in self.of(player_id):
                    if session.token_hash != kept:
                        session.close(*SIGNED_OUT)
            case DevicesEvicted(player_id, token_hashes):
                for session in self.of(player_id):
                    if session.token_hash in token_hashes:
                        session.close(*SIGNED_OUT)
            case Banned(subject, message, spared):
                for session in self._named_by(subject):
                    if session.player.id not in spared:
                        close_banned(session, message)
            case DeviceLinked(player_id):
                self.send_to(player_id, encode(Linked()))
            case Announced(text):
                self.send_to_all(encode(Announcement(text)))

    def hear_relayed(self, notice: Notice) -> None:
        if not isinstance(notice, SignedOut | Banned):
            return self.hear(notice)
        self._note(notice)
        for session in self._named_by(
            notice.subject if isinstance(notice, Banned) else notice.player_id
        ):
            self._context.spawn(recheck(self._context, session))
        return None

    def _named_by(self, subject: str) -> list[Session]:
        """The sessions of a player, or those behind an address or a network."""
        span = span_of(subject)
        if span is None:
            return self.of(subject)
        inside = set(filter(span.holds, self._by_address))
        return [session for session in self if session.address in inside]

    def _note(self, notice: Notice) -> None:
        self.notices_heard += 1
        self._recent.append(subject_of(notice))
