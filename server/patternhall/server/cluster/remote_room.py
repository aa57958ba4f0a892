"""One room as a node's own viewers use it: who follows it, and which calls are unanswered."""

from dataclasses import dataclass
from itertools import count
from typing import Any, Protocol

import msgspec
from msgspec.structs import replace

from patternhall.protocol.codec import encode
from patternhall.protocol.errors import Refusal, unavailable
from patternhall.protocol.pushes import PASSING
from patternhall.protocol.replies import Ok
from patternhall.protocol.requests import Leave, Watch
from patternhall.server.cluster import messages as say
from patternhall.server.cluster.circuits import Circuits
from patternhall.server.cluster.remote_states import TRANSITIONS, CallState, Following, Trigger
from patternhall.server.rooms.calls import Call, Viewer

_numbers = count(1)
"""For streams, viewers and tickets. None comes twice, so a late message finds nobody."""
_decode = msgspec.msgpack.Decoder(dict[str, Any]).decode
_SAID = encode("type") + encode("said")
"""What follows the one byte that opens that message's map."""


@dataclass(slots=True, eq=False)
class Caller:
    viewer: Viewer
    number: int
    state: Following = "outside"
    calls: int = 0
    shown: bytes = b""
    """Its last update."""

    @property
    def following(self) -> bool:
        return self.state != "outside"

    def go(self, trigger: Trigger) -> None:
        self.state = TRANSITIONS[self.state].get(trigger, self.state)


@dataclass(slots=True)
class Pending:
    call: Call
    caller: Caller
    state: CallState


class RoomProxy(Protocol):
    """The proxy, as its remote rooms know it."""

    def submit(self, call: Call) -> None: ...

    def invite(self, code: str, viewer: Viewer) -> None: ...

    def rejoin_later(self, remote: "RemoteRoom") -> None: ...


class RemoteRoom:
    def __init__(self, circuits: Circuits, proxy: RoomProxy, code: str) -> None:
        self._circuits, self._proxy, self.code = circuits, proxy, code
        self.owner: str | None = None
        self.stream = 0
        self.bounces = 0
        """Owners tried since one last answered."""
        self.pending: dict[int, Pending] = {}
        self._callers: dict[Viewer, Caller] = {}
        self._numbered: dict[int, Caller] = {}
        self._maybe_idle: list[Caller] = []

    # From this node's viewers.

    def submit(self, call: Call, state: CallState = "fresh") -> None:
        caller, ticket = self._caller(call.viewer), next(_numbers)
        caller.calls += 1
        self.pending[ticket] = Pending(call, caller, state)
        self._ask(ticket)

    def invite(self, viewer: Viewer) -> None:
        """Have a viewer follow the room.

        Unlike a client's `watch`, this is tried until it works.
        """
        caller = self._caller(viewer)
        caller.shown = b""
        caller.go("invited")
        viewer.follow(self.code, True)
        self.rejoin()

    def detach(self, viewer: Viewer) -> None:
        if caller := self._callers.get(viewer):
            self._follow(caller, None)
            self._send(say.Detach(self.stream, caller.number))

    # Finding and losing the owner.

    def bind(self, owner: str) -> None:
        self.owner, self.stream = owner, next(_numbers)
        self.bounces += 1
        self._send(say.Open(self.stream, self.code))
        for ticket in list(self.pending):
            self._ask(ticket)
        self.rejoin()

    def unbind(self, unserved: list[int]) -> None:
        self.owner, untouched = None, set(unserved)
        for ticket, pending in list(self.pending.items()):
            if pending.state == "rejoin":
                self._settle(ticket)
            elif ticket not in untouched:
                pending.state = "doubted"
        for caller in self._callers.values():
            caller.go("owner_lost")

    def rejoin(self) -> None:
        """Have the followers watch again.

        This comes after the clients' own calls, so that no update overtakes the reply before it.
        """
        if self.owner is None:
            return
        leaving = {p.caller for p in self.pending.values() if type(p.call.request) is Leave}
        for caller in list(self._callers.values()):
            if caller.state == "cut_off" and caller not in leaving:
                caller.go("rejoin_sent")
                self.submit(Call(caller.viewer, Watch(self.code), 0.0), "rejoin")

    def give_up(self, refusal: Refusal, arrived_by: float) -> None:
        """Refuse the calls that have waited too long for the room to have an owner.

        Followers stay, unless the room does not exist.
        """
        for ticket, pending in list(self.pending.items()):
            if pending.call.arrived <= arrived_by:
                self._refused(self._settle(ticket), refusal)
        if refusal.error.code == "no_room":
            for caller in list(self._callers.values()):
                self._follow(caller, None)

    def tidy(self) -> bool:
        """Forget those who neither follow nor wait, and say whether anyone is left."""
        while self._maybe_idle:
            caller = self._maybe_idle.pop()
            if not caller.following and not caller.calls and caller.number in self._numbered:
                del self._numbered[caller.number], self._callers[caller.viewer]
                self._send(say.Detach(self.stream, caller.number))
        if not self._callers:
            self._send(say.Close(self.stream))
        return bool(self._callers)

    # From the owner.

    def hear(self, message: say.InStream) -> None:
        self.bounces = 0
        match message:
            case say.Shown(_, numbers, update):
                for number in numbers:
                    if (caller := self._numbered.get(number)) and caller.following:
                        _show(caller, update)
            case say.Replied(_, ticket, ok):
                self._replied(self._settle(ticket), ok)
            case say.Refused(_, ticket, error):
                refusal = Refusal(error.code, error.message)
                refusal.error = error
                self._refused(self._settle(ticket), refusal)
            case say.Followed(_, number, live) if number in self._numbered:
                caller = self._numbered[number]
                self._follow(caller, None if caller.viewer.gone else live)
            case say.Timed(_, number) if number in self._numbered:
                self._numbered[number].viewer.time_arrivals()
            case say.Redirected(_, ticket, onward):
                call = self._settle(ticket).call
                request = replace(onward, id=call.request.id)
                self._proxy.submit(replace(call, request=request))
            case say.Invited(_, number, room) if number in self._numbered:
                self._proxy.invite(room, self._numbered[number].viewer)

    def _replied(self, pending: Pending, ok: bytes) -> None:
        call = pending.call
        if call.request.id is not None:
            call.viewer.send(encode(_decode(ok) | {"id": call.request.id}))
        pending.caller.go("rejoin_answered" if pending.state == "rejoin" else "told")
        if type(call.request) is Leave:
            self._follow(pending.caller, None)

    def _refused(self, pending: Pending, refusal: Refusal) -> None:
        call, caller, code = pending.call, pending.caller, refusal.error.code
        if pending.state == "rejoin" and code == "unavailable":
            caller.go("owner_lost")
            self._proxy.rejoin_later(self)
        elif pending.state == "rejoin":
            self._follow(caller, None)
        elif type(call.request) is Leave and code == "unavailable":
            call.reply(Ok(id=call.id))
            self.detach(call.viewer)
        elif pending.state == "doubted" and code in ("stale", "illegal", "not_seated"):
            # It may be refused just because it took effect, and an error must change nothing.
            call.refuse(unavailable("the room moved to another node meanwhile"))
        else:
            call.refuse(refusal)

    def _caller(self, viewer: Viewer) -> Caller:
        caller = self._callers.get(viewer)
        if caller is None:
            caller = self._callers[viewer] = Caller(viewer, next(_numbers))
            self._numbered[caller.number] = caller
        return caller

    def _follow(self, caller: Caller, live: bool | None) -> None:
        caller.go("dropped" if live is None else "accepted")
        if live is None:
            caller.viewer.unfollow(self.code)
            self._maybe_idle.append(caller)
        else:
            caller.viewer.follow(self.code, live)

    def _ask(self, ticket: int) -> None:
        pending = self.pending[ticket]
        viewer, number = pending.call.viewer, pending.caller.number
        request: Any = replace(pending.call.request, id=ticket)
        about = viewer.player, viewer.grace, viewer.gone
        self._send(say.Ask(self.stream, number, *about, request, pending.call.arrived))

    def _settle(self, ticket: int) -> Pending:
        pending = self.pending.pop(ticket)
        pending.caller.calls -= 1
        if not pending.caller.following:
            self._maybe_idle.append(pending.caller)
        return pending

    def _send(self, message: say.InStream) -> None:
        if self.owner:
            self._circuits.send(self.owner, message)


def _show(caller: Caller, update: bytes) -> None:
    if update.startswith(_SAID, 1):  # A phrase comes by the same way, and replaces no update.
        caller.viewer.send(update)
        return
    if not (caller.state == "rejoined" and caller.shown and _gist(update) == _gist(caller.shown)):
        caller.viewer.send(update)
    caller.shown = update
    caller.go("told")


def _gist(update: bytes) -> dict[str, Any]:
    """The parts of an update by which to tell whether it is news.

    A view may hold a stopwatch, and changes otherwise only with `seq` or the prompt.
    """
    return _decode(update) | dict.fromkeys((*PASSING, "view"))
