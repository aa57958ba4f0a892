"""The owner's end of each stream: it passes other nodes' calls to the rooms in memory here."""

from typing import cast

from patternhall.server.cluster import messages as say
from patternhall.server.cluster.circuits import Circuits
from patternhall.server.cluster.ownership import Ownership
from patternhall.server.cluster.stream import RemoteCall, RemoteViewer, Stream
from patternhall.server.context import Context
from patternhall.server.rooms.registry import Registry

LONGEST_HOP_SECONDS = 0.25


class Host:
    def __init__(
        self, context: Context, circuits: Circuits, rooms: Registry, ownership: Ownership
    ) -> None:
        self._context, self._circuits = context, circuits
        self._rooms, self._ownership = rooms, ownership
        self._by_peer: dict[str, dict[int, Stream]] = {}
        self._by_room: dict[str, list[Stream]] = {}
        for kind in (say.Open, say.Ask, say.Detach, say.Close):
            circuits.listen(kind, self.hear)
        circuits.parted.listen(self.parted)

    def hear(self, peer: str, message: say.InStream) -> None:
        streams = self._by_peer.get(peer) or self._by_peer.setdefault(peer, {})
        stream = streams.get(message.stream)
        match message:
            case say.Ask(_, number, player, grace, gone, request, arrived) if stream:
                viewer = stream.viewers.get(number)
                if viewer is None:
                    viewer = stream.viewers[number] = RemoteViewer(stream, number, player)
                viewer.player, viewer.grace, viewer.gone = player, grace, gone
                self.submit(RemoteCall(viewer, request, self._arrival(stream, arrived)))
            case say.Open(number, code):
                stream = streams[number] = Stream(self._circuits, peer, number, code)
                self._by_room.setdefault(code, []).append(stream)
            case say.Detach(_, number) if stream and number in stream.viewers:
                self._dismiss(stream.viewers.pop(number))
            case say.Close() if stream:
                self._close(stream)

    def submit(self, call: RemoteCall) -> None:
        stream, code = call.stream, call.request.room
        room = self._rooms.get(code)
        if not stream.open:
            return  # The proxy has sent it again by now.
        if code != stream.code:
            stream.send(say.Redirected(stream.number, call.id, cast(say.Relayed, call.request)))
        elif room and not stream.held:
            room.submit(call)
        else:
            stream.held.append(call)
            self._ownership.claim(code)

    def arrived(self, code: str) -> None:
        """Pass on the calls that were held for a room, now that it is in memory."""
        for stream in list(self._by_room.get(code, ())):
            held, stream.held = stream.held, []
            for call in held:
                assert isinstance(call, RemoteCall)
                self.submit(call)

    def moving(self, code: str) -> None:
        """Note that the room is about to let its viewers go, and that they should stay with it."""
        for stream in self._by_room.get(code, ()):
            stream.moving = True

    def moved(self, code: str) -> None:
        for stream in list(self._by_room.get(code, ())):
            stream.send(say.Moved(stream.number, [call.id for call in stream.held]))
            self._close(stream)

    def all_moved(self) -> None:
        for code in list(self._by_room):
            self.moved(code)

    def parted(self, peer: str) -> None:
        """End the streams of a node that has gone.

        Its players did not choose to go, so their clocks wait as after a restart (R4).
        """
        for stream in list(self._by_peer.get(peer, {}).values()):
            room = self._rooms.get(stream.code)
            if room and room.loaded and room.state.awake and room.state.match:
                head, viewers = room.state.head, stream.viewers.values()
                if any(head.seat_of(viewer.player.id) is not None for viewer in viewers):
                    room.interrupt()
            self._close(stream)
        self._by_peer.pop(peer, None)

    def _arrival(self, stream: Stream, arrived: float) -> float:
        """When a call counts as having come: in a run, when it reached its player's node."""
        now, room = self._context.clock.now(), self._rooms.get(stream.code)
        if room and room.loaded and room.state.head.mode.facts.timed:
            here = self._circuits.our_time(stream.peer, arrived)
            return min(now, max(here, now - LONGEST_HOP_SECONDS))
        return now

    def _close(self, stream: Stream) -> None:
        if not stream.open:
            return
        stream.open = False
        del self._by_peer[stream.peer][stream.number]
        self._by_room[stream.code].remove(stream)
        if not self._by_room[stream.code]:
            del self._by_room[stream.code]
        for viewer in stream.viewers.values():
            self._dismiss(viewer)
        stream.viewers, stream.held = {}, []  # They point back to it.

    def _dismiss(self, viewer: RemoteViewer) -> None:
        viewer.gone = True
        if room := self._rooms.get(viewer.stream.code):
            room.detach(viewer)
