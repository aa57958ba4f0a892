"""Taking rooms and giving them up. A room is in memory only while the database says it is ours."""

from typing import TYPE_CHECKING

from patternhall.server.base.clock import Alarm
from patternhall.server.store import leases
from patternhall.server.store.interface import Sql, write

if TYPE_CHECKING:
    from patternhall.server.cluster.node import Node

ADOPTED_AT_ONCE = 100
"""Few enough that the surviving nodes share a dead one's rooms by how fast each loads them."""


class Tenancy:
    """Changes go to the database one round at a time, so a claim and a release never cross."""

    def __init__(self, node: "Node") -> None:
        self._node = node
        self._wanted: set[str] = set()
        self._unwanted: set[str] = set()
        self._leaving: set[str] = set()
        """From leaving memory until the database has freed them."""
        self._orphans = False
        self._busy = False
        self._alarm = Alarm(node.clock, self._begin_round)

    def claim(self, code: str) -> None:
        """The reception is told `arrived` or `moved`."""
        if code not in self._leaving:
            self._wanted.add(code)
            self.hurry()

    def release(self, code: str) -> None:
        self._wanted.discard(code)
        self._unwanted.add(code)
        self._leaving.add(code)
        self.hurry()

    def adopt(self) -> None:
        self._orphans = True
        self.hurry()

    def reset(self) -> None:
        self._wanted, self._unwanted, self._leaving = set(), set(), set()

    def hurry(self) -> None:
        if self._wanted or self._unwanted or self._orphans:
            self._alarm.ring_by(self._node.clock.now())

    def _begin_round(self) -> None:
        node = self._node
        self._orphans &= node.may_own
        adopting = self._orphans and not node.rooms.loading
        due = self._wanted or self._unwanted or adopting
        if due and not self._busy and not node.stopping and node.roster.holds():
            node.spawn(self._round(adopting))

    async def _round(self, adopting: bool) -> None:
        node, me = self._node, self._node.roster.me
        wanted, unwanted = sorted(self._wanted), sorted(self._unwanted)
        self._wanted, self._unwanted, self._busy = set(), set(), True

        def work(sql: Sql) -> tuple[list[str], list[str]]:
            claimed = leases.claim(sql, me, wanted) if wanted else []
            adopted = leases.adopt(sql, me, ADOPTED_AT_ONCE) if adopting else []
            if unwanted:
                leases.release(sql, me, unwanted)
            return claimed, adopted

        try:
            if unwanted and node.rooms.settling:
                # The fence comes last in a group, so a room's last commit needs an earlier one.
                node.rooms.settling = False
                await write(node.store, lambda sql: None)
            claimed, adopted = await write(node.store, work)
        except Exception as problem:
            node.as_refusal(problem)
            if me == node.roster.me:
                node.roster.renounce("rooms could not be claimed or released")
        else:
            if node.roster.holds() and me == node.roster.me and not node.stopping:
                self._orphans &= not adopting or len(adopted) == ADOPTED_AT_ONCE
                self._settle(claimed + adopted, set(wanted) - set(claimed), unwanted)
        finally:
            self._busy = False
            self.hurry()

    def _settle(self, won: list[str], lost: set[str], released: list[str]) -> None:
        node = self._node
        for code in won:
            if code not in self._leaving:
                self._wanted.discard(code)
                node.rooms.load(code)
                node.reception.arrived(code)
        self._leaving.difference_update(released)
        for code in (*sorted(lost), *released):
            if code in node.rooms:
                node.reception.arrived(code)
            elif code not in self._leaving:
                node.reception.moved(code)
