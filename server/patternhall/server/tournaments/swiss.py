"""Pairing a Swiss round, as the cheapest perfect matching among those who have not met.

From the dearest cost to the cheapest: a second bye; a pair to be avoided; a bye for anyone but the
lowest placed; two who have both begun two games too many, or too few; the squared difference in
points; two who have both begun one; and straying from "top half against bottom half" among equals.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations
from typing import NamedTuple

import rustworkx

Edge = tuple[int, int]
Costs = dict[Edge, int]

MAX_EFFORT = 200_000
"""For looking ahead: the pairs in all the graphs that it matches."""
_POINTS, _BYE, _AVOIDED, _CEILING = 10**9, 10**17, 10**20, 10**24
_STARTS = 0, 10**6, 10**15


class Contender(NamedTuple):
    id: str
    points: float
    met: frozenset[str]
    byes: int
    avoided: frozenset[str] = frozenset()
    """Those to be met only if there is no other way."""
    starts: int = 0
    """The games begun, less those that the opponent began."""
    no_shows: int = 0


def usual_rounds(players: int) -> int:
    """The number of rounds that leaves only one who has won every game."""
    return (players - 1).bit_length()


def pair(seeded: Sequence[Contender], rounds_left: int) -> list[list[str]] | None:
    """Pair a round, with the leaders first and any bye last.

    None if somebody would have to meet somebody again. `seeded` has the strongest first, and
    `rounds_left` counts this one.
    """
    if len(seeded) < 2:
        return None
    field = sorted(seeded, key=lambda contender: -contender.points)
    size, costs = len(field) + len(field) % 2, _costs(field)
    one_bye_each = {
        (a, b): cost for (a, b), cost in costs.items() if b < len(field) or not field[a].byes
    }
    matching = _LookAhead(size).best(one_bye_each, rounds_left) or _cheapest(size, costs)
    if matching is None:
        return None
    pairs = [[field[place].id for place in edge if place < len(field)] for edge in matching]
    return sorted(pairs, key=len, reverse=True)


def _costs(field: Sequence[Contender]) -> Costs:
    """The cost of each possible pairing, by places in the field.

    The place after the last stands for the bye.
    """
    equals = Counter(contender.points for contender in field)
    costs = {}
    for (a, higher), (b, lower) in combinations(enumerate(field), 2):
        if lower.id not in higher.met:
            halves = round(2 * (higher.points - lower.points))
            stray = b - a - (1 if halves else equals[higher.points] // 2)
            alike = higher.starts * lower.starts > 0
            clash = min(abs(higher.starts), abs(lower.starts), 2) if alike else 0
            avoided = lower.id in higher.avoided or higher.id in lower.avoided
            costs[a, b] = avoided * _AVOIDED + _STARTS[clash] + halves**2 * _POINTS + stray**2
    if len(field) % 2:
        # Neither a no-show nor one who has yet to play has done anything to earn a point.
        claims = [(each.byes, each.no_shows, not each.met) for each in field]
        turn = sorted(range(len(field)), key=lambda a: (claims[a], -a))
        costs |= {(a, len(field)): place * _BYE for place, a in enumerate(turn)}
    return costs


def _cheapest(size: int, costs: Costs) -> list[Edge] | None:
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * size)
    graph.add_edges_from([(a, b, _CEILING - cost) for (a, b), cost in costs.items()])
    edges = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(edge), max(edge)) for edge in edges) if 2 * len(edges) == size else None


class _LookAhead:
    """Searches for a round that leaves the later ones possible.

    With many rounds for few players, the cheapest round can leave a later one impossible.
    """

    def __init__(self, size: int) -> None:
        self._size, self._effort_left = size, MAX_EFFORT
        self._dead_ends: set[frozenset[Edge]] = set()

    def best(self, costs: Costs, rounds: int) -> list[Edge] | None:
        """Find a round after which the rest can be paired too, if the search can."""
        return self._search(costs, min(rounds, self._fewest_choices(costs)))

    def _search(self, costs: Costs, rounds: int) -> list[Edge] | None:
        # While each can still meet half of the others, a pairing exists (Dirac's theorem).
        if rounds <= 1 or self._fewest_choices(costs) - (rounds - 1) >= self._size // 2:
            return self._match(costs)
        if frozenset(costs) in self._dead_ends:
            return None
        for matching in self._candidates(costs):
            if self._search(_without(costs, matching), rounds - 1):
                return matching
        self._dead_ends.add(frozenset(costs))
        return None

    def _candidates(self, costs: Costs) -> Iterator[list[Edge]]:
        """Yield every matching once, the cheapest first, by Murty's method.

        Those that remain after one are divided by the first of its pairs that they lack.
        """
        found: list[tuple[int, list[Edge], Costs]] = []

        def solve(allowed: Costs) -> None:
            if matching := self._match(allowed):
                heappush(found, (sum(allowed[edge] for edge in matching), matching, allowed))

        solve(costs)
        while found and self._effort_left > 0:
            _, matching, allowed = heappop(found)
            yield matching
            for edge in matching:
                solve(_without(allowed, [edge]))
                taken = set(edge)
                allowed = {e: c for e, c in allowed.items() if e == edge or taken.isdisjoint(e)}

    def _match(self, costs: Costs) -> list[Edge] | None:
        self._effort_left -= len(costs)
        return _cheapest(self._size, costs) if self._effort_left >= 0 else None

    def _fewest_choices(self, costs: Costs) -> int:
        choices = Counter(place for edge in costs for place in edge)
        return min(choices[place] for place in range(self._size))


def _without(costs: Costs, edges: Sequence[Edge]) -> Costs:
    gone = set(edges)
    return {edge: cost for edge, cost in costs.items() if edge not in gone}
