"""The visiting side: it takes each call to its room's owner, wherever that is or comes to be.

Calls to this node's own rooms go the same way, so that a room can move under any viewer.
"""

from math import inf
from typing import TYPE_CHECKING

from patternhall.protocol.errors import Refusal, unavailable
from patternhall.server.base.clock import Alarm
from patternhall.server.base.ids import is_room_code
from patternhall.server.cluster.messages import InVisit, Moved
from patternhall.server.cluster.remote_room import Route
from patternhall.server.rooms.calls import Call, Viewer
from patternhall.server.rooms.recovery import no_room
from patternhall.server.rooms.room import MAX_INBOX
from patternhall.server.store import leases

if TYPE_CHECKING:
    from patternhall.server.cluster.node import Node

RETRY_SECONDS = 0.2
EAGER_BOUNCES = 2
PATIENCE_LEASES = 2
"""How long a call waits for its room to have an owner that can be reached."""
MAX_ROUTES = 500_000


class Relay:
    def __init__(self, node: "Node") -> None:
        self._node = node
        self._routes: dict[str, Route] = {}
        self._visits: dict[int, Route] = {}
        self._touched: dict[Route, None] = {}
        self._to_find: dict[Route, None] = {}
        self._to_retry: dict[Route, None] = {}
        self._finding = False
        self._alarm = Alarm(node.clock, self._retry)

    def __len__(self) -> int:
        return len(self._routes)

    @property
    def ownerless(self) -> int:
        return len(self._routes) - len(self._visits)

    def submit(self, call: Call) -> None:
        code = call.request.room
        route = self._routes.get(code)
        if self._node.stopping:
            call.refuse(unavailable("the server is restarting"))
        elif route is None and not is_room_code(code):
            call.refuse(no_room())
        elif len(route.pending) >= MAX_INBOX if route else len(self._routes) >= MAX_ROUTES:
            call.refuse(unavailable("too many requests are waiting"))
        else:
            (route or self._add(code)).submit(call)

    def invite(self, code: str, viewer: Viewer) -> None:
        if not viewer.gone and not self._node.stopping:
            (self._routes.get(code) or self._add(code)).invite(viewer)

    def detach(self, code: str, viewer: Viewer) -> None:
        if route := self._routes.get(code):
            route.detach(viewer)
            self._touched[route] = None
            self._alarm.ring_by(self._node.clock.now() + RETRY_SECONDS)

    def hear(self, peer: str, message: InVisit) -> None:
        route = self._visits.get(message.visit)
        if route is None:
            return
        self._touched[route] = None
        if type(message) is Moved:
            self._unbind(route, message.unserved)
        else:
            route.hear(message)

    def tidy(self) -> None:
        """Only between batches: a reply may be followed by more for the same viewer."""
        touched, self._touched = self._touched, {}
        for route in touched:
            if self._routes.get(route.code) is route and not route.tidy():
                del self._routes[route.code]
                self._visits.pop(route.visit, None)

    def parted(self, peer: str) -> None:
        for route in [route for route in self._visits.values() if route.owner == peer]:
            self._unbind(route, [])

    def rejoin_later(self, route: Route) -> None:
        self._to_retry[route] = None
        self._alarm.ring_by(self._node.clock.now() + RETRY_SECONDS)

    def stop(self) -> None:
        self._visits.clear()
        for route in self._routes.values():
            route.unbind([])
            route.give_up(unavailable("the server is restarting"), inf)

    def _add(self, code: str) -> Route:
        route = self._routes[code] = Route(self._node, code)
        if code in self._node.rooms:
            self._bind(route, self._node.roster.me)
        else:
            self._find_soon(route)
        return route

    def _bind(self, route: Route, owner: str) -> None:
        route.bind(owner)
        self._visits[route.visit] = route

    def _unbind(self, route: Route, unserved: list[int]) -> None:
        del self._visits[route.visit]
        route.unbind(unserved)
        if route.bounces <= EAGER_BOUNCES:
            self._find_soon(route)
        else:
            self.rejoin_later(route)

    def _find_soon(self, route: Route) -> None:
        self._to_find[route] = None
        self._alarm.ring_by(self._node.clock.now())

    def _retry(self) -> None:
        self.tidy()
        routes, self._to_retry = self._to_retry, {}
        for route in filter(self._current, routes):
            if route.owner:
                route.rejoin()
            else:
                self._to_find[route] = None
        if self._to_find and not self._finding:
            self._node.spawn(self._find())

    def _current(self, route: Route) -> bool:
        return self._routes.get(route.code) is route and not self._node.stopping

    async def _find(self) -> None:
        """One look-up at a time, for all the routes that need one by then."""
        routes, self._to_find, self._finding = list(self._to_find), {}, True
        codes = [route.code for route in routes]
        try:
            owners = await self._node.store.read(lambda sql: leases.owners(sql, codes))
        except Exception as problem:
            refusal = self._node.as_refusal(problem)
            for route in routes:
                if not route.owner:
                    self._wait(route, refusal, inf)
        else:
            for route in filter(self._current, routes):
                if route.owner:
                    continue
                if route.code in owners:
                    self._approach(route, owners[route.code])
                else:
                    self._wait(route, no_room(), inf)
        finally:
            self._finding = False
            if self._to_find:
                self._alarm.ring_by(self._node.clock.now())
        self.tidy()

    def _approach(self, route: Route, owner: str | None) -> None:
        node = self._node
        owner = owner or node.choose_owner()
        late = node.clock.now() - PATIENCE_LEASES * node.roster.seconds
        if owner and node.links.reaches(owner):
            if route.bounces > EAGER_BOUNCES:
                route.give_up(unavailable("no node takes this room"), late)
                self._touched[route] = None
            self._bind(route, owner)
        elif node.roster.failing:
            self._wait(route, unavailable(), inf)
        else:
            self._wait(route, unavailable("this room's node cannot be reached"), late)

    def _wait(self, route: Route, refusal: Refusal, arrived_by: float) -> None:
        route.give_up(refusal, arrived_by)
        self._touched[route] = None
        self.rejoin_later(route)
