"""A map in memory to which each node adds its own entries, and which every node sees whole."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from patternhall.server.base.signal import Signal
from patternhall.server.cluster.messages import Entry
from patternhall.server.cluster.peers import Peers

V = TypeVar("V")


class Replicated(Generic[V]):
    """A map to which each node adds its own entries.

    A node's entries go when it does. Of several for one key, the one heard last counts.
    """

    def __init__(self, peers: Peers, kind: type[Entry]) -> None:
        self._peers, self._kind = peers, kind
        self.own: dict[str, V] = {}
        self._theirs: dict[str, dict[str, V]] = {}
        self._all: dict[str, V] = {}
        self.changed: Signal[str, V | None, V | None, str | None] = Signal()
        """The key, its value before and after, and why it was removed, if that was said."""
        peers.listen(kind, self._hear)
        peers.met.listen(self._met)
        peers.parted.listen(self._parted)

    def __len__(self) -> int:
        return len(self._all)

    def get(self, key: str) -> V | None:
        return self._all.get(key)

    def values(self) -> Iterable[V]:
        """The values, the oldest key's first."""
        return self._all.values()

    def put(self, key: str, value: V) -> None:
        self._peers.send_to_all(self._kind(key, value))
        self._note(self.own, key, value, None)

    def remove(self, key: str, why: str | None = None) -> None:
        if key in self.own:
            self._peers.send_to_all(self._kind(key, None, why))
            self._note(self.own, key, None, why)

    def _hear(self, peer: str, entry: Any) -> None:
        self._note(self._theirs.setdefault(peer, {}), entry.key, entry.value, entry.why)

    def _met(self, peer: str) -> None:
        for key, value in self.own.items():
            self._peers.send(peer, self._kind(key, value))

    def _parted(self, peer: str) -> None:
        entries = self._theirs.pop(peer, {})
        for key in list(entries):
            self._note(entries, key, None, None)

    def _note(self, entries: dict[str, V], key: str, value: V | None, why: str | None) -> None:
        before = self._all.get(key)
        if value is not None:
            entries[key] = value
        elif entries.pop(key, None) is not before:
            return
        else:
            rest = (self.own, *self._theirs.values())
            value = next((others[key] for others in rest if key in others), None)
        if value is None:
            self._all.pop(key, None)
        else:
            self._all[key] = value
        if value is not before:
            self.changed.emit(key, before, value, why)
