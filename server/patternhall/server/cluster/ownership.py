"""Taking rooms and giving them up. A room is in memory only while the database says it is ours."""

from collections.abc import Container

from patternhall.server.base.clock import Alarm
from patternhall.server.base.signal import Signal
from patternhall.server.cluster.membership import Membership
from patternhall.server.context import Context
from patternhall.server.store import leases
from patternhall.server.store.interface import Sql, write

ADOPTED_AT_ONCE = 100
"""Few enough that the surviving nodes share a dead one's rooms by how fast each loads them."""


class Ownership:
    """Claims and releases rooms for this node.

    Changes go to the database one round at a time, so a claim and a release never cross.
    """

    def __init__(self, context: Context, membership: Membership, rooms: Container[str]) -> None:
        self._context, self._membership, self._rooms = context, membership, rooms
        self.won: Signal[str] = Signal()
        """The room is ours. If it is not in memory, load it and then call `loaded`."""
        self.lost: Signal[str] = Signal()
        self.catching_up = True
        """From the start until the rooms that had no owner then are loaded. Later adoptions do not
        count: they fall on all nodes at once, and a balancer would be left with none."""
        self._loading: set[str] = set()
        self._commits_under_way = False
        """Whether a room may have left memory with one."""
        self._wanted: set[str] = set()
        self._unwanted: set[str] = set()
        self._leaving: set[str] = set()
        """From leaving memory until the database has freed them."""
        self._orphans = False
        self._busy = False
        self._alarm = Alarm(self._context.clock, self._begin_round)

    def claim(self, code: str) -> None:
        """Ask for a room, which is then `won` or `lost`."""
        if code not in self._leaving:
            self._wanted.add(code)
            self.hurry()

    def release(self, code: str, may_be_committing: bool = False) -> None:
        self._commits_under_way |= may_be_committing
        self._wanted.discard(code)
        self._unwanted.add(code)
        self._leaving.add(code)
        self.hurry()

    def loaded(self, code: str) -> None:
        if code in self._loading:
            self._loading.remove(code)
            self.hurry()

    def adopt(self) -> None:
        self._orphans = True
        self.hurry()

    def reset(self) -> None:
        self._wanted, self._unwanted, self._leaving = set(), set(), set()

    def hurry(self) -> None:
        self.catching_up &= bool(self._orphans or self._loading)
        if self._wanted or self._unwanted or self._orphans:
            self._alarm.ring_by(self._context.clock.now())

    def _begin_round(self) -> None:
        self._orphans &= self._membership.may_own
        self.catching_up &= bool(self._orphans or self._loading)
        adopting = self._orphans and not self._loading
        due = self._wanted or self._unwanted or adopting
        if (
            due
            and not self._busy
            and not self._context.lifecycle.stopping
            and self._membership.holds()
        ):
            self._context.spawn(self._round(adopting))

    async def _round(self, adopting: bool) -> None:
        me = self._membership.me
        wanted, unwanted = sorted(self._wanted), sorted(self._unwanted)
        self._wanted, self._unwanted, self._busy = set(), set(), True

        def work(sql: Sql) -> tuple[list[str], list[str]]:
            claimed = leases.claim(sql, me, wanted) if wanted else []
            adopted = leases.adopt(sql, me, ADOPTED_AT_ONCE) if adopting else []
            if unwanted:
                leases.release(sql, me, unwanted)
            return claimed, adopted

        try:
            if self._commits_under_way:
                # The fence comes last in a group, so a room's last commit needs an earlier one:
                # a release would refuse it, and a claim under a new lease would let it through.
                self._commits_under_way = False
                await write(self._context.store, lambda sql: None)
            claimed, adopted = await write(self._context.store, work)
        except Exception as problem:
            self._context.as_refusal(problem)
            if me == self._membership.me:
                self._membership.renounce("rooms could not be claimed or released")
        else:
            if (
                self._membership.holds()
                and me == self._membership.me
                and not self._context.lifecycle.stopping
            ):
                self._settle(claimed + adopted, set(wanted) - set(claimed), unwanted)
                self._orphans &= not adopting or len(adopted) == ADOPTED_AT_ONCE
        finally:
            self._busy = False
            self.hurry()

    def _settle(self, won: list[str], lost: set[str], released: list[str]) -> None:
        for code in won:
            if code not in self._leaving:
                self._wanted.discard(code)
                if code not in self._rooms:
                    self._loading.add(code)
                self.won.emit(code)
        self._leaving.difference_update(released)
        for code in (*sorted(lost), *released):
            if code in self._rooms:
                self.won.emit(code)
            elif code not in self._leaving:
                self.lost.emit(code)
