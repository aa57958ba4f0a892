"""The score of a run so far."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from patternhall.tools.arena.pairs import Game, side_of
from patternhall.tools.arena.plan import Plan
from patternhall.tools.arena.ratings import PairScore, Rating, rate
from patternhall.tools.arena.referee import Fault
from patternhall.tools.arena.strength import Tally

FAULTS_KEPT = 5
"""Of each kind, for each player."""


@dataclass
class Standing:
    """One player's results so far."""

    name: str
    overall: Tally = field(default_factory=Tally)
    against: dict[int, Tally] = field(default_factory=dict)
    scores: dict[int, dict[int, float]] = field(default_factory=dict)
    """By rival, and then by the game's number."""
    faults: Counter[str] = field(default_factory=Counter)
    first_faults: list[tuple[int, Fault]] = field(default_factory=list)
    """Each with its game's number."""

    @property
    def lost(self) -> list[int]:
        return sorted(n for games in self.scores.values() for n, s in games.items() if s == 0)


class Standings:
    def __init__(self, plan: Plan, kept: Iterable[list[Game]] = ()) -> None:
        self.plan = plan
        self.players = [Standing(player.name) for player in plan.players]
        self.pairs: list[PairScore] = []
        self._places = {player.name: place for place, player in enumerate(plan.players)}
        for games in kept:
            self.add(games)
        self.kept = self.games
        """How many of the games an earlier run played."""

    def add(self, games: list[Game]) -> None:
        """Count a pair, which must be the next one of its pairing."""
        a, b = (self._places[name] for name in games[0].players)
        pair, mirrored = side_of(games, 0), side_of(games, 1)
        numbers = [game.number for game in games]
        for player, rival, side in (a, b, pair), (b, a, mirrored):
            standing = self.players[player]
            standing.overall.add(side)
            standing.against.setdefault(rival, Tally()).add(side)
            standing.scores.setdefault(rival, {}).update(zip(numbers, side.scores, strict=True))
        for game, seated in zip(games, [(a, b), (b, a)], strict=True):
            for fault in game.faults:
                standing = self.players[seated[fault.seat]]
                standing.faults[fault.kind] += 1
                if standing.faults[fault.kind] <= FAULTS_KEPT:
                    standing.first_faults.append((game.number, fault))
        # A game that both lost says of their strengths what a draw says.
        lead = sum(pair.scores) - sum(mirrored.scores)
        self.pairs.append(PairScore(games[0].deal, a, b, 1 + lead / 2))

    @property
    def games(self) -> int:
        return 2 * len(self.pairs)

    @property
    def verdict(self) -> Literal["H0", "H1"] | None:
        sprt = self.plan.sprt
        return self.players[0].overall.verdict(*sprt) if sprt and self.pairs else None

    @property
    def pairs_left(self) -> int:
        return 0 if self.verdict else len(self.plan.pairs) - len(self.pairs)

    def to_play(self) -> Iterator[int]:
        """Give the plan's numbers of the pairs that have not been played."""
        for number in self.plan.pairs if self.pairs_left else ():
            deal, a, b = self.plan.pair(number)
            if 2 * deal >= len(self.players[a].scores.get(b, ())):
                yield number

    def ranking(self) -> dict[int, Rating]:
        """Rate those who have played, the best first."""
        return dict(sorted(rate(self.pairs).items(), key=lambda each: -round(each[1].elo, 6)))

    def ranks(self, ranking: dict[int, Rating]) -> list[int]:
        """Number a ranking from 1. Those whose ratings are equal share a rank."""
        elos = [round(rating.elo, 3) for rating in ranking.values()]
        return [elos.index(elo) + 1 for elo in elos]

    @property
    def title(self) -> str:
        plan = self.plan
        if len(plan.players) == 2:
            form = " against ".join(player.name for player in plan.players)
        else:
            form = "gauntlet" if plan.gauntlet else "round robin"
        return f"{form} at {plan.game}, " + ("contest" if plan.contest else f"seed {plan.seed}")
