"""The score of a run so far."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from patternhall.tools.arena.pairs import Game, first_side
from patternhall.tools.arena.plan import Plan
from patternhall.tools.arena.ratings import PairScore
from patternhall.tools.arena.strength import Pair, Tally


@dataclass
class Standing:
    """One player's results so far."""

    name: str
    overall: Tally = field(default_factory=Tally)
    against: dict[int, Tally] = field(default_factory=dict)
    faults: Counter[str] = field(default_factory=Counter)
    lost: list[int] = field(default_factory=list)


class Standings:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.players = [Standing(player.name) for player in plan.players]
        self.pairs: list[PairScore] = []
        self.first_faults: dict[tuple[str, str], tuple[int, str]] = {}
        """By player and kind: the game's number, and what happened."""

    def add(self, games: list[Game]) -> None:
        """Count the next pair of the plan."""
        deal, a, b = self.plan.pair(self.plan.pairs[len(self.pairs)])
        pair = first_side(games)
        (first, second), (lead, next_lead) = pair
        mirrored = Pair((1 - first, 1 - second), (-lead, -next_lead))
        for player, rival, side in (a, b, pair), (b, a, mirrored):
            standing = self.players[player]
            standing.overall.add(side)
            standing.against.setdefault(rival, Tally()).add(side)
            standing.lost += [g.number for g, s in zip(games, side.scores, strict=True) if s == 0]
        for game, seated in zip(games, [(a, b), (b, a)], strict=True):
            for fault in game.faults:
                standing = self.players[seated[fault.seat]]
                standing.faults[fault.kind] += 1
                self.first_faults.setdefault(
                    (standing.name, fault.kind), (game.number, fault.detail)
                )
        self.pairs.append(PairScore(deal, a, b, first + second))

    @property
    def games(self) -> int:
        return 2 * len(self.pairs)

    @property
    def verdict(self) -> Literal["H0", "H1"] | None:
        sprt = self.plan.sprt
        return self.players[0].overall.verdict(*sprt) if sprt and self.pairs else None

    @property
    def to_play(self) -> range:
        return range(0) if self.verdict else self.plan.pairs[len(self.pairs) :]
