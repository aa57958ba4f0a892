"""Finding out that this node alone has lost the database.

Without a lease a node reaches no room, so if the others carry on, its players lose their games
while they seem to be connected. If no node has a lease, no clock runs and they may as well stay.
To tell the two apart, each node with a lease calls out to all, twice in a lease.
"""

from math import inf

from patternhall.protocol.codec import encode
from patternhall.server.base.clock import Clock
from patternhall.server.cluster.bus import Bus
from patternhall.server.cluster.membership import BEATS_PER_LEASE, Membership, process_of
from patternhall.server.cluster.messages import AGENTS, Batch

BEATS_PER_CALL = BEATS_PER_LEASE // 2
LONGEST_GAP = 0.75
"""In leases. After a longer silence, the others have been without theirs too."""


class Isolation:
    def __init__(self, clock: Clock, membership: Membership, bus: Bus) -> None:
        self._clock, self._membership, self._bus = clock, membership, bus
        self._beats = 0
        self._first_heard = self._last_heard = -inf

    def beat(self) -> None:
        self._beats += 1
        if self._beats % BEATS_PER_CALL == 0 and self._membership.holds():
            # An empty batch for nobody, which no circuit takes up.
            self._bus.publish(AGENTS, encode(Batch(self._membership.me, "", 0, 0, [], False)))

    def left_behind(self, batch: Batch) -> bool:
        """Whether others have had leases, and we none, for a whole lease. Call with each batch."""
        membership, now = self._membership, self._clock.now()
        if membership.enrolled:
            self._last_heard = -inf
            return False
        if process_of(batch.sender) == membership.process:
            return False
        if now - self._last_heard > LONGEST_GAP * membership.seconds:
            self._first_heard = now
        self._last_heard = now
        return now - self._first_heard >= membership.seconds
